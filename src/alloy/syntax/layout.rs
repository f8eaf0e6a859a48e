//! The rough layout of code that may not parse: where its paragraphs lie, and which brackets are open.
//!
//! Invariant: any text has a layout; its pieces ascend and never overlap.

use super::Dialect;
use super::lexer::keyword;
use super::token::{STARTERS, Token};
use logos::Logos;
use std::ops::Range;

/// A paragraph, with any rubbish that follows it.
pub struct Piece {
    pub range: Range<usize>,
    /// Where the first curly bracket of a fact, assertion, predicate, function or command is.
    pub body: Option<usize>,
    /// Other paragraphs may depend on it.
    pub declares: bool,
}

/// What cannot be read counts as a string, which starts and closes nothing.
fn tokens(code: &str) -> impl Iterator<Item = (Token, Range<usize>)> {
    let tokens = Token::lexer(code).spanned().filter(|(token, _)| *token != Ok(Token::Comment));
    tokens.map(|(token, range)| match token {
        Ok(Token::Name) => (keyword(&code[range.clone()], Dialect::Alloy6), range),
        _ => (token.unwrap_or(Token::Text), range),
    })
}

pub fn pieces(code: &str) -> Vec<Piece> {
    use Token::*;
    let tokens: Vec<_> = tokens(code).collect();
    let (mut starts, mut depth) = (Vec::new(), 0usize);
    for (index, (token, _)) in tokens.iter().enumerate() {
        depth = (depth + usize::from(*token == OpenCurly)).saturating_sub(usize::from(*token == CloseCurly));
        let leading = match tokens[..index] {
            [.., (Name, _), (Colon, _)] if matches!(token, Run | Check) => 2,
            _ if *token == Sig => {
                let earlier = tokens[..index].iter().rev();
                earlier.take_while(|it| matches!(it.0, Abstract | Private | Var | One | Lone | Some)).count()
            }
            [.., (Private, _)] => 1,
            _ => 0,
        };
        if index == 0 || STARTERS.contains(token) || *token == Let && depth == 0 {
            starts.push((index - leading, *token));
            depth = usize::from(*token == OpenCurly);
        }
    }
    let ends = starts.iter().skip(1).map(|start| start.0).chain([tokens.len()]);
    let pieces = starts.iter().zip(ends).filter_map(|(&(start, kind), end)| {
        let own = tokens.get(start..end)?;
        let opener = own.iter().find(|it| it.0 == OpenCurly).map(|it| it.1.start);
        Option::Some(Piece {
            range: own.first()?.1.start..own.last()?.1.end,
            body: opener.filter(|_| matches!(kind, Fact | Assert | Pred | Fun | Run | Check)),
            declares: !matches!(kind, Fact | Run | Check),
        })
    });
    pieces.collect()
}

pub fn has_command(code: &str) -> bool {
    tokens(code).any(|(token, _)| matches!(token, Token::Run | Token::Check))
}

/// The brackets that would close those that are open, innermost first.
pub fn closers(code: &str) -> String {
    let mut open = Vec::new();
    for (token, _) in tokens(code) {
        match token {
            Token::OpenRound => open.push(')'),
            Token::OpenSquare => open.push(']'),
            Token::OpenCurly => open.push('}'),
            Token::CloseRound | Token::CloseSquare | Token::CloseCurly => drop(open.pop()),
            _ => {}
        }
    }
    open.into_iter().rev().collect()
}

/// The name, with its path, that covers this offset. A comment or a string has none.
pub fn name_at(code: &str, offset: usize) -> Option<Range<usize>> {
    tokens(code).find(|(token, range)| *token == Token::Name && range.contains(&offset)).map(|found| found.1)
}
