//! Draws the formulas that people often write, and that an analyzer therefore treats specially.
//!
//! Invariant: a variable over sets is existential and stands positively.

use crate::syntax::{Column, Declaration, Term, infix, name, prefix};
use crate::terms::{Terms, one_in, pick};

impl Terms<'_> {
    /// Meant to stand as a conjunct of a fact or a command.
    pub fn idiom(&mut self) -> Term {
        let field = &self.model.fields[self.rng.usize(..self.model.fields.len())];
        let (whole, owner) = (name(&field.name), name(&self.model.sigs[field.owner].name));
        let depth = self.rng.u32(..2);
        match self.rng.u32(..8) {
            0 | 1 => self.acyclic(field.columns[0], owner),
            2 => infix(whole, pick(self.rng, &["in", "="]), self.relation(&field.columns, depth)),
            3 => infix(self.relation(&field.columns, depth), "in", whole),
            4 => {
                let sig = &self.model.sigs[self.rng.usize(..self.model.sigs.len())];
                infix(name(&sig.name), pick(self.rng, &["in", "="]), self.relation(&[Column::Top(sig.top)], depth))
            }
            5 => {
                prefix(pick(self.rng, &["no", "one", "lone"]), infix(self.relation(&field.columns[..1], 0), ".", whole))
            }
            _ => self.for_variable("all", field.columns[0], owner, |terms, variable| {
                let limit = terms.relation(&field.columns[1..], depth);
                infix(infix(variable, ".", whole), pick(terms.rng, &["in", "="]), limit)
            }),
        }
    }

    pub fn for_variable(
        &mut self,
        quantifier: &'static str,
        column: Column,
        bound: Term,
        body: impl FnOnce(&mut Self, Term) -> Term,
    ) -> Term {
        let variable = self.bind(vec![column]);
        let body = body(self, name(&variable));
        self.variables.pop();
        Term::Quantified(
            quantifier,
            vec![Declaration { is_disjoint: false, names: vec![variable], bound }],
            body.into(),
        )
    }

    fn acyclic(&mut self, column: Column, set: Term) -> Term {
        let depth = self.rng.u32(..2);
        let closure = prefix("^", self.relation(&[column, column], depth));
        if one_in(self.rng, 3) {
            return prefix("no", infix(name("iden"), "&", closure));
        }
        let (quantifier, operator) = pick(self.rng, &[("all", "!in"), ("no", "in")]);
        self.for_variable(quantifier, column, set, |terms, atom| {
            let reached =
                if terms.rng.bool() { infix(atom.clone(), ".", closure) } else { infix(closure, ".", atom.clone()) };
            infix(atom, operator, reached)
        })
    }

    /// Existentials over atoms, and over sets if `over_sets`, below connectives that keep them positive.
    pub fn existential(&mut self, depth: u32, over_sets: bool) -> Term {
        let Some(below) = depth.checked_sub(1) else { return self.formula(0) };
        let sig = &self.model.sigs[self.rng.usize(..self.model.sigs.len())];
        let (column, mut bound) = (Column::Top(sig.top), name(&sig.name));
        match self.rng.u32(..if self.model.is_temporal { 10 } else { 7 }) {
            0 | 1 => {
                let left = self.existential(below, over_sets);
                infix(left, pick(self.rng, &["or", "or", "and"]), self.existential(below, over_sets))
            }
            2 => self.for_variable("all", column, bound, |terms, _| terms.existential(below, over_sets)),
            3..7 => {
                if one_in(self.rng, 3) {
                    bound = infix(self.relation(&[column], 1), "&", bound);
                }
                if over_sets && self.rng.bool() {
                    bound = Term::Counted(pick(self.rng, &["set", "some", "lone"]), bound.into());
                }
                self.for_variable("some", column, bound, |terms, variable| {
                    let tie = infix(variable, pick(terms.rng, &["in", "=", "!in", "!="]), terms.relation(&[column], 1));
                    infix(tie, "and", terms.existential(below, over_sets))
                })
            }
            7 => {
                let left = self.existential(below, over_sets);
                infix(
                    left,
                    pick(self.rng, &["until", "releases", "since", "triggered"]),
                    self.existential(below, over_sets),
                )
            }
            _ => {
                let operator =
                    pick(self.rng, &["always", "always", "eventually", "after", "once", "historically", "before"]);
                prefix(operator, self.existential(below, over_sets))
            }
        }
    }
}
