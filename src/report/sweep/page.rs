//! A sweep as one web page: a map of its verdicts, and a plot of time against scope.
//!
//! Invariant: the page has no script, and loads nothing.

use super::{Map, Record, Results};
use itertools::Itertools;
use maud::{DOCTYPE, Markup, PreEscaped, html};
use std::io::{Result, Write};

const MOST_TICKS: usize = 20;

fn tone(record: &Record) -> &'static str {
    match record.mark() {
        '✓' => "good",
        '✗' => "bad",
        '∅' => "vacuous",
        _ => "open",
    }
}

fn verdict_map(results: &Results, map: &Map) -> Markup {
    html! {
        table {
            tr { @for _ in &map.down { td {} } th colspan=(map.columns.len()) { (results.axes[map.across]) } }
            tr {
                @for &axis in &map.down { th { (results.axes[axis]) } }
                @for size in &map.columns { th { (size) } }
            }
            @for (sizes, row) in &map.rows {
                tr {
                    @for size in sizes { th { (size) } }
                    @for size in &map.columns {
                        @if let Some(record) = row.get(size) {
                            td class=(tone(record)) title={ (record.full_words()) " for " (record.bounds()) } {
                                (record.full_mark()) small { (record.duration()) }
                            }
                        } @else { td {} }
                    }
                }
            }
        }
    }
}

/// A line for each row of the map, on a logarithmic scale of time.
fn time_plot(results: &Results, map: &Map) -> Markup {
    let decade = |record: &Record| record.milliseconds.max(0.01).log10();
    let (low, high) = results.records.iter().map(|record| decade(record)).minmax().into_option().unwrap_or_default();
    let (low, high) = (low.floor(), high.floor() + 1.0);
    let y = |decade: f64| (290.0 - 270.0 * (decade - low) / (high - low)).round();
    let column = |size: u32| map.columns.partition_point(|&other| other < size);
    let x = |size: u32| 80 + 500 * column(size) / (map.columns.len().max(2) - 1);
    let time = |decade: i32| {
        if decade < 3 { format!("{} ms", 10f64.powi(decade)) } else { format!("{} s", 10f64.powi(decade - 3)) }
    };
    html! {
        svg viewBox="0 0 720 340" role="img" aria-label="Time against scope" {
            @for decade in low as i32..=high as i32 {
                line x1="70" x2="590" y1=(y(decade.into())) y2=(y(decade.into())) {}
                text x="62" y=(y(decade.into()) + 4.0) text-anchor="end" { (time(decade)) }
            }
            @for &size in map.columns.iter().step_by(map.columns.len().div_ceil(MOST_TICKS).max(1)) {
                text x=(x(size)) y="310" text-anchor="middle" { (size) }
            }
            text x="330" y="332" text-anchor="middle" { (results.axes[map.across]) }
            @for (sizes, row) in &map.rows {
                polyline points=(row.iter().map(|(&size, record)| format!("{},{}", x(size), y(decade(record)))).join(" ")) {}
                @for (&size, record) in row {
                    circle class=(tone(record)) cx=(x(size)) cy=(y(decade(record))) r="4" {
                        title { (results.name_of(&record.stamp.point)) ": " (record.words()) ", " (record.duration()) }
                    }
                }
                @if let Some((&size, record)) = row.last_key_value() {
                    text x=(x(size) + 10) y=(y(decade(record)) + 4.0) {
                        (map.down.iter().zip(sizes).map(|(&axis, size)| format!("{}={size}", results.axes[axis])).join(" "))
                    }
                }
            }
        }
    }
}

pub fn write_html(out: &mut dyn Write, results: &Results) -> Result<()> {
    let map = results.map();
    let page = html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta name="viewport" content="width=device-width";
                title { (results.title) }
                style { (PreEscaped(include_str!("page.css"))) }
            }
            body {
                h1 { (results.title) }
                ul { @for line in results.summary().into_iter().chain(results.outer_scopes()) { li { (line) } } }
                h2 { "Verdicts" }
                div.map { (verdict_map(results, &map)) }
                p {
                    @for record in results.records.iter().unique_by(|record| record.full_words()) {
                        span.key.(tone(record)) { (record.full_mark()) " " (record.full_words()) }
                    }
                }
                h2 { "Time" }
                (time_plot(results, &map))
            }
        }
    };
    writeln!(out, "{}", page.0)
}
