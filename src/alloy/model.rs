//! A resolved Alloy model: every name stands for one thing, and every expression has a type.
//!
//! Invariant: a field's bound mentions only fields that come before it, unless it is defined.

pub use super::syntax::ast::{Multiplicity, Op, Quantifier, Size};
pub use super::types::{Lattice, Type};

use super::Dialect;
use super::resolve::Names;
use crate::checkpoint::checkpoint;
use crate::source::Span;
use std::sync::Arc;

macro_rules! id {
    ($id:ident, $list:ident, $item:ty) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
        pub struct $id(pub(super) u32);

        impl $id {
            pub fn index(self) -> usize {
                self.0 as usize
            }
        }

        impl std::ops::Index<$id> for Model {
            type Output = $item;

            fn index(&self, id: $id) -> &$item {
                &self.$list[id.index()]
            }
        }
    };
}

id!(SigId, sigs, Sig);
id!(FieldId, fields, Field);
id!(FunctionId, functions, Function);

impl SigId {
    pub const NONE: SigId = SigId(0);
    pub const UNIV: SigId = SigId(1);
    pub const INT: SigId = SigId(2);
    pub const SEQ_INDEX: SigId = SigId(3);
    pub const STRING: SigId = SigId(4);
    pub(super) const BUILT_IN: [&str; 5] = ["none", "univ", "Int", "seq/Int", "String"];

    pub fn is_built_in(self) -> bool {
        self.index() < Self::BUILT_IN.len()
    }
}

pub struct Model {
    pub dialect: Dialect,
    pub sigs: Vec<Sig>,
    pub fields: Vec<Field>,
    pub functions: Vec<Function>,
    pub facts: Vec<Fact>,
    pub commands: Vec<Command>,
    pub orderings: Vec<Ordering>,
    pub lattice: Lattice,
    pub(super) names: Names,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Kind {
    /// Top-level if the parent is `univ`.
    Extends(SigId),
    Subset(Vec<SigId>),
    Union(Vec<SigId>),
}

#[derive(Clone, Debug)]
pub struct Sig {
    /// Unique: it has its module's alias in front where it would otherwise clash.
    pub name: String,
    pub span: Span,
    pub kind: Kind,
    pub ty: Type,
    pub children: Vec<SigId>,
    pub multiplicity: Multiplicity,
    pub is_abstract: bool,
    pub is_enum: bool,
    pub mutable: bool,
    /// A meta signature, or a private one of a bundled module.
    pub is_plumbing: bool,
    /// It is the argument of an `exactly` parameter.
    pub always_exact: bool,
    /// Groups declared `disj f, g: ...`.
    pub disjoint_fields: Vec<Vec<FieldId>>,
    pub fact: Option<(Arc<Local>, Expr)>,
}

#[derive(Clone, Debug)]
pub struct Field {
    pub name: String,
    pub span: Span,
    pub owner: SigId,
    pub ty: Type,
    pub this: Arc<Local>,
    pub bound: Expr,
    /// Its value is its bound.
    pub defined: bool,
    pub mutable: bool,
    pub disjoint_values: bool,
}

/// One opening of `util/ordering`.
#[derive(Clone, Copy, Debug)]
pub struct Ordering {
    pub sig: SigId,
    pub first: FieldId,
    pub next: FieldId,
    /// The signature that owns the two fields; its fact says that they are a total order.
    pub holder: SigId,
}

/// A variable. Two are the same only if they are one allocation.
#[derive(Debug)]
pub struct Local {
    pub name: String,
    pub span: Span,
    pub ty: Type,
}

#[derive(Clone, Debug)]
pub struct Declaration {
    pub variables: Vec<Arc<Local>>,
    pub disjoint: bool,
    /// A set always has its multiplicity spelled out.
    pub bound: Expr,
}

impl Declaration {
    pub fn is_over_atoms(&self) -> bool {
        matches!(self.bound.form, Form::Apply(Op::Bound(Multiplicity::One), _))
    }
}

#[derive(Clone, Debug)]
pub struct Function {
    pub name: String,
    pub span: Span,
    pub parameters: Vec<Declaration>,
    /// `None` for a predicate.
    pub result: Option<Expr>,
    pub body: Expr,
    /// Until its header is resolved, nothing can call it.
    pub(super) has_header: bool,
}

impl Function {
    pub fn variables(&self) -> impl Iterator<Item = &Arc<Local>> {
        self.parameters.iter().flat_map(|declaration| &declaration.variables)
    }
}

#[derive(Clone, Debug)]
pub struct Fact {
    pub name: Option<String>,
    pub body: Expr,
}

#[derive(Clone, Debug)]
pub struct Command {
    pub name: String,
    pub span: Span,
    pub is_check: bool,
    pub expect: Option<bool>,
    /// Tried in turn, until one has an instance.
    pub links: Vec<Link>,
}

#[derive(Clone, Debug)]
pub struct Link {
    pub span: Span,
    pub goal: Goal,
    pub overall: Option<u32>,
    pub sizes: Vec<(Scoped, Size)>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scoped {
    /// `Int` for the bitwidth, and `seq/Int` for the length of sequences.
    Sig(SigId),
    Steps,
}

#[derive(Clone, Debug)]
pub enum Goal {
    Function(FunctionId),
    Formula(Expr),
}

pub type Expr = Arc<Node>;

#[derive(Debug)]
pub struct Node {
    pub form: Form,
    pub ty: Type,
    pub span: Span,
}

#[derive(Debug)]
pub enum Form {
    Sig(SigId),
    Field(FieldId),
    Variable(Arc<Local>),
    Number(i64),
    Text(String),
    Apply(Op, Vec<Expr>),
    Call(FunctionId, Vec<Expr>),
    Quantified(Quantifier, Vec<Declaration>, Expr),
    Let(Arc<Local>, Expr, Expr),
    /// Stands for what could not be resolved.
    Error,
}

impl Node {
    pub fn new(form: Form, ty: Type, span: Span) -> Expr {
        checkpoint();
        Arc::new(Node { form, ty, span })
    }

