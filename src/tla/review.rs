//! Checks a solver's path on concrete states, and tells its story.
//!
//! Invariant: nothing is reported that the concrete operators, which know no bits, have not confirmed.

use super::encoding::{BAD_STATE, BAD_STEP, ERROR};
use super::eval::{Chooser, Eval, Evaluator, Scope, State, Trouble};
use super::formula::Ltl;
use super::model::{Binder, Expr, Form, Op, Pattern};
use super::survey::as_state;
use super::{Constants, Program, Task, view};
use crate::answer::{Datum, Failure, Instance, Kind, Value};
use crate::circuit::Bit;
use crate::halt::{Halt, Stop};
use crate::source::{Diagnostic, Sources, Span};
use itertools::Itertools;

/// A path that a search claims to be a counterexample.
#[derive(Default)]
pub struct Trail {
    pub(super) values: Vec<Vec<Datum>>,
    /// The decisive target that it ends at; `None` for a lasso.
    pub(super) target: Option<usize>,
    pub(super) loop_start: Option<usize>,
    /// What a solver picked on the way into each state, and out of the last.
    pub(super) picks: Vec<Vec<(Span, Datum)>>,
    pub(super) may_go_deeper: bool,
}

pub struct Finding {
    pub kind: Kind,
    /// `None` for an error in `Init`.
    pub instance: Option<Instance>,
    pub error: Option<Diagnostic>,
}

fn unconfirmed(what: &str) -> Halt {
    Halt::Internal(format!("the solver's trace fails its check: {what}"))
}

impl Evaluator<'_> {
    fn is_true(&mut self, formula: &Expr, scope: &Scope) -> Eval<bool> {
        Ok(self.truth(formula, scope)? == Bit::TRUE)
    }

    fn datum(&mut self, expr: &Expr, scope: &Scope) -> Eval<Datum> {
        let value = self.value(expr, scope).and_then(|value| self.listed(&value))?;
        value.as_known().cloned().ok_or_else(|| self.error("this value is too large to show"))
    }

    /// The smallest part of a false formula that is to blame, and the values of the variables above it.
    fn blame(&mut self, formula: &Expr, scope: &Scope) -> Eval<(Span, Vec<(String, Value)>)> {
        let parts = match &formula.form {
            Form::Apply(Op::And, parts) => parts.iter().map(|part| (part, scope.clone())).collect(),
            Form::Apply(Op::Implies, sides) => vec![(&sides[1], scope.clone())],
            Form::Bind(Binder::All, bounds, body) => {
                self.bound_scopes(bounds, scope)?.into_iter().map(|(inner, _)| (body, inner)).collect()
            }
            _ => Vec::from_iter(self.unfold(formula, scope)),
        };
        for (part, inner) in parts {
            if !self.is_true(part, &inner)? {
                let (span, mut bindings) = self.blame(part, &inner)?;
                if let Form::Bind(_, bounds, _) = &formula.form {
                    let locals = bounds.iter().flat_map(|bound| match &bound.pattern {
                        Pattern::One(local) => std::slice::from_ref(local),
                        Pattern::Tuple(locals) => locals,
                    });
                    for &local in locals.rev() {
                        let value =
                            self.datum(&super::model::Node::new(Form::Local(local, Vec::new()), formula.span), &inner)?;
                        bindings.insert(0, (self.model.locals[local].clone(), Value::Datum(value)));
                    }
                }
                return Ok((span, bindings));
            }
        }
        Ok((formula.span, Vec::new()))
    }

    /// `None` if all the formulas hold.
    fn failure(
        &mut self,
        formulas: &[Expr],
        scope: &Scope,
        state: Option<usize>,
        sources: &Sources,
    ) -> Eval<Option<Failure>> {
        for formula in formulas {
            if !self.is_true(formula, scope)? {
                // A quantifier may be too large to look into.
                let (span, bindings) = self.blame(formula, scope).unwrap_or((formula.span, Vec::new()));
                return Ok(Some(Failure::at(span, sources, state, bindings)));
            }
        }
        Ok(None)
    }

    /// In each state of a lasso.
    fn truths(&mut self, formula: &Ltl, states: &[State], loop_start: usize) -> Eval<Vec<bool>> {
        Ok(match formula {
            Ltl::Leaf { formula, .. } => {
                let steps = states.iter().zip(states[1..].iter().chain([&states[loop_start]]));
                steps.map(|(now, next)| self.is_true(formula, &Scope::of_step(now, next))).try_collect()?
            }
            Ltl::Not(inner) => self.truths(inner, states, loop_start)?.into_iter().map(|truth| !truth).collect(),
            Ltl::All(parts) => parts.iter().try_fold(vec![true; states.len()], |so_far, part| {
                self.truths(part, states, loop_start).map(|own| so_far.iter().zip(own).map(|(&a, b)| a && b).collect())
            })?,
            Ltl::Always(inner) => {
                let truths = self.truths(inner, states, loop_start)?;
                let last_false = truths.iter().rposition(|&truth| !truth);
                (0..states.len()).map(|time| last_false.is_none_or(|last| last < time.min(loop_start))).collect()
            }
        })
    }

    /// The name of the action that makes this step, if any does. What the solver picked is tried first.
    fn action_of(&mut self, formula: &Expr, scope: &Scope, hints: Vec<(Span, Datum)>) -> Eval<Option<String>> {
        for hints in [hints, Vec::new()] {
            (self.chooser, self.forgives) = (Chooser::Hinted(hints), true);
            let branches = self.attempt(|this| this.named_branches(formula, scope));
            self.forgives = false;
            let Some(branch) = branches?.0.and_then(|branches| branches.into_iter().next()) else { continue };
            let Some((Form::Call(id, arguments), scope)) = branch.calls.last().map(|(call, scope)| (&call.form, scope))
            else {
                return Ok(Some(String::new()));
            };
            let arguments = arguments
                .iter()
                .map(|argument| self.datum(argument, scope).map_or("_".to_owned(), |value| value.to_string()))
                .join(", ");
            let name = &self.model.definitions[*id].name;
            return Ok(Some(if arguments.is_empty() { name.clone() } else { format!("{name}({arguments})") }));
        }
        Ok(None)
    }
}

