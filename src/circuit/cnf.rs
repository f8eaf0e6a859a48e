//! Turns gates into clauses, a few at a time (after Plaisted and Greenbaum).
//!
//! A gate gets clauses only in the direction in which it is used. A gate with one user gets
//! no variable at all where it can be written into that user's clauses.
//!
//! Invariant: in every model of the clauses, the literal given for a bit implies that bit.
//! The converse need not hold, so read a model through its inputs.

use super::{Bit, Circuit, Gate};
use crate::checkpoint::checkpoint;
use crate::halt::{Halt, Poll, Stop};
use crate::sat::{Clauses, Literal};
use smallvec::SmallVec;

/// A conjunction is multiplied into a clause that has at most this many other literals.
const MAX_DISTRIBUTED_LITERALS: usize = 3;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct CnfSize {
    pub variables: usize,
    pub clauses: usize,
}

#[derive(Clone, Copy, Default)]
struct State {
    variable: Literal,
    /// Saturates: only "one" and "more" matter.
    users: u8,
    /// Whether the clauses exist for the gate, and for its negation.
    defined: [bool; 2],
    /// The value that a top-level assertion gave the gate.
    asserted: Option<bool>,
}

pub struct Encoder {
    states: Vec<State>,
    /// Bits that have a literal and still lack their clauses.
    undefined: Vec<Bit>,
    size: CnfSize,
    poll: Poll,
}

type Clause = SmallVec<[Literal; 8]>;

impl Encoder {
    pub fn new(stop: &Stop) -> Encoder {
        Encoder { states: Vec::new(), undefined: Vec::new(), size: CnfSize::default(), poll: Poll::new(stop) }
    }

    pub fn size(&self) -> CnfSize {
        self.size
    }

    /// The variable of an input, unless no clause has needed it.
    pub fn variable(&self, input: Bit) -> Option<Literal> {
        self.states.get(input.node()).map(|state| state.variable).filter(|&variable| variable != 0)
    }

    /// Adds clauses that make all of `roots` hold.
    pub fn assert(&mut self, circuit: &Circuit, roots: &[Bit], out: &mut dyn Clauses) -> Result<(), Halt> {
        let mut conjuncts = circuit.conjuncts(roots);
        self.count_users(circuit, &conjuncts);
        let mut pass = Pass { encoder: self, circuit, out };
        conjuncts.retain(|&bit| match pass.known(bit) {
            Some(true) => false,
            Some(false) => {
                pass.emit(&[]);
                false
            }
            None => {
                pass.encoder.states[bit.node()].asserted = Some(!bit.is_negated());
                true
            }
        });
        for bit in conjuncts {
            pass.expand(&[], bit);
            pass.finish()?;
        }
        Ok(())
    }

    /// A literal that implies `bit`, to be used as an assumption.
    pub fn literal(&mut self, circuit: &Circuit, bit: Bit, out: &mut dyn Clauses) -> Result<Literal, Halt> {
        if let Some(state) = self.states.get(bit.node()).filter(|state| state.defined[usize::from(bit.is_negated())]) {
            return Ok(if bit.is_negated() { -state.variable } else { state.variable });
        }
        self.count_users(circuit, &[bit]);
        let mut pass = Pass { encoder: self, circuit, out };
        let literal = pass.literal(bit);
        pass.finish()?;
        Ok(literal)
    }

    fn count_users(&mut self, circuit: &Circuit, roots: &[Bit]) {
        self.states.resize(circuit.node_count(), State::default());
        let mut pending: Vec<(Bit, u8)> = roots.iter().map(|&bit| (bit, 1)).collect();
        while let Some((bit, uses)) = pending.pop() {
            checkpoint();
            let users = &mut self.states[bit.node()].users;
            if *users == 0 {
                let selects = circuit.gate(bit) == Gate::Select;
                let operands = circuit.operands(bit).iter().enumerate();
                pending.extend(operands.map(|(index, &operand)| (operand, 1 + u8::from(selects && index % 2 == 0))));
            }
            *users = users.saturating_add(uses);
        }
    }
}

