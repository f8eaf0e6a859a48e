//! Looks for one instance of a problem: in smaller scopes with little effort, then in its own.
//!
//! Invariant: only the problem's own scope can say that there is no instance, or no shorter trace.

use super::command::{UNBOUNDED, lengths, timed};
use super::proof::Winner;
use super::{Job, Shortcut, portfolio};
use crate::alloy::{Lowered, Scopes};
use crate::answer::Stats;
use crate::circuit::CnfSize;
use crate::halt::{Halt, Stop};
use crate::relational::{Switches, TOO_LARGE, Trace, Translation, translate};
use crate::sat::{Backend, Solver, Work, with_work_limit};
use crate::temporal::{Lasso, LassoSearch, System};
use itertools::Itertools;

const SMALL_SCOPE_WORK: u64 = 100_000;
/// Limited effort looks no further than this for a trace of unbounded length.
const LIMITED_LENGTH: usize = 20;

#[derive(Clone, Copy, PartialEq)]
pub enum Effort {
    /// The shortest trace, however long that takes.
    Full,
    /// The same, and never in a smaller scope.
    OwnScope,
    /// Any trace, or `Halt::Stopped` after this much [`Work`].
    Limited(u64),
}

impl Stats {
    pub(super) fn count_clauses(&mut self, size: CnfSize, backend: Backend) {
        (self.variables, self.clauses, self.solver) = (size.variables, size.clauses, backend.name());
    }
}

impl<'a> Job<'a> {
    /// If the instance comes from a smaller scope, `lowered` becomes the problem of that scope.
    pub(super) fn find(
        &self,
        lowered: &mut Lowered<'a>,
        effort: Effort,
        stats: &mut Stats,
        stop: &Stop,
    ) -> Result<Option<Trace>, Halt> {
        let (least, most) = lengths(lowered);
        let mut small = None;
        for scopes in self.smaller_scopes(&lowered.scopes).into_iter().filter(|_| effort != Effort::OwnScope) {
            let mut smaller = self.lower(lowered.link, scopes, lowered.question.clone(), stats)?;
            match self.find_in_scope(&mut smaller, (least, most), Effort::Limited(SMALL_SCOPE_WORK), stats, stop) {
                Ok(None) => continue,
                Ok(found) => small = found.map(|found| (smaller, found)),
                Err(Halt::Stopped) => stop.check()?,
                Err(halt) => return Err(halt),
            }
            break;
        }
        let Some((smaller, found)) = small else {
            return self.find_in_scope(lowered, (least, most), effort, stats, stop);
        };
        let length = found.states.len();
        if effort == Effort::Full && length > least {
            match self.find_in_scope(lowered, (least, length - 1), effort, stats, stop) {
                // A scope that is past a limit takes nothing from the instance in hand.
                Ok(None) | Err(Halt::Refused(_)) => {}
                shorter => return shorter,
            }
        }
        *lowered = smaller;
        Ok(Some(found))
    }

    pub(super) fn smaller_scopes(&self, scopes: &Scopes) -> Vec<Scopes> {
        if self.options.takes(Shortcut::SmallerScopes) { scopes.smaller(self.model()) } else { Vec::new() }
    }

    pub(super) fn translate(
        &self,
        lowered: &mut Lowered,
        break_symmetry: bool,
        stats: &mut Stats,
        stop: &Stop,
    ) -> Result<Translation, Halt> {
        let switches = Switches {
            miniscope: self.options.takes(Shortcut::Miniscoping),
            fold_facts: self.options.takes(Shortcut::Folding),
            pin_witnesses: self.options.takes(Shortcut::Pinning),
            break_symmetry: break_symmetry && self.options.symmetry,
        };
        timed(&mut stats.translate, || translate(&mut lowered.problem, switches, stop)).map_err(|halt| match halt {
            Halt::Refused(error) if error.message == TOO_LARGE => {
                let scope = lowered.scopes.describe(self.model());
                let largest =
                    scope.sigs.iter().sorted_by_key(|sig| std::cmp::Reverse(sig.size)).take(4).map(ToString::to_string);
                error
                    .label(
                        lowered.link.span,
                        format!("for {}", largest.chain(scope.bitwidth.map(|bits| format!("{bits} Int"))).join(", ")),
                    )
                    .into()
            }
            other => other,
        })
    }

    fn find_in_scope(
        &self,
        lowered: &mut Lowered,
        lengths: (usize, usize),
        effort: Effort,
        stats: &mut Stats,
        stop: &Stop,
    ) -> Result<Option<Trace>, Halt> {
        let Translation { system, decoder } = self.translate(lowered, true, stats, stop)?;
        let lasso = match effort {
            Effort::Limited(work) => {
                let within = (lengths.0, if lengths.1 == UNBOUNDED { LIMITED_LENGTH } else { lengths.1 });
                let (lasso, size) = timed(&mut stats.solve, || {
                    shortest(&system, with_work_limit(stop, Work::new(work)), within, &drop, stop)
                })?;
                stats.count_clauses(size, Backend::Varisat);
                if lasso.is_none() && within != lengths { Err(Halt::Stopped) } else { Ok(lasso) }?
            }
            Effort::Full | Effort::OwnScope => self.find_lasso(&system, lengths, stats, stop)?,
        };
        Ok(lasso.map(|lasso| decoder.decode(&lasso)))
    }

    /// A shortest one. With no most length, `None` has been proved.
    pub(super) fn find_lasso(
        &self,
        system: &System,
        lengths: (usize, usize),
        stats: &mut Stats,
        stop: &Stop,
    ) -> Result<Option<Lasso>, Halt> {
        let search = |job: &Job, stop: &Stop| {
            portfolio::solve(job.options.solver, job.cores, system.circuit.node_count(), stop, |solver, stop: &Stop| {
                shortest(system, solver, lengths, job.progress, stop)
            })
        };
        let winner = timed(&mut stats.solve, || match lengths.1 {
            UNBOUNDED => self.search_and_prove(true, stop, search, |prover| Ok(prover.refute(system)?.then_some(()))),
            _ => search(self, stop).map(Winner::Search),
        });
        Ok(winner?.counted(stats).left().flatten())
    }
}

pub(super) fn shortest(
    system: &System,
    solver: Box<dyn Solver>,
    (least, most): (usize, usize),
    refuted: &dyn Fn(usize),
    stop: &Stop,
) -> Result<(Option<Lasso>, CnfSize), Halt> {
    let mut search = LassoSearch::new(system, solver, stop)?;
    Ok((search.shortest(least, most, refuted)?, search.size()))
}
