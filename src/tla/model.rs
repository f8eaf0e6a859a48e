//! A TLA+ spec with its config, resolved: every name stands for one thing, and no module is left.
//!
//! Invariant: instances are expanded and the config's overrides are applied, so a constant is a definition.

use super::level::Level;
use super::syntax::ast::Name;
use crate::answer::{Datum, Text};
use crate::source::Span;
use rustc_hash::{FxHashMap, FxHashSet};
use std::sync::{Arc, OnceLock};

/// An index into [`Model::definitions`].
pub type DefinitionId = usize;
/// An index into [`Model::locals`]. Binders that are never nested may share one.
pub type Local = usize;
/// An index into [`Model::instances`], or `None` for the main module and the bundled ones.
pub type Home = Option<usize>;

#[derive(Debug, Default)]
pub struct Model {
    pub variables: Vec<String>,
    pub instances: Vec<Instance>,
    /// For each [`Form::Mapped`], the instance whose variable it is.
    pub mapped: Vec<Home>,
    pub definitions: Vec<Definition>,
    /// The name of each parameter, bound variable and `LET` definition.
    pub locals: Vec<String>,
    /// The constants and definitions that the main module sees, by name.
    pub visible: FxHashMap<String, DefinitionId>,
    /// The rank of each name and string of the spec and the config.
    pub ranks: FxHashMap<Arc<str>, u32>,
    pub assumptions: Vec<Named>,
    /// `None` if the config gives neither `SPECIFICATION` nor `INIT` and `NEXT`.
    pub behaviour: Option<Behaviour>,
    pub invariants: Vec<Named>,
    pub properties: Vec<Named>,
    pub constraints: Vec<Expr>,
    pub action_constraints: Vec<Expr>,
    pub checks_deadlock: bool,
    /// The checks of the config that invar cannot make, each with its keyword.
    pub unsupported: Vec<(&'static str, Name)>,
    /// Where the config names a `VIEW`.
    pub view: Option<Span>,
    /// The definitions that stand for the main module's constants.
    pub constants: Vec<DefinitionId>,
    /// The constants and definitions that the config replaces.
    pub replaced: FxHashSet<DefinitionId>,
    /// The expressions that were brought from outside, in the scope of the main module.
    pub queries: Vec<Expr>,
}

/// What is left of an `INSTANCE` once it is expanded.
#[derive(Debug)]
pub struct Instance {
    /// Where the statement is written.
    pub parent: Home,
    /// Whether its module, or that of an instance around it, has a variable.
    pub maps_variables: bool,
    /// Whether it only renames its variables, each to one of its own.
    pub is_renaming: bool,
    /// Whether its module has no variable, and no operator of actions or of time.
    pub is_constant: bool,
    /// What stands for each constant of its module.
    pub constants: Vec<(String, Expr)>,
}

#[derive(Debug)]
pub enum Behaviour {
    Specification(Expr),
    Steps { init: Expr, next: Expr },
}

#[derive(Debug)]
pub struct Named {
    pub name: String,
    /// Where it is defined in the spec.
    pub span: Span,
    pub formula: Expr,
}

#[derive(Debug)]
pub struct Definition {
    /// As a user would name it: `Next`, or `Voting!Next` through a named instance.
    pub name: String,
    pub span: Span,
    pub home: Home,
    pub parameters: Vec<Local>,
    pub body: Expr,
}

pub type Expr = Arc<Node>;

#[derive(Debug)]
pub struct Node {
    pub form: Form,
    pub span: Span,
    /// Known once it has been asked for.
    pub(super) level: OnceLock<Level>,
}

#[derive(Debug)]
pub enum Form {
    /// Also `BOOLEAN`, and what a config gives a constant.
    Literal(Datum),
    /// An index into [`Model::variables`].
    Variable(usize),
    /// The expression that an instance puts in the place of a variable, with a number of its own among these.
    /// Under an `ENABLED` of that instance, its next value is free like a variable's.
    Mapped(usize, Expr),
    /// An argument that is passed into an instance, whose `ENABLED` frees nothing in it.
    Passed(Passed, Expr),
    /// With arguments if it stands for an operator.
    Local(Local, Vec<Expr>),
    Call(DefinitionId, Vec<Expr>),
    /// Only as an argument or the value of a `LET`. An operator that is passed by name is wrapped in one.
    Lambda(Vec<Local>, Expr),
    /// Each value sees all of these locals, itself included.
    Let(Vec<(Local, Expr)>, Expr),
    Apply(Op, Vec<Expr>),
    /// Fields in any order, each once.
    Record(Vec<(Text, Expr)>),
    RecordSet(Vec<(Text, Expr)>),
    /// `x, y \in S` is two bounds.
    Bind(Binder, Vec<Bound>, Expr),
    Except(Expr, Vec<Update>),
    /// Something that is an error only if it is evaluated, such as `\EE` or `RandomElement`, with its name.
    Unsupported(String),
    /// A figure of TLC's own run, such as `JavaTime`, with its name. It cannot fail, but it can only be printed.
    Statistic(String),
}

#[derive(Clone, Copy, Debug)]
pub struct Passed {
    /// Where the argument is written.
    pub from: Home,
    /// Whether this is the body of an operator, to which the instance may pass its variables back.
    pub is_operator: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Binder {
    All,
    Exists,
    Choose,
    /// `{x \in S : P}`.
    Filter,
    /// `{e : x \in S}`.
    Map,
    /// `[x \in S |-> e]`.
    Function,
    /// The body of a definition `f[x \in S] == e`, which may mention `f`.
    FunctionDefinition,
}

#[derive(Debug)]
pub struct Bound {
    pub pattern: Pattern,
    /// An unbounded quantifier or `CHOOSE` has [`Form::Unsupported`] here.
    pub set: Expr,
}

#[derive(Debug)]
pub enum Pattern {
    One(Local),
    Tuple(Vec<Local>),
}

#[derive(Debug)]
pub struct Update {
    /// `!.a[1, 2]` is the string `"a"`, then the tuple `<<1, 2>>`.
    pub path: Vec<Expr>,
    /// What `@` is in `value`.
    pub old: Local,
    pub value: Expr,
}

/// Operands come in the order in which they are written, unless a variant says otherwise.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Op {
    /// Any number of operands, as has `Or`.
    And,
    Or,
    /// `#` and `\notin` are this around `Equal` and `In`.
    Not,
    Implies,
    Iff,
    Equal,
    If,
    /// A condition and a value for each arm, then the value of `OTHER` if there is one.
    Case,

