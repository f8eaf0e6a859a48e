//! Draws formulas, definitions and commands for a model.
//!
//! Invariant: every term is well typed, and a variable ranges over sets only where a witness can stand for it.

use crate::models::arrow_end;
use crate::syntax::{Column, Command, Declaration, Definition, Model, Term, infix, name, prefix};
use fastrand::Rng;

pub fn pick<T: Clone>(rng: &mut Rng, choices: &[T]) -> T {
    choices[rng.usize(..choices.len())].clone()
}

pub fn one_in(rng: &mut Rng, odds: u32) -> bool {
    rng.u32(..odds) == 0
}

pub struct Terms<'a> {
    pub rng: &'a mut Rng,
    pub model: &'a Model,
    /// Named by position, so that a definition and its caller use the same names.
    pub variables: Vec<(String, Vec<Column>)>,
    /// The signature whose fact or field this is.
    pub this: Option<usize>,
}

impl<'a> Terms<'a> {
    pub fn new(rng: &'a mut Rng, model: &'a Model) -> Self {
        Terms { rng, model, variables: Vec::new(), this: None }
    }

    pub fn definition(mut self) -> Definition {
        let is_macro = self.rng.bool();
        for _ in 0..self.rng.usize(..3) {
            let columns = if is_macro && one_in(self.rng, 3) { Vec::new() } else { self.columns() };
            self.bind(columns);
        }
        let result = self.rng.bool().then(|| self.columns());
        let body = match &result {
            Some(columns) => self.relation(columns, 2),
            None => self.formula(2),
        };
        Definition { is_macro, parameters: self.variables, result, body }
    }

    pub fn sig_fact(mut self, sig: usize) -> Term {
        self.enter(sig);
        self.formula(1)
    }

    pub fn defined_value(mut self, owner: usize, columns: &[Column]) -> Term {
        self.enter(owner);
        // A field's type must not be empty. This part has the right type, and no tuple.
        let typed = infix(self.whole(columns), "-", self.whole(columns));
        infix(self.relation(columns, 2), "+", typed)
    }

    fn enter(&mut self, sig: usize) {
        self.this = Some(sig);
        self.variables.push(("this".to_owned(), vec![Column::Top(self.model.sigs[sig].top)]));
    }

    pub fn fact(mut self) -> Term {
        let fact = if self.rng.bool() { self.idiom() } else { self.formula(2) };
        if self.model.is_temporal && self.rng.bool() { prefix("always", fact) } else { fact }
    }

    /// `nests_sets` allows existentials over sets where the Alloy Analyzer refuses them.
    pub fn command(mut self, nests_sets: bool) -> Command {
        let is_check = one_in(self.rng, 3);
        let mut witnesses = Vec::new();
        if !is_check && one_in(self.rng, 3) {
            let sig = &self.model.sigs[self.rng.usize(..self.model.sigs.len())];
            let multiplicity = pick(self.rng, &["one", "one", "lone", "some", "set"]);
            let count = if multiplicity == "one" { self.rng.usize(1..=2) } else { 1 };
            let names = (0..count).map(|_| self.bind(vec![Column::Top(sig.top)])).collect();
            let bound = Term::Counted(multiplicity, name(&sig.name).into());
            witnesses.push(Declaration { is_disjoint: count > 1 && self.rng.bool(), names, bound });
        }
        let depth = self.rng.u32(1..=3);
        let required = |formula| if is_check { prefix("not", formula) } else { formula };
        let mut body =
            if one_in(self.rng, 4) { required(self.existential(3, nests_sets)) } else { self.formula(depth) };
        if one_in(self.rng, 3) {
            body = infix(required(self.idiom()), if is_check { "or" } else { "and" }, body);
        }
        if self.model.is_temporal && self.rng.bool() {
            body = infix(body, if is_check { "or" } else { "and" }, required(self.change()));
        }
        if one_in(self.rng, 3) {
            body = infix(body, if is_check { "or" } else { "and" }, self.formula(2));
        }
        Command { is_check, witnesses, body }
    }

    /// Asks that something changes. Without it most traces have one state.
    fn change(&mut self) -> Term {
        let sigs = self.model.sigs.iter().filter(|sig| sig.is_var).map(|sig| &sig.name);
        let fields = self.model.fields.iter().filter(|field| field.is_var).map(|field| &field.name);
        let relation = Term::Name(pick(self.rng, &sigs.chain(fields).cloned().collect::<Vec<_>>()));
        let changes = infix(Term::Prime(relation.clone().into()), "!=", relation);
        let changes = if self.rng.bool() { prefix("eventually", changes) } else { changes };
        prefix(pick(self.rng, &["always", "eventually", "after"]), changes)
    }

    pub fn column(&mut self) -> Column {
        let tops: Vec<usize> = self.model.tops().collect();
        match self.rng.u32(..8) {
            0 => Column::Int,
            1 | 2 if self.model.texts > 0 => Column::String,
            _ => Column::Top(pick(self.rng, &tops)),
        }
    }

    /// Mostly the shape of a field, so that terms speak of the instance.
    pub fn columns(&mut self) -> Vec<Column> {
        let field = &self.model.fields[self.rng.usize(..self.model.fields.len())].columns;
        match self.rng.u32(..8) {
            0..3 => field.clone(),
            3 | 4 => field[1..].to_vec(),
            5 => vec![self.column(), self.column()],
            _ => vec![self.column()],
        }
    }

