//! The command line: arguments, files and terminals.
//!
//! Invariant: results go to standard output or to `-o`; everything else goes to standard error.

mod arguments;
mod exec;
mod inspect;
mod manual;
mod output;
mod progress;
mod repl;
mod serve;
mod sweep;
mod terminal;
mod writer;

use crate::analysis::with_deep_stack;
use crate::answer::Status;
use crate::halt::Stop;
use arguments::{Arguments, Subcommand};
use clap::Parser;
use signal_hook::consts::{SIGINT, SIGTERM};
use signal_hook::flag;
use std::io::ErrorKind;
use std::process::ExitCode;

pub fn main() -> ExitCode {
    let arguments = Arguments::parse();
    if let Some(bytes) = arguments.subcommand.memory_limit() {
        crate::memory::set_limit(bytes);
    }
    let stop = Stop::default();
    let signals: &[_] = match arguments.subcommand {
        // The REPL outlives an interrupt, so it leaves SIGTERM to end it.
        Subcommand::Repl(_) => &[SIGINT],
        Subcommand::Lsp { .. } => &[],
        _ => &[SIGINT, SIGTERM],
    };
    for &signal in signals {
        // A second signal ends the process at once. So does the first without a handler, only less tidily.
        let _ = flag::register_conditional_shutdown(signal, Status::Undecided.exit_code().into(), stop.flag());
        let _ = flag::register(signal, stop.flag());
    }
    let run = || match &arguments.subcommand {
        Subcommand::Exec(exec) => exec::run(exec, &stop),
        Subcommand::Sweep(sweep) => sweep::run(sweep, &stop),
        Subcommand::Merge { files, destination } => sweep::merge(files, destination),
        Subcommand::Repl(repl) => repl::run(repl, &stop),
        Subcommand::Serve { model, port, theme, no_open } => {
            serve::run(model, *port, theme.as_deref(), !no_open, &stop)
        }
        Subcommand::List { file, config } => inspect::list(file, config.as_deref(), &stop),
        Subcommand::Completions { shell } => manual::completions(*shell),
        Subcommand::Man { output } => manual::pages(arguments::output_path(output)),
        Subcommand::Lint { files, model } => Ok(inspect::lint(files, model, &stop)),
        Subcommand::Lsp { .. } => crate::lsp::serve(),
    };
    let status = match std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| with_deep_stack(run))) {
        Ok(Ok(status)) => status,
        // The reader has gone, as after `| head`, and the rest was never decided.
        Ok(Err(error)) if error.kind() == ErrorKind::BrokenPipe => Status::Undecided,
        Ok(Err(error)) => {
            terminal::complain(&error.to_string());
            Status::BadInput
        }
        Err(_) => Status::InternalError,
    };
    status.exit_code().into()
}
