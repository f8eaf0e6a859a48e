//! A circuit in the binary AIGER format, with one output.
//!
//! Invariant: the header's counts are those of what follows.

use crate::answer::{Aiger, Answer};
use std::io::{Result, Write};

/// Seven bits to a byte, the lowest first.
fn write_number(out: &mut dyn Write, mut number: u32) -> Result<()> {
    while number > 0x7f {
        out.write_all(&[number as u8 | 0x80])?;
        number >>= 7;
    }
    out.write_all(&[number as u8])
}

pub fn write_aiger(out: &mut dyn Write, answer: &Answer, graph: &Aiger) -> Result<()> {
    let before_ands = graph.inputs + graph.latches.len();
    writeln!(
        out,
        "aig {} {} {} 1 {}",
        before_ands + graph.ands.len(),
        graph.inputs,
        graph.latches.len(),
        graph.ands.len()
    )?;
    graph.latches.iter().chain([&graph.output]).try_for_each(|literal| writeln!(out, "{literal}"))?;
    for (variable, &(high, low)) in (before_ands as u32 + 1..).zip(&graph.ands) {
        write_number(out, 2 * variable - high)?;
        write_number(out, high - low)?;
    }
    writeln!(out, "c\ninvar {} {}", answer.kind.word(), answer.name.escape_debug())?;
    writeln!(out, "scope: {}", answer.bounds().join(", "))
}