    pub fn children(&self) -> Vec<&Expr> {
        match &self.form {
            Form::Apply(_, operands) | Form::Call(_, operands) => operands.iter().collect(),
            Form::Quantified(_, declarations, body) => declarations.iter().map(|d| &d.bound).chain([body]).collect(),
            Form::Let(_, value, body) => vec![value, body],
            _ => Vec::new(),
        }
    }

    /// The first node, this one included, of which `test` holds. Calls are not followed.
    pub fn find(&self, test: &impl Fn(&Node) -> bool) -> Option<&Node> {
        if test(self) { Some(self) } else { self.children().into_iter().find_map(|child| child.find(test)) }
    }

    pub fn is_temporal(&self) -> bool {
        use Op::*;
        matches!(
            self.form,
            Form::Apply(
                Always
                    | Eventually
                    | After
                    | Before
                    | Once
                    | Historically
                    | Until
                    | Releases
                    | Since
                    | Triggered
                    | Prime,
                _
            )
        )
    }
}

impl Model {
    /// Those that the model declares, not the built-in ones.
    pub fn sig_ids(&self) -> impl Iterator<Item = SigId> + use<> {
        (SigId::BUILT_IN.len() as u32..self.sigs.len() as u32).map(SigId)
    }

    pub fn field_ids(&self) -> impl Iterator<Item = FieldId> + use<> {
        (0..self.fields.len() as u32).map(FieldId)
    }

    pub fn top_level(&self) -> impl Iterator<Item = SigId> {
        self[SigId::UNIV].children.iter().copied().filter(|sig| !sig.is_built_in())
    }

    /// Every name that the main module can use without an alias.
    pub fn visible_names(&self) -> impl Iterator<Item = &str> {
        self.names.in_main()
    }

    pub fn has_mutable(&self) -> bool {
        self.sigs.iter().any(|sig| sig.mutable) || self.fields.iter().any(|field| field.mutable)
    }

    /// The type as a model would write it.
    pub fn show(&self, ty: &Type) -> String {
        use itertools::Itertools;
        let product = |columns: &super::types::Product| columns.iter().map(|&sig| &self[sig].name).join(" -> ");
        let shown = ty
            .products
            .iter()
            .take(6)
            .map(product)
            .chain((ty.products.len() > 6).then(|| "...".to_owned()))
            .join(" + ");
        if ty.is_relation() { shown } else { "formula".to_owned() }
    }

    /// The goals of the commands, but for those that name a predicate or a function.
    pub fn goal_formulas(&self) -> impl Iterator<Item = &Expr> {
        self.commands.iter().flat_map(|command| &command.links).filter_map(|link| match &link.goal {
            Goal::Formula(formula) => Some(formula),
            Goal::Function(_) => None,
        })
    }

    /// Every node that `roots` reach, through calls too.
    pub fn visit<'a>(&'a self, roots: impl IntoIterator<Item = &'a Expr>, mut visit: impl FnMut(&'a Node)) {
        let mut pending: Vec<&Expr> = roots.into_iter().collect();
        let mut seen = rustc_hash::FxHashSet::default();
        while let Some(node) = pending.pop() {
            checkpoint();
            if Arc::strong_count(node) > 1 && !seen.insert(Arc::as_ptr(node)) {
                continue;
            }
            visit(node);
            pending.extend(node.children());
            if let Form::Call(function, _) = node.form
                && seen.insert(std::ptr::from_ref(&self[function]).cast())
            {
                pending.push(&self[function].body);
            }
        }
    }
}
