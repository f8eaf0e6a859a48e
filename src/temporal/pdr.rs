//! Property-directed reachability (Bradley's IC3, in the form of Eén, Mishchenko and Brayton).
//!
//! A lemma is the denial of a cube of latch values. Frame `k` is the lemmas of level `k` and above.
//!
//! Invariant: frame `k` holds in every state that is at most `k` steps from the start, and one step from it leads into frame `k + 1`.

use super::{Machine, Run};
use crate::circuit::{Bit, Gate, Session};
use crate::halt::{Halt, Stop};
use crate::sat::Backend;
use bitvec::vec::BitVec;
use itertools::Itertools;
use rustc_hash::FxHashSet;
use std::cmp::Reverse;
use std::collections::BinaryHeap;

/// Each query leaves a dead variable behind, so the solver is replaced after this many.
const QUERIES_PER_SOLVER: usize = 2_000;

/// Latches or their negations, ascending.
pub type Cube = Vec<Bit>;

pub enum Outcome {
    /// The lemmas of an inductive invariant.
    Unreachable(Vec<Cube>),
    Reached(Run),
}

/// States that lead to the bad ones, by these choices and then as their successor does.
struct Obligation {
    cube: Cube,
    choices: BitVec,
    successor: Option<usize>,
}

pub struct Pdr<'a> {
    machine: &'a Machine,
    backend: Backend,
    stop: &'a Stop,
    pace: &'a dyn Fn(),
    session: Session<'a>,
    queries: usize,
    /// For each level, the input that puts its frame in force. Level 0, the start, is assumed instead.
    switches: Vec<Bit>,
    lemmas: Vec<Vec<Cube>>,
    /// The switch of the last query's own clause.
    spent: Option<Bit>,
    /// By node: how often a latch was in a recent lemma.
    activity: Vec<f64>,
    /// By node: whether it bears on the question. The solver is spared the other latches.
    is_relevant: BitVec,
}

fn subsumes(small: &[Bit], large: &[Bit]) -> bool {
    let mut rest = large.iter();
    small.len() <= large.len() && small.iter().all(|bit| rest.find(|other| *other >= bit) == Some(bit))
}

impl<'a> Pdr<'a> {
    /// `pace` is called between queries, and may pause.
    pub fn new(machine: &'a Machine, backend: Backend, stop: &'a Stop, pace: &'a dyn Fn()) -> Result<Self, Halt> {
        let (session, activity) = (Session::empty(backend.start(stop), stop), vec![0.0; machine.circuit.node_count()]);
        let mut pdr = Pdr {
            machine,
            backend,
            stop,
            pace,
            session,
            queries: 0,
            switches: Vec::new(),
            lemmas: vec![Vec::new(); 2],
            spent: None,
            activity,
            is_relevant: BitVec::repeat(false, machine.circuit.node_count()),
        };
        pdr.renew_solver()?;
        Ok(pdr)
    }

    fn renew_solver(&mut self) -> Result<(), Halt> {
        let machine = self.machine;
        self.session = Session::new(&machine.circuit, self.backend.start(self.stop), self.stop);
        (self.queries, self.spent, self.switches) = (0, None, Vec::new());
        self.session.assert(&[machine.background])?;
        for level in 0..self.lemmas.len() {
            self.add_switch()?;
            for cube in &self.lemmas[level] {
                self.stop.check()?;
                self.session.assert_any(cube.iter().map(|&bit| !bit).chain([!self.switches[level]]))?;
            }
        }
        Ok(())
    }

    fn add_switch(&mut self) -> Result<(), Halt> {
        let switch = self.session.circuit().input();
        self.switches.last().map_or(Ok(()), |&lower| self.session.assert_any([!lower, switch]))?;
        self.switches.push(switch);
        Ok(())
    }

    fn top(&self) -> usize {
        self.lemmas.len() - 1
    }

    fn next(&self, bit: Bit) -> Bit {
        self.machine.latches[self.machine.latch_index(bit).expect("a cube has only latches")]
            .next
            .negated_if(bit.is_negated())
    }

    fn excludes_start(&self, bit: Bit) -> bool {
        self.machine.latch_index(bit).and_then(|index| self.machine.latches[index].initial) == Some(bit.is_negated())
    }

