//! Scopes given from outside a model, such as `exactly Node=1..4` or `Time,State=2..6`.
//!
//! Invariant: a spec changes only the numbers that it names.

use std::fmt;
use std::ops::RangeInclusive;
use std::str::FromStr;

/// How many sizes a range with no end has.
const OPEN_SIZES: u32 = 300;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ScopeSpec {
    pub exactly: bool,
    /// Signatures, `all`, `Int`, `seq` or `steps`. They move together.
    pub names: Vec<String>,
    pub sizes: RangeInclusive<u32>,
    /// It was written with no end, as `Node=1..`.
    pub is_open: bool,
}

impl FromStr for ScopeSpec {
    type Err = String;

    fn from_str(text: &str) -> Result<ScopeSpec, String> {
        let (names, sizes) =
            text.split_once('=').ok_or("a scope looks like `Node=3`, `Node=1..4` or `exactly Node=2`")?;
        let (exactly, names) = names.trim().strip_prefix("exactly ").map_or((false, names), |names| (true, names));
        let names: Vec<String> = names.split(',').map(|name| name.trim().to_owned()).collect();
        if let Some(name) = names.iter().find(|name| name.is_empty() || name.contains(char::is_whitespace)) {
            return Err(format!("`{name}` is not the name of a signature"));
        }
        let number = |text: &str| {
            text.trim()
                .parse::<u32>()
                .ok()
                .filter(|&size| size <= i32::MAX as u32)
                .ok_or(format!("`{}` is not a size", text.trim()))
        };
        let (first, last) = sizes.split_once("..").unwrap_or((sizes, sizes));
        let is_open = last.trim().is_empty() && sizes.contains("..");
        let sizes = number(first)?..=if is_open { number(first)? + OPEN_SIZES - 1 } else { number(last)? };
        if sizes.is_empty() {
            return Err("the range ends before it starts".to_owned());
        }
        Ok(ScopeSpec { exactly, names, sizes, is_open })
    }
}

impl fmt::Display for ScopeSpec {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}{}={}", if self.exactly { "exactly " } else { "" }, self.names.join(","), self.sizes.start())?;
        if self.is_open {
            f.write_str("..")?;
        } else if self.sizes.start() != self.sizes.end() {
            write!(f, "..{}", self.sizes.end())?;
        }
        Ok(())
    }
}
