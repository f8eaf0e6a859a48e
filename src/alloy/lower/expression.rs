//! Lowers expressions and formulas to terms.
//!
//! Invariant: `let` and calls substitute, so a prime inside them moves their arguments too.
//! A call is lowered once for each list of arguments.

use super::{Active, Lowered, Outcome};
use crate::alloy::model::{Expr, Form, FunctionId, Op as Syntax};
use crate::checkpoint::checkpoint;
use crate::relational::{Op, Term};
use crate::source::{Diagnostic, Span};
use itertools::Itertools;

const MAX_LOWERED_NODES: usize = 20_000_000;
/// Translation recurses on terms, and calls can stack them deeper than any one expression.
const MAX_TERM_DEPTH: u32 = 20_000;
const MAX_CALL_DEPTH: usize = 2_000;

impl Lowered<'_> {
    pub(super) fn term(&mut self, expr: &Expr) -> Outcome {
        checkpoint();
        self.steps_taken += 1;
        let outer = self.site;
        if !self.model.names.is_bundled(expr.span.file) {
            self.site = expr.span;
        }
        let term = match &expr.form {
            Form::Sig(sig) => self.sig(*sig),
            Form::Field(field) => self.field(*field)?,
            Form::Variable(local) => self.local(local),
            Form::Number(value) => {
                let literal = self.terms().literal(*value);
                self.integer(literal)
            }
            Form::Text(text) => self.string(text),
            Form::Let(local, value, body) => {
                let value = self.term(value)?;
                self.with_local(local, value, |lowered| lowered.term(body))?
            }
            Form::Call(id, arguments) => {
                let arguments = arguments.iter().map(|argument| self.term(argument)).try_collect()?;
                self.call(*id, arguments, expr.span)?
            }
            Form::Quantified(quantifier, declarations, body) => self.quantified(*quantifier, declarations, body)?,
            Form::Apply(Syntax::In, sides) => {
                let value = self.term(&sides[0])?;
                self.within(value, &sides[1])?
            }
            Form::Apply(op, operands) => {
                let terms: Vec<Term> = operands.iter().map(|operand| self.term(operand)).try_collect()?;
                self.apply(*op, &terms, operands)?
            }
            Form::Error => unreachable!("a model with errors is never lowered"),
        };
        if self.steps_taken > MAX_LOWERED_NODES || self.problem.terms.traits(term).depth > MAX_TERM_DEPTH {
            let limits = format!("more than {MAX_LOWERED_NODES} nodes, or {MAX_TERM_DEPTH} levels");
            return Err(
                Diagnostic::error("with its calls written out, this is past the limit").label(self.site, limits)
            );
        }
        self.site = outer;
        Ok(term)
    }

    fn string(&mut self, text: &str) -> Term {
        // Only an expression evaluated later can bring a literal that the command did not reach.
        let universe = &mut self.problem.universe;
        let atom = *self.strings.entry(text.to_owned()).or_insert_with(|| {
            universe.atoms += 1;
            universe.atoms - 1
        });
        self.terms().atoms([atom])
    }

    pub(super) fn within(&mut self, value: Term, bound: &Expr) -> Outcome {
        let limit = self.term(bound)?;
        let widened = self.beside(limit, value);
        let within = self.terms().make(Op::Subset, &[value, widened]);
        let parts = [self.with_edge_hazard(within, [limit, value], bound), self.obeys_multiplicities(value, bound)?];
        Ok(self.terms().and(parts))
    }

    /// Whether a predicate's body is the user's own text, and the same at every call.
    pub(super) fn can_enter(&self, id: FunctionId) -> bool {
        self.options.unrolls.is_none() && !self.model.names.is_bundled(self.model[id].span.file)
    }

    /// Works on a function's body, with its parameters bound.
    pub(super) fn inside_call<T>(
        &mut self,
        id: FunctionId,
        arguments: &[Expr],
        work: impl FnOnce(&mut Self, &Expr) -> Outcome<T>,
    ) -> Outcome<T> {
        let (function, outer) = (&self.model[id], self.locals.len());
        let arguments: Vec<Term> = arguments.iter().map(|argument| self.term(argument)).try_collect()?;
        self.locals.extend(function.variables().cloned().zip(arguments));
        let result = work(self, &function.body);
        self.locals.truncate(outer);
        result
    }

    pub(super) fn call(&mut self, id: FunctionId, arguments: Vec<Term>, span: Span) -> Outcome {
        let function = &self.model[id];
        let key = (id, arguments);
        if let Some(&known) = self.calls.get(&key) {
            return Ok(known);
        }
        let depth = self.active.iter().filter(|&&active| active == Active::Call(id)).count();
        let earlier_recursion = self.recursive_calls;
        if depth > 0 {
            self.recursive_calls += 1;
            let Some(unrolls) = self.options.unrolls else {
                let error =
                    Diagnostic::error(format!("`{}` calls itself", function.name)).label(span, "the call that recurs");
                return Err(error.help("`--unrolls N` allows N levels, below which a call is false or empty"));
            };
            if depth > unrolls {
                return Ok(function
                    .result
                    .as_ref()
                    .map_or(Term::FALSE, |result| self.terms().empty(result.ty.arity())));
            }
        }
        if self.active.len() > MAX_CALL_DEPTH {
            return Err(Diagnostic::error(format!(
                "calls are nested more than {MAX_CALL_DEPTH} deep here, which is the limit"
            ))
            .at(span));
        }
        let outer = (self.locals.len(), std::mem::replace(&mut self.owner, function.name.clone()));
        self.locals.extend(function.variables().cloned().zip(key.1.iter().copied()));
        self.active.push(Active::Call(id));
        let body = self.term(&function.body)?;
        self.active.pop();
        self.locals.truncate(outer.0);
        self.owner = outer.1;
        // What recurs depends on how deep it is called.
        if self.recursive_calls == earlier_recursion {
            self.calls.insert(key, body);
        }
        Ok(body)
    }

    fn apply(&mut self, op: Syntax, operands: &[Term], syntax: &[Expr]) -> Outcome {
        use Syntax::*;
        let iden = self.iden();
        let terms = &mut self.problem.terms;
        Ok(match (op, operands) {
            (And, _) => terms.and(operands.iter().copied()),
            (Or, _) => terms.or(operands.iter().copied()),
            (Not, &[a]) => terms.not(a),
            (Iff, _) => terms.make(Op::Iff, operands),
            (Implies, &[a, b]) => terms.implies(a, b),
            (IfElse, _) => terms.make(Op::If, operands),
            (Prime | After, &[a]) => terms.next(a),
            (Before, _) => terms.make(Op::Before, operands),
            (Eventually, &[a]) => terms.eventually(a),
            (Always, &[a]) => terms.always(a),
            (Once, &[a]) => terms.make(Op::Since, &[Term::TRUE, a]),
            (Until, _) => terms.make(Op::Until, operands),
            (Since, _) => terms.make(Op::Since, operands),
            (Historically | Releases | Triggered, _) => {
                let denied = operands.iter().map(|&operand| terms.not(operand)).collect_vec();
                let dual = match op {
                    Historically => Once,
                    Releases => Until,
                    _ => Since,
                };
                let fails = self.apply(dual, &denied, syntax)?;
                self.terms().not(fails)
            }

            (NotIn, &[a, b]) => {
                let b = self.beside(b, a);
                let within = self.terms().make(Op::Subset, &[a, b]);
                self.terms().not(within)
            }
            (Equal, &[a, b]) => {
                self.warn_of_unreachable_literal(op, a, b);
                let equal = self.terms().make(Op::Equal, operands);
                self.with_edge_hazard(equal, [a, b], &syntax[0])
            }
            (Test(multiplicity), &[a]) => self.has_multiplicity(a, multiplicity),
            (Disjoint, _) => terms.make(Op::Disjoint, operands),
            (TotalOrder, &[set, first, next]) => self.total_order(set, first, next),
            (SameSize, _) => {
                let sizes = operands.iter().map(|&operand| terms.make(Op::Count, &[operand])).collect_vec();
                terms.make(Op::NumberEqual, &sizes)
            }

            (Bound(crate::alloy::model::Multiplicity::Seq), &[elements]) => {
                let indices = self.sig(crate::alloy::model::SigId::SEQ_INDEX);
                self.terms().make(Op::Product, &[indices, elements])
            }
            (Bound(_), &[a]) => a,
            (Union, _) => terms.make(Op::Union, operands),
            (Difference, &[a, b]) => {
                let b = self.beside(b, a);
                self.terms().make(Op::Difference, &[a, b])
            }
            (Intersection, &[a, b]) => {
                let sides = if a == b { [a, b] } else { [self.beside(a, b), self.beside(b, a)] };
                self.terms().make(Op::Intersection, &sides)
            }
            (Override, &[a, _]) if terms.arity(a) == 1 => terms.make(Op::Union, operands),
            (Override, _) => terms.make(Op::Override, operands),
            (Arrow(..), _) => {
                operands.iter().copied().reduce(|a, b| terms.make(Op::Product, &[a, b])).expect("an arrow has sides")
            }
            (RestrictDomain, _) => terms.make(Op::RestrictDomain, operands),
            (RestrictRange, _) => terms.make(Op::RestrictRange, operands),
            (Join, &[a, b]) => self.join(a, b),
            (Transpose, _) => terms.make(Op::Transpose, operands),
            (Closure, _) => terms.make(Op::Closure, operands),
            (ReflexiveClosure, _) => {
                let closure = terms.make(Op::Closure, operands);
                terms.union(2, [closure, iden])
            }
            (Identity, _) => iden,
            (Successor, _) => terms.make(Op::Successor, &[]),
            _ => self.apply_to_integers(op, operands, syntax),
        })
    }
}
