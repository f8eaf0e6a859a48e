//! The `invar` command, run as a user runs it. One test binary holds it all, to link only once.
//!
//! Invariant: no test depends on timing, or on which of several instances a solver finds.

mod bounds;
mod cases;
mod diagnostics;
mod dimacs;
mod doubts;
mod enumeration;
mod explanations;
mod files;
mod harness;
mod inspect;
mod json;
mod junit;
mod limits;
mod lsp;
mod options;
mod outputs;
mod overloads;
mod pictures;
mod proofs;
mod regressions;
mod repl;
mod serve;
mod shortcuts;
mod slips;
mod status;
mod stopping;
mod sweeps;
mod text;
mod tla;
mod tla_instances;
mod tla_regressions;
mod tutorial;
