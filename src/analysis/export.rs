//! A command's problem, for another tool to solve.
//!
//! Invariant: what is written is satisfiable, or reachable, exactly when `exec` would find an instance there.

use super::command::bounded_lengths;
use super::{Job, Model};
use crate::alloy::{Lowered, Question, Scopes};
use crate::answer::{Answer, Export, Stats};
use crate::halt::{Halt, Stop};
use crate::sat::Recorder;
use crate::source::Diagnostic;
use crate::temporal::{LassoSearch, Machine, to_aiger};
use std::iter::successors;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Dump {
    /// For the most steps that the command allows.
    Clauses,
    /// For any number of steps.
    Circuit,
}

impl<'a> Job<'a> {
    /// Of the command's last link, at its largest scope and each widening of that. The answer says why if there is none.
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
        let mut export = self.export_scope(&mut lowered, dump, &mut answer.stats, stop)?;
        for widest in lowered.wider_scopes() {
            let mut doubt = None;
            for scopes in successors(Some(widest), Scopes::less_widened) {
                let widening = self.widening(link, &lowered.scopes, &scopes);
                let scope = scopes.describe(self.model());
                let wider = self.lower(link, scopes, Question::default(), &mut answer.stats).map_err(Halt::from);
                match wider.and_then(|mut wider| self.export_scope(&mut wider, dump, &mut answer.stats, stop)) {
                    Ok(other) => {
                        export = export.or(other);
                        answer.scope = Some(scope);
                        break;
                    }
                    Err(Halt::Refused(refusal)) if !stop.is_due() => {
                        doubt.get_or_insert_with(|| widening.doubt(&refusal).to_warning());
                    }
                    Err(halt) => return Err(halt),
                }
            }
            answer.diagnostics.extend(doubt);
        }
        Ok(export)
    }

    fn export_scope(
        &self,
        lowered: &mut Lowered<'a>,
        dump: Dump,
        stats: &mut Stats,
        stop: &Stop,
    ) -> Result<Export, Halt> {
        self.refuse_long_shifts(lowered, stats, stop)?;
        let system = self.translate(lowered, true, stats, stop)?.system;
        if dump == Dump::Circuit {
            let (machine, closed) = Machine::reaching_a_loop(&system);
            return Ok(Export::Circuit(to_aiger(&machine, closed)));
        }
        let (_, most) = bounded_lengths(lowered)?;
        let recorder = Recorder::default();
        let mut search = LassoSearch::new(&system, Box::new(recorder.clone()), stop)?;
        search.grow_to(most, most)?;
        search.solve(&[])?;
        Ok(Export::Clauses(recorder.take()))
    }
}
