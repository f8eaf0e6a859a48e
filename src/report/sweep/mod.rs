//! The results of a sweep: as stored, and as text, CSV and a web page.
//!
//! Invariant: every form is made from stored [`Record`]s alone, so a merged or resumed sweep reads like a whole one.

mod page;
mod record;
mod summary;
mod table;

pub use page::write_html;
pub use record::{Record, Stamp, Verdict};
pub use table::{write_csv, write_table};

use itertools::Itertools;
use std::collections::BTreeMap;

/// Records of one sweep, smallest point first.
pub struct Results<'a> {
    pub records: Vec<&'a Record>,
    /// The points that belong to it and have no record.
    pub missing: Vec<&'a [u32]>,
    /// What each coordinate of a point sets, such as `Time,State`.
    pub axes: Vec<String>,
    pub title: String,
    /// Whether these are only some of the sweep's points, and the others are left to other shards.
    pub is_shard: bool,
}

/// Verdicts in rows and columns: the last axis that varies runs across, and the others down.
struct Map<'a> {
    across: usize,
    down: Vec<usize>,
    columns: Vec<u32>,
    rows: BTreeMap<Vec<u32>, BTreeMap<u32, &'a Record>>,
}

impl<'a> Results<'a> {
    pub fn name_of(&self, point: &[u32]) -> String {
        self.axes.iter().zip(point).map(|(axis, size)| format!("{axis}={size}")).join(" ")
    }

    fn map(&self) -> Map<'a> {
        let sizes = |axis: usize| self.records.iter().map(move |record| record.stamp.point[axis]);
        let mut down = (0..self.axes.len()).filter(|&axis| !sizes(axis).all_equal()).collect_vec();
        let across = down.pop().unwrap_or(0);
        let mut rows: BTreeMap<_, BTreeMap<_, _>> = BTreeMap::new();
        for &record in &self.records {
            let point = &record.stamp.point;
            rows.entry(down.iter().map(|&axis| point[axis]).collect_vec()).or_default().insert(point[across], record);
        }
        Map { across, down, columns: sizes(across).sorted().dedup().collect(), rows }
    }
}
