//! A line on the terminal that says what a long command is doing.
//!
//! Invariant: nothing is drawn unless standard error is a terminal, and nothing is said of a quick command.

use indicatif::{MultiProgress, ProgressBar, ProgressFinish, ProgressState, ProgressStyle};
use std::io::IsTerminal;
use std::sync::Mutex;
use std::time::{Duration, Instant};

const QUIET_START: Duration = Duration::from_millis(400);

/// Where standard error is no terminal, such as in a log, a line is added at most this often.
const LOG_INTERVAL: Duration = Duration::from_secs(10);

pub struct Progress(Option<MultiProgress>);

pub enum Line {
    /// Cleared when dropped.
    Drawn(ProgressBar),
    Logged {
        title: String,
        began: Instant,
        due: Mutex<Duration>,
    },
}

fn status(title: &str, refuted: u64, time: Duration) -> String {
    match refuted {
        0 => format!("{title}: {} s", time.as_secs()),
        length => format!("{title}: no trace up to {length} states, {} s", time.as_secs()),
    }
}

impl Progress {
    pub fn new() -> Progress {
        Progress(std::io::stderr().is_terminal().then(MultiProgress::new))
    }

    pub fn line(&self, title: String) -> Line {
        let Some(lines) = &self.0 else {
            return Line::Logged { title, began: Instant::now(), due: Mutex::new(LOG_INTERVAL) };
        };
        let describe = move |state: &ProgressState, out: &mut dyn std::fmt::Write| {
            if state.elapsed() >= QUIET_START {
                let _ = out.write_str(&status(&title, state.pos(), state.elapsed()));
            }
        };
        let style = ProgressStyle::with_template("{status}").expect("a valid template").with_key("status", describe);
        let bar = lines.add(ProgressBar::no_length().with_style(style));
        bar.enable_steady_tick(Duration::from_millis(200));
        Line::Drawn(bar)
    }

    /// A bar that fills as `total` points are done.
    pub fn bar(&self, total: usize) -> ProgressBar {
        let style = ProgressStyle::with_template("{bar:30} {pos}/{len} points, {elapsed}").expect("a valid template");
        self.0.as_ref().map_or_else(ProgressBar::hidden, |lines| {
            let bar = lines.add(ProgressBar::new(total as u64).with_style(style).with_finish(ProgressFinish::AndClear));
            bar.enable_steady_tick(QUIET_START);
            bar
        })
    }

    /// Lets `write` use the terminal undisturbed.
    pub fn suspend<T>(&self, write: impl FnOnce() -> T) -> T {
        match &self.0 {
            Some(lines) => lines.suspend(write),
            None => write(),
        }
    }
}

impl Line {
    pub fn refuted(&self, length: usize) {
        match self {
            Line::Drawn(bar) => bar.set_position(length as u64),
            Line::Logged { title, began, due } => {
                if let Ok(mut due) = due.try_lock()
                    && began.elapsed() >= *due
                {
                    *due = began.elapsed() + LOG_INTERVAL;
                    super::terminal::say(&status(title, length as u64, began.elapsed()));
                }
            }
        }
    }
}

impl Drop for Line {
    fn drop(&mut self) {
        if let Line::Drawn(bar) = self {
            bar.finish_and_clear();
        }
    }
}
