//! Answers one command, through every stage.
//!
//! Invariant: whatever goes wrong, a panic included, the command ends with an answer.

use super::find::Effort;
use super::{Cores, Options, Shortcut, SolverChoice, Spec, Wanted};
use crate::alloy::model::{Command, Link};
use crate::alloy::{Dialect, LowerOptions, Lowered, Model, Question, Scopes, lower};
use crate::answer::{Answer, Outcome, Stats};
use crate::checkpoint::interruptible;
use crate::halt::{Halt, Stop};
use crate::memory;
use crate::relational::{Evaluator, Trace, skolemize};
use crate::sat::Backend;
use crate::source::{Diagnostic, Severity, Span};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::{Duration, Instant};

pub(super) const UNBOUNDED: usize = usize::MAX;

/// One command of a spec that has loaded, and how to run it.
#[derive(Clone, Copy)]
pub struct Job<'a> {
    pub spec: &'a Spec,
    pub index: usize,
    pub options: &'a Options,
    pub cores: &'a Cores,
    /// Told of each trace length that is ruled out.
    pub progress: &'a (dyn Fn(usize) + Sync),
}

pub(super) fn timed<T>(clock: &mut Duration, work: impl FnOnce() -> T) -> T {
    let began = Instant::now();
    let result = work();
    *clock += began.elapsed();
    result
}

/// The least and the most states of a trace.
pub(super) fn lengths(lowered: &Lowered) -> (usize, usize) {
    lowered
        .scopes
        .steps
        .map_or((1, 1), |steps| (steps.least as usize, steps.most.map_or(UNBOUNDED, |most| most as usize)))
}

/// For work that must come to an end without a proof.
pub(super) fn bounded_lengths(lowered: &Lowered) -> Result<(usize, usize), Diagnostic> {
    Some(lengths(lowered)).filter(|lengths| lengths.1 != UNBOUNDED).ok_or_else(|| {
        let error = Diagnostic::error("traces of unbounded length cannot be listed, counted or written as clauses")
            .at(lowered.link.span);
        error.help("give `steps` an end, as in `1..20 steps`, or pass `--steps 20`")
    })
}

