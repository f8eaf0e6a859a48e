//! Bounding types: unions of products of signatures (after Edwards, Jackson and Torlak).
//!
//! Invariant: no product of a type lies within another, and a product with an empty column is
//! empty in every column. A type with no product that is not a formula's marks an error.

use super::model::{Op, SigId};
use smallvec::{SmallVec, smallvec};

pub type Product = SmallVec<[SigId; 4]>;

/// Beyond this many products, columns are widened to their top-level signatures.
const MAX_PRODUCTS: usize = 200;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Type {
    pub formula: bool,
    pub products: SmallVec<[Product; 1]>,
}

pub fn is_void(product: &[SigId]) -> bool {
    product.contains(&SigId::NONE)
}

impl Type {
    pub fn formula() -> Type {
        Type { formula: true, ..Type::default() }
    }

    pub fn of(columns: &[SigId]) -> Type {
        Type { formula: false, products: smallvec![columns.into()] }
    }

    pub fn integer() -> Type {
        Type::of(&[SigId::INT])
    }

    pub fn is_error(&self) -> bool {
        !self.formula && self.products.is_empty()
    }

    pub fn is_relation(&self) -> bool {
        !self.products.is_empty()
    }

    pub fn has_tuples(&self) -> bool {
        self.products.iter().any(|product| !is_void(product))
    }

    pub fn has_arity(&self, arity: usize) -> bool {
        self.products.iter().any(|product| product.len() == arity)
    }

    /// Zero for a formula. Once names are resolved, all products have the same.
    pub fn arity(&self) -> usize {
        self.products.first().map_or(0, |product| product.len())
    }

    pub fn shares_arity(&self, other: &Type) -> bool {
        self.products.iter().any(|product| other.has_arity(product.len()))
    }

    pub fn keeping(&self, keep: impl Fn(&Product) -> bool) -> Type {
        Type { formula: false, products: self.products.iter().filter(|product| keep(product)).cloned().collect() }
    }

    pub fn with_arities_of(&self, other: &Type) -> Type {
        self.keeping(|product| other.has_arity(product.len()))
    }
}

/// Which signature extends which. Subset signatures never appear in a type.
#[derive(Clone, Debug, Default)]
pub struct Lattice {
    pub parents: Vec<Option<SigId>>,
}

impl Lattice {
    /// The signature, its parent, and so on up to `univ`.
    pub fn ancestors(&self, sig: SigId) -> impl Iterator<Item = SigId> {
        std::iter::successors(Some(sig), |sig| self.parents[sig.index()])
    }

    pub fn extends(&self, sig: SigId, ancestor: SigId) -> bool {
        sig == SigId::NONE || self.ancestors(sig).any(|other| other == ancestor)
    }

    pub fn meet(&self, a: SigId, b: SigId) -> SigId {
        match () {
            () if self.extends(a, b) => a,
            () if self.extends(b, a) => b,
            () => SigId::NONE,
        }
    }

    pub fn meet_products(&self, a: &[SigId], b: &[SigId]) -> Option<Product> {
        (a.len() == b.len()).then(|| a.iter().zip(b).map(|(&a, &b)| self.meet(a, b)).collect())
    }

    fn contains(&self, outer: &[SigId], inner: &[SigId]) -> bool {
        outer.len() == inner.len() && inner.iter().zip(outer).all(|(&inner, &outer)| self.extends(inner, outer))
    }

    pub fn collect(&self, products: impl IntoIterator<Item = Product>) -> Type {
        let mut kept: SmallVec<[Product; 1]> = SmallVec::new();
        let mut widen = false;
        let widest = |sig: SigId| self.ancestors(sig).filter(|&sig| sig != SigId::UNIV).last().unwrap_or(sig);
        for mut product in products {
            if is_void(&product) {
                product.fill(SigId::NONE);
            }
            widen |= kept.len() > MAX_PRODUCTS;
            if widen {
                product.iter_mut().for_each(|sig| *sig = widest(*sig));
            }
            if !kept.iter().any(|other| self.contains(other, &product)) {
                kept.retain(|other| !self.contains(&product, other));
                kept.push(product);
            }
        }
        Type { formula: false, products: kept }
    }

