//! The scopes in which an Alloy command is tried: those that it asks for, then wider ones where it writes no bound.
//!
//! Invariant: "no instance" is said only once each of them has none, or is a wider one past a limit, which is a doubt.

use super::doubts::Refutation;
use super::find::Effort;
use super::inquiry::Inquiry;
use super::{Job, Model};
use crate::alloy::model::Link;
use crate::alloy::{Asked, HazardKind, Lowered, MAX_SHIFTED_BITS, Probe, Question, Scopes};
use crate::answer::{Answer, Doubt, DoubtKind, Outcome, Scope, Stats, Steps};
use crate::halt::{Halt, Stop};
use crate::source::{Diagnostic, Span};
use itertools::Itertools;
use std::iter::successors;

/// The bounds in which a wider scope differs from the default one.
pub(super) struct Widening {
    link: Span,
    default: String,
    wider: String,
}

impl Widening {
    fn note(&self) -> Diagnostic {
        let Widening { link, default, wider } = self;
        Diagnostic::note(format!("there is no instance for the default of {default}, so {wider} was tried"))
            .at(*link)
            .help(format!("a bound that is written is kept: add `{default}` to the scope"))
    }

    pub fn doubt(&self, refusal: &Diagnostic) -> Doubt {
        let Widening { link, wider, .. } = self;
        Doubt {
            kind: DoubtKind::DefaultBound,
            message: format!("the model points to {wider}, which could not be tried: {}", refusal.message),
            span: refusal.span().unwrap_or(*link),
        }
    }
}

impl<'a> Job<'a> {
    pub(super) fn scopes_of(
        &self,
        link: &Link,
    ) -> Result<impl DoubleEndedIterator<Item = Result<Scopes, Diagnostic>> + use<'a>, Diagnostic> {
        Scopes::of_link(self.model(), link, &self.options.scopes, self.options.lower.integers)
    }

    pub(super) fn widening(&self, link: &Link, default: &Scopes, wider: &Scopes) -> Widening {
        let [default, wider] = [default, wider].map(|scopes| scopes.describe(self.model()).bounds());
        let beyond = |bounds: &[String], others: &[String]| bounds.iter().filter(|it| !others.contains(it)).join(", ");
        Widening { link: link.span, default: beyond(&default, &wider), wider: beyond(&wider, &default) }
    }

    /// Lets `search` try each link and scope, until one has an instance. It sets the outcome as soon as it has one.
    pub(super) fn try_scopes(
        &self,
        answer: &mut Answer,
        stop: &Stop,
        mut search: impl FnMut(&mut Lowered<'a>, &mut Answer) -> Result<(), Halt>,
    ) -> Result<(), Halt> {
        let mut attempt = |link: &'a Link, scopes: Scopes, answer: &mut Answer| {
            stop.check()?;
            let mut lowered = self.prepare(link, scopes, answer)?;
            self.refuse_long_shifts(&lowered, &mut answer.stats, stop)?;
            search(&mut lowered, answer)?;
            Ok::<_, Halt>(lowered)
        };
        let mut refuted = Vec::new();
        let mut widenings = Vec::new();
        for link in &self.command().links {
            for scopes in self.scopes_of(link)? {
                let mut lowered = attempt(link, scopes?, answer)?;
                if answer.outcome == Outcome::Sat {
                    return Ok(());
                }
                widenings.extend(lowered.wider_scopes().into_iter().map(|wider| (refuted.len(), wider)));
                refuted.push(Refutation::of(&mut lowered));
            }
        }
        for (narrower, widest) in widenings {
            let link = refuted[narrower].link;
            let default = refuted[narrower].scopes.clone();
            let mut doubt = None;
            for scopes in successors(Some(widest), Scopes::less_widened) {
                let widening = self.widening(link, &default, &scopes);
                let before = answer.clone();
                match attempt(link, scopes, answer) {
                    Ok(mut lowered) if answer.outcome != Outcome::Sat => {
                        refuted.push(Refutation::of(&mut lowered));
                        break;
                    }
                    Err(Halt::Refused(refusal)) if answer.outcome != Outcome::Sat && !stop.is_due() => {
                        *answer = Answer { stats: answer.stats.clone(), ..before };
                        doubt.get_or_insert_with(|| widening.doubt(&refusal));
                    }
                    ended => {
                        answer.doubts.clear();
                        answer.diagnostics.push(widening.note());
                        return ended.map(drop);
                    }
                }
            }
            answer.doubts.extend(doubt);
        }
        answer.proved = refuted.iter().all(|it| it.scopes.steps.is_some_and(Steps::is_unbounded));
        self.examine(&refuted, answer, stop)
    }

    /// The translation cuts a shift's distance off, which is right only if a greater distance cannot matter.
    pub(super) fn refuse_long_shifts(&self, lowered: &Lowered<'a>, stats: &mut Stats, stop: &Stop) -> Result<(), Halt> {
        let job = Job { progress: &drop, ..*self };
        let mut inquiry = Inquiry { job, link: lowered.link, scopes: &lowered.scopes, stats, stop };
        for &hazard in lowered.hazards.iter().filter(|hazard| hazard.kind == HazardKind::LongShift) {
            let question = Question::of(Asked::Any(vec![Probe::Hazard(hazard)]));
            if inquiry.has_instance(&lowered.scopes, question, Effort::Full)? {
                let error = Diagnostic::error(format!("a shift here can pass the limit of {MAX_SHIFTED_BITS} bits"));
                return Err(error.at(hazard.span).help("keep its distance small, with a fact or a guard").into());
            }
        }
        Ok(())
    }

    /// The last link at its largest scope, before any widening.
    pub(super) fn largest_scopes(&self) -> Result<(&'a Link, Scopes), Diagnostic> {
        let link = self.command().links.last().expect("a command has a link");
        let scopes = self.scopes_of(link)?.next_back();
        Ok((link, scopes.expect("a link has a scope")?))
    }

    /// What the scope specs come to, in each link and each widening, without lowering anything.
    pub fn planned_scopes(&self) -> Result<Vec<Scope>, Diagnostic> {
        if let Some(Model::Tla(program)) = &self.spec.model {
            return Ok(vec![self.planned_scope_of_tla(program)?]);
        }
        let mut planned = Vec::new();
        for link in &self.command().links {
            for scopes in self.scopes_of(link)? {
                planned.extend(scopes?.planned(self.model(), link, self.options.lower)?);
            }
        }
        for scope in &mut planned {
            scope.steps.iter_mut().filter(|_| self.options.prove).for_each(|steps| steps.most = None);
            scope.sequence_length = scope.sequence_length.filter(|_| scope.uses_sequences);
        }
        Ok(planned)
    }
}
