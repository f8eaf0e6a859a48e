//! The gate factory: every gate is made, folded and shared here.
//!
//! Invariant: operands precede their gate, and no two gates have the same kind and operands.

use crate::checkpoint::checkpoint;
use hashbrown::HashTable;
use rustc_hash::FxBuildHasher;
use smallvec::SmallVec;
use std::hash::BuildHasher;
use std::ops::Not;

/// A gate or its negation, valid only in the [`Circuit`] that issued it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Bit(u32);

impl Bit {
    pub const TRUE: Bit = Bit(0);
    pub const FALSE: Bit = Bit(1);

    pub fn of_node(node: usize) -> Bit {
        Bit((node as u32) << 1)
    }

    pub fn node(self) -> usize {
        (self.0 >> 1) as usize
    }

    pub fn is_negated(self) -> bool {
        self.0 & 1 == 1
    }

    pub fn is_constant(self) -> bool {
        self.0 < 2
    }

    pub fn negated_if(self, negate: bool) -> Bit {
        Bit(self.0 ^ u32::from(negate))
    }
}

impl From<bool> for Bit {
    fn from(value: bool) -> Bit {
        Bit::FALSE.negated_if(value)
    }
}

impl Not for Bit {
    type Output = Bit;

    fn not(self) -> Bit {
        self.negated_if(true)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Gate {
    Input,
    /// All operands hold. With none, it is the constant true.
    And,
    /// Operands are pairs of a selector and a value, and at most one selector holds:
    /// the selected value, or false. Unlike an or of ands, it needs no inner variables.
    Select,
    /// Two operands of equal value: the first makes better clauses when the gate must hold,
    /// the second when it must fail.
    Twin,
}

#[derive(Clone, Copy, Debug)]
struct Node {
    gate: Gate,
    start: u32,
    end: u32,
}

#[derive(Clone, Debug)]
pub struct Circuit {
    nodes: Vec<Node>,
    operands: Vec<Bit>,
    /// Each gate's node and hash. Keeping the hash spares a cache miss per gate on growth.
    shared: HashTable<(u32, u32)>,
}

impl Default for Circuit {
    fn default() -> Circuit {
        let truth = Node { gate: Gate::And, start: 0, end: 0 };
        Circuit { nodes: vec![truth], operands: Vec::new(), shared: HashTable::new() }
    }
}

type Operands = SmallVec<[Bit; 16]>;

impl Circuit {
    pub fn node_count(&self) -> usize {
        self.nodes.len()
    }

    /// Nodes and wires together: a measure of memory.
    pub fn size(&self) -> usize {
        self.nodes.len() + self.operands.len()
    }

    pub fn gate(&self, bit: Bit) -> Gate {
        self.nodes[bit.node()].gate
    }

    pub fn operands(&self, bit: Bit) -> &[Bit] {
        let node = self.nodes[bit.node()];
        &self.operands[node.start as usize..node.end as usize]
    }

    pub fn input(&mut self) -> Bit {
        checkpoint();
        self.nodes.push(Node { gate: Gate::Input, start: 0, end: 0 });
        Bit::of_node(self.nodes.len() - 1)
    }

    fn share(&mut self, gate: Gate, operands: &[Bit]) -> Bit {
        checkpoint();
        let widen = |hash: u32| u64::from(hash) << 32 | u64::from(hash);
        let hash = FxBuildHasher.hash_one((gate, operands)) as u32;
        let same = |&(node, other): &(u32, u32)| {
            let bit = Bit::of_node(node as usize);
            other == hash && self.gate(bit) == gate && self.operands(bit) == operands
        };
        if let Some(&(node, _)) = self.shared.find(widen(hash), same) {
            return Bit::of_node(node as usize);
        }
        let start = self.operands.len() as u32;
        self.operands.extend_from_slice(operands);
        self.nodes.push(Node { gate, start, end: self.operands.len() as u32 });
        let node = self.nodes.len() - 1;
        self.shared.insert_unique(widen(hash), (node as u32, hash), |&(_, hash)| {
            checkpoint();
            widen(hash)
        });
        Bit::of_node(node)
    }

    pub fn and(&mut self, a: Bit, b: Bit) -> Bit {
        let (low, high) = (a.min(b), a.max(b));
        if low == Bit::TRUE || low == high {
            return high;
        }
        if low == Bit::FALSE || low == !high {
            return Bit::FALSE;
        }
        if self.gate(high) == Gate::And {
            let inner = self.operands(high);
            if inner.binary_search(&!low).is_ok() {
                return if high.is_negated() { low } else { Bit::FALSE };
            }
            if !high.is_negated() && inner.binary_search(&low).is_ok() {
                return high;
            }
        }
        self.share(Gate::And, &[low, high])
    }

    pub fn or(&mut self, a: Bit, b: Bit) -> Bit {
        !self.and(!a, !b)
    }

    pub fn implies(&mut self, a: Bit, b: Bit) -> Bit {
        !self.and(a, !b)
    }

    pub fn all(&mut self, bits: impl IntoIterator<Item = Bit>) -> Bit {
        let mut operands = Operands::new();
        for bit in bits {
            match bit {
                Bit::TRUE => {}
                Bit::FALSE => return Bit::FALSE,
                _ => operands.push(bit),
            }
        }
        operands.sort_unstable();
        operands.dedup();
        match operands[..] {
            [] => Bit::TRUE,
            [only] => only,
            [a, b] => self.and(a, b),
            _ if operands.windows(2).any(|pair| pair[0] == !pair[1]) => Bit::FALSE,
            _ => self.share(Gate::And, &operands),
        }
    }

    pub fn any(&mut self, bits: impl IntoIterator<Item = Bit>) -> Bit {
        !self.all(bits.into_iter().map(Bit::not))
    }

    pub fn ite(&mut self, condition: Bit, then: Bit, otherwise: Bit) -> Bit {
        if condition.is_negated() {
            return self.ite(!condition, otherwise, then);
        }
        if condition == Bit::TRUE || then == otherwise {
            then
        } else if then == Bit::TRUE || then == condition {
            self.or(condition, otherwise)
        } else if then == Bit::FALSE || then == !condition {
            self.and(!condition, otherwise)
        } else if otherwise == Bit::TRUE || otherwise == !condition {
            self.or(!condition, then)
        } else if otherwise == Bit::FALSE || otherwise == condition {
            self.and(condition, then)
        } else {
            let flip = then.is_negated();
            let operands = [condition, then.negated_if(flip), !condition, otherwise.negated_if(flip)];
            self.share(Gate::Select, &operands).negated_if(flip)
        }
    }

    pub fn iff(&mut self, a: Bit, b: Bit) -> Bit {
        let (low, high) = (a.min(b), a.max(b));
        self.ite(low, high, !high)
    }

    pub fn xor(&mut self, a: Bit, b: Bit) -> Bit {
        !self.iff(a, b)
    }

    /// The value beside the selector that holds. The caller's constraints must let at most one hold.
    pub fn select(&mut self, pairs: impl IntoIterator<Item = (Bit, Bit)>) -> Bit {
        let mut operands = Operands::new();
        for (selector, value) in pairs {
            if selector == Bit::TRUE {
                return value;
            }
            if selector != Bit::FALSE && value != Bit::FALSE {
                operands.extend([selector, value]);
            }
        }
        match operands[..] {
            [] => Bit::FALSE,
            [first, then, second, otherwise] if first == !second => self.ite(first, then, otherwise),
            [_, value, ..] if operands.chunks(2).all(|pair| pair[1] == value) => {
                let selected = self.any(operands.iter().copied().step_by(2));
                self.and(selected, value)
            }
            _ => self.share(Gate::Select, &operands),
        }
    }

    /// One value in two forms, which the caller's constraints must keep equal. See [`Gate::Twin`].
    pub fn twin(&mut self, to_hold: Bit, to_fail: Bit) -> Bit {
        let is_simple = |bit: Bit| bit.is_constant() || self.gate(bit) == Gate::Input;
        if is_simple(to_hold) || to_hold == to_fail {
            to_hold
        } else if is_simple(to_fail) {
            to_fail
        } else {
            self.share(Gate::Twin, &[to_hold, to_fail])
        }
    }

    /// The value of a gate that is no input, given the values of its operands.
    pub fn evaluate(&self, gate: Bit, mut value: impl FnMut(Bit) -> bool) -> bool {
        let operands = self.operands(gate);
        match self.gate(gate) {
            Gate::Select => operands.chunks(2).any(|pair| value(pair[0]) && value(pair[1])),
            Gate::Twin => value(operands[0]),
            Gate::And | Gate::Input => operands.iter().all(|&operand| value(operand)),
        }
    }

    /// A gate of the given kind over other operands, folded anew.
    pub fn rebuild(&mut self, gate: Gate, operands: &[Bit]) -> Bit {
        match gate {
            Gate::Input => self.input(),
            Gate::And => self.all(operands.iter().copied()),
            Gate::Select => self.select(operands.chunks(2).map(|pair| (pair[0], pair[1]))),
            Gate::Twin => self.twin(operands[0], operands[1]),
        }
    }

    /// The bits that hold exactly when all of `roots` do, with no conjunction among them.
    pub fn conjuncts(&self, roots: &[Bit]) -> Vec<Bit> {
        let mut seen = rustc_hash::FxHashSet::default();
        let mut pending: Vec<Bit> = roots.iter().rev().copied().collect();
        let mut found = Vec::new();
        while let Some(bit) = pending.pop() {
            checkpoint();
            if !seen.insert(bit) {
                continue;
            }
            match (self.gate(bit), bit.is_negated()) {
                (Gate::And, false) => pending.extend(self.operands(bit).iter().rev()),
                (Gate::Twin, negated) => pending.push(self.operands(bit)[usize::from(negated)].negated_if(negated)),
                _ => found.push(bit),
            }
        }
        found
    }
}
