//! `--minimal` against brute force: what it shows is an instance, and no other instance lies inside it.
//!
//! Invariant: the models have no strings, whose spare atoms the oracle does not name.

use crate::algebra::{Atom, Relation};
use crate::case::{Case, Truth, has_right_verdict};
use crate::context::{State, Trace};
use crate::models::Recipe;
use crate::seeds;
use crate::syntax::Model;
use crate::worlds::{renamed, renamings};
use itertools::{Itertools, iproduct};
use serde_json::Value;
use std::rc::Rc;

/// Without the modules or the signature before it.
fn short_name(name: &str) -> &str {
    name.rsplit(['/', '.']).next().unwrap()
}

/// The signatures and the fields that are not defined.
fn chosen_relations(model: &Model) -> impl Iterator<Item = &String> {
    let fields = model.fields.iter().filter(|field| !field.is_defined).map(|field| &field.name);
    model.sigs.iter().map(|sig| &sig.name).chain(fields)
}

fn read_trace(model: &Model, instance: &Value) -> Trace {
    let states = instance["states"].as_array().unwrap();
    let tuples = |state: &Value, name: &str| {
        let (_, value) = state.as_object().unwrap().iter().find(|(key, _)| short_name(key) == name).unwrap();
        value.as_array().unwrap().clone()
    };
    let names_by_top = model.tops().map(|top| {
        let atoms = states.iter().flat_map(|state| tuples(state, &model.sigs[top].name)).map(|tuple| tuple[0].clone());
        (top, atoms.unique().collect_vec())
    });
    let names_by_top = names_by_top.collect_vec();
    let atom = |name: &Value| {
        let mut places = names_by_top.iter();
        let named = places.find_map(|(top, names)| Some(Atom::Of(*top, names.iter().position(|own| own == name)?)));
        named.unwrap_or_else(|| Atom::Int(name.as_i64().unwrap()))
    };
    let state = |state: &Value| -> State {
        let relation = |name: &str| -> Relation {
            tuples(state, name).iter().map(|tuple| tuple.as_array().unwrap().iter().map(atom).collect()).collect()
        };
        chosen_relations(model).map(|name| (name.clone(), relation(name))).collect()
    };
    let loop_start = instance["loop"].as_u64().unwrap_or(0) as usize;
    Trace { states: states.iter().map(state).map(Rc::new).collect(), loop_start }
}

fn lies_inside(model: &Model, inner: &Trace, outer: &Trace) -> bool {
    let mut pairs = iproduct!(inner.states.iter().zip(&outer.states), chosen_relations(model).collect_vec());
    inner.states.len() == outer.states.len()
        && inner.loop_start == outer.loop_start
        && pairs.all(|((inner, outer), name)| inner[name].is_subset(&outer[name]))
}

fn is_minimal(case: &Case, answer: &Value, truth: &Truth) -> bool {
    let model = &case.model;
    let shown = read_trace(model, &answer["instances"][0]);
    let renamings = renamings(model, &case.scope);
    let instances = iproduct!(&truth.instances, &renamings).map(|(instance, renaming)| renamed(instance, renaming));
    let inside = instances.filter(|instance| lies_inside(model, instance, &shown)).collect_vec();
    !inside.is_empty() && inside.iter().all(|instance| lies_inside(model, &shown, instance))
}

#[test]
fn nothing_can_be_removed_from_a_minimal_instance() {
    for seed in seeds(30) {
        let case = Case::new(seed, Recipe { has_strings: false, ..Recipe::mixed(seed) });
        // The oracle lists each trace at its shortest, and JSON does not show an ordering.
        let can_judge =
            case.scope.fewest_states == 1 && case.model.sigs.iter().all(|sig| !sig.is_ordered || sig.is_enum);
        case.judge(&["--minimal"], |answer, truth| {
            has_right_verdict(answer, truth)
                && (!can_judge || truth.shortest.is_none() || is_minimal(&case, answer, truth))
        });
    }
}
