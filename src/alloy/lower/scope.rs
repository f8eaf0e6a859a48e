//! Works out how many atoms each signature gets, by Alloy's rules.
//!
//! Invariant: once derived, a signature has room for all its exact descendants, and no more
//! atoms than its parent. No number depends on the order of the declarations.

use super::reach::Reach;
use super::scope_request::Request;
use super::{Outcome, ScopeSpec};
use crate::alloy::model::{Kind, Link, Model, Multiplicity, Scoped, SigId, Size, Type};
use crate::answer::{Scope, SigScope, Steps};
use crate::checkpoint::checkpoint;
use crate::source::{Diagnostic, Span};
use itertools::Itertools;
use std::cell::OnceCell;

pub(super) const DEFAULT_SCOPE: u32 = 3;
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
    pub(super) overall: Option<u32>,
    pub steps: Option<Steps>,
    steps_place: Option<Span>,
    uses_sequences: bool,
    uses_strings: bool,
}

/// Names a bitwidth that is enough, if there is one.
pub(super) fn advise_bitwidth(diagnostic: Diagnostic, enough: u32) -> Diagnostic {
    diagnostic.help(match enough {
        ..=MAX_BITWIDTH => format!("raise the bitwidth, as in `but {enough} Int`"),
        _ => format!("that needs {enough} bits, and the limit is {MAX_BITWIDTH}"),
    })
}

/// The signatures that extend another or are top-level, each before its children.
///
/// An abstract signature can get both its parent's remainder and its children's sum. The Alloy Analyzer takes
/// whichever it meets first; in this order, that is the same however the model is arranged.
fn parents_first(model: &Model) -> Vec<SigId> {
    let mut sigs = model.top_level().collect_vec();
    let mut next = 0;
    while let Some(&parent) = sigs.get(next) {
        sigs.extend(&model[parent].children);
        next += 1;
    }
    sigs
}

