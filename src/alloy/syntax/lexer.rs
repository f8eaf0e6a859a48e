//! Splits text into tokens, and settles those whose meaning depends on their neighbours.
//!
//! Invariant: every number and string that comes out is well formed, and brackets match.

use super::token::{ALLOY6_WORDS, LexError, Token, WORDS};
use super::{Context, Dialect, MAX_NESTING};
use crate::checkpoint::checkpoint;
use crate::source::Diagnostic;
use chumsky::span::SimpleSpan;
use logos::Logos;

type Spanned = (Token, SimpleSpan);

const MAX_ERRORS: usize = 10;

/// Whether this token means something in Alloy 6 that it did not before.
pub fn is_alloy6_only(token: &str) -> bool {
    matches!(token, "'" | "‘" | "’") || ALLOY6_WORDS.iter().any(|(word, _)| *word == token)
}

pub fn tokenize(context: Context, dialect: Dialect) -> Result<Vec<Spanned>, Vec<Diagnostic>> {
    let (mut tokens, mut errors) = (Vec::new(), Vec::new());
    for (token, range) in Token::lexer_with_extras(context.text, dialect == Dialect::Alloy5).spanned() {
        checkpoint();
        let (text, span) = (&context.text[range.clone()], SimpleSpan::from(range));
        match token {
            Ok(Token::Comment) => {}
            Ok(Token::Name) => tokens.push((keyword(text, dialect), span)),
            Ok(token) => tokens.push((token, span)),
            Err(error) if errors.len() < MAX_ERRORS => errors.push(explain(error, context, span)),
            Err(_) => break,
        }
    }
    let tokens = settle(&tokens);
    for &(token, span) in &tokens {
        let text = &context.text[span.into_range()];
        let fault = match token {
            Token::Number => number_value(text).err(),
            Token::Text => text_value(text).err(),
            _ => None,
        };
        errors.extend(fault.map(|message| Diagnostic::error(message).at(context.span(span))));
    }
    if errors.is_empty() {
        errors.extend(match_brackets(context, &tokens).err());
    }
    errors.truncate(MAX_ERRORS);
    if errors.is_empty() { Ok(tokens) } else { Err(errors) }
}

/// Drops each predicate, function and assertion that is not wanted, up to the end of its first block.
pub fn keep_paragraphs(context: Context, tokens: &[Spanned], wanted: &dyn Fn(&str) -> bool) -> Vec<Spanned> {
    let (mut kept, mut depth, mut is_dropping) = (Vec::new(), 0, false);
    for (index, &(token, span)) in tokens.iter().enumerate() {
        if let (Token::Fun | Token::Pred | Token::Assert, Some((_, name))) = (token, tokens.get(index + 1)) {
            is_dropping = !wanted(&context.text[name.into_range()]);
        }
        kept.extend((!is_dropping).then_some((token, span)));
        depth += i32::from(token == Token::OpenCurly) - i32::from(token == Token::CloseCurly);
        is_dropping &= token != Token::CloseCurly || depth > 0;
    }
    kept
}

pub fn keyword(word: &str, dialect: Dialect) -> Token {
    let own: &[(&str, Token)] = if dialect == Dialect::Alloy6 { ALLOY6_WORDS } else { &[("disjoint", Token::Disj)] };
    WORDS.iter().chain(own).find(|(keyword, _)| *keyword == word).map_or(Token::Name, |&(_, token)| token)
}

fn explain(error: LexError, context: Context, span: SimpleSpan) -> Diagnostic {
    let first = context.text[span.start..].chars().next().unwrap_or_default();
    let start = context.span((span.start..span.start + first.len_utf8()).into());
    match (error, first) {
        (LexError::OpenComment, _) => Diagnostic::error("this comment is never closed").label(start, "no `*/` follows"),
        (LexError::OpenText, _) => Diagnostic::error("this string is not closed on its line").at(start),
        (_, '\u{fffd}' | '\0') => Diagnostic::error("these bytes are not text in a known encoding")
            .at(start)
            .help("save the file as UTF-8, or as UTF-16 with a byte order mark"),
        _ => Diagnostic::error(format!(
            "the character `{}` (U+{:04X}) has no meaning here",
            first.escape_debug(),
            first as u32
        ))
        .at(start),
    }
}

