//! An assertion taken apart, to say which part of it a counterexample breaks, and what it assumes.
//!
//! Invariant: a claim fails exactly where the formula that it was made from does.

use super::quantifier::Binder;
use super::{Lowered, Outcome};
use crate::alloy::model::{Expr, Form, Goal, Op, Quantifier};
use crate::answer::Tuples;
use crate::halt::Halt;
use crate::relational::{self, Evaluator, Term, Terms, Trace};
use crate::source::{Diagnostic, Span};
use itertools::Itertools;

/// Calls can multiply an assertion's parts without end; beyond this many, the rest stay whole.
const MAX_PARTS: usize = 2_000;

pub enum Claim {
    Whole(Span, Term),
    All(Vec<Claim>),
    ForEach(Binder, Box<Claim>),
    /// A premise has a place, unless it is the denial that leads to an `else`.
    Given(Option<Span>, Term, Box<Claim>),
    Always(Box<Claim>),
    After(Box<Claim>),
}

/// The part that is false, when, and the values of the variables above it.
pub struct Breach {
    pub span: Span,
    pub time: usize,
    pub bindings: Vec<(String, Tuples)>,
}

impl Lowered<'_> {
    /// The command's assertion, if it has one.
    pub(super) fn claim(&mut self) -> Outcome<Option<Claim>> {
        match &self.link.goal {
            Goal::Formula(formula) if self.command.is_check => self.take_apart(formula, &mut 0).map(Some),
            _ => Ok(None),
        }
    }

    fn take_apart(&mut self, formula: &Expr, parts: &mut usize) -> Outcome<Claim> {
        *parts += 1;
        let mut inner = |lowered: &mut Self, formula: &Expr| lowered.take_apart(formula, parts).map(Box::new);
        Ok(match &formula.form {
            Form::Apply(Op::Always, body) => Claim::Always(inner(self, &body[0])?),
            Form::Apply(Op::After, body) => Claim::After(inner(self, &body[0])?),
            Form::Apply(Op::Implies, sides) => {
                Claim::Given(Some(sides[0].span), self.term(&sides[0])?, inner(self, &sides[1])?)
            }
            Form::Apply(Op::IfElse, sides) => {
                let condition = self.term(&sides[0])?;
                let then = Claim::Given(Some(sides[0].span), condition, inner(self, &sides[1])?);
                Claim::All(vec![then, Claim::Given(None, self.terms().not(condition), inner(self, &sides[2])?)])
            }
            Form::Quantified(Quantifier::All, declarations, body) => {
                let (binders, body) = self.under(declarations, |lowered| inner(lowered, body))?;
                binders.into_iter().rfold(*body, |body, mut binder| {
                    let terms = self.terms();
                    let value = terms.make(relational::Op::Variable(binder.variable), &[]);
                    let within = terms.make(relational::Op::Subset, &[value, binder.domain]);
                    binder.guard = terms.and([within, binder.guard]);
                    Claim::ForEach(binder, Box::new(body))
                })
            }
            Form::Let(local, value, body) => {
                let value = self.term(value)?;
                *self.with_local(local, value, |lowered| inner(lowered, body))?
            }
            Form::Apply(Op::And, conjuncts) if *parts < MAX_PARTS => {
                Claim::All(conjuncts.iter().map(|conjunct| self.take_apart(conjunct, parts)).try_collect()?)
            }
            Form::Call(id, arguments) if self.can_enter(*id) && *parts < MAX_PARTS => {
                self.inside_call(*id, arguments, |lowered, body| lowered.take_apart(body, parts))?
            }
            _ => Claim::Whole(formula.span, self.term(formula)?),
        })
    }

    /// Each premise, and the formula that says that it is met where the claim tests it. Outer ones come first.
    pub(super) fn premises(&mut self, claim: &Claim) -> Vec<(Span, Term)> {
        let mut around = |inner: &Claim, wrap: &dyn Fn(&mut Self, Term) -> Term| {
            self.premises(inner).into_iter().map(|(span, met)| (span, wrap(self, met))).collect_vec()
        };
        match claim {
            Claim::Whole(..) => Vec::new(),
            Claim::All(parts) => parts.iter().flat_map(|part| around(part, &|_, met| met)).collect(),
            Claim::ForEach(binder, body) => around(body, &|this, met| this.for_some(std::slice::from_ref(binder), met)),
            Claim::Always(body) => around(body, &|this, met| this.terms().eventually(met)),
            Claim::After(body) => around(body, &|this, met| this.terms().next(met)),
            Claim::Given(span, premise, body) => {
                let inner = around(body, &|this, met| this.terms().and([*premise, met]));
                span.map(|span| (span, *premise)).into_iter().chain(inner).collect()
            }
        }
    }

    /// The formula that says that `test` holds of some part of the claim, where the claim comes to that part.
    pub(super) fn at_some_part(&mut self, claim: &Claim, test: &mut dyn FnMut(&mut Terms, Term) -> Term) -> Term {
        match claim {
            Claim::Whole(_, formula) => test(self.terms(), *formula),
            Claim::All(parts) => {
                let parts = parts.iter().map(|part| self.at_some_part(part, test)).collect_vec();
                self.terms().or(parts)
            }
            Claim::ForEach(binder, body) => {
                let inside = self.at_some_part(body, test);
                let either = [test(self.terms(), binder.domain), self.for_some(std::slice::from_ref(binder), inside)];
                self.terms().or(either)
            }
            Claim::Given(_, premise, body) => {
                let inside = self.at_some_part(body, test);
                let either = [test(self.terms(), *premise), self.terms().and([*premise, inside])];
                self.terms().or(either)
            }
            Claim::Always(body) => {
                let inside = self.at_some_part(body, test);
                self.terms().eventually(inside)
            }
            Claim::After(body) => {
                let inside = self.at_some_part(body, test);
                self.terms().next(inside)
            }
        }
    }

    pub(super) fn breach(
        &self,
        claim: &Claim,
        evaluator: &mut Evaluator,
        trace: &Trace,
        time: usize,
    ) -> Result<Option<Breach>, Halt> {
        let terms = &self.problem.terms;
        let mut holds = |term: Term| match terms.traits(term).higher_order {
            true => Err(Diagnostic::error("a formula about all sets is too costly to evaluate").into()),
            false => evaluator.holds(term, time),
        };
        match claim {
            Claim::Whole(span, term) => {
                Ok((!holds(*term)?).then(|| Breach { span: *span, time, bindings: Vec::new() }))
            }
            Claim::Given(_, premise, _) if !holds(*premise)? => Ok(None),
            Claim::Given(_, _, body) => self.breach(body, evaluator, trace, time),
            Claim::After(body) => self.breach(body, evaluator, trace, time + 1),
            Claim::All(parts) => first(parts.iter().map(|part| self.breach(part, evaluator, trace, time))),
            // A second lap shows nearly all that past operators can add.
            Claim::Always(body) => {
                first((time..time + 2 * trace.states.len()).map(|time| self.breach(body, evaluator, trace, time)))
            }
            Claim::ForEach(binder, body) => {
                let values = self.values_to_try(binder, evaluator, time)?;
                first(values.into_iter().map(|value| {
                    evaluator.bind(binder.variable, value.clone());
                    let mut found = if evaluator.holds(binder.guard, time)? {
                        self.breach(body, evaluator, trace, time)?
                    } else {
                        None
                    };
                    found.iter_mut().for_each(|breach| {
                        breach.bindings.insert(0, (terms.variable(binder.variable).name.clone(), value.clone()))
                    });
                    Ok(found)
                }))
            }
        }
    }

    /// The variable's witnesses first, so that the story agrees with them.
    fn values_to_try(&self, binder: &Binder, evaluator: &mut Evaluator, time: usize) -> Result<Vec<Tuples>, Halt> {
        let (terms, mut values) = (&self.problem.terms, Vec::new());
        let info = terms.variable(binder.variable);
        for witness in &self.witnesses {
            if terms.variable(witness.variable).span == info.span && terms.arity(witness.relation) == info.arity {
                values.extend(
                    Some(evaluator.relation(witness.relation, time)?)
                        .filter(|value| !binder.over_atoms || value.len() == 1),
                );
            }
        }
        if binder.over_atoms && self.can_try_each(binder) {
            values.extend(evaluator.relation(binder.domain, time)?.iter().map(|atom| Tuples::new(1, atom.to_vec())));
        }
        Ok(values)
    }
}

fn first(attempts: impl Iterator<Item = Result<Option<Breach>, Halt>>) -> Result<Option<Breach>, Halt> {
    attempts.filter_map(Result::transpose).next().transpose()
}
