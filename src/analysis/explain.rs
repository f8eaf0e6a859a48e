//! Says what a verdict of "no instance" rests on.
//!
//! Invariant: nothing here changes a verdict.

use super::find::Effort;
use super::inquiry::Inquiry;
use crate::alloy::model::Scoped;
use crate::alloy::{Asked, Question};
use crate::answer::{Answer, Doubt, Kind};
use crate::checkpoint::interruptible;
use crate::halt::Halt;
use crate::relational::Origin;
use crate::source::{Diagnostic, Span};
use itertools::Itertools;

/// For questions at scopes beyond the command's own, which may be far harder than the command.
const RELAXED_WORK: u64 = 10_000_000;

/// A minimal part of `items` that conflicts, given that all of them do and that more never conflict
/// less (Junker's QuickXplain).
fn minimal_conflict<T: Clone>(
    items: &[T],
    conflicts: &mut dyn FnMut(&[T]) -> Result<bool, Halt>,
) -> Result<Vec<T>, Halt> {
    fn among<T: Clone>(
        kept: &[T],
        has_grown: bool,
        items: &[T],
        conflicts: &mut dyn FnMut(&[T]) -> Result<bool, Halt>,
    ) -> Result<Vec<T>, Halt> {
        if items.is_empty() || has_grown && conflicts(kept)? {
            return Ok(Vec::new());
        }
        if items.len() == 1 {
            return Ok(items.to_vec());
        }
        let (front, back) = items.split_at(items.len() / 2);
        let of_back = among(&[kept, front].concat(), true, back, conflicts)?;
        let of_front = among(&[kept, &of_back].concat(), !of_back.is_empty(), front, conflicts)?;
        Ok([of_front, of_back].concat())
    }
    among(&[], true, items, conflicts)
}

impl Inquiry<'_, '_> {
    /// Draws the core on the source, and then the doubts.
    pub fn explain(&mut self, answer: &mut Answer) -> Result<(), Halt> {
        let (asked, message) = match answer.kind {
            _ if answer.vacuous == Some(true) => {
                (Asked::Nothing, "these rule out every instance, so the check tests nothing")
            }
            Kind::Check => (Asked::Command, "these rule out every counterexample"),
            _ => (Asked::Command, "these rule out every instance"),
        };
        let note = match interruptible(self.stop, || self.core(asked)) {
            Ok(core) if core.is_empty() => {
                Diagnostic::note(message).label(self.link.span, "this is so without any fact")
            }
            Ok(core) => Diagnostic { labels: core, ..Diagnostic::note(message) },
            Err(Halt::Stopped) => Diagnostic::note("time ran out before the explanation was complete"),
            Err(halt) => return Err(halt),
        };
        answer.explanations.push(note);
        answer.explanations.extend(answer.doubts.iter().map(Doubt::to_warning));
        Ok(())
    }

    /// Constraints that leave no instance, none of which can go, and then the scopes that must stay as they are.
    fn core(&mut self, asked: Asked) -> Result<Vec<(Span, String)>, Halt> {
        let listing = Question { asked: asked.clone(), dropped: Some(Default::default()) };
        let origins = self.lower(self.scopes, listing)?.origins.into_iter().collect_vec();
        let keeping = |kept: &[Origin]| Question {
            asked: asked.clone(),
            dropped: Some(origins.iter().filter(|origin| !kept.contains(origin)).cloned().collect()),
        };
        let core = minimal_conflict(&origins, &mut |kept| {
            Ok(!self.has_instance(self.scopes, keeping(kept), Effort::Full)?)
        })?;
        let scopes = self.binding_scopes(&keeping(&core))?;
        Ok(core
            .into_iter()
            .map(|origin| (origin.span, origin.what))
            .chain(scopes)
            .map(|(span, what)| (span, format!("the {what}")))
            .collect())
    }

    /// The scopes to blame, if the question has an instance once all are raised.
    fn binding_scopes(&mut self, question: &Question) -> Result<Vec<(Span, String)>, Halt> {
        let model = self.job.model();
        let all = self.scopes.adjustable(model);
        // A larger ordered signature can have fewer instances, so those are raised only if nothing else helps.
        let unordered = all
            .iter()
            .filter(|item| !matches!(item.0, Scoped::Sig(sig) if model[sig].always_exact))
            .cloned()
            .collect_vec();
        for items in [unordered, all].into_iter().dedup() {
            let mut is_possible = |kept: &[(Scoped, Span, String)]| {
                let relaxed = items.iter().filter(|item| !kept.contains(item)).map(|item| item.0).collect_vec();
                let scopes = self.scopes.relaxed(model, &relaxed);
                self.if_settled(|this| this.has_instance(&scopes, question.clone(), Effort::Limited(RELAXED_WORK)))
            };
            if is_possible(&[])? == Some(true) {
                let binding = minimal_conflict(&items, &mut |kept| Ok(is_possible(kept)? == Some(false)))?;
                return Ok(binding.into_iter().map(|(_, span, words)| (span, words)).collect());
            }
        }
        Ok(Vec::new())
    }
}
