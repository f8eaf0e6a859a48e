//! Random universes and relations, and the values that their declarations allow.
//!
//! Invariant: the values are worked out here from the declarations, without terms or matrices.

use crate::relational::{Atom, Element, Op, Problem, Relation, Role, Term, Terms, Trace, Tuples, Universe};
use crate::seeded::{one_in, pick};
use crate::source::Span;
use fastrand::Rng;
use itertools::{Itertools, iproduct};
use std::ops::{Range, RangeInclusive};

type Tuple = Vec<Element>;

#[derive(Clone, Debug)]
enum Column {
    Class(Range<Atom>),
    Integers,
}

#[derive(Debug)]
struct Declaration {
    columns: Vec<Column>,
    /// Whether the lower bound holds the first of its possible tuples.
    has_first: bool,
    determined: u64,
    mutable: bool,
}

#[derive(Debug)]
pub struct Schema {
    pub universe: Universe,
    /// The atoms of each are interchangeable, unless a bound or a formula names one.
    pub classes: Vec<Range<Atom>>,
    declarations: Vec<Declaration>,
}

/// A term with this value.
pub fn constant(terms: &mut Terms, value: &Tuples) -> Term {
    let tuples = value.iter().map(|tuple| {
        let sets = tuple.iter().map(|element| match element.as_integer() {
            None => terms.atoms(element.as_atom()),
            Some(integer) => {
                let literal = terms.literal(integer);
                terms.make(Op::Singleton, &[literal])
            }
        });
        let sets = sets.collect();
        product(terms, sets)
    });
    let tuples: Vec<Term> = tuples.collect();
    terms.union(value.arity(), tuples)
}

fn product(terms: &mut Terms, sets: Vec<Term>) -> Term {
    sets.into_iter().reduce(|front, back| terms.make(Op::Product, &[front, back])).unwrap()
}

impl Declaration {
    fn candidates(&self, universe: Universe) -> Vec<Tuple> {
        let elements = |column: &Column| match column {
            Column::Class(atoms) => atoms.clone().map(Element::atom).collect_vec(),
            Column::Integers => universe.integers().map(Element::integer).collect_vec(),
        };
        self.columns.iter().map(elements).multi_cartesian_product().collect()
    }

    fn lower(&self, universe: Universe) -> Vec<Tuple> {
        self.candidates(universe).into_iter().take(self.has_first.into()).collect()
    }

    /// Whether the two tuples differ in one determined column, and nowhere else.
    fn clash(&self, a: &[Element], b: &[Element]) -> bool {
        let differing = (0..a.len()).filter(|&column| a[column] != b[column]);
        differing.exactly_one().is_ok_and(|column| self.determined >> column & 1 == 1)
    }

    fn can_add(&self, tuples: &[Tuple], tuple: &Tuple) -> bool {
        tuples.iter().all(|other| other != tuple && !self.clash(tuple, other))
    }

    fn value(&self, tuples: &[Tuple]) -> Tuples {
        Tuples::new(self.columns.len(), tuples.concat())
    }

    /// Every value, unless there are more than `limit`.
    fn values(&self, universe: Universe, limit: usize) -> Option<Vec<Tuples>> {
        let mut sets = vec![self.lower(universe)];
        for tuple in self.candidates(universe) {
            let open = sets.iter().filter(|set| self.can_add(set, &tuple));
            sets.extend(open.map(|set| set.iter().chain([&tuple]).cloned().collect_vec()).collect_vec());
            if sets.len() > limit {
                return None;
            }
        }
        Some(sets.iter().map(|set| self.value(set)).collect())
    }
}

impl Schema {
    fn without_relations(rng: &mut Rng, sizes: &[RangeInclusive<u32>], bitwidth: u32) -> Schema {
        let mut atoms = 0;
        let classes = sizes.iter().map(|sizes| {
            let first = atoms;
            atoms += rng.u32(sizes.clone());
            first..atoms
        });
        let classes = classes.collect();
        Schema {
            classes,
            universe: Universe { uses_words: rng.bool(), ..Universe::new(atoms, bitwidth) },
            declarations: Vec::new(),
        }
    }

    fn random_declaration(&self, rng: &mut Rng, mutable: bool) -> Declaration {
        let arity = pick(rng, &[1, 1, 2, 2, 2, 2, 3]);
        // Most columns share one class, so that joins and closures have something to follow.
        let column = |_| match rng.u32(..8) {
            0 => Column::Integers,
            1..4 => Column::Class(pick(rng, &self.classes)),
            _ => Column::Class(self.classes[0].clone()),
        };
        let mut columns: Vec<Column> = (0..arity).map(column).collect();
        if self.universe.uses_words && rng.bool() {
            columns[arity - 1] = Column::Integers;
            return Declaration { columns, has_first: false, determined: 1 << (arity - 1), mutable };
        }
        let any_columns = rng.u64(..1 << arity);
        let determined = pick(rng, &[0, 0, 1 << (arity - 1), any_columns]);
        Declaration { columns, has_first: one_in(rng, 10), determined, mutable }
    }

