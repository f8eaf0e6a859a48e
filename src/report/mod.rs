//! Answers and diagnostics, written out for people and programs.
//!
//! Invariant: nothing here knows solvers or circuits, and a user's text stays text in every format.

mod aiger;
mod assignments;
mod diagnostics;
mod dimacs;
mod instance;
mod itf;
mod json;
mod junit;
mod markup;
pub mod page;
pub mod picture;
pub mod sweep;
mod text;
mod timeline;
mod xml;

pub use aiger::write_aiger;
pub use diagnostics::{Look, render};
pub use dimacs::write_dimacs;
pub use instance::write_state;
pub use itf::write_itf;
pub use json::{to_json, write_json};
pub use junit::Junit;
pub use text::{Tally, caption, headline, printable, title, write_text};
pub use xml::write_xml;
