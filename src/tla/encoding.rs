//! A spec and one demand on it as a machine over gates, with each variable in registers of its shape.
//!
//! The machine has one state before the spec's first, from which `Init` leads. A step to a value beyond its
//! shape is an escape: it is not taken, and is searched for like a violation.
//!
//! Invariant: up to the first escape or error, the machine's paths are the spec's.

use super::Task;
use super::eval::{Branch, Chooser, Evaluator, Scope, State};
use super::formula::Ltl;
use super::model::Expr;
use super::registers::{Reader, Writer};
use super::value::Value;
use crate::circuit::Bit;
use crate::halt::{Halt, Stop};
use crate::source::Span;
use crate::temporal::{Lasso, Machine, Run, System, Targets};
use itertools::Itertools;

/// The places of the decisive targets.
pub const BAD_STATE: usize = 0;
pub const ERROR: usize = 1;
pub const BAD_STEP: usize = 2;

pub struct Encoding {
    pub machine: Machine,
    /// The others are the escapes.
    pub targets: Targets,
    /// Just the targets that may be the encoding's own fault: errors, and the escapes.
    pub shortcomings: Targets,
    /// Holds in the machine's first state if the spec has an initial one.
    pub(super) can_start: Bit,
    /// Holds in a state of the spec that is within the constraints.
    pub(super) is_explored: Bit,
    /// Its traces are the fair behaviours that break the demand.
    pub system: Option<System>,
    /// The system observes this many of the machine's choices first.
    choice_count: usize,
    pub(super) now: State,
    /// What `Init` gives, and what `Next` gives.
    pub(super) successors: [State; 2],
    pub(super) picks: Vec<(Span, Value)>,
    pub(super) has_cut_recursion: bool,
}

impl Encoding {
    /// The machine's run along a trace of the system.
    pub fn run_along(&self, lasso: &Lasso, stop: &Stop) -> Result<Run, Halt> {
        let choices = lasso.states.iter().map(|bits| bits[..self.choice_count].to_bitvec()).collect_vec();
        self.machine.replay(&choices, stop)
    }

    /// The targets that mean the same in every encoding of the task. An error does not: wider shapes can cut a recursion short.
    pub fn violations(&self) -> [Bit; 2] {
        [BAD_STATE, BAD_STEP].map(|target| self.targets.decisive[target])
    }
}

/// A way into the next state.
struct Move {
    state: State,
    is_possible: Bit,
    is_stutter: Bit,
    fault: Bit,
    row: Vec<Bit>,
    escapes: Vec<Bit>,
}

impl Evaluator<'_> {
    /// Whether all the formulas hold, and whether one has an error.
    pub fn holds_all(&mut self, formulas: &[Expr], scope: &Scope) -> Result<(Bit, Bit), Halt> {
        let (truths, fault) = self
            .attempt(|this| formulas.iter().map(|formula| this.truth(formula, scope)).collect::<Result<Vec<_>, _>>())?;
        Ok((truths.map_or(Bit::FALSE, |truths| self.circuit.all(truths)), fault))
    }
}

struct Builder<'a> {
    evaluator: Evaluator<'a>,
    has_started: Bit,
    /// Errors, each with the condition under which it counts.
    faults: Vec<Bit>,
}

