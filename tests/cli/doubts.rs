//! Doubts about a pass, and `--strict`.
//!
//! Invariant: each model that raises a doubt has a near twin that must raise none.

use crate::harness::{Folder, exec, exec_json};
use fastrand::Rng;
use serde_json::{Value, json};

fn doubts(model: &str) -> Vec<Value> {
    let line = exec_json(model, &[]).lines().remove(0);
    assert_eq!(line["outcome"], "unsat", "{model}");
    line["doubts"].as_array().unwrap().clone()
}

#[track_caller]
fn assert_kinds(model: &str, expected: &[&str]) {
    let kinds: Vec<Value> = doubts(model).iter().map(|doubt| doubt["kind"].clone()).collect();
    assert_eq!(kinds, expected, "{model}");
}

fn counter(guard: &str, scope: &str) -> String {
    format!(
        "one sig C {{ var n: Int }}
        pred tick {{ C.n' = C.n.plus[1] {guard} }}
        pred idle {{ C.n' = C.n }}
        fact {{ C.n = 0 and always (tick or idle) }}
        check {{ always C.n >= 0 }} for {scope}"
    )
}

#[test]
fn a_premise_that_never_holds_is_a_doubt() {
    let model = "sig A {}\ncheck { #A > 2 implies some A } for ";
    let message = "a premise of the assertion never holds in this scope";
    assert_eq!(
        doubts(&format!("{model}2")),
        [json!({ "kind": "premise", "message": message, "place": "model.als:2:9" })]
    );
    assert_kinds(&format!("{model}3"), &[]);
    assert_kinds("sig A {}\ncheck { #A > 2 implies some A } for 1..3 A", &[]);
}

#[test]
fn a_signature_with_room_and_no_atom_is_a_doubt() {
    let model = "sig A { b: B }\nsig Kid extends A {}\nsig Few in A {}\nsig B {}\ncheck { A in A } for 2";
    assert_kinds(model, &[]);
    let found = doubts(&format!("{model} but 0 B"));
    assert_eq!(found.len(), 1, "only the eldest, and not one of scope 0: {found:?}");
    assert_eq!(found[0]["message"], "`A` is empty in every instance in this scope");
    assert_kinds("var sig A {}\nfact { no A and after no A }\ncheck { no A }", &[]);
    assert_kinds("var sig A {}\nfact { no A and after no A }\ncheck { no A } for 2 steps", &["empty_signature"]);
}

#[test]
fn an_action_that_never_happens_is_a_doubt() {
    for scope in ["4 Int, 5 steps", "4 Int, 1.. steps"] {
        assert_kinds(&counter("and C.n < 3", scope), &[]);
        let found = doubts(&counter("and C.n < 0", scope));
        assert_eq!(found.len(), 1, "{found:?}");
        assert_eq!(found[0]["message"], "the action `tick` never happens in this scope");
    }
}

#[test]
fn actions_are_found_in_a_premise_and_over_ordered_time() {
    let assumed = |start: &str| {
        format!(
            "var sig A {{}} pred shrink {{ some A and no A' }} pred stay {{ A' = A }}
            pred claim {{ {start} and always (shrink or stay) implies always A' in A }} check {{ claim }}"
        )
    };
    assert_kinds(&assumed("some A"), &[]);
    assert_kinds(&assumed("no A"), &["action"]);
    let ordered = |start: &str| {
        format!(
            "open util/ordering[Time] sig Time {{ on: set A }} sig A {{}}
            pred clear[t, u: Time] {{ some t.on and no u.on }} pred stay[t, u: Time] {{ u.on = t.on }}
            fact {{ {start} first.on and all t: Time - last | let u = t.next | clear[t, u] or stay[t, u] }}
            check {{ last.on in first.on }}"
        )
    };
    assert_kinds(&ordered("some"), &[]);
    assert_kinds(&ordered("no"), &["action"]);
}

#[test]
fn the_edge_of_the_integers_is_a_doubt_only_where_it_can_be_reached() {
    assert_kinds(&counter("", "4 Int, 7 steps"), &[]);
    assert_kinds(&counter("and C.n < 7", "4 Int, 20 steps"), &[]);
    assert_kinds(&counter("and C.n < 7", "4 Int, 1.. steps"), &[]);
    assert_kinds(&counter("", "5 Int, 1.. steps"), &["integer_edge"]);
    assert_kinds(&counter("", "4 Int").replace("plus[1]", "next"), &["integer_edge"]);
    assert_kinds("one sig A { x, y: Int } run { A.x = 7 and A.y = A.x.plus[1] } for 4 Int", &["integer_edge"]);
    assert_kinds("one sig A { x, y: Int } run { A.x = 6 and A.y = A.x.plus[1] and A.y < 0 } for 4 Int", &[]);
}

#[test]
fn a_comparison_with_a_result_beyond_the_edge_is_a_doubt() {
    let bags = "sig Item {} one sig Bag { room: Int } fact { mul[3, #Item] =< Bag.room } check { #Item < 6 } for ";
    assert_kinds(&format!("{bags} 6 but 5 Int"), &["integer_edge"]);
    assert_kinds(&format!("{bags} 5 but 5 Int"), &[]);
    assert_kinds("one sig Job { minutes: Int } check { Job.minutes =< mul[24, 60] }", &["integer_edge"]);
    assert_kinds("one sig A { n: Int } check { A.n != A.n.plus[1] and A.n < A.n.plus[1] }", &[]);
}

#[test]
fn advice_on_the_edge_names_a_bitwidth_only_if_one_is_enough() {
    let message = |model: &str| doubts(model)[0]["message"].as_str().unwrap().to_owned();
    assert!(message(&counter("", "3 Int, 20 steps")).ends_with("`6 Int` is enough"));
    let unbounded = "one sig A { x, y: Int } fact { A.y = A.x.plus[1] } check { A.y > A.x } for 4 Int";
    assert!(!message(unbounded).contains("enough"));
}

/// A counter starts somewhere and moves by fixed strides under guards; a plain search says if it can leave -8..7.
#[test]
fn the_edge_agrees_with_a_search_of_the_counters_values() {
    let mut reached = 0;
    for seed in 0..40 {
        let mut rng = Rng::with_seed(seed);
        let start = rng.i64(-8..=7);
        let moves = [(); 2].map(|()| (rng.i64(-5..=5), rng.i64(-8..=2), rng.i64(-2..=7)));
        let mut values = vec![start];
        let mut can_leave = false;
        // Any state but the last can be left; the one that follows is free, so it can close the loop.
        for _ in 0..4 {
            let steps = itertools::iproduct!(values.clone(), moves);
            let next = steps.filter(|(n, (_, low, high))| low <= n && n <= high).map(|(n, (by, ..))| n + by);
            let (inside, outside): (Vec<i64>, Vec<i64>) = next.partition(|n| (-8..=7).contains(n));
            can_leave |= !outside.is_empty();
            values.extend(inside);
        }
        let [a, b] = moves.map(|(by, low, high)| format!("C.n >= {low} and C.n' = C.n.plus[{by}] and C.n =< {high}"));
        let model = format!(
            "one sig C {{ var n: Int }} fact {{ C.n = {start} and always ({a} or {b} or n' = n) }}
            check {{ some C }} for 4 Int, 4 steps"
        );
        assert_eq!(!doubts(&model).is_empty(), can_leave, "seed {seed}:\n{model}");
        reached += usize::from(can_leave);
    }
    assert!((5..35).contains(&reached), "{reached}");
}

#[test]
fn a_division_by_zero_is_a_doubt_only_where_no_guard_stops_it() {
    let with = |text: &str| format!("sig A {{ x, y: Int }}\n{text} for 4 Int");
    assert_kinds(&with("check { all a: A | rem[a.x, a.y] < 8 }"), &["division_by_zero"]);
    assert_kinds(&with("check { all a: A | a.y != 0 implies rem[a.x, a.y] < 8 }"), &[]);
    assert_kinds(&with("check { all a: A | rem[a.x, a.y] < 8 or a.y = 0 }"), &[]);
    assert_kinds(&with("check { all a: A | (#A = 0 => 0 else rem[a.x, #A]) < 8 }"), &[]);
    assert_kinds(&with("fact { all a: A | a.y > 0 } check { all a: A | rem[a.x, a.y] < 8 }"), &[]);
    assert_kinds(&with("fact { all a: A | rem[7, a.y] = 1 } check { A in A }"), &["division_by_zero"]);
}

#[test]
fn strict_makes_a_doubt_or_a_warning_a_failure() {
    let doubtful = "sig A {}\nfact { no A }\ncheck { no A }";
    exec(doubtful, &[]).exits(0).prints("with 1 doubt").prints("doubt: `A` is empty");
    exec(doubtful, &["--strict"]).exits(1).prints("✗");
    assert_eq!(exec_json(doubtful, &["--strict"]).column("ok"), [false]);
    exec(doubtful, &["-t", "svg"]).exits(0).says("doubt: `A` is empty").says("scope: 3 A");
    exec(doubtful, &["-t", "html"]).exits(0).prints("doubt: `A` is empty");
    exec("sig A {}\ncheck { A in A + none }", &["--strict"]).exits(0);

    let warned = Folder::with_model("sig A {}\nsig B {}\nrun { no A & B }");
    for arguments in [&["exec", "model.als"][..], &["exec", "model.als", "-t", "dimacs"], &["lint", "model.als"]] {
        warned.invar(arguments).exits(0);
        warned.invar(&[arguments, &["--strict"]].concat()).exits(1);
    }
}
