//! Translates a skolemized problem to a circuit, once, however long its traces are.
//!
//! Invariant: the circuit speaks of "now". A prime moves the reads beneath it one step on, and
//! every other temporal operator is a bit of the [`Timeline`].

mod bounds;
mod cache;
mod decode;
mod formula;
mod integers;
mod membership;
mod number;
mod relation;
mod words;

pub use decode::Decoder;

use super::matrix::Matrix;
use super::miniscope::Miniscoper;
use super::symmetry::Symmetry;
use super::{Atom, Problem, Term, Terms, Variable, acyclic};
use crate::checkpoint::{checkpoint, interruptible};
use crate::circuit::{Bit, Circuit};
use crate::halt::{Halt, Stop};
use crate::memory;
use crate::source::{Diagnostic, Span};
use crate::temporal::{System, Timeline};
use bitvec::vec::BitVec;
use cache::Cache;
use integers::IntegerAtoms;
use rustc_hash::FxHashMap;
use std::rc::Rc;

pub const TOO_LARGE: &str = "the problem is too large to translate at this scope";
/// About 2 GB of gates.
const MAX_CIRCUIT_SIZE: usize = 200_000_000;
const MAX_CELLS: usize = 50_000_000;
/// With its tuple, its gate, and the copies that one operation makes.
const BYTES_PER_CELL: usize = 100;

/// The shortcuts of a translation. All but the first are right only while every constraint holds and any one
/// instance will do.
#[derive(Clone, Copy, Debug)]
pub struct Switches {
    pub miniscope: bool,
    /// Turns the tuples that constraints fix into constants.
    pub fold_facts: bool,
    /// Keeps a witness to the first atoms of its class. It needs `break_symmetry`.
    pub pin_witnesses: bool,
    pub break_symmetry: bool,
}

impl Switches {
    pub const ALL: Switches = Switches { miniscope: true, fold_facts: true, pin_witnesses: true, break_symmetry: true };
    #[cfg(test)]
    pub const NONE: Switches =
        Switches { miniscope: false, fold_facts: false, pin_witnesses: false, break_symmetry: false };
}

pub struct Translation {
    pub system: System,
    pub decoder: Decoder,
}

pub fn translate(problem: &mut Problem, switches: Switches, stop: &Stop) -> Result<Translation, Halt> {
    let mut miniscoper = Miniscoper::default();
    let mut constraints = Vec::new();
    for constraint in &problem.constraints {
        let formula = match switches.miniscope {
            true => miniscoper.rewrite(&mut problem.terms, constraint.formula),
            false => constraint.formula,
        };
        constraints.extend(problem.terms.conjuncts(formula).into_iter().map(|part| (part, constraint.origin.span)));
    }
    if switches.fold_facts {
        let facts: Vec<Term> = constraints.iter().map(|constraint| constraint.0).collect();
        constraints.iter_mut().for_each(|(formula, _)| *formula = acyclic::recognize(problem, &facts, *formula));
    }
    let problem = &*problem;
    let bounds = problem.relations.iter().flat_map(|relation| [relation.lower, relation.upper]);
    let reachable = problem.terms.reachable(
        constraints.iter().map(|constraint| constraint.0).chain(bounds).chain(problem.distinctions.iter().copied()),
    );
    let mut symmetry = switches.break_symmetry.then(|| Symmetry::detect(problem, &reachable));

    let mut translator = Translator::new(problem, &reachable);
    let facts = if switches.fold_facts { &constraints[..] } else { &[] };
    let roots = interruptible(stop, || {
        translator.declare_relations(facts, symmetry.as_mut().filter(|_| switches.pin_witnesses))?;
        translator.fold_facts(facts)?;
        translator.require_all(&constraints)
    });
    let mut roots = roots.map_err(|halt| match halt {
        Halt::Stopped if stop.is_out_of_memory() => {
            too_large(translator.place, format!("this passed {}", memory::describe_limit()))
        }
        other => other,
    })?;
    let Translator { mut circuit, timeline, relations, words, integers, .. } = translator;
    let matrices: Vec<&Matrix> = relations.iter().map(Rc::as_ref).collect();
    if let Some(symmetry) = symmetry {
        roots.extend(symmetry.break_swaps(&mut circuit, problem, &matrices));
    }
    let (decoder, observed) = Decoder::new(problem, &mut circuit, &matrices, &words, &integers)?;
    Ok(Translation { system: System::new(circuit, timeline, roots, observed), decoder })
}

#[derive(Clone)]
struct Binding {
    /// Equal only for equal values: the atom itself, or a number beyond all atoms.
    identity: Atom,
    value: Rc<Matrix>,
}

