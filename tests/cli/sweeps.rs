//! `invar sweep` and `invar merge`.
//!
//! Invariant: pigeons fit exactly when there are as many holes, so every verdict is known.

use crate::harness::{Folder, Run, in_package};
use itertools::Itertools;
use serde_json::Value;

const PIGEONS: &str = "sig Hole {}
sig Pigeon { hole: Hole }
run fit { all disj p, q: Pigeon | p.hole != q.hole } for exactly 1 Pigeon, exactly 1 Hole";

const GRID: [&str; 6] = ["sweep", "model.als", "--scope", "Pigeon=1..4", "--scope", "Hole=1..3"];

fn sweep(folder: &Folder, flags: &[&str]) -> Run {
    folder.invar(&[&GRID, flags].concat())
}

fn verdicts(lines: &str) -> Vec<String> {
    let verdict = |line: Value| format!("{} {}", line["sweep"]["point"], line["outcome"]);
    lines.lines().map(|line| verdict(serde_json::from_str(line).unwrap())).collect()
}

#[test]
fn two_axes_make_a_grid() {
    insta::assert_snapshot!(sweep(&Folder::with_model(PIGEONS), &[]).exits(1).stdout, @r"
    run fit in model.als
      Pigeon  Hole →  1  2  3
      1               ✓  ✓  ✓
      2               ✗  ✓  ✓
      3               ✗  ✗  ✓
      4               ✗  ✗  ✗
      (✓ instance, ✗ no instance)
      scope at Pigeon=1 Hole=1: exactly 1 Hole, exactly 1 Pigeon, 4 Int
      scope at Pigeon=4 Hole=3: exactly 3 Hole, exactly 4 Pigeon, 4 Int
    12 points: 6 instance, 6 no instance
    smallest instance found: Pigeon=1 Hole=1
    ");
}

#[test]
fn csv_and_html_keep_names_as_text() {
    let folder = Folder::with_model(PIGEONS).and("<b>.als", PIGEONS);
    let csv = sweep(&folder, &["-t", "csv"]).exits(1).stdout;
    assert!(
        csv.starts_with(
            "Pigeon,Hole,command,outcome,ok,vacuous,milliseconds,variables,clauses,proved,certified,scope,doubts\n1,1,fit,sat,true,false,"
        ),
        "{csv}"
    );
    let page = folder
        .invar(&["sweep", "<b>.als", "--scope", "Hole=1..2", "-t", "html"])
        .exits(0)
        .prints("&lt;b&gt;.als")
        .stdout;
    assert!(!page.contains("<b>") && page.matches("<circle").count() == 2, "{page}");
}

#[test]
fn a_sweep_can_stop_at_the_smallest_instance() {
    let run = Folder::with_model(PIGEONS).invar(&[
        "sweep",
        "model.als",
        "--scope",
        "Pigeon=4",
        "--scope",
        "Hole=1..",
        "--first",
        "-t",
        "json",
    ]);
    assert_eq!(
        run.exits(0).says("smallest instance found: Pigeon=4 Hole=4").column("outcome"),
        ["unsat", "unsat", "unsat", "sat"]
    );
}

#[test]
fn a_budget_says_how_far_the_check_held() {
    let model = "sig Hole {}\nsig Pigeon { hole: Hole }\ncheck { #Pigeon > #Hole implies some disj p, q: Pigeon | p.hole = q.hole }";
    let folder = Folder::with_model(model);
    folder.invar(&["sweep", "model.als", "--scope", "all=1.."]).exits(2).says("`--budget`");
    folder
        .invar(&["sweep", "model.als", "--scope", "all=1..", "--budget", "2", "--no-symmetry"])
        .exits(0)
        .prints("no counterexample at any point up to all=");
}

#[test]
fn a_killed_sweep_resumes_to_the_same_results() {
    let folder = Folder::with_model(PIGEONS);
    // Without symmetry breaking the last point cannot be refuted, so the process is still at work when it is killed.
    let arguments = ["sweep", "model.als", "--scope", "Pigeon=14..15", "--scope", "Hole=14..15", "-o", "out.jsonl"];
    let mut child = folder.command(&arguments).args(["--no-symmetry", "--jobs", "1"]).spawn().unwrap();
    while std::fs::read_to_string(folder.path("out.jsonl")).unwrap_or_default().matches('\n').count() < 2 {
        std::thread::sleep(std::time::Duration::from_millis(10));
    }
    folder.invar(&arguments).exits(2).says("another sweep is writing");
    child.kill().unwrap();
    child.wait().unwrap();
    let kept = folder.read("out.jsonl");
    std::fs::write(folder.path("out.jsonl"), format!("{kept}{}", &kept[..100])).unwrap();
    folder.invar(&arguments).exits(1);
    assert!(folder.read("out.jsonl").starts_with(&kept));
    assert_eq!(
        verdicts(&folder.read("out.jsonl")),
        verdicts(&folder.invar(&[&arguments[..6], &["-t", "json"]].concat()).stdout)
    );
}

#[test]
fn shards_merge_to_the_same_results() {
    let folder = Folder::with_model(PIGEONS);
    for shard in 1..=3 {
        sweep(&folder, &["--shard", &format!("{shard}/3"), "-o", &format!("{shard}.jsonl")]);
    }
    let merged = folder.invar(&["merge", "3.jsonl", "1.jsonl", "2.jsonl", "-t", "json"]).exits(1);
    assert_eq!(verdicts(&merged.stdout), verdicts(&sweep(&folder, &["-t", "json"]).stdout));
    folder.invar(&["merge", "1.jsonl", "3.jsonl"]).exits(3).prints("4 missing").prints("missing: Pigeon=1 Hole=2; ");
    sweep(&folder, &["--integers", "wrap", "-o", "other.jsonl"]);
    folder.invar(&["merge", "1.jsonl", "other.jsonl"]).exits(2).says("different");
    folder.invar(&["merge", "1.jsonl", "-o", "model.als"]).exits(2).says("exists");
}

#[test]
fn no_file_is_overwritten_unasked() {
    let names = ["notes.jsonl", "notes.csv", "line.jsonl"];
    let folder = Folder::with_model(PIGEONS).and(names[0], "mine\n").and(names[1], "mine\n").and(names[2], "mine");
    for name in names {
        sweep(&folder, &["-o", name]).exits(2).says("--force");
        assert_eq!(folder.read(name).trim(), "mine");
        sweep(&folder, &["-o", name, "--force"]).exits(1);
        let written = folder.read(name);
        sweep(&folder, &["-o", name]).exits(1);
        sweep(&folder, &["-o", name, "--integers", "wrap"]).exits(2).says("another model");
        assert_eq!(folder.read(name), written);
    }
    sweep(&folder.and("model.als", format!("{PIGEONS}\nfact {{}}")), &["-o", names[0]]).exits(2).says("another model");
}

#[test]
fn bad_scopes_are_refused_before_any_file_is_made() {
    let folder = Folder::with_model(PIGEONS);
    folder
        .invar(&["sweep", "model.als", "--scope", "Hol=1..2", "-o", "out.jsonl"])
        .exits(2)
        .says("did you mean `Hole`?");
    assert!(!folder.path("out.jsonl").exists());
}

#[test]
fn an_output_never_replaces_an_input() {
    let folder = Folder::with_model(format!("open part\n{PIGEONS}")).and("part.als", "module part");
    for name in ["model.als", "./model.als", "part.als"] {
        sweep(&folder, &["-o", name, "--force"]).exits(2).says("is an input");
    }
    assert_eq!(folder.read("part.als"), "module part");
    sweep(&folder, &["-o", "out.jsonl"]).exits(1);
    folder.invar(&["merge", "out.jsonl", "-t", "csv", "-o", "out.jsonl", "--force"]).exits(2).says("is an input");
    sweep(&folder, &["-o", "-"]).exits(1).prints("12 points");
    assert!(!folder.path("-").exists());
}

#[test]
fn an_axis_that_changes_no_scope_is_refused() {
    let model = "sig A {}\nsig B extends A {}\ncheck { B in A } for 3 A";
    let sweep = |model: &str, flags: &[&str]| {
        Folder::with_model(model).invar(&[&["sweep", "model.als", "--scope"], flags].concat())
    };
    sweep(model, &["all=1..50"]).exits(2).says("changes no scope");
    sweep(model, &["B=3..9"]).exits(2).says("changes no scope");
    sweep(model, &["steps=1..9"]).exits(2).says("no meaning here");
    sweep(model, &["B=3..4", "--scope", "A=3..4"]).exits(0);
    sweep("var sig A {}\ncheck { A in A }", &["steps=1..9", "--prove"]).exits(2).says("changes no scope");
    // The overall number also bounds sequences.
    sweep("one sig A { s: seq A }\ncheck { #A.s < 3 }", &["all=1..3"]).exits(1).prints("found: all=3");
}

#[test]
fn the_summary_claims_only_what_was_tested() {
    let folder = Folder::with_model("sig A {}\nsig B extends A {}\ncheck { #B < 4 } for 3 A");
    let run = folder.invar(&["sweep", "model.als", "--scope", "B=1..5"]).exits(0);
    run.prints("at any point up to B=3\n").prints("less room in its parent than its axis asks for, at B=4; B=5");
    let run = folder.invar(&["sweep", "model.als", "--scope", "A=1..3", "--shard", "1/2"]).exits(0);
    run.prints("at any point of this shard up to A=3");
}

#[test]
fn every_format_carries_bounds_doubts_and_proofs() {
    let model = "var sig A {}\ncheck { always (#A > 1 implies some A) } for 1.. steps";
    for (format, proved) in
        [("text", "(proved)"), ("html", "(proved)"), ("csv", ",true,false,\""), ("json", "\"proved\":true")]
    {
        Folder::with_model(model)
            .invar(&["sweep", "model.als", "--scope", "A=1..2", "-t", format])
            .exits(0)
            .prints(proved)
            .prints("1.. steps")
            .prints("a premise of the assertion never holds");
    }
    Folder::with_model(model).invar(&["sweep", "model.als", "--scope", "A=1..2", "--strict"]).exits(1);
}

fn parsed(lines: &str) -> Vec<Value> {
    lines.lines().map(|line| serde_json::from_str(line).unwrap()).collect_vec()
}

#[test]
fn a_resumed_sweep_certifies_what_was_not_certified() {
    let folder = Folder::with_model(PIGEONS);
    let certified = || parsed(&folder.read("out.jsonl")).iter().filter(|line| line["certified"] == true).count();
    sweep(&folder, &["-o", "out.jsonl"]).exits(1);
    assert_eq!(certified(), 0);
    sweep(&folder, &["-o", "out.jsonl", "--certify"]).exits(1);
    sweep(&folder, &["-o", "out.jsonl"]).exits(1);
    assert_eq!((certified(), folder.read("out.jsonl").lines().count()), (6, 12));
}

/// Each file under `tests/stored` was written by the release that introduced its version, and must never change.
fn stored() -> String {
    std::fs::read_to_string(in_package("tests/stored/sweep-1.jsonl")).unwrap()
}

#[test]
fn a_file_of_version_1_opens_whole() {
    let folder = Folder::with_model("").and("out.jsonl", stored());
    let run = folder.invar(&["merge", "out.jsonl", "-t", "json"]).exits(1).says("run the sweep again");
    assert_eq!(run.lines(), parsed(&stored()));
}

#[test]
fn resuming_the_first_releases_file_answers_its_passes_again() {
    // The first point has an instance, and is stored as a false pass.
    let wrong = stored().replacen(r#""outcome":"sat""#, r#""outcome":"unsat""#, 1);
    let folder = Folder::with_model(PIGEONS).and("out.jsonl", &wrong);

    sweep(&folder, &["-o", "out.jsonl", "--shard", "2/12"]).exits(0);
    assert_eq!(parsed(&folder.read("out.jsonl")), parsed(&wrong), "a pass is kept until it is answered again");

    sweep(&folder, &["-o", "out.jsonl"]).exits(1);
    assert_eq!(verdicts(&folder.read("out.jsonl")), verdicts(&stored()));
    for (now, before) in parsed(&folder.read("out.jsonl")).iter().zip_eq(parsed(&wrong)) {
        assert_eq!(*now == before, before["outcome"] == "sat", "{now}");
    }
}
