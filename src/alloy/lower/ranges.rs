//! What the shape and the types of a number tell of its values, and where the bitwidth may therefore mislead.
//!
//! Invariant: an interval here decides only what to ask or to warn of, never a verdict.

use super::Lowered;
use super::scope::{MAX_BITWIDTH, advise_bitwidth, bitwidth_for};
use crate::alloy::model::{Op as Syntax, Type};
use crate::relational::{Op, Term};
use crate::source::Diagnostic;
use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

type Range = (i64, i64);

const ANY: Range = (-1 << 62, 1 << 62);

#[derive(Clone, Default)]
pub struct Ranges {
    intervals: FxHashMap<Term, Range>,
    overflows: FxHashMap<Term, Term>,
}

impl Lowered<'_> {
    pub(super) fn bitwidth_range(&self) -> Range {
        let integers = self.problem.universe.integers();
        (integers.start, (integers.end - 1).max(0))
    }

    /// `count` counts an expression of this type.
    pub(super) fn bound_count(&mut self, count: Term, ty: &Type) {
        self.numbers.intervals.insert(count, (0, self.scopes.capacity(self.model, ty).min(ANY.1)));
    }

    /// The sum of a set is taken to be that of one integer, as it nearly always is.
    pub(super) fn range(&mut self, number: Term) -> Range {
        if let Some(&known) = self.numbers.intervals.get(&number) {
            return known;
        }
        let terms = &self.problem.terms;
        let range = match (terms.op(number), terms.arguments(number)) {
            (Op::Literal(value), _) => (value, value),
            (Op::Total | Op::Wrap(_) | Op::Shift(..), _) => self.bitwidth_range(),
            (Op::Next, &[a]) => self.range(a),
            (Op::AtMost(limit), &[a]) => (self.range(a).0, limit),
            (Op::If, &[_, a, b]) => {
                let a = self.range(a);
                let b = self.range(b);
                (a.0.min(b.0), a.1.max(b.1))
            }
            (Op::Arithmetic(op), &[a, b]) => op.range(self.range(a), self.range(b)).unwrap_or(ANY),
            _ => ANY,
        };
        self.numbers.intervals.insert(number, range);
        range
    }

    fn may_leave_range(&mut self, number: Term) -> bool {
        let (low, high) = self.bitwidth_range();
        let range = self.range(number);
        self.wrapping_bits().is_none() && (range.0 < low || range.1 > high || self.problem.universe.bitwidth == 0)
    }

    pub(super) fn always_fits(&mut self, number: Term) -> bool {
        let is_literal = matches!(self.problem.terms.op(number), Op::Literal(_));
        self.wrapping_bits().is_some() || is_literal && !self.may_leave_range(number)
    }

    /// Whether a set takes its integers from a field or a variable.
    pub(super) fn is_stored(&self, set: Term) -> bool {
        let terms = &self.problem.terms;
        match (terms.op(set), terms.arguments(set)) {
            (Op::Relation { .. } | Op::Variable(_), _) => true,
            (Op::Next, &[inner]) => self.is_stored(inner),
            (Op::Join, &[a, b]) => terms.arity(a) > 1 && self.is_stored(a) || terms.arity(b) > 1 && self.is_stored(b),
            _ => false,
        }
    }

    /// Whether `stored` is an operand of the arithmetic that gives `result`.
    pub(super) fn is_computed_from(&self, result: Term, stored: Term) -> bool {
        let terms = &self.problem.terms;
        let mut pending = vec![result];
        let mut seen = FxHashSet::default();
        while let Some(part) = pending.pop() {
            let is_arithmetic = matches!(terms.op(part), Op::Singleton | Op::Total | Op::Arithmetic(_) | Op::AtMost(_));
            if seen.insert(part) && is_arithmetic {
                pending.extend(terms.arguments(part));
            }
        }
        seen.contains(&stored)
    }

    /// The formula that says that a relation has a result beyond the bitwidth, or lost one by a step off its end.
    pub(super) fn overflow(&mut self, relation: Term) -> Term {
        use Op::*;
        if self.wrapping_bits().is_some() {
            return Term::FALSE;
        }
        if let Some(&known) = self.numbers.overflows.get(&relation) {
            return known;
        }
        let (low, high) = self.bitwidth_range();
        let terms = &self.problem.terms;
        let is_next = |term: Term| terms.op(term) == Successor;
        let is_previous = |term: Term| terms.inside(Transpose, term).is_some_and(is_next);
        let overflow = match (terms.op(relation), &terms.arguments(relation).to_vec()[..]) {
            (Join, &[before, step]) if is_next(step) => self.ends_in(before, high),
            (Join, &[before, step]) if is_previous(step) => self.ends_in(before, low),
            (Singleton, &[number]) if terms.traits(relation).computed => self.is_beyond_range(number),
            (Union | Product | Override, parts) => {
                let parts = parts.iter().map(|&part| self.overflow(part)).collect_vec();
                self.terms().or(parts)
            }
            (If, &[condition, a, b]) => {
                let choice = [condition, self.overflow(a), self.overflow(b)];
                self.terms().make(If, &choice)
            }
            (Next, &[inner]) => {
                let later = self.overflow(inner);
                self.terms().next(later)
            }
            _ => Term::FALSE,
        };
        self.numbers.overflows.insert(relation, overflow);
        overflow
    }

    fn ends_in(&mut self, relation: Term, value: i64) -> Term {
        let set = self.terms().make(Op::LastColumn, &[relation]);
        let number = self.terms().literal(value);
        let integer = self.integer(number);
        self.terms().make(Op::Subset, &[integer, set])
    }

    fn is_beyond_range(&mut self, number: Term) -> Term {
        if !self.may_leave_range(number) {
            return Term::FALSE;
        }
        let (low, high) = self.bitwidth_range();
        let terms = self.terms();
        let [low, high] = [low, high].map(|end| terms.literal(end));
        let either = [terms.make(Op::Less, &[number, low]), terms.make(Op::Less, &[high, number])];
        terms.or(either)
    }

    fn warn(&mut self, warning: Diagnostic) {
        if !self.warnings.contains(&warning) {
            self.warnings.push(warning);
        }
    }

    pub(super) fn warn_of_wide_operands(&mut self, numbers: &[Term]) {
        if numbers.iter().any(|&number| self.may_leave_range(number)) {
            let (low, high) = self.bitwidth_range();
            let message =
                format!("`>>>` works on words of the bitwidth, and an operand here may not fit in {low}..{high}");
            self.warn(Diagnostic::warning(message).at(self.site));
        }
    }

    /// `a op b` is an equation or a comparison.
    pub(super) fn warn_of_unreachable_literal(&mut self, op: Syntax, a: Term, b: Term) {
        // How far past the literal the left side must get, for a strict comparison to hold.
        let margin = i64::from(op == Syntax::Greater) - i64::from(op == Syntax::Less);
        for (stored, other, margin) in [(a, b, margin), (b, a, -margin)] {
            let terms = &self.problem.terms;
            let Some(Op::Literal(value)) = terms.inside(Op::Singleton, other).map(|number| terms.op(number)) else {
                continue;
            };
            let is_field = !matches!(terms.op(stored), Op::Variable(_)) && self.is_stored(stored);
            let needed = bitwidth_for(value).max(bitwidth_for(value + margin));
            let will_fit = self.scopes.may_widen_integers(&self.reach, self.options) && needed <= MAX_BITWIDTH;
            if is_field && self.wrapping_bits().is_none() && needed > self.problem.universe.bitwidth && !will_fit {
                let (low, high) = self.bitwidth_range();
                let cause =
                    if op == Syntax::Equal { "it can never equal that" } else { "none of its integers can pass that" };
                let warning =
                    Diagnostic::warning(format!("this field holds only {low} to {high}, and is compared with {value}"));
                self.warn(advise_bitwidth(warning.label(self.site, cause), self.bitwidth_past_literals().max(needed)));
            }
        }
    }

    /// The least that has an integer on each side of every literal, among those that any bitwidth holds.
    fn bitwidth_past_literals(&self) -> u32 {
        let widths = self.reach.integers.iter().map(|value| bitwidth_for(value + value.signum()));
        widths.filter(|&width| width <= MAX_BITWIDTH).max().unwrap_or(0)
    }
}
