//! Answers one command of a TLA+ spec: within the bound that was given, or else for any length.
//!
//! Invariant: with no bound, the only pass is a proof. A search that cannot go on is undecided.

use super::command::{UNBOUNDED, timed};
use super::tla_search::Verdict;
use super::tla_solve::{FIRST_BOUND, Reached, is_decisive};
use super::{Job, Model, Wanted};
use crate::answer::{Aiger, Answer, Outcome, Scope, Steps};
use crate::checkpoint::interruptible;
use crate::halt::{Halt, Stop};
use crate::memory;
use crate::source::{Diagnostic, Severity};
use crate::temporal::{Machine, RuledOut, to_aiger};
use crate::tla::{Constants, Demand, Encoding, Extent, Finding, Program, Start, Task};
use std::time::{Duration, Instant};

/// How the check ends at one size of the constants.
enum Conclusion<'a> {
    Violated(Box<Finding>),
    /// An assumption is true.
    True,
    Holds {
        task: Box<Task<'a>>,
        start: Start,
        took: Duration,
    },
    /// It can go no deeper, for the reason in this note.
    Exhausted(Diagnostic),
}

fn report(finding: Finding, answer: &mut Answer) {
    answer.outcome = Outcome::Sat;
    answer.kind = finding.kind;
    answer.instance = finding.instance;
    answer.diagnostics.extend(finding.error);
}