impl Builder<'_> {
    fn all<const N: usize>(&mut self, bits: [Bit; N]) -> Bit {
        self.evaluator.circuit.all(bits)
    }

    /// Whether the formulas hold, and whether they fail where `counts` holds. Their errors count there too.
    fn judge(&mut self, formulas: &[Expr], scope: &Scope, counts: Bit) -> Result<(Bit, Bit), Halt> {
        let (holds, fault) = self.evaluator.holds_all(formulas, scope)?;
        self.faults.push(self.evaluator.circuit.and(counts, fault));
        Ok((holds, self.all([counts, !fault, !holds])))
    }

    fn moves(&mut self, task: &Task, formula: &Expr, scope: &Scope, may_stutter: bool) -> Result<Move, Halt> {
        let (branches, fault) = self.evaluator.attempt(|this| this.successors(formula, scope))?;
        let mut branches = branches.unwrap_or_default();
        branches.extend(may_stutter.then(|| Branch { guard: Bit::TRUE, state: scope.now.clone(), calls: Vec::new() }));
        let (Branch { guard, state, .. }, selectors) = self.evaluator.joined(&branches)?;
        let mut writer = Writer { evaluator: &mut self.evaluator, row: Vec::new(), escapes: Vec::new() };
        for (shape, value) in task.shapes.iter().zip(state.iter()) {
            writer.value(shape, value.as_ref(), Bit::from(value.is_some()))?;
        }
        let (row, escapes, is_stutter) =
            (writer.row, writer.escapes, selectors.last().copied().filter(|_| may_stutter).unwrap_or(Bit::FALSE));
        Ok(Move { state, is_possible: self.all([guard, !fault]), is_stutter, fault, row, escapes })
    }

    /// With `is_at_top`, it is read in the machine's own first state, and speaks of the state after that.
    fn temporal(
        &mut self,
        formula: &Ltl,
        is_at_top: bool,
        leaf: &mut impl FnMut(&mut Self, &Expr, bool) -> Result<Bit, Halt>,
    ) -> Result<Bit, Halt> {
        Ok(match formula {
            Ltl::Not(inner) => !self.temporal(inner, is_at_top, leaf)?,
            Ltl::All(parts) => {
                let parts: Vec<Bit> = parts.iter().map(|part| self.temporal(part, is_at_top, leaf)).try_collect()?;
                self.evaluator.circuit.all(parts)
            }
            // No latch may tell the spec's first state from a later visit to it, or no loop could return there.
            Ltl::Leaf { formula, is_action } if is_at_top => {
                let holds = leaf(self, formula, *is_action)?;
                let goal = self.all([self.has_started, holds]);
                self.evaluator.timeline.until(&mut self.evaluator.circuit, !self.has_started, goal)
            }
            Ltl::Leaf { formula, is_action } => leaf(self, formula, *is_action)?,
            Ltl::Always(inner) => {
                // "Infinitely often" is the same from any state.
                let is_recurring = matches!(&**inner, Ltl::Not(denied) if matches!(**denied, Ltl::Always(_)));
                let counts = if is_at_top && !is_recurring { self.has_started } else { Bit::TRUE };
                let body = self.temporal(inner, false, leaf)?;
                let body = self.evaluator.circuit.implies(counts, body);
                self.evaluator.timeline.always(&mut self.evaluator.circuit, body)
            }
        })
    }
}

