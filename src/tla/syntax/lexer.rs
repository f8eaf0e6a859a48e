//! From text to tokens that know their columns.
//!
//! Invariant: lexing never fails; the last token is [`Kind::End`], and an invalid one comes only just before it.

use super::operators::SYMBOLS;
use super::token::{Kind, SPELLINGS, Token};
use crate::checkpoint::checkpoint;
use crate::source::{FileId, Span};
use logos::{Lexer, Logos};
use rustc_hash::FxHashMap;
use std::sync::LazyLock;

const TAB_WIDTH: u32 = 8;
const MAX_MODULE_NESTING: usize = 100;

#[derive(Logos)]
#[logos(skip r"[ \t\n\r\f\u{a0}\u{feff}]+")]
#[logos(skip(r"\\\*[^\n]*", allow_greedy = true))]
enum Lexeme {
    #[regex(r"[a-zA-Z0-9_]", word)]
    #[regex(r#"[^a-zA-Z0-9_" \t\n\r\f\u{a0}\u{feff}]"#, punctuation)]
    #[regex(r"\\[bB][01]+|\\[oO][0-7]+|\\[hH][0-9a-fA-F]+", |_| Kind::Number)]
    #[regex(r"[0-9]+\.[0-9]+", |_| Kind::Decimal)]
    #[regex(r"----+", |_| Kind::Rule)]
    #[regex(r"====+", |_| Kind::Footer)]
    #[regex(r"<([0-9]+|[*+])>[a-zA-Z0-9_]*\.*", |_| Kind::Step)]
    #[token("\"", text)]
    Token(Kind),
    /// Whether it is closed.
    #[token("(*", comment)]
    Comment(bool),
}

/// By first character, the longest first.
static FIXED: LazyLock<FxHashMap<char, Vec<(&str, Kind)>>> = LazyLock::new(|| {
    let plain = SPELLINGS.iter().flat_map(|&(kind, spellings)| spellings.iter().map(move |&text| (text, kind)));
    let symbols = SYMBOLS
        .iter()
        .flat_map(|symbol| symbol.synonyms.iter().chain([&symbol.name]).map(|&text| (text, Kind::Symbol(symbol))));
    let mut table = FxHashMap::<char, Vec<(&str, Kind)>>::default();
    for entry in plain.chain(symbols) {
        table.entry(entry.0.chars().next().unwrap_or_default()).or_default().push(entry);
    }
    table.values_mut().for_each(|entries| entries.sort_by_key(|entry| std::cmp::Reverse(entry.0.len())));
    table
});

fn longest_fixed(lexer: &Lexer<Lexeme>) -> Option<(usize, Kind)> {
    let rest = &lexer.source()[lexer.span().start..];
    let entries = FIXED.get(&rest.chars().next()?)?;
    entries.iter().find(|entry| rest.starts_with(entry.0)).map(|&(text, kind)| (text.len(), kind))
}

pub fn is_word_character(c: char) -> bool {
    c.is_ascii_alphanumeric() || c == '_'
}

fn word(lexer: &mut Lexer<Lexeme>) -> Kind {
    let fixed = longest_fixed(lexer);
    if let Some((length, kind @ (Kind::WeakFairness | Kind::StrongFairness))) = fixed {
        lexer.bump(length - 1);
        return kind;
    }
    let rest = lexer.remainder();
    lexer.bump(rest.find(|c| !is_word_character(c)).unwrap_or(rest.len()));
    match fixed {
        Some((length, kind)) if length == lexer.slice().len() => kind,
        _ if lexer.slice().bytes().all(|byte| byte.is_ascii_digit()) => Kind::Number,
        _ => Kind::Name,
    }
}

fn punctuation(lexer: &mut Lexer<Lexeme>) -> Kind {
    let Some((length, kind)) = longest_fixed(lexer) else { return STRAY };
    lexer.bump(length - lexer.slice().len());
    kind
}

const STRAY: Kind = Kind::Invalid("this character has no meaning in TLA+");

