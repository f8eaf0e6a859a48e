//! Reads a TLC config.
//!
//! Invariant: names are only collected here; the resolver says whether they mean anything.

use super::syntax::ast::Name;
use super::syntax::grammar::{Grammar, Rule, Wanted};
use super::syntax::lexer::{is_word_character, text_value, tokenize};
use super::syntax::token::{Kind, Token};
use crate::source::{Diagnostic, FileId, Span};
use chumsky::prelude::*;

#[derive(Debug, Default)]
pub struct Config {
    pub assignments: Vec<Assignment>,
    /// Each name that follows a keyword, in order.
    pub mentions: Vec<(Role, Name)>,
    pub checks_deadlock: Option<bool>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Role {
    Specification,
    Init,
    Next,
    Invariant,
    Property,
    Constraint,
    ActionConstraint,
    /// TLC merges the states that agree on it. Without it, every state that TLC visits is still visited.
    View,
    Symmetry,
    Alias,
    Reward,
    Postcondition,
    Periodic,
    Possible,
}

impl Role {
    pub fn keyword(self) -> &'static str {
        ROLES.iter().find(|entry| entry.1 == self).expect("each role has a keyword").0
    }
}

#[derive(Debug)]
pub struct Assignment {
    pub name: Name,
    /// The module in whose scope to find the name, if not the main one.
    pub module: Option<Name>,
    pub replacement: Replacement,
}

#[derive(Debug)]
pub enum Replacement {
    Value(Value, Span),
    Definition(Name),
}

#[derive(Debug)]
pub enum Value {
    Truth(bool),
    Integer(i64),
    Text(String),
    Model(String),
    Set(Vec<Value>),
}

#[rustfmt::skip]
const ROLES: &[(&str, Role)] = &[
    ("SPECIFICATION", Role::Specification), ("INIT", Role::Init), ("NEXT", Role::Next),
    ("INVARIANT", Role::Invariant), ("INVARIANTS", Role::Invariant),
    ("PROPERTY", Role::Property), ("PROPERTIES", Role::Property),
    ("CONSTRAINT", Role::Constraint), ("CONSTRAINTS", Role::Constraint),
    ("ACTION_CONSTRAINT", Role::ActionConstraint), ("ACTION_CONSTRAINTS", Role::ActionConstraint),
    ("VIEW", Role::View), ("SYMMETRY", Role::Symmetry), ("ALIAS", Role::Alias), ("_RL_REWARD", Role::Reward),
    ("POSTCONDITION", Role::Postcondition), ("POSTCONDITIONS", Role::Postcondition),
    ("_PERIODIC", Role::Periodic), ("_POSSIBLE", Role::Possible),
];
const CHECK_DEADLOCK: &str = "CHECK_DEADLOCK";

pub fn keywords() -> impl Iterator<Item = &'static str> {
    ROLES.iter().map(|entry| entry.0).chain(["CONSTANT", "CONSTANTS", CHECK_DEADLOCK])
}

enum Section {
    Constants(Vec<Assignment>),
    Names(Role, Vec<Name>),
    Deadlock(bool),
}

impl Value {
    /// The strings and model values in it, as written.
    pub fn atoms(&self) -> Vec<&Value> {
        match self {
            Value::Set(members) => members.iter().flat_map(Value::atoms).collect(),
            Value::Text(_) | Value::Model(_) => vec![self],
            Value::Truth(_) | Value::Integer(_) => Vec::new(),
        }
    }
}

impl Config {
    pub fn atoms(&self) -> impl Iterator<Item = &Value> {
        self.assignments.iter().flat_map(|assignment| match &assignment.replacement {
            Replacement::Value(value, _) => value.atoms(),
            Replacement::Definition(_) => Vec::new(),
        })
    }
}

pub fn parse_config(file: FileId, text: &str) -> Result<Config, Diagnostic> {
    let tokens = tokenize(file, text, 0);
    let grammar = Grammar::new(text, &tokens);
    let sections = grammar.run(section(&grammar).repeated().collect::<Vec<_>>().boxed());
    let sections = sections.map_err(|error| {
        let found = error.span().map_or("", |span| &text[span.range()]);
        if found.len() > 2 { error.suggest(found, keywords()) } else { error }
    })?;
    let mut config = Config::default();
    for section in sections {
        match section {
            Section::Constants(assignments) => config.assignments.extend(assignments),
            Section::Names(role, names) => config.mentions.extend(names.into_iter().map(|name| (role, name))),
            Section::Deadlock(checks) => config.checks_deadlock = Some(checks),
        }
    }
    Ok(config)
}

