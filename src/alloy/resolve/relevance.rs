//! Pushes types down: given the part of a result that matters, the part of each operand that does.
//!
//! That choice of part settles overloading, and an operand with no such part earns a warning.
//!
//! Invariant: each operand gets a type of an arity that it has, even when none of it matters.

use super::checker::Checker;
use super::draft::Draft;
use super::operators::{Need, need};
use crate::alloy::model::{Form, Lattice, Multiplicity, Op, SigId, Type};
use crate::alloy::types::{Product, is_void};
use crate::source::{Diagnostic, Span};
use smallvec::smallvec;

/// The part of `own` within `wanted`, or all of it that has a wanted arity.
fn narrowed(lattice: &Lattice, own: &Type, wanted: &Type) -> Type {
    let both = lattice.intersection(own, wanted);
    if both.has_tuples() { both } else { own.with_arities_of(wanted) }
}

/// For an operator that pairs products: `parts` gives the two products cut down to one that is
/// wanted, and `fits` says whether their arities make a wanted one.
fn paired(
    lattice: &Lattice,
    [a, b]: [&Type; 2],
    wanted: &Type,
    parts: impl Fn(&Product, &Product, &Product) -> Option<[Product; 2]>,
    fits: impl Fn(&Product, &Product, &Product) -> bool,
    meets: impl Fn(&Product, &Product) -> bool,
) -> Vec<Type> {
    let pairs = || itertools::iproduct!(&a.products, &b.products);
    let meeting = pairs().filter(|(a, b)| meets(a, b));
    let mut found: Vec<[Product; 2]> = itertools::iproduct!(meeting, &wanted.products)
        .filter(|((a, b), wanted)| fits(a, b, wanted))
        .filter_map(|((a, b), wanted)| parts(a, b, wanted))
        .filter(|pair| !pair.iter().any(|part| is_void(part)))
        .collect();
    for must_meet in [true, false] {
        if found.is_empty() {
            let fitting = pairs().filter(|(a, b)| wanted.products.iter().any(|wanted| fits(a, b, wanted)));
            found.extend(fitting.filter(|(a, b)| !must_meet || meets(a, b)).map(|(a, b)| [a.clone(), b.clone()]));
        }
    }
    (0..2).map(|side| lattice.collect(found.iter().map(|pair| pair[side].clone()))).collect()
}

fn of_join(lattice: &Lattice, sides: [&Type; 2], wanted: &Type) -> Vec<Type> {
    let link = |a: &Product, b: &Product| lattice.meet(a[a.len() - 1], b[0]);
    let parts = |a: &Product, b: &Product, wanted: &Product| {
        let (front, back) = wanted.split_at(a.len() - 1);
        let (mut left, mut right) =
            (lattice.meet_products(&a[..a.len() - 1], front)?, lattice.meet_products(&b[1..], back)?);
        left.push(link(a, b));
        right.insert(0, link(a, b));
        Some([left, right])
    };
    paired(
        lattice,
        sides,
        wanted,
        parts,
        |a, b, wanted| a.len() + b.len() - 2 == wanted.len(),
        |a, b| link(a, b) != SigId::NONE,
    )
}

fn of_product(lattice: &Lattice, sides: [&Type; 2], wanted: &Type) -> Vec<Type> {
    let parts = |a: &Product, b: &Product, wanted: &Product| {
        let (front, back) = wanted.split_at(a.len());
        Some([lattice.meet_products(a, front)?, lattice.meet_products(b, back)?])
    };
    paired(lattice, sides, wanted, parts, |a, b, wanted| a.len() + b.len() == wanted.len(), |_, _| true)
}

/// For the set, then the relation.
fn of_restriction(lattice: &Lattice, sides: [&Type; 2], wanted: &Type, last: bool) -> Vec<Type> {
    let parts = |set: &Product, relation: &Product, wanted: &Product| {
        let kept = lattice.meet_products(&lattice.restricted(relation, set, last)?, wanted)?;
        Some([smallvec![kept[if last { kept.len() - 1 } else { 0 }]], kept])
    };
    let meets =
        |set: &Product, relation: &Product| lattice.restricted(relation, set, last).is_some_and(|kept| !is_void(&kept));
    paired(
        lattice,
        sides,
        wanted,
        parts,
        |set, relation, wanted| set.len() == 1 && relation.len() == wanted.len(),
        meets,
    )
}

/// The steps that can lie on a path between the ends of a wanted pair.
fn of_closure(lattice: &Lattice, own: &Type, wanted: &Type) -> Type {
    let steps = own.keeping(|pair| pair.len() == 2);
    let closure = lattice.closure(own);
    let reach = wanted.products.iter().filter(|pair| pair.len() == 2).map(|ends| {
        let [start, end] = [ends[0], ends[1]].map(|sig| Type::of(&[sig]));
        let after_start = lattice.union([&start, &lattice.join(&start, &closure)]);
        let before_end = lattice.union([&end, &lattice.join(&closure, &end)]);
        [after_start, before_end]
    });
    let reach: Vec<[Type; 2]> = reach.collect();
    let on_path = steps.keeping(|step| {
        reach.iter().any(|sides| sides.iter().zip(step).all(|(side, &sig)| lattice.overlap(side, &Type::of(&[sig]))))
    });
    if on_path.has_tuples() { on_path } else { steps }
}

