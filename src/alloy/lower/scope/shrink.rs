//! Smaller scopes to try first: most instances are small, and a small problem is far cheaper.
//!
//! Invariant: only signatures that are not exact shrink, so an instance at a smaller scope is an
//! instance at the scope that it came from.

use super::Scopes;
use crate::alloy::model::{Model, SigId};

/// A problem with fewer possible tuples than this is answered at once anyway.
const LEAST_TUPLES: f64 = 400.0;
/// Each scope must be this many times smaller than the next, so that all the tries cost a fraction of the last.
const LEAST_SAVING: f64 = 3.0;

impl Scopes {
    /// Roughly, how many tuples the solver chooses among.
    fn tuples(&self, model: &Model) -> f64 {
        let size = |&sig: &SigId| match sig {
            SigId::INT => self.of(sig) * 2,
            SigId::UNIV => model.top_level().map(|sig| self.of(sig)).sum(),
            _ => self.of(sig),
        };
        let products = model.fields.iter().filter(|field| !field.defined).flat_map(|field| &field.ty.products);
        let of_fields: f64 = products.map(|columns| columns.iter().map(size).map(f64::from).product::<f64>()).sum();
        of_fields + model.sig_ids().map(|sig| f64::from(size(&sig))).sum::<f64>()
    }

    /// The same scopes, but for the atoms that each top-level signature has beyond those it needs.
    fn with_spare_atoms(&self, model: &Model, spare: impl Fn(u32) -> u32) -> Scopes {
        let mut scopes = self.clone();
        for sig in model.top_level() {
            let needed = self.needed(model, sig);
            scopes.sizes[sig.index()] = Some(needed + spare(self.of(sig) - needed));
            scopes.cap(model, sig);
        }
        scopes
    }

    /// From the smallest up; none if this scope is small itself.
    pub fn smaller(&self, model: &Model) -> Vec<Scopes> {
        let (mut ladder, mut tuples) = (Vec::new(), self.tuples(model));
        for halvings in 1..20 {
            if tuples < LEAST_TUPLES {
                break;
            }
            let smaller = self.with_spare_atoms(model, |spare| spare.div_ceil(1 << halvings).max(spare.min(2)));
            if smaller.tuples(model) * LEAST_SAVING <= tuples {
                tuples = smaller.tuples(model);
                ladder.push(smaller);
            }
        }
        ladder.reverse();
        ladder
    }
}
