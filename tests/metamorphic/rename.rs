//! Gives every name of an Alloy model a random prefix, which also changes their alphabetical order.
//!
//! Invariant: equal names stay equal and different ones different, in all files, so no lookup changes.

use crate::module::{Kind, Module};
use crate::project::{LIBRARY, Project};
use crate::tally::Declined;
use crate::tokens::Token;
use fastrand::Rng;
use std::collections::{BTreeMap, BTreeSet};

/// Alloy 6's keywords stay even where they are names, since they decide the dialect.
const BUILT_IN: &str =
    "abstract all and as assert but check disj disjoint else enum exactly expect extends fact for fun
    iff implies in int let lone module no not one open or pred private run seq set sig some sum
    after always before eventually historically once releases since steps triggered until var
    this univ iden none Int String add sub mul div rem min max next totalOrder
    value fields subfields parent field static";

/// Stands between the prefix and the old name.
const MARK: &str = "_0_";

pub fn rename(project: &mut Project, rng: &mut Rng) -> Result<(), Declined> {
    let kept = kept_words(project);
    let mut prefixes = BTreeMap::new();
    let paragraphs = project.files.values_mut().flat_map(|module| &mut module.paragraphs);
    for token in paragraphs.flat_map(|paragraph| &mut paragraph.tokens).filter(|token| token.is_name()) {
        let parts = token.text.split_inclusive(['/', '$']).map(|part| {
            let word = part.trim_end_matches(['/', '$']);
            if word.is_empty() || kept.contains(word) {
                return part.to_owned();
            }
            let prefix = prefixes.entry(word.to_owned()).or_insert_with(|| [rng.alphabetic(), rng.alphabetic()]);
            format!("{}{MARK}{part}", String::from_iter(*prefix))
        });
        token.text = parts.collect();
    }
    Ok(())
}

/// What the name was before [`rename`].
pub fn original(name: &str) -> &str {
    name.get(2..).and_then(|rest| rest.strip_prefix(MARK)).unwrap_or(name)
}

/// The words of the language, those that the library declares, and those that name files.
fn kept_words(project: &Project) -> BTreeSet<String> {
    let library = LIBRARY.values().flat_map(|module| &module.paragraphs);
    let declared = library.flat_map(|paragraph| [paragraph.names(), paragraph.fields()].concat());
    let library_opens = LIBRARY.values().flat_map(|module| module.of_kind(Kind::Open));
    let aliases = library_opens.flat_map(|open| &open.tokens).flat_map(Token::words);
    let paths = project.files.values().chain(LIBRARY.values()).flat_map(paths).flat_map(|path| path.split('/'));
    BUILT_IN.split_whitespace().chain(declared).chain(aliases).chain(paths).map(str::to_owned).collect()
}

fn paths(module: &Module) -> impl Iterator<Item = &str> {
    module.of_kind(Kind::Open).map(|open| open.path()).chain([module.name()])
}