    pub fn union<'a>(&self, types: impl IntoIterator<Item = &'a Type> + Clone) -> Type {
        let formula = types.clone().into_iter().any(|ty| ty.formula);
        Type { formula, ..self.collect(types.into_iter().flat_map(|ty| ty.products.iter().cloned())) }
    }

    fn pairwise(&self, a: &Type, b: &Type, combine: impl Fn(&Product, &Product) -> Option<Product>) -> Type {
        self.collect(a.products.iter().flat_map(|a| b.products.iter().filter_map(|b| combine(a, b))))
    }

    pub fn intersection(&self, a: &Type, b: &Type) -> Type {
        self.pairwise(a, b, |a, b| self.meet_products(a, b))
    }

    pub fn overlap(&self, a: &Type, b: &Type) -> bool {
        a.products
            .iter()
            .any(|a| b.products.iter().any(|b| self.meet_products(a, b).is_some_and(|both| !is_void(&both))))
    }

    pub fn product(&self, a: &Type, b: &Type) -> Type {
        self.pairwise(a, b, |a, b| Some(a.iter().chain(b).copied().collect()))
    }

    pub fn join(&self, a: &Type, b: &Type) -> Type {
        self.pairwise(a, b, |a, b| {
            let mut joined: Product = a[..a.len() - 1].iter().chain(&b[1..]).copied().collect();
            if self.meet(a[a.len() - 1], b[0]) == SigId::NONE {
                joined.fill(SigId::NONE);
            }
            (!joined.is_empty()).then_some(joined)
        })
    }

    pub fn restricted(&self, relation: &Product, set: &Product, last: bool) -> Option<Product> {
        let column = if last { relation.len() - 1 } else { 0 };
        let mut restricted = relation.clone();
        restricted[column] = self.meet(relation[column], set[0]);
        (set.len() == 1).then_some(restricted)
    }

    pub fn transpose(&self, ty: &Type) -> Type {
        self.collect(ty.products.iter().filter(|pair| pair.len() == 2).map(|pair| smallvec![pair[1], pair[0]]))
    }

    pub fn closure(&self, ty: &Type) -> Type {
        let steps = ty.keeping(|pair| pair.len() == 2);
        let mut closure = steps.clone();
        loop {
            let longer = self.union([&closure, &self.join(&closure, &steps)]);
            if longer.products.iter().all(|product| closure.products.iter().any(|known| self.contains(known, product)))
            {
                return closure;
            }
            closure = longer;
        }
    }

    /// The type of an operator's result; the error type if arities do not fit.
    pub fn result(&self, op: Op, operands: &[&Type]) -> Type {
        use Op::*;
        let formula_if = |fits: bool| Type { formula: fits, ..Type::default() };
        let common = |types: &[&Type]| {
            let all = self.union(types.iter().copied());
            all.keeping(|product| types.iter().all(|ty| ty.has_arity(product.len())))
        };
        match (op, operands) {
            (In | NotIn | Equal | Disjoint, _) => formula_if(common(operands).is_relation()),
            (TotalOrder, _) => {
                formula_if(operands.len() == 3 && operands.iter().zip([1, 1, 2]).all(|(ty, n)| ty.has_arity(n)))
            }
            (IfElse, &[_, a, b]) => Type { formula: a.formula && b.formula, ..common(&[a, b]) },
            (Prime, &[a]) => a.clone(),
            (Bound(super::model::Multiplicity::Seq), &[a]) => self.product(&Type::of(&[SigId::SEQ_INDEX]), a),
            (Bound(super::model::Multiplicity::Set), &[a]) => a.keeping(|_| true),
            (Bound(_), &[a]) => a.keeping(|product| product.len() == 1),
            (Union | Override, _) => common(operands),
            (Difference, &[a, b]) => a.with_arities_of(b),
            (Intersection, &[a, b]) => self.intersection(a, b),
            (Arrow(..), &[a, b]) => self.product(a, b),
            (Join, &[a, b]) => self.join(a, b),
            (RestrictDomain, &[set, a]) => self.pairwise(a, set, |a, set| self.restricted(a, set, false)),
            (RestrictRange, &[a, set]) => self.pairwise(a, set, |a, set| self.restricted(a, set, true)),
            (Transpose, &[a]) => self.transpose(a),
            (Closure, &[a]) => self.closure(a),
            (ReflexiveClosure, &[a]) if !a.has_arity(2) => Type::default(),
            (ReflexiveClosure | Identity, _) => Type::of(&[SigId::UNIV; 2]),
            (Successor, _) => Type::of(&[SigId::INT; 2]),
            (Total | Largest | Smallest, &[a]) if !a.has_arity(1) => Type::default(),
            (Count | Total | Largest | Smallest | LargestInteger | SmallestInteger | Arithmetic(_) | Shift(_), _) => {
                Type::integer()
            }
            _ => Type::formula(),
        }
    }
}
