//! Operators on functions, which include records, tuples and sequences.
//!
//! Invariant: keys are always concrete. A symbolic key selects among them.

use super::{Entry, Function, Lazy, LazySet, Recipe, Set, Value};
use crate::circuit::{Bit, Number};
use crate::tla::eval::{Eval, Evaluator};
use itertools::{EitherOrBoth, Itertools};

impl Evaluator<'_> {
    /// The entries that the key may select, each with the condition that it does, and the condition that the key is in the domain.
    fn lookup(&mut self, function: &Function, key: &Value) -> Eval<(Vec<(usize, Bit)>, Bit)> {
        let (mut hits, mut misses) = (Vec::new(), Vec::new());
        if key.variety() <= 32.0 + 4.0 * function.entries.len() as f64 {
            for (datum, guard) in self.alternatives(key)? {
                let index = function.entries.binary_search_by(|entry| entry.key.cmp(&datum)).ok();
                hits.extend(index.map(|index| (index, guard)));
                misses.push(
                    self.circuit.and(guard, index.map_or(Bit::TRUE, |index| !function.entries[index].is_present)),
                );
            }
        } else {
            for (index, entry) in function.entries.iter().enumerate() {
                hits.push((index, self.equal(key, &entry.key.clone().into())?));
            }
            misses.push(
                !self.circuit.select(hits.iter().map(|&(index, guard)| (guard, function.entries[index].is_present))),
            );
        }
        hits.retain(|hit| hit.1 != Bit::FALSE);
        let is_in_domain = if hits.is_empty() { Bit::FALSE } else { !self.circuit.any(misses) };
        Ok((hits, is_in_domain))
    }

    fn value_at(&mut self, function: &Function, hits: &[(usize, Bit)]) -> Eval<Value> {
        self.merge(hits.iter().map(|&(index, guard)| (guard, function.entries[index].value.clone())).collect())
    }

    pub fn at(&mut self, function: &Value, key: &Value) -> Eval<Value> {
        if let Value::Lazy(lazy) = function
            && let Recipe::Function(binder, scope, known) = &lazy.recipe
        {
            return self.apply_binder(binder, scope, known, key);
        }
        let listed = self.as_function(function)?;
        let (hits, is_in_domain) = self.lookup(&listed, key)?;
        self.require(is_in_domain, || format!("{} is not in the domain of {}", key.describe(), function.describe()))?;
        self.value_at(&listed, &hits)
    }

    /// As in TLC, a key outside the domain changes nothing, unless it clashes with the keys.
    pub fn update(
        &mut self,
        function: &Value,
        path: &[Value],
        change: &mut dyn FnMut(&mut Self, Value) -> Eval<Value>,
    ) -> Eval<Value> {
        let Some((key, rest)) = path.split_first() else { return change(self, function.clone()) };
        let mut function = (*self.as_function(function)?).clone();
        let (hits, is_in_domain) = self.lookup(&function, key)?;
        let is_undefined = self.where_present(!is_in_domain, |this| {
            this.clash_in(key, &Set { known: function.keys(), open: Vec::new() }.into())
        })?;
        self.require(!is_undefined, || {
            format!(
                "{} cannot be compared with the keys of this function: values of different kinds meet",
                key.describe()
            )
        })?;
        let changed = self.under(&[is_in_domain], |this| {
            let old = this.value_at(&function, &hits)?;
            this.update(&old, rest, change).and_then(|new| this.stored(new))
        })?;
        for ((index, guard), new) in hits.into_iter().cartesian_product(&changed) {
            let value = &mut function.entries[index].value;
            *value = self.merge(vec![(guard, new.clone()), (!guard, value.clone())])?;
        }
        Ok(function.into())
    }

    /// As a part of another value. Only a set that is too large stays lazy there.
    pub fn stored(&mut self, value: Value) -> Eval<Value> {
        if self.is_small(&value) { self.listed(&value) } else { Ok(value) }
    }

    pub fn domain(&mut self, function: &Value) -> Eval<Value> {
        if let Value::Lazy(lazy) = function
            && let Recipe::Function(binder, scope, _) = &lazy.recipe
        {
            return self.binder_domain(binder, scope);
        }
        let function = self.as_function(function)?;
        if function.is_sequence {
            return Ok(Lazy::set(LazySet::Interval(Some(Number::constant(1)), Some(self.length(&function)))));
        }
        Ok(Set { known: function.keys(), open: Vec::new() }.into())
    }

    /// The function on `domain` with the values that `value_at` gives.
    pub fn function_on(
        &mut self,
        domain: &Value,
        mut value_at: impl FnMut(&mut Self, Value) -> Eval<Value>,
    ) -> Eval<Function> {
        let is_prefix = matches!(domain, Value::Lazy(lazy) if matches!(lazy.as_set(), Some(LazySet::Interval(Some(low), _)) if low.as_constant() == Some(1)));
        let mut entries = Vec::new();
        for (key, is_present) in self.known_members(domain)? {
            self.poll()?;
            let value = self.under(&[is_present], |this| value_at(this, key.clone().into()))?;
            entries.extend(value.map(|value| Entry { key, is_present, value }));
        }
        Ok(Function::new(entries, is_prefix))
    }

    /// `a @@ b`.
    pub fn overlay(&mut self, a: &Value, b: &Value) -> Eval<Value> {
        let (a, b, mut entries) = (self.as_function(a)?, self.as_function(b)?, Vec::new());
        for pair in a.entries.iter().merge_join_by(&b.entries, |a, b| a.key.cmp(&b.key)) {
            entries.push(match pair {
                EitherOrBoth::Left(only) | EitherOrBoth::Right(only) => only.clone(),
                EitherOrBoth::Both(a, b) => {
                    let value = self.merge(vec![(a.is_present, a.value.clone()), (!a.is_present, b.value.clone())])?;
                    Entry { key: a.key.clone(), is_present: self.circuit.or(a.is_present, b.is_present), value }
                }
            });
        }
        Ok(Function::new(entries, a.is_sequence && b.is_sequence).into())
    }
}
