//! Resolves a name with its arguments, through any instances before it.
//!
//! Invariant: every application has as many arguments as its operator has parameters, and an argument is a
//! `Lambda` exactly if its parameter is an operator.

use super::primitives::{self, Primitive};
use super::scope::{Captured, Entry, Meaning, Scope};
use super::{Resolver, arguments_in_words, unsupported, uses};
use crate::source::{Diagnostic, Span};
use crate::tla::model::{Expr, Form, Local, Node, Op};
use crate::tla::syntax::ast::{self, Name, Shape, Step};

impl<'a> Resolver<'a> {
    /// `arity` is that of the operator that the path must stand for, or 0 for a value.
    pub(super) fn path(&mut self, steps: &'a [Step], arity: usize, span: Span) -> Expr {
        self.try_path(steps, arity, span).unwrap_or_else(|error| self.fail(error))
    }

    fn try_path(&mut self, steps: &'a [Step], arity: usize, span: Span) -> Result<Expr, Diagnostic> {
        let (mut step, mut rest) = (&steps[0], &steps[1..]);
        if let Some(&(name, count, primitive)) = primitives::built_in(&step.name.text)
            && step.arguments.len() > count
            && matches!(primitive, Primitive::Plain(Op::And | Op::Or | Op::Union | Op::Product))
        {
            self.chains.insert(span);
            return Ok(primitive.apply(name, self.expressions(&step.arguments), span));
        }
        let mut entry = self.look_up(&step.name)?;
        let mut given = Vec::new();
        while let Meaning::Instance(scope, parameters) = entry.meaning {
            let Some((next, after)) = rest.split_first() else {
                let error = Diagnostic::error(format!("`{}` is an instance, not a value", step.name.text));
                return Err(error
                    .at(span)
                    .help(format!("name one of its definitions, as in `{}!Spec`", step.name.text)));
            };
            given.extend(parameters.iter().map(|one| one.local).zip(self.arguments(step, &entry.signature)?));
            entry = member(&scope, &step.name, &next.name)?;
            (step, rest) = (next, after);
        }
        if !rest.is_empty() {
            return self.subexpression(step, &entry, &given, rest, arity, span);
        }
        if arity == 0 {
            let arguments = self.arguments(step, &entry.signature)?;
            return Ok(self.apply(&step.name.text, &entry, &given, arguments, span));
        }
        if !step.arguments.is_empty() {
            return Err(not_an_operator(arity, span));
        }
        self.wrap(&step.name, &entry, &given, arity, span)
    }

