//! The readings of a name, and of the joins, calls and macro uses made with it.
//!
//! `x.f` and `f[x]` each offer both a call and a join, so a reading that does not fit is kept,
//! with the error type, until it is known that no other does.
//!
//! Invariant: a variable hides everything, and a macro hides all but variables.

use super::checker::{Binding, Checker};
use super::draft::{Draft, Shape, Sketch};
use super::names::Item;
use super::overloads::{Narrowing, Neighbour};
use crate::alloy::model::*;
use crate::alloy::syntax::{ast, is_alloy6_only};
use crate::source::{Diagnostic, Span};
use rustc_hash::FxHashSet;
use smallvec::{SmallVec, smallvec};
use std::sync::Arc;

const MAX_MACRO_DEPTH: usize = 20;

fn choice(model: &Model, name: &str, written: Span, mut readings: Vec<Draft>, span: Span) -> Draft {
    if readings.len() == 1 {
        return readings.remove(0);
    }
    let ty = model.lattice.union(readings.iter().map(|reading| &reading.ty));
    Sketch::new(Shape::Choice(ast::Name { text: name.to_owned(), span: written }, readings), ty, span, 0)
}

/// The name that a neighbour of this expression is joined to.
fn name_beside(syntax: &ast::Expr) -> Option<&str> {
    match &syntax.kind {
        ast::Kind::Name(name) | ast::Kind::WholeField(name) => Some(name),
        ast::Kind::Apply(Op::Prime | Op::Closure | Op::ReflexiveClosure, operands) => name_beside(&operands[0]),
        _ => None,
    }
}

/// Whether the fields of `owner` are those of `sig` too.
fn inherits(model: &Model, sig: SigId, owner: SigId) -> bool {
    let mut pending: SmallVec<[SigId; 4]> = smallvec![sig];
    let mut seen = FxHashSet::default();
    while let Some(sig) = pending.pop() {
        match &model[sig].kind {
            _ if model.lattice.extends(sig, owner) => return true,
            Kind::Subset(parents) | Kind::Union(parents) if seen.insert(sig) => pending.extend_from_slice(parents),
            _ => {}
        }
    }
    false
}

