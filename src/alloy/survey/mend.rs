//! Makes broken files parse by blanking their broken paragraphs, so that the rest can be resolved.
//!
//! Invariant: a mended text is as long as the original, so spans fit both.

use crate::alloy::load::{self, Files, is_markdown};
use crate::alloy::syntax::{code, layout, parse_module};
use crate::alloy::{Dialect, Library};
use crate::source::{Diagnostic, Sources, Span, Unsaved};
use rustc_hash::FxHashMap;
use std::ops::Range;
use std::path::Path;
use std::sync::Arc;

/// Each round parses every file again, and the lexer finds only one stray bracket at a time.
const MAX_ROUNDS: usize = 12;

#[derive(Default)]
pub struct Mended {
    pub files: Option<Files>,
    /// The texts as given.
    pub sources: Sources,
    pub errors: Vec<Diagnostic>,
    /// By the name of each file.
    blanked: Vec<(String, Range<usize>)>,
    lacks_declaration: bool,
}

pub fn parse_files(path: &Path, text: &str, unsaved: Unsaved) -> Mended {
    let mut mended = Mended::default();
    let mut originals = FxHashMap::<String, Arc<str>>::default();
    let mut texts = FxHashMap::<String, String>::default();
    let mut errors_by_name = Vec::new();
    for round in 1..=MAX_ROUNDS {
        let current = |path: &Path| texts.get(&path.display().to_string()).map(String::as_str);
        let read = |path: &Path| current(path).map(Arc::from).or_else(|| unsaved(path));
        let (files, sources, errors) =
            load::parse_allowing_empty(path, current(path).unwrap_or(text), Library::Whole, &read);
        let earlier = mended.blanked.len();
        for error in errors {
            let Some(span) = error.span() else { continue };
            let file = sources.file(span.file);
            // An error in what was mended is the mending's own.
            if !mended.blanked[..earlier].iter().any(|blanked| covers(blanked, &file.name, span)) {
                let labelled: Vec<_> =
                    error.labels.iter().map(|label| sources.file(label.0.file).name.clone()).collect();
                errors_by_name.push((error.clone(), labelled));
            }
            if !mended.blanked[earlier..].iter().any(|blanked| covers(blanked, &file.name, span)) {
                originals.entry(file.name.clone()).or_insert_with(|| file.text.clone());
                let text = texts.entry(file.name.clone()).or_insert_with(|| file.text.to_string());
                mended.blank(&file.name, text, span);
            }
        }
        if files.is_some() || mended.blanked.len() == earlier || round == MAX_ROUNDS {
            for file in sources.files() {
                mended.sources.add(&file.name, originals.get(&file.name).unwrap_or(&file.text), file.bundled);
            }
            mended.files = files;
            break;
        }
    }
    // Each round numbers its files afresh.
    let mut ids = FxHashMap::default();
    for (mut error, names) in errors_by_name {
        for ((span, _), name) in error.labels.iter_mut().zip(names) {
            let text = originals.get(&name).map_or("", |text| text);
            span.file = *ids.entry(name).or_insert_with_key(|name| mended.sources.add(name, text, false));
        }
        mended.errors.push(error);
    }
    mended
}

fn covers((file, range): &(String, Range<usize>), name: &str, span: Span) -> bool {
    file == name && (range.start..=range.end).contains(&(span.start as usize))
}

impl Mended {
    /// Empties the body of the paragraph that has the fault. If that cannot help, removes the paragraph.
    fn blank(&mut self, name: &str, text: &mut String, fault: Span) {
        let code = code(text, is_markdown(name)).into_owned();
        let (pieces, at) = (layout::pieces(&code), fault.start as usize);
        let Some(mut index) = pieces.iter().rposition(|piece| piece.range.start <= at) else { return };
        // A paragraph that ends too early trips the parser at the start of the next.
        if index > 0 && pieces[index].range.start == at && !parses(&code[pieces[index - 1].range.clone()]) {
            index -= 1;
        }
        let layout::Piece { range, body, declares } = &pieces[index];
        let body = body.filter(|&body| body + 2 <= range.end && parses(&format!("{}{{}}", &code[range.start..body])));
        let is_mended = self.blanked.iter().any(|(file, known)| file == name && known.start == range.start);
        let body = body.filter(|_| !is_mended);
        self.lacks_declaration |= *declares && body.is_none();
        // Prose and fences are blank in the code, and must stay as they are.
        let mut bytes = std::mem::take(text).into_bytes();
        for at in (body.unwrap_or(range.start)..range.end).filter(|&at| !code.as_bytes()[at].is_ascii_whitespace()) {
            bytes[at] = b' ';
        }
        if let Some(body) = body {
            (bytes[body], bytes[range.end - 1]) = (b'{', b'}');
        }
        *text = String::from_utf8_lossy(&bytes).into_owned();
        self.blanked.push((name.to_owned(), range.start..range.end.max(at)));
    }

    /// Whether the fault would be there without the mending too.
    pub fn is_credible(&self, diagnostic: &Diagnostic) -> bool {
        let is_blanked =
            |span: Span| self.blanked.iter().any(|blanked| covers(blanked, &self.sources.file(span.file).name, span));
        !self.lacks_declaration && !diagnostic.span().is_some_and(is_blanked)
    }
}

/// Whether the code parses by itself, in either dialect.
pub fn parses(code: &str) -> bool {
    let parse = |dialect| parse_module(Default::default(), code, false, dialect, None);
    parse(Dialect::Alloy6).is_ok() || parse(Dialect::Alloy5).is_ok()
}
