//! Wider bounds on `Int` and `String`, to try when a command writes none and has no instance in the default ones.
//!
//! Invariant: a bound that is written stays, and so does every bound when integers wrap.

use super::{DEFAULT_BITWIDTH, DEFAULT_SCOPE, MAX_BITWIDTH, Scopes, bitwidth_for};
use crate::alloy::lower::reach::Reach;
use crate::alloy::lower::{Integers, LowerOptions, Lowered, Outcome};
use crate::alloy::model::{Link, Model, SigId};
use crate::answer::Scope;

impl Scopes {
    pub(in crate::alloy::lower) fn may_widen_integers(&self, reach: &Reach, options: LowerOptions) -> bool {
        let is_telling = reach.ranges_over_integers || self.uncut_sequence_length(reach).is_some();
        options.integers == Integers::Exact && is_telling && !self.is_written(SigId::INT)
    }

    /// The length that sequences would have, if the bitwidth did not cut them short.
    fn uncut_sequence_length(&self, reach: &Reach) -> Option<u32> {
        let follows_overall = reach.uses_sequences && !self.is_written(SigId::SEQ_INDEX);
        self.overall.filter(|&overall| follows_overall && overall > self.largest_integer())
    }

    fn with_more_strings(&self, more: u32) -> Scopes {
        let mut scopes = self.clone();
        scopes.sizes[SigId::STRING.index()] = Some(self.of(SigId::STRING).saturating_add(more));
        scopes
    }

    /// The least that holds twice every literal and every count, so that a value can lie well beyond each.
    fn roomy_bitwidth(&self, model: &Model, reach: &Reach) -> u32 {
        let counts = reach.counted.iter().map(|ty| self.capacity(model, ty));
        let numbers = reach.integers.iter().copied().chain(counts);
        let doubled = numbers.map(|number| number.saturating_mul(2));
        doubled
            .chain(self.uncut_sequence_length(reach).map(i64::from))
            .map(bitwidth_for)
            .max()
            .unwrap_or(0)
            .min(MAX_BITWIDTH)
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
            let wider = self.with_bitwidth(bitwidth).filter(|_| bitwidth > self.of(SigId::INT));
            all.extend(wider.map(|wider| Scopes { is_widened: true, ..wider }));
        }
        if options.integers == Integers::Exact && reach.ranges_over_strings && !self.is_written(SigId::STRING) {
            let spare = self.spare_strings(model);
            let with_strings: Vec<Scopes> = all.iter().map(|scopes| scopes.with_more_strings(spare)).collect();
            all.extend(with_strings.into_iter().filter(|_| spare > 0));
        }
        all
    }

    /// What to try if a widened bitwidth is past a limit: one large number must not hide what the others point to.
    pub fn less_widened(&self) -> Option<Scopes> {
        let bitwidth = self.of(SigId::INT).checked_sub(1).filter(|&less| self.is_widened && less > DEFAULT_BITWIDTH)?;
        self.with_bitwidth(bitwidth)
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
