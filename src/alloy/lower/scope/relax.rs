//! More generous scopes, to find out which are to blame for there being no instance.
//!
//! Invariant: a signature that the model makes exact stays exact.

use super::{MAX_BITWIDTH, Scopes};
use crate::alloy::model::{Model, Multiplicity, Scoped, SigId};
use crate::answer::Steps;
use crate::source::Span;

impl Scopes {
    /// The scopes that a user could raise, each with its place and its words.
    pub fn adjustable(&self, model: &Model) -> Vec<(Scoped, Span, String)> {
        let described =
            self.describe(model).sigs.into_iter().zip(Scopes::shown(model)).filter(|(scope, _)| !scope.is_obvious);
        let sigs = described
            .map(|(scope, sig)| (Scoped::Sig(sig), self.place(sig), format!("scope of `{}`: {scope}", scope.name)));
        let bits = (Scoped::Sig(SigId::INT), self.place(SigId::INT), format!("bitwidth: {} Int", self.of(SigId::INT)));
        let steps = self.steps.map(|steps| {
            (Scoped::Steps, self.steps_place.unwrap_or(self.command), format!("length of traces: {steps}"))
        });
        sigs.chain([bits]).chain(steps).collect()
    }

    /// These scopes, with the given ones made generous, and inexact where the model allows.
    pub fn relaxed(&self, model: &Model, relaxed: &[Scoped]) -> Scopes {
        let mut scopes = self.clone();
        let generous = 2 * model.top_level().map(|sig| self.of(sig)).max().unwrap_or(0) + 1;
        let is_derived = |sig: &SigId| {
            !self.is_written(*sig) && !self.is_exact(*sig) && model[*sig].multiplicity != Multiplicity::Lone
        };
        let mut pending = relaxed.to_vec();
        while let Some(scoped) = pending.pop() {
            match scoped {
                Scoped::Steps => {
                    scopes.steps =
                        self.steps.map(|steps| Steps { least: 1, most: steps.most.map(|most| most.saturating_mul(2)) })
                }
                Scoped::Sig(SigId::INT) => {
                    scopes.sizes[SigId::INT.index()] = Some(MAX_BITWIDTH.min(self.of(SigId::INT) + 2))
                }
                Scoped::Sig(sig) => {
                    scopes.sizes[sig.index()] = Some(generous);
                    scopes.exact[sig.index()] = model[sig].always_exact;
                    pending.extend(model[sig].children.iter().copied().filter(is_derived).map(Scoped::Sig));
                }
            }
        }
        scopes.fit(model);
        scopes
    }
}
