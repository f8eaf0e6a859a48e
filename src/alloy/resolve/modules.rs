//! Makes one module for each file and list of arguments, and declares its signatures.
//!
//! An argument may be a signature of a module that is opened later, so opens are retried until
//! none can go ahead.
//!
//! Invariant: one file with the same arguments is one module, whatever its aliases.

use super::Resolver;
use super::names::{Import, Item, Module, ModuleId};
use crate::alloy::model::SigId;
use crate::alloy::syntax::ast::{Open, Paragraph};
use crate::source::Diagnostic;

const MAX_MODULES: usize = 10_000;

impl Resolver<'_> {
    pub(super) fn instantiate_modules(&mut self) {
        let mut pending = Vec::new();
        self.add_module(Module::default(), &mut pending);
        for (parameter, exactly) in &self.files[0].module.parameters {
            let sig = self.declare_sig(ModuleId::MAIN, parameter, None, false);
            self.model.sigs[sig.index()].always_exact = *exactly;
        }
        while !pending.is_empty() && !self.has_errors() {
            let (modules, mut blocked) = (self.model.names.modules.len(), Vec::new());
            let waiting = std::mem::take(&mut pending);
            let waited = waiting.len();
            for (opener, position) in waiting {
                let open = &self.file(opener).module.opens[position];
                match open.arguments.iter().map(|name| self.model.names.sig(opener, name)).collect() {
                    Ok(arguments) => self.open(opener, position, arguments, &mut pending),
                    Err(error) => {
                        blocked.push(error);
                        pending.push((opener, position));
                    }
                }
            }
            if blocked.len() == waited && self.model.names.modules.len() == modules {
                self.diagnostics.extend(blocked);
            }
        }
    }

    fn add_module(&mut self, module: Module, pending: &mut Vec<(ModuleId, usize)>) -> ModuleId {
        let id = ModuleId(self.model.names.modules.len());
        let syntax = &self.files[module.file].module;
        let arguments = module.arguments.clone();
        self.model.names.modules.push(module);
        for ((parameter, _), sig) in syntax.parameters.iter().zip(arguments) {
            self.diagnostics.extend(self.model.names.enter_unique(id, parameter, Item::Sig(sig), true));
        }
        for paragraph in &syntax.paragraphs {
            match paragraph {
                Paragraph::Sig(sig) => self.declare_sigs(id, sig),
                Paragraph::Enum { name, members, private } => self.declare_enum(id, name, members, *private),
                Paragraph::Macro(definition) => {
                    let item = Item::Macro(self.model.names.macros.len());
                    self.model.names.macros.push((id, definition.clone()));
                    self.diagnostics.extend(self.model.names.enter_unique(
                        id,
                        &definition.name,
                        item,
                        definition.private,
                    ));
                }
                _ => {}
            }
        }
        pending.extend((0..syntax.opens.len()).map(|position| (id, position)));
        id
    }

    fn open(&mut self, opener: ModuleId, position: usize, arguments: Vec<SigId>, pending: &mut Vec<(ModuleId, usize)>) {
        let (opens, file) = (&self.file(opener).module.opens, self.file(opener).opened[position]);
        let (open, parameters) = (&opens[position], &self.files[file].module.parameters);
        let mut fail = |message: String| self.diagnostics.push(Diagnostic::error(message).at(open.path.span));
        if arguments.len() != parameters.len() {
            let (path, needed, given) = (&open.path.text, parameters.len(), arguments.len());
            return fail(format!("`{path}` takes {needed} signature(s) in square brackets, and is given {given}"));
        }
        if self.model.names.modules.len() > MAX_MODULES {
            return fail(format!("a model may have at most {MAX_MODULES} modules"));
        }
        for ((&sig, (_, exactly)), name) in arguments.iter().zip(parameters).zip(&open.arguments) {
            if *exactly && self.model[sig].mutable || sig == SigId::NONE {
                let message = format!("`{}` needs a signature with a fixed number of atoms", open.path.text);
                return self.diagnostics.push(Diagnostic::error(message).label(name.span, "this has none"));
            }
            self.model.sigs[sig.index()].always_exact |= *exactly;
        }

        let alias = alias(opens, position);
        let names = &self.model.names;
        let key = (file, arguments.clone());
        let known = self.instances.get(&key).copied();
        let prefix = format!("{}{}/", names[opener].prefix, alias.unwrap_or(last_segment(open)));
        let is_bundled = self.files[file].bundled_as.is_some();
        let module = known.unwrap_or_else(|| {
            self.add_module(Module { file, is_bundled, arguments, prefix, ..Module::default() }, pending)
        });
        self.instances.insert(key, module);
        let imports = &mut self.model.names.modules[opener.0].imports;
        if let Some(alias) = alias
            && imports.iter().any(|import| import.alias.as_deref() == Some(alias) && import.module != module)
        {
            let span = open.alias.as_ref().unwrap_or(&open.path).span;
            self.diagnostics.push(Diagnostic::error(format!("two modules have the alias `{alias}`")).at(span));
        }
        imports.push(Import { module, alias: alias.map(str::to_owned), private: open.private });
    }
}

fn last_segment(open: &Open) -> &str {
    open.path.text.rsplit('/').next().unwrap_or_default()
}

/// The alias that is written, or else the last segment of the path if no other open has that.
fn alias(opens: &[Open], position: usize) -> Option<&str> {
    let fallback = last_segment(&opens[position]);
    let takes = |(other, open): (usize, &Open)| match &open.alias {
        Some(alias) => alias.text == fallback,
        None => other < position && last_segment(open) == fallback,
    };
    let written = opens[position].alias.as_ref().map(|alias| &*alias.text);
    written.or_else(|| (!opens.iter().enumerate().any(takes)).then_some(fallback))
}
