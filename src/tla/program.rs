//! A model's commands, and what each of them demands of the behaviours.
//!
//! Invariant: a property is split as TLC splits it: what a finite prefix can break is judged there, and ignores fairness.

use super::eval::{Chooser, Eval, Evaluator};
use super::formula::{Ltl, Part, Splitter, unsupported};
use super::level::{Level, Levels};
use super::level_check::check_levels;
use super::model::{Behaviour, DefinitionId, Expr, Form, Model, Node, Op};
use crate::answer::{Datum, Heading, Kind};
use crate::halt::{Halt, Stop};
use crate::source::{Diagnostic, Span};
use itertools::Itertools;
use rustc_hash::FxHashMap;

/// Values that replace those of the config.
pub type Constants = FxHashMap<DefinitionId, Datum>;

#[derive(Clone, Debug)]
pub enum Demand {
    Assumption(Expr),
    Invariant(Expr),
    Property(Expr),
    NoDeadlock,
    /// Only that nothing fails to evaluate, which every other demand on behaviours includes.
    NoError,
    /// A check that invar cannot make.
    Unsupported(Diagnostic),
}

pub struct Program {
    pub model: Model,
    pub(super) levels: Levels,
    pub commands: Vec<(Heading, Demand)>,
}

/// The behaviours of a spec, and what is demanded of them.
#[derive(Clone)]
pub struct Duties {
    pub init: Expr,
    pub next: Expr,
    pub initial: Vec<Expr>,
    pub invariants: Vec<Expr>,
    /// This holds in every state that is explored.
    pub progress: Option<Expr>,
    pub actions: Vec<Expr>,
    /// What a fair behaviour that breaks the rest satisfies.
    pub violation: Option<Ltl>,
    /// If it bears on the demand.
    pub fairness: Option<Fairness>,
}

#[derive(Clone)]
pub struct Fairness {
    pub conditions: Vec<Ltl>,
    pub span: Span,
    /// Whether its form shows that some behaviour meets it.
    pub is_satisfiable: bool,
}

impl Duties {
    /// With nothing demanded.
    pub fn of_behaviours(init: &Expr, next: &Expr) -> Duties {
        Duties {
            init: init.clone(),
            next: next.clone(),
            initial: Vec::new(),
            invariants: Vec::new(),
            progress: None,
            actions: Vec::new(),
            violation: None,
            fairness: None,
        }
    }
}

/// The conjuncts of a temporal formula, by their form.
#[derive(Default)]
struct Split {
    initial: Vec<Expr>,
    invariants: Vec<Part>,
    /// Each is `[A]_v`.
    actions: Vec<Part>,
    others: Vec<Part>,
}

impl Splitter<'_, '_> {
    fn split(&mut self, formula: &Expr) -> Eval<Split> {
        let (mut split, program) = (Split::default(), self.program);
        for part in self.conjuncts(&Part::whole(formula))? {
            let body =
                if let Form::Apply(Op::Always, body) = &part.expr.form { Some(part.child(&body[0])) } else { None };
            match (body.as_ref().map(|body| body.level(program)), body) {
                (Some(Level::Constant | Level::State), Some(body)) => split.invariants.push(body),
                (Some(Level::Action), Some(body)) => match body.unfolded(program) {
                    step if matches!(step.expr.form, Form::Apply(Op::Square, _)) => split.actions.push(step),
                    _ => return Err(unsupported(&part, "an action under `[]` must be written `[A]_v`")),
                },
                _ if part.level(program) <= Level::State => split.initial.push(part.closed()),
                _ if part.level(program) == Level::Action => {
                    return Err(unsupported(&part, "an action is no temporal formula; write `[][A]_v`"));
                }
                _ => split.others.push(part),
            }
        }
        Ok(split)
    }

    /// The initial predicate, the next-state action, and the fairness conditions.
    fn behaviours(&mut self, behaviour: &Behaviour) -> Eval<(Expr, Part, Vec<Part>)> {
        let formula = match behaviour {
            Behaviour::Steps { init, next } => return Ok((init.clone(), Part::whole(next), Vec::new())),
            Behaviour::Specification(formula) => formula,
        };
        let split = self.split(formula)?;
        match (&split.actions[..], split.invariants.first()) {
            ([step], None) if let Form::Apply(_, sides) = &step.expr.form => {
                let span = split.initial.first().map_or(formula.span, |first| first.span);
                Ok((Node::new(Form::Apply(Op::And, split.initial), span), step.child(&sides[0]), split.others))
            }
            (_, Some(part)) | ([_, part, ..], _) => Err(unsupported(
                part,
                "beside its fairness, a specification may have only one `[]`, of the form `[][Next]_v`",
            )),
            _ => Err(unsupported(&Part::whole(formula), "this specification has no conjunct of the form `[][Next]_v`")),
        }
    }
}