    In,
    Subseteq,
    /// Any number of operands.
    Union,
    Intersection,
    Difference,
    PowerSet,
    BigUnion,
    SetOf,
    /// `A \X B \X C` has three operands.
    Product,
    FunctionSet,
    Strings,
    Cardinality,
    IsFiniteSet,

    Tuple,
    /// A function and a key: `r.a` is `r["a"]`, and `f[1, 2]` is `f[<<1, 2>>]`.
    At,
    Domain,
    /// `@@`.
    Merge,

    Naturals,
    Integers,
    Range,
    Add,
    /// `-x` is `0 - x`.
    Subtract,
    Multiply,
    Divide,
    Modulo,
    Power,
    /// The other comparisons are this with its operands swapped, or under `Not`.
    Less,

    Sequences,
    Length,
    Concatenate,
    Append,
    Head,
    Tail,
    SubSequence,

    Assert,
    Print,
    ToString,

    Prime,
    Unchanged,
    /// `A \cdot B`.
    Compose,
    /// In an instance that maps variables, this and the two kinds of fairness have a last operand: that instance's index.
    Enabled,
    /// `[A]_v`: the action, then the subscript. `Angle` and the two kinds of fairness have the same order.
    Square,
    Angle,
    WeakFairness,
    StrongFairness,
    Always,
    Eventually,
    LeadsTo,
}

/// From the operands that follow the written ones of [`Op::Enabled`] or of fairness.
pub fn freed_instance(unwritten: &[Expr]) -> Home {
    match unwritten.first()?.form {
        Form::Literal(Datum::Integer(instance)) => Some(instance as usize),
        _ => None,
    }
}

impl Node {
    pub fn new(form: Form, span: Span) -> Expr {
        Arc::new(Node { form, span, level: OnceLock::new() })
    }

    pub fn children(&self) -> Vec<&Expr> {
        match &self.form {
            Form::Literal(_) | Form::Variable(_) | Form::Unsupported(_) | Form::Statistic(_) => Vec::new(),
            Form::Local(_, operands) | Form::Call(_, operands) | Form::Apply(_, operands) => operands.iter().collect(),
            Form::Lambda(_, body) | Form::Mapped(_, body) | Form::Passed(_, body) => vec![body],
            Form::Let(values, body) => values.iter().map(|pair| &pair.1).chain([body]).collect(),
            Form::Record(fields) | Form::RecordSet(fields) => fields.iter().map(|pair| &pair.1).collect(),
            Form::Bind(_, bounds, body) => bounds.iter().map(|bound| &bound.set).chain([body]).collect(),
            Form::Except(base, updates) => [base]
                .into_iter()
                .chain(updates.iter().flat_map(|update| update.path.iter().chain([&update.value])))
                .collect(),
        }
    }
}

impl Model {
    /// The instance and those around it, from the inside out.
    pub fn lineage(&self, home: Home) -> impl Iterator<Item = usize> {
        std::iter::successors(home, |&instance| self.instances[instance].parent)
    }

    /// The innermost instance that both lie in.
    pub fn common_home(&self, a: Home, b: Home) -> Home {
        self.lineage(a).find(|&instance| self.lineage(b).any(|other| other == instance))
    }

    pub fn is_constrained(&self) -> bool {
        !self.constraints.is_empty() || !self.action_constraints.is_empty()
    }

    pub fn maps_variables(&self, home: Home) -> bool {
        home.is_some_and(|instance| self.instances[instance].maps_variables)
    }

    /// A text that the spec does not contain comes after all that it does.
    pub fn text(&self, text: &str) -> Text {
        Text { rank: self.ranks.get(text).copied().unwrap_or(u32::MAX), text: text.into() }
    }
}