    /// A schema with at most `limit` states.
    pub fn small(rng: &mut Rng, mut limit: usize, is_temporal: bool) -> Schema {
        let sizes = if is_temporal { [2..=3, 1..=2] } else { [2..=4, 1..=3] };
        let mut schema = Schema::without_relations(rng, &sizes, 2);
        let mut attempts = 0;
        while schema.declarations.is_empty() || attempts < 8 {
            attempts += 1;
            let mutable = is_temporal && (schema.declarations.is_empty() || rng.bool());
            let declaration = schema.random_declaration(rng, mutable);
            if let Some(values) = declaration.values(schema.universe, limit).filter(|values| values.len() > 1) {
                limit /= values.len();
                schema.declarations.push(declaration);
            }
        }
        schema
    }

    pub fn large(rng: &mut Rng) -> Schema {
        let mut schema = Schema::without_relations(rng, &[4..=7, 1..=3, 1..=2], 2);
        schema.declarations = (0..4).map(|_| schema.random_declaration(rng, false)).collect();
        schema
    }

    pub fn relation_count(&self) -> usize {
        self.declarations.len()
    }

    pub fn is_temporal(&self) -> bool {
        self.declarations.iter().any(|declaration| declaration.mutable)
    }

    /// A problem with no constraints, and the terms that read its relations.
    pub fn declare(&self) -> (Problem, Vec<Term>) {
        let mut problem = Problem::new(self.universe);
        let relations = self.declarations.iter().enumerate().map(|(index, declaration)| {
            let terms = &mut problem.terms;
            let sets = declaration.columns.iter().map(|column| match column {
                Column::Class(atoms) => terms.atoms(atoms.clone()),
                Column::Integers => terms.make(Op::Integers, &[]),
            });
            let sets = sets.collect();
            let relation = Relation {
                name: format!("r{index}"),
                span: Span::default(),
                role: Role::Shown,
                mutable: declaration.mutable,
                lower: constant(terms, &declaration.value(&declaration.lower(self.universe))),
                upper: product(terms, sets),
                determined: declaration.determined,
            };
            problem.add_relation(relation)
        });
        let relations = relations.collect();
        (problem, relations)
    }

    /// Every trace with this many states.
    pub fn traces(&self, length: usize) -> Vec<Trace> {
        let values = self.declarations.iter().map(|declaration| declaration.values(self.universe, usize::MAX).unwrap());
        let states = values.multi_cartesian_product().collect_vec();
        let paths = itertools::repeat_n(states, length).multi_cartesian_product();
        let paths = paths.filter(|path| self.keeps_rigid_relations(path));
        iproduct!(paths, 0..length).map(|(states, loop_start)| Trace { states, loop_start }).collect()
    }

    fn keeps_rigid_relations(&self, states: &[Vec<Tuples>]) -> bool {
        let mut rigid = self.declarations.iter().positions(|declaration| !declaration.mutable);
        rigid.all(|index| states.iter().map(|state| &state[index]).all_equal())
    }

    pub fn random_instance(&self, rng: &mut Rng) -> Trace {
        let values = self.declarations.iter().map(|declaration| {
            let (mut tuples, odds) = (declaration.lower(self.universe), rng.u32(2..8));
            for tuple in declaration.candidates(self.universe) {
                if one_in(rng, odds) && declaration.can_add(&tuples, &tuple) {
                    tuples.push(tuple);
                }
            }
            declaration.value(&tuples)
        });
        Trace { states: vec![values.collect()], loop_start: 0 }
    }

    pub fn allows(&self, trace: &Trace) -> bool {
        let allows = |(declaration, value): (&Declaration, &Tuples)| {
            let upper = declaration.value(&declaration.candidates(self.universe));
            declaration.lower(self.universe).iter().all(|tuple| value.contains(tuple))
                && value.iter().all(|a| upper.contains(a) && value.iter().all(|b| !declaration.clash(a, b)))
        };
        self.keeps_rigid_relations(&trace.states)
            && trace.states.iter().all(|state| self.declarations.iter().zip(state).all(allows))
    }

    /// The trace under each permutation of the atoms within their classes.
    pub fn renamings<'a>(&self, trace: &'a Trace) -> impl Iterator<Item = Trace> + use<'a> {
        let orders = self.classes.iter().map(|class| class.clone().permutations(class.len()));
        orders.multi_cartesian_product().map(|orders| {
            let images = orders.concat();
            let rename = |&element: &Element| element.as_atom().map_or(element, |a| Element::atom(images[a as usize]));
            let renamed = |value: &Tuples| Tuples::new(value.arity(), value.iter().flatten().map(rename).collect());
            let states = trace.states.iter().map(|state| state.iter().map(renamed).collect());
            Trace { states: states.collect(), loop_start: trace.loop_start }
        })
    }
}
