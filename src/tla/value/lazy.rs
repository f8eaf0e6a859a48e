//! Sets that are tested against or chosen from without being listed, and functions that are applied one key at a time.
//!
//! Invariant: listing one gives a value that means the same, or an error if it is infinite.

use super::{Entry, Function, Set, Value};
use crate::answer::Datum;
use crate::circuit::{Bit, Number};
use crate::tla::eval::{Eval, Evaluator, Scope};
use crate::tla::model::Expr;
use itertools::Itertools;
use rustc_hash::FxHashMap;
use std::cell::{OnceCell, RefCell};
use std::rc::Rc;

/// A set of at most this many members is listed as soon as that is convenient.
const SMALL: f64 = 1_024.0;
const MAX_LISTED: f64 = 1_000_000.0;

#[derive(Clone)]
pub enum Test {
    /// The body of this `{x \in S : P}`.
    Formula(Expr, Scope),
    In(Value),
    NotIn(Value),
}

pub enum LazySet {
    /// Either end may be missing.
    Interval(Option<Number>, Option<Number>),
    Strings,
    Subsets(Value),
    Sequences(Value),
    /// The functions with this one's domain, and at each key a member of its value there.
    Product(Function),
    /// Each set counts where the bit beside it holds.
    Union(Vec<(Bit, Value)>),
    Filter(Value, Test),
}

pub enum Recipe {
    Set(LazySet),
    /// This binder in this scope, with the value and the error condition at each key that was asked for.
    Function(Expr, Scope, RefCell<FxHashMap<Datum, (Value, Bit)>>),
}

pub struct Lazy {
    pub recipe: Recipe,
    listed: OnceCell<(Value, Bit)>,
}

impl Lazy {
    pub fn set(set: LazySet) -> Value {
        Value::Lazy(Rc::new(Lazy { recipe: Recipe::Set(set), listed: OnceCell::new() }))
    }

    pub fn function(binder: Expr, scope: Scope) -> Value {
        Value::Lazy(Rc::new(Lazy {
            recipe: Recipe::Function(binder, scope, RefCell::default()),
            listed: OnceCell::new(),
        }))
    }

    pub fn as_set(&self) -> Option<&LazySet> {
        if let Recipe::Set(set) = &self.recipe { Some(set) } else { None }
    }
}

