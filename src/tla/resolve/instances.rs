//! Expands an `INSTANCE`: a copy of a module with expressions in the places of its constants and variables.
//!
//! Invariant: every definition of the copy takes, first, all the locals that those expressions can mention.

use super::Resolver;
use super::modules::{Declared, Expansion};
use super::scope::{Captured, Entry, Meaning, Reach, Scope, signature};
use crate::source::Diagnostic;
use crate::tla::model::{Definition, DefinitionId, Expr, Form, Home, Instance, Local, Node, Passed};
use crate::tla::syntax::ast::{self, Name, Parameter, Unit};
use crate::tla::syntax::{MAX_NESTING, too_deep};
use itertools::{Either, Itertools};
use rustc_hash::{FxHashMap, FxHashSet};
use std::rc::Rc;

/// What stands for one constant or variable of the module.
struct Substitute<'a> {
    name: &'a Name,
    declared: Declared,
    value: Expr,
}

/// What one walk over an expression finds.
#[derive(Default)]
struct Survey {
    nodes: usize,
    depth: u32,
    locals: Vec<Captured>,
}

impl Survey {
    fn walk(&mut self, expr: &Expr, depth: u32) {
        self.nodes += 1;
        self.depth = self.depth.max(depth);
        if let Form::Local(local, arguments) = &expr.form {
            self.locals.push(Captured { local: *local, arity: arguments.len() });
        }
        // Bounds share their sets, so a small graph can be a huge tree.
        if self.nodes <= super::MAX_NODES {
            expr.children().into_iter().for_each(|child| self.walk(child, depth + 1));
        }
    }
}

impl<'a> Resolver<'a> {
    pub(super) fn named_instance(&mut self, name: &Name, instance: &'a ast::Instance) -> Entry<'a> {
        let (scope, parameters) = self.instantiate(instance);
        Entry::new(Meaning::Instance(Rc::new(scope), parameters.into()), signature(&instance.parameters), name.span)
    }

    /// The definitions that the instance offers, and its own parameters.
    pub(super) fn instantiate(&mut self, instance: &'a ast::Instance) -> (Scope<'a>, Vec<Captured>) {
        let Some((module, surroundings)) = self.find_module(&instance.module) else { return Default::default() };
        let (own, mut values) = self.scoped(|this| {
            let locals = this.bind_parameters(&instance.parameters);
            let own =
                locals.into_iter().zip(&instance.parameters).map(|(local, one)| Captured { local, arity: one.arity });
            (own.collect_vec(), this.substitutes(instance, module))
        });
        let home = self.new_instance(&mut values);
        let mut captured = self.expansion.captured.iter().chain(&own).copied().collect_vec();
        let visible = self.visible_locals();
        let mut sizes = Vec::new();
        for Substitute { value, .. } in &values {
            let mut survey = Survey::default();
            survey.walk(value, 1);
            self.spend(survey.nodes, value.span);
            if survey.depth > MAX_NESTING {
                self.fail(too_deep(value.span));
            }
            captured.extend(survey.locals.into_iter().filter(|one| visible.contains(&one.local)));
            sizes.push(survey.nodes);
            if self.has_given_up() {
                return Default::default();
            }
        }
        let name = instance.name.as_ref().map_or(String::new(), |name| format!("{}!", name.text));
        let expansion = Expansion {
            captured: captured.into_iter().unique_by(|one| one.local).collect(),
            prefix: format!("{}{name}", self.expansion.prefix),
            home,
            ..Expansion::default()
        };
        let outer = (std::mem::replace(&mut self.expansion, expansion), std::mem::take(&mut self.bound));
        let entries = values
            .iter()
            .zip(sizes)
            .map(|(Substitute { name, value, .. }, size)| (name.text.as_str(), self.substitute(name, value, size)));
        self.expansion.substitutions = Some(entries.collect());
        let scope = self.expand(module, surroundings);
        (self.expansion, self.bound) = outer;
        self.spend(scope.names.len(), instance.module.span);
        let offered = scope.names.iter().filter(|(_, entry)| entry.reach == Reach::Everywhere);
        let mut names: FxHashMap<_, _> = offered.map(|(&name, entry)| (name, entry.clone())).collect();
        if instance.name.is_some() || !values.is_empty() {
            self.detach_replaced(&mut names);
        }
        (Scope { names, ..Scope::default() }, own)
    }

    /// To TLC, what an instance offers is a new definition with the same body, so a config that replaces one
    /// of the two by its bare name leaves the other alone.
    fn detach_replaced(&mut self, names: &mut FxHashMap<&'a str, Entry<'a>>) {
        let assignments = self.input.config.map_or(&[][..], |config| &config.assignments);
        let scoped: FxHashSet<&str> =
            assignments.iter().filter(|one| one.module.is_some()).map(|one| one.name.text.as_str()).collect();
        for name in assignments.iter().map(|one| one.name.text.as_str()).filter(|name| !scoped.contains(name)) {
            if let Some(Entry { meaning: Meaning::Definition(id, _), span, .. }) = names.get_mut(name)
                && !self.is_bundled(*span)
            {
                let Definition { ref name, span, home, ref parameters, ref body } = self.model.definitions[*id];
                *id = self.new_definition(name.clone(), span, parameters.clone(), body.clone());
                self.model.definitions[*id].home = home;
                self.detached.insert(*id);
            }
        }
    }

    /// The locals in scope around an instance in a `LET`.
    fn visible_locals(&self) -> FxHashSet<Local> {
        let entries = self.bound.iter().filter_map(|(name, _)| self.scope.names.get(name));
        let local = |entry: &Entry| if let Meaning::Local(local) = entry.meaning { Some(local) } else { None };
        entries.filter_map(local).collect()
    }

    fn substitute(&mut self, name: &Name, value: &Expr, size: usize) -> Entry<'a> {
        let Form::Lambda(parameters, body) = &value.form else {
            return Entry::new(Meaning::Value(value.clone(), size), Vec::new(), name.span);
        };
        let (id, entry) = self.reserve(name, vec![0; parameters.len()]);
        self.complete(id, parameters.clone(), body.clone());
        entry
    }