fn settle(raw: &[Spanned]) -> Vec<Spanned> {
    use Token::*;
    let mut tokens: Vec<Spanned> = Vec::with_capacity(raw.len());
    for (index, &(token, span)) in raw.iter().enumerate() {
        checkpoint();
        let earlier = |distance: usize| index.checked_sub(distance).map(|at| raw[at].0);
        let (previous, following) = (earlier(1), raw.get(index + 1).map(|next| next.0));
        let operand_ended = |token: Option<Token>| {
            matches!(token, Option::Some(Name | Number | Text | Prime | CloseRound | CloseSquare | CloseCurly))
        };
        match token {
            Number if previous == Option::Some(Minus) && !operand_ended(earlier(2)) => {
                tokens.pop();
                tokens.push((Number, (raw[index - 1].1.start..span.end).into()));
            }
            Name if matches!(raw[index + 1..], [(Colon, _), (Run | Check, _), ..]) => tokens.push((Label, span)),
            Sum | IntCast | Disj if following == Option::Some(OpenSquare) || previous == Option::Some(Dot) => {
                tokens.push((Name, span));
            }
            All | No | Some | Lone | One | Sum
                if !matches!(previous, Option::Some(Colon | Disj | Arrow)) && starts_declaration(&raw[index + 1..]) =>
            {
                tokens.extend([(Binder, span), (token, span)]);
            }
            _ => tokens.push((token, span)),
        }
    }
    tokens
}

fn starts_declaration(tokens: &[Spanned]) -> bool {
    let mut rest = tokens.iter().map(|token| token.0).skip_while(|token| matches!(token, Token::Disj | Token::Private));
    while rest.next() == Some(Token::Name) {
        match rest.next() {
            Some(Token::Comma) => {}
            next => return next == Some(Token::Colon),
        }
    }
    false
}

fn match_brackets(context: Context, tokens: &[Spanned]) -> Result<(), Diagnostic> {
    let mut open: Vec<Spanned> = Vec::new();
    let text = |span: SimpleSpan| &context.text[span.into_range()];
    for &(token, span) in tokens {
        let opener = match token {
            Token::OpenRound | Token::OpenSquare | Token::OpenCurly if open.len() as u32 >= MAX_NESTING => {
                return Err(super::fault::too_deep(context.span(span)));
            }
            Token::OpenRound | Token::OpenSquare | Token::OpenCurly => {
                open.push((token, span));
                continue;
            }
            Token::CloseRound => Token::OpenRound,
            Token::CloseSquare => Token::OpenSquare,
            Token::CloseCurly => Token::OpenCurly,
            _ => continue,
        };
        match open.pop() {
            Some((token, _)) if token == opener => {}
            Some((_, start)) => {
                let error = Diagnostic::error(format!("`{}` does not match `{}`", text(span), text(start)));
                return Err(error.at(context.span(span)).label(context.span(start), "this is still open"));
            }
            None => {
                return Err(Diagnostic::error(format!("this `{}` closes nothing", text(span))).at(context.span(span)));
            }
        }
    }
    match open.pop() {
        Some((_, span)) => {
            Err(Diagnostic::error(format!("this `{}` is never closed", text(span))).at(context.span(span)))
        }
        None => Ok(()),
    }
}

pub fn number_value(token: &str) -> Result<i64, &'static str> {
    let digits = token.rsplit(|c: char| !c.is_ascii_alphanumeric() && c != '_').next().unwrap_or(token);
    let (digits, radix) = match digits.split_at_checked(2) {
        Some(("0x", digits)) => (digits.replace('_', ""), 16),
        Some(("0b", digits)) => (digits.replace('_', ""), 2),
        _ => (digits.to_owned(), 10),
    };
    if digits.is_empty() || !digits.chars().all(|digit| digit.is_digit(radix)) {
        return Err("this is not a number, and a name cannot start with a digit");
    }
    let sign = if token.starts_with('-') { "-" } else { "" };
    i32::from_str_radix(&format!("{sign}{digits}"), radix)
        .map(i64::from)
        .map_err(|_| "a number must fit in 32 signed bits")
}

pub fn text_value(token: &str) -> Result<String, &'static str> {
    let mut characters = token[1..token.len() - 1].chars();
    let mut value = String::new();
    while let Some(character) = characters.next() {
        value.push(match (character, (character == '\\').then(|| characters.next()).flatten()) {
            (_, Some('n')) => '\n',
            (_, Some(escaped @ ('\\' | '"'))) => escaped,
            (_, Some(_)) => return Err(r#"the only escapes in a string are `\\`, `\"` and `\n`"#),
            ('\u{fffd}', None) => return Err("this string has bytes that are not UTF-8; save the file as UTF-8"),
            (plain, None) => plain,
        });
    }
    if value.is_empty() { Err("a string cannot be empty") } else { Ok(value) }
}
