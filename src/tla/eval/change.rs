//! Whether a step changes an expression: `UNCHANGED e`, `[A]_e` and `<<A>>_e`.
//!
//! Invariant: two values that clash are an error only where TLC would compare them.

use super::{Eval, Evaluator, Scope};
use crate::circuit::{Bit, Circuit};
use crate::tla::model::{Expr, Op};
use itertools::Itertools;

pub struct Change {
    pub differs: Bit,
    /// Whether the values differ only in places where their kinds do.
    pub clashes: Bit,
}

impl Change {
    pub fn of_tuple(circuit: &mut Circuit, items: &[Change]) -> Change {
        let differs = circuit.any(items.iter().map(|item| item.differs));
        let some_clash = circuit.any(items.iter().map(|item| item.clashes));
        if some_clash == Bit::FALSE {
            return Change { differs, clashes: Bit::FALSE };
        }
        let only_clash = items.iter().map(|item| circuit.implies(item.differs, item.clashes)).collect_vec();
        Change { differs, clashes: circuit.all(only_clash.into_iter().chain([some_clash])) }
    }
}

impl Evaluator<'_> {
    pub(super) fn change(&mut self, expr: &Expr, scope: &Scope) -> Eval<Change> {
        let before = self.value(expr, scope)?;
        let after = self.value(expr, &self.primed(scope))?;
        self.span = expr.span;
        Ok(Change { differs: !self.equal(&before, &after)?, clashes: self.clash(&before, &after)? })
    }

    pub(super) fn require_comparable(&mut self, clashes: Bit) -> Eval<()> {
        self.require(!clashes, || {
            "this cannot be compared with its next value: values of different kinds meet".to_owned()
        })
    }

    pub(super) fn is_unchanged(&mut self, expr: &Expr, scope: &Scope) -> Eval<Bit> {
        let change = self.change(expr, scope)?;
        self.require_comparable(change.clashes).map(|()| !change.differs)
    }

    /// `[A]_v` or `<<A>>_v`. TLC looks at `v` only if `A` does not decide.
    pub(super) fn subscripted(&mut self, op: Op, action: &Expr, subscript: &Expr, scope: &Scope) -> Eval<Bit> {
        let change = self.change(subscript, scope)?;
        let happens = self.under(&[change.differs], |this| this.truth(action, scope))?.unwrap_or(Bit::FALSE);
        let clashes = self.circuit.and(change.clashes, happens.negated_if(op == Op::Square));
        self.span = subscript.span;
        self.require_comparable(clashes)?;
        Ok(match op {
            Op::Square => self.circuit.implies(change.differs, happens),
            _ => self.circuit.and(change.differs, happens),
        })
    }
}