    /// What `WITH` gives each constant and variable of the module, or else what has its name here.
    fn substitutes(&mut self, instance: &'a ast::Instance, module: &'a ast::Module) -> Vec<Substitute<'a>> {
        let declared = self.declared_in(module);
        let arities: FxHashMap<&str, usize> =
            declared.iter().map(|(name, declared)| (name.text.as_str(), declared.arity())).collect();
        let mut explicit = FxHashMap::default();
        for (name, value) in &instance.substitutions {
            let Some(&arity) = arities.get(name.text.as_str()) else {
                let message = format!("module `{}` has no constant or variable `{}`", module.name.text, name.text);
                self.fail(Diagnostic::error(message).at(name.span).suggest(&name.text, arities.keys().copied()));
                continue;
            };
            if explicit.insert(&name.text, self.argument(value, arity)).is_some() {
                self.fail(Diagnostic::error(format!("`{}` is substituted twice", name.text)).at(name.span));
            }
        }
        let span = instance.module.span;
        let substitute = |(name, declared): (&'a Name, Declared)| {
            let value = explicit.remove(&name.text).unwrap_or_else(|| {
                let entry = self.scope.names.get(name.text.as_str()).cloned();
                entry.and_then(|entry| self.wrap(name, &entry, &[], declared.arity(), span).ok()).unwrap_or_else(|| {
                    let error = Diagnostic::error(format!("nothing here can stand for `{}`", name.text)).at(span);
                    self.fail(error.label(name.span, "declared here").help(format!("add `WITH {} <- ...`", name.text)))
                })
            });
            Substitute { name, declared, value }
        };
        declared.into_iter().map(substitute).collect()
    }

    /// Maps each variable, since `ENABLED` binds them apart before anything is substituted.
    fn new_instance(&mut self, substitutes: &mut [Substitute]) -> Home {
        let (variables, constants): (Vec<_>, Vec<_>) =
            substitutes.iter_mut().partition(|one| one.declared == Declared::Variable);
        let renamed = variables.iter().filter_map(|one| match one.value.form {
            Form::Variable(index) => Some(Either::Left(index)),
            Form::Mapped(number, _) => Some(Either::Right(number)),
            _ => None,
        });
        let home = Some(self.model.instances.len());
        self.model.instances.push(Instance {
            parent: self.expansion.home,
            maps_variables: !variables.is_empty() || self.model.maps_variables(self.expansion.home),
            is_renaming: renamed.unique().count() == variables.len(),
            is_constant: variables.is_empty(),
            constants: constants.iter().map(|one| (one.name.text.clone(), one.value.clone())).collect(),
        });
        for Substitute { value, .. } in variables {
            *value = Node::new(Form::Mapped(self.model.mapped.len(), value.clone()), value.span);
            self.model.mapped.push(home);
        }
        home
    }

    /// The arguments of a call, marked if it enters an instance that maps variables.
    pub(super) fn passed_to(&self, callee: DefinitionId, arguments: Vec<Expr>) -> Vec<Expr> {
        let from = self.expansion.home;
        let to = self.model.definitions[callee].home;
        if !self.model.maps_variables(to) || self.model.common_home(from, to) == to {
            return arguments;
        }
        let mark =
            |expr: &Expr, is_operator| Node::new(Form::Passed(Passed { from, is_operator }, expr.clone()), expr.span);
        let passed = |argument: Expr| match &argument.form {
            Form::Literal(_) | Form::Variable(_) => argument,
            Form::Lambda(parameters, body) => {
                Node::new(Form::Lambda(parameters.clone(), mark(body, true)), argument.span)
            }
            _ => mark(&argument, false),
        };
        arguments.into_iter().map(passed).collect()
    }

    /// The constants and variables of a module and of those that it extends.
    fn declared_in(&mut self, module: &'a ast::Module) -> Vec<(&'a Name, Declared)> {
        let (mut declared, mut waiting, mut seen) = (Vec::new(), vec![module], FxHashSet::default());
        while let Some(module) = waiting.pop() {
            self.spend(module.units.len() + module.extends.len(), module.name.span);
            for unit in &module.units {
                match unit {
                    Unit::Constants(all) => declared.extend(
                        all.iter().map(|Parameter { name, arity }| (name, Declared::Constant { arity: *arity })),
                    ),
                    Unit::Variables(all) => declared.extend(all.iter().map(|name| (name, Declared::Variable))),
                    _ => {}
                }
            }
            for name in module.extends.iter().map(|name| name.text.as_str()).filter(|&name| seen.insert(name)) {
                let nested = self.scope.submodules.get(name).map(|nested| nested.module);
                waiting.extend(nested.or(self.input.library.get(name).copied()));
            }
        }
        declared
    }
}
