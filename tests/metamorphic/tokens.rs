//! Splits Alloy text into tokens, just finely enough to move paragraphs and to rename.
//!
//! Invariant: printing the tokens gives the text back, but for comments and the width of spaces.

#[derive(Clone)]
pub struct Token {
    /// What stands before it: nothing, a space or a line break.
    pub gap: &'static str,
    /// A whole path such as `ord/next` or `Node$edge`, a number, a string, or one other character.
    pub text: String,
}

impl Token {
    pub fn is_any(&self, texts: &[&str]) -> bool {
        texts.contains(&self.text.as_str())
    }

    pub fn is_name(&self) -> bool {
        self.text.starts_with(starts_name)
    }

    /// The parts of a path, and none for any other token.
    pub fn words(&self) -> impl Iterator<Item = &str> {
        self.text.split(['/', '$']).filter(|word| self.is_name() && !word.is_empty())
    }
}

fn starts_name(character: char) -> bool {
    character.is_alphabetic() || character == '_'
}

fn is_space(character: char) -> bool {
    character.is_whitespace() || character == '\u{feff}'
}

pub fn tokenize(mut text: &str) -> Vec<Token> {
    let mut tokens = Vec::new();
    let mut gap = "";
    while !text.is_empty() {
        if let Some(length) = gap_length(text) {
            gap = if gap == "\n" || text[..length].contains('\n') { "\n" } else { " " };
            text = &text[length..];
        } else {
            let (token, rest) = text.split_at(token_length(text));
            tokens.push(Token { gap: std::mem::take(&mut gap), text: token.to_owned() });
            text = rest;
        }
    }
    tokens
}

/// The length of the comment or the spaces that `text` starts with.
fn gap_length(text: &str) -> Option<usize> {
    let end = if text.starts_with("//") || text.starts_with("--") {
        text.find('\n')
    } else if let Some(comment) = text.strip_prefix("/*") {
        comment.find("*/").map(|inside| inside + "/**/".len())
    } else if text.starts_with(is_space) {
        text.find(|character| !is_space(character))
    } else {
        return None;
    };
    Some(end.unwrap_or(text.len()))
}

fn token_length(text: &str) -> usize {
    let first = text.chars().next().expect("there is text left");
    if first == '"' {
        return string_length(text);
    }
    if !first.is_alphanumeric() && first != '_' {
        return first.len_utf8();
    }
    let ends = |&(at, character): &(usize, char)| match character {
        '_' | '$' | '"' => false,
        '/' => !text[at + 1..].starts_with(starts_name),
        _ => !character.is_alphanumeric(),
    };
    text.char_indices().find(ends).map_or(text.len(), |(at, _)| at)
}

fn string_length(text: &str) -> usize {
    let mut is_escaped = false;
    for (at, character) in text.char_indices().skip(1) {
        if character == '"' && !is_escaped {
            return at + 1;
        }
        is_escaped = character == '\\' && !is_escaped;
    }
    text.len()
}

pub fn print(tokens: &[Token]) -> String {
    let text: String = tokens.iter().flat_map(|token| [token.gap, &token.text]).collect();
    text.trim_start().to_owned()
}

/// Each token with the number of brackets around it. A bracket is outside itself.
pub fn with_depths(tokens: &[Token]) -> impl Iterator<Item = (&Token, i32)> {
    tokens.iter().scan(0, |depth, token| {
        *depth -= i32::from(token.is_any(&[")", "]", "}"]));
        let own = *depth;
        *depth += i32::from(token.is_any(&["(", "[", "{"]));
        Some((token, own))
    })
}
