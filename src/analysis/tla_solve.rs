//! Asks the solvers for the paths and lassos of one encoding of a TLA+ spec.
//!
//! Invariant: a path to a decisive target is a shortest one, and so is a lasso.

use super::command::UNBOUNDED;
use super::find::shortest;
use super::{Job, portfolio};
use crate::answer::Stats;
use crate::circuit::{Bit, CnfSize};
use crate::halt::{Halt, Stop};
use crate::sat::Backend;
use crate::temporal::{Machine, Path, Proof, Prover, RuledOut, Run, System, Targets};
use crate::tla::Encoding;

/// With no bound, traces of this many states are tried first, since the shapes that they need are small.
pub(super) const FIRST_BOUND: usize = 10;

/// What the solvers find in one encoding.
pub(super) enum Reached {
    /// No target is within the bound, nor with `is_proved` at any distance.
    Nothing { is_proved: bool },
    /// The last ends at a decisive target, or else each ends at an escape.
    Paths(Vec<Run>),
    /// With the start of its loop.
    Lasso(Run, usize),
}

/// What a search found, with the size of its problem and the solver that found it.
type Searched<T> = Result<((T, CnfSize), Backend), Halt>;

pub(super) fn is_decisive(targets: &Targets, run: &Run) -> bool {
    targets.decisive.iter().any(|&bit| run.holds(bit, run.state_count() - 1))
}

/// A way to an escape, or the proof that no target can be reached. A decisive target is left to the search, whose path is shortest.
fn prove_paths(prover: &Prover, machine: &Machine, targets: &Targets, most: usize) -> Result<Option<Reached>, Halt> {
    Ok(match prover.reach(machine, targets.any)? {
        Proof::Unreachable => Some(Reached::Nothing { is_proved: true }),
        Proof::Reached(run) if is_decisive(targets, &run) || !run.holds(targets.any, run.state_count() - 1) => None,
        Proof::Reached(run) => (run.state_count() <= most).then(|| Reached::Paths(vec![run])),
    })
}

impl Job<'_> {
    fn search_paths(
        &self,
        machine: &Machine,
        targets: &Targets,
        known: RuledOut,
        most: usize,
        stop: &Stop,
    ) -> Searched<Reached> {
        portfolio::solve(self.options.solver, self.cores, machine.gate_count(), stop, |solver, stop: &Stop| {
            let mut path = Path::new(machine, true, solver, stop)?;
            let runs = path.shortest(targets, known, most, self.progress)?;
            let is_proved = targets.any == Bit::FALSE;
            Ok((if runs.is_empty() { Reached::Nothing { is_proved } } else { Reached::Paths(runs) }, path.size()))
        })
    }

    /// The machine's own first state is not counted in `most`, nor in the progress.
    fn search_lassos(
        &self,
        encoding: &Encoding,
        system: &System,
        most: usize,
        stop: &Stop,
    ) -> Searched<Option<Reached>> {
        let progress = |length: usize| (self.progress)(length - 1);
        let search = |solver, stop: &Stop| shortest(system, solver, (1, most + 1), &progress, stop);
        let gates = system.circuit.node_count();
        let ((lasso, size), backend) = portfolio::solve(self.options.solver, self.cores, gates, stop, search)?;
        let reached =
            lasso.map(|lasso| encoding.run_along(&lasso, stop).map(|run| Reached::Lasso(run, lasso.loop_start)));
        Ok(((reached.transpose()?, size), backend))
    }

    pub(super) fn find_paths(
        &self,
        machine: &Machine,
        targets: &Targets,
        known: RuledOut,
        most: usize,
        stats: &mut Stats,
        stop: &Stop,
    ) -> Result<Reached, Halt> {
        let winner = self.search_and_prove(
            most == UNBOUNDED && self.options.prove,
            stop,
            |job, stop| job.search_paths(machine, targets, known, most, stop),
            |prover| prove_paths(prover, machine, targets, most),
        );
        Ok(winner?.counted(stats).into_inner())
    }

    /// A lasso is a counterexample whatever the shapes; the finite search then only has to show that none is shorter.
    pub(super) fn find_lasso_within(
        &self,
        encoding: &Encoding,
        system: &System,
        known: RuledOut,
        most: usize,
        stats: &mut Stats,
        stop: &Stop,
    ) -> Result<Reached, Halt> {
        let ((lasso, _), _) = Job { progress: &drop, ..*self }.search_lassos(encoding, system, most, stop)?;
        let within = if let Some(Reached::Lasso(run, _)) = &lasso { run.state_count() - 1 } else { most };
        Ok(match (self.find_paths(&encoding.machine, &encoding.targets, known, within, stats, stop)?, lasso) {
            (Reached::Nothing { .. }, Some(lasso)) => lasso,
            (reached, _) => reached,
        })
    }

    /// Paths and lassos take turns within a growing bound, so that neither waits for a proof about the other.
    pub(super) fn find_lasso_of_any_length(
        &self,
        encoding: &Encoding,
        system: &System,
        known: RuledOut,
        stats: &mut Stats,
        stop: &Stop,
    ) -> Result<Reached, Halt> {
        let Encoding { machine, targets, .. } = encoding;
        let search = |job: &Job, stop: &Stop| {
            // The prover's turns still come, but a path that is ruled out says nothing of lassos.
            let quietly = Job { progress: &|_| (job.progress)(0), ..*job };
            let mut most = FIRST_BOUND.max(2 * known.steps);
            loop {
                let ((paths, size), backend) = quietly.search_paths(machine, targets, known, most, stop)?;
                let within = match &paths {
                    Reached::Paths(runs) => runs[0].state_count().saturating_sub(2),
                    _ => most,
                };
                if within > 0
                    && let ((Some(lasso), size), backend) = job.search_lassos(encoding, system, within, stop)?
                {
                    return Ok(((lasso, size), backend));
                }
                if let Reached::Paths(_) = paths {
                    return Ok(((paths, size), backend));
                }
                most *= 2;
            }
        };
        let prove = |prover: &Prover| match prove_paths(prover, machine, targets, UNBOUNDED)? {
            Some(Reached::Nothing { .. }) if !prover.refute(system)? => Ok(None),
            reached => Ok(reached),
        };
        let winner = self.search_and_prove(self.options.prove, stop, search, prove)?;
        Ok(winner.counted(stats).into_inner())
    }
}
