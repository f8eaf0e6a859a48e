//! A value of a [`Shape`] as a row of bits: reads one from registers, and writes one into them.
//!
//! Invariant: a value has exactly one row, so equal states have equal registers. A part that is not in use is all false.

use super::eval::{Eval, Evaluator};
use super::shape::{FunctionShape, MAX_TABLED_NUMBERS, SetShape, Shape};
use super::value::{Cases, Entry, Function, Set, Value, guard_of};
use crate::answer::Datum;
use crate::circuit::{Arithmetic, Bit, Number};
use itertools::Itertools;
use std::collections::BTreeSet;
use std::rc::Rc;

/// The least value and the width of a word, if the numbers are too many for a table.
fn word_for(numbers: &BTreeSet<i64>) -> Option<(i64, usize)> {
    let (&least, &most) = numbers.first().zip(numbers.last()).filter(|_| numbers.len() > MAX_TABLED_NUMBERS)?;
    let least = if (0..=most / 2).contains(&least) { 0 } else { least };
    Some((least, (most - least).ilog2() as usize + 1))
}

fn case_count(shape: &Shape) -> usize {
    shape.atoms.len()
        + usize::from(!shape.numbers.is_empty())
        + usize::from(shape.set.is_some())
        + usize::from(shape.function.is_some())
}

pub struct Reader<'e, 'a> {
    pub evaluator: &'e mut Evaluator<'a>,
    pub registers: Vec<Bit>,
}

impl Reader<'_, '_> {
    fn register(&mut self) -> Bit {
        let register = self.evaluator.timeline.state(&mut self.evaluator.circuit);
        self.registers.push(register);
        register
    }

    /// A register that holds only if `before` does.
    fn register_after(&mut self, before: &mut Bit) -> Bit {
        let register = self.register();
        let follows = self.evaluator.circuit.implies(register, std::mem::replace(before, register));
        self.evaluator.background.push(follows);
        register
    }

    /// The first case is stored negated, so that a row of false is a value.
    fn cases(&mut self, count: usize) -> Vec<Bit> {
        let is_later = if count > 1 { self.register() } else { Bit::FALSE };
        let later = if count > 2 { (1..count).map(|_| self.register()).collect() } else { vec![is_later] };
        let circuit = &mut self.evaluator.circuit;
        let any = circuit.any(later.iter().copied());
        self.evaluator.background.extend([circuit.at_most_one(&later), circuit.iff(is_later, any)]);
        [!is_later].into_iter().chain(later).collect()
    }

    pub fn value(&mut self, shape: &Shape) -> Eval<Value> {
        self.evaluator.poll()?;
        if case_count(shape) == 0 {
            return Ok(Datum::Truth(false).into());
        }
        let mut guards = self.cases(case_count(shape)).into_iter();
        let mut cases = Cases { atoms: shape.atoms.iter().cloned().zip(guards.by_ref()).collect(), ..Cases::default() };
        if !shape.numbers.is_empty() {
            cases.number = guards.next().zip(Some(self.number(&shape.numbers)?));
        }
        if let Some(set) = &shape.set {
            cases.set = guards.next().zip(Some(Rc::new(self.set(set)?)));
        }
        if let Some(FunctionShape { entries, is_sequence }) = &shape.function {
            let (mut before, mut all) = (Bit::TRUE, Vec::new());
            for (key, (is_optional, shape)) in entries {
                let is_present = if !is_optional {
                    Bit::TRUE
                } else if *is_sequence {
                    self.register_after(&mut before)
                } else {
                    self.register()
                };
                all.push(Entry { key: key.clone(), is_present, value: self.value(shape)? });
            }
            cases.function = guards.next().zip(Some(Rc::new(Function::new(all, *is_sequence))));
        }
        Ok(cases.into())
    }

    fn number(&mut self, numbers: &BTreeSet<i64>) -> Eval<Number> {
        if let Some((least, width)) = word_for(numbers) {
            let bits = (0..width).map(|_| self.register()).collect_vec();
            return Number::above(&mut self.evaluator.circuit, least, &bits).map_err(|_| self.evaluator.too_wide());
        }
        let mut before = Bit::TRUE;
        let tally = (1..numbers.len()).map(|_| self.register_after(&mut before)).collect_vec();
        Ok(Number::of_tally(&mut self.evaluator.circuit, numbers.iter().copied(), &tally))
    }

