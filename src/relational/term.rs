//! Formulas, relational expressions and numbers, as one hash-consed graph.
//!
//! Invariant: arguments precede their users, and equal terms have equal ids. No binder lies inside
//! another of the same variable, so substitution cannot capture.

use crate::checkpoint::checkpoint;
use crate::circuit::{Arithmetic, Shift};
use crate::source::Span;
use bitvec::slice::BitSlice;
use bitvec::vec::BitVec;
use indexmap::IndexSet;
use itertools::Itertools;
use rustc_hash::{FxBuildHasher, FxHashMap};
use smallvec::SmallVec;

/// An index into the universe.
pub type Atom = u32;

/// Bits that start at the least member, so that a late singleton is as small as an early one.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
struct AtomSet {
    first: Atom,
    /// Raw words, which hash faster than a `BitVec` does.
    words: Vec<usize>,
}

/// Valid only in the [`Terms`] that issued it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Term(u32);

impl Term {
    pub const TRUE: Term = Term(0);
    pub const FALSE: Term = Term(1);

    pub(super) fn index(self) -> usize {
        self.0 as usize
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Variable(pub(super) u32);

#[derive(Clone, Debug)]
pub struct VariableInfo {
    pub name: String,
    /// The predicate or command that declares it.
    pub owner: String,
    pub span: Span,
    pub arity: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct RelationId(pub(super) u32);

impl RelationId {
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Sort {
    Formula,
    Number,
    Relation(usize),
}

/// A binder's arguments are its domain, then its body.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Op {
    // Formulas.
    And,
    Not,
    Iff,
    Subset,
    Equal,
    NonEmpty,
    Lone,
    /// No tuple is in two of the arguments.
    Disjoint,
    /// No atom reaches itself.
    Acyclic,
    Less,
    NumberEqual,
    /// The body holds of each atom of the domain.
    All(Variable),
    /// The body holds of each subset of the domain.
    AllSubsets(Variable),
    /// The body holds of the value that the domain has now.
    Let(Variable),
    Until,
    Since,
    Before,
    /// The argument, with a number by which [`Exposure`](super::Exposure) finds it.
    Mark(u32),

    // Terms of any sort.
    If,
    /// The argument, one state later.
    Next,

    // Relations.
    Relation {
        id: RelationId,
        arity: u32,
        mutable: bool,
    },
    Variable(Variable),
    /// A constant set; see [`Terms::atom_set`].
    Atoms(u32),
    Empty(u32),
    /// The integers of the bitwidth.
    Integers,
    /// `i -> i + 1`, within the bitwidth.
    Successor,
    /// `a -> a` for each member of a set.
    Identity,
    Union,
    Intersection,
    Difference,
    /// `q`, and the tuples of `p` that start with an atom that none of `q` starts with.
    Override,
    /// `p.q`: each `a ++ b` where some atom `x` has `a ++ x` in `p` and `x ++ b` in `q`.
    Join,
    Product,
    Transpose,
    /// The least transitive relation that contains the argument.
    Closure,
    /// The tuples of the second argument that start in the first.
    RestrictDomain,
    /// The tuples of the first argument that end in the second.
    RestrictRange,
    FirstColumn,
    LastColumn,
    /// The atoms of the domain of which the body holds.
    Filter(Variable),
    /// `x -> body` for each atom `x` of the domain.
    Family(Variable),
    /// The set of one number, which may lie outside the bitwidth.
    Singleton,
    Largest,
    Smallest,

    // Numbers, all exact.
    Literal(i64),
    Count,
    /// The sum of the integers in a set.
    Total,
    Sum(Variable),
    Arithmetic(Arithmetic),
    /// The argument modulo two to this power, as a signed number.
    Wrap(u32),
    Shift(Shift, u32),
    /// The argument, which the caller promises to be at most this wherever its value matters.
    AtMost(i64),
}

impl Op {
    pub fn bound_variable(self) -> Option<Variable> {
        match self {
            Op::All(v) | Op::AllSubsets(v) | Op::Let(v) | Op::Filter(v) | Op::Family(v) | Op::Sum(v) => Some(v),
            _ => None,
        }
    }
}

/// What is known of a term from its shape alone.
#[derive(Clone, Debug)]
pub struct Traits {
    pub sort: Sort,
    /// In ascending order.
    pub free: SmallVec<[Variable; 4]>,
    /// Its value may differ from one time to another.
    pub varies: bool,
    /// How deeply past operators nest in it.
    pub past_depth: u32,
    pub higher_order: bool,
    /// It has a quantifier over all integers.
    pub over_integers: bool,
    /// It has a binder or a closure, so that translating it may take long.
    pub costly: bool,
    /// A relation that may hold the result of arithmetic.
    pub computed: bool,
    pub depth: u32,
}

pub type Arguments = SmallVec<[Term; 4]>;

#[derive(Clone, Debug)]
pub struct Terms {
    nodes: IndexSet<(Op, Arguments), FxBuildHasher>,
    traits: Vec<Traits>,
    variables: Vec<VariableInfo>,
    /// As the words of their bits, which hash and compare far faster than the bits do.
    atom_sets: IndexSet<AtomSet, FxBuildHasher>,
}

impl Default for Terms {
    fn default() -> Terms {
        let (nodes, traits, variables, atom_sets) = Default::default();
        let mut terms = Terms { nodes, traits, variables, atom_sets };
        terms.intern(Op::And, &[]);
        terms.intern(Op::Not, &[Term::TRUE]);
        terms
    }
}

impl Terms {
    pub fn count(&self) -> usize {
        self.nodes.len()
    }

    pub fn op(&self, term: Term) -> Op {
        self.nodes[term.index()].0
    }

    pub fn arguments(&self, term: Term) -> &[Term] {
        &self.nodes[term.index()].1
    }

    pub fn traits(&self, term: Term) -> &Traits {
        &self.traits[term.index()]
    }

    pub fn sort(&self, term: Term) -> Sort {
        self.traits(term).sort
    }

    /// Zero for a formula or a number.
    pub fn arity(&self, term: Term) -> usize {
        match self.sort(term) {
            Sort::Relation(arity) => arity,
            Sort::Formula | Sort::Number => 0,
        }
    }

    pub fn mentions(&self, term: Term, variable: Variable) -> bool {
        self.traits(term).free.contains(&variable)
    }

    /// Whether a term for which `test` holds stands over a read of the variable.
    pub fn reads_under(&self, term: Term, variable: Variable, test: impl Fn(Op) -> bool) -> bool {
        self.reachable([term]).into_iter().any(|part| test(self.op(part)) && self.mentions(part, variable))
    }

    /// A new variable, and the term that reads it.
    pub fn declare(&mut self, info: VariableInfo) -> (Variable, Term) {
        let variable = Variable(self.variables.len() as u32);
        self.variables.push(info);
        (variable, self.intern(Op::Variable(variable), &[]))
    }

    pub fn variable(&self, variable: Variable) -> &VariableInfo {
        &self.variables[variable.0 as usize]
    }

    pub(super) fn variable_count(&self) -> usize {
        self.variables.len()
    }

    pub fn atoms(&mut self, atoms: impl IntoIterator<Item = Atom>) -> Term {
        let atoms: SmallVec<[Atom; 8]> = atoms.into_iter().collect();
        let Some((&first, &last)) = atoms.iter().minmax().into_option() else { return self.intern(Op::Empty(1), &[]) };
        let mut set: BitVec = BitVec::repeat(false, (last - first) as usize + 1);
        atoms.iter().for_each(|atom| set.set((atom - first) as usize, true));
        set.set_uninitialized(false);
        let index = self.atom_sets.insert_full(AtomSet { first, words: set.into_vec() }).0;
        self.intern(Op::Atoms(index as u32), &[])
    }

    /// The members, in order.
    pub fn atom_set(&self, index: u32) -> impl Iterator<Item = Atom> {
        let AtomSet { first, words } = &self.atom_sets[index as usize];
        BitSlice::<usize>::from_slice(words).iter_ones().map(move |offset| first + offset as Atom)
    }

    /// The term as given; [`Terms::make`] simplifies it first.
    pub(super) fn intern(&mut self, op: Op, arguments: &[Term]) -> Term {
        checkpoint();
        let (index, is_new) = self.nodes.insert_full((op, arguments.into()));
        if is_new {
            self.traits.push(self.derive_traits(op, arguments));
        }
        Term(index as u32)
    }

    fn derive_traits(&self, op: Op, arguments: &[Term]) -> Traits {
        let parts = || arguments.iter().map(|&argument| self.traits(argument));
        let mut free: SmallVec<[Variable; 4]> = parts().flat_map(|part| part.free.iter().copied()).collect();
        if let Op::Variable(variable) = op {
            free.push(variable);
        }
        free.retain(|variable| Some(*variable) != op.bound_variable());
        free.sort_unstable();
        free.dedup();
        let sort = self.derive_sort(op, arguments);
        let is_past = matches!(op, Op::Before | Op::Since);
        let computes = op == Op::Singleton && !matches!(self.op(arguments[0]), Op::Literal(_));
        Traits {
            sort,
            free,
            varies: is_past || matches!(op, Op::Relation { mutable: true, .. }) || parts().any(|part| part.varies),
            past_depth: parts().map(|part| part.past_depth).max().unwrap_or(0) + u32::from(is_past),
            higher_order: matches!(op, Op::AllSubsets(_)) || parts().any(|part| part.higher_order),
            over_integers: matches!(op, Op::All(_)) && self.op(arguments[0]) == Op::Integers
                || parts().any(|part| part.over_integers),
            costly: op.bound_variable().is_some()
                || matches!(op, Op::Closure | Op::Acyclic)
                || parts().any(|part| part.costly),
            computed: matches!(sort, Sort::Relation(_)) && (computes || parts().any(|part| part.computed)),
            depth: parts().map(|part| part.depth).max().unwrap_or(0) + 1,
        }
    }

    pub(super) fn derive_sort(&self, op: Op, arguments: &[Term]) -> Sort {
        use Op::*;
        let arity = |index: usize| self.arity(arguments[index]);
        match op {
            And | Not | Iff | Subset | Equal | NonEmpty | Lone | Disjoint | Acyclic | Less | NumberEqual | All(_)
            | AllSubsets(_) | Let(_) | Until | Since | Before | Mark(_) => Sort::Formula,
            Literal(_) | Count | Total | Sum(_) | Arithmetic(_) | Wrap(_) | Shift(..) | AtMost(_) => Sort::Number,
            If | RestrictDomain => self.sort(arguments[1]),
            Next | Union | Intersection | Difference | Override | RestrictRange => self.sort(arguments[0]),
            Relation { arity, .. } | Empty(arity) => Sort::Relation(arity as usize),
            Variable(variable) => Sort::Relation(self.variable(variable).arity),
            Atoms(_) | Integers | FirstColumn | LastColumn | Filter(_) | Singleton | Largest | Smallest => {
                Sort::Relation(1)
            }
            Successor | Identity | Transpose | Closure => Sort::Relation(2),
            Join => Sort::Relation(arity(0) + arity(1) - 2),
            Product => Sort::Relation(arity(0) + arity(1)),
            Family(_) => Sort::Relation(1 + arity(1)),
        }
    }

    /// `term` with each read of `variable` replaced by `value`.
    pub fn substitute(&mut self, term: Term, variable: Variable, value: Term) -> Term {
        let read = self.intern(Op::Variable(variable), &[]);
        self.replace_in(term, variable, &mut [(read, value)].into_iter().collect())
    }

    fn replace_in(&mut self, term: Term, variable: Variable, done: &mut FxHashMap<Term, Term>) -> Term {
        if !self.mentions(term, variable) {
            return term;
        }
        if let Some(&replaced) = done.get(&term) {
            return replaced;
        }
        let replaced = self.map_arguments(term, |terms, argument| terms.replace_in(argument, variable, done));
        done.insert(term, replaced);
        replaced
    }

    pub fn map_arguments(&mut self, term: Term, mut map: impl FnMut(&mut Terms, Term) -> Term) -> Term {
        let mut arguments = Arguments::from(self.arguments(term));
        arguments.iter_mut().for_each(|argument| *argument = map(self, *argument));
        if arguments[..] == *self.arguments(term) { term } else { self.make(self.op(term), &arguments) }
    }

    /// Every term that the roots contain, arguments before their users.
    pub fn reachable(&self, roots: impl IntoIterator<Item = Term>) -> Vec<Term> {
        let mut seen = bitvec::bitvec![0; self.count()];
        let mut pending: Vec<Term> = roots.into_iter().collect();
        while let Some(term) = pending.pop() {
            checkpoint();
            if !seen.replace(term.index(), true) {
                pending.extend(self.arguments(term));
            }
        }
        seen.iter_ones().map(|index| Term(index as u32)).collect()
    }
}
