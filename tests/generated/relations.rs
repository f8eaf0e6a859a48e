//! Draws relations of a wanted shape, and numbers.
//!
//! Invariant: a relation's type overlaps the wanted columns or is empty, so it is a valid argument for them.

use crate::syntax::{Column, Sig, Term, infix, name, prefix};
use crate::terms::{Terms, one_in, pick};

impl<'a> Terms<'a> {
    pub fn relation(&mut self, columns: &[Column], depth: u32) -> Term {
        let Some(below) = depth.checked_sub(1) else { return self.leaf(columns) };
        let (first, last) = (columns[0], columns[columns.len() - 1]);
        match (self.rng.u32(..24), columns) {
            (0..5, _) => {
                let operator = pick(self.rng, &["+", "+", "-", "-", "&", "++"]);
                infix(self.relation(columns, below), operator, self.relation(columns, below))
            }
            (5..10, [_] | [_, _]) => self.join(columns, below),
            (23, _) => {
                let other: Vec<Column> = columns.iter().map(|_| self.column()).collect();
                infix(self.anchored(columns), pick(self.rng, &["+", "++", "-"]), self.relation(&other, below))
            }
            (10, _) => infix(self.relation(&[first], below), "<:", self.relation(columns, below)),
            (11, _) => infix(self.relation(columns, below), ":>", self.relation(&[last], below)),
            (12, _) => {
                let condition = self.formula(below.min(1)).into();
                Term::Conditional(condition, self.relation(columns, below).into(), self.relation(columns, below).into())
            }
            (13, [_] | [_, _]) => {
                let (declarations, body) = self.binding(columns, |terms| terms.formula(below.min(1)));
                Term::Comprehension(declarations, body)
            }
            (14, _) => self.with_let(|terms| terms.relation(columns, below)),
            (15, _) => self.call(Some(columns)).unwrap_or_else(|| self.leaf(columns)),
            (16 | 17, _) if self.model.is_temporal => Term::Prime(self.relation(columns, below).into()),
            (18 | 19, [Column::Int]) => self.number(depth),
            (20, [Column::Int]) => {
                Term::Arithmetic(pick(self.rng, &["max", "min", "nexts", "prevs"]), vec![self.relation(columns, below)])
            }
            (18 | 19, [_]) if let Some(sig) = self.ordered(Some(first)) => {
                let function = pick(self.rng, &["nexts", "prevs", "max", "min"]);
                Term::Order(sig.name.clone(), function, vec![self.members(sig, below)])
            }
            (21, [_]) => {
                let closure = prefix(pick(self.rng, &["^", "*"]), self.relation(&[first, first], below));
                infix(self.relation(columns, below), ".", closure)
            }
            (18, [_, _]) => prefix("~", self.relation(&[last, first], below)),
            (19 | 20, [_, _]) if first == last => {
                prefix(pick(self.rng, &["^", "^", "*"]), self.relation(columns, below))
            }
            (21 | 22, [_, _, ..]) => {
                let (left, right) = columns.split_at(self.rng.usize(1..columns.len()));
                infix(self.relation(left, below), "->", self.relation(right, below))
            }
            _ => self.leaf(columns),
        }
    }

    /// A relation whose type is never empty, so that it still overlaps `columns` beside a relation of another type.
    fn anchored(&mut self, columns: &[Column]) -> Term {
        infix(self.whole(columns), "-", self.relation(columns, 0))
    }

    pub fn whole(&self, columns: &[Column]) -> Term {
        let sets = columns.iter().map(|&column| name(self.model.column_name(column)));
        sets.reduce(|left, right| infix(left, "->", right)).expect("a relation has a column")
    }

    fn join(&mut self, columns: &[Column], depth: u32) -> Term {
        let (left, right) = columns.split_at(self.rng.usize(..=columns.len()));
        let field = &self.model.fields[self.rng.usize(..self.model.fields.len())].columns;
        let middle = [if left.is_empty() { field[0] } else { field[field.len() - 1] }];
        let (left, right) =
            (self.relation(&[left, &middle].concat(), depth), self.relation(&[&middle, right].concat(), depth));
        infix(left, if one_in(self.rng, 5) { "[]" } else { "." }, right)
    }

