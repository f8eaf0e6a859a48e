//! Finds and parses the files of a model, in the dialect that they need.
//!
//! Invariant: each file is parsed once, the main one is first, and no file opens itself by any path.

pub use super::syntax::Dialect;

use super::dialect;
use super::syntax::ast::{Module, Name, Open, Paragraph};
use super::syntax::parse_module;
use crate::source::{Diagnostic, FileId, Sources, Span, Unsaved, read_text};
use rustc_hash::FxHashMap;
use std::path::{Path, PathBuf};

macro_rules! bundle {
    ($($name:literal),*) => { [$((concat!("util/", $name), include_str!(concat!("util/", $name, ".als")))),*] };
}

pub const BUNDLED: [(&str, &str); 11] = bundle!(
    "boolean", "graph", "integer", "natural", "ordering", "relation", "seqrel", "sequence", "sequniv", "ternary",
    "time"
);

const INTEGER: &str = "util/integer";

/// Nearly every model opens these. None of their predicates and functions uses another.
const TRIMMED: [&str; 2] = [INTEGER, "util/ordering"];

/// How much of the commonest bundled modules to read.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Library {
    /// What the model's text mentions. The rest would take longer to read than most models do.
    Mentioned,
    /// All, for expressions that come later.
    Whole,
}

pub struct ParsedFile {
    pub id: FileId,
    /// Its `opens` include those that the language implies.
    pub module: Module,
    /// For each open, the index of its file.
    pub opened: Vec<usize>,
    pub bundled_as: Option<&'static str>,
    is_empty: bool,
}

pub struct Files {
    pub files: Vec<ParsedFile>,
    pub dialect: Dialect,
    /// What to say if a model read as Alloy 5 turns out to use Alloy 6's operators.
    pub if_mixed: Option<Diagnostic>,
}

#[derive(Clone, PartialEq, Eq, Hash)]
enum Location {
    Disk(PathBuf),
    Bundled(&'static str),
}

impl Location {
    /// The same for every path to one file. A buffer that was never saved has only its own path.
    fn canonical(&self) -> Location {
        match self {
            Location::Disk(path) => Location::Disk(path.canonicalize().unwrap_or_else(|_| path.clone())),
            Location::Bundled(_) => self.clone(),
        }
    }
}

struct Loader<'a> {
    unsaved: Unsaved<'a>,
    dialect: Dialect,
    sources: Sources,
    files: Vec<ParsedFile>,
    /// The index of each file, by its canonical location.
    locations: FxHashMap<Location, usize>,
    /// The files whose opens are being followed.
    active: Vec<usize>,
    errors: Vec<Diagnostic>,
    /// The model's own copy of `util/integer`, if it opens one.
    own_integer: Option<usize>,
    /// The place of the first.
    syntax_error: Option<Span>,
}

pub fn parse_files(
    path: &Path,
    text: &str,
    library: Library,
    unsaved: Unsaved,
) -> (Option<Files>, Sources, Vec<Diagnostic>) {
    let (files, sources, mut errors) = parse_allowing_empty(path, text, library, unsaved);
    let empty = files.iter().flat_map(|files| &files.files).filter(|file| file.is_empty);
    errors.extend(empty.map(|file| no_alloy_in(file.id, &sources.file(file.id).name)));
    (files.filter(|_| errors.is_empty()), sources, errors)
}

fn no_alloy_in(file: FileId, name: &str) -> Diagnostic {
    let help = if is_markdown(name) {
        "Alloy goes in a fenced block whose language is `alloy`"
    } else {
        "the file is empty, or has only comments"
    };
    Diagnostic::error(format!("there is no Alloy in `{name}`")).at(Span::new(file, 0..0)).help(help)
}

