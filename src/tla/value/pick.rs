//! Any one member of a set, made from fresh bits, at a cost that follows the size of a member and not of the set.
//!
//! Invariant: where the condition of a pick holds it is a member, and every member can be picked.

use super::{Entry, Function, LazySet, Set, Value};
use crate::answer::Datum;
use crate::circuit::{Bit, Number};
use crate::tla::eval::{Chooser, Eval, Evaluator};
use itertools::Itertools;

/// A longer interval is picked from as a binary word.
const MAX_TABLED_INTERVAL: f64 = 32.0;

impl Evaluator<'_> {
    /// Selectors of which at most one holds, and the condition that one does, whose guard holds.
    pub fn one_of(&mut self, guards: &[Bit]) -> (Vec<Bit>, Bit) {
        let selectors = match (&mut self.chooser, guards) {
            (Chooser::Random(rng), _) => {
                let chosen = rng.choice(guards.iter().positions(|&guard| guard == Bit::TRUE).collect_vec());
                (0..guards.len()).map(|index| Bit::from(Some(index) == chosen)).collect()
            }
            (_, [_]) => vec![Bit::TRUE],
            (_, [_, _]) => {
                let first = self.fresh();
                vec![first, !first]
            }
            _ => guards.iter().map(|_| self.fresh()).collect_vec(),
        };
        self.background.push(self.circuit.at_most_one(&selectors));
        let is_allowed = self.circuit.select(selectors.iter().copied().zip(guards.iter().copied()));
        (selectors, is_allowed)
    }

    fn pick_among(&mut self, options: Vec<(Value, Bit)>) -> Eval<Option<(Value, Bit)>> {
        let (selectors, is_allowed) = self.one_of(&options.iter().map(|option| option.1).collect_vec());
        if is_allowed == Bit::FALSE {
            return Ok(None);
        }
        Ok(Some((
            self.merge(selectors.into_iter().zip(options).map(|(selector, option)| (selector, option.0)).collect())?,
            is_allowed,
        )))
    }

    /// The member and its condition; `None` if there surely is none.
    pub fn pick(&mut self, set: &Value) -> Eval<Option<(Value, Bit)>> {
        self.poll()?;
        let set = &self.as_finite(set)?;
        let lazy = if let Value::Lazy(lazy) = set { lazy.as_set() } else { None };
        Ok(Some(match lazy {
            Some(LazySet::Interval(Some(low), Some(high))) if self.size(set) > MAX_TABLED_INTERVAL => {
                let (least, most) = (low.range().0, high.range().1);
                if let Chooser::Random(rng) = &mut self.chooser {
                    return Ok(Some((Datum::Integer(rng.i64(least..=most)).into(), Bit::TRUE)));
                }
                // Counting from zero spares an adder, and an end that is not reached costs nothing.
                let least = if (0..=most / 2).contains(&least) { 0 } else { least };
                let bits = (0..=(most - least).ilog2()).map(|_| self.fresh()).collect_vec();
                let number = Number::above(&mut self.circuit, least, &bits).map_err(|_| self.too_wide())?;
                let is_within = self.is_between(&number, Some(low), Some(high));
                (number.into(), is_within)
            }
            Some(LazySet::Subsets(base)) => {
                let mut subset: Set = (*self.as_set(base)?).clone();
                for guard in subset
                    .known
                    .iter_mut()
                    .map(|member| &mut member.1)
                    .chain(subset.open.iter_mut().map(|member| &mut member.1))
                {
                    self.tick()?;
                    let is_taken = self.fresh();
                    *guard = self.circuit.and(*guard, is_taken);
                }
                (subset.into(), Bit::TRUE)
            }
            Some(LazySet::Product(sets)) => {
                let (mut entries, mut conditions) = (Vec::new(), Vec::new());
                for entry in &sets.entries {
                    let picked = self.under(&[entry.is_present], |this| this.pick(&entry.value))?.flatten();
                    conditions.push(
                        self.circuit.implies(entry.is_present, picked.as_ref().map_or(Bit::FALSE, |picked| picked.1)),
                    );
                    entries.extend(picked.map(|(value, _)| Entry { value, ..entry.clone() }));
                }
                (Function::new(entries, sets.is_sequence).into(), self.circuit.all(conditions))
            }
            Some(LazySet::Union(sets)) => {
                let mut options = Vec::new();
                for (counts, set) in sets {
                    let picked = self.under(&[*counts], |this| this.pick(set))?.flatten();
                    options.extend(picked.map(|(member, guard)| (member, self.circuit.and(*counts, guard))));
                }
                return self.pick_among(options);
            }
            Some(LazySet::Filter(base, test)) => {
                let Some((member, guard)) = self.pick(base)? else { return Ok(None) };
                let passes = self.passes(&member, guard, test)?;
                (member, passes)
            }
            _ => return self.as_set(set).and_then(|set| self.pick_among(set.members().collect())),
        }))
    }
}
