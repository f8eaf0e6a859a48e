//! What each written name turned out to mean, noted for an editor while the resolver works.
//!
//! Invariant: noting changes neither the model nor its diagnostics, and without a [`Trail`] it is one test of an option.

use super::Resolver;
use super::checker::{Binding, Checker};
use super::draft::{Draft, Shape, Sketch};
use super::names::{Entry, Item, ModuleId, Names};
use crate::alloy::model::{Form, Op, Type};
use crate::alloy::syntax::ast::{self, Paragraph, Parents};
use crate::source::Span;
use itertools::Itertools;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

#[derive(Clone, Debug, PartialEq)]
pub enum Referent {
    Item(Item),
    Variable(Type),
    Module,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Meaning {
    /// The same in every opening of a module, unlike the referent.
    pub declaration: Span,
    pub referent: Referent,
}

type Meanings = SmallVec<[Meaning; 1]>;

#[derive(Default)]
pub struct Trail {
    /// A name whose surroundings to note.
    cursor: Option<Span>,
    /// The variables in scope at the cursor, innermost first.
    pub variables: Vec<(String, Meaning)>,
    /// The type of what is joined to the name at the cursor.
    pub receiver: Option<Type>,
    /// By the last segment of each name: all that it could mean.
    candidates: FxHashMap<Span, Meanings>,
    /// By the end of each overloaded name: what its context chose.
    chosen: FxHashMap<Span, SmallVec<[Item; 1]>>,
}

fn end_of(span: Span) -> Span {
    Span { start: span.end, ..span }
}

fn of_entry(entry: &Entry) -> Meaning {
    Meaning { declaration: entry.span, referent: Referent::Item(entry.item) }
}

fn of_binding(binding: &Binding) -> Meaning {
    Meaning { declaration: binding.declaration, referent: Referent::Variable(binding.value.ty.clone()) }
}

impl Trail {
    pub fn watching(cursor: Option<Span>) -> Trail {
        Trail { cursor, ..Trail::default() }
    }

    /// `span` ends where `path` does.
    fn note(&mut self, path: &str, span: Span, meanings: impl IntoIterator<Item = Meaning>) {
        let length = path.rsplit('/').next().unwrap_or(path).len() as u32;
        let last_segment = Span { start: span.end.saturating_sub(length).max(span.start), ..span };
        for meaning in meanings {
            let known = self.candidates.entry(last_segment).or_default();
            let is_untyped = matches!(&meaning.referent, Referent::Variable(ty) if ty.is_error());
            if known.is_empty() || !is_untyped && !known.contains(&meaning) {
                known.push(meaning);
            }
        }
    }

    fn note_items(&mut self, names: &Names, module: ModuleId, name: &ast::Name, wanted: impl Fn(Item) -> bool) {
        let entries = names.entries(module, &name.text).into_iter().filter(|entry| wanted(entry.item));
        self.note(&name.text, name.span, entries.map(of_entry));
    }

    /// Each name in order of place, declarations included. One that an error left undecided keeps all its meanings.
    pub fn mentions(&mut self) -> Vec<(Span, Meanings)> {
        let mut mentions = self.candidates.drain().sorted_unstable_by_key(|mention| mention.0).collect_vec();
        for (span, meanings) in &mut mentions {
            if let Some(chosen) = self.chosen.get(&end_of(*span)) {
                meanings.retain(|meaning| matches!(meaning.referent, Referent::Item(item) if chosen.contains(&item)));
            }
        }
        mentions
    }
}

impl Names {
    /// What the main module can write after `qualifier`, which is empty or ends in `/`.
    pub fn offered(&self, qualifier: &str) -> impl Iterator<Item = (&str, Meaning)> {
        let names = self.modules.iter().flat_map(|module| module.entries.keys()).sorted_unstable().dedup();
        names.flat_map(move |name| {
            let entries = self.entries(ModuleId::MAIN, &format!("{qualifier}{name}"));
            entries.into_iter().map(move |entry| (&**name, of_entry(entry)))
        })
    }

    pub fn aliases(&self) -> impl Iterator<Item = &str> {
        self[ModuleId::MAIN].imports.iter().filter_map(|import| import.alias.as_deref())
    }
}

impl Checker<'_> {
    pub(super) fn trace_name(&mut self, path: &str, whole: bool, likely: Option<&[Item]>, span: Span) {
        let Some(trail) = &mut self.trail else { return };
        let mut bindings = self.scope.iter().rev();
        if trail.cursor == Some(span) && trail.variables.is_empty() {
            trail.variables.extend(bindings.clone().map(|binding| (binding.name.clone(), of_binding(binding))));
        }
        if let Some(binding) = bindings.find(|binding| binding.name == path).filter(|_| !whole) {
            return trail.note(path, span, [of_binding(binding)]);
        }
        let mut entries = self.model.names.entries(self.module, path);
        entries.retain(|entry| likely.is_none_or(|likely| likely.contains(&entry.item)));
        match entries.iter().find(|entry| matches!(entry.item, Item::Macro(_))) {
            Some(hiding) => trail.note(path, span, [of_entry(hiding)]),
            None => {
                let values = entries.into_iter().filter(|entry| !matches!(entry.item, Item::Assertion(_)));
                trail.note(path, span, values.map(of_entry));
            }
        }
    }

