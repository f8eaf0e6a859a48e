//! Reads an action or an initial predicate as TLC does: the first `x' = e` or `x' \in S` gives `x'` its value.
//!
//! Invariant: the formula holds exactly where some branch's guard does, for some values of the fresh
//! bits, with the variables as that branch has them.

use super::change::Change;
use super::{Bounds, Chooser, Eval, Evaluator, Scope, State, Trouble};
use crate::circuit::Bit;
use crate::source::Span;
use crate::tla::level::Level;
use crate::tla::model::{Binder, Expr, Form, Op};
use crate::tla::value::{LazySet, Value};
use itertools::Itertools;
use std::rc::Rc;

/// With more branches than these, they are joined before the next conjunct multiplies them.
const MAX_BRANCHES: usize = 16;
const MAX_EXHAUSTIVE_BRANCHES: usize = 256;
const MAX_RANDOM_BRANCHES: usize = 24;

#[derive(Clone)]
pub struct Branch {
    pub guard: Bit,
    pub state: State,
    /// The calls that lead here and could name the step, outermost first.
    pub calls: Vec<(Expr, Scope)>,
}

fn staying(guard: Bit, scope: &Scope) -> Vec<Branch> {
    Vec::from_iter((guard != Bit::FALSE).then(|| Branch { guard, state: scope.target().clone(), calls: Vec::new() }))
}

