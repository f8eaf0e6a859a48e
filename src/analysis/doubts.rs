//! Examines a verdict of "no instance": whether it is vacuous, and whether it tests little.
//!
//! Invariant: nothing here changes a verdict. Without `--explain` or a proof the work is bounded, and the
//! same on every run.

use super::find::Effort;
use super::inquiry::Inquiry;
use super::probing::Budget;
use super::{Job, Options};
use crate::alloy::model::{self, Link, SigId};
use crate::alloy::{Asked, Hazard, HazardKind, Lowered, Probe, Question, Scopes};
use crate::answer::{Answer, Doubt, DoubtKind, Kind, Outcome, Stats};
use crate::halt::{Halt, Stop};
use itertools::Itertools;

/// About a tenth of a second.
const VACUITY_WORK: u64 = 1_000_000;
/// Every pass pays for this, so it is a fifth as much.
const DOUBT_WORK: u64 = 200_000;
/// About a second, for when a doubt decides the exit status.
const STRICT_DOUBT_WORK: u64 = 10_000_000;
/// How many more bits are tried, to advise a bitwidth.
const MAX_ADVISED_BITS: u32 = 8;

/// A link and a scope in which there is no instance.
pub struct Refutation<'a> {
    pub link: &'a Link,
    pub scopes: Scopes,
    expectations: Vec<Probe>,
    hazards: Vec<Probe>,
}

impl<'a> Refutation<'a> {
    pub fn of(lowered: &mut Lowered<'a>) -> Self {
        let hazards = lowered.hazards.iter().filter(|hazard| hazard.kind != HazardKind::LongShift);
        Refutation {
            link: lowered.link,
            scopes: lowered.scopes.clone(),
            hazards: hazards.copied().map(Probe::Hazard).collect(),
            // Lowering them can pass a limit, which is no fault of the command.
            expectations: lowered.expectations().unwrap_or_default(),
        }
    }

    fn inquiry<'s>(&'s self, job: Job<'a>, stats: &'s mut Stats, stop: &'s Stop) -> Inquiry<'a, 's> {
        Inquiry { job, link: self.link, scopes: &self.scopes, stats, stop }
    }
}

