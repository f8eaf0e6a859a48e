//! What an expression depends on: nothing, a state, a step, or a whole behaviour.
//!
//! Invariant: a level is never too low, given that locals count as constants.

use super::model::{Form, Model, Node, Op};
use crate::halt::{Halt, Stop};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Level {
    #[default]
    Constant,
    State,
    Action,
    Temporal,
}

impl Level {
    /// The least level of an application of the operator.
    pub fn of_operator(op: Op) -> Level {
        match op {
            Op::Enabled => Level::State,
            Op::Prime | Op::Unchanged | Op::Compose | Op::Square | Op::Angle => Level::Action,
            Op::Always | Op::Eventually | Op::LeadsTo | Op::WeakFairness | Op::StrongFairness => Level::Temporal,
            _ => Level::Constant,
        }
    }
}

/// Of each definition.
#[derive(Debug)]
pub struct Levels(Vec<Level>);

impl Levels {
    pub fn new(model: &Model, stop: &Stop) -> Result<Levels, Halt> {
        let mut levels = Levels(vec![Level::Constant; model.definitions.len()]);
        let mut has_risen = true;
        while std::mem::take(&mut has_risen) {
            stop.check()?;
            for (index, definition) in model.definitions.iter().enumerate() {
                let level = levels.afresh(&definition.body);
                has_risen |= std::mem::replace(&mut levels.0[index], level) != level;
            }
        }
        Ok(levels)
    }

    fn afresh(&self, node: &Node) -> Level {
        self.given(node, |child| self.afresh(child))
    }

    pub fn of(&self, node: &Node) -> Level {
        *node.level.get_or_init(|| self.given(node, |child| self.of(child)))
    }

    /// A node's level, from those of its children.
    pub fn given(&self, node: &Node, of_child: impl FnMut(&Node) -> Level) -> Level {
        let own = match node.form {
            Form::Variable(_) => Level::State,
            Form::Call(definition, _) => self.0[definition],
            Form::Apply(Op::Enabled, _) => return Level::State,
            Form::Apply(op, _) => Level::of_operator(op),
            _ => Level::Constant,
        };
        node.children().into_iter().map(|child| &**child).map(of_child).fold(own, Level::max)
    }
}
