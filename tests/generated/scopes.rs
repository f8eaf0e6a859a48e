//! Derives how many atoms each signature may have from what a command writes.
//!
//! Invariant: a signature has room for the atoms that its exact descendants need.

use crate::syntax::{Limit, Model, Place, Scope};

pub fn sequence_length(scope: &Scope) -> usize {
    scope.sequence_length.unwrap_or(scope.overall.min(largest_integer(scope.bitwidth)))
}

pub fn largest_integer(bitwidth: u32) -> usize {
    (1 << (bitwidth - 1)) - 1
}

/// The limit of a subset signature means nothing.
pub fn limits(model: &Model, scope: &Scope) -> Vec<Limit> {
    let written = model.sigs.iter().zip(&scope.limits).map(|(sig, &limit)| match sig.multiplicity {
        "one" | "lone" if !sig.is_var => Some(Limit { atoms: 1, is_exact: sig.multiplicity == "one" }),
        _ => limit,
    });
    let written: Vec<Option<Limit>> = written.collect();
    let mut atoms: Vec<Option<usize>> = written.iter().map(|limit| limit.map(|limit| limit.atoms)).collect();
    let rules: [Rule; 3] = [from_abstract, from_overall, from_parent];
    while let Some(&rule) = rules.iter().find(|&&rule| pass(rule, model, scope, &mut atoms)) {
        while pass(rule, model, scope, &mut atoms) {}
    }

    let mut limits = vec![Limit { atoms: 0, is_exact: false }; atoms.len()];
    let mut needed = vec![0; atoms.len()];
    for sig in (0..atoms.len()).rev() {
        let by_children: usize = model.children(sig).map(|child| needed[child]).sum();
        let is_exact = model.sigs[sig].is_ordered || written[sig].is_some_and(|limit| limit.is_exact);
        limits[sig] = Limit { atoms: atoms[sig].unwrap_or(0).max(by_children), is_exact };
        needed[sig] = if is_exact { limits[sig].atoms } else { by_children };
    }
    limits
}

/// Looks at one signature, and may give a number to one that has none.
type Rule = fn(&Model, &Scope, &[Option<usize>], usize) -> Option<(usize, usize)>;

/// Whether the rule had any effect. Parents come before their children, which decides, when integers
/// wrap, where a signature could get both the sum of its children and the remainder of its parent.
fn pass(rule: Rule, model: &Model, scope: &Scope, atoms: &mut [Option<usize>]) -> bool {
    let mut had_effect = false;
    for visited in 0..atoms.len() {
        if let Some((sig, number)) = rule(model, scope, atoms, visited) {
            atoms[sig] = Some(number);
            had_effect = true;
        }
    }
    had_effect
}

/// What a signature has, or would get from its children alone.
fn sum(model: &Model, atoms: &[Option<usize>], sig: usize) -> Option<usize> {
    let adds_up = model.sigs[sig].is_abstract && !model.sigs[sig].is_ordered && model.children(sig).next().is_some();
    atoms[sig].or_else(|| adds_up.then(|| model.children(sig).map(|child| sum(model, atoms, child)).sum())?)
}

fn from_abstract(model: &Model, _: &Scope, atoms: &[Option<usize>], sig: usize) -> Option<(usize, usize)> {
    model.children(sig).next().filter(|_| model.sigs[sig].is_abstract)?;
    let total: usize = model.children(sig).filter_map(|child| atoms[child]).sum();
    let unscoped: Vec<usize> = model.children(sig).filter(|&child| atoms[child].is_none()).collect();
    match (atoms[sig], &unscoped[..]) {
        (None, []) => Some((sig, total)),
        (Some(own), &[child]) if model.wraps => Some((child, own.saturating_sub(total))),
        (Some(own), &[child]) => Some((child, own.saturating_sub(total).max(sum(model, atoms, child).unwrap_or(0)))),
        _ => None,
    }
}

fn from_overall(model: &Model, scope: &Scope, atoms: &[Option<usize>], sig: usize) -> Option<(usize, usize)> {
    (atoms[sig].is_none() && model.sigs[sig].place == Place::Top).then_some((sig, scope.overall))
}

fn from_parent(model: &Model, _: &Scope, atoms: &[Option<usize>], sig: usize) -> Option<(usize, usize)> {
    let (None, Place::Extends(parent)) = (atoms[sig], model.sigs[sig].place) else { return None };
    Some((sig, atoms[parent]?))
}
