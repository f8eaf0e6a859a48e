//! Exact integers over bits: a [`Table`] while it stays small, and a binary [`Word`] beyond.
//!
//! Invariant: no operation overflows. Every value lies within ±2^62, or the operation is refused.

use super::table::Table;
use super::word::Word;
use super::{Bit, Circuit};
use std::rc::Rc;

const MAX_MAGNITUDE: i64 = 1 << 62;
/// Two tables are combined pair by pair up to this many pairs.
const MAX_TABLE_PAIRS: usize = 300;
/// A tally of n bits takes n² gates; adders take n, and propagate worse.
const MAX_TALLIED_BITS: usize = 64;

/// A result might not fit in 63 bits.
#[derive(Clone, Copy, Debug)]
pub struct TooWide;

/// Division truncates, and both it and the remainder are 0 for a divisor of 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Arithmetic {
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
    /// `a` times two to the power of `b`, rounded down.
    Scale,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Shift {
    Left,
    SignFilling,
    ZeroFilling,
}

#[derive(Clone, Debug)]
pub struct Number(Form);

#[derive(Clone, Debug)]
enum Form {
    Table(Rc<Table>),
    Word(Rc<Word>),
}

impl From<Table> for Number {
    fn from(table: Table) -> Number {
        Number(Form::Table(Rc::new(table)))
    }
}

impl From<Word> for Number {
    fn from(word: Word) -> Number {
        Number(Form::Word(Rc::new(word)))
    }
}

fn signed_range(bits: u32) -> (i64, i64) {
    (-1 << (bits - 1), (1 << (bits - 1)) - 1)
}

/// Saturates where the result does not fit.
fn scaled(value: i64, distance: i64) -> i64 {
    if distance < 0 { value >> (-distance).min(63) } else { value.saturating_mul(1 << distance.min(62)) }
}

impl Arithmetic {
    fn apply(self, a: i64, b: i64) -> i64 {
        match self {
            Arithmetic::Add => a + b,
            Arithmetic::Subtract => a - b,
            Arithmetic::Multiply => a * b,
            Arithmetic::Divide => a.checked_div(b).unwrap_or(0),
            Arithmetic::Remainder => a.checked_rem(b).unwrap_or(0),
            Arithmetic::Scale => scaled(a, b),
        }
    }

    /// An interval that holds every result.
    pub fn range(self, a: (i64, i64), b: (i64, i64)) -> Result<(i64, i64), TooWide> {
        let (low, high) = match self {
            Arithmetic::Add => (a.0.saturating_add(b.0), a.1.saturating_add(b.1)),
            Arithmetic::Subtract => (a.0.saturating_sub(b.1), a.1.saturating_sub(b.0)),
            Arithmetic::Multiply | Arithmetic::Scale => {
                let apply = if self == Arithmetic::Scale { scaled } else { i64::saturating_mul };
                let mut corners = [(a.0, b.0), (a.0, b.1), (a.1, b.0), (a.1, b.1)].map(|(x, y)| apply(x, y));
                corners.sort_unstable();
                (corners[0], corners[3])
            }
            Arithmetic::Divide if b.0 < 0 => (a.0.min(-a.1).min(0), a.1.max(-a.0).max(0)),
            Arithmetic::Divide | Arithmetic::Remainder => (a.0.min(0), a.1.max(0)),
        };
        if low <= -MAX_MAGNITUDE || high >= MAX_MAGNITUDE { Err(TooWide) } else { Ok((low, high)) }
    }
}

impl Number {
    pub fn constant(value: i64) -> Number {
        Table::constant(value).into()
    }

    /// A signed word, low bit first.
    pub fn of_bits(bits: &[Bit]) -> Number {
        Word::new(signed_range(bits.len() as u32), |index| bits[index]).into()
    }

    /// `least`, plus a word with no sign.
    pub fn above(circuit: &mut Circuit, least: i64, bits: &[Bit]) -> Result<Number, TooWide> {
        let offset = Number::from(Word::new((0, (1 << bits.len().min(62)) - 1), |index| bits[index]));
        if least == 0 { Ok(offset) } else { offset.arithmetic(circuit, Arithmetic::Add, &Number::constant(least)) }
    }

    /// The first of the ascending `values`, or a later one for each bit of `tally` that holds. A bit implies those before it.
    pub fn of_tally(circuit: &mut Circuit, values: impl Iterator<Item = i64>, tally: &[Bit]) -> Number {
        let certain = tally.iter().take_while(|&&bit| bit == Bit::TRUE).count();
        let possible = tally.iter().take_while(|&&bit| bit != Bit::FALSE).count();
        Table::of_tally(circuit, values.skip(certain), &tally[certain..possible]).into()
    }

