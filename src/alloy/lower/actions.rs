//! The kinds of step that a model offers, each with the formula that says that it is taken.
//!
//! They are the predicates among which the facts, or a check's premise, choose at every step: under
//! `always`, or for all atoms of an ordered signature such as `Time`.
//!
//! Invariant: a formula here has no free variable.

use super::events::{Event, branches};
use super::{Lowered, Outcome};
use crate::alloy::model::{Declaration, Expr, Form, FunctionId, Goal, Op, Quantifier, Type};
use crate::relational::Term;
use itertools::Itertools;
use rustc_hash::FxHashSet;

pub type Action = (FunctionId, Term);

/// The predicates whose bodies have been searched.
type Entered = FxHashSet<FunctionId>;

impl Lowered<'_> {
    pub(super) fn actions(&mut self) -> Outcome<Vec<Action>> {
        let mut actions = Vec::new();
        let mut entered = Entered::default();
        for fact in &self.model.facts {
            actions.extend(self.actions_required_by(&fact.body, &mut entered)?);
        }
        if let Goal::Formula(assertion) = &self.link.goal
            && self.command.is_check
        {
            actions.extend(self.actions_assumed_by(assertion, &mut Entered::default())?);
        }
        Ok(actions)
    }

    /// Searches each conjunct, through calls too.
    fn actions_in_conjuncts(
        &mut self,
        formula: &Expr,
        entered: &mut Entered,
        search: fn(&mut Self, &Expr, &mut Entered) -> Outcome<Vec<Action>>,
    ) -> Outcome<Vec<Action>> {
        match &formula.form {
            Form::Apply(Op::And, parts) => {
                parts.iter().map(|part| self.actions_in_conjuncts(part, entered, search)).flatten_ok().collect()
            }
            Form::Call(id, arguments) if self.can_enter(*id) && entered.insert(*id) => {
                self.inside_call(*id, arguments, |this, body| this.actions_in_conjuncts(body, entered, search))
            }
            _ => search(self, formula, entered),
        }
    }

    /// Those of an assertion's premises, each taken where its premise holds.
    fn actions_assumed_by(&mut self, assertion: &Expr, entered: &mut Entered) -> Outcome<Vec<Action>> {
        self.actions_in_conjuncts(assertion, entered, |this, conjunct, entered| {
            let Form::Apply(Op::Implies, sides) = &conjunct.form else { return Ok(Vec::new()) };
            // Another premise may call the same predicates, and allow other steps.
            let mut assumed = this.actions_required_by(&sides[0], &mut Entered::default())?;
            assumed.extend(this.actions_assumed_by(&sides[1], entered)?);
            let premise = this.term(&sides[0])?;
            Ok(this.within_context(assumed, |this, happens| this.terms().and([premise, happens])))
        })
    }

    fn within_context(&mut self, actions: Vec<Action>, wrap: impl Fn(&mut Self, Term) -> Term) -> Vec<Action> {
        actions.into_iter().map(|(function, happens)| (function, wrap(self, happens))).collect()
    }

    fn actions_required_by(&mut self, formula: &Expr, entered: &mut Entered) -> Outcome<Vec<Action>> {
        self.actions_in_conjuncts(formula, entered, |this, conjunct, _| match &conjunct.form {
            Form::Apply(Op::Always, body) => {
                let actions = this.actions_of_step(&body[0])?;
                Ok(this.within_context(actions, |this, happens| this.terms().eventually(happens)))
            }
            Form::Quantified(Quantifier::All, declarations, _) if this.is_over_time(declarations) => {
                this.actions_of_step(conjunct)
            }
            _ => Ok(Vec::new()),
        })
    }

    /// `formula` holds at each step.
    fn actions_of_step(&mut self, formula: &Expr) -> Outcome<Vec<Action>> {
        match &formula.form {
            Form::Apply(Op::And, parts) => parts.iter().map(|part| self.actions_of_step(part)).flatten_ok().collect(),
            Form::Let(local, value, body) => {
                let value = self.term(value)?;
                self.with_local(local, value, |this| this.actions_of_step(body))
            }
            Form::Quantified(Quantifier::All, declarations, body) if self.is_over_time(declarations) => {
                let (binders, actions) = self.under(declarations, |this| this.actions_of_step(body))?;
                Ok(self.within_context(actions, |this, happens| this.for_some(&binders, happens)))
            }
            _ if branches(self.model, formula) => {
                let mut events = self.events_in(formula, false)?;
                events.retain(|event| self.looks_ahead(event) || self.relates_two_times(event));
                Ok(events.iter().map(|event| (event.function, self.for_some(&event.binders, event.holds))).collect())
            }
            _ => Ok(Vec::new()),
        }
    }

    fn is_ordered(&self, ty: &Type) -> bool {
        let mut ordered = self.model.orderings.iter().map(|ordering| &self.model[ordering.sig]);
        ordered.any(|sig| !sig.is_enum && sig.ty.products == ty.products)
    }

    fn is_over_time(&self, declarations: &[Declaration]) -> bool {
        declarations.iter().all(|declaration| declaration.is_over_atoms() && self.is_ordered(&declaration.bound.ty))
    }

    fn relates_two_times(&self, event: &Event) -> bool {
        self.model[event.function].variables().filter(|parameter| self.is_ordered(&parameter.ty)).count() >= 2
    }
}
