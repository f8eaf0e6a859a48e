//! Draws a model's declarations, and scopes for it.
//!
//! Invariant: the model is valid Alloy in every scope drawn for it, and depends on the random numbers alone.

use crate::scopes::largest_integer;
use crate::syntax::{Column, Field, Limit, Model, Place, Scope, Sig, Term, Word, infix, name};
use crate::terms::{Terms, one_in, pick};
use fastrand::Rng;

#[derive(Clone, Copy)]
pub struct Recipe {
    pub is_temporal: bool,
    pub is_wide: bool,
    pub wraps: bool,
    /// Whether signatures may be extended or ordered.
    pub has_hierarchy: bool,
    /// Whether the hierarchy has many levels, most of them abstract.
    pub is_deep: bool,
    pub has_sequences: bool,
    pub has_strings: bool,
    /// Whether commands leave the bitwidth to the default.
    pub omits_bitwidth: bool,
    pub most_fields: usize,
}

impl Recipe {
    pub const FLAT: Recipe = Recipe {
        is_temporal: false,
        is_wide: false,
        wraps: false,
        has_hierarchy: false,
        is_deep: false,
        has_sequences: false,
        has_strings: false,
        omits_bitwidth: false,
        most_fields: 2,
    };
    pub const DEEP: Recipe = Recipe { has_hierarchy: true, is_deep: true, most_fields: 1, ..Recipe::FLAT };

    /// A run of seeds meets every feature, and many pairs of them.
    pub fn mixed(seed: u64) -> Recipe {
        Recipe {
            is_temporal: seed % 4 == 3,
            is_wide: seed % 13 == 8,
            wraps: seed % 3 == 1,
            has_hierarchy: seed % 5 != 4,
            is_deep: seed % 4 == 2,
            has_sequences: seed % 8 == 1,
            has_strings: seed % 7 == 5,
            ..Recipe::FLAT
        }
    }
}

pub fn model(rng: &mut Rng, recipe: Recipe) -> Model {
    let Recipe { wraps, is_temporal, is_wide, .. } = recipe;
    let texts = if recipe.has_strings { rng.usize(1..=2) } else { 0 };
    let mut model = Model { wraps, is_temporal, is_wide, texts, ..Model::default() };
    add_sigs(rng, &mut model, recipe);
    for index in 0..rng.usize(1..=recipe.most_fields) {
        add_field(rng, &mut model, recipe.has_sequences && index == 0);
    }
    if !is_temporal && one_in(rng, 3) {
        add_defined_field(rng, &mut model);
    }
    if model.is_temporal && !model.sigs.iter().any(|sig| sig.is_var) {
        model.fields[0].is_var = true;
    }
    for _ in 0..rng.usize(..4) {
        let definition = Terms::new(rng, &model).definition();
        model.definitions.push(definition);
    }
    for sig in 0..model.sigs.len() {
        if !model.sigs[sig].is_enum && one_in(rng, 10) {
            model.sigs[sig].fact = Some(Terms::new(rng, &model).sig_fact(sig));
        }
    }
    if one_in(rng, 3) {
        let fact = Terms::new(rng, &model).fact();
        model.facts.push(fact);
    }
    model
}

fn add_sig(model: &mut Model, place: Place, multiplicity: Word) -> &mut Sig {
    let index = model.sigs.len();
    let top = match place {
        Place::Top => index,
        Place::Extends(parent) | Place::In(parent) => model.sigs[parent].top,
    };
    let name = format!("S{index}");
    let [is_abstract, is_var, is_ordered, is_enum] = [false; 4];
    model.sigs.push(Sig { name, place, top, multiplicity, is_abstract, is_var, is_ordered, is_enum, fact: None });
    &mut model.sigs[index]
}

pub fn add_sigs(rng: &mut Rng, model: &mut Model, recipe: Recipe) {
    for _ in 0..rng.usize(1..=2) {
        let sig = add_sig(model, Place::Top, pick(rng, &["set", "set", "set", "set", "set", "some", "one", "lone"]));
        sig.is_var = recipe.is_temporal && one_in(rng, 3);
    }
    let children = if recipe.is_deep { 4..=8 } else { 0..=4 };
    for _ in 0..if recipe.has_hierarchy { rng.usize(children) } else { 0 } {
        let first_candidate = if recipe.is_deep { model.sigs.len().saturating_sub(3) } else { 0 };
        let parent = rng.usize(first_candidate..model.sigs.len());
        let is_var = model.sigs[parent].is_var;
        let multiplicity = pick(rng, &["set", "set", "set", "set", "one", "one", "lone", "some"]);
        let multiplicity = if recipe.is_deep && rng.bool() { "set" } else { multiplicity };
        add_sig(model, Place::Extends(parent), multiplicity).is_var = is_var;
    }
    for sig in &mut model.sigs {
        sig.is_abstract = one_in(rng, 3) != recipe.is_deep;
        let may_be_ordered = recipe.has_hierarchy && !sig.is_var && sig.multiplicity == "set";
        sig.is_ordered = may_be_ordered && one_in(rng, if recipe.is_deep { 20 } else { 6 });
    }
    if recipe.has_hierarchy && one_in(rng, 4) {
        let parent = model.sigs.len();
        let sig = add_sig(model, Place::Top, "set");
        sig.is_enum = true;
        sig.is_abstract = true;
        sig.is_ordered = !one_in(rng, 3);
        for _ in 0..rng.usize(1..=3) {
            add_sig(model, Place::Extends(parent), "one").is_enum = true;
        }
    }
    for _ in 0..pick(rng, &[0, 0, 1, 1, 2]) {
        let place = Place::In(rng.usize(..model.sigs.len()));
        let sig = add_sig(model, place, pick(rng, &["set", "set", "set", "one", "lone", "some"]));
        sig.is_var = recipe.is_temporal && rng.bool();
    }
}

