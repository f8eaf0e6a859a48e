//! What `INSTANCE` does to `ENABLED`, and which substitutions it allows.
//!
//! Invariant: where TLC and the language's definition differ, a test says which of them it holds.

use crate::harness::Run;
use crate::tla_regressions::check;

const MODULES: &str = r"EXTENDS Naturals
    ---- MODULE Pair ---- VARIABLES a, b
        Step == a' = 1 /\ b' = 2
        Sum == a + b
        Can(A) == ENABLED A
        CanStep == Can(Step)
        SetsA(A) == ENABLED (A /\ a' = 2)
        SetsB(A) == ENABLED (A /\ b' = 2)
        Differs(e) == ENABLED (Step /\ Sum' = 3 /\ e' # 3)
        Through(F(_)) == ENABLED F(Step)
        Fair(A) == WF_a(A)
        Spec == a = 0 /\ [][Step]_a /\ WF_a(Step) ====
    ---- MODULE Middle ---- VARIABLES p, q
        J == INSTANCE Pair WITH a <- p, b <- q
        Own == J!Can(p' = 1 /\ q' = 2)
        Inner == J!Can(J!Step)
        Can(A) == J!Can(A) ====
    ---- MODULE Moving ---- VARIABLES x, y  Moves(A) == ENABLED <<A>>_<<x, y>> ====
    ---- MODULE Fixed ---- CONSTANT C VARIABLE v  Step == v' = v /\ C' = C ====
    ---- MODULE Acting ---- CONSTANT F(_) VARIABLE v  Step == F(v') ====
    ---- MODULE Priming ---- CONSTANT C  Step == C' = C ====
    ---- MODULE Plain ---- CONSTANTS C, F(_)  Holds == F(C) ====
    VARIABLES x, y
    Init == x = 0 /\ y = 0
    Next == x' = 1 - x /\ y' = y
    Same == INSTANCE Pair WITH a <- x, b <- x
    Zero == INSTANCE Pair WITH a <- 0, b <- 0
    Renamed == INSTANCE Pair WITH a <- x, b <- y
    Alike == INSTANCE Moving
    Nested == INSTANCE Middle WITH p <- x, q <- x
    At(z) == INSTANCE Pair WITH a <- z, b <- z";

fn invariant(more: &str) -> Run {
    check(&format!("{MODULES}\n{more}"), "INIT Init NEXT Next INVARIANT Inv CHECK_DEADLOCK FALSE", &[])
}

fn assert_truths(rows: &[(&str, bool)]) {
    for (formula, expected) in rows {
        let run = invariant(&format!("Inv == ({formula}) = {}", expected.to_string().to_uppercase()));
        assert_eq!(run.status, Some(0), "{formula}: {run:?}");
    }
}

/// These are TLC's answers too.
#[test]
fn enabled_frees_nothing_that_is_passed_in() {
    assert_truths(&[
        ("Same!Can(Same!Step)", false),
        ("Zero!Can(Zero!Step)", false),
        ("Zero!Can(Same!Step)", false),
        ("At(0)!Can(Zero!Step)", false),
        ("At(x)!Can(At(x)!Step)", false),
        ("LET A == Same!Step IN Same!Can(A)", false),
        ("Nested!Can(Nested!J!Step)", false),
        ("Nested!J!Can(Nested!J!Step)", false),
        ("Same!Can(Renamed!Step)", true),
        ("Renamed!Can(Renamed!Step)", true),
        (r"Alike!Moves(x' = x /\ y' = y)", false),
        ("Alike!Moves(Next)", true),
        ("Renamed!SetsA(x' = 1)", true),
        ("Same!SetsA(x' = 1)", true),
        ("Same!SetsB(x' = 1)", true),
        ("Zero!Differs(Zero!Sum)", true),
    ]);
}

/// As the language defines it. TLC substitutes first in the argument of an operator, and gives `FALSE`.
#[test]
fn enabled_frees_what_is_written_in_its_instance_or_around_it() {
    assert_truths(&[
        ("Same!CanStep", true),
        ("Same!Can(Same!CanStep)", true),
        ("Nested!Own", true),
        ("Nested!Inner", true),
    ]);
}

#[test]
fn a_freed_variable_is_never_read_as_its_substitute() {
    let body = r"---- MODULE Above ---- EXTENDS Naturals VARIABLE v  Big(A) == ENABLED (A /\ v' > 5) ====
        I == INSTANCE Above WITH v <- x  Inv == ~I!Big(x' = 1)";
    invariant(body).exits(1).says("read before it is given a value");
}

#[test]
fn an_operator_under_the_enabled_of_an_instance_is_refused() {
    invariant("Inv == Same!Through(LAMBDA A : A)").exits(2).says("under an `ENABLED` of the instance");
}

#[test]
fn fairness_frees_nothing_that_is_passed_in() {
    let body = format!("{MODULES} Live == Same!Fair(Same!Step)");
    check(&body, "INIT Init NEXT Next PROPERTY Live", &[]).exits(0);
}

#[test]
fn a_step_that_is_enabled_and_impossible_leaves_no_fair_behaviour() {
    let body = format!(r"{MODULES} Spec == y = 0 /\ Same!Spec  Live == <>FALSE");
    check(&body, "SPECIFICATION Spec PROPERTY Live CHECK_DEADLOCK FALSE", &[]).exits(1).says("no behaviour is fair");
}

#[test]
fn only_a_constant_module_lets_anything_stand_for_a_constant() {
    for refused in [
        "I == INSTANCE Fixed WITH C <- x, v <- 0",
        "I == INSTANCE Priming WITH C <- x",
        "Set(k) == x' = k  I == INSTANCE Acting WITH F <- Set, v <- y",
        "I(k) == INSTANCE Fixed WITH C <- k, v <- y  Step == I(x)!Step",
    ] {
        invariant(&format!("{refused} Inv == TRUE")).exits(2).says("what stands for the constant");
    }
    for allowed in [
        "Small(k) == k + y < 2  I == INSTANCE Plain WITH C <- x, F <- Small  Inv == I!Holds",
        "Small(k) == k < 2  I == INSTANCE Acting WITH F <- Small, v <- y  Inv == TRUE",
        r"I(k) == INSTANCE Fixed WITH C <- k, v <- y  Inv == \A k \in {x} : ENABLED I(k)!Step",
    ] {
        invariant(allowed).exits(0);
    }
}

#[test]
fn a_config_may_put_an_action_in_the_place_of_an_instances_constant() {
    let body = format!("{MODULES} CONSTANT F(_)  Set(k) == x' = k  I == INSTANCE Acting WITH v <- y");
    check(&body, "CONSTANT F <- Set INIT Init NEXT Next", &[]).exits(0);
}
