//! What a sweep shows, in a few lines.
//!
//! Invariant: it claims nothing of a point that is missing or undecided, or of a size that no point really had.

use super::{Record, Results, Verdict};
use crate::report::text::plural;
use indexmap::IndexMap;
use itertools::Itertools;

const MAX_NAMED_POINTS: usize = 20;
const MAX_NAMED_DOUBTFUL_POINTS: usize = 6;

impl Results<'_> {
    pub fn summary(&self) -> Vec<String> {
        let mut lines = vec![self.counts()];
        lines.extend(self.reach());
        if let Some(first) = self.records.iter().find(|record| record.verdict == Verdict::Sat) {
            lines.push(format!("smallest {} found: {}", first.words(), self.name_of(&first.stamp.point)));
        }
        lines.extend(self.doubts());
        let cramped = self.records.iter().filter(|record| self.is_cramped(record)).collect_vec();
        if !cramped.is_empty() {
            let points = self.names_of(cramped.iter().map(|record| &record.stamp.point[..]), MAX_NAMED_POINTS);
            lines.push(format!("a signature had less room in its parent than its axis asks for, at {points}"));
        }
        if !self.missing.is_empty() {
            lines.push(format!("missing: {}", self.names_of(self.missing.iter().copied(), MAX_NAMED_POINTS)));
        }
        lines
    }

    fn names_of<'p>(&self, points: impl ExactSizeIterator<Item = &'p [u32]>, most: usize) -> String {
        let rest = (points.len() > most).then(|| format!("and {} more", points.len() - most));
        points.take(most).map(|point| self.name_of(point)).chain(rest).join("; ")
    }

    fn counts(&self) -> String {
        let verdicts = self.records.iter().map(|record| (record.verdict, record.full_words()));
        let counts = verdicts.sorted().dedup_with_count().map(|(count, (_, words))| format!("{count} {words}"));
        let missing = (!self.missing.is_empty()).then(|| format!("{} missing", self.missing.len()));
        let total = plural((self.records.len() + self.missing.len()) as u64, "point");
        format!("{total}: {}", counts.chain(missing).format(", "))
    }

    /// Whether the size that an axis asks for was cut down.
    fn is_cramped(&self, record: &Record) -> bool {
        self.axes.iter().zip(&record.stamp.point).any(|(axis, &asked)| {
            axis.split(',').any(|name| record.line["scope"][name].as_u64().is_some_and(|size| size < asked.into()))
        })
    }

    /// How far, from the smallest point on, nothing was found.
    fn reach(&self) -> Option<String> {
        let order = |point: &[u32]| (point.iter().copied().map(u64::from).sum::<u64>(), point.to_vec());
        let is_before_any_gap =
            |record: &Record| self.missing.first().is_none_or(|gap| order(&record.stamp.point) < order(gap));
        let clear = self.records.iter().take_while(|record| record.found_nothing() && is_before_any_gap(record));
        let last = clear.filter(|record| record.verdict == Verdict::Unsat && !self.is_cramped(record)).last()?;
        let among = if self.is_shard { " of this shard" } else { "" };
        Some(format!("{} at any point{among} up to {}", last.words(), self.name_of(&last.stamp.point)))
    }

    fn doubts(&self) -> Vec<String> {
        let mut points_of_doubts: IndexMap<String, Vec<&[u32]>> = IndexMap::new();
        for record in &self.records {
            for doubt in record.doubts() {
                points_of_doubts.entry(doubt).or_default().push(&record.stamp.point);
            }
        }
        let lines = points_of_doubts.into_iter().map(|(doubt, points)| {
            format!("doubt: {doubt}, at {}", self.names_of(points.into_iter(), MAX_NAMED_DOUBTFUL_POINTS))
        });
        lines.collect()
    }

    /// The whole scope of the first and the last point, for where there is no room for that of each.
    pub(super) fn outer_scopes(&self) -> Vec<String> {
        let ends = self.records.first().into_iter().chain(self.records.iter().skip(1).last());
        let ends = ends.filter(|record| !record.bounds().is_empty());
        ends.map(|record| format!("scope at {}: {}", self.name_of(&record.stamp.point), record.bounds())).collect()
    }
}
