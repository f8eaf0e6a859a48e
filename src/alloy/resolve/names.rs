//! What each module declares and opens, and what a name written in it can mean.
//!
//! Invariant: a look-up never returns one item twice, nor a private item of another module.

use super::overloads::Overloads;
use crate::alloy::model::{Expr, FieldId, FunctionId, SigId};
use crate::alloy::syntax::ast;
use crate::source::{Diagnostic, FileId, Span};
use bitvec::bitvec;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct ModuleId(pub(super) usize);

impl ModuleId {
    pub const MAIN: ModuleId = ModuleId(0);
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Item {
    Sig(SigId),
    Field(FieldId),
    Function(FunctionId),
    Macro(usize),
    Assertion(usize),
}

#[derive(Clone, Copy, Debug)]
pub struct Entry {
    pub item: Item,
    pub private: bool,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub struct Import {
    pub module: ModuleId,
    pub alias: Option<String>,
    pub private: bool,
}

/// A file, with signatures for its parameters.
#[derive(Clone, Debug, Default)]
pub struct Module {
    pub file: usize,
    pub is_bundled: bool,
    pub arguments: Vec<SigId>,
    /// The aliases that lead here from the main module, each with its `/`.
    pub prefix: String,
    pub imports: Vec<Import>,
    pub entries: FxHashMap<String, SmallVec<[Entry; 1]>>,
}

#[derive(Default)]
pub struct Names {
    pub(super) modules: Vec<Module>,
    pub(in crate::alloy) macros: Vec<(ModuleId, ast::Macro)>,
    pub(super) bundled_files: Vec<FileId>,
    pub(super) assertions: Vec<Expr>,
    /// `sig$` and `field$`, if the model has meta signatures.
    pub(super) meta_roots: Vec<SigId>,
    /// Empty until every field and every function's header is resolved.
    pub(super) overloads: Overloads,
}

impl std::ops::Index<ModuleId> for Names {
    type Output = Module;

    fn index(&self, id: ModuleId) -> &Module {
        &self.modules[id.0]
    }
}

impl Names {
    pub(super) fn modules(&self) -> impl Iterator<Item = ModuleId> + use<> {
        (0..self.modules.len()).map(ModuleId)
    }

    pub(super) fn enter(&mut self, module: ModuleId, name: &ast::Name, item: Item, private: bool) {
        self.modules[module.0].entries.entry(name.text.clone()).or_default().push(Entry {
            item,
            private,
            span: name.span,
        });
    }

    /// Enters a name that may not be overloaded by another of its kind.
    pub(super) fn enter_unique(
        &mut self,
        module: ModuleId,
        name: &ast::Name,
        item: Item,
        private: bool,
    ) -> Option<Diagnostic> {
        let same_kind = |entry: &&Entry| std::mem::discriminant(&entry.item) == std::mem::discriminant(&item);
        let earlier = self[module].entries.get(&name.text).and_then(|entries| entries.iter().find(same_kind)).copied();
        self.enter(module, name, item, private);
        let error = Diagnostic::error(format!("`{}` is declared twice in this module", name.text)).at(name.span);
        earlier.map(|earlier| error.label(earlier.span, "first declared here"))
    }

    /// `start` and all that it opens, without the private opens of any module but `from`.
    pub(super) fn visible(&self, from: ModuleId, start: ModuleId) -> SmallVec<[ModuleId; 16]> {
        let mut found = SmallVec::from_slice(&[start]);
        let mut is_found = bitvec![0; self.modules.len()];
        is_found.set(start.0, true);
        let mut next = 0;
        while let Some(&module) = found.get(next) {
            for import in &self[module].imports {
                if (module == from || !import.private) && !is_found.replace(import.module.0, true) {
                    found.push(import.module);
                }
            }
            next += 1;
        }
        found
    }

    pub(super) fn look_up(&self, from: ModuleId, path: &str) -> SmallVec<[Item; 4]> {
        self.entries(from, path).iter().map(|entry| entry.item).collect()
    }

    pub(super) fn entries(&self, from: ModuleId, path: &str) -> SmallVec<[&Entry; 4]> {
        let (mut start, mut name) = (from, path.strip_prefix("this/").unwrap_or(path));
        if let Some(own) = self[from].entries.get(name).filter(|_| name != path) {
            return own.iter().collect();
        }
        while let Some((alias, rest)) = name.split_once('/') {
            let leads_on =
                |import: &&Import| import.alias.as_deref() == Some(alias) && (start == from || !import.private);
            let Some(import) = self[start].imports.iter().find(leads_on) else { return SmallVec::new() };
            (start, name) = (import.module, rest);
        }
        let mut found = SmallVec::<[&Entry; 4]>::new();
        for module in self.visible(from, start) {
            for entry in self[module].entries.get(name).into_iter().flatten() {
                // Only a signature can be entered twice, as the argument of a module.
                let is_repeat =
                    matches!(entry.item, Item::Sig(_)) && found.iter().any(|known| known.item == entry.item);
                if (module == from || !entry.private) && !is_repeat {
                    found.push(entry);
                }
            }
            // `alias/name` means that module's own, if it has one.
            if start != from && module == start && !found.is_empty() {
                break;
            }
        }
        found
    }

    pub(super) fn visible_names(&self, from: ModuleId) -> impl Iterator<Item = &str> {
        self.visible(from, from).into_iter().flat_map(move |module| {
            let entries = self[module].entries.iter();
            entries
                .filter(move |(_, entries)| module == from || entries.iter().any(|entry| !entry.private))
                .map(|(name, _)| &**name)
        })
    }

    pub(super) fn unknown(&self, from: ModuleId, what: &str, path: &str, span: Span, locals: &[&str]) -> Diagnostic {
        let error = Diagnostic::error(format!("there is no {what} `{path}`")).label(span, "not declared");
        let name = path.rsplit('/').next().unwrap_or(path);
        let is_private =
            self.modules.iter().any(|module| module.entries.get(name).is_some_and(|all| all.iter().all(|e| e.private)));
        if is_private {
            return error.help(format!("`{name}` is private to its module"));
        }
        if name != path && !self.look_up(from, name).is_empty() {
            return error.help(format!("`{name}` exists, but the aliases before it do not lead to it"));
        }
        error.suggest(name, self.visible_names(from).chain(locals.iter().copied()))
    }

    pub(super) fn sig(&self, from: ModuleId, name: &ast::Name) -> Result<SigId, Diagnostic> {
        if let Some(index) = SigId::BUILT_IN.iter().position(|&built_in| built_in == name.text) {
            return Ok(SigId(index as u32));
        }
        let sigs = self.look_up(from, &name.text).into_iter();
        match sigs.filter_map(|item| if let Item::Sig(sig) = item { Some(sig) } else { None }).collect::<Vec<_>>()[..] {
            [sig] => Ok(sig),
            [] => Err(self.unknown(from, "signature", &name.text, name.span, &[])),
            _ => Err(Diagnostic::error(format!("several modules have a signature `{}`", name.text))
                .at(name.span)
                .help(format!("write `this/{0}`, or put a module's alias in front", name.text))),
        }
    }

    pub fn is_bundled(&self, file: FileId) -> bool {
        self.bundled_files.contains(&file)
    }

    pub fn in_main(&self) -> impl Iterator<Item = &str> {
        self.visible_names(ModuleId::MAIN)
    }
}
