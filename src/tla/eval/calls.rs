//! Names and calls: definitions, `LET`, arguments, and recursion.
//!
//! Invariant: a name with no arguments is evaluated once for each state or step that it depends on.

use super::scope::{Binding, Bindings, Memo, Names};
use super::{Eval, Evaluator, Scope};
use crate::tla::level::Level;
use crate::tla::model::{Expr, Form, Local, Node};
use crate::tla::value::Value;

const MAX_CALL_DEPTH: usize = 10_000;

pub struct Activation {
    body: *const Node,
    guards: usize,
    /// How often the body has been entered again behind a further symbolic condition.
    rounds: usize,
}

impl<'a> Evaluator<'a> {
    pub fn level(&self, expr: &Node, names: &Names) -> Level {
        self.program.levels.of(expr).max(names.level())
    }

    /// `outer`, with the parameters bound to the arguments of a call in `caller`.
    fn with_arguments(&self, outer: &Names, parameters: &[Local], arguments: &[Expr], caller: &Names) -> Names {
        let (mut bindings, mut level) = (Bindings::new(), Level::Constant);
        for (&parameter, argument) in parameters.iter().zip(arguments) {
            let written = if let Form::Passed(_, inner) = &argument.form { inner } else { argument };
            let binding = match &written.form {
                Form::Literal(datum) => Binding::Value(datum.clone().into()),
                Form::Local(local, _) if let (Binding::Value(value), _) = caller.find(*local) => {
                    Binding::Value(value.clone())
                }
                _ => {
                    level = level.max(self.level(argument, caller));
                    Binding::Deferred(argument.clone(), Some(caller.clone()), Memo::default())
                }
            };
            bindings.push((parameter, binding));
        }
        if bindings.is_empty() { outer.clone() } else { outer.with(bindings, level) }
    }

    /// What a name, a call or a `LET` stands for. `None` for any other expression, and for a name of a plain value.
    pub fn unfold<'e>(&self, expr: &'e Expr, scope: &'e Scope) -> Option<(&'e Expr, Scope)>
    where
        'a: 'e,
    {
        let (body, names) = match &expr.form {
            Form::Call(id, _) if self.constants.contains_key(id) => return None,
            Form::Call(id, arguments) => {
                let definition = &self.model.definitions[*id];
                (
                    &definition.body,
                    self.with_arguments(&Names::default(), &definition.parameters, arguments, &scope.names),
                )
            }
            Form::Mapped(number, value)
                if self.slot_now(*number, scope).or(self.slot_next(*number, scope)).is_none() =>
            {
                (value, scope.names.clone())
            }
            Form::Passed(passed, argument) => return Some((argument, self.scope_outside(*passed, scope)?)),
            Form::Let(values, body) => {
                let bindings = values
                    .iter()
                    .map(|(local, value)| (*local, Binding::Deferred(value.clone(), None, Memo::default())));
                let level = values.iter().map(|(_, value)| self.program.levels.of(value)).max().unwrap_or_default();
                (body, scope.names.with(bindings.collect(), level))
            }
            Form::Local(local, arguments) => {
                let (Binding::Deferred(value, ..), names) = scope.names.find(*local) else { return None };
                match &value.form {
                    Form::Lambda(parameters, body) => {
                        (body, self.with_arguments(names, parameters, arguments, &scope.names))
                    }
                    _ => (value, names.clone()),
                }
            }
            _ => return None,
        };
        Some((body, scope.with(names)))
    }

    /// Runs `work` as one more activation of `body`.
    pub(super) fn inside<T>(&mut self, body: &Node, work: impl FnOnce(&mut Self) -> Eval<T>) -> Eval<T> {
        let earlier =
            self.active.iter().rev().take(64).find(|call| std::ptr::eq(call.body, body)).filter(|_| self.guards > 0);
        let rounds = earlier.map_or(0, |call| call.rounds + usize::from(self.guards > call.guards));
        if rounds > self.recursion_limit || self.active.len() > MAX_CALL_DEPTH {
            (self.span, self.has_cut_recursion) = (body.span, true);
            return Err(self.error(format!("this recursion has not ended after {MAX_CALL_DEPTH} calls")));
        }
        self.active.push(Activation { body, guards: self.guards, rounds });
        let result = work(self);
        self.active.pop();
        result
    }

    /// The value of a name, a call or a `LET`.
    pub(super) fn named_value(&mut self, expr: &Expr, scope: &Scope) -> Eval<Value> {
        let memos = self.memos.clone();
        let memo = match &expr.form {
            Form::Call(id, _) if let Some(datum) = self.constants.get(id) => return Ok(datum.clone().into()),
            Form::Call(id, arguments) if arguments.is_empty() => Some((&memos[*id], self.program.levels.of(expr))),
            Form::Local(local, arguments) if arguments.is_empty() => match scope.names.find(*local) {
                (Binding::Value(value), _) => return Ok(value.clone()),
                (Binding::Deferred(value, _, memo), names) => Some((memo, self.level(value, names))),
            },
            _ => None,
        };
        // A constant that an instance puts in the place of a variable has another value where `ENABLED` has freed that.
        let memo = memo.filter(|(_, level)| *level > Level::Constant || scope.now.len() == self.blank.len());
        if let Some(known) = memo.and_then(|(memo, level)| memo.get(scope, level)) {
            return Ok(self.recalled(&known));
        }
        let (body, inner) = self.unfold(expr, scope).expect("a name that is no plain value unfolds");
        let result = self.apart(|this| this.inside(body, |this| this.value(body, &inner)))?;
        memo.iter().for_each(|(memo, _)| memo.put(scope, result.clone()));
        Ok(self.recalled(&result))
    }
}
