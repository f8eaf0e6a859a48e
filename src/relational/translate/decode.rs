//! Reads a lasso of bits back as relations, and writes relations as bits.
//!
//! Invariant: cell `i` of the decoder is observed bit `i` of the system.

use super::words::StoredRow;
use super::{IntegerAtoms, Matrix};
use crate::checkpoint::checkpoint;
use crate::circuit::{Bit, Circuit};
use crate::halt::Halt;
use crate::relational::{Atom, Element, Problem, Relation, Trace, Tuples};
use crate::source::Diagnostic;
use crate::temporal::Lasso;
use bitvec::slice::BitSlice;
use bitvec::vec::BitVec;
use rustc_hash::FxHashMap;
use std::ops::Range;

/// The tuples that one relation may hold.
struct Candidates {
    arity: usize,
    /// If not 0, each candidate lacks its last column, and a word this wide follows its cell.
    word_width: usize,
    elements: Vec<Element>,
    cells: Range<usize>,
}

impl Candidates {
    fn decode(&self, state: &BitSlice) -> Tuples {
        checkpoint();
        let (state, stride) = (&state[self.cells.clone()], 1 + self.word_width);
        let (listed, mut tuples) = (self.arity - usize::from(self.word_width > 0), Vec::new());
        for cell in state.iter_ones().filter(|cell| cell % stride == 0) {
            tuples.extend(&self.elements[cell / stride * listed..][..listed]);
            if let Some((sign, digits)) = state[cell + 1..cell + stride].split_last() {
                let value = digits.iter().rfold(-i64::from(*sign), |value, digit| 2 * value + i64::from(*digit));
                tuples.push(Element::integer(value));
            }
        }
        Tuples::new(self.arity, tuples)
    }

    fn encode(&self, value: &Tuples, state: &mut BitVec) {
        let listed = self.arity - usize::from(self.word_width > 0);
        for (candidate, cell) in self.cells.clone().step_by(1 + self.word_width).enumerate() {
            let Some(tuple) = value.starting_with(&self.elements[candidate * listed..][..listed]).next() else {
                continue;
            };
            state.set(cell, true);
            let word = tuple[self.arity - 1].as_integer().unwrap_or_default();
            (0..self.word_width).for_each(|digit| state.set(cell + 1 + digit, word >> digit & 1 == 1));
        }
    }
}

pub struct Decoder {
    relations: Vec<Candidates>,
}

fn elements<'a>(
    relation: &Relation,
    atoms: impl Iterator<Item = &'a Atom>,
    integers: &IntegerAtoms,
) -> Result<Vec<Element>, Diagnostic> {
    atoms.map(|&atom| integers.element(atom)).collect::<Option<_>>().ok_or_else(|| {
        Diagnostic::error(format!("`{}` ranges over results that are too many to list", relation.name))
            .at(relation.span)
            .help("declare it over `Int`, and raise the bitwidth")
    })
}

impl Decoder {
    /// Also returns the bits to observe.
    pub(super) fn new(
        problem: &Problem,
        circuit: &mut Circuit,
        matrices: &[&Matrix],
        words: &FxHashMap<usize, Vec<StoredRow>>,
        integers: &IntegerAtoms,
    ) -> Result<(Decoder, Vec<Bit>), Halt> {
        let (mut relations, mut observed) = (Vec::new(), Vec::new());
        for (index, (relation, matrix)) in problem.relations.iter().zip(matrices).enumerate() {
            let start = observed.len();
            let (word_width, elements) = if let Some(rows) = words.get(&index) {
                // The word of an absent row reads as 0, so that it cannot make two instances differ.
                rows.iter().for_each(|(_, bits)| observed.extend(bits.iter().map(|&bit| circuit.and(bits[0], bit))));
                (problem.universe.bitwidth as usize, elements(relation, rows.iter().flat_map(|row| &row.0), integers)?)
            } else {
                observed.extend(matrix.bits());
                (0, elements(relation, matrix.cells().flat_map(|(tuple, _)| tuple), integers)?)
            };
            relations.push(Candidates { arity: matrix.arity(), word_width, elements, cells: start..observed.len() });
        }
        Ok((Decoder { relations }, observed))
    }

    /// The observed bits of the relation with this index.
    pub fn cells(&self, relation: usize) -> Range<usize> {
        self.relations[relation].cells.clone()
    }

    /// For each tuple that a relation may hold: its cell, then those of its word, if it has one.
    pub fn tuples(&self, relation: usize) -> impl Iterator<Item = Range<usize>> + use<> {
        let stride = 1 + self.relations[relation].word_width;
        self.cells(relation).step_by(stride).map(move |cell| cell..cell + stride)
    }

    /// A trace of the same problem, in the cells of this translation. Two translations of one problem need not
    /// have the same cells.
    pub fn encode(&self, trace: &Trace) -> Lasso {
        let cells = self.relations.last().map_or(0, |relation| relation.cells.end);
        let states = trace.states.iter().map(|values| {
            let mut state = BitVec::repeat(false, cells);
            self.relations.iter().zip(values).for_each(|(relation, value)| relation.encode(value, &mut state));
            state
        });
        Lasso { states: states.collect(), loop_start: trace.loop_start }
    }

    pub fn decode(&self, lasso: &Lasso) -> Trace {
        let states =
            lasso.states.iter().map(|state| self.relations.iter().map(|relation| relation.decode(state)).collect());
        Trace { states: states.collect(), loop_start: lasso.loop_start }
    }
}
