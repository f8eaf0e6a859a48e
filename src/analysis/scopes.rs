//! The scopes in which an Alloy command is tried: those that it asks for, then wider ones where it writes no bound.
//!
//! Invariant: "no instance" is said only once every one of them has none.

use super::doubts::Refutation;
use super::{Job, Model};
use crate::alloy::model::Link;
use crate::alloy::{Lowered, Scopes};
use crate::answer::{Answer, Outcome, Scope};
use crate::halt::{Halt, Stop};
use crate::source::Diagnostic;
use itertools::Itertools;

/// Says why the verdict is about `wider`, and how to keep to `default`.
fn note_of_widening(link: &Link, default: &Scope, wider: &Scope) -> Diagnostic {
    let beyond = |scope: &Scope, other: &Scope| {
        let others = other.bounds();
        scope.bounds().into_iter().filter(|bound| !others.contains(bound)).join(", ")
    };
    let kept = beyond(default, wider);
    let tried = beyond(wider, default);
    Diagnostic::note(format!("there is no instance for the default of {kept}, so {tried} was tried"))
        .at(link.span)
        .help(format!("a bound that is written is kept: add `{kept}` to the scope"))
}

impl<'a> Job<'a> {
    /// Lets `search` try each link and scope, until one has an instance.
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
            for scopes in Scopes::of_link(self.model(), link, &self.options.scopes)? {
                let mut lowered = attempt(link, scopes?, answer)?;
                if answer.outcome == Outcome::Sat {
                    return Ok(());
                }
                widenings.extend(lowered.wider_scopes().into_iter().map(|wider| (refuted.len(), wider)));
                refuted.push(Refutation::of(&mut lowered)?);
            }
        }
        for (narrower, scopes) in widenings {
            let link = refuted[narrower].link;
            let [default, wider] = [&refuted[narrower].scopes, &scopes].map(|scopes| scopes.describe(self.model()));
            match attempt(link, scopes, answer) {
                Ok(mut lowered) if answer.outcome != Outcome::Sat => refuted.push(Refutation::of(&mut lowered)?),
                ended => {
                    answer.diagnostics.push(note_of_widening(link, &default, &wider));
                    return ended.map(drop);
                }
            }
        }
        answer.proved = refuted.iter().all(|it| it.scopes.steps.is_some_and(|steps| steps.most.is_none()));
        self.examine(&refuted, answer, stop)
    }

    /// The last link at its largest scope, before any widening.
    pub(super) fn largest_scopes(&self) -> Result<(&'a Link, Scopes), Diagnostic> {
        let link = self.command().links.last().expect("a command has a link");
        let scopes = Scopes::of_link(self.model(), link, &self.options.scopes)?.next_back();
        Ok((link, scopes.expect("a link has a scope")?))
    }

    /// What the scope specs come to, in each link and each widening, without lowering anything.
    pub fn planned_scopes(&self) -> Result<Vec<Scope>, Diagnostic> {
        if let Some(Model::Tla(program)) = &self.spec.model {
            return Ok(vec![self.planned_scope_of_tla(program)?]);
        }
        let mut planned = Vec::new();
        for link in &self.command().links {
            for scopes in Scopes::of_link(self.model(), link, &self.options.scopes)? {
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
