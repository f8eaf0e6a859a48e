//! An index of the names that very many fields and functions share, so that a use need not try them all.
//!
//! Invariant: a meaning is left out only if it can be neither joined to its neighbour nor called on it,
//! or if it is another signature's field in a signature's fact. A paragraph that then draws an error or a
//! warning is checked again with every meaning.

use super::names::{Entry, Item, ModuleId};
use crate::alloy::model::{Model, SigId, Type};
use crate::alloy::types::{End, SigIndex};
use itertools::Itertools;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

/// A name with no more meanings than this is not indexed.
const FEW_MEANINGS: usize = 32;

/// Whether a checker tries only the likely meanings of a name that has very many.
#[derive(Clone, Copy, PartialEq)]
pub enum Narrowing {
    Off,
    Allowed,
    Used,
}

/// The type of what stands on the other side of a dot from a name.
#[derive(Clone, Copy)]
pub enum Neighbour<'a> {
    Left(&'a Type),
    Right(&'a Type),
}

#[derive(Default)]
pub struct Overloads(FxHashMap<String, Meanings>);

struct Meanings {
    entries: Vec<(ModuleId, Entry)>,
    by_first_column: Positions,
    by_last_column: Positions,
    are_fields_of_one_arity: bool,
}

/// Positions in [`Meanings::entries`].
#[derive(Default)]
struct Positions {
    by_sig: SigIndex<usize>,
    /// Those that no neighbour rules out.
    others: Vec<usize>,
}

/// The type that a neighbour at this end of the item must overlap. A call's first argument stands on its left.
fn joined_type(model: &Model, item: Item, end: End) -> Option<&Type> {
    let ty = match item {
        Item::Field(field) => &model[field].ty,
        Item::Function(function) => match (model[function].variables().next(), end) {
            (None, _) => &model[function].result.as_ref()?.ty,
            (Some(first), End::First) if first.ty.arity() == 1 => &first.ty,
            (Some(_), _) => return None,
        },
        _ => return None,
    };
    ty.has_tuples().then_some(ty)
}

impl Positions {
    fn new(model: &Model, entries: &[(ModuleId, Entry)], end: End) -> Positions {
        let mut positions = Positions::default();
        for (position, (_, entry)) in entries.iter().enumerate() {
            let Some(ty) = joined_type(model, entry.item, end) else {
                positions.others.push(position);
                continue;
            };
            for product in &ty.products {
                positions.by_sig.insert(&model.lattice, end.of(product), position);
            }
        }
        positions
    }
}

impl Meanings {
    fn new(model: &Model, entries: Vec<(ModuleId, Entry)>) -> Meanings {
        let mut arities = entries.iter().map(|(_, entry)| match entry.item {
            Item::Field(field) => Some(model[field].ty.arity()),
            _ => None,
        });
        Meanings {
            are_fields_of_one_arity: matches!(arities.all_equal_value(), Ok(Some(_))),
            by_first_column: Positions::new(model, &entries, End::First),
            by_last_column: Positions::new(model, &entries, End::Last),
            entries,
        }
    }
}

fn column(ty: &Type, end: End) -> impl Iterator<Item = SigId> {
    ty.products.iter().map(move |product| end.of(product))
}

impl Overloads {
    pub fn of(model: &Model) -> Overloads {
        let mut by_name = FxHashMap::<&str, Vec<(ModuleId, Entry)>>::default();
        for module in model.names.modules() {
            for (name, entries) in &model.names[module].entries {
                by_name.entry(name).or_default().extend(entries.iter().map(|&entry| (module, entry)));
            }
        }
        let many = by_name.into_iter().filter(|(_, entries)| entries.len() > FEW_MEANINGS);
        Overloads(many.map(|(name, entries)| (name.to_owned(), Meanings::new(model, entries))).collect())
    }

    pub fn has(&self, name: &str) -> bool {
        self.0.contains_key(name)
    }

    /// If so, `this.name` differs in arity from every other reading of the name, and cannot be mistaken for one.
    pub fn are_fields_of_one_arity(&self, name: &str) -> bool {
        self.0.get(name).is_some_and(|meanings| meanings.are_fields_of_one_arity)
    }

    /// The meanings that fit one of the neighbours. `None` if the name is not indexed, or if none fits.
    pub fn beside<'a>(
        &self,
        model: &Model,
        from: ModuleId,
        name: &str,
        neighbours: impl Iterator<Item = Neighbour<'a>>,
    ) -> Option<SmallVec<[Item; 4]>> {
        let meanings = self.0.get(name)?;
        let modules = std::cell::LazyCell::new(|| model.names.visible(from, from));
        let is_visible = |&position: &usize| {
            let (module, entry) = &meanings.entries[position];
            *module == from || !entry.private && modules.contains(module)
        };
        let mut fitting = Vec::new();
        let mut others = Vec::new();
        for neighbour in neighbours {
            let (positions, sigs) = match neighbour {
                Neighbour::Left(ty) => (&meanings.by_first_column, column(ty, End::Last)),
                Neighbour::Right(ty) => (&meanings.by_last_column, column(ty, End::First)),
            };
            fitting.extend(sigs.flat_map(|sig| positions.by_sig.overlapping(&model.lattice, sig)).filter(is_visible));
            others.extend(positions.others.iter().copied().filter(is_visible));
        }
        let found = fitting.iter().chain(&others).sorted_unstable();
        let items = found.map(|&position| meanings.entries[position].1.item).unique();
        (!fitting.is_empty()).then(|| items.collect())
    }
}
