//! What is known of a sweep's points, and how that is written out.
//!
//! Invariant: a point has one record that counts, and a decided one is never replaced. A pass that has to be
//! answered again does not count, and is kept until it has been.

use crate::analysis::{Grid, Point};
use crate::answer::Status;
use crate::cli::arguments::SweepFormat;
use crate::report::sweep::{Record, Results, write_csv, write_html, write_table};
use rustc_hash::FxHashMap;
use std::io::{Result, Write};

pub struct Ledger<'a> {
    pub grid: &'a Grid,
    title: String,
    /// Whether a pass counts only with a certificate.
    needs_certificates: bool,
    records: FxHashMap<Point, Record>,
    unconfirmed: FxHashMap<Point, Record>,
}

impl<'a> Ledger<'a> {
    pub fn new(grid: &'a Grid, title: String, needs_certificates: bool) -> Self {
        Ledger { grid, title, needs_certificates, records: FxHashMap::default(), unconfirmed: FxHashMap::default() }
    }

    pub fn get(&self, point: &[u32]) -> Option<&Record> {
        self.records.get(point)
    }

    pub fn len(&self) -> usize {
        self.records.len()
    }

    pub fn add(&mut self, record: Record) {
        let point = record.stamp.point.clone();
        let lacks_certificate = self.needs_certificates && record.found_nothing() && !record.is_certified();
        let is_no_better = |known: &Record| known.is_decided() && (known.is_certified() || !record.is_certified());
        if record.is_outdated() || lacks_certificate {
            self.unconfirmed.insert(point, record);
        } else if !self.get(&point).is_some_and(is_no_better) {
            self.records.insert(point, record);
        }
    }

    /// For a report on stored results, where nothing can be answered again.
    pub fn count_unconfirmed(&mut self) {
        for (point, record) in self.unconfirmed.drain() {
            self.records.entry(point).or_insert(record);
        }
    }

    /// All that is still worth keeping, in order, as lines of JSON.
    pub fn write_journal(&self, out: &mut dyn Write) -> Result<()> {
        for point in &self.grid.points {
            let counted = self.get(point);
            let unconfirmed = self.unconfirmed.get(point).filter(|_| !counted.is_some_and(Record::is_decided));
            unconfirmed.into_iter().chain(counted).try_for_each(|record| writeln!(out, "{}", record.line))?;
        }
        Ok(())
    }

    /// The results at these points. A sweep with no end misses only the points before its last record.
    pub fn results<'s>(&'s self, points: impl IntoIterator<Item = &'s Point>) -> Results<'s> {
        let mut points: Vec<&Point> = points.into_iter().collect();
        let is_shard = points.iter().zip(&self.grid.points).any(|(own, any)| *own != any);
        if self.grid.is_open() {
            points.truncate(points.iter().rposition(|point| self.get(point).is_some()).map_or(1, |last| last + 1));
        }
        Results {
            records: points.iter().filter_map(|point| self.get(point)).collect(),
            missing: points.iter().filter(|point| self.get(point).is_none()).map(|point| &point[..]).collect(),
            axes: self.grid.specs.iter().map(|spec| spec.names.join(",")).collect(),
            title: self.title.clone(),
            is_shard,
        }
    }
}

pub fn status(results: &Results) -> Status {
    let statuses = results.records.iter().map(|record| record.status);
    statuses.chain(results.missing.first().map(|_| Status::Undecided)).max().unwrap_or_default()
}

pub fn write(out: &mut dyn Write, format: SweepFormat, results: &Results) -> Result<()> {
    match format {
        SweepFormat::Text => write_table(out, results),
        SweepFormat::Json => results.records.iter().try_for_each(|record| writeln!(out, "{}", record.line)),
        SweepFormat::Csv => write_csv(out, results),
        SweepFormat::Html => write_html(out, results),
    }
}
