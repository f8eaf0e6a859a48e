//! The built-in operators on concrete values, straight from their definitions.
//!
//! Counterexamples are checked with these, so they share no code with the operators on bits.
//!
//! Invariant: `None` leaves the operation to the symbolic operator, which also words any error.

use crate::answer::Datum;
use crate::tla::Model;
use crate::tla::model::Op;
use itertools::Itertools;

const MAX_MAGNITUDE: u64 = 1 << 62;

fn arithmetic(op: Op, a: i64, b: i64) -> Option<i64> {
    let result = match op {
        Op::Add => a.checked_add(b),
        Op::Subtract => a.checked_sub(b),
        Op::Multiply => a.checked_mul(b),
        Op::Divide if b < 0 => (-a).checked_div_euclid(-b),
        Op::Divide => a.checked_div_euclid(b),
        Op::Modulo if b > 0 => a.checked_rem_euclid(b),
        Op::Power if (a, b) != (0, 0) => a.checked_pow(b.try_into().ok()?),
        _ => None,
    };
    result.filter(|value| value.unsigned_abs() < MAX_MAGNITUDE)
}

/// Whether they are equal but for places where values of different kinds meet.
fn resembles(a: &Datum, b: &Datum) -> bool {
    let is_covered = |from: &[Datum], to: &[Datum]| {
        from.iter().all(|own| to.binary_search(own).is_ok() || clashes_with_member(own, to))
    };
    match (a, b) {
        (Datum::Model(_), _) | (_, Datum::Model(_)) => a == b,
        (Datum::Set(a), Datum::Set(b)) => a.len() == b.len() && is_covered(a, b) && is_covered(b, a),
        (Datum::Function(a), Datum::Function(b)) => {
            a.len() == b.len() && a.iter().zip(b.iter()).all(|(a, b)| a.0 == b.0 && resembles(&a.1, &b.1))
        }
        _ => a.kind() != b.kind() || a == b,
    }
}

pub(super) fn clashes(a: &Datum, b: &Datum) -> bool {
    resembles(a, b) && a != b
}

pub(super) fn clashes_with_member(value: &Datum, members: &[Datum]) -> bool {
    if !value.is_scalar() {
        return members.iter().any(|member| clashes(value, member));
    }
    // Members ascend by kind, with the model values first.
    let others = &members[members.partition_point(|member| member.kind() == Datum::MODEL)..];
    others.first().into_iter().chain(others.last()).any(|member| clashes(value, member))
}

/// `None` if a clash leaves it open.
fn is_member(value: &Datum, members: &[Datum]) -> Option<bool> {
    let is_found = members.binary_search(value).is_ok();
    (is_found || !clashes_with_member(value, members)).then_some(is_found)
}

pub fn apply_known(model: &Model, op: Op, operands: &[&Datum]) -> Option<Datum> {
    use Datum::{Function, Integer, Set, Text, Truth};
    let items = |sequence: &Datum| Some(sequence.as_sequence()?.iter().map(|pair| pair.1.clone()).collect_vec());
    Some(match (op, operands) {
        (Op::Equal, [a, b]) if !clashes(a, b) => Truth(a == b),
        (Op::Less, [Integer(a), Integer(b)]) => Truth(a < b),
        (Op::Add | Op::Subtract | Op::Multiply | Op::Divide | Op::Modulo | Op::Power, [Integer(a), Integer(b)]) => {
            Integer(arithmetic(op, *a, *b)?)
        }

        (Op::SetOf, members) => Datum::set(members.iter().copied().cloned()),
        (Op::In, [member, Set(set)]) => Truth(is_member(member, set)?),
        (Op::Subseteq, [Set(a), Set(b)]) => {
            Truth(a.iter().try_fold(true, |so_far, member| Some(so_far && is_member(member, b)?))?)
        }
        (Op::Union, [Set(a), Set(b)]) => Set(a.iter().merge(b.iter()).dedup().cloned().collect()),
        (Op::Intersection | Op::Difference, [Set(a), Set(b)]) => {
            let is_kept = |member| Some((is_member(member, b)? == (op == Op::Intersection)).then(|| member.clone()));
            Set(a.iter().map(is_kept).collect::<Option<Vec<_>>>()?.into_iter().flatten().collect())
        }
        (Op::Cardinality, [Set(set)]) => Integer(set.len() as i64),

        (Op::Tuple, items) => Datum::tuple(items.iter().copied().cloned()),
        (Op::At, [Function(pairs), key]) => pairs[pairs.binary_search_by(|pair| pair.0.cmp(key)).ok()?].1.clone(),
        (Op::Domain, [Function(pairs)]) => Set(pairs.iter().map(|pair| pair.0.clone()).collect()),
        (Op::Merge, [Function(a), Function(b)]) => Datum::function(a.iter().chain(b.iter()).cloned()),

        (Op::Length, [Text(text)]) => Integer(text.text.chars().count() as i64),
        (Op::Concatenate, [Text(a), Text(b)]) => Text(model.text(&format!("{}{}", a.text, b.text))),
        (Op::Tail, [Text(text)]) => Text(model.text(text.text.get(text.text.chars().next()?.len_utf8()..)?)),
        (Op::SubSequence, [Text(text), Integer(from), Integer(to)]) => {
            Text(model.text(&String::from_iter(slice(&text.text.chars().collect_vec(), *from, *to)?)))
        }
        (Op::ToString, [value]) => Text(model.text(&value.to_string())),

        (Op::Length, [sequence]) => Integer(sequence.as_sequence()?.len() as i64),
        (Op::Concatenate, [a, b]) => Datum::tuple(items(a)?.into_iter().chain(items(b)?)),
        (Op::Append, [sequence, last]) => Datum::tuple(items(sequence)?.into_iter().chain([(*last).clone()])),
        (Op::Head, [sequence]) => sequence.as_sequence()?.first()?.1.clone(),
        (Op::Tail, [sequence]) => Datum::tuple(items(sequence)?.split_first()?.1.to_vec()),
        (Op::SubSequence, [sequence, Integer(from), Integer(to)]) => {
            Datum::tuple(slice(&items(sequence)?, *from, *to)?.to_vec())
        }
        _ => return None,
    })
}

fn slice<T>(items: &[T], from: i64, to: i64) -> Option<&[T]> {
    if from > to { Some(&[]) } else { items.get(usize::try_from(from - 1).ok()?..usize::try_from(to).ok()?) }
}