impl<'a> Job<'a> {
    /// `refuted` has all that was tried, in order.
    pub(super) fn examine(&self, refuted: &[Refutation<'a>], answer: &mut Answer, stop: &Stop) -> Result<(), Halt> {
        // Symmetry breaking is safe here, and the exit status must not depend on an option that only slows.
        let options = Options { symmetry: true, ..self.options.clone() };
        let job = Job { progress: &drop, options: &options, ..*self };
        let mut stats = Stats::default();
        let is_check = answer.kind == Kind::Check;

        let (unmet, has_seen_instance) = job.unmet_expectations(refuted, &mut stats, stop)?;
        let is_vacuous = match has_seen_instance || !is_check && unmet.is_empty() {
            true => Some(false),
            false => job.is_vacuous(refuted, answer.proved, &mut stats, stop)?,
        };
        answer.vacuous = if is_check { is_vacuous } else { Some(false) };
        job.doubt_unsettled_vacuity(answer);
        if is_vacuous != Some(true) {
            answer.doubts.extend(unmet.iter().filter_map(|&probe| job.doubt_of_unmet(probe, &unmet)));
        }

        let last = refuted.last().expect("a command has a scope");
        let mut inquiry = last.inquiry(job, &mut stats, stop);
        answer.doubts.extend(inquiry.doubts_of_hazards(&last.hazards)?);
        if self.options.explain {
            inquiry.explain(answer)?;
        }
        answer.stats.explain += stats.total();
        Ok(())
    }

    pub(super) fn doubt_unsettled_vacuity(&self, answer: &mut Answer) {
        if answer.outcome == Outcome::Unsat && answer.vacuous.is_none() {
            answer.doubts.push(Doubt {
                kind: DoubtKind::Vacuity,
                message: "not settled: whether the facts have any instance in this scope".to_owned(),
                span: self.spec.commands[self.index].span,
            });
        }
    }

    fn doubt_budget(&self) -> Budget {
        let work = if self.options.strict { STRICT_DOUBT_WORK } else { DOUBT_WORK };
        Budget((!self.options.explain).then_some(work))
    }

    /// What should happen and does in none of the scopes; and whether an instance of the facts was met on the way.
    fn unmet_expectations(
        &self,
        refuted: &[Refutation<'a>],
        stats: &mut Stats,
        stop: &Stop,
    ) -> Result<(Vec<Probe>, bool), Halt> {
        let mut unmet = refuted.iter().flat_map(|it| it.expectations.iter().copied()).unique().collect_vec();
        let mut has_seen_instance = false;
        for refutation in refuted.iter().rev() {
            let asked = unmet.iter().copied().filter(|probe| refutation.expectations.contains(probe)).collect_vec();
            let findings =
                refutation.inquiry(*self, stats, stop).probe(&refutation.scopes, &asked, self.doubt_budget())?;
            has_seen_instance |= !findings.happen.is_empty();
            unmet.retain(|probe| !asked.contains(probe) || findings.never.contains(probe));
        }
        Ok((unmet, has_seen_instance))
    }

    /// Whether the facts have no instance in any of the scopes. `None` if that is not settled.
    fn is_vacuous(
        &self,
        refuted: &[Refutation<'a>],
        is_proved: bool,
        stats: &mut Stats,
        stop: &Stop,
    ) -> Result<Option<bool>, Halt> {
        let effort = if self.options.explain || is_proved { Effort::Full } else { Effort::Limited(VACUITY_WORK) };
        let mut is_vacuous = Some(true);
        for refutation in refuted.iter().rev() {
            let mut inquiry = refutation.inquiry(*self, stats, stop);
            match inquiry.if_settled(|it| it.has_instance(&refutation.scopes, Question::of(Asked::Nothing), effort))? {
                Some(true) => return Ok(Some(false)),
                Some(false) => {}
                None => is_vacuous = None,
            }
        }
        Ok(is_vacuous)
    }

    /// Of a family of empty signatures, only the eldest gets one.
    fn doubt_of_unmet(&self, probe: Probe, unmet: &[Probe]) -> Option<Doubt> {
        let model = self.model();
        let is_empty = |sig: &SigId| unmet.contains(&Probe::Populated(*sig));
        let has_empty_parent = |sig: SigId| match &model[sig].kind {
            model::Kind::Extends(parent) => is_empty(parent),
            model::Kind::Subset(parents) | model::Kind::Union(parents) => parents.iter().all(is_empty),
        };
        let (kind, message, span) = match probe {
            Probe::Populated(sig) if !has_empty_parent(sig) => {
                let message = format!("`{}` is empty in every instance in this scope", model[sig].name);
                (DoubtKind::EmptySignature, message, model[sig].span)
            }
            Probe::Premise(span) => {
                (DoubtKind::Premise, "a premise of the assertion never holds in this scope".to_owned(), span)
            }
            Probe::Action(function) => {
                let message = format!("the action `{}` never happens in this scope", model[function].name);
                (DoubtKind::Action, message, model[function].span)
            }
            Probe::Populated(_) | Probe::Hazard(_) => return None,
        };
        Some(Doubt { kind, message, span })
    }
}

impl Inquiry<'_, '_> {
    fn doubts_of_hazards(&mut self, hazards: &[Probe]) -> Result<Vec<Doubt>, Halt> {
        let reached = self.probe(self.scopes, hazards, self.job.doubt_budget())?.happen;
        let is_edge = |probe: &Probe| matches!(probe, Probe::Hazard(Hazard { kind: HazardKind::IntegerEdge, .. }));
        let advice = match reached.iter().any(is_edge) {
            true => self.sufficient_bitwidth(&hazards.iter().copied().filter(is_edge).collect_vec())?,
            false => None,
        };
        let advice = advice.map_or(String::new(), |bits| format!("; `{bits} Int` is enough"));
        let bitwidth = self.scopes.of(SigId::INT);
        let doubts = reached.into_iter().filter_map(|probe| {
            let Probe::Hazard(Hazard { kind, span }) = probe else { return None };
            let (kind, message) = if kind == HazardKind::IntegerEdge {
                let message = format!(
                    "a result can pass the end of {bitwidth} Int, where no field or variable can follow{advice}"
                );
                (DoubtKind::IntegerEdge, message)
            } else {
                (DoubtKind::DivisionByZero, "a division by zero can be reached".to_owned())
            };
            Some(Doubt { kind, message, span })
        });
        Ok(doubts.collect())
    }

    /// The least at which no edge can be reached, if one is near. For an integer that nothing bounds, none is.
    fn sufficient_bitwidth(&mut self, edges: &[Probe]) -> Result<Option<u32>, Halt> {
        let own = self.scopes.of(SigId::INT);
        let mut is_enough = |bitwidth: u32| match self.scopes.with_bitwidth(bitwidth) {
            Some(wider) => Ok(self.probe(&wider, edges, self.job.doubt_budget())?.never.len() == edges.len()),
            None => Ok::<_, Halt>(false),
        };
        if is_enough(own + 1)? {
            return Ok(Some(own + 1));
        }
        let mut too_narrow = own + 1;
        let mut enough = own + MAX_ADVISED_BITS;
        if !is_enough(enough)? {
            return Ok(None);
        }
        while too_narrow + 1 < enough {
            let middle = too_narrow.midpoint(enough);
            if is_enough(middle)? { enough = middle } else { too_narrow = middle }
        }
        Ok(Some(enough))
    }
}