impl Task<'_> {
    pub fn encode(&self) -> Result<Encoding, Halt> {
        let (model, duties) = (&self.program.model, &self.duties);
        let mut evaluator = Evaluator::new(self.program, self.constants, Chooser::Symbolic, &self.stop);
        evaluator.recursion_limit = self.recursion_limit;
        let [has_started, came_unlawfully] = [(); 2].map(|()| evaluator.timeline.state(&mut evaluator.circuit));
        let mut reader = Reader { evaluator: &mut evaluator, registers: Vec::new() };
        let now: State = self.shapes.iter().map(|shape| reader.value(shape).map(Some)).try_collect()?;
        let registers = reader.registers;
        let (here, start) = (evaluator.scope_of(&now), evaluator.initial_scope(&evaluator.blank));
        let mut builder = Builder { evaluator, has_started, faults: Vec::new() };

        let is_within = builder.judge(&model.constraints, &here, has_started)?.0;
        let is_explored = builder.all([
            has_started,
            is_within,
            if model.action_constraints.is_empty() { Bit::TRUE } else { !came_unlawfully },
        ]);
        let bad_states = [
            builder.judge(&duties.invariants, &here, has_started)?.1,
            builder.judge(duties.progress.as_slice(), &here, is_explored)?.1,
        ];
        let (init, next) = (
            builder.moves(self, &duties.init, &start, false)?,
            builder.moves(self, &duties.next, &here, duties.violation.is_some())?,
        );
        let (begins, steps) =
            (builder.all([!has_started, init.is_possible]), builder.all([is_explored, next.is_possible]));
        let (moves_on, step) = (builder.all([steps, !next.is_stutter]), Scope::of_step(&now, &next.state));
        let is_lawful = builder.judge(&model.action_constraints, &step, moves_on)?.0;
        let bad_steps = [
            builder.judge(&duties.initial, &builder.evaluator.scope_of(&init.state), begins)?.1,
            builder.judge(&duties.actions, &step, moves_on)?.1,
        ];
        let mut leaf = |builder: &mut Builder, formula: &Expr, is_action| {
            Ok(builder.judge(std::slice::from_ref(formula), &step, if is_action { steps } else { is_explored })?.0)
        };
        let violation =
            duties.violation.as_ref().map(|formula| builder.temporal(formula, true, &mut leaf)).transpose()?;

        let Builder {
            evaluator: Evaluator { mut circuit, mut timeline, background, picks, has_cut_recursion, .. },
            mut faults,
            ..
        } = builder;
        faults.extend([circuit.and(!has_started, init.fault), circuit.and(is_explored, next.fault)]);
        for (&register, (&first, &later)) in registers.iter().zip(init.row.iter().zip_eq(&next.row)) {
            timeline.drive(register, circuit.ite(has_started, later, first));
        }
        timeline.drive(has_started, Bit::TRUE);
        timeline.drive(came_unlawfully, circuit.all([has_started, !next.is_stutter, !is_lawful]));
        let escapes =
            init.escapes.iter().map(|&bit| (begins, bit)).chain(next.escapes.iter().map(|&bit| (moves_on, bit)));
        let escapes = escapes
            .map(|(counts, escape)| circuit.and(counts, escape))
            .filter(|&bit| bit != Bit::FALSE)
            .unique()
            .collect_vec();
        let decisive = vec![circuit.any(bad_states), circuit.any(faults), circuit.any(bad_steps)];
        let (has_escaped, background) = (circuit.any(escapes.iter().copied()), circuit.all(background));
        let any = circuit.any(decisive.iter().copied().chain([has_escaped]));
        let shortcomings = Targets {
            decisive: vec![decisive[ERROR]],
            others: escapes.clone(),
            in_last_state: 1,
            any: circuit.or(decisive[ERROR], has_escaped),
        };
        let [finite_step, any_step] = [moves_on, steps].map(|later| {
            let is_possible = circuit.or(begins, later);
            circuit.all([is_possible, !has_escaped, !decisive[ERROR]])
        });
        self.stop.check()?;
        let machine = Machine::new(circuit.clone(), &timeline, finite_step, background);
        self.stop.check()?;
        let choices = machine.choices().iter().copied().take_while(|choice| choice.node() < circuit.node_count());
        // A loop must bring back every register, even one that nothing reads.
        let observed = choices.chain(registers.iter().copied()).chain([has_started]).collect_vec();
        let choice_count = observed.len() - registers.len() - 1;
        let system = violation.map(|violation| {
            let stays_within = circuit.implies(has_started, is_explored);
            let law = circuit.all([any_step, background, stays_within]);
            let roots = vec![timeline.always(&mut circuit, law), violation];
            System::new(circuit, timeline, roots, observed)
        });
        let targets = Targets { decisive, others: escapes, in_last_state: BAD_STEP, any };
        Ok(Encoding {
            machine,
            targets,
            shortcomings,
            can_start: begins,
            is_explored,
            system,
            choice_count,
            now,
            successors: [init.state, next.state],
            picks,
            has_cut_recursion,
        })
    }
}
