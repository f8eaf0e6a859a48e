//! Puts the opens and the paragraphs of every file in another order.
//!
//! Invariant: a paragraph stays whole, so fields and the members of an enum keep their order.

use crate::module::{Kind, Module, Paragraph};
use crate::project::Project;
use crate::tally::Declined;
use fastrand::Rng;

pub fn shuffle(project: &mut Project, rng: &mut Rng) -> Result<(), Declined> {
    reorder(project, |paragraphs| rng.shuffle(paragraphs))
}

/// Turns every pair around, which a shuffle does only for half of them.
pub fn reverse(project: &mut Project, _: &mut Rng) -> Result<(), Declined> {
    reorder(project, <[Paragraph]>::reverse)
}

fn reorder(project: &mut Project, mut permute: impl FnMut(&mut [Paragraph])) -> Result<(), Declined> {
    if project.files.values().any(Module::uses_contested_alias) {
        return Err(Declined("an alias goes to the first of several opens"));
    }
    for module in project.files.values_mut() {
        permute(&mut module.paragraphs);
        // The sort is stable: it only brings the header and the opens back to the top.
        module.paragraphs.sort_by_key(|paragraph| paragraph.kind.min(Kind::Sig));
    }
    Ok(())
}
