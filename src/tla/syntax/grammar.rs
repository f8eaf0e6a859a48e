//! What the rules of a grammar share: the tokens, the smallest rules, and the account of what went wrong.
//!
//! Invariant: no expression is tried twice at one place, so parsing takes linear time even when it fails.

use super::ast::{Expr, Name, Shape};
use super::operators::Symbol;
use super::token::{Kind, Token};
use super::{MAX_NESTING, too_deep};
use crate::checkpoint::checkpoint;
use crate::source::{Diagnostic, Span};
use chumsky::error::Cheap;
use chumsky::prelude::*;
use itertools::Itertools;
use std::cell::{Cell, RefCell};

#[derive(Clone, Copy, Default)]
pub struct Nesting {
    /// The column of the innermost bullet. An item ends before a token that is not to the right of it.
    pub fence: u32,
    pub depth: u32,
}

pub type Extra = extra::Full<Cheap, (), Nesting>;
pub type Rule<'a, T> = Boxed<'a, 'a, &'a [Token], T, Extra>;

#[derive(Clone, Copy)]
pub enum Wanted {
    Token(Kind),
    Phrase(&'static str),
}

pub struct Grammar<'a> {
    text: &'a str,
    tokens: &'a [Token],
    /// The last token that a rule refused, and what would have done in its place.
    furthest: RefCell<(usize, Vec<Wanted>)>,
    /// The first token at which no expression has been tried.
    untried: Cell<usize>,
    /// The earliest error in text that fits the grammar.
    complaint: RefCell<Option<Diagnostic>>,
}

impl<'a> Grammar<'a> {
    pub fn new(text: &'a str, tokens: &'a [Token]) -> Self {
        Grammar { text, tokens, furthest: RefCell::default(), untried: Cell::new(0), complaint: RefCell::default() }
    }