struct Pass<'a> {
    encoder: &'a mut Encoder,
    circuit: &'a Circuit,
    out: &'a mut dyn Clauses,
}

impl Pass<'_> {
    fn known(&self, bit: Bit) -> Option<bool> {
        let value = if bit.is_constant() { Some(true) } else { self.encoder.states[bit.node()].asserted };
        value.map(|value| value != bit.is_negated())
    }

    fn emit(&mut self, clause: &[Literal]) {
        self.encoder.size.clauses += 1;
        self.out.add_clause(clause);
    }

    fn literal(&mut self, bit: Bit) -> Literal {
        checkpoint();
        let state = &mut self.encoder.states[bit.node()];
        if state.variable == 0 {
            self.encoder.size.variables += 1;
            state.variable = self.encoder.size.variables as Literal;
        }
        let defined = &mut state.defined[usize::from(bit.is_negated())];
        if !std::mem::replace(defined, true) && self.circuit.gate(bit) != Gate::Input {
            self.encoder.undefined.push(bit);
        }
        if bit.is_negated() { -state.variable } else { state.variable }
    }

    fn finish(&mut self) -> Result<(), Halt> {
        self.encoder.poll.tick()?;
        while let Some(bit) = self.encoder.undefined.pop() {
            self.encoder.poll.tick()?;
            let literal = self.literal(bit);
            self.expand(&[-literal], bit);
        }
        Ok(())
    }

    /// Emits `prefix or bit`, spelling out the gate of `bit`.
    fn expand(&mut self, prefix: &[Literal], bit: Bit) {
        let operands = self.circuit.operands(bit);
        let negated = bit.is_negated();
        match self.circuit.gate(bit) {
            Gate::Input => {
                let mut clause = Clause::from_slice(prefix);
                clause.push(self.literal(bit));
                self.emit(&clause);
            }
            Gate::And if negated => self.clause(prefix, operands.iter().map(|&operand| !operand)),
            Gate::And => operands.iter().for_each(|&operand| self.clause(prefix, [operand])),
            Gate::Twin => self.clause(prefix, [operands[usize::from(negated)].negated_if(negated)]),
            Gate::Select => {
                for pair in operands.chunks(2) {
                    self.clause(prefix, [!pair[0], pair[1].negated_if(negated)]);
                }
                let is_exhaustive = operands.len() == 4 && operands[0] == !operands[2];
                if !negated && !is_exhaustive {
                    self.clause(prefix, operands.iter().copied().step_by(2));
                }
            }
        }
    }

    /// Emits `prefix or disjuncts`.
    fn clause(&mut self, prefix: &[Literal], disjuncts: impl IntoIterator<Item = Bit>) {
        let mut pending: SmallVec<[Bit; 8]> = disjuncts.into_iter().collect();
        let mut kept: SmallVec<[Bit; 8]> = SmallVec::new();
        let mut conjunction = None;
        while let Some(bit) = pending.pop() {
            match self.known(bit) {
                Some(true) => return,
                Some(false) => continue,
                None => {}
            }
            let state = self.encoder.states[bit.node()];
            let (operands, negated) = (self.circuit.operands(bit), bit.is_negated());
            match self.circuit.gate(bit) {
                Gate::Input => kept.push(bit),
                _ if state.users > 1 || state.variable != 0 => kept.push(bit),
                Gate::And if negated => pending.extend(operands.iter().map(|&operand| !operand)),
                Gate::Twin => pending.push(operands[usize::from(negated)].negated_if(negated)),
                Gate::And | Gate::Select => kept.extend(conjunction.replace(bit)),
            }
        }
        if prefix.len() + kept.len() > MAX_DISTRIBUTED_LITERALS {
            kept.extend(conjunction.take());
        }
        let mut clause = Clause::from_slice(prefix);
        clause.extend(kept.into_iter().rev().map(|bit| self.literal(bit)));
        match conjunction {
            Some(bit) => self.expand(&clause, bit),
            None => self.emit(&clause),
        }
    }
}