fn text(lexer: &mut Lexer<Lexeme>) -> Kind {
    let mut bytes = lexer.remainder().bytes().enumerate();
    while let Some((at, byte)) = bytes.next() {
        match byte {
            b'"' if lexer.remainder()[..at].contains(char::REPLACEMENT_CHARACTER) => {
                return Kind::Invalid("this string has bytes that are not UTF-8; save the file as UTF-8");
            }
            b'"' => {
                lexer.bump(at + 1);
                return Kind::Text;
            }
            b'\n' => break,
            b'\\' if !bytes.next().is_some_and(|(_, escaped)| b"\"\\tnfr".contains(&escaped)) => {
                return Kind::Invalid(r#"this string has an escape other than \", \\, \t, \n, \f and \r"#);
            }
            _ => {}
        }
    }
    Kind::Invalid("this string is not closed on its line")
}

fn comment(lexer: &mut Lexer<Lexeme>) -> bool {
    let (bytes, mut at, mut depth) = (lexer.remainder().as_bytes(), 0, 1);
    while depth > 0 {
        match bytes.get(at..at + 2) {
            Some(b"(*") => (at, depth) = (at + 2, depth + 1),
            Some(b"*)") => (at, depth) = (at + 2, depth - 1),
            Some(_) => at += 1,
            None => return false,
        }
    }
    lexer.bump(at);
    true
}

/// Where the first `---- MODULE` starts.
pub fn find_header(text: &str) -> Option<usize> {
    text.match_indices("MODULE").find_map(|(at, _)| text[..at].trim_end_matches(' ').strip_suffix("----").map(str::len))
}

/// Reads from `start` to the end of the text, or of the module that starts there.
pub fn tokenize(file: FileId, text: &str, start: usize) -> Vec<Token> {
    let mut lexer = Lexeme::lexer(text);
    lexer.bump(start);
    let mut tokens: Vec<Token> = Vec::new();
    let (mut counted, mut column, mut open_modules) = (0, 1u32, 0);
    while let Some(lexeme) = lexer.next() {
        checkpoint();
        let previous = tokens.last().map(|token| token.kind);
        let mut kind = match lexeme {
            Ok(Lexeme::Comment(true)) => continue,
            Ok(Lexeme::Comment(false)) => Kind::Invalid("this comment is never closed"),
            Ok(Lexeme::Token(kind)) => kind,
            Err(()) => STRAY,
        };
        if previous == Some(Kind::Dot) && lexer.slice().starts_with(|c: char| c.is_ascii_alphabetic()) {
            kind = Kind::Name;
        }
        if previous == Some(Kind::Rule) && kind == Kind::Module {
            open_modules += 1;
            if open_modules > MAX_MODULE_NESTING {
                kind = Kind::Invalid("modules are nested too deeply here");
            }
        }
        let gap = &text[counted..lexer.span().start];
        let (line, from) = gap.rsplit_once('\n').map_or((gap, column), |(_, line)| (line, 1));
        column = line.chars().fold(from, |at, c| if c == '\t' { at.next_multiple_of(TAB_WIDTH) + 1 } else { at + 1 });
        counted = lexer.span().start;
        tokens.push(Token { kind, span: Span::new(file, lexer.span()), column });
        match kind {
            Kind::Footer if open_modules > 1 => open_modules -= 1,
            Kind::Footer | Kind::Invalid(_) => break,
            _ => {}
        }
    }
    let end = tokens.last().map_or(start, |token| token.span.end as usize);
    tokens.push(Token { kind: Kind::End, span: Span::new(file, end..end), column: u32::MAX });
    tokens
}

pub fn number_value(text: &str) -> Option<i64> {
    match text.as_bytes() {
        [b'\\', b'b' | b'B', ..] => i64::from_str_radix(&text[2..], 2).ok(),
        [b'\\', b'o' | b'O', ..] => i64::from_str_radix(&text[2..], 8).ok(),
        [b'\\', ..] => i64::from_str_radix(&text[2..], 16).ok(),
        _ => text.parse().ok(),
    }
}

pub fn text_value(quoted: &str) -> String {
    let mut characters = quoted[1..quoted.len() - 1].chars();
    let unescaped = std::iter::from_fn(|| match characters.next()? {
        '\\' => characters.next().map(|escaped| match escaped {
            't' => '\t',
            'n' => '\n',
            'f' => '\x0c',
            'r' => '\r',
            other => other,
        }),
        plain => Some(plain),
    });
    unescaped.collect()
}
