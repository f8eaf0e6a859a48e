//! `invar serve`: starts the explorer, and shows the way to it.
//!
//! Invariant: a browser is opened only for a user at a terminal.

use super::arguments::Repl;
use super::output::to_standard_output;
use super::terminal;
use crate::analysis::Spec;
use crate::answer::Status;
use crate::explorer::Explorer;
use crate::halt::Stop;
use std::io::{Error, IsTerminal, Result};
use std::path::Path;

pub fn run(model: &Repl, port: u16, theme: Option<&Path>, may_open: bool, stop: &Stop) -> Result<Status> {
    model.file.metadata().map_err(|cause| Error::other(format!("cannot read `{}`: {cause}", model.file.display())))?;
    if model.command.is_some() {
        // A model that does not load is served all the same, since it may be about to be mended.
        let spec = Spec::read(&model.file, model.reading(), stop);
        if let (Some(_), Err(error)) = (&spec.model, spec.select(model.command.as_deref())) {
            terminal::show([&error], &spec.sources);
            return Ok(Status::BadInput);
        }
    }
    let explorer = Explorer {
        file: &model.file,
        reading: model.reading(),
        theme,
        command: model.command.as_deref(),
        options: model.options(),
        cores: model.settings.solving.cores(),
    };
    explorer.serve(port, stop, |address| {
        if may_open && std::io::stdout().is_terminal() {
            // The address is printed too, so a machine with no browser loses nothing.
            let _ = open::that_detached(address);
        }
        to_standard_output(|out| writeln!(out, "{address}"))
    })?;
    Ok(Status::AsHoped)
}
