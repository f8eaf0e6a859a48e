//! The TLA+ front end: from a spec and its config to a [`Program`], and from a demand on it to a machine of gates.
//!
//! A [`Task`] guesses the shape of each variable, encodes the spec with registers of those shapes, and
//! widens them if a search shows that a step can leave them. Where the states are few, a [`Census`] of them answers sooner.
//!
//! Invariant: nothing here knows Alloy.

mod census;
mod config;
mod encoding;
mod eval;
mod formula;
mod level;
mod level_check;
mod load;
pub mod model;
mod program;
mod registers;
mod resolve;
mod review;
mod shape;
mod sizes;
mod subaction;
mod survey;
mod syntax;
mod task;
mod vacuity;
mod value;
mod view;

pub use census::{Census, Count};
pub use encoding::Encoding;
pub use load::load;
pub use model::Model;
pub use program::{Constants, Demand, Fairness, Program};
pub use review::Finding;
pub use survey::Extent;
pub use task::Task;
pub use vacuity::Start;
