//! `invar merge`: one result from the files of a sweep's shards.
//!
//! Invariant: files of different sweeps, or that disagree on a point, are refused.

use super::ledger::{self, Ledger};
use super::{journal, refuse_to_overwrite, tell_summary};
use crate::analysis::Grid;
use crate::answer::Status;
use crate::cli::arguments::{Destination, SweepFormat};
use crate::cli::output::{refuse_to_replace, to_file, to_standard_output};
use itertools::Itertools;
use std::io::{Error, Result, Write};
use std::path::PathBuf;

pub fn merge(paths: &[PathBuf], destination: &Destination) -> Result<Status> {
    // As JSON, the result holds all that its inputs did.
    if let Some(output) = destination.output().filter(|_| destination.format() != SweepFormat::Json) {
        refuse_to_replace(output, paths.iter().map(PathBuf::as_path))?;
    }
    refuse_to_overwrite(destination)?;
    let files: Vec<_> = paths.iter().map(|path| journal::read(path)).try_collect()?;
    let records = paths
        .iter()
        .zip(files)
        .flat_map(|(path, records)| records.into_iter().map(move |record| (path.display(), record)))
        .collect_vec();
    let (first_path, first) = records.first().ok_or_else(|| Error::other("these files hold no results"))?;
    let specs = first.stamp.specs.iter().map(|spec| spec.parse()).try_collect();
    let grid =
        specs.and_then(Grid::new).map_err(|cause| Error::other(format!("cannot use `{first_path}`: {cause}")))?;
    let mut ledger = Ledger::new(&grid, first.title(), false);
    for (path, record) in &records {
        if (&record.stamp.id, &record.stamp.specs) != (&first.stamp.id, &first.stamp.specs) {
            return Err(Error::other(format!(
                "`{first_path}` and `{path}` are from different models, commands, scopes or options"
            )));
        }
        if ledger.get(&record.stamp.point).is_some_and(|known| {
            known.is_decided()
                && record.is_decided()
                && !record.is_outdated()
                && known.text("outcome") != record.text("outcome")
        }) {
            return Err(Error::other(format!(
                "`{path}` contradicts an earlier result at the point {:?}",
                record.stamp.point
            )));
        }
        ledger.add(record.clone());
    }
    ledger.count_unconfirmed();
    let results = ledger.results(&grid.points);
    let write = |out: &mut dyn Write| ledger::write(out, destination.format(), &results);
    destination.output().map_or_else(|| to_standard_output(write), |path| to_file(path, write))?;
    tell_summary(destination, &results);
    // Whatever the other points say, a script must learn that the sweep is not whole.
    Ok(if results.missing.is_empty() { ledger::status(&results) } else { Status::Undecided })
}
