//! Solves a relational problem that comes from no model.
//!
//! Invariant: its solution passes the concrete evaluator, like any instance.

use super::find::shortest;
use super::{Cores, Options, portfolio};
use crate::checkpoint::interruptible;
use crate::halt::{Halt, Stop};
use crate::relational::{Evaluator, Problem, Switches, Trace, Translation, skolemize, translate};

pub fn solve_problem(problem: Problem, options: &Options, cores: &Cores, stop: &Stop) -> Result<Option<Trace>, Halt> {
    let stop = stop.child(options.timeout).minding_memory();
    let _own_core = cores.take();
    interruptible(&stop, || solve_within(problem, options, cores, &stop))
}

fn solve_within(mut problem: Problem, options: &Options, cores: &Cores, stop: &Stop) -> Result<Option<Trace>, Halt> {
    skolemize(&mut problem)?;
    let Translation { system, decoder } =
        translate(&mut problem, Switches { break_symmetry: options.symmetry, ..Switches::ALL }, stop)?;
    let search = |solver, stop: &Stop| shortest(&system, solver, (1, 1), &drop, stop);
    let ((Some(lasso), _), _) = portfolio::solve(options.solver, cores, system.circuit.node_count(), stop, search)?
    else {
        return Ok(None);
    };
    let trace = decoder.decode(&lasso);
    match Evaluator::new(&problem, &trace, stop).broken_constraint(&problem)? {
        Some(_) => Err(Halt::Internal("the solver's solution breaks a formula".to_owned())),
        None => Ok(Some(trace)),
    }
}
