//! The time of each stage at a small and a large scope, and the growth of a trace's encoding.
//!
//! Invariant: a benchmark times one stage alone; the stages before it make its input.

use divan::Bencher;
use invar::internals::alloy::{self, LowerOptions, Lowered, Model, Scopes};
use invar::internals::halt::Stop;
use invar::internals::relational::{self, Problem, Switches, skolemize};
use invar::internals::sat::{Backend, Recorder};
use invar::internals::temporal::{LassoSearch, System};
use std::fmt;
use std::path::Path;

/// As in the command itself.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

#[derive(Clone, Copy)]
struct Source {
    name: &'static str,
    text: &'static str,
}

/// The first command of a model, under a scope spec.
#[derive(Clone, Copy)]
struct Case(Source, &'static str);

const FOLDERS: Source = Source { name: "folders", text: include_str!("models/folders.als") };
const TOKEN_RING: Source = Source { name: "token_ring", text: include_str!("models/token_ring.als") };
const REGISTER_RESET: Source = Source { name: "register_reset", text: include_str!("../models/register_reset.als") };

const CASES: [Case; 4] =
    [Case(FOLDERS, "all=4"), Case(FOLDERS, "all=10"), Case(TOKEN_RING, "Node=2"), Case(TOKEN_RING, "Node=6")];
const STEPS: [usize; 4] = [10, 25, 50, 100];

impl fmt::Display for Source {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(self.name)
    }
}

impl fmt::Display for Case {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{} {}", self.0, self.1)
    }
}

impl Source {
    fn load(self) -> Model {
        alloy::load(Path::new(self.name), self.text, alloy::Library::Mentioned, &|_| None)
            .model
            .expect("the model loads")
    }
}

fn lowered<'a>(model: &'a Model, scope: &str) -> Lowered<'a> {
    let command = &model.commands[0];
    let link = &command.links[0];
    let scopes =
        Scopes::of_link(model, link, &[scope.parse().unwrap()], Default::default()).unwrap().next().unwrap().unwrap();
    let mut lowered = alloy::lower(model, command, link, scopes, LowerOptions::default(), Default::default()).unwrap();
    lowered.witnesses = skolemize(&mut lowered.problem).unwrap();
    lowered
}

fn translated(problem: &mut Problem) -> System {
    relational::translate(problem, Switches::ALL, &Stop::default()).unwrap().system
}

/// Translates, unrolls and encodes without solving, and counts the clauses.
fn clauses(problem: &mut Problem, steps: usize) -> usize {
    let system = translated(problem);
    let mut search = LassoSearch::new(&system, Box::new(Recorder::default()), &Stop::default()).unwrap();
    while search.length() < steps {
        search.grow().unwrap();
    }
    search.size().clauses
}

fn ring_of_four() -> Problem {
    lowered(&TOKEN_RING.load(), "Node=4").problem
}

/// Parsing and resolving, which no scope affects.
#[divan::bench(args = [FOLDERS, TOKEN_RING, REGISTER_RESET])]
fn load(source: Source) -> Model {
    source.load()
}

#[divan::bench(args = CASES)]
fn lower(bencher: Bencher, Case(source, scope): Case) {
    let model = source.load();
    bencher.bench_local(|| lowered(&model, scope));
}

#[divan::bench(args = CASES)]
fn translate(bencher: Bencher, Case(source, scope): Case) {
    let problem = lowered(&source.load(), scope).problem;
    bencher.with_inputs(|| problem.clone()).bench_local_refs(translated);
}

/// Encoding is part of this stage, since clauses are made as the search needs them.
#[divan::bench(args = CASES, sample_count = 10)]
fn solve(bencher: Bencher, Case(source, scope): Case) {
    let (model, stop) = (source.load(), Stop::default());
    let mut lowered = lowered(&model, scope);
    let most = lowered.scopes.steps.and_then(|steps| steps.most).unwrap_or(1) as usize;
    let system = translated(&mut lowered.problem);
    bencher.bench_local(|| {
        let mut search = LassoSearch::new(&system, Backend::Varisat.start(&stop), &stop).unwrap();
        assert_eq!(search.shortest(1, most, &drop).unwrap(), None, "the check holds");
    });
}

#[divan::bench(args = STEPS)]
fn translate_steps(bencher: Bencher, steps: usize) {
    let problem = ring_of_four();
    bencher.with_inputs(|| problem.clone()).bench_local_refs(|problem| clauses(problem, steps));
}

fn main() {
    divan::main();
    // Standard output is divan's, and test runners parse its listing.
    eprintln!("steps  clauses  per step");
    for steps in STEPS {
        let clauses = clauses(&mut ring_of_four(), steps);
        eprintln!("{steps:5}  {clauses:7}  {:8}", clauses / steps);
    }
}
