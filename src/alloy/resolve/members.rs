//! Resolves fields, functions, facts and assertions.
//!
//! Invariant: a field can be named only once its own bound is resolved, and a function only
//! after every plain field.

use super::Resolver;
use super::checker::Checker;
use super::names::{Item, ModuleId};
use super::overloads::Overloads;
use crate::alloy::model::*;
use crate::alloy::syntax::ast::{self, Paragraph};
use crate::alloy::types::SigIndex;
use crate::source::{Diagnostic, Span};
use itertools::Itertools;
use std::sync::Arc;

fn unresolved(span: Span) -> Expr {
    Node::new(Form::Error, Type::default(), span)
}

impl<'a> Resolver<'a> {
    pub(super) fn resolve_members(&mut self) {
        let functions = self.declare_functions();
        self.resolve_fields(false);
        // A header may call a function of a module that it opens, so those go first.
        for &(id, module, syntax) in functions.iter().sorted_by_key(|(_, module, _)| std::cmp::Reverse(module.0)) {
            let (parameters, result) = self.check(module, |checker| checker.header(syntax));
            let function = &mut self.model.functions[id.index()];
            (function.parameters, function.result, function.has_header) = (parameters, result, true);
        }
        self.resolve_fields(true);
        self.check_field_clashes();
        if self.files.iter().any(|file| file.module.uses_meta) {
            self.add_meta_sigs();
        }
        self.model.names.overloads = Overloads::of(&self.model);
        for (id, module, syntax) in functions {
            self.model.functions[id.index()].body = self.check(module, |checker| checker.body(id, &syntax.body));
        }
        self.resolve_facts();
        self.find_orderings();
    }

    fn declare_functions(&mut self) -> Vec<(FunctionId, ModuleId, &'a ast::Function)> {
        let mut declared = Vec::new();
        for (module, paragraph) in self.paragraphs() {
            let Paragraph::Function(syntax) = paragraph else { continue };
            let id = FunctionId(self.model.functions.len() as u32);
            let (name, span) = (syntax.name.text.clone(), syntax.name.span);
            self.model.functions.push(Function {
                name,
                span,
                parameters: Vec::new(),
                result: None,
                body: unresolved(span),
                has_header: false,
            });
            self.model.names.enter(module, &syntax.name, Item::Function(id), syntax.private);
            declared.push((id, module, syntax));
        }
        declared
    }

    fn this(&self, sig: SigId) -> Arc<Local> {
        Arc::new(Local { name: "this".to_owned(), span: self.model[sig].span, ty: self.model[sig].ty.clone() })
    }

    /// Parents come first, so that a bound can use what its signature inherits.
    fn resolve_fields(&mut self, defined: bool) {
        let mut declared = self.declared.clone();
        declared.sort_by_key(|&(sig, _, _)| self.depths[sig.index()]);
        for (owner, module, syntax) in declared {
            for declaration in syntax.iter().flat_map(|syntax| &syntax.fields).filter(|field| field.defined == defined)
            {
                self.resolve_field(owner, module, declaration);
            }
        }
    }

    fn resolve_field(&mut self, owner: SigId, module: ModuleId, syntax: &ast::Declaration) {
        let this = self.this(owner);
        let bound = self.check(module, |checker| checker.field_bound(owner, &this, syntax));
        let mut group = Vec::new();
        for name in &syntax.names {
            let id = self.add_field(module, name, owner, this.clone(), bound.clone(), syntax.private);
            let field = &mut self.model.fields[id.index()];
            (field.defined, field.mutable, field.disjoint_values) =
                (syntax.defined, syntax.mutable, syntax.disjoint_values.is_some());
            group.push(id);
        }
        if syntax.disjoint {
            self.model.sigs[owner.index()].disjoint_fields.push(group);
        }
        let is_variable = |node: &Node| matches!(node.form, Form::Sig(sig) if self.model[sig].mutable);
        let variable =
            bound.find(&is_variable).map(|node| node.span).or(self.model[owner].mutable.then_some(this.span));
        if let Some(span) = variable.filter(|_| !syntax.mutable && !syntax.defined) {
            let name = &syntax.names[0];
            let warning = Diagnostic::warning(format!(
                "the field `{}` is static, yet depends on a variable signature",
                name.text
            ));
            self.diagnostics
                .push(warning.at(name.span).label(span, "the atoms that the field uses can never leave this"));
        }
    }

    /// Adds a field that is defined by `bound`, until told otherwise.
    pub(super) fn add_field(
        &mut self,
        module: ModuleId,
        name: &ast::Name,
        owner: SigId,
        this: Arc<Local>,
        bound: Expr,
        private: bool,
    ) -> FieldId {
        let id = FieldId(self.model.fields.len() as u32);
        self.model.names.enter(module, name, Item::Field(id), private);
        let ty = self.model.lattice.product(&this.ty, &bound.ty);
        let (name, span) = (name.text.clone(), name.span);
        self.model.fields.push(Field {
            name,
            span,
            owner,
            ty,
            this,
            bound,
            defined: true,
            mutable: false,
            disjoint_values: false,
        });
        id
    }

