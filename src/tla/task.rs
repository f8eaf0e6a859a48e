//! One demand on a spec's behaviours, and what has been learnt of the shapes of its variables.
//!
//! Invariant: each widening makes room for a state that the last encoding could not hold.

use super::encoding::{BAD_STEP, Encoding};
use super::eval::State;
use super::program::{Demand, Duties};
use super::review::{Finding, Trail};
use super::shape::Shape;
use super::survey::{Extent, Growth};
use super::{Constants, Program};
use crate::answer::Datum;
use crate::halt::{Halt, Stop};
use crate::source::{Diagnostic, Sources};
use crate::temporal::Run;
use itertools::Itertools;

const FIRST_RECURSION_LIMIT: usize = 6;
const MAX_RECURSION_LIMIT: usize = 10_000;
/// Shapes that were widened more often than this are said to keep growing.
const MANY_SURVEYS: u64 = 50;

pub struct Task<'a> {
    pub(super) program: &'a Program,
    pub(super) constants: &'a Constants,
    pub stop: Stop,
    pub(super) duties: Duties,
    /// The most states of the traces that the shapes are for; `None` for a proof.
    pub most: Option<usize>,
    pub(super) shapes: Vec<Shape>,
    pub(super) surveys: u64,
    /// That of the last walk from the start, unless it was halted.
    extent: Option<Extent>,
    pub(super) recursion_limit: usize,
    /// Whether a walk has met a state within the constraints.
    pub(super) has_explored_a_state: bool,
    /// Whether a walk with no bound found no end to new values.
    pub seems_endless: bool,
    /// The deepest place at which a shape grew.
    pub(super) deepest_growth: Growth,
}

/// The values of the variables in one state of a run.
fn read(state: &State, run: &Run, time: usize) -> Result<Vec<Datum>, Halt> {
    let values = state.iter().map(|value| value.as_ref()?.read(&|bit| run.holds(bit, time)));
    values
        .collect::<Option<_>>()
        .ok_or_else(|| Halt::Internal("a variable has no value on the solver's path".to_owned()))
}

impl Encoding {
    /// The state that the step out of a state of the run leads to.
    fn successor(&self, run: &Run, time: usize) -> Result<Vec<Datum>, Halt> {
        read(&self.successors[time.min(1)], run, time)
    }
}

impl<'a> Task<'a> {
    pub fn new(program: &'a Program, demand: &Demand, constants: &'a Constants, stop: &Stop) -> Result<Self, Halt> {
        Ok(Task::of_duties(program, program.duties(demand, constants, stop)?, constants, stop))
    }

    pub(super) fn of_duties(program: &'a Program, duties: Duties, constants: &'a Constants, stop: &Stop) -> Self {
        Task {
            program,
            constants,
            stop: stop.clone(),
            duties,
            most: None,
            shapes: vec![Shape::default(); program.model.variables.len()],
            surveys: 0,
            extent: None,
            recursion_limit: FIRST_RECURSION_LIMIT,
            has_explored_a_state: false,
            seems_endless: false,
            deepest_growth: Growth::default(),
        }
    }

    /// Sets the bound, and widens the shapes to what a walk meets. `pause` is called now and then.
    pub fn survey_from_start(&mut self, extent: Extent, pause: &dyn Fn()) -> Result<(), Halt> {
        self.most = if let Extent::Within(most) = extent { Some(most) } else { None };
        // A glance that came to its end has done the work.
        if extent == Extent::Whole && self.extent == Some(Extent::Glance) && !self.seems_endless {
            return Ok(());
        }
        self.extent = None;
        self.survey(Vec::new(), extent, pause)?;
        self.extent = Some(extent);
        Ok(())
    }

    pub fn forget_shapes(&mut self) {
        self.shapes.fill(Shape::default());
    }

    /// For when the shapes were proved to hold every state.
    pub fn lift_bound(&mut self) {
        self.most = None;
        self.seems_endless = false;
    }

    /// A note that names the variable, if one keeps growing.
    pub fn growth(&self) -> Option<Diagnostic> {
        let Growth { depth, variable } = self.deepest_growth;
        (self.seems_endless || depth > 0 && self.surveys > MANY_SURVEYS).then(|| {
            let name = &self.program.model.variables[variable];
            let cause = format!("`{name}` still takes new values after {depth} steps");
            Diagnostic::note(format!("the states of this spec seem not to be finite: {cause}"))
                .at(self.duties.next.span)
                .help("a proof needs finitely many; bound it with a CONSTRAINT, or check a number of `--steps`")
        })
    }

    /// Under a `VIEW`, TLC closes a loop at a state that only looks like an earlier one. Such a loop stands for a
    /// behaviour that a bound or a constraint would cut off, so only a pass with neither rules it out.
    pub fn refuse_view(&self, most: Option<usize>) -> Result<(), Diagnostic> {
        let model = &self.program.model;
        let is_cut_off = most.is_some() || model.is_constrained();
        match model.view.filter(|_| is_cut_off && self.duties.violation.is_some()) {
            Some(view) => Err(Diagnostic::error("invar found no violation, but cannot look for loops under a `VIEW`")
                .at(view)
                .help("remove the `VIEW` to check only the loops that return to the very same state")),
            None => Ok(()),
        }
    }

    /// The run ends at a decisive target, or is a lasso. `None` if the encoding only cut a recursion short; the next one goes deeper.
    pub fn review(
        &mut self,
        encoding: &Encoding,
        run: &Run,
        loop_start: Option<usize>,
        sources: &Sources,
    ) -> Result<Option<Finding>, Halt> {
        let last = run.state_count() - 1;
        let target =
            encoding.targets.decisive.iter().position(|&bit| run.holds(bit, last)).filter(|_| loop_start.is_none());
        let mut values: Vec<Vec<Datum>> = (1..=last).map(|time| read(&encoding.now, run, time)).try_collect()?;
        values.extend((target == Some(BAD_STEP)).then(|| encoding.successor(run, last)).transpose()?);
        let picks_at = |time: usize| {
            encoding
                .picks
                .iter()
                .filter_map(|(place, value)| Some((*place, value.read(&|bit| run.holds(bit, time))?)))
                .collect()
        };
        let trail = Trail {
            values,
            target,
            loop_start: loop_start.map(|start| start - 1),
            picks: (0..=last).map(picks_at).collect(),
            may_go_deeper: encoding.has_cut_recursion && self.recursion_limit < MAX_RECURSION_LIMIT,
        };
        let finding = self.confirm(trail, sources)?;
        if finding.is_none() {
            self.recursion_limit *= 2;
        }
        Ok(finding)
    }

    /// Each run ends in an escape.
    pub fn widen(&mut self, encoding: &Encoding, runs: &[Run], pause: &dyn Fn()) -> Result<(), Halt> {
        let beyond = runs.iter().map(|run| Ok((encoding.successor(run, run.state_count() - 1)?, run.state_count())));
        match self.survey(
            beyond.collect::<Result<_, Halt>>()?,
            self.most.map_or(Extent::Whole, Extent::Within),
            pause,
        )? {
            true => Ok(()),
            false => Err(Halt::Internal("a state that left its shape lies within it".to_owned())),
        }
    }
}
