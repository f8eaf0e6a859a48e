//! A command's clauses in the DIMACS format.
//!
//! Invariant: the header's counts are those of the clauses that follow.

use crate::answer::Answer;
use std::io::{Result, Write};

/// Each clause in `literals` ends with a zero.
pub fn write_dimacs(out: &mut dyn Write, answer: &Answer, literals: &[i32]) -> Result<()> {
    let variables = literals.iter().map(|literal| literal.abs()).max().unwrap_or(0);
    writeln!(out, "c {} {}", answer.kind.word(), answer.name.escape_debug())?;
    writeln!(out, "c scope: {}", answer.bounds().join(", "))?;
    writeln!(out, "p cnf {variables} {}", literals.iter().filter(|&&literal| literal == 0).count())?;
    literals.iter().try_for_each(|&literal| if literal == 0 { writeln!(out, "0") } else { write!(out, "{literal} ") })
}
