//! The ways in which a check can pass for want of anything to check.
//!
//! Invariant: a note is made only for a cause that was shown to hold.

use super::formula::Ltl;
use super::program::{Duties, Fairness};
use super::{Encoding, Task};
use crate::halt::{Halt, Stop};
use crate::sat::Backend;
use crate::source::Diagnostic;
use crate::temporal::Path;

/// How far the behaviours get at their start.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Start {
    /// No state is initial.
    Impossible,
    /// Each initial state breaks a constraint.
    Excluded,
    Explored,
}

impl<'a> Task<'a> {
    /// Every initial state must lie within the encoding's shapes.
    pub fn start(&self, encoding: &Encoding, backend: Backend) -> Result<Start, Halt> {
        if self.has_explored_a_state {
            return Ok(Start::Explored);
        }
        let mut path = Path::new(&encoding.machine, true, backend.start(&self.stop), &self.stop)?;
        if !path.can_hold(encoding.can_start)? {
            return Ok(Start::Impossible);
        }
        path.grow()?;
        Ok(if path.can_hold(encoding.is_explored)? { Start::Explored } else { Start::Excluded })
    }

    /// `None` if the start makes nothing vacuous.
    pub fn explain_start(&self, start: Start) -> Option<Diagnostic> {
        match start {
            Start::Impossible => Some(Diagnostic::note("there is no initial state").at(self.duties.init.span)),
            Start::Excluded => {
                let note = Diagnostic::note("the constraint admits no initial state, so no step is taken");
                Some(self.program.model.constraints.iter().fold(note, |note, constraint| note.at(constraint.span)))
            }
            Start::Explored => None,
        }
    }

    /// `None` if no fairness bears on the demand.
    pub fn fairness(&self) -> Option<&Fairness> {
        self.duties.fairness.as_ref()
    }

    /// A task that any fair behaviour violates.
    pub fn for_fair_behaviour(&self, fairness: &Fairness, stop: &Stop) -> Task<'a> {
        let duties = Duties {
            violation: Some(Ltl::All(fairness.conditions.clone())),
            ..Duties::of_behaviours(&self.duties.init, &self.duties.next)
        };
        Task::of_duties(self.program, duties, self.constants, stop)
    }

    /// For when no behaviour is fair.
    pub fn explain_unfairness(&self, fairness: &Fairness) -> Diagnostic {
        let model = &self.program.model;
        let note = Diagnostic::note("no behaviour is fair, so every temporal property holds").at(fairness.span);
        let constraints = model.constraints.iter().chain(&model.action_constraints);
        constraints.fold(note, |note, constraint| note.label(constraint.span, "within this constraint"))
    }
}