    /// Its lowest bits, in two's complement.
    pub fn bits(&self, circuit: &mut Circuit, count: usize) -> Vec<Bit> {
        let word = self.word(circuit);
        (0..count).map(|index| word.bit(index)).collect()
    }

    /// Its value, given the values of bits.
    pub fn read(&self, holds: &dyn Fn(Bit) -> bool) -> i64 {
        match &self.0 {
            Form::Table(table) => table.rows.iter().rfind(|row| holds(row.at_least)).map_or(0, |row| row.value),
            Form::Word(word) => (0..64).fold(0, |value, index| value | i64::from(holds(word.bit(index))) << index),
        }
    }

    /// The number whose condition holds, and any number if none does. At most one may hold.
    pub fn select<'a>(circuit: &mut Circuit, cases: impl IntoIterator<Item = (Bit, &'a Number)>) -> Number {
        let cases: Vec<(Bit, &Number)> = cases.into_iter().collect();
        if let Some(constants) = cases.iter().map(|&(bit, number)| Some((number.as_constant()?, bit))).collect()
            && cases.len() > 1
        {
            return Number::of_cases(circuit, constants);
        }
        match cases[..] {
            [(_, only)] => only.clone(),
            [(condition, first), (_, second)] => Number::choose(circuit, condition, first, second),
            _ => {
                let words: Vec<_> = cases.iter().map(|&(bit, number)| (bit, number.word(circuit))).collect();
                let range =
                    words.iter().fold((0, 0), |(low, high), (_, word)| (word.range.0.min(low), word.range.1.max(high)));
                Word::new(range, |index| circuit.select(words.iter().map(|(bit, word)| (*bit, word.bit(index))))).into()
            }
        }
    }

    /// The value whose condition holds, or 0. At most one may hold.
    pub fn of_cases(circuit: &mut Circuit, mut cases: Vec<(i64, Bit)>) -> Number {
        let some = circuit.any(cases.iter().map(|case| case.1));
        cases.push((0, !some));
        Table::of_cases(circuit, cases).into()
    }

    /// How many of the bits hold. Counts above `cap` may all come out as `cap`.
    pub fn count(circuit: &mut Circuit, bits: &[Bit], cap: i64) -> Result<Number, TooWide> {
        let certain = bits.iter().filter(|&&bit| bit == Bit::TRUE).count() as i64;
        let open: Vec<Bit> = bits.iter().copied().filter(|bit| !bit.is_constant()).collect();
        let thresholds = cap.saturating_sub(certain).clamp(0, open.len() as i64) as usize;
        if thresholds <= MAX_TALLIED_BITS {
            let tally = circuit.tally(&open, thresholds);
            return Ok(Table::of_tally(circuit, certain.., &tally).into());
        }
        let ones = open.iter().map(|&bit| Word::new((0, 1), |_| bit).into());
        Number::sum(circuit, &ones.chain([Number::constant(certain)]).collect::<Vec<_>>())
    }

    pub fn sum(circuit: &mut Circuit, terms: &[Number]) -> Result<Number, TooWide> {
        match terms {
            [] => Ok(Number::constant(0)),
            [only] => Ok(only.clone()),
            _ => {
                let (left, right) = terms.split_at(terms.len() / 2);
                let (left, right) = (Number::sum(circuit, left)?, Number::sum(circuit, right)?);
                left.arithmetic(circuit, Arithmetic::Add, &right)
            }
        }
    }

    pub fn range(&self) -> (i64, i64) {
        match &self.0 {
            Form::Table(table) => table.range(),
            Form::Word(word) => word.range,
        }
    }

    pub fn as_constant(&self) -> Option<i64> {
        let (low, high) = self.range();
        (low == high).then_some(low)
    }

    /// The values that it may take, if there are at most `limit`.
    pub fn candidates(&self, limit: usize) -> Option<Vec<i64>> {
        match &self.0 {
            Form::Table(table) => Some(table.rows.iter().map(|row| row.value).collect()),
            Form::Word(word) => {
                let (low, high) = word.range;
                (high - low < limit as i64).then(|| (low..=high).collect())
            }
        }
    }

    fn word(&self, circuit: &mut Circuit) -> Rc<Word> {
        match &self.0 {
            Form::Table(table) => Rc::new(Word::of_table(circuit, table)),
            Form::Word(word) => word.clone(),
        }
    }

    fn tables<'a>(&'a self, other: &'a Number) -> Option<(&'a Table, &'a Table)> {
        match (&self.0, &other.0) {
            (Form::Table(a), Form::Table(b)) => Some((a, b)),
            _ => None,
        }
    }

    pub fn arithmetic(&self, circuit: &mut Circuit, op: Arithmetic, other: &Number) -> Result<Number, TooWide> {
        let range = op.range(self.range(), other.range())?;
        if let Some((a, b)) = self.tables(other)
            && (a.rows.len().min(b.rows.len()) == 1 || a.rows.len() * b.rows.len() <= MAX_TABLE_PAIRS)
        {
            return Ok(a.combine(circuit, b, |a, b| op.apply(a, b)).into());
        }
        let (a, b) = (self.word(circuit), other.word(circuit));
        Ok(Number::from(match op {
            Arithmetic::Add => a.add(circuit, &b, Bit::FALSE, range),
            Arithmetic::Subtract => a.add(circuit, &b, Bit::TRUE, range),
            Arithmetic::Multiply => a.multiply(circuit, &b, range),
            Arithmetic::Divide => a.divide(circuit, &b).0,
            Arithmetic::Remainder => a.divide(circuit, &b).1,
            Arithmetic::Scale => a.scale(circuit, &b, range),
        }))
    }

    /// The lesser of this number and `limit`.
    pub fn at_most(&self, circuit: &mut Circuit, limit: i64) -> Number {
        match &self.0 {
            _ if self.range().1 <= limit => self.clone(),
            Form::Table(table) => table.map(circuit, |value| value.min(limit)).into(),
            Form::Word(word) => {
                let is_less = word.less(circuit, &Word::constant(limit));
                let lesser = Word::choose(circuit, is_less, word, &Word::constant(limit));
                lesser.narrowed((word.range.0.min(limit), limit)).into()
            }
        }
    }

    /// The value modulo 2^bits, as a signed number.
    pub fn wrap(&self, circuit: &mut Circuit, bits: u32) -> Number {
        let (low, high) = signed_range(bits);
        match &self.0 {
            _ if low <= self.range().0 && self.range().1 <= high => self.clone(),
            Form::Table(table) => table.map(circuit, |value| value << (64 - bits) >> (64 - bits)).into(),
            Form::Word(word) => word.narrowed((low, high)).into(),
        }
    }

    /// Shifts a word of `bits` bits. Only the low ⌈log₂ bits⌉ bits of the distance count.
    pub fn shift(&self, circuit: &mut Circuit, shift: Shift, distance: &Number, bits: u32) -> Number {
        let (range, width) = (signed_range(bits), bits as usize);
        let distance = distance.word(circuit);
        let mut word = self.word(circuit).narrowed(range);
        for stage in 0..width.next_power_of_two().ilog2() as usize {
            let moved = Word::new(range, |index| match shift {
                Shift::Left => index.checked_sub(1 << stage).map_or(Bit::FALSE, |from| word.bit(from)),
                Shift::ZeroFilling if index + (1 << stage) >= width => Bit::FALSE,
                Shift::ZeroFilling | Shift::SignFilling => word.bit(index + (1 << stage)),
            });
            word = Word::choose(circuit, distance.bit(stage), &moved, &word);
        }
        word.into()
    }

    pub fn choose(circuit: &mut Circuit, condition: Bit, then: &Number, otherwise: &Number) -> Number {
        match (condition, then.tables(otherwise)) {
            (Bit::TRUE, _) => then.clone(),
            (Bit::FALSE, _) => otherwise.clone(),
            (_, Some((then, otherwise))) => Table::choose(circuit, condition, then, otherwise).into(),
            (_, None) => {
                let (then, otherwise) = (then.word(circuit), otherwise.word(circuit));
                Word::choose(circuit, condition, &then, &otherwise).into()
            }
        }
    }

    pub fn less(&self, circuit: &mut Circuit, other: &Number) -> Bit {
        if self.range().1 < other.range().0 || self.range().0 >= other.range().1 {
            return Bit::from(self.range().1 < other.range().0);
        }
        if let Some((a, b)) = self.tables(other) {
            return a.less(circuit, b);
        }
        let (a, b) = (self.word(circuit), other.word(circuit));
        a.less(circuit, &b)
    }

    pub fn equal(&self, circuit: &mut Circuit, other: &Number) -> Bit {
        if self.range().1 < other.range().0 || self.range().0 > other.range().1 {
            return Bit::FALSE;
        }
        if let Some((a, b)) = self.tables(other) {
            return a.equal(circuit, b);
        }
        let (a, b) = (self.word(circuit), other.word(circuit));
        a.equal(circuit, &b)
    }

    pub fn is(&self, circuit: &mut Circuit, value: i64) -> Bit {
        match &self.0 {
            Form::Table(table) => table.is(value),
            Form::Word(word) if value < word.range.0 || value > word.range.1 => Bit::FALSE,
            Form::Word(word) => word.equal(circuit, &Word::constant(value)),
        }
    }
}
