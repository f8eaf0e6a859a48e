//! Reasons why a true pass may test little.
//!
//! Invariant: a doubt never changes a verdict, and all but the one about vacuity have been shown to be real.

use crate::source::{Diagnostic, Span};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DoubtKind {
    /// It is not settled whether the facts have any instance, or no fair behaviour fits within the bound.
    Vacuity,
    Premise,
    EmptySignature,
    Action,
    IntegerEdge,
    DivisionByZero,
    /// A bound that was not written could not be widened.
    DefaultBound,
}

impl DoubtKind {
    pub fn word(self) -> &'static str {
        match self {
            DoubtKind::Vacuity => "vacuity",
            DoubtKind::Premise => "premise",
            DoubtKind::EmptySignature => "empty_signature",
            DoubtKind::Action => "action",
            DoubtKind::IntegerEdge => "integer_edge",
            DoubtKind::DivisionByZero => "division_by_zero",
            DoubtKind::DefaultBound => "default_bound",
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Doubt {
    pub kind: DoubtKind,
    pub message: String,
    pub span: Span,
}

impl Doubt {
    /// For drawing on the source.
    pub fn to_warning(&self) -> Diagnostic {
        Diagnostic::warning(&self.message).at(self.span)
    }
}
