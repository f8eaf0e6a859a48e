//! The scopes that a command asks for, before any is derived.
//!
//! Invariant: every range has at least one size, and only one of steps may have no end.

use super::ScopeSpec;
use crate::alloy::lower::Outcome;
use crate::alloy::model::{Link, Model, Scoped, SigId, Size};
use crate::alloy::syntax::ast::Name;
use crate::source::{Diagnostic, Span};

/// A command's scopes with the overrides applied; ranges are still ranges.
pub struct Request {
    pub span: Span,
    pub overall: Option<Size>,
    /// Whether a signature with no scope may take the default.
    pub may_default: bool,
    pub sizes: Vec<(Scoped, Size)>,
}

impl Size {
    /// The number after `growth` strides.
    pub(super) fn at(self, growth: u32) -> u32 {
        self.start + self.stride * growth.min(self.strides())
    }

    pub(super) fn strides(self) -> u32 {
        (self.end.unwrap_or(self.start).saturating_sub(self.start)).checked_div(self.stride).unwrap_or(0)
    }
}

impl Request {
    pub fn new(model: &Model, link: &Link, specs: &[ScopeSpec]) -> Outcome<Request> {
        let span = link.span;
        let is_sig = |scoped: &Scoped| !matches!(scoped, Scoped::Steps | Scoped::Sig(SigId::INT | SigId::SEQ_INDEX));
        let mut request = Request {
            span,
            overall: link.overall.map(|start| Size { span, exactly: false, start, end: None, stride: 1 }),
            may_default: !link.sizes.iter().any(|(scoped, _)| is_sig(scoped)),
            sizes: link.sizes.clone(),
        };
        for spec in specs {
            let start = *spec.sizes.start();
            let end = *spec.sizes.end();
            let size = Size { span, exactly: spec.exactly, start, end: (start != end).then_some(end), stride: 1 };
            for name in &spec.names {
                if name == "all" {
                    if spec.exactly {
                        return Err(Diagnostic::error("`all` cannot be exact; name the signatures that should be"));
                    }
                    request.overall = Some(size);
                    continue;
                }
                let scoped = model.scoped(&Name { text: name.clone(), span }).map_err(|error| Diagnostic {
                    message: format!("in the scope `{spec}`: {}", error.message),
                    labels: Vec::new(),
                    ..error
                })?;
                let was_exact =
                    |(other, size): &(Scoped, Size)| *other == scoped && (size.exactly || size.end == Some(size.start));
                let exactly = size.exactly
                    || request.sizes.iter().any(was_exact)
                        && !matches!(scoped, Scoped::Sig(SigId::INT | SigId::SEQ_INDEX));
                request.sizes.retain(|(other, _)| *other != scoped);
                request.sizes.push((scoped, Size { exactly, ..size }));
            }
        }
        for (scoped, size) in &request.sizes {
            if size.stride == 0 || size.end.is_some_and(|end| end < size.start) {
                return Err(Diagnostic::error("this range has no sizes: it ends before it starts, or its stride is 0")
                    .at(size.span));
            }
            if size.end == Some(u32::MAX) && *scoped != Scoped::Steps {
                return Err(Diagnostic::error("a range of scopes needs an end")
                    .at(size.span)
                    .help("write it as `1..5`"));
            }
        }
        Ok(request)
    }
}
