//! Deals a model's paragraphs to a chain of modules, in any order.
//!
//! Invariant: a module opens the next, and a name is declared no earlier in the chain than any use of it.

use crate::syntax::Model;
use fastrand::Rng;
use itertools::{Itertools, iproduct};
use regex_lite::Regex;
use std::path::Path;
use std::sync::LazyLock;

const MODULES: [&str; 3] = ["model", "middle", "base"];

/// The name of a signature, a field or a definition, also inside the alias of an ordering.
static NAME: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"[Sfd]\d+").unwrap());

/// The text of each module, the root first.
pub struct Layout(Vec<String>);

impl Layout {
    /// `commands` keep their order, and come last in the root.
    pub fn new(rng: &mut Rng, model: &Model, commands: &str) -> Layout {
        let mut paragraphs = model.paragraphs();
        let mut levels = levels(rng, model, &paragraphs);
        let sig_levels = model.sigs.iter().map(|sig| levels[declarer(model, &sig.name)]).collect_vec();
        // The same seed shuffles both alike.
        rng.clone().shuffle(&mut paragraphs);
        rng.shuffle(&mut levels);
        let used = levels.iter().copied().chain([0]).sorted().dedup().collect_vec();
        let modules = used.iter().enumerate().map(|(position, &level)| {
            let visible = model.sigs.iter().zip(&sig_levels).filter(|&(sig, &own)| sig.is_ordered && own >= level);
            let mut opens = visible.map(|(sig, _)| format!("open util/ordering[{0}] as o{0}", sig.name)).collect_vec();
            opens.extend(model.has_sequences().then(|| "open util/sequniv as sq".to_owned()));
            opens.extend((position + 1 < used.len()).then(|| format!("open {}", MODULES[position + 1])));
            rng.shuffle(&mut opens);
            let own = paragraphs.iter().zip(&levels).filter(|&(_, &own)| own == level).map(|(text, _)| text);
            opens.iter().chain(own).map(|line| format!("{line}\n")).collect()
        });
        let mut modules: Vec<String> = modules.collect();
        modules[0] += commands;
        Layout(modules)
    }

    /// The root is `model.als`.
    pub fn write(&self, folder: &Path) {
        for (name, text) in MODULES.iter().zip(&self.0) {
            std::fs::write(folder.join(format!("{name}.als")), text).unwrap();
        }
    }
}

impl std::fmt::Display for Layout {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        MODULES.iter().zip(&self.0).try_for_each(|(name, text)| write!(out, "-- {name}.als\n{text}"))
    }
}

/// For each paragraph, how far down the chain its module is.
fn levels(rng: &mut Rng, model: &Model, paragraphs: &[String]) -> Vec<usize> {
    let deepest = rng.usize(..MODULES.len());
    let mut levels = paragraphs.iter().map(|_| if rng.u32(..3) == 0 { rng.usize(..=deepest) } else { 0 }).collect_vec();
    let needs = paragraphs.iter().map(|text| NAME.find_iter(text).map(|name| declarer(model, name.as_str())).collect());
    let needs: Vec<Vec<usize>> = needs.collect();
    for (_, user) in iproduct!(paragraphs, 0..paragraphs.len()) {
        for &needed in &needs[user] {
            levels[needed] = levels[needed].max(levels[user]);
        }
    }
    levels
}

/// The index among [`Model::paragraphs`] of the one that declares `name`.
fn declarer(model: &Model, name: &str) -> usize {
    let sig_paragraphs = |sigs: usize| (0..sigs).filter(|&sig| !model.is_enum_member(sig)).count();
    let index: usize = name[1..].parse().unwrap();
    match &name[..1] {
        // The members of an enum follow it, and share its paragraph.
        "S" => sig_paragraphs(index + 1) - 1,
        "f" => sig_paragraphs(model.fields[index].owner),
        _ => sig_paragraphs(model.sigs.len()) + index,
    }
}