impl Checker<'_> {
    pub fn name(&mut self, name: &str, whole: bool, neighbour: Option<Neighbour>, span: Span) -> Draft {
        let likely = self.likely_meanings(name, whole, neighbour);
        self.trace_name(name, whole, likely.as_deref(), span);
        let model = self.model;
        let leaf = |form: Form, ty: &Type| Sketch::done(Node::new(form, ty.clone(), span));
        if let Some(binding) = self.scope.iter_mut().rev().find(|binding| binding.name == name).filter(|_| !whole) {
            binding.is_used = true;
            return match &binding.value.shape {
                Shape::Done(node) if let Form::Variable(local) = &node.form => {
                    leaf(Form::Variable(local.clone()), &local.ty)
                }
                _ => binding.value.clone(),
            };
        }
        let constant = match name {
            "iden" => Some(Op::Identity),
            "fun/next" => Some(Op::Successor),
            "fun/max" => Some(Op::LargestInteger),
            "fun/min" => Some(Op::SmallestInteger),
            _ => None,
        };
        if let Some(op) = constant {
            return leaf(Form::Apply(op, Vec::new()), &model.lattice.result(op, &[]));
        }
        if let Some(index) = SigId::BUILT_IN.iter().position(|&built_in| built_in == name) {
            return leaf(Form::Sig(SigId(index as u32)), &model.sigs[index].ty);
        }

        let items = likely.unwrap_or_else(|| model.names.look_up(self.module, name));
        if let Some(index) =
            items.iter().find_map(|item| if let Item::Macro(index) = item { Some(*index) } else { None })
        {
            return self.use_macro(index, Vec::new(), span);
        }
        let mut readings = Vec::new();
        let mut out_of_reach = None;
        for &item in &items {
            match item {
                Item::Sig(sig) => readings.push(leaf(Form::Sig(sig), &model[sig].ty)),
                Item::Field(field) => match self.field_reading(field, whole, span) {
                    Some(reading) => readings.push(reading),
                    None => {
                        out_of_reach =
                            Some("a field's bound can use only earlier fields of its signature and its parents")
                    }
                },
                Item::Function(function) if !model[function].has_header => {
                    out_of_reach = Some(
                        "a bound can call a function only in a later function's header, or in a field defined with `=`",
                    );
                }
                Item::Function(function) => self.function_readings(function, whole, span, &mut readings),
                Item::Assertion(_) => {
                    out_of_reach = Some("an assertion can only be checked; make it a predicate to use it")
                }
                Item::Macro(_) => {}
            }
        }
        match (readings.is_empty(), out_of_reach) {
            (false, _) => choice(model, name, span, readings, span),
            (true, Some(cause)) => {
                self.fail(Diagnostic::error(format!("`{name}` cannot be used here")).at(span).help(cause))
            }
            (true, None) => self.unknown(name, span),
        }
    }

    /// For a name with very many meanings, those that can apply here.
    fn likely_meanings(
        &mut self,
        name: &str,
        whole: bool,
        neighbour: Option<Neighbour>,
    ) -> Option<SmallVec<[Item; 4]>> {
        let overloads = &self.model.names.overloads;
        let can_narrow = match neighbour {
            Some(Neighbour::Left(ty) | Neighbour::Right(ty)) => ty.has_tuples(),
            None => !whole && overloads.are_fields_of_one_arity(name),
        };
        if !can_narrow || self.narrowing == Narrowing::Off {
            return None;
        }
        let this = self.enclosing.as_ref().map(|enclosing| Neighbour::Left(&enclosing.this.ty));
        let likely = overloads.beside(self.model, self.module, name, neighbour.into_iter().chain(this))?;
        self.narrowing = Narrowing::Used;
        Some(likely)
    }

    /// Drafts one side of a join, knowing the other.
    pub fn draft_beside(&mut self, neighbour: Option<Neighbour>, syntax: &ast::Expr) -> Draft {
        match &syntax.kind {
            ast::Kind::Name(name) => self.name(name, false, neighbour, syntax.span),
            ast::Kind::WholeField(name) => self.name(name, true, neighbour, syntax.span),
            ast::Kind::Apply(op @ (Op::Prime | Op::Closure | Op::ReflexiveClosure), operands) => {
                let operand = self.deeper(|this| this.draft_beside(neighbour, &operands[0]));
                self.apply(*op, vec![operand], syntax.span)
            }
            _ => self.draft(syntax),
        }
    }

    /// Drafts `target` and its arguments, starting with the side that can narrow the meanings of the other.
    fn draft_sides(&mut self, target: &ast::Expr, arguments: &[ast::Expr]) -> (Draft, SmallVec<[Draft; 2]>) {
        let overloads = &self.model.names.overloads;
        let is_indexed = |side| name_beside(side).is_some_and(|name| overloads.has(name));
        if let [argument] = arguments
            && is_indexed(argument)
            && !is_indexed(target)
        {
            let target = self.draft(target);
            // Anything but a settled relation may yet turn out to be a call.
            let neighbour = matches!(target.shape, Shape::Done(_)).then_some(Neighbour::Right(&target.ty));
            let argument = self.draft_beside(neighbour, argument);
            return (target, smallvec![argument]);
        }
        let arguments: SmallVec<[Draft; 2]> = arguments.iter().map(|argument| self.draft(argument)).collect();
        let neighbour = arguments.first().map(|first| Neighbour::Left(&first.ty));
        (self.draft_beside(neighbour, target), arguments)
    }

    fn unknown(&mut self, name: &str, span: Span) -> Draft {
        let names = &self.model.names;
        let unprimed = name.trim_end_matches(['\'', '‘', '’']);
        self.uses_alloy6 |=
            is_alloy6_only(name) || unprimed != name && !names.look_up(self.module, unprimed).is_empty();
        if name == "this" {
            let error = Diagnostic::error("`this` has no meaning here").at(span);
            return self
                .fail(error.help("it names the atom in a signature's fact or field, or the receiver of `pred S.p`"));
        }
        let locals: Vec<&str> = self.scope.iter().map(|binding| &*binding.name).collect();
        let mut error = names.unknown(self.module, "name", name, span, &locals);
        if error.help.is_none() && self.enclosing.as_ref().is_some_and(|enclosing| enclosing.in_field_bound) {
            error = error.help("a field's bound can use only fields that are declared before it");
        }
        self.fail(error)
    }

    fn this(&self, span: Span) -> Option<Draft> {
        let this = &self.enclosing.as_ref()?.this;
        Some(Sketch::done(Node::new(Form::Variable(this.clone()), this.ty.clone(), span)))
    }

    fn field_reading(&mut self, id: FieldId, whole: bool, span: Span) -> Option<Draft> {
        let field = &self.model[id];
        if field.ty.is_error() {
            return Some(Sketch::error(span));
        }
        let relation = |penalty| {
            Sketch::new(
                Shape::Done(Node::new(Form::Field(id), field.ty.clone(), span)),
                field.ty.clone(),
                span,
                penalty,
            )
        };
        match &self.enclosing {
            None => Some(relation(0)),
            Some(enclosing) if !inherits(self.model, enclosing.sig, field.owner) => {
                (!enclosing.in_field_bound).then(|| relation(1))
            }
            Some(_) if whole => Some(relation(0)),
            Some(_) => Some(self.join(&self.this(span)?, &relation(0), span)),
        }
    }

    fn function_readings(&mut self, id: FunctionId, whole: bool, span: Span, readings: &mut Vec<Draft>) {
        let first = self.model[id].variables().next();
        if let (Some(first), Some(this)) = (first, self.this(span))
            && !whole
            && self.model.lattice.overlap(&first.ty, &this.ty)
        {
            let this = Sketch::new(Shape::Apply(Op::Union, vec![this.clone()]), this.ty.clone(), span, 1);
            readings.push(self.call(id, vec![this], span));
        }
        readings.push(self.call(id, Vec::new(), span));
    }

    fn call(&self, id: FunctionId, arguments: Vec<Draft>, span: Span) -> Draft {
        let (function, lattice) = (&self.model[id], &self.model.lattice);
        if function.variables().any(|variable| variable.ty.is_error())
            || function.result.as_ref().is_some_and(|r| r.ty.is_error())
        {
            return Sketch::error(span);
        }
        let fits =
            function.variables().zip(&arguments).all(|(parameter, argument)| accepts(lattice, parameter, argument));
        if !fits || arguments.len() < function.variables().count() {
            return Sketch::new(Shape::BadCall(id, arguments), Type::default(), span, 0);
        }
        let types: Vec<&Type> = arguments.iter().map(|argument| &argument.ty).collect();
        let ty = result_type(self.model, id, &types);
        Sketch::new(Shape::Call(id, arguments), ty, span, 0)
    }

    fn join(&self, left: &Draft, right: &Draft, span: Span) -> Draft {
        let ty = self.model.lattice.join(&left.ty, &right.ty);
        let shape = if ty.is_error() {
            Shape::BadJoin(left.clone(), right.clone())
        } else {
            Shape::Apply(Op::Join, vec![left.clone(), right.clone()])
        };
        Sketch::new(shape, ty, span, 0)
    }

    /// `target[arguments]`, or `argument.target`.
    pub fn applied(&mut self, target: &ast::Expr, arguments: &[ast::Expr], span: Span) -> Draft {
        let (callee, receiver) = match &target.kind {
            ast::Kind::Apply(Op::Join, sides) if target.span.start == span.start => (&sides[1], Some(&sides[0])),
            _ => (target, None),
        };
        if let Some(op) = self.built_in_call(callee).filter(|&op| op != Op::Total || receiver.is_none()) {
            let operands: Vec<Draft> =
                receiver.into_iter().chain(arguments).map(|argument| self.draft(argument)).collect();
            let needed = match op {
                Op::Disjoint => operands.len().max(1),
                Op::TotalOrder => 3,
                Op::SameSize => 2,
                _ => 1,
            };
            if operands.len() != needed {
                return self.fail(
                    Diagnostic::error(format!("this takes {needed} argument(s), and is given {}", operands.len()))
                        .at(span),
                );
            }
            return self.apply(op, operands, span);
        }
        let (mut result, arguments) = self.draft_sides(target, arguments);
        for argument in arguments {
            self.trace_receiver(target, &argument.ty);
            result = self.give(argument, result, span);
        }
        result
    }

    fn built_in_call(&self, callee: &ast::Expr) -> Option<Op> {
        let ast::Kind::Name(name) = &callee.kind else { return None };
        match (&**name, self.model.names[self.module].is_bundled) {
            ("sum" | "int", _) => Some(Op::Total),
            ("disj" | "disjoint", _) if self.model.names.look_up(self.module, name).is_empty() => Some(Op::Disjoint),
            ("pred/totalOrder", _) => Some(Op::TotalOrder),
            ("fun/largest", true) => Some(Op::Largest),
            ("fun/smallest", true) => Some(Op::Smallest),
            ("fun/sameSize", true) => Some(Op::SameSize),
            _ => None,
        }
    }

    /// Gives `target` one more argument.
    fn give(&mut self, argument: Draft, target: Draft, span: Span) -> Draft {
        if let Shape::Macro(index, earlier) = &target.shape {
            return self.use_macro(*index, earlier.iter().cloned().chain([argument]).collect(), span);
        }
        let argument = self.expect_set(argument, false);
        let is_integer = argument.ty.products.iter().any(|product| product.len() == 1 && self.is_numeric(product[0]));
        match &target.shape {
            _ if argument.ty.is_error() => Sketch::error(span),
            Shape::Done(node) if is_integer && matches!(node.form, Form::Sig(SigId::INT)) => argument,
            Shape::Choice(name, readings) => choice(
                self.model,
                &name.text,
                name.span,
                readings.iter().map(|reading| self.extend(&argument, reading, span)).collect(),
                span,
            ),
            _ if target.is_bound => self.expect_set(target, false),
            _ => self.extend(&argument, &target, span),
        }
    }

    fn extend(&self, argument: &Draft, reading: &Draft, span: Span) -> Draft {
        match &reading.shape {
            Shape::BadCall(id, earlier) if earlier.len() < self.model[*id].variables().count() => {
                self.call(*id, earlier.iter().chain([argument]).cloned().collect(), span)
            }
            Shape::Error | Shape::BadCall(..) | Shape::BadJoin(..) => reading.clone(),
            _ if reading.ty.is_error() => Sketch::error(span),
            _ => self.join(argument, reading, span),
        }
    }

    fn use_macro(&mut self, index: usize, arguments: Vec<Draft>, span: Span) -> Draft {
        let (module, definition) = &self.model.names.macros[index];
        if arguments.len() < definition.parameters.len() {
            return Sketch::new(Shape::Macro(index, arguments), Type::default(), span, 0);
        }
        if self.macro_depth >= MAX_MACRO_DEPTH {
            let message =
                format!("the macro `{}` is still expanding after {MAX_MACRO_DEPTH} levels", definition.name.text);
            return self.fail(Diagnostic::error(message).at(span).help("a macro cannot use itself"));
        }
        let parameters = definition.parameters.iter().zip(arguments);
        let scope = parameters
            .map(|(name, value)| Binding { name: name.text.clone(), declaration: name.span, value, is_used: true })
            .collect();
        let outer = (
            std::mem::replace(&mut self.scope, scope),
            std::mem::replace(&mut self.module, *module),
            self.enclosing.take(),
        );
        let known = self.diagnostics.len();
        self.macro_depth += 1;
        let expansion = self.draft(&definition.body);
        self.macro_depth -= 1;
        (self.scope, self.module, self.enclosing) = outer;
        if self.macro_depth == 0 {
            self.diagnostics[known..]
                .iter_mut()
                .for_each(|error| error.labels.push((span, "in this use of a macro".to_owned())));
        }
        expansion
    }
}