impl Scopes {
    /// The scopes to try in turn: one, unless some are ranges, which then grow together.
    pub fn of_link<'a>(
        model: &'a Model,
        link: &Link,
        specs: &[ScopeSpec],
    ) -> Outcome<impl DoubleEndedIterator<Item = Outcome<Scopes>> + use<'a>> {
        let request = Request::new(model, link, specs)?;
        let growing = request.sizes.iter().filter(|(scoped, _)| *scoped != Scoped::Steps).map(|(_, size)| size);
        let strides = growing.chain(&request.overall).map(|size| size.strides()).max().unwrap_or(0);
        Ok((0..=strides).map(move |growth| Scopes::derive(model, &request, growth)))
    }

    /// For `Int`, the bitwidth.
    pub fn of(&self, sig: SigId) -> u32 {
        self.sizes[sig.index()].unwrap_or(0)
    }

    pub fn is_exact(&self, sig: SigId) -> bool {
        self.exact[sig.index()]
    }

    pub(super) fn is_written(&self, sig: SigId) -> bool {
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

    fn shown(model: &Model) -> impl Iterator<Item = SigId> {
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

    fn derive(model: &Model, request: &Request, growth: u32) -> Outcome<Scopes> {
        let count = model.sigs.len();
        let mut scopes = Scopes {
            sizes: vec![None; count],
            exact: vec![false; count],
            written: vec![None; count],
            command: request.span,
            overall: request.overall.map(|size| size.at(growth)),
            steps: None,
            steps_place: None,
            uses_sequences: false,
            uses_strings: false,
        };
        for &(scoped, size) in &request.sizes {
            match scoped {
                Scoped::Steps => scopes.set_steps(size)?,
                Scoped::Sig(sig) => scopes.set(model, sig, size, size.at(growth))?,
            }
        }
        scopes.derive_integers()?;
        let primary = parents_first(model);
        for &id in &primary {
            let sig = &model[id];
            scopes.exact[id.index()] |= sig.always_exact || sig.multiplicity == Multiplicity::One && !sig.mutable;
            if matches!(sig.multiplicity, Multiplicity::One | Multiplicity::Lone) && !sig.mutable {
                scopes.sizes[id.index()].get_or_insert(1);
            }
        }
        // Each rule is exhausted before the next begins, or a child could take its share before its parent has one.
        while scopes.derive_abstract(model, &primary) {}
        scopes.derive_top_level(model, scopes.overall.or(request.may_default.then_some(DEFAULT_SCOPE)))?;
        while scopes.derive_abstract(model, &primary) {}
        scopes.derive_children(model, &primary);
        scopes.fit(model);
        Ok(scopes)
    }

    fn set_steps(&mut self, size: Size) -> Outcome<()> {
        let most = size.end.unwrap_or(size.start);
        if most == 0 || self.steps.is_some() {
            return Err(
                Diagnostic::error("`steps` must be given once, and a trace has at least one state").at(size.span)
            );
        }
        let least = if size.exactly || size.end.is_some() { size.start.max(1) } else { 1 };
        self.steps = Some(Steps { least, most: (most != u32::MAX).then_some(most) });
        self.steps_place = Some(size.span);
        Ok(())
    }

    fn set(&mut self, model: &Model, id: SigId, size: Size, number: u32) -> Outcome<()> {
        let (sig, name) = (&model[id], &model[id].name);
        let exactly = size.exactly || size.end == Some(size.start) && !id.is_built_in();
        let fault = match sig.multiplicity {
            _ if matches!(id, SigId::UNIV | SigId::NONE) => format!("`{name}` takes no scope"),
            _ if exactly && matches!(id, SigId::INT | SigId::SEQ_INDEX) => {
                "the bitwidth and the length of sequences cannot be `exactly`".into()
            }
            _ if id == SigId::STRING && !exactly => "a scope on `String` must be `exactly`".into(),
            _ if !matches!(sig.kind, Kind::Extends(_)) => {
                format!("`{name}` is a subset signature, so it takes no scope")
            }
            _ if sig.is_enum && sig.is_abstract => format!("`{name}` is an enum, so it takes no scope"),
            _ if sig.mutable && sig.kind != Kind::Extends(SigId::UNIV) => {
                format!("`{name}` is variable and not top-level, so it takes no scope")
            }
            _ if sig.mutable && exactly => format!("`{name}` is variable, so its scope cannot be exact"),
            _ if self.sizes[id.index()].is_some_and(|earlier| earlier != number) => {
                format!("`{name}` is given two different scopes")
            }
            Multiplicity::One if number != 1 && !sig.mutable => {
                format!("`{name}` is a `one` signature, so its scope must be 1")
            }
            Multiplicity::Lone if number > 1 && !sig.mutable => {
                format!("`{name}` is a `lone` signature, so its scope must be 0 or 1")
            }
            Multiplicity::Some | Multiplicity::One if number == 0 => {
                format!("`{name}` must have an atom, so its scope cannot be 0")
            }
            _ => {
                (self.sizes[id.index()], self.written[id.index()]) = (Some(number), Some(size.span));
                self.exact[id.index()] |= exactly;
                return Ok(());
            }
        };
        Err(Diagnostic::error(fault).at(size.span))
    }

    fn derive_integers(&mut self) -> Outcome<()> {
        let bitwidth = self.sizes[SigId::INT.index()].unwrap_or(DEFAULT_BITWIDTH);
        if bitwidth > MAX_BITWIDTH {
            return Err(Diagnostic::error(format!("the bitwidth cannot be more than {MAX_BITWIDTH}"))
                .at(self.place(SigId::INT)));
        }
        self.set_bitwidth(bitwidth);
        let length = self.of(SigId::SEQ_INDEX);
        let largest = self.largest_integer();
        if length > largest {
            let error = Diagnostic::error(format!("a sequence cannot be longer than the largest integer, {largest}"));
            return Err(advise_bitwidth(error.at(self.place(SigId::SEQ_INDEX)), bitwidth_for(length.into())));
        }
        Ok(())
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

    pub(super) fn with_more_strings(&self, more: u32) -> Scopes {
        let mut scopes = self.clone();
        scopes.sizes[SigId::STRING.index()] = Some(self.of(SigId::STRING).saturating_add(more));
        scopes
    }

    fn derive_abstract(&mut self, model: &Model, sigs: &[SigId]) -> bool {
        let mut changed = false;
        for &sig in sigs.iter().filter(|&&sig| model[sig].is_abstract && !model[sig].children.is_empty()) {
            let children = &model[sig].children;
            let sum = children.iter().fold(0, |sum: u32, &child| sum.saturating_add(self.of(child)));
            let unscoped = children.iter().filter(|child| self.sizes[child.index()].is_none()).collect_vec();
            match (self.sizes[sig.index()], &unscoped[..]) {
                (None, []) => self.sizes[sig.index()] = Some(sum),
                (Some(size), [child]) => self.sizes[child.index()] = Some(size.saturating_sub(sum)),
                _ => continue,
            }
            changed = true;
        }
        changed
    }

    fn derive_top_level(&mut self, model: &Model, overall: Option<u32>) -> Outcome<()> {
        for sig in model.top_level().filter(|sig| self.sizes[sig.index()].is_none()).collect_vec() {
            let name = &model[sig].name;
            let is_empty_meta = model[sig].is_plumbing && model[sig].is_abstract;
            self.sizes[sig.index()] = Some(if is_empty_meta { Some(0) } else { overall }.ok_or_else(|| {
                Diagnostic::error(format!("this command gives `{name}` no scope"))
                    .at(self.command)
                    .help(format!("add `3 {name}`, or start with `for 3 but`"))
            })?);
        }
        Ok(())
    }

    fn derive_children(&mut self, model: &Model, parents_first: &[SigId]) {
        for &parent in parents_first {
            let size = self.of(parent);
            for child in &model[parent].children {
                self.sizes[child.index()].get_or_insert(size);
            }
        }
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

    /// The same scopes, but for the atoms that each top-level signature has beyond those it needs.
    pub(super) fn with_spare_atoms(&self, model: &Model, spare: impl Fn(u32) -> u32) -> Scopes {
        let mut scopes = self.clone();
        for sig in model.top_level() {
            let needed = self.needed(model, sig);
            scopes.sizes[sig.index()] = Some(needed + spare(self.of(sig) - needed));
            scopes.cap(model, sig);
        }
        scopes
    }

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
        let (mut scopes, generous) =
            (self.clone(), 2 * model.top_level().map(|sig| self.of(sig)).max().unwrap_or(0) + 1);
        let is_derived = |sig: &SigId| {
            self.written[sig.index()].is_none()
                && !self.is_exact(*sig)
                && model[*sig].multiplicity != Multiplicity::Lone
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
                    (scopes.sizes[sig.index()], scopes.exact[sig.index()]) = (Some(generous), model[sig].always_exact);
                    pending.extend(model[sig].children.iter().copied().filter(is_derived).map(Scoped::Sig));
                }
            }
        }
        scopes.fit(model);
        scopes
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
