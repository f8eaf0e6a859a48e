//! Numbers, as tables and as words, against `i64`.
//!
//! Invariant: a [`Sample`] lists the true value of its number under every assignment of the inputs.

use super::{Bit, Circuit, assignment, forced_value, inputs, is_set, start};
use crate::circuit::{Arithmetic, Number, Shift};
use crate::sat::Backend;
use crate::seeded::{BACKENDS, for_each_seed, pick};
use fastrand::Rng;
use itertools::{Itertools, iproduct};

const INPUTS: usize = 6;
const ROWS: usize = 1 << INPUTS;
const ARITHMETIC: [Arithmetic; 5] =
    [Arithmetic::Add, Arithmetic::Subtract, Arithmetic::Multiply, Arithmetic::Divide, Arithmetic::Remainder];
const SHIFTS: [Shift; 3] = [Shift::Left, Shift::SignFilling, Shift::ZeroFilling];

fn wrapped(value: i64, bits: u32) -> i64 {
    let half = 1 << (bits - 1);
    (value + half).rem_euclid(2 * half) - half
}

#[derive(Clone)]
struct Sample {
    number: Number,
    values: Vec<i64>,
    text: String,
}

impl Sample {
    fn new(number: Number, text: String, value: impl Fn(usize) -> i64) -> Sample {
        Sample { number, values: (0..ROWS).map(value).collect(), text }
    }
}

struct Calculator {
    circuit: Circuit,
    inputs: Vec<Bit>,
}

impl Calculator {
    fn new() -> Calculator {
        let mut circuit = Circuit::default();
        Calculator { inputs: inputs(&mut circuit, INPUTS), circuit }
    }

    fn word(&self, first: usize, bits: u32) -> Sample {
        let mut inputs = self.inputs[first..].iter();
        let number = Number::of_bits(&inputs.by_ref().take(bits as usize).copied().collect::<Vec<_>>());
        Sample::new(number, format!("word({first}, {bits})"), |row| wrapped(row as i64 >> first, bits))
    }

    /// The three inputs from `first` on choose among the entries.
    fn table(&mut self, first: usize, entries: [i64; 8]) -> Sample {
        let case = |index| (entries[index], self.circuit.all(assignment(&self.inputs[first..first + 3], index)));
        let cases = (0..8).map(case).filter(|&(value, _)| value != 0).collect();
        let number = Number::of_cases(&mut self.circuit, cases);
        Sample::new(number, format!("table({first}, {entries:?})"), |row| entries[(row >> first) % 8])
    }

    fn count(&mut self, first: usize) -> Sample {
        let number = Number::count(&mut self.circuit, &self.inputs[first..], i64::MAX).unwrap();
        Sample::new(number, format!("count({first})"), |row| (row >> first).count_ones().into())
    }

    fn arithmetic(&mut self, a: &Sample, op: Arithmetic, b: &Sample) -> Sample {
        let number = a.number.arithmetic(&mut self.circuit, op, &b.number).unwrap();
        Sample::new(number, format!("{op:?}({}, {})", a.text, b.text), |row| match (op, a.values[row], b.values[row]) {
            (Arithmetic::Add, a, b) => a + b,
            (Arithmetic::Subtract, a, b) => a - b,
            (Arithmetic::Multiply, a, b) => a * b,
            (Arithmetic::Scale, a, b) => (a as f64 * 2f64.powi(b as i32)).floor() as i64,
            (_, _, 0) => 0,
            (Arithmetic::Divide, a, b) => a / b,
            (Arithmetic::Remainder, a, b) => a % b,
        })
    }

    fn shift(&mut self, a: &Sample, shift: Shift, b: &Sample, bits: u32) -> Sample {
        let number = a.number.shift(&mut self.circuit, shift, &b.number, bits);
        Sample::new(number, format!("{shift:?}{bits}({}, {})", a.text, b.text), |row| {
            let (value, distance) = (a.values[row], b.values[row].rem_euclid(bits.next_power_of_two().into()));
            let shifted = match shift {
                Shift::Left => value << distance,
                Shift::SignFilling => wrapped(value, bits) >> distance,
                Shift::ZeroFilling => value.rem_euclid(1 << bits) >> distance,
            };
            wrapped(shifted, bits)
        })
    }

    fn wrap(&mut self, a: &Sample, bits: u32) -> Sample {
        let number = a.number.wrap(&mut self.circuit, bits);
        Sample::new(number, format!("wrap{bits}({})", a.text), |row| wrapped(a.values[row], bits))
    }

    fn choose(&mut self, input: usize, a: &Sample, b: &Sample) -> Sample {
        let number = Number::choose(&mut self.circuit, self.inputs[input], &a.number, &b.number);
        let text = format!("choose({input}, {}, {})", a.text, b.text);
        Sample::new(number, text, |row| if is_set(row, input) { a.values[row] } else { b.values[row] })
    }

