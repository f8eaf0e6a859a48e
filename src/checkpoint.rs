//! Ends work in the middle of an operation that has no way to fail, such as making a gate or sorting a matrix.
//!
//! One such operation can take seconds and gigabytes, and they are too many and too hot to return a `Result`
//! each. So a [`checkpoint`] unwinds to the nearest [`interruptible`], as rust-analyzer cancels a query.
//!
//! Invariant: a checkpoint stands only where what outlives the work is whole, and never under a foreign frame.

use crate::halt::{Halt, Stop};
use std::cell::{Cell, RefCell};
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};

/// Checkpoints are some nanoseconds apart, and a look at the clock takes as long as ten.
const CHECKPOINTS_PER_LOOK: u32 = 4096;

thread_local! {
    static COUNTDOWN: Cell<u32> = const { Cell::new(CHECKPOINTS_PER_LOOK) };
    static WATCHED: RefCell<Option<Stop>> = const { RefCell::new(None) };
}

struct Interruption;

#[inline]
pub fn checkpoint() {
    match COUNTDOWN.get().checked_sub(1) {
        Some(left) => COUNTDOWN.set(left),
        None => look(),
    }
}

#[cold]
fn look() {
    COUNTDOWN.set(CHECKPOINTS_PER_LOOK);
    let is_due = WATCHED.with_borrow(|stop| stop.as_ref().is_some_and(Stop::is_due));
    if is_due && cfg!(panic = "unwind") && !std::thread::panicking() {
        resume_unwind(Box::new(Interruption));
    }
}

/// Runs `work`, and ends it with [`Halt::Stopped`] at a checkpoint of this thread once `stop` is due.
pub fn interruptible<T>(stop: &Stop, work: impl FnOnce() -> Result<T, Halt>) -> Result<T, Halt> {
    let outer = WATCHED.replace(Some(stop.clone()));
    let ended = catch_unwind(AssertUnwindSafe(work));
    WATCHED.set(outer);
    ended.unwrap_or_else(|cause| if cause.is::<Interruption>() { Err(Halt::Stopped) } else { resume_unwind(cause) })
}

/// For work whose state is used again after a stop: no checkpoint ends it.
pub fn uninterrupted<T>(work: impl FnOnce() -> T) -> T {
    interruptible(&Stop::default(), || Ok(work())).expect("a new stop is never due")
}

#[cfg(test)]
mod tests {
    use super::*;

    fn pass_many() -> Result<(), Halt> {
        (0..=CHECKPOINTS_PER_LOOK).for_each(|_| checkpoint());
        Ok(())
    }

    #[test]
    fn only_the_work_whose_stop_is_due_is_ended() {
        let outer = Stop::default();
        let inner = outer.child(None);
        inner.request();
        let ended = interruptible(&outer, || {
            assert_eq!(interruptible(&inner, pass_many), Err(Halt::Stopped));
            pass_many()
        });
        assert_eq!(ended, Ok(()));
    }

    #[test]
    fn a_panic_stays_one() {
        let panicking = || interruptible::<()>(&Stop::default(), || resume_unwind(Box::new("a fault")));
        assert!(catch_unwind(panicking).is_err());
    }
}
