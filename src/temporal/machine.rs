//! A transition system as hardware: each latch has a function for its next value.
//!
//! Invariant: the circuit extends the one that the machine was made from, so that circuit's bits keep their meaning.

use super::timeline::Signal;
use super::{System, Timeline};
use crate::circuit::{Bit, Circuit, Gate};
use crate::halt::{Halt, Poll, Stop};
use bitvec::vec::BitVec;
use rustc_hash::FxHashMap;

#[derive(Clone, Copy, Debug)]
pub struct Latch {
    pub now: Bit,
    pub next: Bit,
    /// `None` if it may start with either value.
    pub initial: Option<bool>,
}

#[derive(Clone, Debug)]
pub struct Machine {
    pub(super) circuit: Circuit,
    pub(super) latches: Vec<Latch>,
    /// By node.
    latch_indices: FxHashMap<usize, usize>,
    /// The inputs that are no latches.
    pub(super) choices: Vec<Bit>,
    /// Must hold for a step to be taken.
    pub(super) step: Bit,
    /// Holds in every state that exists, whether or not it has a step.
    pub(super) background: Bit,
}

/// The value of every gate in each state of a path.
#[derive(Clone, Debug)]
pub struct Run(Vec<BitVec>);

impl Run {
    pub fn state_count(&self) -> usize {
        self.0.len()
    }

    pub fn holds(&self, bit: Bit, state: usize) -> bool {
        self.0[state][bit.node()] != bit.is_negated()
    }
}

impl Machine {
    pub fn new(circuit: Circuit, timeline: &Timeline, step: Bit, background: Bit) -> Machine {
        let inputs: Vec<Bit> =
            (1..circuit.node_count()).map(Bit::of_node).filter(|&bit| circuit.gate(bit) == Gate::Input).collect();
        let (latches, latch_indices, choices) = Default::default();
        let (mut machine, mut laws) =
            (Machine { circuit, latches, latch_indices, choices, step, background }, vec![step]);
        for now in inputs {
            match timeline.signal(now) {
                None => machine.add_latch(now, now, None),
                Some(Signal::Choice | Signal::Next(_)) => machine.choices.push(now),
                Some(Signal::Before(earlier)) => {
                    laws.extend(timeline.successor(now).map(|next| machine.circuit.iff(next, earlier)));
                    machine.add_latch(now, earlier, Some(false));
                }
                Some(Signal::State | Signal::Alias(_) | Signal::Until(..)) => {
                    let next = timeline.successor(now).unwrap_or_else(|| machine.add_choice());
                    machine.add_latch(now, next, None);
                }
            }
        }
        machine.choices.sort_unstable();
        machine.step = machine.circuit.all(laws);
        machine
    }

    /// The infinite paths of this machine that meet the system's fairness conditions are the system's traces.
    pub fn of(system: &System) -> Machine {
        let timing = |bit: Bit| if system.is_static() { Default::default() } else { system.timeline.timing(bit) };
        let (always, at_first): (Vec<Bit>, Vec<Bit>) =
            system.circuit.conjuncts(&system.initial).into_iter().partition(|&bit| !timing(bit).varies);
        let (steps, states): (Vec<Bit>, Vec<Bit>) =
            system.invariants.iter().partition(|&&bit| timing(bit).looks_ahead || timing(bit).has_choice);
        let mut machine = Machine::new(system.circuit.clone(), &system.timeline, Bit::TRUE, Bit::TRUE);
        let is_first = machine.circuit.input();
        machine.add_latch(is_first, Bit::FALSE, Some(true));
        let circuit = &mut machine.circuit;
        let (initial, state) = (circuit.all(at_first), circuit.all(states));
        let (starts_well, goes_on) = (
            circuit.implies(is_first, initial),
            circuit.substitute(state, machine.latches.iter().map(|latch| (latch.now, latch.next))),
        );
        machine.background = circuit.all(always.into_iter().chain([state]));
        machine.step = circuit.all(steps.into_iter().chain([machine.step, starts_well, goes_on]));
        machine
    }

    fn add_choice(&mut self) -> Bit {
        self.choices.push(self.circuit.input());
        self.choices[self.choices.len() - 1]
    }

    fn add_latch(&mut self, now: Bit, next: Bit, initial: Option<bool>) {
        self.latch_indices.insert(now.node(), self.latches.len());
        self.latches.push(Latch { now, next, initial });
    }

    /// A latch that starts false. `next` makes its next value from its present one.
    fn add_register(&mut self, next: impl FnOnce(&mut Circuit, Bit) -> Bit) -> Bit {
        let now = self.circuit.input();
        let next = next(&mut self.circuit, now);
        self.add_latch(now, next, Some(false));
        now
    }

    pub(super) fn latch_index(&self, bit: Bit) -> Option<usize> {
        self.latch_indices.get(&bit.node()).copied()
    }

    pub fn either(&mut self, a: Bit, b: Bit) -> Bit {
        self.circuit.or(a, b)
    }

    pub fn gate_count(&self) -> usize {
        self.circuit.node_count()
    }

    /// A bit that says that the path is back in a state that it saved, and has met the conditions
    /// since (the reduction of Biere, Artho and Schuppan).
    pub(super) fn close_loop(&mut self, conditions: &[Bit]) -> Bit {
        let (latches, saves) = (self.latches.clone(), self.add_choice());
        let has_saved = self.add_register(|circuit, now| circuit.or(now, saves));
        let (is_inside, mut closed) = (self.circuit.or(has_saved, saves), vec![has_saved]);
        for latch in latches.iter().filter(|latch| latch.next != latch.now) {
            let saved = self.add_register(|circuit, now| circuit.ite(has_saved, now, latch.now));
            closed.push(self.circuit.iff(saved, latch.now));
        }
        for &condition in conditions {
            let counts = self.circuit.and(is_inside, condition);
            closed.push(self.add_register(|circuit, now| circuit.or(now, counts)));
        }
        self.circuit.all(closed)
    }

    /// The machine of a system, and a bit that can be reached exactly when the system has a trace.
    pub fn reaching_a_loop(system: &System) -> (Machine, Bit) {
        let mut machine = Machine::of(system);
        let closed = machine.close_loop(&system.fairness);
        (machine, closed)
    }

    /// The path on which the first choices have these values. The others are false, as is a latch that may start with either value.
    pub fn replay(&self, choices: &[BitVec], stop: &Stop) -> Result<Run, Halt> {
        let mut run = Run(Vec::new());
        let mut poll = Poll::new(stop);
        for (time, chosen) in choices.iter().enumerate() {
            let mut values: BitVec = BitVec::repeat(false, self.circuit.node_count());
            for latch in &self.latches {
                values.set(
                    latch.now.node(),
                    time.checked_sub(1).map_or(latch.initial == Some(true), |before| run.holds(latch.next, before)),
                );
            }
            self.choices.iter().zip(chosen).for_each(|(choice, value)| values.set(choice.node(), *value));
            for gate in (0..values.len()).map(Bit::of_node).filter(|&bit| self.circuit.gate(bit) != Gate::Input) {
                poll.tick()?;
                let value = self.circuit.evaluate(gate, |operand| values[operand.node()] != operand.is_negated());
                values.set(gate.node(), value);
            }
            run.0.push(values);
        }
        Ok(run)
    }

    /// Ascending, so those of the circuit that the machine was made from come first.
    pub fn choices(&self) -> &[Bit] {
        &self.choices
    }
}
