//! An answer as one line of JSON.
//!
//! Invariant: keys are only ever added; any other change needs a new [`VERSION`].

use crate::answer::{self, Answer, Doubt, Element, Instance, Outcome, Scope, Stats, Status, Tuples};
use crate::source::Sources;
use serde_json::{Map, Value, json};
use std::io::{Result, Write};
use std::time::Duration;

pub const VERSION: u32 = 1;

pub fn write_json(out: &mut dyn Write, answer: &Answer, sources: &Sources) -> Result<()> {
    serde_json::to_writer(&mut *out, &to_json(answer, sources))?;
    writeln!(out)
}

pub fn to_json(answer: &Answer, sources: &Sources) -> Value {
    let outcome = match answer.outcome {
        Outcome::Sat => "sat",
        Outcome::Unsat => "unsat",
        Outcome::Timeout | Outcome::Interrupted | Outcome::GaveUp => "timeout",
        Outcome::Refused | Outcome::Failed => "error",
    };
    let doubt = |doubt: &Doubt| json!({ "kind": doubt.kind.word(), "message": doubt.message, "place": sources.place(doubt.span) });
    let mut line = json!({
        "version": VERSION,
        "file": answer.file,
        "index": answer.index,
        "name": answer.name,
        "kind": answer.kind.word(),
        "outcome": outcome,
        "ok": answer.status() == Status::AsHoped,
        "dialect": if answer.is_older_dialect { 5 } else { 6 },
        "scope": answer.scope.as_ref().map_or(json!({}), scope),
        "bounds": answer.bounds(),
        "vacuous": if answer.outcome == Outcome::Sat { Some(false) } else { answer.vacuous },
        "proved": answer.proved,
        "doubts": answer.doubts.iter().map(doubt).collect::<Value>(),
    });
    if answer.certified {
        line["certified"] = true.into();
    }
    match answer.count {
        Some(count) if outcome == "timeout" => line["counted_so_far"] = count.into(),
        Some(count) => line["count"] = count.into(),
        None => {}
    }
    if outcome == "timeout" && answer.refuted_length > 0 {
        line["no_trace_up_to"] = answer.refuted_length.into();
    }
    if !answer.diagnostics.is_empty() {
        line["messages"] = answer.diagnostics.iter().map(|diagnostic| diagnostic.message.clone()).collect();
    }
    if !answer.explanations.is_empty() {
        let place = |(span, what): &(_, String)| json!({ "place": sources.place(*span), "text": sources.text(*span), "what": what });
        let notes = answer
            .explanations
            .iter()
            .map(|note| json!({ "message": note.message, "places": note.labels.iter().map(place).collect::<Value>() }));
        line["explanations"] = notes.collect();
    }
    line["instances"] = answer.instance.iter().map(instance).collect();
    line["stats"] = stats(&answer.stats);
    line
}

fn scope(scope: &Scope) -> Value {
    let mut sizes: Map<String, Value> = scope.sigs.iter().map(|sig| (sig.name.clone(), sig.size.into())).collect();
    sizes.extend(scope.constants.iter().map(|constant| (constant.name.clone(), constant.size.into())));
    sizes.extend(scope.bitwidth.map(|bits| ("Int".to_owned(), bits.into())));
    sizes.extend(scope.sequence_length.map(|length| ("seq".to_owned(), length.into())));
    sizes.extend(scope.strings.map(|count| ("String".to_owned(), count.into())));
    sizes.extend(scope.steps.map(|steps| ("steps".to_owned(), steps.most.into())));
    sizes.into()
}

fn relation(instance: &Instance, value: &Tuples) -> Value {
    let element =
        |&element: &Element| element.as_integer().map_or_else(|| instance.full_name(element).into(), Value::from);
    value.iter().map(|tuple| tuple.iter().map(element).collect::<Value>()).collect()
}

fn instance(instance: &Instance) -> Value {
    let state = |(time, values): (usize, &Vec<Tuples>)| -> Value {
        if instance.assignments.is_some() {
            return super::itf::state(instance, time).into();
        }
        let pairs = instance.relations.iter().zip(values);
        pairs.map(|(info, value)| (info.key.clone(), relation(instance, value))).collect::<Map<_, _>>().into()
    };
    let mut object = Map::new();
    object.insert("states".to_owned(), instance.states.iter().enumerate().map(state).collect());
    object.insert("loop".to_owned(), instance.loop_start.into());
    if instance.events.iter().any(Option::is_some) {
        object.insert("events".to_owned(), instance.events.clone().into());
    }
    if let Some(failure) = &instance.failure {
        let bindings: Map<_, _> =
            failure.bindings.iter().map(|(name, value)| (name.clone(), result(instance, value))).collect();
        object.insert(
            "failure".to_owned(),
            json!({ "place": failure.place, "text": failure.text, "state": failure.state, "bindings": bindings }),
        );
    }
    if !instance.evaluations.is_empty() {
        let each = instance
            .evaluations
            .iter()
            .map(|(text, values)| (text.clone(), values.iter().map(|value| result(instance, value)).collect()));
        object.insert("evaluations".to_owned(), each.collect::<Map<_, _>>().into());
    }
    object.into()
}

fn result(instance: &Instance, value: &answer::Value) -> Value {
    match value {
        answer::Value::Truth(truth) => (*truth).into(),
        answer::Value::Number(number) => (*number).into(),
        answer::Value::Relation(tuples) => relation(instance, tuples),
        answer::Value::Datum(datum) => super::itf::encoded(datum),
    }
}

fn stats(stats: &Stats) -> Value {
    let milliseconds = |time: Duration| time.as_micros() as f64 / 1000.0;
    json!({
        "variables": stats.variables,
        "clauses": stats.clauses,
        "solver": stats.solver,
        "load_ms": milliseconds(stats.load),
        "lower_ms": milliseconds(stats.lower),
        "translate_ms": milliseconds(stats.translate),
        "solve_ms": milliseconds(stats.solve),
        "check_ms": milliseconds(stats.check),
        "explain_ms": milliseconds(stats.explain),
    })
}
