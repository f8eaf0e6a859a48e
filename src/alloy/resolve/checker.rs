//! Checks one paragraph: walks its syntax, keeps its variables in scope, and drafts each expression.
//!
//! Invariant: a variable's bound and a quantifier's body are settled at once, since nothing
//! around them can tell their readings apart.

use super::draft::{Draft, Shape, Sketch};
use super::names::ModuleId;
use super::overloads::{Narrowing, Neighbour};
use super::trail::Trail;
use crate::alloy::model::*;
use crate::alloy::syntax::MAX_NESTING;
use crate::alloy::syntax::ast::{self, Kind as Syntax};
use crate::checkpoint::checkpoint;
use crate::source::{Diagnostic, Span};
use std::sync::Arc;

/// Only macros can make a paragraph this large.
const MAX_EXPANDED_NODES: usize = 5_000_000;

pub struct Binding {
    pub name: String,
    pub declaration: Span,
    pub value: Draft,
    pub is_used: bool,
}

/// The signature whose fact or field is being checked.
#[derive(Clone)]
pub struct Enclosing {
    pub sig: SigId,
    pub this: Arc<Local>,
    pub in_field_bound: bool,
}

pub struct Checker<'a> {
    pub model: &'a Model,
    pub module: ModuleId,
    pub scope: Vec<Binding>,
    pub enclosing: Option<Enclosing>,
    pub narrowing: Narrowing,
    pub macro_depth: usize,
    pub diagnostics: Vec<Diagnostic>,
    /// A name was unknown that Alloy 6 would read as an operator.
    pub uses_alloy6: bool,
    pub trail: Option<&'a mut Trail>,
    nodes: usize,
    depth: u32,
}

impl<'a> Checker<'a> {
    pub fn new(model: &'a Model, module: ModuleId, trail: Option<&'a mut Trail>) -> Self {
        let (scope, diagnostics) = Default::default();
        Checker {
            model,
            module,
            scope,
            enclosing: None,
            narrowing: Narrowing::Off,
            macro_depth: 0,
            diagnostics,
            uses_alloy6: false,
            trail,
            nodes: 0,
            depth: 0,
        }
    }

    /// Warnings inside a macro are dropped: its other uses may well need what this one does not.
    pub fn report(&mut self, diagnostic: Diagnostic) {
        if diagnostic.is_error() || self.macro_depth == 0 {
            self.diagnostics.push(diagnostic);
        }
    }

    pub fn fail(&mut self, error: Diagnostic) -> Draft {
        let span = error.span().unwrap_or_default();
        self.report(error);
        Sketch::error(span)
    }

    /// Counts one node of work, and says whether the limits still allow it.
    pub fn has_room(&mut self, span: Span) -> bool {
        checkpoint();
        self.nodes += 1;
        if self.nodes == MAX_EXPANDED_NODES || self.nodes < MAX_EXPANDED_NODES && self.depth > 2 * MAX_NESTING {
            self.nodes = MAX_EXPANDED_NODES;
            let error = Diagnostic::error("the macros here expand past the limit");
            self.report(
                error.label(span, format!("more than {MAX_EXPANDED_NODES} nodes, or {} levels", 2 * MAX_NESTING)),
            );
        }
        self.nodes < MAX_EXPANDED_NODES
    }

    pub fn deeper<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> T {
        self.depth += 1;
        let result = work(self);
        self.depth -= 1;
        result
    }

    pub fn bind(&mut self, local: &Arc<Local>) {
        let value = Sketch::done(Node::new(Form::Variable(local.clone()), local.ty.clone(), local.span));
        self.scope.push(Binding { name: local.name.clone(), declaration: local.span, value, is_used: false });
    }

    fn declare(&mut self, name: &ast::Name, ty: &Type) -> Arc<Local> {
        let local = Arc::new(Local { name: name.text.clone(), span: name.span, ty: ty.clone() });
        self.bind(&local);
        self.trace_variable(name, ty);
        local
    }

    fn unbind(&mut self, keep: usize, warn_if_unused: bool) {
        for binding in self.scope.split_off(keep) {
            if warn_if_unused && !binding.is_used && !binding.name.starts_with('_') {
                self.report(
                    Diagnostic::warning(format!("the variable `{}` is never used", binding.name))
                        .at(binding.value.span),
                );
            }
        }
    }

    pub fn enter_sig(&mut self, sig: SigId, this: &Arc<Local>, in_field_bound: bool) {
        self.bind(this);
        self.enclosing = Some(Enclosing { sig, this: this.clone(), in_field_bound });
    }

    pub fn formula(&mut self, syntax: &ast::Expr) -> Expr {
        let draft = self.draft(syntax);
        let draft = self.expect_formula(draft);
        self.settle(&draft, &Type::formula())
    }

    pub fn draft_set(&mut self, syntax: &ast::Expr) -> Draft {
        let draft = self.draft(syntax);
        self.expect_set(draft, false)
    }

