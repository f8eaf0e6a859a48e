//! From syntax trees and a config to a [`Model`].
//!
//! Invariant: resolving goes on after an error, with a placeholder, and the errors come in the order in which
//! the modules are read.

mod configure;
mod definitions;
mod expression;
mod instances;
mod modules;
mod paths;
mod primitives;
mod ranks;
mod scope;
mod subexpressions;
#[cfg(test)]
mod tests;

pub use primitives::is_for_tools;
pub use ranks::ranks;

use super::config::Config;
use super::model::{Definition, DefinitionId, Expr, Form, Local, Model, Node};
use super::syntax::ast::{self, Name};
use crate::source::{Diagnostic, FileId, Sources, Span};
use modules::Expansion;
use rustc_hash::{FxHashMap, FxHashSet};
use scope::{Entry, Meaning, Scope};
use std::rc::Rc;
use std::sync::Arc;

/// Instances of instances can multiply a short text beyond any memory.
const MAX_NODES: usize = 4_000_000;
const MAX_ERRORS: usize = 20;

pub type Library<'a> = FxHashMap<&'a str, &'a ast::Module>;

pub struct Input<'a> {
    pub main: &'a ast::Module,
    pub library: &'a Library<'a>,
    pub config: Option<&'a Config>,
    pub queries: &'a [ast::Expr],
    pub ranks: FxHashMap<Arc<str>, u32>,
    pub sources: &'a Sources,
    /// A theorem may use a name from a proof library that we lack.
    pub checks_theorems: bool,
}

struct Resolver<'a> {
    input: Input<'a>,
    model: Model,
    errors: Vec<Diagnostic>,
    nodes: usize,
    scope: Scope<'a>,
    /// The names bound within the current expression, each with the meaning that it hides.
    bound: Vec<(&'a str, Option<Entry<'a>>)>,
    expansion: Expansion<'a>,
    /// The modules that are being expanded, the outermost first.
    active: Vec<&'a ast::Module>,
    /// Bundled modules have no parameters, so they mean the same wherever they are used.
    shared: FxHashMap<Span, Rc<Scope<'a>>>,
    /// Every expansion of every module, for the config to look into.
    expanded: Vec<(&'a str, Rc<Scope<'a>>)>,
    /// Copies that a config replaces apart from their originals.
    detached: FxHashSet<DefinitionId>,
    /// Where an application stands for a chain of infix operators, which subexpression names see as nested.
    chains: FxHashSet<Span>,
    /// For each file, an offset and its line.
    lines: FxHashMap<FileId, (u32, usize)>,
}

pub fn resolve(mut input: Input) -> Result<Model, Vec<Diagnostic>> {
    let mut resolver = Resolver {
        model: Model { ranks: std::mem::take(&mut input.ranks), ..Model::default() },
        input,
        errors: Vec::new(),
        nodes: 0,
        scope: Scope::default(),
        bound: Vec::new(),
        expansion: Expansion::default(),
        active: Vec::new(),
        shared: FxHashMap::default(),
        expanded: Vec::new(),
        detached: FxHashSet::default(),
        chains: FxHashSet::default(),
        lines: FxHashMap::default(),
    };
    resolver.scope = Scope::clone(&resolver.expand(resolver.input.main, Scope::default()));
    if resolver.errors.is_empty() {
        resolver.configure();
    }
    if resolver.errors.is_empty() { Ok(resolver.model) } else { Err(resolver.errors) }
}

impl<'a> Resolver<'a> {
    fn has_given_up(&self) -> bool {
        self.errors.len() >= MAX_ERRORS || self.nodes > MAX_NODES
    }

    /// Returns a placeholder. A module that is expanded twice makes each of its errors twice.
    fn fail(&mut self, error: Diagnostic) -> Expr {
        let placeholder = unsupported("an error", error.span().unwrap_or_default());
        if !self.has_given_up() && !self.errors.contains(&error) {
            self.errors.push(error);
        }
        placeholder
    }

    fn spend(&mut self, nodes: usize, span: Span) {
        if self.nodes + nodes > MAX_NODES {
            let message =
                format!("with its instances expanded, the spec has over {MAX_NODES} parts, which is the limit");
            self.fail(Diagnostic::error(message).at(span));
        }
        self.nodes += nodes;
    }

    fn is_bundled(&self, span: Span) -> bool {
        self.input.sources.file(span.file).bundled
    }

    fn new_local(&mut self, name: &str) -> Local {
        self.model.locals.push(name.to_owned());
        self.model.locals.len() - 1
    }

    fn new_locals(&mut self, count: usize) -> Vec<Local> {
        (0..count).map(|_| self.new_local("_")).collect()
    }

    fn new_definition(&mut self, name: String, span: Span, parameters: Vec<Local>, body: Expr) -> DefinitionId {
        self.model.definitions.push(Definition { name, span, home: self.expansion.home, parameters, body });
        self.model.definitions.len() - 1
    }

    /// Returns the meaning that the name had.
    fn declare(&mut self, name: &'a Name, entry: Entry<'a>) -> Option<Entry<'a>> {
        let hidden = self.scope.names.insert(&name.text, entry);
        if primitives::built_in(&name.text).is_some() {
            self.fail(Diagnostic::error(format!("`{}` is built in, so it cannot be defined", name.text)).at(name.span));
        } else if let Some(hidden) = hidden.as_ref().filter(|hidden| !self.is_bundled(hidden.span)) {
            self.clash(&name.text, name.span, hidden.span);
        }
        hidden
    }

    fn clash(&mut self, name: &str, span: Span, earlier: Span) {
        self.fail(Diagnostic::error(format!("`{name}` already has a meaning")).at(span).label(earlier, "given here"));
    }

    /// Gives the name a new local, until the enclosing [`Self::scoped`] ends.
    fn bind(&mut self, name: &'a Name, signature: Vec<usize>) -> Local {
        let local = self.new_local(&name.text);
        let hidden = self.declare(name, Entry::new(Meaning::Local(local), signature, name.span));
        self.bound.push((&name.text, hidden));
        local
    }

    fn bind_parameters(&mut self, parameters: &'a [ast::Parameter]) -> Vec<Local> {
        parameters.iter().map(|parameter| self.bind(&parameter.name, vec![0; parameter.arity])).collect()
    }

    fn scoped<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> T {
        let mark = self.bound.len();
        let result = work(self);
        for (name, hidden) in self.bound.drain(mark..).rev() {
            match hidden {
                Some(entry) => self.scope.names.insert(name, entry),
                None => self.scope.names.remove(name),
            };
        }
        result
    }
}

fn unsupported(what: &str, span: Span) -> Expr {
    Node::new(Form::Unsupported(what.to_owned()), span)
}

fn uses(locals: &[Local], span: Span) -> Vec<Expr> {
    locals.iter().map(|&local| Node::new(Form::Local(local, Vec::new()), span)).collect()
}

fn arguments_in_words(count: usize) -> String {
    match count {
        0 => "no arguments".to_owned(),
        1 => "1 argument".to_owned(),
        _ => format!("{count} arguments"),
    }
}
