//! How to run a command, and how to stop it.
//!
//! Invariant: the defaults are those of the command line.

use super::Error;
use crate::alloy::Integers;
use crate::analysis::{self, Cores, SolverChoice};
use crate::halt::Stop;
use crate::sat::Backend;
use std::num::NonZeroUsize;
use std::time::Duration;

/// Stops work from any thread. Its clones are one.
#[derive(Clone, Debug, Default)]
pub struct Cancel(Stop);

impl Cancel {
    /// One that has not been used.
    pub fn new() -> Cancel {
        Cancel::default()
    }

    /// Work that has this in its options, now or later, ends as [`Undecided`](super::Verdict::Undecided).
    pub fn cancel(&self) {
        self.0.request();
    }
}

/// How to run a command. Each method is the flag of `invar exec` with that name.
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct Options {
    pub(super) inner: analysis::Options,
    jobs: Option<NonZeroUsize>,
    cancel: Cancel,
}

impl Options {
    /// The defaults.
    pub fn new() -> Options {
        Options::default()
    }

    /// Overrides a scope, as in `Node=3`, `exactly Node=1..4` or `steps=20`.
    pub fn scope(mut self, spec: &str) -> Result<Options, Error> {
        self.inner.scopes.push(spec.parse().map_err(Error)?);
        Ok(self)
    }

    /// Gives up after this long.
    pub fn timeout(mut self, limit: Duration) -> Options {
        self.inner.timeout = Some(limit);
        self
    }

    /// Settles a temporal command for traces of any length.
    pub fn prove(mut self) -> Options {
        self.inner.prove = true;
        self
    }

    /// Confirms each refutation with a proof checker.
    pub fn certify(mut self) -> Options {
        self.inner.solver = SolverChoice::Only(Backend::CheckedVarisat);
        self
    }

    /// Makes an answer with a warning or a doubt not as hoped.
    pub fn strict(mut self) -> Options {
        self.inner.strict = true;
        self
    }

    /// Counts the renamings of an instance as different.
    pub fn no_symmetry(mut self) -> Options {
        self.inner.symmetry = false;
        self
    }

    /// Makes integers wrap, as in the Alloy Analyzer.
    pub fn wrap_integers(mut self) -> Options {
        self.inner.lower.integers = Integers::Wrap;
        self
    }

    /// Lets a predicate or function call itself, this many levels deep.
    pub fn unrolls(mut self, depth: usize) -> Options {
        self.inner.lower.unrolls = Some(depth);
        self
    }

    /// Uses at most this many cores; 0 means all.
    pub fn jobs(self, cores: usize) -> Options {
        Options { jobs: NonZeroUsize::new(cores), ..self }
    }

    /// Lets `cancel` stop the work.
    pub fn cancel_with(self, cancel: &Cancel) -> Options {
        Options { cancel: cancel.clone(), ..self }
    }

    pub(super) fn cores(&self) -> Cores {
        Cores::at_most(self.jobs)
    }

    pub(super) fn stop(&self) -> Stop {
        self.cancel.0.child(None)
    }
}
