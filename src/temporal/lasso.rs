//! The search for a lasso, one length after another on one incremental solver.
//!
//! A lasso of `length` states has one more state at its end, which must equal the start of the
//! loop. When the lasso grows, that state becomes an ordinary one, so each step is encoded once.
//!
//! Invariant: what is asserted holds for every length from the current one on. Only the closing
//! of the loop is assumed.

use super::System;
use super::unroll::Unrolling;
use crate::circuit::{Bit, CnfSize, Session};
use crate::halt::{Halt, Poll, Stop};
use crate::sat::Solver;
use bitvec::vec::BitVec;
use itertools::Itertools;

/// The observed bits in each state. After the last state comes the one at `loop_start`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Lasso {
    pub states: Vec<BitVec>,
    pub loop_start: usize,
}

impl Lasso {
    /// The same infinite trace, written with at least `length` states.
    pub fn unrolled_to(mut self, length: usize) -> Lasso {
        while self.states.len() < length {
            self.states.push(self.states[self.loop_start].clone());
            self.loop_start += 1;
        }
        self
    }
}

pub struct LassoSearch<'a> {
    system: &'a System,
    session: Session<'a>,
    unrolling: Unrolling<'a>,
    length: usize,
    /// For each number of states and each fairness condition, whether the loop has met it by then.
    met: Vec<Vec<Bit>>,
    /// Assumed to make the states so far a lasso; a static system needs nothing.
    closing: Option<Bit>,
    poll: Poll,
    /// Never due: for the single bits that a caller asks for.
    idle_poll: Poll,
}

impl<'a> LassoSearch<'a> {
    /// Starts at a length of one.
    pub fn new(system: &'a System, solver: Box<dyn Solver>, stop: &Stop) -> Result<Self, Halt> {
        let mut search = LassoSearch {
            system,
            session: Session::new(&system.circuit, solver, stop),
            unrolling: Unrolling::new(system),
            length: 0,
            met: vec![vec![Bit::FALSE; system.fairness.len()]],
            closing: None,
            poll: Poll::new(stop),
            idle_poll: Poll::new(&Stop::default()),
        };
        if system.is_static() {
            search.length = 1;
            search.session.assert(&system.initial)?;
        } else {
            let initial: Vec<Bit> = system.initial.iter().map(|&bit| search.copy(bit, 0, 0)).try_collect()?;
            search.session.assert(&initial)?;
            search.grow()?;
        }
        Ok(search)
    }

    pub fn size(&self) -> CnfSize {
        self.session.size()
    }

    pub fn length(&self) -> usize {
        self.length
    }

