//! A command's problem, for another tool to solve.
//!
//! Invariant: what is written is satisfiable, or reachable, exactly when the command has an instance in
//! the scope that the answer gives.

use super::command::bounded_lengths;
use super::{Job, Model};
use crate::answer::{Answer, Export};
use crate::halt::{Halt, Stop};
use crate::sat::Recorder;
use crate::source::Diagnostic;
use crate::temporal::{LassoSearch, Machine, to_aiger};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Dump {
    /// For the most steps that the command allows.
    Clauses,
    /// For any number of steps.
    Circuit,
}

impl Job<'_> {
    /// Of the command's last link, at its largest and widest scope. The answer says why if there is none.
    pub fn export(&self, dump: Dump, stop: &Stop) -> (Answer, Option<Export>) {
        let mut export = None;
        let answer = self.answering(stop, |answer, stop| {
            export = Some(match (&self.spec.model, dump) {
                (Some(Model::Tla(program)), Dump::Circuit) => {
                    Export::Circuit(self.circuit_of_tla(program, answer, stop)?)
                }
                (Some(Model::Tla(_)), Dump::Clauses) => {
                    return Err(Diagnostic::error("a TLA+ check is not one set of clauses")
                        .help("`-t aiger` writes it as a circuit")
                        .into());
                }
                _ => self.export_alloy(dump, answer, stop)?,
            });
            Ok(())
        });
        (answer, export)
    }

    fn export_alloy(&self, dump: Dump, answer: &mut Answer, stop: &Stop) -> Result<Export, Halt> {
        let (link, scopes) = self.largest_scopes()?;
        let mut lowered = self.prepare(link, scopes, answer)?;
        if let Some(widest) = lowered.wider_scopes().pop() {
            lowered = self.prepare(link, widest, answer)?;
        }
        self.refuse_long_shifts(&lowered, &mut answer.stats, stop)?;
        let system = self.translate(&mut lowered, true, &mut answer.stats, stop)?.system;
        if dump == Dump::Circuit {
            let (machine, closed) = Machine::reaching_a_loop(&system);
            return Ok(Export::Circuit(to_aiger(&machine, closed)));
        }
        let ((_, most), recorder) = (bounded_lengths(&lowered)?, Recorder::default());
        let mut search = LassoSearch::new(&system, Box::new(recorder.clone()), stop)?;
        search.grow_to(most, most)?;
        search.solve(&[])?;
        Ok(Export::Clauses(recorder.take()))
    }
}
