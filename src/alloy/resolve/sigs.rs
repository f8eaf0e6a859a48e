//! Declares signatures, and builds their hierarchy.
//!
//! Invariant: once built without errors, the hierarchy has no cycle and every signature has a type.

use super::Resolver;
use super::names::{Item, ModuleId};
use crate::alloy::model::{Kind, Multiplicity, Sig, SigId, Type};
use crate::alloy::syntax::ast::{self, Parents, Qualifier};
use crate::source::{Diagnostic, Span};
use itertools::Itertools;
use petgraph::algo::toposort;
use petgraph::graphmap::DiGraphMap;

impl<'a> Resolver<'a> {
    pub(super) fn add_sig(&mut self, name: &str, span: Span, kind: Kind) -> SigId {
        let id = SigId(self.model.sigs.len() as u32);
        self.model.lattice.grow();
        self.depths.push(0);
        self.model.sigs.push(Sig {
            name: name.to_owned(),
            span,
            kind,
            ty: Type::of(&[id]),
            children: Vec::new(),
            multiplicity: Multiplicity::Set,
            is_abstract: false,
            is_enum: false,
            mutable: false,
            is_plumbing: false,
            always_exact: false,
            disjoint_fields: Vec::new(),
            fact: None,
        });
        id
    }

    /// Records a signature's place under its parents, which must have theirs.
    pub(super) fn attach(&mut self, sig: SigId) {
        match &self.model[sig].kind {
            &Kind::Extends(parent) => {
                self.model.lattice.attach(sig, parent);
                self.depths[sig.index()] = self.model.lattice.depth(sig);
                self.model.sigs[parent.index()].children.push(sig);
            }
            Kind::Subset(parents) | Kind::Union(parents) => {
                let deepest = parents.iter().map(|parent| self.depths[parent.index()]).max();
                self.depths[sig.index()] = deepest.unwrap_or(0) + 1;
                let types = parents.iter().chain([&SigId::NONE]).map(|&parent| &self.model[parent].ty);
                self.model.sigs[sig.index()].ty = self.model.lattice.union(types);
            }
        }
    }

    pub(super) fn add_built_in_sigs(&mut self) {
        for name in SigId::BUILT_IN {
            let parent = if name == "seq/Int" { SigId::INT } else { SigId::UNIV };
            let sig = self.add_sig(name, Span::default(), Kind::Extends(parent));
            if sig > SigId::UNIV {
                self.attach(sig);
            }
        }
    }

    pub(super) fn declare_sig(
        &mut self,
        module: ModuleId,
        name: &ast::Name,
        syntax: Option<&'a ast::Sig>,
        private: bool,
    ) -> SigId {
        let sig = self.add_sig(&name.text, name.span, Kind::Extends(SigId::UNIV));
        self.model.sigs[sig.index()].is_plumbing = private && self.model.names[module].is_bundled;
        self.diagnostics.extend(self.model.names.enter_unique(module, name, Item::Sig(sig), private));
        self.declared.push((sig, module, syntax));
        sig
    }

    pub(super) fn declare_sigs(&mut self, module: ModuleId, syntax: &'a ast::Sig) {
        let has = |wanted: Qualifier| syntax.qualifiers.iter().any(|(qualifier, _)| *qualifier == wanted);
        for ((a, _), (b, span)) in syntax.qualifiers.iter().array_combinations().map(|[a, b]| (a, b)) {
            if std::mem::discriminant(a) == std::mem::discriminant(b) {
                let error = Diagnostic::error("a signature takes each qualifier once, and at most one multiplicity");
                self.diagnostics.push(error.at(*span));
            }
        }
        for name in &syntax.names {
            let id = self.declare_sig(module, name, Some(syntax), has(Qualifier::Private));
            let sig = &mut self.model.sigs[id.index()];
            (sig.is_abstract, sig.mutable) = (has(Qualifier::Abstract), has(Qualifier::Mutable));
            for (qualifier, _) in &syntax.qualifiers {
                if let Qualifier::Multiplicity(multiplicity) = qualifier {
                    sig.multiplicity = *multiplicity;
                }
            }
        }
    }

    pub(super) fn declare_enum(&mut self, module: ModuleId, name: &ast::Name, members: &[ast::Name], private: bool) {
        let parent = self.declare_sig(module, name, None, private);
        let sig = &mut self.model.sigs[parent.index()];
        (sig.is_abstract, sig.is_enum) = (true, true);
        for member in members {
            let member = self.declare_sig(module, member, None, private);
            let sig = &mut self.model.sigs[member.index()];
            (sig.kind, sig.multiplicity, sig.is_enum) = (Kind::Extends(parent), Multiplicity::One, true);
        }
    }

