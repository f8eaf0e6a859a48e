//! Removes atoms and tuples from an instance for as long as it stays one.
//!
//! Invariant: symmetry breaking is off, since it could forbid the very instance that is smaller.

use super::Job;
use super::command::timed;
use crate::alloy::Lowered;
use crate::answer::Stats;
use crate::halt::{Halt, Stop};
use crate::relational::{Trace, Translation};
use crate::temporal::LassoSearch;
use itertools::{Itertools, iproduct};

impl Job<'_> {
    /// A trace keeps its length and its loop.
    pub(super) fn minimize(
        &self,
        lowered: &mut Lowered,
        trace: &Trace,
        stats: &mut Stats,
        stop: &Stop,
    ) -> Result<Trace, Halt> {
        let Translation { system, decoder } = self.translate(lowered, false, stats, stop)?;
        let tuples = (0..lowered.problem.first_witness()).flat_map(|relation| decoder.tuples(relation)).collect_vec();
        let mut search = LassoSearch::new(&system, self.options.solver.single().start(stop), stop)?;
        let mut lasso = decoder.encode(trace);
        let length = lasso.states.len();
        search.grow_to(length, length)?;
        let same_loop = (0..length).map(|step| search.in_loop(step).negated_if(step < lasso.loop_start)).collect_vec();
        search.session().assert(&same_loop)?;
        // The first round asks for no removal, and only finds this translation's witnesses.
        let mut must_shrink = false;
        loop {
            let mut removals = Vec::new();
            for ((step, state), cells) in iproduct!(lasso.states.iter().enumerate(), &tuples) {
                let absent = !search.observed(cells.start, step);
                removals.extend(state[cells.start].then_some(absent));
                for cell in cells.clone() {
                    let same = search.observed(cell, step).negated_if(!state[cell]);
                    search.session().assert_any([absent, same])?;
                }
            }
            if std::mem::replace(&mut must_shrink, true) {
                search.session().assert_any(removals)?;
            }
            match timed(&mut stats.solve, || search.solve(&[]))? {
                Some(smaller) => lasso = smaller,
                None => return Ok(decoder.decode(&lasso)),
            }
        }
    }
}
