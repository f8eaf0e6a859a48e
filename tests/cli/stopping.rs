//! Commands that end undecided: by a timeout, a signal or a reader that has gone.
//!
//! Invariant: the work could not finish in years, so no test races it.

use crate::harness::{Folder, Run, SOLVERS, exec, exec_json, exec_tla};
use std::io::{BufRead, BufReader};
use std::process::Child;

/// Without symmetry breaking, every refutation of the second command by resolution is vast.
const PIGEONS: &str = "sig Hole {}
    sig Pigeon { hole: Hole }
    run quick {}
    run hopeless { all disj p, q: Pigeon | p.hole != q.hole } for exactly 31 Pigeon, exactly 30 Hole";

const ALL_RELATIONS: &str = "sig A { r: set A }\nrun {} for exactly 10 A";

#[test]
fn a_timeout_stops_every_solver() {
    for solver in SOLVERS {
        let run = exec_json(PIGEONS, &["-c", "hopeless", "--no-symmetry", "--timeout", "0.3", "-s", solver]).exits(3);
        assert_eq!((run.column("outcome"), run.column("ok")), (vec!["timeout".into()], vec![false.into()]));
    }
}

#[test]
fn a_timeout_stops_translation() {
    let model = "sig A { r: set A }
        run { all a, b, c, d, e, f: A | lone (a + b + c + d + e + f).r } for exactly 40 A";
    assert!(exec(model, &["--timeout", "0.1"]).exits(3).stdout.contains("timed out"));
}

#[test]
fn a_count_that_times_out_is_not_given_as_the_count() {
    let line = exec_json(ALL_RELATIONS, &["--count", "--no-symmetry", "--timeout", "0.1"]).exits(3).lines().remove(0);
    assert!(line["outcome"] == "timeout" && line.get("count").is_none(), "{line}");
}

/// Once a line is out, the process is known to be at work and to have its signal handler.
fn spawn_until_first_line(folder: &Folder, flags: &[&str]) -> Child {
    let arguments = [&["exec", "model.als", "-t", "json", "--no-symmetry"], flags].concat();
    let mut child = folder.command(&arguments).spawn().unwrap();
    let mut line = String::new();
    BufReader::with_capacity(1, child.stdout.as_mut().unwrap()).read_line(&mut line).unwrap();
    assert!(line.contains(r#""outcome":"sat""#), "{line}");
    child
}

#[cfg(unix)]
#[test]
fn a_signal_ends_the_command_with_an_answer() {
    let folder = Folder::with_model(PIGEONS);
    for (signal, solver) in itertools::iproduct!(["INT", "TERM"], SOLVERS) {
        let child = spawn_until_first_line(&folder, &["-s", solver, "--jobs", "2"]);
        let kill = format!("kill -{signal} {}", child.id());
        assert!(std::process::Command::new("sh").args(["-c", &kill]).status().unwrap().success());
        let run = Run::from(child.wait_with_output().unwrap()).exits(3).says("1 as hoped, 1 undecided");
        // The signal may come before the second command has begun.
        assert!(run.column("outcome").iter().all(|outcome| outcome == "timeout"), "{run:?}");
    }
}

#[test]
fn a_closed_pipe_ends_an_enumeration_quietly() {
    let folder = Folder::with_model(ALL_RELATIONS);
    let mut child = spawn_until_first_line(&folder, &["-r", "0"]);
    drop(child.stdout.take());
    assert_eq!(Run::from(child.wait_with_output().unwrap()).exits(3).stderr, "");
}

#[test]
fn a_closed_standard_error_changes_nothing() {
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let folder = Folder::with_model("sig A {}\nsig B {}\nrun { no A & B }");
    let output = folder.command(&["exec", "model.als", "-t", "json"]).stderr(writer).output().unwrap();
    assert_eq!(Run::from(output).exits(0).column("outcome"), ["sat"]);
}

#[test]
fn a_timeout_stops_one_large_operation_and_the_loading_of_a_model() {
    exec("sig A { r: A -> A }\nrun { some r } for exactly 300 A", &["--timeout", "0.1"]).exits(3).prints("timed out");
    let macros = (1..12).map(|n| format!("let m{n}[x] = m{0}[x] + m{0}[x.r] + m{0}[r.x]\n", n - 1));
    let uses = "fact { some m11[A] }\n".repeat(10_000);
    let model = format!("sig A {{ r: set A }}\nlet m0[x] = x.r\n{}{uses}", macros.collect::<String>());
    exec(&model, &["--timeout", "0.01"]).exits(3).says("timed out while loading");
    exec(&model, &["--memory", "60"]).exits(2).says("memory limit of 60 MB");
}

#[test]
fn a_check_that_never_ends_hides_no_later_violation() {
    let spec = "VARIABLE x\nInit == x = <<>>\nNext == x' = Append(x, 0)\nEver == Len(x) >= 0\nShort == Len(x) < 2";
    let config = "INIT Init\nNEXT Next\nINVARIANTS Ever Short\nCHECK_DEADLOCK FALSE";
    let run = exec_tla(spec, config, &["-t", "json", "--jobs", "1"]).exits(1).says("`Ever` was left undecided");
    assert_eq!(run.column("outcome"), ["timeout", "sat"]);
}