    pub fn set(&mut self, syntax: &ast::Expr) -> Expr {
        let draft = self.draft_set(syntax);
        self.settle(&draft, &draft.ty.keeping(|_| true))
    }

    /// A formula or a set.
    pub fn any(&mut self, syntax: &ast::Expr) -> Expr {
        let draft = self.draft(syntax);
        let draft = self.expect_value(draft, false);
        self.settle(&draft, &draft.ty)
    }

    /// What follows the colon of a declaration. A bare set means `one`.
    pub fn bound(&mut self, syntax: &ast::Expr) -> Expr {
        let draft = self.draft(syntax);
        let draft = self.as_bound(draft);
        let bound = self.settle(&draft, &draft.ty.keeping(|_| true));
        if bound.ty.arity() != 1 || draft.is_bound {
            return bound;
        }
        Node::new(Form::Apply(Op::Bound(Multiplicity::One), vec![bound.clone()]), bound.ty.clone(), bound.span)
    }

    /// Leaves the variables in scope.
    pub fn declarations(&mut self, syntax: &[ast::Declaration]) -> Vec<Declaration> {
        let first = self.scope.len();
        let mut declarations = Vec::new();
        for declaration in syntax {
            let start = declaration.names[0].span;
            if let Some(span) = declaration.disjoint_values {
                let error = Diagnostic::error("`disj` after the colon is only for fields").at(span);
                self.report(error.help("to make variables differ, put `disj` before their names"));
            } else if declaration.mutable || declaration.defined {
                self.report(Diagnostic::error("only a field can be declared `var`, or with `=`").at(start));
            }
            let bound = self.bound(&declaration.bound);
            let variables = declaration.names.iter().map(|name| {
                if self.scope[first..].iter().any(|binding| binding.name == name.text) {
                    self.report(Diagnostic::warning(format!("`{}` is declared twice here", name.text)).at(name.span));
                }
                self.declare(name, &bound.ty)
            });
            declarations.push(Declaration { variables: variables.collect(), disjoint: declaration.disjoint, bound });
        }
        declarations
    }

    pub fn draft(&mut self, syntax: &ast::Expr) -> Draft {
        if !self.has_room(syntax.span) {
            return Sketch::error(syntax.span);
        }
        self.deeper(|this| this.draft_kind(&syntax.kind, syntax.span))
    }

    fn draft_kind(&mut self, kind: &Syntax, span: Span) -> Draft {
        match kind {
            Syntax::Name(name) => self.name(name, false, None, span),
            Syntax::WholeField(name) => self.name(name, true, None, span),
            Syntax::Number(value) => Sketch::done(Node::new(Form::Number(*value), Type::integer(), span)),
            Syntax::Text(text) => Sketch::done(Node::new(Form::Text(text.clone()), Type::of(&[SigId::STRING]), span)),
            Syntax::Group(inner) => self.draft(inner),
            Syntax::Block(parts) => self.block(parts, span),
            Syntax::Apply(Op::Join, sides) => self.applied(&sides[1], std::slice::from_ref(&sides[0]), span),
            Syntax::Bracket(target, arguments) => self.applied(target, arguments, span),
            Syntax::Apply(Op::In, sides) if matches!(sides[1].kind, Syntax::Apply(Op::Test(_) | Op::Bound(_), _)) => {
                self.fail(
                    Diagnostic::error("after `in`, a multiplicity needs round brackets")
                        .at(sides[1].span)
                        .help("write `s in (one A)`"),
                )
            }
            Syntax::Apply(Op::RestrictDomain, sides) => {
                let set = self.draft(&sides[0]);
                let relation = self.draft_beside(Some(Neighbour::Left(&set.ty)), &sides[1]);
                self.apply(Op::RestrictDomain, vec![set, relation], span)
            }
            Syntax::Apply(op, operands) => {
                let operands = operands.iter().map(|operand| self.draft(operand)).collect();
                self.apply(*op, operands, span)
            }
            Syntax::Quantified(quantifier, declarations, body) => {
                self.quantified(*quantifier, declarations, body, span)
            }
            Syntax::Let(bindings, body) => self.bindings(bindings, body, span),
        }
    }

    fn block(&mut self, parts: &[ast::Expr], span: Span) -> Draft {
        if let [only] = parts {
            return self.draft(only);
        }
        for pair in parts.windows(2) {
            if let (Syntax::Name(name), Syntax::Group(_)) = (&pair[0].kind, &pair[1].kind)
                && pair[0].span.end == pair[1].span.start
                && self.draft(&pair[0]).ty.is_error()
            {
                let error = Diagnostic::error("arguments go in square brackets").at(pair[1].span);
                return self.fail(error.help(format!("write `{name}[...]`")));
            }
        }
        for pair in parts.windows(2).filter(|pair| pair[1].follows_on_line) {
            let warning = Diagnostic::warning("two formulas stand side by side on one line, which means `and`");
            self.report(warning.at(pair[1].span).help("write `and`, or start a new line, if that is meant"));
        }
        let parts = parts.iter().map(|part| self.draft(part)).collect();
        self.apply(Op::And, parts, span)
    }

