//! Boolean matrices: relations whose tuples the solver has yet to choose.
//!
//! A matrix maps each tuple to the condition under which the relation holds it. Tuples are stored
//! whole, so no arity is too large, and only those that may be present take any room.
//!
//! Invariant: cells ascend strictly by tuple and none is `Bit::FALSE`. Union is therefore a merge,
//! and the stored tuples are an upper bound.

mod closure;
mod join;

use super::Atom;
use crate::checkpoint::checkpoint;
use crate::circuit::{Bit, Circuit};
use itertools::{EitherOrBoth, Itertools};
use std::ops::Range;

/// Denotes `{ t | (t, bit) in cells and bit is true }`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Matrix {
    arity: usize,
    atoms: Vec<Atom>,
    bits: Vec<Bit>,
    /// Bit `c` promises that present tuples which agree on all other columns agree on column `c`.
    determined: u64,
}

fn column(index: usize) -> u64 {
    1u64.checked_shl(index as u32).unwrap_or(0)
}

/// Moves a set of columns `by` places to the right.
fn moved(columns: u64, by: usize) -> u64 {
    columns.checked_shl(by as u32).unwrap_or(0)
}

impl Matrix {
    pub fn empty(arity: usize) -> Matrix {
        Matrix { arity, atoms: Vec::new(), bits: Vec::new(), determined: 0 }
    }

    /// From cells in ascending order.
    pub fn set(cells: impl IntoIterator<Item = (Atom, Bit)>) -> Matrix {
        let mut set = Matrix::empty(1);
        cells.into_iter().for_each(|(atom, bit)| set.push(&[atom], &[], bit));
        set
    }

    /// From cells in any order. A tuple is present if any of its cells says so.
    pub fn gather<'a>(
        circuit: &mut Circuit,
        arity: usize,
        cells: impl IntoIterator<Item = (&'a [Atom], Bit)>,
    ) -> Matrix {
        let mut cells: Vec<(&[Atom], Bit)> = cells.into_iter().inspect(|_| checkpoint()).collect();
        cells.sort_by_key(|cell| {
            checkpoint();
            cell.0
        });
        let mut gathered = Matrix::empty(arity);
        for same in cells.chunk_by(|a, b| a.0 == b.0) {
            gathered.push(same[0].0, &[], circuit.any(same.iter().map(|cell| cell.1)));
        }
        gathered
    }

    /// Appends the tuple `front ++ back`, which must be greater than all before it.
    pub fn push(&mut self, front: &[Atom], back: &[Atom], bit: Bit) {
        checkpoint();
        if bit != Bit::FALSE {
            self.atoms.extend_from_slice(front);
            self.atoms.extend_from_slice(back);
            self.bits.push(bit);
        }
    }

    pub fn arity(&self) -> usize {
        self.arity
    }

    pub fn len(&self) -> usize {
        self.bits.len()
    }

    pub fn bits(&self) -> &[Bit] {
        &self.bits
    }

    pub fn tuple(&self, index: usize) -> &[Atom] {
        // Every sort and search of cells comes through here.
        checkpoint();
        &self.atoms[index * self.arity..][..self.arity]
    }

    pub fn cells(&self) -> impl DoubleEndedIterator<Item = (&[Atom], Bit)> + Clone {
        self.atoms.chunks_exact(self.arity).zip(self.bits.iter().copied())
    }

    pub fn determined(&self) -> u64 {
        if self.len() <= 1 { column(self.arity).wrapping_sub(1) } else { self.determined }
    }

    pub fn determining(mut self, columns: u64) -> Matrix {
        self.determined |= columns;
        self
    }

    pub fn determines(&self, index: usize) -> bool {
        self.determined() & column(index) != 0
    }