    fn set(&mut self, shape: &SetShape) -> Eval<Set> {
        let mut set = Set::default();
        for (member, &is_optional) in shape.members.iter().flatten() {
            set.known.push((member.clone(), if is_optional { self.register() } else { Bit::TRUE }));
        }
        for _ in (0..shape.most).filter(|_| shape.members.is_none()) {
            let is_filled = self.register();
            set.open.push((self.value(&shape.member)?, is_filled));
        }
        Ok(set)
    }
}

/// Writes in the order in which [`Reader`] reads.
pub struct Writer<'e, 'a> {
    pub evaluator: &'e mut Evaluator<'a>,
    pub row: Vec<Bit>,
    /// Where one of these holds, the value is beyond its shape, and the row is that of some other value.
    pub escapes: Vec<Bit>,
}

impl Writer<'_, '_> {
    fn and(&mut self, a: Bit, b: Bit) -> Bit {
        self.evaluator.circuit.and(a, b)
    }

    fn escape(&mut self, is_used: Bit, is_beyond: Bit) {
        let escape = self.and(is_used, is_beyond);
        self.escapes.extend((escape != Bit::FALSE).then_some(escape));
    }

    /// A bit that has a register only if it can be false.
    fn flag(&mut self, is_optional: bool, is_used: Bit, holds: Bit) -> Bit {
        let flag = self.and(is_used, holds);
        if is_optional {
            self.row.push(flag)
        } else {
            self.escape(is_used, !holds)
        }
        flag
    }

    pub fn value(&mut self, shape: &Shape, value: Option<&Value>, is_used: Bit) -> Eval<()> {
        self.evaluator.poll()?;
        let cases =
            value.filter(|_| is_used != Bit::FALSE).map_or(Ok(Rc::default()), |value| self.evaluator.cases(value))?;
        for (_, guard) in cases.atoms.iter().filter(|atom| !shape.atoms.contains(&atom.0)) {
            self.escape(is_used, *guard);
        }
        let mut guards = shape.atoms.iter().map(|atom| guard_of(&cases.atoms, atom)).collect_vec();
        let kinds = [
            (Datum::INTEGER, !shape.numbers.is_empty()),
            (Datum::SET, shape.set.is_some()),
            (Datum::FUNCTION, shape.function.is_some()),
        ];
        let [is_number, is_set, is_function] = kinds.map(|(kind, is_in_shape)| {
            let guard = cases.guards().find(|case| case.0 == kind).map_or(Bit::FALSE, |case| case.1);
            if is_in_shape {
                guards.push(guard)
            } else {
                self.escape(is_used, guard)
            }
            self.and(is_used, guard)
        });
        let later = guards.iter().skip(1).map(|&guard| self.and(is_used, guard)).collect_vec();
        if later.len() > 1 {
            self.row.push(self.evaluator.circuit.any(later.iter().copied()));
        }
        self.row.extend(later);
        if !shape.numbers.is_empty() {
            self.number(&shape.numbers, cases.number.as_ref().map_or(&Number::constant(0), |case| &case.1), is_number)?;
        }
        if let Some(shape) = &shape.set {
            self.set(shape, cases.set.as_ref().map_or(&Set::default(), |case| &case.1), is_set)?;
        }
        shape.function.as_ref().map_or(Ok(()), |shape| {
            self.function(shape, cases.function.as_ref().map_or(&Function::default(), |case| &case.1), is_function)
        })
    }

