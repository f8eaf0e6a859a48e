//! Asks whether a TLA+ check passed for want of a behaviour to check.
//!
//! Invariant: each question gets a bounded time, and a cause is given only once it has been shown.

use super::Job;
use super::tla_search::{Search, Verdict};
use crate::answer::{Answer, Doubt, DoubtKind, Kind, Stats};
use crate::checkpoint::interruptible;
use crate::halt::Halt;
use crate::tla::{Fairness, Start, Task};
use std::time::Duration;

/// A search for a fair behaviour gets this long, or as long as the check took.
const LEAST_TIME: Duration = Duration::from_secs(2);

impl Job<'_> {
    /// For a task that holds within `most` states, which `took` this long to show.
    pub(super) fn examine_tla(
        &self,
        task: &Task,
        start: Start,
        most: Option<usize>,
        took: Duration,
        answer: &mut Answer,
    ) -> Result<(), Halt> {
        if let Some(note) = task.explain_start(start) {
            answer.vacuous = Some(true);
            answer.diagnostics.push(note);
            return Ok(());
        }
        let Some(fairness) = task.fairness() else {
            answer.vacuous = Some(false);
            return Ok(());
        };
        let time = took.max(LEAST_TIME);
        let fits_bound = if most.is_some() { self.has_fair_behaviour(task, fairness, most, time)? } else { None };
        let exists = match fairness.is_satisfiable || fits_bound == Some(true) {
            true => Some(true),
            false => self.has_fair_behaviour(task, fairness, None, time)?,
        };
        answer.vacuous = exists.map(|exists| !exists);
        if exists == Some(false) {
            answer.diagnostics.push(task.explain_unfairness(fairness));
        } else if let (Some(most), Some(false)) = (most, fits_bound) {
            let states = if most == 1 { "state" } else { "states" };
            let message = format!("no fair behaviour fits within {most} {states}, so none was checked");
            answer.doubts.push(Doubt { kind: DoubtKind::Vacuity, message, span: fairness.span });
        }
        Ok(())
    }

    /// `None` if that is not settled in time.
    fn has_fair_behaviour(
        &self,
        task: &Task,
        fairness: &Fairness,
        most: Option<usize>,
        time: Duration,
    ) -> Result<Option<bool>, Halt> {
        let stop = task.stop.child(Some(time));
        let mut fair = task.for_fair_behaviour(fairness, &stop);
        let mut stats = Stats::default();
        let search = Search::new(Job { progress: &drop, ..*self }, &mut fair, &mut stats, &|| {});
        match interruptible(&stop, || search.settle(most)) {
            Ok(Verdict::Violated(finding)) if finding.kind == Kind::Temporal => Ok(Some(true)),
            Ok(Verdict::Holds(_)) => Ok(Some(false)),
            Ok(Verdict::Violated(_)) | Err(Halt::Stopped | Halt::Refused(_)) => Ok(None),
            Err(halt) => Err(halt),
        }
    }
}