fn section<'a>(grammar: &'a Grammar<'a>) -> Rule<'a, Section> {
    let role = grammar.pick(None, |token, _| ROLES.iter().find(|entry| entry.0 == grammar.text(token)));
    let deadlock = grammar.pick(None, |token, _| (grammar.text(token) == CHECK_DEADLOCK).then_some(()));
    let assignments = assignment(grammar).repeated().collect();
    choice((
        grammar.token(Kind::Constant).ignore_then(assignments).map(Section::Constants),
        role.then(name(grammar).repeated().collect()).map(|(entry, names)| Section::Names(entry.1, names)),
        deadlock.ignore_then(truth(grammar).or(grammar.missing("`TRUE` or `FALSE`"))).map(Section::Deadlock),
        grammar.missing("a keyword such as `CONSTANT`, `SPECIFICATION` or `INVARIANT`"),
    ))
    .boxed()
}

/// The keywords of TLA+ are names here.
fn name<'a>(grammar: &'a Grammar<'a>) -> Rule<'a, Name> {
    let is_name = |token: Token| {
        let text = grammar.text(token);
        !matches!(token.kind, Kind::Number | Kind::End)
            && text.chars().all(is_word_character)
            && keywords().all(|keyword| keyword != text)
    };
    let word =
        grammar.pick(Some(Wanted::Token(Kind::Name)), move |token, _| is_name(token).then(|| grammar.name_of(token)));
    let further = grammar.sequel(|kind| kind == Kind::Bang).ignore_then(word.clone()).repeated();
    let join =
        |outer: Name, inner: Name| Name { text: outer.text + "!" + &inner.text, span: outer.span.to(inner.span) };
    word.foldl(further, join).boxed()
}

fn truth<'a>(grammar: &'a Grammar<'a>) -> Rule<'a, bool> {
    grammar
        .pick(None, |token, _| ["FALSE", "TRUE"].iter().position(|word| *word == grammar.text(token)).map(|at| at == 1))
}

fn assignment<'a>(grammar: &'a Grammar<'a>) -> Rule<'a, Assignment> {
    let module = name(grammar).delimited_by(grammar.token(Kind::OpenSquare), grammar.token(Kind::CloseSquare)).or_not();
    let value = value(grammar).map_with(|value, extra| Replacement::Value(value, grammar.span(extra.span())));
    let operator = name(grammar).or(grammar.symbol(|_| true));
    let right_side = choice((
        grammar.symbol(|symbol| symbol.name == "=").ignore_then(module.clone().then(value)),
        grammar.token(Kind::Gets).ignore_then(module.then(operator.clone().map(Replacement::Definition))),
        grammar.missing("`=` or `<-`"),
    ));
    operator.then(right_side).map(|(name, (module, replacement))| Assignment { name, module, replacement }).boxed()
}

fn value<'a>(grammar: &'a Grammar<'a>) -> Rule<'a, Value> {
    let value = recursive(|value| {
        let number = grammar.token(Kind::Number).map(|token| grammar.number(token));
        let negative = grammar.symbol(|symbol| symbol.name == "-").ignore_then(number.clone()).map(|number| -number);
        let close = grammar.token(Kind::CloseCurly);
        let members = close.clone().map(|_| Vec::new()).or(grammar.list(value.boxed()).then_ignore(close));
        let value = choice((
            number.or(negative).map(Value::Integer),
            truth(grammar).map(Value::Truth),
            name(grammar).map(|name| Value::Model(name.text)),
            grammar.token(Kind::Text).map(|token| Value::Text(text_value(grammar.text(token)))),
            grammar.token(Kind::OpenCurly).ignore_then(members).map(Value::Set),
            grammar.missing("a number, a string, a model value or a set"),
        ));
        grammar.nested(value.boxed())
    });
    value.boxed()
}
