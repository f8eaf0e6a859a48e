//! Lets a census of a TLA+ spec's states take turns with the solvers, on their core.
//!
//! Invariant: the census runs only if the choice of solver is left to invar, and either answer is a shortest one.

use super::Job;
use super::command::timed;
use super::portfolio::SolverChoice;
use super::tla_search::{Search, Verdict};
use crate::answer::Stats;
use crate::checkpoint::uninterrupted;
use crate::halt::{Halt, Stop};
use crate::tla::{Census, Count, Task};
use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};

/// The solvers settle most commands in less than this.
const HEAD_START: Duration = Duration::from_millis(20);
/// The census always gets this share of the solvers' time, since a violation may be near.
const LEAST_SHARE: f64 = 0.125;
/// It gets up to this share while it is expected to end within `REACH` times their time.
const MOST_SHARE: f64 = 2.0;
const REACH: f64 = 6.0;

struct Rival<'a> {
    census: Census<'a>,
    count: Option<Count>,
    began: Instant,
    spent: Duration,
    progress: &'a (dyn Fn(usize) + Sync),
}

impl Rival<'_> {
    fn take_turn(&mut self, decided: &Stop) {
        let (of_solvers, began) = (self.began.elapsed().saturating_sub(self.spent), Instant::now());
        if of_solvers < HEAD_START || self.count.is_some() {
            return;
        }
        let is_worthwhile = |census: &Census| {
            let share = (self.spent + began.elapsed()).div_duration_f64(of_solvers);
            share < LEAST_SHARE || share * census.outlook() < REACH
        };
        if !is_worthwhile(&self.census) {
            return;
        }
        let limit = of_solvers.mul_f64(MOST_SHARE).saturating_sub(self.spent);
        self.count = uninterrupted(|| self.census.advance(is_worthwhile, self.progress, &decided.child(Some(limit))));
        self.spent += began.elapsed();
        if let Some(Count::Clear(_) | Count::Found(_)) = self.count {
            decided.request();
        }
    }
}

impl Job<'_> {
    /// With no `most`, for any length.
    pub(super) fn settle_beside_census(
        &self,
        task: &mut Task,
        most: Option<usize>,
        stats: &mut Stats,
    ) -> Result<Verdict, Halt> {
        let Some(census) = task.census(most).filter(|_| self.options.solver == SolverChoice::Auto) else {
            return Search::new(*self, task, stats, &|| {}).settle(most);
        };
        let rival =
            Rival { census, count: None, began: Instant::now(), spent: Duration::ZERO, progress: self.progress };
        let rival = Mutex::new(rival);
        let decided = task.stop.child(None);
        let pause = || rival.try_lock().iter_mut().for_each(|rival| rival.take_turn(&decided));
        let progress = |length| {
            (self.progress)(length);
            pause();
        };
        let stop = std::mem::replace(&mut task.stop, decided.clone());
        let settled = Search::new(Job { progress: &progress, ..*self }, task, stats, &pause).settle(most);
        task.stop = stop;
        let Rival { mut census, mut count, .. } = rival.into_inner().unwrap_or_else(PoisonError::into_inner);
        // What is too large to encode may still have few states.
        if let (Err(Halt::Refused(_)), None) = (&settled, &count) {
            count = timed(&mut stats.solve, || census.advance(|_| true, self.progress, &task.stop));
            task.stop.check()?;
        }
        match (settled, count) {
            (Err(Halt::Stopped | Halt::Refused(_)), Some(Count::Clear(start))) => {
                stats.solver = "enumeration";
                Ok(Verdict::Holds(start))
            }
            (Err(Halt::Stopped | Halt::Refused(_)), Some(Count::Found(trail))) => {
                stats.solver = "enumeration";
                let finding = timed(&mut stats.check, || task.confirm(trail, &self.spec.sources))?;
                Ok(Verdict::Violated(Box::new(finding.expect("a listing cuts no recursion short"))))
            }
            (settled, _) => settled,
        }
    }
}