    pub fn session(&mut self) -> &mut Session<'a> {
        &mut self.session
    }

    /// A bit of the system at a step.
    pub fn at(&mut self, bit: Bit, step: usize) -> Bit {
        if self.system.is_static() {
            return bit;
        }
        self.unrolling.copy(self.session.circuit(), bit, step, 0, &mut self.idle_poll).expect("nothing stops this copy")
    }

    /// The observed bit with this index, at a step.
    pub fn observed(&mut self, cell: usize, step: usize) -> Bit {
        self.at(self.system.observed[cell], step)
    }

    /// Adds states, unless that makes more than `most` or the system is static. Says whether it did.
    pub fn grow_to(&mut self, length: usize, most: usize) -> Result<bool, Halt> {
        let can_grow = length <= most && !self.system.is_static();
        while can_grow && self.length < length {
            self.grow()?;
        }
        Ok(can_grow)
    }

    fn copy(&mut self, bit: Bit, step: usize, lap: u32) -> Result<Bit, Halt> {
        self.poll.tick()?;
        if self.system.is_static() {
            return Ok(bit);
        }
        self.unrolling.copy(self.session.circuit(), bit, step, lap, &mut self.poll)
    }

    pub fn in_loop(&mut self, step: usize) -> Bit {
        if self.system.is_static() { Bit::TRUE } else { self.unrolling.in_loop(self.session.circuit(), step) }
    }

    /// Adds one state.
    pub fn grow(&mut self) -> Result<(), Halt> {
        self.poll.tick()?;
        let system = self.system;
        let step = self.length;
        let inside = self.in_loop(step);
        let was_inside = if step == 0 { Bit::FALSE } else { self.in_loop(step - 1) };
        let mut facts = vec![self.session.circuit().implies(was_inside, inside)];
        for &invariant in &system.invariants {
            facts.push(self.copy(invariant, step, 0)?);
            if !system.timeline.timing(invariant).looks_ahead {
                facts.push(self.copy(invariant, step + 1, 0)?);
            }
            for lap in 1..=self.unrolling.last_lap(invariant) {
                let holds = self.copy(invariant, step, lap)?;
                facts.push(self.session.circuit().implies(inside, holds));
            }
        }
        let starts_here = self.session.circuit().and(inside, !was_inside);
        let is_start = self.equals_loop_start(step, 0)?;
        facts.push(self.session.circuit().implies(starts_here, is_start));

        let mut met = self.met[step].clone();
        for (met, &condition) in met.iter_mut().zip(&system.fairness) {
            let holds = self.copy(condition, step, u32::MAX)?;
            let circuit = self.session.circuit();
            let counts = circuit.and(inside, holds);
            *met = circuit.or(*met, counts);
        }
        let returns = self.equals_loop_start(step + 1, 1)?;
        let circuit = self.session.circuit();
        let (closing, closed) = (circuit.input(), circuit.all(met.iter().copied().chain([inside, returns])));
        facts.push(circuit.implies(closing, closed));
        self.closing = Some(closing);
        self.met.push(met);
        self.length += 1;
        self.session.assert(&facts)
    }

    /// The state at `step` equals the start of the loop, `laps_on` laps later.
    fn equals_loop_start(&mut self, step: usize, laps_on: u32) -> Result<Bit, Halt> {
        let mut equalities = Vec::new();
        for &latch in &self.system.latches {
            let last = self.unrolling.last_lap(latch);
            for lap in last.min(1 - laps_on)..=last {
                let here = self.copy(latch, step, lap)?;
                let circuit = self.session.circuit();
                let start = self.unrolling.at_loop_start(circuit, latch, last.min(lap + laps_on));
                equalities.push(circuit.iff(here, start));
            }
        }
        Ok(self.session.circuit().all(equalities))
    }

    /// A lasso of the current length in which the assumptions hold.
    pub fn solve(&mut self, assumptions: &[Bit]) -> Result<Option<Lasso>, Halt> {
        if !self.session.solve(&[self.closing.as_slice(), assumptions].concat())? {
            return Ok(None);
        }
        let mut lasso = Lasso { states: Vec::new(), loop_start: 0 };
        for step in 0..self.length {
            let values = self.system.observed.iter().map(|&bit| {
                let copy = self.copy(bit, step, 0)?;
                Ok(self.session.value(copy))
            });
            lasso.states.push(values.collect::<Result<_, Halt>>()?);
            let inside = self.in_loop(step);
            lasso.loop_start += usize::from(!self.session.value(inside));
        }
        Ok(Some(lasso))
    }

    /// The shortest lasso of `least` to `most` states. `refuted` hears of each length ruled out.
    ///
    /// A short lasso unrolls into a longer one, so the search starts from one state whatever
    /// `least` is. It asserts what holds of shortest lassos only: the search is spent afterwards.
    pub fn shortest(&mut self, least: usize, most: usize, refuted: &dyn Fn(usize)) -> Result<Option<Lasso>, Halt> {
        let mut unreached = self.system.goals.clone();
        loop {
            self.refute_on_prefix(&mut unreached)?;
            if let Some(mut lasso) = self.solve(&[])? {
                for length in lasso.states.len() + 1..=least {
                    self.poll.tick()?;
                    lasso = lasso.unrolled_to(length);
                }
                return Ok(Some(lasso));
            }
            let Some(closing) = self.closing.filter(|_| self.length < most) else { return Ok(None) };
            refuted(self.length);
            self.session.assert(&[!closing])?;
            self.forbid_stutter(self.length - 1)?;
            self.grow()?;
        }
    }

    /// Shows that a goal cannot hold at the last step of any path, loop or no loop. That is an
    /// easier question, and its answer helps at every later length.
    fn refute_on_prefix(&mut self, unreached: &mut Vec<Bit>) -> Result<(), Halt> {
        for goal in std::mem::take(unreached) {
            let reached = self.copy(goal, self.length - 1, 0)?;
            if !self.session.solve(&[reached])? {
                self.session.assert(&[!reached])?;
                unreached.push(goal);
            }
        }
        Ok(())
    }

    /// A step that changes no latch and meets no new fairness condition can be cut out,
    /// so a shortest lasso has none but its last, and its first if an initial condition reads that.
    fn forbid_stutter(&mut self, step: usize) -> Result<(), Halt> {
        if step == 0 && self.system.initial.iter().any(|&bit| self.system.timeline.timing(bit).looks_ahead) {
            return Ok(());
        }
        let mut pairs: Vec<_> = self.met[step].iter().copied().zip(self.met[step + 1].iter().copied()).collect();
        for &latch in &self.system.latches {
            for lap in 0..=self.unrolling.last_lap(latch) {
                pairs.push((self.copy(latch, step, lap)?, self.copy(latch, step + 1, lap)?));
            }
        }
        let circuit = self.session.circuit();
        let changes: Vec<Bit> = pairs.into_iter().map(|(before, after)| circuit.xor(before, after)).collect();
        let changed = circuit.any(changes);
        self.session.assert(&[changed])
    }
}
