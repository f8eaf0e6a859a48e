//! Generated Alloy models: invar's verdicts, counts and trace lengths against brute force.
//!
//! `INVAR` names another binary to test. `INVAR_TEST_EFFORT=N` tries N times as many models.
//!
//! Invariant: every run tries the same models, and none depends on timing or on which instance a solver finds.

mod algebra;
mod case;
mod context;
mod doubts;
mod evaluate;
mod flags;
mod formats;
mod harness;
mod hierarchies;
mod idioms;
mod layout;
mod minimal;
mod models;
mod print;
mod relations;
mod scopes;
mod sequences;
mod syntax;
mod terms;
mod worlds;

use case::{Case, DEFAULT_BITWIDTH, has_right_verdict, states};
use fastrand::Rng;
use layout::Layout;
use models::Recipe;
use std::cell::Cell;
use std::path::PathBuf;
use terms::Terms;

const SOLVERS: &[&str] = &[
    "varisat",
    #[cfg(feature = "cadical")]
    "cadical",
];

const SHORTCUTS: &[&str] = &["folding", "pinning", "miniscoping", "words", "smaller-scopes"];

fn seeds(count: u64) -> std::ops::Range<u64> {
    0..count * std::env::var("INVAR_TEST_EFFORT").map_or(1, |text| text.parse().expect("a whole number"))
}

fn compare(case: &Case, recipe: Recipe) {
    for solver in SOLVERS {
        case.judge(&["-s", solver], |answer, truth| {
            let is_vacuous = case.classes.is_empty() && answer["kind"] == "check";
            has_right_verdict(answer, truth) && answer["vacuous"] == is_vacuous
        });
        case.judge(&["-s", solver, "--no-symmetry"], has_right_verdict);
        if case.knows_renamings() {
            case.judge(&["-s", solver, "--count"], |answer, truth| answer["count"] == truth.instances.len());
        }
        if !recipe.has_hierarchy {
            case.judge(&["-s", solver, "--count", "--no-symmetry"], |answer, truth| answer["count"] == truth.labelled);
        }
    }
    for shortcut in SHORTCUTS {
        case.judge(&["--without", shortcut], has_right_verdict);
    }
    if recipe.is_temporal && case.scope.fewest_states == 1 {
        case.judge(&["--prove"], |answer, truth| match (truth.shortest, states(answer)) {
            (Some(_), _) => has_right_verdict(answer, truth),
            (None, Some(states)) => states > case.scope.most_states,
            (None, None) => answer["outcome"] == "unsat" && answer["proved"] == true,
        });
    }
}

fn compare_models(count: u64, recipe: Recipe) {
    let mut lengths = Vec::new();
    for seed in seeds(count) {
        let recipe = Recipe { wraps: seed % 2 == 0, ..recipe };
        let case = Case::new(seed, recipe);
        compare(&case, recipe);
        lengths.extend(case.truths.iter().map(|truth| truth.shortest));
    }
    let percent = |test: fn(&&Option<usize>) -> bool| 100 * lengths.iter().filter(test).count() / lengths.len();
    assert!((20..=80).contains(&percent(|length| length.is_some())), "both verdicts are common");
    assert!(!recipe.is_temporal || percent(|length| **length > Some(1)) >= 10, "traces of several states are common");
}

#[test]
fn flat_models_agree_with_brute_force() {
    compare_models(20, Recipe::FLAT);
}

#[test]
fn hierarchies_agree_with_brute_force() {
    compare_models(30, Recipe { has_hierarchy: true, ..Recipe::FLAT });
}

#[test]
fn wide_integers_agree_with_brute_force() {
    compare_models(6, Recipe { is_wide: true, ..Recipe::FLAT });
}

#[test]
fn flat_temporal_models_agree_with_brute_force() {
    compare_models(6, Recipe { is_temporal: true, ..Recipe::FLAT });
}

#[test]
fn temporal_hierarchies_agree_with_brute_force() {
    compare_models(6, Recipe { is_temporal: true, has_hierarchy: true, ..Recipe::FLAT });
}

#[test]
fn deep_hierarchies_agree_with_brute_force() {
    compare_models(16, Recipe::DEEP);
}

#[test]
fn sequences_agree_with_brute_force() {
    compare_models(12, Recipe { has_sequences: true, ..Recipe::FLAT });
}

#[test]
fn strings_agree_with_brute_force() {
    compare_models(8, Recipe { has_strings: true, ..Recipe::FLAT });
}

/// The default is tried first. What comes of a wider one is what comes of writing it.
#[test]
fn an_unwritten_bitwidth_only_adds_instances() {
    let widened = Cell::new(0);
    for seed in seeds(10) {
        let case = Case::new(seed, Recipe { is_wide: true, omits_bitwidth: true, ..Recipe::FLAT });
        case.judge(&[], |answer, truth| {
            let bitwidth = &answer["scope"]["Int"];
            if *bitwidth == DEFAULT_BITWIDTH {
                return has_right_verdict(answer, truth);
            }
            widened.set(widened.get() + 1);
            let flags = ["-t", "json", "-c", &answer["index"].to_string(), "--scope", &format!("Int={bitwidth}")];
            truth.shortest.is_none() && case.folder.solve("exec", &flags).lines()[0]["outcome"] == answer["outcome"]
        });
    }
    assert!(widened.get() > 0, "some command is tried at a wider bitwidth");
}

/// Each model gets a folder. Tiny ones come with the verdicts of brute force, and larger ones with none.
#[test]
#[ignore = "writes models for other tools into the folder that INVAR_GENERATED names"]
fn write_models() {
    let root = PathBuf::from(std::env::var_os("INVAR_GENERATED").expect("INVAR_GENERATED names a folder"));
    for seed in seeds(100) {
        let [tiny, large] = ["tiny", "large"].map(|size| root.join(format!("{size}/{seed:05}")));
        std::fs::create_dir_all(&tiny).unwrap();
        std::fs::create_dir_all(&large).unwrap();
        let recipe = Recipe { wraps: true, ..Recipe::mixed(seed) };
        let case = Case::new(seed, recipe);
        case.layout.write(&tiny);
        let verdicts: String = case.truths.iter().flat_map(|truth| [truth.outcome(), "\n"]).collect();
        std::fs::write(tiny.join("verdicts.txt"), verdicts).unwrap();

        let rng = &mut Rng::with_seed(seed);
        let model = models::model(rng, Recipe { most_fields: 4, ..recipe });
        let mut commands = String::new();
        for index in 0..20 {
            let command = Terms::new(rng, &model).command(false);
            let most_atoms = rng.usize(2..=4);
            commands += &model.command_text(index, &command, &models::scope(rng, &model, most_atoms));
        }
        Layout::new(rng, &model, &commands).write(&large);
    }
}