    /// Whether the assumptions can hold in a frame, outside a cube.
    fn solve(&mut self, level: usize, outside: Option<&[Bit]>, assumptions: &[Bit]) -> Result<bool, Halt> {
        (self.pace)();
        self.queries += 1;
        if self.queries > QUERIES_PER_SOLVER {
            self.renew_solver()?;
        }
        self.spent.take().map_or(Ok(()), |switch| self.session.assert_any([!switch]))?;
        if let Some(cube) = outside {
            let switch = *self.spent.insert(self.session.circuit().input());
            self.session.assert_any(cube.iter().map(|&bit| !bit).chain([!switch]))?;
        }
        let frame = match level.checked_sub(1) {
            Some(lower) => vec![self.switches[level], !self.switches[lower]],
            None => self
                .machine
                .latches
                .iter()
                .filter(|latch| self.is_relevant[latch.now.node()])
                .filter_map(|latch| Some(latch.now.negated_if(!latch.initial?)))
                .collect(),
        };
        self.session.solve(&[&frame, self.spent.as_slice(), assumptions].concat())
    }

    /// The part of the cube that no step from the frame below `level` enters, or `None` if a step enters the cube.
    fn blocked_part(&mut self, cube: &[Bit], level: usize) -> Result<Option<Cube>, Halt> {
        let likeliest_first = cube.iter().sorted_by(|a, b| self.activity[b.node()].total_cmp(&self.activity[a.node()]));
        let goals = [self.machine.step].into_iter().chain(likeliest_first.map(|&bit| self.next(bit))).collect_vec();
        if self.solve(level - 1, Some(cube), &goals)? {
            return Ok(None);
        }
        let needed = self.session.failed();
        let part = cube.iter().copied().filter(|&bit| needed.contains(&self.next(bit))).collect();
        Ok(Some(self.off_start(part, cube.iter().copied())))
    }

    /// Adds one of `spare` if that is needed to keep the cube clear of the start.
    fn off_start(&self, mut cube: Cube, mut spare: impl Iterator<Item = Bit>) -> Cube {
        if !self.is_off_start(&cube) {
            cube.extend(spare.find(|&bit| self.excludes_start(bit)));
        }
        cube.sort_unstable();
        cube
    }

    /// The latches that make the goals hold in the solver's model, given its choices.
    fn justify(&mut self, goals: Vec<Bit>) -> Cube {
        let (machine, mut pending, mut seen, mut cube) = (self.machine, goals, FxHashSet::default(), Vec::new());
        while let Some(bit) = pending.pop() {
            if !seen.insert(bit.node()) {
                continue;
            }
            let (holds, operands) = (self.session.value(Bit::of_node(bit.node())), machine.circuit.operands(bit));
            let mut one_false = |bits: &[Bit]| {
                let is_free = |bit: &Bit| {
                    seen.contains(&bit.node())
                        || machine.circuit.gate(*bit) == Gate::Input && machine.latch_index(*bit).is_none()
                };
                bits.iter().copied().filter(|&bit| !self.session.value(bit)).find_or_first(is_free)
            };
            match machine.circuit.gate(bit) {
                Gate::Input => {
                    cube.extend(machine.latch_index(bit).map(|_| Bit::of_node(bit.node()).negated_if(!holds)))
                }
                Gate::And if holds => pending.extend(operands),
                Gate::And => pending.extend(one_false(operands)),
                Gate::Twin => pending.push(operands[0]),
                Gate::Select => match operands.chunks(2).find(|pair| one_false(&pair[..1]).is_none()) {
                    Some(selected) => pending.extend(selected),
                    None => pending.extend(operands.chunks(2).filter_map(one_false)),
                },
            }
        }
        if self.is_off_start(&cube) {
            return self.off_start(cube, [].into_iter());
        }
        let state = machine
            .latches
            .iter()
            .filter(|latch| self.is_relevant[latch.now.node()])
            .map(|latch| latch.now.negated_if(!self.session.value(latch.now)))
            .collect_vec();
        self.off_start(cube, state.into_iter())
    }

    fn is_off_start(&self, cube: &[Bit]) -> bool {
        cube.iter().any(|&bit| self.excludes_start(bit))
    }

    /// Drops the literals that a blocked cube can do without, the least used first. Blocking the states that
    /// stand in the way as well (counterexamples to generalization) costs more than it saves on protocols.
    fn generalize(&mut self, mut cube: Cube, level: usize) -> Result<Cube, Halt> {
        for bit in
            cube.clone().into_iter().sorted_by(|a, b| self.activity[a.node()].total_cmp(&self.activity[b.node()]))
        {
            let smaller = cube.iter().copied().filter(|&other| other != bit).collect_vec();
            if smaller.len() < cube.len() && self.is_off_start(&smaller) {
                cube = self.blocked_part(&smaller, level)?.unwrap_or(cube);
            }
        }
        Ok(cube)
    }

