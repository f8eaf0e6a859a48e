//! Bounded relational logic with time, in the manner of Kodkod.
//!
//! A [`Problem`] is relations with bounds, and constraints on them. It is skolemized, translated
//! to boolean matrices, and solved; an [`Evaluator`] then checks the [`Trace`] that comes back.
//!
//! Invariant: nothing here knows any surface syntax.

mod acyclic;
mod build;
mod canonical;
mod evaluate;
mod exposure;
mod matrix;
mod miniscope;
mod problem;
mod skolem;
mod symmetry;
mod term;
mod trace;
mod translate;

#[cfg(test)]
mod tests;

use crate::answer::{Element, Tuples};
pub use canonical::canonical;
pub use evaluate::Evaluator;
pub use exposure::Exposure;
pub use problem::{Origin, Problem, Relation, Role, Universe};
pub use skolem::{Witness, skolemize};
pub use term::{Atom, Op, RelationId, Sort, Term, Terms, Variable, VariableInfo};
pub use trace::Trace;
pub use translate::{Decoder, Switches, TOO_LARGE, Translation, translate};
