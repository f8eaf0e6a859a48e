//! Refuses a spec that breaks the rules of levels, such as one that primes an action.
//!
//! A definition is checked anew for each combination of levels that its arguments have.
//!
//! Invariant: a level found here is never too high, so a legal spec is never refused.

use super::level::Level;
use super::model::{Behaviour, DefinitionId, Expr, Form, Home, Local, Model, Op};
use crate::halt::{Halt, Poll, Stop};
use crate::source::Diagnostic;
use itertools::Itertools;
use rustc_hash::FxHashMap;

/// Calls can nest as deeply as a spec is long.
const STACK_RESERVE: usize = 256 << 10;
const STACK_SEGMENT: usize = 16 << 20;

/// The level of an operator's body for each list of levels of its arguments.
type Applications = FxHashMap<Vec<Level>, Level>;

#[derive(Clone)]
enum Binding<'a> {
    Value(Level),
    /// An operator that a `LET` defines.
    Operator {
        parameters: &'a [Local],
        body: &'a Expr,
        applications: Applications,
    },
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Reading {
    /// What the config replaces counts as a constant. The rule of instances holds only for this reading.
    AsWritten,
    AsConfigured,
}

struct Checker<'a> {
    model: &'a Model,
    reading: Reading,
    /// For each local.
    bindings: Vec<Binding<'a>>,
    /// For each definition.
    applications: Vec<Applications>,
    poll: Poll,
}

fn noun(level: Level) -> &'static str {
    match level {
        Level::Constant => "a constant",
        Level::State => "an expression of one state",
        Level::Action => "an action",
        Level::Temporal => "a temporal formula",
    }
}

/// The highest level that an operand may have, and what to call the operand.
fn limit(op: Op, position: usize) -> Option<(Level, &'static str)> {
    Some(match (op, position) {
        (Op::Prime, _) => (Level::State, "what is primed"),
        (Op::Unchanged, _) => (Level::State, "the operand of `UNCHANGED`"),
        (Op::Enabled, _) => (Level::Action, "the operand of `ENABLED`"),
        (Op::Compose, _) => (Level::Action, r"an operand of `\cdot`"),
        (Op::Square | Op::Angle | Op::WeakFairness | Op::StrongFairness, 0) => (Level::Action, "what has a subscript"),
        (Op::Square | Op::Angle | Op::WeakFairness | Op::StrongFairness, _) => (Level::State, "a subscript"),
        _ => return None,
    })
}

impl<'a> Checker<'a> {
    fn new(model: &'a Model, reading: Reading, stop: &Stop) -> Self {
        Checker {
            model,
            reading,
            bindings: vec![Binding::Value(Level::Constant); model.locals.len()],
            applications: vec![Applications::default(); model.definitions.len()],
            poll: Poll::new(stop),
        }
    }

    fn check_definitions(&mut self) -> Result<(), Halt> {
        for (id, definition) in self.model.definitions.iter().enumerate() {
            self.call(id, vec![Level::Constant; definition.parameters.len()])?;
        }
        Ok(())
    }

    fn require(&mut self, expr: &'a Expr, most: Level, what: &str) -> Result<Level, Halt> {
        let level = self.level(expr)?;
        if level > most {
            let message = format!("{what} must be {}, but this is {}", noun(most), noun(level));
            return Err(Diagnostic::error(message).at(expr.span).into());
        }
        Ok(level)
    }

    fn levels(&mut self, exprs: impl IntoIterator<Item = &'a Expr>) -> Result<Vec<Level>, Halt> {
        exprs.into_iter().map(|expr| self.level(expr)).collect()
    }

    fn with_arguments(
        &mut self,
        parameters: &[Local],
        arguments: &[Level],
        work: impl FnOnce(&mut Self) -> Result<Level, Halt>,
    ) -> Result<Level, Halt> {
        let bind =
            |(&local, &level): (&Local, &Level)| std::mem::replace(&mut self.bindings[local], Binding::Value(level));
        let hidden = parameters.iter().zip(arguments).map(bind).collect_vec();
        let level = stacker::maybe_grow(STACK_RESERVE, STACK_SEGMENT, || work(self));
        parameters.iter().zip(hidden).for_each(|(&local, binding)| self.bindings[local] = binding);
        level
    }

    /// Only a constant module lets anything stand for its constants. That may depend on the instance's arguments.
    fn check_substitutes(&mut self, home: Home) -> Result<(), Halt> {
        let instance = home.map(|index| &self.model.instances[index]).filter(|instance| !instance.is_constant);
        for (name, value) in instance.into_iter().flat_map(|instance| &instance.constants) {
            let what = format!("in a module with variables or actions, what stands for the constant `{name}`");
            self.require(value, Level::Constant, &what)?;
        }
        Ok(())
    }

