//! The kind of a value, and equality.
//!
//! Invariant: "it is of this kind" is built as "it is of no other", which is the constant true for most values.

use super::{Cases, Function, Set, Value, guard_of};
use crate::answer::Datum;
use crate::circuit::{Bit, Number};
use crate::tla::eval::{Eval, Evaluator};
use itertools::{EitherOrBoth, Itertools};
use std::rc::Rc;

impl Evaluator<'_> {
    pub fn cases(&mut self, value: &Value) -> Eval<Rc<Cases>> {
        match value {
            Value::Known(datum) => self.poll_before(datum).map(|()| Rc::new(Cases::of(datum))),
            Value::Open(cases) => Ok(cases.clone()),
            Value::Lazy(_) => self.listed(value).and_then(|listed| self.cases(&listed)),
        }
    }

    pub(super) fn is_of_kind(&mut self, cases: &Cases, kind: u8) -> Bit {
        !self.circuit.any(cases.guards().filter(|case| case.0 != kind).map(|case| case.1))
    }

    /// It is an error for the value to be of another kind.
    fn of_one_kind<T>(&mut self, value: &Value, kind: u8, noun: &str, part: impl Fn(&Cases) -> Option<T>) -> Eval<T> {
        let (cases, cause) = (self.cases(value)?, || format!("{} is not {noun}", value.describe()));
        let part = part(&cases).ok_or_else(|| self.error(cause()))?;
        let fits = self.is_of_kind(&cases, kind);
        self.require(fits, cause).map(|()| part)
    }

    pub fn as_truth(&mut self, value: &Value) -> Eval<Bit> {
        if let Value::Known(Datum::Truth(truth)) = value {
            return Ok((*truth).into());
        }
        let truth = |cases: &Cases| {
            cases.guards().any(|case| case.0 == Datum::TRUTH).then(|| guard_of(&cases.atoms, &Datum::Truth(true)))
        };
        self.of_one_kind(value, Datum::TRUTH, "TRUE or FALSE", truth)
    }

    pub fn as_number(&mut self, value: &Value) -> Eval<Number> {
        self.of_one_kind(value, Datum::INTEGER, "an integer", |cases| cases.number.clone().map(|case| case.1))
    }

    pub fn as_set(&mut self, value: &Value) -> Eval<Rc<Set>> {
        self.of_one_kind(value, Datum::SET, "a set", |cases| cases.set.clone().map(|case| case.1))
    }

    pub fn as_function(&mut self, value: &Value) -> Eval<Rc<Function>> {
        self.of_one_kind(value, Datum::FUNCTION, "a function, a record or a sequence", |cases| {
            cases.function.clone().map(|case| case.1)
        })
    }

    /// Values of different kinds are unequal.
    pub fn equal(&mut self, a: &Value, b: &Value) -> Eval<Bit> {
        match (a, b) {
            (Value::Known(a), Value::Known(b)) => return Ok((a == b).into()),
            _ if a.is_same(b) => return Ok(Bit::TRUE),
            (Value::Known(atom @ (Datum::Model(_) | Datum::Truth(_) | Datum::Text(_))), Value::Open(cases))
            | (Value::Open(cases), Value::Known(atom @ (Datum::Model(_) | Datum::Truth(_) | Datum::Text(_)))) => {
                return Ok(guard_of(&cases.atoms, atom));
            }
            _ => self.tick()?,
        }
        let (a, b) = (self.cases(a)?, self.cases(b)?);
        let mut ways = a.atoms.iter().map(|(atom, guard)| (*guard, guard_of(&b.atoms, atom))).collect_vec();
        if let (Some(a), Some(b)) = (&a.number, &b.number) {
            let same = a.1.equal(&mut self.circuit, &b.1);
            ways.push((a.0, self.circuit.and(b.0, same)));
        }
        if let (Some(a), Some(b)) = (&a.set, &b.set) {
            let same = self.equal_sets(&a.1, &b.1)?;
            ways.push((a.0, self.circuit.and(b.0, same)));
        }
        if let (Some(a), Some(b)) = (&a.function, &b.function) {
            let same = self.equal_functions(&a.1, &b.1)?;
            ways.push((a.0, self.circuit.and(b.0, same)));
        }
        Ok(self.circuit.select(ways))
    }

    fn equal_sets(&mut self, a: &Set, b: &Set) -> Eval<Bit> {
        let mut conditions = Vec::new();
        if a.open.is_empty() && b.open.is_empty() {
            for pair in a.known.iter().merge_join_by(&b.known, |a, b| a.0.cmp(&b.0)) {
                let (a, b) = pair.map_any(|member| member.1, |member| member.1).or(Bit::FALSE, Bit::FALSE);
                conditions.push(self.circuit.iff(a, b));
            }
        } else {
            for (from, to) in [(a, b), (b, a)] {
                conditions.push(self.holds_of_all(from, |this, member| this.is_listed_in(member, to))?);
            }
        }
        Ok(self.circuit.all(conditions))
    }

    fn equal_functions(&mut self, a: &Function, b: &Function) -> Eval<Bit> {
        let mut conditions = Vec::new();
        for pair in a.entries.iter().merge_join_by(&b.entries, |a, b| a.key.cmp(&b.key)) {
            match pair {
                EitherOrBoth::Both(a, b) => {
                    let same = self.equal(&a.value, &b.value)?;
                    conditions.extend([
                        self.circuit.iff(a.is_present, b.is_present),
                        self.circuit.implies(a.is_present.min(b.is_present), same),
                    ]);
                }
                EitherOrBoth::Left(only) | EitherOrBoth::Right(only) => conditions.push(!only.is_present),
            }
            if conditions.last() == Some(&Bit::FALSE) {
                break;
            }
        }
        Ok(self.circuit.all(conditions))
    }
}