    fn number(&mut self, numbers: &BTreeSet<i64>, number: &Number, is_used: Bit) -> Eval<()> {
        let (least, most, bits) = match word_for(numbers) {
            Some((least, width)) => {
                let offset = if least == 0 {
                    number.clone()
                } else {
                    self.evaluator.calculate(Arithmetic::Subtract, number, &Number::constant(least))?
                };
                (least, least + ((1 << width) - 1), offset.bits(&mut self.evaluator.circuit, width))
            }
            None => {
                let (&least, &most) = numbers.first().zip(numbers.last()).expect("there are numbers");
                for (&below, &above) in numbers.iter().tuple_windows().filter(|(below, above)| *above - *below > 1) {
                    let is_in_gap = self.evaluator.is_between(
                        number,
                        Some(&Number::constant(below + 1)),
                        Some(&Number::constant(above - 1)),
                    );
                    self.escape(is_used, is_in_gap);
                }
                (
                    least,
                    most,
                    numbers
                        .iter()
                        .skip(1)
                        .map(|&value| self.evaluator.at_most(&Number::constant(value), number))
                        .collect(),
                )
            }
        };
        let is_within =
            self.evaluator.is_between(number, Some(&Number::constant(least)), Some(&Number::constant(most)));
        self.escape(is_used, !is_within);
        bits.into_iter().for_each(|bit| _ = self.flag(true, is_used, bit));
        Ok(())
    }

    fn function(&mut self, shape: &FunctionShape, function: &Function, is_used: Bit) -> Eval<()> {
        for entry in function.entries.iter().filter(|entry| !shape.entries.contains_key(&entry.key)) {
            self.escape(is_used, entry.is_present);
        }
        let mut function = function.clone();
        if shape.is_sequence {
            let is_sequence = self.evaluator.is_sequence(&function);
            self.escape(is_used, !is_sequence);
            function = self.evaluator.prefix(&function);
        }
        for (key, (is_optional, shape)) in &shape.entries {
            let entry = function.entry(key);
            let is_present = self.flag(*is_optional, is_used, entry.map_or(Bit::FALSE, |entry| entry.is_present));
            self.value(shape, entry.map(|entry| &entry.value), is_present)?;
        }
        Ok(())
    }

    fn set(&mut self, shape: &SetShape, set: &Set, is_used: Bit) -> Eval<()> {
        let Some(members) = &shape.members else { return self.slots(shape, set, is_used) };
        for (member, &is_optional) in members {
            let is_in = self.evaluator.is_listed_in(&member.clone().into(), set)?;
            self.flag(is_optional, is_used, is_in);
        }
        for (_, guard) in set.known.iter().filter(|member| !members.contains_key(&member.0)) {
            self.escape(is_used, *guard);
        }
        let possible =
            Set { known: members.keys().map(|member| (member.clone(), Bit::TRUE)).collect(), open: Vec::new() };
        for (member, guard) in &set.open {
            let (is_there, is_possible) = (self.and(is_used, *guard), self.evaluator.is_listed_in(member, &possible)?);
            self.escape(is_there, !is_possible);
        }
        Ok(())
    }

    /// Members go into the slots by insertion sort, the greatest row first, so that each set has one row.
    fn slots(&mut self, shape: &SetShape, set: &Set, is_used: Bit) -> Eval<()> {
        let start = self.row.len();
        let row_of = |this: &mut Self, member: Option<&Value>, guard: Bit| -> Eval<Vec<Bit>> {
            let is_filled = this.flag(true, is_used, guard);
            this.value(&shape.member, member, is_filled)?;
            Ok(this.row.split_off(start))
        };
        let mut slots = vec![row_of(self, None, Bit::FALSE)?; shape.most];
        for (member, guard) in set.members() {
            let mut carried = row_of(self, Some(&member), guard)?;
            for slot in &mut slots {
                self.evaluator.poll()?;
                let circuit = &mut self.evaluator.circuit;
                let pairs = slot.iter().copied().zip(carried.iter().copied()).collect_vec();
                let same = pairs.iter().map(|&(a, b)| circuit.iff(a, b)).collect_vec();
                let (stays, is_repeat) = (circuit.lexicographically_at_least(&pairs), circuit.all(same));
                for (kept, passed) in slot.iter_mut().zip(&mut carried) {
                    let other = circuit.ite(stays, *passed, *kept);
                    (*kept, *passed) = (circuit.ite(stays, *kept, *passed), circuit.and(!is_repeat, other));
                }
            }
            self.escape(Bit::TRUE, carried[0]);
        }
        self.row.extend(slots.concat());
        Ok(())
    }
}
