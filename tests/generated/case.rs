//! A tiny model with many commands, their answers by brute force, and invar's.
//!
//! Invariant: a case depends on its seed and recipe alone, and a failure prints a model that repeats it.

use crate::context::{Budget, Trace, laps};
use crate::evaluate::Evaluator;
use crate::harness::Folder;
use crate::layout::Layout;
use crate::models::{self, Recipe};
use crate::syntax::{Command, Limit, Model, Place, Scope, Term};
use crate::terms::{Terms, one_in};
use crate::worlds::{Class, classes};
use fastrand::Rng;
use serde_json::Value;

pub const DEFAULT_BITWIDTH: u32 = 4;
const COMMANDS: usize = 16;

pub struct Truth {
    pub labelled: usize,
    /// One of each class under renaming.
    pub instances: Vec<Trace>,
    /// The states of the shortest trace that the scope allows, if there is one.
    pub shortest: Option<usize>,
}

impl Truth {
    pub fn outcome(&self) -> &'static str {
        if self.shortest.is_some() { "sat" } else { "unsat" }
    }
}

pub fn has_right_verdict(answer: &Value, truth: &Truth) -> bool {
    answer["outcome"] == truth.outcome() && states(answer) == truth.shortest
}

pub fn states(answer: &Value) -> Option<usize> {
    answer["instances"][0]["states"].as_array().map(Vec::len)
}

pub struct Case {
    pub model: Model,
    pub scope: Scope,
    /// The traces that obey the facts.
    pub classes: Vec<Class>,
    pub commands: Vec<Command>,
    pub truths: Vec<Truth>,
    pub layout: Layout,
    pub folder: Folder,
}

impl Case {
    pub fn new(seed: u64, recipe: Recipe) -> Case {
        Case::with_commands(seed, recipe, |terms| terms.command(true))
    }

    pub fn with_commands(seed: u64, recipe: Recipe, draw: fn(Terms) -> Command) -> Case {
        let rng = &mut Rng::with_seed(seed);
        let fewest_classes = if one_in(rng, 8) { 0 } else { 6 };
        let (model, scope, classes) = loop {
            let model = models::model(rng, recipe);
            let mut scope = models::scope(rng, &model, if recipe.is_temporal { 2 } else { 3 });
            if recipe.omits_bitwidth {
                scope.bitwidth = DEFAULT_BITWIDTH;
                scope.is_bitwidth_written = false;
            }
            if !recipe.has_hierarchy {
                make_exact(&model, &mut scope);
            }
            if let Some(classes) = classes(&model, &scope).filter(|classes| classes.len() >= fewest_classes) {
                break (model, scope, classes);
            }
        };
        let drawn = std::iter::repeat_with(|| draw(Terms::new(rng, &model)));
        let answered = drawn.filter_map(|command| Some((truth(&model, &scope, &classes, &command)?, command)));
        let (truths, commands): (Vec<Truth>, Vec<Command>) = answered.take(COMMANDS).unzip();
        let texts = commands.iter().enumerate().map(|(index, command)| model.command_text(index, command, &scope));
        let layout = Layout::new(rng, &model, &texts.collect::<String>());
        let folder = Folder::new(seed, &layout, model.wraps);
        Case { model, scope, classes, commands, truths, layout, folder }
    }

    /// invar renames spare strings and the oracle does not, as it never asks which literals a command reaches.
    pub fn knows_renamings(&self) -> bool {
        self.scope.strings < 2
    }

    /// Whether some instance of the facts makes the formula true. `None` if that is too costly.
    pub fn can_hold(&self, formula: &Term) -> Option<bool> {
        let command = Command { is_check: false, witnesses: Vec::new(), body: formula.clone() };
        Some(truth(&self.model, &self.scope, &self.classes, &command)?.shortest.is_some())
    }

    /// Runs every command, and asks `is_right` about each line of JSON.
    pub fn judge(&self, flags: &[&str], is_right: impl Fn(&Value, &Truth) -> bool) {
        let run = self.folder.solve("exec", &[&["-t", "json"], flags].concat()).decided();
        let answers = run.lines();
        assert_eq!(answers.len(), COMMANDS, "{}", run.context);
        for (answer, truth @ Truth { labelled, instances, shortest }) in answers.iter().zip(&self.truths) {
            assert!(
                is_right(answer, truth),
                "{}{answer}\nbrute force: {labelled} instances, {} up to renaming, the shortest of {shortest:?} states",
                run.context,
                instances.len()
            );
        }
    }
}

/// Labelled counts mean one thing only when no atom is left out of use.
fn make_exact(model: &Model, scope: &mut Scope) {
    for (sig, limit) in model.sigs.iter().zip(&mut scope.limits) {
        if sig.place == Place::Top && !sig.is_var && matches!(sig.multiplicity, "set" | "some") {
            *limit = Some(Limit { atoms: limit.map_or(scope.overall, |limit| limit.atoms), is_exact: true });
        }
    }
}

/// `None` if the command is too costly.
fn truth(model: &Model, scope: &Scope, classes: &[Class], command: &Command) -> Option<Truth> {
    let budget = &Budget::default();
    let laps = laps(model, &command.body);
    let answers = |class: &&Class| Evaluator { model, scope, trace: &class.example, laps, budget }.answers(command);
    let found: Vec<&Class> = classes.iter().filter(answers).collect();
    (!budget.is_spent()).then(|| Truth {
        labelled: found.iter().map(|class| class.size).sum(),
        instances: found.iter().map(|class| class.example.clone()).collect(),
        shortest: found.iter().map(|class| class.example.states.len().max(scope.fewest_states)).min(),
    })
}
