//! One Alloy file as a list of paragraphs, with the names that each declares and mentions.
//!
//! Invariant: the paragraphs hold every token of the file, once.

use crate::tokens::{Token, print, tokenize, with_depths};
use itertools::Itertools;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Kind {
    Header,
    Open,
    Sig,
    Enum,
    Function,
    Macro,
    Assertion,
    Fact,
    Command,
}

#[derive(Clone)]
pub struct Paragraph {
    pub kind: Kind,
    pub tokens: Vec<Token>,
    /// The index that a command had before any change.
    pub command_index: Option<usize>,
}

#[derive(Clone, Default)]
pub struct Module {
    pub paragraphs: Vec<Paragraph>,
}

const QUALIFIERS: &[&str] = &["abstract", "private", "var", "one", "lone", "some"];

/// After one of these, a `let` is part of an expression and starts no macro.
const OPERATOR_WORDS: &[&str] = &[
    "and",
    "or",
    "iff",
    "implies",
    "else",
    "not",
    "in",
    "no",
    "some",
    "lone",
    "one",
    "set",
    "always",
    "eventually",
    "after",
    "before",
    "once",
    "historically",
    "until",
    "releases",
    "since",
    "triggered",
];

impl Module {
    pub fn parse(text: &str) -> Module {
        let tokens = tokenize(text);
        let outermost = with_depths(&tokens).positions(|(_, depth)| depth == 0);
        let starts = outermost.filter_map(|at| paragraph_start(&tokens, at)).collect_vec();
        let ends = starts.iter().skip(1).map(|&(start, _)| start).chain([tokens.len()]);
        let mut command_indices = 0..;
        let paragraphs = starts.iter().zip(ends).map(|(&(start, kind), end)| {
            let command_index = if kind == Kind::Command { command_indices.next() } else { None };
            Paragraph { kind, tokens: tokens[start..end].to_vec(), command_index }
        });
        Module { paragraphs: paragraphs.collect() }
    }

    pub fn text(&self) -> String {
        self.paragraphs.iter().map(|paragraph| print(&paragraph.tokens) + "\n").collect()
    }

    pub fn of_kind(&self, kind: Kind) -> impl Iterator<Item = &Paragraph> {
        self.paragraphs.iter().filter(move |paragraph| paragraph.kind == kind)
    }

    pub fn tokens(&self) -> impl Iterator<Item = &Token> {
        self.paragraphs.iter().flat_map(|paragraph| &paragraph.tokens)
    }

    /// The path in the header, which says how deep the file lies.
    pub fn name(&self) -> &str {
        self.of_kind(Kind::Header).next().map_or("", Paragraph::path)
    }

    /// Whether some name is written as `alias/name`.
    pub fn qualifies_by(&self, alias: &str) -> bool {
        let prefix = format!("{alias}/");
        let bodies = self.paragraphs.iter().filter(|paragraph| paragraph.kind > Kind::Open);
        let mut tokens = bodies.flat_map(|paragraph| &paragraph.tokens);
        tokens.any(|token| token.text.starts_with(&prefix) && token.text != "seq/Int")
    }

    /// Whether the module uses an alias that several opens would like, and that only the first gets.
    pub fn uses_contested_alias(&self) -> bool {
        let unnamed = self.of_kind(Kind::Open).filter(|open| open.written_alias().is_none());
        let wanted = unnamed.map(Paragraph::alias).chain(self.of_kind(Kind::Enum).map(|_| "ordering"));
        wanted.duplicates().any(|alias| self.qualifies_by(alias))
    }
}

/// If the token at `at` is the keyword of a paragraph, where that paragraph starts.
fn paragraph_start(tokens: &[Token], at: usize) -> Option<(usize, Kind)> {
    let kind = match tokens[at].text.as_str() {
        "module" => Kind::Header,
        "open" => Kind::Open,
        "sig" => Kind::Sig,
        "enum" => Kind::Enum,
        "pred" | "fun" => Kind::Function,
        "let" => Kind::Macro,
        "assert" => Kind::Assertion,
        "fact" => Kind::Fact,
        "run" | "check" => Kind::Command,
        _ => return None,
    };
    let leading = |words| tokens[..at].iter().rev().take_while(|token| token.is_any(words)).count();
    let start = match kind {
        Kind::Sig => at - leading(QUALIFIERS),
        Kind::Command => at - 2 * leading(&[":"]),
        _ => at - leading(&["private"]),
    };
    let continues_previous = tokens[..start].last().is_some_and(|previous| match kind {
        Kind::Command => previous.is_any(&[">", "implies"]),
        Kind::Macro => previous.is_any(OPERATOR_WORDS) || previous.text.ends_with(|c| "=|&+-.<>!#~^*:;".contains(c)),
        _ => false,
    });
    (!continues_previous).then_some((start, kind))
}

impl Paragraph {
    /// The tokens after the keyword.
    fn rest(&self) -> &[Token] {
        &self.tokens[1 + self.tokens.iter().take_while(|token| token.is_any(QUALIFIERS)).count()..]
    }

    /// Of a header or an open.
    pub fn path(&self) -> &str {
        &self.rest()[0].text
    }

    fn written_alias(&self) -> Option<&str> {
        self.tokens.iter().skip_while(|token| token.text != "as").nth(1).map(|alias| alias.text.as_str())
    }

    pub fn alias(&self) -> &str {
        self.written_alias().unwrap_or_else(|| self.path().rsplit('/').next().expect("a path has a segment"))
    }

    pub fn words(&self) -> impl Iterator<Item = &str> {
        self.tokens.iter().flat_map(Token::words)
    }

    /// What it declares, fields aside. For a header, the parameters.
    pub fn names(&self) -> Vec<&str> {
        let until = |ends: &'static [&str]| self.rest().iter().take_while(move |token| !token.is_any(ends));
        let tokens = match self.kind {
            Kind::Header => self.tokens[2..].iter().filter(|token| token.text != "exactly").collect(),
            Kind::Sig => until(&["{", "extends", "in", "="]).collect(),
            Kind::Enum => self.rest().iter().collect(),
            Kind::Function => until(&["{", "[", "(", ":"]).filter(|token| token.is_name()).last().into_iter().collect(),
            Kind::Macro | Kind::Assertion => vec![&self.rest()[0]],
            Kind::Open | Kind::Fact | Kind::Command => Vec::new(),
        };
        tokens.into_iter().flat_map(Token::words).collect()
    }

    /// The fields of a signature, and perhaps some names that are none.
    pub fn fields(&self) -> Vec<&str> {
        let body = with_depths(&self.tokens).skip_while(|(token, _)| token.text != "{").skip(1);
        let tokens = body.take_while(|&(_, depth)| depth > 0).map(|(token, _)| token).collect_vec();
        let mut fields = Vec::new();
        let mut is_in_bound = false;
        for token in tokens.into_iter().filter(|_| self.kind == Kind::Sig) {
            is_in_bound = token.is_any(&[":", "="]) || is_in_bound && token.text != ",";
            if !is_in_bound && !token.is_any(&["var", "private", "disj"]) {
                fields.extend(token.words());
            }
        }
        fields
    }

    /// The signature that this one extends.
    pub fn parent(&self) -> Option<&str> {
        self.tokens.iter().skip_while(|token| token.text != "extends").nth(1)?.words().last()
    }
}
