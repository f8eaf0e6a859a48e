//! TLA+ specs: TLC's rules, errors, and each form of output.
//!
//! Invariant: each spec has one shortest counterexample, or the test asks only for its length.

use crate::harness::{Run, exec_tla, tla_folder};
use serde_json::{Value, json};

const STAIRS: &str = r"VARIABLE n
Init == n = 0
Climb == n < 4 /\ n' = n + 1
Leap == n = 0 /\ n' = 3
Next == Climb \/ Leap
Low == n < 2
Gentle == n' = n + 1
NotTwo == n # 2
NotFour == n # 4
Steady == [][Gentle]_n
Arrives == <>(n = 4)
Spec == Init /\ [][Next]_n
Fair == Spec /\ WF_n(Next)";

/// For each command, its kind and the length of its counterexample.
fn findings(run: &Run) -> Vec<String> {
    let length = |line: &Value| {
        line["instances"][0]["states"]
            .as_array()
            .map_or(line["outcome"].to_string().replace('"', ""), |states| states.len().to_string())
    };
    run.lines().iter().map(|line| format!("{} {}", line["kind"].as_str().unwrap(), length(line))).collect()
}

fn check(body: &str, config: &str) -> Vec<String> {
    findings(&exec_tla(body, config, &["-t", "json"]))
}

#[test]
fn each_check_is_a_command_with_a_shortest_counterexample() {
    assert_eq!(
        check(STAIRS, "SPECIFICATION Spec INVARIANT NotFour PROPERTIES Steady Arrives"),
        ["invariant 3", "action 2", "temporal 1", "deadlock 3"]
    );
    assert_eq!(check(STAIRS, "SPECIFICATION Fair PROPERTY Arrives CHECK_DEADLOCK FALSE"), ["temporal unsat"]);
}

#[test]
fn a_state_beyond_a_constraint_is_checked_and_not_explored() {
    assert_eq!(
        check(STAIRS, "INIT Init NEXT Next CONSTRAINT Low INVARIANTS NotTwo NotFour"),
        ["invariant 3", "invariant unsat", "deadlock unsat"]
    );
    assert_eq!(
        check(STAIRS, "INIT Init NEXT Next ACTION_CONSTRAINT Gentle INVARIANT NotFour"),
        ["invariant 5", "deadlock 5"]
    );
}

#[test]
fn strong_fairness_forces_what_weak_fairness_does_not() {
    let body = r"VARIABLES open, done
Flip == open' = ~open /\ UNCHANGED done
Pass == open /\ done' = TRUE /\ UNCHANGED open
Base == open = FALSE /\ done = FALSE /\ [][Flip \/ Pass]_<<open, done>> /\ WF_open(Flip)
Weak == Base /\ WF_done(Pass)
Strong == Base /\ SF_done(Pass)
Done == <>done";
    assert_eq!(check(body, "SPECIFICATION Weak PROPERTY Done")[0], "temporal 2");
    assert_eq!(check(body, "SPECIFICATION Strong PROPERTY Done")[0], "temporal unsat");
}

#[test]
fn a_refinement_frees_the_abstract_variables_under_enabled() {
    let switch =
        "---- MODULE Switch ----\nVARIABLE on\nGo == ~on /\\ on' = TRUE\nSpec == ~on /\\ [][Go]_on /\\ WF_on(Go)\n====";
    let body = format!("{STAIRS}\nTop == INSTANCE Switch WITH on <- n = 4\nRefines == Top!Spec");
    for (spec, expected) in [("Fair", "temporal unsat"), ("Spec", "temporal 1")] {
        let folder = tla_folder(&body, &format!("SPECIFICATION {spec} PROPERTY Refines")).and("Switch.tla", switch);
        assert_eq!(findings(&folder.invar(&["exec", "Spec.tla", "-t", "json"]))[0], expected);
    }
}

#[test]
fn an_error_counts_only_where_it_can_be_reached() {
    let body = format!(
        "{STAIRS}\nTable == <<5, 6, 7>>\nGuarded == n \\in 1..3 => Table[n] > 4\nBare == n > 0 => Table[n] > 4"
    );
    let run =
        exec_tla(&body, "INIT Init NEXT Next INVARIANTS Guarded Bare CHECK_DEADLOCK FALSE", &["-t", "json"]).exits(1);
    assert_eq!(findings(&run), ["invariant unsat", "evaluation 3"]);
    run.says("`4` is not in the domain of `<<5, 6, 7>>`").says("Spec.tla:18:18");
}