    pub(super) fn build_hierarchy(&mut self) {
        let mut graph = DiGraphMap::<SigId, ()>::new();
        for (sig, module, syntax) in self.declared.clone() {
            // An enum's members have no syntax of their own.
            if let Kind::Extends(parent) = self.model[sig].kind {
                graph.add_edge(parent, sig, ());
            }
            let Some(parents) = syntax.and_then(|syntax| syntax.parents.as_ref()) else { continue };
            let mut look_up = |names: &[ast::Name]| -> Vec<SigId> {
                let found = names.iter().map(|name| self.model.names.sig(module, name));
                let found: Vec<SigId> =
                    found.filter_map(|found| found.map_err(|error| self.diagnostics.push(error)).ok()).collect();
                found.iter().for_each(|&parent| _ = graph.add_edge(parent, sig, ()));
                found
            };
            self.model.sigs[sig.index()].kind = match parents {
                Parents::Extends(name) => {
                    Kind::Extends(look_up(std::slice::from_ref(name)).pop().unwrap_or(SigId::UNIV))
                }
                Parents::In(names) => Kind::Subset(look_up(names)),
                Parents::Equals(names) => Kind::Union(look_up(names)),
            };
        }
        match toposort(&graph, None) {
            Ok(order) => order.into_iter().filter(|sig| !sig.is_built_in()).for_each(|sig| self.attach(sig)),
            Err(cycle) => {
                let sig = &self.model[cycle.node_id()];
                return self
                    .diagnostics
                    .push(Diagnostic::error(format!("`{}` is its own ancestor", sig.name)).at(sig.span));
            }
        }
        self.model.sigs.iter_mut().for_each(|sig| sig.children.sort_unstable());
        for (sig, _, syntax) in self.declared.clone() {
            self.diagnostics.extend(syntax.and_then(|syntax| self.check_parents(sig, syntax)));
        }
        self.qualify_clashing_names();
    }

    fn check_parents(&self, id: SigId, syntax: &ast::Sig) -> Option<Diagnostic> {
        let sig = &self.model[id];
        let static_in_var = |parent: &Sig| {
            let message = format!("`{}` is static, yet lies in the variable `{}`", sig.name, parent.name);
            Diagnostic::warning(message).label(sig.span, "its atoms can never leave")
        };
        match (&sig.kind, syntax.parents.as_ref()?) {
            (&Kind::Extends(parent_id), Parents::Extends(name)) if parent_id != SigId::UNIV => {
                let parent = &self.model[parent_id];
                let cause = match parent.kind {
                    _ if parent_id.is_built_in() => "it is built in",
                    _ if parent.is_enum && !parent.is_abstract => "it is a member of an enum",
                    _ if parent.is_enum && (sig.multiplicity != Multiplicity::One || sig.mutable) => {
                        "an enum takes only static `one` signatures as further members"
                    }
                    Kind::Subset(_) | Kind::Union(_) => "it is a subset signature",
                    _ if sig.mutable && !parent.mutable => {
                        let message =
                            format!("`{}` can never change, since it extends the static `{}`", sig.name, parent.name);
                        return Some(
                            Diagnostic::warning(message).at(sig.span).help("write `in` for a subset that changes"),
                        );
                    }
                    _ => return (parent.mutable && !sig.mutable).then(|| static_in_var(parent)),
                };
                let error = Diagnostic::error(format!("`{}` cannot be extended", parent.name)).label(name.span, cause);
                Some(error.help("write `in` to declare a subset of it"))
            }
            (Kind::Subset(_) | Kind::Union(_), _) if sig.is_abstract => {
                Some(Diagnostic::error("a subset signature cannot be abstract").at(sig.span))
            }
            (Kind::Subset(parents), _) if !sig.mutable => {
                parents.iter().map(|&parent| &self.model[parent]).find(|parent| parent.mutable).map(static_in_var)
            }
            _ => None,
        }
    }

    fn qualify_clashing_names(&mut self) {
        let uses = self.model.sigs.iter().map(|sig| sig.name.clone()).counts();
        let mut taken = rustc_hash::FxHashSet::default();
        for &(id, module, _) in &self.declared {
            let sig = &mut self.model.sigs[id.index()];
            if uses[&sig.name] > 1 {
                sig.name.insert_str(0, &self.model.names[module].prefix);
                while !taken.insert(sig.name.clone()) {
                    sig.name.push('"');
                }
            }
        }
    }
}
