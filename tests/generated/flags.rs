//! The flags of `exec`, and the other subcommands, on generated models.
//!
//! Invariant: whatever else a flag does, the verdict is the one of brute force.

use crate::case::{Case, has_right_verdict, states};
use crate::models::Recipe;
use crate::seeds;
use itertools::Itertools;
use serde_json::Value;

#[test]
fn no_flag_changes_a_verdict() {
    for seed in seeds(12) {
        let case = Case::new(seed, Recipe::mixed(seed));
        let bitwidth = format!("Int={}", case.scope.bitwidth);
        case.judge(&["--jobs", "3", "--timeout", "600", "--memory", "2000", "--unrolls", "2"], has_right_verdict);
        case.judge(&["--scope", &bitwidth, "-c", "c*", "--allow-vacuous"], |answer, truth| {
            has_right_verdict(answer, truth) && answer["ok"] == (truth.shortest.is_some() == (answer["kind"] == "run"))
        });
        case.judge(&["--strict"], has_right_verdict);
        if case.model.is_temporal && case.scope.fewest_states == 1 {
            case.judge(&["--steps", "1"], |answer, truth| {
                states(answer) == truth.shortest.filter(|&states| states == 1)
            });
        }
        case.judge(&["--certify"], |answer, truth| {
            has_right_verdict(answer, truth) && (answer["certified"] == true) == truth.shortest.is_none()
        });
        case.judge(&["--explain"], |answer, truth| {
            let is_explained = answer["explanations"].is_array() || answer["kind"] == "check";
            has_right_verdict(answer, truth) && (truth.shortest.is_some() || is_explained)
        });
        case.judge(&["--eval", "S0", "--eval", "some f0"], |answer, truth| {
            has_right_verdict(answer, truth) && answer["instances"].as_array().unwrap().iter().all(evaluates_as_shown)
        });
        if case.knows_renamings() {
            check_repeat(&case);
        }
        check_listing(&case);
    }
}

fn evaluates_as_shown(instance: &Value) -> bool {
    instance["states"].as_array().unwrap().iter().enumerate().all(|(time, state)| {
        let shown = |name: &str| state.as_object().unwrap().iter().find(|(key, _)| key.ends_with(name)).unwrap().1;
        let evaluated = |expression: &str| &instance["evaluations"][expression][time];
        let tuples =
            |relation: &Value| relation.as_array().unwrap().iter().map(Value::to_string).sorted().collect_vec();
        tuples(evaluated("S0")) == tuples(shown("S0")) && *evaluated("some f0") == !tuples(shown(".f0")).is_empty()
    })
}

fn check_repeat(case: &Case) {
    const MOST: usize = 3;
    let run = case.folder.solve("exec", &["-t", "json", "-r", &MOST.to_string()]).decided();
    let by_command = run.lines().into_iter().into_group_map_by(|line| line["index"].as_u64().unwrap() as usize);
    for (index, truth) in case.truths.iter().enumerate() {
        let shown = by_command[&index].iter().flat_map(|line| line["instances"].as_array().unwrap());
        let count = shown.count();
        assert_eq!(count, truth.instances.len().min(MOST), "{}command {index}", run.context);
    }
}

fn check_listing(case: &Case) {
    let run = case.folder.invar(&["list", "model.als"]).decided();
    let listed = run.stdout.lines().map(|line| line.split('\t').take(3).join(" ")).collect_vec();
    let kinds = case.commands.iter().map(|command| if command.is_check { "check" } else { "run" });
    let written = kinds.enumerate().map(|(index, kind)| format!("{index} {kind} c{index}")).collect_vec();
    assert_eq!(listed, written, "{}", run.context);
    case.folder.invar(&["lint", "model.als"]).decided();
}

/// The axis is the bitwidth, which every command writes. Its first point is the command as written.
#[test]
fn a_sweep_agrees_with_exec_in_every_format() {
    for seed in seeds(8) {
        let case = Case::new(seed, Recipe::mixed(seed));
        let index = seed as usize % case.commands.len();
        let command = index.to_string();
        let widths = case.scope.bitwidth..=case.scope.bitwidth + 1;
        let axis = format!("Int={}..{}", widths.start(), widths.end());
        let sweep = |flags: &[&str]| case.folder.solve("sweep", &[&["-c", &command, "--scope", &axis], flags].concat());
        let exec = |width| {
            let run = case.folder.solve("exec", &["-c", &command, "-t", "json", "--scope", &format!("Int={width}")]);
            run.decided().lines()[0]["outcome"].as_str().unwrap().to_owned()
        };
        let expected = widths.map(exec).collect_vec();
        let json = sweep(&["-t", "json"]).decided();
        assert_eq!(expected[0], case.truths[index].outcome(), "{}", json.context);
        assert_eq!(json.lines().iter().map(|line| &line["outcome"]).collect_vec(), expected.iter().collect_vec());

        let csv = sweep(&["-t", "csv"]);
        assert_eq!(outcomes_in_csv(&csv.stdout), expected, "{}", csv.context);
        for format in ["text", "html"] {
            let run = sweep(&["-t", format]);
            assert!(run.status == json.status && run.stdout.contains(&format!("c{index}")), "{}", run.context);
        }
        let first = sweep(&["--first", "--budget", "600", "-t", "csv"]).decided();
        let until_an_instance = expected.iter().take_while_inclusive(|outcome| *outcome != "sat").cloned();
        assert_eq!(outcomes_in_csv(&first.stdout), until_an_instance.collect_vec(), "{}", first.context);
        sweep(&["--shard", "1/2", "-o", "first.jsonl"]).decided();
        sweep(&["--shard", "2/2", "-o", "second.jsonl"]).decided();
        let merged = case.folder.invar(&["merge", "second.jsonl", "first.jsonl", "-t", "csv"]).decided();
        assert_eq!(outcomes_in_csv(&merged.stdout), expected, "{}", merged.context);
    }
}

fn outcomes_in_csv(text: &str) -> Vec<String> {
    let mut reader = csv::Reader::from_reader(text.as_bytes());
    let column = reader.headers().unwrap().iter().position(|heading| heading == "outcome").unwrap();
    reader.records().map(|record| record.unwrap()[column].to_owned()).collect()
}
