//! Rewrites TLA+ text: renames what a spec declares, and shuffles the sections of a config.
//!
//! Invariant: a name keeps its length, since columns give bullet lists their meaning. Strings, record
//! fields and model values keep their order, since `CHOOSE` follows it.

use crate::corpus::{files_under, in_package};
use fastrand::Rng;
use regex_lite::{Captures, Regex};
use std::collections::{BTreeMap, BTreeSet};
use std::sync::LazyLock;

/// A name, after what makes it a subscript.
static NAME: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"(WF_|SF_|\]_|>>_|⟩_)?(\w+)").unwrap());

/// Where a spec defines a name, primes it, or declares it first in a list.
const DECLARED: &[&str] =
    &[r"(\w+)\s*(?:\([^()]*\)\s*)?(?:==[^=]|≜)", r"(\w+)'", r"\b(?:CONSTANT|VARIABLE)S?\s+(\w+)\s*[,\n]"];

/// Where a word may be a field, a module or part of an operator.
const NOT_A_NAME: &[&str] = &[
    r"[^.]\.\s*(\w+)",
    r"(\w+)\s*(?:\|->|↦)",
    r"[\[,]\s*(\w+)\s*:",
    r"\\(\w+)",
    r"(?:MODULE|INSTANCE)\s+(\w+)",
    r#""(\w+)""#,
];

const KEYWORDS: &str = "TRUE FALSE BOOLEAN STRING Nat Int Real CONSTANT CONSTANTS VARIABLE VARIABLES";

const SECTIONS: &str = r"\b(?:CONSTANTS?|INIT|NEXT|SPECIFICATION|INVARIANTS?|PROPERTY|PROPERTIES|CONSTRAINTS?|ACTION[_-]CONSTRAINTS?|CHECK_DEADLOCK|SYMMETRY|VIEW|ALIAS|POSTCONDITIONS?|_POSSIBLE)\b";

static STANDARD_WORDS: LazyLock<BTreeSet<String>> = LazyLock::new(|| {
    let files = files_under(&in_package("src/tla/standard"), &["tla"]);
    let text: String = files.iter().map(|path| without_comments(&std::fs::read_to_string(path).unwrap())).collect();
    matches(DECLARED, &text).into_iter().chain(KEYWORDS.split(' ').map(str::to_owned)).collect()
});

fn matches(patterns: &[&str], text: &str) -> BTreeSet<String> {
    let mut found = BTreeSet::new();
    for pattern in patterns {
        found.extend(Regex::new(pattern).unwrap().captures_iter(text).map(|groups| groups[1].to_owned()));
    }
    found
}

fn without_comments(text: &str) -> String {
    let pieces = Regex::new(r#"(?s)\(\*|\*\)|\\\*|"(?:\\.|[^"\\\n])*"|\w+|."#).unwrap();
    let mut code = String::new();
    let mut depth = 0;
    let mut at = 0;
    while let Some(piece) = pieces.find_at(text, at) {
        at = piece.end();
        match piece.as_str() {
            "(*" => depth += 1,
            "*)" if depth > 0 => {
                depth -= 1;
                code.push(' ');
            }
            // A quote in a comment starts no string.
            _ if depth > 0 => at = text.ceil_char_boundary(piece.start() + 1),
            r"\*" => at += text[at..].find('\n').unwrap_or(text.len() - at),
            piece => code.push_str(piece),
        }
    }
    code
}

#[derive(Default)]
pub struct Renaming {
    forward: BTreeMap<String, String>,
    backward: BTreeMap<String, String>,
}

impl Renaming {
    pub fn draw<'a>(texts: impl Iterator<Item = &'a String>, rng: &mut Rng) -> Renaming {
        let text: String = texts.map(|text| without_comments(text) + "\n").collect();
        let mut taken: BTreeSet<String> = NAME.captures_iter(&text).map(|groups| groups[2].to_owned()).collect();
        taken.extend(STANDARD_WORDS.iter().cloned());
        let names = &(&matches(DECLARED, &text) - &matches(NOT_A_NAME, &text)) - &STANDARD_WORDS;
        let mut renaming = Renaming::default();
        for old in names.into_iter().filter(|name| name.starts_with(char::is_alphabetic)) {
            let new: String = old.chars().map(|_| rng.lowercase()).collect();
            // After a backslash, one letter could spell an operator.
            if new != "o" && taken.insert(new.clone()) {
                renaming.backward.insert(new.clone(), old.clone());
                renaming.forward.insert(old, new);
            }
        }
        renaming
    }

    pub fn apply(&self, text: &str) -> String {
        replace(text, &self.forward)
    }

    pub fn undo(&self, text: &str) -> String {
        replace(text, &self.backward)
    }
}

fn replace(text: &str, names: &BTreeMap<String, String>) -> String {
    let replaced = NAME.replace_all(text, |groups: &Captures| {
        let subscript = groups.get(1).map_or("", |found| found.as_str());
        format!("{subscript}{}", names.get(&groups[2]).map_or(&groups[2], String::as_str))
    });
    replaced.into_owned()
}

pub fn shuffle_sections(config: &str, rng: &mut Rng) -> String {
    let config = without_comments(config);
    let starts: Vec<usize> = Regex::new(SECTIONS).unwrap().find_iter(&config).map(|found| found.start()).collect();
    let ends = starts.iter().copied().skip(1).chain([config.len()]);
    let sections = starts.iter().zip(ends).map(|(&start, end)| config[start..end].to_owned());
    let (constants, mut sections): (Vec<_>, Vec<_>) = sections.partition(|section| section.starts_with("CONSTANT"));
    sections.push(constants.join("\n"));
    rng.shuffle(&mut sections);
    sections.join("\n")
}
