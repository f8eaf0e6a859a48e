//! Lowers integer operators, exactly or with wrapping.
//!
//! Invariant: with wrapping, every number is wrapped as it is made, so none leaves the bitwidth.

use super::scope::bitwidth_for;
use super::{HazardKind, Integers, Lowered};
use crate::alloy::model::{Expr, Op as Syntax};
use crate::circuit::{Arithmetic, Shift};
use crate::relational::{Op, Term};

/// A shift by a distance that is not known is followed up to a result of this many bits, which leaves room to add.
pub const MAX_SHIFTED_BITS: u32 = 60;

impl Lowered<'_> {
    pub(super) fn wrapping_bits(&self) -> Option<u32> {
        let bits = self.problem.universe.bitwidth;
        (self.options.integers == Integers::Wrap && bits > 0).then_some(bits)
    }

    fn wrapped(&mut self, number: Term) -> Term {
        match self.wrapping_bits() {
            Some(bits) if self.problem.terms.op(number) != Op::Wrap(bits) => {
                self.terms().make(Op::Wrap(bits), &[number])
            }
            _ => number,
        }
    }

    /// The number that a set stands for: the sum of its integers.
    pub(super) fn number(&mut self, set: Term) -> Term {
        let total = self.terms().make(Op::Total, &[set]);
        self.wrapped(total)
    }

    /// The set of one number.
    pub(super) fn integer(&mut self, number: Term) -> Term {
        let number = self.wrapped(number);
        self.terms().make(Op::Singleton, &[number])
    }

    pub(super) fn apply_to_integers(&mut self, op: Syntax, operands: &[Term], syntax: &[Expr]) -> Term {
        let (low, high) = self.bitwidth_range();
        let number = match (op, operands) {
            (Syntax::Largest, _) => return self.terms().make(Op::Largest, operands),
            (Syntax::Smallest, _) => return self.terms().make(Op::Smallest, operands),
            (Syntax::LargestInteger, _) => self.terms().literal(high),
            (Syntax::SmallestInteger, _) => self.terms().literal(low),
            (Syntax::Total, &[set]) => self.number(set),
            (Syntax::Count, _) => {
                let count = self.terms().make(Op::Count, operands);
                self.bound_count(count, &syntax[0].ty);
                count
            }
            (Syntax::Arithmetic(op), &[a, b]) => return self.arithmetic(op, a, b),
            (Syntax::Shift(shift), &[a, b]) => self.shift(shift, a, b),
            (_, &[a, b]) => {
                self.warn_of_unreachable_literal(op, a, b);
                let [left, right] = [a, b].map(|side| self.number(side));
                let sides = if matches!(op, Syntax::Less | Syntax::AtLeast) { [left, right] } else { [right, left] };
                let less = self.terms().make(Op::Less, &sides);
                let less = self.with_edge_hazard(less, [a, b], &syntax[0]);
                return if matches!(op, Syntax::Less | Syntax::Greater) { less } else { self.terms().not(less) };
            }
            _ => unreachable!("{op:?} is not an integer operator"),
        };
        self.integer(number)
    }

    fn arithmetic(&mut self, op: Arithmetic, a: Term, b: Term) -> Term {
        let (a, b, wraps) = (self.number(a), self.number(b), self.wrapping_bits().is_some());
        let result = self.terms().make(Op::Arithmetic(op), &[a, b]);
        let result = self.integer(result);
        if !matches!(op, Arithmetic::Divide | Arithmetic::Remainder)
            || matches!(self.terms().op(b), Op::Literal(divisor) if divisor != 0)
        {
            return result;
        }
        let terms = self.terms();
        let [minus_one, zero, one] = [-1, 0, 1].map(|value| terms.literal(value));
        let by_zero = match op {
            _ if !wraps => terms.empty(1),
            Arithmetic::Remainder => self.integer(a),
            _ => {
                let (negative, positive) = (terms.make(Op::Less, &[a, zero]), terms.make(Op::Less, &[zero, a]));
                let unless_negative = terms.make(Op::If, &[positive, minus_one, zero]);
                let quotient = terms.make(Op::If, &[negative, one, unless_negative]);
                self.integer(quotient)
            }
        };
        let is_zero = self.terms().make(Op::NumberEqual, &[b, zero]);
        let is_zero = self.hazard(HazardKind::DivisionByZero, is_zero).unwrap_or(is_zero);
        self.terms().make(Op::If, &[is_zero, by_zero, result])
    }

    fn shift(&mut self, shift: Shift, value: Term, distance: Term) -> Term {
        let value = self.number(value);
        let distance = self.number(distance);
        let leftward = match shift {
            Shift::Left if self.wrapping_bits().is_none() => distance,
            Shift::SignFilling if self.wrapping_bits().is_none() => {
                let zero = self.terms().literal(0);
                self.terms().make(Op::Arithmetic(Arithmetic::Subtract), &[zero, distance])
            }
            _ => {
                self.warn_of_wide_operands(&[value, distance]);
                let bits = self.problem.universe.bitwidth.max(1);
                return self.terms().make(Op::Shift(shift, bits), &[value, distance]);
            }
        };
        let leftward = self.limited_distance(value, leftward);
        self.terms().make(Op::Arithmetic(Arithmetic::Scale), &[value, leftward])
    }

    /// A stored distance could take a result past any word, though guards nearly always keep it small. So it is
    /// cut off, and the command is refused if that can matter.
    fn limited_distance(&mut self, value: Term, distance: Term) -> Term {
        let (low, high) = self.range(value);
        let limit = i64::from(MAX_SHIFTED_BITS) - i64::from(bitwidth_for(low).max(bitwidth_for(high)));
        let (nearest, farthest) = self.range(distance);
        if self.is_querying || limit <= nearest.max(0) || farthest <= limit {
            return distance;
        }
        let most = self.terms().literal(limit);
        let is_too_far = self.terms().make(Op::Less, &[most, distance]);
        let distance = match self.hazard(HazardKind::LongShift, is_too_far) {
            Some(marked) => self.terms().make(Op::If, &[marked, most, distance]),
            None => distance,
        };
        self.terms().make(Op::AtMost(limit), &[distance])
    }
}
