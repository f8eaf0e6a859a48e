//! Expressions that a user brings to an instance, which may name its atoms and witnesses.
//!
//! Invariant: a name means here what the instance of the same trace shows under it.

use super::Lowered;
use crate::alloy::model::{Expr, Form, Local, Model, SigId, Type};
use crate::alloy::resolve::resolve_expression;
use crate::alloy::syntax::parse_expression;
use crate::answer::RelationKind;
use crate::halt::{Halt, Stop};
use crate::relational::{Evaluator, Term, Trace};
use crate::source::{Diagnostic, FileId, Sources, Span};
use itertools::Itertools;
use std::sync::Arc;

fn local(name: &str, ty: Type) -> Arc<Local> {
    Arc::new(Local { name: name.to_owned(), span: Span::default(), ty })
}

/// The type of an atom such as `Node$0`, if its signature exists.
fn type_of_atom(model: &Model, name: &str) -> Option<Type> {
    let (sig, number) = name.rsplit_once('$')?;
    number.parse::<u32>().ok()?;
    model.sigs.iter().find(|other| other.name == sig).map(|sig| sig.ty.clone())
}

/// Every variable of the model, since any may have a witness.
fn variables(model: &Model) -> Vec<&Arc<Local>> {
    let roots = model
        .goal_formulas()
        .chain(model.facts.iter().map(|fact| &fact.body))
        .chain(model.sigs.iter().filter_map(|sig| sig.fact.as_ref().map(|(_, body)| body)))
        .chain(model.functions.iter().map(|function| &function.body));
    let mut variables = model.functions.iter().flat_map(|function| function.variables()).collect_vec();
    model.visit(roots, |node| {
        if let Form::Quantified(_, declarations, _) = &node.form {
            variables.extend(declarations.iter().flat_map(|declaration| &declaration.variables));
        }
    });
    variables
}

/// Finds the faults that an expression would have in any instance, since a pass has none to try it in.
pub fn check_query(model: &Model, file: FileId, text: &str) -> Result<(), Vec<Diagnostic>> {
    let syntax = parse_expression(file, text, model.dialect)?;
    let variables = variables(model);
    let mut locals = Vec::new();
    for word in text.split(|c: char| !unicode_ident::is_xid_continue(c) && !"$/'\"".contains(c)) {
        // Under Alloy 6 a prime is no part of a name.
        for name in [word, word.trim_end_matches('\'')].into_iter().dedup() {
            let is_free = || !model.visible_names().contains(&name);
            let may_be_witness = variables.iter().any(|variable| match name.strip_prefix('$') {
                Some(key) => key.trim_end_matches('"').ends_with(&format!("_{}", variable.name)),
                None => variable.name == name && is_free(),
            });
            // A witness has a column for each variable that it depends on. The type of errors fits any use.
            let ty = if may_be_witness { Some(Type::default()) } else { type_of_atom(model, name) };
            locals.extend(ty.map(|ty| local(name, ty)));
        }
    }
    resolve_expression(model, &locals, &syntax).map(drop)
}

impl Lowered<'_> {
    /// The atoms and witnesses whose names are in `text`.
    fn mentioned(&mut self, text: &str, trace: &Trace, stop: &Stop) -> Result<Vec<(Arc<Local>, Term)>, Halt> {
        let mut evaluator = Evaluator::new(&self.problem, trace, stop);
        let (atoms, renaming) = self.name_atoms(&mut evaluator, trace)?;
        let mut locals = Vec::new();
        for (witness, term) in
            self.relations(&mut evaluator, trace)?.into_iter().filter(|(it, _)| it.kind == RelationKind::Witness)
        {
            let is_free = !self.model.visible_names().contains(&&*witness.name);
            let names =
                [&witness.key].into_iter().chain(is_free.then_some(&witness.name)).filter(|name| text.contains(*name));
            locals.extend(
                names.map(|name| (local(name, Type::of(&vec![SigId::UNIV; self.problem.terms.arity(term)])), term)),
            );
        }
        for (atom, info) in renaming
            .originals()
            .into_iter()
            .zip(&atoms)
            .filter(|(_, info)| !info.is_string && text.contains(&info.name))
        {
            let ty = type_of_atom(self.model, &info.name).unwrap_or_else(|| Type::of(&[SigId::UNIV]));
            locals.push((local(&info.name, ty), self.terms().atoms(atom.as_atom())));
        }
        Ok(locals)
    }

    /// The whole of `file` as an expression.
    pub(super) fn query(
        &mut self,
        file: FileId,
        sources: &Sources,
        trace: &Trace,
        stop: &Stop,
    ) -> Result<(Expr, Term), Halt> {
        let text = &sources.file(file).text;
        let first = |mut errors: Vec<Diagnostic>| errors.swap_remove(0);
        let syntax = parse_expression(file, text, self.model.dialect).map_err(first)?;
        self.is_querying = true;
        // An earlier one that was cut short leaves the calls that were under way.
        self.active.clear();
        self.steps_taken = 0;
        self.locals = self.mentioned(text, trace, stop)?;
        let locals = self.locals.iter().map(|pair| pair.0.clone()).collect_vec();
        let resolved = resolve_expression(self.model, &locals, &syntax).map_err(first);
        let term = resolved.and_then(|expr| Ok((expr.clone(), self.term(&expr)?)));
        self.locals.clear();
        self.active.clear();
        Ok(term?)
    }

    /// Adds the whole of `file` as a fact.
    pub fn assume(&mut self, file: FileId, sources: &Sources, trace: &Trace, stop: &Stop) -> Result<(), Halt> {
        self.owner = "added".to_owned();
        let (formula, term) = self.query(file, sources, trace, stop)?;
        if !formula.ty.formula {
            return Err(Diagnostic::error("only a formula can be added")
                .label(formula.span, "this is a set or a relation")
                .into());
        }
        self.require(term, formula.span, "added constraint");
        Ok(())
    }
}
