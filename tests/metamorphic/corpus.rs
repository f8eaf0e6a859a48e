//! Chooses the models to test, as the environment says.
//!
//! Invariant: the choice, and each model's random numbers, depend only on the seed and the names of the files.

use fastrand::Rng;
use std::path::{Path, PathBuf};
use std::str::FromStr;
use walkdir::WalkDir;

pub fn in_package(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

pub fn setting<T: FromStr>(variable: &str) -> Option<T> {
    let text = std::env::var(variable).ok()?;
    Some(text.parse().unwrap_or_else(|_| panic!("{variable} cannot be `{text}`")))
}

pub fn files_under(folder: &Path, extensions: &[&str]) -> Vec<PathBuf> {
    let folder = folder.canonicalize().unwrap_or_else(|error| panic!("{}: {error}", folder.display()));
    let paths = WalkDir::new(folder).sort_by_file_name().into_iter().map(|entry| entry.unwrap().into_path());
    paths.filter(|path| extensions.iter().any(|&wanted| path.extension() == Some(wanted.as_ref()))).collect()
}

/// The files under `INVAR_CORPUS`, or else under these folders of the package.
pub fn models(own_folders: &[&str], extensions: &[&str]) -> Vec<PathBuf> {
    let folders = match setting("INVAR_CORPUS") {
        Some(folder) => vec![folder],
        None => own_folders.iter().map(|folder| in_package(folder)).collect(),
    };
    let mut paths: Vec<PathBuf> = folders.iter().flat_map(|folder| files_under(folder, extensions)).collect();
    if let Some(count) = setting("INVAR_SAMPLE") {
        Rng::with_seed(seed()).shuffle(&mut paths);
        paths.truncate(count);
    }
    paths
}

fn seed() -> u64 {
    setting("INVAR_SEED").unwrap_or(0)
}

/// The same whether the model is tested alone or among others.
pub fn rng_for(path: &Path) -> Rng {
    let name = path.file_name().unwrap().as_encoded_bytes();
    Rng::with_seed(name.iter().fold(seed(), |hash, &byte| hash.wrapping_mul(31).wrapping_add(byte.into())))
}
