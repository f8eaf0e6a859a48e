//! Metamorphic tests: a verdict stays when a model is written, or solved, in another way.
//!
//! | Variable | Meaning |
//! |---|---|
//! | `INVAR_CORPUS` | A folder of models to test, in place of the package's own |
//! | `INVAR_SAMPLE` | Tests only so many models of each language |
//! | `INVAR_SEED` | Picks the sample and the changes; 0 by default |
//! | `INVAR_TIMEOUT` | Seconds for each command of the original. A changed model gets three times as long |
//! | `INVAR` | Another binary to test |
//!
//! `--nocapture` shows how many models were transformed or declined, and how many commands were undecided.
//!
//! Invariant: a change keeps a model's meaning or declines it beforehand. Timing can cost a comparison, but never fail one.

mod alloy;
mod corpus;
mod module;
mod project;
mod rename;
mod shuffle;
mod split;
mod tally;
mod tla;
mod tla_text;
mod tokens;
mod verdict;

use tally::Tally;

/// The original is answered by the solver `auto`, on one core.
const SOLVING: &[&str] = &[
    "--solver varisat",
    #[cfg(feature = "cadical")]
    "--solver cadical",
    "--jobs 3",
];

#[test]
fn alloy_verdicts_stay() {
    let mut tally = Tally::default();
    for model in corpus::models(&["models", "tests/cases"], &["als", "md"]) {
        alloy::try_changes(&model, &mut tally);
    }
    tally.conclude();
}

#[test]
fn tla_verdicts_stay() {
    let mut tally = Tally::default();
    for config in corpus::models(&["models/tla"], &["cfg"]) {
        tla::try_changes(&config, &mut tally);
    }
    tally.conclude();
}
