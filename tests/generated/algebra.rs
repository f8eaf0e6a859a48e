//! Relations as plain sets of tuples, and arithmetic on them.
//!
//! Invariant: each operator is its definition, with no shortcut.

use crate::syntax::{Model, Scope, Word};
use itertools::iproduct;
use std::collections::BTreeSet;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Atom {
    Int(i64),
    /// The string literal of this index, or a spare string in its place.
    Text(usize),
    /// A top-level signature, and a position among its atoms.
    Of(usize, usize),
    /// The private atom that the ordering of this signature adds to `univ`.
    Ordering(usize),
}

pub type Relation = BTreeSet<Vec<Atom>>;

pub fn set_of(atoms: impl IntoIterator<Item = Atom>) -> Relation {
    atoms.into_iter().map(|atom| vec![atom]).collect()
}

pub fn integers(set: &Relation) -> impl Iterator<Item = i64> {
    set.iter().filter_map(|tuple| if let Atom::Int(number) = tuple[0] { Some(number) } else { None })
}

pub fn allows(multiplicity: Word, count: usize) -> bool {
    match multiplicity {
        "no" => count == 0,
        "one" => count == 1,
        "lone" => count <= 1,
        "some" => count >= 1,
        "set" => true,
        _ => unreachable!("{multiplicity}"),
    }
}

pub fn transpose(relation: &Relation) -> Relation {
    relation.iter().map(|pair| vec![pair[1], pair[0]]).collect()
}

pub fn closure(relation: &Relation) -> Relation {
    let longer = relation | &combine(relation, ".", relation);
    if longer == *relation { longer } else { closure(&longer) }
}

pub fn combine(left: &Relation, operator: Word, right: &Relation) -> Relation {
    match operator {
        "+" => left | right,
        "-" => left - right,
        "&" => left & right,
        "++" => left.iter().filter(|old| right.iter().all(|new| new[0] != old[0])).chain(right).cloned().collect(),
        "->" => iproduct!(left, right).map(|(left, right)| [&left[..], right].concat()).collect(),
        "<:" => right.iter().filter(|tuple| left.contains(&tuple[..1])).cloned().collect(),
        ":>" => left.iter().filter(|tuple| right.contains(&tuple[tuple.len() - 1..])).cloned().collect(),
        "." | "[]" => left
            .iter()
            .flat_map(|tuple| {
                let (start, link) = tuple.split_at(tuple.len() - 1);
                let ends = right.range(link.to_vec()..).map_while(move |tuple| tuple.strip_prefix(link));
                ends.map(move |end| [start, end].concat())
            })
            .collect(),
        _ => unreachable!("{operator}"),
    }
}

/// Rounds down.
fn times_power_of_two(number: i64, exponent: i64) -> i64 {
    let power = 2_i64.pow(exponent.unsigned_abs() as u32);
    if exponent < 0 { number.div_euclid(power) } else { number * power }
}

#[derive(Clone, Copy)]
pub struct Integers {
    pub bitwidth: u32,
    pub wraps: bool,
}

impl Integers {
    pub fn of(model: &Model, scope: &Scope) -> Integers {
        Integers { bitwidth: scope.bitwidth, wraps: model.wraps }
    }

    pub fn all(self) -> impl Iterator<Item = i64> {
        let half = 1 << (self.bitwidth - 1);
        -half..half
    }

    fn fit(self, number: i64) -> i64 {
        let spare = i64::BITS - self.bitwidth;
        if self.wraps { number << spare >> spare } else { number }
    }

    pub fn single(self, number: i64) -> Relation {
        set_of([Atom::Int(self.fit(number))])
    }

    pub fn sum(self, set: &Relation) -> i64 {
        self.fit(integers(set).sum())
    }

    /// The functions of `util/integer` on one set. Only members of `Int` have a successor.
    pub fn select(self, function: Word, members: &[i64]) -> Relation {
        let linked = || self.all().filter(|number| members.contains(number));
        let chosen: Vec<i64> = match function {
            "max" => members.iter().copied().max().into_iter().collect(),
            "min" => members.iter().copied().min().into_iter().collect(),
            "nexts" => self.all().filter(|&number| linked().any(|member| member < number)).collect(),
            "prevs" => self.all().filter(|&number| linked().any(|member| member > number)).collect(),
            _ => unreachable!("{function}"),
        };
        set_of(chosen.into_iter().map(Atom::Int))
    }

    pub fn calculate(self, left: i64, operator: Word, right: i64) -> Relation {
        let distance = right & i64::from(self.bitwidth.next_power_of_two() - 1);
        self.single(match operator {
            "plus" => left + right,
            "minus" => left - right,
            "mul" => left * right,
            "div" | "rem" if right == 0 && !self.wraps => return Relation::new(),
            "div" => left.checked_div(right).unwrap_or(-left.signum()),
            "rem" => left.checked_rem(right).unwrap_or(left),
            "<<" if !self.wraps => times_power_of_two(left, right),
            ">>" if !self.wraps => times_power_of_two(left, -right),
            "<<" => left << distance,
            ">>" => left >> distance,
            ">>>" => left.rem_euclid(1 << self.bitwidth) >> distance,
            _ => unreachable!("{operator}"),
        })
    }
}
