//! An answer in words.
//!
//! Invariant: a verdict always comes with the scope in which it holds, and never reads as a proof.

use super::instance::{Page, write_instance};
use super::{Look, render};
use crate::answer::{Answer, Kind, Outcome, Status};
use crate::source::Sources;
use std::io::{Result, Write};
use std::time::Duration;

pub fn plural(count: impl Into<u64>, noun: &str) -> String {
    let count = count.into();
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

pub fn duration(time: Duration) -> String {
    match time.as_secs_f64() {
        seconds if seconds < 0.01 => format!("{:.1} ms", seconds * 1000.0),
        seconds if seconds < 1.0 => format!("{:.0} ms", seconds * 1000.0),
        seconds => format!("{seconds:.1} s"),
    }
}

pub fn verdict(answer: &Answer) -> String {
    let noun = answer.kind.finding();
    let mut verdict = match (answer.outcome, answer.count, answer.ordinal) {
        (Outcome::Sat, Some(count), _) => plural(count, noun),
        (Outcome::Sat, _, Some(ordinal)) => format!("{noun} {ordinal}"),
        (Outcome::Sat, ..) if answer.kind == Kind::Assumption => "false".to_owned(),
        (Outcome::Unsat, ..) if answer.kind == Kind::Assumption => "true".to_owned(),
        (Outcome::Sat, ..) if !answer.kind.is_of_alloy() => match &answer.instance {
            Some(trace) => format!("{noun} found, in {}", plural(trace.states.len() as u64, "state")),
            None => format!("{noun} found"),
        },
        (Outcome::Sat, ..) => format!("{noun} found"),
        (Outcome::Unsat, ..) if answer.vacuous == Some(true) && !answer.kind.is_of_alloy() => "vacuous".to_owned(),
        (Outcome::Unsat, ..) if answer.vacuous == Some(true) => {
            return "vacuous: the facts have no instance in this scope".to_owned();
        }
        (Outcome::Unsat, ..) if answer.proved => format!("proved: no {noun} of any length in this scope"),
        (Outcome::Unsat, ..)
            if !answer.kind.is_of_alloy()
                && let Some(most) = answer.scope.as_ref().and_then(|scope| scope.steps?.most) =>
        {
            format!("no {noun} within {}", plural(most, "state"))
        }
        (Outcome::Unsat, ..) => format!("no {noun} in this scope"),
        (Outcome::Timeout, ..) => "timed out".to_owned(),
        (Outcome::Interrupted, ..) => "interrupted".to_owned(),
        (Outcome::GaveUp, ..) => "undecided".to_owned(),
        (Outcome::Refused, ..) => "cannot be run".to_owned(),
        (Outcome::Failed, ..) => "internal error".to_owned(),
    };
    if answer.certified {
        verdict += ", certified";
    }
    match (answer.status_of_verdict(), answer.expect, answer.count) {
        (Status::AsHoped, Some(_), _) => verdict += ", as expected",
        (Status::NotAsHoped, Some(true), _) => verdict += ", but one was expected",
        (Status::NotAsHoped, Some(false), _) => verdict += ", but none was expected",
        (Status::Undecided, _, Some(count)) => verdict += &format!(" after {}", plural(count, noun)),
        (Status::Undecided, ..) if answer.refuted_length > 0 => {
            verdict += &format!("; no {noun} has {} or fewer", plural(answer.refuted_length as u64, "state"));
        }
        _ => {}
    }
    if !answer.doubts.is_empty() {
        verdict += &format!(", with {}", plural(answer.doubts.len() as u64, "doubt"));
    }
    if answer.status() != answer.status_of_verdict() {
        verdict += if answer.doubts.is_empty() { "; `--strict` allows no warning" } else { "; `--strict` allows none" };
    }
    verdict
}

/// Users' text, on one line and with nothing that a terminal would obey.
pub fn printable(text: &str) -> String {
    text.replace(char::is_control, " ")
}

/// What a reader of the verdict should also know, beside the explanations.
pub fn notices(answer: &Answer, sources: &Sources) -> Vec<String> {
    if !answer.explanations.is_empty() {
        return Vec::new();
    }
    let doubts = answer.doubts.iter().map(|doubt| format!("doubt: {} ({})", doubt.message, sources.place(doubt.span)));
    let is_explicable = answer.vacuous == Some(true) && answer.kind.is_of_alloy();
    doubts.chain(is_explicable.then(|| "`--explain` shows why".to_owned())).collect()
}

/// The headline with its scope, for where there is room for one line.
pub fn caption(answer: &Answer) -> String {
    match answer.bounds().join(", ") {
        bounds if bounds.is_empty() => headline(answer),
        bounds => format!("{} ({bounds})", headline(answer)),
    }
}

pub fn headline(answer: &Answer) -> String {
    let mark = match answer.status() {
        Status::AsHoped => '✓',
        Status::Undecided => '?',
        _ => '✗',
    };
    format!("{mark} {}: {}", title(answer.kind, &answer.name), verdict(answer))
}

/// Such as `check safe`, or just `deadlock`.
pub fn title(kind: Kind, name: &str) -> String {
    if name == kind.word() { name.to_owned() } else { format!("{} {}", kind.word(), printable(name)) }
}

pub fn write_text(out: &mut dyn Write, answer: &Answer, sources: &Sources) -> Result<()> {
    writeln!(out, "{} ({})", headline(answer), duration(answer.stats.total()))?;
    let mut page = Page(out);
    let parts = answer.bounds();
    if !parts.is_empty() && answer.ordinal.is_none_or(|ordinal| ordinal == 1) {
        page.list("  scope: ", parts)?;
    }
    if let Some(instance) = &answer.instance {
        write_instance(&mut page, instance)?;
        writeln!(out)?;
    }
    notices(answer, sources).iter().try_for_each(|notice| writeln!(out, "  {notice}"))?;
    answer.explanations.iter().try_for_each(|note| writeln!(out, "{}", render(note, sources, Look::PLAIN)))
}

/// How the commands of a run ended.
#[derive(Clone, Debug, Default)]
pub struct Tally(Vec<Status>);

impl Tally {
    pub fn add(&mut self, status: Status) {
        self.0.push(status);
    }

    pub fn worst(&self) -> Status {
        self.0.iter().copied().max().unwrap_or_default()
    }

    /// `None` for a single command.
    pub fn summary(&self) -> Option<String> {
        let kinds = [
            (Status::AsHoped, "as hoped"),
            (Status::NotAsHoped, "not as hoped"),
            (Status::Undecided, "undecided"),
            (Status::BadInput, "with bad input"),
            (Status::InternalError, "with an internal error"),
        ];
        let counts = kinds.map(|(kind, words)| (self.0.iter().filter(|&&status| status == kind).count(), words));
        let parts: Vec<String> =
            counts.iter().filter(|(count, _)| *count > 0).map(|(count, words)| format!("{count} {words}")).collect();
        (self.0.len() > 1).then(|| format!("{} results: {}", self.0.len(), parts.join(", ")))
    }
}
