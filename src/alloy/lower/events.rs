//! Names the steps of a trace, where a model says `always` of a disjunction of predicate calls.
//!
//! Invariant: a call is named only if its predicate holds at that step, for those arguments.

use super::quantifier::Binder;
use super::{Lowered, Outcome, conjuncts};
use crate::alloy::model::{Expr, Form, FunctionId, Goal, Model, Multiplicity, Op, Quantifier};
use crate::answer::Tuples;
use crate::halt::Halt;
use crate::relational::{Evaluator, Term};
use itertools::Itertools;

/// One call, under the existentials that choose its arguments.
#[derive(Clone)]
pub struct Event {
    pub function: FunctionId,
    pub binders: Vec<Binder>,
    arguments: Vec<Term>,
    pub holds: Term,
}

/// Whether a formula only chooses among calls.
fn is_choice(formula: &Expr) -> bool {
    match &formula.form {
        Form::Call(..) => true,
        Form::Apply(Op::Or, parts) => parts.iter().any(is_choice),
        Form::Quantified(Quantifier::Counted(Multiplicity::Some), declarations, body) => {
            declarations.iter().all(|declaration| declaration.is_over_atoms()) && is_choice(body)
        }
        _ => false,
    }
}

/// Whether a choice has a disjunction in it, or in a predicate that it calls.
pub fn branches<'a>(model: &'a Model, mut formula: &'a Expr) -> bool {
    // Any more calls than there are predicates would be a recursion.
    let mut calls = 0..model.functions.len();
    loop {
        formula = match &formula.form {
            Form::Call(id, _) if calls.next().is_some() => &model[*id].body,
            Form::Call(..) => return false,
            Form::Quantified(_, _, body) if is_choice(formula) => body,
            _ => return is_choice(formula),
        }
    }
}

impl Lowered<'_> {
    pub(super) fn find_events(&mut self) {
        if self.events.is_some() {
            return;
        }
        let model = self.model;
        let mut pending: Vec<&Expr> = match &self.link.goal {
            Goal::Formula(formula) => vec![formula],
            Goal::Function(id) if model[*id].parameters.is_empty() => vec![&model[*id].body],
            Goal::Function(_) => Vec::new(),
        };
        pending.extend(model.facts.iter().rev().map(|fact| &fact.body));
        let mut events = Vec::new();
        let mut visited = rustc_hash::FxHashSet::default();
        while let Some(formula) = pending.pop() {
            match &formula.form {
                Form::Apply(Op::And, parts) => pending.extend(parts.iter().rev()),
                Form::Apply(Op::Implies, sides) => pending.push(&sides[0]),
                Form::Call(id, arguments) if arguments.is_empty() && visited.insert(*id) => {
                    pending.push(&model[*id].body)
                }
                Form::Apply(Op::Always, body) => {
                    for part in conjuncts(&body[0]).into_iter().filter(|part| is_choice(part)) {
                        // The command lowered these formulas already, so they lower again.
                        events.extend(self.events_in(part, false).unwrap_or_default());
                    }
                }
                _ => {}
            }
        }
        events.retain(|event| event.binders.iter().all(|binder| self.can_try_each(binder)) && self.looks_ahead(event));
        self.events = Some(events);
    }

    /// A predicate that says nothing of the next state is an invariant, not a step.
    pub(super) fn looks_ahead(&self, event: &Event) -> bool {
        let terms = &self.problem.terms;
        terms.reachable([event.holds]).into_iter().any(|term| terms.op(term) == crate::relational::Op::Next)
    }

    /// `is_alternative` says that the formula stands in a disjunction.
    pub(super) fn events_in(&mut self, formula: &Expr, is_alternative: bool) -> Outcome<Vec<Event>> {
        Ok(match &formula.form {
            _ if !is_choice(formula) => Vec::new(),
            Form::Apply(_, parts) => parts.iter().map(|part| self.events_in(part, true)).flatten_ok().try_collect()?,
            Form::Quantified(_, declarations, body) => {
                let (binders, mut events) =
                    self.under(declarations, |lowered| lowered.events_in(body, is_alternative))?;
                events.iter_mut().for_each(|event| _ = event.binders.splice(..0, binders.iter().cloned()));
                events
            }
            Form::Call(id, arguments) => {
                let holds = self.term(formula)?;
                let values = arguments.iter().map(|argument| self.term(argument)).try_collect()?;
                let whole = Event { function: *id, binders: Vec::new(), arguments: values, holds };
                if !self.can_enter(*id) || is_alternative && !branches(self.model, &self.model[*id].body) {
                    return Ok(vec![whole]);
                }
                // The calls inside say more, and this one stands in for any step that they miss.
                let mut events =
                    self.inside_call(*id, arguments, |lowered, body| lowered.events_in(body, is_alternative))?;
                events.push(whole);
                events
            }
            _ => Vec::new(),
        })
    }

    /// The first call that explains the step out of the state at `time`.
    pub(super) fn event_at(
        &self,
        evaluator: &mut Evaluator,
        time: usize,
        show: &dyn Fn(&Tuples) -> String,
    ) -> Result<Option<String>, Halt> {
        for event in self.events.iter().flatten() {
            if happens(evaluator, &event.binders, event.holds, time)? {
                let name = &self.model[event.function].name;
                let arguments: Vec<Tuples> =
                    event.arguments.iter().map(|&argument| evaluator.relation(argument, time)).try_collect()?;
                let arguments = arguments.iter().map(show).join(", ");
                return Ok(Some(if arguments.is_empty() { name.clone() } else { format!("{name}[{arguments}]") }));
            }
        }
        Ok(None)
    }
}

/// Leaves the variables bound to the first atoms that make `holds` true.
fn happens(evaluator: &mut Evaluator, binders: &[Binder], holds: Term, time: usize) -> Result<bool, Halt> {
    let Some((binder, inner)) = binders.split_first() else { return evaluator.holds(holds, time) };
    for atom in evaluator.relation(binder.domain, time)?.iter() {
        evaluator.bind(binder.variable, Tuples::new(1, atom.to_vec()));
        if evaluator.holds(binder.guard, time)? && happens(evaluator, inner, holds, time)? {
            return Ok(true);
        }
    }
    Ok(false)
}
