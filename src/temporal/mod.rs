//! Linear time over gates: temporal operators as bits, unrolling, bounded search, and proof.
//!
//! A front end builds one circuit that speaks of "now", with a [`Timeline`] that says how its
//! inputs change. [`LassoSearch`] copies that circuit once for each step. Questions about finite
//! paths, and proofs, are put to a [`Machine`].
//!
//! Invariant: nothing here knows relations, or either language.

mod aiger;
mod lasso;
mod listing;
mod machine;
mod path;
mod pdr;
mod proof;
mod system;
mod timeline;
mod unroll;

#[cfg(test)]
mod tests;

pub use aiger::to_aiger;
pub use lasso::{Lasso, LassoSearch};
pub use listing::Listing;
pub use machine::{Machine, Run};
pub use path::{Path, RuledOut, Targets};
pub use proof::{Proof, Prover};
pub use system::System;
pub use timeline::Timeline;
