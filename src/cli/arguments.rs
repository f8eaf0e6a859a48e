//! The arguments of each subcommand, and their meaning as options of the analysis.
//!
//! Invariant: flags that the reference analyzer's `exec` has keep its names.

use super::manual::{EXAMPLES, EXEC_EXAMPLES, SWEEP_EXAMPLES, help};
use crate::alloy::{Integers, LowerOptions, ScopeSpec};
use crate::analysis::{Cores, Options, Reading, Shortcut, SolverChoice, Wanted};
use crate::sat::Backend;
use clap::{Args, Parser, ValueEnum};
use std::num::{NonZeroU32, NonZeroUsize};
use std::path::{Path, PathBuf};
use std::time::Duration;

/// A bounded analyzer for Alloy models and TLA+ specs.
#[derive(Parser)]
#[command(name = "invar", version, after_help = help(EXAMPLES))]
pub struct Arguments {
    #[command(subcommand)]
    pub subcommand: Subcommand,
}

#[derive(clap::Subcommand)]
pub enum Subcommand {
    /// Answer the commands of Alloy models, and the checks of TLA+ specs
    #[command(after_help = help(EXEC_EXAMPLES))]
    Exec(Exec),
    /// Answer one command at every point of a grid of scopes
    #[command(after_help = help(SWEEP_EXAMPLES))]
    Sweep(Sweep),
    /// Join the result files of a sweep's shards, and report the points that are missing
    Merge {
        /// Files of JSON lines that `sweep` wrote
        #[arg(required = true)]
        files: Vec<PathBuf>,
        #[command(flatten)]
        destination: Destination,
    },
    /// Explore a model: evaluate expressions, step through traces, ask for other instances
    Repl(Repl),
    /// Explore a model in a browser
    Serve {
        #[command(flatten)]
        model: Repl,
        /// The port on 127.0.0.1 [default: any free one]
        #[arg(long, default_value_t = 0, hide_default_value = true)]
        port: u16,
        /// Draw with this Alloy theme [default: the .thm file of the model's name]
        #[arg(long, value_name = "FILE")]
        theme: Option<PathBuf>,
        /// Print the address, and open no browser
        #[arg(long)]
        no_open: bool,
    },
    /// List a model's commands, with their indices
    List {
        file: PathBuf,
        /// The TLC config of a TLA+ spec [default: the .cfg file of the spec's name]
        #[arg(long, value_name = "FILE")]
        config: Option<PathBuf>,
    },
    /// Print the completions for a shell
    Completions { shell: clap_complete::Shell },
    /// Print the manual page, or write one for each subcommand into a folder
    Man {
        #[arg(short, long, value_name = "DIR")]
        output: Option<PathBuf>,
    },
    /// Report errors and warnings, without solving
    Lint {
        #[arg(required = true)]
        files: Vec<PathBuf>,
        #[command(flatten)]
        model: Meaning,
    },
    /// Serve an editor, by the Language Server Protocol on standard input and output
    Lsp {
        /// Changes nothing; some editors always pass it
        #[arg(long, hide = true)]
        stdio: bool,
    },
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum Format {
    Text,
    /// One line for each command
    Json,
    /// The Alloy Analyzer's format for instances
    Xml,
    /// A graph for Graphviz
    Dot,
    /// A picture
    Svg,
    /// A page with graphs, tables and a stepper
    Html,
    /// One XML document for a CI server
    Junit,
    /// The clauses, unsolved
    Dimacs,
    /// A trace in the Informal Trace Format
    Itf,
    /// The problem for traces of any length, unsolved, for a hardware model checker
    Aiger,
}

#[derive(Clone, Copy, ValueEnum)]
enum IntegerMode {
    /// Arithmetic never overflows; the bitwidth bounds only what `Int` holds
    Exact,
    /// Two's complement, as in the Alloy Analyzer
    Wrap,
}

#[derive(Clone, Copy, ValueEnum)]
enum SolverName {
    /// varisat, joined by CaDiCaL on a hard command
    Auto,
    Varisat,
    #[cfg(feature = "cadical")]
    Cadical,
}

/// What a model means.
#[derive(Args)]
pub struct Meaning {
    /// How integers behave
    #[arg(long, value_enum, default_value = "exact")]
    integers: IntegerMode,
    /// Let a predicate or function call itself, N levels deep
    #[arg(long, value_name = "N")]
    unrolls: Option<usize>,
    /// The TLC config of a TLA+ spec [default: the .cfg file of the spec's name]
    #[arg(long, value_name = "FILE")]
    config: Option<PathBuf>,
    /// Exit with status 1 on a warning or a doubt
    #[arg(long)]
    strict: bool,
}

/// How to solve.
#[derive(Args)]
pub struct Solving {
    /// The SAT solver
    #[arg(short, long, value_enum, default_value = "auto")]
    solver: SolverName,
    /// How many cores to use [default: all]
    #[arg(long, value_name = "N")]
    jobs: Option<NonZeroUsize>,
    /// Give up on a command after this long
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    timeout: Option<Duration>,
    /// Do not skip the renamings of an instance
    #[arg(long)]
    no_symmetry: bool,
    /// Let a check pass when the facts have no instance
    #[arg(long)]
    allow_vacuous: bool,
    /// The most states of a trace [default: for Alloy the command's own, or 10; for TLA+ any number]
    #[arg(long, value_name = "N")]
    pub steps: Option<NonZeroU32>,
    /// Settle temporal commands for traces of any length
    #[arg(long)]
    prove: bool,
    /// Confirm each "no instance" with a proof checker; this uses varisat alone
    #[arg(long, conflicts_with = "solver")]
    certify: bool,
    /// Refuse a command that takes the process past this much memory [default: 3/4 of the machine's]
    #[arg(long, value_name = "MB")]
    memory: Option<NonZeroUsize>,
    /// Switch a shortcut off, to test it
    #[arg(long, value_enum, hide = true)]
    without: Vec<Shortcut>,
}

#[derive(Args)]
pub struct Exec {
    #[arg(required = true)]
    pub files: Vec<PathBuf>,
    /// Run only the commands with this name, glob or index (from 0)
    #[arg(short, long, value_name = "NAME|GLOB|INDEX")]
    pub command: Option<String>,
    /// Write one file for each command into this folder; - is standard output
    #[arg(short, long, value_name = "DIR")]
    output: Option<PathBuf>,
    /// The form of the results
    #[arg(short = 't', long = "type", value_enum, default_value = "text")]
    pub format: Format,
    /// Draw with this Alloy theme [default: the .thm file of the model's name]
    #[arg(long, value_name = "FILE")]
    pub theme: Option<PathBuf>,
    /// Show up to N instances; 0 shows all
    #[arg(short, long, value_name = "N")]
    repeat: Option<u64>,
    /// Count the instances
    #[arg(long, conflicts_with = "repeat")]
    count: bool,
    /// Show an instance from which no atom or tuple can be removed
    #[arg(long, conflicts_with_all = ["repeat", "count"])]
    minimal: bool,
    /// Where there is no instance, show the fewest facts, declarations and scopes that rule one out
    #[arg(long)]
    explain: bool,
    /// Evaluate an expression in each instance
    #[arg(long, value_name = "EXPR", allow_hyphen_values = true)]
    eval: Vec<String>,
    #[command(flatten)]
    pub settings: Settings,
}

/// What is asked of a model at one scope, and how it is solved.
#[derive(Args)]
pub struct Settings {
    /// Override a scope: Node=3, 'exactly Node=2', Time,State=5, all=4, Int=6 or steps=20
    ///
    /// Ranges, such as Node=1..4, grow together and stop at the first instance.
    #[arg(long, value_name = "SPEC")]
    scope: Vec<ScopeSpec>,
    #[command(flatten)]
    meaning: Meaning,
    #[command(flatten)]
    pub solving: Solving,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum SweepFormat {
    Text,
    /// One line for each point
    Json,
    Csv,
    /// A page with a map of the verdicts and a plot of the times
    Html,
}

/// Where the results of a sweep go.
#[derive(Args)]
pub struct Destination {
    /// The form of the results [default: by the extension of FILE, or text]
    #[arg(short = 't', long = "type", value_enum)]
    format: Option<SweepFormat>,
    /// Write to this file; - is standard output
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Replace the file if it exists
    #[arg(long, requires = "output")]
    pub force: bool,
}

#[derive(Args)]
pub struct Sweep {
    pub file: PathBuf,
    /// The command, by name, glob or index (from 0)
    #[arg(short, long, value_name = "NAME|GLOB|INDEX")]
    pub command: Option<String>,
    /// An axis of the grid: Node=1..4, 'exactly Node=1..4', Time,State=2..6, all=2.., Int=4..6 or steps=5..20
    #[arg(long, value_name = "SPEC", required = true)]
    pub scope: Vec<ScopeSpec>,
    /// Stop at the smallest point that has an instance or a counterexample
    #[arg(long)]
    pub first: bool,
    /// Stop when this much time is spent, and say how far the sweep got
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    pub budget: Option<Duration>,
    /// Take every Nth point, starting with the Kth (from 1)
    #[arg(long, value_name = "K/N", value_parser = shard, default_value = "1/1")]
    pub shard: (usize, usize),
    #[command(flatten)]
    pub destination: Destination,
    #[command(flatten)]
    pub meaning: Meaning,
    #[command(flatten)]
    pub solving: Solving,
}

#[derive(Args)]
pub struct Repl {
    pub file: PathBuf,
    /// Start with this command, by name, glob or index (from 0) [default: the first]
    #[arg(short, long, value_name = "NAME|GLOB|INDEX")]
    pub command: Option<String>,
    #[command(flatten)]
    pub settings: Settings,
}

impl Subcommand {
    /// In bytes.
    pub fn memory_limit(&self) -> Option<usize> {
        let solving = match self {
            Subcommand::Exec(Exec { settings, .. })
            | Subcommand::Repl(Repl { settings, .. })
            | Subcommand::Serve { model: Repl { settings, .. }, .. } => &settings.solving,
            Subcommand::Sweep(sweep) => &sweep.solving,
            _ => return None,
        };
        solving.memory.map(|megabytes| megabytes.get().saturating_mul(1 << 20))
    }
}

impl Format {
    pub fn extension(self) -> &'static str {
        match self {
            Format::Text => "txt",
            Format::Json => "json",
            Format::Xml | Format::Junit => "xml",
            Format::Dot => "dot",
            Format::Svg => "svg",
            Format::Html => "html",
            Format::Dimacs => "cnf",
            Format::Itf => "itf.json",
            Format::Aiger => "aig",
        }
    }

