//! The values of integer expressions on a trace.
//!
//! Invariant: arithmetic is done in 128 bits, and a result past 62 bits is an error.

use super::{Evaluator, Halt, Op, Term};
use crate::circuit::{Arithmetic, Shift};
use crate::source::Diagnostic;

fn wrapped(value: i128, bits: u32) -> i128 {
    let half = 1 << (bits - 1);
    (value + half).rem_euclid(2 * half) - half
}

impl Evaluator<'_> {
    pub(super) fn evaluate_number(&mut self, term: Term, time: usize) -> Result<i64, Halt> {
        let terms = self.terms;
        let value: i128 = match (terms.op(term), terms.arguments(term)) {
            (Op::Literal(value), _) => value.into(),
            (Op::Count, &[a]) => self.relation(a, time)?.len() as i128,
            (Op::Total, &[a]) => {
                self.relation(a, time)?.iter().filter_map(|atom| atom[0].as_integer()).map(i128::from).sum()
            }
            (Op::Sum(variable), &[domain, body]) => {
                let mut sum = 0;
                for atom in self.relation(domain, time)?.iter() {
                    self.bind_element(variable, atom[0]);
                    sum += i128::from(self.number(body, time)?);
                }
                sum
            }
            (Op::Wrap(bits), &[a]) => wrapped(self.number(a, time)?.into(), bits),
            (Op::AtMost(_), &[a]) => self.number(a, time)?.into(),
            (op, &[a, b]) => {
                let (a, b) = (i128::from(self.number(a, time)?), i128::from(self.number(b, time)?));
                match op {
                    Op::Arithmetic(Arithmetic::Add) => a + b,
                    Op::Arithmetic(Arithmetic::Subtract) => a - b,
                    Op::Arithmetic(Arithmetic::Multiply) => a * b,
                    Op::Arithmetic(Arithmetic::Scale) if b < 0 => a.div_euclid(1 << (-b).min(64)),
                    Op::Arithmetic(Arithmetic::Scale) => a << b.min(64),
                    Op::Arithmetic(_) if b == 0 => 0,
                    Op::Arithmetic(Arithmetic::Divide) => a / b,
                    Op::Arithmetic(Arithmetic::Remainder) => a % b,
                    Op::Shift(shift, bits) => {
                        let distance = b.rem_euclid(bits.next_power_of_two().into());
                        let shifted = match shift {
                            Shift::Left => a << distance,
                            Shift::SignFilling => wrapped(a, bits) >> distance,
                            Shift::ZeroFilling => a.rem_euclid(1 << bits) >> distance,
                        };
                        wrapped(shifted, bits)
                    }
                    _ => unreachable!("{op:?} is not a number"),
                }
            }
            (op, _) => unreachable!("{op:?} is not a number"),
        };
        if value.abs() >= 1 << 62 {
            return Err(Diagnostic::error("a result needs more than 62 bits, which is the limit").into());
        }
        Ok(value as i64)
    }
}
