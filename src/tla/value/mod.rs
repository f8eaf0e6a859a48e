//! Symbolic values: a value is a guarded union of shapes, so no types are needed.
//!
//! Invariant: at most one guard of a value holds, and one does wherever the value is used and no error
//! has occurred. A value whose bits are all constant is [`Value::Known`].

mod clash;
mod compare;
mod finite;
mod functions;
mod known;
mod lazy;
mod merge;
mod numbers;
mod order;
mod pick;
mod sequences;
mod sets;

pub use known::apply_known;
pub use lazy::{Lazy, LazySet, Recipe, Test};

use crate::answer::Datum;
use crate::circuit::{Bit, Number};
use std::rc::Rc;

#[derive(Clone)]
pub enum Value {
    Known(Datum),
    Open(Rc<Cases>),
    /// A set or a function that is listed only if it must be.
    Lazy(Rc<Lazy>),
}

#[derive(Clone, Default)]
pub struct Cases {
    /// Truth values, strings and model values, ascending.
    pub atoms: Vec<(Datum, Bit)>,
    pub number: Option<(Bit, Number)>,
    pub set: Option<(Bit, Rc<Set>)>,
    pub function: Option<(Bit, Rc<Function>)>,
}

/// Each member has the condition under which it is in the set.
#[derive(Clone, Default)]
pub struct Set {
    /// Ascending.
    pub known: Vec<(Datum, Bit)>,
    /// Members with too many possible values to list. They may equal others.
    pub open: Vec<(Value, Bit)>,
}

#[derive(Clone)]
pub struct Entry {
    pub key: Datum,
    pub is_present: Bit,
    pub value: Value,
}

#[derive(Clone, Default)]
pub struct Function {
    /// Ascending by key.
    pub entries: Vec<Entry>,
    /// The keys are `1..n`, and each is present only if the one before it is.
    pub is_sequence: bool,
}

impl Set {
    pub fn members(&self) -> impl Iterator<Item = (Value, Bit)> {
        self.known.iter().map(|(datum, bit)| (Value::Known(datum.clone()), *bit)).chain(self.open.iter().cloned())
    }

    pub fn capacity(&self) -> usize {
        self.known.len() + self.open.len()
    }

    /// Among the known members.
    pub fn guard_of(&self, member: &Datum) -> Bit {
        guard_of(&self.known, member)
    }
}

pub fn guard_of(pairs: &[(Datum, Bit)], datum: &Datum) -> Bit {
    pairs.binary_search_by(|pair| pair.0.cmp(datum)).map_or(Bit::FALSE, |index| pairs[index].1)
}

impl Function {
    /// `is_prefix` says that each entry is present only if the one before it is.
    pub fn new(mut entries: Vec<Entry>, is_prefix: bool) -> Function {
        entries.retain(|entry| entry.is_present != Bit::FALSE);
        let is_prefix = is_prefix || entries.iter().rev().skip(1).all(|entry| entry.is_present == Bit::TRUE);
        Function {
            is_sequence: is_prefix && entries.iter().zip(1..).all(|(entry, index)| entry.key == Datum::Integer(index)),
            entries,
        }
    }

    /// From ascending keys.
    pub fn total(pairs: impl IntoIterator<Item = (Datum, Value)>) -> Function {
        Function::new(pairs.into_iter().map(|(key, value)| Entry { key, is_present: Bit::TRUE, value }).collect(), true)
    }

    pub fn sequence(items: impl IntoIterator<Item = (Bit, Value)>) -> Function {
        Function::new(
            items
                .into_iter()
                .zip(1..)
                .map(|((is_present, value), index)| Entry { key: Datum::Integer(index), is_present, value })
                .collect(),
            true,
        )
    }

    pub fn keys(&self) -> Vec<(Datum, Bit)> {
        self.entries.iter().map(|entry| (entry.key.clone(), entry.is_present)).collect()
    }

    pub fn entry(&self, key: &Datum) -> Option<&Entry> {
        self.entries.binary_search_by(|entry| entry.key.cmp(key)).ok().map(|index| &self.entries[index])
    }
}

impl Cases {
    pub fn of(datum: &Datum) -> Cases {
        let mut cases = Cases::default();
        match datum {
            Datum::Integer(value) => cases.number = Some((Bit::TRUE, Number::constant(*value))),
            Datum::Set(members) => {
                cases.set = Some((
                    Bit::TRUE,
                    Rc::new(Set {
                        known: members.iter().map(|member| (member.clone(), Bit::TRUE)).collect(),
                        open: Vec::new(),
                    }),
                ))
            }
            Datum::Function(pairs) => {
                cases.function = Some((
                    Bit::TRUE,
                    Rc::new(Function::total(pairs.iter().map(|(key, value)| (key.clone(), value.clone().into())))),
                ))
            }
            atom => cases.atoms.push((atom.clone(), Bit::TRUE)),
        }
        cases
    }

    /// The guard of each case, with its [`Datum::kind`].
    pub fn guards(&self) -> impl Iterator<Item = (u8, Bit)> {
        let others = [
            self.number.as_ref().map(|case| (Datum::INTEGER, case.0)),
            self.set.as_ref().map(|case| (Datum::SET, case.0)),
            self.function.as_ref().map(|case| (Datum::FUNCTION, case.0)),
        ];
        self.atoms.iter().map(|(atom, guard)| (atom.kind(), *guard)).chain(others.into_iter().flatten())
    }
}

