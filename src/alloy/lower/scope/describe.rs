//! Scopes as a user is told of them.
//!
//! Invariant: a scope is called obvious only if it is not 0, and follows from the declarations or the parent's.

use super::Scopes;
use crate::alloy::model::{Kind, Model, Multiplicity, SigId};
use crate::answer::{Scope, SigScope};
use itertools::Itertools;
use std::cell::OnceCell;

impl Scopes {
    pub(super) fn shown(model: &Model) -> impl Iterator<Item = SigId> {
        model.sig_ids().filter(|&id| matches!(model[id].kind, Kind::Extends(_)) && !model[id].is_plumbing)
    }

    pub fn describe(&self, model: &Model) -> Scope {
        let spare = (0..model.sigs.len()).map(|_| OnceCell::new()).collect_vec();
        let sigs = Scopes::shown(model).map(|id| {
            let sig = &model[id];
            let has_all_room = |parent: SigId| {
                let spare = spare[parent.index()].get_or_init(|| self.spare(model, parent));
                self.of(id) == self.needed(model, id) + spare
            };
            let follows_parent = !self.is_written(id)
                && !sig.always_exact
                && matches!(sig.kind, Kind::Extends(parent) if parent != SigId::UNIV && has_all_room(parent));
            let is_fixed =
                sig.is_enum || matches!(sig.multiplicity, Multiplicity::One | Multiplicity::Lone) && !sig.mutable;
            let is_all_fixed = sig.is_abstract
                && !sig.children.is_empty()
                && sig.children.iter().all(|&child| model[child].multiplicity == Multiplicity::One);
            SigScope {
                name: sig.name.clone(),
                size: self.of(id),
                exact: self.is_exact(id),
                is_obvious: self.of(id) > 0 && (follows_parent || is_fixed || is_all_fixed),
            }
        });
        Scope {
            sigs: sigs.collect(),
            constants: Vec::new(),
            bitwidth: Some(self.of(SigId::INT)),
            sequence_length: Some(self.of(SigId::SEQ_INDEX)),
            uses_sequences: self.uses_sequences,
            strings: self.uses_strings.then(|| self.of(SigId::STRING)),
            steps: self.steps,
        }
    }
}