struct Translator<'a> {
    problem: &'a Problem,
    terms: &'a Terms,
    circuit: Circuit,
    timeline: Timeline,
    relations: Vec<Rc<Matrix>>,
    /// By index, the relations that are held as words. Their matrices are empty.
    words: FxHashMap<usize, Vec<words::StoredRow>>,
    wordy: BitVec,
    integers: IntegerAtoms,
    bindings: Vec<Option<Binding>>,
    sets_bound: Atom,
    /// How many primes stand above the term being translated.
    shift: u32,
    cache: Cache,
    /// The constraint or declaration being translated, for errors.
    place: Span,
}

impl<'a> Translator<'a> {
    fn new(problem: &'a Problem, reachable: &[Term]) -> Self {
        Translator {
            problem,
            terms: &problem.terms,
            circuit: Circuit::default(),
            timeline: Timeline::default(),
            relations: Vec::new(),
            words: FxHashMap::default(),
            wordy: words::find_wordy(problem, reachable),
            integers: IntegerAtoms::new(problem.universe),
            bindings: vec![None; problem.terms.variable_count()],
            sets_bound: 0,
            shift: 0,
            cache: Cache::new(&problem.terms, reachable),
            place: Span::default(),
        }
    }

    fn require_all(&mut self, constraints: &[(Term, Span)]) -> Result<Vec<Bit>, Halt> {
        let mut roots = self.enforce_determined_columns();
        for &(formula, span) in constraints {
            self.place = span;
            roots.push(self.formula(formula)?);
            if roots.ends_with(&[Bit::FALSE]) {
                break;
            }
        }
        Ok(roots)
    }

    fn input(&mut self, mutable: bool) -> Bit {
        if mutable { self.timeline.state(&mut self.circuit) } else { self.circuit.input() }
    }

    fn bind_atom(&mut self, variable: Variable, atom: Atom) {
        let value = self.cache.singleton(atom);
        self.bindings[variable.0 as usize] = Some(Binding { identity: atom, value });
    }

    fn bind_set(&mut self, variable: Variable, value: Rc<Matrix>) {
        self.sets_bound += 1;
        self.bindings[variable.0 as usize] = Some(Binding { identity: Atom::MAX - self.sets_bound, value });
    }

    fn binding(&self, variable: Variable) -> &Binding {
        self.bindings[variable.0 as usize].as_ref().expect("constraints have no free variables")
    }

    /// Binds the variable to each atom that `domain` may hold, until `visit` returns false.
    fn for_each_atom(
        &mut self,
        variable: Variable,
        domain: &Matrix,
        mut visit: impl FnMut(&mut Self, Atom, Bit) -> Result<bool, Halt>,
    ) -> Result<(), Halt> {
        for (tuple, present) in domain.cells() {
            self.bind_atom(variable, tuple[0]);
            if !visit(self, tuple[0], present)? {
                break;
            }
        }
        Ok(())
    }

    fn with_shift<T>(&mut self, shift: u32, translate: impl FnOnce(&mut Self) -> T) -> T {
        let outer = std::mem::replace(&mut self.shift, shift);
        let result = translate(self);
        self.shift = outer;
        result
    }

    /// A bit about now, moved to the time of the term being translated.
    fn shifted(&mut self, bit: Bit) -> Bit {
        (0..self.shift).fold(bit, |bit, _| self.timeline.next(&mut self.circuit, bit))
    }

    fn tick(&mut self) -> Result<(), Halt> {
        checkpoint();
        check_size(&self.circuit, self.place)
    }

    /// For one operation that may make millions of gates.
    fn watchdog(&self) -> impl Fn(&Circuit) -> Result<(), Halt> + use<> {
        let place = self.place;
        move |circuit| check_size(circuit, place)
    }

    /// For a set of this many integers.
    fn check_listing(&self, integers: usize) -> Result<(), Halt> {
        let most = self.problem.universe.most_listed;
        if integers > most {
            return Err(too_large(self.place, format!("this lists {integers} integers, and the limit is {most}")));
        }
        self.check_cells(integers)
    }

    fn check_cells(&self, cells: usize) -> Result<(), Halt> {
        if cells <= 100_000 {
            return Ok(());
        }
        let most = MAX_CELLS.min(memory::limit() / BYTES_PER_CELL).min(self.problem.universe.most_cells);
        if cells > most {
            let cause = format!("a relation here has {cells} possible tuples, and the limit is {most}");
            return Err(too_large(self.place, cause));
        }
        Ok(())
    }
}

fn check_size(circuit: &Circuit, place: Span) -> Result<(), Halt> {
    if circuit.size() > MAX_CIRCUIT_SIZE {
        return Err(too_large(place, format!("the circuit passed the limit of {MAX_CIRCUIT_SIZE} wires here")));
    }
    Ok(())
}

fn too_large(place: Span, cause: String) -> Halt {
    let error = Diagnostic::error(TOO_LARGE).label(place, cause);
    error.help("lower the scopes of the signatures involved, or the bitwidth").into()
}
