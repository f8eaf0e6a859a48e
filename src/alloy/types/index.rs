//! Finds the values whose signatures overlap a given one, without a look at the others.
//!
//! Invariant: two signatures overlap exactly when one is the other or extends it, so nothing overlaps `none`.

use super::Lattice;
use crate::alloy::model::SigId;
use rustc_hash::FxHashMap;

pub struct SigIndex<T> {
    at: FxHashMap<SigId, Vec<T>>,
    /// The values of each signature's strict descendants.
    below: FxHashMap<SigId, Vec<T>>,
}

impl<T> Default for SigIndex<T> {
    fn default() -> Self {
        SigIndex { at: FxHashMap::default(), below: FxHashMap::default() }
    }
}

impl<T: Copy> SigIndex<T> {
    pub fn insert(&mut self, lattice: &Lattice, sig: SigId, value: T) {
        if sig == SigId::NONE {
            return;
        }
        self.at.entry(sig).or_default().push(value);
        for ancestor in lattice.ancestors(sig).skip(1) {
            self.below.entry(ancestor).or_default().push(value);
        }
    }

    pub fn overlapping(&self, lattice: &Lattice, sig: SigId) -> impl Iterator<Item = T> {
        let above = lattice.ancestors(sig).filter_map(|ancestor| self.at.get(&ancestor));
        above.chain(self.below.get(&sig)).flatten().copied()
    }
}
