//! Turns one command of a model, at one scope, into a relational problem.
//!
//! Invariant: each constraint keeps the place in the source that it came from, and an integer
//! is the set of that integer until an operator needs a number.

mod actions;
mod arithmetic;
mod atoms;
mod claim;
mod events;
mod expression;
mod fields;
mod hazards;
mod instance;
mod multiplicity;
mod probes;
mod quantifier;
mod query;
mod question;
mod ranges;
mod reach;
mod scope;
mod sigs;
mod universe;

pub use arithmetic::MAX_SHIFTED_BITS;
pub use hazards::{Hazard, HazardKind};
pub use probes::Probe;
pub use query::check_query;
pub use question::{Asked, Question};
pub use scope::{ScopeSpec, Scopes};

use super::model::{Command, Expr, Form, FunctionId, Goal, Link, Local, Model, Op, SigId};
use crate::relational::{Atom, Origin, Problem, Term, Terms, Universe, Witness};
use crate::source::{Diagnostic, Span};
use indexmap::{IndexMap, IndexSet};
use rustc_hash::FxHashMap;
use std::sync::Arc;

/// Enough for a few sets of port numbers. More takes many seconds, at a bitwidth that the user never asked for.
const MOST_LISTED_WHEN_WIDENED: usize = 1 << 18;
const MOST_CELLS_WHEN_WIDENED: usize = 1 << 20;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Integers {
    /// The bitwidth bounds only the atoms of `Int`.
    #[default]
    Exact,
    /// Two's complement, as in the reference analyzer.
    Wrap,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct LowerOptions {
    pub integers: Integers,
    /// How often a function may be inside itself. With `None`, recursion is an error.
    pub unrolls: Option<usize>,
    /// Whether a field has a cell for each integer at any bitwidth, and never a binary word.
    pub lists_integers: bool,
}

#[derive(Clone)]
pub struct Lowered<'a> {
    model: &'a Model,
    options: LowerOptions,
    pub problem: Problem,
    pub scopes: Scopes,
    pub question: Question,
    /// The constraints that a question can leave out, if this one asks for them.
    pub origins: IndexSet<Origin>,
    pub witnesses: Vec<Witness>,
    pub warnings: Vec<Diagnostic>,
    /// The places at which arithmetic may go wrong.
    pub hazards: IndexSet<Hazard>,

    reach: reach::Reach<'a>,
    atoms: atoms::Allocation,
    strings: IndexMap<String, Atom>,
    sigs: Vec<Option<Term>>,
    fields: Vec<Option<Term>>,
    universe: universe::Shortcuts,
    numbers: ranges::Ranges,

    locals: Vec<(Arc<Local>, Term)>,
    /// The name of the predicate or command being lowered.
    owner: String,
    /// The calls and defined fields under way.
    active: Vec<Active>,
    calls: FxHashMap<(FunctionId, Vec<Term>), Term>,
    recursive_calls: usize,
    /// The innermost place in the user's own files.
    site: Span,
    steps_taken: usize,
    /// The kinds of step, once a trace has needed them.
    events: Option<Vec<events::Event>>,
    /// Whether expressions come from a user at an instance, and not from the command.
    is_querying: bool,
    command: &'a Command,
    pub link: &'a Link,
}

#[derive(Clone, Copy, PartialEq)]
enum Active {
    Call(FunctionId),
    Field(super::model::FieldId),
}

type Outcome<T = Term> = Result<T, Diagnostic>;