    fn check_field_clashes(&mut self) {
        let model = &self.model;
        for namesakes in model.fields.iter().into_group_map_by(|field| &field.name).into_values() {
            let mut earlier = SigIndex::<&Field>::default();
            for field in namesakes {
                let owners = field.this.ty.products.iter().map(|product| product[0]);
                let clash = owners.clone().find_map(|owner| earlier.overlapping(&model.lattice, owner).next());
                let Some(first) = clash else {
                    owners.for_each(|owner| earlier.insert(&model.lattice, owner, field));
                    continue;
                };
                let error = Diagnostic::error(format!("an atom could have two fields called `{}`", field.name))
                    .label(field.span, format!("in `{}`", model[field.owner].name))
                    .label(first.span, format!("in `{}`", model[first.owner].name));
                self.diagnostics.push(error);
            }
        }
    }

    fn resolve_facts(&mut self) {
        for (sig, module, syntax) in self.declared.clone() {
            let Some(fact) = syntax.and_then(|syntax| syntax.fact.as_ref()) else { continue };
            let this = self.this(sig);
            let body = self.check(module, |checker| checker.sig_fact(sig, &this, fact));
            self.model.sigs[sig.index()].fact = Some((this, body));
        }
        for (module, paragraph) in self.paragraphs() {
            let (Paragraph::Fact { name, body } | Paragraph::Assertion { name, body }) = paragraph else { continue };
            let body = self.check(module, |checker| checker.formula(body));
            let names = &mut self.model.names;
            match (paragraph, name) {
                (Paragraph::Fact { .. }, _) => {
                    self.model.facts.push(Fact { name: name.as_ref().map(|name| name.text.clone()), body })
                }
                (_, Some(name)) => {
                    self.diagnostics.extend(names.enter_unique(
                        module,
                        name,
                        Item::Assertion(names.assertions.len()),
                        false,
                    ));
                    names.assertions.push(body);
                }
                (_, None) => {}
            }
        }
    }

    fn find_orderings(&mut self) {
        for module in self.model.names.modules() {
            if self.file(module).bundled_as != Some("util/ordering") {
                continue;
            }
            let names = &self.model.names;
            let items = ["Ord", "First", "Next"].map(|name| names[module].entries[name][0].item);
            if let [Item::Sig(holder), Item::Field(first), Item::Field(next)] = items {
                self.model.orderings.push(Ordering { sig: names[module].arguments[0], first, next, holder });
            }
        }
    }
}

impl Checker<'_> {
    fn field_bound(&mut self, owner: SigId, this: &Arc<Local>, syntax: &ast::Declaration) -> Expr {
        self.enter_sig(owner, this, !syntax.defined);
        let bound = if syntax.defined { self.set(&syntax.bound) } else { self.bound(&syntax.bound) };
        if bound.ty.is_relation() && !bound.ty.has_tuples() {
            self.report(Diagnostic::error("a field's bound cannot be always empty").at(bound.span));
        }
        self.forbid_temporal(&bound, !syntax.defined);
        bound
    }

    fn sig_fact(&mut self, sig: SigId, this: &Arc<Local>, fact: &ast::Expr) -> Expr {
        self.enter_sig(sig, this, false);
        self.formula(fact)
    }

    fn forbid_temporal(&mut self, bound: &Expr, applies: bool) {
        if let Some(node) = bound.find(&Node::is_temporal).filter(|_| applies) {
            self.report(Diagnostic::error("a declaration cannot have a temporal operator in its bound").at(node.span));
        }
    }

    fn header(&mut self, syntax: &ast::Function) -> (Vec<Declaration>, Option<Expr>) {
        let parameters = self.declarations(&syntax.parameters);
        let result = syntax.result.as_ref().map(|result| self.bound(result));
        parameters
            .iter()
            .map(|parameter| &parameter.bound)
            .chain(&result)
            .for_each(|bound| self.forbid_temporal(bound, true));
        (parameters, result)
    }

    fn body(&mut self, id: FunctionId, syntax: &ast::Expr) -> Expr {
        let model = self.model;
        model[id].variables().for_each(|variable| self.bind(variable));
        let Some(result) = &model[id].result else { return self.formula(syntax) };
        let draft = self.draft_set(syntax);
        if draft.ty.is_error() || result.ty.is_error() {
            return unresolved(syntax.span);
        }
        let (declared, found) =
            (format!("declared as {}", model.show(&result.ty)), format!("this is {}", model.show(&draft.ty)));
        if !draft.ty.shares_arity(&result.ty) {
            let error =
                Diagnostic::error(format!("the body of `{}` does not have the arity of its result", model[id].name));
            self.report(error.label(syntax.span, found).label(result.span, declared));
            return unresolved(syntax.span);
        }
        let overlaps = model.lattice.overlap(&draft.ty, &result.ty);
        if !overlaps && draft.ty.has_tuples() && result.ty.has_tuples() {
            let warning =
                Diagnostic::warning(format!("the body of `{}` is never of its declared type", model[id].name));
            self.report(warning.label(syntax.span, found).label(result.span, declared));
        }
        let relevant =
            if overlaps && draft.is_ambiguous { result.ty.clone() } else { draft.ty.with_arities_of(&result.ty) };
        self.settle(&draft, &relevant)
    }
}
