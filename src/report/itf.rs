//! A trace in the Informal Trace Format of Apalache and Quint.
//!
//! Invariant: a function on `1..n` is a list, one on names is a record, and a model value is a string.

use crate::answer::{Answer, Datum, Instance};
use serde_json::{Map, Value, json};
use std::io::{Result, Write};

fn integer(value: i64) -> Value {
    json!({ "#bigint": value.to_string() })
}

pub fn encoded(datum: &Datum) -> Value {
    match (datum, datum.as_sequence(), datum.as_record()) {
        (_, Some(items), _) => items.iter().map(|pair| encoded(&pair.1)).collect(),
        (_, _, Some(fields)) => fields
            .iter()
            .map(|(key, value)| (key.to_string().replace('"', ""), encoded(value)))
            .collect::<Map<_, _>>()
            .into(),
        (Datum::Function(pairs), ..) => {
            json!({ "#map": pairs.iter().map(|(key, value)| json!([encoded(key), encoded(value)])).collect::<Value>() })
        }
        (Datum::Set(members), ..) => json!({ "#set": members.iter().map(encoded).collect::<Value>() }),
        (Datum::Model(text) | Datum::Text(text), ..) => (*text.text).into(),
        (Datum::Truth(truth), ..) => (*truth).into(),
        (Datum::Integer(value), ..) => integer(*value),
    }
}

/// An Alloy relation is a set of tuples.
pub fn state(instance: &Instance, time: usize) -> Map<String, Value> {
    if let Some(assignments) = &instance.assignments {
        return assignments.variables.iter().cloned().zip(assignments.states[time].iter().map(encoded)).collect();
    }
    let element = |&element: &crate::answer::Element| {
        element.as_integer().map_or_else(|| instance.full_name(element).into(), integer)
    };
    let relations = instance.states[time].iter().map(|value| json!({ "#set": value.iter().map(|tuple| json!({ "#tup": tuple.iter().map(element).collect::<Value>() })).collect::<Value>() }));
    instance.relations.iter().map(|info| info.key.clone()).zip(relations).collect()
}

pub fn write_itf(out: &mut dyn Write, answer: &Answer, instance: &Instance) -> Result<()> {
    let states = (0..instance.states.len()).map(|time| {
        let mut meta = json!({ "index": time });
        time.checked_sub(1)
            .and_then(|before| instance.events[before].as_deref())
            .into_iter()
            .for_each(|action| meta["action"] = action.into());
        Value::Object([("#meta".to_owned(), meta)].into_iter().chain(state(instance, time)).collect())
    });
    let mut trace = json!({
        "#meta": { "format": "ITF", "source": answer.file, "description": super::caption(answer) },
        "vars": state(instance, 0).keys().collect::<Vec<_>>(),
        "states": states.collect::<Value>(),
    });
    instance.loop_start.into_iter().for_each(|start| trace["loop"] = start.into());
    writeln!(out, "{trace}")
}
