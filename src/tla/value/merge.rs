//! Joins the values of several branches into one, and splits a value into those that it may have.
//!
//! Invariant: at most one selector ever holds, and one does wherever the result is used. So the
//! commonest value needs no selector of its own, and a part that no branch changes costs no gate.

use super::{Cases, Entry, Function, Lazy, LazySet, Set, Value};
use crate::answer::Datum;
use crate::circuit::{Bit, Number};
use crate::tla::eval::{Eval, Evaluator};
use itertools::Itertools;
use std::rc::Rc;

/// No value is split into more than this many.
const MAX_ALTERNATIVES: f64 = 100_000.0;
/// Among more different values than this, equal ones are not looked for.
const MAX_COMPARED: usize = 32;

impl Evaluator<'_> {
    /// One selector for each different item, the commonest last. Exactly one of them always holds.
    fn grouped<T>(
        &mut self,
        options: impl IntoIterator<Item = (Bit, T)>,
        is_same: impl Fn(&T, &T) -> bool,
    ) -> Vec<(Bit, T)> {
        let mut groups: Vec<(Vec<Bit>, T)> = Vec::new();
        for (selector, item) in options.into_iter().filter(|option| option.0 != Bit::FALSE) {
            match groups.iter_mut().take(MAX_COMPARED).find(|group| is_same(&group.1, &item)) {
                Some(group) => group.0.push(selector),
                None => groups.push((vec![selector], item)),
            }
        }
        groups.sort_by_key(|group| group.0.len());
        let Some((_, commonest)) = groups.pop() else { return Vec::new() };
        let mut grouped = groups.into_iter().map(|(selectors, item)| (self.circuit.any(selectors), item)).collect_vec();
        grouped.push((!self.circuit.any(grouped.iter().map(|group| group.0)), commonest));
        grouped
    }

    fn merge_bits(&mut self, options: impl IntoIterator<Item = (Bit, Bit)>) -> Bit {
        let grouped = self.grouped(options, Bit::eq);
        if grouped.iter().all(|group| group.1.is_constant()) {
            return self.circuit.any(grouped.iter().filter(|group| group.1 == Bit::TRUE).map(|group| group.0));
        }
        self.circuit.select(grouped)
    }

    /// For each datum of any option, its guard in the option that is selected.
    fn merge_guards(&mut self, options: &[(Bit, &[(Datum, Bit)])]) -> Eval<Vec<(Datum, Bit)>> {
        let mut rests = options.iter().map(|option| option.1).collect_vec();
        let mut merged = Vec::new();
        for datum in options.iter().map(|option| option.1.iter().map(|pair| &pair.0)).kmerge().dedup() {
            self.poll()?;
            let guard = |rest: &mut &[(Datum, Bit)]| {
                if rest.first().is_some_and(|pair| pair.0 == *datum) {
                    rest.split_off_first().map(|pair| pair.1)
                } else {
                    None
                }
            };
            let guards =
                options.iter().zip(&mut rests).map(|(option, rest)| (option.0, guard(rest).unwrap_or(Bit::FALSE)));
            merged.push((datum.clone(), self.merge_bits(guards)));
        }
        merged.retain(|pair| pair.1 != Bit::FALSE);
        Ok(merged)
    }

    pub fn merge(&mut self, options: Vec<(Bit, Value)>) -> Eval<Value> {
        self.poll()?;
        let mut options = self.grouped(options, Value::is_same);
        if options.len() <= 1 {
            return options.pop().map(|only| only.1).ok_or_else(|| self.error("this has no value"));
        }
        if options.iter().any(|option| {
            matches!(&option.1, Value::Lazy(lazy) if lazy.as_set().is_some()) && !self.is_small(&option.1)
        }) {
            return Ok(Lazy::set(LazySet::Union(options)));
        }
        let all: Vec<(Bit, Rc<Cases>)> =
            options.iter().map(|(selector, value)| self.cases(value).map(|cases| (*selector, cases))).try_collect()?;
        let mut merged = Cases {
            atoms: self
                .merge_guards(&all.iter().map(|(selector, cases)| (*selector, &cases.atoms[..])).collect_vec())?,
            ..Cases::default()
        };
        if let Some((guard, numbers)) = self.of_kind(&all, |cases| &cases.number) {
            merged.number = Some((guard, self.merge_numbers(&numbers)));
        }
        if let Some((guard, sets)) = self.of_kind(&all, |cases| &cases.set) {
            merged.set = Some((guard, Rc::new(self.merge_sets(&sets)?)));
        }
        if let Some((guard, functions)) = self.of_kind(&all, |cases| &cases.function) {
            merged.function = Some((guard, Rc::new(self.merge_functions(&functions)?)));
        }
        Ok(merged.into())
    }

    /// The guard of one kind in the merged value, and the options that have that kind.
    fn of_kind<'c, T>(
        &mut self,
        all: &'c [(Bit, Rc<Cases>)],
        kind: fn(&Cases) -> &Option<(Bit, T)>,
    ) -> Option<(Bit, Vec<(Bit, &'c T)>)> {
        let options = all.iter().filter_map(|(selector, cases)| Some((*selector, &kind(cases).as_ref()?.1)));
        let options = self.grouped(options, |_, _| false);
        let guards =
            all.iter().map(|(selector, cases)| (*selector, kind(cases).as_ref().map_or(Bit::FALSE, |case| case.0)));
        (!options.is_empty()).then(|| (self.merge_bits(guards), options))
    }

    fn merge_numbers(&mut self, options: &[(Bit, &Number)]) -> Number {
        let [_, _, ..] = options else { return options[0].1.clone() };
        let (front, back) = options.split_at(options.len() / 2);
        let is_front = self.circuit.any(front.iter().map(|option| option.0));
        let (front, back) = (self.merge_numbers(front), self.merge_numbers(back));
        Number::choose(&mut self.circuit, is_front, &front, &back)
    }

    fn merge_sets(&mut self, options: &[(Bit, &Rc<Set>)]) -> Eval<Set> {
        let mut set = Set {
            known: self
                .merge_guards(&options.iter().map(|(selector, set)| (*selector, &set.known[..])).collect_vec())?,
            open: Vec::new(),
        };
        for slot in 0..options.iter().map(|option| option.1.open.len()).max().unwrap_or(0) {
            let guard = self.merge_bits(
                options
                    .iter()
                    .map(|(selector, set)| (*selector, set.open.get(slot).map_or(Bit::FALSE, |member| member.1))),
            );
            let members = options.iter().filter_map(|(selector, set)| Some((*selector, set.open.get(slot)?.0.clone())));
            set.open.push((self.merge(members.collect())?, guard));
        }
        Ok(set)
    }

    fn merge_functions(&mut self, options: &[(Bit, &Rc<Function>)]) -> Eval<Function> {
        let mut entries = Vec::new();
        for key in options.iter().map(|option| option.1.entries.iter().map(|entry| &entry.key)).kmerge().dedup() {
            let own = options.iter().map(|(selector, function)| (*selector, function.entry(key))).collect_vec();
            let is_present = self.merge_bits(
                own.iter().map(|(selector, entry)| (*selector, entry.map_or(Bit::FALSE, |entry| entry.is_present))),
            );
            let value = self.merge(
                own.iter().filter_map(|(selector, entry)| Some((*selector, (*entry)?.value.clone()))).collect(),
            )?;
            entries.push(Entry { key: key.clone(), is_present, value });
        }
        Ok(Function::new(entries, options.iter().all(|option| option.1.is_sequence)))
    }

    /// Every way to take one of each list of options, with the condition for it.
    pub(super) fn combinations<T: Clone>(
        &mut self,
        lists: impl IntoIterator<Item = Vec<(Option<T>, Bit)>>,
    ) -> Eval<Vec<(Vec<T>, Bit)>> {
        let mut all = vec![(Vec::new(), Bit::TRUE)];
        for options in lists {
            let mut longer = Vec::new();
            for ((items, guard), (item, own)) in all.iter().cartesian_product(&options) {
                self.tick()?;
                let guard = self.circuit.and(*guard, *own);
                longer.extend((guard != Bit::FALSE).then(|| (items.iter().chain(item).cloned().collect(), guard)));
            }
            all = longer;
        }
        Ok(all)
    }

    /// The values that it may have, each once and ascending, with the condition for each.
    pub fn alternatives(&mut self, value: &Value) -> Eval<Vec<(Datum, Bit)>> {
        let cases = match self.listed(value)? {
            Value::Known(datum) => return Ok(vec![(datum, Bit::TRUE)]),
            value if value.variety() > MAX_ALTERNATIVES => {
                return Err(self.too_large("the values that this may have", MAX_ALTERNATIVES));
            }
            value => self.cases(&value)?,
        };
        let mut all = cases.atoms.clone();
        let mut add =
            |this: &mut Self, datum: Datum, kind: Bit, own: Bit| all.push((datum, this.circuit.and(kind, own)));
        if let Some((kind, number)) = &cases.number {
            for candidate in number.candidates(usize::MAX >> 1).unwrap_or_default() {
                self.poll()?;
                let is = number.is(&mut self.circuit, candidate);
                add(self, Datum::Integer(candidate), *kind, is);
            }
        }
        if let Some((kind, set)) = &cases.set {
            let lists: Vec<_> = set
                .members()
                .map(|(member, guard)| self.alternatives_or_none(&member, guard, |datum| datum))
                .try_collect()?;
            self.combinations(lists)?.into_iter().for_each(|(members, own)| add(self, Datum::set(members), *kind, own));
        }
        if let Some((kind, function)) = &cases.function {
            let lists: Vec<_> = function
                .entries
                .iter()
                .map(|entry| {
                    self.alternatives_or_none(&entry.value, entry.is_present, |datum| (entry.key.clone(), datum))
                })
                .try_collect()?;
            let functions =
                self.combinations(lists)?.into_iter().map(|(pairs, own)| (Datum::Function(pairs.into()), own));
            functions
                .filter(|(datum, _)| !function.is_sequence || datum.as_sequence().is_some())
                .for_each(|(datum, own)| add(self, datum, *kind, own));
        }
        Ok(self.gathered(all))
    }

    fn alternatives_or_none<T>(
        &mut self,
        value: &Value,
        is_there: Bit,
        make: impl Fn(Datum) -> T,
    ) -> Eval<Vec<(Option<T>, Bit)>> {
        let each = self
            .alternatives(value)?
            .into_iter()
            .map(|(datum, guard)| (Some(make(datum)), self.circuit.and(is_there, guard)));
        Ok(each.chain([(None, !is_there)]).collect())
    }

    /// Ascending, with each datum once, under any of its conditions.
    pub(super) fn gathered(&mut self, mut pairs: Vec<(Datum, Bit)>) -> Vec<(Datum, Bit)> {
        pairs.retain(|pair| pair.1 != Bit::FALSE);
        pairs.sort_by(|a, b| a.0.cmp(&b.0));
        pairs
            .chunk_by(|a, b| a.0 == b.0)
            .map(|same| (same[0].0.clone(), self.circuit.any(same.iter().map(|pair| pair.1))))
            .collect()
    }

    /// Runs `work` for each option where its selector holds, and merges what it gives.
    pub fn by_cases<T>(
        &mut self,
        options: Vec<(T, Bit)>,
        mut work: impl FnMut(&mut Self, T) -> Eval<Value>,
    ) -> Eval<Value> {
        let mut results = Vec::new();
        for (option, selector) in options {
            results.extend(self.under(&[selector], |this| work(this, option))?.map(|value| (selector, value)));
        }
        self.merge(results)
    }
}
