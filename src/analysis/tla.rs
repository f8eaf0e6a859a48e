//! Answers one command of a TLA+ spec: within the bound that was given, or else for any length.
//!
//! Invariant: with no bound, the only pass is a proof. A search that cannot go on is undecided.

use super::command::{UNBOUNDED, timed};
use super::tla_search::{Reached, Search, Verdict, is_decisive};
use super::{Job, Model, Wanted};
use crate::answer::{Aiger, Answer, Kind, Outcome, Scope, Stats, Steps};
use crate::checkpoint::interruptible;
use crate::halt::{Halt, Stop};
use crate::memory;
use crate::source::{Diagnostic, Severity};
use crate::temporal::{Machine, RuledOut, to_aiger};
use crate::tla::{Constants, Demand, Encoding, Extent, Finding, Program, Start, Task};
use std::time::{Duration, Instant};

/// The search for a fair behaviour gets this long, or as long as the check took.
const LEAST_TIME_FOR_VACUITY: Duration = Duration::from_secs(2);

/// How the check ends at one size of the constants.
enum Conclusion {
    Violated(Box<Finding>),
    Holds(Vacuity),
    /// It can go no deeper, for the reason in this note.
    Exhausted(Diagnostic),
}

enum Vacuity {
    NotVacuous,
    /// With a note that gives the cause.
    Vacuous(Diagnostic),
    Unsettled,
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

    /// Whether nothing but a proof or a violation would ever end it.
    pub fn is_open_ended(&self) -> bool {
        let Some(Model::Tla(program)) = &self.spec.model else { return false };
        let is_unbounded = |scope: Scope| scope.steps.is_some_and(|steps| steps.most.is_none());
        self.options.timeout.is_none()
            && self.options.wanted == Wanted::One
            && self.planned_scope_of_tla(program).is_ok_and(is_unbounded)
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
        let ranges = self.options.scopes.iter().filter(|spec| spec.names != ["steps"]);
        let last = ranges.map(|spec| spec.sizes.end() - spec.sizes.start()).max().unwrap_or(0);
        for growth in 0..=last {
            let (constants, most) = self.sizes_of_tla(program, growth)?;
            // A length that is ruled out at one size says nothing of the next.
            let job = if growth == last { *self } else { Job { progress: &drop, ..*self } };
            match job.check_at_size(program, &constants, most, answer, stop)? {
                Conclusion::Holds(_) if growth < last => continue,
                Conclusion::Holds(vacuity) => {
                    answer.proved = most.is_none();
                    answer.vacuous = match vacuity {
                        Vacuity::NotVacuous => Some(false),
                        Vacuity::Unsettled => None,
                        Vacuity::Vacuous(note) => {
                            answer.diagnostics.push(note);
                            Some(true)
                        }
                    };
                }
                Conclusion::Violated(finding) => {
                    answer.outcome = Outcome::Sat;
                    answer.kind = finding.kind;
                    answer.instance = finding.instance;
                    answer.diagnostics.extend(finding.error);
                }
                Conclusion::Exhausted(note) => {
                    answer.outcome = Outcome::GaveUp;
                    answer.diagnostics.push(note);
                }
            }
            break;
        }
        Ok(())
    }

    fn check_at_size(
        &self,
        program: &Program,
        constants: &Constants,
        most: Option<u32>,
        answer: &mut Answer,
        stop: &Stop,
    ) -> Result<Conclusion, Halt> {
        answer.scope = Some(self.scope_of_tla(program, constants, most));
        match &program.commands[self.index].1 {
            Demand::Unsupported(error) => Err(error.clone().into()),
            Demand::Assumption(formula) => {
                let sources = &self.spec.sources;
                let finding =
                    timed(&mut answer.stats.check, || program.refute_assumption(formula, constants, sources, stop))?;
                Ok(finding.map_or(Conclusion::Holds(Vacuity::NotVacuous), |it| Conclusion::Violated(Box::new(it))))
            }
            demand => {
                let task = timed(&mut answer.stats.lower, || Task::new(program, demand, constants, stop))?;
                self.check_behaviours(task, most.map(|most| most as usize), answer, stop)
            }
        }
    }

    fn check_behaviours(
        &self,
        mut task: Task,
        most: Option<usize>,
        answer: &mut Answer,
        stop: &Stop,
    ) -> Result<Conclusion, Halt> {
        let began = Instant::now();
        let halt = match interruptible(stop, || self.settle_beside_census(&mut task, most, &mut answer.stats)) {
            Ok(Verdict::Violated(finding)) => return Ok(Conclusion::Violated(finding)),
            Ok(Verdict::Holds(start)) => {
                task.refuse_view(most)?;
                let stop = stop.child(Some(began.elapsed().max(LEAST_TIME_FOR_VACUITY)));
                return self.vacuity(&task, start, &stop).map(Conclusion::Holds);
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

    fn vacuity(&self, task: &Task, start: Start, stop: &Stop) -> Result<Vacuity, Halt> {
        if let Some(note) = task.explain_start(start) {
            return Ok(Vacuity::Vacuous(note));
        }
        let Some((mut fair, note)) = task.for_fair_behaviour(stop) else { return Ok(Vacuity::NotVacuous) };
        let mut stats = Stats::default();
        let search = Search::new(Job { progress: &drop, ..*self }, &mut fair, &mut stats, &|| {});
        match interruptible(stop, || search.settle(None)) {
            Ok(Verdict::Violated(finding)) if finding.kind == Kind::Temporal => Ok(Vacuity::NotVacuous),
            Ok(Verdict::Holds(_)) => Ok(Vacuity::Vacuous(note)),
            Ok(Verdict::Violated(_)) | Err(Halt::Stopped | Halt::Refused(_)) => Ok(Vacuity::Unsettled),
            Err(halt) => Err(halt),
        }
    }

    /// The shapes are first widened until no escape is left.
    pub(super) fn circuit_of_tla(&self, program: &Program, answer: &mut Answer, stop: &Stop) -> Result<Aiger, Halt> {
        let (constants, _) = self.sizes_of_tla(program, u32::MAX / 2)?;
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
