//! Comparisons that TLA+ gives no answer to, since they turn on values of different kinds.
//!
//! Two values *clash* if they differ, and only in places where one has, say, an integer and the other a
//! string. A model value differs from all else, and clashes with nothing.
//!
//! Invariant: where values clash TLC stops with an error, whatever the order in which it compares their
//! parts. Where no two kinds can meet, the condition is the constant false and costs no gate.

use super::known::{clashes, clashes_with_member};
use super::{Cases, Function, LazySet, Set, Value};
use crate::answer::Datum;
use crate::circuit::Bit;
use crate::tla::eval::{Eval, Evaluator};
use itertools::Itertools;

fn are_incomparable(a: u8, b: u8) -> bool {
    a != b && a != Datum::MODEL && b != Datum::MODEL
}

/// A quick test, which is true wherever they can clash.
fn may_clash(value: &Value, datum: &Datum) -> bool {
    let cases = match value {
        Value::Known(known) => return clashes(known, datum),
        Value::Open(cases) => cases,
        Value::Lazy(_) => return true,
    };
    cases.guards().any(|(kind, _)| are_incomparable(kind, datum.kind()))
        || match (datum, &cases.set, &cases.function) {
            (Datum::Set(members), Some((_, set)), _) => {
                set.members().any(|(own, _)| members.iter().any(|member| may_clash(&own, member)))
            }
            (Datum::Function(pairs), _, Some((_, function))) => {
                pairs.iter().any(|(key, item)| function.entry(key).is_some_and(|entry| may_clash(&entry.value, item)))
            }
            _ => false,
        }
}

/// TLC filters these sets at once. Of any other, it asks first whether a value is a member.
fn is_listed_by_tlc(set: &Value) -> bool {
    let Value::Lazy(lazy) = set else { return true };
    match lazy.as_set() {
        Some(LazySet::Interval(Some(_), Some(_))) => true,
        Some(LazySet::Filter(base, _)) => is_listed_by_tlc(base),
        Some(LazySet::Union(sets)) => sets.iter().all(|(_, set)| is_listed_by_tlc(set)),
        _ => false,
    }
}

