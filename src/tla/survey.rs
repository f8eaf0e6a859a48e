//! Guesses the shapes of the variables, from a quick random walk through concrete states.
//!
//! Invariant: no verdict rests on this. A shape that is too small shows as an escape, and is widened.

use super::Task;
use super::eval::{Chooser, Evaluator, State};
use super::value::Value;
use crate::answer::Datum;
use crate::circuit::Bit;
use crate::halt::Halt;
use fastrand::Rng;
use rustc_hash::{FxBuildHasher, FxHashSet};
use std::hash::BuildHasher;

/// The walk ends after this much work that shows nothing new: a bounded search loses less by a wrong guess than a proof does.
const PATIENCE: usize = 40_000;
const PATIENCE_OF_PROOF: usize = 1_500_000;
const MAX_WORK: usize = 30_000_000;
const WORK_OF_GLANCE: usize = 1_000_000;
/// Beyond this many parts in all, the older half of the states to go on from is dropped.
const MAX_PENDING_PARTS: usize = 1_000_000;
/// A walk that runs out of work while it still finds new values this deep is taken to have no end.
const ENDLESS_DEPTH: usize = 200;
/// So is one that meets a limit while it finds new values this deep.
const LIMITED_DEPTH: usize = 10;
const INITIAL_TRIES: usize = 3;
const WORK_BETWEEN_PAUSES: usize = 20_000;

/// How far a walk goes.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Extent {
    /// This many states deep.
    Within(usize),
    /// To any depth, but only briefly if that seems to have no end.
    Glance,
    Whole,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Growth {
    pub depth: usize,
    pub variable: usize,
}

pub fn as_state(values: &[Datum]) -> State {
    values.iter().map(|value| Some(Value::Known(value.clone()))).collect()
}

/// `None` unless each variable has a concrete value.
pub fn as_values(state: &State) -> Option<Vec<Datum>> {
    state.iter().map(|value| value.as_ref()?.as_known().cloned()).collect()
}

struct Walk {
    extent: Extent,
    /// The hashes of the states. A collision only spoils the guess.
    seen: FxHashSet<u64>,
    /// States to go on from, with their depths.
    pending: Vec<(Vec<Datum>, usize)>,
    work: usize,
    /// The work that was done when a shape last grew, and the depth.
    grown_at: usize,
    grown_depth: usize,
}

impl Walk {
    fn seems_endless(&self, evaluator: &Evaluator) -> bool {
        let limit = if self.extent == Extent::Glance { WORK_OF_GLANCE } else { MAX_WORK };
        let is_spent = self.work + evaluator.ticks >= limit;
        is_spent && self.grown_depth > ENDLESS_DEPTH || evaluator.has_met_limit && self.grown_depth > LIMITED_DEPTH
    }
}

impl Task<'_> {
    fn visit(
        &mut self,
        walk: &mut Walk,
        evaluator: &mut Evaluator,
        values: Vec<Datum>,
        depth: usize,
        is_allowed: bool,
    ) -> Result<bool, Halt> {
        evaluator.poll()?;
        if !walk.seen.insert(FxBuildHasher.hash_one(&values)) {
            return Ok(false);
        }
        let mut has_grown = false;
        let work_before = walk.work;
        for (variable, (shape, value)) in self.shapes.iter_mut().zip(&values).enumerate() {
            if shape.add(value, &mut walk.work) {
                has_grown = true;
                walk.grown_at = walk.work + evaluator.ticks;
                walk.grown_depth = depth;
                self.deepest_growth = self.deepest_growth.max(Growth { depth, variable });
            }
        }
        let scope = evaluator.scope_of(&as_state(&values));
        if is_allowed
            && self.most.is_none_or(|most| depth < most)
            && evaluator.holds_all(&self.program.model.constraints, &scope)?.0 == Bit::TRUE
        {
            self.has_explored_a_state = true;
            if walk.pending.len() * (walk.work - work_before) > MAX_PENDING_PARTS {
                walk.pending.drain(..walk.pending.len() / 2);
            }
            walk.pending.push((values, depth));
            return Ok(has_grown);
        }
        Ok(false)
    }

    /// Walks on from these states, each with its depth, or else from the start. Says whether a shape grew.
    pub(super) fn survey(
        &mut self,
        from: Vec<(Vec<Datum>, usize)>,
        extent: Extent,
        pause: &dyn Fn(),
    ) -> Result<bool, Halt> {
        self.surveys += 1;
        let mut rng = Rng::with_seed(self.surveys);
        let mut evaluator = Evaluator::new(self.program, self.constants, Chooser::Random(rng.fork()), &self.stop);
        let mut walk =
            Walk { extent, seen: FxHashSet::default(), pending: Vec::new(), work: 1, grown_at: 0, grown_depth: 0 };
        let tries = if from.is_empty() { INITIAL_TRIES } else { 0 };
        for (values, depth) in from {
            self.visit(&mut walk, &mut evaluator, values, depth, true)?;
        }
        let walked = self.walk(&mut walk, &mut evaluator, tries, rng, pause);
        if self.most.is_none() && walked != Err(Halt::Stopped) {
            self.seems_endless = walk.seems_endless(&evaluator);
        }
        walked.map(|()| walk.grown_at > 0)
    }

    /// `tries` is how often to begin at `Init`.
    fn walk(
        &mut self,
        walk: &mut Walk,
        evaluator: &mut Evaluator,
        mut tries: usize,
        mut rng: Rng,
        pause: &dyn Fn(),
    ) -> Result<(), Halt> {
        let program = self.program;
        let mut paused_at = 0;
        let patience = if self.most.is_some() { PATIENCE * self.surveys as usize } else { PATIENCE_OF_PROOF };
        let mut follows = None;
        while walk.work + evaluator.ticks < MAX_WORK.min(walk.grown_at + patience) {
            if walk.extent == Extent::Glance && walk.seems_endless(evaluator) {
                break;
            }
            if walk.work + evaluator.ticks > paused_at + WORK_BETWEEN_PAUSES {
                paused_at = walk.work + evaluator.ticks;
                pause();
            }
            let (scope, formula, depth) = if tries > 0 {
                tries -= 1;
                (evaluator.initial_scope(&evaluator.blank), self.duties.init.clone(), 1)
            } else if walk.pending.is_empty() {
                break;
            } else {
                // Mostly deeper, and from where something was new.
                let recent = if rng.u8(..8) > 0 { walk.pending.len().saturating_sub(3) } else { 0 };
                let (values, depth) = walk.pending.swap_remove(
                    follows
                        .take()
                        .filter(|&index| index < walk.pending.len())
                        .unwrap_or_else(|| rng.usize(recent..walk.pending.len())),
                );
                (evaluator.scope_of(&as_state(&values)), self.duties.next.clone(), depth + 1)
            };
            let mut branches = evaluator.attempt(|this| this.successors(&formula, &scope))?.0.unwrap_or_default();
            rng.shuffle(&mut branches);
            for branch in branches {
                let Some(values) = as_values(&branch.state) else { continue };
                let is_allowed = scope.is_initial
                    || evaluator.holds_all(&program.model.action_constraints, &scope.with_target(branch.state))?.0
                        == Bit::TRUE;
                if self.visit(walk, evaluator, values, depth, is_allowed)? {
                    follows = Some(walk.pending.len() - 1);
                }
            }
        }
        Ok(())
    }
}