    pub(super) fn trace_variable(&mut self, name: &ast::Name, ty: &Type) {
        // The `this` of `pred S.p` has the place of `S`.
        if let Some(trail) = self.trail.as_mut().filter(|_| name.text != "this") {
            let meaning = Meaning { declaration: name.span, referent: Referent::Variable(ty.clone()) };
            trail.note(&name.text, name.span, [meaning]);
        }
    }

    pub(super) fn trace_receiver(&mut self, target: &ast::Expr, receiver: &Type) {
        if let Some(trail) = self.trail.as_mut().filter(|trail| trail.cursor == Some(target.span)) {
            trail.receiver.get_or_insert_with(|| receiver.clone());
        }
    }

    pub(super) fn trace_choice(&mut self, written: Span, mut reading: &Draft) {
        let Some(trail) = &mut self.trail else { return };
        while let Shape::Apply(Op::Join, sides) = &reading.shape {
            reading = &sides[1];
        }
        let item = match &reading.shape {
            Shape::Call(function, _) => Item::Function(*function),
            Shape::Done(node) if let Form::Field(field) = node.form => Item::Field(field),
            Shape::Done(node) if let Form::Sig(sig) = node.form => Item::Sig(sig),
            _ => return,
        };
        trail.chosen.entry(end_of(written)).or_default().push(item);
    }
}

impl Resolver<'_> {
    pub(super) fn trace_goal(&mut self, name: &ast::Name, goal: Item) {
        if let Some(trail) = &mut self.trail {
            trail.note_items(&self.model.names, ModuleId::MAIN, name, |item| item == goal);
        }
    }

    /// A macro is checked only where it is used, so one that is never used would leave no trail.
    pub(super) fn trace_macros(&mut self) {
        let Some(trail) = &mut self.trail else { return };
        for (module, definition) in &self.model.names.macros {
            let mut checker = Checker::new(&self.model, *module, Some(trail));
            for name in &definition.parameters {
                checker.trace_variable(name, &Type::default());
                let value = Sketch::error(name.span);
                checker.scope.push(Binding { name: name.text.clone(), declaration: name.span, value, is_used: true });
            }
            checker.any(&definition.body);
        }
    }

    /// Notes the names that stand outside expressions.
    pub(super) fn trace_headings(&mut self) {
        let Some(trail) = &mut self.trail else { return };
        let names = &self.model.names;
        for module in names.modules() {
            // Meta signatures and their fields borrow the places of others.
            let is_meta = |item| match item {
                Item::Sig(sig) => self.model[sig].name.contains('$'),
                Item::Field(field) => self.model[self.model[field].owner].name.contains('$'),
                _ => false,
            };
            for (name, entries) in &names[module].entries {
                for entry in entries.iter().filter(|entry| !is_meta(entry.item)) {
                    trail.note(name, entry.span, (entry.span.range().len() == name.len()).then(|| of_entry(entry)));
                }
            }
            let file = &self.files[names[module].file];
            let mut sigs: Vec<&ast::Name> = Vec::new();
            for (open, &opened) in file.module.opens.iter().zip(&file.opened) {
                if !open.path.span.range().is_empty() {
                    let declaration = Span::new(self.files[opened].id, 0..0);
                    let meaning = Meaning { declaration, referent: Referent::Module };
                    trail.candidates.insert(open.path.span, [meaning].into());
                    sigs.extend(&open.arguments);
                }
            }
            for paragraph in &file.module.paragraphs {
                match paragraph {
                    Paragraph::Sig(ast::Sig { parents: Some(Parents::Extends(parent)), .. }) => sigs.push(parent),
                    Paragraph::Sig(ast::Sig { parents: Some(Parents::In(all) | Parents::Equals(all)), .. }) => {
                        sigs.extend(all)
                    }
                    Paragraph::Command(chain) if module == ModuleId::MAIN => {
                        sigs.extend(chain.iter().flat_map(|link| &link.scopes).map(|scope| &scope.0))
                    }
                    _ => {}
                }
            }
            sigs.into_iter().for_each(|sig| trail.note_items(names, module, sig, |item| matches!(item, Item::Sig(_))));
        }
    }
}
