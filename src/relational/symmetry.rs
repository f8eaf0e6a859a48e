//! Finds interchangeable atoms, and keeps the solver from trying their renamings.
//!
//! All cells of all relations stand in one order: witnesses over atoms, then sets, then functions,
//! then the rest. Of the renamings of an instance, only the greatest in that order is needed
//! (the lex-leader method of Crawford, Ginsberg, Luks and Roy).
//!
//! Invariant: whatever is demanded here holds of that greatest renaming, so pinning and
//! comparing can be used together.

use super::matrix::Matrix;
use super::{Atom, Op, Problem, Relation, Role, Term};
use crate::checkpoint::checkpoint;
use crate::circuit::{Bit, Circuit};
use itertools::Itertools;
use rustc_hash::FxHashMap;

/// How many pairs of cells are compared for each swap of two atoms.
const COMPARED_CELLS: usize = 30;

pub struct Symmetry {
    /// For each atom, its class and its place in that class.
    places: Vec<(usize, usize)>,
    classes: Vec<Vec<Atom>>,
    /// For each class, how many of its first atoms the witnesses so far may have taken.
    taken: Vec<usize>,
}

/// Witnesses over atoms lead the order, in the order of their declaration.
pub fn leads(problem: &Problem, relation: &Relation) -> bool {
    matches!(relation.role, Role::Witness | Role::RequiredWitness)
        && problem.terms.arity(relation.upper) == 1
        && relation.determined == 1
        && !relation.mutable
}

impl Symmetry {
    /// Atoms are interchangeable unless a constant set among `reachable` tells them apart.
    pub fn detect(problem: &Problem, reachable: &[Term]) -> Symmetry {
        let mut colours = vec![0; problem.universe.atoms as usize];
        let mut colour_count = 1;
        for &term in reachable {
            if let Op::Atoms(index) = problem.terms.op(term) {
                let mut split = FxHashMap::default();
                for atom in problem.terms.atom_set(index).map(|atom| atom as usize) {
                    let fresh = colour_count + split.len();
                    colours[atom] = *split.entry(colours[atom]).or_insert(fresh);
                }
                colour_count += split.len();
            }
        }
        let (mut classes, mut class_of_colour) = (Vec::<Vec<Atom>>::new(), FxHashMap::default());
        let places = (0..problem.universe.atoms).map(|atom| {
            let class = *class_of_colour.entry(colours[atom as usize]).or_insert(classes.len());
            classes.resize(classes.len().max(class + 1), Vec::new());
            classes[class].push(atom);
            (class, classes[class].len() - 1)
        });
        Symmetry { places: places.collect(), taken: vec![0; classes.len()], classes }
    }

    /// Narrows the next leading witness: in each class it takes an atom that an earlier witness
    /// may have, or the first after those.
    pub fn pin(&mut self, candidates: &Matrix) -> Matrix {
        let place = |tuple: &[Atom]| self.places.get(tuple[0] as usize).copied();
        let pinned = candidates.map(|tuple, bit| match place(tuple) {
            Some((class, position)) if position > self.taken[class] => Bit::FALSE,
            _ => bit,
        });
        for (class, position) in pinned.cells().filter_map(|(tuple, _)| place(tuple)) {
            self.taken[class] = self.taken[class].max(position + 1);
        }
        pinned
    }

    /// For each two neighbours in a class: swapping them gives nothing greater.
    pub fn break_swaps(&self, circuit: &mut Circuit, problem: &Problem, matrices: &[&Matrix]) -> Vec<Bit> {
        let mut compared: Vec<Vec<(Bit, Bit)>> = vec![Vec::new(); self.places.len()];
        let order = problem.relations.iter().zip(matrices).sorted_by_key(|(relation, matrix)| {
            let is_function = matrix.determined() != 0;
            if leads(problem, relation) {
                (0, false, false, 0)
            } else {
                (1, relation.mutable, matrix.arity() > 1, matrix.arity() * 2 - usize::from(is_function))
            }
        });
        for (_, matrix) in order {
            // Each swap is known by its first atom.
            let mut found: Vec<(Atom, Vec<Atom>, Bit, Bit)> = Vec::new();
            let mut counts = vec![0; self.places.len()];
            for (tuple, bit) in matrix.cells() {
                checkpoint();
                for (first, second) in tuple.iter().flat_map(|&atom| self.swaps_of(atom)).sorted_unstable().dedup() {
                    if compared[first as usize].len() + counts[first as usize] >= COMPARED_CELLS {
                        continue;
                    }
                    let swap = |&atom: &Atom| {
                        if atom == first {
                            second
                        } else if atom == second {
                            first
                        } else {
                            atom
                        }
                    };
                    let image: Vec<Atom> = tuple.iter().map(swap).collect();
                    let other = matrix.get(&image);
                    if *tuple < *image {
                        counts[first as usize] += 1;
                        found.push((first, tuple.to_vec(), bit, other));
                    } else if other == Bit::FALSE {
                        found.push((first, image, other, bit));
                    }
                }
            }
            found.sort();
            for (first, _, bit, other) in found {
                compared[first as usize].push((bit, other));
            }
        }
        compared
            .iter()
            .map(|pairs| circuit.lexicographically_at_least(&pairs[..pairs.len().min(COMPARED_CELLS)]))
            .collect()
    }

    fn swaps_of(&self, atom: Atom) -> impl Iterator<Item = (Atom, Atom)> {
        let neighbours = self.places.get(atom as usize).map_or(&[][..], |&(class, position)| {
            let class = &self.classes[class];
            &class[position.saturating_sub(1)..class.len().min(position + 2)]
        });
        neighbours.iter().copied().tuple_windows()
    }
}
