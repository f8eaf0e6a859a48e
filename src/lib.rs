//! A bounded analyzer for Alloy models and TLA+ specs, and for relational problems built in Rust.
//!
//! ```
//! use invar::{Model, Options, Verdict};
//!
//! let model = Model::parse("ring.als", "sig Node { link: one Node } check acyclic { no iden & ^link } for 3")?;
//! let answer = model.run("acyclic", &Options::new().scope("exactly Node=2")?)?;
//! assert_eq!(answer.verdict(), Verdict::Found);
//! assert_eq!(answer.instance().unwrap().relation("Node.link", 0).unwrap().len(), 2);
//! # Ok::<(), invar::Error>(())
//! ```
//!
//! [`Model::instances`] lists instances, [`Cancel`] stops work from another thread, and [`problem`] builds a
//! problem from bounds and formulas, with no Alloy text.

mod alloy;
mod analysis;
mod answer;
mod api;
mod checkpoint;
mod circuit;
mod cli;
mod explorer;
mod halt;
mod lsp;
mod memory;
mod relational;
mod report;
mod sat;
mod source;
mod temporal;
mod tla;

#[cfg(test)]
mod seeded;

pub use api::{Answer, Atom, Cancel, Doubt, Error, Instance, Instances, Model, Options, Verdict, problem};
#[doc(hidden)]
pub use cli::main;

/// For the benchmarks and the fuzz targets. Nothing here is stable.
#[cfg(feature = "internals")]
#[doc(hidden)]
pub mod internals {
    macro_rules! expose {
        ($($layer:ident),*) => { $(pub mod $layer { pub use crate::$layer::*; })* };
    }
    expose!(alloy, analysis, answer, circuit, halt, lsp, relational, report, sat, source, temporal, tla);
}
