//! Tries each change on one Alloy model.
//!
//! Invariant: the model's own files are only read. Changed ones go to a temporary folder.

use crate::corpus::rng_for;
use crate::project::Project;
use crate::tally::{Declined, Tally};
use crate::verdict::{Subject, Verdicts};
use crate::{SOLVING, rename, shuffle, split};
use fastrand::Rng;
use serde_json::Value;
use std::path::Path;

type Rewrite = fn(&mut Project, &mut Rng) -> Result<(), Declined>;

const REWRITES: &[(&str, Rewrite)] = &[
    ("shuffle", shuffle::shuffle),
    ("reverse", shuffle::reverse),
    ("move the declarations", split::move_declarations),
    ("move a parent", split::move_a_parent),
    ("rename", rename::rename),
];

const SHORTCUTS_OFF: &[&str] = &[
    "--no-symmetry",
    "--without folding",
    "--without pinning",
    "--without miniscoping",
    "--without words",
    "--without smaller-scopes",
];

pub fn try_changes(path: &Path, tally: &mut Tally) {
    let subject = |flags| Subject {
        path,
        flags,
        original_command: &|line| line["index"].to_string(),
        original_name: &|name| rename::original(name).to_owned(),
    };
    let before = tally.decided(path, subject(Vec::new()).answer_original());
    if before.by_command.is_empty() {
        return;
    }
    for flags in SHORTCUTS_OFF.iter().chain(SOLVING) {
        let after = subject(flags.split(' ').collect()).answer_again(&before, str::to_owned);
        tally.compare(path, flags, &before, after, None);
    }
    let rng = &mut rng_for(path);
    let project = Project::read(path);
    for (change, rewrite) in REWRITES {
        match project.clone().and_then(|mut project| rewrite(&mut project, rng).map(|()| project)) {
            Ok(project) => {
                let folder = tempfile::tempdir().unwrap();
                let after = answer(&project, folder.path(), &before);
                tally.compare(path, change, &before, after, Some(folder));
            }
            Err(declined) => tally.decline(change, declined),
        }
    }
}

fn answer(project: &Project, folder: &Path, before: &Verdicts) -> Result<Verdicts, String> {
    let mut indices: Vec<String> = project.command_indices().iter().map(usize::to_string).collect();
    if indices.is_empty() {
        // The command that a model with none is given.
        indices.push("0".to_owned());
    }
    let subject = Subject {
        path: &project.write(folder),
        flags: Vec::new(),
        original_command: &|line: &Value| indices[line["index"].as_u64().unwrap() as usize].clone(),
        original_name: &|name| rename::original(name).to_owned(),
    };
    subject.answer_again(before, |old| indices.iter().position(|index| index == old).unwrap().to_string())
}
