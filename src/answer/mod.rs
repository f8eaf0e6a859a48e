//! Verdicts and instances, as plain data.
//!
//! Invariant: nothing here refers back to a model, a circuit or a solver.

mod datum;
mod doubt;
mod export;
mod instance;
mod scope;
mod tuples;

pub use datum::{Datum, Text};
pub use doubt::{Doubt, DoubtKind};
pub use export::{Aiger, Export};
pub use instance::{Assignments, AtomInfo, Failure, Instance, RelationInfo, RelationKind};
pub use scope::{Constant, Scope, SigScope, Steps};
pub use tuples::{Element, Tuples, Value};

use crate::source::{Diagnostic, Severity, Span};
use std::time::Duration;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Run,
    Check,
    Assumption,
    Invariant,
    Deadlock,
    Action,
    Temporal,
    /// An expression that can have no value.
    Evaluation,
}

impl Kind {
    pub fn word(self) -> &'static str {
        match self {
            Kind::Run => "run",
            Kind::Check => "check",
            Kind::Assumption => "assumption",
            Kind::Invariant => "invariant",
            Kind::Deadlock => "deadlock",
            Kind::Action => "action",
            Kind::Temporal => "temporal",
            Kind::Evaluation => "evaluation",
        }
    }

    pub fn is_of_alloy(self) -> bool {
        matches!(self, Kind::Run | Kind::Check)
    }

    /// What a `sat` outcome has found.
    pub fn finding(self) -> &'static str {
        match self {
            Kind::Run => "instance",
            Kind::Check => "counterexample",
            Kind::Deadlock => "deadlock",
            Kind::Evaluation => "error",
            _ => "violation",
        }
    }
}

/// What is known of a command before it is run.
#[derive(Clone, Debug)]
pub struct Heading {
    pub name: String,
    pub kind: Kind,
    pub span: Span,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Outcome {
    /// An instance or a counterexample exists.
    Sat,
    Unsat,
    Timeout,
    Interrupted,
    /// A search with no bound was ended, for the reason in a note.
    GaveUp,
    /// The command is at fault, or past a limit.
    Refused,
    /// invar is at fault.
    Failed,
}

/// How a run ends, from best to worst.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Status {
    #[default]
    AsHoped,
    Undecided,
    NotAsHoped,
    BadInput,
    InternalError,
}

impl Status {
    pub fn of_exit_code(code: u8) -> Option<Status> {
        use Status::*;
        [AsHoped, Undecided, NotAsHoped, BadInput, InternalError].into_iter().find(|status| status.exit_code() == code)
    }

    pub fn exit_code(self) -> u8 {
        match self {
            Status::AsHoped => 0,
            Status::NotAsHoped => 1,
            Status::BadInput => 2,
            Status::Undecided => 3,
            Status::InternalError => 4,
        }
    }
}

#[derive(Clone, Debug, Default)]
pub struct Stats {
    pub variables: usize,
    pub clauses: usize,
    pub solver: &'static str,
    pub load: Duration,
    pub lower: Duration,
    pub translate: Duration,
    pub solve: Duration,
    pub check: Duration,
    /// On vacuity and explanations.
    pub explain: Duration,
}

impl Stats {
    /// The time spent on this command alone.
    pub fn total(&self) -> Duration {
        self.lower + self.translate + self.solve + self.check + self.explain
    }
}

#[derive(Clone, Debug)]
pub struct Answer {
    pub file: String,
    pub index: usize,
    pub name: String,
    pub kind: Kind,
    /// What `expect` says of whether an instance exists.
    pub expect: Option<bool>,
    pub outcome: Outcome,
    /// `None` if the scopes could not be worked out.
    pub scope: Option<Scope>,
    /// The model was read as Alloy 4/5.
    pub is_older_dialect: bool,
    /// No trace has this many states or fewer.
    pub refuted_length: usize,
    /// For a check with no counterexample, whether the facts alone have no instance. `None` if that is not settled.
    pub vacuous: Option<bool>,
    pub allows_vacuous: bool,
    /// Why a verdict of "no instance" may mean less than it seems to.
    pub doubts: Vec<Doubt>,
    /// Whether a warning or a doubt is a failure.
    pub is_strict: bool,
    /// Whether loading the file gave a warning.
    pub file_has_warnings: bool,
    /// There is no trace of any length.
    pub proved: bool,
    /// A proof checker has confirmed each refutation by the solver.
    pub certified: bool,
    pub count: Option<u64>,
    pub instance: Option<Instance>,
    /// The instance's place in an enumeration, from 1.
    pub ordinal: Option<u64>,
    pub diagnostics: Vec<Diagnostic>,
    /// Why there is no instance, if that was asked.
    pub explanations: Vec<Diagnostic>,
    pub stats: Stats,
}

impl Answer {
    pub fn bounds(&self) -> Vec<String> {
        self.scope.as_ref().map_or(Vec::new(), Scope::bounds)
    }

    pub fn status(&self) -> Status {
        self.status_of_verdict().max(if self.fails_strictly() { Status::NotAsHoped } else { Status::AsHoped })
    }

    pub fn fails_strictly(&self) -> bool {
        let has_warnings = self.diagnostics.iter().any(|diagnostic| diagnostic.severity == Severity::Warning);
        self.is_strict && (has_warnings || self.file_has_warnings || !self.doubts.is_empty())
    }

    /// Warnings and doubts aside.
    pub fn status_of_verdict(&self) -> Status {
        let hopes_for_instance = self.expect.unwrap_or(self.kind == Kind::Run);
        match self.outcome {
            Outcome::Unsat if self.vacuous == Some(true) && !self.allows_vacuous => Status::NotAsHoped,
            Outcome::Sat | Outcome::Unsat if (self.outcome == Outcome::Sat) == hopes_for_instance => Status::AsHoped,
            Outcome::Sat | Outcome::Unsat => Status::NotAsHoped,
            Outcome::Timeout | Outcome::Interrupted | Outcome::GaveUp => Status::Undecided,
            Outcome::Refused => Status::BadInput,
            Outcome::Failed => Status::InternalError,
        }
    }
}
