//! Whether a set is finite, where that may depend on the state.
//!
//! Invariant: [`Evaluator::size`] is only an upper estimate. A finite estimate shows that a set is finite,
//! and an infinite one shows nothing.

use super::{Entry, Function, Lazy, LazySet, Test, Value};
use crate::answer::Datum;
use crate::circuit::Bit;
use crate::tla::eval::{Eval, Evaluator};
use itertools::Itertools;

impl Evaluator<'_> {
    /// How the set is made, if it may be infinite.
    fn if_unbounded<'v>(&self, set: &'v Value) -> Option<&'v LazySet> {
        match set {
            Value::Lazy(lazy) if self.size(set).is_infinite() => lazy.as_set(),
            _ => None,
        }
    }

    pub fn is_finite(&mut self, set: &Value) -> Eval<Bit> {
        let Some(unbounded) = self.if_unbounded(set) else {
            // It is an error to ask this of something that is no set.
            self.is_small(set).then(|| self.as_set(set)).transpose()?;
            return Ok(Bit::TRUE);
        };
        match unbounded {
            LazySet::Interval(..) | LazySet::Strings => Ok(Bit::FALSE),
            LazySet::Subsets(base) => self.is_finite(base),
            LazySet::Sequences(items) => self.is_empty(items),
            LazySet::Union(sets) => {
                self.holds_of_each(sets.iter().map(|(counts, set)| (set.clone(), *counts)), Self::is_finite)
            }
            LazySet::Product(sets) => {
                let factors = || sets.entries.iter().map(|entry| (entry.value.clone(), entry.is_present));
                let are_finite = self.holds_of_each(factors(), Self::is_finite)?;
                let are_filled = self.holds_of_each(factors(), |this, set| Ok(!this.is_empty(set)?))?;
                Ok(self.circuit.implies(are_filled, are_finite))
            }
            LazySet::Filter(base, test) => {
                let mut is_finite = self.is_finite(base)?;
                let mut is_known = is_finite;
                if let Test::In(other) | Test::NotIn(other) = test {
                    let is_other_finite =
                        self.under(&[!is_finite], |this| this.is_finite(other))?.unwrap_or(Bit::FALSE);
                    is_known = self.circuit.or(is_finite, is_other_finite);
                    is_finite = if let Test::In(_) = test { is_known } else { is_finite };
                }
                self.require(is_known, || {
                    "there is no telling whether this part of an infinite set is finite".to_owned()
                })?;
                Ok(is_finite)
            }
        }
    }

    fn is_empty(&mut self, set: &Value) -> Eval<Bit> {
        let is_finite = self.is_finite(set)?;
        let has_member = self.under(&[is_finite], |this| {
            this.for_some_choice(|this| Ok(this.pick(set)?.into_iter().map(|(_, is_member)| is_member).collect()))
        })?;
        Ok(self.circuit.and(is_finite, !has_member.unwrap_or(Bit::TRUE)))
    }

    /// The same set with a finite estimate of its size. It is an error wherever the set is infinite.
    pub fn as_finite(&mut self, set: &Value) -> Eval<Value> {
        let Some(unbounded) = self.if_unbounded(set) else { return Ok(set.clone()) };
        let cause = || "an infinite set cannot be listed".to_owned();
        Ok(Lazy::set(match unbounded {
            LazySet::Interval(..) | LazySet::Strings => return Err(self.error(cause())),
            LazySet::Sequences(items) => {
                let is_empty = self.is_empty(items)?;
                self.require(is_empty, cause)?;
                return Ok(Datum::set([Datum::tuple([])]).into());
            }
            LazySet::Subsets(base) => LazySet::Subsets(self.as_finite(base)?),
            LazySet::Filter(base, test) => LazySet::Filter(self.as_finite(base)?, test.clone()),
            LazySet::Union(sets) => {
                let parts = sets.iter().map(|(counts, set)| Ok((*counts, self.as_finite_under(*counts, set)?)));
                LazySet::Union(parts.collect::<Eval<_>>()?)
            }
            LazySet::Product(sets) => {
                let factor = |entry: &Entry| {
                    self.as_finite_under(entry.is_present, &entry.value).map(|value| Entry { value, ..entry.clone() })
                };
                LazySet::Product(Function::new(sets.entries.iter().map(factor).try_collect()?, sets.is_sequence))
            }
        }))
    }

    fn as_finite_under(&mut self, counts: Bit, set: &Value) -> Eval<Value> {
        Ok(self.under(&[counts], |this| this.as_finite(set))?.unwrap_or(Datum::set([]).into()))
    }
}
