//! Models that carry their own answers: those under `tests/cases`, and the samples under `models`.
//!
//! | Folder | What a file says |
//! |---|---|
//! | `semantics` | `expect` is the verdict of the Alloy Analyzer, whose integers wrap |
//! | `improved` | `expect` is the verdict where invar departs from the Analyzer on purpose |
//! | `counts` | `-- instances: N` stands before each command |
//! | `renaming` | `-- up to renaming: N` stands before each command |
//! | `rejected` | Nothing: it is bad input |
//!
//! Invariant: answers are read from the text of a file, never through invar's own parser.

use crate::harness::{Run, command_in, entries, in_package};
use regex_lite::Regex;
use serde_json::Value;
use std::path::{Path, PathBuf};

fn is_model(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension == "als" || extension == "md")
}

/// Subfolders hold only the modules that cases open.
fn cases(suite: &str) -> Vec<PathBuf> {
    entries(&in_package("tests/cases").join(suite)).into_iter().filter(|path| is_model(path)).collect()
}

fn models_under(folder: &Path) -> Vec<PathBuf> {
    let paths = entries(folder).into_iter();
    let files = paths.flat_map(|path| if path.is_dir() { models_under(&path) } else { vec![path] });
    files.filter(|path| is_model(path) && !path.ends_with("README.md")).collect()
}

fn exec(path: &Path, flags: &[&str]) -> Run {
    let arguments = [&["exec", path.to_str().unwrap(), "-t", "json"], flags].concat();
    command_in(&in_package(""), &arguments).output().unwrap().into()
}

fn captures(pattern: &str, text: &str) -> Vec<String> {
    Regex::new(pattern).unwrap().captures_iter(text).map(|found| found[1].to_owned()).collect()
}

fn expected_outcomes(path: &Path) -> Vec<&'static str> {
    let text = std::fs::read_to_string(path).unwrap();
    let strings_and_comments = Regex::new(r#"(?s)"(?:\\.|[^"\\\n])*"|/\*.*?\*/|(?://|--)[^\n]*"#).unwrap();
    let digits = captures(r"\bexpect ([01])\b", &strings_and_comments.replace_all(&text, ""));
    digits.iter().map(|digit| if digit == "1" { "sat" } else { "unsat" }).collect()
}

/// Reports every file with a fault, so that one does not hide the rest.
#[track_caller]
fn judge_all(paths: &[PathBuf], fault: impl Fn(&Path) -> Option<String>) {
    assert!(!paths.is_empty(), "there are no files to judge");
    let faults: Vec<String> =
        paths.iter().filter_map(|path| Some(format!("{}: {}", path.display(), fault(path)?))).collect();
    assert!(faults.is_empty(), "\n{}", faults.join("\n"));
}

fn wrong_column<T: Into<Value>>(run: &Run, key: &str, expected: Vec<T>) -> Option<String> {
    let (found, expected) = (Value::from(run.column(key)), Value::from(expected));
    let is_right = found == expected && run.status == Some(0);
    (!is_right).then(|| format!("status {:?}, {found} in place of {expected}\n{}", run.status, run.stderr))
}

#[test]
fn verdicts_are_the_analyzers_when_integers_wrap() {
    judge_all(&cases("semantics"), |path| {
        wrong_column(&exec(path, &["--integers", "wrap", "--allow-vacuous"]), "outcome", expected_outcomes(path))
    });
}

#[test]
fn verdicts_depart_from_the_analyzers_where_they_should() {
    judge_all(&cases("improved"), |path| {
        wrong_column(&exec(path, &["--allow-vacuous"]), "outcome", expected_outcomes(path))
    });
}

fn judge_counts(suite: &str, comment: &str, flags: &[&str]) {
    judge_all(&cases(suite), |path| {
        let counts = captures(&format!(r"-- {comment}: (\d+)"), &std::fs::read_to_string(path).unwrap());
        let counts: Vec<u64> = counts.iter().map(|count| count.parse().unwrap()).collect();
        wrong_column(&exec(path, flags), "count", counts)
    });
}

#[test]
fn instances_are_counted_exactly() {
    judge_counts("counts", "instances", &["--count", "--no-symmetry", "--integers", "wrap"]);
}

#[test]
fn instances_are_counted_up_to_renaming() {
    judge_counts("renaming", "up to renaming", &["--count"]);
}

#[test]
fn bad_models_are_refused_at_a_place() {
    let place = Regex::new(r"\.als:\d+:\d+").unwrap();
    judge_all(&cases("rejected"), |path| {
        let run = exec(path, &[]);
        (run.status != Some(2) || !place.is_match(&run.stderr)).then(|| format!("{run:?}"))
    });
}

#[test]
fn sample_models_expect_every_verdict_and_draw_no_warning() {
    judge_all(&models_under(&in_package("models")), |path| {
        let run = exec(path, &[]);
        let is_quiet = run.stderr.lines().all(|line| line.ends_with(" as hoped"));
        wrong_column(&run, "outcome", expected_outcomes(path)).or((!is_quiet).then_some(run.stderr))
    });
}

#[test]
fn what_holds_in_the_sample_protocols_is_proved() {
    judge_all(&models_under(&in_package("models/protocols")), |path| {
        let lines = exec(path, &["--prove"]).lines();
        // A command that is named for its bound holds only within it.
        let hoped = lines.iter().filter(|line| line["name"] != "noDeadlockInTwoStates");
        hoped
            .into_iter()
            .find(|line| line["ok"] != true || line["proved"] != (line["outcome"] == "unsat"))
            .map(Value::to_string)
    });
}

/// A config is named after its spec, and its first line lists what is violated.
#[test]
fn sample_specs_break_what_their_configs_say_and_the_rest_is_proved() {
    let configs: Vec<PathBuf> =
        entries(&in_package("models/tla")).into_iter().filter(|path| path.extension().unwrap() == "cfg").collect();
    judge_all(&configs, |config| {
        let spec = config.with_extension("").with_extension("tla");
        let expected =
            captures(r"Violated: (.*)", &std::fs::read_to_string(config).unwrap()).concat().replace("none", "");
        [&[][..], &["--steps", "10"]].into_iter().find_map(|flags| {
            let run = exec(&spec, &[&["--config", config.to_str().unwrap()], flags].concat());
            let (found, held): (Vec<Value>, Vec<Value>) =
                run.lines().into_iter().partition(|line| line["outcome"] == "sat");
            let violated: Vec<&str> = found.iter().map(|line| line["name"].as_str().unwrap()).collect();
            let is_right = !held.is_empty()
                && violated.join(" ") == expected
                && held.iter().all(|line| line["ok"] == true && line["proved"] == flags.is_empty());
            (!is_right).then(|| format!("{run:?}"))
        })
    });
}
