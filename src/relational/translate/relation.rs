//! Translates relational expressions to matrices.
//!
//! Invariant: no product or join is built before its size has been checked against the limit.

use super::{Matrix, Translator};
use crate::circuit::Bit;
use crate::halt::Halt;
use crate::relational::{Op, Term};
use std::rc::Rc;

impl Translator<'_> {
    pub(super) fn matrix(&mut self, term: Term) -> Result<Rc<Matrix>, Halt> {
        match self.terms.op(term) {
            Op::Variable(variable) => Ok(self.binding(variable).value.clone()),
            Op::Relation { id, mutable, .. } if (self.shift == 0 || !mutable) && !self.is_wordy(term) => {
                Ok(self.relations[id.index()].clone())
            }
            Op::Next => self.with_shift(self.shift + 1, |this| this.matrix(this.terms.arguments(term)[0])),
            _ => self.cached(term, |cache| &mut cache.matrices, |this, term| this.translate_matrix(term).map(Rc::new)),
        }
    }

    fn translate_matrix(&mut self, term: Term) -> Result<Matrix, Halt> {
        let terms = self.terms;
        let arity = terms.arity(term);
        if let Some(rows) = self.wordy_rows(term)? {
            return self.list_rows(arity, &rows);
        }
        Ok(match (terms.op(term), terms.arguments(term)) {
            (Op::Relation { id, .. }, _) => {
                let now = self.relations[id.index()].clone();
                now.map(|_, bit| self.shifted(bit)).determining(now.determined())
            }
            (Op::Atoms(index), _) => Matrix::set(terms.atom_set(index).map(|atom| (atom, Bit::TRUE))),
            (Op::Empty(_), _) => Matrix::empty(arity),
            (Op::Integers, _) => {
                self.check_listing(self.integers.in_range().len())?;
                Matrix::set(self.integers.in_range().map(|atom| (atom, Bit::TRUE)))
            }
            (Op::Successor, _) => {
                self.check_listing(self.integers.in_range().len())?;
                let mut successor = Matrix::empty(2).determining(0b11);
                self.integers.in_range().skip(1).for_each(|atom| successor.push(&[atom - 1], &[atom], Bit::TRUE));
                successor
            }
            (Op::Identity, &[set]) => {
                let mut identity = Matrix::empty(2).determining(0b11);
                self.matrix(set)?.cells().for_each(|(atom, bit)| identity.push(atom, atom, bit));
                identity
            }
            (Op::If, &[condition, a, b]) => match self.formula(condition)? {
                Bit::TRUE => Rc::unwrap_or_clone(self.matrix(a)?),
                Bit::FALSE => Rc::unwrap_or_clone(self.matrix(b)?),
                condition => {
                    let (a, b) = (self.matrix(a)?, self.matrix(b)?);
                    Matrix::choose(&mut self.circuit, condition, &a, &b)
                }
            },
            (Op::Union, parts) => {
                let parts: Vec<Rc<Matrix>> = parts.iter().map(|&part| self.matrix(part)).collect::<Result<_, _>>()?;
                Matrix::gather(&mut self.circuit, arity, parts.iter().flat_map(|part| part.cells()))
            }
            (Op::Intersection, &[a, b]) => {
                let (a, b) = if self.is_better_tested(a) { (b, a) } else { (a, b) };
                let a = self.matrix(a)?;
                let keep = self.members(b, &a)?;
                a.filter(&mut self.circuit, keep)
            }
            (Op::Difference, &[a, b]) => {
                let a = self.matrix(a)?;
                let removed = self.members(b, &a)?;
                a.filter(&mut self.circuit, removed.into_iter().map(|bit| !bit))
            }
            (Op::RestrictDomain, &[set, a]) => self.restrict(a, 0, set)?,
            (Op::RestrictRange, &[a, set]) => self.restrict(a, arity - 1, set)?,
            (Op::Override, &[a, b]) => {
                let (a, b) = (self.matrix(a)?, self.matrix(b)?);
                a.override_with(&mut self.circuit, &b)
            }
            (Op::Join, &[a, b]) => self.join(a, b)?,
            (Op::Product, &[a, b]) => {
                let (a, b) = (self.matrix(a)?, self.matrix(b)?);
                self.check_cells(a.len().saturating_mul(b.len()))?;
                a.product(&mut self.circuit, &b)
            }
            (Op::Transpose, &[a]) => self.matrix(a)?.transpose(),
            (Op::Closure, &[a]) => {
                let (a, watchdog) = (self.matrix(a)?, self.watchdog());
                a.closure(&mut self.circuit, &watchdog)?
            }
            (Op::FirstColumn, &[a]) => self.matrix(a)?.project(&mut self.circuit, 0),
            (Op::LastColumn, &[a]) => self.matrix(a)?.project(&mut self.circuit, terms.arity(a) - 1),
            (Op::Filter(variable), &[domain, body]) => {
                let (domain, mut keep) = (self.matrix(domain)?, Vec::new());
                self.for_each_atom(variable, &domain, |this, _, _| {
                    keep.push(this.formula(body)?);
                    Ok(true)
                })?;
                domain.filter(&mut self.circuit, keep)
            }
            (Op::Family(variable), &[domain, body]) => {
                let domain = self.matrix(domain)?;
                let (mut family, mut determined) = (Matrix::empty(arity), u64::MAX);
                self.for_each_atom(variable, &domain, |this, atom, present| {
                    let row = this.matrix(body)?;
                    this.check_cells(family.len() + row.len())?;
                    determined &= row.determined();
                    row.cells().for_each(|(tuple, bit)| family.push(&[atom], tuple, this.circuit.and(present, bit)));
                    Ok(true)
                })?;
                family.determining(determined << 1)
            }
            (Op::Singleton, &[number]) => {
                let number = self.number(number)?;
                self.check_listing(self.integers.listing_cost(&number))?;
                self.integers.list(&mut self.circuit, &number)
            }
            (op @ (Op::Largest | Op::Smallest), &[set]) => {
                let set = self.matrix(set)?;
                self.integers.extreme(&mut self.circuit, &set, op == Op::Largest)
            }
            (op, _) => unreachable!("{op:?} is not a relation"),
        })
    }

    fn restrict(&mut self, relation: Term, column: usize, set: Term) -> Result<Matrix, Halt> {
        let relation = self.matrix(relation)?;
        let keep = self.members_of_columns(set, &relation, column..column + 1)?;
        Ok(relation.filter(&mut self.circuit, keep))
    }

    fn join(&mut self, a: Term, b: Term) -> Result<Matrix, Halt> {
        let (left, right) = if self.is_better_tested(a) && self.terms.arity(a) == 1 {
            let right = self.matrix(b)?;
            (Rc::new(self.among_column(a, &right, 0)?), right)
        } else {
            let left = self.matrix(a)?;
            if left.len() == 0 {
                return Ok(Matrix::empty(self.terms.arity(a) + self.terms.arity(b) - 2));
            }
            if self.is_better_tested(b) && self.terms.arity(b) == 1 {
                let right = self.among_column(b, &left, left.arity() - 1)?;
                (left, Rc::new(right))
            } else {
                (left, self.matrix(b)?)
            }
        };
        if left.len().saturating_mul(right.len()) > super::MAX_CELLS {
            self.check_cells(left.join_cost(&right))?;
        }
        Ok(left.join(&mut self.circuit, &right))
    }

    /// The part of `set` that can meet one column of `relation`.
    fn among_column(&mut self, set: Term, relation: &Matrix, column: usize) -> Result<Matrix, Halt> {
        let (candidates, _) = relation.distinct(column..column + 1);
        let members = self.members(set, &candidates)?;
        Ok(candidates.filter(&mut self.circuit, members).determining(u64::from(self.is_one_number(set))))
    }
}
