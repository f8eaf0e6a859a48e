//! Copies of a system's bits, one for each step and each lap of the loop.
//!
//! A past operator can take another value each time the loop comes round, until the lap given by
//! its depth. So it has a copy for each of those laps (after Heljanko, Junttila and Latvala).
//!
//! Invariant: the target circuit extends the system's own, so a rigid bit is its own copy.
//! Copies on later laps mean something only at steps inside the loop.

use super::System;
use super::timeline::Signal;
use crate::circuit::{Bit, Circuit, Gate};
use crate::halt::{Halt, Poll};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

pub struct Unrolling<'a> {
    system: &'a System,
    copies: FxHashMap<(usize, u32), FxHashMap<u32, Bit>>,
    in_loop: Vec<Bit>,
    at_loop_start: FxHashMap<(usize, u32), Bit>,
}

impl<'a> Unrolling<'a> {
    pub fn new(system: &'a System) -> Self {
        // What the first state fixes is folded into the first copy of every gate.
        let fixed = system.initial.iter().filter(|&&bit| system.timeline.signal(bit) == Some(Signal::State));
        let first = fixed.map(|bit| (bit.node() as u32, Bit::from(!bit.is_negated()))).collect();
        let copies = [((0, 0), first)].into_iter().collect();
        Unrolling { system, copies, in_loop: Vec::new(), at_loop_start: FxHashMap::default() }
    }

    pub fn last_lap(&self, bit: Bit) -> u32 {
        self.system.timeline.timing(bit).past_depth
    }

    /// Whether the loop starts at or before `step`.
    pub fn in_loop(&mut self, circuit: &mut Circuit, step: usize) -> Bit {
        while self.in_loop.len() <= step {
            self.in_loop.push(circuit.input());
        }
        self.in_loop[step]
    }

    /// An input that stands for a latch at the start of the loop, wherever that is.
    pub fn at_loop_start(&mut self, circuit: &mut Circuit, latch: Bit, lap: u32) -> Bit {
        *self.at_loop_start.entry((latch.node(), lap)).or_insert_with(|| circuit.input())
    }

    pub fn copy(
        &mut self,
        circuit: &mut Circuit,
        bit: Bit,
        step: usize,
        lap: u32,
        poll: &mut Poll,
    ) -> Result<Bit, Halt> {
        let system = self.system;
        if system.is_static() || !system.timeline.timing(bit).varies {
            return Ok(bit);
        }
        let node = bit.node() as u32;
        let lap = lap.min(self.last_lap(bit));
        if let Some(copy) = self.copies.get(&(step, lap)).and_then(|copies| copies.get(&node)) {
            return Ok(copy.negated_if(bit.is_negated()));
        }
        poll.tick()?;
        let copy = match system.circuit.gate(bit) {
            Gate::Input => self.copy_signal(circuit, bit, step, lap, poll)?,
            gate => {
                let mut operands = SmallVec::<[Bit; 8]>::new();
                for &operand in system.circuit.operands(bit) {
                    operands.push(self.copy(circuit, operand, step, lap, poll)?);
                }
                circuit.rebuild(gate, &operands)
            }
        };
        self.copies.entry((step, lap)).or_default().insert(node, copy);
        Ok(copy.negated_if(bit.is_negated()))
    }

    fn copy_signal(
        &mut self,
        circuit: &mut Circuit,
        input: Bit,
        step: usize,
        lap: u32,
        poll: &mut Poll,
    ) -> Result<Bit, Halt> {
        Ok(match (self.system.timeline.signal(input), step, lap) {
            (Some(Signal::Next(now)), _, _) => self.copy(circuit, now, step + 1, lap, poll)?,
            (Some(Signal::Before(_)), 0, 0) => Bit::FALSE,
            (Some(Signal::Before(_)), 0, _) => self.at_loop_start(circuit, input, lap),
            (Some(Signal::Before(earlier)), _, 0) => self.copy(circuit, earlier, step - 1, 0, poll)?,
            (Some(Signal::Before(earlier)), _, _) => {
                let inside = self.in_loop(circuit, step - 1);
                let earlier = self.copy(circuit, earlier, step - 1, lap, poll)?;
                let on_entry = self.at_loop_start(circuit, input, lap);
                circuit.ite(inside, earlier, on_entry)
            }
            _ => circuit.input(),
        })
    }
}
