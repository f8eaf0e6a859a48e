//! Counts what each change did to the verdicts, and gathers the failures.
//!
//! Invariant: a comparison that was not made is counted with its reason, never as an agreement.

use crate::verdict::Verdicts;
use std::collections::BTreeMap;
use std::path::Path;
use tempfile::TempDir;

/// Why a change was not tried: it might have changed what the model means.
#[derive(Clone, Copy)]
pub struct Declined(pub &'static str);

#[derive(Default)]
struct Row {
    transformed: usize,
    declined: BTreeMap<&'static str, usize>,
    agreed: usize,
    undecided: usize,
    failed: usize,
}

#[derive(Default)]
pub struct Tally {
    rows: BTreeMap<String, Row>,
    failures: Vec<String>,
}

/// The row for the models as they are written.
pub const ORIGINAL: &str = "(original)";

impl Tally {
    fn row(&mut self, change: &str) -> &mut Row {
        self.rows.entry(change.to_owned()).or_default()
    }

    fn fail(&mut self, model: &Path, change: &str, fault: &str) {
        self.row(change).failed += 1;
        self.failures.push(format!("{}, {change}: {fault}", model.display()));
    }

    pub fn decline(&mut self, change: &str, Declined(reason): Declined) {
        *self.row(change).declined.entry(reason).or_default() += 1;
    }

    /// Counts the answers to the model as it is written, and keeps those that are decided.
    pub fn decided(&mut self, model: &Path, answers: Result<Verdicts, String>) -> Verdicts {
        let Ok(mut verdicts) = answers.map_err(|crash| self.fail(model, ORIGINAL, &crash)) else {
            return Verdicts::default();
        };
        let count = verdicts.by_command.len();
        if count == 0 {
            self.decline(
                ORIGINAL,
                Declined(if verdicts.timed_out { "it loads too slowly" } else { "it does not load" }),
            );
        }
        verdicts.by_command.retain(|_, verdict| verdict.is_decided());
        verdicts.is_partial = verdicts.by_command.len() < count;
        self.row(ORIGINAL).undecided += count - verdicts.by_command.len();
        verdicts
    }

    /// Keeps the folder with the changed files if they show a fault.
    pub fn compare(
        &mut self,
        model: &Path,
        change: &str,
        before: &Verdicts,
        after: Result<Verdicts, String>,
        folder: Option<TempDir>,
    ) {
        self.row(change).transformed += 1;
        let faults = after.map_or_else(|crash| vec![crash], |after| self.differences(change, before, &after));
        if !faults.is_empty() {
            let kept = folder.map_or(String::new(), |folder| format!("\nkept in {}", folder.keep().display()));
            self.fail(model, change, &(faults.join("\n") + &kept));
        }
    }

    fn differences(&mut self, change: &str, before: &Verdicts, after: &Verdicts) -> Vec<String> {
        let row = self.row(change);
        let mut faults = Vec::new();
        for (command, old) in &before.by_command {
            match after.by_command.get(command) {
                None if after.timed_out => row.undecided += 1,
                None => return vec![format!("command {command} has no answer\n{}", after.diagnostics)],
                Some(new) if !new.is_decided() => row.undecided += 1,
                Some(new) => match new.difference(old) {
                    Some(difference) => faults.push(format!("command {command} {difference}")),
                    None => row.agreed += 1,
                },
            }
        }
        faults
    }

    /// Prints the counts, and fails if any verdict changed.
    pub fn conclude(self) {
        println!("{:28} transformed declined | commands agreed undecided | models failed", "");
        for (change, Row { transformed, declined, agreed, undecided, failed }) in &self.rows {
            let total: usize = declined.values().sum();
            println!("{change:28} {transformed:11} {total:8} | {agreed:15} {undecided:9} | {failed:13}");
            for (reason, count) in declined {
                println!("    {count} declined: {reason}");
            }
        }
        assert!(self.failures.is_empty(), "\n{}", self.failures.join("\n\n"));
        assert!(self.rows.is_empty() || self.rows.values().any(|row| row.agreed > 0), "nothing was compared");
    }
}
