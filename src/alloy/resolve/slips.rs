//! Warns of two slips that type-check: `+` or `-` meant as arithmetic, and a prime on what cannot change.
//!
//! Invariant: a warning rests on the model's declarations. Where they leave the matter open, there is none.

use crate::alloy::model::*;
use crate::source::Diagnostic;
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::{SmallVec, smallvec};
use std::sync::Arc;

/// For each column of a relation, how many atoms it holds when the other columns are given.
type Columns = SmallVec<[Multiplicity; 4]>;

struct Variable<'a> {
    columns: Columns,
    binder: Binder<'a>,
}

#[derive(Clone, Copy)]
enum Binder<'a> {
    /// Its value is the same in every state.
    Quantifier,
    /// It stands for an argument, which may be `var`.
    Parameter,
    Let(&'a Expr),
}

struct Finder<'a> {
    model: &'a Model,
    has_mutable: bool,
    /// Those of the paragraph at hand.
    variables: FxHashMap<*const Local, Variable<'a>>,
    warnings: Vec<Diagnostic>,
}

pub fn find(model: &Model) -> Vec<Diagnostic> {
    let variables = FxHashMap::default();
    let mut finder = Finder { model, has_mutable: model.has_mutable(), variables, warnings: Vec::new() };
    for function in &model.functions {
        finder.declare(&function.parameters, Binder::Parameter);
        finder.paragraph(&function.body);
    }
    let sig_facts = model.sigs.iter().filter_map(|sig| sig.fact.as_ref().map(|(this, fact)| (this, fact)));
    for (this, body) in sig_facts.chain(model.fields.iter().map(|field| (&field.this, &field.bound))) {
        finder.bind(this, smallvec![Multiplicity::One], Binder::Quantifier);
        finder.paragraph(body);
    }
    let formulas =
        model.facts.iter().map(|fact| &fact.body).chain(&model.names.assertions).chain(model.goal_formulas());
    // The goal of a check may be one of the assertions.
    let mut seen = FxHashSet::default();
    formulas.filter(|formula| seen.insert(Arc::as_ptr(formula))).for_each(|formula| finder.paragraph(formula));
    finder.warnings
}

fn is_at_most_one(multiplicity: Multiplicity) -> bool {
    matches!(multiplicity, Multiplicity::One | Multiplicity::Lone)
}

fn unconstrained(relation: &Node) -> Columns {
    smallvec![Multiplicity::Set; relation.ty.arity()]
}

fn columns_of_bound(bound: &Node) -> Columns {
    let side = |multiplicity, side: &Node| match side.ty.arity() {
        1 => smallvec![multiplicity],
        _ => columns_of_bound(side),
    };
    match &bound.form {
        Form::Apply(Op::Bound(Multiplicity::Seq), inner) => {
            [Multiplicity::Set].into_iter().chain(side(Multiplicity::Lone, &inner[0])).collect()
        }
        Form::Apply(Op::Bound(multiplicity), inner) => side(*multiplicity, &inner[0]),
        Form::Apply(Op::Arrow(left, right), sides) if sides.len() == 2 => {
            side(*left, &sides[0]).into_iter().chain(side(*right, &sides[1])).collect()
        }
        _ => unconstrained(bound),
    }
}

/// What is left of `columns` once one of them is joined to a set of `size` atoms.
fn joined(columns: &[Multiplicity], size: Multiplicity) -> Columns {
    let weakened = |&column| match size {
        Multiplicity::One => column,
        Multiplicity::Lone if is_at_most_one(column) => Multiplicity::Lone,
        _ => Multiplicity::Set,
    };
    columns.iter().map(weakened).collect()
}

impl<'a> Finder<'a> {
    fn bind(&mut self, local: &Arc<Local>, columns: Columns, binder: Binder<'a>) {
        self.variables.insert(Arc::as_ptr(local), Variable { columns, binder });
    }

    fn declare(&mut self, declarations: &[Declaration], binder: Binder<'a>) {
        for declaration in declarations {
            for variable in &declaration.variables {
                self.bind(variable, columns_of_bound(&declaration.bound), binder);
            }
        }
    }

    fn paragraph(&mut self, body: &'a Expr) {
        self.walk(body, &mut FxHashSet::default());
        self.variables = FxHashMap::default();
    }

    fn walk(&mut self, node: &'a Expr, seen: &mut FxHashSet<*const Node>) {
        // The uses of a macro's argument share one node.
        if Arc::strong_count(node) > 1 && !seen.insert(Arc::as_ptr(node)) {
            return;
        }
        match &node.form {
            Form::Quantified(_, declarations, _) => self.declare(declarations, Binder::Quantifier),
            Form::Let(local, value, body) => {
                self.walk(value, seen);
                self.bind(local, self.columns(value), Binder::Let(value));
                return self.walk(body, seen);
            }
            _ => {}
        }
        node.children().into_iter().for_each(|child| self.walk(child, seen));
        match &node.form {
            Form::Apply(Op::Prime, operands) => self.warnings.extend(self.idle_prime(node, &operands[0])),
            Form::Apply(Op::Equal, sides) => {
                let forward = self.set_for_number(&sides[0], &sides[1]);
                self.warnings.extend(forward.or_else(|| self.set_for_number(&sides[1], &sides[0])));
            }
            _ => {}
        }
    }

