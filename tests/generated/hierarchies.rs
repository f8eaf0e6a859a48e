//! Deep hierarchies with derived scopes, too large to list atom by atom: only their sizes are listed.
//!
//! Invariant: the models have no field and no fact, so the sizes of the signatures settle every command.

use crate::algebra::allows;
use crate::harness::{Folder, Run};
use crate::layout::Layout;
use crate::models::{self, Recipe};
use crate::scopes::limits;
use crate::seeds;
use crate::syntax::{Command, Limit, Model, Place, Scope, Term, infix, name, prefix};
use fastrand::Rng;
use itertools::{Itertools, iproduct};
use serde_json::Value;
use std::collections::BTreeSet;

const MOST_ATOMS: usize = 6;

fn draw(rng: &mut Rng) -> (Model, Scope) {
    let mut model = Model::default();
    models::add_sigs(rng, &mut model, Recipe::DEEP);
    model.sigs.retain(|sig| !matches!(sig.place, Place::In(_)));
    let scope = models::scope(rng, &model, MOST_ATOMS);
    (model, scope)
}

/// The sizes that `sig` can have. With `pinned`, that one signature must have that size.
fn sizes(model: &Model, limits: &[Limit], sig: usize, pinned: (usize, usize)) -> BTreeSet<usize> {
    let declared = &model.sigs[sig];
    let Limit { atoms, is_exact } = limits[sig];
    let has_own_atoms = !declared.is_abstract || model.children(sig).next().is_none();
    let mut totals: BTreeSet<usize> = (0..=if has_own_atoms { atoms } else { 0 }).collect();
    for child in model.children(sig) {
        totals = iproduct!(&totals, &sizes(model, limits, child, pinned)).map(|(rest, own)| rest + own).collect();
    }
    totals.retain(|&size| {
        let is_in_scope = size == atoms || size < atoms && !is_exact;
        let can_be_ordered = size > 0 || !declared.is_ordered;
        is_in_scope && can_be_ordered && allows(declared.multiplicity, size) && (sig != pinned.0 || size == pinned.1)
    });
    totals
}

/// Asks whether each of these signatures can have the size beside it.
fn ask(seed: u64, rng: &mut Rng, model: &Model, scope: &Scope, asked: &[(usize, usize)]) -> Run {
    let commands = asked.iter().enumerate().map(|(index, &(sig, size))| {
        let body = infix(prefix("#", name(&model.sigs[sig].name)), "=", Term::Literal(size as i64));
        model.command_text(index, &Command { is_check: false, witnesses: Vec::new(), body }, scope)
    });
    let layout = Layout::new(rng, model, &commands.collect::<String>());
    Folder::new(seed, &layout, false).solve("exec", &["-t", "json"]).decided()
}

fn reported_scope(answer: &Value, sig: &str) -> usize {
    let mut sizes = answer["scope"].as_object().unwrap().iter();
    let (_, size) = sizes.find(|(name, _)| name.rsplit('/').next() == Some(sig)).unwrap();
    size.as_u64().unwrap() as usize
}

#[test]
fn derived_scopes_allow_the_sizes_that_they_should() {
    let mut outcomes = Vec::new();
    for seed in seeds(150) {
        let rng = &mut Rng::with_seed(seed);
        let (model, scope) = draw(rng);
        let limits = limits(&model, &scope);
        let can_have = |pinned| model.tops().all(|top| !sizes(&model, &limits, top, pinned).is_empty());
        // The largest size of each signature, and one more.
        let asked = (0..model.sigs.len()).flat_map(|sig| {
            let largest = (0..=limits[sig].atoms).rfind(|&size| can_have((sig, size))).unwrap_or(0);
            [(sig, largest), (sig, largest + 1)]
        });
        let asked = asked.collect_vec();
        let run = ask(seed, rng, &model, &scope, &asked);
        for (answer, &pinned) in run.lines().iter().zip_eq(&asked) {
            assert_eq!(answer["outcome"], if can_have(pinned) { "sat" } else { "unsat" }, "{}{answer}", run.context);
            // What is reported may be less than the scope, where the parent leaves less room.
            let (sig, size) = pinned;
            let allowed = if can_have(pinned) { size } else { 0 }..=limits[sig].atoms;
            assert!(allowed.contains(&reported_scope(answer, &model.sigs[sig].name)), "{}{answer}", run.context);
            outcomes.push(can_have(pinned));
        }
    }
    assert!(outcomes.iter().filter(|&&is_sat| is_sat).count() * 5 > outcomes.len(), "instances are common");
}
