//! The warnings for `+` meant as arithmetic, and for a prime on what cannot change.
//!
//! Invariant: beside each slip stands a sound use that looks like it, and draws no warning.

use crate::harness::Folder;

const DECLARATIONS: &str = "
sig Key { var count: Int, fixed: set Key, var moving: set Key, alias = moving, still = fixed }
var sig Live in Key {}
one sig C { var n, m: Int, var slot: lone Int, var seen: set Int, var table: Key -> one Int }
fun current: set Key { Live }
fun constant: set Key { Key }
";

#[track_caller]
fn judge(words: &str, slips: &[&str], sound: &[&str]) {
    let warns = |body: &str| {
        let model = format!("{DECLARATIONS} pred p[k: Key, x: Int, xs: set Int] {{ {body} }}");
        Folder::with_model(model).invar(&["lint", "model.als"]).exits(0).stderr.contains(words)
    };
    slips.iter().for_each(|body| assert!(warns(body), "no warning for `{body}`"));
    sound.iter().for_each(|body| assert!(!warns(body), "a warning for `{body}`"));
}

#[test]
fn a_union_that_is_equated_to_one_integer_suggests_plus() {
    let slips = [
        "C.n' = C.n + 1",
        "C.n + x = (C.n)'",
        "C.n != C.m + x",
        "C.slot' = C.slot + 1",
        "C.table'[k] = C.table[k] + 1",
        "count' = count ++ k -> (k.count + 1)",
        "let more = C.n + 1 | C.n' = more",
        "#Live' = #Live + 1",
    ];
    let sound = [
        "C.n' = plus[C.n, 1]",
        "C.n in 1 + 2",
        "C.seen' = C.seen + 1",
        "C.slot' = C.slot + x",
        "xs = C.n + 1",
        "Key.count' = k.count + 1",
        "C.n + C.m = 1 + 2",
    ];
    judge("`plus[a, b]`", &slips, &sound);
}

#[test]
fn a_difference_that_is_equated_to_one_integer_suggests_minus() {
    let sound = ["C.n = xs - 1", "C.slot' = C.slot - x", "C.n = -1"];
    judge("`minus[a, b]`", &["C.n' = C.n - 1", "C.n = C.m + x - 2"], &sound);
}

#[test]
fn a_prime_on_what_cannot_change_draws_a_warning() {
    let slips = [
        "fixed' = fixed",
        "some k.fixed'",
        "some Key'",
        "some still'",
        "some constant'",
        "all j: Live | some j'.moving",
        "let f = fixed | some f'",
    ];
    let sound = [
        "moving' = moving",
        "some (fixed.moving)'",
        "some Live'",
        "some alias'",
        "some current'",
        "xs' = xs",
        "let f = moving | some f'",
        "all f: Key$.fields | f.value' = f.value",
    ];
    judge("this prime has no effect", &slips, &sound);
}
