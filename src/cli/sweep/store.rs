//! Keeps a sweep's points in memory and on disk.
//!
//! Invariant: no input is ever written to, and no other file is replaced without `--force`.

use super::journal::Journal;
use super::ledger::{self, Ledger};
use super::refuse_to_overwrite;
use crate::analysis::Point;
use crate::cli::arguments::{Destination, SweepFormat};
use crate::cli::output::{refuse_to_replace, to_file, to_standard_output};
use crate::report::sweep::{Record, Stamp, Verdict};
use crate::source::{Diagnostic, Sources};
use indexmap::IndexSet;
use std::io::Result;
use std::path::Path;

/// Up to this many points, a table or a page on disk is rewritten after each one.
const MAX_REWRITTEN: usize = 300;

/// The points that are known, in memory and on disk.
pub struct Store<'a> {
    pub ledger: Ledger<'a>,
    journal: Option<Journal>,
    destination: &'a Destination,
    pub diagnostics: IndexSet<Diagnostic>,
}

impl<'a> Store<'a> {
    pub fn open(mut ledger: Ledger<'a>, destination: &'a Destination, id: &str, inputs: &Sources) -> Result<Self> {
        let mut journal = None;
        if let Some(output) = destination.output() {
            let is_own_journal = destination.format() == SweepFormat::Json;
            let path = if is_own_journal { output.to_owned() } else { output.with_added_extension("jsonl") };
            for written in [output, &path] {
                let inputs = inputs.files().iter().filter(|file| !file.bundled);
                refuse_to_replace(written, inputs.map(|file| Path::new(&file.name)))?;
            }
            if path.metadata().map_or(true, |kept| kept.len() == 0 && !is_own_journal) {
                refuse_to_overwrite(destination)?;
            }
            let (opened, records) = Journal::open(path, id, destination.force)?;
            records.into_iter().for_each(|record| ledger.add(record));
            journal = Some(opened);
        }
        Ok(Store { ledger, journal, destination, diagnostics: IndexSet::new() })
    }

    /// A point that timed out is tried again if it now has longer, and an error always.
    pub fn settled(&self, stamp: &Stamp) -> Option<Record> {
        let had_as_long = |record: &Record| {
            record.verdict == Verdict::Timeout && stamp.timeout.is_some() && stamp.timeout <= record.stamp.timeout
        };
        self.ledger.get(&stamp.point).filter(|record| record.is_decided() || had_as_long(record)).cloned()
    }

    pub fn add(&mut self, record: &Record, points: &[&Point]) -> Result<()> {
        self.journal.iter_mut().try_for_each(|journal| journal.append(record))?;
        self.ledger.add(record.clone());
        let is_rewritten = self.journal.is_some()
            && self.destination.format() != SweepFormat::Json
            && self.ledger.len() <= MAX_REWRITTEN;
        if is_rewritten { self.publish(points) } else { Ok(()) }
    }

    pub fn publish(&self, points: &[&Point]) -> Result<()> {
        let format = self.destination.format();
        let results = self.ledger.results(points.iter().copied());
        match (self.destination.output(), format) {
            (None, SweepFormat::Json) => Ok(()),
            (None, _) => to_standard_output(|out| ledger::write(out, format, &results)),
            // The journal is put in order, and loses nothing that it knows.
            (Some(path), SweepFormat::Json) => to_file(path, |out| self.ledger.write_journal(out)),
            (Some(path), _) => to_file(path, |out| ledger::write(out, format, &results)),
        }
    }
}