impl Evaluator<'_> {
    /// At least the number of members that listing would give; infinite if the set may be.
    pub fn size(&self, set: &Value) -> f64 {
        let finite = |size: f64, parts: &mut dyn Iterator<Item = &Value>| {
            if size.is_finite() || parts.map(|part| self.size(part)).any(f64::is_infinite) { size } else { f64::MAX }
        };
        match set {
            Value::Known(Datum::Set(members)) => members.len() as f64,
            Value::Open(cases) => cases.set.as_ref().map_or(0.0, |case| case.1.capacity() as f64),
            Value::Known(_) => 0.0,
            Value::Lazy(lazy) => match lazy.as_set() {
                None => 0.0,
                Some(LazySet::Interval(Some(low), Some(high))) => {
                    (high.range().1 as f64 - low.range().0 as f64 + 1.0).max(0.0)
                }
                Some(LazySet::Sequences(items)) if self.size(items) == 0.0 => 1.0,
                Some(LazySet::Interval(..) | LazySet::Strings | LazySet::Sequences(_)) => f64::INFINITY,
                Some(LazySet::Subsets(base)) => finite(self.size(base).exp2(), &mut [base].into_iter()),
                Some(LazySet::Product(sets)) => {
                    let sizes = sets
                        .entries
                        .iter()
                        .map(|entry| self.size(&entry.value) + f64::from(u8::from(entry.is_present != Bit::TRUE)));
                    finite(
                        sizes.fold(1.0, |all, own| if all.min(own) == 0.0 { 0.0 } else { all * own }),
                        &mut sets.entries.iter().map(|entry| &entry.value),
                    )
                }
                Some(LazySet::Union(sets)) => {
                    finite(sets.iter().map(|set| self.size(&set.1)).sum(), &mut sets.iter().map(|set| &set.1))
                }
                Some(LazySet::Filter(base, _)) => self.size(base),
            },
        }
    }

    pub fn is_small(&self, set: &Value) -> bool {
        !matches!(set, Value::Lazy(_)) || self.size(set) <= SMALL
    }

    /// The same value, and not a lazy one.
    pub fn listed(&mut self, value: &Value) -> Eval<Value> {
        let Value::Lazy(lazy) = value else { return Ok(value.clone()) };
        if lazy.listed.get().is_none() {
            let listed = self.apart(|this| match (&lazy.recipe, this.size(value)) {
                (Recipe::Function(binder, scope, _), _) => this.listed_function(binder, scope, Some(value)),
                (_, f64::INFINITY) => this.as_finite(value).and_then(|finite| this.listed(&finite)),
                (Recipe::Set(set), ..=MAX_LISTED) => this.list(set),
                _ => Err(this.too_large("the members of this set", MAX_LISTED)),
            })?;
            lazy.listed.get_or_init(|| listed);
        }
        Ok(self.recalled(lazy.listed.get().expect("it was just listed")))
    }

    fn list(&mut self, set: &LazySet) -> Eval<Value> {
        let members = match set {
            LazySet::Interval(Some(low), Some(high)) => {
                let mut set = Set::default();
                for value in low.range().0..=high.range().1 {
                    self.poll()?;
                    let is_member = self.is_between(&Number::constant(value), Some(low), Some(high));
                    set.known.push((Datum::Integer(value), is_member));
                }
                return Ok(set.into());
            }
            LazySet::Union(sets) => return self.listed_union(sets),
            LazySet::Filter(base, test) => return self.listed_filter(base, test),
            LazySet::Subsets(base) => {
                let base = self.as_set(base)?;
                let subsets = self.combinations(
                    base.members().map(|(member, guard)| vec![(None, Bit::TRUE), (Some((member, Bit::TRUE)), guard)]),
                )?;
                subsets
                    .into_iter()
                    .map(|(members, guard)| self.set_of(members).map(|set| (set.into(), guard)))
                    .try_collect()?
            }
            LazySet::Product(sets) => {
                let mut lists = Vec::new();
                for Entry { key, is_present, value } in &sets.entries {
                    let members = self.as_set(value)?;
                    let options = members
                        .members()
                        .map(|(member, guard)| (Some((key.clone(), member)), self.circuit.and(*is_present, guard)));
                    lists.push(options.chain([(None, !*is_present)]).collect());
                }
                self.combinations(lists)?
                    .into_iter()
                    .map(|(pairs, guard)| (Function::total(pairs).into(), guard))
                    .collect_vec()
            }
            // The only other finite one is `Seq({})`.
            _ => vec![(Datum::tuple([]).into(), Bit::TRUE)],
        };
        Ok(self.set_of(members)?.into())
    }

    pub fn is_between(&mut self, number: &Number, low: Option<&Number>, high: Option<&Number>) -> Bit {
        let above = low.map_or(Bit::TRUE, |low| self.at_most(low, number));
        let below = high.map_or(Bit::TRUE, |high| self.at_most(number, high));
        self.circuit.and(above, below)
    }

    pub(super) fn is_in_lazy(&mut self, value: &Value, set: &LazySet) -> Eval<Bit> {
        let cases = self.cases(value)?;
        let (kind, fits) = match (set, &cases.number, &cases.set, &cases.function) {
            (LazySet::Union(sets), ..) => {
                let mut misses = Vec::new();
                for (counts, set) in sets {
                    let is_in = self.under(&[*counts], |this| this.is_in(value, set))?.unwrap_or(Bit::FALSE);
                    misses.push(!self.circuit.and(*counts, is_in));
                    if misses.last() == Some(&Bit::FALSE) {
                        break;
                    }
                }
                return Ok(!self.circuit.all(misses));
            }
            (LazySet::Filter(base, test), ..) => {
                return self.is_in(value, base).and_then(|is_in| self.passes(value, is_in, test));
            }
            (LazySet::Strings, ..) => (Datum::TEXT, Bit::TRUE),
            (LazySet::Interval(low, high), Some((_, number)), ..) => {
                (Datum::INTEGER, self.is_between(number, low.as_ref(), high.as_ref()))
            }
            (LazySet::Subsets(base), _, Some((_, set)), _) => {
                (Datum::SET, self.holds_of_all(set, |this, member| this.is_in(member, base))?)
            }
            (LazySet::Sequences(items), .., Some((_, function))) => {
                let (is_sequence, fits) = (self.is_sequence(function), self.has_values_in(function, |_| Some(items))?);
                (Datum::FUNCTION, self.circuit.and(is_sequence, fits))
            }
            (LazySet::Product(sets), .., Some((_, function))) => {
                let presence = |key: &Datum| function.entry(key).map_or(Bit::FALSE, |entry| entry.is_present);
                let mut conditions = sets
                    .entries
                    .iter()
                    .map(|entry| self.circuit.iff(entry.is_present, presence(&entry.key)))
                    .collect_vec();
                if !conditions.contains(&Bit::FALSE) {
                    conditions.push(self.has_values_in(function, |key| sets.entry(key).map(|entry| &entry.value))?);
                }
                (Datum::FUNCTION, self.circuit.all(conditions))
            }
            _ => return Ok(Bit::FALSE),
        };
        let is_of_kind = self.is_of_kind(&cases, kind);
        Ok(self.circuit.and(is_of_kind, fits))
    }

    fn has_values_in<'v>(&mut self, function: &Function, set_for: impl Fn(&Datum) -> Option<&'v Value>) -> Eval<Bit> {
        let mut conditions = Vec::new();
        for Entry { key, is_present, value } in &function.entries {
            let fits =
                self.under(&[*is_present], |this| set_for(key).map_or(Ok(Bit::FALSE), |set| this.is_in(value, set)))?;
            conditions.push(self.circuit.implies(*is_present, fits.unwrap_or(Bit::FALSE)));
        }
        Ok(self.circuit.all(conditions))
    }
}
