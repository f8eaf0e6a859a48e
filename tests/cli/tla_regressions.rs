//! TLA+ specs that once got a wrong answer, a refusal or a crash.
//!
//! Invariant: each spec is as small as still shows its fault.

use crate::harness::{Folder, Run, SOLVERS};

pub fn check(body: &str, config: &str, flags: &[&str]) -> Run {
    let folder = Folder::with_model("").and("M.tla", format!("---- MODULE M ----\n{body}\n====")).and("M.cfg", config);
    folder.invar(&[&["exec", "M.tla", "-t", "json"], flags].concat())
}

#[track_caller]
fn assert_states(run: Run, count: usize) {
    assert_eq!(run.exits(1).lines()[0]["instances"][0]["states"].as_array().unwrap().len(), count);
}

#[test]
fn a_loop_has_a_state_even_if_nothing_reads_one() {
    let body = "VARIABLE x  Init == x = 0  Next == UNCHANGED x  Live == []<><<FALSE>>_x";
    assert_states(check(body, "INIT Init NEXT Next PROPERTY Live", &[]), 1);
}

#[test]
fn a_loop_brings_back_a_variable_that_nothing_reads() {
    let body = r"EXTENDS Naturals  VARIABLES on, count
        Next == on' = ~on /\ count' = (count + 1) % 4
        Spec == on = FALSE /\ count = 0 /\ [][Next]_<<on, count>> /\ WF_on(Next)
        Live == <>[]on";
    assert_states(check(body, "SPECIFICATION Spec PROPERTY Live", &[]), 4);
}

#[test]
fn a_loop_can_return_to_the_first_state() {
    let body = r"EXTENDS Naturals  VARIABLE x
        Next == x' = (x + 1) % 3
        Spec == x = 0 /\ [][Next]_x /\ WF_x(Next)
        Guarded == x = 0 => <>(x = 5)
        Unmet == x = 1 => <>(x = 5)";
    assert_states(check(body, "SPECIFICATION Spec PROPERTY Guarded", &["--steps", "3"]), 3);
    check(body, "SPECIFICATION Spec PROPERTY Unmet", &[]).exits(0);
}

#[test]
fn a_depth_that_was_cleared_is_searched_again_where_a_recursion_is_cut() {
    let body = r"EXTENDS Naturals  VARIABLES key, n, pc
        RECURSIVE Sum(_)
        Sum(k) == IF k = 0 THEN 0 ELSE k + Sum(k - 1)
        Init == key \in 1..20000 /\ n = 20 /\ pc = 0
        Next == \/ pc < 2 /\ pc' = pc + 1 /\ UNCHANGED <<key, n>>
                \/ pc = 2 /\ key = 7777 /\ pc' = 3 /\ UNCHANGED <<key, n>>
                \/ pc = 3 /\ n' \in 0..20 /\ UNCHANGED <<key, pc>>
        Inv == Sum(n) > 0";
    for flags in [&["--steps", "10", "--solver", "varisat"][..], &[]] {
        assert_states(check(body, "INIT Init NEXT Next INVARIANT Inv CHECK_DEADLOCK FALSE", flags), 5);
    }
}

/// Whether a formula of `on` holds where that is false, and where it is true. `None` for an evaluation error.
fn truths(formula: &str) -> [Option<bool>; 2] {
    ["~on", "on"].map(|case| {
        let body = format!(
            "EXTENDS Integers, Sequences, FiniteSets, TLC  CONSTANT Nil  VARIABLE on
            Init == on \\in BOOLEAN  Next == UNCHANGED on  If(a, b) == IF on THEN a ELSE b
            Inv == {case} => ({formula})"
        );
        let config = "CONSTANT Nil = Nil INIT Init NEXT Next INVARIANT Inv CHECK_DEADLOCK FALSE";
        let run = check(&body, config, &["--solver", "varisat", "--steps", "1"]);
        assert!(matches!(run.status, Some(0 | 1)), "{formula}: {run:?}");
        (run.lines()[0]["kind"] != "evaluation").then_some(run.status == Some(0))
    })
}

const YES: Option<bool> = Some(true);
const NO: Option<bool> = Some(false);