    pub fn run<T: 'a>(&'a self, rule: Rule<'a, T>) -> Result<T, Diagnostic> {
        let parsed = rule.then_ignore(self.token(Kind::End)).parse(self.tokens).into_output();
        match (parsed, self.complaint.take()) {
            (_, Some(complaint)) => Err(complaint),
            (Some(tree), None) => Ok(tree),
            (None, None) => Err(self.unexpected()),
        }
    }

    fn unexpected(&self) -> Diagnostic {
        let (at, wanted) = self.furthest.take();
        let token = self.tokens[at];
        let describe = |wanted: &Wanted| match wanted {
            Wanted::Token(kind) => kind.description(),
            Wanted::Phrase(phrase) => (*phrase).to_owned(),
        };
        let phrases = wanted.iter().filter(|wanted| matches!(wanted, Wanted::Phrase(_))).map(describe).collect_vec();
        let choices = if phrases.is_empty() { wanted.iter().map(describe).collect() } else { phrases };
        let expected = match choices.into_iter().unique().collect_vec().split_last() {
            Some((only, [])) => format!("expected {only}"),
            Some((last, others)) => format!("expected {} or {last}", others.join(", ")),
            None => "this cannot stand here".to_owned(),
        };
        let error = match token.kind {
            Kind::Invalid(cause) => return Diagnostic::error(cause).at(token.span),
            Kind::End => Diagnostic::error("the text ends too early"),
            _ => Diagnostic::error(format!("unexpected `{}`", self.text(token))),
        };
        let wants = |kind| wanted.iter().any(|wanted| matches!(wanted, Wanted::Token(other) if *other == kind));
        let error = error.label(token.span, expected);
        match token.kind {
            kind if kind.is("=") && wants(Kind::Defines) => error.help("a definition is written with `==`"),
            Kind::End if wants(Kind::Footer) => error.help("a module ends with a line of `====`"),
            _ => error,
        }
    }

    pub fn complain(&self, error: Diagnostic) {
        let mut complaint = self.complaint.borrow_mut();
        if complaint.as_ref().is_none_or(|earlier| error.span() < earlier.span()) {
            *complaint = Some(error);
        }
    }

    fn refuse(&self, at: usize, wanted: Option<Wanted>) {
        let furthest = &mut *self.furthest.borrow_mut();
        if at > furthest.0 {
            furthest.0 = at;
            furthest.1.clear();
        }
        if at == furthest.0 {
            furthest.1.extend(wanted);
        }
    }

    pub fn text(&self, token: Token) -> &'a str {
        &self.text[token.span.range()]
    }

    /// The text under a range of tokens.
    pub fn span(&self, tokens: SimpleSpan) -> Span {
        self.tokens[tokens.start].span.to(self.tokens[tokens.end.max(tokens.start + 1) - 1].span)
    }

    /// A tree that is too deep is cut off, so that it can be dropped.
    pub fn node(&self, shape: Shape, span: Span) -> Expr {
        checkpoint();
        let depth = shape.depth();
        if depth > MAX_NESTING {
            self.complain(too_deep(span));
            return Expr { shape: Shape::Number(0), span, depth: 1 };
        }
        Expr { shape, span, depth }
    }

    pub fn located(&'a self, rule: impl Parser<'a, &'a [Token], Shape, Extra> + 'a) -> Rule<'a, Expr> {
        rule.map_with(|shape, extra| self.node(shape, self.span(extra.span()))).boxed()
    }

    pub fn pick<T: 'a>(
        &'a self,
        wanted: Option<Wanted>,
        accept: impl Fn(Token, Nesting) -> Option<T> + 'a,
    ) -> Rule<'a, T> {
        let picked = chumsky::primitive::select::<_, &'a [Token], T, Extra>(move |token, extra| {
            let picked = accept(token, *extra.ctx());
            if picked.is_none() {
                self.refuse(extra.span().end - 1, wanted);
            }
            picked
        });
        picked.boxed()
    }

    pub fn token(&'a self, kind: Kind) -> Rule<'a, Token> {
        self.pick(Some(Wanted::Token(kind)), move |token, _| (token.kind == kind).then_some(token))
    }

    /// A token that would continue an expression, unless a bullet has ended it. Messages do not offer these.
    pub fn sequel(&'a self, accept: impl Fn(Kind) -> bool + 'a) -> Rule<'a, Token> {
        self.pick(None, move |token, nesting| (accept(token.kind) && token.column > nesting.fence).then_some(token))
    }

    /// Always fails. As a last alternative, it sums up the others in a message.
    pub fn missing<T: 'a>(&'a self, phrase: &'static str) -> Rule<'a, T> {
        self.pick(Some(Wanted::Phrase(phrase)), |_, _| None)
    }

    pub fn name_of(&self, token: Token) -> Name {
        let text = match (token.kind, self.text(token)) {
            (Kind::Symbol(symbol), _) => symbol.name,
            (_, "ℕ") => "Nat",
            (_, "ℤ") => "Int",
            (_, "ℝ") => "Real",
            (_, text) => text,
        };
        Name { text: text.to_owned(), span: token.span }
    }

    pub fn name(&'a self) -> Rule<'a, Name> {
        self.token(Kind::Name).map(|token| self.name_of(token)).boxed()
    }

    pub fn symbol(&'a self, accept: fn(&Symbol) -> bool) -> Rule<'a, Name> {
        self.pick(None, move |token, _| token.kind.symbol().is_some_and(accept).then(|| self.name_of(token)))
    }

    /// One or more, with commas between.
    pub fn list<T: 'a>(&'a self, item: Rule<'a, T>) -> Rule<'a, Vec<T>> {
        item.separated_by(self.token(Kind::Comma)).at_least(1).collect().boxed()
    }

    /// A list in parentheses, or nothing.
    pub fn arguments<T: 'a>(&'a self, item: Rule<'a, T>) -> Rule<'a, Vec<T>> {
        let open = self.sequel(|kind| kind == Kind::OpenRound);
        self.list(item).delimited_by(open, self.token(Kind::CloseRound)).or_not().map(Option::unwrap_or_default).boxed()
    }

    /// Every cycle in the grammar of expressions passes through this.
    pub fn nested<T: 'a>(&'a self, rule: Rule<'a, T>) -> Rule<'a, T> {
        let enter = custom::<_, &'a [Token], Nesting, Extra>(move |input| {
            let (nesting, here) = (*input.ctx(), input.cursor());
            let at = *here.inner();
            if nesting.depth >= MAX_NESTING {
                self.complain(too_deep(self.tokens[at].span));
            } else if at >= self.untried.get() {
                self.untried.set(at + 1);
                return Ok(Nesting { depth: nesting.depth + 1, ..nesting });
            }
            Err(Cheap::new(input.span_since(&here)))
        });
        enter.ignore_with_ctx(rule).boxed()
    }
}
