//! Specs that are also models in Rust, with recursion, instances, and steps that a random walk misses.
//!
//! A spec runs through phases. Some open only for one key in thousands, and only then does `n` take
//! the values on which a recursion goes deep. So its first encoding is too small, and is widened.
//!
//! Invariant: the expected answer comes from a breadth-first search here, which shares no code with invar.

use crate::specs::Spec;
use fastrand::Rng;
use std::collections::HashSet;

const KEYS: u32 = 5_000;
const LARGEST: u32 = 20;

const RECURSIONS: &str = r"RECURSIVE Sum(_), Even(_), Odd(_), Total(_)
Sum(k) == IF k = 0 THEN 0 ELSE k + Sum(k - 1)
Even(k) == k = 0 \/ Odd(k - 1)
Odd(k) == k # 0 /\ Even(k - 1)
Total(S) == IF S = {} THEN 0 ELSE LET e == CHOOSE e \in S : TRUE IN e + Total(S \ {e})
squares[k \in Nat] == IF k = 0 THEN 0 ELSE squares[k - 1] + 2 * k - 1";

const CELL: &str = r"---- MODULE Cell ----
CONSTANT Top
VARIABLES v, w
Lower == v > 0 /\ v' = v - 1
Pick(low) == v' \in low..Top
CanPart == ENABLED (v' = v + 1 /\ w' = w)
====";

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct State {
    has_key: bool,
    phase: u32,
    n: u32,
    /// A bit for each member.
    seen: u32,
}

#[derive(Clone, Copy)]
enum Effect {
    Keep,
    Lower,
    Pick { low: u32 },
    Remember,
}

struct Step {
    from: u32,
    to: u32,
    needs_key: bool,
    effect: Effect,
}

#[derive(Clone, Copy)]
enum Measure {
    Sum,
    Parity,
    Square,
    Total,
}

pub struct Model {
    key: u32,
    first: u32,
    steps: Vec<Step>,
    /// The invariant is that the measure is not this.
    measure: Measure,
    forbidden: u32,
}

impl Measure {
    fn text(self) -> &'static str {
        match self {
            Measure::Sum => "Sum(n)",
            Measure::Parity => "(IF Even(n) THEN n ELSE 2 * n)",
            Measure::Square => "squares[n]",
            Measure::Total => "Total(seen) + Sum(n)",
        }
    }

    fn of(self, State { n, seen, .. }: State) -> u32 {
        match self {
            Measure::Sum => n * (n + 1) / 2,
            Measure::Parity => n * (1 + n % 2),
            Measure::Square => n * n,
            Measure::Total => (0..4).filter(|member| seen >> member & 1 == 1).sum::<u32>() + n * (n + 1) / 2,
        }
    }
}

impl Step {
    fn text(&self, key: u32) -> String {
        let effect = match self.effect {
            Effect::Keep => "UNCHANGED <<n, seen>>".to_owned(),
            Effect::Lower => r"C!Lower /\ UNCHANGED seen".to_owned(),
            Effect::Pick { low } => format!(r"C!Pick({low}) /\ UNCHANGED seen"),
            Effect::Remember => r"C!CanPart /\ seen' = seen \cup {n % 4} /\ UNCHANGED n".to_owned(),
        };
        let lock = if self.needs_key { format!(r" /\ key = {key}") } else { String::new() };
        format!(r"(phase = {}{lock} /\ phase' = {} /\ UNCHANGED key /\ {effect})", self.from, self.to)
    }

    fn successors(&self, state: State) -> Vec<State> {
        if state.phase != self.from || self.needs_key && !state.has_key {
            return Vec::new();
        }
        let moved = State { phase: self.to, ..state };
        match self.effect {
            Effect::Keep => vec![moved],
            Effect::Lower => state.n.checked_sub(1).map(|n| State { n, ..moved }).into_iter().collect(),
            Effect::Pick { low } => (low..=LARGEST).map(|n| State { n, ..moved }).collect(),
            Effect::Remember => vec![State { seen: state.seen | 1 << (state.n % 4), ..moved }],
        }
    }
}

impl Model {
    pub fn new(seed: u64) -> Model {
        let mut rng = Rng::with_seed(seed);
        let locked = rng.u32(1..4);
        let phases = locked + rng.u32(2..5);
        let steps = (0..phases).map(|from| {
            let effects = [Effect::Keep, Effect::Remember, Effect::Lower, Effect::Pick { low: rng.u32(..12) }];
            let effect = effects[if from < locked { rng.usize(..2) } else { rng.usize(..4) }];
            let to = if from + 1 < phases { from + 1 } else { rng.u32(..phases) };
            Step { from, to, needs_key: from == locked, effect }
        });
        let steps = steps.collect();
        let measure = rng.choice([Measure::Sum, Measure::Parity, Measure::Square, Measure::Total]).unwrap();
        let sample = State { has_key: true, phase: 0, n: rng.u32(..LARGEST), seen: rng.u32(..16) };
        Model { key: rng.u32(1..=KEYS), first: rng.u32(12..=LARGEST), steps, measure, forbidden: measure.of(sample) }
    }

    pub fn spec(&self) -> Spec {
        let steps: Vec<String> = self.steps.iter().map(|step| step.text(self.key)).collect();
        let module = format!(
            "---- MODULE Spec ----\nEXTENDS Naturals\n{CELL}\n{RECURSIONS}\nVARIABLES key, phase, n, seen\n\
             C == INSTANCE Cell WITH Top <- {LARGEST}, v <- n, w <- n\n\
             Init == key \\in 1..{KEYS} /\\ phase = 0 /\\ n = {} /\\ seen = {{}}\nNext == {}\nCheck == {} # {}\n====\n",
            self.first,
            steps.join("\n  \\/ "),
            self.measure.text(),
            self.forbidden
        );
        Spec { module, config: "INIT Init NEXT Next INVARIANT Check CHECK_DEADLOCK FALSE\n".to_owned() }
    }

    /// Its number of states.
    pub fn shortest_violation(&self) -> Option<usize> {
        let mut level = Vec::from([false, true].map(|has_key| State { has_key, phase: 0, n: self.first, seen: 0 }));
        let mut visited: HashSet<State> = level.iter().copied().collect();
        let mut states = 1;
        while !level.iter().any(|&state| self.measure.of(state) == self.forbidden) {
            let successors =
                level.iter().flat_map(|&state| self.steps.iter().flat_map(move |step| step.successors(state)));
            level = successors.filter(|&state| visited.insert(state)).collect();
            if level.is_empty() {
                return None;
            }
            states += 1;
        }
        Some(states)
    }
}
