//! Resolves the names of parts of definitions, such as `Inv!2`, `Theorem!:` and `All!(x)`.
//!
//! Invariant: a part becomes a definition of its own, with the parameters of the whole.

use super::scope::{Entry, Meaning};
use super::{Resolver, unsupported};
use crate::source::{Diagnostic, Span};
use crate::tla::model::{Expr, Form, Local, Node, Op, Pattern};
use crate::tla::syntax::ast::Step;

const OTHER_KINDS: &str = "this kind of subexpression name";

impl<'a> Resolver<'a> {
    pub(super) fn subexpression(
        &mut self,
        whole: &'a Step,
        entry: &Entry<'a>,
        given: &[(Local, Expr)],
        selectors: &'a [Step],
        arity: usize,
        span: Span,
    ) -> Result<Expr, Diagnostic> {
        let (id, captured) = match &entry.meaning {
            Meaning::Definition(id, captured) if arity == 0 => (*id, captured.clone()),
            _ if arity == 0 => return Ok(unsupported(OTHER_KINDS, span)),
            _ => return Ok(Node::new(Form::Lambda(self.new_locals(arity), unsupported(OTHER_KINDS, span)), span)),
        };
        let definition = &self.model.definitions[id];
        let home = definition.home;
        let (mut parameters, mut part) = (definition.parameters.clone(), definition.body.clone());
        if whole.arguments.is_empty() && !entry.signature.is_empty() {
            return Ok(unsupported(OTHER_KINDS, span));
        }
        let mut arguments = self.arguments(whole, &entry.signature)?;
        for selector in selectors {
            part = match (selector.name.text.as_str(), &part.form) {
                (":", _) => continue,
                ("", Form::Bind(_, bounds, body)) => {
                    let before = parameters.len();
                    parameters.extend(bounds.iter().flat_map(|bound| match &bound.pattern {
                        Pattern::One(local) => std::slice::from_ref(local),
                        Pattern::Tuple(locals) => locals,
                    }));
                    arguments.extend(self.arguments(selector, &vec![0; parameters.len() - before])?);
                    body.clone()
                }
                (text, _) => {
                    let position = match text {
                        "<<" => Some(1),
                        ">>" => Some(2),
                        _ => text.parse::<usize>().ok(),
                    };
                    let Some((position, operands)) = position.zip(self.written_operands(&part)) else {
                        return Ok(unsupported(OTHER_KINDS, span));
                    };
                    operands.get(position.wrapping_sub(1)).cloned().ok_or_else(|| {
                        let error = Diagnostic::error(format!("there is no operand {position}")).at(selector.name.span);
                        error.label(part.span, format!("this has {}", operands.len()))
                    })?
                }
            };
        }
        let id = self.new_definition(self.input.sources.text(span).to_owned(), part.span, parameters, part);
        self.model.definitions[id].home = home;
        let entry = Entry::new(Meaning::Definition(id, captured), Vec::new(), span);
        Ok(self.apply("", &entry, given, arguments, span))
    }

    /// `None` for forms whose operands may not be the ones that were written.
    fn written_operands(&mut self, expr: &Expr) -> Option<Vec<Expr>> {
        match &expr.form {
            Form::Apply(Op::Not | Op::Less | Op::Subtract | Op::Case, _) => None,
            Form::Apply(op, operands) if *op != Op::Product && self.chains.contains(&expr.span) => {
                let (last, others) = operands.split_last()?;
                let span = others.first()?.span.to(others.last()?.span);
                self.spend(others.len(), span);
                if others.len() > 2 {
                    self.chains.insert(span);
                }
                Some(vec![Node::new(Form::Apply(*op, others.to_vec()), span), last.clone()])
            }
            Form::Apply(_, operands) => Some(operands.clone()),
            Form::Bind(_, bounds, _) => Some(bounds.iter().map(|bound| bound.set.clone()).collect()),
            _ => None,
        }
    }
}
