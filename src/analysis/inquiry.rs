//! Questions about a command that has no instance, beside its own.
//!
//! Invariant: each question is a problem of its own, so every shortcut stays sound while it is asked.

use super::Job;
use super::find::Effort;
use crate::alloy::model::Link;
use crate::alloy::{Lowered, Question, Scopes};
use crate::answer::Stats;
use crate::checkpoint::interruptible;
use crate::halt::{Halt, Stop};
use crate::source::Diagnostic;

pub struct Inquiry<'a, 's> {
    pub job: Job<'a>,
    pub link: &'a Link,
    pub scopes: &'s Scopes,
    pub stats: &'s mut Stats,
    pub stop: &'s Stop,
}

impl<'a> Inquiry<'a, '_> {
    /// `None` if the question proved too hard or too large, which is no fault of the command.
    pub fn if_settled<T>(&mut self, ask: impl FnOnce(&mut Self) -> Result<T, Halt>) -> Result<Option<T>, Halt> {
        let stop = self.stop;
        match stop.check().and_then(|()| interruptible(stop, || ask(self))) {
            Ok(value) => Ok(Some(value)),
            Err(Halt::Stopped | Halt::Refused(_)) => Ok(None),
            Err(internal) => Err(internal),
        }
    }

    pub fn lower(&mut self, scopes: &Scopes, question: Question) -> Result<Lowered<'a>, Diagnostic> {
        self.job.lower(self.link, scopes.clone(), question, self.stats)
    }

    pub fn has_instance(&mut self, scopes: &Scopes, question: Question, effort: Effort) -> Result<bool, Halt> {
        let mut lowered = self.lower(scopes, question)?;
        Ok(self.job.find(&mut lowered, effort, self.stats, self.stop)?.is_some())
    }
}
