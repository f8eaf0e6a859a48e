//! Finds out which of some probes can happen, on one incremental solver and with bounded work.
//!
//! Invariant: a probe is said to happen only in an instance of the scope or of a smaller one, and never to
//! happen only after a refutation in the scope itself.

use super::SolverChoice;
use super::command::{UNBOUNDED, lengths, timed};
use super::inquiry::Inquiry;
use crate::alloy::{Asked, Probe, Question, Scopes};
use crate::answer::Steps;
use crate::halt::Halt;
use crate::relational::Translation;
use crate::sat::{Backend, Work, with_work_limit};
use crate::temporal::{LassoSearch, Prover};
use itertools::Itertools;
use std::cell::Cell;

/// Traces of unbounded length are searched this far, and what is left goes to the prover.
const SEARCHED_LENGTH: usize = 8;
/// A smaller scope can only find instances, so it gets this fraction of the work.
const SMALLER_SCOPE_SHARE: u64 = 4;
/// The work that one of the prover's questions is taken to cost.
const WORK_PER_PROOF_STEP: u64 = 100;

/// How much [`Work`] each question may take. `None` is any.
#[derive(Clone, Copy)]
pub struct Budget(pub Option<u64>);

/// A probe that is in neither list is not settled.
#[derive(Default)]
pub struct Findings {
    pub happen: Vec<Probe>,
    pub never: Vec<Probe>,
}

impl Inquiry<'_, '_> {
    pub fn probe(&mut self, scopes: &Scopes, probes: &[Probe], budget: Budget) -> Result<Findings, Halt> {
        let mut open = probes.to_vec();
        let share = Budget(budget.0.map(|work| work / SMALLER_SCOPE_SHARE));
        for smaller in self.job.smaller_scopes(scopes).iter().filter(|_| budget.0.is_some()) {
            self.if_settled(|this| this.strike_out_what_happens(smaller, &mut open, share))?;
        }
        let searched = self.if_settled(|this| this.strike_out_what_happens(scopes, &mut open, budget))?;
        let happen = probes.iter().copied().filter(|probe| !open.contains(probe)).collect();
        let mut findings = Findings { happen, never: Vec::new() };
        if scopes.steps.is_some_and(Steps::is_unbounded) {
            for probe in open {
                match self.if_settled(|this| this.is_refuted_at_any_length(scopes, probe, budget))? {
                    Some(true) => findings.never.push(probe),
                    Some(false) => findings.happen.push(probe),
                    None => {}
                }
            }
        } else if searched.is_some() {
            findings.never = open;
        }
        Ok(findings)
    }

    fn backend_for_many_questions(&self) -> Backend {
        match self.job.options.solver {
            SolverChoice::Auto => Backend::FOR_PROOFS,
            SolverChoice::Only(backend) => backend,
        }
    }

    /// If this ends without a halt, what stays in `open` happens in no trace that was searched.
    fn strike_out_what_happens(&mut self, scopes: &Scopes, open: &mut Vec<Probe>, budget: Budget) -> Result<(), Halt> {
        if open.is_empty() {
            return Ok(());
        }
        let probes = open.clone();
        let mut lowered = self.lower(scopes, Question::of(Asked::Any(probes.clone())))?;
        let Translation { system, decoder } = self.job.translate(&mut lowered, true, self.stats, self.stop)?;
        let first_excuse = lowered.problem.first_witness() - probes.len();
        let mut excuses = probes.into_iter().zip((first_excuse..).map(|excuse| decoder.cells(excuse))).collect_vec();
        let most = Some(lengths(&lowered).1).filter(|&most| most != UNBOUNDED).unwrap_or(SEARCHED_LENGTH);
        let solver = match budget.0 {
            Some(work) => with_work_limit(self.stop, Work::new(work)),
            None => self.backend_for_many_questions().start(self.stop),
        };
        timed(&mut self.stats.solve, || {
            let mut search = LassoSearch::new(&system, solver, self.stop)?;
            while !open.is_empty() {
                let Some(lasso) = search.solve(&[])? else {
                    // A short lasso unrolls into a longer one, so lengths can be skipped.
                    let longer = most.min(2 * search.length());
                    if longer > search.length() && search.grow_to(longer, most)? {
                        continue;
                    }
                    break;
                };
                let is_excused = |cells: &std::ops::Range<usize>| lasso.states[0][cells.clone()].any();
                for (probe, cells) in excuses.extract_if(.., |(_, cells)| !is_excused(cells)) {
                    open.retain(|&other| other != probe);
                    // Excused from now on, so that the next instance shows another.
                    let excused = cells.map(|cell| search.observed(cell, 0)).collect_vec();
                    search.session().assert_any(excused)?;
                }
            }
            Ok(())
        })
    }

    fn is_refuted_at_any_length(&mut self, scopes: &Scopes, probe: Probe, budget: Budget) -> Result<bool, Halt> {
        let mut lowered = self.lower(scopes, Question::of(Asked::Any(vec![probe])))?;
        let system = self.job.translate(&mut lowered, true, self.stats, self.stop)?.system;
        let stop = self.stop.child(None);
        let work_left = Cell::new(budget.0.unwrap_or(u64::MAX));
        let pace = || match work_left.get().checked_sub(WORK_PER_PROOF_STEP) {
            Some(left) => work_left.set(left),
            None => stop.request(),
        };
        let prover = Prover { backend: self.backend_for_many_questions(), stop: &stop, pace: &pace };
        timed(&mut self.stats.solve, || prover.refute(&system))
    }
}
