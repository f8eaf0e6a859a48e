//! Wider bounds on `Int` and `String`, to try when a command writes none and has no instance in the default ones.
//!
//! Invariant: a bound that is written stays, and so does every bound when integers wrap.

use super::reach::Reach;
use super::scope::{DEFAULT_SCOPE, MAX_BITWIDTH, bitwidth_for};
use super::{Integers, LowerOptions, Lowered, Outcome, Scopes};
use crate::alloy::model::{Link, Model, SigId};
use crate::answer::Scope;

impl Scopes {
    pub(super) fn may_widen_integers(&self, reach: &Reach, options: LowerOptions) -> bool {
        options.integers == Integers::Exact && reach.ranges_over_integers && !self.is_written(SigId::INT)
    }

    /// The least that holds twice every literal and every count, so that a value can lie well beyond each.
    fn roomy_bitwidth(&self, model: &Model, reach: &Reach) -> u32 {
        let counts = reach.counted.iter().map(|ty| self.capacity(model, ty));
        let numbers = reach.integers.iter().copied().chain(counts);
        numbers.map(|number| bitwidth_for(number.saturating_mul(2))).max().unwrap_or(0).min(MAX_BITWIDTH)
    }

    /// The overall scope. Without one, the largest that is written, or the default if that is more.
    fn spare_strings(&self, model: &Model) -> u32 {
        let written = model.sig_ids().filter(|&sig| self.is_written(sig));
        self.overall.unwrap_or_else(|| written.map(|sig| self.of(sig)).fold(DEFAULT_SCOPE, u32::max))
    }

    /// These scopes, then the wider ones. A wider bound can also lose instances, so each is tried alone too.
    fn with_wider(&self, model: &Model, reach: &Reach, options: LowerOptions) -> Vec<Scopes> {
        let mut all = vec![self.clone()];
        if self.may_widen_integers(reach, options) {
            let bitwidth = self.roomy_bitwidth(model, reach);
            all.extend(self.with_bitwidth(bitwidth).filter(|_| bitwidth > self.of(SigId::INT)));
        }
        if options.integers == Integers::Exact && reach.ranges_over_strings && !self.is_written(SigId::STRING) {
            let spare = self.spare_strings(model);
            let with_strings: Vec<Scopes> = all.iter().map(|scopes| scopes.with_more_strings(spare)).collect();
            all.extend(with_strings.into_iter().filter(|_| spare > 0));
        }
        all
    }

    /// All that a link would be tried in, starting from these scopes.
    pub fn planned(mut self, model: &Model, link: &Link, options: LowerOptions) -> Outcome<Vec<Scope>> {
        let reach = Reach::of(model, link);
        self.finish(&reach)?;
        Ok(self.with_wider(model, &reach, options).iter().map(|scopes| scopes.describe(model)).collect())
    }
}

impl Lowered<'_> {
    /// The scopes to try after this one, in order.
    pub fn wider_scopes(&self) -> Vec<Scopes> {
        self.scopes.with_wider(self.model, &self.reach, self.options).split_off(1)
    }
}
