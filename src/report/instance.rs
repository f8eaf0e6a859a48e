//! An instance as text: by signature, then over time.
//!
//! Invariant: each tuple is shown once, either under its signature or in the timeline.

use super::timeline::Timeline;
use crate::answer::{Element, Instance, RelationKind};
use itertools::Itertools;
use std::io::{Result, Write};

const WIDTH: usize = 100;

pub struct Page<'a>(pub &'a mut dyn Write);

impl Page<'_> {
    /// Items with commas between them, wrapped under the first.
    pub fn list(&mut self, lead: &str, items: impl IntoIterator<Item = String>) -> Result<()> {
        let indent = lead.chars().count().min(WIDTH / 2);
        let (mut column, mut is_first) = (lead.chars().count(), true);
        write!(self.0, "{lead}")?;
        for item in items {
            let length = item.chars().count();
            if !is_first && column + length + 3 > WIDTH {
                write!(self.0, ",\n{:indent$}", "")?;
                column = indent;
            } else if !is_first {
                write!(self.0, ", ")?;
                column += 2;
            }
            write!(self.0, "{item}")?;
            (column, is_first) = (column + length, false);
        }
        writeln!(self.0, "{}", if is_first { "(none)" } else { "" })
    }
}

pub fn write_state(out: &mut dyn Write, instance: &Instance, state: usize) -> Result<()> {
    Timeline::of(instance).map_or(Ok(()), |timeline| timeline.write(&mut Page(out), |time| time == state))
}

pub fn write_instance(page: &mut Page, instance: &Instance) -> Result<()> {
    if let Some(assignments) = &instance.assignments {
        return super::assignments::write_assignments(page.0, instance, assignments)
            .and_then(|()| write_findings(page, instance));
    }
    let timeline = Timeline::of(instance);
    let is_here = |relation: usize| !timeline.as_ref().is_some_and(|timeline| timeline.shows(relation));
    let (values, mut empty) = (&instance.states[0], Vec::new());
    let is_constant = |atom: &[Element]| instance.atom(atom[0]).is_some_and(|atom| atom.is_constant);
    let owned = instance.relations.iter().enumerate().filter_map(|(index, relation)| match relation.kind {
        RelationKind::Field { owner, .. } if is_here(index) => Some((owner, index)),
        _ => None,
    });
    let mut fields_by_owner = owned.into_group_map();
    for (index, sig) in instance.relations.iter().enumerate() {
        let RelationKind::Sig { is_ordered, is_subset, .. } = sig.kind else { continue };
        let fields = fields_by_owner.remove(&index).unwrap_or_default();
        if !is_here(index) {
            if !fields.is_empty() {
                writeln!(page.0, "  {}", sig.name)?;
            }
        } else if values[index].is_empty() {
            empty.push(sig.name.clone());
            continue;
        } else if is_subset || is_ordered || !values[index].iter().all(is_constant) {
            let lead = format!("  {}{} = ", sig.name, if is_ordered { " (in order)" } else { "" });
            page.list(&lead, values[index].iter().map(|atom| instance.show(atom[0])))?;
        } else if !fields.is_empty() {
            writeln!(page.0, "  {}", sig.name)?;
        }
        for field in fields {
            let name = &instance.relations[field].name;
            if values[field].is_empty() {
                page.list(&format!("    {name} = "), [])?;
            }
            for (owner, tuples) in &values[field].iter().chunk_by(|tuple| tuple[0]) {
                page.list(
                    &format!("    {}.{name} = ", instance.show(owner)),
                    tuples.map(|tuple| instance.show_tuple(&tuple[1..])),
                )?;
            }
        }
    }
    if !empty.is_empty() {
        page.list("  empty: ", empty)?;
    }
    for (index, witness) in instance.relations.iter().enumerate() {
        if witness.kind == RelationKind::Witness && is_here(index) {
            page.list(
                &format!("  witness {} = ", witness.name),
                values[index].iter().map(|tuple| instance.show_tuple(tuple)),
            )?;
        }
    }
    if let Some(timeline) = timeline {
        writeln!(page.0)?;
        timeline.write(page, |_| true)?;
    }
    write_findings(page, instance)
}

/// The part of the assertion that fails, and the expressions that were asked for.
pub fn write_findings(page: &mut Page, instance: &Instance) -> Result<()> {
    if let Some(failure) = &instance.failure {
        let when = failure.state.map_or(String::new(), |state| format!(" in state {state}"));
        writeln!(page.0, "\n  false{when}: {}", super::printable(&failure.text))?;
        if !failure.bindings.is_empty() {
            page.list(
                "    for ",
                failure.bindings.iter().map(|(name, value)| format!("{name} = {}", instance.show_result(value))),
            )?;
        }
        writeln!(page.0, "    at {}", failure.place)?;
    }
    for (text, values) in &instance.evaluations {
        if let Ok(value) = values.iter().all_equal_value() {
            writeln!(page.0, "  {text} = {}", instance.show_result(value))?;
            continue;
        }
        writeln!(page.0, "  {text} =")?;
        for (time, value) in values.iter().enumerate() {
            writeln!(page.0, "    state {time}: {}", instance.show_result(value))?;
        }
    }
    Ok(())
}
