//! Lists every trace of a model in a scope, and sorts them into classes under renaming.
//!
//! Invariant: each infinite trace comes once, as its shortest lasso. A static instance is a trace of one state.

use crate::algebra::{Atom, Relation, allows, combine, set_of};
use crate::context::{Bindings, Budget, State, Trace, laps};
use crate::evaluate::Evaluator;
use crate::scopes::limits;
use crate::syntax::{Field, Limit, Model, Place, Scope, Term};
use itertools::Itertools;
use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

const MOST_TRACES: usize = 700;
const MOST_TUPLES_OF_AN_OWNER: usize = 8;
const MOST_ATOMS_OF_A_SIG: usize = 4;

/// The traces that are renamings of one another.
pub struct Class {
    pub example: Trace,
    pub size: usize,
}

/// The classes that obey the facts, or `None` if there is too much to list.
pub fn classes(model: &Model, scope: &Scope) -> Option<Vec<Class>> {
    let budget = &Budget::default();
    let worlds = Worlds { model, scope, limits: limits(model, scope), budget };
    let mut traces = BTreeSet::new();
    for kinds in worlds.kinds()? {
        let mut by_static_part: BTreeMap<State, Vec<Rc<State>>> = BTreeMap::new();
        for state in worlds.states(&kinds)? {
            by_static_part.entry(worlds.static_part(&state)).or_default().push(Rc::new(state));
        }
        for trace in by_static_part.values().flat_map(|states| lassos(states, scope.most_states)) {
            traces.insert(trace);
            if traces.len() > MOST_TRACES {
                return None;
            }
        }
    }
    let facts = model.facts.iter().chain(model.sigs.iter().flat_map(|sig| &sig.fact));
    let laps = facts.map(|fact| laps(model, fact)).max().unwrap_or(0);
    let renamings = renamings(model, scope);
    let mut classes = Vec::new();
    while let Some(example) = traces.pop_first() {
        let size = 1 + renamings.iter().filter(|renaming| traces.remove(&renamed(&example, renaming))).count();
        if (Evaluator { model, scope, trace: &example, laps, budget }).obeys_facts() {
            classes.push(Class { example, size });
        }
    }
    (!budget.is_spent()).then_some(classes)
}

fn lassos(states: &[Rc<State>], most_states: usize) -> impl Iterator<Item = Trace> {
    let paths = (1..=most_states).flat_map(move |length| vec![states; length].into_iter().multi_cartesian_product());
    let lassos = paths.flat_map(|path| {
        (0..path.len()).map(move |loop_start| Trace { states: path.iter().copied().cloned().collect(), loop_start })
    });
    lassos.filter(|Trace { states, loop_start }| {
        let (stem, cycle) = states.split_at(*loop_start);
        let repeats = (1..cycle.len())
            .any(|period| cycle.len() % period == 0 && cycle[period..] == cycle[..cycle.len() - period]);
        !repeats && stem.last() != cycle.last()
    })
}

fn atoms(limits: &[Limit], top: usize) -> impl Iterator<Item = Atom> + use<> {
    (0..limits[top].atoms).map(move |position| Atom::Of(top, position))
}

pub fn renamings(model: &Model, scope: &Scope) -> Vec<BTreeMap<Atom, Atom>> {
    let limits = &limits(model, scope);
    let originals = || model.tops().flat_map(|top| atoms(limits, top));
    let orders = model.tops().map(|top| atoms(limits, top).permutations(limits[top].atoms).collect_vec());
    orders.multi_cartesian_product().map(|images| originals().zip(images.concat()).collect()).collect()
}

pub fn renamed(trace: &Trace, renaming: &BTreeMap<Atom, Atom>) -> Trace {
    let tuple = |tuple: &Vec<Atom>| tuple.iter().map(|atom| *renaming.get(atom).unwrap_or(atom)).collect();
    let state = |state: &Rc<State>| {
        Rc::new(state.iter().map(|(name, relation)| (name.clone(), relation.iter().map(tuple).collect())).collect())
    };
    Trace { states: trace.states.iter().map(state).collect(), loop_start: trace.loop_start }
}

fn within_budget<T>(items: impl Iterator<Item = T>) -> Option<Vec<T>> {
    Some(items.take(MOST_TRACES + 1).collect_vec()).filter(|items| items.len() <= MOST_TRACES)
}

/// The smallest come first.
fn subsets(whole: &Relation) -> impl Iterator<Item = Relation> {
    whole.iter().cloned().powerset().map(Relation::from_iter)
}

/// Gives each state every value that `choices` offers for the named relation.
fn extend(states: Vec<State>, name: &str, choices: impl Fn(&State) -> Option<Vec<Relation>>) -> Option<Vec<State>> {
    let mut extended = Vec::new();
    for state in states {
        for value in choices(&state)? {
            extended.push(state.clone().into_iter().chain([(name.to_owned(), value)]).collect());
        }
        if extended.len() > MOST_TRACES {
            return None;
        }
    }
    Some(extended)
}

/// The most specific signature of each atom in use, which it keeps for the whole trace.
type Kinds = Vec<(Atom, usize)>;

