//! Random small machines, against a search of all their states.
//!
//! Invariant: what is expected comes from evaluating each gate in each state, with no solver.

use crate::answer::Aiger;
use crate::circuit::{Bit, Circuit, Gate};
use crate::halt::Stop;
use crate::seeded::{BACKENDS, for_each_seed, one_in, pick};
use crate::temporal::{Machine, Path, Proof, Prover, RuledOut, Targets, Timeline, to_aiger};
use fastrand::Rng;
use itertools::{Itertools, iproduct};
use rustc_hash::FxHashSet;

const LATCHES: usize = 7;
const CHOICES: usize = 2;

fn random_bit(rng: &mut Rng, circuit: &mut Circuit, inputs: &[Bit], depth: u32) -> Bit {
    if depth == 0 {
        return pick(rng, inputs).negated_if(rng.bool());
    }
    let [a, b, c] = [depth - 1, depth - 1, 0].map(|depth| random_bit(rng, circuit, inputs, depth));
    match rng.u32(..4) {
        0 => circuit.xor(a, b),
        1 => circuit.ite(c, a, b),
        _ => circuit.and(a, b).negated_if(rng.bool()),
    }
}

fn value(circuit: &Circuit, bit: Bit, inputs: usize) -> bool {
    let plain = match circuit.gate(bit) {
        Gate::Input => inputs >> (bit.node() - 1) & 1 == 1,
        _ => circuit.evaluate(bit, |operand| value(circuit, operand, inputs)),
    };
    plain != bit.is_negated()
}

/// The fewest steps to a bad state. `step` says whether a state is bad under some choices, and where they lead.
fn distance(choices: usize, step: impl Fn(usize, usize) -> (bool, Option<usize>)) -> Option<usize> {
    let (mut frontier, mut seen) = (vec![0], FxHashSet::from_iter([0]));
    for steps in 0.. {
        let outcomes = iproduct!(frontier, 0..1 << choices).map(|(state, chosen)| step(state, chosen)).collect_vec();
        if outcomes.is_empty() || outcomes.iter().any(|outcome| outcome.0) {
            return (!outcomes.is_empty()).then_some(steps);
        }
        frontier = outcomes.into_iter().filter_map(|outcome| outcome.1).filter(|&next| seen.insert(next)).collect();
    }
    None
}

fn distance_in(graph: &Aiger) -> Option<usize> {
    distance(graph.inputs, |state, chosen| {
        let bits = |word: usize, count: usize| (0..count).map(move |index| word >> index & 1 == 1);
        let mut values =
            [false].into_iter().chain(bits(chosen, graph.inputs)).chain(bits(state, graph.latches.len())).collect_vec();
        let holds = |values: &[bool], literal: u32| values[literal as usize / 2] != (literal % 2 == 1);
        graph.ands.iter().for_each(|&(a, b)| values.push(holds(&values, a) && holds(&values, b)));
        (
            holds(&values, graph.output),
            Some(graph.latches.iter().rfold(0, |next, &latch| 2 * next + usize::from(holds(&values, latch)))),
        )
    })
}

#[test]
fn proofs_paths_and_exports_agree_with_explicit_search() {
    let (mut proved, mut longest) = (0, 0);
    for_each_seed(400, |rng| {
        let (mut circuit, mut timeline, stop) = (Circuit::default(), Timeline::default(), Stop::default());
        let inputs = (0..LATCHES + CHOICES)
            .map(|index| if index < LATCHES { timeline.state(&mut circuit) } else { timeline.choice(&mut circuit) })
            .collect_vec();
        let nexts = (0..LATCHES).map(|_| random_bit(rng, &mut circuit, &inputs, 2)).collect_vec();
        inputs.iter().zip(&nexts).for_each(|(&latch, &next)| timeline.drive(latch, next));
        let step = if one_in(rng, 3) { random_bit(rng, &mut circuit, &inputs, 1) } else { Bit::TRUE };
        let bad = circuit.all(rng.choose_multiple(&inputs, 5).into_iter().map(|bit| bit.negated_if(one_in(rng, 3))));
        let expected = distance(CHOICES, |state, chosen| {
            let holds = |bit| value(&circuit, bit, chosen << LATCHES | state);
            (holds(bad), holds(step).then(|| nexts.iter().rfold(0, |next, &bit| 2 * next + usize::from(holds(bit)))))
        });
        (proved, longest) = (proved + usize::from(expected.is_none()), longest.max(expected.unwrap_or(0)));

        let machine = Machine::new(circuit, &timeline, step, Bit::TRUE);
        assert_eq!(distance_in(&to_aiger(&machine, bad)), expected);
        let targets = Targets { decisive: vec![bad], others: Vec::new(), in_last_state: 1, any: bad };
        for &backend in BACKENDS {
            let runs = Path::new(&machine, true, backend.start(&stop), &stop)
                .unwrap()
                .shortest(&targets, RuledOut::default(), 20, &drop)
                .unwrap();
            assert_eq!(runs.last().map(|run| run.state_count() - 1), expected.filter(|&steps| steps <= 20));
            match (Prover { backend, stop: &stop, pace: &|| {} }).reach(&machine, bad).unwrap() {
                Proof::Unreachable => assert_eq!(expected, None),
                Proof::Reached(run) => assert!(
                    run.holds(bad, run.state_count() - 1)
                        && (1..run.state_count()).all(|time| run.holds(step, time - 1))
                ),
            }
        }
    });
    assert!(proved >= 50 && longest >= 6, "the machines lack variety: {proved} proved, the longest path {longest}");
}