fn owner(rng: &mut Rng, model: &Model) -> usize {
    let owners: Vec<usize> = (0..model.sigs.len()).filter(|&sig| !model.sigs[sig].is_enum).collect();
    pick(rng, &owners)
}

/// It comes last, since it may use any other field.
fn add_defined_field(rng: &mut Rng, model: &mut Model) {
    let owner = owner(rng, model);
    let mut columns = Terms::new(rng, model).columns();
    columns.truncate(2);
    let bound = Terms::new(rng, model).defined_value(owner, &columns);
    columns.insert(0, Column::Top(model.sigs[owner].top));
    let name = format!("f{}", model.fields.len());
    model.fields.push(Field { name, owner, is_var: false, is_disjoint: false, is_defined: true, bound, columns });
}

fn add_field(rng: &mut Rng, model: &mut Model, is_sequence: bool) {
    let owner = owner(rng, model);
    let mut columns = vec![Column::Top(model.sigs[owner].top)];
    columns.extend(is_sequence.then_some(Column::Int));
    let mut column = |rng: &mut Rng| {
        let (column, set) = field_column(rng, model, owner);
        columns.push(column);
        Box::new(set)
    };
    let bound = match rng.u32(..12) {
        _ if is_sequence => Term::Counted("seq", column(rng)),
        0..3 => Term::Arrow(column(rng), arrow_end(rng), arrow_end(rng), column(rng)),
        _ => Term::Counted(pick(rng, &["one", "one", "lone", "lone", "set", "set", "some"]), column(rng)),
    };
    let name = format!("f{}", model.fields.len());
    let is_var = model.is_temporal && rng.bool();
    model.fields.push(Field { name, owner, is_var, is_disjoint: one_in(rng, 8), is_defined: false, bound, columns });
}

pub fn arrow_end(rng: &mut Rng) -> Word {
    pick(rng, &["set", "set", "set", "one", "lone", "some"])
}

fn field_column(rng: &mut Rng, model: &Model, owner: usize) -> (Column, Term) {
    let sig = &model.sigs[rng.usize(..model.sigs.len())];
    let earlier = model.fields.iter().find(|field| field.owner == owner && field.columns.len() == 2);
    match (rng.u32(..12), earlier) {
        (roll, _) if model.texts > 0 && (roll > 8 || model.fields.is_empty()) => {
            let literals = infix(Term::Text(0), "+", Term::Text(model.texts - 1));
            (Column::String, if one_in(rng, 4) { literals } else { name("String") })
        }
        (roll, _) if roll < 2 || model.is_wide && (roll > 8 || model.fields.is_empty()) => (Column::Int, name("Int")),
        (2, _) => (Column::Int, infix(Term::Literal(rng.i64(-2..0)), "+", Term::Literal(rng.i64(0..2)))),
        (3, _) => (Column::Top(sig.top), infix(name(&sig.name), "-", name("this"))),
        (4 | 5, Some(field)) => (field.columns[1], Term::Own(field.name.clone())),
        _ => (Column::Top(sig.top), name(&sig.name)),
    }
}

pub fn scope(rng: &mut Rng, model: &Model, most_atoms: usize) -> Scope {
    let limits = model.sigs.iter().map(|sig| {
        let is_top = sig.place == Place::Top;
        let takes_scope = !sig.is_enum && !matches!(sig.place, Place::In(_)) && (is_top || !sig.is_var);
        let may_be_empty = sig.multiplicity == "set" && !sig.is_ordered && one_in(rng, 5);
        let atoms = rng.usize(usize::from(!may_be_empty)..=most_atoms);
        let is_written =
            takes_scope && matches!(sig.multiplicity, "set" | "some") && one_in(rng, if is_top { 2 } else { 4 });
        is_written.then(|| Limit { atoms, is_exact: !sig.is_var && rng.bool() })
    });
    let limits = limits.collect();
    let most_states = if model.is_temporal { rng.usize(2..=most_atoms + 2) } else { 1 };
    let fewest_states = if one_in(rng, 6) { rng.usize(1..=most_states) } else { 1 };
    let bitwidth = if model.is_wide { 5 } else { rng.u32(2..=if most_atoms > 3 { 4 } else { 3 }) };
    let bitwidth = if model.has_sequences() && !one_in(rng, 6) { bitwidth.max(3) } else { bitwidth };
    let sequence_length = (model.has_sequences() && rng.bool()).then(|| rng.usize(..=3).min(largest_integer(bitwidth)));
    let strings = if model.texts > 0 { model.texts + rng.usize(..2) } else { 0 };
    Scope {
        overall: rng.usize(2..=most_atoms),
        limits,
        bitwidth,
        is_bitwidth_written: true,
        sequence_length,
        strings,
        fewest_states,
        most_states,
    }
}
