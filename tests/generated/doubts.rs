//! The doubts that come with a pass: each is raised only when brute force finds it true.
//!
//! Invariant: each test meets its kind of doubt, so none passes because no doubt is ever raised.

use crate::case::Case;
use crate::models::Recipe;
use crate::seeds;
use crate::syntax::{Command, Term, infix, name, prefix};
use crate::terms::Terms;
use regex_lite::Regex;
use serde_json::Value;

fn messages<'a>(answer: &'a Value, kind: &str) -> Vec<&'a str> {
    let doubts = answer["doubts"].as_array().expect("an answer has doubts").iter();
    doubts.filter(|doubt| doubt["kind"] == kind).map(|doubt| doubt["message"].as_str().unwrap()).collect()
}

fn check(body: Term) -> Command {
    Command { is_check: true, witnesses: Vec::new(), body }
}

#[test]
fn a_signature_is_called_empty_only_if_it_always_is() {
    let sig_name = Regex::new(r"`(?:\w+/)*(S\d+)`").unwrap();
    let mut raised = 0;
    for seed in seeds(40) {
        let case = Case::new(seed, Recipe::mixed(seed));
        let run = case.folder.solve("exec", &["-t", "json"]).decided();
        for message in run.lines().iter().flat_map(|answer| messages(answer, "empty_signature")) {
            let sig = &sig_name.captures(message).expect(message)[1];
            let mut states = case.classes.iter().flat_map(|class| &class.example.states);
            assert!(states.all(|state| state[sig].is_empty()), "{}{message}", run.context);
            raised += 1;
        }
    }
    assert!(raised > 0);
}

/// `draw` gives a check that always holds. The doubt is due exactly if `is_due` says so of that check.
fn judge_doubt(kind: &str, draw: fn(Terms) -> Command, is_due: fn(&Case, &Term) -> Option<bool>) {
    let mut verdicts = Vec::new();
    for seed in seeds(12) {
        let recipe = Recipe { is_temporal: false, wraps: false, ..Recipe::mixed(seed) };
        let case = Case::with_commands(seed, recipe, draw);
        let run = case.folder.solve("exec", &["-t", "json"]).decided();
        for (answer, command) in run.lines().iter().zip(&case.commands) {
            if let Some(is_due) = is_due(&case, &command.body).filter(|_| !case.classes.is_empty()) {
                assert_eq!(!messages(answer, kind).is_empty(), is_due, "{}{answer}", run.context);
                verdicts.push(is_due);
            }
        }
    }
    assert!(verdicts.contains(&true) && verdicts.contains(&false), "both cases are met");
}

#[test]
fn a_premise_is_doubted_exactly_if_it_never_holds() {
    let draw = |mut terms: Terms| {
        let premise = terms.formula(0);
        check(infix(premise.clone(), "implies", infix(premise, "or", prefix("some", name("S0")))))
    };
    judge_doubt("premise", draw, |case, body| {
        let Term::Infix(premise, ..) = body else { unreachable!("{body}") };
        case.can_hold(premise).map(|can_hold| !can_hold)
    });
}

#[test]
fn a_division_is_doubted_exactly_if_its_divisor_can_be_zero() {
    let draw = |mut terms: Terms| {
        let quotient = Term::Arithmetic("div", vec![Term::Literal(1), terms.number(0)]);
        check(infix(quotient, "<", Term::Literal(2)))
    };
    judge_doubt("division_by_zero", draw, |case, body| {
        let Term::Infix(quotient, ..) = body else { unreachable!("{body}") };
        let Term::Arithmetic(_, operands) = &**quotient else { unreachable!("{body}") };
        let divides_elsewhere =
            case.model.paragraphs().iter().any(|text| text.contains("/div") || text.contains("/rem"));
        case.can_hold(&infix(operands[1].clone(), "=", Term::Literal(0))).filter(|_| !divides_elsewhere)
    });
}
