//! What a command gave.
//!
//! Invariant: an [`Answer`] is a verdict or an honest "undecided"; anything else is an [`Error`].

use super::Error;
use crate::analysis::Spec;
use crate::answer::{self, Element, Outcome, Status};
use crate::report::{to_json, write_text};
use std::fmt;
use std::sync::Arc;

/// What was found out.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Verdict {
    /// There is an instance, or a counterexample.
    Found,
    /// There is none within the scope.
    NotFound,
    /// There is none of any length, within the scope of atoms.
    Proved,
    /// A check has no counterexample only because the facts have no instance.
    Vacuous,
    /// The time ran out, or the work was cancelled.
    Undecided,
}

/// An element of a tuple.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Atom {
    /// Such as `Node$0`.
    Named(String),
    /// A string, without its quotes.
    Text(String),
    /// An integer.
    Integer(i64),
}

/// A reason why a true pass may test little.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Doubt {
    /// As in the JSON, such as `premise` or `integer_edge`.
    pub kind: &'static str,
    /// In words.
    pub message: String,
    /// As `file:line:column`.
    pub place: String,
}

/// The answer to one command. It displays as the command line's text.
#[derive(Clone)]
pub struct Answer {
    inner: Arc<answer::Answer>,
    spec: Arc<Spec>,
}

/// An instance, or a trace of them.
#[derive(Clone)]
pub struct Instance(Arc<answer::Answer>);

impl Answer {
    pub(super) fn new(answer: answer::Answer, spec: &Arc<Spec>) -> Result<Answer, Error> {
        match answer.outcome {
            Outcome::Refused | Outcome::Failed => Err(Error::of(&answer.diagnostics, &spec.sources)),
            _ => Ok(Answer { inner: Arc::new(answer), spec: spec.clone() }),
        }
    }

    /// What was found out.
    pub fn verdict(&self) -> Verdict {
        match self.inner.outcome {
            Outcome::Sat => Verdict::Found,
            Outcome::Unsat if self.inner.vacuous == Some(true) => Verdict::Vacuous,
            Outcome::Unsat if self.inner.proved => Verdict::Proved,
            Outcome::Unsat => Verdict::NotFound,
            _ => Verdict::Undecided,
        }
    }

    /// Whether `invar exec` would exit with 0 for it.
    pub fn is_as_hoped(&self) -> bool {
        self.inner.status() == Status::AsHoped
    }

    /// The bounds within which the verdict holds, such as `3 Node` and `4 Int`.
    pub fn bounds(&self) -> Vec<String> {
        self.inner.bounds()
    }

    /// Why a verdict that nothing was found may mean less than it seems to.
    pub fn doubts(&self) -> Vec<Doubt> {
        let public = |doubt: &answer::Doubt| Doubt {
            kind: doubt.kind.word(),
            message: doubt.message.clone(),
            place: self.spec.sources.place(doubt.span),
        };
        self.inner.doubts.iter().map(public).collect()
    }

    /// The instance or counterexample, if one was found.
    pub fn instance(&self) -> Option<Instance> {
        self.inner.instance.as_ref().map(|_| Instance(self.inner.clone()))
    }

    /// The line that `-t json` prints, which also has the scope and the statistics.
    pub fn to_json(&self) -> String {
        to_json(&self.inner, &self.spec.sources).to_string()
    }
}

impl fmt::Display for Answer {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let mut text = Vec::new();
        write_text(&mut text, &self.inner, &self.spec.sources).map_err(|_| fmt::Error)?;
        f.write_str(String::from_utf8_lossy(&text).trim_end())
    }
}

impl Instance {
    fn inner(&self) -> &answer::Instance {
        self.0.instance.as_ref().expect("it is made only of an answer that has one")
    }

    /// One, unless it is a trace.
    pub fn state_count(&self) -> usize {
        self.inner().states.len()
    }

    /// The state that follows the last, if it is a trace that loops.
    pub fn loop_start(&self) -> Option<usize> {
        self.inner().loop_start
    }

    /// The names of its signatures (`Node`), fields (`Node.next`) and witnesses (`$show_n`), or of its TLA+ variables.
    pub fn names(&self) -> Vec<&str> {
        match &self.inner().assignments {
            Some(trace) => trace.variables.iter().map(String::as_str).collect(),
            None => self.inner().relations.iter().map(|relation| &*relation.key).collect(),
        }
    }

    /// The tuples of an Alloy relation in a state, if there are such a name and such a state.
    pub fn relation(&self, name: &str, state: usize) -> Option<Vec<Vec<Atom>>> {
        let instance = Some(self.inner()).filter(|instance| instance.assignments.is_none())?;
        let atom = |&element: &Element| match instance.atom(element) {
            Some(atom) if atom.is_string => Atom::Text(atom.name.clone()),
            Some(atom) => Atom::Named(atom.name.clone()),
            None => Atom::Integer(element.as_integer().unwrap_or_default()),
        };
        let value = &instance.states.get(state)?[self.names().iter().position(|&other| other == name)?];
        Some(value.iter().map(|tuple| tuple.iter().map(atom).collect()).collect())
    }

    /// The value of a TLA+ variable in a state, as an expression of TLA+.
    pub fn variable(&self, name: &str, state: usize) -> Option<String> {
        let values = self.inner().assignments.as_ref()?.states.get(state)?;
        Some(values[self.names().iter().position(|&other| other == name)?].to_string())
    }
}

impl fmt::Display for Atom {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Atom::Named(name) => f.write_str(name),
            Atom::Text(text) => write!(f, "{text:?}"),
            Atom::Integer(value) => write!(f, "{value}"),
        }
    }
}