    /// Whether two results cannot follow one another in a file.
    pub fn holds_one(self) -> bool {
        matches!(self, Format::Xml | Format::Svg | Format::Dimacs | Format::Itf | Format::Aiger)
    }

    pub fn is_drawn(self) -> bool {
        matches!(self, Format::Dot | Format::Svg | Format::Html)
    }
}

impl Settings {
    fn reading(&self) -> Reading<'_> {
        Reading { timeout: self.solving.timeout, ..self.meaning.reading() }
    }

    fn options(&self) -> Options {
        self.solving.options(&self.meaning, &self.scope)
    }
}

impl Repl {
    pub fn options(&self) -> Options {
        self.settings.options()
    }

    pub fn reading(&self) -> Reading<'_> {
        Reading { is_interactive: true, ..self.settings.reading() }
    }
}

/// `None` for standard output, which `-` names too.
pub fn output_path(argument: &Option<PathBuf>) -> Option<&Path> {
    argument.as_deref().filter(|path| path.as_os_str() != "-")
}

impl Sweep {
    pub fn reading(&self) -> Reading<'_> {
        Reading { timeout: self.solving.timeout.into_iter().chain(self.budget).min(), ..self.meaning.reading() }
    }
}

impl Destination {
    pub fn output(&self) -> Option<&Path> {
        output_path(&self.output)
    }

