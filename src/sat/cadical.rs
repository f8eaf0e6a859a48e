//! CaDiCaL.
//!
//! Invariant: every variable is declared before its first use, as CaDiCaL 3 demands.

use super::{Clauses, Literal, Solver};
use crate::halt::{Halt, Stop};
use cadical_sys::{CaDiCal, Status, Terminator};

type Options = &'static [(&'static str, i32)];

/// Restarts often for a long first phase. Our gates are shared already, so the passes that look
/// for equal ones cost more than they save, as do guessing and local search.
pub const FOCUSED: Options = &[("stabilizeinit", 50_000), ("congruence", 0), ("sweep", 0), ("lucky", 0), ("walk", 0)];
/// For thousands of easy questions, between which simplifying never pays.
pub const INCREMENTAL: Options =
    &[("inprocessing", 0), ("stabilize", 0), ("lucky", 0), ("walk", 0), ("rephase", 0), ("terminateint", 1_000)];
pub const STABLE: Options = &[("stabilizeonly", 1)];

/// Freeing this many clauses takes about a hundredth of a second.
const MANY_CLAUSES: usize = 200_000;

impl Terminator for Stop {
    fn terminated(&mut self) -> bool {
        self.is_due()
    }
}

pub struct Cadical {
    solver: CaDiCal,
    stop: Stop,
    variables: Literal,
    clauses: usize,
}

/// A solver that is only to be freed.
struct Discarded {
    _solver: CaDiCal,
}

// SAFETY: CaDiCaL keeps nothing for each thread, and the only callback connected to it is a `Stop`, which is `Send`.
unsafe impl Send for Discarded {}

impl Drop for Cadical {
    /// A large solver takes up to a second to free, which an answer should not wait for, unless memory is short.
    fn drop(&mut self) {
        if self.clauses > MANY_CLAUSES && self.stop.is_due() && !self.stop.is_out_of_memory() {
            let discarded = Discarded { _solver: std::mem::take(&mut self.solver) };
            // If no thread starts, it is freed here.
            let _ = std::thread::Builder::new().spawn(move || drop(discarded));
        }
    }
}

impl Cadical {
    pub fn new(stop: &Stop, options: Options) -> Cadical {
        let mut solver = CaDiCal::new();
        // Factoring adds variables of its own, which would take the numbers of later ones.
        for &(name, value) in [("factor", 0)].iter().chain(options) {
            assert!(solver.set(name, value), "CaDiCaL has no option {name}");
        }
        solver.connect_terminator(stop.clone());
        Cadical { solver, stop: stop.clone(), variables: 0, clauses: 0 }
    }

    fn declare(&mut self, literals: &[Literal]) {
        let highest = literals.iter().map(|literal| literal.abs()).max().unwrap_or(0);
        if highest > self.variables {
            self.variables = highest;
            self.solver.resize(highest);
        }
    }
}

impl Clauses for Cadical {
    fn add_clause(&mut self, clause: &[Literal]) {
        self.declare(clause);
        self.clauses += 1;
        for &literal in clause {
            self.solver.add(literal);
        }
        self.solver.add(0);
    }
}

impl Solver for Cadical {
    fn solve(&mut self, assumptions: &[Literal]) -> Result<bool, Halt> {
        self.stop.check()?;
        self.declare(assumptions);
        for &literal in assumptions {
            self.solver.assume(literal);
        }
        match self.solver.solve() {
            Status::SATISFIABLE => Ok(true),
            Status::UNSATISFIABLE => Ok(false),
            Status::UNKNOWN => Err(Halt::Stopped),
        }
    }

    fn value(&mut self, variable: Literal) -> bool {
        variable <= self.variables && self.solver.val(variable) > 0
    }

    fn failed(&mut self, assumption: Literal) -> bool {
        self.solver.failed(assumption)
    }
}
