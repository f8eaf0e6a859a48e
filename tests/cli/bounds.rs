//! The bounds that a command does not write: how they are derived, widened and printed.
//!
//! Invariant: each expected bound follows from the rules in `docs/alloy.md` and `docs/passes.md`.

use crate::harness::{Folder, exec, exec_json};
use itertools::Itertools;
use serde_json::{Value, json};

fn answer(model: &str, flags: &[&str]) -> Value {
    exec_json(model, flags).lines().remove(0)
}

/// The outcome, and the bounds as they are printed.
fn verdict(model: &str) -> String {
    let line = answer(model, &[]);
    let bounds = line["bounds"].as_array().unwrap().iter().map(|bound| bound.as_str().unwrap());
    format!("{} for {}", line["outcome"].as_str().unwrap(), bounds.format(", "))
}

#[test]
fn derived_scopes_are_the_same_in_every_order() {
    let sigs = [
        "sig Car, Truck extends Land {}",
        "abstract sig Vehicle {}",
        "abstract sig Land extends Vehicle {}",
        "sig Boat extends Vehicle {}",
    ];
    for order in sigs.iter().permutations(sigs.len()) {
        let commands = "check { no Car }\ncheck { no Car } for 5 Vehicle, 1 Boat, 1 Car, 1 Truck";
        let scopes = exec_json(format!("{}\n{commands}", order.iter().format("\n")), &[]).exits(1).column("scope");
        assert_eq!(scopes[0], json!({"Vehicle": 3, "Land": 3, "Boat": 3, "Car": 3, "Truck": 3, "Int": 4, "seq": 4}));
        assert_eq!(scopes[1]["Land"], 4, "the parent's remainder is more than the children's sum");
    }
}

