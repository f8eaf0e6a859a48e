//! The syntax tree of one Alloy module.
//!
//! Invariant: it says what was written; no name has been looked up.

use crate::checkpoint::checkpoint;
use crate::circuit::{Arithmetic, Shift};
use crate::source::Span;

#[derive(Clone, Debug)]
pub struct Name {
    pub text: String,
    pub span: Span,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Multiplicity {
    No,
    Some,
    Lone,
    One,
    Set,
    Seq,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Quantifier {
    All,
    /// `no`, `some`, `lone` or `one`.
    Counted(Multiplicity),
    Sum,
    Comprehension,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Op {
    And,
    Or,
    Not,
    Iff,
    Implies,
    IfElse,

    Always,
    Eventually,
    After,
    Before,
    Once,
    Historically,
    Until,
    Releases,
    Since,
    Triggered,
    Prime,

    In,
    NotIn,
    Equal,
    Less,
    Greater,
    AtMost,
    AtLeast,
    /// `some e`, as a formula.
    Test(Multiplicity),
    /// `some e`, as a bound. The parser gives it for `set` and `seq` alone.
    Bound(Multiplicity),
    Disjoint,
    TotalOrder,
    /// Two sets are equally large, whatever the bitwidth. Only bundled modules can say it.
    SameSize,

    Union,
    Difference,
    Intersection,
    Override,
    Arrow(Multiplicity, Multiplicity),
    RestrictDomain,
    RestrictRange,
    Join,
    Transpose,
    Closure,
    ReflexiveClosure,
    Identity,
    Successor,

    Count,
    Total,
    Largest,
    Smallest,
    LargestInteger,
    SmallestInteger,
    Arithmetic(Arithmetic),
    Shift(Shift),
}

#[derive(Clone, Debug)]
pub struct Expr {
    pub kind: Kind,
    pub span: Span,
    pub depth: u32,
    /// In a block, it starts on the line on which the formula before it ends.
    pub follows_on_line: bool,
}

#[derive(Clone, Debug)]
pub enum Kind {
    Name(String),
    /// `@f`: the whole relation, not joined to `this`.
    WholeField(String),
    Number(i64),
    Text(String),
    Apply(Op, Vec<Expr>),
    /// Formulas side by side in curly brackets.
    Block(Vec<Expr>),
    Group(Box<Expr>),
    /// `target[arguments]`.
    Bracket(Box<Expr>, Vec<Expr>),
    Quantified(Quantifier, Vec<Declaration>, Box<Expr>),
    Let(Vec<(Name, Expr)>, Box<Expr>),
}

#[derive(Clone, Debug)]
pub struct Declaration {
    pub names: Vec<Name>,
    pub bound: Expr,
    pub mutable: bool,
    pub private: bool,
    /// `disj` before the names.
    pub disjoint: bool,
    /// `disj` after the colon.
    pub disjoint_values: Option<Span>,
    /// Written with `=`.
    pub defined: bool,
}

#[derive(Clone, Debug, Default)]
pub struct Module {
    pub name: Option<Name>,
    /// Each with whether it is `exactly`.
    pub parameters: Vec<(Name, bool)>,
    pub opens: Vec<Open>,
    pub paragraphs: Vec<Paragraph>,
    pub uses_seq: bool,
    pub uses_meta: bool,
}

#[derive(Clone, Debug)]
pub struct Open {
    pub path: Name,
    pub arguments: Vec<Name>,
    pub alias: Option<Name>,
    pub private: bool,
}

#[derive(Clone, Debug)]
pub enum Paragraph {
    Sig(Sig),
    Enum {
        name: Name,
        members: Vec<Name>,
        private: bool,
    },
    Fact {
        name: Option<Name>,
        body: Expr,
    },
    Assertion {
        name: Option<Name>,
        body: Expr,
    },
    Function(Function),
    Macro(Macro),
    /// The links of a chain; most commands have one.
    Command(Vec<Command>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Qualifier {
    Abstract,
    Private,
    Mutable,
    Multiplicity(Multiplicity),
}

#[derive(Clone, Debug)]
pub enum Parents {
    Extends(Name),
    In(Vec<Name>),
    Equals(Vec<Name>),
}

#[derive(Clone, Debug)]
pub struct Sig {
    pub qualifiers: Vec<(Qualifier, Span)>,
    pub names: Vec<Name>,
    pub parents: Option<Parents>,
    pub fields: Vec<Declaration>,
    pub fact: Option<Expr>,
}

#[derive(Clone, Debug)]
pub struct Function {
    pub name: Name,
    pub private: bool,
    pub parameters: Vec<Declaration>,
    /// `None` for a predicate.
    pub result: Option<Expr>,
    pub body: Expr,
}

#[derive(Clone, Debug)]
pub struct Macro {
    pub name: Name,
    pub private: bool,
    pub parameters: Vec<Name>,
    pub body: Expr,
}

#[derive(Clone, Debug)]
pub enum Goal {
    Named(Name),
    Block(Expr),
}

#[derive(Clone, Debug)]
pub struct Command {
    pub span: Span,
    pub label: Option<Name>,
    pub is_check: bool,
    pub goal: Goal,
    pub overall: Option<u32>,
    pub scopes: Vec<(Name, Size)>,
    pub expect: Option<bool>,
}

/// `exactly 2`, `1..5:2` or `1..`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Size {
    pub span: Span,
    pub exactly: bool,
    pub start: u32,
    /// `None` if no range is written; `u32::MAX` if it has no end.
    pub end: Option<u32>,
    pub stride: u32,
}

impl Expr {
    pub fn new(kind: Kind, span: Span) -> Expr {
        fn deepest<'a>(parts: impl IntoIterator<Item = &'a Expr>) -> u32 {
            parts.into_iter().map(|part| part.depth).max().unwrap_or(0)
        }
        checkpoint();
        let inner = match &kind {
            Kind::Name(_) | Kind::WholeField(_) | Kind::Number(_) | Kind::Text(_) => 0,
            Kind::Apply(_, parts) | Kind::Block(parts) => deepest(parts),
            Kind::Group(inner) => inner.depth,
            Kind::Bracket(target, arguments) => target.depth.max(deepest(arguments)) + arguments.len() as u32,
            Kind::Quantified(_, declarations, body) => body.depth.max(deepest(declarations.iter().map(|d| &d.bound))),
            Kind::Let(bindings, body) => body.depth.max(deepest(bindings.iter().map(|binding| &binding.1))),
        };
        // A tree past the limit is cut at once, so that not even dropping it recurses far.
        if inner >= super::MAX_NESTING {
            return Expr { kind: Kind::Block(Vec::new()), span, depth: inner + 1, follows_on_line: false };
        }
        Expr { kind, span, depth: inner + 1, follows_on_line: false }
    }

    /// `left op right`, kept flat where `op` is associative.
    pub fn infix(op: Op, mut left: Expr, right: Expr) -> Expr {
        let span = left.span.to(right.span);
        match &mut left.kind {
            Kind::Apply(inner, parts) if *inner == op && matches!(op, Op::And | Op::Or | Op::Union) => {
                let depth = left.depth.max(right.depth + 1);
                parts.push(right);
                Expr { span, depth, ..left }
            }
            _ => Expr::new(Kind::Apply(op, vec![left, right]), span),
        }
    }
}