impl<'a> Job<'a> {
    pub(super) fn model(&self) -> &'a Model {
        self.spec.alloy().expect("this is asked only of Alloy's commands")
    }

    pub(super) fn command(&self) -> &'a Command {
        &self.model().commands[self.index]
    }

    fn blank_answer(&self) -> Answer {
        let (heading, alloy) = (&self.spec.commands[self.index], self.spec.alloy());
        Answer {
            file: self.spec.name.clone(),
            index: self.index,
            name: heading.name.clone(),
            kind: heading.kind,
            expect: alloy.and_then(|model| model.commands[self.index].expect),
            outcome: Outcome::Unsat,
            scope: None,
            is_older_dialect: alloy.is_some_and(|model| model.dialect == Dialect::Alloy5),
            refuted_length: 0,
            vacuous: None,
            allows_vacuous: self.options.allow_vacuous,
            doubts: Vec::new(),
            is_strict: self.options.strict,
            file_has_warnings: self.spec.diagnostics.iter().any(|found| found.severity == Severity::Warning),
            proved: false,
            certified: false,
            count: None,
            instance: None,
            ordinal: None,
            diagnostics: Vec::new(),
            explanations: Vec::new(),
            stats: Stats { load: self.spec.load_time, ..Stats::default() },
        }
    }

    /// Hands over one answer, or one for each instance of an enumeration.
    pub fn run(&self, stop: &Stop, emit: &mut dyn FnMut(Answer)) {
        let refuted = AtomicUsize::new(0);
        let progress = |length| (self.progress)(refuted.fetch_max(length, Ordering::Relaxed).max(length));
        let job = Job { progress: &progress, ..*self };
        let mut answer = job.answering(stop, |answer, stop| {
            if let Some(super::Model::Tla(program)) = &job.spec.model {
                job.check_tla(program, answer, stop)?;
                job.doubt_unsettled_vacuity(answer);
                return Ok(());
            }
            job.try_scopes(answer, stop, |lowered, answer| {
                refuted.store(0, Ordering::Relaxed);
                match job.options.wanted {
                    Wanted::One | Wanted::Minimal => job.find_one(lowered, answer, stop),
                    _ => job.enumerate(lowered, answer, stop, emit),
                }
            })
        });
        answer.refuted_length = refuted.into_inner();
        answer.certified =
            answer.outcome == Outcome::Unsat && self.options.solver == SolverChoice::Only(Backend::CheckedVarisat);
        if answer.ordinal.is_none() {
            emit(answer);
        }
    }

    /// Lets `work` fill in an answer, within the time allowed.
    pub(super) fn answering(&self, stop: &Stop, work: impl FnOnce(&mut Answer, &Stop) -> Result<(), Halt>) -> Answer {
        let mut answer = self.blank_answer();
        let time_left = self.options.timeout.map(|limit| limit.saturating_sub(self.spec.load_time));
        let stop = stop.child(time_left).minding_memory();
        let attempt = catch_unwind(AssertUnwindSafe(|| interruptible(&stop, || work(&mut answer, &stop))));
        if let Err(halt) = attempt.unwrap_or_else(|_| Err(Halt::Internal("the analysis panicked".to_owned()))) {
            record_halt(&mut answer, halt, self.spec.commands[self.index].span, &stop);
        }
        answer
    }

    fn find_one(&self, lowered: &mut Lowered<'a>, answer: &mut Answer, stop: &Stop) -> Result<(), Halt> {
        let Some(mut trace) = self.find(lowered, Effort::Full, &mut answer.stats, stop)? else { return Ok(()) };
        answer.outcome = Outcome::Sat;
        if self.options.wanted == Wanted::Minimal {
            trace = self.minimize(lowered, &trace, &mut answer.stats, stop)?;
        }
        self.present(lowered, &trace, answer, stop)
    }

    /// Checks a trace, and makes it the answer's instance.
    pub(super) fn present(
        &self,
        lowered: &mut Lowered,
        trace: &Trace,
        answer: &mut Answer,
        stop: &Stop,
    ) -> Result<(), Halt> {
        answer.outcome = Outcome::Sat;
        answer.instance = Some(timed(&mut answer.stats.check, || {
            self.verify(lowered, trace, stop)?;
            lowered.instance(trace, &self.spec.sources, &self.spec.queries, stop)
        })?);
        Ok(())
    }

    pub(super) fn lower(
        &self,
        link: &'a Link,
        scopes: Scopes,
        question: Question,
        stats: &mut Stats,
    ) -> Result<Lowered<'a>, Diagnostic> {
        timed(&mut stats.lower, || {
            let options = LowerOptions { lists_integers: !self.options.takes(Shortcut::Words), ..self.options.lower };
            let mut lowered = lower(self.model(), self.command(), link, scopes, options, question)?;
            lowered.scopes.steps.iter_mut().filter(|_| self.options.prove).for_each(|steps| steps.most = None);
            lowered.witnesses = skolemize(&mut lowered.problem)?;
            Ok(lowered)
        })
    }

    /// Lowers, and tells the answer of the scope and the warnings.
    pub(super) fn prepare(
        &self,
        link: &'a Link,
        scopes: Scopes,
        answer: &mut Answer,
    ) -> Result<Lowered<'a>, Diagnostic> {
        let lowered = self.lower(link, scopes, Question::default(), &mut answer.stats)?;
        answer.scope = Some(lowered.scopes.describe(self.model()));
        answer.diagnostics.clone_from(&lowered.warnings);
        Ok(lowered)
    }

    pub(super) fn verify(&self, lowered: &Lowered, trace: &Trace, stop: &Stop) -> Result<(), Halt> {
        let Some(broken) = Evaluator::new(&lowered.problem, trace, stop).broken_constraint(&lowered.problem)? else {
            return Ok(());
        };
        let origin = &lowered.problem.constraints[broken].origin;
        Err(Halt::Internal(format!(
            "the solver's instance breaks the {} at {}",
            origin.what,
            self.spec.sources.place(origin.span)
        )))
    }

    /// Finds the faults that only a command's scope shows, without solving it.
    pub fn lint(&self, stop: &Stop) -> Vec<Diagnostic> {
        let mut diagnostics = Vec::new();
        for link in self.spec.alloy().into_iter().flat_map(|model| &model.commands[self.index].links) {
            let answer = self.answering(stop, |answer, _| {
                let scopes = self.scopes_of(link)?.next();
                self.prepare(link, scopes.expect("a link has a scope")?, answer)?;
                Ok(())
            });
            diagnostics.extend(answer.diagnostics);
        }
        diagnostics
    }
}

fn record_halt(answer: &mut Answer, halt: Halt, command: Span, stop: &Stop) {
    answer.instance = None;
    answer.ordinal = None;
    answer.proved = false;
    answer.outcome = match halt {
        Halt::Stopped if stop.is_requested() => Outcome::Interrupted,
        Halt::Stopped if stop.is_out_of_memory() => {
            let error =
                Diagnostic::error(format!("solving this needs more than {}", memory::describe_limit())).at(command);
            answer.diagnostics.push(error.help("lower the scopes or the steps, or raise the limit with `--memory`"));
            Outcome::Refused
        }
        Halt::Stopped => Outcome::Timeout,
        Halt::Refused(error) => {
            answer.diagnostics.push(*error);
            Outcome::Refused
        }
        Halt::Internal(cause) => {
            let error = Diagnostic::error(format!("internal error in `{}`: {cause}", answer.name));
            answer
                .diagnostics
                .push(error.help("this is a fault in invar, not in the model; please report it with the model"));
            Outcome::Failed
        }
    };
}
