//! Checks generated TLA+ specs in ways that must agree. `INVAR_TEST_EFFORT=N` checks N times as many.
//!
//! Invariant: a failure shows the seed and the spec, which is all that it takes to repeat it.

mod expressions;
mod grammar;
mod modelled;
mod specs;

use serde_json::Value;
use specs::Spec;
use std::path::Path;
use std::process::Command;

const STATES: usize = 5;
const OTHER_SOLVER: &str = if cfg!(feature = "cadical") { "cadical" } else { "auto" };

/// The kind of a counterexample and its number of states.
type Verdict = Option<(String, usize)>;

fn seeds(count: u64) -> std::ops::Range<u64> {
    0..count * std::env::var("INVAR_TEST_EFFORT").map_or(1, |effort| effort.parse().unwrap())
}

impl Spec {
    fn write(&self, folder: &Path) {
        std::fs::create_dir_all(folder).unwrap();
        std::fs::write(folder.join("Spec.tla"), &self.module).unwrap();
        std::fs::write(folder.join("Spec.cfg"), &self.config).unwrap();
    }

    fn show(&self, seed: u64) -> String {
        format!("seed {seed}\n{}{}", self.module, self.config)
    }

    fn verdict(&self, seed: u64, flags: &[&str]) -> Verdict {
        let folder = tempfile::tempdir().unwrap();
        self.write(folder.path());
        let binary = std::env::var("INVAR").ok().or(option_env!("CARGO_BIN_EXE_invar").map(str::to_owned)).unwrap();
        let mut command = Command::new(binary);
        let output =
            command.current_dir(&folder).args(["exec", "Spec.tla", "-t", "json"]).args(flags).output().unwrap();
        let errors = String::from_utf8_lossy(&output.stderr);
        assert!(matches!(output.status.code(), Some(0 | 1)), "{flags:?}: {errors}\n{}", self.show(seed));
        let line: Value = serde_json::from_slice(&output.stdout).unwrap();
        let length = line["instances"][0]["states"].as_array().map_or(0, Vec::len);
        (line["outcome"] == "sat").then(|| (line["kind"].as_str().unwrap().to_owned(), length))
    }
}

#[test]
fn an_expression_of_variables_agrees_with_its_table() {
    for seed in seeds(100) {
        let spec = specs::tabled(seed);
        assert_eq!(spec.verdict(seed, &["--steps", "1", "--solver", "varisat"]), None, "{}", spec.show(seed));
    }
}

#[test]
fn both_solvers_and_the_prover_agree() {
    for seed in seeds(50) {
        let (spec, states) = (specs::machine(seed), STATES.to_string());
        let [first, second] =
            ["varisat", OTHER_SOLVER].map(|solver| spec.verdict(seed, &["--steps", &states, "--solver", solver]));
        // An error and a violation may be equally near, and then either is right.
        let length = |verdict: &Verdict| verdict.as_ref().map(|found| found.1);
        assert_eq!(length(&first), length(&second), "{}", spec.show(seed));
        let unbounded = spec.verdict(seed, if seed % 2 == 0 { &["--prove"] } else { &[] });
        assert_eq!(length(&first), length(&unbounded).filter(|&own| own <= STATES), "{}", spec.show(seed));
    }
}

#[test]
fn the_shortest_violation_is_that_of_a_search_of_the_model() {
    let mut violated = 0;
    for seed in seeds(30) {
        let model = modelled::Model::new(seed);
        let spec = model.spec();
        let expected = model.shortest_violation();
        violated += usize::from(expected.is_some());
        let length = |flags: &[&str]| spec.verdict(seed, flags).map(|found| found.1);
        let within_bound = expected.filter(|&states| states <= 8);
        assert_eq!(length(&["--steps", "8", "--solver", "varisat"]), within_bound, "{}", spec.show(seed));
        assert_eq!(length(&[]), expected, "{}", spec.show(seed));
    }
    assert!(violated >= 10, "the specs lack variety: {violated} are violated");
}

#[test]
#[ignore = "writes specs into the folder INVAR_SPECS, for another checker to judge"]
fn write_specs() {
    let folder = std::env::var("INVAR_SPECS").expect("INVAR_SPECS names a folder");
    for seed in seeds(100) {
        specs::machine(seed).write(&Path::new(&folder).join(format!("machine{seed}")));
        modelled::Model::new(seed).spec().write(&Path::new(&folder).join(format!("modelled{seed}")));
        specs::tabled(seed).write(&Path::new(&folder).join(format!("tabled{seed}")));
    }
}