pub fn lower<'a>(
    model: &'a Model,
    command: &'a Command,
    link: &'a Link,
    scopes: Scopes,
    options: LowerOptions,
    question: Question,
) -> Outcome<Lowered<'a>> {
    let reach = reach::Reach::of(model, link);
    let mut scopes = scopes;
    scopes.finish(&reach)?;
    let atoms = atoms::Allocation::new(model, &scopes, link.span)?;
    let padding = (0..).map(|index| format!("String{index}")).filter(|name| !reach.strings.contains(&&**name));
    let literals = reach.strings.iter().map(|&text| text.to_owned());
    let strings = literals.chain(padding).take(scopes.of(SigId::STRING) as usize);
    let strings: IndexMap<String, Atom> = strings.zip(atoms.count..).collect();
    let mut universe = Universe::new(atoms.count + strings.len() as u32, scopes.of(SigId::INT));
    universe.uses_words &= !options.lists_integers;
    if scopes.is_widened {
        universe.most_listed = MOST_LISTED_WHEN_WIDENED;
        universe.most_cells = MOST_CELLS_WHEN_WIDENED;
    }
    let mut lowered = Lowered {
        model,
        options,
        problem: Problem::new(universe),
        scopes,
        question,
        origins: IndexSet::new(),
        witnesses: Vec::new(),
        warnings: Vec::new(),
        hazards: IndexSet::new(),
        reach,
        atoms,
        strings,
        sigs: vec![None; model.sigs.len()],
        fields: vec![None; model.fields.len()],
        universe: universe::Shortcuts::default(),
        numbers: ranges::Ranges::default(),
        locals: Vec::new(),
        owner: String::new(),
        active: Vec::new(),
        calls: FxHashMap::default(),
        recursive_calls: 0,
        site: link.span,
        steps_taken: 0,
        events: None,
        is_querying: false,
        link,
        command,
    };
    lowered.declare_sigs();
    lowered.declare_fields()?;
    lowered.require_facts()?;
    lowered.owner.clone_from(&command.name);
    match lowered.question.asked.clone() {
        Asked::Command => lowered.require_goal()?,
        Asked::Nothing => {}
        Asked::Any(probes) => lowered.require_any(&probes)?,
    }
    Ok(lowered)
}

/// The formulas of a block, each of which is a constraint with a place of its own.
fn conjuncts(formula: &Expr) -> Vec<&Expr> {
    match &formula.form {
        Form::Apply(Op::And, parts) => parts.iter().flat_map(conjuncts).collect(),
        _ => vec![formula],
    }
}

impl Lowered<'_> {
    fn terms(&mut self) -> &mut Terms {
        &mut self.problem.terms
    }

    fn require(&mut self, formula: Term, span: Span, what: impl Into<String>) {
        self.problem.require(formula, &Origin { span, what: what.into() });
    }

    fn require_always(&mut self, formula: Term, span: Span, what: impl Into<String>) {
        let origin = Origin { span, what: what.into() };
        for conjunct in self.terms().conjuncts(formula) {
            let always = self.terms().always(conjunct);
            self.problem.require(always, &origin);
        }
    }

    fn require_facts(&mut self) -> Outcome<()> {
        let model = self.model;
        for sig in model.sig_ids() {
            let Some((this, body)) = &model[sig].fact else { continue };
            let ordering = model.orderings.iter().find(|ordering| ordering.holder == sig);
            if ordering.is_some_and(|ordering| self.atoms.fixed_order(ordering.sig).is_some()) {
                continue;
            }
            self.owner.clone_from(&model[sig].name);
            for part in conjuncts(body) {
                let ordered = ordering.map(|ordering| &model[ordering.sig]);
                let (span, what) = match ordered {
                    Some(ordered) => (ordered.span, format!("ordering of `{}`", ordered.name)),
                    None => (part.span, format!("fact of `{}`", model[sig].name)),
                };
                let holds =
                    |lowered: &mut Self| if ordered.is_some() { lowered.term(part) } else { lowered.kept(part, &what) };
                let formula = self.for_each_this(sig, this, holds)?;
                self.require_always(formula, span, what);
            }
        }
        for fact in &model.facts {
            self.owner = fact.name.clone().unwrap_or_else(|| "fact".to_owned());
            self.require_each(
                &fact.body,
                &fact.name.as_ref().map_or("fact".to_owned(), |name| format!("fact `{name}`")),
            )?;
        }
        Ok(())
    }

    fn require_each(&mut self, block: &Expr, what: &str) -> Outcome<()> {
        for part in conjuncts(block) {
            let formula = self.kept(part, what)?;
            self.require(formula, part.span, what);
        }
        Ok(())
    }

    fn require_goal(&mut self) -> Outcome<()> {
        match &self.link.goal {
            Goal::Formula(formula) if self.command.is_check => {
                let holds = self.term(formula)?;
                let fails = self.terms().not(holds);
                self.require(fails, formula.span, "denial of the assertion");
            }
            Goal::Formula(formula) => self.require_each(formula, "command")?,
            Goal::Function(id) => {
                let holds = self.run_function(*id)?;
                self.require(holds, self.model[*id].span, "command");
            }
        }
        Ok(())
    }
}
