//! Quantifiers, `CHOOSE`, and the constructors that bind variables.
//!
//! Invariant: members are visited in TLC's order, and a body is evaluated only under its member's guard.

use super::scope::{Binding, Bindings};
use super::{Chooser, Eval, Evaluator, Scope};
use crate::answer::Datum;
use crate::circuit::Bit;
use crate::tla::level::Level;
use crate::tla::model::{Binder, Bound, Expr, Form, Pattern};
use crate::tla::value::{Function, Lazy, LazySet, Test, Value};
use itertools::Itertools;
use rustc_hash::FxHashMap;
use std::cell::RefCell;

/// A quantifier over a larger set is not expanded: a member is picked, and its bits are quantified away.
const MAX_EXPANDED: f64 = 4_096.0;
const MAX_WITNESSES: usize = 5_000;
/// A defined function is applied to each value of a key that has at most this many, so that its recursion ends.
const MAX_SPLIT_KEY: f64 = 256.0;
/// `CHOOSE` tries each value that the members may have, if those are at most this many.
const MAX_TRIED: f64 = 64.0;

pub type Bounds<'e> = &'e [Bound];

fn parts(binder: &Expr) -> (Bounds<'_>, &Expr) {
    let Form::Bind(_, bounds, body) = &binder.form else { unreachable!("only binders are taken apart") };
    (bounds, body)
}

