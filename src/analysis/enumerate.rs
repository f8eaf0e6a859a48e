//! Lists or counts a command's instances on one incremental solver.
//!
//! Invariant: two instances differ in a signature or a field, as infinite traces, and by more than
//! a renaming unless symmetry is off. Witnesses do not count.

use super::command::{bounded_lengths, timed};
use super::{Job, Wanted};
use crate::alloy::Lowered;
use crate::answer::{Answer, Outcome};
use crate::halt::{Halt, Stop};
use crate::relational::{Decoder, Evaluator, Problem, Term, Trace, Translation, canonical};
use crate::sat::Backend;
use crate::temporal::{LassoSearch, Listing};
use rustc_hash::FxHashSet;

/// Every labelled instance, the shortest first.
pub struct Lister<'a> {
    pub search: LassoSearch<'a>,
    decoder: &'a Decoder,
    cells: Vec<usize>,
    listing: Listing,
    most: usize,
}

impl<'a> Lister<'a> {
    pub fn new(
        translation: &'a Translation,
        problem: &Problem,
        (least, most): (usize, usize),
        backend: Backend,
        stop: &Stop,
    ) -> Result<Self, Halt> {
        let Translation { system, decoder } = translation;
        let cells: Vec<usize> = (0..problem.first_witness()).flat_map(|relation| decoder.cells(relation)).collect();
        let mut search = LassoSearch::new(system, backend.start(stop), stop)?;
        search.grow_to(least, most)?;
        Ok(Lister { listing: Listing::new(&mut search, &cells), search, decoder, cells, most })
    }

    pub fn next(&mut self) -> Result<Option<Trace>, Halt> {
        loop {
            if let Some(lasso) = self.listing.next(&mut self.search)? {
                return Ok(Some(self.decoder.decode(&lasso)));
            }
            if !self.search.grow_to(self.search.length() + 1, self.most)? {
                return Ok(None);
            }
            self.listing = Listing::new(&mut self.search, &self.cells);
        }
    }
}

/// The traces met so far, as far as some terms tell them apart.
pub struct Seen {
    terms: Vec<Term>,
    up_to_renaming: bool,
    forms: FxHashSet<Trace>,
}

impl Seen {
    pub fn new(terms: Vec<Term>, up_to_renaming: bool) -> Seen {
        Seen { terms, up_to_renaming, forms: FxHashSet::default() }
    }

    /// Says whether the trace is new.
    pub fn add(&mut self, lowered: &Lowered, trace: &Trace, stop: &Stop) -> Result<bool, Halt> {
        let mut evaluator = Evaluator::new(&lowered.problem, trace, stop);
        let states =
            (0..trace.states.len()).map(|time| self.terms.iter().map(|&term| evaluator.relation(term, time)).collect());
        let form = Trace { states: states.collect::<Result<_, _>>()?, loop_start: trace.loop_start }.shortened();
        Ok(self.forms.insert(if self.up_to_renaming { canonical(&form, lowered.first_string()) } else { form }))
    }
}

impl Job<'_> {
    pub(super) fn enumerate(
        &self,
        lowered: &mut Lowered,
        answer: &mut Answer,
        stop: &Stop,
        emit: &mut dyn FnMut(Answer),
    ) -> Result<(), Halt> {
        let (lengths, backend) = (bounded_lengths(lowered)?, self.options.solver.single());
        lowered.problem.distinctions = lowered.defining_terms();
        let translation = self.translate(lowered, true, &mut answer.stats, stop)?;
        let mut lister = Lister::new(&translation, &lowered.problem, lengths, backend, stop)?;
        let may_repeat = self.options.symmetry || !translation.system.is_static();
        let mut seen = may_repeat.then(|| Seen::new(lowered.defining_terms(), self.options.symmetry));
        let mut count = 0;
        answer.count = (self.options.wanted == Wanted::Count).then_some(0);
        while self.options.wanted != Wanted::Several(count) {
            let found = timed(&mut answer.stats.solve, || lister.next())?;
            answer.stats.count_clauses(lister.search.size(), backend);
            let Some(trace) = found else { break };
            answer.outcome = Outcome::Sat;
            if let Some(seen) = &mut seen
                && !timed(&mut answer.stats.check, || seen.add(lowered, &trace, stop))?
            {
                continue;
            }
            count += 1;
            if self.options.wanted == Wanted::Count {
                timed(&mut answer.stats.check, || self.verify(lowered, &trace, stop))?;
                answer.count = Some(count);
            } else {
                self.present(lowered, &trace, answer, stop)?;
                answer.ordinal = Some(count);
                emit(Answer { instance: answer.instance.take(), ..answer.clone() });
                answer.diagnostics.clear();
            }
        }
        Ok(())
    }
}
