//! The values of relational expressions on a trace.
//!
//! Invariant: results are tuples laid end to end, in any order and perhaps with repeats.

use super::{Element, Evaluator, Halt, Op, Term, Tuples};
use crate::checkpoint::checkpoint;
use crate::source::Diagnostic;
use itertools::Itertools;
use rustc_hash::FxHashSet;
use std::ops::Range;

const MAX_TUPLES: usize = 50_000_000;

fn check_size(tuples: usize) -> Result<(), Halt> {
    let error = || Diagnostic::error(format!("cannot evaluate a relation of more than {MAX_TUPLES} tuples")).into();
    if tuples > MAX_TUPLES { Err(error()) } else { Ok(()) }
}

impl Evaluator<'_> {
    pub(super) fn evaluate_relation(&mut self, term: Term, time: usize) -> Result<Vec<Element>, Halt> {
        let terms = self.terms;
        let mut result = Vec::new();
        match (terms.op(term), terms.arguments(term)) {
            (Op::Empty(_), _) => {}
            (Op::Atoms(index), _) => result.extend(terms.atom_set(index).map(Element::atom)),
            (op @ (Op::Integers | Op::Successor), _) => {
                check_size(1 << self.universe.bitwidth)?;
                let integers = self.universe.integers().map(Element::integer);
                match op {
                    Op::Integers => result.extend(integers),
                    _ => result.extend(integers.tuple_windows().flat_map(|(low, high)| [low, high])),
                }
            }
            (Op::Identity, &[set]) => result.extend(self.relation(set, time)?.iter().flat_map(|atom| [atom[0]; 2])),
            (Op::Union, parts) => {
                for &part in parts {
                    result.extend(self.relation(part, time)?.iter().flatten());
                }
            }
            (Op::Intersection, &[a, b] | &[b, a])
                if !matches!(terms.op(a), Op::Product | Op::Identity | Op::Integers) =>
            {
                return self.keep(a, 0..terms.arity(a), b, true, time);
            }
            (op @ (Op::Intersection | Op::Difference), &[a, b]) => {
                return self.keep(a, 0..terms.arity(a), b, op == Op::Intersection, time);
            }
            (Op::RestrictDomain, &[set, a]) => return self.keep(a, 0..1, set, true, time),
            (Op::RestrictRange, &[a, set]) => return self.keep(a, terms.arity(a) - 1..terms.arity(a), set, true, time),
            (Op::Override, &[a, b]) => {
                let (a, b) = (self.relation(a, time)?, self.relation(b, time)?);
                let kept = a.iter().filter(|tuple| b.starting_with(&tuple[..1]).next().is_none());
                result.extend(kept.chain(b.iter()).flatten());
            }
            (Op::Join, &[a, b]) => {
                let (a, b) = (self.relation(a, time)?, self.relation(b, time)?);
                for left in a.iter() {
                    checkpoint();
                    let (front, link) = left.split_at(left.len() - 1);
                    b.starting_with(link).for_each(|right| result.extend(front.iter().chain(&right[1..])));
                }
            }
            (Op::Product, &[a, b]) => {
                let (a, b) = (self.relation(a, time)?, self.relation(b, time)?);
                check_size(a.len().saturating_mul(b.len()))?;
                a.iter().cartesian_product(b.iter()).for_each(|(front, back)| result.extend(front.iter().chain(back)));
            }
            (Op::Transpose, &[a]) => result.extend(self.relation(a, time)?.iter().flat_map(|pair| [pair[1], pair[0]])),
            (Op::Closure, &[a]) => {
                let edges = self.relation(a, time)?;
                return self.closure(&edges);
            }
            (Op::FirstColumn, &[a]) => result.extend(self.relation(a, time)?.iter().filter_map(<[_]>::first)),
            (Op::LastColumn, &[a]) => result.extend(self.relation(a, time)?.iter().filter_map(<[_]>::last)),
            (op @ (Op::Filter(variable) | Op::Family(variable)), &[domain, body]) => {
                for atom in self.relation(domain, time)?.iter() {
                    self.bind_element(variable, atom[0]);
                    if op == Op::Family(variable) {
                        self.relation(body, time)?.iter().for_each(|tuple| result.extend(atom.iter().chain(tuple)));
                    } else if self.holds(body, time)? {
                        result.extend(atom);
                    }
                }
            }
            (Op::Singleton, &[number]) => result.push(Element::integer(self.number(number, time)?)),
            (op @ (Op::Largest | Op::Smallest), &[set]) => {
                let set = self.relation(set, time)?;
                let integers = set.iter().filter_map(|atom| atom[0].as_integer());
                result.extend((if op == Op::Largest { integers.max() } else { integers.min() }).map(Element::integer));
            }
            (op, _) => unreachable!("{op:?} is not a relation"),
        }
        Ok(result)
    }

    /// The tuples of `relation` whose `columns` are, or are not, in `other`.
    fn keep(
        &mut self,
        relation: Term,
        columns: Range<usize>,
        other: Term,
        inside: bool,
        time: usize,
    ) -> Result<Vec<Element>, Halt> {
        let relation = self.relation(relation, time)?;
        let found = self.among(&relation, columns, other, time)?;
        Ok(relation
            .iter()
            .zip(found)
            .filter(|&(_, found)| found == inside)
            .flat_map(|(tuple, _)| tuple)
            .copied()
            .collect())
    }

    /// For each tuple, whether its `columns` are in `term`. Products and integers are not listed.
    pub(super) fn among(
        &mut self,
        tuples: &Tuples,
        columns: Range<usize>,
        term: Term,
        time: usize,
    ) -> Result<Vec<bool>, Halt> {
        Ok(match (self.terms.op(term), self.terms.arguments(term)) {
            _ if tuples.is_empty() => Vec::new(),
            (Op::Integers, _) => {
                let range = self.universe.integers();
                tuples
                    .iter()
                    .map(|tuple| tuple[columns.start].as_integer().is_some_and(|n| range.contains(&n)))
                    .collect()
            }
            (Op::Product, &[a, b]) => {
                let split = columns.start + self.terms.arity(a);
                let front = self.among(tuples, columns.start..split, a, time)?;
                let back = self.among(tuples, split..columns.end, b, time)?;
                front.into_iter().zip(back).map(|(front, back)| front && back).collect()
            }
            _ => {
                let value = self.relation(term, time)?;
                tuples.iter().map(|tuple| value.contains(&tuple[columns.clone()])).collect()
            }
        })
    }

    pub(super) fn closure(&mut self, edges: &Tuples) -> Result<Vec<Element>, Halt> {
        let mut pairs = Vec::new();
        for start in edges.iter().map(|edge| edge[0]).dedup() {
            self.poll.tick()?;
            let (mut reached, mut pending) = (FxHashSet::default(), vec![start]);
            while let Some(atom) = pending.pop() {
                checkpoint();
                pending.extend(edges.starting_with(&[atom]).map(|edge| edge[1]).filter(|&next| reached.insert(next)));
            }
            pairs.extend(reached.into_iter().sorted_unstable().flat_map(|end| [start, end]));
        }
        Ok(pairs)
    }
}