#[test]
fn whether_a_set_is_finite_can_depend_on_the_state() {
    for (formula, expected) in [
        ("IsFiniteSet(If(Nat, {1, 2}))", [YES, NO]),
        ("IsFiniteSet(SUBSET If(Nat, {1}))", [YES, NO]),
        (r"IsFiniteSet({1} \X If({1}, STRING))", [NO, YES]),
        (r"IsFiniteSet(Nat \X If({}, {1}))", [NO, YES]),
        ("IsFiniteSet(Seq(If({1}, {})))", [YES, NO]),
        (r"IsFiniteSet(If(Nat, {1}) \ {3})", [YES, NO]),
        (r"IsFiniteSet({n \in If(Nat, {1}) : n < 3})", [YES, None]),
        (r"IsFiniteSet(Int \ Nat)", [None, None]),
        ("Cardinality(If(Nat, {1, 2})) = 2", [YES, None]),
        (r"\E n \in If(Nat, {1, 2}) : n = 2", [YES, None]),
    ] {
        assert_eq!(truths(formula), expected, "{formula}");
    }
}

#[test]
fn an_answer_that_turns_on_values_of_different_kinds_is_an_error() {
    for (formula, expected) in [
        (r#"If("a", 3) \in {1, 2}"#, [NO, None]),
        (r#""a" \notin If({[type |-> "a"]}, {})"#, [YES, None]),
        (r#"If("a", Nil) \in Nat"#, [NO, None]),
        (r#""a" \in 1..If(1, 0)"#, [NO, None]),
        (r#"If(1, "a") \in STRING \cup {Nil}"#, [YES, None]),
        (r#"{If("a", 5)} \subseteq {1, 2}"#, [NO, None]),
        (r#"{1} \ {If("a", 1)} = {}"#, [YES, None]),
        (r#"{1} \cap {If("a", 1)} = {}"#, [NO, None]),
        (r#"[n |-> If("a", -1)] \in [n : Nat]"#, [NO, None]),
        (r#"<<If("a", 1)>> \in Seq(Nat)"#, [YES, None]),
        (r#"If(1, <<>>) \in Seq(Nat)"#, [YES, None]),
        (r#"<<If("a", 2)>> = <<1>>"#, [NO, None]),
        (r#"{If("a", 2)} = {1}"#, [NO, None]),
        (r#"<<If(1, 2), "a">> \in {<<1, 1>>}"#, [NO, None]),
        (r#""a" \in {n \in 1..5000 : n < If(2, 0)}"#, [NO, None]),
        (r#""a" \in {n \in 1..5000 : on} \ {1}"#, [NO, None]),
        (r#""a" \in (1..5000) \ If({1}, Nat)"#, [NO, None]),
        (r#"[<<1, 2>> EXCEPT ![If("a", 3)] = 0] = <<1, 2>>"#, [YES, None]),
        (r#"[[a |-> <<1>>] EXCEPT ![If(1, "b")] = 0].a = <<1>>"#, [YES, None]),
        (r#"[[a |-> <<1>>] EXCEPT !.a[If("a", 2)] = 0].a = <<1>>"#, [YES, None]),
        (r#"[(Nil :> 1) EXCEPT ![If(1, "a")] = 0][Nil] = 1"#, [YES, YES]),
        (r#"ENABLED (on' = If("a", TRUE) /\ UNCHANGED on)"#, [NO, None]),
        (r#"ENABLED <<on' = If("a", TRUE)>>_on"#, [YES, None]),
        (r#"{If("a", 2)} = {0, 1}"#, [NO, NO]),
        (r#"[a |-> If("a", 1)] = [b |-> 1]"#, [NO, NO]),
    ] {
        assert_eq!(truths(formula), expected, "{formula}");
    }
}

#[test]
fn sorting_and_printing_follow_tlc() {
    for (formula, expected) in [
        ("SortSeq(<<<<0, 1>>, <<If(0, -1), 2>>>>, LAMBDA a, b : a[1] < b[1])[1][2] = 1", [NO, YES]),
        ("SortSeq(<<<<0, 1>>, <<If(0, 1), 2>>>>, LAMBDA a, b : a[1] <= b[1])[1][2] = 1", [YES, NO]),
        ("SortSeq(If(<<1, 2, 3>>, <<>>), #) = If(<<3, 2, 1>>, <<>>)", [YES, YES]),
        ("PrintT(Head(If(<<>>, <<1>>)))", [YES, None]),
        (r"PrintT({n \in 1..5000 : 1 \div If(0, 1) > 0})", [YES, None]),
        (r"PrintT([a |-> SUBSET {n \in 1..5000 : 1 \div If(0, 1) > 0}])", [YES, None]),
        (r"PrintT([n \in 1..5000 |-> 1 \div If(0, 1)])", [YES, None]),
        (r"1 \in Print(0, {n \in 1..5000 : n = 1 \/ 1 \div If(0, 1) > 0})", [YES, None]),
        (r"PrintT(If(Nat \ {0}, Seq(Nat)))", [YES, None]),
        ("PrintT(SUBSET If(Nat, 1..20))", [YES, None]),
        ("PrintT([a : If(Nat, {1})])", [YES, None]),
        (r#"PrintT(<<TLCGet("level"), [at |-> JavaTime], Head(If(<<>>, <<1>>))>>)"#, [YES, None]),
        (r#"LET Log(it) == Print(<<it>>, on) IN Log(ToString(TLCGet("distinct")))"#, [NO, YES]),
        ("Print(<<Nat, Head(If(<<>>, <<1>>))>>, FALSE)", [NO, None]),
    ] {
        assert_eq!(truths(formula), expected, "{formula}");
    }
}

#[test]
fn enabled_binds_each_variable_of_an_instance_before_it_is_substituted() {
    let pair = r"---- MODULE Pair ---- VARIABLES sent, acked
        Sent == sent
        Send == sent = 0 /\ sent' = 1 /\ acked' = acked /\ Sent' = 1
        CanSend == ENABLED Send ====";
    for substitutes in ["sent <- n, acked <- n", "sent <- n, acked <- <<n>>[1]", "sent <- 0, acked <- n"] {
        let body = format!(
            "VARIABLE n  {pair}  P == INSTANCE Pair WITH {substitutes}
            Init == n = 0  Next == n' = n  Inv == P!Sent = 0 /\\ P!CanSend"
        );
        check(&body, "INIT Init NEXT Next INVARIANT Inv", &[]).exits(0);
    }
}

#[test]
fn a_pass_with_no_start_or_no_fair_behaviour_is_vacuous() {
    let body = r"EXTENDS Naturals  VARIABLE n
        Up(k) == n < 9 /\ n' = n + k
        Base == n = 0 /\ [][\E k \in {1, 2} : Up(k)]_n
        Fair == Base /\ \A k \in {1, 2} : WF_n(Up(k))
        Unfair == Base /\ WF_n(n' = 100)
        Beyond == n = 0 /\ [][\E k \in {0} : Up(k)]_n /\ WF_n(Up(1))
        Small == n < 3  Large == n > 3  Wide == n < 20
        Ends == <>(n >= 9)  Signed == n >= 0";
    for bound in [&[][..], &["--steps", "4"], &["--solver", "varisat"]] {
        let run = |config: &str| check(body, &format!("SPECIFICATION {config} CHECK_DEADLOCK FALSE"), bound);
        run("Base CONSTRAINT Large INVARIANT Signed").exits(1).says("the constraint admits no initial state");
        for config in ["Fair CONSTRAINT Small", "Unfair", "Beyond"] {
            let run = run(&format!("{config} PROPERTY Ends")).exits(1).says("no behaviour is fair");
            assert_eq!(run.column("vacuous"), [true]);
        }
        for config in ["Fair", "Fair CONSTRAINT Wide"] {
            assert_eq!(run(&format!("{config} PROPERTY Ends")).exits(0).column("vacuous"), [false]);
        }
    }
}

#[test]
fn levels_are_checked() {
    let body = "VARIABLE n  Init == n = 0  Next == n' = n  Now == n  After(e) == e'  Can(A) == ENABLED A";
    let steps = "INIT Init NEXT Next";
    for (more, config, cause) in [
        ("Bad == Next'", steps, "what is primed"),
        ("Bad == After(Next)", steps, "what is primed"),
        ("Bad == LET Op(e) == UNCHANGED e IN Op(n')", steps, "`UNCHANGED`"),
        ("Bad == [][Next]_(n')", steps, "a subscript"),
        ("Bad == ENABLED []Init", steps, "`ENABLED`"),
        ("CONSTANT K", "CONSTANT K <- Now", "the constant `K`"),
        ("", "INIT Next NEXT Next", "`INIT`"),
        ("", "INIT Init NEXT Next CONSTRAINT Next", "`CONSTRAINT`"),
        ("Live == <>Init", "INIT Init NEXT Next ACTION_CONSTRAINT Live", "`ACTION_CONSTRAINT`"),
    ] {
        check(&format!("{body} {more}"), config, &[]).exits(2).says(cause);
    }
    check(&format!("{body} Fine == Can(Next)' Inv == Can(Next)"), "INIT Init NEXT Next INVARIANT Inv", &[]).exits(0);
}

#[test]
fn nothing_that_a_config_asks_for_is_skipped() {
    let body = "VARIABLE n  Init == n = 0  Next == n' = n  No == n = 1  Live == <>Init  ASSUME TRUE";
    let run = |more: &str, flags: &[&str]| check(body, &format!("INIT Init NEXT Next {more}"), flags);
    for keyword in ["POSTCONDITION", "POSTCONDITIONS", "_POSSIBLE", "_PERIODIC"] {
        run(&format!("{keyword} No"), &[]).exits(2).says("invar cannot check").says("M.cfg:1:");
    }
    run("SYMMETRY Init No", &[]).exits(2).says("only one `SYMMETRY`");
    run("TYPE No", &[]).exits(2).says("`TYPE`");
    check(body, "INVARIANT No", &[]).exits(2).says("no behaviours to check `No` on");
    run("SYMMETRY No ALIAS No VIEW No PROPERTY Live", &[]).exits(0);
    run("VIEW No PROPERTY Live CONSTRAINT Init", &[]).exits(2).says("under a `VIEW`");
    run("VIEW No PROPERTY Live", &["--steps", "3"]).exits(2).says("under a `VIEW`");
}

#[test]
fn a_substitution_wins_over_a_value() {
    for config in ["CONSTANT K <- Two K = 1", "CONSTANT K = 1 K <- Two"] {
        check("CONSTANT K  Two == 2  ASSUME K = 2", config, &[]).exits(0);
    }
}

#[test]
fn a_string_that_is_not_utf8_is_refused() {
    let folder = Folder::with_model("").and("M.tla", b"---- MODULE M ----\nASSUME \"\xe9\" = \"\xe8\"\n====");
    folder.invar(&["exec", "M.tla"]).exits(2).says("not UTF-8").says("M.tla:2:8");
}

#[test]
fn a_false_constant_guards_a_temporal_formula() {
    let body = "VARIABLE x  Init == x = <<>>  Next == UNCHANGED x  Live == FALSE => <>[]x[1]";
    check(body, "INIT Init NEXT Next PROPERTY Live", &[]).exits(0);
}

#[test]
fn choose_compares_records_with_too_many_values_to_list() {
    let body = r"EXTENDS Naturals  VARIABLES p, q
        Init == p \in 0..999 /\ q \in 0..999
        Next == UNCHANGED <<p, q>>
        Least == (CHOOSE r \in {[a |-> p, b |-> q], [a |-> q, b |-> p]} : TRUE).a = IF p < q THEN p ELSE q";
    check(body, "INIT Init NEXT Next INVARIANT Least", &["--solver", "varisat", "--steps", "1"]).exits(0);
}

#[test]
fn composed_actions_make_one_step() {
    let body = r"EXTENDS Naturals  VARIABLE x
        Init == x = 1
        Next == (x' \in {x + 1, x + 2}) \cdot (x' = 2 * x)
        Small == x # 14";
    SOLVERS
        .iter()
        .for_each(|solver| assert_states(check(body, "INIT Init NEXT Next INVARIANT Small", &["--solver", solver]), 3));
}

#[test]
fn few_states_are_visited_if_they_cannot_be_encoded() {
    let body = r"EXTENDS Naturals, TLC  VARIABLE x
        Init == x = [i \in 1..20 |-> 0]
        Next == x' = [i \in 1..20 |-> (x[i] + 1) % 3]
        Sound == ToString(x) # ToString(<<>>)
        Broken == ToString(x) # ToString([i \in 1..20 |-> 2])";
    check(body, "INIT Init NEXT Next INVARIANT Sound", &["--prove"]).exits(0);
    assert_states(check(body, "INIT Init NEXT Next INVARIANT Broken", &[]), 3);
}

#[test]
fn operators_for_tools_may_be_named_but_not_evaluated() {
    check("EXTENDS SVG, Json, IOUtils  Shown == ToJson(Group(<<>>, <<>>))  ASSUME TRUE", "", &[]).exits(0);
    check("EXTENDS Randomization  ASSUME RandomSubset(1, {1}) = {1}", "", &[]).exits(2).says("`RandomSubset`");
}

#[test]
fn community_modules_are_bundled() {
    let body = r"EXTENDS TLC, Bitwise, BagsExt, DyadicRationals, Graphs
        U == INSTANCE UndirectedGraphs
        Chain == [node |-> {1, 2, 3}, edge |-> {<<1, 2>>, <<2, 3>>}]
        ASSUME (12 & 10) = 8 /\ (12 | 10) = 14 /\ (12 ^^ 10) = 6 /\ Not(5) = 2 /\ shiftR(12, 2) = 3
        ASSUME BagAdd(BagAdd(<<>>, 7), 7) = (7 :> 2) /\ BagRemove(7 :> 1, 7) = <<>>
        ASSUME Add(Half(One), Add(Half(Half(One)), Half(Half(One)))) = One /\ Half(Zero) = Zero
        ASSUME IsTreeWithRoot(Chain, 3) /\ ~IsTreeWithRoot(Chain, 1) /\ IsDag(Chain) /\ ~IsStronglyConnected(Chain)
        ASSUME U!ConnectedComponents([node |-> {1, 2, 3}, edge |-> {{1, 2}}]) = {{1, 2}, {3}}";
    check(body, "", &[]).exits(0);
}

#[test]
fn a_statistic_can_only_be_printed() {
    for formula in [r#"PrintT(1 \div TLCGet("level"))"#, "PrintT(TLCGet(1))", "Print(0, JavaTime) > 0"] {
        check(&format!("EXTENDS Naturals, TLC  ASSUME {formula}"), "", &[]).exits(2).says("invar cannot evaluate");
    }
}

#[test]
fn a_subscript_that_changes_its_kind_is_an_error_where_it_is_compared() {
    let body = r#"VARIABLES x, y  Init == x = 0 /\ y = 0
        Next == x' = "a" /\ y' = 1
        Keep == x' = "a" /\ UNCHANGED <<x, y>>
        Taken == [][Next]_x  Untaken == [][FALSE]_x  Whole == [][FALSE]_<<y, x>>  Moves == [][<<Next>>_x]_y"#;
    let run = |config: &str| check(body, &format!("INIT Init NEXT {config} CHECK_DEADLOCK FALSE"), &[]);
    run("Next PROPERTY Taken").exits(0);
    assert_eq!(run("Next PROPERTY Whole").exits(1).column("kind"), ["action"]);
    for config in ["Keep", "Next PROPERTY Untaken", "Next PROPERTY Moves"] {
        run(config).exits(1).says("cannot be compared with its next value");
    }
}

#[test]
fn a_bound_that_no_fair_behaviour_fits_raises_a_doubt() {
    for (next, fitting) in [("(x + 1) % 6", Some("6")), ("x + 1", None)] {
        let body = format!(
            r"EXTENDS Naturals  VARIABLE x  Next == x' = {next}
            Spec == x = 0 /\ [][Next]_x /\ WF_x(Next)  Live == <>(x = 1)"
        );
        let run = |flags: &[&str]| check(&body, "SPECIFICATION Spec PROPERTY Live CHECK_DEADLOCK FALSE", flags);
        let doubt = &run(&["--steps", "5"]).exits(0).lines()[0]["doubts"][0];
        assert_eq!(doubt["kind"], "vacuity");
        assert_eq!(doubt["message"], "no fair behaviour fits within 5 states, so none was checked");
        run(&["--steps", "5", "--strict"]).exits(1);
        if let Some(steps) = fitting {
            run(&["--steps", steps, "--strict"]).exits(0);
        }
    }
}

#[test]
fn a_size_with_endless_states_does_not_hide_the_next() {
    let body = r"EXTENDS Naturals  CONSTANT N  VARIABLE x  Init == x = 0  Next == x' = x + 1  Inv == N < 2 \/ x < 2";
    let config = "CONSTANT N = 1 INIT Init NEXT Next INVARIANT Inv CHECK_DEADLOCK FALSE";
    assert_states(check(body, config, &["--scope", "N=1..3"]), 3);
}
