//! Works out the scopes that a command does not write, by Alloy's rules.
//!
//! An abstract signature can get both its parent's remainder and its children's sum, and the Alloy Analyzer takes
//! whichever it meets first. Here it gets the larger, so that no instance is lost. When integers wrap, the
//! Analyzer's bounds are wanted, and it gets what the Analyzer gives when parents are declared first.
//!
//! Invariant: no number depends on the order of the declarations.

use super::request::Request;
use super::{DEFAULT_BITWIDTH, DEFAULT_SCOPE, MAX_BITWIDTH, ScopeSpec, Scopes, advise_bitwidth, bitwidth_for};
use crate::alloy::lower::{Integers, Outcome};
use crate::alloy::model::{Kind, Link, Model, Multiplicity, Scoped, SigId, Size};
use crate::answer::Steps;
use crate::source::Diagnostic;
use itertools::Itertools;

/// The signatures that extend another or are top-level, each before its children.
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
        integers: Integers,
    ) -> Outcome<impl DoubleEndedIterator<Item = Outcome<Scopes>> + use<'a>> {
        let request = Request::new(model, link, specs)?;
        let growing = request.sizes.iter().filter(|(scoped, _)| *scoped != Scoped::Steps).map(|(_, size)| size);
        let strides = growing.chain(&request.overall).map(|size| size.strides()).max().unwrap_or(0);
        Ok((0..=strides).map(move |growth| Scopes::derive(model, &request, growth, integers)))
    }

    fn derive(model: &Model, request: &Request, growth: u32, integers: Integers) -> Outcome<Scopes> {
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
            is_widened: false,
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
        let floors = if integers == Integers::Exact { scopes.sums(model, &primary) } else { vec![None; count] };
        // Each rule is exhausted before the next begins, or a child could take its share before its parent has one.
        while scopes.derive_abstract(model, &primary, &floors) {}
        scopes.derive_top_level(model, scopes.overall.or(request.may_default.then_some(DEFAULT_SCOPE)))?;
        while scopes.derive_abstract(model, &primary, &floors) {}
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
        let sig = &model[id];
        let name = &sig.name;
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
                self.sizes[id.index()] = Some(number);
                self.written[id.index()] = Some(size.span);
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

    /// The numbers so far, and the sum for each abstract signature whose children all have one.
    fn sums(&self, model: &Model, parents_first: &[SigId]) -> Vec<Option<u32>> {
        let mut sums = self.sizes.clone();
        for &id in parents_first.iter().rev() {
            let sig = &model[id];
            if sig.is_abstract && !sig.always_exact && !sig.children.is_empty() && sums[id.index()].is_none() {
                let mut children = sig.children.iter().map(|child| sums[child.index()]);
                sums[id.index()] = children.try_fold(0, |sum: u32, size| Some(sum.saturating_add(size?)));
            }
        }
        sums
    }

    /// A child that gets its parent's remainder gets no less than its entry in `floors`.
    fn derive_abstract(&mut self, model: &Model, sigs: &[SigId], floors: &[Option<u32>]) -> bool {
        let mut changed = false;
        for &sig in sigs.iter().filter(|&&sig| model[sig].is_abstract && !model[sig].children.is_empty()) {
            let children = &model[sig].children;
            let sum = children.iter().fold(0, |sum: u32, &child| sum.saturating_add(self.of(child)));
            let unscoped = children.iter().filter(|child| self.sizes[child.index()].is_none()).collect_vec();
            match (self.sizes[sig.index()], &unscoped[..]) {
                (None, []) => self.sizes[sig.index()] = Some(sum),
                (Some(size), [child]) => {
                    self.sizes[child.index()] = Some(size.saturating_sub(sum)).max(floors[child.index()])
                }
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
}
