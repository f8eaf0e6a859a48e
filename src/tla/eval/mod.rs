//! Evaluates TLA+ as TLC does, but on symbolic values. On concrete states it makes no gate.
//!
//! An evaluation error that is certain is an `Err`. One that depends on bits is added to the evaluator's
//! `fault`, under the conditions that lead to it, so an error behind a false guard is none.
//!
//! Invariant: a result means nothing where `fault` holds.

mod action;
mod binders;
mod calls;
mod change;
mod enabled;
mod expression;
mod print;
mod scope;

pub use action::Branch;
pub use binders::Bounds;
pub use scope::{Scope, State};

use super::value::Value;
use super::{Constants, Model, Program};
use crate::answer::Datum;
use crate::circuit::{Bit, Circuit};
use crate::halt::{Halt, Poll, Stop};
use crate::source::{Diagnostic, Span};
use crate::temporal::Timeline;
use scope::Memo;
use std::rc::Rc;

const MAX_CIRCUIT_SIZE: usize = 100_000_000;
/// One operation on a value with this many parts takes far longer than reading the clock.
const LARGE_VALUE: usize = 500;

#[derive(Debug)]
pub enum Trouble {
    /// The spec's expression has no value.
    Fault(Box<Diagnostic>),
    Halt(Halt),
}

pub type Eval<T> = Result<T, Trouble>;

impl From<Halt> for Trouble {
    fn from(halt: Halt) -> Trouble {
        Trouble::Halt(halt)
    }
}

/// Outside any state, an error is bad input.
impl From<Trouble> for Halt {
    fn from(trouble: Trouble) -> Halt {
        match trouble {
            Trouble::Fault(error) => Halt::Refused(error),
            Trouble::Halt(halt) => halt,
        }
    }
}

/// How an action chooses from a set.
pub enum Chooser {
    /// With fresh bits, wherever that is cheaper than a branch for each member.
    Symbolic,
    /// With branches unless the set is large, since the bits must be quantified away.
    Exhaustive,
    /// A few members.
    Random(fastrand::Rng),
    /// The members that a solver picked at each place; at other places, all.
    Hinted(Vec<(Span, Datum)>),
}

pub struct Evaluator<'a> {
    pub model: &'a Model,
    program: &'a Program,
    constants: &'a Constants,
    pub circuit: Circuit,
    pub timeline: Timeline,
    pub chooser: Chooser,
    /// What the fresh bits and the state must satisfy.
    pub background: Vec<Bit>,
    /// What was picked at each place.
    pub picks: Vec<(Span, Value)>,
    /// How deeply a recursion may go on behind symbolic conditions. Beyond that is a fault.
    pub recursion_limit: usize,
    pub has_cut_recursion: bool,
    /// Whether it refused something for its size, and not for its form.
    pub has_met_limit: bool,
    /// Whether a branch of an action that has an error merely fails.
    pub forgives: bool,
    /// A measure of the work done.
    pub ticks: usize,
    /// A state in which no variable has a value.
    pub blank: State,
    fault: Bit,
    inputs: Vec<Bit>,
    /// How many symbolic conditions are around the present expression.
    guards: usize,
    active: Vec<calls::Activation>,
    /// For each definition.
    memos: Rc<[Memo]>,
    /// Of the operation in hand.
    pub span: Span,
    stop: Stop,
    poll: Poll,
}

impl<'a> Evaluator<'a> {
    pub fn new(program: &'a Program, constants: &'a Constants, chooser: Chooser, stop: &Stop) -> Self {
        let (circuit, timeline, background, picks, inputs, active, span) = Default::default();
        Evaluator {
            model: &program.model,
            program,
            constants,
            circuit,
            timeline,
            chooser,
            background,
            picks,
            recursion_limit: usize::MAX,
            has_cut_recursion: false,
            has_met_limit: false,
            forgives: false,
            ticks: 0,
            blank: vec![None; program.model.variables.len()].into(),
            fault: Bit::FALSE,
            inputs,
            guards: 0,
            active,
            memos: program.model.definitions.iter().map(|_| Memo::default()).collect(),
            span,
            stop: stop.clone(),
            poll: Poll::new(stop),
        }
    }

    /// For a formula of one state.
    pub fn scope_of(&self, now: &State) -> Scope {
        Scope::of_step(now, &self.blank)
    }