impl Job<'_> {
    /// The constants, with each range of the scope specs this far on, and the most states if there is a bound.
    pub(super) fn sizes_of_tla(&self, program: &Program, growth: u32) -> Result<(Constants, Option<u32>), Diagnostic> {
        let mut constants = Constants::default();
        let mut most = None;
        for (spec, name) in self.options.scopes.iter().flat_map(|spec| spec.names.iter().map(move |name| (spec, name)))
        {
            match &**name {
                "steps" if *spec.sizes.end() == 0 => return Err(Diagnostic::error("a trace has at least one state")),
                "steps" => most = Some(*spec.sizes.end()),
                _ => program.resize(name, (spec.sizes.start() + growth).min(*spec.sizes.end()), &mut constants)?,
            }
        }
        Ok((constants, most.filter(|_| !self.options.prove)))
    }

    /// The growth at which each range of the scope specs is at its end.
    fn full_growth(&self) -> u32 {
        let ranges = self.options.scopes.iter().filter(|spec| spec.names != ["steps"]);
        ranges.map(|spec| spec.sizes.end() - spec.sizes.start()).max().unwrap_or(0)
    }

    /// Whether nothing but a proof or a violation would ever end it.
    pub fn is_open_ended(&self) -> bool {
        let Some(Model::Tla(program)) = &self.spec.model else { return false };
        self.options.timeout.is_none()
            && self.options.wanted == Wanted::One
            && self.planned_scope_of_tla(program).is_ok_and(|scope| scope.steps.is_some_and(Steps::is_unbounded))
    }

    pub(super) fn planned_scope_of_tla(&self, program: &Program) -> Result<Scope, Diagnostic> {
        self.sizes_of_tla(program, 0).map(|(constants, most)| self.scope_of_tla(program, &constants, most))
    }

    fn scope_of_tla(&self, program: &Program, constants: &Constants, most: Option<u32>) -> Scope {
        let has_steps = !matches!(program.commands[self.index].1, Demand::Assumption(_) | Demand::Unsupported(_));
        let steps = has_steps.then_some(Steps { least: 1, most });
        Scope { constants: program.sizes(constants), steps, ..Scope::default() }
    }

    pub(super) fn check_tla(&self, program: &Program, answer: &mut Answer, stop: &Stop) -> Result<(), Halt> {
        if self.options.wanted != Wanted::One || self.options.explain {
            return Err(
                Diagnostic::error("`-r`, `--count`, `--minimal` and `--explain` are for Alloy models only").into()
            );
        }
        if let Some(finding) = self.find_short_at_any_size(program, answer, stop)? {
            report(*finding, answer);
            return Ok(());
        }
        let last = self.full_growth();
        for growth in 0..=last {
            let (constants, most) = self.sizes_of_tla(program, growth)?;
            // A length that is ruled out at one size says nothing of the next.
            let job = if growth == last { *self } else { Job { progress: &drop, ..*self } };
            match job.check_at_size(program, &constants, most, answer, stop)? {
                Conclusion::True | Conclusion::Holds { .. } if growth < last => continue,
                Conclusion::True => {
                    answer.proved = most.is_none();
                    answer.vacuous = Some(false);
                }
                Conclusion::Holds { task, start, took } => {
                    answer.proved = most.is_none();
                    self.examine_tla(&task, start, most.map(|most| most as usize), took, answer)?;
                }
                Conclusion::Violated(finding) => report(*finding, answer),
                Conclusion::Exhausted(note) => {
                    answer.outcome = Outcome::GaveUp;
                    answer.diagnostics.push(note);
                }
            }
            break;
        }
        Ok(())
    }

    /// With no bound, the search at one size of a range may never end. So short traces come first, at every size.
    fn find_short_at_any_size(
        &self,
        program: &Program,
        answer: &mut Answer,
        stop: &Stop,
    ) -> Result<Option<Box<Finding>>, Halt> {
        let is_unbounded = self.planned_scope_of_tla(program)?.steps.is_some_and(Steps::is_unbounded);
        if !is_unbounded || self.full_growth() == 0 {
            return Ok(None);
        }
        let job = Job { progress: &drop, ..*self };
        for growth in 0..=self.full_growth() {
            let (constants, _) = self.sizes_of_tla(program, growth)?;
            answer.scope = Some(self.scope_of_tla(program, &constants, None));
            let verdict = Task::new(program, &program.commands[self.index].1, &constants, stop)
                .and_then(|mut task| job.settle_beside_census(&mut task, Some(FIRST_BOUND), &mut answer.stats));
            match verdict {
                Ok(Verdict::Violated(finding)) => return Ok(Some(finding)),
                Ok(Verdict::Holds(_)) => {}
                // The full search says so in its turn, unless a smaller size has a longer violation.
                Err(Halt::Refused(_)) => break,
                Err(halt) => return Err(halt),
            }
        }
        Ok(None)
    }

    fn check_at_size<'a>(
        &self,
        program: &'a Program,
        constants: &'a Constants,
        most: Option<u32>,
        answer: &mut Answer,
        stop: &Stop,
    ) -> Result<Conclusion<'a>, Halt> {
        answer.scope = Some(self.scope_of_tla(program, constants, most));
        match &program.commands[self.index].1 {
            Demand::Unsupported(error) => Err(error.clone().into()),
            Demand::Assumption(formula) => {
                let sources = &self.spec.sources;
                let finding =
                    timed(&mut answer.stats.check, || program.refute_assumption(formula, constants, sources, stop))?;
                Ok(finding.map_or(Conclusion::True, |it| Conclusion::Violated(Box::new(it))))
            }
            demand => {
                let task = timed(&mut answer.stats.lower, || Task::new(program, demand, constants, stop))?;
                self.check_behaviours(task, most.map(|most| most as usize), answer, stop)
            }
        }
    }

    fn check_behaviours<'a>(
        &self,
        mut task: Task<'a>,
        most: Option<usize>,
        answer: &mut Answer,
        stop: &Stop,
    ) -> Result<Conclusion<'a>, Halt> {
        let began = Instant::now();
        let halt = match interruptible(stop, || self.settle_beside_census(&mut task, most, &mut answer.stats)) {
            Ok(Verdict::Violated(finding)) => return Ok(Conclusion::Violated(finding)),
            Ok(Verdict::Holds(start)) => {
                task.refuse_view(most)?;
                return Ok(Conclusion::Holds { task: Box::new(task), start, took: began.elapsed() });
            }
            Err(halt) if most.is_some() => return Err(halt),
            Err(halt) => halt,
        };
        let growth = task.growth();
        let exhausted = match &halt {
            Halt::Stopped if stop.is_out_of_memory() && !stop.is_requested() => {
                let note = Diagnostic::note(format!("going deeper needs more than {}", memory::describe_limit()));
                Some(
                    note.at(self.spec.commands[self.index].span)
                        .help("raise it with `--memory`, or set a bound with `--steps`"),
                )
            }
            Halt::Refused(error) if growth.is_some() => {
                let message = format!("invar cannot go deeper: {}", error.message);
                Some(Diagnostic { severity: Severity::Note, message, ..(**error).clone() })
            }
            _ => None,
        };
        answer.diagnostics.extend(growth);
        exhausted.map(Conclusion::Exhausted).ok_or(halt)
    }

    /// The shapes are first widened until no escape is left.
    pub(super) fn circuit_of_tla(&self, program: &Program, answer: &mut Answer, stop: &Stop) -> Result<Aiger, Halt> {
        let (constants, _) = self.sizes_of_tla(program, self.full_growth())?;
        let mut task = match &program.commands[self.index].1 {
            Demand::Unsupported(error) => return Err(error.clone().into()),
            Demand::Assumption(formula) => {
                let output = program.refute_assumption(formula, &constants, &self.spec.sources, stop)?.is_some().into();
                return Ok(Aiger { inputs: 0, latches: Vec::new(), ands: Vec::new(), output });
            }
            demand => Task::new(program, demand, &constants, stop)?,
        };
        task.refuse_view(None)?;
        task.survey_from_start(Extent::Whole, &|| {})?;
        loop {
            if let Some(growth) = task.growth().filter(|_| task.seems_endless) {
                let error = Diagnostic { severity: Severity::Error, ..growth };
                return Err(error.help("a circuit has finitely many states; bound it with a CONSTRAINT").into());
            }
            let encoding = task.encode()?;
            let Encoding { machine, shortcomings, targets, .. } = &encoding;
            let reached =
                self.find_paths(machine, shortcomings, RuledOut::default(), UNBOUNDED, &mut answer.stats, stop)?;
            let runs = if let Reached::Paths(runs) = reached { runs } else { Vec::new() };
            match (runs.last(), &encoding.system) {
                (Some(run), _) if !is_decisive(shortcomings, run) => task.widen(&encoding, &runs, &|| {})?,
                (Some(run), _) if task.review(&encoding, run, None, &self.spec.sources)?.is_none() => {}
                (_, None) => return Ok(to_aiger(machine, targets.any)),
                (_, Some(system)) => {
                    let (mut machine, closed) = Machine::reaching_a_loop(system);
                    let bad = machine.either(closed, targets.any);
                    return Ok(to_aiger(&machine, bad));
                }
            }
        }
    }
}