    /// Makes a lemma of a cube that is blocked at `level`, and returns the highest level at which it holds.
    fn learn(&mut self, cube: Cube, mut level: usize) -> Result<usize, Halt> {
        let mut cube = self.generalize(cube, level)?;
        while level < self.top()
            && let Some(part) = self.blocked_part(&cube, level + 1)?
        {
            (cube, level) = (part, level + 1);
        }
        self.machine.latches.iter().for_each(|latch| self.activity[latch.now.node()] *= 0.99);
        cube.iter().for_each(|bit| self.activity[bit.node()] += 1.0);
        self.add_lemma(cube, level)?;
        Ok(level)
    }

    fn add_lemma(&mut self, cube: Cube, level: usize) -> Result<(), Halt> {
        self.lemmas[..=level].iter_mut().for_each(|lemmas| lemmas.retain(|other| !subsumes(&cube, other)));
        self.session.assert_any(cube.iter().map(|&bit| !bit).chain([!self.switches[level]]))?;
        self.lemmas[level].push(cube);
        Ok(())
    }

    fn obligation(&mut self, cube: Cube, successor: Option<usize>) -> Obligation {
        Obligation {
            cube,
            choices: self.machine.choices.iter().map(|&choice| self.session.value(choice)).collect(),
            successor,
        }
    }

    /// Blocks the states in the top frame, or finds a path to them.
    fn block(&mut self, first: Obligation) -> Result<Option<Run>, Halt> {
        let (mut obligations, mut queue) = (vec![first], BinaryHeap::from([(Reverse(self.top()), 0)]));
        while let Some((Reverse(level), index)) = queue.pop() {
            self.stop.check()?;
            let cube = obligations[index].cube.clone();
            if level == 0 || !self.is_off_start(&cube) {
                let path = std::iter::successors(Some(index), |&index| obligations[index].successor);
                let choices = path.map(|index| obligations[index].choices.clone()).collect_vec();
                return self.machine.replay(&choices, self.stop).map(Some);
            }
            let known =
                (level..=self.top()).rfind(|&level| self.lemmas[level].iter().any(|lemma| subsumes(lemma, &cube)));
            let blocked = match known {
                Some(level) => Some(level),
                None => self.blocked_part(&cube, level)?.map(|part| self.learn(part, level)).transpose()?,
            };
            if let Some(blocked) = blocked {
                queue.extend((blocked < self.top()).then_some((Reverse(blocked + 1), index)));
            } else {
                let earlier = self.justify(cube.iter().map(|&bit| self.next(bit)).chain([self.machine.step]).collect());
                queue.extend([(Reverse(level), index), (Reverse(level - 1), obligations.len())]);
                obligations.push(self.obligation(earlier, Some(index)));
            }
        }
        Ok(None)
    }

    /// Adds a frame, and moves up the lemmas that can be. Returns an invariant if two frames become one.
    fn advance(&mut self) -> Result<Option<Vec<Cube>>, Halt> {
        self.lemmas.push(Vec::new());
        self.add_switch()?;
        for level in 1..self.top() {
            self.stop.check()?;
            for cube in self.lemmas[level].clone() {
                if self.lemmas[level].contains(&cube)
                    && let Some(part) = self.blocked_part(&cube, level + 1)?
                {
                    self.add_lemma(part, level + 1)?;
                }
            }
            if self.lemmas[level].is_empty() {
                return Ok(Some(self.lemmas[level..].concat()));
            }
        }
        Ok(None)
    }

    pub fn settle(mut self, bad: Bit) -> Result<Outcome, Halt> {
        let mut pending = vec![bad, self.machine.step, self.machine.background];
        while let Some(bit) = pending.pop() {
            if !self.is_relevant.replace(bit.node(), true) {
                pending.extend(
                    self.machine
                        .circuit
                        .operands(bit)
                        .iter()
                        .copied()
                        .chain(self.machine.latch_index(bit).map(|_| self.next(bit))),
                );
            }
        }
        loop {
            while self.solve(self.top(), None, &[bad])? {
                let cube = self.justify(vec![bad]);
                let first = self.obligation(cube, None);
                if let Some(run) = self.block(first)? {
                    return Ok(Outcome::Reached(run));
                }
            }
            if let Some(lemmas) = self.advance()? {
                return Ok(Outcome::Unreachable(lemmas));
            }
        }
    }
}
