//! Takes temporal formulas apart, down to formulas of one state or one step.
//!
//! Invariant: each part is closed: it carries, as `LET`s, the values of all the locals that it mentions.

use super::Program;
use super::eval::{Eval, Evaluator, Trouble};
use super::level::Level;
use super::model::{Binder, Bound, Expr, Form, Local, Node, Op, Pattern};
use crate::circuit::Bit;
use crate::source::Diagnostic;
use itertools::Itertools;

/// A temporal formula may unfold to this many parts, and this deep.
const MAX_PARTS: usize = 100_000;
const MAX_UNFOLDINGS: usize = 1_000;

#[derive(Clone, Debug)]
pub enum Ltl {
    /// Of the present state, or of the step out of it.
    Leaf {
        formula: Expr,
        is_action: bool,
    },
    Not(Box<Ltl>),
    All(Vec<Ltl>),
    Always(Box<Ltl>),
}

impl Ltl {
    pub fn not(self) -> Ltl {
        if let Ltl::Not(inner) = self { *inner } else { Ltl::Not(Box::new(self)) }
    }

    fn always(self) -> Ltl {
        Ltl::Always(Box::new(self))
    }

    fn eventually(self) -> Ltl {
        self.not().always().not()
    }

    fn implies(self, other: Ltl) -> Ltl {
        Ltl::All(vec![self, other.not()]).not()
    }

    /// The formulas of states, or those of steps.
    pub fn leaves(&self, of_actions: bool) -> Vec<&Expr> {
        match self {
            Ltl::Leaf { formula, is_action } => Vec::from_iter((*is_action == of_actions).then_some(formula)),
            Ltl::Not(inner) | Ltl::Always(inner) => inner.leaves(of_actions),
            Ltl::All(parts) => parts.iter().flat_map(|part| part.leaves(of_actions)).collect(),
        }
    }
}

/// An expression under the `LET`s around it, outermost first.
#[derive(Clone)]
pub struct Part {
    lets: Vec<Vec<(Local, Expr)>>,
    pub expr: Expr,
}

impl Part {
    pub fn whole(expr: &Expr) -> Part {
        Part { lets: Vec::new(), expr: expr.clone() }
    }

    pub fn child(&self, expr: &Expr) -> Part {
        Part { lets: self.lets.clone(), expr: expr.clone() }
    }

    fn with(mut self, values: Vec<(Local, Expr)>) -> Part {
        self.lets.extend((!values.is_empty()).then_some(values));
        self
    }

    pub fn closed(&self) -> Expr {
        self.lets
            .iter()
            .rfold(self.expr.clone(), |body, values| Node::new(Form::Let(values.clone(), body), self.expr.span))
    }

    fn value_of(&self, local: Local) -> Option<Part> {
        let (depth, value) = self
            .lets
            .iter()
            .enumerate()
            .rev()
            .find_map(|(depth, values)| Some((depth, values.iter().find(|pair| pair.0 == local)?)))?;
        Some(Part { lets: self.lets[..=depth].to_vec(), expr: value.1.clone() })
    }

    fn arguments(&self, parameters: &[Local], arguments: &[Expr]) -> Vec<(Local, Expr)> {
        let closed = |argument: &Expr| match &argument.form {
            Form::Lambda(own, body) => Node::new(Form::Lambda(own.clone(), self.child(body).closed()), argument.span),
            _ => self.child(argument).closed(),
        };
        parameters.iter().copied().zip(arguments.iter().map(closed)).collect()
    }

    /// What a name, a call or a `LET` stands for.
    pub fn unfolded_once(&self, program: &Program) -> Option<Part> {
        Some(match &self.expr.form {
            Form::Let(values, body) => self.child(body).with(values.clone()),
            // No part is taken from under an `ENABLED`.
            Form::Passed(_, argument) => self.child(argument),
            Form::Call(id, arguments) => {
                let definition = &program.model.definitions[*id];
                Part::whole(&definition.body).with(self.arguments(&definition.parameters, arguments))
            }
            Form::Local(local, arguments) if let Some(value) = self.value_of(*local) => match &value.expr.form {
                Form::Lambda(parameters, body) => value.child(body).with(self.arguments(parameters, arguments)),
                _ => value,
            },
            _ => return None,
        })
    }

    /// Through names, calls and `LET`s.
    pub fn unfolded(mut self, program: &Program) -> Part {
        for _ in 0..MAX_UNFOLDINGS {
            let Some(inner) = self.unfolded_once(program) else { break };
            self = inner;
        }
        self
    }

    /// With the levels of the locals that it mentions, and of no others.
    pub fn level(&self, program: &Program) -> Level {
        fn walk(part: &Part, node: &Node, program: &Program, seen: &mut Vec<*const Node>) -> Level {
            let own = match &node.form {
                Form::Let(values, body) => return walk(&part.clone().with(values.clone()), body, program, seen),
                Form::Local(local, _)
                    if let Some(value) = part.value_of(*local)
                        && !seen.contains(&(&raw const *value.expr)) =>
                {
                    seen.push(&raw const *value.expr);
                    walk(&value, &value.expr, program, seen)
                }
                _ => Level::Constant,
            };
            program.levels.given(node, |child| walk(part, child, program, seen)).max(own)
        }
        walk(self, &self.expr, program, &mut Vec::new())
    }
}

pub struct Splitter<'a, 'e> {
    pub program: &'a Program,
    pub evaluator: &'e mut Evaluator<'a>,
    pub parts: usize,
}

pub fn unsupported(part: &Part, cause: &str) -> Trouble {
    Trouble::Halt(Diagnostic::error(cause).at(part.expr.span).into())
}

