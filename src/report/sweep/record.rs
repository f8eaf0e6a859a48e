//! One point of a sweep, as it is stored: the command's line of JSON, with a `sweep` key.
//!
//! Invariant: every later release reads what this one writes. A change of meaning needs a new [`VERSION`] and a migration.

use crate::answer::{Answer, Status};
use crate::report::json::to_json;
use crate::report::text::printable;
use crate::source::Sources;
use itertools::Itertools;
use serde::{Deserialize, Serialize};
use serde_json::Value;

const VERSION: u64 = 1;
/// Goes up whenever a fault is mended that could give a false pass. A record with none has revision 1.
const REVISION: u64 = 2;

/// Which sweep a record belongs to, and where in it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Stamp {
    /// A hash of the model, the command, the scope specs, and the options that can change a verdict.
    pub id: String,
    pub specs: Vec<String>,
    /// One size for each spec.
    pub point: Vec<u32>,
    /// The seconds that the point was allowed.
    pub timeout: Option<f64>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Verdict {
    Sat,
    Unsat,
    Vacuous,
    Timeout,
    Error,
}

#[derive(Clone, Debug)]
pub struct Record {
    pub stamp: Stamp,
    pub verdict: Verdict,
    pub status: Status,
    pub milliseconds: f64,
    pub line: Value,
}

impl Record {
    pub fn new(answer: &Answer, sources: &Sources, stamp: &Stamp) -> Record {
        let mut line = to_json(answer, sources);
        line["sweep"] = serde_json::to_value(stamp).expect("a stamp is plain data");
        line["sweep"]["version"] = VERSION.into();
        line["sweep"]["revision"] = REVISION.into();
        line["sweep"]["status"] = answer.status().exit_code().into();
        Record::read(line).expect("a record reads as it was written")
    }

    pub fn read(line: Value) -> Result<Record, String> {
        match line["sweep"]["version"].as_u64() {
            Some(VERSION) => {}
            Some(version) => {
                return Err(format!("it has format version {version}, and this invar reads version {VERSION}"));
            }
            None => return Err("it is not the result of a sweep".to_owned()),
        }
        let stamp = Stamp::deserialize(&line["sweep"]).map_err(|error| error.to_string())?;
        if stamp.specs.is_empty() || stamp.point.len() != stamp.specs.len() {
            return Err("its point does not fit its scopes".to_owned());
        }
        let verdict = match line["outcome"].as_str() {
            Some("sat") => Verdict::Sat,
            Some("unsat") if line["vacuous"] == true => Verdict::Vacuous,
            Some("unsat") => Verdict::Unsat,
            Some("timeout") => Verdict::Timeout,
            Some("error") => Verdict::Error,
            _ => return Err("it has no outcome".to_owned()),
        };
        let status = line["sweep"]["status"]
            .as_u64()
            .and_then(|code| Status::of_exit_code(code.try_into().ok()?))
            .ok_or("it has no status")?;
        let stages = line["stats"]
            .as_object()
            .into_iter()
            .flatten()
            .filter(|(key, _)| key.ends_with("_ms") && *key != "load_ms");
        let milliseconds = stages.filter_map(|(_, time)| time.as_f64()).sum::<f64>().clamp(0.0, 1e15);
        Ok(Record { stamp, verdict, status, milliseconds, line })
    }

    pub fn text(&self, key: &str) -> &str {
        self.line[key].as_str().unwrap_or_default()
    }

    pub fn title(&self) -> String {
        printable(&format!("{} {} in {}", self.text("kind"), self.text("name"), self.text("file")))
    }

    pub fn is_decided(&self) -> bool {
        self.verdict < Verdict::Timeout
    }

    pub fn found_nothing(&self) -> bool {
        matches!(self.verdict, Verdict::Unsat | Verdict::Vacuous)
    }

    /// Whether it is a pass of a release that could give false ones.
    pub fn is_outdated(&self) -> bool {
        self.found_nothing() && self.line["sweep"]["revision"].as_u64().unwrap_or(1) < REVISION
    }

    pub fn is_certified(&self) -> bool {
        self.line["certified"] == true
    }

    /// The scope in words. A record of revision 1 has only its numbers.
    pub fn bounds(&self) -> String {
        match self.line["bounds"].as_array() {
            Some(bounds) => bounds.iter().filter_map(Value::as_str).map(printable).join(", "),
            None => {
                let numbers = self.line["scope"].as_object().into_iter().flatten();
                numbers.filter_map(|(name, size)| Some(printable(&format!("{} {name}", size.as_i64()?)))).join(", ")
            }
        }
    }

    /// Each with its place.
    pub fn doubts(&self) -> Vec<String> {
        let doubts = self.line["doubts"].as_array().into_iter().flatten();
        let words = |doubt: &Value| Some(format!("{} ({})", doubt["message"].as_str()?, doubt["place"].as_str()?));
        let outdated = "this is from a release that could give false passes: run the sweep again";
        let doubts = doubts.filter_map(words).map(|words| printable(&words));
        doubts.chain(self.is_outdated().then(|| outdated.to_owned())).collect()
    }

    /// The verdict, with all that qualifies it.
    pub fn full_words(&self) -> String {
        let is_proved = self.verdict == Verdict::Unsat && self.line["proved"] == true;
        let qualities = [
            (is_proved, " (proved)"),
            (self.is_certified(), " (certified)"),
            (!self.doubts().is_empty(), " (with doubts)"),
        ];
        let qualities = qualities.into_iter().filter(|(holds, _)| *holds).map(|(_, words)| words);
        [self.words()].into_iter().chain(qualities).collect()
    }

    /// With `*` if it has doubts.
    pub fn full_mark(&self) -> String {
        format!("{}{}", self.mark(), if self.doubts().is_empty() { "" } else { "*" })
    }

    pub fn words(&self) -> &'static str {
        match (self.verdict, self.line["kind"] == "run") {
            (Verdict::Sat, true) => "instance",
            (Verdict::Sat, false) => "counterexample",
            (Verdict::Unsat, true) => "no instance",
            (Verdict::Unsat, false) => "no counterexample",
            (Verdict::Vacuous, _) => "vacuous",
            (Verdict::Timeout, _) => "timed out",
            (Verdict::Error, _) => "error",
        }
    }

    pub fn mark(&self) -> char {
        match self.verdict {
            Verdict::Vacuous => '∅',
            Verdict::Timeout => '?',
            Verdict::Error => '!',
            decided if (decided == Verdict::Sat) == (self.line["kind"] == "run") => '✓',
            _ => '✗',
        }
    }

    pub fn duration(&self) -> String {
        crate::report::text::duration(std::time::Duration::from_secs_f64(self.milliseconds / 1000.0))
    }
}
