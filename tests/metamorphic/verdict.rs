//! Runs the binary, and keeps of each answer what must not depend on how a model is written or solved.
//!
//! Invariant: running out of time or memory is undecided, and a crash is never an answer.

use crate::corpus::setting;
use itertools::Itertools;
use serde_json::Value;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::process::Command;

#[derive(Debug, PartialEq)]
enum Outcome {
    /// The trace is a shortest one.
    Sat {
        states: usize,
    },
    /// Vacuity gets a bounded effort, and may be left open.
    Unsat {
        is_vacuous: Option<bool>,
    },
    Refused(String),
    Undecided,
}

pub struct Verdict {
    outcome: Outcome,
    /// Each as `Name=size`, with no module before the name. Sorted.
    scope: Vec<String>,
}

#[derive(Default)]
pub struct Verdicts {
    /// By the command's index in Alloy and its name in TLA+, as they were before any change.
    pub by_command: BTreeMap<String, Verdict>,
    /// Whether undecided commands have been left out.
    pub is_partial: bool,
    /// Whether a run ended undecided, perhaps before the model was loaded.
    pub timed_out: bool,
    pub diagnostics: String,
}

impl Verdict {
    fn read(line: &Value, original_name: &dyn Fn(&str) -> String) -> Verdict {
        let sizes = line["scope"].as_object().unwrap().iter();
        let scope = sizes.map(|(name, size)| format!("{}={size}", original_name(name.rsplit('/').next().unwrap())));
        let messages = line["messages"].to_string();
        let is_past_a_limit = ["memory", "too large"].iter().any(|limit| messages.contains(limit));
        let outcome = match line["outcome"].as_str().unwrap() {
            "sat" => Outcome::Sat { states: line["instances"][0]["states"].as_array().map_or(0, Vec::len) },
            "unsat" => Outcome::Unsat { is_vacuous: line["vacuous"].as_bool() },
            "error" if !is_past_a_limit => Outcome::Refused(messages),
            _ => Outcome::Undecided,
        };
        Verdict { outcome, scope: scope.sorted().collect() }
    }

    pub fn is_decided(&self) -> bool {
        self.outcome != Outcome::Undecided
    }

    /// How this differs from `old`, if it does.
    pub fn difference(&self, old: &Verdict) -> Option<String> {
        let has_same_outcome = match (&old.outcome, &self.outcome) {
            (Outcome::Refused(_), Outcome::Refused(_)) => true,
            (Outcome::Unsat { is_vacuous: old }, Outcome::Unsat { is_vacuous: new }) => {
                old.is_none() || new.is_none() || old == new
            }
            (old, new) => old == new,
        };
        let describe = |own: &Verdict, other: &Verdict| {
            format!("{:?} {}", own.outcome, own.scope.iter().filter(|size| !other.scope.contains(size)).join(" "))
        };
        (!has_same_outcome || self.scope != old.scope)
            .then(|| format!("was {}, and is {}", describe(old, self), describe(self, old)))
    }
}

/// One model, and the way from its answers back to the model that it was made from.
pub struct Subject<'a> {
    pub path: &'a Path,
    pub flags: Vec<&'a str>,
    pub original_command: &'a dyn Fn(&Value) -> String,
    pub original_name: &'a dyn Fn(&str) -> String,
}

impl Subject<'_> {
    pub fn answer_original(&self) -> Result<Verdicts, String> {
        let mut verdicts = Verdicts::default();
        self.exec(&[], timeout(), &mut verdicts)?;
        Ok(verdicts)
    }

    /// Answers the commands that `before` decided. `selector` gives what `-c` calls each now.
    pub fn answer_again(&self, before: &Verdicts, selector: impl Fn(&str) -> String) -> Result<Verdicts, String> {
        // More time than the original had, so that few answers are lost to chance.
        let timeout = 3.0 * timeout();
        let mut verdicts = Verdicts::default();
        if before.is_partial {
            for command in before.by_command.keys() {
                self.exec(&["-c", &selector(command)], timeout, &mut verdicts)?;
            }
        } else {
            self.exec(&[], timeout, &mut verdicts)?;
        }
        Ok(verdicts)
    }

    fn exec(&self, selection: &[&str], timeout: f64, verdicts: &mut Verdicts) -> Result<(), String> {
        let mut process = invar();
        process.arg("exec").arg(self.path).args(&self.flags).args(selection);
        process.args(["-t", "json", "--memory", "2000", "--timeout", &timeout.to_string()]);
        if !self.flags.contains(&"--jobs") {
            process.args(["--jobs", "1"]);
        }
        let output = process.output().unwrap();
        verdicts.diagnostics = String::from_utf8(output.stderr).unwrap();
        if !matches!(output.status.code(), Some(0..=3)) {
            return Err(format!("{}\n{}", output.status, verdicts.diagnostics));
        }
        verdicts.timed_out |= output.status.code() == Some(3);
        for line in String::from_utf8(output.stdout).unwrap().lines() {
            let line: Value = serde_json::from_str(line).unwrap();
            verdicts.by_command.insert((self.original_command)(&line), Verdict::read(&line, self.original_name));
        }
        Ok(())
    }
}

pub fn invar() -> Command {
    let mut process = Command::new(setting("INVAR").unwrap_or(PathBuf::from(env!("CARGO_BIN_EXE_invar"))));
    process.env("NO_COLOR", "1");
    process
}

/// Seconds for each command.
fn timeout() -> f64 {
    setting("INVAR_TIMEOUT").unwrap_or(0.25)
}
