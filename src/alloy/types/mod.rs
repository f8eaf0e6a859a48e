//! Bounding types: unions of products of signatures (after Edwards, Jackson and Torlak).
//!
//! Invariant: no product of a type lies within another, and a product with an empty column is
//! empty in every column. A type with no product that is not a formula's marks an error.

mod index;

pub use index::SigIndex;

use super::model::{Op, SigId};
use indexmap::IndexSet;
use itertools::{Either, Itertools, iproduct};
use rustc_hash::FxBuildHasher;
use smallvec::{SmallVec, smallvec};

pub type Product = SmallVec<[SigId; 4]>;

/// Beyond this many products, columns are widened to their top-level signatures.
const MAX_PRODUCTS: usize = 200;
/// Beyond this many for each signature of the model, they are widened to `univ`.
const MAX_PRODUCTS_PER_SIG: usize = 32;
/// A type with no more products than this is not worth an index.
const FEW_PRODUCTS: usize = 8;

/// An outer column of a product.
#[derive(Clone, Copy)]
pub enum End {
    First,
    Last,
}

impl End {
    pub fn of(self, product: &Product) -> SigId {
        match self {
            End::First => product[0],
            End::Last => product[product.len() - 1],
        }
    }
}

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
    /// The number of strict ancestors of each signature.
    depths: Vec<usize>,
}

impl Lattice {
    /// Makes room for the next signature.
    pub fn grow(&mut self) {
        self.parents.push(None);
        self.depths.push(0);
    }

    /// The parent must have its own place already.
    pub fn attach(&mut self, sig: SigId, parent: SigId) {
        self.parents[sig.index()] = Some(parent);
        self.depths[sig.index()] = self.depth(parent) + 1;
    }

    pub fn depth(&self, sig: SigId) -> usize {
        self.depths[sig.index()]
    }

    /// The signature, its parent, and so on up to `univ`.
    pub fn ancestors(&self, sig: SigId) -> impl Iterator<Item = SigId> {
        std::iter::successors(Some(sig), |sig| self.parents[sig.index()])
    }

    pub fn extends(&self, sig: SigId, ancestor: SigId) -> bool {
        let distance = self.depth(sig).checked_sub(self.depth(ancestor));
        sig == SigId::NONE || distance.and_then(|distance| self.ancestors(sig).nth(distance)) == Some(ancestor)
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
        let mut products = products.into_iter().map(|mut product| {
            if is_void(&product) {
                product.fill(SigId::NONE);
            }
            product
        });
        let mut kept: SmallVec<[Product; 1]> = SmallVec::new();
        while let Some(product) = products.next() {
            if !kept.iter().any(|other| self.contains(other, &product)) {
                kept.retain(|other| !self.contains(&product, other));
                kept.push(product);
            }
            if kept.len() > MAX_PRODUCTS {
                return self.widened(kept.into_iter().chain(products));
            }
        }
        Type { formula: false, products: kept }
    }

    fn widened(&self, products: impl Iterator<Item = Product>) -> Type {
        let top_level = |sig: SigId| self.ancestors(sig).filter(|&sig| sig != SigId::UNIV).last().unwrap_or(sig);
        let limit = MAX_PRODUCTS_PER_SIG * self.parents.len();
        let mut distinct = IndexSet::<Product, FxBuildHasher>::default();
        for product in products {
            let is_full = distinct.len() > limit;
            distinct
                .insert(product.into_iter().map(|sig| if is_full { SigId::UNIV } else { top_level(sig) }).collect());
        }
        // Among top-level signatures, one product lies in another only by way of `univ` or `none`.
        let broad = distinct.iter().filter(|product| product.contains(&SigId::UNIV)).collect_vec();
        let is_covered = |product: &Product| {
            let covers = |other: &Product| other != product && self.contains(other, product);
            if is_void(product) { distinct.iter().any(covers) } else { broad.iter().any(|other| covers(other)) }
        };
        Type { formula: false, products: distinct.iter().filter(|product| !is_covered(product)).cloned().collect() }
    }

    pub fn union<'a>(&self, types: impl IntoIterator<Item = &'a Type> + Clone) -> Type {
        let formula = types.clone().into_iter().any(|ty| ty.formula);
        Type { formula, ..self.collect(types.into_iter().flat_map(|ty| ty.products.iter().cloned())) }
    }

    /// Pairs of products: all that overlap in the given columns, and at least one for each pair of arities.
    fn linked<'t>(
        &self,
        (a, a_end): (&'t Type, End),
        (b, b_end): (&'t Type, End),
    ) -> impl Iterator<Item = (&'t Product, &'t Product)> {
        if a.products.len().min(b.products.len()) <= FEW_PRODUCTS {
            return Either::Left(iproduct!(&a.products, &b.products));
        }
        let mut index = SigIndex::default();
        for product in &b.products {
            index.insert(self, b_end.of(product), product);
        }
        let of_each_arity = |ty: &'t Type| ty.products.iter().unique_by(|product| product.len());
        let mut pairs = iproduct!(of_each_arity(a), of_each_arity(b)).collect_vec();
        for product in &a.products {
            pairs.extend(index.overlapping(self, a_end.of(product)).map(|other| (product, other)));
        }
        Either::Right(pairs.into_iter())
    }

    pub fn intersection(&self, a: &Type, b: &Type) -> Type {
        self.collect(self.linked((a, End::First), (b, End::First)).filter_map(|(a, b)| self.meet_products(a, b)))
    }

    pub fn overlap(&self, a: &Type, b: &Type) -> bool {
        self.linked((a, End::First), (b, End::First))
            .any(|(a, b)| a.len() == b.len() && a.iter().zip(b).all(|(&a, &b)| self.meet(a, b) != SigId::NONE))
    }

    pub fn product(&self, a: &Type, b: &Type) -> Type {
        self.collect(iproduct!(&a.products, &b.products).map(|(a, b)| a.iter().chain(b).copied().collect()))
    }

    pub fn join(&self, a: &Type, b: &Type) -> Type {
        self.collect(self.linked((a, End::Last), (b, End::First)).filter_map(|(a, b)| {
            let mut joined: Product = a[..a.len() - 1].iter().chain(&b[1..]).copied().collect();
            if self.meet(a[a.len() - 1], b[0]) == SigId::NONE {
                joined.fill(SigId::NONE);
            }
            (!joined.is_empty()).then_some(joined)
        }))
    }

    fn restriction(&self, relation: &Type, set: &Type, end: End) -> Type {
        let pairs = self.linked((relation, end), (set, End::First));
        self.collect(pairs.filter_map(|(relation, set)| self.restricted(relation, set, matches!(end, End::Last))))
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
            if longer == closure {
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
            let mut arities = all.products.iter().map(Product::len).sorted_unstable().dedup().collect_vec();
            arities.retain(|&arity| types.iter().all(|ty| ty.has_arity(arity)));
            all.keeping(|product| arities.contains(&product.len()))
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
            (RestrictDomain, &[set, a]) => self.restriction(a, set, End::First),
            (RestrictRange, &[a, set]) => self.restriction(a, set, End::Last),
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
