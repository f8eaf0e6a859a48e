//! `invar list` and `invar lint`: what can be said of a model without solving it.
//!
//! Invariant: a warning changes the exit status only under `--strict`.

use super::arguments::Meaning;
use super::output::to_standard_output;
use super::terminal;
use crate::analysis::{Cores, Job, Reading, Spec};
use crate::answer::Status;
use crate::halt::Stop;
use crate::source::Diagnostic;
use itertools::Itertools;
use std::path::{Path, PathBuf};

pub fn list(path: &Path, config: Option<&Path>, stop: &Stop) -> std::io::Result<Status> {
    let spec = Spec::read(path, Reading { config, ..Reading::default() }, stop);
    if let Some(status) = spec.failure() {
        terminal::show(&spec.diagnostics, &spec.sources);
        return Ok(status);
    }
    write_commands(&spec).map(|()| Status::AsHoped)
}

pub fn write_commands(spec: &Spec) -> std::io::Result<()> {
    to_standard_output(|out| {
        spec.commands.iter().enumerate().try_for_each(|(index, command)| {
            let (line, _) = spec.sources.line_and_column(command.span);
            writeln!(out, "{index}\t{}\t{}\tline {line}", command.kind.word(), command.name)
        })
    })
}

pub fn lint(paths: &[PathBuf], meaning: &Meaning, stop: &Stop) -> Status {
    let (options, cores) = (meaning.options(), Cores::new(1));
    let (mut errors, mut warnings) = (0, 0);
    for path in paths {
        let spec = Spec::read(path, meaning.reading(), stop);
        let commands = 0..spec.commands.len();
        let of_commands = commands
            .flat_map(|index| Job { spec: &spec, index, options: &options, cores: &cores, progress: &drop }.lint(stop));
        let diagnostics: Vec<Diagnostic> = spec.diagnostics.iter().cloned().chain(of_commands).unique().collect();
        if stop.is_requested() {
            return Status::Undecided;
        }
        terminal::show(&diagnostics, &spec.sources);
        errors += diagnostics.iter().filter(|diagnostic| diagnostic.is_error()).count();
        warnings += diagnostics.iter().filter(|diagnostic| !diagnostic.is_error()).count();
    }
    terminal::say(&format!("{errors} error(s), {warnings} warning(s)"));
    match (errors, warnings) {
        (1.., _) => Status::BadInput,
        (_, 1..) if options.strict => Status::NotAsHoped,
        _ => Status::AsHoped,
    }
}
