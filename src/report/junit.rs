//! The answers of a run as one JUnit XML document, for CI servers.
//!
//! Invariant: a test case has a `failure` or an `error` exactly when its command is not as hoped.
//! No two cases of a file have one name, since a CI server would keep only one of them.

use super::markup::{XML_DECLARATION, legible};
use super::text::{title, verdict};
use super::{Look, render, write_text};
use crate::answer::{Answer, Status};
use crate::source::{Diagnostic, Sources};
use indexmap::IndexMap;
use maud::html;
use rustc_hash::FxHashMap;
use std::io::{Result, Write};

struct Case {
    status: Status,
    seconds: f64,
    message: String,
    details: String,
}

#[derive(Default)]
struct Suite {
    cases: IndexMap<String, Case>,
    /// How often each title has been used.
    uses: FxHashMap<String, usize>,
}

impl Suite {
    /// A title that is taken gets the next free number.
    fn add(&mut self, title: &str, case: Case) {
        let mut name = legible(title).to_string();
        while self.cases.contains_key(&name) {
            let uses = self.uses.entry(title.to_owned()).or_insert(1);
            *uses += 1;
            name = format!("{} ({uses})", legible(title));
        }
        self.cases.insert(name, case);
    }

    fn count(&self, test: fn(Status) -> bool) -> usize {
        self.cases.values().filter(|case| test(case.status)).count()
    }
}

/// The suite of each file.
#[derive(Default)]
pub struct Junit(IndexMap<String, Suite>);

fn rendered(diagnostics: &[Diagnostic], sources: &Sources) -> String {
    diagnostics.iter().map(|diagnostic| render(diagnostic, sources, Look::PLAIN)).collect()
}

impl Junit {
    /// `of_file` is what loading the file had to say.
    pub fn add(&mut self, answer: &Answer, of_file: &[Diagnostic], sources: &Sources) -> Result<()> {
        let mut text = Vec::new();
        write_text(&mut text, answer, sources)?;
        let case = Case {
            status: answer.status(),
            seconds: answer.stats.total().as_secs_f64(),
            message: verdict(answer),
            details: String::from_utf8_lossy(&text).into_owned()
                + &rendered(&answer.diagnostics, sources)
                + &rendered(of_file, sources),
        };
        self.0.entry(answer.file.clone()).or_default().add(&title(answer.kind, &answer.name), case);
        Ok(())
    }

    /// A case that has no answer: a file that did not load, or a command that never began.
    pub fn add_unanswered(
        &mut self,
        file: &str,
        name: &str,
        status: Status,
        diagnostics: &[Diagnostic],
        sources: &Sources,
    ) {
        let message = diagnostics.first().map_or("not run".to_owned(), |first| first.message.clone());
        let case = Case { status, seconds: 0.0, message, details: rendered(diagnostics, sources) };
        self.0.entry(file.to_owned()).or_default().add(name, case);
    }

    pub fn write(&self, out: &mut dyn Write) -> Result<()> {
        let document = html! {
            (XML_DECLARATION)
            testsuites name="invar" {
                @for (file, suite) in &self.0 {
                    "\n"
                    testsuite name=(legible(file)) tests=(suite.cases.len())
                        failures=(suite.count(|status| status == Status::NotAsHoped))
                        errors=(suite.count(|status| !matches!(status, Status::AsHoped | Status::NotAsHoped))) {
                        @for (name, case) in &suite.cases {
                            "\n"
                            testcase classname=(legible(file)) name=(name) time=(format!("{:.4}", case.seconds)) {
                                @match case.status {
                                    Status::AsHoped => system-out { (legible(&case.details)) }
                                    Status::NotAsHoped => failure message=(legible(&case.message)) { (legible(&case.details)) }
                                    _ => error message=(legible(&case.message)) { (legible(&case.details)) }
                                }
                            }
                        }
                    }
                }
            }
        };
        writeln!(out, "{}", document.0)
    }
}