    pub fn initial_scope(&self, now: &State) -> Scope {
        Scope { is_initial: true, ..self.scope_of(now) }
    }

    pub fn error(&self, cause: impl Into<String>) -> Trouble {
        Trouble::Fault(Box::new(Diagnostic::error(cause).at(self.span)))
    }

    pub fn refusal(&self, cause: impl Into<String>) -> Trouble {
        Trouble::Halt(Diagnostic::error(cause).at(self.span).into())
    }

    pub fn beyond_limit(&mut self, cause: impl Into<String>) -> Trouble {
        self.has_met_limit = true;
        self.refusal(cause)
    }

    pub fn too_large(&mut self, what: &str, limit: f64) -> Trouble {
        self.beyond_limit(format!("{what} would have to be listed, and are more than the limit of {limit}"))
    }

    /// Counts one unit of work.
    pub fn tick(&mut self) -> Eval<()> {
        self.ticks += 1;
        self.poll()
    }

    /// Ends the evaluation if it must stop, or has made too many gates.
    pub fn poll(&mut self) -> Eval<()> {
        if self.circuit.size() > MAX_CIRCUIT_SIZE {
            let cause = format!("this needs more than {MAX_CIRCUIT_SIZE} gates and wires, which is the limit");
            return Err(self.beyond_limit(cause));
        }
        Ok(self.poll.tick()?)
    }

    /// For an operation whose cost follows the size of its operand.
    pub fn poll_before(&self, operand: &Datum) -> Eval<()> {
        let size = match operand {
            Datum::Set(members) => members.len(),
            Datum::Function(pairs) => pairs.len(),
            _ => 0,
        };
        Ok(if size < LARGE_VALUE { Ok(()) } else { self.stop.check() }?)
    }

    pub fn fresh(&mut self) -> Bit {
        if let Chooser::Random(rng) = &mut self.chooser {
            return rng.bool().into();
        }
        self.inputs.push(self.timeline.choice(&mut self.circuit));
        self.inputs[self.inputs.len() - 1]
    }

    /// It is an error for the condition to fail.
    pub fn require(&mut self, condition: Bit, cause: impl FnOnce() -> String) -> Eval<()> {
        if condition == Bit::FALSE {
            return Err(self.error(cause()));
        }
        self.fault = self.circuit.or(self.fault, !condition);
        Ok(())
    }

    /// The result of `work` and its own error condition, which is not yet the evaluator's.
    pub fn apart<T>(&mut self, work: impl FnOnce(&mut Self) -> Eval<T>) -> Eval<(T, Bit)> {
        let outer = std::mem::replace(&mut self.fault, Bit::FALSE);
        let result = work(self);
        let own = std::mem::replace(&mut self.fault, outer);
        Ok((result?, own))
    }

    /// Uses a result of [`Self::apart`].
    pub fn recalled(&mut self, (value, fault): &(Value, Bit)) -> Value {
        self.fault = self.circuit.or(self.fault, *fault);
        value.clone()
    }

    /// Like [`Self::apart`], but a certain error gives no result and the condition true.
    pub fn attempt<T>(&mut self, work: impl FnOnce(&mut Self) -> Eval<T>) -> Result<(Option<T>, Bit), Halt> {
        match self.apart(work) {
            Ok((result, fault)) => Ok((Some(result), fault)),
            Err(Trouble::Fault(_)) => Ok((None, Bit::TRUE)),
            Err(Trouble::Halt(halt)) => Err(halt),
        }
    }

    /// Runs `work` where all the conditions hold; only the last may be the constant false. `None` if it has no result there.
    pub fn under<T>(&mut self, conditions: &[Bit], work: impl FnOnce(&mut Self) -> Eval<T>) -> Eval<Option<T>> {
        if conditions.last() == Some(&Bit::FALSE) {
            return Ok(None);
        }
        if conditions.iter().all(|&condition| condition == Bit::TRUE) {
            return work(self).map(Some);
        }
        self.guards += 1;
        let attempt = self.attempt(work);
        self.guards -= 1;
        let (result, fault) = attempt?;
        if fault != Bit::FALSE {
            let reached = self.circuit.all(conditions.iter().copied().chain([fault]));
            self.fault = self.circuit.or(self.fault, reached);
        }
        Ok(result)
    }
}