impl Program {
    pub fn new(model: Model, stop: &Stop) -> Result<Program, Halt> {
        check_levels(&model, stop)?;
        let mut program = Program { levels: Levels::new(&model, stop)?, model, commands: Vec::new() };
        let model = &program.model;
        let mut commands = Vec::new();
        let mut add = |name: &str, span: Span, kind, demand| {
            commands.push((Heading { name: name.to_owned(), kind, span }, demand))
        };
        for named in &model.assumptions {
            add(&named.name, named.span, Kind::Assumption, Demand::Assumption(named.formula.clone()));
        }
        if let Some(Behaviour::Specification(formula) | Behaviour::Steps { next: formula, .. }) = &model.behaviour {
            program.duties(&Demand::NoError, &Constants::default(), stop)?;
            for named in &model.invariants {
                add(&named.name, named.span, Kind::Invariant, Demand::Invariant(named.formula.clone()));
            }
            for named in &model.properties {
                let demand = Demand::Property(named.formula.clone());
                let duties = program.duties(&demand, &Constants::default(), stop)?;
                let kind = if duties.violation.is_some() {
                    Kind::Temporal
                } else if duties.actions.is_empty() {
                    Kind::Invariant
                } else {
                    Kind::Action
                };
                add(&named.name, named.span, kind, demand);
            }
            if model.checks_deadlock {
                add("deadlock", formula.span, Kind::Deadlock, Demand::NoDeadlock);
            } else if model.invariants.is_empty() && model.properties.is_empty() {
                add("evaluation", formula.span, Kind::Evaluation, Demand::NoError);
            }
        }
        for (keyword, name) in &model.unsupported {
            let error = Diagnostic::error(format!("invar cannot check a `{keyword}`")).at(name.span);
            let error = error.help("remove it from the config, or choose the other checks with `-c`");
            add(&name.text, name.span, Kind::Evaluation, Demand::Unsupported(error));
        }
        program.commands = commands;
        Ok(program)
    }

    /// For a demand on the behaviours.
    pub fn duties(&self, demand: &Demand, constants: &Constants, stop: &Stop) -> Result<Duties, Halt> {
        let mut evaluator = Evaluator::new(self, constants, Chooser::Exhaustive, stop);
        let mut splitter = Splitter { program: self, evaluator: &mut evaluator, parts: 0 };
        let split = if let Demand::Property(formula) = demand { splitter.split(formula)? } else { Split::default() };
        let behaviour = self.model.behaviour.as_ref().expect("only a spec with behaviours has such commands");
        let (init, next, fairness) = splitter.behaviours(behaviour)?;
        let mut duties = Duties {
            initial: split.initial,
            invariants: split.invariants.iter().map(Part::closed).collect(),
            actions: split.actions.iter().map(Part::closed).collect(),
            ..Duties::of_behaviours(&init, &next.closed())
        };
        match demand {
            Demand::Invariant(formula) => duties.invariants.push(formula.clone()),
            Demand::NoDeadlock => {
                duties.progress = Some(Node::new(Form::Apply(Op::Enabled, vec![duties.next.clone()]), duties.next.span))
            }
            _ => {}
        }
        if !split.others.is_empty() {
            let promises: Vec<Ltl> = split.others.iter().map(|part| splitter.ltl(part)).try_collect()?;
            let conditions: Vec<Ltl> = fairness.iter().map(|part| splitter.ltl(part)).try_collect()?;
            if let Some(first) = fairness.first() {
                let is_satisfiable = !self.model.is_constrained() && splitter.is_machine_closed(&next, &fairness)?;
                duties.fairness =
                    Some(Fairness { conditions: conditions.clone(), span: first.expr.span, is_satisfiable });
            }
            duties.violation = Some(Ltl::All(conditions.into_iter().chain([Ltl::All(promises).not()]).collect()));
        }
        Ok(duties)
    }
}
