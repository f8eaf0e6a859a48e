//! Runs commands: loads a model, schedules its commands over the cores, and answers each.
//!
//! Invariant: every instance that leaves here has passed the concrete evaluator, and nothing
//! here knows an output format.

mod command;
mod cores;
mod direct;
mod doubts;
mod enumerate;
mod explain;
mod export;
mod find;
mod grid;
mod inquiry;
mod minimal;
mod portfolio;
mod probing;
mod proof;
mod round_robin;
mod schedule;
mod scopes;
mod spec;
mod tla;
mod tla_census;
mod tla_search;
mod tla_solve;
mod tla_vacuity;
mod tour;

pub use command::Job;
pub use cores::{Cores, with_deep_stack};
pub use direct::solve_problem;
pub use export::Dump;
pub use grid::{Grid, Point};
pub use portfolio::SolverChoice;
pub use round_robin::round_robin;
pub use schedule::in_order;
pub use spec::{Model, Reading, Spec};
pub use tour::{Move, Tour};

use crate::alloy::{LowerOptions, ScopeSpec};
use std::time::Duration;

/// How many instances to look for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Wanted {
    #[default]
    One,
    /// One from which no atom or tuple can be removed.
    Minimal,
    /// Up to this many, each as an answer of its own.
    Several(u64),
    /// All, counted and not shown.
    Count,
}

/// A way to answer sooner that must never change a verdict.
#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Shortcut {
    Folding,
    Pinning,
    Miniscoping,
    Words,
    SmallerScopes,
}

#[derive(Clone, Debug)]
pub struct Options {
    pub lower: LowerOptions,
    pub scopes: Vec<ScopeSpec>,
    pub wanted: Wanted,
    /// Whether renamings of one instance count as the same.
    pub symmetry: bool,
    pub solver: SolverChoice,
    /// Whether to say why there is no instance.
    pub explain: bool,
    /// Whether a check may pass because the facts have no instance.
    pub allow_vacuous: bool,
    /// Whether a warning or a doubt is a failure.
    pub strict: bool,
    /// The shortcuts that are switched off, to test them.
    pub without: Vec<Shortcut>,
    /// Whether traces of any length count.
    pub prove: bool,
    /// For each command.
    pub timeout: Option<Duration>,
}

impl Options {
    fn takes(&self, shortcut: Shortcut) -> bool {
        !self.without.contains(&shortcut)
    }
}

impl Default for Options {
    fn default() -> Options {
        Options {
            lower: LowerOptions::default(),
            scopes: Vec::new(),
            wanted: Wanted::One,
            symmetry: true,
            solver: SolverChoice::Auto,
            explain: false,
            allow_vacuous: false,
            strict: false,
            without: Vec::new(),
            prove: false,
            timeout: None,
        }
    }
}
