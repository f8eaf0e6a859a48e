//! Expands a module into definitions and a scope.
//!
//! Invariant: within one [`Expansion`] a module is expanded once, however many paths of `EXTENDS` reach it.

use super::scope::{Captured, Entry, Meaning, Reach, Scope, Submodule};
use super::{Resolver, primitives, unsupported, uses};
use crate::source::{Diagnostic, Span};
use crate::tla::load::bundled_modules;
use crate::tla::model::{Form, Home, Named, Node};
use crate::tla::syntax::ast::{self, Claim, Name, Parameter, Unit};
use rustc_hash::FxHashMap;
use std::rc::Rc;

const MAX_MODULE_DEPTH: usize = 100;

/// What a module leaves for a config or an instance to fill in.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Declared {
    Constant { arity: usize },
    Variable,
}

impl Declared {
    pub fn arity(self) -> usize {
        match self {
            Declared::Constant { arity } => arity,
            Declared::Variable => 0,
        }
    }
}

/// The main module or one instance, with all that it extends.
#[derive(Default)]
pub struct Expansion<'a> {
    /// What stands for each constant and variable. The main module has none, and declares its own.
    pub substitutions: Option<FxHashMap<&'a str, Entry<'a>>>,
    pub captured: Rc<[Captured]>,
    /// What comes before the names of definitions, such as `Voting!`.
    pub prefix: String,
    pub home: Home,
    pub done: FxHashMap<Span, Rc<Scope<'a>>>,
}

impl<'a> Resolver<'a> {
    /// A module, and the names around it if it is a nested one.
    pub(super) fn find_module(&mut self, name: &Name) -> Option<(&'a ast::Module, Scope<'a>)> {
        let text = name.text.as_str();
        let nested = self.scope.submodules.get(text).map(|nested| (nested.module, nested.surroundings.clone()));
        let found = nested.or_else(|| self.input.library.get(text).map(|&module| (module, Scope::default())));
        let error = match found {
            None => Diagnostic::error(format!("there is no module `{text}`"))
                .help(format!("put `{text}.tla` beside the spec"))
                .suggest(text, bundled_modules()),
            Some((module, _)) if self.active.iter().any(|&active| std::ptr::eq(active, module)) => {
                Diagnostic::error(format!("module `{text}` depends on itself"))
            }
            Some(_) if self.active.len() >= MAX_MODULE_DEPTH => Diagnostic::error(format!(
                "modules depend on each other over {MAX_MODULE_DEPTH} deep, which is the limit"
            )),
            Some((_, ref surroundings)) => {
                self.spend(1 + surroundings.names.len(), name.span);
                return found.filter(|_| !self.has_given_up());
            }
        };
        self.fail(error.at(name.span));
        None
    }

