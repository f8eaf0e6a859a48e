//! What a command reaches, through the facts, the declarations and its calls, as far as its scopes depend on that.
//!
//! Invariant: it is the same at every scope.

use crate::alloy::model::{Declaration, Expr, Form, Goal, Kind, Link, Model, Multiplicity, Node, Op, SigId, Type};

#[derive(Clone, Default)]
pub struct Reach<'a> {
    /// The string literals, in order.
    pub strings: Vec<&'a str>,
    /// The integer literals of the user's own text.
    pub integers: Vec<i64>,
    /// The types of what the user's own text counts.
    pub counted: Vec<&'a Type>,
    pub is_temporal: bool,
    pub uses_sequences: bool,
    pub uses_strings: bool,
    /// Whether a subset signature, a field or a variable takes its values from `Int`.
    pub ranges_over_integers: bool,
    pub ranges_over_strings: bool,
}

fn has_column(ty: &Type, sig: SigId) -> bool {
    ty.products.iter().any(|product| product.contains(&sig))
}

/// Whether a bound offers atoms of a built-in signature that come from no other relation or literal.
fn ranges_over(model: &Model, bound: &Expr, built_in: SigId) -> bool {
    let mut is_named = false;
    if has_column(&bound.ty, built_in) {
        model.visit([bound], |node| {
            is_named |= match node.form {
                Form::Sig(sig) => sig == built_in,
                Form::Apply(Op::Successor, _) => built_in == SigId::INT,
                _ => false,
            }
        });
    }
    is_named
}

impl<'a> Reach<'a> {
    pub fn of(model: &'a Model, link: &'a Link) -> Reach<'a> {
        let mut reach = Reach { is_temporal: model.has_mutable(), ..Reach::default() };
        let mut roots: Vec<&Expr> = model.facts.iter().map(|fact| &fact.body).collect();
        for sig in &model.sigs {
            roots.extend(sig.fact.as_ref().map(|(_, body)| body));
            if let Kind::Subset(parents) | Kind::Union(parents) = &sig.kind {
                reach.uses_sequences |= parents.contains(&SigId::SEQ_INDEX);
                reach.ranges_over_integers |= parents.contains(&SigId::INT);
                reach.ranges_over_strings |= parents.contains(&SigId::STRING);
            }
        }
        for field in &model.fields {
            roots.push(&field.bound);
            if !field.defined {
                reach.add_bound(model, &field.bound);
            }
        }
        match &link.goal {
            Goal::Formula(formula) => roots.push(formula),
            Goal::Function(id) => {
                let function = &model[*id];
                reach.add_declarations(model, &function.parameters);
                roots.extend(function.parameters.iter().map(|parameter| &parameter.bound));
                roots.extend(&function.result);
                roots.push(&function.body);
            }
        }
        model.visit(roots, |node| reach.add_node(model, node));
        reach.uses_strings |= reach.ranges_over_strings;
        reach.strings.sort_unstable();
        reach.strings.dedup();
        reach
    }

    fn add_bound(&mut self, model: &Model, bound: &Expr) {
        self.ranges_over_integers = self.ranges_over_integers || ranges_over(model, bound, SigId::INT);
        self.ranges_over_strings = self.ranges_over_strings || ranges_over(model, bound, SigId::STRING);
    }

    fn add_declarations(&mut self, model: &Model, declarations: &[Declaration]) {
        declarations.iter().for_each(|declaration| self.add_bound(model, &declaration.bound));
    }

    fn add_node(&mut self, model: &Model, node: &'a Node) {
        self.is_temporal |= node.is_temporal();
        match &node.form {
            Form::Text(text) => self.strings.push(text),
            Form::Sig(SigId::STRING) => self.uses_strings = true,
            Form::Sig(SigId::SEQ_INDEX) | Form::Apply(Op::Bound(Multiplicity::Seq), _) => self.uses_sequences = true,
            _ if model.names.is_bundled(node.span.file) => {}
            Form::Number(value) => self.integers.push(*value),
            Form::Apply(Op::Count, operands) => self.counted.push(&operands[0].ty),
            Form::Quantified(_, declarations, _) => self.add_declarations(model, declarations),
            _ => {}
        }
    }
}
