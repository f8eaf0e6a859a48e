//! Applies the config to the resolved spec, and resolves the queries.
//!
//! Invariant: a replacement changes the body of a definition and never its id, so it reaches every use.

use super::paths::member;
use super::scope::{Captured, Entry, Meaning, Reach};
use super::{Resolver, arguments_in_words};
use crate::answer::Datum;
use crate::source::Diagnostic;
use crate::tla::config::{Assignment, Config, Replacement, Role, Value, keywords};
use crate::tla::model::{Behaviour, DefinitionId, Expr, Form, Named, Node};
use crate::tla::syntax::ast::Name;
use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

impl<'a> Resolver<'a> {
    pub(super) fn configure(&mut self) {
        let visible = self.scope.names.iter().filter_map(|(&name, entry)| Some((name.to_owned(), entry.definition()?)));
        self.model.visible = visible.collect();
        self.model.checks_deadlock = self.input.config.and_then(|config| config.checks_deadlock).unwrap_or(true);
        if let Some(config) = self.input.config {
            self.assign_all(config);
            self.collect_formulas(config);
            self.admit_model_values(config);
        }
        self.model.queries = self.expressions(self.input.queries);
    }

    fn assign_all(&mut self, config: &'a Config) {
        let mut assigned = FxHashSet::default();
        // As in TLC, a `<-` wins over an `=` for the same name, and otherwise the last one does.
        let is_substitution = |assignment: &&Assignment| matches!(assignment.replacement, Replacement::Definition(_));
        for assignment in config.assignments.iter().sorted_by_key(is_substitution) {
            if self.has_given_up() {
                return;
            }
            match self.assign(assignment) {
                Ok(ids) => assigned.extend(ids),
                Err(error) => drop(self.fail(error)),
            }
        }
        if !self.errors.is_empty() {
            return;
        }
        for id in self.model.constants.clone().into_iter().filter(|id| !assigned.contains(id)) {
            let constant = &self.model.definitions[id];
            let error = Diagnostic::error(format!("the config gives the constant `{}` no value", constant.name));
            let sign = if constant.parameters.is_empty() { "=" } else { "<-" };
            self.fail(error.at(constant.span).help(format!("add `CONSTANT {} {sign} ...` to it", constant.name)));
        }
    }

