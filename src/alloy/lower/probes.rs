//! Things that a pass takes for granted, each as a formula that says that it happens.
//!
//! One problem asks about many at once. Each has an excuse, a relation that the solver may fill
//! instead of making it happen, and not all may be excused.
//!
//! Invariant: the excuses are the last relations before the witnesses, in the order of the probes.

use super::{Hazard, Lowered, Outcome};
use crate::alloy::model::{FunctionId, Kind, Multiplicity, SigId};
use crate::relational::{Op, Relation, Role, Term};
use crate::source::Span;
use itertools::Itertools;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Probe {
    /// The signature has an atom, at some time.
    Populated(SigId),
    /// The assertion's premise at this place holds where the assertion tests it.
    Premise(Span),
    /// The predicate explains a step.
    Action(FunctionId),
    /// The facts or the command rest on it.
    Hazard(Hazard),
}

impl Lowered<'_> {
    /// What should happen in some instance of the facts, for a pass to mean much.
    pub fn expectations(&mut self) -> Outcome<Vec<Probe>> {
        let model = self.model;
        let sigs = model.sig_ids().filter(|&sig| {
            let is_own = !model[sig].is_plumbing && !model.names.is_bundled(model[sig].span.file);
            let is_never_empty =
                self.scopes.is_exact(sig) || matches!(model[sig].multiplicity, Multiplicity::One | Multiplicity::Some);
            is_own && !is_never_empty && self.has_room(sig)
        });
        let sigs = sigs.map(Probe::Populated).collect_vec();
        let others = self.premises_and_actions()?.into_iter().map(|(probe, _)| probe);
        Ok(others.chain(sigs).unique().collect())
    }

    fn has_room(&self, sig: SigId) -> bool {
        let children = &self.model[sig].children;
        match &self.model[sig].kind {
            _ if sig.is_built_in() => sig == SigId::UNIV || self.scopes.of(sig) > 0,
            Kind::Subset(parents) | Kind::Union(parents) => parents.iter().any(|&parent| self.has_room(parent)),
            Kind::Extends(_) if self.model[sig].is_abstract && !children.is_empty() => {
                children.iter().any(|&child| self.has_room(child))
            }
            Kind::Extends(_) => self.scopes.of(sig) > 0,
        }
    }

    /// A probe can come several times, and happens if any of its formulas holds.
    fn premises_and_actions(&mut self) -> Outcome<Vec<(Probe, Term)>> {
        let premises = self.claim()?.map_or(Vec::new(), |claim| self.premises(&claim));
        let premises = premises.into_iter().map(|(span, is_met)| (Probe::Premise(span), is_met));
        let actions = self.actions()?.into_iter().map(|(function, happens)| (Probe::Action(function), happens));
        Ok(premises.chain(actions).collect())
    }

    pub(super) fn require_any(&mut self, probes: &[Probe]) -> Outcome<()> {
        let found = if self.asks_of_hazards() { self.exposures(probes)? } else { self.premises_and_actions()? };
        let mut formulas = found.into_iter().into_group_map();
        let mut excuses = Vec::new();
        for probe in probes {
            let happens = match *probe {
                Probe::Populated(sig) => {
                    let atoms = self.sig(sig);
                    let some = self.has_multiplicity(atoms, Multiplicity::Some);
                    self.terms().eventually(some)
                }
                _ => self.terms().or(formulas.remove(probe).unwrap_or_default()),
            };
            let is_excused = self.declare_excuse();
            let either = self.terms().or([is_excused, happens]);
            self.require(either, self.link.span, "question of what can happen");
            excuses.push(is_excused);
        }
        let all_excused = self.terms().and(excuses);
        let some_happens = self.terms().not(all_excused);
        self.require(some_happens, self.link.span, "question of what can happen");
        Ok(())
    }

    /// It can hold only an integer, which no renaming moves. Gives the formula that says that it does.
    fn declare_excuse(&mut self) -> Term {
        let zero = self.terms().literal(0);
        let excuse = Relation {
            name: "excuse".to_owned(),
            span: self.link.span,
            role: Role::Hidden,
            mutable: false,
            lower: self.terms().empty(1),
            upper: self.terms().make(Op::Singleton, &[zero]),
            determined: 0,
        };
        let excuse = self.problem.add_relation(excuse);
        self.terms().make(Op::NonEmpty, &[excuse])
    }
}