pub fn accepts(lattice: &Lattice, parameter: &Local, argument: &Draft) -> bool {
    let is_blank = !argument.ty.has_tuples() || !parameter.ty.has_tuples();
    argument.ty.shares_arity(&parameter.ty) && (is_blank || lattice.overlap(&argument.ty, &parameter.ty))
}

/// The declared result, narrowed by the arguments where it mentions the parameters.
pub fn result_type(model: &Model, id: FunctionId, arguments: &[&Type]) -> Type {
    fn narrow(model: &Model, node: &Node, given: &[(&Arc<Local>, &Type)]) -> Type {
        let narrowed =
            |operands: &[Expr]| operands.iter().map(|operand| narrow(model, operand, given)).collect::<Vec<_>>();
        match &node.form {
            Form::Variable(local) => match given.iter().find(|(parameter, _)| Arc::ptr_eq(parameter, local)) {
                Some((_, ty)) => ty.with_arities_of(&local.ty),
                None => node.ty.clone(),
            },
            Form::Apply(op, operands) => model.lattice.result(*op, &narrowed(operands).iter().collect::<Vec<_>>()),
            Form::Call(id, operands) => result_type(model, *id, &narrowed(operands).iter().collect::<Vec<_>>()),
            _ => node.ty.clone(),
        }
    }
    let Some(result) = &model[id].result else { return Type::formula() };
    let given: Vec<_> = model[id].variables().zip(arguments.iter().copied()).collect();
    Some(narrow(model, result, &given)).filter(Type::is_relation).unwrap_or_else(|| result.ty.clone())
}
