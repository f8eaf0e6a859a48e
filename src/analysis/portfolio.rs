//! Chooses the solvers for one search, and races them.
//!
//! Every search starts on varisat, which is quickest to load and to find an easy instance. If it
//! proves hard, CaDiCaL starts the same search on each idle core, in another style on each. When
//! varisat has had its share of work, its core goes to a style that is left.
//!
//! Invariant: the first answer wins, and the loser is stopped before that is returned.

use super::cores::{Cores, spawn};
use crate::checkpoint::interruptible;
use crate::halt::{Halt, Stop};
use crate::sat::{Backend, Solver, Work, with_work_limit};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::mpsc::{RecvTimeoutError, channel};
use std::time::Duration;

const RIVALS: &[Backend] = &[
    #[cfg(feature = "cadical")]
    Backend::Cadical,
    #[cfg(feature = "cadical")]
    Backend::StableCadical,
];

/// A circuit below this size gets `QUICK_WORK` before any thread starts, since that takes longer than most of them.
const SMALL_CIRCUIT: usize = 5_000;
const QUICK_WORK: u64 = 20_000;
/// How long varisat runs alone, and how often a rival then looks for an idle core.
const HEAD_START: Duration = Duration::from_millis(5);
/// varisat's share when no core is idle, and what it gets on top when one is.
const WORK_ALONE: u64 = 3_000_000;
const WORK_BESIDE_RIVAL: u64 = 30_000_000;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum SolverChoice {
    #[default]
    Auto,
    Only(Backend),
}

impl SolverChoice {
    /// For work that stays with one solver throughout.
    pub fn single(self) -> Backend {
        match self {
            SolverChoice::Auto => Backend::Varisat,
            SolverChoice::Only(backend) => backend,
        }
    }
}

pub trait Search<T>: Fn(Box<dyn Solver>, &Stop) -> Result<T, Halt> + Sync {}
impl<T, F: Fn(Box<dyn Solver>, &Stop) -> Result<T, Halt> + Sync> Search<T> for F {}

/// Returns what the search found, and which solver found it. `gates` is the size of its circuit.
pub fn solve<T: Send>(
    choice: SolverChoice,
    cores: &Cores,
    gates: usize,
    stop: &Stop,
    search: impl Search<T>,
) -> Result<(T, Backend), Halt> {
    if choice != SolverChoice::Auto || RIVALS.is_empty() {
        return Ok((search(choice.single().start(stop), stop)?, choice.single()));
    }
    if cores.total() > 1 && gates < SMALL_CIRCUIT {
        match search(with_work_limit(stop, Work::new(QUICK_WORK)), stop) {
            Err(Halt::Stopped) if !stop.is_due() => {}
            result => return Ok((result?, Backend::Varisat)),
        }
    }
    race(cores, stop, search)
}

fn race<T: Send>(cores: &Cores, stop: &Stop, search: impl Search<T>) -> Result<(T, Backend), Halt> {
    let (decided, work, claimed) = (stop.child(None), Work::new(WORK_ALONE), AtomicUsize::new(0));
    let run = |backend: Backend, solver| {
        let result = interruptible(&decided, || search(solver, &decided));
        if !matches!(result, Err(Halt::Stopped)) {
            decided.request();
        }
        result.map(|found| (found, backend))
    };
    let run_rival = || {
        let place = claimed.fetch_add(1, Ordering::AcqRel);
        let &backend = RIVALS.get(place).ok_or(Halt::Stopped)?;
        work.add(if place + 1 < RIVALS.len() { WORK_BESIDE_RIVAL } else { u64::MAX });
        run(backend, backend.start(&decided))
    };
    std::thread::scope(|scope| {
        let start_rival = |_| {
            let (running, ended) = channel::<()>();
            let wait_and_run = move || {
                while ended.recv_timeout(HEAD_START) == Err(RecvTimeoutError::Timeout) {
                    if let Some(_core) = cores.take() {
                        return run_rival();
                    }
                }
                Err(Halt::Stopped)
            };
            Some((running, spawn(scope, wait_and_run).ok()?))
        };
        let (running, rivals): (Vec<_>, Vec<_>) = (1..cores.total()).take(RIVALS.len()).filter_map(start_rival).unzip();
        let own = match run(Backend::Varisat, with_work_limit(&decided, work.clone())) {
            Err(Halt::Stopped) if !decided.is_due() => run_rival(),
            result => result,
        };
        drop(running);
        let others =
            rivals.into_iter().map(|rival| rival.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)));
        [own]
            .into_iter()
            .chain(others)
            .find(|result| !matches!(result, Err(Halt::Stopped)))
            .unwrap_or(Err(Halt::Stopped))
    })
}
