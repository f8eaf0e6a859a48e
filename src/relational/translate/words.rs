//! Relations that end in one integer, held as binary words when the bitwidth is large.
//!
//! As a matrix, such a relation has a cell for every integer of the bitwidth. Here it has a number
//! for each tuple of its other columns, and is listed only where a set operation needs that.
//!
//! Invariant: rows ascend strictly by key, and a row's number means nothing unless it is present.

use super::{Matrix, Translator};
use crate::circuit::{Bit, Circuit, Number};
use crate::halt::Halt;
use crate::relational::{Atom, Op, Problem, Relation, Term, Terms};
use bitvec::vec::BitVec;
use itertools::{EitherOrBoth, Itertools};
use smallvec::SmallVec;

/// All columns but the last.
pub type Key = SmallVec<[Atom; 4]>;

#[derive(Clone)]
pub struct Row {
    pub key: Key,
    pub present: Bit,
    pub number: Number,
}

/// A row of a declared relation: whether it is present, then its word, low bit first.
pub type StoredRow = (Key, Vec<Bit>);

/// The factors of a product that ends in the integers, without that one.
fn factors_before_integers(terms: &Terms, product: Term) -> Option<Vec<Term>> {
    match (terms.op(product), terms.arguments(product)) {
        (Op::Integers, _) => Some(Vec::new()),
        (Op::Product, &[front, rest]) => Some([vec![front], factors_before_integers(terms, rest)?].concat()),
        _ => None,
    }
}

pub fn is_stored_as_words(problem: &Problem, relation: &Relation) -> bool {
    let terms = &problem.terms;
    problem.universe.uses_words
        && 1u64.checked_shl(terms.arity(relation.upper) as u32 - 1) == Some(relation.determined)
        && matches!(terms.op(relation.lower), Op::Empty(_))
        && factors_before_integers(terms, relation.upper).is_some()
}

/// For each term, whether its last column comes from stored words.
pub fn find_wordy(problem: &Problem, reachable: &[Term]) -> BitVec {
    let terms = &problem.terms;
    let mut wordy = bitvec::bitvec![0; terms.count()];
    for &term in reachable {
        let is_wordy = match (terms.op(term), terms.arguments(term)) {
            (Op::Relation { id, .. }, _) => is_stored_as_words(problem, &problem.relations[id.index()]),
            (Op::Next, &[a]) | (Op::Product, &[_, a]) => wordy[a.index()],
            (Op::Join | Op::RestrictDomain, &[_, a]) => wordy[a.index()] && terms.arity(a) > 1,
            (Op::If, &[_, a, b]) => wordy[a.index()] || wordy[b.index()],
            (Op::Override, &[a, b]) => terms.arity(a) > 1 && (wordy[a.index()] || wordy[b.index()]),
            _ => false,
        };
        wordy.set(term.index(), is_wordy);
    }
    wordy
}

/// Joins the rows of each key, of which at most one is present.
fn gather(circuit: &mut Circuit, mut rows: Vec<Row>) -> Vec<Row> {
    rows.retain(|row| row.present != Bit::FALSE);
    rows.sort_by(|a, b| a.key.cmp(&b.key));
    let gathered = rows.chunk_by(|a, b| a.key == b.key).map(|same| Row {
        key: same[0].key.clone(),
        present: circuit.any(same.iter().map(|row| row.present)),
        number: Number::select(circuit, same.iter().map(|row| (row.present, &row.number))),
    });
    gathered.collect()
}

/// The rows whose entry in `keep` holds.
fn filter(circuit: &mut Circuit, rows: Vec<Row>, keep: impl IntoIterator<Item = Bit>) -> Vec<Row> {
    rows.into_iter().zip(keep).map(|(row, keep)| Row { present: circuit.and(row.present, keep), ..row }).collect()
}

fn first_atoms(circuit: &mut Circuit, rows: &[Row]) -> Matrix {
    Matrix::gather(circuit, 1, rows.iter().map(|row| (&row.key[..1], row.present)))
}

