//! Operators on sequences.
//!
//! Invariant: the presence bits of a sequence are its length, counted in unary.

use super::{Function, Value};
use crate::answer::Datum;
use crate::circuit::{Bit, Number};
use crate::tla::eval::{Eval, Evaluator};
use crate::tla::model::Op;
use itertools::Itertools;
use std::rc::Rc;

fn has_at_least(sequence: &Function, length: usize) -> Bit {
    length
        .checked_sub(1)
        .map_or(Bit::TRUE, |index| sequence.entries.get(index).map_or(Bit::FALSE, |entry| entry.is_present))
}

impl Evaluator<'_> {
    pub fn is_sequence(&mut self, function: &Function) -> Bit {
        let before = |key: &Datum| match *key {
            Datum::Integer(1) => Bit::TRUE,
            Datum::Integer(index @ 2..) => {
                function.entry(&Datum::Integer(index - 1)).map_or(Bit::FALSE, |entry| entry.is_present)
            }
            _ => Bit::FALSE,
        };
        let entries = function.entries.iter().filter(|_| !function.is_sequence);
        let conditions = entries.map(|entry| self.circuit.implies(entry.is_present, before(&entry.key))).collect_vec();
        self.circuit.all(conditions)
    }

    /// The entries at `1..n`, as far as there is no gap.
    pub fn prefix(&mut self, function: &Function) -> Function {
        let entries = (1..).map_while(|index| function.entry(&Datum::Integer(index)));
        Function::sequence(entries.scan(Bit::TRUE, |so_far, entry| {
            *so_far = if function.is_sequence { entry.is_present } else { self.circuit.and(*so_far, entry.is_present) };
            Some((*so_far, entry.value.clone()))
        }))
    }

    fn as_sequence(&mut self, value: &Value) -> Eval<Rc<Function>> {
        let function = self.as_function(value)?;
        let is_sequence = self.is_sequence(&function);
        self.require(is_sequence, || format!("{} is not a sequence", value.describe()))?;
        Ok(if function.is_sequence { function } else { Rc::new(self.prefix(&function)) })
    }

    pub(super) fn length(&mut self, sequence: &Function) -> Number {
        Number::of_tally(&mut self.circuit, 0.., &sequence.entries.iter().map(|entry| entry.is_present).collect_vec())
    }

    pub fn sequence_operation(&mut self, op: Op, operands: &[Value]) -> Eval<Value> {
        if self.cases(&operands[0])?.guards().any(|case| case.0 == Datum::TEXT)
            && self.cases(&operands[0])?.function.is_none()
        {
            return self.tabulate(op, operands);
        }
        let sequence = self.as_sequence(&operands[0])?;
        if matches!(op, Op::Head | Op::Tail) {
            self.require(has_at_least(&sequence, 1), || "this sequence is empty".to_owned())?;
        }
        match op {
            Op::Length => Ok(self.length(&sequence).into()),
            Op::Head => Ok(sequence.entries[0].value.clone()),
            Op::Tail => Ok(Function::sequence(
                sequence.entries[1..].iter().map(|entry| (entry.is_present, entry.value.clone())),
            )
            .into()),
            Op::Append => self
                .stored(operands[1].clone())
                .and_then(|last| self.concatenate(&sequence, &Function::sequence([(Bit::TRUE, last)]))),
            Op::Concatenate => self.as_sequence(&operands[1]).and_then(|back| self.concatenate(&sequence, &back)),
            _ => self.subsequence(&sequence, &operands[1], &operands[2]),
        }
    }

    fn concatenate(&mut self, front: &Function, back: &Function) -> Eval<Value> {
        let certain = back.entries.iter().take_while(|entry| entry.is_present == Bit::TRUE).count();
        let mut items = Vec::new();
        for position in 1..=front.entries.len() + back.entries.len() {
            let mut options =
                Vec::from_iter(front.entries.get(position - 1).map(|entry| (entry.is_present, entry.value.clone())));
            for (entry, length) in back.entries.iter().zip((0..position).rev()) {
                self.poll()?;
                options.push((
                    self.circuit.and(has_at_least(front, length), !has_at_least(front, length + 1)),
                    entry.value.clone(),
                ));
            }
            let splits = certain.min(position)..=back.entries.len().min(position);
            let ways = splits
                .map(|from_back| {
                    self.circuit.and(has_at_least(back, from_back), has_at_least(front, position - from_back))
                })
                .collect_vec();
            items.push((self.circuit.any(ways), self.merge(options)?));
        }
        Ok(Function::sequence(items).into())
    }

    fn subsequence(&mut self, sequence: &Function, from: &Value, to: &Value) -> Eval<Value> {
        let (first, last, length) = (self.as_number(from)?, self.as_number(to)?, self.length(sequence));
        let ends = [self.at_most(&Number::constant(1), &first), self.at_most(&last, &length)];
        let (is_inside, is_empty) = (self.circuit.all(ends), last.less(&mut self.circuit, &first));
        let is_defined = self.circuit.or(is_inside, is_empty);
        self.require(is_defined, || {
            format!("the sequence does not reach from {} to {}", from.describe(), to.describe())
        })?;
        let mut starts = (0..sequence.entries.len())
            .map(|skipped| (skipped, first.is(&mut self.circuit, skipped as i64 + 1)))
            .collect_vec();
        starts.push((sequence.entries.len(), !self.circuit.any(starts.iter().map(|start| start.1))));
        self.by_cases(starts, |this, skipped| {
            let items = sequence.entries.iter().zip(1..).skip(skipped);
            Ok(Function::sequence(
                items.map(|(entry, index)| (this.at_most(&Number::constant(index), &last), entry.value.clone())),
            )
            .into())
        })
    }
}
