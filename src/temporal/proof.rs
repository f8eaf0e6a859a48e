//! Settles questions about paths of any length: by induction where that is quick, and otherwise by PDR.
//!
//! Invariant: nothing is proved until a fresh solver, on an encoding of its own, has checked the invariant.

use super::pdr::{Cube, Outcome, Pdr};
use super::{Machine, Path, Run, System};
use crate::circuit::Bit;
use crate::halt::{Halt, Stop};
use crate::sat::{Backend, Solver, Work, with_work_limit};
use itertools::Itertools;

const INDUCTION_DEPTHS: [usize; 2] = [1, 3];
const INDUCTION_WORK: u64 = 100_000;

pub enum Proof {
    Unreachable,
    /// Not always by a shortest path.
    Reached(Run),
}

pub struct Prover<'a> {
    pub backend: Backend,
    pub stop: &'a Stop,
    /// Called often, and may pause.
    pub pace: &'a dyn Fn(),
}

impl Prover<'_> {
    /// Whether the lemmas and the denial of `bad` hold in the first `depth` states, and after any `depth` states in which they do.
    fn is_invariant(
        &self,
        machine: &Machine,
        bad: Bit,
        lemmas: &[Cube],
        depth: usize,
        solver: &dyn Fn() -> Box<dyn Solver>,
    ) -> Result<bool, Halt> {
        for is_base in [false, true] {
            let mut path = Path::new(machine, is_base, solver(), self.stop)?;
            for state in 0..depth + usize::from(!is_base) {
                if state > 0 {
                    path.grow()?;
                }
                for cube in lemmas.iter().map(|cube| &cube[..]).chain([&[bad][..]]) {
                    (self.pace)();
                    let bits: Vec<Bit> = cube.iter().map(|&bit| path.last(bit)).try_collect()?;
                    if (is_base || state == depth) && !bits.contains(&Bit::FALSE) && path.session.solve(&bits)? {
                        return Ok(false);
                    }
                    path.session.assert_any(bits.into_iter().map(|bit| !bit))?;
                }
            }
        }
        Ok(true)
    }

    fn confirm(&self, machine: &Machine, bad: Bit, lemmas: &[Cube], depth: usize) -> Result<(), Halt> {
        match self.is_invariant(machine, bad, lemmas, depth, &|| self.backend.start(self.stop))? {
            true => Ok(()),
            false => Err(Halt::Internal("a proof's invariant fails its check".to_owned())),
        }
    }

    pub fn reach(&self, machine: &Machine, bad: Bit) -> Result<Proof, Halt> {
        for depth in INDUCTION_DEPTHS {
            match self.is_invariant(machine, bad, &[], depth, &|| with_work_limit(self.stop, Work::new(INDUCTION_WORK)))
            {
                Ok(true) => return self.confirm(machine, bad, &[], depth).map(|()| Proof::Unreachable),
                Ok(false) => {}
                Err(_) => break,
            }
        }
        match Pdr::new(machine, self.backend, self.stop, self.pace)?.settle(bad)? {
            Outcome::Unreachable(lemmas) => self.confirm(machine, bad, &lemmas, 1).map(|()| Proof::Unreachable),
            Outcome::Reached(run) => Ok(Proof::Reached(run)),
        }
    }

    /// Whether the system has no trace. A goal that no finite path reaches shows that most easily.
    pub fn refute(&self, system: &System) -> Result<bool, Halt> {
        let mut machine = Machine::of(system);
        for &goal in &system.goals {
            let bad = machine.circuit.and(goal, machine.step);
            if let Proof::Unreachable = self.reach(&machine, bad)? {
                return Ok(true);
            }
        }
        let (machine, closed) = Machine::reaching_a_loop(system);
        Ok(matches!(self.reach(&machine, closed)?, Proof::Unreachable))
    }
}