#[test]
fn what_is_not_supported_is_named() {
    exec_tla("VARIABLE n\nInit == n = RandomElement({1})\nNext == n' = n", "INIT Init NEXT Next", &[])
        .exits(2)
        .says("`RandomElement`")
        .says("Spec.tla:4:13");
    exec_tla(STAIRS, "INIT Init NEXT Next", &["--count"]).exits(2).says("Alloy models only");
}

#[test]
fn no_initial_state_makes_every_check_vacuous() {
    let body = "VARIABLE n\nInit == n \\in 1..100 /\\ n > 100\nNext == n' = n\nInv == FALSE";
    assert_eq!(
        exec_tla(body, "INIT Init NEXT Next INVARIANT Inv", &["-t", "json"]).exits(1).column("vacuous"),
        [true, true]
    );
}

#[test]
fn a_value_that_no_sample_meets_is_still_found() {
    let body = r#"VARIABLE x
Init == x = 0
Next == \E a, b \in 1..5000 : x' = IF x = 0 /\ a = 4321 /\ b = a + 7 THEN <<{"rare"}>> ELSE 0
Plain == x \in Int"#;
    let run = exec_tla(
        &body.replace("x = 0 /", "x \\in {0} /"),
        "INIT Init NEXT Next INVARIANT Plain",
        &["-t", "json", "-c", "Plain"],
    )
    .exits(1);
    assert_eq!(run.column("instances")[0][0]["states"][1]["x"], json!([{ "#set": ["rare"] }]));
}

const MAIL: &str = r#"CONSTANT Node
VARIABLES box, log
Init == box = [n \in Node |-> {}] /\ log = <<>>
Post(n) == n = (CHOOSE first \in Node : TRUE) /\ box' = [box EXCEPT ![n] = @ \cup {1}] /\ log' = Append(log, [to |-> n])
Next == \E n \in Node : Post(n)
Quiet == \A n \in Node : box[n] = {}"#;
const MAIL_CONFIG: &str = "CONSTANT Node = {n1, n2} INIT Init NEXT Next INVARIANT Quiet CHECK_DEADLOCK FALSE";

#[test]
fn a_trace_shows_values_actions_and_what_fails() {
    let text = exec_tla(MAIL, MAIL_CONFIG, &["--eval", "Len(log)"]).exits(1).stdout;
    insta::assert_snapshot!(text.split_once('\n').unwrap().1, @r"
      scope: 2 in Node, 1.. steps

      state 0
          box = (n1 :> {} @@ n2 :> {})
          log = <<>>
      ↓ Post(n1)
      state 1
        * box = (n1 :> {1} @@ n2 :> {})
        * log = <<[to |-> n1]>>

      false in state 1: box[n] = {}
        for n = n1
        at Spec.tla:8:26
      Len(log) =
        state 0: 0
        state 1: 1
    ");
}

#[test]
fn a_trace_is_written_as_itf_and_drawn() {
    let trace = exec_tla(MAIL, MAIL_CONFIG, &["-t", "itf"]).exits(1).lines().remove(0);
    let last = json!({
        "#meta": { "index": 1, "action": "Post(n1)" },
        "box": { "#map": [["n1", { "#set": [{ "#bigint": "1" }] }], ["n2", { "#set": [] }]] },
        "log": [{ "to": "n1" }],
    });
    assert_eq!((&trace["vars"], &trace["states"][1]), (&json!(["box", "log"]), &last));
    exec_tla(MAIL, MAIL_CONFIG, &["-t", "svg"])
        .exits(1)
        .prints(">box: 1<")
        .prints("log: &lt;&lt;[to |-&gt; n1]&gt;&gt;");
}

#[test]
fn a_sweep_ranges_over_integers_sets_and_steps() {
    let body = "CONSTANTS Node, Room\nVARIABLE in\nInit == in = {}\nNext == \\E n \\in Node : in' = in \\cup {n}\nFits == Cardinality(in) <= Room";
    let folder = tla_folder(body, "CONSTANTS Node = {n1} Room = 1 INIT Init NEXT Next INVARIANT Fits");
    let run = folder
        .invar(&[
            "sweep",
            "Spec.tla",
            "-c",
            "Fits",
            "--scope",
            "Node=1..3",
            "--scope",
            "Room=1..2",
            "--scope",
            "steps=3..4",
            "-t",
            "json",
        ])
        .exits(1);
    assert_eq!(run.lines().len(), 12);
    for line in run.lines() {
        let [nodes, room, steps] = ["Node", "Room", "steps"].map(|name| line["scope"][name].as_u64().unwrap());
        assert_eq!(line["outcome"] == "sat", nodes.min(steps - 1) > room, "{line}");
    }
}