impl Translator<'_> {
    pub(super) fn is_wordy(&self, term: Term) -> bool {
        self.wordy[term.index()]
    }

    pub(super) fn declare_words(&mut self, relation: &Relation) -> Result<Vec<StoredRow>, Halt> {
        let (mut keys, width) = (vec![Key::new()], 1 + self.problem.universe.bitwidth as usize);
        for factor in factors_before_integers(self.terms, relation.upper).unwrap_or_default() {
            let factor = self.matrix(factor)?;
            self.check_cells(keys.len().saturating_mul(factor.len() * width))?;
            let pairs = keys.iter().cartesian_product(factor.cells());
            keys = pairs.map(|(front, (back, _))| front.iter().chain(back).copied().collect()).collect();
        }
        Ok(keys.into_iter().map(|key| (key, (0..width).map(|_| self.input(relation.mutable)).collect())).collect())
    }

    /// The term as rows, unless a key may have several numbers, or something else than a number.
    pub(super) fn rows(&mut self, term: Term) -> Result<Option<Vec<Row>>, Halt> {
        self.cached_as(term, self.is_wordy(term), |cache| &mut cache.rows, Self::translate_rows)
    }

    fn translate_rows(&mut self, term: Term) -> Result<Option<Vec<Row>>, Halt> {
        let terms = self.terms;
        let rows = match (terms.op(term), terms.arguments(term)) {
            (Op::Singleton, &[number]) => {
                vec![Row { key: Key::new(), present: Bit::TRUE, number: self.number(number)? }]
            }
            (Op::Relation { id, .. }, _) if self.is_wordy(term) => {
                let stored = self.words[&id.index()].clone().into_iter().map(|(key, bits)| {
                    let bits = bits.into_iter().map(|bit| self.shifted(bit)).collect_vec();
                    Row { key, present: bits[0], number: Number::of_bits(&bits[1..]) }
                });
                stored.collect()
            }
            (Op::Next, &[a]) => return self.with_shift(self.shift + 1, |this| this.rows(a)),
            (Op::If, &[condition, a, b]) => {
                let condition = self.formula(condition)?;
                let Some((a, b)) = self.rows(a)?.zip(self.rows(b)?) else { return Ok(None) };
                let a = filter(&mut self.circuit, a, std::iter::repeat(condition));
                [a, filter(&mut self.circuit, b, std::iter::repeat(!condition))].concat()
            }
            (Op::Override, &[a, b]) if terms.arity(term) > 1 => {
                let Some((a, b)) = self.rows(a)?.zip(self.rows(b)?) else { return Ok(None) };
                let replaced = first_atoms(&mut self.circuit, &b);
                let keep = a.iter().map(|row| !replaced.get(&row.key[..1])).collect_vec();
                [filter(&mut self.circuit, a, keep), b].concat()
            }
            (Op::RestrictDomain, &[set, a]) if self.is_wordy(term) => {
                let (set, Some(a)) = (self.matrix(set)?, self.rows(a)?) else { return Ok(None) };
                let keep = a.iter().map(|row| set.get(&row.key[..1])).collect_vec();
                filter(&mut self.circuit, a, keep)
            }
            (op @ (Op::Product | Op::Join), &[a, b]) if op == Op::Product || self.is_wordy(term) => {
                let (left, Some(right)) = (self.matrix(a)?, self.rows(b)?) else { return Ok(None) };
                let linked = usize::from(op == Op::Join);
                if op == Op::Join && !left.determines(left.arity() - 1) {
                    return Ok(None);
                }
                let mut rows = Vec::new();
                for (tuple, bit) in left.cells() {
                    let (front, link) = tuple.split_at(tuple.len() - linked);
                    let start = right.partition_point(|row| row.key[..linked] < *link);
                    for row in right[start..].iter().take_while(|row| row.key.starts_with(link)) {
                        let key = front.iter().chain(&row.key[linked..]).copied().collect();
                        rows.push(Row { key, present: self.circuit.and(bit, row.present), number: row.number.clone() });
                    }
                    self.check_cells(rows.len())?;
                }
                rows
            }
            _ => {
                let matrix = self.matrix(term)?;
                let last = matrix.arity() - 1;
                let row = |(tuple, present): (&[Atom], Bit)| {
                    Some(Row { key: tuple[..last].into(), present, number: self.integers.number(tuple[last])? })
                };
                let keys_differ = || matrix.cells().tuple_windows().all(|(a, b)| a.0[..last] != b.0[..last]);
                let rows =
                    (matrix.determines(last) || keys_differ()).then(|| matrix.cells().map(row).collect::<Option<_>>());
                let Some(rows) = rows.flatten() else { return Ok(None) };
                rows
            }
        };
        Ok(Some(gather(&mut self.circuit, rows)))
    }

    /// The rows of a term that comes from stored words.
    pub(super) fn wordy_rows(&mut self, term: Term) -> Result<Option<Vec<Row>>, Halt> {
        if self.is_wordy(term) { self.rows(term) } else { Ok(None) }
    }

    pub(super) fn list_rows(&mut self, arity: usize, rows: &[Row]) -> Result<Matrix, Halt> {
        self.check_cells(rows.iter().map(|row| self.integers.listing_cost(&row.number)).sum())?;
        let mut listed = Matrix::empty(arity);
        for row in rows {
            self.check_listing(self.integers.listing_cost(&row.number))?;
            self.tick()?;
            for (atom, bit) in self.integers.list(&mut self.circuit, &row.number).cells() {
                listed.push(&row.key, atom, self.circuit.and(row.present, bit));
            }
        }
        Ok(listed.determining(1u64.checked_shl(arity as u32 - 1).unwrap_or(0)))
    }

    /// `a in b`, if that can be said without listing the words in either.
    pub(super) fn subset_of_words(&mut self, a: Term, b: Term) -> Result<Option<Bit>, Halt> {
        let is_worthwhile = self.is_wordy(a) || self.is_wordy(b);
        let Some(rows) = (if is_worthwhile { self.rows(a)? } else { None }) else { return Ok(None) };
        let Some(allowed) = self.allows(b, &rows, 0)? else { return Ok(None) };
        let strays = filter(&mut self.circuit, rows, allowed.into_iter().map(|allowed| !allowed));
        Ok(Some(!self.circuit.any(strays.iter().map(|row| row.present))))
    }

    /// For each row, whether `term` holds its columns from `column` on.
    fn allows(&mut self, term: Term, rows: &[Row], column: usize) -> Result<Option<Vec<Bit>>, Halt> {
        if self.terms.arity(term) == 1 {
            return rows.iter().map(|row| self.holds_number(term, &row.number).map(Some)).collect();
        }
        if let (Op::Product, &[front, rest]) = (self.terms.op(term), self.terms.arguments(term)) {
            let (front, split) = (self.matrix(front)?, column + self.terms.arity(front));
            let both = |(row, rest): (&Row, Bit)| (front.get(&row.key[column..split]), rest);
            let allowed = self.allows(rest, rows, split)?.map(|rest| rows.iter().zip(rest).map(both));
            return Ok(allowed.map(|pairs| pairs.map(|(front, rest)| self.circuit.and(front, rest)).collect()));
        }
        let Some(others) = (if column == 0 { self.rows(term)? } else { None }) else { return Ok(None) };
        let pairs = rows.iter().merge_join_by(&others, |a, b| a.key.cmp(&b.key));
        let allowed = pairs.filter_map(|pair| match pair {
            EitherOrBoth::Both(row, other) => {
                let equal = row.number.equal(&mut self.circuit, &other.number);
                Some(self.circuit.and(other.present, equal))
            }
            EitherOrBoth::Left(_) => Some(Bit::FALSE),
            EitherOrBoth::Right(_) => None,
        });
        Ok(Some(allowed.collect()))
    }
}