    pub(super) fn look_up(&self, name: &Name) -> Result<Entry<'a>, Diagnostic> {
        let text = name.text.as_str();
        if let Some(entry) = self.scope.names.get(text) {
            return Ok(entry.clone());
        }
        if let Some(&(_, arity, primitive)) = primitives::built_in(text) {
            return Ok(Entry::new(Meaning::Primitive(primitive, None), vec![0; arity], name.span));
        }
        if text == "@" {
            return Err(Diagnostic::error("`@` has a meaning only in the new value of an `EXCEPT`").at(name.span));
        }
        let error = Diagnostic::error(format!("`{}` is not defined", text.replace("-.", "-"))).at(name.span);
        let defines = |unit: &'a ast::Unit| match unit {
            ast::Unit::Definition(later) if later.name.text == text => Some(later.name.span),
            _ => None,
        };
        let later = self.active.last().and_then(|module| module.units.iter().find_map(defines));
        Err(match (later, primitives::provider(text)) {
            (Some(later), _) => error
                .label(later, "defined here")
                .help("a definition must be complete before its use, unless it is declared `RECURSIVE`"),
            (_, Some(module)) => error.help(format!("add `{module}` to `EXTENDS`")),
            _ => error.suggest(text, self.scope.names.keys().copied().chain(["TRUE", "FALSE", "BOOLEAN", "STRING"])),
        })
    }

    pub(super) fn arguments(&mut self, step: &'a Step, signature: &[usize]) -> Result<Vec<Expr>, Diagnostic> {
        if step.arguments.len() != signature.len() {
            let (takes, given) = (arguments_in_words(signature.len()), step.arguments.len());
            let message = format!("`{}` takes {takes}, but is given {given}", step.name.text);
            return Err(Diagnostic::error(message).at(step.name.span));
        }
        Ok(step.arguments.iter().zip(signature).map(|(argument, &arity)| self.argument(argument, arity)).collect())
    }

    pub(super) fn argument(&mut self, argument: &'a ast::Expr, arity: usize) -> Expr {
        match &argument.shape {
            _ if arity == 0 => self.expression(argument),
            Shape::Path(steps) => self.path(steps, arity, argument.span),
            Shape::Group(inner) => self.argument(inner, arity),
            Shape::Lambda(parameters, body) if parameters.len() == arity => self.scoped(|this| {
                Node::new(Form::Lambda(this.bind_parameters(parameters), this.expression(body)), argument.span)
            }),
            _ => self.fail(not_an_operator(arity, argument.span)),
        }
    }

    /// What a name stands for when it is passed on as a whole: a value, or a `Lambda`.
    pub(super) fn wrap(
        &mut self,
        name: &Name,
        entry: &Entry<'a>,
        given: &[(Local, Expr)],
        arity: usize,
        span: Span,
    ) -> Result<Expr, Diagnostic> {
        if entry.signature != vec![0; arity] || matches!(entry.meaning, Meaning::Instance(..)) {
            return Err(not_an_operator(arity, span));
        }
        Ok(self.abstracted(arity, span, |this, arguments| this.apply(&name.text, entry, given, arguments, span)))
    }

    fn abstracted(&mut self, arity: usize, span: Span, body: impl FnOnce(&mut Self, Vec<Expr>) -> Expr) -> Expr {
        let parameters = self.new_locals(arity);
        let body = body(self, uses(&parameters, span));
        if arity == 0 { body } else { Node::new(Form::Lambda(parameters, body), span) }
    }

    /// A local as an argument.
    pub(super) fn pass_on(&mut self, Captured { local, arity }: Captured, span: Span) -> Expr {
        self.abstracted(arity, span, |_, arguments| Node::new(Form::Local(local, arguments), span))
    }

    /// `given` holds the arguments of the instances on the way to the entry.
    pub(super) fn apply(
        &mut self,
        name: &str,
        entry: &Entry<'a>,
        given: &[(Local, Expr)],
        arguments: Vec<Expr>,
        span: Span,
    ) -> Expr {
        let form = match &entry.meaning {
            Meaning::Definition(id, captured) => {
                self.spend(captured.len(), span);
                let arguments = self.passed_to(*id, arguments);
                let leading = captured.iter().map(|&one| match given.iter().find(|pair| pair.0 == one.local) {
                    Some((_, argument)) => argument.clone(),
                    None => self.pass_on(one, span),
                });
                Form::Call(*id, leading.chain(arguments).collect())
            }
            Meaning::Local(local) => Form::Local(*local, arguments),
            Meaning::Primitive(_, Some(id)) if !self.is_bundled(span) => Form::Call(*id, arguments),
            Meaning::Primitive(Primitive::Plain(op), _) => self.operation(*op, arguments, span),
            Meaning::Primitive(primitive, _) => return primitive.apply(name, arguments, span),
            Meaning::Value(value, nodes) => {
                self.spend(*nodes, span);
                return placed_at(value, span);
            }
            Meaning::Instance(..) => return unsupported("an instance as a value", span),
        };
        Node::new(form, span)
    }
}

/// An error about a variable should point at its use.
fn placed_at(value: &Expr, span: Span) -> Expr {
    match &value.form {
        Form::Variable(index) => Node::new(Form::Variable(*index), span),
        Form::Mapped(number, inner) => Node::new(Form::Mapped(*number, placed_at(inner, span)), span),
        _ => value.clone(),
    }
}

pub(super) fn member<'a>(scope: &Scope<'a>, instance: &Name, name: &Name) -> Result<Entry<'a>, Diagnostic> {
    scope.names.get(name.text.as_str()).cloned().ok_or_else(|| {
        let error = Diagnostic::error(format!("the instance `{}` does not define `{}`", instance.text, name.text));
        error.at(name.span).suggest(&name.text, scope.names.keys().copied())
    })
}

fn not_an_operator(arity: usize, span: Span) -> Diagnostic {
    Diagnostic::error(format!("expected an operator that takes {}", arguments_in_words(arity))).at(span)
}
