//! How many atoms each signature gets.
//!
//! Invariant: once derived, a signature has room for all its exact descendants, and no more
//! atoms than its parent.

mod derive;
mod describe;
mod relax;
mod request;
mod shrink;
mod spec;
mod widen;

pub use spec::ScopeSpec;

use super::Outcome;
use super::reach::Reach;
use crate::alloy::model::{Model, SigId, Type};
use crate::answer::Steps;
use crate::checkpoint::checkpoint;
use crate::source::{Diagnostic, Span};

const DEFAULT_SCOPE: u32 = 3;
const DEFAULT_BITWIDTH: u32 = 4;
const DEFAULT_SEQUENCE_LENGTH: u32 = 4;
const DEFAULT_STEPS: u32 = 10;
pub(super) const MAX_BITWIDTH: u32 = 30;

/// The least bitwidth whose integers include `value`.
pub(super) fn bitwidth_for(value: i64) -> u32 {
    let magnitude = if value < 0 { !value } else { value };
    i64::BITS - magnitude.leading_zeros() + 1
}

#[derive(Clone, Debug)]
pub struct Scopes {
    sizes: Vec<Option<u32>>,
    exact: Vec<bool>,
    /// Where each scope is written, unless it is derived.
    written: Vec<Option<Span>>,
    command: Span,
    overall: Option<u32>,
    pub steps: Option<Steps>,
    steps_place: Option<Span>,
    uses_sequences: bool,
    uses_strings: bool,
    /// Whether the bitwidth is one that invar chose, beyond the default.
    pub is_widened: bool,
}

/// Names a bitwidth that is enough, if there is one.
pub(super) fn advise_bitwidth(diagnostic: Diagnostic, enough: u32) -> Diagnostic {
    diagnostic.help(match enough {
        ..=MAX_BITWIDTH => format!("raise the bitwidth, as in `but {enough} Int`"),
        _ => format!("that needs {enough} bits, and the limit is {MAX_BITWIDTH}"),
    })
}

impl Scopes {
    /// For `Int`, the bitwidth.
    pub fn of(&self, sig: SigId) -> u32 {
        self.sizes[sig.index()].unwrap_or(0)
    }

    pub fn is_exact(&self, sig: SigId) -> bool {
        self.exact[sig.index()]
    }

    fn is_written(&self, sig: SigId) -> bool {
        self.written[sig.index()].is_some()
    }

    /// The most tuples that an expression of this type can hold.
    pub(super) fn capacity(&self, model: &Model, ty: &Type) -> i64 {
        let integers = 1 << self.of(SigId::INT);
        let atoms = |sig: SigId| match sig {
            SigId::INT => integers,
            SigId::UNIV => {
                integers + model.top_level().chain([SigId::STRING]).map(|sig| i64::from(self.of(sig))).sum::<i64>()
            }
            _ => self.of(sig).into(),
        };
        let sizes = ty.products.iter().map(|product| product.iter().copied().map(atoms).fold(1, i64::saturating_mul));
        sizes.fold(0, i64::saturating_add)
    }

    pub fn place(&self, sig: SigId) -> Span {
        self.written[sig.index()].unwrap_or(self.command)
    }

    fn largest_integer(&self) -> u32 {
        ((1u32 << self.of(SigId::INT)) / 2).saturating_sub(1)
    }

    /// The length of sequences follows, unless it is written.
    fn set_bitwidth(&mut self, bitwidth: u32) {
        self.sizes[SigId::INT.index()] = Some(bitwidth);
        if !self.is_written(SigId::SEQ_INDEX) {
            let length = self.overall.unwrap_or(DEFAULT_SEQUENCE_LENGTH).min(self.largest_integer());
            self.sizes[SigId::SEQ_INDEX.index()] = Some(length);
        }
    }

    /// `None` past the limit.
    pub fn with_bitwidth(&self, bitwidth: u32) -> Option<Scopes> {
        (bitwidth <= MAX_BITWIDTH).then(|| {
            let mut scopes = self.clone();
            scopes.set_bitwidth(bitwidth);
            scopes
        })
    }

    /// How many atoms a signature must have, to hold its exact descendants.
    pub(super) fn needed(&self, model: &Model, sig: SigId) -> u32 {
        checkpoint();
        let of_children = self.needed_by_children(model, sig);
        if self.is_exact(sig) { self.of(sig).max(of_children) } else { of_children }
    }

    fn needed_by_children(&self, model: &Model, sig: SigId) -> u32 {
        model[sig].children.iter().fold(0, |sum: u32, &child| sum.saturating_add(self.needed(model, child)))
    }

    /// The atoms that no child needs.
    fn spare(&self, model: &Model, sig: SigId) -> u32 {
        self.of(sig) - self.needed_by_children(model, sig)
    }

    fn fit(&mut self, model: &Model) {
        for sig in model.top_level() {
            self.raise(model, sig);
            self.cap(model, sig);
        }
    }

    fn raise(&mut self, model: &Model, sig: SigId) {
        model[sig].children.iter().for_each(|&child| self.raise(model, child));
        self.sizes[sig.index()] = Some(self.of(sig).max(self.needed(model, sig)));
    }

    fn cap(&mut self, model: &Model, sig: SigId) {
        let spare = self.spare(model, sig);
        for &child in &model[sig].children {
            self.sizes[child.index()] = Some(self.of(child).min(self.needed(model, child).saturating_add(spare)));
            self.cap(model, child);
        }
    }

    /// Settles what depends on the formulas that the command reaches.
    pub(super) fn finish(&mut self, reach: &Reach) -> Outcome<()> {
        self.sizes[SigId::STRING.index()] = Some(self.of(SigId::STRING).max(reach.strings.len() as u32));
        self.uses_sequences = reach.uses_sequences;
        self.uses_strings = reach.uses_strings || self.is_written(SigId::STRING);
        if reach.is_temporal {
            self.steps.get_or_insert(Steps { least: 1, most: Some(DEFAULT_STEPS) });
        } else if let Some(span) = self.steps_place {
            return Err(Diagnostic::error(
                "`steps` has no meaning here: nothing is `var`, and no temporal operator is used",
            )
            .at(span));
        }
        Ok(())
    }
}
