//! A growing circuit joined to one incremental solver.
//!
//! Invariant: values are those of the last model, and can be read until the next assertion.

use super::{Bit, Circuit, CnfSize, Encoder, Gate};
use crate::checkpoint::checkpoint;
use crate::halt::{Halt, Stop};
use crate::sat::{Literal, Solver};
use rustc_hash::FxHashMap;
use std::borrow::Cow;
use std::sync::LazyLock;

pub struct Session<'a> {
    /// Borrowed until the first new gate, so that rival solvers share one circuit.
    circuit: Cow<'a, Circuit>,
    encoder: Encoder,
    solver: Box<dyn Solver>,
    assumed: Vec<(Bit, Literal)>,
    gate_values: FxHashMap<usize, bool>,
}

impl<'a> Session<'a> {
    pub fn new(circuit: &'a Circuit, solver: Box<dyn Solver>, stop: &Stop) -> Self {
        let (assumed, gate_values) = Default::default();
        Session { circuit: Cow::Borrowed(circuit), encoder: Encoder::new(stop), solver, assumed, gate_values }
    }

    /// On a circuit that has no gates yet.
    pub fn empty(solver: Box<dyn Solver>, stop: &Stop) -> Self {
        static EMPTY: LazyLock<Circuit> = LazyLock::new(Circuit::default);
        Session::new(&EMPTY, solver, stop)
    }

    pub fn circuit(&mut self) -> &mut Circuit {
        self.circuit.to_mut()
    }

    pub fn size(&self) -> CnfSize {
        self.encoder.size()
    }

    pub fn assert(&mut self, bits: &[Bit]) -> Result<(), Halt> {
        self.encoder.assert(&self.circuit, bits, self.solver.as_mut())
    }

    /// Asserts that one of the bits holds, and makes no gate for that.
    pub fn assert_any(&mut self, bits: impl IntoIterator<Item = Bit>) -> Result<(), Halt> {
        let literals = bits.into_iter().map(|bit| self.encoder.literal(&self.circuit, bit, self.solver.as_mut()));
        let clause = literals.collect::<Result<Vec<Literal>, Halt>>()?;
        self.solver.add_clause(&clause);
        Ok(())
    }

    pub fn solve(&mut self, assumptions: &[Bit]) -> Result<bool, Halt> {
        self.assumed.clear();
        self.gate_values.clear();
        for &bit in assumptions {
            self.assumed.push((bit, self.encoder.literal(&self.circuit, bit, self.solver.as_mut())?));
        }
        let literals: Vec<Literal> = self.assumed.iter().map(|&(_, literal)| literal).collect();
        self.solver.solve(&literals)
    }

    /// The assumptions that the last refutation used.
    pub fn failed(&mut self) -> Vec<Bit> {
        self.assumed.iter().filter(|&&(_, literal)| self.solver.failed(literal)).map(|&(bit, _)| bit).collect()
    }

    /// An input that no clause mentions is false.
    pub fn value(&mut self, bit: Bit) -> bool {
        Reading {
            circuit: &self.circuit,
            encoder: &self.encoder,
            solver: self.solver.as_mut(),
            known: &mut self.gate_values,
        }
        .value(bit)
    }
}

struct Reading<'a> {
    circuit: &'a Circuit,
    encoder: &'a Encoder,
    solver: &'a mut dyn Solver,
    known: &'a mut FxHashMap<usize, bool>,
}

impl Reading<'_> {
    fn value(&mut self, bit: Bit) -> bool {
        checkpoint();
        let circuit = self.circuit;
        let plain = if circuit.gate(bit) == Gate::Input {
            self.encoder.variable(bit).is_some_and(|variable| self.solver.value(variable))
        } else if let Some(&value) = self.known.get(&bit.node()) {
            value
        } else {
            let value = circuit.evaluate(bit, |operand| self.value(operand));
            self.known.insert(bit.node(), value);
            value
        };
        plain != bit.is_negated()
    }
}
