//! `ENABLED`, and the variables of instances that it frees.
//!
//! An instance's `ENABLED` binds the primed variables of its module before anything stands for them. Each has a slot in
//! the next state, after those of the spec's own variables.
//!
//! Invariant: it frees what is written in its instance or in one around it, and nothing that is passed in from outside.

use super::scope::Freed;
use super::{Eval, Evaluator, Scope, State};
use crate::circuit::Bit;
use crate::tla::model::{Expr, Home, Passed, freed_instance};
use itertools::Itertools;

impl Evaluator<'_> {
    pub(super) fn is_enabled(&mut self, operands: &[Expr], scope: &Scope) -> Eval<Bit> {
        let home = freed_instance(&operands[1..]);
        let slots = self.blank.len() + home.map_or(0, |_| self.model.mapped.len());
        let freed = Freed { next: home, ..scope.freed };
        let scope = Scope { next: vec![None; slots].into(), freed, is_initial: false, ..scope.clone() };
        self.has_branch(&operands[0], &scope)
    }

    fn slot(&self, mapped: usize, state: &State, freed: Home) -> Option<usize> {
        let slot = self.blank.len() + mapped;
        let owner = self.model.mapped[mapped];
        (slot < state.len() && self.model.common_home(freed, owner) == owner).then_some(slot)
    }

    /// Where the present state holds a mapped variable, if that is free there.
    pub(super) fn slot_now(&self, mapped: usize, scope: &Scope) -> Option<usize> {
        self.slot(mapped, &scope.now, scope.freed.now)
    }

    pub(super) fn slot_next(&self, mapped: usize, scope: &Scope) -> Option<usize> {
        self.slot(mapped, &scope.next, scope.freed.next)
    }

    /// Whether a free variable got no value, though an action from outside its instance gave some. Then a subscript
    /// looks at its substitute, so that `Fair(A) == WF_v(A)` asks whether `A` can change `v`.
    pub(super) fn follows_substitute(&self, slot: usize, state: &State) -> bool {
        let owner_of = |slot: usize| self.model.mapped[slot.checked_sub(self.blank.len())?];
        let owner = owner_of(slot);
        let mut assigned = state.iter().positions(Option::is_some);
        state[slot].is_none() && assigned.any(|other| self.model.common_home(owner_of(other), owner) != owner)
    }

    /// The scope of an argument from outside an instance. `None` for an operator under that instance's `ENABLED`:
    /// a variable would be free in the operator's arguments and not in its body, which a scope cannot say.
    pub(super) fn scope_outside(&self, passed: Passed, scope: &Scope) -> Option<Scope> {
        let freed = Freed {
            now: self.model.common_home(scope.freed.now, passed.from),
            next: self.model.common_home(scope.freed.next, passed.from),
        };
        (!passed.is_operator || freed == scope.freed).then(|| Scope { freed, ..scope.clone() })
    }
}