/// For an editor, where a new file or a page of prose is no fault.
pub fn parse_allowing_empty(
    path: &Path,
    text: &str,
    library: Library,
    unsaved: Unsaved,
) -> (Option<Files>, Sources, Vec<Diagnostic>) {
    let mut loader = Loader::run(path, text, Dialect::Alloy6, Sources::default(), unsaved);
    let mut if_mixed = None;
    if let Some(stumble) = loader.syntax_error {
        if_mixed = dialect::mixed(&loader.sources, stumble);
        let older = Loader::run(path, text, Dialect::Alloy5, loader.sources.clone(), unsaved);
        match (older.syntax_error, &if_mixed) {
            (Some(_), None) => {}
            (Some(span), Some(mixed)) if dialect::has_alloy6_word(&older.sources, span) => {
                loader.errors[0] = mixed.clone()
            }
            _ => loader = older,
        }
    }
    loader.parse_trimmed(library);
    let files = loader.errors.is_empty().then_some(Files { files: loader.files, dialect: loader.dialect, if_mixed });
    (files, loader.sources, loader.errors)
}

impl<'a> Loader<'a> {
    fn run(path: &Path, text: &str, dialect: Dialect, sources: Sources, unsaved: Unsaved<'a>) -> Self {
        let (files, locations, active, errors) = Default::default();
        let mut loader = Loader {
            unsaved,
            dialect,
            sources,
            files,
            locations,
            active,
            errors,
            own_integer: None,
            syntax_error: None,
        };
        loader.parse(Location::Disk(path.to_owned()), text);
        loader.prefer_own_integer();
        loader
    }

    /// Beside the bundled module that every file opens, a copy would make each of its names ambiguous.
    fn prefer_own_integer(&mut self) {
        let Some(own) = self.own_integer else { return };
        let Some(bundled) = self.locations.get(&Location::Bundled(INTEGER)) else { return };
        let opened = self.files.iter_mut().filter(|file| file.bundled_as.is_none()).flat_map(|file| &mut file.opened);
        opened.filter(|file| *file == bundled).for_each(|file| *file = own);
    }

    fn parse(&mut self, location: Location, text: &str) -> usize {
        let (name, bundled_as) = match &location {
            Location::Disk(path) => (path.display().to_string(), None),
            Location::Bundled(name) => (format!("{name}.als"), Some(*name)),
        };
        let dialect = if bundled_as.is_some() { Dialect::Alloy6 } else { self.dialect };
        let is_markdown = is_markdown(&name);
        let id = self.sources.add(name, text, bundled_as.is_some());
        let is_put_off = bundled_as.is_some_and(|name| TRIMMED.contains(&name));
        let parsed =
            if is_put_off { Ok(Module::default()) } else { parse_module(id, text, is_markdown, dialect, None) };
        let mut module = parsed.unwrap_or_else(|errors| {
            self.syntax_error = self.syntax_error.or(errors[0].span());
            self.errors.extend(errors);
            Module::default()
        });
        let written = module.opens.len();
        let is_empty = !is_put_off && written == 0 && module.name.is_none() && module.paragraphs.is_empty();
        add_implied_opens(&mut module, Span::new(id, 0..0), bundled_as);

        let index = self.files.len();
        self.files.push(ParsedFile { id, module: Module::default(), opened: Vec::new(), bundled_as, is_empty });
        self.locations.insert(location.canonical(), index);
        self.active.push(index);
        let opened = module.opens.iter().enumerate().filter_map(|(position, open)| {
            let from = if position < written { &location } else { &Location::Bundled("") };
            self.open(from, module.name.as_ref(), &open.path).map_err(|error| self.errors.push(error)).ok()
        });
        let opened = opened.collect();
        self.active.pop();
        self.files[index] = ParsedFile { id, module, opened, bundled_as, is_empty };
        index
    }

    fn parse_trimmed(&mut self, library: Library) {
        let is_trimmed = |file: &ParsedFile| file.bundled_as.is_some_and(|name| TRIMMED.contains(&name));
        let (trimmed, others): (Vec<_>, Vec<_>) = self.files.iter_mut().partition(|file| is_trimmed(file));
        let texts = others.iter().map(|file| &self.sources.file(file.id).text);
        let wanted = |name: &str| library == Library::Whole || texts.clone().any(|text| text.contains(name));
        for file in trimmed {
            match parse_module(file.id, &self.sources.file(file.id).text, false, Dialect::Alloy6, Some(&wanted)) {
                Ok(module) => file.module = Module { opens: std::mem::take(&mut file.module.opens), ..module },
                Err(errors) => self.errors.extend(errors),
            }
        }
    }

