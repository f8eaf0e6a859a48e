//! Searches a TLA+ spec with the solvers, and encodes it anew whenever a shape proves too small.
//!
//! Invariant: a verdict for some number of states stands only once no escape is that near. From one
//! encoding to the next it keeps only that there is no violation so near: escapes and errors depend on the encoding.

use super::Job;
use super::command::{UNBOUNDED, timed};
use super::tla_solve::{FIRST_BOUND, Reached, is_decisive};
use crate::answer::Stats;
use crate::halt::{Halt, Stop};
use crate::temporal::RuledOut;
use crate::tla::{Encoding, Extent, Finding, Start, Task};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::{Duration, Instant};

/// The solvers get this long for a try at short traces, or this many times as long as its encoding took.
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
}

fn next_bound(cleared: usize) -> usize {
    if cleared < FIRST_BOUND { FIRST_BOUND } else { cleared + cleared / 2 }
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
            };
        }
        if !self.job.options.prove
            && let Some(verdict) = self.try_short_traces()?
        {
            return Ok(verdict);
        }
        // The shapes of all states may be too large to encode where those of a short trace are not.
        match self.survey(Extent::Whole).and_then(|()| self.try_any_length()) {
            Ok(Some(verdict)) => return Ok(verdict),
            Ok(None) | Err(Halt::Refused(_)) => self.task.forget_shapes(),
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
        let verdict = self.round(patience).and_then(|round| match round {
            Round::Settled(verdict) => Ok(Some(verdict)),
            Round::Clear { is_complete: true, .. } if patience.is_none() => {
                self.task.lift_bound();
                self.try_any_length()
            }
            Round::Clear { .. } => Ok(None),
        });
        match verdict {
            Ok(None) | Err(Halt::Stopped) => self.task.stop.check().map(|()| None),
            verdict => verdict,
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
            if let Some(round) = self.search_one_encoding(patience)? {
                return Ok(round);
            }
        }
    }

    /// For a task with no bound. `None` if the shapes seem to grow without end, so that there can be no proof.
    fn try_any_length(&mut self) -> Result<Option<Verdict>, Halt> {
        while !self.task.seems_endless {
            if let Some(Round::Settled(verdict)) = self.search_one_encoding(None)? {
                return Ok(Some(verdict));
            }
        }
        Ok(None)
    }

    /// `None` if the encoding was too small. The task's next one is larger.
    fn search_one_encoding(&mut self, patience: Option<Duration>) -> Result<Option<Round>, Halt> {
        let began = Instant::now();
        let encoding = timed(&mut self.stats.translate, || self.task.encode())?;
        let limit = patience.map(|least| least.max(began.elapsed() * PATIENCE_PER_ENCODING));
        (self.pause)();
        let (run, loop_start) = match self.solve(&encoding, &self.task.stop.child(limit))? {
            Reached::Nothing { is_proved } => return self.conclude(&encoding, is_proved).map(Some),
            Reached::Lasso(run, loop_start) => (run, Some(loop_start)),
            Reached::Paths(mut runs) => match runs.pop_if(|run| is_decisive(&encoding.targets, run)) {
                Some(run) => (run, None),
                None => {
                    timed(&mut self.stats.lower, || self.task.widen(&encoding, &runs, self.pause))?;
                    return Ok(None);
                }
            },
        };
        let sources = &self.job.spec.sources;
        let finding = timed(&mut self.stats.check, || self.task.review(&encoding, &run, loop_start, sources))?;
        Ok(finding.map(|finding| Round::Settled(Verdict::Violated(Box::new(finding)))))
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
