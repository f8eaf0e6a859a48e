//! From the text of one module to its syntax tree.
//!
//! Invariant: spans index the text as given, Markdown included, and no tree is deeper than
//! [`MAX_NESTING`].

pub mod ast;
mod expression;
mod fault;
pub mod layout;
mod lexer;
mod markdown;
mod paragraph;
mod token;

pub use lexer::is_alloy6_only;

use crate::source::{Diagnostic, FileId, Span};
use chumsky::input::MappedInput;
use chumsky::prelude::*;
use fault::Fault;
use std::borrow::Cow;
use token::Token;

/// Later passes recurse on the tree. Flat conjunctions, disjunctions and unions count as one level.
pub const MAX_NESTING: u32 = 2000;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Dialect {
    Alloy6,
    /// Primes are part of names, and the temporal keywords are names.
    Alloy5,
}

type Tokens<'a> = MappedInput<'a, Token, SimpleSpan, &'a [(Token, SimpleSpan)]>;
type Rule<'a, T> = Boxed<'a, 'a, Tokens<'a>, T, extra::Err<Fault>>;

/// The text that tokens point into.
#[derive(Clone, Copy)]
struct Context<'a> {
    file: FileId,
    text: &'a str,
    /// The kinds of token that the text has. The grammar leaves out the operators that it lacks.
    present: u128,
}

impl Context<'_> {
    fn has(self, token: Token) -> bool {
        self.present >> token as u32 & 1 == 1
    }

    fn knowing(self, tokens: &[(Token, SimpleSpan)]) -> Self {
        Context { present: tokens.iter().fold(0, |present, &(token, _)| present | 1 << token as u32), ..self }
    }

    fn span(self, span: SimpleSpan) -> Span {
        Span::new(self.file, span.start..span.end.max(span.start))
    }
}

/// The blocks of an `.als` file that has front matter. With no blocks, its first line of dashes is a comment.
fn blocks_after_front_matter(text: &str) -> Vec<markdown::Block> {
    if text.starts_with("---\n") { markdown::blocks(text) } else { Vec::new() }
}

/// The text, with any prose blanked.
pub fn code(text: &str, is_markdown: bool) -> Cow<'_, str> {
    if is_markdown {
        return markdown::code_only(text, &markdown::blocks(text)).into();
    }
    let mut blocks = blocks_after_front_matter(text);
    if blocks.is_empty() {
        return text.into();
    }
    // This form is the Alloy Analyzer's own, and it skips an indented block.
    blocks.retain(|block| !block.is_indented);
    markdown::code_only(text, &blocks).into()
}

/// Tells of each block that [`code`] skips in an `.als` file. A command is never skipped, so one with any is an error.
pub fn skipped_blocks(file: FileId, text: &str) -> Vec<Diagnostic> {
    let skipped = blocks_after_front_matter(text).into_iter().filter(|block| block.is_indented);
    let tell = |block: markdown::Block| {
        let code: String = block.pieces.iter().map(|piece| &text[piece.clone()]).collect();
        let severity = if layout::has_command(&code) { Diagnostic::error } else { Diagnostic::warning };
        severity("this block is indented, so in an `.als` file it is no part of the model")
            .at(Span::new(file, block.start..block.start + 3))
            .help("start its fence at the margin, or name the file `.md`")
    };
    skipped.map(tell).collect()
}

pub fn keywords() -> impl Iterator<Item = &'static str> {
    token::WORDS.iter().chain(token::ALLOY6_WORDS).map(|pair| pair.0)
}

/// Skips the predicates, functions and assertions whose names are not `wanted`.
pub fn parse_module(
    file: FileId,
    text: &str,
    is_markdown: bool,
    dialect: Dialect,
    wanted: Option<&dyn Fn(&str) -> bool>,
) -> Result<ast::Module, Vec<Diagnostic>> {
    let code = code(text, is_markdown);
    if let Cow::Owned(_) = code
        && let Some(fence) = markdown::fence_in_html(text)
    {
        let error = Diagnostic::error("this fence is part of the HTML above it, so it opens no block of Alloy");
        return Err(vec![error.at(Span::new(file, fence)).help("put an empty line before it")]);
    }
    let context = Context { file, text: &code, present: 0 };
    let mut tokens = lexer::tokenize(context, dialect)?;
    if let Some(wanted) = wanted {
        tokens = lexer::keep_paragraphs(context, &tokens, wanted);
    }
    let context = context.knowing(&tokens);
    let uses_seq = tokens.windows(2).any(|pair| pair[1].0 == Token::Seq && pair[0].0 != Token::Number);
    let uses_meta =
        tokens.iter().any(|&(token, span)| token == Token::Name && context.text[span.into_range()].contains('$'));
    Ok(ast::Module { uses_seq, uses_meta, ..run(context, &tokens, paragraph::module(context))? })
}

pub fn parse_expression(file: FileId, text: &str, dialect: Dialect) -> Result<ast::Expr, Vec<Diagnostic>> {
    let context = Context { file, text, present: 0 };
    let tokens = lexer::tokenize(context, dialect)?;
    let context = context.knowing(&tokens);
    run(context, &tokens, expression::rules(context).sequence)
}

fn run<'a, T>(
    context: Context<'a>,
    tokens: &'a [(Token, SimpleSpan)],
    rule: Rule<'a, T>,
) -> Result<T, Vec<Diagnostic>> {
    let end = tokens.last().map_or(0, |(_, span)| span.end);
    let parsed = rule.parse(tokens.split_token_span((end..end).into())).into_result();
    parsed.map_err(|faults| faults.into_iter().map(|fault| fault.explain(context, tokens)).collect())
}