impl Evaluator<'_> {
    /// `=` as a spec writes it.
    pub fn compare(&mut self, a: &Value, b: &Value) -> Eval<Bit> {
        let clash = self.clash(a, b)?;
        self.require(!clash, || {
            format!("{} cannot be compared with {}: values of different kinds meet", a.describe(), b.describe())
        })?;
        self.equal(a, b)
    }

    /// `\in` as a spec writes it. A member is a member, whatever else the set holds.
    pub fn test_membership(&mut self, value: &Value, set: &Value) -> Eval<Bit> {
        let span = self.span;
        let is_in = self.is_in(value, set)?;
        if is_in != Bit::TRUE {
            let clash = self.clash_in(value, set)?;
            let is_undefined = self.circuit.and(!is_in, clash);
            self.span = span;
            self.require(!is_undefined, || {
                format!(
                    "{} cannot be compared with the members of this set: values of different kinds meet",
                    value.describe()
                )
            })?;
        }
        Ok(is_in)
    }

    pub fn clash(&mut self, a: &Value, b: &Value) -> Eval<Bit> {
        match (a, b) {
            (Value::Known(a), Value::Known(b)) => return Ok(clashes(a, b).into()),
            (value, Value::Known(datum)) | (Value::Known(datum), value) if !may_clash(value, datum) => {
                return Ok(Bit::FALSE);
            }
            _ if a.is_same(b) => return Ok(Bit::FALSE),
            _ => self.poll()?,
        }
        let left = self.cases(a)?;
        let right = self.cases(b)?;
        let mut ways = Vec::new();
        for (kind, guard) in left.guards() {
            let others = right.guards().filter(|other| are_incomparable(kind, other.0));
            ways.extend(others.map(|other| self.circuit.and(guard, other.1)));
        }
        if let (Some(a), Some(b)) = (&left.set, &right.set) {
            let clash = self.sets_clash(&a.1, &b.1)?;
            ways.push(self.circuit.all([a.0, b.0, clash]));
        }
        if let (Some(a), Some(b)) = (&left.function, &right.function) {
            let clash = self.entries_clash(&a.1, &b.1, Self::clash, Self::equal)?;
            ways.push(self.circuit.all([a.0, b.0, clash]));
        }
        Ok(self.circuit.any(ways))
    }

    fn sets_clash(&mut self, a: &Set, b: &Set) -> Eval<Bit> {
        let [a_value, b_value] = [a, b].map(|set| Value::from(set.clone()));
        if self.clashes_of_members(a, &b_value)?.iter().all(|&clash| clash == Bit::FALSE) {
            return Ok(Bit::FALSE);
        }
        let mut conditions = vec![!self.equal(&a_value, &b_value)?];
        for (from, to) in [(a, &b_value), (b, &a_value)] {
            conditions.push(self.holds_of_all(from, |this, member| {
                let ways = [this.is_in(member, to)?, this.clash_in(member, to)?];
                Ok(this.circuit.any(ways))
            })?);
        }
        let [a_size, b_size] = [self.cardinality(&a_value)?, self.cardinality(&b_value)?];
        conditions.push(a_size.equal(&mut self.circuit, &b_size));
        Ok(self.circuit.all(conditions))
    }

    fn clashes_of_members(&mut self, members: &Set, set: &Value) -> Eval<Vec<Bit>> {
        members.members().map(|(member, guard)| self.where_present(guard, |this| this.clash_in(&member, set))).collect()
    }

    pub(super) fn where_present(&mut self, guard: Bit, test: impl FnOnce(&mut Self) -> Eval<Bit>) -> Eval<Bit> {
        let holds = self.under(&[guard], test)?.unwrap_or(Bit::FALSE);
        Ok(self.circuit.and(guard, holds))
    }

    /// Whether some parts clash, and each of the others fits. `fits` is asked only if any can clash.
    fn only_clashes(
        &mut self,
        parts: &[(Bit, &Value, &Value)],
        clash: fn(&mut Self, &Value, &Value) -> Eval<Bit>,
        fits: fn(&mut Self, &Value, &Value) -> Eval<Bit>,
    ) -> Eval<Bit> {
        let clashes: Vec<Bit> =
            parts.iter().map(|&(guard, a, b)| self.where_present(guard, |this| clash(this, a, b))).try_collect()?;
        if clashes.iter().all(|&clash| clash == Bit::FALSE) {
            return Ok(Bit::FALSE);
        }
        let mut misfits = Vec::new();
        for (&(guard, a, b), &clash) in parts.iter().zip(&clashes) {
            let misfit = self.where_present(guard, |this| Ok(!fits(this, a, b)?))?;
            misfits.push((misfit, clash));
        }
        let conditions = misfits.iter().map(|&(misfit, clash)| self.circuit.implies(misfit, clash)).collect_vec();
        let has_misfit = self.circuit.any(misfits.iter().map(|pair| pair.0));
        Ok(self.circuit.all(conditions.into_iter().chain([has_misfit])))
    }

    /// Functions with different domains simply differ.
    fn entries_clash(
        &mut self,
        a: &Function,
        b: &Function,
        clash: fn(&mut Self, &Value, &Value) -> Eval<Bit>,
        fits: fn(&mut Self, &Value, &Value) -> Eval<Bit>,
    ) -> Eval<Bit> {
        let shared = a.entries.iter().filter_map(|own| Some((own.is_present, &own.value, &b.entry(&own.key)?.value)));
        let in_values = self.only_clashes(&shared.collect_vec(), clash, fits)?;
        if in_values == Bit::FALSE {
            return Ok(Bit::FALSE);
        }
        let [a_domain, b_domain] = [a, b].map(|function| Value::from(Set { known: function.keys(), open: Vec::new() }));
        let is_same_domain = self.equal(&a_domain, &b_domain)?;
        Ok(self.circuit.and(is_same_domain, in_values))
    }

    /// Whether the value clashes with some member. It means something only where the value is no member.
    pub(super) fn clash_in(&mut self, value: &Value, set: &Value) -> Eval<Bit> {
        self.poll()?;
        match (value, set) {
            (Value::Known(datum), Value::Known(Datum::Set(members))) => Ok(clashes_with_member(datum, members).into()),
            (_, Value::Lazy(lazy)) if let Some(recipe) = lazy.as_set() => {
                let clash = self.clash_in_lazy(value, recipe)?;
                if !matches!(recipe, LazySet::Filter(base, _) if is_listed_by_tlc(base)) {
                    return Ok(clash);
                }
                // Only the members that pass the filter count.
                self.where_present(clash, |this| this.listed(set).and_then(|listed| this.clash_in(value, &listed)))
            }
            _ => {
                let value = self.listed(value)?;
                let mut ways = Vec::new();
                for (member, guard) in self.as_set(set)?.members() {
                    let clash = self.clash(&value, &member)?;
                    ways.extend((clash != Bit::FALSE).then(|| self.circuit.and(guard, clash)));
                }
                Ok(self.circuit.any(ways))
            }
        }
    }

    fn is_incomparable_with(&mut self, cases: &Cases, kind: u8) -> Bit {
        self.circuit.any(cases.guards().filter(|case| are_incomparable(case.0, kind)).map(|case| case.1))
    }

    fn clash_in_lazy(&mut self, value: &Value, set: &LazySet) -> Eval<Bit> {
        let cases = self.cases(value)?;
        let (kind, within) = match (set, &cases.set, &cases.function) {
            (LazySet::Filter(base, _), ..) => return self.clash_in(value, base),
            (LazySet::Union(sets), ..) => {
                let ways =
                    sets.iter().map(|(counts, set)| self.where_present(*counts, |this| this.clash_in(value, set)));
                let ways: Vec<Bit> = ways.try_collect()?;
                return Ok(self.circuit.any(ways));
            }
            (LazySet::Interval(low, high), ..) => {
                let clash = self.is_incomparable_with(&cases, Datum::INTEGER);
                let ends = low.as_ref().zip(high.as_ref()).filter(|_| clash != Bit::FALSE);
                let has_member = ends.map_or(Bit::TRUE, |(low, high)| self.at_most(low, high));
                return Ok(self.circuit.and(has_member, clash));
            }
            (LazySet::Strings, ..) => (Datum::TEXT, Bit::FALSE),
            (LazySet::Subsets(base), Some((guard, subset)), _) => {
                let members = subset.members().collect_vec();
                let parts = members.iter().map(|(member, guard)| (*guard, member, base)).collect_vec();
                let clash =
                    self.where_present(*guard, |this| this.only_clashes(&parts, Self::clash_in, Self::is_in))?;
                (Datum::SET, clash)
            }
            (LazySet::Sequences(items), _, Some((guard, function))) => {
                let parts = function.entries.iter().map(|entry| (entry.is_present, &entry.value, items)).collect_vec();
                let clash =
                    self.where_present(*guard, |this| this.only_clashes(&parts, Self::clash_in, Self::is_in))?;
                let is_sequence = if clash == Bit::FALSE { Bit::FALSE } else { self.is_sequence(function) };
                (Datum::FUNCTION, self.circuit.and(is_sequence, clash))
            }
            (LazySet::Product(sets), _, Some((guard, function))) => {
                let clash =
                    self.where_present(*guard, |this| this.entries_clash(function, sets, Self::clash_in, Self::is_in))?;
                (Datum::FUNCTION, clash)
            }
            (LazySet::Subsets(_), ..) => (Datum::SET, Bit::FALSE),
            (LazySet::Sequences(_) | LazySet::Product(_), ..) => (Datum::FUNCTION, Bit::FALSE),
        };
        let at_top = self.is_incomparable_with(&cases, kind);
        Ok(self.circuit.or(at_top, within))
    }
}
