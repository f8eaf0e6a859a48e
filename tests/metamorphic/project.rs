//! An Alloy model with the files that it opens, and the bundled library beside them.
//!
//! Invariant: paths are absolute, so a copy under any folder keeps the files as far apart as they were.

use crate::module::{Kind, Module, Paragraph};
use crate::tally::Declined;
use std::collections::{BTreeMap, BTreeSet};
use std::path::{Component, Path, PathBuf};
use std::sync::LazyLock;

/// Each bundled module by its path, such as `util/ordering`.
pub static LIBRARY: LazyLock<BTreeMap<String, Module>> = LazyLock::new(|| {
    let files = crate::corpus::files_under(&crate::corpus::in_package("src/alloy/util"), &["als"]);
    let modules = files.iter().map(|path| Module::parse(&std::fs::read_to_string(path).unwrap()));
    modules.map(|module| (module.name().to_owned(), module)).collect()
});

#[derive(Clone)]
pub struct Project {
    pub root: PathBuf,
    pub files: BTreeMap<PathBuf, Module>,
}

impl Project {
    pub fn read(root: &Path) -> Result<Project, Declined> {
        let mut files = BTreeMap::new();
        let mut pending = vec![root.to_owned()];
        while let Some(path) = pending.pop() {
            let text = std::fs::read_to_string(&path).map_err(|_| Declined("a file is not UTF-8"))?;
            if path.extension().is_some_and(|extension| extension == "md") || text.lines().next() == Some("---") {
                return Err(Declined("a file is Markdown"));
            }
            let module = Module::parse(&text);
            let opened = module.of_kind(Kind::Open).filter_map(|open| locate(&path, module.name(), open.path()));
            pending.extend(opened.filter(|opened| !files.contains_key(opened)));
            files.insert(path, module);
        }
        Ok(Project { root: root.to_owned(), files })
    }

    /// Gives the path of the copy of the root.
    pub fn write(&self, folder: &Path) -> PathBuf {
        let copy_of = |path: &Path| {
            folder.join(path.components().filter(|part| matches!(part, Component::Normal(_))).collect::<PathBuf>())
        };
        for (path, module) in &self.files {
            std::fs::create_dir_all(copy_of(path).parent().unwrap()).unwrap();
            std::fs::write(copy_of(path), module.text()).unwrap();
        }
        copy_of(&self.root)
    }

    /// For each command, the index that it had before any change.
    pub fn command_indices(&self) -> Vec<usize> {
        self.files[&self.root].paragraphs.iter().filter_map(|paragraph| paragraph.command_index).collect()
    }

    /// The names that a paragraph of `file` brings into view from other modules.
    pub fn imports<'a>(&'a self, file: &Path, paragraph: &Paragraph) -> BTreeSet<&'a str> {
        let path = match paragraph.kind {
            Kind::Open => paragraph.path(),
            Kind::Enum => "util/ordering",
            _ if paragraph.tokens.iter().any(|token| token.text == "seq") => "util/sequniv",
            _ => return BTreeSet::new(),
        };
        let neighbour = self.files.get(file).and_then(|opener| locate(file, opener.name(), path));
        let module = neighbour.as_ref().map_or_else(|| &LIBRARY[path], |neighbour| &self.files[neighbour]);
        let neighbour = neighbour.unwrap_or_default();
        let mut names = BTreeSet::new();
        for paragraph in module.paragraphs.iter().filter(|paragraph| paragraph.kind != Kind::Header) {
            names.extend(paragraph.names());
            names.extend(paragraph.fields());
            names.extend(self.imports(&neighbour, paragraph));
        }
        names
    }
}

/// The file that `open target` means in `opener`, unless it is a bundled one.
fn locate(opener: &Path, opener_name: &str, target: &str) -> Option<PathBuf> {
    let own_folders = opener_name.split('/').rev().skip(1).collect::<Vec<_>>();
    let target: Vec<&str> = target.split('/').collect();
    let pairs = own_folders.iter().rev().zip(&target[..target.len() - 1]);
    let shared = pairs.take_while(|(own, other)| own == other).count();
    let base = opener.ancestors().nth(1 + own_folders.len() - shared)?;
    let stem = target[shared..].join("/");
    ["als", "md"].into_iter().map(|extension| base.join(format!("{stem}.{extension}"))).find(|path| path.is_file())
}
