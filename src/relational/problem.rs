//! A relational problem: a universe, relations with bounds, and constraints.
//!
//! Invariant: a relation's upper bound mentions only relations declared before it.

use super::{Op, RelationId, Term, Terms};
use crate::source::Span;

/// Atoms `0..atoms` are uninterpreted. The integers of the bitwidth come beside them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Universe {
    pub atoms: u32,
    pub bitwidth: u32,
    /// Whether an integer that the solver chooses is a binary word.
    pub uses_words: bool,
    /// A problem that needs a cell each for more integers than this is refused.
    pub most_listed: usize,
    /// So is one that needs more cells than this in one matrix.
    pub most_cells: usize,
}

/// Below this, a cell for each integer propagates better than a binary word, and is small enough.
const LEAST_WORD_WIDTH: u32 = 5;

impl Universe {
    pub fn new(atoms: u32, bitwidth: u32) -> Universe {
        Universe {
            atoms,
            bitwidth,
            uses_words: bitwidth >= LEAST_WORD_WIDTH,
            most_listed: usize::MAX,
            most_cells: usize::MAX,
        }
    }

    pub fn integers(self) -> std::ops::Range<i64> {
        let half = (1 << self.bitwidth) / 2;
        -half..half
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// Part of an instance.
    Shown,
    /// Part of an instance only through terms that read it, so two values of it may be one instance.
    Hidden,
    /// The value of an existential variable.
    Witness,
    /// A witness that gains nothing by being empty, unless its bound is.
    RequiredWitness,
}

#[derive(Clone, Debug)]
pub struct Relation {
    pub name: String,
    pub span: Span,
    pub role: Role,
    pub mutable: bool,
    /// A constant whose tuples it always holds.
    pub lower: Term,
    /// It may hold only the tuples that this term can hold in some instance.
    pub upper: Term,
    /// Bit `c` says that tuples which agree on all other columns agree on column `c`.
    pub determined: u64,
}

/// Where a constraint came from, in words that finish "the ...".
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Origin {
    pub span: Span,
    pub what: String,
}

#[derive(Clone, Debug)]
pub struct Constraint {
    pub formula: Term,
    pub origin: Origin,
}

#[derive(Clone, Debug)]
pub struct Problem {
    pub universe: Universe,
    pub terms: Terms,
    pub relations: Vec<Relation>,
    /// These hold in the first state.
    pub constraints: Vec<Constraint>,
    /// Terms that tell instances apart. Symmetry breaking respects their atoms, even if no constraint mentions them.
    pub distinctions: Vec<Term>,
}

impl Problem {
    pub fn new(universe: Universe) -> Problem {
        Problem {
            universe,
            terms: Terms::default(),
            relations: Vec::new(),
            constraints: Vec::new(),
            distinctions: Vec::new(),
        }
    }

    /// Declares a relation, and returns the term that reads it.
    pub fn add_relation(&mut self, relation: Relation) -> Term {
        let id = RelationId(self.relations.len() as u32);
        let op = Op::Relation { id, arity: self.terms.arity(relation.upper) as u32, mutable: relation.mutable };
        self.relations.push(relation);
        self.terms.make(op, &[])
    }

    /// The relations from this index on are witnesses.
    pub fn first_witness(&self) -> usize {
        self.relations.partition_point(|relation| matches!(relation.role, Role::Shown | Role::Hidden))
    }

    /// Adds each conjunct as a constraint of its own.
    pub fn require(&mut self, formula: Term, origin: &Origin) {
        let conjuncts = self.terms.conjuncts(formula).into_iter();
        self.constraints.extend(conjuncts.map(|formula| Constraint { formula, origin: origin.clone() }));
    }
}