#[test]
fn the_larger_of_remainder_and_sum_loses_no_instance() {
    let model = "sig B1, B2 extends B {} abstract sig B extends A {} abstract sig A {} sig C extends A {}
        run { #B = 3 } for 3 A, 1 C, 2 B1, 2 B2";
    assert_eq!(answer(model, &[])["outcome"], "sat");
    assert_eq!(answer(model, &["--integers", "wrap"])["scope"]["B"], 2);
}

#[test]
fn a_child_in_the_opening_module_has_its_parents_scope() {
    let parents = "abstract sig Vehicle {}\nabstract sig Land, Water extends Vehicle {}";
    let folder = Folder::with_model("open kinds\nsig Car, Truck extends Land {}\ncheck { no Car }");
    folder.and("kinds.als", parents).invar(&["exec", "model.als"]).exits(1).prints("counterexample found");
}

#[test]
fn every_bound_that_a_pass_rests_on_is_printed() {
    let family = "abstract sig A {}\nsig B, C extends A {}\ncheck { #C < 2 }";
    assert_eq!(verdict(&format!("{family} for 3 but 3 B")), "unsat for 3 A, 3 B, 0 C, 4 Int");
    assert_eq!(verdict(&format!("{family} for 3 but 2 B")), "unsat for 3 A, 2 B, 1 C, 4 Int");
    assert_eq!(verdict(&format!("{family} for 3")), "sat for 3 A, 4 Int");
    assert_eq!(verdict("one sig A { s: seq A }\ncheck { #A.s < 5 }"), "unsat for 4 Int, 4 seq");
    let strings = "one sig A { s: set String }\ncheck { lone A.s } for exactly 1 String";
    assert_eq!(verdict(strings), "unsat for 4 Int, exactly 1 String");
}

#[test]
fn an_unwritten_bitwidth_is_widened_to_twice_the_numbers() {
    for (model, expected) in [
        ("one sig A { n: Int } check { A.n <= 100 }", "sat for 9 Int"),
        ("one sig A { n: Int } check { A.n >= -64 }", "sat for 8 Int"),
        ("one sig A { n: Int } check { A.n < 100 or A.n > 0 }", "unsat for 9 Int"),
        ("one sig A { n: Int } check { A.n < 5 }", "sat for 4 Int"),
        ("one sig A { n: Int } check { A.n <= 100 } for 4 Int", "unsat for 4 Int"),
        ("sig B {} one sig A { n: Int } check { A.n <= #B } for exactly 9 B", "sat for exactly 9 B, 6 Int"),
        ("sig Few in Int {} check { 10 not in Few }", "sat for 6 Int"),
        ("check { all n: Int | n < 10 }", "sat for 6 Int"),
        ("pred big[n: Int] { n > 10 } run big", "sat for 6 Int"),
        ("fun top: Int { 20 } one sig A { n: Int } fact { A.n = top } check { some A }", "unsat for 7 Int"),
        ("one sig A { s: seq A } check { #A.s < 9 } for 10", "sat for 6 Int, 10 seq"),
        ("sig A {} check { #A < 100 }", "unsat for 3 A, 4 Int"),
        ("one sig A { s: seq A } check { all i: A.s.inds | i < 100 }", "unsat for 4 Int, 4 seq"),
    ] {
        assert_eq!(verdict(model), expected, "{model}");
    }
    let wrapped = answer("one sig A { n: Int } check { A.n <= 7 }", &["--integers", "wrap"]);
    assert_eq!((&wrapped["outcome"], &wrapped["scope"]["Int"]), (&json!("unsat"), &json!(4)));
}

#[test]
fn unwritten_strings_get_spares() {
    let model = "sig User { login: String }\ncheck { all disj a, b: User | a.login != b.login }";
    assert_eq!(verdict(&format!("{model} for 5")), "sat for 5 User, 4 Int, exactly 5 String");
    assert_eq!(verdict(&format!("{model} for 5 but exactly 0 String")), "unsat for 5 User, 4 Int, exactly 0 String");
    assert_eq!(answer(model, &["--integers", "wrap"])["outcome"], "unsat");
    let both = "one sig A { s: String, n: Int }\ncheck { A.s = \"a\" or A.n < 10 }";
    assert_eq!(verdict(both), "sat for 6 Int, exactly 4 String");
}

#[test]
fn a_widened_bound_serves_every_kind_of_question() {
    let model = "one sig A { n: Int }\nrun { A.n > 10 and A.n < 14 }";
    assert_eq!(answer(model, &["--count"])["count"], 3);
    assert_eq!(answer(model, &["--minimal"])["outcome"], "sat");
    exec(model, &["-t", "dimacs"]).exits(0).prints("c scope: 6 Int");
    exec(model, &["--strict"]).exits(0).says("the default of 4 Int, so 6 Int was tried");
}

#[test]
fn a_widened_bound_that_is_too_large_gives_way_to_the_widest_that_fits() {
    let shifts = "one sig A { n: Int }\nfact { A.n >= 0 }\ncheck { 1 << A.n != ";
    assert_eq!(verdict(&format!("{shifts} 1024 }}")), "sat for 6 Int");
    let line = answer(&format!("{shifts} 100 }}"), &["--strict"]);
    assert_eq!((&line["outcome"], &line["ok"]), (&json!("unsat"), &json!(false)));
    assert_eq!((&line["scope"]["Int"], &line["doubts"][0]["kind"]), (&json!(6), &json!("default_bound")));
    let table = "one sig A { table: Int -> Int -> Int -> Int }\ncheck { 10 not in A.table.Int.Int.Int + 1000000 }";
    assert_eq!(verdict(table), "sat for 5 Int");
}

#[test]
fn a_fault_in_showing_a_widened_counterexample_is_no_pass() {
    let model = "one sig A { n: Int }\ncheck { A.n < 100 }";
    exec(model, &["--eval", "mul[1 << 60, A.n]"]).exits(2).says("62 bits");
}

#[test]
fn advice_names_a_bitwidth_that_is_enough() {
    exec("one sig A { n: Int }\ncheck { A.n <= 1000 } for 10 Int", &[]).exits(0).says("but 11 Int");
    exec("one sig A { n: Int }\ncheck { A.n <= 1023 } for 10 Int", &[]).exits(0).says("but 12 Int");
    exec("one sig A { n: Int }\nrun { A.n > 7 } for 4 Int", &[]).exits(1).says("but 5 Int");
    exec("one sig A { s: seq A }\nrun {} for 40 seq", &[]).exits(2).says("but 7 Int");
}

#[test]
fn exact_shifts_are_products_and_floored_quotients() {
    let model = "check { 1 << 4 = 16 and 100 >> 2 = 25 and -7 >> 1 = -4 and 8 << -2 = 2 and 3 >> -1 = 6 }
        check { all n: Int | n >= 0 and n =< 40 implies 1 << n > n } for 12 Int
        check { all n: Int | n < 0 or 1000 >> n =< 1000 } for 12 Int
        run { some n: Int | 1 << n = 1 << 50 and n < 55 } for 8 Int";
    exec(model, &["--strict"]).exits(0);
    exec("check { 1 << 4 = 1 }", &["--integers", "wrap"]).exits(0);
    exec("check { all n: Int | 1 << n != 3 } for 8 Int", &[]).exits(2).says("limit of 60 bits");
}

/// The distance is cut off in the translation, which must never cost an instance.
#[test]
fn a_shift_by_a_stored_distance_is_right_or_refused() {
    let mut outcomes = Vec::new();
    for seed in 0..60 {
        let mut rng = fastrand::Rng::with_seed(seed);
        let low = rng.i32(-10..50);
        let high = low + rng.i32(0..25);
        let back = rng.i32(low.max(0)..high.max(0) + 4);
        let wanted = rng.i128(1..3) << rng.u32(..4);
        let shifted = |n: i32| if n < 0 { 3 >> -n } else { 3i128 << n };
        let exists = (low..=high).any(|n| shifted(n) >> back == wanted * 3 / 2);
        let guard = format!("A.n >= {low} and A.n =< {high}");
        let goal = format!("(3 << A.n) >> {back} = {}", wanted * 3 / 2);
        let command = match seed % 4 {
            0 => format!("fact {{ {guard} }} run {{ {goal} }}"),
            1 => format!("run {{ {goal} and {guard} }}"),
            2 => format!("check {{ {guard} implies not {goal} }}"),
            _ => format!("check {{ not ({goal}) or not ({guard}) }}"),
        };
        let line = answer(&format!("one sig A {{ n: Int }}\n{command} for 8 Int"), &[]);
        let outcome = line["outcome"].as_str().unwrap().to_owned();
        // 3 takes three bits with its sign.
        let expected = if high > 57 { "error" } else { ["unsat", "sat"][usize::from(exists)] };
        assert_eq!(outcome, expected, "seed {seed}: {command}");
        outcomes.push(outcome);
    }
    assert_eq!(outcomes.iter().unique().count(), 3);
}
