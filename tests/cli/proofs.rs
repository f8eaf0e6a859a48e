//! `--prove`, `1.. steps` and `-t aiger`.
//!
//! Invariant: each model's shortest counterexample, if it has one, can be counted by hand.

use crate::harness::{exec, exec_json, exec_tla, tla_folder};

const DIAL: &str = "open util/ordering[Mark]
    sig Mark {} one sig Dial { var at: Mark }
    fact { Dial.at = first and always Dial.at' in Dial.at + Dial.at.next }
    check { always Dial.at != last } for 12 Mark";

#[test]
fn a_counterexample_beyond_the_bound_is_found() {
    assert_eq!(exec_json(DIAL, &[]).exits(0).column("proved"), [false]);
    let line = exec_json(DIAL, &["--prove"]).exits(1).lines().remove(0);
    assert_eq!((line["instances"][0]["states"].as_array().unwrap().len(), &line["proved"]), (12, &false.into()));
}

#[test]
fn in_alloy_a_dead_end_is_no_counterexample_and_no_trace_is_vacuous() {
    let model = "var sig Bad {} fact { no Bad and always (some Bad implies after some none) } check { always no Bad } for 1.. steps";
    exec(model, &[]).exits(0).prints("proved");
    let line = exec_json(format!("{model} fact {{ eventually some Bad }}"), &[]).exits(1).lines().remove(0);
    assert_eq!((&line["proved"], &line["vacuous"]), (&true.into(), &true.into()));
}

#[test]
fn unbounded_traces_cannot_be_counted() {
    exec(DIAL, &["--prove", "--count"]).exits(2).says("model.als:4:").says("`--steps 20`");
}

const COUNTER: &str =
    "VARIABLE n\nCONSTANT Top\nInit == n = 0\nNext == n # Top /\\ n' = n + 1\nSmall == n < 60\nSigned == n >= 0";

fn config(top: i32, invariant: &str) -> String {
    format!("CONSTANT Top = {top} INIT Init NEXT Next INVARIANT {invariant} CHECK_DEADLOCK FALSE")
}

#[test]
fn in_tla_any_finite_path_to_a_bad_state_is_a_violation() {
    for flags in [&[][..], &["--solver", "varisat"], &["--prove"], &["--prove", "--steps", "5"]] {
        exec_tla(COUNTER, &config(59, "Small"), flags).exits(0).prints("proved");
        exec_tla(COUNTER, &config(60, "Small"), flags).exits(1).prints("in 61 states");
    }
}

#[test]
fn in_tla_only_a_written_bound_is_one() {
    for flags in [["--steps", "10"], ["--scope", "steps=10"]] {
        exec_tla(COUNTER, &config(60, "Small"), &flags).exits(0).prints("no violation within 10 states");
        let run = exec_tla(COUNTER, &config(3, "Small"), &[&flags[..], &["-t", "json"]].concat()).exits(0);
        assert_eq!(run.column("proved"), [false]);
    }
}

#[test]
fn a_spec_with_no_end_of_states_is_refuted_at_any_depth() {
    let log = r"VARIABLE log
        Next == \E entry \in 1..9 : log' = Append(log, entry)
        Spec == log = <<>> /\ [][Next]_log
        Short == Len(log) < 25";
    exec_tla(log, "SPECIFICATION Spec INVARIANT Short", &["-c", "0"]).exits(1).prints("in 26 states");
    let counter = r"VARIABLE n
        Next == n' = n + 1 \/ (n = 20 /\ n' = 0)
        Spec == n = 0 /\ [][Next]_n /\ WF_n(Next)
        Escapes == <>(n = 30)";
    exec_tla(counter, "SPECIFICATION Spec PROPERTY Escapes", &["-c", "0"]).exits(1).prints("in 21 states");
}

#[test]
fn a_spec_with_no_end_of_states_is_undecided_where_a_limit_stops_the_search() {
    let doubling = "VARIABLE n\nInit == n = 1\nNext == n' = 2 * n\nSigned == n > 0";
    for flags in [&[][..], &["--solver", "varisat"], &["--prove"]] {
        let run =
            exec_tla(doubling, "INIT Init NEXT Next INVARIANT Signed", &[&["-c", "0", "-t", "json"], flags].concat());
        let line = run.exits(3).says("`n` still takes new values").says("beyond ±2^62").lines().remove(0);
        assert_eq!(line["proved"], false);
        assert!((10..=62).contains(&line["no_trace_up_to"].as_u64().unwrap()), "{line}");
    }
}

#[test]
fn a_long_trace_minds_the_memory_limit() {
    let model = "var lone sig A {} run {} for 1 but exactly 2000000000 steps";
    exec(model, &["--memory", "100"]).exits(2).says("memory limit of 100 MB");
}

#[test]
fn aiger_has_one_output_and_a_header_that_adds_up() {
    let output =
        tla_folder(COUNTER, &config(5, "Small")).command(&["exec", "Spec.tla", "-t", "aiger"]).output().unwrap();
    let header = String::from_utf8_lossy(&output.stdout).lines().next().unwrap().to_owned();
    let counts: Vec<usize> =
        header.strip_prefix("aig ").unwrap().split(' ').map(|count| count.parse().unwrap()).collect();
    assert_eq!((output.status.code(), counts[0], counts[3]), (Some(0), counts[1] + counts[2] + counts[4], 1));
}
