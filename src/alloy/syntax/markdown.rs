//! Finds the Alloy in a Markdown file: its fenced blocks whose language is `alloy`, as CommonMark reads them.
//!
//! Invariant: the code is as long as the text, with all else blanked, so spans still fit.

use pulldown_cmark::{CodeBlockKind, Event, Parser, Tag, TagEnd};
use std::ops::Range;

fn names_alloy(info: &str) -> bool {
    let mut words = info.trim_start().split([' ', '\t', ',', '{']);
    words.next().is_some_and(|language| language.eq_ignore_ascii_case("alloy"))
}

pub fn code_only(text: &str) -> String {
    let mut code: Vec<u8> = text.bytes().map(|byte| if byte == b'\n' { byte } else { b' ' }).collect();
    let mut is_inside = false;
    for (event, range) in Parser::new(text).into_offset_iter() {
        match event {
            Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(info))) => is_inside = names_alloy(&info),
            Event::End(TagEnd::CodeBlock) => is_inside = false,
            Event::Text(_) if is_inside => code[range.clone()].copy_from_slice(text[range].as_bytes()),
            _ => {}
        }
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