    fn random(&mut self, rng: &mut Rng, depth: u32) -> Sample {
        if depth == 0 {
            return match (rng.u32(..5), rng.usize(..=3), rng.i64(-9..=9)) {
                (0, _, value) => Sample::new(Number::constant(value), value.to_string(), |_| value),
                (1, first, _) => self.word(first, rng.u32(1..=(INPUTS - first) as u32)),
                (2, first, _) => self.count(first),
                (_, first, least) => self.table(first, [(); 8].map(|()| least + rng.i64(0..12))),
            };
        }
        let shallower = rng.u32(..depth);
        let mut operands = [self.random(rng, depth - 1), self.random(rng, shallower)];
        rng.shuffle(&mut operands);
        let [a, b] = &operands;
        match rng.u32(..8) {
            0 => self.wrap(a, rng.u32(1..=6)),
            1 => self.shift(a, pick(rng, &SHIFTS), b, rng.u32(1..=6)),
            2 => self.choose(rng.usize(..INPUTS), a, b),
            _ => self.arithmetic(a, pick(rng, &ARITHMETIC), b),
        }
    }

    /// Checks, in each of the rows, the value of `a` and how it compares with `b`.
    fn check(&self, a: &Sample, b: &Sample, rows: impl Iterator<Item = usize>, backend: Backend) {
        let (low, high) = a.number.range();
        assert!(a.values.iter().all(|value| (low..=high).contains(value)), "{} leaves {low}..={high}", a.text);
        if let Some(candidates) = a.number.candidates(1000) {
            assert!(a.values.iter().all(|value| candidates.contains(value)), "{} is not among {candidates:?}", a.text);
        }
        let mut session = start(&self.circuit, backend);
        for row in rows {
            let (value, other, circuit) = (a.values[row], b.values[row], session.circuit());
            let claims = [
                ("is its value", a.number.is(circuit, value), true),
                ("is its value plus one", a.number.is(circuit, value + 1), false),
                ("is below its value", a.number.less(circuit, &Number::constant(value)), false),
                ("is above its value", Number::constant(value).less(circuit, &a.number), false),
                ("is below the other", a.number.less(circuit, &b.number), value < other),
                ("equals the other", a.number.equal(circuit, &b.number), value == other),
            ];
            for (claim, bit, truth) in claims {
                let found = forced_value(&mut session, &assignment(&self.inputs, row), bit);
                assert_eq!(found, Some(truth), "{} = {value} {claim}, with {} = {other}", a.text, b.text);
            }
        }
    }

    /// Every pair of numbers of three bits, in each pair of forms.
    fn all_operands(&mut self) -> Vec<(Sample, Sample)> {
        let [left, right] = [0, 3].map(|first| [self.word(first, 3), self.table(first, [0, 1, 2, 3, -4, -3, -2, -1])]);
        left.into_iter().cartesian_product(right).collect()
    }
}

#[test]
fn arithmetic_is_exact_on_all_small_operands() {
    let mut calculator = Calculator::new();
    for ((a, b), op) in iproduct!(calculator.all_operands(), ARITHMETIC) {
        let result = calculator.arithmetic(&a, op, &b);
        calculator.check(&result, &a, 0..ROWS, Backend::Varisat);
    }
}

#[test]
fn exact_shifts_and_limits_are_right_on_all_small_operands() {
    let mut calculator = Calculator::new();
    for ((a, b), limit) in iproduct!(calculator.all_operands(), [-5, -1, 0, 2, 3]) {
        let number = b.number.at_most(&mut calculator.circuit, limit);
        let distance = Sample::new(number, format!("min({}, {limit})", b.text), |row| b.values[row].min(limit));
        let result = calculator.arithmetic(&a, Arithmetic::Scale, &distance);
        calculator.check(&result, &distance, 0..ROWS, Backend::Varisat);
    }
}

#[test]
fn shifts_are_right_on_all_small_operands() {
    let mut calculator = Calculator::new();
    for ((a, b), shift, bits) in iproduct!(calculator.all_operands(), SHIFTS, [2, 3, 5]) {
        let result = calculator.shift(&a, shift, &b, bits);
        calculator.check(&result, &b, 0..ROWS, Backend::Varisat);
    }
}

#[test]
fn nested_expressions_agree_with_machine_integers() {
    for_each_seed(500, |rng| {
        let mut calculator = Calculator::new();
        let [a, b] = [rng.u32(..=3), rng.u32(..=1)].map(|depth| calculator.random(rng, depth));
        let backend = pick(rng, BACKENDS);
        calculator.check(&a, &b, (0..6).map(|_| rng.usize(..ROWS)), backend);
    });
}

#[test]
fn a_result_past_62_bits_is_refused() {
    let mut circuit = Circuit::default();
    let [narrow, wide] = [31, 32].map(|bits| Number::of_bits(&(0..bits).map(|_| circuit.input()).collect::<Vec<_>>()));
    assert_eq!(narrow.arithmetic(&mut circuit, Arithmetic::Multiply, &narrow).unwrap().range().1, 1 << 60);
    assert!(wide.arithmetic(&mut circuit, Arithmetic::Multiply, &wide).is_err());
}