    fn leaf(&mut self, columns: &[Column]) -> Term {
        let variables = self.variables.iter().filter(|(_, shape)| shape == columns);
        let variables: Vec<Term> = variables.map(|(variable, _)| name(variable)).collect();
        if !variables.is_empty() && !one_in(self.rng, 3) {
            return pick(self.rng, &variables);
        }
        let mut choices = self.uses_of_fields(columns);
        match *columns {
            [_] if one_in(self.rng, 30) => return name(pick(self.rng, &["none", "univ"])),
            [Column::Int] => {
                choices.extend([self.literal(), self.literal(), name("Int")]);
                choices.extend(self.model.has_sequences().then(|| name("seq/Int")));
            }
            [Column::String] => choices.extend((0..self.model.texts).map(Term::Text).chain([name("String")])),
            [Column::Top(top)] => {
                choices.extend(self.model.sigs.iter().filter(|sig| sig.top == top).map(|sig| name(&sig.name)));
                if let Some(sig) = self.ordered(Some(columns[0])) {
                    choices.push(Term::Order(sig.name.clone(), pick(self.rng, &["first", "last"]), Vec::new()));
                }
            }
            [first, last] if first == last && one_in(self.rng, 8) => return name("iden"),
            [first, last]
                if first == last
                    && let Some(sig) = self.ordered(Some(first)) =>
            {
                choices.push(Term::Order(sig.name.clone(), pick(self.rng, &["next", "prev"]), Vec::new()));
            }
            _ => {}
        }
        self.rng.choice(choices).unwrap_or_else(|| infix(self.leaf(&columns[..1]), "->", self.leaf(&columns[1..])))
    }

    fn uses_of_fields(&mut self, columns: &[Column]) -> Vec<Term> {
        let mut uses = Vec::new();
        for field in &self.model.fields {
            let whole = name(&format!("{}{}", if self.this.is_some() { "@" } else { "" }, field.name));
            if field.columns == columns {
                uses.extend([whole.clone(), whole.clone()]);
            }
            if field.columns[1..] == *columns {
                let owners = self.variables.iter().filter(|(_, shape)| *shape == field.columns[..1]);
                let owners = owners.map(|(variable, _)| variable).chain([&self.model.sigs[field.owner].name]);
                uses.extend(owners.map(|owner| infix(name(owner), ".", whole.clone())));
                if self.this.is_some_and(|this| self.model.descends(this, field.owner)) {
                    uses.push(Term::Own(field.name.clone()));
                }
            }
            if let [rest @ .., last] = &field.columns[..]
                && rest == columns
            {
                uses.push(infix(whole, ".", name(self.model.column_name(*last))));
            }
        }
        uses
    }

    pub fn ordered(&mut self, within: Option<Column>) -> Option<&'a Sig> {
        let sigs = self.model.sigs.iter();
        let sigs = sigs.filter(|sig| sig.is_ordered && within.is_none_or(|column| column == Column::Top(sig.top)));
        self.rng.choice(sigs.collect::<Vec<_>>())
    }

    pub fn members(&mut self, sig: &Sig, depth: u32) -> Term {
        infix(self.relation(&[Column::Top(sig.top)], depth), "&", name(&sig.name))
    }

    fn literal(&mut self) -> Term {
        let far = if self.model.is_wide { 19 } else { 7 };
        Term::Literal(if one_in(self.rng, 5) { self.rng.i64(-far..=far) } else { self.rng.i64(-1..3) })
    }

    pub fn number(&mut self, depth: u32) -> Term {
        let below = depth.saturating_sub(1);
        match self.rng.u32(..if depth == 0 { 6 } else { 13 }) {
            0 | 1 => self.literal(),
            2 | 3 | 6 => {
                let columns = self.columns();
                prefix("#", self.relation(&columns, below))
            }
            4 | 5 => prefix("int", self.relation(&[Column::Int], below)),
            7 => {
                let columns = vec![self.column(); pick(self.rng, &[1, 1, 1, 2])];
                let (declarations, body) = self.binding(&columns, |terms| terms.number(below));
                Term::Quantified("sum", declarations, body)
            }
            8 if self.model.wraps => {
                infix(self.number(below), pick(self.rng, &["<<", ">>", ">>>"]), self.number(below))
            }
            // The distance is kept small, and `>>>` has no exact meaning for operands beyond the bitwidth.
            8 => {
                let distance = Term::Arithmetic("rem", vec![self.number(below), Term::Literal(6)]);
                let distance = if self.rng.bool() { distance } else { Term::Literal(self.rng.i64(-3..=5)) };
                infix(self.number(below), pick(self.rng, &["<<", ">>"]), distance)
            }
            _ => {
                let left = if one_in(self.rng, 3) { self.relation(&[Column::Int], below) } else { self.number(below) };
                let function = pick(self.rng, &["plus", "plus", "minus", "minus", "mul", "div", "rem"]);
                Term::Arithmetic(function, vec![left, self.number(below)])
            }
        }
    }
}
