//! The clauses that `-t dimacs` prints.
//!
//! Invariant: they are read by varisat's own parser, which also checks the header's counts.

use crate::harness::{Folder, entries, exec, exec_json};

const MODEL: &str = "sig A { r: set A }
    var sig Seen in A {}
    run cycle { some a: A | a in a.^r } expect 1
    check transitive { ^r.^r in ^r } expect 0
    run trivial {} for 0 expect 1
    run absurd { some none } expect 0
    run twoSteps { no Seen and after one Seen and after after #Seen = 2 } for 3 but 3 steps expect 1
    run tooFewSteps { no Seen and after one Seen and after after #Seen = 2 } for 3 but 2 steps expect 0";

fn outcome(dimacs: &[u8]) -> &'static str {
    let mut solver = varisat::Solver::new();
    solver.add_dimacs_cnf(dimacs).unwrap();
    if solver.solve().unwrap() { "sat" } else { "unsat" }
}

#[test]
fn the_clauses_have_the_commands_verdict() {
    for model in [MODEL.to_owned(), MODEL.lines().filter(|line| !line.contains("Seen")).collect::<Vec<_>>().join("\n")]
    {
        let folder = Folder::with_model(&model);
        folder.invar(&["exec", "model.als", "-t", "dimacs", "-o", "out"]).exits(0);
        let files = entries(&folder.path("out"));
        let outcomes: Vec<&str> = files.iter().map(|path| outcome(&std::fs::read(path).unwrap())).collect();
        assert_eq!(exec_json(&model, &[]).exits(0).column("outcome"), outcomes);
    }
}

#[test]
fn standard_output_takes_one_command_only() {
    assert_eq!(outcome(exec(MODEL, &["-t", "dimacs", "-c", "cycle"]).exits(0).stdout.as_bytes()), "sat");
    assert_eq!(exec(MODEL, &["-t", "dimacs"]).exits(2).says("`-c`").stdout, "");
}

#[test]
fn clauses_grow_linearly_with_the_steps() {
    let model = include_str!("../../benches/models/token_ring.als");
    let [at_10, at_25, at_100] = [10, 25, 100].map(|steps| {
        let run = exec(model, &["-t", "dimacs", "--scope", &format!("steps={steps}")]).exits(0);
        run.stdout.lines().filter(|line| !line.starts_with(['c', 'p'])).count()
    });
    let (early, late) = ((at_25 - at_10) / 15, (at_100 - at_25) / 75);
    assert!(early > 0 && late * 10 <= early * 11, "a step takes {early} clauses at first, and {late} later");
}

#[test]
fn the_clauses_cover_the_default_bitwidth_and_the_widened_one() {
    for (formula, expected) in [("A.n > 7", "sat"), ("no n: Int | n > 7", "sat"), ("A.n > 7 and A.n < 0", "unsat")] {
        let run = exec(format!("one sig A {{ n: Int }}\nrun {{ {formula} }}"), &["-t", "dimacs"]).exits(0);
        assert_eq!(outcome(run.stdout.as_bytes()), expected, "{formula}");
    }
}
