//! Operators on sets.
//!
//! Invariant: a result is listed only if its operands are small; otherwise it stays a [`LazySet`].

use super::{Lazy, LazySet, Set, Test, Value};
use crate::answer::Datum;
use crate::circuit::{Arithmetic, Bit, Number};
use crate::tla::eval::{Eval, Evaluator};
use itertools::Itertools;

/// A member with at most this many possible values is entered under each of them.
const MAX_SPREAD: f64 = 32.0;

impl Evaluator<'_> {
    pub fn set_of(&mut self, members: impl IntoIterator<Item = (Value, Bit)>) -> Eval<Set> {
        self.spread(members, MAX_SPREAD)
    }

    fn spread(&mut self, members: impl IntoIterator<Item = (Value, Bit)>, most: f64) -> Eval<Set> {
        let (mut known, mut open) = (Vec::new(), Vec::<(Value, Bit)>::new());
        for (member, guard) in members.into_iter().filter(|member| member.1 != Bit::FALSE) {
            self.poll()?;
            match self.listed(&member)? {
                Value::Known(datum) => known.push((datum, guard)),
                member if member.variety() <= most => known.extend(
                    self.alternatives(&member)?.into_iter().map(|(datum, own)| (datum, self.circuit.and(guard, own))),
                ),
                member => match open.iter_mut().find(|other| other.0.is_same(&member)) {
                    Some(other) => other.1 = self.circuit.or(other.1, guard),
                    None => open.push((member, guard)),
                },
            }
        }
        Ok(Set { known: self.gathered(known), open })
    }

    /// Every value that may be a member, ascending.
    pub fn known_members(&mut self, set: &Value) -> Eval<Vec<(Datum, Bit)>> {
        let set = self.as_set(set)?;
        Ok(if set.open.is_empty() { set.known.clone() } else { self.spread(set.members(), f64::INFINITY)?.known })
    }

    pub(super) fn holds_of_all(&mut self, set: &Set, test: impl FnMut(&mut Self, &Value) -> Eval<Bit>) -> Eval<Bit> {
        self.holds_of_each(set.members(), test)
    }

    /// Each value counts where the bit beside it holds.
    pub(super) fn holds_of_each(
        &mut self,
        values: impl Iterator<Item = (Value, Bit)>,
        mut test: impl FnMut(&mut Self, &Value) -> Eval<Bit>,
    ) -> Eval<Bit> {
        let mut conditions = Vec::new();
        for (member, guard) in values {
            self.poll()?;
            let holds = self.under(&[guard], |this| test(this, &member))?.unwrap_or(Bit::FALSE);
            conditions.push(self.circuit.implies(guard, holds));
        }
        Ok(self.circuit.all(conditions))
    }

    pub fn is_listed_in(&mut self, value: &Value, set: &Set) -> Eval<Bit> {
        self.tick()?;
        let mut ways = Vec::new();
        if let Value::Known(datum) = value {
            ways.push(set.guard_of(datum));
        } else if value.variety() <= MAX_SPREAD.max(set.known.len() as f64) {
            let misses = self
                .alternatives(value)?
                .into_iter()
                .map(|(datum, guard)| self.circuit.and(guard, !set.guard_of(&datum)))
                .collect_vec();
            ways.push(if set.known.is_empty() { Bit::FALSE } else { !self.circuit.any(misses) });
        }
        let untested = if ways.is_empty() { &set.known[..] } else { &[] };
        let untested = untested.iter().map(|(datum, guard)| (Value::Known(datum.clone()), *guard));
        for (member, guard) in untested.chain(set.open.iter().cloned()) {
            let same = self.equal(value, &member)?;
            ways.push(self.circuit.and(guard, same));
        }
        Ok(self.circuit.any(ways))
    }

    pub fn is_in(&mut self, value: &Value, set: &Value) -> Eval<Bit> {
        match (value, set) {
            (Value::Known(datum), Value::Known(Datum::Set(members))) => Ok(members.binary_search(datum).is_ok().into()),
            (_, Value::Lazy(lazy)) if let Some(set) = lazy.as_set() => self.is_in_lazy(value, set),
            _ => {
                let (value, set) = (self.listed(value)?, self.as_set(set)?);
                self.is_listed_in(&value, &set)
            }
        }
    }

    /// Each set counts where the bit beside it holds.
    pub fn union(&mut self, sets: Vec<(Bit, Value)>) -> Eval<Value> {
        if !sets.iter().all(|set| self.is_small(&set.1)) {
            return Ok(Lazy::set(LazySet::Union(sets)));
        }
        self.listed_union(&sets)
    }

    pub(super) fn listed_union(&mut self, sets: &[(Bit, Value)]) -> Eval<Value> {
        let mut members = Vec::new();
        for (counts, set) in sets {
            let Some(set) = self.under(&[*counts], |this| this.as_set(set))? else { continue };
            members.extend(set.members().map(|(member, guard)| (member, self.circuit.and(*counts, guard))));
        }
        Ok(self.set_of(members)?.into())
    }

    pub fn filter(&mut self, set: Value, test: Test) -> Eval<Value> {
        if self.is_small(&set) { self.listed_filter(&set, &test) } else { Ok(Lazy::set(LazySet::Filter(set, test))) }
    }

    pub(super) fn listed_filter(&mut self, set: &Value, test: &Test) -> Eval<Value> {
        let mut set = (*self.as_set(set)?).clone();
        let known = set.known.iter_mut().map(|(datum, guard)| (Value::Known(datum.clone()), guard));
        for (member, guard) in known.chain(set.open.iter_mut().map(|(member, guard)| (member.clone(), guard))) {
            *guard = self.passes(&member, *guard, test)?;
        }
        Ok(set.into())
    }

    /// Whether `guard` holds and the member passes the test.
    pub(super) fn passes(&mut self, member: &Value, guard: Bit, test: &Test) -> Eval<Bit> {
        self.poll()?;
        self.where_present(guard, |this| match test {
            Test::Formula(binder, scope) => this.body_holds(binder, member, scope),
            Test::In(set) => this.test_membership(member, set),
            Test::NotIn(set) => Ok(!this.test_membership(member, set)?),
        })
    }

    pub fn intersection(&mut self, a: &Value, b: &Value) -> Eval<Value> {
        let (small, large) = if self.size(a) <= self.size(b) { (a, b) } else { (b, a) };
        self.filter(small.clone(), Test::In(large.clone()))
    }

    pub fn cardinality(&mut self, set: &Value) -> Eval<Number> {
        if let Value::Lazy(lazy) = set
            && let Some(LazySet::Interval(Some(low), Some(high))) = lazy.as_set()
        {
            let span = self.calculate(Arithmetic::Subtract, high, low)?;
            let (count, is_filled) =
                (self.calculate(Arithmetic::Add, &span, &Number::constant(1))?, self.at_most(low, high));
            return Ok(Number::choose(&mut self.circuit, is_filled, &count, &Number::constant(0)));
        }
        let set = self.as_set(set)?;
        let (mut counted, mut earlier) =
            (set.known.iter().map(|member| member.1).collect_vec(), Set { known: set.known.clone(), open: Vec::new() });
        for (member, guard) in &set.open {
            let is_repeat = self.is_listed_in(member, &earlier)?;
            counted.push(self.circuit.and(*guard, !is_repeat));
            earlier.open.push((member.clone(), *guard));
        }
        Ok(Number::count(&mut self.circuit, &counted, i64::MAX).expect("a set has fewer than 2^62 members"))
    }
}