    fn open(&mut self, from: &Location, own_name: Option<&Name>, target: &Name) -> Result<usize, Diagnostic> {
        let candidates = match from {
            Location::Disk(path) => candidates(path, own_name.map_or("", |name| &name.text), &target.text),
            Location::Bundled(_) => Vec::new(),
        };
        let bundled = BUNDLED.iter().find(|(name, _)| *name == target.text);
        let location = match (candidates.iter().find(|path| path.is_file() || (self.unsaved)(path).is_some()), bundled)
        {
            (Some(path), _) => Location::Disk(path.clone()),
            (None, Some((name, _))) => Location::Bundled(name),
            (None, None) => {
                let looked = candidates.first().map(|path| format!("there is no `{}`", path.display()));
                let error = Diagnostic::error(format!("cannot find the module `{}`", target.text));
                return Err(error
                    .label(target.span, looked.unwrap_or_default())
                    .suggest(&target.text, BUNDLED.map(|pair| pair.0)));
            }
        };
        match self.locations.get(&location.canonical()).copied() {
            Some(index) if self.active.contains(&index) => {
                Err(Diagnostic::error(format!("`{}` opens itself, directly or through other modules", target.text))
                    .at(target.span))
            }
            Some(index) => Ok(index),
            None => {
                let text = match &location {
                    Location::Bundled(_) => bundled.map_or("", |pair| pair.1).to_owned(),
                    Location::Disk(path) if let Some(text) = (self.unsaved)(path) => text.to_string(),
                    Location::Disk(path) => read_text(path).map_err(|cause| {
                        Diagnostic::error(format!("cannot read `{}`: {cause}", path.display())).at(target.span)
                    })?,
                };
                let is_own_integer = target.text == INTEGER && matches!(location, Location::Disk(_));
                let index = self.parse(location, &text);
                if is_own_integer {
                    self.own_integer = Some(index);
                }
                Ok(index)
            }
        }
    }
}

pub fn is_markdown(file_name: &str) -> bool {
    Path::new(file_name).extension().is_some_and(|extension| extension.eq_ignore_ascii_case("md"))
}

/// A module named `a/b/c` lies two folders below the root that its opens start from.
fn candidates(opener: &Path, own_name: &str, target: &str) -> Vec<PathBuf> {
    let (mut own_name, mut target) = (own_name, target);
    while let (Some((a, own_rest)), Some((b, target_rest))) = (own_name.split_once('/'), target.split_once('/'))
        && a == b
    {
        (own_name, target) = (own_rest, target_rest);
    }
    let mut base = opener.parent().unwrap_or(Path::new("")).to_owned();
    for _ in own_name.matches('/') {
        if base.file_name().is_none() || !base.pop() {
            base.push("..");
        }
    }
    ["als", "md"].map(|extension| base.join(format!("{target}.{extension}"))).into()
}

fn add_implied_opens(module: &mut Module, span: Span, bundled_as: Option<&str>) {
    let open = |path: &str, arguments: Vec<Name>, alias: Option<&str>| {
        let name = |text: &str| Name { text: text.to_owned(), span };
        Open { path: name(path), arguments, alias: alias.map(name), private: false }
    };
    if bundled_as != Some(INTEGER) {
        module.opens.push(Open { private: bundled_as.is_some(), ..open(INTEGER, Vec::new(), None) });
    }
    if module.uses_seq {
        module.opens.push(open("util/sequniv", Vec::new(), Some("seq")));
    }
    for paragraph in &module.paragraphs {
        if let Paragraph::Enum { name, .. } = paragraph {
            module.opens.push(open(
                "util/ordering",
                vec![Name { text: format!("this/{}", name.text), ..name.clone() }],
                None,
            ));
        }
    }
}
