//! Gives names their meanings and expressions their types.
//!
//! Declarations are entered in the order in which they may depend on each other: modules and
//! signatures, plain fields, function headers, defined fields, then all bodies.
//!
//! Invariant: each fault is reported once; what depends on it gets the error type, in silence.

mod candidates;
mod checker;
mod commands;
mod draft;
mod members;
mod meta;
mod modules;
mod names;
mod operators;
mod overloads;
mod relevance;
mod settle;
mod sigs;
mod slips;
mod trail;

pub use names::{Item, Names};
pub use trail::{Meaning, Referent, Trail};

use super::load::{Files, ParsedFile};
use super::model::{Expr, Lattice, Local, Model, SigId};
use super::syntax::ast;
use crate::source::{Diagnostic, Sources};
use checker::Checker;
use names::ModuleId;
use overloads::Narrowing;
use rustc_hash::FxHashMap;
use std::sync::Arc;

struct Resolver<'a> {
    files: &'a [ParsedFile],
    model: Model,
    /// For each declared signature, its module and its syntax.
    declared: Vec<(SigId, ModuleId, Option<&'a ast::Sig>)>,
    /// For each signature, the length of its longest line of parents, by `extends` or `in`.
    depths: Vec<usize>,
    /// Each module but the main one, by its file and arguments.
    instances: FxHashMap<(usize, Vec<SigId>), ModuleId>,
    diagnostics: Vec<Diagnostic>,
    uses_alloy6: bool,
    trail: Option<&'a mut Trail>,
}

/// If it reports an error, the model is only as far along as resolving got.
pub fn resolve(
    files: &Files,
    sources: &Sources,
    diagnostics: &mut Vec<Diagnostic>,
    trail: Option<&mut Trail>,
) -> Model {
    let (sigs, fields, functions, facts, commands, orderings, names) = Default::default();
    let lattice = Lattice::default();
    let model = Model { dialect: files.dialect, sigs, fields, functions, facts, commands, orderings, lattice, names };
    let mut resolver = Resolver {
        files: &files.files,
        model,
        declared: Vec::new(),
        depths: Vec::new(),
        instances: FxHashMap::default(),
        diagnostics: Vec::new(),
        uses_alloy6: false,
        trail,
    };
    resolver.model.names.bundled_files =
        files.files.iter().filter(|file| file.bundled_as.is_some()).map(|file| file.id).collect();
    resolver.add_built_in_sigs();
    resolver.instantiate_modules();
    if !resolver.has_errors() {
        resolver.build_hierarchy();
    }
    if !resolver.has_errors() {
        resolver.resolve_members();
        resolver.resolve_commands();
        resolver.trace_macros();
    }
    resolver.trace_headings();
    let failed = resolver.has_errors();
    if !failed {
        resolver.diagnostics.extend(slips::find(&resolver.model));
    }
    let is_users = |diagnostic: &Diagnostic| diagnostic.span().is_none_or(|span| !sources.file(span.file).bundled);
    match files.if_mixed.clone().filter(|_| resolver.uses_alloy6) {
        Some(mixed) => diagnostics.push(mixed),
        None => diagnostics.extend(resolver.diagnostics.into_iter().filter(|d| d.is_error() || !failed && is_users(d))),
    }
    resolver.model
}

/// Resolves an expression as if it stood in the main module, with `locals` in scope.
pub fn resolve_expression(
    model: &Model,
    locals: &[Arc<Local>],
    expression: &ast::Expr,
) -> Result<Expr, Vec<Diagnostic>> {
    let mut checker = Checker::new(model, ModuleId::MAIN, None);
    locals.iter().for_each(|local| checker.bind(local));
    let resolved = checker.any(expression);
    let errors: Vec<Diagnostic> = checker.diagnostics.into_iter().filter(Diagnostic::is_error).collect();
    if errors.is_empty() { Ok(resolved) } else { Err(errors) }
}

impl<'a> Resolver<'a> {
    fn has_errors(&self) -> bool {
        self.diagnostics.iter().any(Diagnostic::is_error)
    }

    fn file(&self, module: ModuleId) -> &'a ParsedFile {
        &self.files[self.model.names[module].file]
    }

    fn paragraphs(&self) -> impl Iterator<Item = (ModuleId, &'a ast::Paragraph)> + use<'a> {
        let files: Vec<_> = self.model.names.modules().map(|module| (module, self.file(module))).collect();
        files
            .into_iter()
            .flat_map(|(module, file)| file.module.paragraphs.iter().map(move |paragraph| (module, paragraph)))
    }

    /// Checks expressions against the model as it stands.
    fn check<T>(&mut self, module: ModuleId, work: impl Fn(&mut Checker) -> T) -> T {
        let mut checker = Checker::new(&self.model, module, self.trail.as_deref_mut());
        checker.narrowing = Narrowing::Allowed;
        let mut result = work(&mut checker);
        if checker.narrowing == Narrowing::Used && !checker.diagnostics.is_empty() {
            checker = Checker::new(&self.model, module, self.trail.as_deref_mut());
            result = work(&mut checker);
        }
        self.uses_alloy6 |= checker.uses_alloy6;
        self.diagnostics.append(&mut checker.diagnostics);
        result
    }
}
