//! `invar sweep`: answers one command at each point of a grid, and resumes where an earlier run ended.
//!
//! Invariant: a point is recorded only if it ran to its own end, so an interrupt or a spent budget leaves it missing.

mod axes;
mod journal;
mod ledger;
mod merge;
mod store;

pub use merge::merge;

use super::arguments::{Destination, Sweep, SweepFormat};
use super::output::to_standard_output;
use super::progress::Progress;
use super::terminal;
use crate::analysis::{Grid, Job, Options, SolverChoice, Spec, in_order};
use crate::answer::Status;
use crate::halt::Stop;
use crate::report::sweep::{Record, Results, Stamp, Verdict};
use crate::report::{printable, title};
use crate::sat::Backend;
use crate::source::Diagnostic;
use itertools::Itertools;
use ledger::Ledger;
use serde_json::json;
use sha2::{Digest, Sha256};
use std::io::{Error, Result};
use std::sync::{Mutex, PoisonError};
use store::Store;

/// Stored files rest on this: what goes into the hash must stay as it is.
fn sweep_id(spec: &Spec, index: usize, specs: &[String], options: &Options) -> String {
    let texts = spec.sources.files().iter().filter(|file| !file.bundled).map(|file| &*file.text).collect_vec();
    let wraps = options.lower.integers == crate::alloy::Integers::Wrap;
    let fixed = options.scopes.iter().map(ToString::to_string).collect_vec();
    let identity =
        json!([texts, index, specs, fixed, wraps, options.lower.unrolls, options.allow_vacuous, options.prove]);
    let strictness = if options.strict { "strict" } else { "" };
    Sha256::digest(format!("{identity}{strictness}"))[..16].iter().map(|byte| format!("{byte:02x}")).collect()
}

fn refuse_to_overwrite(destination: &Destination) -> Result<()> {
    match destination.output().filter(|path| !destination.force && path.exists()) {
        Some(path) => {
            Err(Error::other(format!("`{}` exists; choose another file, or replace it with `--force`", path.display())))
        }
        None => Ok(()),
    }
}

fn tell_summary(destination: &Destination, results: &Results) {
    if destination.output().is_some() || destination.format() != SweepFormat::Text {
        results.summary().iter().for_each(|line| terminal::say(line));
    }
}

/// The one command that the arguments choose, if its scopes make sense.
fn choose(spec: &Spec, arguments: &Sweep, grid: &Grid) -> std::result::Result<usize, Diagnostic> {
    let index = spec.select(arguments.command.as_deref())?.into_iter().exactly_one().map_err(|matches| {
        Diagnostic::error(format!("a sweep takes one command, and {} match", matches.count()))
            .help("choose one with `-c`; `invar list` shows them")
    })?;
    let options = arguments.solving.options(&arguments.meaning, &[]);
    axes::check(Job { spec, index, options: &options, cores: &arguments.solving.cores(), progress: &drop }, grid)?;
    Ok(index)
}

pub fn run(arguments: &Sweep, stop: &Stop) -> Result<Status> {
    let grid = Grid::new(arguments.scope.clone()).map_err(Error::other)?;
    if grid.is_open() && !arguments.first && arguments.budget.is_none() {
        return Err(Error::other("a range with no end needs `--first` or `--budget`"));
    }
    let spec = Spec::read(&arguments.file, arguments.reading(), stop);
    terminal::show(&spec.diagnostics, &spec.sources);
    if let Some(status) = spec.failure() {
        return Ok(status);
    }
    let Ok(index) = choose(&spec, arguments, &grid).map_err(|error| terminal::show([&error], &spec.sources)) else {
        return Ok(Status::BadInput);
    };
    let (options, cores, destination) =
        (arguments.solving.options(&arguments.meaning, &[]), arguments.solving.cores(), &arguments.destination);
    let specs = grid.specs.iter().map(ToString::to_string).collect_vec();
    let id = sweep_id(&spec, index, &specs, &options);
    let title =
        format!("{} in {}", title(spec.commands[index].kind, &spec.commands[index].name), printable(&spec.name));
    let ledger = Ledger::new(&grid, title, options.solver == SolverChoice::Only(Backend::CheckedVarisat));
    let store = Mutex::new(Store::open(ledger, destination, &id, &spec.sources)?);
    let lock = || store.lock().unwrap_or_else(PoisonError::into_inner);
    let mut points = grid.points.iter().skip(arguments.shard.0 - 1).step_by(arguments.shard.1).collect_vec();

    let work = |task: usize, stop: &Stop, emit: &mut dyn FnMut(Result<Record>)| {
        let timeout = options.timeout.map(|time| time.as_secs_f64());
        let stamp = Stamp { id: id.clone(), specs: specs.clone(), point: points[task].clone(), timeout };
        let settled = lock().settled(&stamp);
        if let Some(record) = settled {
            return emit(Ok(record));
        }
        let options =
            Options { scopes: [&options.scopes[..], &grid.specs_at(&stamp.point)].concat(), ..options.clone() };
        Job { spec: &spec, index, options: &options, cores: &cores, progress: &drop }.run(stop, &mut |answer| {
            if !stop.is_due() {
                let (record, mut store) = (Record::new(&answer, &spec.sources, &stamp), lock());
                store.diagnostics.extend(answer.diagnostics);
                let added = store.add(&record, &points);
                drop(store);
                emit(added.map(|()| record));
            }
        });
    };
    let (progress, work_stop) = (Progress::new(), stop.child(arguments.budget));
    let (bar, mut written, mut end, mut found) = (progress.bar(points.len()), Ok(()), None, None);
    in_order(points.len(), &cores, &work_stop, work, |task, record| {
        if end.is_some() {
            return;
        }
        bar.inc(1);
        written = record.and_then(|record| {
            let ends_growth = grid.is_open()
                && (record.verdict == Verdict::Sat && record.text("kind") != "run"
                    || record.verdict == Verdict::Error && task > 0);
            found = Some(record.status).filter(|_| arguments.first && record.verdict == Verdict::Sat);
            end = (found.is_some() || ends_growth).then_some(task + 1);
            match (destination.output(), destination.format()) {
                (None, SweepFormat::Json) => {
                    progress.suspend(|| to_standard_output(|out| writeln!(out, "{}", record.line)))
                }
                _ => Ok(()),
            }
        });
        if written.is_err() || end.is_some() {
            end = Some(task + 1);
            work_stop.request();
        }
    });
    drop(bar);
    written?;
    points.truncate(end.unwrap_or(points.len()));
    let store = lock();
    terminal::show(&store.diagnostics, &spec.sources);
    store.publish(&points)?;
    let results = store.ledger.results(points.iter().copied());
    tell_summary(destination, &results);
    let interrupted = if stop.is_requested() && end.is_none() { Status::Undecided } else { Status::AsHoped };
    Ok(found.unwrap_or(ledger::status(&results).max(interrupted)))
}
