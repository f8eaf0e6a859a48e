//! The places at which arithmetic may go wrong, and the question of whether it can.
//!
//! Invariant: a hazard is marked only in the problem that asks about hazards. Elsewhere it is only listed.

use super::{Asked, Lowered, Outcome, Probe};
use crate::alloy::model::{Expr, Goal};
use crate::relational::{Exposure, Op, Term, Terms};
use crate::source::Span;
use itertools::Itertools;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum HazardKind {
    /// A result that is set against a stored integer lies beyond the bitwidth.
    IntegerEdge,
    DivisionByZero,
    /// A shift goes further than its translation follows.
    LongShift,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Hazard {
    pub kind: HazardKind,
    pub span: Span,
}

impl Lowered<'_> {
    pub(super) fn asks_of_hazards(&self) -> bool {
        matches!(&self.question.asked, Asked::Any(probes) if matches!(probes[..], [Probe::Hazard(_), ..]))
    }

    /// Lists a hazard at the present place. Gives its condition, marked, if hazards are asked about.
    pub(super) fn hazard(&mut self, kind: HazardKind, condition: Term) -> Option<Term> {
        let (mark, _) = self.hazards.insert_full(Hazard { kind, span: self.site });
        self.asks_of_hazards().then(|| self.terms().make(Op::Mark(mark as u32), &[condition]))
    }

    /// `formula` equates or compares two sides, of which the first is written as `syntax`. If one is stored and the
    /// other is a result, the bitwidth can hide an instance: a counter stops at its end.
    pub(super) fn with_edge_hazard(&mut self, formula: Term, [a, b]: [Term; 2], syntax: &Expr) -> Term {
        if self.model.names.is_bundled(syntax.span.file) {
            return formula;
        }
        let overflows = [(a, b), (b, a)].map(|(stored, result)| {
            // In `n != n.plus[1]`, a larger `n` would take the result along.
            let could_follow = self.is_stored(stored) && !self.is_computed_from(result, stored);
            if could_follow { self.overflow(result) } else { Term::FALSE }
        });
        let overflow = self.terms().or(overflows);
        if overflow == Term::FALSE {
            return formula;
        }
        let Some(marked) = self.hazard(HazardKind::IntegerEdge, overflow) else { return formula };
        // This is `formula` wherever nothing overflows, and unknown elsewhere.
        let fits = self.terms().not(marked);
        self.terms().make(Op::Iff, &[formula, fits])
    }

    /// For each hazard, the formula that says that the facts or the command rest on it. The facts are relaxed,
    /// since as they stand they rule out the very instances in question.
    pub(super) fn exposures(&mut self, probes: &[Probe]) -> Outcome<Vec<(Probe, Term)>> {
        let mut exposure = Exposure::new(self.problem.universe);
        let claim = self.claim()?;
        let mut formulas = self.problem.constraints.iter().map(|constraint| constraint.formula).collect_vec();
        if claim.is_none() {
            formulas.push(self.way_to_goal(&mut exposure)?);
        }
        for constraint in &mut self.problem.constraints {
            constraint.formula = exposure.relaxed(&mut self.problem.terms, constraint.formula);
        }
        let mut exposures = Vec::new();
        for &probe in probes {
            let Some(mark) = self.hazards.iter().position(|&hazard| Probe::Hazard(hazard) == probe) else { continue };
            let mut exposed = |terms: &mut Terms, term| exposure.of(terms, term, Some(mark as u32));
            exposures.extend(formulas.iter().map(|&formula| (probe, exposed(self.terms(), formula))));
            exposures.extend(claim.as_ref().map(|claim| (probe, self.at_some_part(claim, &mut exposed))));
        }
        Ok(exposures)
    }

    /// A run's formula without the states that it asks to reach, which may lie beyond a hazard.
    fn way_to_goal(&mut self, exposure: &mut Exposure) -> Outcome {
        let goal = match &self.link.goal {
            Goal::Formula(formula) => self.term(formula)?,
            Goal::Function(id) => self.run_function(*id)?,
        };
        let terms = self.terms();
        let mut parts = terms.conjuncts(goal);
        parts.retain(|&part| terms.op(part) != Op::Until || exposure.of(terms, part, None) != Term::FALSE);
        Ok(terms.and(parts))
    }
}
