//! Translates integer expressions to numbers.
//!
//! Invariant: every number is exact; wrapping happens only where a term asks for it.

use super::Translator;
use crate::circuit::{Bit, Number, TooWide};
use crate::halt::Halt;
use crate::relational::{Op, Term};
use crate::source::Diagnostic;

impl Translator<'_> {
    pub(super) fn number(&mut self, term: Term) -> Result<Number, Halt> {
        self.cached(term, |cache| &mut cache.numbers, Self::translate_number)
    }

    fn translate_number(&mut self, term: Term) -> Result<Number, Halt> {
        let terms = self.terms;
        let number = match (terms.op(term), terms.arguments(term)) {
            (Op::Literal(value), _) => Ok(Number::constant(value)),
            (Op::Count, &[relation]) => {
                let (cells, is_lone) = self.cells(relation)?;
                let cells = if is_lone { vec![self.circuit.any(cells)] } else { cells };
                Number::count(&mut self.circuit, &cells, i64::MAX)
            }
            (Op::Total, &[set]) if let Some((present, number)) = self.one_number(set)? => {
                Ok(Number::choose(&mut self.circuit, present, &number, &Number::constant(0)))
            }
            (Op::Total, &[set]) => {
                let set = self.matrix(set)?;
                self.integers.total(&mut self.circuit, &set)
            }
            (Op::Sum(variable), &[domain, body]) => {
                let (domain, mut addends) = (self.matrix(domain)?, Vec::new());
                self.for_each_atom(variable, &domain, |this, _, present| {
                    let addend = this.number(body)?;
                    addends.push(Number::choose(&mut this.circuit, present, &addend, &Number::constant(0)));
                    Ok(true)
                })?;
                Number::sum(&mut self.circuit, &addends)
            }
            (Op::Arithmetic(op), &[a, b]) => {
                let (a, b) = (self.number(a)?, self.number(b)?);
                a.arithmetic(&mut self.circuit, op, &b)
            }
            (Op::Wrap(bits), &[a]) => Ok(self.number(a)?.wrap(&mut self.circuit, bits)),
            (Op::AtMost(limit), &[a]) => Ok(self.number(a)?.at_most(&mut self.circuit, limit)),
            (Op::Shift(shift, bits), &[a, b]) => {
                let (a, b) = (self.number(a)?, self.number(b)?);
                Ok(a.shift(&mut self.circuit, shift, &b, bits))
            }
            (Op::If, &[condition, a, b]) => match self.formula(condition)? {
                Bit::TRUE => Ok(self.number(a)?),
                Bit::FALSE => Ok(self.number(b)?),
                condition => {
                    let (a, b) = (self.number(a)?, self.number(b)?);
                    Ok(Number::choose(&mut self.circuit, condition, &a, &b))
                }
            },
            (Op::Next, &[a]) => Ok(self.with_shift(self.shift + 1, |this| this.number(a))?),
            (op, _) => unreachable!("{op:?} is not a number"),
        };
        self.within_limit(number)
    }

    fn within_limit(&self, number: Result<Number, TooWide>) -> Result<Number, Halt> {
        let error = || Diagnostic::error("a result here may need more than 62 bits, which is the limit").at(self.place);
        number.map_err(|TooWide| error().into())
    }

    /// The two sides of a comparison. A count is followed only as far as a literal can tell.
    pub(super) fn compared(&mut self, a: Term, b: Term) -> Result<(Number, Number), Halt> {
        Ok((self.against(a, b)?, self.against(b, a)?))
    }

    fn against(&mut self, term: Term, other: Term) -> Result<Number, Halt> {
        let (count, wraps_above) = match self.terms.op(term) {
            Op::Wrap(bits) => (self.terms.arguments(term)[0], (1 << (bits - 1)) - 1),
            _ => (term, usize::MAX),
        };
        if let (Op::Literal(limit), Some(relation)) = (self.terms.op(other), self.terms.inside(Op::Count, count)) {
            let (cells, is_lone) = self.cells(relation)?;
            if cells.len() <= wraps_above && !is_lone {
                let count = Number::count(&mut self.circuit, &cells, limit + 1);
                return self.within_limit(count);
            }
        }
        self.number(term)
    }
}
