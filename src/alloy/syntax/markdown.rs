//! Finds the Alloy in a Markdown file: its fenced blocks whose language is `alloy`, as CommonMark reads them.
//!
//! Invariant: the code is as long as the text, with all else blanked, so spans still fit.

use pulldown_cmark::{CodeBlockKind, Event, Parser, Tag, TagEnd};
use std::ops::Range;

fn names_alloy(info: &str) -> bool {
    let mut words = info.trim_start().split([' ', '\t', ',', '{']);
    words.next().is_some_and(|language| language.eq_ignore_ascii_case("alloy"))
}

/// A fenced block of Alloy.
pub struct Block {
    /// Where its opening fence starts.
    pub start: usize,
    /// Whether anything stands before that fence on its line.
    pub is_indented: bool,
    /// Its text, without the marks of the lists and quotes around it.
    pub pieces: Vec<Range<usize>>,
}

pub fn blocks(text: &str) -> Vec<Block> {
    let mut blocks = Vec::new();
    let mut open = None;
    for (event, range) in Parser::new(text).into_offset_iter() {
        match event {
            Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(info))) if names_alloy(&info) => {
                let start = range.start + text[range.clone()].find(['`', '~']).unwrap_or(0);
                let is_indented = start > 0 && !text[..start].ends_with('\n');
                open = Some(Block { start, is_indented, pieces: Vec::new() });
            }
            Event::End(TagEnd::CodeBlock) => blocks.extend(open.take()),
            Event::Text(_) if let Some(block) = &mut open => block.pieces.push(range),
            _ => {}
        }
    }
    blocks
}

pub fn code_only(text: &str, blocks: &[Block]) -> String {
    let mut code: Vec<u8> = text.bytes().map(|byte| if byte == b'\n' { byte } else { b' ' }).collect();
    for piece in blocks.iter().flat_map(|block| &block.pieces) {
        code[piece.clone()].copy_from_slice(text[piece.clone()].as_bytes());
    }
    String::from_utf8(code).expect("whole characters are kept or blanked")
}

/// An `alloy` fence that CommonMark takes for part of the HTML before it, unless that is a comment.
pub fn fence_in_html(text: &str) -> Option<Range<usize>> {
    let mut is_comment = false;
    Parser::new(text).into_offset_iter().find_map(|(event, range)| {
        let source = text[range.clone()].trim();
        match event {
            Event::Start(Tag::HtmlBlock) => is_comment = source.starts_with("<!--"),
            Event::Html(_) if !is_comment && (source.starts_with("```") || source.starts_with("~~~")) => {
                return names_alloy(source.trim_start_matches(['`', '~'])).then_some(range);
            }
            _ => {}
        }
        None
    })
}
