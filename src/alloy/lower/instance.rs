//! Reads a trace back in the model's own terms.
//!
//! Invariant: an atom is named after the most specific signature that it is ever in, and the
//! atoms of each name are numbered from 0, in their order if they have one.

use super::Lowered;
use crate::alloy::model::{Kind, Multiplicity, Ordering, SigId};
use crate::answer::{AtomInfo, Element, Failure, Instance, RelationInfo, RelationKind, Tuples, Value};
use crate::halt::{Halt, Stop};
use crate::relational::{Atom, Evaluator, Term, Trace};
use crate::source::{FileId, Sources};
use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

/// Takes the atoms of a problem to those of an instance.
pub struct Renaming(FxHashMap<Element, Element>);

impl Renaming {
    /// The problem's atoms, in the order of the instance's.
    pub fn originals(&self) -> Vec<Element> {
        self.0.iter().sorted_by_key(|pair| pair.1).map(|pair| *pair.0).collect()
    }

    pub fn apply(&self, value: &Tuples) -> Tuples {
        Tuples::new(
            value.arity(),
            value.iter().flatten().map(|element| *self.0.get(element).unwrap_or(element)).collect(),
        )
    }
}

impl Lowered<'_> {
    /// `queries` are files that each hold an expression to evaluate.
    pub fn instance(
        &mut self,
        trace: &Trace,
        sources: &Sources,
        queries: &[FileId],
        stop: &Stop,
    ) -> Result<Instance, Halt> {
        let is_temporal = self.scopes.steps.is_some();
        if is_temporal {
            self.find_events();
        }
        let claim = self.claim()?;
        let queried: Vec<Term> =
            queries.iter().map(|&file| self.query(file, sources, trace, stop).map(|query| query.1)).try_collect()?;
        let mut evaluator = Evaluator::new(&self.problem, trace, stop);
        let (atoms, renaming) = self.name_atoms(&mut evaluator, trace)?;
        let (relations, terms): (Vec<RelationInfo>, Vec<Term>) =
            self.relations(&mut evaluator, trace)?.into_iter().unzip();
        let times = || 0..trace.states.len();
        let states = times()
            .map(|time| terms.iter().map(|&term| Ok(renaming.apply(&evaluator.relation(term, time)?))).collect());
        let states = states.collect::<Result<_, Halt>>()?;
        let (events, orders, failure, evaluations) = Default::default();
        let mut instance = Instance {
            atoms,
            relations,
            states,
            loop_start: is_temporal.then_some(trace.loop_start),
            events,
            orders,
            failure,
            evaluations,
            assignments: None,
        };
        for ordering in self.model.orderings.iter().filter(|ordering| !self.model[ordering.sig].is_plumbing) {
            let sig = self
                .model
                .sig_ids()
                .take_while(|&sig| sig != ordering.sig)
                .filter(|&sig| !self.model[sig].is_plumbing)
                .count();
            let chain =
                self.chain(ordering, &mut evaluator)?.into_iter().map(|atom| *renaming.0.get(&atom).unwrap_or(&atom));
            instance.orders.extend((!ordering.sig.is_built_in()).then(|| (sig, chain.collect())));
        }
        for time in times().filter(|_| is_temporal) {
            let event = self.event_at(&mut evaluator, time, &|value| instance.show_value(&renaming.apply(value)))?;
            instance.events.push(event);
        }
        for (&file, term) in queries.iter().zip(queried) {
            let values = times().map(|time| {
                Ok(match evaluator.value(term, time)? {
                    Value::Relation(tuples) => Value::Relation(renaming.apply(&tuples)),
                    other => other,
                })
            });
            instance.evaluations.push((sources.file(file).text.to_string(), values.collect::<Result<_, Halt>>()?));
        }
        // The counterexample stands without this, so a part that cannot be evaluated is no error.
        let breach = claim.and_then(|claim| self.breach(&claim, &mut evaluator, trace, 0).ok()?);
        instance.failure = breach.map(|breach| {
            let bindings =
                breach.bindings.into_iter().map(|(name, value)| (name, Value::Relation(renaming.apply(&value))));
            Failure::at(breach.span, sources, is_temporal.then(|| trace.index_at(breach.time)), bindings.collect())
        });
        Ok(instance)
    }

    /// Every signature and field, the hidden ones too. Two instances are one if these agree.
    pub fn defining_terms(&self) -> Vec<Term> {
        let fields =
            self.model.fields.iter().zip(&self.fields).filter(|(field, _)| !field.defined).filter_map(|pair| *pair.1);
        self.model.sig_ids().map(|sig| self.lowered_sig(sig)).chain(fields).collect()
    }

    /// The atoms from this one on are strings, which no renaming moves.
    pub fn first_string(&self) -> Atom {
        self.atoms.count
    }

    fn lowered_sig(&self, sig: SigId) -> Term {
        self.sigs[sig.index()].expect("every signature is declared")
    }

    /// The atoms of an ordering, from first to last.
    fn chain(&self, ordering: &Ordering, evaluator: &mut Evaluator) -> Result<Vec<Element>, Halt> {
        let [first, next] =
            [ordering.first, ordering.next].map(|field| self.fields[field.index()].expect("every field is declared"));
        let (first, next) = (evaluator.relation(first, 0)?, evaluator.relation(next, 0)?);
        let Some(start) = first.iter().next() else { return Ok(Vec::new()) };
        let after = |&atom: &Element| next.starting_with(&[start[0], atom]).next().map(|link| link[2]);
        Ok(std::iter::successors(Some(start[1]), after).take(next.len() + 1).collect())
    }

    pub(super) fn name_atoms(
        &self,
        evaluator: &mut Evaluator,
        trace: &Trace,
    ) -> Result<(Vec<AtomInfo>, Renaming), Halt> {
        let model = self.model;
        // For each atom: its top-level signature, its place in an order, and its most specific signature.
        let mut places: FxHashMap<Element, (SigId, usize, SigId)> = FxHashMap::default();
        let mut pending: Vec<(SigId, SigId)> = model.top_level().map(|sig| (sig, sig)).collect();
        while let Some((top, sig)) = pending.pop() {
            for time in 0..trace.states.len() {
                places.extend(
                    evaluator
                        .relation(self.lowered_sig(sig), time)?
                        .iter()
                        .map(|atom| (atom[0], (top, usize::MAX, sig))),
                );
            }
            pending.extend(model[sig].children.iter().map(|&child| (top, child)));
        }
        for ordering in model.orderings.iter().rev() {
            for (position, atom) in self.chain(ordering, evaluator)?.into_iter().enumerate() {
                places.entry(atom).and_modify(|place| place.1 = position);
            }
        }

        let (mut atoms, mut renaming, mut counts) = (Vec::new(), FxHashMap::default(), vec![0; model.sigs.len()]);
        let mut add = |element: Element, name: String, is_string: bool, is_constant: bool| {
            renaming.insert(element, Element::atom(atoms.len() as u32));
            atoms.push(AtomInfo { name, is_string, is_constant });
        };
        for (element, (_, _, sig)) in places.into_iter().sorted_by_key(|&(element, place)| (place, element)) {
            add(
                element,
                format!("{}${}", model[sig].name, counts[sig.index()]),
                false,
                model[sig].multiplicity == Multiplicity::One && !model[sig].mutable,
            );
            counts[sig.index()] += 1;
        }
        self.strings.iter().for_each(|(text, &atom)| add(Element::atom(atom), text.clone(), true, false));
        // A witness of a disjunct that was not taken can hold an atom that does not exist.
        for atom in (0..self.problem.universe.atoms).map(Element::atom) {
            if !renaming.contains_key(&atom) && self.is_in_witness(trace, atom) {
                renaming.insert(atom, Element::atom(atoms.len() as u32));
                atoms.push(AtomInfo { name: format!("unused${}", atoms.len()), is_string: false, is_constant: false });
            }
        }
        Ok((atoms, Renaming(renaming)))
    }

    fn is_in_witness(&self, trace: &Trace, atom: Element) -> bool {
        let first = self.problem.first_witness();
        trace
            .states
            .iter()
            .flat_map(|state| &state[first..])
            .any(|value| value.iter().any(|tuple| tuple.contains(&atom)))
    }

    pub(super) fn relations(
        &self,
        evaluator: &mut Evaluator,
        trace: &Trace,
    ) -> Result<Vec<(RelationInfo, Term)>, Halt> {
        let (model, terms) = (self.model, &self.problem.terms);
        let shown: Vec<SigId> = model.sig_ids().filter(|&sig| !model[sig].is_plumbing).collect();
        let place = |sig: SigId| shown.binary_search(&sig).ok();
        let mut relations = Vec::new();
        let mut keys = FxHashSet::default();
        let mut add = |name: &str, mut key: String, kind: RelationKind, term: Term| {
            while !keys.insert(key.clone()) {
                key.push('"');
            }
            relations
                .push((RelationInfo { name: name.to_owned(), key, kind, mutable: terms.traits(term).varies }, term));
        };
        for &id in &shown {
            let sig = &model[id];
            let kind = RelationKind::Sig {
                parent: model.lattice.parents[id.index()].and_then(place),
                is_subset: !matches!(sig.kind, Kind::Extends(_)),
                supersets: match &sig.kind {
                    Kind::Extends(_) => Vec::new(),
                    Kind::Subset(sigs) | Kind::Union(sigs) => {
                        sigs.iter().copied().map(place).collect::<Option<_>>().unwrap_or_default()
                    }
                },
                is_abstract: sig.is_abstract,
                is_ordered: !sig.is_enum && model.orderings.iter().any(|ordering| ordering.sig == id),
                is_one: sig.multiplicity == Multiplicity::One && !sig.mutable,
            };
            add(&sig.name, sig.name.clone(), kind, self.lowered_sig(id));
        }
        for (field, term) in model.fields.iter().zip(&self.fields) {
            let (Some(owner), Some(term)) = (place(field.owner), *term) else { continue };
            let column = |index: usize| {
                field.ty.products.iter().map(|product| product[index]).all_equal_value().ok().and_then(place)
            };
            let kind = RelationKind::Field { owner, columns: (0..field.ty.arity()).map(column).collect() };
            add(&field.name, format!("{}.{}", model[field.owner].name, field.name), kind, term);
        }
        for witness in &self.witnesses {
            let info = terms.variable(witness.variable);
            let mut matters = witness.claim.is_none();
            for time in 0..trace.states.len() {
                matters = matters || witness.claim.map_or(Ok(true), |claim| evaluator.holds(claim, time))?;
            }
            if matters && !info.name.is_empty() && !model.names.is_bundled(info.span.file) {
                add(&info.name, format!("${}_{}", info.owner, info.name), RelationKind::Witness, witness.relation);
            }
        }
        Ok(relations)
    }
}
