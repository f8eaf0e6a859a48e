//! What a term is evaluated against: a trace, the names in view, and a budget of work.
//!
//! Invariant: once the budget is spent, every answer that drew on it is void.

use crate::algebra::{Atom, Relation, set_of};
use crate::syntax::{Model, Term};
use std::cell::Cell;
use std::collections::BTreeMap;
use std::rc::Rc;

/// Counts tuples and not time, so that the same cases are dropped on every machine.
#[derive(Default)]
pub struct Budget(Cell<usize>);

impl Budget {
    const TUPLES: usize = 100_000;

    pub fn spend(&self, tuples: usize) {
        self.0.set(self.0.get() + tuples);
    }

    pub fn is_spent(&self) -> bool {
        self.0.get() > Self::TUPLES
    }
}

/// Each signature and field by name, and each ordering as `S/next`.
pub type State = BTreeMap<String, Relation>;

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Trace {
    pub states: Vec<Rc<State>>,
    pub loop_start: usize,
}

#[derive(Clone)]
pub enum Meaning<'a> {
    Rigid(Relation),
    /// A `let` or an argument, which moves in time with its use.
    Substituted(&'a Term, Bindings<'a>),
}

#[derive(Clone, Default)]
pub struct Bindings<'a>(Option<Rc<(&'a str, Meaning<'a>, Bindings<'a>)>>);

impl<'a> Bindings<'a> {
    pub fn of_this(atom: Atom) -> Self {
        Bindings::default().with("this", Meaning::Rigid(set_of([atom])))
    }

    pub fn with(&self, name: &'a str, meaning: Meaning<'a>) -> Self {
        Bindings(Some(Rc::new((name, meaning, self.clone()))))
    }

    pub fn get(&self, wanted: &str) -> Option<&Meaning<'a>> {
        let (name, meaning, outer) = self.0.as_deref()?;
        if *name == wanted { Some(meaning) } else { outer.get(wanted) }
    }
}

/// How many laps of the loop can differ from the next, at most: the depth of past operators.
pub fn laps(model: &Model, term: &Term) -> usize {
    let of = |term: &Term| laps(model, term);
    let deepest = |terms: &[Term]| terms.iter().map(of).max().unwrap_or(0);
    match term {
        Term::Name(_) | Term::Own(_) | Term::Literal(_) | Term::Text(_) => 0,
        Term::Prefix("before" | "once" | "historically", operand) => 1 + of(operand),
        Term::Infix(left, "since" | "triggered", right) => 1 + of(left).max(of(right)),
        Term::Prefix(_, operand) | Term::Prime(operand) | Term::Counted(_, operand) => of(operand),
        Term::Infix(left, _, right) | Term::Arrow(left, _, _, right) => of(left).max(of(right)),
        Term::Conditional(condition, then, otherwise) => of(condition).max(of(then)).max(of(otherwise)),
        Term::Quantified(_, declarations, body) | Term::Comprehension(declarations, body) => {
            declarations.iter().map(|declaration| of(&declaration.bound)).fold(of(body), usize::max)
        }
        Term::Let(_, value, body) => of(value) + of(body),
        Term::Call(index, arguments) => of(&model.definitions[*index].body) + deepest(arguments),
        Term::Arithmetic(_, arguments) | Term::Sequence(_, arguments) | Term::Order(_, _, arguments) => {
            deepest(arguments)
        }
    }
}
