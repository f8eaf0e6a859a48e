//! A walk from one instance of a command to another, at a user's pace.
//!
//! Invariant: each move solves afresh, so one that is interrupted, or finds nothing, changes nothing.

use super::Job;
use super::command::lengths;
use super::enumerate::{Lister, Seen};
use super::find::Effort;
use crate::alloy::Lowered;
use crate::answer::{Answer, Instance, Outcome};
use crate::circuit::Bit;
use crate::halt::{Halt, Stop};
use crate::relational::{Trace, skolemize};
use crate::source::{FileId, Sources};
use crate::temporal::Lasso;
use itertools::Itertools;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Move {
    /// The one that was gone back from, or else any that has not been seen.
    Next,
    /// One whose static part has not been seen.
    Configuration,
    /// One with the same static part.
    Path,
    /// One that agrees up to this state, and differs there.
    Fork(usize),
    /// The one before this.
    Back,
}

pub struct Tour<'a> {
    job: Job<'a>,
    lowered: Lowered<'a>,
    here: Trace,
    /// The instances before this one, and those that were gone back from, the nearest last.
    earlier: Vec<Trace>,
    later: Vec<Trace>,
    traces: Seen,
    configurations: Seen,
}

/// The bits that say that these cells are as in a state of the lasso.
fn as_in(lister: &mut Lister, lasso: &Lasso, step: usize, cells: &[usize]) -> Vec<Bit> {
    cells.iter().map(|&cell| lister.search.observed(cell, step).negated_if(!lasso.states[step][cell])).collect()
}

impl<'a> Tour<'a> {
    /// Answers the command, and starts a tour if it is Alloy's and has an instance.
    pub fn start(job: Job<'a>, stop: &Stop) -> (Answer, Option<Tour<'a>>) {
        let mut tour = None;
        if job.spec.alloy().is_none() {
            let mut only = None;
            job.run(stop, &mut |answer| only = Some(answer));
            return (only.expect("a command ends with an answer"), None);
        }
        let answer = job.answering(stop, |answer, stop| {
            job.try_scopes(answer, stop, |lowered, answer| {
                tour = Tour::at_first_instance(job, lowered.clone(), answer, stop)?;
                Ok(())
            })
        });
        (answer, tour)
    }

    fn at_first_instance(
        job: Job<'a>,
        mut lowered: Lowered<'a>,
        answer: &mut Answer,
        stop: &Stop,
    ) -> Result<Option<Tour<'a>>, Halt> {
        let Some(here) = job.find(&mut lowered, Effort::OwnScope, &mut answer.stats, stop)? else { return Ok(None) };
        job.present(&mut lowered, &here, answer, stop)?;
        let terms = lowered.defining_terms();
        lowered.problem.distinctions.clone_from(&terms);
        let rigid = terms.iter().copied().filter(|&term| !lowered.problem.terms.traits(term).varies).collect();
        let [mut traces, mut configurations] = [terms, rigid].map(|terms| Seen::new(terms, job.options.symmetry));
        traces.add(&lowered, &here, stop)?;
        configurations.add(&lowered, &here, stop)?;
        Ok(Some(Tour { job, lowered, here, earlier: Vec::new(), later: Vec::new(), traces, configurations }))
    }

    pub fn can_go_back(&self) -> bool {
        !self.earlier.is_empty()
    }

    /// The outcome is `Unsat` if there is no such instance.
    pub fn go(&mut self, way: Move, stop: &Stop) -> Answer {
        let job = self.job;
        job.answering(stop, |answer, stop| {
            answer.scope = Some(self.lowered.scopes.describe(job.model()));
            let found = match way {
                Move::Back => self.earlier.last().cloned(),
                Move::Next if !self.later.is_empty() => self.later.last().cloned(),
                _ => self.search(way, answer, stop)?,
            };
            let Some(found) = found else { return Ok(()) };
            job.present(&mut self.lowered, &found, answer, stop)?;
            let left = std::mem::replace(&mut self.here, found);
            if way == Move::Back {
                self.earlier.pop();
                self.later.push(left);
            } else {
                self.later.truncate(self.later.len().saturating_sub(usize::from(way == Move::Next)));
                self.earlier.push(left);
            }
            Ok(())
        })
    }

    fn search(&mut self, way: Move, answer: &mut Answer, stop: &Stop) -> Result<Option<Trace>, Halt> {
        let keeps_atoms = matches!(way, Move::Path | Move::Fork(_));
        let translation = self.job.translate(&mut self.lowered, !keeps_atoms, &mut answer.stats, stop)?;
        let (problem, (least, most)) = (&self.lowered.problem, lengths(&self.lowered));
        let [rigid, mutable] = [false, true].map(|mutable| {
            let relations = (0..problem.first_witness()).filter(|&index| problem.relations[index].mutable == mutable);
            relations.flat_map(|index| translation.decoder.cells(index)).collect_vec()
        });
        let least = if let Move::Fork(state) = way { least.max(state + 1) } else { least };
        if least > most {
            return Ok(None);
        }
        let mut lister = Lister::new(&translation, problem, (least, most), self.job.options.solver.single(), stop)?;
        let here = translation.decoder.encode(&self.here);
        let mut kept = if keeps_atoms { as_in(&mut lister, &here, 0, &rigid) } else { Vec::new() };
        if let Move::Fork(state) = way {
            let lasso = here.unrolled_to(state + 1);
            kept.extend((0..state).flat_map(|step| as_in(&mut lister, &lasso, step, &mutable)));
            let same = as_in(&mut lister, &lasso, state, &mutable);
            lister.search.session().assert_any(same.into_iter().map(|bit| !bit))?;
        }
        lister.search.session().assert(&kept)?;
        while let Some(found) = lister.next()? {
            let is_new_configuration = self.configurations.add(&self.lowered, &found, stop)?;
            if way == Move::Configuration && !is_new_configuration {
                let same = as_in(&mut lister, &translation.decoder.encode(&found), 0, &rigid);
                lister.search.session().assert_any(same.into_iter().map(|bit| !bit))?;
            } else if self.traces.add(&self.lowered, &found, stop)? {
                return Ok(Some(found));
            }
        }
        Ok(None)
    }

    /// Solves again, with the formula in `file` as a further fact. It stays only if there is still an instance.
    pub fn assume(&mut self, file: FileId, sources: &Sources, stop: &Stop) -> Answer {
        let job = self.job;
        job.answering(stop, |answer, stop| {
            let mut lowered = self.lowered.clone();
            answer.scope = Some(lowered.scopes.describe(job.model()));
            lowered.assume(file, sources, &self.here, stop)?;
            let witnesses = skolemize(&mut lowered.problem)?;
            lowered.witnesses.extend(witnesses);
            if let Some(tour) = Tour::at_first_instance(job, lowered, answer, stop)? {
                *self = tour;
            }
            Ok(())
        })
    }

    /// The present instance, with the value of the expression in `file`.
    pub fn evaluate(&mut self, file: FileId, sources: &Sources, stop: &Stop) -> Result<Instance, Box<Answer>> {
        let mut answer = self.job.answering(stop, |answer, stop| {
            answer.instance = Some(self.lowered.instance(&self.here, sources, &[file], stop)?);
            answer.outcome = Outcome::Sat;
            Ok(())
        });
        answer.instance.take().ok_or_else(|| Box::new(answer))
    }
}
