//! Refuses a sweep whose axes would not test what they name.
//!
//! Invariant: an axis that passes changes some scope, between two points that differ in it alone.

use crate::analysis::{Grid, Job, Options, Point};
use crate::answer::Scope;
use crate::source::Diagnostic;

fn scopes_at(job: Job, grid: &Grid, point: &[u32]) -> Result<Vec<Scope>, Diagnostic> {
    let options = Options { scopes: [&job.options.scopes[..], &grid.specs_at(point)].concat(), ..job.options.clone() };
    Job { options: &options, ..job }.planned_scopes()
}

pub fn check(job: Job, grid: &Grid) -> Result<(), Diagnostic> {
    let smallest: Point = grid.specs.iter().map(|spec| *spec.sizes.start()).collect();
    let largest: Point = grid.specs.iter().map(|spec| *spec.sizes.end()).collect();
    scopes_at(job, grid, &smallest)?;
    for (axis, spec) in grid.specs.iter().enumerate().filter(|&(axis, _)| smallest[axis] < largest[axis]) {
        // A point that is refused has its own say when its turn comes.
        let changes_scope_beside = |others: &Point| {
            let [first, last] = [smallest[axis], largest[axis]].map(|size| {
                let mut point = others.clone();
                point[axis] = size;
                scopes_at(job, grid, &point).ok()
            });
            first != last
        };
        if !changes_scope_beside(&smallest) && !changes_scope_beside(&largest) {
            let help = match &*spec.names[0] {
                "all" => "`all` sets only the signatures that have no scope of their own: name those to vary",
                _ => "sweep a bound that the command rests on; a signature has no more atoms than its parent",
            };
            return Err(Diagnostic::error(format!("the axis `{spec}` changes no scope of this command")).help(help));
        }
    }
    Ok(())
}