    pub fn format(&self) -> SweepFormat {
        let extension = self.output.as_ref().and_then(|path| path.extension()?.to_str());
        self.format.unwrap_or(match extension {
            Some("json" | "jsonl") => SweepFormat::Json,
            Some("csv") => SweepFormat::Csv,
            Some("html") => SweepFormat::Html,
            _ => SweepFormat::Text,
        })
    }
}

fn shard(text: &str) -> Result<(usize, usize), String> {
    let pair = text.split_once('/').and_then(|(own, all)| own.parse().ok().zip(all.parse().ok()));
    pair.filter(|(own, all)| (1..=*all).contains(own))
        .ok_or_else(|| "expected K/N with K from 1 to N, such as 2/8".to_owned())
}

fn seconds(text: &str) -> Result<Duration, String> {
    let time = text.parse().ok().and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    time.filter(|time| !time.is_zero()).ok_or_else(|| "expected a number of seconds above 0".to_owned())
}

impl Meaning {
    pub fn reading(&self) -> Reading<'_> {
        Reading { config: self.config.as_deref(), ..Reading::default() }
    }

    pub fn options(&self) -> Options {
        let integers = match self.integers {
            IntegerMode::Exact => Integers::Exact,
            IntegerMode::Wrap => Integers::Wrap,
        };
        let lower = LowerOptions { integers, unrolls: self.unrolls, ..LowerOptions::default() };
        Options { lower, strict: self.strict, ..Options::default() }
    }
}

impl Solving {
    pub fn cores(&self) -> Cores {
        Cores::at_most(self.jobs)
    }

    pub fn options(&self, meaning: &Meaning, scopes: &[ScopeSpec]) -> Options {
        let steps = self.steps.map(|most| ScopeSpec {
            exactly: false,
            names: vec!["steps".to_owned()],
            sizes: most.get()..=most.get(),
            is_open: false,
        });
        let solver = match self.solver {
            _ if self.certify => SolverChoice::Only(Backend::CheckedVarisat),
            SolverName::Auto => SolverChoice::Auto,
            SolverName::Varisat => SolverChoice::Only(Backend::Varisat),
            #[cfg(feature = "cadical")]
            SolverName::Cadical => SolverChoice::Only(Backend::Cadical),
        };
        Options {
            scopes: scopes.iter().cloned().chain(steps).collect(),
            prove: self.prove,
            solver,
            timeout: self.timeout,
            symmetry: !self.no_symmetry,
            allow_vacuous: self.allow_vacuous,
            without: self.without.clone(),
            ..meaning.options()
        }
    }
}

impl Exec {
    pub fn output(&self) -> Option<&Path> {
        output_path(&self.output)
    }

    pub fn reading(&self) -> Reading<'_> {
        Reading { queries: &self.eval, ..self.settings.reading() }
    }

    pub fn options(&self) -> Options {
        let wanted = match self.repeat {
            _ if self.count => Wanted::Count,
            _ if self.minimal => Wanted::Minimal,
            None | Some(1) => Wanted::One,
            Some(0) => Wanted::Several(u64::MAX),
            Some(most) => Wanted::Several(most),
        };
        Options { wanted, explain: self.explain, ..self.settings.options() }
    }
}