impl Program {
    /// `None` if the assumption holds.
    pub fn refute_assumption(
        &self,
        formula: &Expr,
        constants: &Constants,
        sources: &Sources,
        stop: &Stop,
    ) -> Result<Option<Finding>, Halt> {
        let mut evaluator = Evaluator::new(self, constants, Chooser::Hinted(Vec::new()), stop);
        match evaluator.failure(std::slice::from_ref(formula), &evaluator.scope_of(&evaluator.blank), None, sources) {
            Ok(None) => Ok(None),
            Ok(failure) => Ok(Some(Finding {
                kind: Kind::Assumption,
                instance: Some(Instance { failure, ..view::instance(&[], vec![Vec::new()], None, Vec::new()) }),
                error: None,
            })),
            Err(Trouble::Fault(error)) => {
                Ok(Some(Finding { kind: Kind::Evaluation, instance: None, error: Some(*error) }))
            }
            Err(Trouble::Halt(halt)) => Err(halt),
        }
    }
}

impl Task<'_> {
    /// Evaluates all that the encoding does in the last state, until something fails.
    fn find_error(&self, evaluator: &mut Evaluator, last: Option<&State>, is_explored: bool) -> Eval<()> {
        let (model, duties) = (&self.program.model, &self.duties);
        let leaves = |of_actions| duties.violation.iter().flat_map(move |formula| formula.leaves(of_actions));
        let Some(now) = last else {
            for branch in evaluator.successors(&duties.init, &evaluator.initial_scope(&evaluator.blank))? {
                duties
                    .initial
                    .iter()
                    .try_for_each(|formula| evaluator.truth(formula, &evaluator.scope_of(&branch.state)).map(drop))?;
            }
            return Ok(());
        };
        let here = evaluator.scope_of(now);
        let of_explored = duties.progress.iter().chain(leaves(false)).filter(|_| is_explored);
        model
            .constraints
            .iter()
            .chain(&duties.invariants)
            .chain(of_explored)
            .try_for_each(|formula| evaluator.truth(formula, &here).map(drop))?;
        let successors = if is_explored { evaluator.successors(&duties.next, &here)? } else { Vec::new() };
        for (branch, formula) in successors
            .iter()
            .cartesian_product(model.action_constraints.iter().chain(&duties.actions).chain(leaves(true)).collect_vec())
        {
            evaluator.truth(formula, &Scope::of_step(now, &branch.state))?;
        }
        Ok(())
    }

    /// `None` if the trail ends in an error that may only be a recursion cut short.
    pub fn confirm(&self, trail: Trail, sources: &Sources) -> Result<Option<Finding>, Halt> {
        let (model, duties) = (&self.program.model, &self.duties);
        let Trail { values, target, loop_start, picks, may_go_deeper } = trail;
        let states = values.iter().map(|values| as_state(values)).collect_vec();
        let hints = |time: usize| picks.get(time).cloned().unwrap_or_default();

        let mut evaluator = Evaluator::new(self.program, self.constants, Chooser::Exhaustive, &self.stop);
        if let Some(first) = states.first() {
            evaluator
                .action_of(&duties.init, &evaluator.initial_scope(first), hints(0))?
                .ok_or_else(|| unconfirmed("its first state is not initial"))?;
        }
        let (mut events, mut came_lawfully) = (Vec::new(), true);
        for (time, now) in states.iter().enumerate() {
            let is_explored =
                came_lawfully && evaluator.holds_all(&model.constraints, &evaluator.scope_of(now))?.0 == Bit::TRUE;
            let Some(after) = Some(time + 1).filter(|&after| after < states.len()).or(loop_start) else {
                came_lawfully = is_explored;
                events.push(None);
                break;
            };
            let (step, stutters) =
                (Scope::of_step(now, &states[after]), loop_start.is_some() && values[time] == values[after]);
            let action = if stutters {
                Some("stuttering".to_owned())
            } else {
                evaluator.action_of(&duties.next, &step, hints(time + 1))?
            };
            events.push(
                Some(action.filter(|_| is_explored).ok_or_else(|| unconfirmed("a step is not one of the spec's"))?)
                    .filter(|name| !name.is_empty()),
            );
            came_lawfully = stutters || evaluator.holds_all(&model.action_constraints, &step)?.0 == Bit::TRUE;
        }

        evaluator.chooser = Chooser::Hinted(picks.last().cloned().unwrap_or_default());
        let (time, mut failure, mut error) = (states.len().saturating_sub(1), None, None);
        let kind = match (target, &states[..]) {
            (Some(BAD_STATE), [.., now]) if let Some(progress) = &duties.progress => {
                (came_lawfully && !evaluator.is_true(progress, &evaluator.scope_of(now))?).then_some(Kind::Deadlock)
            }
            (Some(BAD_STATE), [.., now]) | (Some(BAD_STEP), [now]) => {
                let formulas = if target == Some(BAD_STATE) { &duties.invariants } else { &duties.initial };
                failure = evaluator.failure(formulas, &evaluator.scope_of(now), Some(time), sources)?;
                failure.as_ref().map(|_| Kind::Invariant)
            }
            (Some(BAD_STEP), [.., now, next]) => {
                failure = evaluator.failure(&duties.actions, &Scope::of_step(now, next), Some(time - 1), sources)?;
                failure.as_ref().map(|_| Kind::Action)
            }
            (Some(ERROR), _) => {
                error = match evaluator.apart(|this| self.find_error(this, states.last(), came_lawfully)) {
                    Err(Trouble::Halt(halt)) => return Err(halt),
                    Err(Trouble::Fault(error)) => Some(*error),
                    Ok(_) if may_go_deeper => return Ok(None),
                    Ok((_, Bit::FALSE)) => None,
                    Ok(_) => Some(
                        Diagnostic::error("an expression has no value for some member of a large set")
                            .at(duties.next.span),
                    ),
                };
                error.as_ref().map(|_| Kind::Evaluation)
            }
            _ => match duties.violation.as_ref().zip(loop_start) {
                Some((formula, start)) => {
                    (came_lawfully && evaluator.truths(formula, &states, start)?[0]).then_some(Kind::Temporal)
                }
                None => None,
            },
        };
        let kind = kind.ok_or_else(|| unconfirmed("it breaks nothing"))?;
        let mut instance = (!values.is_empty())
            .then(|| Instance { failure, ..view::instance(&model.variables, values, loop_start, events) });
        if let Some(instance) = &mut instance {
            for query in &model.queries {
                let values =
                    states.iter().map(|now| evaluator.datum(query, &evaluator.scope_of(now)).map(Value::Datum));
                instance.evaluations.push((sources.file(query.span.file).text.to_string(), values.try_collect()?));
            }
        }
        Ok(Some(Finding { kind, instance, error }))
    }
}
