//! Numbers in two's complement, least significant bit first.
//!
//! Invariant: the value lies in `range`, and the word is as wide as that range needs.

use super::table::Table;
use super::{Bit, Circuit};

#[derive(Clone, Debug)]
pub struct Word {
    bits: Vec<Bit>,
    pub range: (i64, i64),
}

fn width((low, high): (i64, i64)) -> usize {
    let magnitude = |value: i64| 64 - (if value < 0 { !value } else { value }).leading_zeros() as usize;
    magnitude(low).max(magnitude(high)) + 1
}

impl Word {
    /// Takes as many bits as `range` needs; the caller knows that the value lies in it.
    pub fn new(range: (i64, i64), mut bit: impl FnMut(usize) -> Bit) -> Word {
        let sign = width(range) - 1;
        let bits = (0..=sign).map(|index| if index == sign && range.0 >= 0 { Bit::FALSE } else { bit(index) });
        Word { bits: bits.collect(), range }
    }

    pub fn constant(value: i64) -> Word {
        Word::new((value, value), |index| Bit::from(value >> index & 1 == 1))
    }

    pub fn of_table(circuit: &mut Circuit, table: &Table) -> Word {
        Word::new(table.range(), |index| {
            circuit.any(table.rows.iter().filter(|row| row.value >> index & 1 == 1).map(|row| row.is))
        })
    }

    /// Past the end, the sign.
    pub fn bit(&self, index: usize) -> Bit {
        self.bits[index.min(self.bits.len() - 1)]
    }

    fn sign(&self) -> Bit {
        self.bit(usize::MAX)
    }

    pub fn narrowed(&self, range: (i64, i64)) -> Word {
        Word::new(range, |index| self.bit(index))
    }

    /// `self + other`, or `self - other` when `subtract` holds.
    pub fn add(&self, circuit: &mut Circuit, other: &Word, subtract: Bit, range: (i64, i64)) -> Word {
        let mut carry = subtract;
        Word::new(range, |index| {
            let (a, b) = (self.bit(index), circuit.xor(other.bit(index), subtract));
            let differ = circuit.xor(a, b);
            let sum = circuit.xor(differ, carry);
            carry = circuit.ite(differ, carry, a);
            sum
        })
    }

    pub fn multiply(&self, circuit: &mut Circuit, other: &Word, range: (i64, i64)) -> Word {
        if other.range.0 != other.range.1 && (self.range.0 == self.range.1 || self.bits.len() < other.bits.len()) {
            return other.multiply(circuit, self, range);
        }
        // Partial sums are right modulo the final width, whatever their sign.
        let modular = (-1 << (width(range) - 1), 0);
        let mut total = Word::constant(0);
        for (shift, &factor) in other.bits.iter().enumerate() {
            let row = Word::new(modular, |index| {
                index.checked_sub(shift).map_or(Bit::FALSE, |index| circuit.and(self.bit(index), factor))
            });
            total = total.add(circuit, &row, Bit::from(shift + 1 == other.bits.len()), modular);
        }
        total.narrowed(range)
    }

    /// `self` times two to the power of `distance`, rounded down. Every such result lies in `range`.
    pub fn scale(&self, circuit: &mut Circuit, distance: &Word, range: (i64, i64)) -> Word {
        let moved = |by: i64| {
            Word::new(range, |index| usize::try_from(index as i64 - by).map_or(Bit::FALSE, |from| self.bit(from)))
        };
        // Beyond these, every bit is the sign, or the value is 0.
        let [nearest, farthest] = [distance.range.0, distance.range.1].map(|end| end.clamp(-63, 63));
        (nearest + 1..=farthest).fold(moved(nearest), |scaled, by| {
            let is_nearer = distance.less(circuit, &Word::constant(by));
            Word::choose(circuit, is_nearer, &scaled, &moved(by))
        })
    }

    fn negated_if(&self, circuit: &mut Circuit, condition: Bit, range: (i64, i64)) -> Word {
        Word::constant(0).add(circuit, self, condition, range)
    }

    fn magnitude(&self, circuit: &mut Circuit) -> Word {
        self.negated_if(circuit, self.sign(), (0, self.range.0.abs().max(self.range.1.abs())))
    }

    /// The truncated quotient and the remainder, by long division. Both are 0 for a divisor of 0.
    pub fn divide(&self, circuit: &mut Circuit, other: &Word) -> (Word, Word) {
        let (dividend, divisor) = (self.magnitude(circuit), other.magnitude(circuit));
        let (most, largest_divisor) = (dividend.range.1, divisor.range.1);
        let defined = circuit.any(other.bits.iter().copied());
        let mut quotient = vec![Bit::FALSE; dividend.bits.len()];
        let mut rest = Word::constant(0);
        for position in (0..dividend.bits.len() - 1).rev() {
            let reach = largest_divisor.saturating_mul(2);
            let doubled =
                Word::new((0, reach), |index| index.checked_sub(1).map_or(dividend.bit(position), |at| rest.bit(at)));
            let reduced = doubled.add(circuit, &divisor, Bit::TRUE, (-reach, reach));
            quotient[position] = circuit.and(defined, !reduced.sign());
            rest = Word::new((0, largest_divisor), |index| {
                circuit.ite(reduced.sign(), doubled.bit(index), reduced.bit(index))
            });
        }
        let negative = circuit.xor(self.sign(), other.sign());
        let least = if negative == Bit::FALSE { 0 } else { -most };
        let quotient = Word::new((0, most), |index| quotient[index]).negated_if(circuit, negative, (least, most));
        let rest = Word::new(rest.range, |index| circuit.and(defined, rest.bit(index)));
        let range = (self.range.0.clamp(-largest_divisor, 0), self.range.1.clamp(0, largest_divisor));
        (quotient, rest.negated_if(circuit, self.sign(), range))
    }

    pub fn choose(circuit: &mut Circuit, condition: Bit, then: &Word, otherwise: &Word) -> Word {
        let range = (then.range.0.min(otherwise.range.0), then.range.1.max(otherwise.range.1));
        Word::new(range, |index| circuit.ite(condition, then.bit(index), otherwise.bit(index)))
    }

    pub fn less(&self, circuit: &mut Circuit, other: &Word) -> Bit {
        let sign = self.bits.len().max(other.bits.len()) - 1;
        (0..=sign).fold(Bit::FALSE, |less, index| {
            let (a, b) = (self.bit(index), other.bit(index));
            let same = circuit.iff(a, b);
            circuit.ite(same, less, if index == sign { a } else { b })
        })
    }

    /// Chained from the top bit down, so that tests against many constants share a decoding tree.
    pub fn equal(&self, circuit: &mut Circuit, other: &Word) -> Bit {
        (0..self.bits.len().max(other.bits.len())).rev().fold(Bit::TRUE, |equal, index| {
            let same = circuit.iff(self.bit(index), other.bit(index));
            circuit.and(equal, same)
        })
    }
}
