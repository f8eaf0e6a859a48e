//! Questions near a command's own: of its facts alone, or with some constraints left out.
//!
//! Invariant: leaving a constraint out only adds instances. The hierarchy, the scopes and the types
//! of fields always hold, since bounds and shortcuts rest on them.

use super::{Lowered, Outcome, Probe};
use crate::alloy::model::{Expr, Form, Multiplicity, Op, Quantifier};
use crate::relational::{Origin, Term};
use crate::source::Span;
use itertools::Itertools;
use rustc_hash::FxHashSet;

/// What must hold beside the facts.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum Asked {
    #[default]
    Command,
    Nothing,
    /// One of these happens. Either all are hazards, or none is.
    Any(Vec<Probe>),
}

#[derive(Clone, Debug, Default)]
pub struct Question {
    pub asked: Asked,
    /// With `Some`, constraints are split finely and listed in [`Lowered::origins`], and these are left out.
    pub dropped: Option<FxHashSet<Origin>>,
}

impl Question {
    pub fn of(asked: Asked) -> Question {
        Question { asked, dropped: None }
    }
}

impl Lowered<'_> {
    /// Whether a constraint that can be left out is to hold.
    pub(super) fn keeps(&mut self, span: Span, what: &str) -> bool {
        let Some(dropped) = &self.question.dropped else { return true };
        let origin = Origin { span, what: what.to_owned() };
        let is_kept = !dropped.contains(&origin);
        self.origins.insert(origin);
        is_kept
    }

    pub(super) fn require_if_kept(&mut self, formula: Term, span: Span, what: String) {
        if formula != Term::TRUE && self.keeps(span, &what) {
            self.require_always(formula, span, what);
        }
    }

    /// A formula that must hold, without the parts of it that are left out.
    pub(super) fn kept(&mut self, formula: &Expr, what: &str) -> Outcome {
        let model = self.model;
        match &formula.form {
            _ if self.question.dropped.is_none() => self.term(formula),
            Form::Apply(Op::And, parts) => {
                let parts: Vec<Term> = parts.iter().map(|part| self.kept(part, what)).try_collect()?;
                Ok(self.terms().and(parts))
            }
            Form::Apply(Op::Always, body) if has_parts(&body[0]) => {
                let body = self.kept(&body[0], what)?;
                Ok(self.terms().always(body))
            }
            Form::Quantified(
                quantifier @ (Quantifier::All | Quantifier::Counted(Multiplicity::Some)),
                declarations,
                body,
            ) if has_parts(body) => {
                let is_universal = *quantifier == Quantifier::All;
                if !is_universal && !self.keeps(declarations[0].variables[0].span.to(declarations[0].bound.span), what)
                {
                    return Ok(Term::TRUE);
                }
                let (binders, body) = self.under(declarations, |lowered| lowered.kept(body, what))?;
                Ok(if is_universal { self.for_all(&binders, body) } else { self.for_some(&binders, body) })
            }
            Form::Call(id, arguments) if self.can_enter(*id) && has_parts(&model[*id].body) => {
                self.inside_call(*id, arguments, |lowered, body| lowered.kept(body, what))
            }
            _ if self.keeps(formula.span, what) => self.term(formula),
            _ => Ok(Term::TRUE),
        }
    }
}

/// Whether looking inside a formula tells more than the formula as a whole does.
fn has_parts(formula: &Expr) -> bool {
    match &formula.form {
        Form::Apply(Op::Always, body) => has_parts(&body[0]),
        Form::Quantified(Quantifier::All | Quantifier::Counted(Multiplicity::Some), _, body) => has_parts(body),
        form => matches!(form, Form::Apply(Op::And, _) | Form::Call(..)),
    }
}
