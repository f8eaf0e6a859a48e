//! The command's own documentation: examples for `--help`, manual pages and shell completions.
//!
//! Invariant: all of it is made from the one definition of the arguments.

use super::arguments::Arguments;
use super::output::{naming, to_standard_output};
use crate::answer::Status;
use clap::CommandFactory;
use std::io::Result;
use std::path::Path;

pub const EXAMPLES: &str = "  invar exec model.als                    Answer every command
  invar exec Spec.tla --prove             Settle a TLA+ spec for traces of any length
  invar sweep model.als -c safe --scope Node=1..6
  invar serve model.als                   Explore instances in a browser";

pub const EXEC_EXAMPLES: &str = "  invar exec model.als -c safe --scope Node=5 --explain
  invar exec model.als -c show -t svg > show.svg
  invar exec models/*.als -t junit > results.xml
  invar exec Spec.tla --config Small.cfg --steps 20";

pub const SWEEP_EXAMPLES: &str = "  invar sweep model.als -c safe --scope Node=1..4 --scope Time,State=2..6
  invar sweep model.als -c safe --scope all=2.. --budget 60
  invar sweep model.als -c safe --scope Node=1..20 --shard 1/4 -o shard-1.jsonl";

const EXIT_STATUSES: &str = "\
Exit status:
  0  every command is as hoped
  1  a check has a counterexample or is vacuous, or a run has no instance, unless `expect` says so;
     under --strict, also a warning or a doubt
  2  bad input, or past a limit
  3  undecided: a timeout or an interrupt
  4  an internal error";

pub fn help(examples: &str) -> String {
    format!("Examples:\n{examples}\n\n{EXIT_STATUSES}")
}

pub fn completions(shell: clap_complete::Shell) -> Result<Status> {
    // The generator panics on an error of its writer, so it gets one that has none.
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Arguments::command(), "invar", &mut script);
    to_standard_output(|out| out.write_all(&script)).map(|()| Status::AsHoped)
}

pub fn pages(folder: Option<&Path>) -> Result<Status> {
    match folder {
        Some(folder) => std::fs::create_dir_all(folder)
            .and_then(|()| clap_mangen::generate_to(Arguments::command(), folder))
            .map_err(naming(folder))?,
        None => to_standard_output(|out| clap_mangen::Man::new(Arguments::command()).render(out))?,
    }
    Ok(Status::AsHoped)
}
