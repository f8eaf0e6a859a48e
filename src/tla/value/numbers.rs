//! Arithmetic, and the operators that are worked out for each value that their operands may have.
//!
//! Invariant: integers are exact. `\div` rounds down, and `%` is never negative.

use super::{Value, apply_known};
use crate::circuit::{Arithmetic, Bit, Number};
use crate::tla::eval::{Eval, Evaluator, Trouble};
use crate::tla::model::Op;
use itertools::Itertools;

/// Up to this many pairs of values, a division is a table of its results.
const MAX_TABLED_PAIRS: f64 = 400.0;
const MAX_CASES: f64 = 100_000.0;

impl Evaluator<'_> {
    pub fn calculate(&mut self, op: Arithmetic, a: &Number, b: &Number) -> Eval<Number> {
        a.arithmetic(&mut self.circuit, op, b).map_err(|_| self.too_wide())
    }

    pub fn too_wide(&mut self) -> Trouble {
        self.beyond_limit("this may be beyond ±2^62, which is the limit for integers")
    }

    pub fn at_most(&mut self, a: &Number, b: &Number) -> Bit {
        !b.less(&mut self.circuit, a)
    }

    pub fn arithmetic(&mut self, op: Op, operands: &[Value]) -> Eval<Value> {
        let (a, b, zero) = (self.as_number(&operands[0])?, self.as_number(&operands[1])?, Number::constant(0));
        let plain = match op {
            Op::Less => return Ok(a.less(&mut self.circuit, &b).into()),
            Op::Add => Arithmetic::Add,
            Op::Subtract => Arithmetic::Subtract,
            Op::Multiply => Arithmetic::Multiply,
            _ if op == Op::Power || operands[0].variety() * operands[1].variety() <= MAX_TABLED_PAIRS => {
                return self.tabulate(op, operands);
            }
            Op::Divide => Arithmetic::Divide,
            _ => Arithmetic::Remainder,
        };
        let truncated = self.calculate(plain, &a, &b)?;
        if !matches!(op, Op::Divide | Op::Modulo) {
            return Ok(truncated.into());
        }
        let is_defined = if op == Op::Divide { !b.is(&mut self.circuit, 0) } else { zero.less(&mut self.circuit, &b) };
        self.require(is_defined, || "this divisor is out of range".to_owned())?;
        let rest = self.calculate(Arithmetic::Remainder, &a, &b)?;
        let [a_is_negative, b_is_negative] = [&a, &b].map(|number| number.less(&mut self.circuit, &zero));
        let (signs_differ, is_exact) = (self.circuit.xor(a_is_negative, b_is_negative), rest.is(&mut self.circuit, 0));
        let rounded_up = self.circuit.and(signs_differ, !is_exact);
        let corrected =
            self.calculate(Arithmetic::Add, &truncated, &if op == Op::Divide { Number::constant(-1) } else { b })?;
        Ok(Number::choose(&mut self.circuit, rounded_up, &corrected, &truncated).into())
    }

    /// Applies the concrete operator to each combination of values.
    pub fn tabulate(&mut self, op: Op, operands: &[Value]) -> Eval<Value> {
        let lists: Vec<_> = operands.iter().map(|operand| self.alternatives(operand)).try_collect()?;
        if lists.iter().map(|list| list.len() as f64).product::<f64>() > MAX_CASES {
            return Err(self.too_large("the values that these operands may have", MAX_CASES));
        }
        let cases = self.combinations(
            lists.into_iter().map(|list| list.into_iter().map(|(datum, guard)| (Some(datum), guard)).collect()),
        )?;
        self.by_cases(cases, |this, operands| {
            let result = apply_known(this.model, op, &operands.iter().collect_vec()).map(Value::from);
            result.ok_or_else(|| {
                this.error(format!(
                    "this is not defined for {}",
                    operands.into_iter().map(|operand| Value::from(operand).describe()).join(" and ")
                ))
            })
        })
    }
}
