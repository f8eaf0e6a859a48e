//! Searches a TLA+ spec with the solvers, and encodes it anew whenever a shape proves too small.
//!
//! Invariant: a verdict for some number of states stands only once no escape is that near. From one
//! encoding to the next it keeps only that there is no violation so near: escapes and errors depend on the encoding.

use super::command::{UNBOUNDED, timed};
use super::find::shortest;
use super::{Job, portfolio};
use crate::answer::Stats;
use crate::circuit::{Bit, CnfSize};
use crate::halt::{Halt, Stop};
use crate::sat::Backend;
use crate::temporal::{Machine, Path, Proof, Prover, RuledOut, Run, System, Targets};
use crate::tla::{Encoding, Extent, Finding, Start, Task};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::{Duration, Instant};

/// With no bound, traces of this many states are tried first, since the shapes that they need are small.
const FIRST_BOUND: usize = 10;
/// The solvers get this long for such a try, or this many times as long as its encoding took.
const PATIENCE: Duration = Duration::from_secs(1);
const PATIENCE_PER_ENCODING: u32 = 4;

pub(super) enum Verdict {
    Violated(Box<Finding>),
    Holds(Start),
}

/// How the search within one bound ends.
enum Round {
    /// For any length.
    Settled(Verdict),
    /// No violation is within the bound. If `is_complete`, the shapes hold every state that can be reached.
    Clear { start: Start, is_complete: bool },
    /// The shapes seem to grow without end, so there can be no proof.
    Endless,
}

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

