//! The Alloy front end: from files to a typed [`Model`], and from a command to a relational problem.
//!
//! Invariant: nothing here knows gates or clauses.

mod dialect;
mod load;
mod lower;
pub mod model;
mod resolve;
pub mod survey;
mod syntax;
mod types;

pub use load::{Dialect, Library};
pub use lower::{
    Asked, Hazard, HazardKind, Integers, LowerOptions, Lowered, MAX_SHIFTED_BITS, Probe, Question, ScopeSpec, Scopes,
    check_query, lower,
};
pub use model::Model;

use crate::source::{Diagnostic, Sources, Unsaved};
use std::path::Path;

/// What reading a model gave. `model` is `None` exactly when a diagnostic is an error.
pub struct Loaded {
    pub model: Option<Model>,
    pub sources: Sources,
    pub diagnostics: Vec<Diagnostic>,
}

/// Reads the model whose main module, at `path`, has this text.
pub fn load(path: &Path, text: &str, library: Library, unsaved: Unsaved) -> Loaded {
    let (files, sources, mut diagnostics) = load::parse_files(path, text, library, unsaved);
    for parsed in files.iter().flat_map(|files| &files.files) {
        let file = sources.file(parsed.id);
        if !load::is_markdown(&file.name) {
            diagnostics.extend(syntax::skipped_blocks(parsed.id, &file.text));
        }
    }
    let model = files.map(|files| resolve::resolve(&files, &sources, &mut diagnostics, None));
    let model = model.filter(|_| !diagnostics.iter().any(Diagnostic::is_error));
    if model.is_none() && library == Library::Mentioned {
        // A misspelt name may be a slip for one that was left out.
        return load(path, text, Library::Whole, unsaved);
    }
    diagnostics.sort_by_key(|diagnostic| (!diagnostic.is_error(), diagnostic.span()));
    diagnostics.dedup();
    Loaded { model, sources, diagnostics }
}
