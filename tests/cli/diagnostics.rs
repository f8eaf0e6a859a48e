//! Errors and warnings as their reader sees them.
//!
//! Invariant: each snapshot shows the source together with the message.

use crate::harness::exec;
use insta::assert_snapshot;

#[track_caller]
fn error(model: &str) -> String {
    exec(model, &[]).exits(2).stderr
}

#[track_caller]
fn warning(model: &str) -> String {
    exec(model, &[]).exits(0).stderr
}

#[test]
fn a_missing_brace_is_a_syntax_error() {
    assert_snapshot!(error("sig Node { next: lone Node\nfact { some Node }"), @r"
     × this `{` is never closed
      ╭─[model.als:1:10]
    1 │ sig Node { next: lone Node
      ·          ─
    2 │ fact { some Node }
      ╰────
    ");
}

#[test]
fn a_misspelt_name_gets_a_suggestion() {
    assert_snapshot!(error("sig Node { parent: lone Node }\nfact { no Node.parnet }"), @r"
     × there is no name `parnet`
      ╭─[model.als:2:16]
    1 │ sig Node { parent: lone Node }
    2 │ fact { no Node.parnet }
      ·                ───┬──
      ·                   ╰── not declared
      ╰────
     help: did you mean `parent`?
    ");
}

#[test]
fn several_errors_come_in_one_pass() {
    assert_snapshot!(error("sig Node {}\nfact { some Edge }\nfact { some Node.Node }"), @r"
     × there is no name `Edge`
      ╭─[model.als:2:13]
    1 │ sig Node {}
    2 │ fact { some Edge }
      ·             ──┬─
      ·               ╰── not declared
    3 │ fact { some Node.Node }
      ╰────

     × two sets cannot be joined; one side must be a relation
      ╭─[model.als:3:13]
    2 │ fact { some Edge }
    3 │ fact { some Node.Node }
      ·             ──┬─ ──┬─
      ·               │    ╰── this is a set of Node
      ·               ╰── this is a set of Node
      ╰────
    ");
}

#[test]
fn closure_of_a_set_is_explained() {
    assert_snapshot!(error("sig Node { edge: lone Node }\nfact { some ^Node }"), @r"
     × `^` needs a binary relation
      ╭─[model.als:2:14]
    1 │ sig Node { edge: lone Node }
    2 │ fact { some ^Node }
      ·              ──┬─
      ·                ╰── this is a set of Node
      ╰────
    ");
}

#[test]
fn a_union_of_unlike_arities_gives_both_types() {
    assert_snapshot!(error("sig Node { edge: set Node }\nfact { some Node + edge }"), @r"
     × the sides of `+` differ in arity
      ╭─[model.als:2:13]
    1 │ sig Node { edge: set Node }
    2 │ fact { some Node + edge }
      ·             ──┬─   ──┬─
      ·               │      ╰── this is a relation Node -> Node
      ·               ╰── this is a set of Node
      ╰────
    ");
}

#[test]
fn a_set_is_not_a_formula() {
    assert_snapshot!(error("sig Node {}\nfact { Node }"), @r"
     × a formula is needed here
      ╭─[model.als:2:8]
    1 │ sig Node {}
    2 │ fact { Node }
      ·        ──┬─
      ·          ╰── this is a set of Node
      ╰────
     help: `some e` and `no e` say whether a set has members
    ");
}

#[test]
fn an_ambiguous_field_lists_its_meanings() {
    assert_snapshot!(error("sig A { f: A }\nsig B { f: B }\nfact { some f }"), @r"
     × `f` is ambiguous here
      ╭─[model.als:3:13]
    2 │ sig B { f: B }
    3 │ fact { some f }
      ·             ─
      ╰────
     help: it could be
           - the field of `A`, A -> A
           - the field of `B`, B -> B
           write `Sig <: f` for a field, or put `this/` or an alias in front
    ");
}

#[test]
fn a_call_with_too_few_arguments_is_explained() {
    assert_snapshot!(error("sig A {}\npred same[a, b: A] { a = b }\nfact { same[A] }"), @r"
     × `same` takes 2 argument(s), and is given 1
      ╭─[model.als:3:8]
    1 │ sig A {}
    2 │ pred same[a, b: A] { a = b }
      ·      ──┬─
      ·        ╰── declared here
    3 │ fact { same[A] }
      ·        ───────
      ╰────
    ");
}

#[test]
fn a_duplicate_signature_shows_both_places() {
    assert_snapshot!(error("sig Node {}\nsig Node {}"), @r"
     × `Node` is declared twice in this module
      ╭─[model.als:2:5]
    1 │ sig Node {}
      ·     ──┬─
      ·       ╰── first declared here
    2 │ sig Node {}
      ·     ────
      ╰────
    ");
}

#[test]
fn a_misspelt_module_gets_a_suggestion() {
    assert_snapshot!(error("open util/ordring[Time]\nsig Time {}"), @r"
     × cannot find the module `util/ordring`
      ╭─[model.als:1:6]
    1 │ open util/ordring[Time]
      ·      ──────┬─────
      ·            ╰── there is no `util/ordring.als`
    2 │ sig Time {}
      ╰────
     help: did you mean `util/ordering`?
    ");
}

#[test]
fn a_scope_that_contradicts_a_declaration_is_refused() {
    assert_snapshot!(error("one sig Root {}\nrun {} for 2 Root"), @r"
     × `Root` is a `one` signature, so its scope must be 1
      ╭─[model.als:2:12]
    1 │ one sig Root {}
    2 │ run {} for 2 Root
      ·            ─
      ╰────
    ");
}

#[test]
fn a_universal_over_sets_is_refused() {
    assert_snapshot!(error("sig Node {}\nrun { all s: set Node | lone s }"), @r"
     × this needs a formula to hold for every set `s`, which cannot be solved for
      ╭─[model.als:2:11]
    1 │ sig Node {}
    2 │ run { all s: set Node | lone s }
      ·           ┬
      ·           ╰── this variable ranges over sets
      ╰────
     help: a variable over sets or relations must be existential once negations are pushed inward;
           `check` adds a negation, and `iff`, `one`, `lone` and conditions count both ways
    ");
}

#[test]
fn mixed_dialects_suggest_a_rename() {
    assert_snapshot!(error("var sig A {}\npred step[a, a': A] { always a = a' }"), @r#"
     × in Alloy 6 the prime `'` is an operator, and cannot be part of a declared name
      ╭─[model.als:2:15]
    1 │ var sig A {}
    2 │ pred step[a, a': A] { always a = a' }
      ·               ─
      ╰────
     help: this model uses Alloy 6's temporal syntax, so rename `x'` to `x2` or `x"`
    "#);
}

#[test]
fn an_intersection_that_is_always_empty_draws_a_warning() {
    assert_snapshot!(warning("sig Cat {}\nsig Dog {}\nrun { no Cat & Dog }"), @r"
     ⚠ this intersection is always empty
      ╭─[model.als:3:10]
    2 │ sig Dog {}
    3 │ run { no Cat & Dog }
      ·          ─┬─   ─┬─
      ·           │     ╰── this is a set of Dog
      ·           ╰── this is a set of Cat
      ╰────
    ");
}

#[test]
fn a_literal_that_a_field_cannot_reach_draws_a_warning() {
    assert_snapshot!(warning("one sig Tank { level: Int }\nrun { Tank.level < 100 } for 4 Int"), @r"
     ⚠ this field holds only -8 to 7, and is compared with 100
      ╭─[model.als:2:7]
    1 │ one sig Tank { level: Int }
    2 │ run { Tank.level < 100 } for 4 Int
      ·       ────────┬───────
      ·               ╰── none of its integers can pass that
      ╰────
     help: raise the bitwidth, as in `but 8 Int`
    ");
}
