//! The value of an expression.
//!
//! Invariant: connectives, `IF` and `CASE` evaluate an operand only under the condition that TLC would reach it.

use super::scope::{Binding, Freed};
use super::{Eval, Evaluator, Scope};
use crate::answer::Datum;
use crate::circuit::{Bit, Number};
use crate::tla::level::Level;
use crate::tla::model::{Binder, Expr, Form, Op, Update};
use crate::tla::value::{Function, Lazy, LazySet, Test, Value, apply_known};
use itertools::Itertools;
use smallvec::{SmallVec, smallvec};

/// What one level of nesting may need, many times over.
const STACK_RESERVE: usize = 256 << 10;

impl Evaluator<'_> {
    pub fn truth(&mut self, expr: &Expr, scope: &Scope) -> Eval<Bit> {
        let value = self.value(expr, scope)?;
        self.span = expr.span;
        self.as_truth(&value)
    }

    pub(super) fn enter(&mut self, expr: &Expr) -> Eval<()> {
        self.span = expr.span;
        if stacker::remaining_stack().is_some_and(|left| left < STACK_RESERVE) {
            return Err(self.beyond_limit("this recursion is too deep"));
        }
        self.tick()
    }

    pub fn value(&mut self, expr: &Expr, scope: &Scope) -> Eval<Value> {
        self.enter(expr)?;
        match &expr.form {
            Form::Literal(datum) => Ok(datum.clone().into()),
            Form::Variable(index) => scope.now[*index].clone().ok_or_else(|| {
                self.error(format!("`{}` is read before it is given a value", self.model.variables[*index]))
            }),
            Form::Mapped(number, value) => match self.slot_now(*number, scope) {
                Some(slot) => {
                    scope.now[slot].clone().ok_or_else(|| self.error("this is read before it is given a value"))
                }
                None => self.value(value, scope),
            },
            Form::Passed(passed, argument) => match self.scope_outside(*passed, scope) {
                Some(outside) => self.value(argument, &outside),
                None => Err(self.refusal(
                    "invar cannot apply this operator under an `ENABLED` of the instance that it is passed to",
                )),
            },
            Form::Local(..) | Form::Call(..) | Form::Let(..) => self.named_value(expr, scope),
            Form::Apply(op, operands) => self.control(expr, *op, operands, scope),
            Form::Record(fields) | Form::RecordSet(fields) => {
                let mut pairs = Vec::new();
                for (name, field) in fields {
                    let value = self.value(field, scope)?;
                    pairs.push((
                        Datum::Text(name.clone()),
                        if let Form::Record(_) = expr.form { self.stored(value)? } else { value },
                    ));
                }
                let record = Function::total(pairs.into_iter().sorted_by(|a, b| a.0.cmp(&b.0)));
                Ok(if let Form::Record(_) = expr.form { record.into() } else { Lazy::set(LazySet::Product(record)) })
            }
            Form::Bind(binder, ..) => self.bound_value(expr, *binder, scope),
            Form::Except(base, updates) => updates
                .iter()
                .try_fold(self.value(base, scope)?, |function, update| self.except(expr, &function, update, scope)),
            Form::Lambda(..) => Err(self.refusal("an operator is not a value")),
            Form::Unsupported(what) | Form::Statistic(what) => {
                Err(self.refusal(format!("invar cannot evaluate {what}")))
            }
        }
    }

    fn except(&mut self, whole: &Expr, function: &Value, update: &Update, scope: &Scope) -> Eval<Value> {
        let path: Vec<Value> =
            update.path.iter().map(|key| self.value(key, scope).and_then(|key| self.listed(&key))).try_collect()?;
        self.span = whole.span;
        self.update(function, &path, &mut |this, old| {
            this.value(
                &update.value,
                &scope.with(scope.names.with(smallvec![(update.old, Binding::Value(old))], Level::Constant)),
            )
        })
    }

    pub(super) fn primed(&self, scope: &Scope) -> Scope {
        let freed = Freed { now: scope.freed.next, next: None };
        Scope {
            names: scope.names.clone(),
            now: scope.next.clone(),
            next: self.blank.clone(),
            freed,
            is_initial: false,
        }
    }

    /// Whether all the operands are true, or with `negated`, false. One that is not ends the evaluation.
    fn all_are(&mut self, operands: &[Expr], scope: &Scope, negated: impl Fn(usize) -> bool) -> Eval<Bit> {
        let mut so_far = SmallVec::<[Bit; 8]>::new();
        for (index, operand) in operands.iter().enumerate() {
            match self
                .under(&so_far, |this| this.truth(operand, scope))?
                .map_or(Bit::FALSE, |truth| truth.negated_if(negated(index)))
            {
                Bit::FALSE => return Ok(Bit::FALSE),
                Bit::TRUE => {}
                open => so_far.push(open),
            }
        }
        Ok(self.circuit.all(so_far))
    }

    /// The arms of an `IF` or a `CASE`, each with the condition that it is the first to apply.
    pub(super) fn arms<'e>(&mut self, whole: &Expr, operands: &'e [Expr], scope: &Scope) -> Eval<Vec<(&'e Expr, Bit)>> {
        let (mut arms, mut none_yet) = (Vec::new(), Bit::TRUE);
        for arm in operands.chunks(2) {
            let applies = match arm {
                [condition, _] => self.under(&[none_yet], |this| this.truth(condition, scope))?.unwrap_or(Bit::FALSE),
                _ => Bit::TRUE,
            };
            arms.push((&arm[arm.len() - 1], self.circuit.and(none_yet, applies)));
            none_yet = self.circuit.and(none_yet, !applies);
        }
        self.span = whole.span;
        self.require(!none_yet, || "no arm of this CASE applies".to_owned()).map(|()| arms)
    }

    fn control(&mut self, expr: &Expr, op: Op, operands: &[Expr], scope: &Scope) -> Eval<Value> {
        Ok(Value::from(match op {
            Op::And => self.all_are(operands, scope, |_| false)?,
            Op::Or => !self.all_are(operands, scope, |_| true)?,
            Op::Implies => !self.all_are(operands, scope, |index| index == 1)?,
            Op::Not => !self.truth(&operands[0], scope)?,
            Op::Iff => {
                let (a, b) = (self.truth(&operands[0], scope)?, self.truth(&operands[1], scope)?);
                self.circuit.iff(a, b)
            }
            Op::If | Op::Case => {
                return self
                    .arms(expr, operands, scope)
                    .and_then(|arms| self.by_cases(arms, |this, arm| this.value(arm, scope)));
            }
            Op::Prime => return self.value(&operands[0], &self.primed(scope)),
            Op::Unchanged => self.is_unchanged(&operands[0], scope)?,
            Op::Enabled => self.is_enabled(operands, scope)?,
            Op::Compose => self.has_branch(expr, scope)?,
            Op::Square | Op::Angle => self.subscripted(op, &operands[0], &operands[1], scope)?,
            Op::Print => return self.print(&operands[0], &operands[1], scope),
            Op::Assert => {
                let holds = self.truth(&operands[0], scope)?;
                let message =
                    if holds == Bit::FALSE { self.value(&operands[1], scope)?.describe() } else { String::new() };
                self.span = expr.span;
                self.require(holds, || format!("this assertion fails: {message}")).map(|()| Bit::TRUE)?
            }
            Op::BigUnion => {
                return self
                    .members_as_written(&operands[0], scope)
                    .and_then(|sets| self.union(sets.into_iter().map(|(set, guard)| (guard, set)).collect()));
            }
            Op::Always | Op::Eventually | Op::LeadsTo | Op::WeakFairness | Op::StrongFairness => {
                return Err(self.refusal("a temporal formula has no value in a state or a step"));
            }
            _ => {
                let values: SmallVec<[Value; 3]> =
                    operands.iter().map(|operand| self.value(operand, scope)).try_collect()?;
                let known: Option<SmallVec<[&Datum; 3]>> = values.iter().map(Value::as_known).collect();
                known.iter().flatten().try_for_each(|datum| self.poll_before(datum))?;
                self.span = expr.span;
                return known
                    .and_then(|known| apply_known(self.model, op, &known))
                    .map_or_else(|| self.operate(op, &values), |datum| Ok(datum.into()));
            }
        }))
    }

    /// The members of a set, which stay lazy if the set is written as a list or a map of them.
    fn members_as_written(&mut self, set: &Expr, scope: &Scope) -> Eval<Vec<(Value, Bit)>> {
        match &set.form {
            Form::Apply(Op::SetOf, members) => {
                members.iter().map(|member| Ok((self.value(member, scope)?, Bit::TRUE))).collect()
            }
            Form::Bind(Binder::Map, bounds, body) => self.mapped(bounds, body, scope),
            _ => self.value(set, scope).and_then(|set| Ok(self.as_set(&set)?.members().collect())),
        }
    }

    fn operate(&mut self, op: Op, operands: &[Value]) -> Eval<Value> {
        let certain = || operands.iter().map(|operand| (Bit::TRUE, operand.clone()));
        Ok(match (op, operands) {
            (Op::Equal, [a, b]) => self.compare(a, b)?.into(),
            (Op::In, [member, set]) => self.test_membership(member, set)?.into(),
            (Op::Subseteq, [a, b]) => {
                // Even a model value is an error here, if it is no set.
                self.as_set(a)?;
                self.test_membership(a, &Lazy::set(LazySet::Subsets(b.clone())))?.into()
            }
            (Op::Union, _) => self.union(certain().collect())?,
            (Op::Intersection, [a, b]) => self.intersection(a, b)?,
            (Op::Difference, [a, b]) => self.filter(a.clone(), Test::NotIn(b.clone()))?,
            (Op::SetOf, _) => self.set_of(certain().map(|(guard, member)| (member, guard)))?.into(),
            (Op::Cardinality, [set]) => self.cardinality(set)?.into(),
            (Op::IsFiniteSet, [set]) => self.is_finite(set)?.into(),
            (Op::PowerSet, [base]) => Lazy::set(LazySet::Subsets(base.clone())),
            (Op::Sequences, [items]) => Lazy::set(LazySet::Sequences(items.clone())),
            (Op::Product, _) => Lazy::set(LazySet::Product(Function::sequence(certain()))),
            (Op::FunctionSet, [domain, range]) => {
                Lazy::set(LazySet::Product(self.function_on(domain, |_, _| Ok(range.clone()))?))
            }
            (Op::Strings, _) => Lazy::set(LazySet::Strings),
            (Op::Naturals | Op::Integers, _) => {
                Lazy::set(LazySet::Interval((op == Op::Naturals).then(|| Number::constant(0)), None))
            }
            (Op::Range, [low, high]) => {
                Lazy::set(LazySet::Interval(Some(self.as_number(low)?), Some(self.as_number(high)?)))
            }
            (Op::Tuple, _) => Function::sequence(
                certain().map(|(guard, item)| Ok((guard, self.stored(item)?))).collect::<Eval<Vec<_>>>()?,
            )
            .into(),
            (Op::At, [function, key]) => self.listed(key).and_then(|key| self.at(function, &key))?,
            (Op::Domain, [function]) => self.domain(function)?,
            (Op::Merge, [a, b]) => self.overlay(a, b)?,
            (Op::Add | Op::Subtract | Op::Multiply | Op::Divide | Op::Modulo | Op::Power | Op::Less, _) => {
                self.arithmetic(op, operands)?
            }
            (Op::Length | Op::Concatenate | Op::Append | Op::Head | Op::Tail | Op::SubSequence, _) => {
                self.sequence_operation(op, operands)?
            }
            _ => self.tabulate(op, operands)?,
        })
    }
}
