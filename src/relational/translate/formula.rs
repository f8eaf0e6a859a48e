//! Translates formulas to bits.
//!
//! Invariant: a connective stops at the first operand that decides it, so a false guard spares
//! the translation of what it guards.

use super::{Matrix, Translator, too_large};
use crate::circuit::Bit;
use crate::halt::Halt;
use crate::relational::{Op, Term, Variable};
use smallvec::SmallVec;
use std::rc::Rc;

/// A variable over sets that no witness can replace is expanded into all subsets of this many tuples.
const MAX_EXPANDED_TUPLES: usize = 12;

impl Translator<'_> {
    pub(super) fn formula(&mut self, term: Term) -> Result<Bit, Halt> {
        self.cached(term, |cache| &mut cache.formulas, Self::translate_formula)
    }

    fn translate_formula(&mut self, term: Term) -> Result<Bit, Halt> {
        let terms = self.terms;
        Ok(match (terms.op(term), terms.arguments(term)) {
            (Op::And, conjuncts) => {
                let mut bits = SmallVec::<[Bit; 8]>::new();
                for &conjunct in conjuncts {
                    match self.formula(conjunct)? {
                        Bit::FALSE => return Ok(Bit::FALSE),
                        bit => bits.push(bit),
                    }
                }
                self.circuit.all(bits)
            }
            (Op::Not, &[a]) => !self.formula(a)?,
            (Op::Mark(_), &[a]) => self.formula(a)?,
            (Op::Iff, &[a, b]) => {
                let (a, b) = (self.formula(a)?, self.formula(b)?);
                self.circuit.iff(a, b)
            }
            (Op::If, &[condition, a, b]) => match self.formula(condition)? {
                Bit::TRUE => self.formula(a)?,
                Bit::FALSE => self.formula(b)?,
                condition => {
                    let (a, b) = (self.formula(a)?, self.formula(b)?);
                    self.circuit.ite(condition, a, b)
                }
            },
            (Op::Subset, &[a, b]) => self.subset(a, b)?,
            (Op::Equal, &[a, b] | &[b, a]) if self.is_one_number(a) || self.is_wordy(a) => {
                let (there, back) = (self.subset(a, b)?, self.subset(b, a)?);
                self.circuit.and(there, back)
            }
            (Op::Equal, &[a, b]) => {
                let (a, b) = (self.matrix(a)?, self.matrix(b)?);
                a.equal(&mut self.circuit, &b)
            }
            (Op::NonEmpty, &[a]) => {
                let (cells, _) = self.cells(a)?;
                self.circuit.any(cells)
            }
            (Op::Lone, &[a]) => {
                let (cells, is_lone) = self.cells(a)?;
                if is_lone { Bit::TRUE } else { self.circuit.at_most_one(&cells) }
            }
            (Op::Disjoint, &[a, b]) if self.is_wordy(a) && self.one_number(a)?.is_some() => {
                let (cells, _) = self.cells(a)?;
                let within = self.subset(a, b)?;
                !self.circuit.all([within, cells.first().copied().unwrap_or(Bit::FALSE)])
            }
            (Op::Disjoint, parts) => self.disjoint(parts)?,
            (Op::Acyclic, &[a]) => {
                let (a, watchdog) = (self.matrix(a)?, self.watchdog());
                a.acyclic(&mut self.circuit, &watchdog)?
            }
            (op @ (Op::Less | Op::NumberEqual), &[a, b]) => {
                let (a, b) = self.compared(a, b)?;
                if op == Op::Less { a.less(&mut self.circuit, &b) } else { a.equal(&mut self.circuit, &b) }
            }
            (Op::All(variable), &[domain, body]) => self.all(variable, domain, body)?,
            (Op::AllSubsets(variable), &[domain, body]) => self.all_subsets(variable, domain, body)?,
            (Op::Let(variable), &[value, body]) => {
                let matrix = self.matrix(value)?;
                // These operators move every bit beneath them, so the variable's bits would not stay put.
                if !terms.reads_under(body, variable, |op| matches!(op, Op::Until | Op::Since | Op::Before)) {
                    self.bind_set(variable, matrix);
                    return self.formula(body);
                }
                self.for_each_subset(variable, &matrix, body, |bit, chosen| bit.negated_if(!chosen))?
            }
            (Op::Next, &[a]) => self.with_shift(self.shift + 1, |this| this.formula(a))?,
            (op @ (Op::Until | Op::Since | Op::Before), operands) => self.temporal(term, op, operands)?,
            (op, _) => unreachable!("{op:?} is not a formula"),
        })
    }

    /// A condition for each tuple that a relation may hold, and whether at most one of them holds.
    pub(super) fn cells(&mut self, relation: Term) -> Result<(Vec<Bit>, bool), Halt> {
        Ok(match self.wordy_rows(relation)? {
            Some(rows) => (rows.iter().map(|row| row.present).collect(), rows.len() <= 1),
            None => self.matrix(relation).map(|matrix| (matrix.bits().to_vec(), matrix.is_lone()))?,
        })
    }

    fn subset(&mut self, a: Term, b: Term) -> Result<Bit, Halt> {
        if let Some(within) = self.subset_of_words(a, b)? {
            return Ok(within);
        }
        if let Some((present, number)) = self.one_number(a)? {
            let member = self.holds_number(b, &number)?;
            return Ok(self.circuit.implies(present, member));
        }
        let a = self.matrix(a)?;
        let allowed = self.members(b, &a)?;
        Ok(a.within(&mut self.circuit, &allowed))
    }

    fn disjoint(&mut self, parts: &[Term]) -> Result<Bit, Halt> {
        let parts: Vec<Rc<Matrix>> = parts.iter().map(|&part| self.matrix(part)).collect::<Result<_, _>>()?;
        let mut cells: Vec<_> = parts.iter().flat_map(|part| part.cells()).collect();
        cells.sort_by_key(|cell| cell.0);
        let groups = cells.chunk_by(|a, b| a.0 == b.0).map(|same| same.iter().map(|cell| cell.1).collect::<Vec<_>>());
        let unshared: Vec<Bit> = groups.map(|bits| self.circuit.at_most_one(&bits)).collect();
        Ok(self.circuit.all(unshared))
    }

    fn all(&mut self, variable: Variable, domain: Term, body: Term) -> Result<Bit, Halt> {
        let domain = self.matrix(domain)?;
        let mut holds = Vec::with_capacity(domain.len());
        self.for_each_atom(variable, &domain, |this, _, present| {
            holds.push(this.formula(body)?);
            Ok(present != Bit::TRUE || !holds.ends_with(&[Bit::FALSE]))
        })?;
        Ok(if holds.len() < domain.len() { Bit::FALSE } else { domain.within(&mut self.circuit, &holds) })
    }

    fn all_subsets(&mut self, variable: Variable, domain: Term, body: Term) -> Result<Bit, Halt> {
        let domain = self.matrix(domain)?;
        self.for_each_subset(variable, &domain, body, |bit, chosen| if chosen { bit } else { Bit::TRUE })
    }

    /// The body holds of each constant set whose tuples, in or out, all meet `condition`.
    fn for_each_subset(
        &mut self,
        variable: Variable,
        domain: &Matrix,
        body: Term,
        condition: impl Fn(Bit, bool) -> Bit,
    ) -> Result<Bit, Halt> {
        if domain.len() > MAX_EXPANDED_TUPLES {
            let cause = format!(
                "this set has {} possible tuples; with temporal operators both around it and over it, the limit is \
                 {MAX_EXPANDED_TUPLES}",
                domain.len()
            );
            return Err(too_large(self.terms.variable(variable).span, cause));
        }
        let mut cases = Vec::new();
        for choice in 0..1u32 << domain.len() {
            let mut conditions = Vec::new();
            let subset = domain.map(|_, bit| {
                let chosen = choice >> conditions.len() & 1 == 1;
                conditions.push(condition(bit, chosen));
                Bit::from(chosen)
            });
            self.bind_set(variable, Rc::new(subset));
            let (applies, holds) = (self.circuit.all(conditions), self.formula(body)?);
            cases.push(self.circuit.implies(applies, holds));
        }
        Ok(self.circuit.all(cases))
    }

    fn temporal(&mut self, term: Term, op: Op, operands: &[Term]) -> Result<Bit, Halt> {
        for &variable in &self.terms.traits(term).free {
            if self.integers.stands_for_word(self.binding(variable).identity) {
                let cause = "this variable ranges over results too many to list, and is used under a temporal operator";
                return Err(too_large(self.terms.variable(variable).span, cause.into()));
            }
        }
        let (first, last) = self.with_shift(0, |this| {
            let first = this.formula(operands[0])?;
            Ok::<_, Halt>((first, operands.get(1).map_or(Ok(first), |&second| this.formula(second))?))
        })?;
        let now = match op {
            Op::Until => self.timeline.until(&mut self.circuit, first, last),
            Op::Since => self.timeline.since(&mut self.circuit, first, last),
            _ => self.timeline.before(&mut self.circuit, first),
        };
        Ok(self.shifted(now))
    }
}