    pub fn bind(&mut self, columns: Vec<Column>) -> String {
        let name = format!("x{}", self.variables.len());
        self.variables.push((name.clone(), columns));
        name
    }

    /// Declares one variable for each column, and draws a body in which they are visible.
    pub fn binding(
        &mut self,
        columns: &[Column],
        body: impl FnOnce(&mut Self) -> Term,
    ) -> (Vec<Declaration>, Box<Term>) {
        let outer = self.variables.len();
        let mut declarations = Vec::new();
        let may_share = !one_in(self.rng, 3);
        for group in columns.chunk_by(|left, right| may_share && left == right) {
            let depth = self.rng.u32(..2);
            let bound = self.relation(&group[..1], depth);
            let names = group.iter().map(|&column| self.bind(vec![column])).collect();
            declarations.push(Declaration { is_disjoint: group.len() > 1 && self.rng.bool(), names, bound });
        }
        let body = body(self);
        self.variables.truncate(outer);
        (declarations, body.into())
    }

    pub fn with_let(&mut self, body: impl FnOnce(&mut Self) -> Term) -> Term {
        let columns = self.columns();
        let value = self.relation(&columns, 1);
        let name = self.bind(columns);
        let body = body(self);
        self.variables.pop();
        Term::Let(name, value.into(), body.into())
    }

    pub fn call(&mut self, result: Option<&[Column]>) -> Option<Term> {
        let definitions = self.model.definitions.iter().enumerate();
        let fitting: Vec<_> = definitions.filter(|(_, definition)| definition.result.as_deref() == result).collect();
        let (index, definition) = self.rng.choice(fitting)?;
        let arguments = definition.parameters.iter();
        let arguments =
            arguments.map(|(_, columns)| if columns.is_empty() { self.formula(1) } else { self.relation(columns, 1) });
        Some(Term::Call(index, arguments.collect()))
    }

    pub fn formula(&mut self, depth: u32) -> Term {
        let Some(below) = depth.checked_sub(1) else { return self.comparison(1) };
        match self.rng.u32(..if self.model.is_temporal { 24 } else { 14 }) {
            0 => prefix("not", self.formula(below)),
            1..4 => infix(self.formula(below), pick(self.rng, &["and", "or", "implies", "iff"]), self.formula(below)),
            4..8 => {
                let mut columns = vec![self.column()];
                match self.rng.u32(..6) {
                    0 | 1 => columns.push(columns[0]),
                    2 => columns.push(self.column()),
                    _ => {}
                }
                let (declarations, body) = self.binding(&columns, |terms| terms.formula(below));
                Term::Quantified(
                    pick(self.rng, &["all", "all", "some", "some", "no", "one", "lone"]),
                    declarations,
                    body,
                )
            }
            8 => Term::Conditional(self.formula(0).into(), self.formula(below).into(), self.formula(below).into()),
            9 => self.with_let(|terms| terms.formula(below)),
            10 | 11 => self.call(None).unwrap_or_else(|| self.formula(below)),
            12..14 => self.comparison(depth.min(2) + 1),
            14..18 => prefix(pick(self.rng, &["always", "eventually", "after"]), self.formula(below)),
            18..21 => {
                let past = match pick(self.rng, &["before", "once", "historically", "since", "triggered"]) {
                    operator @ ("since" | "triggered") => infix(self.formula(below), operator, self.formula(0)),
                    operator => prefix(operator, self.formula(below)),
                };
                // In the first state there is no past to speak of.
                prefix(pick(self.rng, &["always", "eventually", "after"]), past)
            }
            21 => prefix(pick(self.rng, &["before", "once", "historically"]), self.formula(below)),
            _ => {
                let operator = pick(self.rng, &["until", "until", "releases", "releases", "since", "triggered", ";"]);
                infix(self.formula(below), operator, self.formula(below))
            }
        }
    }

    fn comparison(&mut self, depth: u32) -> Term {
        let parameter = self.rng.choice(&self.variables).filter(|(_, columns)| columns.is_empty());
        if let Some((formula, _)) = parameter {
            return name(formula);
        }
        if self.model.has_sequences() && one_in(self.rng, 3) {
            return self.about_sequences();
        }
        let columns = self.columns();
        match self.rng.u32(..12) {
            0..3 => prefix(pick(self.rng, &["some", "no", "one", "lone"]), self.relation(&columns, depth)),
            3..6 => {
                let operator = pick(self.rng, &["<", ">", "=<", ">=", "=", "!=", "!<", "!>="]);
                infix(self.number(depth), operator, self.number(depth - 1))
            }
            6 if columns.len() > 1 => infix(self.relation(&columns, depth - 1), "in", self.arrow(&columns)),
            7 if let Some(sig) = self.ordered(None) => {
                let arguments = vec![self.members(sig, depth - 1), self.members(sig, depth - 1)];
                Term::Order(sig.name.clone(), pick(self.rng, &["lt", "gt", "lte", "gte"]), arguments)
            }
            _ => {
                let operator = pick(self.rng, &["in", "in", "=", "=", "!=", "!in"]);
                infix(self.relation(&columns, depth), operator, self.relation(&columns, depth - 1))
            }
        }
    }

    fn arrow(&mut self, columns: &[Column]) -> Term {
        if columns.len() == 1 {
            return self.relation(columns, 0);
        }
        let (left, right) = columns.split_at(self.rng.usize(1..columns.len()));
        Term::Arrow(self.arrow(left).into(), arrow_end(self.rng), arrow_end(self.rng), self.arrow(right).into())
    }
}