impl Evaluator<'_> {
    pub fn bind(&mut self, pattern: &Pattern, value: Value, scope: &Scope) -> Eval<Scope> {
        let mut bindings = Bindings::new();
        match pattern {
            Pattern::One(local) => bindings.push((*local, Binding::Value(value))),
            Pattern::Tuple(locals) => {
                for (local, index) in locals.iter().zip(1..) {
                    bindings.push((*local, Binding::Value(self.at(&value, &Datum::Integer(index).into())?)));
                }
            }
        }
        Ok(scope.with(scope.names.with(bindings, Level::Constant)))
    }

    /// Several bounds together take a tuple.
    fn bind_all(&mut self, bounds: Bounds, key: Value, scope: &Scope) -> Eval<Scope> {
        if let [only] = bounds {
            return self.bind(&only.pattern, key, scope);
        }
        bounds.iter().zip(1..).try_fold(scope.clone(), |scope, (bound, index)| {
            let item = self.at(&key, &Datum::Integer(index).into())?;
            self.bind(&bound.pattern, item, &scope)
        })
    }

    pub fn set_of_bound(&mut self, bound: &Bound, scope: &Scope) -> Eval<Value> {
        let set = self.value(&bound.set, scope)?;
        self.span = bound.set.span;
        Ok(set)
    }

    /// The scope for each choice of members, with the condition that they are members.
    pub fn bound_scopes(&mut self, bounds: Bounds, scope: &Scope) -> Eval<Vec<(Scope, Bit)>> {
        let mut scopes = vec![(scope.clone(), Bit::TRUE)];
        for bound in bounds {
            let (set, mut longer) = (self.set_of_bound(bound, scope).and_then(|set| self.as_set(&set))?, Vec::new());
            for (outer, guard) in &scopes {
                for (member, own) in set.members() {
                    self.tick()?;
                    let guard = self.circuit.and(*guard, own);
                    longer.extend(
                        self.under(&[guard], |this| this.bind(&bound.pattern, member, outer))?
                            .map(|inner| (inner, guard)),
                    );
                }
            }
            scopes = longer;
        }
        Ok(scopes)
    }

    pub(super) fn mapped(&mut self, bounds: Bounds, body: &Expr, scope: &Scope) -> Eval<Vec<(Value, Bit)>> {
        let mut members = Vec::new();
        for (inner, guard) in self.bound_scopes(bounds, scope)? {
            members.extend(self.under(&[guard], |this| this.value(body, &inner))?.map(|member| (member, guard)));
        }
        Ok(members)
    }

    pub fn body_holds(&mut self, binder: &Expr, member: &Value, scope: &Scope) -> Eval<Bit> {
        let (bounds, body) = parts(binder);
        self.bind_all(bounds, member.clone(), scope).and_then(|inner| self.truth(body, &inner))
    }

    /// Whether one of the bits that `work` gives holds, for some values of the fresh bits that it makes.
    pub fn for_some_choice(&mut self, work: impl FnOnce(&mut Self) -> Eval<Vec<Bit>>) -> Eval<Bit> {
        let (inputs, background, picks, span) = (self.inputs.len(), self.background.len(), self.picks.len(), self.span);
        let outer = (std::mem::replace(&mut self.chooser, Chooser::Exhaustive), std::mem::take(&mut self.forgives));
        let result = self.apart(work);
        ((self.chooser, self.forgives), self.span) = (outer, span);
        let (mut ways, fault) = result?;
        for way in &mut ways {
            let free =
                self.circuit.exists(&self.inputs[inputs..], *way, &self.background, MAX_WITNESSES, &self.stop)?;
            *way = free.ok_or_else(|| self.too_large("the choices that matter here", MAX_WITNESSES as f64))?;
        }
        self.picks.truncate(picks);
        self.background.truncate(if fault == Bit::FALSE { background } else { usize::MAX });
        self.fault = self.circuit.or(self.fault, fault);
        Ok(self.circuit.any(ways))
    }

    /// Whether the body is true for some members, or with `negated`, false.
    fn is_witnessed(&mut self, bounds: Bounds, body: &Expr, scope: &Scope, negated: bool) -> Eval<Bit> {
        let Some((bound, rest)) = bounds.split_first() else { return Ok(self.truth(body, scope)?.negated_if(negated)) };
        let witnesses = |this: &mut Self, member, conditions: &[Bit]| -> Eval<Bit> {
            let holds = this.under(conditions, |this| {
                this.bind(&bound.pattern, member, scope)
                    .and_then(|inner| this.is_witnessed(rest, body, &inner, negated))
            })?;
            Ok(this.circuit.and(conditions[conditions.len() - 1], holds.unwrap_or(Bit::FALSE)))
        };
        let set = self.set_of_bound(bound, scope)?;
        if matches!(set, Value::Lazy(_)) && self.size(&set) > MAX_EXPANDED {
            return self.for_some_choice(|this| {
                this.pick(&set)?.into_iter().map(|(member, guard)| witnesses(this, member, &[guard])).collect()
            });
        }
        let mut none_yet = Vec::new();
        for (member, guard) in self.as_set(&set)?.members() {
            none_yet.push(guard);
            let found = witnesses(self, member, &none_yet)?;
            none_yet.pop();
            match found {
                Bit::TRUE => return Ok(Bit::TRUE),
                Bit::FALSE => {}
                open => none_yet.push(!open),
            }
        }
        Ok(!self.circuit.all(none_yet))
    }

    fn choose(&mut self, binder: &Expr, set: &Value, scope: &Scope) -> Eval<Value> {
        let (listed, mut options, mut none_yet) = (self.as_set(set)?, Vec::new(), Bit::TRUE);
        if listed.open.iter().map(|member| member.0.variety()).sum::<f64>() > MAX_TRIED {
            return self.least_fitting(binder, set, scope);
        }
        for (member, guard) in self.known_members(set)? {
            let (member, is_tried) = (Value::Known(member), self.circuit.and(none_yet, guard));
            let fits = self.under(&[is_tried], |this| this.body_holds(binder, &member, scope))?.unwrap_or(Bit::FALSE);
            let fits = self.circuit.and(guard, fits);
            options.push((self.circuit.and(none_yet, fits), member));
            none_yet = self.circuit.and(none_yet, !fits);
            if none_yet == Bit::FALSE {
                break;
            }
        }
        self.require_choice(binder, !none_yet, set)?;
        self.merge(options)
    }

    fn require_choice(&mut self, binder: &Expr, is_found: Bit, set: &Value) -> Eval<()> {
        self.span = binder.span;
        self.require(is_found, || format!("no member of {} satisfies this CHOOSE", set.describe()))
    }

    /// `CHOOSE` by comparing the members. As in TLC, an error counts only up to the one that is chosen.
    fn least_fitting(&mut self, binder: &Expr, set: &Value, scope: &Scope) -> Eval<Value> {
        let (mut least, mut is_found, mut is_faulty) = (None::<Value>, Bit::FALSE, Bit::FALSE);
        for (member, guard) in self.as_set(set)?.members() {
            let (fits, fault) =
                self.attempt(|this| this.under(&[guard], |this| this.body_holds(binder, &member, scope)))?;
            let (fits, before) =
                (self.circuit.and(guard, fits.flatten().unwrap_or(Bit::FALSE)), least.unwrap_or(member.clone()));
            let (ends_search, is_less) = (self.circuit.or(fits, fault), self.precedes(&member, &before)?);
            let is_better = self.circuit.implies(is_found, is_less);
            let takes = self.circuit.and(ends_search, is_better);
            least = Some(self.merge(vec![(takes, member), (!takes, before)])?);
            (is_found, is_faulty) = (self.circuit.or(is_found, ends_search), self.circuit.ite(takes, fault, is_faulty));
        }
        let has_value = self.circuit.and(is_found, !is_faulty);
        self.require_choice(binder, has_value, set)?;
        Ok(least.expect("a set in which something is found has a member"))
    }

    pub fn binder_domain(&mut self, binder: &Expr, scope: &Scope) -> Eval<Value> {
        let mut sets: Vec<Value> = parts(binder).0.iter().map(|bound| self.set_of_bound(bound, scope)).try_collect()?;
        Ok(if sets.len() == 1 {
            sets.remove(0)
        } else {
            Lazy::set(LazySet::Product(Function::sequence(sets.into_iter().map(|set| (Bit::TRUE, set)))))
        })
    }

    fn body_at(&mut self, binder: &Expr, key: Value, scope: &Scope) -> Eval<Value> {
        let (bounds, body) = parts(binder);
        let value = self.bind_all(bounds, key, scope).and_then(|inner| self.value(body, &inner))?;
        self.stored(value)
    }

    /// With `lazy`, the values come from that function, which remembers them.
    pub fn listed_function(&mut self, binder: &Expr, scope: &Scope, lazy: Option<&Value>) -> Eval<Value> {
        let domain = self.binder_domain(binder, scope)?;
        Ok(self
            .function_on(&domain, |this, key| match lazy {
                Some(function) => this.at(function, &key),
                None => this.body_at(binder, key, scope),
            })?
            .into())
    }

    pub fn apply_binder(
        &mut self,
        binder: &Expr,
        scope: &Scope,
        known: &RefCell<FxHashMap<Datum, (Value, Bit)>>,
        key: &Value,
    ) -> Eval<Value> {
        if key.as_known().is_none() && key.variety() <= MAX_SPLIT_KEY {
            let keys = self.alternatives(key)?;
            return self.by_cases(keys, |this, key| this.apply_binder(binder, scope, known, &key.into()));
        }
        if let Some(result) = key.as_known().and_then(|key| known.borrow().get(key).cloned()) {
            return Ok(self.recalled(&result));
        }
        let span = self.span;
        let result = self.apart(|this| {
            let is_in = this.binder_domain(binder, scope).and_then(|domain| this.is_in(key, &domain))?;
            this.span = span;
            this.require(is_in, || format!("{} is not in the domain of this function", key.describe()))?;
            this.inside(binder, |this| this.body_at(binder, key.clone(), scope))
        })?;
        known.borrow_mut().extend(key.as_known().map(|key| (key.clone(), result.clone())));
        Ok(self.recalled(&result))
    }

    pub(super) fn bound_value(&mut self, expr: &Expr, binder: Binder, scope: &Scope) -> Eval<Value> {
        let (bounds, body) = parts(expr);
        match binder {
            Binder::Exists => Ok(self.is_witnessed(bounds, body, scope, false)?.into()),
            Binder::All => Ok((!self.is_witnessed(bounds, body, scope, true)?).into()),
            Binder::Map => self.mapped(bounds, body, scope).and_then(|members| Ok(self.set_of(members)?.into())),
            Binder::Choose => self.binder_domain(expr, scope).and_then(|set| self.choose(expr, &set, scope)),
            Binder::Filter => self
                .binder_domain(expr, scope)
                .and_then(|set| self.filter(set, Test::Formula(expr.clone(), scope.clone()))),
            Binder::Function if self.binder_domain(expr, scope).map(|domain| self.size(&domain))?.is_finite() => {
                self.listed_function(expr, scope, None)
            }
            Binder::Function | Binder::FunctionDefinition => Ok(Lazy::function(expr.clone(), scope.clone())),
        }
    }
}