    fn bindings(&mut self, bindings: &[(ast::Name, ast::Expr)], body: &ast::Expr, span: Span) -> Draft {
        let Some(((name, value), later)) = bindings.split_first() else {
            let body = self.draft(body);
            return self.expect_value(body, false);
        };
        let (value, outer) = (self.any(value), self.scope.len());
        let local = self.declare(name, &value.ty);
        let body = self.deeper(|this| this.bindings(later, body, span));
        self.unbind(outer, true);
        let ty = body.ty.clone();
        Sketch::new(Shape::Let(local, value, body), ty, span, 0)
    }

    fn quantified(
        &mut self,
        quantifier: Quantifier,
        syntax: &[ast::Declaration],
        body: &ast::Expr,
        span: Span,
    ) -> Draft {
        let outer = self.scope.len();
        let declarations = self.declarations(syntax);
        if let Some(expanded) = self.over_meta_atoms(quantifier, &declarations, &syntax[0].names[0], body, span) {
            self.unbind(outer, false);
            return expanded;
        }
        let body = if quantifier == Quantifier::Sum {
            let draft = self.draft(body);
            let draft = self.expect_number(draft);
            self.settle(&draft, &Type::integer())
        } else {
            self.formula(body)
        };
        self.unbind(outer, quantifier != Quantifier::Comprehension);
        let over_sets =
            declarations.iter().find(|declaration| !declaration.is_over_atoms() && !declaration.bound.ty.is_error());
        if let Some(declaration) =
            over_sets.filter(|_| matches!(quantifier, Quantifier::Sum | Quantifier::Comprehension))
        {
            let error = Diagnostic::error("a variable of a comprehension or a sum must range over single atoms");
            return self.fail(error.label(declaration.bound.span, "this makes it a set or a relation"));
        }
        let columns =
            declarations.iter().flat_map(|declaration| &declaration.variables).map(|variable| variable.ty.clone());
        let ty = match quantifier {
            Quantifier::Comprehension => columns.reduce(|a, b| self.model.lattice.product(&a, &b)).unwrap_or_default(),
            Quantifier::Sum => Type::integer(),
            _ => Type::formula(),
        };
        Sketch::done(Node::new(Form::Quantified(quantifier, declarations, body), ty, span))
    }

    /// One copy of the body for each meta atom, so that `x.value` has a type of its own in each.
    fn over_meta_atoms(
        &mut self,
        quantifier: Quantifier,
        declarations: &[Declaration],
        name: &ast::Name,
        body: &ast::Expr,
        span: Span,
    ) -> Option<Draft> {
        let model = self.model;
        let [Declaration { variables, bound, .. }] = declarations else { return None };
        let Form::Apply(Op::Bound(Multiplicity::One), domain) = &bound.form else { return None };
        let is_meta = |sig: SigId| model.names.meta_roots.iter().any(|&root| model.lattice.extends(sig, root));
        if variables.len() > 1 || !bound.ty.has_tuples() || !bound.ty.products.iter().all(|product| is_meta(product[0]))
        {
            return None;
        }
        let (each, together) = match quantifier {
            Quantifier::All => (Op::Implies, Op::And),
            Quantifier::Counted(Multiplicity::Some) => (Op::And, Op::Or),
            Quantifier::Comprehension => (Op::And, Op::Union),
            _ => return None,
        };
        let formula = |op, operands| Node::new(Form::Apply(op, operands), Type::formula(), span);
        let sig = |sig: SigId| Node::new(Form::Sig(sig), model[sig].ty.clone(), span);
        let atoms = model.names.meta_roots.iter().flat_map(|&root| &model[root].children);
        let cases = atoms.filter(|&&atom| model.lattice.overlap(&model[atom].ty, &bound.ty)).map(|&atom| {
            let local = self.declare(name, &model[atom].ty);
            self.macro_depth += 1;
            let holds = Node::new(Form::Let(local, sig(atom), self.formula(body)), Type::formula(), span);
            self.macro_depth -= 1;
            let case = formula(each, vec![formula(Op::In, vec![sig(atom), domain[0].clone()]), holds]);
            match together {
                Op::Union => {
                    Node::new(Form::Apply(Op::IfElse, vec![case, sig(atom), sig(SigId::NONE)]), bound.ty.clone(), span)
                }
                _ => case,
            }
        });
        let ty = if together == Op::Union { bound.ty.clone() } else { Type::formula() };
        Some(Sketch::done(Node::new(Form::Apply(together, cases.collect()), ty, span)))
    }
}
