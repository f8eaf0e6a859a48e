//! The tree of a generated model. Operators and multiplicities are held as Alloy spells them.
//!
//! Invariant: a signature, field or definition mentions only those before it, and no two share a name.

pub type Word = &'static str;

/// A formula, a relation or a number.
#[derive(Clone)]
pub enum Term {
    /// A variable, a signature, a whole field, or a constant such as `univ`.
    Name(String),
    /// A field of `this`, in a signature's own block.
    Own(String),
    Literal(i64),
    /// The string literal of this index.
    Text(usize),
    Prefix(Word, Box<Term>),
    Infix(Box<Term>, Word, Box<Term>),
    Prime(Box<Term>),
    Conditional(Box<Term>, Box<Term>, Box<Term>),
    /// `all`, `some`, `no`, `one`, `lone` or `sum`.
    Quantified(Word, Vec<Declaration>, Box<Term>),
    Comprehension(Vec<Declaration>, Box<Term>),
    Let(String, Box<Term>, Box<Term>),
    /// Calls the definition of this index.
    Call(usize, Vec<Term>),
    /// Calls a function of `util/integer`.
    Arithmetic(Word, Vec<Term>),
    /// Calls into the ordering of the named signature.
    Order(String, Word, Vec<Term>),
    /// Calls into `util/sequniv`. The first argument is a sequence.
    Sequence(Word, Vec<Term>),
    /// `left m -> n right`, only as a bound.
    Arrow(Box<Term>, Word, Word, Box<Term>),
    /// `lone set` or `seq set`, only as a bound.
    Counted(Word, Box<Term>),
}

pub fn name(text: &str) -> Term {
    Term::Name(text.to_owned())
}

pub fn prefix(operator: Word, operand: Term) -> Term {
    Term::Prefix(operator, operand.into())
}

pub fn infix(left: Term, operator: Word, right: Term) -> Term {
    Term::Infix(left.into(), operator, right.into())
}

/// Its variables range over single atoms, unless the bound is `Counted`.
#[derive(Clone)]
pub struct Declaration {
    pub is_disjoint: bool,
    pub names: Vec<String>,
    pub bound: Term,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Column {
    /// The atoms of the top-level signature of this index.
    Top(usize),
    Int,
    String,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Place {
    Top,
    Extends(usize),
    In(usize),
}

pub struct Sig {
    pub name: String,
    pub place: Place,
    pub top: usize,
    /// `set` where none is written.
    pub multiplicity: Word,
    pub is_abstract: bool,
    pub is_var: bool,
    pub is_ordered: bool,
    /// True of the enum and of its members.
    pub is_enum: bool,
    pub fact: Option<Term>,
}

pub struct Field {
    pub name: String,
    pub owner: usize,
    pub is_var: bool,
    /// Different owners have disjoint values.
    pub is_disjoint: bool,
    /// Whether the field equals its bound.
    pub is_defined: bool,
    pub bound: Term,
    /// The owner's column comes first.
    pub columns: Vec<Column>,
}

impl Field {
    pub fn is_sequence(&self) -> bool {
        matches!(self.bound, Term::Counted("seq", _))
    }
}

pub struct Definition {
    pub is_macro: bool,
    /// One with no columns is a formula, which only a macro can take.
    pub parameters: Vec<(String, Vec<Column>)>,
    /// `None` for a predicate.
    pub result: Option<Vec<Column>>,
    pub body: Term,
}

#[derive(Clone, Copy)]
pub struct Limit {
    pub atoms: usize,
    pub is_exact: bool,
}

#[derive(Clone)]
pub struct Scope {
    pub overall: usize,
    /// What is written for each signature.
    pub limits: Vec<Option<Limit>>,
    pub bitwidth: u32,
    pub is_bitwidth_written: bool,
    pub sequence_length: Option<usize>,
    /// Written if it is not 0. It leaves room for every literal, so a command's own add none.
    pub strings: usize,
    pub fewest_states: usize,
    pub most_states: usize,
}

pub struct Command {
    pub is_check: bool,
    /// The parameters of the predicate that is run.
    pub witnesses: Vec<Declaration>,
    pub body: Term,
}

#[derive(Default)]
pub struct Model {
    pub wraps: bool,
    pub is_temporal: bool,
    /// Has integer fields, and a bitwidth at which invar holds them as binary words.
    pub is_wide: bool,
    /// How many string literals there are to choose from.
    pub texts: usize,
    pub sigs: Vec<Sig>,
    pub fields: Vec<Field>,
    pub definitions: Vec<Definition>,
    pub facts: Vec<Term>,
}

impl Model {
    pub fn children(&self, parent: usize) -> impl Iterator<Item = usize> {
        (0..self.sigs.len()).filter(move |&sig| self.sigs[sig].place == Place::Extends(parent))
    }

    pub fn tops(&self) -> impl Iterator<Item = usize> {
        (0..self.sigs.len()).filter(|&sig| self.sigs[sig].place == Place::Top)
    }

    /// Whether `sig` is `ancestor`, or lies below it.
    pub fn descends(&self, sig: usize, ancestor: usize) -> bool {
        match self.sigs[sig].place {
            _ if sig == ancestor => true,
            Place::Top => false,
            Place::Extends(parent) | Place::In(parent) => self.descends(parent, ancestor),
        }
    }

    pub fn is_enum_member(&self, sig: usize) -> bool {
        self.sigs[sig].is_enum && self.sigs[sig].place != Place::Top
    }

    pub fn has_sequences(&self) -> bool {
        self.fields.iter().any(Field::is_sequence)
    }

    pub fn column_name(&self, column: Column) -> &str {
        match column {
            Column::Top(sig) => &self.sigs[sig].name,
            Column::Int => "Int",
            Column::String => "String",
        }
    }
}
