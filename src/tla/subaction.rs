//! Recognizes fairness that only asks for steps of the next-state action.
//!
//! Under such fairness every finite behaviour goes on to a fair one (Abadi and Lamport's machine closure).
//!
//! Invariant: the test goes by the form of the actions. It may miss a subaction, and never invents one.

use super::eval::Eval;
use super::formula::{Part, Splitter};
use super::level::Level;
use super::model::{Binder, DefinitionId, Expr, Form, Model, Op, freed_instance};
use crate::answer::Datum;
use rustc_hash::FxHashSet;

/// No more parts than this are looked at, nor any deeper.
const MAX_PARTS: usize = 5_000;
const MAX_DEPTH: usize = 50;

/// A definition with constant arguments.
type Call = (DefinitionId, Vec<Datum>);

struct Subactions<'s, 'a, 'e> {
    splitter: &'s mut Splitter<'a, 'e>,
    /// Each implies the next-state action.
    calls: FxHashSet<Call>,
    parts: usize,
}

impl Subactions<'_, '_, '_> {
    fn call(&mut self, action: &Part) -> Option<Call> {
        let Form::Call(id, arguments) = &action.expr.form else { return None };
        let values =
            arguments.iter().map(|argument| self.splitter.constant(&action.child(argument)).ok()?.as_known().cloned());
        Some((*id, values.collect::<Option<_>>()?))
    }

    /// The actions whose disjunction this is, if it can be taken apart.
    fn disjuncts(&mut self, action: &Part, depth: usize) -> Option<Vec<Part>> {
        if depth > MAX_DEPTH || self.parts > MAX_PARTS {
            return None;
        }
        let disjuncts = match &action.expr.form {
            Form::Apply(Op::Or, operands) => operands.iter().map(|operand| action.child(operand)).collect(),
            Form::Bind(Binder::Exists, bounds, body) => {
                let mut count = 1.0;
                for bound in bounds {
                    let set = self.splitter.constant(&action.child(&bound.set)).ok()?;
                    count *= self.splitter.evaluator.size(&set);
                }
                (count <= MAX_PARTS as f64).then(|| self.splitter.instances(action, bounds, body).ok())??
            }
            // The instance's `ENABLED` does not relate it to the subscript.
            Form::Passed(..) => return None,
            _ => vec![action.unfolded_once(self.splitter.program)?],
        };
        self.parts += disjuncts.len();
        Some(disjuncts)
    }

    fn collect(&mut self, action: &Part, depth: usize) {
        let call = self.call(action);
        self.calls.extend(call);
        self.disjuncts(action, depth).iter().flatten().for_each(|disjunct| self.collect(disjunct, depth + 1));
    }

    fn includes(&mut self, action: &Part, depth: usize) -> bool {
        if self.call(action).is_some_and(|call| self.calls.contains(&call)) {
            return true;
        }
        if let Form::Apply(Op::And, conjuncts) = &action.expr.form {
            let program = self.splitter.program;
            let mut actions =
                conjuncts.iter().map(|it| action.child(it)).filter(|it| it.level(program) == Level::Action);
            return actions.any(|conjunct| self.includes(&conjunct, depth + 1));
        }
        self.disjuncts(action, depth).is_some_and(|all| all.iter().all(|disjunct| self.includes(disjunct, depth + 1)))
    }
}

/// Under any other instance, an action can be enabled and yet allow no step.
fn only_renames(model: &Model, operands_of_fairness: &[Expr]) -> bool {
    model.lineage(freed_instance(&operands_of_fairness[2..])).all(|instance| model.instances[instance].is_renaming)
}

impl Splitter<'_, '_> {
    /// Whether each condition is plainly the weak or strong fairness of a subaction of `next`.
    pub fn is_machine_closed(&mut self, next: &Part, conditions: &[Part]) -> Eval<bool> {
        let model = &self.program.model;
        let mut subactions = Subactions { splitter: self, calls: FxHashSet::default(), parts: 0 };
        subactions.collect(next, 0);
        subactions.parts = 0;
        let is_closed = conditions.iter().all(|condition| match &condition.expr.form {
            Form::Apply(Op::WeakFairness | Op::StrongFairness, operands) if only_renames(model, operands) => {
                subactions.includes(&condition.child(&operands[0]), 0)
            }
            _ => false,
        });
        self.evaluator.poll().map(|()| is_closed)
    }
}