fn next_bound(cleared: usize) -> usize {
    if cleared < FIRST_BOUND { FIRST_BOUND } else { cleared + cleared / 2 }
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
    fn find_lasso_within(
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
    fn find_lasso_of_any_length(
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

/// The search for one task's verdict, through all its encodings.
pub(super) struct Search<'s, 'a> {
    job: Job<'s>,
    task: &'s mut Task<'a>,
    stats: &'s mut Stats,
    /// Called between the solvers' searches.
    pause: &'s dyn Fn(),
    /// No violation has this many states, or fewer.
    cleared: AtomicUsize,
}

impl<'s, 'a> Search<'s, 'a> {
    pub(super) fn new(job: Job<'s>, task: &'s mut Task<'a>, stats: &'s mut Stats, pause: &'s dyn Fn()) -> Self {
        Search { job, task, stats, pause, cleared: AtomicUsize::new(0) }
    }

    /// With no `most`, it ends only with a proof, a violation or a halt.
    pub(super) fn settle(mut self, most: Option<usize>) -> Result<Verdict, Halt> {
        if let Some(most) = most {
            self.survey(Extent::Within(most))?;
            return match self.round(None)? {
                Round::Settled(verdict) => Ok(verdict),
                Round::Clear { start, .. } => Ok(Verdict::Holds(start)),
                Round::Endless => unreachable!("only a search with no bound is endless"),
            };
        }
        if !self.job.options.prove
            && let Some(verdict) = self.try_short_traces()?
        {
            return Ok(verdict);
        }
        // The shapes of all states may be too large to encode where those of a short trace are not.
        match self.survey(Extent::Whole).and_then(|()| self.round(None)) {
            Ok(Round::Settled(verdict)) => return Ok(verdict),
            Ok(_) | Err(Halt::Refused(_)) => self.task.forget_shapes(),
            Err(halt) => return Err(halt),
        }
        loop {
            if let Some(verdict) = self.deepen(None)? {
                return Ok(verdict);
            }
        }
    }

    /// Finds a short counterexample before time goes into a proof. If the states seem endless, it goes deeper for a while.
    fn try_short_traces(&mut self) -> Result<Option<Verdict>, Halt> {
        if let verdict @ Some(_) = self.deepen(Some(PATIENCE))? {
            return Ok(verdict);
        }
        match self.survey(Extent::Glance) {
            Ok(()) | Err(Halt::Refused(_)) if self.task.seems_endless => self.task.forget_shapes(),
            Ok(()) | Err(Halt::Refused(_)) => return Ok(None),
            Err(halt) => return Err(halt),
        }
        let began = Instant::now();
        while let Some(left) = PATIENCE.checked_sub(began.elapsed()) {
            if let verdict @ Some(_) = self.deepen(Some(left))? {
                return Ok(verdict);
            }
        }
        Ok(None)
    }

    /// Searches within the next bound, with the shapes that it needs.
    fn deepen(&mut self, patience: Option<Duration>) -> Result<Option<Verdict>, Halt> {
        self.survey(Extent::Within(next_bound(self.cleared.load(Ordering::Relaxed))))?;
        let mut round = self.round(patience);
        if let Ok(Round::Clear { is_complete: true, .. }) = round
            && patience.is_none()
        {
            self.task.lift_bound();
            round = self.round(None);
        }
        match round {
            Ok(Round::Settled(verdict)) => Ok(Some(verdict)),
            Ok(_) | Err(Halt::Stopped) => self.task.stop.check().map(|()| None),
            Err(halt) => Err(halt),
        }
    }

    fn survey(&mut self, extent: Extent) -> Result<(), Halt> {
        (self.job.progress)(self.cleared.load(Ordering::Relaxed));
        self.task.stop.check()?;
        timed(&mut self.stats.lower, || self.task.survey_from_start(extent, self.pause))
    }

    /// Searches within the task's bound. With `patience`, the solvers may be stopped early.
    fn round(&mut self, patience: Option<Duration>) -> Result<Round, Halt> {
        loop {
            if self.task.most.is_none() && self.task.seems_endless {
                return Ok(Round::Endless);
            }
            let began = Instant::now();
            let encoding = timed(&mut self.stats.translate, || self.task.encode())?;
            let limit = patience.map(|least| least.max(began.elapsed() * PATIENCE_PER_ENCODING));
            (self.pause)();
            let (run, loop_start) = match self.solve(&encoding, &self.task.stop.child(limit))? {
                Reached::Nothing { is_proved } => return self.conclude(&encoding, is_proved),
                Reached::Lasso(run, loop_start) => (run, Some(loop_start)),
                Reached::Paths(mut runs) => match runs.pop_if(|run| is_decisive(&encoding.targets, run)) {
                    Some(run) => (run, None),
                    None => {
                        timed(&mut self.stats.lower, || self.task.widen(&encoding, &runs, self.pause))?;
                        continue;
                    }
                },
            };
            let sources = &self.job.spec.sources;
            if let Some(finding) =
                timed(&mut self.stats.check, || self.task.review(&encoding, &run, loop_start, sources))?
            {
                return Ok(Round::Settled(Verdict::Violated(Box::new(finding))));
            }
        }
    }

    fn solve(&mut self, encoding: &Encoding, stop: &Stop) -> Result<Reached, Halt> {
        stop.check()?;
        let known = RuledOut { bits: &encoding.violations(), steps: self.cleared.load(Ordering::Relaxed) };
        let progress = |states| {
            self.cleared.fetch_max(states, Ordering::Relaxed);
            (self.job.progress)(states);
        };
        let job = Job { progress: &progress, ..self.job };
        let began = Instant::now();
        let reached = match (&encoding.system, self.task.most) {
            (None, most) => {
                job.find_paths(&encoding.machine, &encoding.targets, known, most.unwrap_or(UNBOUNDED), self.stats, stop)
            }
            (Some(system), Some(most)) => job.find_lasso_within(encoding, system, known, most, self.stats, stop),
            (Some(system), None) => job.find_lasso_of_any_length(encoding, system, known, self.stats, stop),
        };
        self.stats.solve += began.elapsed();
        reached
    }

    /// `is_proved` says that no target of the encoding can be reached at all.
    fn conclude(&mut self, encoding: &Encoding, is_proved: bool) -> Result<Round, Halt> {
        let start = self.task.start(encoding, self.job.options.solver.single())?;
        match self.task.most {
            Some(most) if !is_proved || encoding.system.is_some() => {
                self.cleared.fetch_max(most, Ordering::Relaxed);
                Ok(Round::Clear { start, is_complete: is_proved })
            }
            _ => Ok(Round::Settled(Verdict::Holds(start))),
        }
    }
}
