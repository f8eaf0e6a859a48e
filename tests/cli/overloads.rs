//! Names that very many signatures share.
//!
//! Invariant: a model means the same, and has the same faults, whether a few share the name or hundreds do.

use crate::harness::{exec, exec_json};

const SIZES: [usize; 2] = [3, 300];

fn repeated(count: usize, paragraph: &str) -> String {
    (0..count).map(|index| paragraph.replace('@', &index.to_string()) + "\n").collect()
}

#[test]
fn each_use_finds_its_own_field_and_predicate() {
    let checks = "
        sig Sub extends S1 {}
        sig Watcher { it: S2 } { no it.f & it }
        check { all x: S1 | x.f = x and x.^f = x and f[x] = x and f.x = x and S1 <: f in iden and x.isLoop } for 1
        check { all x: Sub | x.f = x } for 1
        check { no Watcher } for 1
        run { some x: S2 | isLoop[x] } for 1";
    for parent in ["", "extends Base"] {
        for size in SIZES {
            let sigs = format!("sig S@ {parent} {{ f: set S@ }} {{ f = this }} pred isLoop[x: S@] {{ x in x.f }}");
            let model = format!("sig Base {{}}\n{}{checks}", repeated(size, &sigs));
            let outcomes = exec_json(model, &[]).exits(0).column("outcome");
            assert_eq!(outcomes, ["unsat", "unsat", "unsat", "sat"], "{size} signatures {parent}");
        }
    }
}

#[test]
fn a_signature_fact_can_still_mean_the_field_of_another() {
    for size in SIZES {
        let sigs = repeated(size, "sig S@ { f: set S@ }");
        exec(format!("{sigs} one sig A {{ f: set A }} {{ no f.S1 }} check {{ no S1.f }} for 1"), &[]).exits(0);
    }
}

#[test]
fn ambiguities_and_clashes_are_still_errors() {
    for size in SIZES {
        let sigs = repeated(size, "sig S@ { f: set S@ }");
        exec(format!("{sigs} run {{ some (S0 + S2).f }}"), &[]).exits(2).says("`f` is ambiguous");
        for clash in ["sig T extends S2 { f: Int }", "sig U {} sig T in U + S2 { f: Int }"] {
            exec(format!("{clash} {sigs}"), &[]).exits(2).says("two fields called `f`");
        }
    }
}

#[test]
fn layers_of_subset_signatures_are_not_walked_path_by_path() {
    let layers: String =
        (0..60).map(|at| format!("sig A{0}, B{0} in A{at} + B{at} {{}} {{ some g }}\n", at + 1)).collect();
    let model = format!("sig A0, B0 {{}} sig Other {{ g: Other }}\n{layers} run {{ some A60 }} for 1");
    exec(model, &[]).exits(0);
}

#[test]
fn a_meaning_that_is_always_empty_is_still_taken_if_no_other_has_the_arity() {
    for size in SIZES {
        let sigs = repeated(size, "sig S@ { f: S@ -> S@ }");
        exec(format!("{sigs} sig A {{ f: A }} check {{ no A.(A.f) }} for 1"), &[]).exits(0).says("always empty");
    }
}
