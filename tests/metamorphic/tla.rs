//! Tries each change on one TLA+ spec with one config.
//!
//! Invariant: the spec's own files are only read. Changed ones go to a temporary folder.

use crate::SOLVING;
use crate::corpus::rng_for;
use crate::tally::{Declined, ORIGINAL, Tally};
use crate::tla_text::{Renaming, shuffle_sections};
use crate::verdict::{Subject, Verdicts, invar};
use itertools::Itertools;
use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::ffi::OsString;
use std::path::{Path, PathBuf};

const STEPS: &str = "6";

/// The text of each file, by its name.
type Files = BTreeMap<OsString, String>;

pub fn try_changes(config: &Path, tally: &mut Tally) {
    let modules = modules_beside(config);
    let Some(spec) = spec_of(config, &modules) else {
        return tally.decline(ORIGINAL, Declined("no spec loads with the config"));
    };
    let unchanged = &Renaming::default();
    let before = tally.decided(config, answer(spec, config, "", unchanged, None));
    if before.by_command.is_empty() {
        return;
    }
    for flags in SOLVING {
        tally.compare(config, flags, &before, answer(spec, config, flags, unchanged, Some(&before)), None);
    }

    let config_name = config.file_name().unwrap();
    let Some(files) = read_files(spec, config, &modules) else {
        return ["shuffle", "rename"].iter().for_each(|change| tally.decline(change, Declined("a file is not UTF-8")));
    };
    let mut try_files = |change, files: Files, renaming| {
        let folder = tempfile::tempdir().unwrap();
        for (name, text) in files {
            std::fs::write(folder.path().join(name), text).unwrap();
        }
        let spec = folder.path().join(spec.file_name().unwrap());
        let after = answer(&spec, &folder.path().join(config_name), "", renaming, Some(&before));
        tally.compare(config, change, &before, after, Some(folder));
    };
    let rng = &mut rng_for(config);
    let mut shuffled = files.clone();
    shuffled.insert(config_name.to_owned(), shuffle_sections(&files[config_name], rng));
    try_files("shuffle", shuffled, unchanged);
    let renaming = &Renaming::draw(files.values(), rng);
    try_files("rename", files.iter().map(|(name, text)| (name.clone(), renaming.apply(text))).collect(), renaming);
}

/// The config, the spec, and each module that one of these mentions, unless a file is not UTF-8.
fn read_files(spec: &Path, config: &Path, modules: &[PathBuf]) -> Option<Files> {
    let mut files = Files::new();
    let mut pending = vec![spec, config];
    while let Some(path) = pending.pop() {
        let text = std::fs::read_to_string(path).ok()?;
        let mentioned = modules.iter().filter(|module| text.contains(&*module.file_stem().unwrap().to_string_lossy()));
        let mentioned = mentioned.map(PathBuf::as_path).collect_vec();
        if files.insert(path.file_name()?.to_owned(), text).is_none() {
            pending.extend(mentioned);
        }
    }
    Some(files)
}

fn modules_beside(config: &Path) -> Vec<PathBuf> {
    let paths = std::fs::read_dir(config.parent().unwrap()).unwrap().map(|entry| entry.unwrap().path());
    paths.filter(|path| path.extension().is_some_and(|extension| extension == "tla")).collect()
}

/// Of the modules that load with the config, the one whose name starts most like the config's.
fn spec_of<'a>(config: &Path, modules: &'a [PathBuf]) -> Option<&'a PathBuf> {
    let likeness = |module: &Path| {
        let pairs = module.as_os_str().as_encoded_bytes().iter().zip(config.as_os_str().as_encoded_bytes());
        pairs.take_while(|(own, other)| own == other).count()
    };
    let mut candidates = modules.iter().sorted_by_key(|&module| (Reverse(likeness(module)), module));
    candidates
        .find(|module| invar().arg("list").arg(module).arg("--config").arg(config).output().unwrap().status.success())
}

fn answer(
    spec: &Path,
    config: &Path,
    flags: &str,
    renaming: &Renaming,
    before: Option<&Verdicts>,
) -> Result<Verdicts, String> {
    let subject = Subject {
        path: spec,
        flags: ["--steps", STEPS, "--config", config.to_str().unwrap()]
            .into_iter()
            .chain(flags.split_whitespace())
            .collect(),
        original_command: &|line| renaming.undo(line["name"].as_str().unwrap()),
        original_name: &|name| renaming.undo(name),
    };
    match before {
        Some(before) => subject.answer_again(before, |name| renaming.apply(name)),
        None => subject.answer_original(),
    }
}
