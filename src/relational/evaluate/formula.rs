//! The truth of formulas on a trace.
//!
//! Invariant: a search into the future ends one period after its operands start to repeat.

use super::{Evaluator, Halt, Op, Term, Tuples};
use crate::source::Diagnostic;
use itertools::Itertools;

const MAX_SUBSET_TUPLES: usize = 20;

impl Evaluator<'_> {
    pub(super) fn evaluate_formula(&mut self, term: Term, time: usize) -> Result<bool, Halt> {
        let terms = self.terms;
        Ok(match (terms.op(term), terms.arguments(term)) {
            (Op::And, conjuncts) => self.every(conjuncts, |this, &conjunct| this.holds(conjunct, time))?,
            (Op::Not, &[a]) => !self.holds(a, time)?,
            (Op::Mark(_), &[a]) => self.holds(a, time)?,
            (Op::Iff | Op::Equal | Op::NumberEqual, &[a, b]) => self.value(a, time)? == self.value(b, time)?,
            (Op::Less, &[a, b]) => self.number(a, time)? < self.number(b, time)?,
            (Op::Subset, &[a, b]) => {
                let a = self.relation(a, time)?;
                self.among(&a, 0..a.arity(), b, time)?.into_iter().all(|is_member| is_member)
            }
            (Op::NonEmpty, &[a]) => !self.relation(a, time)?.is_empty(),
            (Op::Lone, &[a]) => self.relation(a, time)?.len() <= 1,
            (Op::Disjoint, parts) => {
                let parts: Vec<Tuples> = parts.iter().map(|&part| self.relation(part, time)).try_collect()?;
                parts.iter().flat_map(Tuples::iter).all_unique()
            }
            (Op::Acyclic, &[a]) => {
                let edges = self.relation(a, time)?;
                self.closure(&edges)?.chunks(2).all(|pair| pair[0] != pair[1])
            }
            (Op::All(variable), &[domain, body]) => {
                let domain = self.relation(domain, time)?;
                self.every(domain.iter(), |this, atom| {
                    this.bind_element(variable, atom[0]);
                    this.holds(body, time)
                })?
            }
            (Op::AllSubsets(variable), &[domain, body]) => {
                let domain = self.relation(domain, time)?;
                if domain.len() > MAX_SUBSET_TUPLES {
                    let message = format!("cannot try every subset of more than {MAX_SUBSET_TUPLES} tuples");
                    return Err(Diagnostic::error(message).at(terms.variable(variable).span).into());
                }
                self.every(domain.iter().powerset(), |this, subset| {
                    this.bind(variable, Tuples::new(domain.arity(), subset.concat()));
                    this.holds(body, time)
                })?
            }
            (Op::Let(variable), &[value, body]) => {
                let value = self.relation(value, time)?;
                self.bind(variable, value);
                self.holds(body, time)?
            }
            (Op::Before, &[a]) => time > 0 && self.holds(a, time - 1)?,
            (Op::Since, &[hold, event]) => self.meets((0..=time).rev(), hold, event)?,
            (Op::Until, &[hold, goal]) => {
                let horizon = time.max(self.settling_time(term)) + self.trace.period();
                self.meets(time..horizon, hold, goal)?
            }
            (op, _) => unreachable!("{op:?} is not a formula"),
        })
    }

    fn every<T>(
        &mut self,
        items: impl IntoIterator<Item = T>,
        mut test: impl FnMut(&mut Self, T) -> Result<bool, Halt>,
    ) -> Result<bool, Halt> {
        for item in items {
            if !test(self, item)? {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// Whether `goal` holds at one of the times, and `hold` at all that come before that one.
    fn meets(&mut self, times: impl Iterator<Item = usize>, hold: Term, goal: Term) -> Result<bool, Halt> {
        for time in times {
            if self.holds(goal, time)? {
                return Ok(true);
            }
            if !self.holds(hold, time)? {
                break;
            }
        }
        Ok(false)
    }
}