impl Evaluator<'_> {
    pub(super) fn has_branch(&mut self, action: &Expr, scope: &Scope) -> Eval<Bit> {
        self.for_some_choice(|this| Ok(this.act(action, scope)?.iter().map(|branch| branch.guard).collect()))
    }

    /// The branches that also give every variable a value, which it is an error not to.
    pub fn successors(&mut self, formula: &Expr, scope: &Scope) -> Eval<Vec<Branch>> {
        let mut branches = self.act(formula, scope)?;
        self.span = formula.span;
        for branch in &branches {
            if let Some(missing) = branch.state.iter().position(Option::is_none) {
                let name = &self.model.variables[missing];
                self.require(!branch.guard, || {
                    format!("this gives `{name}{}` no value", if scope.is_initial { "" } else { "'" })
                })?;
            }
        }
        branches.retain(|branch| branch.state.iter().all(Option::is_some));
        Ok(branches)
    }

    /// The variable that the expression is, if it is one that can be given a value and has none.
    fn unassigned(&self, expr: &Expr, scope: &Scope, is_primed: bool) -> Option<usize> {
        let mut here = (expr.clone(), scope.clone(), is_primed);
        // A name that leads to itself never ends.
        for _ in 0..100 {
            here = match &here.0.form {
                Form::Variable(index) => {
                    return (here.2 != scope.is_initial && scope.target()[*index].is_none()).then_some(*index);
                }
                Form::Mapped(number, _) if let Some(slot) = self.slot_next(*number, &here.1) => {
                    return (here.2 && scope.next[slot].is_none()).then_some(slot);
                }
                Form::Apply(Op::Prime, inner) if !here.2 => (inner[0].clone(), here.1.clone(), true),
                _ => self.unfold(&here.0, &here.1).map(|(body, inner)| (body.clone(), inner, here.2))?,
            };
        }
        None
    }

    fn assigning(&mut self, variable: usize, value: &Value, guard: Bit, scope: &Scope) -> Eval<Branch> {
        let mut state = scope.target().to_vec();
        state[variable] = Some(self.listed(value)?);
        Ok(Branch { guard, state: state.into(), calls: Vec::new() })
    }

    /// The members of a set to branch on. A branch for each keeps them concrete, which pays where they are used further.
    fn choices(&mut self, set: &Value, place: Span, is_used_further: bool) -> Eval<Vec<(Value, Bit)>> {
        let (size, is_explicit) = (self.size(set), !matches!(set, Value::Lazy(_)));
        let is_interval = matches!(set, Value::Lazy(lazy) if matches!(lazy.as_set(), Some(LazySet::Interval(..))));
        let most = match &self.chooser {
            Chooser::Hinted(hints) if size > 4.0 && hints.iter().any(|hint| hint.0 == place) => {
                let members = hints
                    .iter()
                    .filter(|hint| hint.0 == place)
                    .map(|hint| hint.1.clone())
                    .unique()
                    .map(Value::from)
                    .collect_vec();
                return members.into_iter().map(|member| Ok((member.clone(), self.is_in(&member, set)?))).collect();
            }
            Chooser::Hinted(_) => f64::INFINITY,
            Chooser::Random(_) if is_used_further && (is_explicit || is_interval) => 32.0,
            Chooser::Random(_) => 4.0,
            _ if is_used_further && is_explicit => f64::INFINITY,
            Chooser::Exhaustive => 64.0,
            Chooser::Symbolic if is_used_further => {
                if is_interval {
                    32.0
                } else {
                    4.0
                }
            }
            Chooser::Symbolic => 1.0,
        };
        if size <= most {
            return Ok(self.as_set(set)?.members().collect());
        }
        let tries = if let Chooser::Random(_) = self.chooser { 3 } else { 1 };
        let picked: Vec<(Value, Bit)> = (0..tries).filter_map(|_| self.pick(set).transpose()).try_collect()?;
        self.picks.extend(picked.iter().filter(|_| tries == 1).map(|(member, _)| (place, member.clone())));
        Ok(picked)
    }

    /// The branches of each option, under its guard. Those that give no value to anything become one.
    fn either<T>(
        &mut self,
        options: impl IntoIterator<Item = (T, Bit)>,
        scope: &Scope,
        mut work: impl FnMut(&mut Self, T) -> Eval<Vec<Branch>>,
    ) -> Eval<Vec<Branch>> {
        let mut branches = Vec::new();
        for (option, guard) in options {
            let own = match self.under(&[guard], |this| work(this, option)) {
                Err(Trouble::Fault(_)) if self.forgives => None,
                result => result?,
            };
            for branch in own.into_iter().flatten() {
                branches.push(Branch { guard: self.circuit.and(guard, branch.guard), ..branch });
            }
        }
        branches.retain(|branch| branch.guard != Bit::FALSE);
        let mut idle = branches.extract_if(.., |branch| Rc::ptr_eq(&branch.state, scope.target())).collect_vec();
        let guard = self.circuit.any(idle.iter().map(|branch| branch.guard));
        idle.truncate(1);
        branches.extend(idle.pop().map(|first| Branch { guard, ..first }));
        Ok(branches)
    }

    /// One branch that can be any of these, which must give values to the same variables. Also their selectors.
    pub fn joined(&mut self, branches: &[Branch]) -> Eval<(Branch, Vec<Bit>)> {
        let (selectors, guard) = self.one_of(&branches.iter().map(|branch| branch.guard).collect_vec());
        let values = (0..branches.first().map_or(self.blank.len(), |first| first.state.len())).map(|variable| {
            let options: Option<Vec<_>> = selectors
                .iter()
                .zip(branches)
                .map(|(&selector, branch)| Some((selector, branch.state[variable].clone()?)))
                .collect();
            options.filter(|options| !options.is_empty()).map(|options| self.merge(options)).transpose()
        });
        Ok((Branch { guard, state: values.collect::<Eval<_>>()?, calls: Vec::new() }, selectors))
    }

    /// Goes on from each branch.
    fn then(
        &mut self,
        mut branches: Vec<Branch>,
        scope: &Scope,
        mut work: impl FnMut(&mut Self, &Scope) -> Eval<Vec<Branch>>,
    ) -> Eval<Vec<Branch>> {
        match (&mut self.chooser, branches.len()) {
            (Chooser::Random(rng), MAX_RANDOM_BRANCHES..) => {
                branches = rng.choose_multiple(branches, MAX_RANDOM_BRANCHES)
            }
            (Chooser::Symbolic, MAX_BRANCHES..) | (Chooser::Exhaustive, MAX_EXHAUSTIVE_BRANCHES..) => {
                let assigned = |branch: &Branch| branch.state.iter().map(Option::is_some).collect_vec();
                branches.sort_by_cached_key(assigned);
                branches = branches
                    .chunk_by(|a, b| assigned(a) == assigned(b))
                    .map(|alike| self.joined(alike).map(|joined| joined.0))
                    .try_collect()?;
            }
            _ => {}
        }
        self.either(branches.into_iter().map(|branch| (branch.clone(), branch.guard)), scope, |this, before| {
            let mut after = work(this, &scope.with_target(before.state))?;
            after
                .iter_mut()
                .filter(|_| !before.calls.is_empty())
                .for_each(|branch| branch.calls.clone_from(&before.calls));
            Ok(after)
        })
    }

    fn keep(&mut self, expr: &Expr, scope: &Scope) -> Eval<Vec<Branch>> {
        self.enter(expr)?;
        if let Some(variable) = self.unassigned(expr, scope, true) {
            let value = self.value(expr, scope)?;
            return Ok(vec![self.assigning(variable, &value, Bit::TRUE, scope)?]);
        }
        match (&expr.form, self.unfold(expr, scope)) {
            (Form::Apply(Op::Tuple, items), _) => items.iter().try_fold(staying(Bit::TRUE, scope), |branches, item| {
                self.then(branches, scope, |this, scope| this.keep(item, scope))
            }),
            (_, Some((body, inner))) => self.keep(body, &inner),
            _ => Ok(staying(self.is_unchanged(expr, scope)?, scope)),
        }
    }

    fn for_some(&mut self, bounds: Bounds, body: &Expr, scope: &Scope) -> Eval<Vec<Branch>> {
        let Some((bound, rest)) = bounds.split_first() else { return self.named_branches(body, scope) };
        let choices = self.set_of_bound(bound, scope).and_then(|set| self.choices(&set, bound.set.span, true))?;
        self.either(choices, scope, |this, member| {
            this.bind(&bound.pattern, member, scope).and_then(|inner| this.for_some(rest, body, &inner))
        })
    }

    /// The branches of one alternative. If that is a call, it can name the step.
    pub fn named_branches(&mut self, expr: &Expr, scope: &Scope) -> Eval<Vec<Branch>> {
        let mut branches = self.act(expr, scope)?;
        if matches!((&self.chooser, &expr.form), (Chooser::Hinted(_), Form::Call(..))) {
            branches.iter_mut().for_each(|branch| branch.calls.insert(0, (expr.clone(), scope.clone())));
        }
        Ok(branches)
    }

    fn act(&mut self, expr: &Expr, scope: &Scope) -> Eval<Vec<Branch>> {
        self.enter(expr)?;
        let can_assign = self.level(expr, &scope.names) >= if scope.is_initial { Level::State } else { Level::Action };
        match &expr.form {
            _ if !can_assign => Ok(staying(self.truth(expr, scope)?, scope)),
            Form::Apply(Op::And, parts) => {
                let mut branches = parts.iter().try_fold(staying(Bit::TRUE, scope), |branches, part| {
                    self.then(branches, scope, |this, scope| this.act(part, scope))
                })?;
                // Alternatives inside a call's conjunction are details of that call.
                branches.iter_mut().filter(|_| self.active.len() > 1).for_each(|branch| branch.calls.clear());
                Ok(branches)
            }
            Form::Apply(Op::Or, parts) => {
                // As in a predicate, an operand that is no action is not reached once one before it holds.
                let mut none_yet = Bit::TRUE;
                self.either(parts.iter().map(|part| (part, Bit::TRUE)), scope, |this, part| {
                    if this.level(part, &scope.names) >= Level::Action || scope.is_initial {
                        return this.named_branches(part, scope);
                    }
                    let holds = this.under(&[none_yet], |this| this.truth(part, scope))?.unwrap_or(Bit::FALSE);
                    none_yet = this.circuit.and(none_yet, !holds);
                    Ok(staying(holds, scope))
                })
            }
            Form::Apply(Op::If | Op::Case, operands) => self
                .arms(expr, operands, scope)
                .and_then(|arms| self.either(arms, scope, |this, arm| this.named_branches(arm, scope))),
            Form::Apply(Op::Implies, sides) => {
                self.truth(&sides[0], scope).and_then(|premise| self.given(premise, &sides[1], scope))
            }
            Form::Apply(op @ (Op::Equal | Op::In), sides)
                if let Some(variable) = self.unassigned(&sides[0], scope, false) =>
            {
                let value = self.value(&sides[1], scope)?;
                self.span = sides[1].span;
                let choices =
                    if *op == Op::In { self.choices(&value, sides[1].span, false)? } else { vec![(value, Bit::TRUE)] };
                choices
                    .iter()
                    .filter(|choice| choice.1 != Bit::FALSE)
                    .map(|(value, guard)| self.assigning(variable, value, *guard, scope))
                    .collect()
            }
            Form::Apply(Op::Compose, sides) => {
                let halfway = self.successors(&sides[0], &scope.with_target(self.blank.clone()))?;
                self.either(halfway.into_iter().map(|branch| (branch.state, branch.guard)), scope, |this, now| {
                    this.act(&sides[1], &Scope { now, ..scope.clone() })
                })
            }
            Form::Apply(Op::Unchanged, kept) => self.keep(&kept[0], scope),
            Form::Apply(Op::Square, sides) => {
                self.either([(true, Bit::TRUE), (false, Bit::TRUE)], scope, |this, acts| {
                    if acts { this.named_branches(&sides[0], scope) } else { this.keep(&sides[1], scope) }
                })
            }
            Form::Apply(Op::Angle, sides) => {
                let branches = self.act(&sides[0], scope)?;
                self.then(branches, scope, |this, scope| Ok(staying(this.can_change(&sides[1], scope)?, scope)))
            }
            Form::Bind(Binder::Exists, bounds, body) => self.for_some(bounds, body, scope),
            Form::Bind(Binder::All, bounds, body) if !scope.is_initial || scope.now.iter().any(Option::is_none) => self
                .bound_scopes(bounds, scope)?
                .into_iter()
                .try_fold(staying(Bit::TRUE, scope), |branches, (inner, guard)| {
                    self.then(branches, scope, |this, scope| this.given(guard, body, &scope.with(inner.names.clone())))
                }),
            _ if let Some((body, inner)) = self.unfold(expr, scope) => {
                self.inside(body, |this| this.named_branches(body, &inner))
            }
            _ => Ok(staying(self.truth(expr, scope)?, scope)),
        }
    }

    fn given(&mut self, premise: Bit, body: &Expr, scope: &Scope) -> Eval<Vec<Branch>> {
        self.either([(true, premise), (false, !premise)], scope, |this, holds| {
            if holds { this.act(body, scope) } else { Ok(staying(Bit::TRUE, scope)) }
        })
    }

    fn can_change(&mut self, subscript: &Expr, scope: &Scope) -> Eval<Bit> {
        let parts = self.changes(subscript, scope)?;
        let whole = Change::of_tuple(&mut self.circuit, &parts);
        self.span = subscript.span;
        self.require_comparable(whole.clashes).map(|()| whole.differs)
    }

    /// Of each item of a subscript. A variable that an action leaves free can change.
    fn changes(&mut self, expr: &Expr, scope: &Scope) -> Eval<Vec<Change>> {
        self.enter(expr)?;
        let unassigned = self.unassigned(expr, scope, true);
        match (&expr.form, self.unfold(expr, scope)) {
            _ if unassigned.is_some_and(|slot| !self.follows_substitute(slot, &scope.next)) => {
                Ok(vec![Change { differs: Bit::TRUE, clashes: Bit::FALSE }])
            }
            (Form::Apply(Op::Tuple, items), _) => {
                items.iter().map(|item| self.changes(item, scope)).flatten_ok().collect()
            }
            (Form::Mapped(_, value), _) if unassigned.is_some() => self.changes(value, scope),
            (_, Some((body, inner))) => self.changes(body, &inner),
            _ => Ok(vec![self.change(expr, scope)?]),
        }
    }
}