    /// A name of the config, which may lead through instances.
    fn configured(&self, name: &Name) -> Result<Entry<'a>, Diagnostic> {
        let mut parts = name.text.split('!').map(|part| Name { text: part.to_owned(), span: name.span });
        let mut last = parts.next().unwrap_or_else(|| name.clone());
        let mut entry = self.scope.names.get(last.text.as_str()).cloned().ok_or_else(|| {
            let error = Diagnostic::error(format!("the spec does not define `{}`", name.text)).at(name.span);
            error.suggest(&last.text, self.scope.names.keys().copied().chain(keywords().map(|word| -> &str { word })))
        })?;
        for part in parts {
            entry = match &entry.meaning {
                Meaning::Instance(scope, parameters) if parameters.is_empty() => member(scope, &last, &part)?,
                _ => {
                    let message = format!("`{}` is not an instance without parameters", last.text);
                    return Err(Diagnostic::error(message).at(name.span));
                }
            };
            last = part;
        }
        Ok(entry)
    }

    /// All that the left side of an assignment stands for.
    fn targets(&self, Assignment { name, module, replacement }: &Assignment) -> Result<Vec<Entry<'a>>, Diagnostic> {
        let Some(module) = module else {
            return match (self.configured(name), replacement) {
                // TLC lets a config introduce a model value by assigning it to a name that the spec lacks.
                (Err(_), Replacement::Value(..)) => Ok(Vec::new()),
                (found, _) => found.map(|entry| self.with_copies(entry)),
            };
        };
        let scopes = self.expanded.iter().filter(|pair| pair.0 == module.text).map(|pair| &pair.1).collect_vec();
        let Some(first) = scopes.first() else {
            let error = Diagnostic::error(format!("the spec does not use a module `{}`", module.text)).at(module.span);
            return Err(error.suggest(&module.text, self.expanded.iter().map(|pair| pair.0)));
        };
        let entries = scopes.iter().map(|scope| scope.names.get(name.text.as_str()).cloned());
        entries.collect::<Option<_>>().ok_or_else(|| {
            let error = Diagnostic::error(format!("module `{}` does not define `{}`", module.text, name.text));
            error.at(name.span).suggest(&name.text, first.names.keys().copied())
        })
    }

    /// An entry, and what the same text defines within instances.
    fn with_copies(&self, entry: Entry<'a>) -> Vec<Entry<'a>> {
        let definitions = &self.model.definitions;
        match &entry.meaning {
            Meaning::Definition(id, captured) if entry.reach != Reach::Extensions && !self.detached.contains(id) => {
                let copies = definitions.iter().positions(|other| other.span == definitions[*id].span);
                let as_entry = |id| Entry { meaning: Meaning::Definition(id, captured.clone()), ..entry.clone() };
                copies.filter(|id| !self.detached.contains(id)).map(as_entry).collect()
            }
            _ => vec![entry],
        }
    }

    fn assign(&mut self, assignment: &Assignment) -> Result<Vec<DefinitionId>, Diagnostic> {
        let name = &assignment.name;
        let mut assigned = Vec::new();
        for target in self.targets(assignment)? {
            let Some(id) = target.definition() else {
                let message =
                    format!("`{}` is neither a constant nor a definition, so it cannot be replaced", name.text);
                return Err(Diagnostic::error(message).at(name.span));
            };
            self.model.definitions[id].body = match &assignment.replacement {
                Replacement::Value(value, span) => Node::new(Form::Literal(self.datum(value)), *span),
                Replacement::Definition(other) => self.forward(name, id, &target.signature, other)?,
            };
            self.model.replaced.insert(id);
            assigned.push(id);
        }
        Ok(assigned)
    }

    /// A call of `other` with the parameters of the definition `id`.
    fn forward(
        &mut self,
        name: &Name,
        id: DefinitionId,
        signature: &[usize],
        other: &Name,
    ) -> Result<Expr, Diagnostic> {
        let substitute = self.configured(other)?;
        let refuse = |cause: String| {
            Err(Diagnostic::error(format!("`{}` cannot replace `{}`: {cause}", other.text, name.text)).at(other.span))
        };
        if substitute.signature != signature {
            return refuse(format!("it must take {}", arguments_in_words(signature.len())));
        }
        if substitute.definition() == Some(id) || matches!(substitute.meaning, Meaning::Instance(..)) {
            return refuse("it must be another definition".to_owned());
        }
        let parameters = self.model.definitions[id].parameters.clone();
        let own = parameters[parameters.len() - signature.len()..].iter().zip(signature);
        let arguments = own.map(|(&local, &arity)| self.pass_on(Captured { local, arity }, other.span)).collect();
        Ok(self.apply(&other.text, &substitute, &[], arguments, other.span))
    }

    fn datum(&self, value: &Value) -> Datum {
        match value {
            Value::Truth(truth) => Datum::Truth(*truth),
            Value::Integer(value) => Datum::Integer(*value),
            Value::Text(text) => Datum::Text(self.model.text(text)),
            Value::Model(name) => Datum::Model(self.model.text(name)),
            Value::Set(members) => Datum::set(members.iter().map(|member| self.datum(member))),
        }
    }

    fn formula(&mut self, name: &Name) -> Result<Named, Diagnostic> {
        let entry = self.configured(name)?;
        if !entry.signature.is_empty() || matches!(entry.meaning, Meaning::Instance(..)) {
            let error = Diagnostic::error(format!("`{}` is not a formula without parameters", name.text));
            return Err(error.at(name.span).label(entry.span, "defined here"));
        }
        let span = entry.definition().map_or(entry.span, |id| self.model.definitions[id].span);
        Ok(Named { name: name.text.clone(), span, formula: self.apply(&name.text, &entry, &[], Vec::new(), span) })
    }

    fn collect_formulas(&mut self, config: &Config) {
        let mut singles = FxHashMap::default();
        for (role, name) in &config.mentions {
            if self.has_given_up() {
                return;
            }
            let Ok(named) = self.formula(name).map_err(|error| self.fail(error)) else { continue };
            let mut only = || {
                if singles.insert(*role, (named.formula.clone(), name.span)).is_some() {
                    let error = Diagnostic::error(format!("a config can have only one `{}`", role.keyword()));
                    self.fail(error.at(name.span));
                }
            };
            match role {
                Role::Specification | Role::Init | Role::Next | Role::View => only(),
                // These only narrow TLC's search, change what it prints, or guide its simulation.
                Role::Symmetry | Role::Alias | Role::Reward => only(),
                Role::Invariant => self.model.invariants.push(named),
                Role::Property => self.model.properties.push(named),
                Role::Constraint => self.model.constraints.push(named.formula),
                Role::ActionConstraint => self.model.action_constraints.push(named.formula),
                Role::Postcondition | Role::Periodic | Role::Possible => {
                    self.model.unsupported.push((role.keyword(), name.clone()))
                }
            }
        }
        self.model.view = singles.get(&Role::View).map(|view| view.1);
        let [specification, init, next] =
            [Role::Specification, Role::Init, Role::Next].map(|role| singles.remove(&role));
        let check = config.mentions.iter().find(|mention| matches!(mention.0, Role::Invariant | Role::Property));
        match (specification, init, next) {
            (Some((formula, _)), None, None) => self.model.behaviour = Some(Behaviour::Specification(formula)),
            (None, Some((init, _)), Some((next, _))) => self.model.behaviour = Some(Behaviour::Steps { init, next }),
            (_, Some((_, span)), _) | (_, _, Some((_, span))) if self.errors.is_empty() => {
                self.fail(
                    Diagnostic::error("a config needs either `SPECIFICATION`, or both `INIT` and `NEXT`").at(span),
                );
            }
            (None, None, None) if let Some((_, name)) = check.filter(|_| self.errors.is_empty()) => {
                let error = Diagnostic::error(format!("there are no behaviours to check `{}` on", name.text));
                self.fail(error.at(name.span).help("add `SPECIFICATION`, or `INIT` and `NEXT`, to the config"));
            }
            _ => {}
        }
    }

    /// Lets queries name them, unless the spec uses the name.
    fn admit_model_values(&mut self, config: &'a Config) {
        let span = self.input.main.name.span;
        for atom in config.atoms() {
            if let Value::Model(name) = atom {
                let value = Meaning::Value(Node::new(Form::Literal(self.datum(atom)), span), 1);
                self.scope.names.entry(name).or_insert_with(|| Entry::new(value, Vec::new(), span));
            }
        }
    }
}