impl Splitter<'_, '_> {
    /// `None` if it is no temporal formula.
    fn temporal(&mut self, part: &Part) -> Eval<Option<Part>> {
        self.evaluator.poll()?;
        self.parts += 1;
        if self.parts > MAX_PARTS || stacker::remaining_stack().is_some_and(|left| left < 1 << 20) {
            return Err(unsupported(
                part,
                &format!("this temporal formula unfolds to more than {MAX_PARTS} parts, which is the limit"),
            ));
        }
        Ok((part.level(self.program) == Level::Temporal).then(|| part.clone().unfolded(self.program)))
    }

    pub fn constant(&mut self, part: &Part) -> Eval<super::value::Value> {
        if part.level(self.program) > Level::Constant {
            return Err(unsupported(part, "a quantifier around a temporal formula needs a constant set"));
        }
        self.evaluator.value(&part.closed(), &self.evaluator.scope_of(&self.evaluator.blank))
    }

    /// Whether the condition is constant and false, so that what it guards must not be evaluated.
    fn is_ruled_out(&mut self, condition: &Part) -> Eval<bool> {
        Ok(condition.level(self.program) == Level::Constant
            && self.constant(condition).and_then(|value| self.evaluator.as_truth(&value))? == Bit::FALSE)
    }

    /// The body, for each choice of members.
    pub fn instances(&mut self, binder: &Part, bounds: &[Bound], body: &Expr) -> Eval<Vec<Part>> {
        let mut parts = vec![binder.child(body)];
        for bound in bounds {
            let set = self.constant(&binder.child(&bound.set))?;
            let literal = |datum: &crate::answer::Datum| Node::new(Form::Literal(datum.clone()), bound.set.span);
            let values = self.evaluator.known_members(&set)?.into_iter().map(|(member, _)| {
                match (&bound.pattern, member.as_sequence()) {
                    (Pattern::One(local), _) => Ok(vec![(*local, literal(&member))]),
                    (Pattern::Tuple(locals), Some(items)) if items.len() == locals.len() => {
                        Ok(locals.iter().copied().zip(items.iter().map(|item| literal(&item.1))).collect())
                    }
                    _ => Err(unsupported(binder, &format!("`{member}` does not fit the pattern of this quantifier"))),
                }
            });
            let values: Vec<_> = values.try_collect()?;
            parts = parts
                .into_iter()
                .cartesian_product(values)
                .take(MAX_PARTS + 1)
                .map(|(part, values)| part.with(values))
                .collect();
        }
        Ok(parts)
    }

    pub fn conjuncts(&mut self, part: &Part) -> Eval<Vec<Part>> {
        let Some(part) = self.temporal(part)? else { return Ok(vec![part.clone()]) };
        let parts = match &part.expr.form {
            Form::Apply(Op::And, parts) => parts.iter().map(|inner| part.child(inner)).collect(),
            Form::Bind(Binder::All, bounds, body) => self.instances(&part, bounds, body)?,
            _ => return Ok(vec![part]),
        };
        parts.iter().map(|part| self.conjuncts(part)).flatten_ok().collect()
    }

    pub fn ltl(&mut self, part: &Part) -> Eval<Ltl> {
        let Some(part) = self.temporal(part)? else {
            return Ok(Ltl::Leaf { formula: part.closed(), is_action: part.level(self.program) == Level::Action });
        };
        let (op, operands) = match &part.expr.form {
            Form::Bind(binder @ (Binder::All | Binder::Exists), bounds, body) => {
                (if *binder == Binder::All { Op::And } else { Op::Or }, self.instances(&part, bounds, body)?)
            }
            Form::Apply(op @ (Op::WeakFairness | Op::StrongFairness), operands) => {
                let step = Node::new(Form::Apply(Op::Angle, operands[..2].to_vec()), part.expr.span);
                (
                    *op,
                    [
                        Node::new(
                            Form::Apply(Op::Enabled, [std::slice::from_ref(&step), &operands[2..]].concat()),
                            part.expr.span,
                        ),
                        step,
                    ]
                    .iter()
                    .map(|operand| part.child(operand))
                    .collect(),
                )
            }
            Form::Apply(Op::If, operands) if part.child(&operands[0]).level(self.program) == Level::Constant => {
                let arm = if self.is_ruled_out(&part.child(&operands[0]))? { 2 } else { 1 };
                return self.ltl(&part.child(&operands[arm]));
            }
            Form::Apply(Op::Implies, sides) if self.is_ruled_out(&part.child(&sides[0]))? => (Op::And, Vec::new()),
            Form::Apply(op, operands) => (*op, operands.iter().map(|operand| part.child(operand)).collect()),
            _ => (Op::Tuple, Vec::new()),
        };
        let operands: Vec<Ltl> = operands.iter().map(|operand| self.ltl(operand)).try_collect()?;
        let at = |index: usize| operands[index].clone();
        Ok(match op {
            Op::And => Ltl::All(operands),
            Op::Or => Ltl::All(operands.into_iter().map(Ltl::not).collect()).not(),
            Op::Not => at(0).not(),
            Op::Implies => at(0).implies(at(1)),
            Op::Iff => Ltl::All(vec![at(0).implies(at(1)), at(1).implies(at(0))]),
            Op::If => Ltl::All(vec![at(0).implies(at(1)), at(0).not().implies(at(2))]),
            Op::Always => at(0).always(),
            Op::Eventually => at(0).eventually(),
            Op::LeadsTo => at(0).implies(at(1).eventually()).always(),
            Op::WeakFairness => at(0).implies(at(1)).eventually().always(),
            Op::StrongFairness => at(0).eventually().always().implies(at(1).eventually().always()),
            _ => return Err(unsupported(&part, "invar cannot check a temporal formula inside this operator")),
        })
    }
}