impl From<Cases> for Value {
    fn from(mut cases: Cases) -> Value {
        cases.atoms.retain(|atom| atom.1 != Bit::FALSE);
        cases.number.take_if(|case| case.0 == Bit::FALSE);
        cases.set.take_if(|case| case.0 == Bit::FALSE);
        cases.function.take_if(|case| case.0 == Bit::FALSE);
        if cases.guards().count() != 1 {
            return Value::Open(Rc::new(cases));
        }
        let known = if let Some((guard, number)) = &mut cases.number {
            *guard = Bit::TRUE;
            number.as_constant().map(Datum::Integer)
        } else if let Some((guard, set)) = &mut cases.set {
            *guard = Bit::TRUE;
            let is_known = set.open.is_empty() && set.known.iter().all(|member| member.1 == Bit::TRUE);
            is_known.then(|| Datum::Set(set.known.iter().map(|member| member.0.clone()).collect()))
        } else if let Some((guard, function)) = &mut cases.function {
            *guard = Bit::TRUE;
            let pair = |entry: &Entry| {
                Some((entry.key.clone(), entry.value.as_known().filter(|_| entry.is_present == Bit::TRUE)?.clone()))
            };
            function.entries.iter().map(pair).collect::<Option<_>>().map(Datum::Function)
        } else {
            cases.atoms.pop().map(|atom| atom.0)
        };
        known.map_or_else(|| Value::Open(Rc::new(cases)), Value::Known)
    }
}

impl From<Datum> for Value {
    fn from(datum: Datum) -> Value {
        Value::Known(datum)
    }
}

impl From<Bit> for Value {
    fn from(bit: Bit) -> Value {
        if bit.is_constant() {
            return Datum::Truth(bit == Bit::TRUE).into();
        }
        Cases { atoms: vec![(Datum::Truth(false), !bit), (Datum::Truth(true), bit)], ..Cases::default() }.into()
    }
}

impl From<Number> for Value {
    fn from(number: Number) -> Value {
        Cases { number: Some((Bit::TRUE, number)), ..Cases::default() }.into()
    }
}

impl From<Set> for Value {
    fn from(mut set: Set) -> Value {
        set.known.retain(|member| member.1 != Bit::FALSE);
        set.open.retain(|member| member.1 != Bit::FALSE);
        Cases { set: Some((Bit::TRUE, Rc::new(set))), ..Cases::default() }.into()
    }
}

impl From<Function> for Value {
    fn from(function: Function) -> Value {
        Cases { function: Some((Bit::TRUE, Rc::new(function))), ..Cases::default() }.into()
    }
}

impl Value {
    pub fn as_known(&self) -> Option<&Datum> {
        if let Value::Known(datum) = self { Some(datum) } else { None }
    }

    /// True only of equal values, and cheap.
    pub fn is_same(&self, other: &Value) -> bool {
        match (self, other) {
            (Value::Known(a), Value::Known(b)) => a == b,
            (Value::Open(a), Value::Open(b)) => Rc::ptr_eq(a, b),
            (Value::Lazy(a), Value::Lazy(b)) => Rc::ptr_eq(a, b),
            _ => false,
        }
    }

    /// The value that it has, given the values of bits; `None` if it has none there.
    pub fn read(&self, holds: &dyn Fn(Bit) -> bool) -> Option<Datum> {
        let cases = match self {
            Value::Known(datum) => return Some(datum.clone()),
            Value::Open(cases) => cases,
            Value::Lazy(_) => return None,
        };
        if let Some((_, number)) = cases.number.as_ref().filter(|case| holds(case.0)) {
            Some(Datum::Integer(number.read(holds)))
        } else if let Some((_, set)) = cases.set.as_ref().filter(|case| holds(case.0)) {
            set.members()
                .filter(|member| holds(member.1))
                .map(|member| member.0.read(holds))
                .collect::<Option<Vec<_>>>()
                .map(Datum::set)
        } else if let Some((_, function)) = cases.function.as_ref().filter(|case| holds(case.0)) {
            let present = function.entries.iter().filter(|entry| holds(entry.is_present));
            present
                .map(|entry| Some((entry.key.clone(), entry.value.read(holds)?)))
                .collect::<Option<_>>()
                .map(Datum::Function)
        } else {
            cases.atoms.iter().find(|atom| holds(atom.1)).map(|atom| atom.0.clone())
        }
    }

    /// About how many values it may have.
    pub fn variety(&self) -> f64 {
        let Value::Open(cases) = self else { return if self.as_known().is_some() { 1.0 } else { f64::INFINITY } };
        let optional = |guard: Bit| f64::from(u8::from(guard != Bit::TRUE));
        let numbers = cases.number.iter().map(|(_, number)| {
            number.candidates(0).map_or((number.range().1 - number.range().0) as f64 + 1.0, |all| all.len() as f64)
        });
        let sets = cases
            .set
            .iter()
            .map(|(_, set)| set.members().map(|(member, guard)| member.variety() + optional(guard)).product::<f64>());
        let functions = cases.function.iter().map(|(_, function)| {
            function.entries.iter().map(|entry| entry.value.variety() + optional(entry.is_present)).product::<f64>()
        });
        cases.atoms.len() as f64 + numbers.chain(sets).chain(functions).sum::<f64>()
    }

    /// For a message.
    pub fn describe(&self) -> String {
        match self.as_known().map(Datum::to_string) {
            Some(text) if text.len() > 200 => format!("`{} ...`", &text[..text.floor_char_boundary(200)]),
            Some(text) => format!("`{text}`"),
            None => "the value".to_owned(),
        }
    }
}
