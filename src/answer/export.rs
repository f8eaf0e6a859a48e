//! A command's problem, unsolved, for other tools.
//!
//! Invariant: literals are numbered as in the file format that each is written in.

/// Variables are the inputs, then the latches, then the ands, from 1. A literal is twice its variable, plus 1 if it is negated.
#[derive(Clone, Debug)]
pub struct Aiger {
    pub inputs: usize,
    /// The next value of each.
    pub latches: Vec<u32>,
    /// The greater operand first.
    pub ands: Vec<(u32, u32)>,
    pub output: u32,
}

#[derive(Clone, Debug)]
pub enum Export {
    /// Each clause ends with a zero.
    Clauses(Vec<i32>),
    Circuit(Aiger),
}

impl Export {
    /// The problem that has a solution if either of two in the same format has.
    pub fn or(self, other: Export) -> Export {
        match (self, other) {
            (Export::Clauses(first), Export::Clauses(second)) => Export::Clauses(either_clauses(&first, &second)),
            (Export::Circuit(first), Export::Circuit(second)) => Export::Circuit(either_circuit(&first, &second)),
            _ => unreachable!("a command is exported in one format"),
        }
    }
}

/// A new variable switches off one set of clauses or the other, so the two can share their variables.
fn either_clauses(first: &[i32], second: &[i32]) -> Vec<i32> {
    let switch = first.iter().chain(second).map(|literal| literal.abs()).max().unwrap_or(0) + 1;
    let mut clauses = Vec::new();
    for (literals, switch) in [(first, switch), (second, -switch)] {
        for &literal in literals {
            clauses.extend((literal == 0).then_some(switch));
            clauses.push(literal);
        }
    }
    clauses
}

/// The two side by side. Of each kind of variable, those of `first` come first.
fn either_circuit(first: &Aiger, second: &Aiger) -> Aiger {
    let inputs = first.inputs + second.inputs;
    let before_ands = inputs + first.latches.len() + second.latches.len();
    let mut both = Aiger { inputs, latches: Vec::new(), ands: Vec::new(), output: 0 };
    let outputs = [(first, 0), (second, first.inputs)].map(|(part, input_start)| {
        let latch_start = inputs + both.latches.len();
        let and_start = before_ands + both.ands.len();
        let moved = |literal: u32| {
            let variable = match literal as usize / 2 {
                0 => 0,
                input if input <= part.inputs => input_start + input,
                latch if latch <= part.inputs + part.latches.len() => latch_start + latch - part.inputs,
                and => and_start + and - part.inputs - part.latches.len(),
            };
            2 * variable as u32 + literal % 2
        };
        both.latches.extend(part.latches.iter().copied().map(moved));
        both.ands.extend(part.ands.iter().map(|&(high, low)| (moved(high), moved(low))));
        moved(part.output)
    });
    let [a, b] = outputs.map(|output| output ^ 1);
    both.ands.push((a.max(b), a.min(b)));
    both.output = 2 * (before_ands + both.ands.len()) as u32 + 1;
    both
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::seeded::for_each_seed;
    use fastrand::Rng;

    fn random(rng: &mut Rng) -> Aiger {
        let inputs = rng.usize(..3);
        let latches = rng.usize(..3);
        let literals = |ands: usize| 2 * (1 + inputs + latches + ands) as u32;
        let operands = |index| [(); 2].map(|()| rng.u32(..literals(index)));
        let ands: Vec<(u32, u32)> = (0..4).map(operands).map(|[a, b]| (a.max(b), a.min(b))).collect();
        let latches = (0..latches).map(|_| rng.u32(..literals(4))).collect();
        Aiger { inputs, latches, ands, output: rng.u32(..literals(4)) }
    }

    fn outputs(graph: &Aiger, steps: &[Vec<bool>]) -> Vec<bool> {
        let mut latches = vec![false; graph.latches.len()];
        let step = |inputs: &Vec<bool>| {
            let mut values = [&[false], &inputs[..], &latches[..]].concat();
            let read = |values: &[bool], literal: u32| values[literal as usize / 2] != (literal % 2 == 1);
            for &(high, low) in &graph.ands {
                assert!(high >= low);
                values.push(read(&values, high) && read(&values, low));
            }
            latches = graph.latches.iter().map(|&next| read(&values, next)).collect();
            read(&values, graph.output)
        };
        steps.iter().map(step).collect()
    }

    #[test]
    fn two_circuits_side_by_side_give_either_output() {
        for_each_seed(200, |rng| {
            let graphs = [random(rng), random(rng)];
            let steps = graphs.each_ref().map(|graph| {
                (0..4).map(|_| (0..graph.inputs).map(|_| rng.bool()).collect()).collect::<Vec<Vec<bool>>>()
            });
            let joint: Vec<Vec<bool>> = steps[0].iter().zip(&steps[1]).map(|(a, b)| [&a[..], b].concat()).collect();
            let apart = outputs(&graphs[0], &steps[0]).into_iter().zip(outputs(&graphs[1], &steps[1]));
            let expected: Vec<bool> = apart.map(|(a, b)| a || b).collect();
            assert_eq!(outputs(&either_circuit(&graphs[0], &graphs[1]), &joint), expected);
        });
    }
}
