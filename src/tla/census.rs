//! Checks a safety demand by visiting every state, breadth first and a little at a time.
//!
//! A solver is slow to refute all interleavings even where they lead to few states; there this is quicker.
//!
//! Invariant: it looks for the targets of the encoding, and prefers them in the same order.

use super::encoding::{BAD_STATE, BAD_STEP, ERROR};
use super::eval::{Chooser, Evaluator, Scope};
use super::model::Expr;
use super::program::Duties;
use super::review::Trail;
use super::survey::{as_state, as_values};
use super::{Constants, Program, Start, Task};
use crate::answer::Datum;
use crate::circuit::Bit;
use crate::halt::{Halt, Stop};
use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashSet};

const MAX_STATES: usize = 1_000_000;
/// With no bound on the length, this many levels are taken to remain.
const LEVELS_OF_PROOF: usize = 4;

pub enum Count {
    Clear(Start),
    Found(Trail),
    /// The states are too many, or cannot be listed.
    Abandoned,
}

pub struct Census<'a> {
    program: &'a Program,
    constants: &'a Constants,
    duties: Duties,
    most: Option<usize>,
    /// Each state with whether the step to it kept the action constraints, and the state before it.
    /// The first entry stands before the initial states.
    states: IndexMap<(Vec<Datum>, bool), usize, FxBuildHasher>,
    /// States share their values through this.
    values: FxHashSet<Datum>,
    visited: usize,
    /// The number of states on a path to the level in hand, and where that level ends.
    level: (usize, usize),
    /// The best target in this level so far.
    found: Option<Trail>,
    start: Start,
}

/// Why a visit ends early.
enum Break {
    /// With the state after the step, for a bad step.
    Target(usize, Option<Vec<Datum>>),
    Unlistable,
    Stopped,
}

impl From<Halt> for Break {
    fn from(halt: Halt) -> Break {
        if halt == Halt::Stopped { Break::Stopped } else { Break::Unlistable }
    }
}

fn faultless<T>((result, fault): (T, Bit)) -> Result<T, Break> {
    match fault {
        Bit::FALSE => Ok(result),
        Bit::TRUE => Err(Break::Target(ERROR, None)),
        _ => Err(Break::Unlistable),
    }
}

fn holds(evaluator: &mut Evaluator, formulas: &[Expr], scope: &Scope) -> Result<bool, Break> {
    Ok(faultless(evaluator.holds_all(formulas, scope)?)? == Bit::TRUE)
}

impl<'a> Task<'a> {
    /// `None` if the demand is not one of safety.
    pub fn census(&self, most: Option<usize>) -> Option<Census<'a>> {
        self.duties.violation.is_none().then(|| Census {
            program: self.program,
            constants: self.constants,
            duties: self.duties.clone(),
            most,
            states: [((Vec::new(), false), 0)].into_iter().collect(),
            values: FxHashSet::default(),
            visited: 0,
            level: (0, 1),
            found: None,
            start: Start::Impossible,
        })
    }
}

impl Census<'_> {
    /// The work that is left, as a multiple of that done, if the levels grow no further.
    pub fn outlook(&self) -> f64 {
        let levels = self.most.map_or(LEVELS_OF_PROOF, |most| most - self.level.0);
        let (in_this, in_next) = (self.level.1 - self.visited, self.states.len() - self.level.1);
        (in_this + levels * in_next.max(in_this)) as f64 / self.visited.max(1) as f64
    }

    /// Goes on while `may_go_on` says so. `None` if there is more to do.
    /// `refuted` hears of each number of states that is ruled out.
    pub fn advance(
        &mut self,
        may_go_on: impl Fn(&Self) -> bool,
        refuted: &dyn Fn(usize),
        stop: &Stop,
    ) -> Option<Count> {
        let mut evaluator = Evaluator::new(self.program, self.constants, Chooser::Hinted(Vec::new()), stop);
        while may_go_on(self) {
            match self.visit(&mut evaluator) {
                Ok(()) if self.states.len() <= MAX_STATES => {}
                Ok(()) | Err(Break::Unlistable) => return Some(Count::Abandoned),
                Err(Break::Stopped) => break,
                Err(Break::Target(BAD_STATE, _)) => return Some(Count::Found(self.trail(BAD_STATE, None))),
                Err(Break::Target(target, after)) => {
                    if self.found.as_ref().is_none_or(|found| Some(target) < found.target) {
                        self.found = Some(self.trail(target, after));
                    }
                }
            }
            self.visited += 1;
            if self.visited == self.level.1 {
                if self.found.is_some() || self.visited == self.states.len() {
                    return Some(self.found.take().map_or(Count::Clear(self.start), Count::Found));
                }
                refuted(self.level.0);
                self.level = (self.level.0 + 1, self.states.len());
            }
        }
        None
    }

    fn trail(&self, target: usize, after: Option<Vec<Datum>>) -> Trail {
        let path = std::iter::successors(Some(self.visited), |&index| Some(self.states[index]));
        let mut values: Vec<_> = path.take(self.level.0).map(|index| self.states.keys()[index].0.clone()).collect();
        values.reverse();
        values.extend(after);
        Trail { values, target: Some(target), ..Trail::default() }
    }

    fn visit(&mut self, evaluator: &mut Evaluator) -> Result<(), Break> {
        evaluator.poll().map_err(Halt::from)?;
        let (model, duties, is_start) = (&self.program.model, &self.duties, self.visited == 0);
        let (values, came_lawfully) = &self.states.keys()[self.visited];
        let (formula, scope) = match is_start {
            true => (&duties.init, evaluator.initial_scope(&evaluator.blank)),
            false => (&duties.next, evaluator.scope_of(&as_state(values))),
        };
        if !is_start && !holds(evaluator, &duties.invariants, &scope)? {
            return Err(Break::Target(BAD_STATE, None));
        }
        if !(is_start || holds(evaluator, &model.constraints, &scope)? && *came_lawfully) {
            self.start = self.start.max(Start::Excluded);
            return Ok(());
        }
        if !is_start {
            self.start = Start::Explored;
        }
        let branches = faultless(evaluator.attempt(|this| this.successors(formula, &scope))?)?.unwrap_or_default();
        if branches.is_empty() && !is_start && duties.progress.is_some() {
            return Err(Break::Target(BAD_STATE, None));
        }
        let (is_last, mut bad_step) = (Some(self.level.0) == self.most, None);
        for branch in branches {
            evaluator.poll().map_err(Halt::from)?;
            let values = as_values(&branch.state).filter(|_| branch.guard == Bit::TRUE).ok_or(Break::Unlistable)?;
            let (demands, constraints, step) = match is_start {
                true => (&duties.initial, &[][..], evaluator.scope_of(&branch.state)),
                false => (&duties.actions, &model.action_constraints[..], scope.with_target(branch.state)),
            };
            let is_lawful = holds(evaluator, constraints, &step)?;
            if !holds(evaluator, demands, &step)? && !is_last {
                bad_step.get_or_insert(values);
            } else if !is_last {
                let shared = values.into_iter().map(|value| match self.values.get(&value) {
                    Some(known) => known.clone(),
                    None => {
                        self.values.insert(value.clone());
                        value
                    }
                });
                self.states.entry((shared.collect(), is_lawful)).or_insert(self.visited);
            }
        }
        bad_step.map_or(Ok(()), |after| Err(Break::Target(BAD_STEP, Some(after))))
    }
}