struct Worlds<'a> {
    model: &'a Model,
    scope: &'a Scope,
    limits: Vec<Limit>,
    budget: &'a Budget,
}

impl Worlds<'_> {
    fn members(&self, kinds: &Kinds, sig: usize) -> Relation {
        set_of(kinds.iter().filter(|(_, kind)| self.model.descends(*kind, sig)).map(|(atom, _)| *atom))
    }

    fn kinds(&self) -> Option<Vec<Kinds>> {
        let model = self.model;
        let mut by_top = Vec::new();
        for top in model.tops() {
            if self.limits[top].atoms > MOST_ATOMS_OF_A_SIG {
                return None;
            }
            let family =
                model.sigs.iter().positions(|sig| sig.top == top && !matches!(sig.place, Place::In(_))).collect_vec();
            let concrete =
                family.iter().filter(|&&sig| !model.sigs[sig].is_abstract || model.children(sig).next().is_none());
            let options = atoms(&self.limits, top)
                .map(|atom| concrete.clone().map(|&sig| Some((atom, sig))).chain([None]).collect_vec());
            let choices = options.multi_cartesian_product().map(|choice| choice.into_iter().flatten().collect_vec());
            let in_scope = choices.filter(|kinds| {
                family.iter().all(|&sig| {
                    let (count, limit) = (self.members(kinds, sig).len(), self.limits[sig]);
                    count == limit.atoms || count < limit.atoms && !limit.is_exact
                })
            });
            by_top.push(in_scope.collect_vec());
        }
        within_budget(by_top.into_iter().multi_cartesian_product().map(|parts| parts.concat()))
    }

    fn states(&self, kinds: &Kinds) -> Option<Vec<State>> {
        let mut states = vec![State::new()];
        for (index, sig) in self.model.sigs.iter().enumerate() {
            let members = self.members(kinds, index);
            states = extend(states, &sig.name, |state| {
                let mut values = match sig.place {
                    Place::Top if sig.is_var => subsets(&members).collect(),
                    Place::Top => vec![members.clone()],
                    Place::Extends(parent) => vec![&members & &state[&self.model.sigs[parent].name]],
                    Place::In(parent) => subsets(&state[&self.model.sigs[parent].name]).collect(),
                };
                values.retain(|value| allows(sig.multiplicity, value.len()));
                Some(values)
            })?;
            if sig.is_ordered {
                let chain =
                    |order: Vec<&Vec<Atom>>| order.windows(2).map(|pair| vec![pair[0][0], pair[1][0]]).collect();
                let kind = |atom: &&Vec<Atom>| kinds.iter().find(|(own, _)| *own == atom[0]).map(|(_, kind)| *kind);
                let is_allowed =
                    |order: &Vec<_>| !order.is_empty() && (!sig.is_enum || order.iter().map(kind).is_sorted());
                let orders = members.iter().permutations(members.len()).filter(is_allowed).map(chain).collect_vec();
                states = extend(states, &format!("{}/next", sig.name), |_| Some(orders.clone()))?;
            }
        }
        for field in &self.model.fields {
            states = extend(states, &field.name, |state| self.values(field, state))?;
        }
        Some(states)
    }

    fn values(&self, field: &Field, state: &State) -> Option<Vec<Relation>> {
        let trace = Trace { states: vec![Rc::new(state.clone())], loop_start: 0 };
        let evaluator = Evaluator { model: self.model, scope: self.scope, trace: &trace, laps: 0, budget: self.budget };
        let mut by_owner = Vec::new();
        for owner in &state[&self.model.sigs[field.owner].name] {
            let this = Bindings::of_this(owner[0]);
            let whole = evaluator.value(&field.bound, &this, 0);
            if field.is_defined {
                by_owner.push(vec![combine(&set_of([owner[0]]), "->", &whole)]);
                continue;
            }
            let largest = if matches!(field.bound, Term::Counted("one" | "lone", _)) { 1 } else { whole.len() };
            if largest > MOST_TUPLES_OF_AN_OWNER || self.budget.is_spent() {
                return None;
            }
            let rows = subsets(&whole)
                .take_while(|row| row.len() <= largest)
                .filter(|row| evaluator.fits(row, &field.bound, &this, 0));
            by_owner.push(rows.map(|row| combine(&set_of([owner[0]]), "->", &row)).collect_vec());
        }
        let values = within_budget(by_owner.iter().multi_cartesian_product())?.into_iter();
        let values = values.map(|rows| rows.into_iter().flatten().cloned().collect::<Relation>());
        Some(values.filter(|value| !field.is_disjoint || value.iter().map(|tuple| &tuple[1..]).all_unique()).collect())
    }

    fn static_part(&self, state: &State) -> State {
        let sigs = self.model.sigs.iter().filter(|sig| sig.is_var).map(|sig| &sig.name);
        let fields = self.model.fields.iter().filter(|field| field.is_var).map(|field| &field.name);
        let changing = sigs.chain(fields).collect_vec();
        state.clone().into_iter().filter(|(name, _)| !changing.contains(&name)).collect()
    }
}