impl Checker<'_> {
    pub fn relevant_operands(&self, op: Op, operands: &[Draft], wanted: &Type) -> Vec<Type> {
        let lattice = &self.model.lattice;
        let types: Vec<&Type> = operands.iter().map(|operand| &operand.ty).collect();

        match (op, &types[..]) {
            (Op::Join, &[a, b]) => of_join(lattice, [a, b], wanted),
            (Op::Arrow(..), &[a, b]) => of_product(lattice, [a, b], wanted),
            (Op::RestrictDomain, &[set, a]) => of_restriction(lattice, [set, a], wanted, false),
            (Op::RestrictRange, &[a, set]) => {
                of_restriction(lattice, [set, a], wanted, true).into_iter().rev().collect()
            }
            (Op::Closure | Op::ReflexiveClosure, &[a]) => vec![of_closure(lattice, a, wanted)],
            (Op::Transpose, &[a]) => vec![narrowed(lattice, a, &lattice.transpose(wanted))],
            (Op::Equal, &[a, b]) => vec![narrowed(lattice, a, b), narrowed(lattice, b, a)],
            (Op::In | Op::NotIn, &[a, b]) => {
                let left = if operands[0].is_ambiguous { narrowed(lattice, a, b) } else { a.with_arities_of(b) };
                vec![left, narrowed(lattice, b, a)]
            }
            (Op::Union | Op::Override | Op::Intersection | Op::Difference, _) => {
                types.iter().map(|ty| narrowed(lattice, ty, wanted)).collect()
            }
            (Op::Disjoint, _) => types
                .iter()
                .map(|ty| ty.keeping(|product| types.iter().all(|other| other.has_arity(product.len()))))
                .collect(),
            (Op::TotalOrder, &[set, first, next]) => {
                let set = set.keeping(|product| product.len() == 1);
                let (first, next) =
                    (narrowed(lattice, first, &set), narrowed(lattice, next, &lattice.product(&set, &set)));
                vec![set, first, next]
            }
            (Op::Total | Op::Largest | Op::Smallest, &[a]) => vec![narrowed(lattice, a, &Type::integer())],
            (Op::Bound(Multiplicity::Seq), &[a]) => vec![a.keeping(|product| wanted.has_arity(product.len() + 1))],
            _ => {
                let relevant = types.iter().enumerate().map(|(position, ty)| match need(op, position) {
                    Need::Formula => Type::formula(),
                    Need::Value if wanted.formula && ty.formula => Type::formula(),
                    Need::Value | Need::Bound => narrowed(lattice, ty, wanted),
                    Need::Number => narrowed(lattice, ty, &Type::integer()),
                    Need::Set => ty.keeping(|_| true),
                });
                relevant.collect()
            }
        }
    }

    /// Warns of an operator that its operands' types make pointless.
    pub fn check_relevance(
        &mut self,
        op: Op,
        operands: &[crate::alloy::model::Expr],
        result: &Type,
        wanted: &Type,
        span: Span,
    ) {
        let lattice = &self.model.lattice;
        if !operands.iter().all(|operand| operand.ty.has_tuples()) {
            return;
        }
        let labelled = |message: &str, shown: &[crate::alloy::model::Expr]| {
            shown.iter().fold(Diagnostic::warning(message), |warning, operand| {
                warning.label(operand.span, self.describe(&operand.ty))
            })
        };
        let warning = match (op, operands) {
            (Op::Join, _) if !result.has_tuples() => labelled("this join is always empty", operands),
            (Op::Intersection, _) if !result.has_tuples() => labelled("this intersection is always empty", operands),
            (Op::RestrictDomain | Op::RestrictRange, _) if !result.has_tuples() => {
                labelled("this restriction is always empty", operands)
            }
            (Op::Equal | Op::In | Op::NotIn, [a, b]) if !lattice.overlap(&a.ty, &b.ty) => {
                labelled("the sides of this comparison can never share a tuple", operands)
            }
            (Op::Equal | Op::In | Op::NotIn, [a, b]) if is_same(&a.form, &b.form) => {
                Diagnostic::warning("both sides of this comparison are the same").at(span)
            }
            (Op::Difference, [a, b]) if !lattice.overlap(&a.ty, &b.ty) => {
                labelled("this difference never removes anything", operands)
            }
            (Op::Union | Op::Override, _) if wanted.has_tuples() && lattice.overlap(result, wanted) => {
                let Some(idle) = operands.iter().find(|operand| !lattice.overlap(&operand.ty, wanted)) else { return };
                labelled("this operand never affects the result", std::slice::from_ref(idle))
                    .help(format!("only {} matters here", self.model.show(wanted)))
            }
            (Op::Closure | Op::ReflexiveClosure, [a]) if !lattice.join(&a.ty, &a.ty).has_tuples() => {
                labelled("this closure adds no step, since the relation cannot follow itself", operands)
            }
            (Op::Total, [a]) if !lattice.overlap(&a.ty, &Type::integer()) => {
                labelled("this sum is always 0: it has no integers", operands)
            }
            _ => return,
        };
        self.report(warning);
    }
}

fn is_same(a: &Form, b: &Form) -> bool {
    match (a, b) {
        (Form::Sig(a), Form::Sig(b)) => a == b,
        (Form::Field(a), Form::Field(b)) => a == b,
        (Form::Variable(a), Form::Variable(b)) => std::sync::Arc::ptr_eq(a, b),
        (Form::Apply(op, a), Form::Apply(other, b)) => {
            op == other && a.len() == b.len() && a.iter().zip(b).all(|(a, b)| is_same(&a.form, &b.form))
        }
        _ => false,
    }
}