    /// Whether it is known to hold at most one tuple.
    pub fn is_lone(&self) -> bool {
        let varies = |index: usize| self.cells().any(|(tuple, _)| tuple[index] != self.atoms[index]);
        match self.arity {
            1 => self.determines(0),
            _ => {
                self.len() <= 1
                    || (0..self.arity)
                        .filter(|&index| varies(index))
                        .exactly_one()
                        .is_ok_and(|index| self.determines(index))
            }
        }
    }

    /// The first cell at or after `from` whose tuple fails `is_before`.
    fn seek(&self, from: usize, is_before: impl Fn(&[Atom]) -> bool) -> usize {
        let (mut low, mut high) = (from, self.len());
        while low < high {
            let middle = (low + high) / 2;
            if is_before(self.tuple(middle)) { low = middle + 1 } else { high = middle }
        }
        low
    }

    /// The cells whose tuples start with `atom`.
    fn row(&self, atom: Atom) -> Range<usize> {
        let start = self.seek(0, |tuple| tuple[0] < atom);
        start..self.seek(start, |tuple| tuple[0] == atom)
    }

    pub fn position(&self, tuple: &[Atom]) -> Option<usize> {
        let index = self.seek(0, |other| other < tuple);
        (index < self.len() && self.tuple(index) == tuple).then_some(index)
    }

    pub fn get(&self, tuple: &[Atom]) -> Bit {
        self.position(tuple).map_or(Bit::FALSE, |index| self.bits[index])
    }

    /// The same tuples under other conditions, with no promise about columns.
    pub fn map(&self, mut condition: impl FnMut(&[Atom], Bit) -> Bit) -> Matrix {
        let mut mapped = Matrix::empty(self.arity);
        self.cells().for_each(|(tuple, bit)| mapped.push(tuple, &[], condition(tuple, bit)));
        mapped
    }

    /// The tuples whose entry in `keep` holds.
    pub fn filter(&self, circuit: &mut Circuit, keep: impl IntoIterator<Item = Bit>) -> Matrix {
        let mut kept = Matrix::empty(self.arity).determining(self.determined());
        for ((tuple, bit), keep) in self.cells().zip(keep) {
            kept.push(tuple, &[], circuit.and(bit, keep));
        }
        kept
    }

