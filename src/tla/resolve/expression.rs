//! Resolves expressions, apart from the names in them.
//!
//! Invariant: the sets of a binder are resolved before any of its names is bound.

use super::scope::{Entry, Meaning};
use super::{Resolver, unsupported};
use crate::answer::{Datum, Text};
use crate::checkpoint::checkpoint;
use crate::source::{Diagnostic, Span};
use crate::tla::level::Level;
use crate::tla::model::{Binder, Bound, Expr, Form, Node, Op, Pattern, Update};
use crate::tla::syntax::ast::{self, Name, Shape};
use itertools::Itertools;
use rustc_hash::FxHashMap;

impl<'a> Resolver<'a> {
    pub(super) fn expression(&mut self, expr: &'a ast::Expr) -> Expr {
        checkpoint();
        let span = expr.span;
        self.spend(1, span);
        if self.has_given_up() {
            return unsupported("an error", span);
        }
        let form = match &expr.shape {
            Shape::Number(value) => Form::Literal(Datum::Integer(*value)),
            Shape::Text(text) => Form::Literal(Datum::Text(self.model.text(text))),
            Shape::Unsupported(what) => return unsupported(what, span),
            Shape::Path(steps) => return self.path(steps, 0, span),
            Shape::Apply(op, operands) => {
                let operands = self.expressions(operands);
                self.operation(*op, operands, span)
            }
            Shape::Group(inner) => return self.expression(inner),
            Shape::Record(fields) => Form::Record(self.fields(fields)),
            Shape::RecordSet(fields) => Form::RecordSet(self.fields(fields)),
            Shape::Bind(binder, bounds, body) => self.binder(*binder, bounds, body, span),
            Shape::Hide(what, bounds, body) => {
                self.binder(Binder::Exists, bounds, body, span);
                return unsupported(what, span);
            }
            Shape::Lambda(..) => {
                return self
                    .fail(Diagnostic::error("a `LAMBDA` can stand only where an operator is expected").at(span));
            }
            Shape::Let(units, body) => self.scoped(|this| Form::Let(this.local_units(units), this.expression(body))),
            Shape::Except(base, updates) => {
                let base = self.expression(base);
                Form::Except(base, updates.iter().map(|(path, value)| self.update(path, value)).collect())
            }
        };
        Node::new(form, span)
    }

    /// An operator that asks whether an action is enabled also learns the instance whose variables it frees.
    pub(super) fn operation(&mut self, op: Op, mut operands: Vec<Expr>, span: Span) -> Form {
        let home = self.expansion.home;
        if Level::of_operator(op) > Level::Constant {
            for instance in self.model.lineage(home).collect_vec() {
                self.model.instances[instance].is_constant = false;
            }
        }
        if matches!(op, Op::Enabled | Op::WeakFairness | Op::StrongFairness)
            && let Some(instance) = home.filter(|_| self.model.maps_variables(home))
        {
            operands.push(Node::new(Form::Literal(Datum::Integer(instance as i64)), span));
        }
        Form::Apply(op, operands)
    }

    pub(super) fn expressions(&mut self, exprs: &'a [ast::Expr]) -> Vec<Expr> {
        exprs.iter().map(|expr| self.expression(expr)).collect()
    }

    fn fields(&mut self, fields: &'a [(Name, ast::Expr)]) -> Vec<(Text, Expr)> {
        let mut seen = FxHashMap::default();
        let field = |(name, value): &'a (Name, ast::Expr)| {
            if let Some(first) = seen.insert(&name.text, name.span) {
                let error = Diagnostic::error(format!("the field `{}` is given twice", name.text));
                self.fail(error.at(name.span).label(first, "first here"));
            }
            (self.model.text(&name.text), self.expression(value))
        };
        fields.iter().map(field).collect()
    }

    fn binder(&mut self, binder: Binder, bounds: &'a [ast::Bound], body: &'a ast::Expr, span: Span) -> Form {
        let what = if binder == Binder::Choose { "`CHOOSE` without a set" } else { "a quantifier without a set" };
        let set = |bound: &'a ast::Bound| {
            bound.set.as_ref().map_or_else(|| unsupported(what, span), |set| self.expression(set))
        };
        let sets: Vec<Expr> = bounds.iter().map(set).collect();
        self.scoped(|this| {
            let pairs =
                bounds.iter().zip(&sets).flat_map(|(bound, set)| bound.patterns.iter().map(move |one| (one, set)));
            let bounds: Vec<Bound> =
                pairs.map(|(one, set)| Bound { pattern: this.pattern(one), set: set.clone() }).collect();
            if binder == Binder::Choose && bounds.len() > 1 {
                this.fail(Diagnostic::error("`CHOOSE` binds one name or one tuple").at(span));
            }
            Form::Bind(binder, bounds, this.expression(body))
        })
    }

    fn pattern(&mut self, pattern: &'a ast::Pattern) -> Pattern {
        match pattern {
            ast::Pattern::One(name) => Pattern::One(self.bind(name, Vec::new())),
            ast::Pattern::Tuple(names) => {
                Pattern::Tuple(names.iter().map(|name| self.bind(name, Vec::new())).collect())
            }
        }
    }

    fn update(&mut self, path: &'a [ast::Expr], value: &'a ast::Expr) -> Update {
        let path = self.expressions(path);
        let old = self.new_local("@");
        self.scoped(|this| {
            let hidden = this.scope.names.insert("@", Entry::new(Meaning::Local(old), Vec::new(), value.span));
            this.bound.push(("@", hidden));
            Update { path, old, value: this.expression(value) }
        })
    }
}
