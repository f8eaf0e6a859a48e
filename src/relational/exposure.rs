//! When the value of a term rests on a hazard, such as a division by zero.
//!
//! A hazard is an [`Op::Mark`] on its condition. Where the condition holds, the value is taken to be
//! unknown, and that spreads upward as in Kleene's logic: a conjunction is unknown if a part is and no
//! part is false. So a guard counts wherever it stands among the conjuncts.
//!
//! Invariant: where a term is not exposed, its value is the same whatever the hazards give.

use super::{Op, Term, Terms, Universe};
use itertools::Itertools;
use rustc_hash::FxHashMap;

/// A guard is left out if it would have to be expanded for each integer of more bits than this.
const MAX_EXPANDED_BITWIDTH: u32 = 8;

pub struct Exposure {
    has_wide_integers: bool,
    exposed: FxHashMap<(Term, Option<u32>), Term>,
    expandable: FxHashMap<(Term, bool), bool>,
}

impl Exposure {
    pub fn new(universe: Universe) -> Exposure {
        Exposure {
            has_wide_integers: universe.bitwidth > MAX_EXPANDED_BITWIDTH,
            exposed: FxHashMap::default(),
            expandable: FxHashMap::default(),
        }
    }

    /// The formula that says that `term` rests on the hazard with this mark, or on any.
    pub fn of(&mut self, terms: &mut Terms, term: Term, mark: Option<u32>) -> Term {
        if let Some(&known) = self.exposed.get(&(term, mark)) {
            return known;
        }
        if mark.is_some() && self.of(terms, term, None) == Term::FALSE {
            return Term::FALSE;
        }
        let arguments = terms.arguments(term).to_vec();
        let inner = arguments.iter().map(|&argument| self.of(terms, argument, mark)).collect_vec();
        let any_inner = terms.or(inner.iter().copied());
        let exposed = match (terms.op(term), &arguments[..]) {
            (Op::Mark(own), &[condition]) if mark.is_none_or(|mark| mark == own) => terms.or([condition, any_inner]),
            _ if any_inner == Term::FALSE => Term::FALSE,
            (Op::And, parts) => {
                let guards = parts.iter().map(|&part| self.guard(terms, part)).collect_vec();
                terms.and(guards.into_iter().chain([any_inner]))
            }
            (Op::If, &[condition, _, _]) => {
                let chosen = terms.make(Op::If, &[condition, inner[1], inner[2]]);
                terms.or([inner[0], chosen])
            }
            (op @ (Op::Next | Op::Before), _) => terms.make(op, &[any_inner]),
            (op @ (Op::Until | Op::Since), &[hold, goal]) => {
                let unmet = terms.not(goal);
                let undecided = [self.guard(terms, hold), self.guard(terms, unmet)];
                let undecided = terms.and(undecided);
                terms.make(op, &[undecided, any_inner])
            }
            (op, &[domain, _]) if let Some(variable) = op.bound_variable() => {
                let universal = if op == Op::AllSubsets(variable) { op } else { Op::All(variable) };
                let unexposed = terms.not(inner[1]);
                let none = terms.make(universal, &[domain, unexposed]);
                let some = terms.not(none);
                terms.or([inner[0], some])
            }
            _ => any_inner,
        };
        self.exposed.insert((term, mark), exposed);
        exposed
    }

    /// The formula holds, or rests on a hazard.
    pub fn relaxed(&mut self, terms: &mut Terms, formula: Term) -> Term {
        let exposed = self.of(terms, formula, None);
        terms.or([formula, exposed])
    }

    /// As [`Self::relaxed`], or true if that could not be translated. Leaving a guard out only exposes more.
    fn guard(&mut self, terms: &mut Terms, formula: Term) -> Term {
        if self.is_expandable(terms, formula, true) { self.relaxed(terms, formula) } else { Term::TRUE }
    }

    /// Whether witnesses can replace all the formula's variables over sets and over wide integers.
    fn is_expandable(&mut self, terms: &Terms, formula: Term, positive: bool) -> bool {
        let traits = terms.traits(formula);
        if !(traits.higher_order || traits.over_integers && self.has_wide_integers) {
            return true;
        }
        if let Some(&known) = self.expandable.get(&(formula, positive)) {
            return known;
        }
        let is_expandable = match (terms.op(formula), terms.arguments(formula)) {
            (Op::Not, &[inner]) => self.is_expandable(terms, inner, !positive),
            (Op::And | Op::Next | Op::Before | Op::Until | Op::Since, parts) => {
                parts.iter().all(|&part| self.is_expandable(terms, part, positive))
            }
            (Op::AllSubsets(_), _) if positive => false,
            (Op::All(_), &[domain, _]) if positive && self.has_wide_integers && terms.op(domain) == Op::Integers => {
                false
            }
            (Op::All(_) | Op::AllSubsets(_), &[_, body]) => self.is_expandable(terms, body, positive),
            _ => false,
        };
        self.expandable.insert((formula, positive), is_expandable);
        is_expandable
    }
}