    pub(super) fn expand(&mut self, module: &'a ast::Module, surroundings: Scope<'a>) -> Rc<Scope<'a>> {
        let key = module.name.span;
        if let Some(scope) = self.expansion.done.get(&key).or(self.shared.get(&key)) {
            return scope.clone();
        }
        let is_shared = self.is_bundled(key);
        let outer_expansion = is_shared.then(|| std::mem::take(&mut self.expansion));
        let outer_scope = std::mem::replace(&mut self.scope, surroundings);
        self.active.push(module);
        if is_shared {
            self.declare_primitives(&module.name);
        }
        for name in &module.extends {
            if let Some((extended, surroundings)) = self.find_module(name) {
                let scope = self.expand(extended, surroundings);
                self.import(&scope, None, name.span);
                self.scope.submodules.extend(scope.submodules.clone());
            }
        }
        // What follows a missing module would only be its echoes.
        if self.errors.is_empty() {
            module.units.iter().for_each(|unit| self.unit(unit, Reach::Everywhere));
            self.check_promises(&module.units);
        }
        self.active.pop();
        let scope = Rc::new(std::mem::replace(&mut self.scope, outer_scope));
        self.expanded.push((&module.name.text, scope.clone()));
        match outer_expansion {
            Some(outer) => {
                self.expansion = outer;
                self.shared.insert(key, scope.clone())
            }
            None => self.expansion.done.insert(key, scope.clone()),
        };
        scope
    }

    fn declare_primitives(&mut self, module: &Name) {
        let is_bundled = self.input.sources.file(module.span.file).bundled;
        for (name, arity, primitive) in primitives::rows_of(&module.text).filter(|_| is_bundled) {
            let mut assignments = self.input.config.into_iter().flat_map(|config| &config.assignments);
            let stand_in = assignments.find(|assignment| assignment.name.text == name).map(|assignment| {
                let (parameters, span) = (self.new_locals(arity), assignment.name.span);
                let body = primitive.apply(name, uses(&parameters, span), span);
                self.new_definition(name.to_owned(), span, parameters, body)
            });
            self.scope
                .names
                .insert(name, Entry::new(Meaning::Primitive(primitive, stand_in), vec![0; arity], module.span));
        }
    }

    /// Of two definitions with one name and arity, the first stays, as in TLC.
    pub(super) fn import(&mut self, from: &Scope<'a>, reach: Option<Reach>, span: Span) {
        self.spend(from.names.len(), span);
        for (&name, entry) in from.names.iter().filter(|(_, entry)| entry.reach != Reach::Module) {
            let entry = Entry { reach: reach.unwrap_or(entry.reach), ..entry.clone() };
            match self.scope.names.get(name) {
                Some(known) if known.span == entry.span && known.reach != Reach::Module => {}
                Some(known) if known.span != entry.span && !self.is_bundled(known.span) => {
                    let is_tolerated = known.signature == entry.signature && known.reach != Reach::Extensions;
                    if !is_tolerated && !self.is_bundled(entry.span) {
                        self.clash(name, span, known.span);
                    }
                }
                _ => drop(self.scope.names.insert(name, entry)),
            }
        }
    }

    fn unit(&mut self, unit: &'a Unit, reach: Reach) {
        if self.has_given_up() {
            return;
        }
        match unit {
            Unit::Constants(constants) => {
                constants.iter().for_each(|one| self.parameter(&one.name, Declared::Constant { arity: one.arity }))
            }
            Unit::Variables(variables) => variables.iter().for_each(|name| self.parameter(name, Declared::Variable)),
            Unit::Recursive(declared) => {
                for Parameter { name, arity } in declared {
                    let (_, entry) = self.reserve(name, vec![0; *arity]);
                    self.declare(name, Entry { is_pending: true, ..entry });
                }
            }
            Unit::Definition(ast::Definition { name, parameters, body }) => {
                self.define(name, parameters, body, reach);
            }
            Unit::Instance(instance @ ast::Instance { name: Some(name), .. }) => {
                let entry = self.named_instance(name, instance);
                self.declare(name, Entry { reach, ..entry });
            }
            Unit::Instance(instance) => {
                let (scope, _) = self.instantiate(instance);
                self.import(&scope, Some(reach), instance.module.span);
            }
            Unit::Claim(claim, name, body) => self.claim(*claim, name.as_ref(), body),
            Unit::Local(unit) => self.unit(unit, Reach::Module),
            Unit::Module(module) => {
                self.spend(self.scope.names.len() + self.scope.submodules.len(), module.name.span);
                let mut surroundings = self.scope.clone();
                surroundings.names.values_mut().for_each(|entry| entry.reach = Reach::Module);
                self.scope.submodules.insert(&module.name.text, Rc::new(Submodule { module, surroundings }));
            }
        }
    }

    fn parameter(&mut self, name: &'a Name, declared: Declared) {
        let substitute = self.expansion.substitutions.as_ref().and_then(|all| all.get(name.text.as_str()));
        let entry = match (substitute, declared) {
            (Some(entry), _) => entry.clone(),
            (None, Declared::Constant { arity }) => {
                let (id, entry) = self.reserve(name, vec![0; arity]);
                let parameters = self.new_locals(arity);
                let what = format!("the constant `{}`, which no config gives a value", name.text);
                self.complete(id, parameters, unsupported(&what, name.span));
                self.model.constants.push(id);
                entry
            }
            (None, Declared::Variable) => {
                self.model.variables.push(name.text.clone());
                let variable = Node::new(Form::Variable(self.model.variables.len() - 1), name.span);
                Entry::new(Meaning::Value(variable, 1), Vec::new(), name.span)
            }
        };
        self.declare(name, Entry { reach: Reach::Extensions, span: name.span, ..entry });
    }

    fn claim(&mut self, claim: Claim, name: Option<&'a Name>, body: &'a ast::Expr) {
        let errors = self.errors.len();
        let formula = match name {
            Some(name) => {
                let id = self.define(name, &[], body, Reach::Everywhere);
                self.model.definitions[id].body.clone()
            }
            None => self.expression(body),
        };
        match claim {
            Claim::Theorem if !self.input.checks_theorems && self.nodes <= super::MAX_NODES => {
                self.errors.truncate(errors)
            }
            // TLC does not check what an instance assumes.
            Claim::Assumption(keyword) if self.expansion.substitutions.is_none() => {
                let (name, span) = match (name, self.active.last()) {
                    (None, Some(module)) => {
                        (format!("{}:{}", module.name.text, self.line(keyword)), keyword.to(body.span))
                    }
                    _ => name.map(|name| (name.text.clone(), name.span)).unwrap_or_default(),
                };
                self.model.assumptions.push(Named { name, span, formula });
            }
            _ => {}
        }
    }

    /// Counts on from the last place that was asked for, so that many assumptions cost one pass.
    fn line(&mut self, span: Span) -> usize {
        let (from, line) = self.lines.entry(span.file).or_insert((0, 1));
        if *from > span.start {
            (*from, *line) = (0, 1);
        }
        *line += self.input.sources.text(Span { start: *from, end: span.start, ..span }).matches('\n').count();
        *from = span.start;
        *line
    }
}
