//! Runs the binary on the files of a generated model.
//!
//! Invariant: a run that panics, or ends with an internal error, fails the test at once and prints the model.

use crate::layout::Layout;
use serde_json::Value;
use std::path::PathBuf;
use tempfile::TempDir;

pub struct Folder {
    path: TempDir,
    /// All that is needed to repeat a failure, but the arguments.
    context: String,
    integers: &'static str,
}

pub struct Run {
    pub status: i32,
    pub stdout: String,
    /// The model, the arguments and the standard error.
    pub context: String,
}

impl Folder {
    pub fn new(seed: u64, layout: &Layout, wraps: bool) -> Folder {
        let path = tempfile::tempdir().unwrap();
        layout.write(path.path());
        Folder { path, context: format!("seed {seed}\n{layout}"), integers: if wraps { "wrap" } else { "exact" } }
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.path.path().join(name)
    }

    /// Runs `exec` or `sweep` on the model.
    pub fn solve(&self, subcommand: &str, flags: &[&str]) -> Run {
        let jobs: &[&str] = if flags.contains(&"--jobs") { &[] } else { &["--jobs", "1"] };
        self.invar(&[&[subcommand, "model.als", "--integers", self.integers], jobs, flags].concat())
    }

    pub fn invar(&self, arguments: &[&str]) -> Run {
        let binary = std::env::var("INVAR").unwrap_or(env!("CARGO_BIN_EXE_invar").to_owned());
        let mut process = std::process::Command::new(binary);
        let output = process
            .current_dir(&self.path)
            .env("NO_COLOR", "1")
            .env_remove("RUST_BACKTRACE")
            .args(arguments)
            .output()
            .unwrap();
        let [stdout, stderr] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        // A random model draws many warnings, and an error comes after them.
        let last_words = &stderr[stderr.floor_char_boundary(stderr.len().saturating_sub(2000))..];
        let context = format!("{}{last_words}\ninvar {}\n", self.context, arguments.join(" "));
        let status = output.status.code().filter(|status| (0..=3).contains(status));
        Run { status: status.unwrap_or_else(|| panic!("{context}{}", output.status)), stdout, context }
    }
}

impl Run {
    /// Requires that every command was answered.
    #[track_caller]
    pub fn decided(self) -> Run {
        assert!(self.status <= 1, "{}status {}", self.context, self.status);
        self
    }

    pub fn lines(&self) -> Vec<Value> {
        self.stdout.lines().map(|line| serde_json::from_str(line).expect(&self.context)).collect()
    }
}
