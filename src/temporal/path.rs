//! Finite paths of a machine, on one incremental solver.
//!
//! Invariant: a latch is the copy of its function one state earlier, so what the first state fixes is folded
//! as far as it reaches, and only the gates that a question needs are copied.

use super::{Machine, Run};
use crate::circuit::{Bit, CnfSize, Gate, Session};
use crate::halt::{Halt, Poll, Stop};
use crate::sat::Solver;
use bitvec::vec::BitVec;
use itertools::Itertools;
use smallvec::SmallVec;

/// A latch that was never needed is copied through all earlier states at once, on as much stack as that takes.
const STACK_RESERVE: usize = 1 << 20;
const STACK_SEGMENT: usize = 32 << 20;

pub struct Path<'a> {
    machine: &'a Machine,
    pub(super) session: Session<'a>,
    /// For each state and node.
    copies: Vec<Vec<Option<Bit>>>,
    is_from_start: bool,
    stop: Stop,
    poll: Poll,
}

/// What a search looks for.
pub struct Targets {
    /// One of these is enough, and an earlier one is preferred.
    pub decisive: Vec<Bit>,
    /// Failing those, a path to each of these that is as near as the nearest.
    pub others: Vec<Bit>,
    /// How many of the decisive ones count in the last state; the rest are about the step out of a state.
    pub in_last_state: usize,
    /// Holds where any of them does.
    pub any: Bit,
}

/// What is known before a search: none of `bits` holds after fewer than `steps` steps.
///
/// The search asserts this unchecked, so a wrong claim removes paths.
#[derive(Clone, Copy, Default)]
pub struct RuledOut<'a> {
    pub bits: &'a [Bit],
    pub steps: usize,
}

impl<'a> Path<'a> {
    /// A path of one state, which is any state unless `is_from_start`.
    pub fn new(machine: &'a Machine, is_from_start: bool, solver: Box<dyn Solver>, stop: &Stop) -> Result<Self, Halt> {
        let mut path = Path {
            machine,
            session: Session::empty(solver, stop),
            copies: Vec::new(),
            is_from_start,
            stop: stop.clone(),
            poll: Poll::new(stop),
        };
        path.add_state()?;
        Ok(path)
    }

    pub fn size(&self) -> CnfSize {
        self.session.size()
    }

    fn add_state(&mut self) -> Result<(), Halt> {
        self.copies.push(vec![None; self.machine.circuit.node_count()]);
        self.assert(self.machine.background)
    }

    /// Of the last state.
    pub fn assert(&mut self, bit: Bit) -> Result<(), Halt> {
        let copy = self.last(bit)?;
        self.session.assert(&[copy])
    }

    pub fn grow(&mut self) -> Result<(), Halt> {
        self.stop.check()?;
        self.assert(self.machine.step)?;
        self.add_state()
    }

    pub(super) fn last(&mut self, bit: Bit) -> Result<Bit, Halt> {
        self.at(bit, self.copies.len() - 1)
    }

    /// Whether the bit can hold in the last state.
    pub fn can_hold(&mut self, bit: Bit) -> Result<bool, Halt> {
        let copy = self.last(bit)?;
        Ok(copy != Bit::FALSE && self.session.solve(&[copy])?)
    }

    fn at(&mut self, bit: Bit, state: usize) -> Result<Bit, Halt> {
        let copy = match self.copies[state][bit.node()] {
            Some(copy) => copy,
            None => self.copy(bit, state)?,
        };
        self.copies[state][bit.node()] = Some(copy);
        Ok(copy.negated_if(bit.is_negated()))
    }

    fn copy(&mut self, bit: Bit, state: usize) -> Result<Bit, Halt> {
        self.poll.tick()?;
        let machine = self.machine;
        let gate = machine.circuit.gate(bit);
        if let Some(latch) =
            machine.latch_index(bit).filter(|_| gate == Gate::Input).map(|index| machine.latches[index])
        {
            match (state, latch.initial) {
                (0, Some(value)) if self.is_from_start => return Ok(value.into()),
                (0, _) => {}
                _ => return stacker::maybe_grow(STACK_RESERVE, STACK_SEGMENT, || self.at(latch.next, state - 1)),
            }
        }
        let mut copies = SmallVec::<[Bit; 8]>::new();
        for &operand in machine.circuit.operands(bit) {
            let is_unselected = gate == Gate::Select && copies.len() % 2 == 1 && copies.last() == Some(&Bit::FALSE);
            copies.push(if is_unselected { Bit::FALSE } else { self.at(operand, state)? });
            if gate == Gate::And && copies.last() == Some(&Bit::FALSE) {
                return Ok(Bit::FALSE);
            }
        }
        Ok(self.session.circuit().rebuild(gate, &copies))
    }

    /// A path on which one of the bits holds in the last state.
    fn reach_any(&mut self, bits: &[Bit]) -> Result<Option<Run>, Halt> {
        let copies: Vec<Bit> = bits.iter().map(|&bit| self.last(bit)).try_collect()?;
        let any = self.session.circuit().any(copies);
        if any == Bit::FALSE || !self.session.solve(&[any])? {
            return Ok(None);
        }
        let mut chosen = |copies: &Vec<Option<Bit>>| -> BitVec {
            self.machine
                .choices
                .iter()
                .map(|choice| copies[choice.node()].is_some_and(|copy| self.session.value(copy)))
                .collect()
        };
        self.machine.replay(&self.copies.iter().map(&mut chosen).collect_vec(), &self.stop).map(Some)
    }

    /// The shortest paths to the targets, of at most `most` steps.
    /// A path to a decisive target comes last. `refuted` hears of each number of steps that is ruled out.
    pub fn shortest(
        &mut self,
        targets: &Targets,
        known: RuledOut,
        most: usize,
        refuted: &dyn Fn(usize),
    ) -> Result<Vec<Run>, Halt> {
        let (all, mut runs) = ([&targets.decisive[..], &targets.others].concat(), Vec::new());
        for steps in (0..=most).take_while(|_| targets.any != Bit::FALSE) {
            let mut open = if steps == most { all[..targets.in_last_state].to_vec() } else { all.clone() };
            open.retain(|bit| steps >= known.steps || !known.bits.contains(bit));
            while let Some(run) = self.reach_any(&open)? {
                let before = open.len();
                match targets.decisive.iter().position(|&bit| open.contains(&bit) && run.holds(bit, steps)) {
                    Some(best) => open = targets.decisive[..best].to_vec(),
                    None => open.retain(|&bit| !run.holds(bit, steps)),
                }
                if open.len() == before {
                    return Err(Halt::Internal("the solver's path reaches no target".to_owned()));
                }
                runs.push(run);
            }
            if !runs.is_empty() || steps == most {
                break;
            }
            refuted(steps);
            all.iter().try_for_each(|&bit| self.assert(!bit))?;
            self.grow()?;
        }
        Ok(runs)
    }
}
