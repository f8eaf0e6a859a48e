//! Sequences: the functions of `util/sequniv` on plain lists, and the formulas that call them.
//!
//! Invariant: a function is given only true sequences, single atoms, and indices that the sequence has.

use crate::algebra::{Atom, Relation, set_of};
use crate::syntax::{Column, Field, Term, Word, infix, name};
use crate::terms::{Terms, pick};
use itertools::Itertools;

pub fn index(position: usize) -> Atom {
    Atom::Int(position as i64)
}

pub fn is_sequence(pairs: &Relation) -> bool {
    pairs.iter().enumerate().all(|(position, pair)| pair[0] == index(position))
}

/// The last column, in order.
fn items(relation: &Relation) -> Vec<Atom> {
    relation.iter().map(|tuple| tuple[tuple.len() - 1]).collect()
}

pub fn test(predicate: Word, sequence: &Relation) -> bool {
    match predicate {
        "isEmpty" => sequence.is_empty(),
        "hasDups" => !items(sequence).iter().all_unique(),
        _ => unreachable!("{predicate}"),
    }
}

/// What does not fit in `room` is dropped.
pub fn apply(function: Word, arguments: &[Relation], room: usize) -> Relation {
    let list = items(&arguments[0]);
    let others = items(&arguments[arguments.len() - 1]);
    let places = || list.iter().positions(|item| others.contains(item)).map(index);
    let at = |argument: usize| (0..list.len()).find(|&at| arguments[argument] == set_of([index(at)])).unwrap_or(0);
    let splice = |start: usize, end: usize, new: &[Atom]| -> Relation {
        let spliced = list.iter().take(start).chain(new).chain(list.iter().skip(end));
        spliced.take(room).enumerate().map(|(position, &item)| vec![index(position), item]).collect()
    };
    match function {
        "elems" => set_of(list),
        "first" => set_of(list.first().copied()),
        "last" => set_of(list.last().copied()),
        "inds" => set_of((0..list.len()).map(index)),
        "lastIdx" => set_of(list.len().checked_sub(1).map(index)),
        "afterLastIdx" => set_of((list.len() < room).then(|| index(list.len()))),
        "indsOf" => set_of(places()),
        "idxOf" => set_of(places().next()),
        "lastIdxOf" => set_of(places().next_back()),
        "rest" => splice(0, 1, &[]),
        "butlast" => splice(list.len().saturating_sub(1), list.len(), &[]),
        "add" | "append" => splice(list.len(), list.len(), &others),
        "insert" => splice(at(1), at(1), &others),
        "setAt" => splice(at(1), at(1) + 1, &others),
        "delete" => splice(at(1), at(1) + 1, &[]),
        _ => unreachable!("{function}"),
    }
}

/// The variables that a formula about sequences has to hand.
struct Parts {
    element_column: Column,
    sequence: Term,
    element: Term,
}

impl Terms<'_> {
    pub fn about_sequences(&mut self) -> Term {
        let field: &Field = self.model.fields.iter().find(|field| field.is_sequence()).expect("there is a sequence");
        let whole = name(&format!("{}{}", if self.this.is_some() { "@" } else { "" }, field.name));
        let owners = name(&self.model.sigs[field.owner].name);
        let element_column = field.columns[2];
        let [outer, inner] = [(); 2].map(|()| pick(self.rng, &["all", "some"]));
        self.for_variable(outer, field.columns[0], owners, |terms, owner| {
            terms.for_variable(inner, element_column, terms.whole(&[element_column]), |terms, element| {
                terms.sequence_claim(&Parts { element_column, sequence: infix(owner, ".", whole), element })
            })
        })
    }

    fn sequence_claim(&mut self, parts: &Parts) -> Term {
        let sequence = self.sequence(parts, 2);
        let element = parts.element.clone();
        let comparison = pick(self.rng, &["=", "=", "!=", "in"]);
        let (columns, function, arguments) = match self.rng.u32(..8) {
            0 => return Term::Sequence(pick(self.rng, &["isEmpty", "hasDups"]), vec![sequence]),
            1 => return infix(sequence, comparison, self.sequence(parts, 2)),
            2 | 3 => {
                let indices = Term::Sequence("inds", vec![sequence.clone()]);
                return self.for_variable("some", Column::Int, indices, |terms, at| {
                    let function = pick(terms.rng, &["insert", "setAt", "delete"]);
                    let arguments = [sequence, at].into_iter().chain((function != "delete").then_some(element));
                    infix(Term::Sequence(function, arguments.collect()), comparison, terms.sequence(parts, 2))
                });
            }
            4 | 5 => ([parts.element_column], pick(self.rng, &["elems", "first", "last"]), vec![sequence]),
            6 => ([Column::Int], pick(self.rng, &["inds", "lastIdx", "afterLastIdx"]), vec![sequence]),
            _ => ([Column::Int], pick(self.rng, &["indsOf", "idxOf", "lastIdxOf"]), vec![sequence, element]),
        };
        infix(Term::Sequence(function, arguments), comparison, self.relation(&columns, 0))
    }

    fn sequence(&mut self, parts: &Parts, depth: u32) -> Term {
        let Some(below) = depth.checked_sub(1) else { return parts.sequence.clone() };
        let operand = self.sequence(parts, below);
        match self.rng.u32(..6) {
            0 => Term::Sequence(pick(self.rng, &["rest", "butlast"]), vec![operand]),
            1 => Term::Sequence("add", vec![operand, parts.element.clone()]),
            2 => Term::Sequence("append", vec![operand, self.sequence(parts, below)]),
            _ => operand,
        }
    }
}
