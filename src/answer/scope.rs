//! The bounds within which a verdict holds.
//!
//! Invariant: [`Scope::bounds`] leaves out only what follows from the declarations and the bounds that it gives.

use std::fmt;

/// How many states a trace may have.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Steps {
    pub least: u32,
    /// `None` for traces of any length.
    pub most: Option<u32>,
}

impl Steps {
    pub fn is_unbounded(self) -> bool {
        self.most.is_none()
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SigScope {
    pub name: String,
    pub size: u32,
    pub exact: bool,
    /// It follows from the declarations or the parent's, so a summary can leave it out.
    pub is_obvious: bool,
}

/// A constant of a TLA+ spec: an integer, or a set of this many model values.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Constant {
    pub name: String,
    pub size: i64,
    pub is_set: bool,
}

/// The numbers that were really used.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Scope {
    pub sigs: Vec<SigScope>,
    pub constants: Vec<Constant>,
    /// These two are `None` for TLA+.
    pub bitwidth: Option<u32>,
    pub sequence_length: Option<u32>,
    pub uses_sequences: bool,
    /// `None` unless the command can tell how many there are.
    pub strings: Option<u32>,
    /// `None` for a static command.
    pub steps: Option<Steps>,
}

impl Scope {
    /// As a command would write them.
    pub fn bounds(&self) -> Vec<String> {
        let sigs = self.sigs.iter().filter(|sig| !sig.is_obvious).map(ToString::to_string);
        sigs.chain(self.constants.iter().map(ToString::to_string))
            .chain(self.bitwidth.map(|bits| format!("{bits} Int")))
            .chain(self.sequence_length.filter(|_| self.uses_sequences).map(|length| format!("{length} seq")))
            .chain(self.strings.map(|count| format!("exactly {count} String")))
            .chain(self.steps.map(|steps| steps.to_string()))
            .collect()
    }
}

impl fmt::Display for SigScope {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}{} {}", if self.exact { "exactly " } else { "" }, self.size, self.name)
    }
}

impl fmt::Display for Constant {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        if self.is_set {
            write!(f, "{} in {}", self.size, self.name)
        } else {
            write!(f, "{} = {}", self.name, self.size)
        }
    }
}

impl fmt::Display for Steps {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self.most {
            Some(most) if most == self.least => write!(f, "exactly {most} steps"),
            Some(most) => write!(f, "{}..{most} steps", self.least),
            None => write!(f, "{}.. steps", self.least),
        }
    }
}