    /// A recursive call counts as a constant.
    fn call(&mut self, id: DefinitionId, arguments: Vec<Level>) -> Result<Level, Halt> {
        if self.reading == Reading::AsWritten && self.model.replaced.contains(&id) {
            return Ok(Level::Constant);
        }
        if let Some(&level) = self.applications[id].get(&arguments) {
            return Ok(level);
        }
        self.applications[id].insert(arguments.clone(), Level::Constant);
        let definition = &self.model.definitions[id];
        let level = self.with_arguments(&definition.parameters, &arguments, |this| {
            if this.reading == Reading::AsWritten {
                this.check_substitutes(definition.home)?;
            }
            this.level(&definition.body)
        })?;
        self.applications[id].insert(arguments, level);
        Ok(level)
    }

    fn use_local(&mut self, local: Local, arguments: Vec<Level>) -> Result<Level, Halt> {
        let (parameters, body) = match &mut self.bindings[local] {
            Binding::Value(level) => return Ok(*level),
            Binding::Operator { applications, .. } if let Some(&level) = applications.get(&arguments) => {
                return Ok(level);
            }
            Binding::Operator { parameters, body, applications } => {
                applications.insert(arguments.clone(), Level::Constant);
                (*parameters, *body)
            }
        };
        let level = self.with_arguments(parameters, &arguments, |this| this.level(body))?;
        if let Binding::Operator { applications, .. } = &mut self.bindings[local] {
            applications.insert(arguments, level);
        }
        Ok(level)
    }

    fn level_of_let(&mut self, values: &'a [(Local, Expr)], body: &'a Expr) -> Result<Level, Halt> {
        let mut hidden = Vec::new();
        for (local, value) in values {
            let (parameters, body) = match &value.form {
                Form::Lambda(parameters, body) => (&parameters[..], body),
                _ => (&[][..], value),
            };
            let operator = Binding::Operator { parameters, body, applications: Applications::default() };
            hidden.push(std::mem::replace(&mut self.bindings[*local], operator));
        }
        let level = self.level(body);
        values.iter().zip(hidden).for_each(|((local, _), binding)| self.bindings[*local] = binding);
        level
    }

    fn level(&mut self, expr: &'a Expr) -> Result<Level, Halt> {
        self.poll.tick()?;
        match &expr.form {
            Form::Variable(_) => Ok(Level::State),
            Form::Mapped(_, value) => self.require(value, Level::State, "what stands for a variable"),
            Form::Call(id, arguments) => self.levels(arguments).and_then(|levels| self.call(*id, levels)),
            Form::Local(local, arguments) => self.levels(arguments).and_then(|levels| self.use_local(*local, levels)),
            Form::Lambda(parameters, body) => {
                self.with_arguments(parameters, &vec![Level::Constant; parameters.len()], |this| this.level(body))
            }
            Form::Let(values, body) => self.level_of_let(values, body),
            Form::Apply(op, operands) => {
                let mut highest = Level::of_operator(*op);
                for (position, operand) in operands.iter().enumerate() {
                    highest = highest.max(match limit(*op, position) {
                        Some((most, what)) => self.require(operand, most, what)?,
                        None => self.level(operand)?,
                    });
                }
                Ok(if *op == Op::Enabled { Level::State } else { highest })
            }
            _ => Ok(self.levels(expr.children())?.into_iter().max().unwrap_or_default()),
        }
    }
}

pub fn check_levels(model: &Model, stop: &Stop) -> Result<(), Halt> {
    Checker::new(model, Reading::AsWritten, stop).check_definitions()?;
    let mut checker = Checker::new(model, Reading::AsConfigured, stop);
    for constant in model.constants.iter().map(|&id| &model.definitions[id]).filter(|it| it.parameters.is_empty()) {
        checker.require(&constant.body, Level::Constant, &format!("what replaces the constant `{}`", constant.name))?;
    }
    checker.check_definitions()?;
    let lists = [
        (&model.assumptions, Level::Constant, "is an assumption, and so cannot mention a variable"),
        (&model.invariants, Level::State, "is not a formula of one state; list it under PROPERTY"),
    ];
    for (formulas, most, rule) in lists {
        for named in formulas {
            if checker.level(&named.formula)? > most {
                return Err(Diagnostic::error(format!("`{}` {rule}", named.name)).at(named.span).into());
            }
        }
    }
    if let Some(Behaviour::Steps { init, next }) = &model.behaviour {
        checker.require(init, Level::State, "the config's `INIT`")?;
        checker.require(next, Level::Action, "the config's `NEXT`")?;
    }
    for constraint in &model.constraints {
        checker.require(constraint, Level::State, "a `CONSTRAINT`")?;
    }
    for constraint in &model.action_constraints {
        checker.require(constraint, Level::Action, "an `ACTION_CONSTRAINT`")?;
    }
    Ok(())
}
