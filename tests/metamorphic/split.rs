//! Moves paragraphs of the root file into a new module, which the root opens.
//!
//! Invariant: whatever a moved paragraph may mention moves with it, and so do all overloads of a name.

use crate::module::{Kind, Module, Paragraph};
use crate::project::Project;
use crate::tally::Declined;
use fastrand::Rng;
use itertools::Itertools;
use std::collections::BTreeSet;

const NEW_MODULE: &str = "split_off";

pub fn move_declarations(project: &mut Project, _: &mut Rng) -> Result<(), Declined> {
    let paragraphs = &project.files[&project.root].paragraphs;
    let chosen = paragraphs.iter().positions(|paragraph| !matches!(paragraph.kind, Kind::Header | Kind::Command));
    split(project, chosen.collect())
}

/// Leaves its children in the root, unless the parent mentions them.
pub fn move_a_parent(project: &mut Project, rng: &mut Rng) -> Result<(), Declined> {
    let root = &project.files[&project.root];
    let parents: BTreeSet<&str> = root.of_kind(Kind::Sig).filter_map(Paragraph::parent).collect();
    let sigs = root.paragraphs.iter().positions(|paragraph| {
        paragraph.kind == Kind::Sig && (parents.is_empty() || paragraph.names().iter().any(|sig| parents.contains(sig)))
    });
    let chosen = rng.choice(sigs.collect_vec()).ok_or(Declined("the root declares no signature to move"))?;
    split(project, BTreeSet::from([chosen]))
}

fn split(project: &mut Project, chosen: BTreeSet<usize>) -> Result<(), Declined> {
    let root = &project.files[&project.root];
    let moved = with_dependencies(project, chosen);
    let moved_names: BTreeSet<&str> = moved.iter().flat_map(|&index| own_names(&root.paragraphs[index])).collect();
    check_lookups(project, &moved_names)?;

    let folders = root.name().rsplit_once('/').map_or(String::new(), |(folders, _)| format!("{folders}/"));
    let parameters = root.of_kind(Kind::Header).flat_map(Paragraph::names).join(", ");
    let parameters = if parameters.is_empty() { parameters } else { format!("[{parameters}]") };
    let mut opened = Module::parse(&format!("module {folders}{NEW_MODULE}{parameters}"));
    let mut opener = Module::parse(&format!("open {folders}{NEW_MODULE}{parameters}"));
    for (index, paragraph) in root.paragraphs.iter().enumerate() {
        if moved.contains(&index) {
            opened.paragraphs.push(made_public(paragraph));
        }
        // An open stays as well, for its alias. The same arguments give the same module.
        if !moved.contains(&index) || paragraph.kind == Kind::Open {
            opener.paragraphs.push(requalified(paragraph, &moved_names));
        }
    }
    opener.paragraphs.sort_by_key(|paragraph| paragraph.kind != Kind::Header);
    project.files.insert(project.root.with_file_name(format!("{NEW_MODULE}.als")), opened);
    project.files.insert(project.root.clone(), opener);
    Ok(())
}

fn own_names(paragraph: &Paragraph) -> Vec<&str> {
    [paragraph.names(), paragraph.fields()].concat()
}

fn with_dependencies(project: &Project, mut moved: BTreeSet<usize>) -> BTreeSet<usize> {
    let paragraphs = &project.files[&project.root].paragraphs;
    let provides = paragraphs.iter().map(|paragraph| match paragraph.kind {
        Kind::Header | Kind::Command => BTreeSet::new(),
        Kind::Open => project.imports(&project.root, paragraph).into_iter().chain([paragraph.alias()]).collect(),
        _ => project.imports(&project.root, paragraph).into_iter().chain(own_names(paragraph)).collect(),
    });
    let provides = provides.collect_vec();
    loop {
        let mentioned: BTreeSet<&str> = moved.iter().flat_map(|&index| paragraphs[index].words()).collect();
        let count = moved.len();
        moved.extend(provides.iter().positions(|names| !names.is_disjoint(&mentioned)));
        if moved.len() == count {
            return moved;
        }
    }
}

/// Declines where the meaning of a name rests on the module that it stands in.
fn check_lookups(project: &Project, moved_names: &BTreeSet<&str>) -> Result<(), Declined> {
    let root = &project.files[&project.root];
    if root.tokens().any(|token| token.is_name() && token.text.contains('$')) {
        return Err(Declined("meta signatures belong to the root"));
    }
    let has_enum = root.of_kind(Kind::Enum).next().is_some();
    if root.uses_contested_alias() || root.qualifies_by("seq") || has_enum && root.qualifies_by("ordering") {
        return Err(Declined("an alias is implied, not written"));
    }
    let always_open = Module::parse("open util/integer");
    let importers = root.paragraphs.iter().chain(&always_open.paragraphs);
    let imported: BTreeSet<&str> = importers.flat_map(|paragraph| project.imports(&project.root, paragraph)).collect();
    let sigs_and_macros = root.paragraphs.iter().filter(|paragraph| matches!(paragraph.kind, Kind::Sig | Kind::Macro));
    let goals = root.of_kind(Kind::Command).flat_map(|command| {
        command.tokens.iter().take_while(|token| !token.is_any(&["{", "for"])).map(|token| token.text.as_str())
    });
    let qualified = root.tokens().filter_map(|token| token.text.strip_prefix("this/"));
    let mut preferred = sigs_and_macros.flat_map(Paragraph::names).chain(goals).chain(qualified);
    if preferred.any(|name| moved_names.contains(name) && imported.contains(name)) {
        return Err(Declined("the root's own name wins over an imported one"));
    }
    Ok(())
}

/// Nothing opens the root, so `private` meant nothing there.
fn made_public(paragraph: &Paragraph) -> Paragraph {
    let mut paragraph = paragraph.clone();
    paragraph.tokens.retain(|token| token.text != "private");
    paragraph
}

fn requalified(paragraph: &Paragraph, moved_names: &BTreeSet<&str>) -> Paragraph {
    let mut paragraph = paragraph.clone();
    for token in &mut paragraph.tokens {
        if let Some(name) = token.text.strip_prefix("this/").filter(|name| moved_names.contains(name)) {
            token.text = format!("{NEW_MODULE}/{name}");
        }
    }
    paragraph
}