    /// Each tuple of either matrix, with its condition in both.
    pub fn zip<'a>(&'a self, other: &'a Matrix) -> impl Iterator<Item = (&'a [Atom], Bit, Bit)> {
        self.cells().merge_join_by(other.cells(), |a, b| a.0.cmp(b.0)).map(|pair| match pair {
            EitherOrBoth::Both((tuple, a), (_, b)) => (tuple, a, b),
            EitherOrBoth::Left((tuple, a)) => (tuple, a, Bit::FALSE),
            EitherOrBoth::Right((tuple, b)) => (tuple, Bit::FALSE, b),
        })
    }

    pub fn choose(circuit: &mut Circuit, condition: Bit, then: &Matrix, otherwise: &Matrix) -> Matrix {
        let mut chosen = Matrix::empty(then.arity).determining(then.determined() & otherwise.determined());
        then.zip(otherwise).for_each(|(tuple, a, b)| chosen.push(tuple, &[], circuit.ite(condition, a, b)));
        chosen
    }

    pub fn override_with(&self, circuit: &mut Circuit, other: &Matrix) -> Matrix {
        let replaced = other.project(circuit, 0);
        let shared = self.determined() & other.determined() & !column(0);
        let mut result = Matrix::empty(self.arity).determining(shared);
        for (tuple, old, new) in self.zip(other) {
            let kept = circuit.and(old, !replaced.get(&tuple[..1]));
            result.push(tuple, &[], circuit.or(kept, new));
        }
        result
    }

    pub fn product(&self, circuit: &mut Circuit, other: &Matrix) -> Matrix {
        let determined = self.determined() | moved(other.determined(), self.arity);
        let mut product = Matrix::empty(self.arity + other.arity).determining(determined);
        for (front, a) in self.cells() {
            other.cells().for_each(|(back, b)| product.push(front, back, circuit.and(a, b)));
        }
        product
    }

    pub fn transpose(&self) -> Matrix {
        let determined = u64::from(self.determines(1)) | u64::from(self.determines(0)) << 1;
        let mut transposed = Matrix::empty(2).determining(determined);
        for (pair, bit) in
            (0..self.len()).sorted_by_key(|&cell| self.tuple(cell)[1]).map(|cell| (self.tuple(cell), self.bits[cell]))
        {
            transposed.push(&pair[1..], &pair[..1], bit);
        }
        transposed
    }

    /// The atoms in one column.
    pub fn project(&self, circuit: &mut Circuit, index: usize) -> Matrix {
        Matrix::gather(circuit, 1, self.cells().map(|(tuple, bit)| (&tuple[index..=index], bit)))
    }

    /// The cells, in groups whose tuples differ in column `index` alone.
    pub fn lines(&self, index: usize) -> Vec<Vec<Bit>> {
        let others = |cell: usize| (&self.tuple(cell)[..index], &self.tuple(cell)[index + 1..]);
        let order: Vec<usize> = (0..self.len()).sorted_by_key(|&cell| others(cell)).collect();
        let lines = order.chunk_by(|&a, &b| others(a) == others(b));
        lines.map(|line| line.iter().map(|&cell| self.bits[cell]).collect()).collect()
    }

    pub fn non_empty(&self, circuit: &mut Circuit) -> Bit {
        circuit.any(self.bits.iter().copied())
    }

    /// Every present tuple has its entry in `allowed` true.
    pub fn within(&self, circuit: &mut Circuit, allowed: &[Bit]) -> Bit {
        let pairs = || self.bits.iter().copied().zip(allowed.iter().copied());
        let implications: Vec<Bit> = pairs().map(|(present, allowed)| circuit.implies(present, allowed)).collect();
        let to_hold = circuit.all(implications);
        if self.len() < 2 || to_hold.is_constant() || !self.is_lone() {
            return to_hold;
        }
        let strays = circuit.select(pairs().map(|(present, allowed)| (present, !allowed)));
        circuit.twin(to_hold, !strays)
    }

    pub fn equal(&self, circuit: &mut Circuit, other: &Matrix) -> Bit {
        let is_lone = (self.is_lone(), other.is_lone());
        if is_lone == (true, true) {
            for (single, rest) in [(self, other), (other, self)] {
                if single.bits == [Bit::TRUE] {
                    return rest.get(single.tuple(0));
                }
            }
        }
        let equalities: Vec<Bit> = self.zip(other).map(|(_, a, b)| circuit.iff(a, b)).collect();
        let to_hold = circuit.all(equalities);
        if is_lone != (true, true) || to_hold.is_constant() {
            return to_hold;
        }
        let meet = circuit.select(self.zip(other).map(|(_, a, b)| (a, b)));
        let (some_here, some_there) = (self.non_empty(circuit), other.non_empty(circuit));
        let both_empty = circuit.and(!some_here, !some_there);
        let to_fail = circuit.or(meet, both_empty);
        circuit.twin(to_hold, to_fail)
    }

    /// The constant relation of what may stand in some columns, and each cell's place in it.
    pub fn distinct(&self, columns: Range<usize>) -> (Matrix, Vec<usize>) {
        let part = |cell: usize| &self.tuple(cell)[columns.clone()];
        let order: Vec<usize> = (0..self.len()).sorted_by_key(|&cell| part(cell)).collect();
        let (mut distinct, mut places) = (Matrix::empty(columns.len()), vec![0; self.len()]);
        for same in order.chunk_by(|&a, &b| part(a) == part(b)) {
            same.iter().for_each(|&cell| places[cell] = distinct.len());
            distinct.push(part(same[0]), &[], Bit::TRUE);
        }
        (distinct, places)
    }
}
