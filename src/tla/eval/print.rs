//! `Print`, which shows nothing here.
//!
//! Invariant: all that TLC works out in order to print a value is evaluated, since an error in it is still an error.

use super::{Eval, Evaluator, Scope, Trouble};
use crate::halt::Halt;
use crate::tla::model::{Expr, Form, Op};
use crate::tla::value::{Function, LazySet, Value};

impl Evaluator<'_> {
    pub(super) fn print(&mut self, out: &Expr, result: &Expr, scope: &Scope) -> Eval<Value> {
        self.print_only(out, scope)?;
        let result = self.value(result, scope)?;
        self.force(&result).map(|()| result)
    }

    /// Nothing reads this value, so it may hold a statistic wherever no operator looks at that.
    fn print_only(&mut self, out: &Expr, scope: &Scope) -> Eval<()> {
        let refusal = match self.value(out, scope).and_then(|value| self.force(&value)) {
            Err(refusal @ Trouble::Halt(Halt::Refused(_))) if !self.has_met_limit => refusal,
            result => return result,
        };
        match &out.form {
            Form::Statistic(_) => Ok(()),
            Form::Apply(Op::Tuple | Op::ToString, _) | Form::Record(_) => {
                out.children().into_iter().try_for_each(|part| self.print_only(part, scope))
            }
            _ if let Some((body, inner)) = self.unfold(out, scope) => self.print_only(body, &inner),
            _ => Err(refusal),
        }
    }

    /// Lists the lazy parts of a value, but for sets that TLC can print by their form, such as `Seq(Nat)`.
    fn force(&mut self, value: &Value) -> Eval<()> {
        match value {
            Value::Known(_) => Ok(()),
            Value::Open(cases) => cases
                .function
                .iter()
                .try_for_each(|(guard, function)| self.under(&[*guard], |this| this.force_entries(function)).map(drop)),
            Value::Lazy(lazy) => match lazy.as_set() {
                Some(LazySet::Interval(..) | LazySet::Strings) => Ok(()),
                Some(LazySet::Sequences(items)) => self.force(items),
                Some(LazySet::Subsets(base)) => self.require_finite(value).and_then(|()| self.force(base)),
                Some(LazySet::Product(sets)) => self.require_finite(value).and_then(|()| self.force_entries(sets)),
                Some(LazySet::Union(sets)) => {
                    sets.iter().try_for_each(|(counts, set)| self.under(&[*counts], |this| this.force(set)).map(drop))
                }
                Some(LazySet::Filter(..)) | None => self.listed(value).and_then(|listed| self.force(&listed)),
            },
        }
    }

    /// TLC counts the members to choose how to print them.
    fn require_finite(&mut self, set: &Value) -> Eval<()> {
        let is_finite = self.is_finite(set)?;
        self.require(is_finite, || "this infinite set cannot be printed".to_owned())
    }

    fn force_entries(&mut self, function: &Function) -> Eval<()> {
        let mut entries = function.entries.iter();
        entries.try_for_each(|entry| self.under(&[entry.is_present], |this| this.force(&entry.value)).map(drop))
    }
}
