//! What names and variables stand for where an expression is evaluated.
//!
//! Invariant: an argument is evaluated where it is used, with the names of its call and the states of its
//! use, as substitution would have it.

use crate::circuit::Bit;
use crate::tla::level::Level;
use crate::tla::model::{Expr, Home, Local};
use crate::tla::value::Value;
use smallvec::SmallVec;
use std::cell::RefCell;
use std::rc::Rc;

/// The value of each variable that has one yet.
pub type State = Rc<[Option<Value>]>;

/// For each state, the innermost instance whose variables an `ENABLED` has freed there.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct Freed {
    pub now: Home,
    pub next: Home,
}

/// The last values of an expression, each with its error condition and the states that it was for.
#[derive(Default)]
pub struct Memo(RefCell<Vec<(State, State, Freed, Outcome)>>);

type Outcome = (Value, Bit);

const REMEMBERED: usize = 3;

impl Memo {
    pub fn get(&self, scope: &Scope, level: Level) -> Option<(Value, Bit)> {
        let fits = |now: &State, next: &State, freed: &Freed| {
            (level < Level::State || Rc::ptr_eq(now, &scope.now) && freed.now == scope.freed.now)
                && (level < Level::Action || Rc::ptr_eq(next, &scope.next) && freed.next == scope.freed.next)
        };
        self.0.borrow().iter().find(|(now, next, freed, _)| fits(now, next, freed)).map(|entry| entry.3.clone())
    }

    pub fn put(&self, scope: &Scope, result: (Value, Bit)) {
        let mut entries = self.0.borrow_mut();
        entries.truncate(REMEMBERED - 1);
        entries.insert(0, (scope.now.clone(), scope.next.clone(), scope.freed, result));
    }
}

pub enum Binding {
    Value(Value),
    /// With no names of its own, it has those of the frame that holds it.
    Deferred(Expr, Option<Names>, Memo),
}

pub type Bindings = SmallVec<[(Local, Binding); 2]>;

struct Frame {
    bindings: Bindings,
    outer: Names,
    level: Level,
}

#[derive(Clone, Default)]
pub struct Names(Option<Rc<Frame>>);

impl Names {
    /// `level` is the highest among the deferred bindings.
    pub fn with(&self, bindings: Bindings, level: Level) -> Names {
        Names(Some(Rc::new(Frame { bindings, outer: self.clone(), level: level.max(self.level()) })))
    }

    /// The highest level that a local can bring in.
    pub fn level(&self) -> Level {
        self.0.as_ref().map_or(Level::Constant, |frame| frame.level)
    }

    /// The binding, and the names that it is evaluated with.
    pub fn find(&self, local: Local) -> (&Binding, &Names) {
        let mut names = self;
        loop {
            let frame = names.0.as_ref().expect("a resolved local is bound");
            match frame.bindings.iter().find(|pair| pair.0 == local) {
                Some((_, binding @ Binding::Deferred(_, Some(own), _))) => return (binding, own),
                Some((_, binding)) => return (binding, names),
                None => names = &frame.outer,
            }
        }
    }
}

#[derive(Clone)]
pub struct Scope {
    pub names: Names,
    pub now: State,
    pub next: State,
    pub freed: Freed,
    /// An initial predicate gives values to `now`, where an action gives them to `next`.
    pub is_initial: bool,
}

impl Scope {
    pub fn of_step(now: &State, next: &State) -> Scope {
        Scope {
            names: Names::default(),
            now: now.clone(),
            next: next.clone(),
            freed: Freed::default(),
            is_initial: false,
        }
    }

    pub fn with(&self, names: Names) -> Scope {
        Scope { names, now: self.now.clone(), next: self.next.clone(), ..*self }
    }

    /// The state that is being given values.
    pub fn target(&self) -> &State {
        if self.is_initial { &self.now } else { &self.next }
    }

    pub fn with_target(&self, target: State) -> Scope {
        let (now, next) = if self.is_initial { (target, self.next.clone()) } else { (self.now.clone(), target) };
        Scope { names: self.names.clone(), now, next, ..*self }
    }
}
