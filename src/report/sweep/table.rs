//! A sweep in rows: for the terminal, and as CSV.
//!
//! Invariant: no cell of the CSV is a formula to a spreadsheet.

use super::Results;
use itertools::Itertools;
use std::io::{Result, Write};

fn write_aligned(out: &mut dyn Write, rows: &[Vec<String>]) -> Result<()> {
    let width = |column: usize| {
        rows.iter().filter_map(|row| row.get(column)).map(|cell| cell.chars().count()).max().unwrap_or(0)
    };
    let widths = (0..rows.iter().map(Vec::len).max().unwrap_or(0)).map(width).collect_vec();
    rows.iter().try_for_each(|row| {
        writeln!(
            out,
            "  {}",
            row.iter().zip(&widths).map(|(cell, width)| format!("{cell:width$}")).join("  ").trim_end()
        )
    })
}

fn numbers(sizes: &[u32]) -> impl Iterator<Item = String> {
    sizes.iter().map(u32::to_string)
}

/// A grid if two axes or more vary, and otherwise a row for each point.
pub fn write_table(out: &mut dyn Write, results: &Results) -> Result<()> {
    writeln!(out, "{}", results.title)?;
    let map = results.map();
    if map.down.is_empty() {
        let heading = results.axes.iter().cloned().chain(["verdict", "time", "clauses", "scope"].map(String::from));
        let rows = results.records.iter().map(|record| {
            let facts = [
                format!("{} {}", record.mark(), record.full_words()),
                record.duration(),
                record.line["stats"]["clauses"].to_string(),
                record.bounds(),
            ];
            numbers(&record.stamp.point).chain(facts).collect()
        });
        write_aligned(out, &[heading.collect()].into_iter().chain(rows).collect_vec())?;
    } else {
        let heading = map.down.iter().map(|&axis| results.axes[axis].clone());
        let heading = heading.chain([format!("{} →", results.axes[map.across])]).chain(numbers(&map.columns));
        let rows = map.rows.iter().map(|(sizes, row)| {
            let marks = map.columns.iter().map(|size| row.get(size).map_or(String::new(), |record| record.full_mark()));
            numbers(sizes).chain([String::new()]).chain(marks).collect()
        });
        write_aligned(out, &[heading.collect()].into_iter().chain(rows).collect_vec())?;
        let legend = results
            .records
            .iter()
            .map(|record| format!("{} {}", record.full_mark(), record.full_words()))
            .sorted()
            .dedup();
        writeln!(out, "  ({})", legend.format(", "))?;
        results.outer_scopes().iter().try_for_each(|line| writeln!(out, "  {line}"))?;
    }
    results.summary().iter().try_for_each(|line| writeln!(out, "{line}"))
}

fn inert(text: &str) -> String {
    if text.starts_with(['=', '+', '-', '@', '\t', '\r']) { format!("'{text}") } else { text.to_owned() }
}

pub fn write_csv(out: &mut dyn Write, results: &Results) -> Result<()> {
    let mut csv = csv::Writer::from_writer(Vec::new());
    let others = [
        "command",
        "outcome",
        "ok",
        "vacuous",
        "milliseconds",
        "variables",
        "clauses",
        "proved",
        "certified",
        "scope",
        "doubts",
    ];
    csv.write_record(results.axes.iter().map(|axis| inert(axis)).chain(others.map(String::from)))?;
    for record in &results.records {
        let (line, stats) = (&record.line, &record.line["stats"]);
        let flags = ["ok", "vacuous"].map(|key| line[key].as_bool().map_or(String::new(), |flag| flag.to_string()));
        let sizes = ["variables", "clauses"].map(|key| stats[key].as_u64().unwrap_or(0).to_string());
        let cells =
            numbers(&record.stamp.point).chain(["name", "outcome"].map(|key| inert(record.text(key)))).chain(flags);
        let assurances = [line["proved"] == true, record.is_certified()].map(|flag| flag.to_string());
        let words = [record.bounds(), record.doubts().join("; ")].map(|words| inert(&words));
        let cells = cells.chain([format!("{:.3}", record.milliseconds)]).chain(sizes).chain(assurances).chain(words);
        csv.write_record(cells)?;
    }
    out.write_all(&csv.into_inner().map_err(|error| error.into_error())?)
}