    fn variable(&self, local: &Arc<Local>) -> Option<&Variable<'a>> {
        self.variables.get(&Arc::as_ptr(local))
    }

    fn columns(&self, node: &Node) -> Columns {
        let model = self.model;
        match &node.form {
            Form::Number(_)
            | Form::Quantified(Quantifier::Sum, ..)
            | Form::Apply(Op::Count | Op::Total | Op::Arithmetic(_) | Op::Shift(_), _) => smallvec![Multiplicity::One],
            Form::Sig(sig) => smallvec![model[*sig].multiplicity],
            Form::Field(field) => {
                [Multiplicity::Set].into_iter().chain(columns_of_bound(&model[*field].bound)).collect()
            }
            Form::Variable(local) if let Some(variable) = self.variable(local) => variable.columns.clone(),
            Form::Call(function, _) if let Some(result) = &model[*function].result => columns_of_bound(result),
            Form::Apply(Op::Prime, operands) => self.columns(&operands[0]),
            Form::Apply(Op::Join, sides) => match (&self.columns(&sides[0])[..], &self.columns(&sides[1])[..]) {
                (&[size], [_, rest @ ..]) | ([rest @ .., _], &[size]) => joined(rest, size),
                _ => unconstrained(node),
            },
            _ => unconstrained(node),
        }
    }

    /// The operands of a chain of `+` and `-`.
    fn terms(node: &'a Node, terms: &mut Vec<&'a Node>) {
        match &node.form {
            Form::Apply(Op::Union | Op::Difference, parts) => parts.iter().for_each(|part| Self::terms(part, terms)),
            _ => terms.push(node),
        }
    }

    /// `target` holds single integers, and is equated to a union or a difference of single integers.
    fn set_for_number(&self, target: &Node, value: &'a Node) -> Option<Diagnostic> {
        let (op, operands) = match &value.form {
            Form::Variable(local) if let Binder::Let(value) = self.variable(local)?.binder => {
                return self.set_for_number(target, value);
            }
            Form::Apply(Op::Override | Op::IfElse, parts) => {
                return parts[1..].iter().find_map(|part| self.set_for_number(target, part));
            }
            Form::Apply(Op::Arrow(..), sides) => return self.set_for_number(target, sides.last()?),
            Form::Apply(op @ (Op::Union | Op::Difference), operands) if operands.len() > 1 => (*op, operands),
            _ => return None,
        };
        if value.ty != Type::integer() || !is_at_most_one(*self.columns(target).last()?) {
            return None;
        }
        let mut terms = Vec::new();
        operands.iter().for_each(|operand| Self::terms(operand, &mut terms));
        let sizes = terms.iter().map(|term| self.columns(term).first().copied()).collect::<Option<Vec<_>>>()?;
        // Without a literal, `slot + x` may well put `x` into a slot that is empty.
        let has_literal = terms.iter().any(|term| matches!(term.form, Form::Number(_)));
        if !sizes.iter().all(|&size| size == Multiplicity::One || has_literal && size == Multiplicity::Lone) {
            return None;
        }
        let (message, function) = match op {
            Op::Union => ("`+` is the union of sets, and does not add", "plus"),
            _ => ("`-` is the difference of sets, and does not subtract", "minus"),
        };
        let warning = Diagnostic::warning(message).label(value.span, "this is equated to a single integer");
        Some(warning.help(format!("write `{function}[a, b]`, or `a.{function}[b]`")))
    }

    fn idle_prime(&self, prime: &Node, operand: &'a Expr) -> Option<Diagnostic> {
        if matches!(operand.form, Form::Apply(Op::Prime, _)) || self.may_vary(operand) {
            return None;
        }
        let model = self.model;
        let mut named = operand;
        while let Form::Apply(Op::Join, sides) = &named.form {
            named = &sides[1];
        }
        let help = match &named.form {
            Form::Field(field) if !model[*field].defined => format!("declare `{}` as `var`", model[*field].name),
            Form::Sig(sig) if !sig.is_built_in() => format!("declare `{}` as `var`", model[*sig].name),
            Form::Variable(_) => "a variable keeps its value; put the prime on a `var` field, as in `x.f'`".to_owned(),
            _ => "only a signature or a field that is declared `var` can change".to_owned(),
        };
        let warning = Diagnostic::warning("this prime has no effect, since nothing under it is `var`");
        Some(warning.at(prime.span).help(help))
    }

    fn may_vary(&self, root: &'a Expr) -> bool {
        let model = self.model;
        let mut varies = false;
        let mut pending = vec![root];
        let mut seen = FxHashSet::default();
        while let Some(next) = pending.pop().filter(|_| !varies) {
            if !seen.insert(Arc::as_ptr(next)) {
                continue;
            }
            model.visit([next], |node| match &node.form {
                // The `value` of a meta atom is primed for each of them alike.
                Form::Field(field) if model[*field].defined && model[model[*field].owner].is_plumbing => varies = true,
                Form::Field(field) if model[*field].defined => {
                    varies |= self.sig_may_vary(model[*field].owner);
                    pending.push(&model[*field].bound);
                }
                Form::Field(field) => varies |= model[*field].mutable,
                Form::Sig(sig) => varies |= self.sig_may_vary(*sig),
                Form::Apply(Op::Identity | Op::ReflexiveClosure, _) => varies |= self.sig_may_vary(SigId::UNIV),
                Form::Variable(local) => match self.variable(local).map(|variable| variable.binder) {
                    Some(Binder::Parameter) => varies |= self.has_mutable,
                    Some(Binder::Let(value)) => pending.push(value),
                    Some(Binder::Quantifier) | None => {}
                },
                _ => varies |= node.is_temporal(),
            });
        }
        varies
    }

    fn sig_may_vary(&self, sig: SigId) -> bool {
        let model = self.model;
        match &model[sig].kind {
            _ if sig == SigId::UNIV => model.top_level().any(|sig| model[sig].mutable),
            Kind::Union(_) => self.has_mutable,
            Kind::Extends(_) | Kind::Subset(_) => model[sig].mutable,
        }
    }
}
