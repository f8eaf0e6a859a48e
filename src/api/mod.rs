//! The library's public face: models, options, answers and errors.
//!
//! Invariant: no type of an inner layer shows through, so those can change freely.

mod answer;
mod model;
mod options;
pub mod problem;

pub use answer::{Answer, Atom, Doubt, Instance, Verdict};
pub use model::{Instances, Model};
pub use options::{Cancel, Options};

use crate::report::{Look, render};
use crate::source::{Diagnostic, Sources};

/// Bad input, a limit, or a fault in invar. It displays as the command line would show it, with its place.
#[derive(Clone, PartialEq, Eq)]
pub struct Error(String);

impl Error {
    fn of<'a>(diagnostics: impl IntoIterator<Item = &'a Diagnostic>, sources: &Sources) -> Error {
        Error(
            diagnostics
                .into_iter()
                .filter(|it| it.is_error())
                .map(|error| render(error, sources, Look::PLAIN))
                .collect(),
        )
    }
}

impl std::fmt::Display for Error {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.write_str(&self.0)
    }
}

/// The same as `Display`, since that is what `main` prints of an error.
impl std::fmt::Debug for Error {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.write_str(&self.0)
    }
}

impl std::error::Error for Error {}
