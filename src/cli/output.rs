//! Where results go: standard output, or a file for each command.
//!
//! Invariant: a result file appears under its name only once it is whole, and once a command is answered,
//! no file of its name holds an earlier answer.

use rustc_hash::FxHashSet;
use std::io::{BufWriter, Error, Result, Write};
use std::path::{Path, PathBuf};
use tempfile::NamedTempFile;

/// Two parts, their numbers and an extension fit in the 255 bytes that file systems allow a name.
const MAX_PART_BYTES: usize = 100;

/// A model's or a command's name, as part of a file's.
pub fn name_part(name: &str) -> String {
    let mut part = name.replace(|c: char| !c.is_alphanumeric() && c != '-', "_");
    part.truncate(part.floor_char_boundary(MAX_PART_BYTES));
    part
}

pub fn naming(path: &Path) -> impl Fn(Error) -> Error {
    move |cause| Error::new(cause.kind(), format!("cannot write `{}`: {cause}", path.display()))
}

/// A file that replaces its target when finished, and vanishes otherwise.
pub struct Draft {
    target: PathBuf,
    file: BufWriter<NamedTempFile>,
}

impl Draft {
    pub fn new(target: PathBuf) -> Result<Draft> {
        let folder = target.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
        // `File::create_new` gives the usual permissions, where a temporary file's are private.
        let file = tempfile::Builder::new()
            .make_in(folder, |path| std::fs::File::create_new(path))
            .map_err(naming(&target))?;
        Ok(Draft { target, file: BufWriter::new(file) })
    }

    pub fn write(&mut self, write: impl FnOnce(&mut dyn Write) -> Result<()>) -> Result<()> {
        write(&mut self.file).map_err(naming(&self.target))
    }

    pub fn finish(self) -> Result<()> {
        let file = self.file.into_inner().map_err(|error| naming(&self.target)(error.into_error()))?;
        file.persist(&self.target).map(drop).map_err(|error| naming(&self.target)(error.error))
    }
}

pub fn to_file(path: &Path, write: impl FnOnce(&mut dyn Write) -> Result<()>) -> Result<()> {
    let mut draft = Draft::new(path.to_owned())?;
    draft.write(write)?;
    draft.finish()
}

pub fn to_standard_output(write: impl FnOnce(&mut dyn Write) -> Result<()>) -> Result<()> {
    let mut out = BufWriter::new(std::io::stdout().lock());
    write(&mut out)
        .and_then(|()| out.flush())
        .map_err(|cause| Error::new(cause.kind(), format!("cannot write the results: {cause}")))
}

/// Refuses an output that is one of the inputs, under any name.
pub fn refuse_to_replace<'a>(output: &Path, inputs: impl IntoIterator<Item = &'a Path>) -> Result<()> {
    match inputs.into_iter().find(|input| same_file::is_same_file(input, output).unwrap_or(false)) {
        Some(input) => {
            Err(Error::other(format!("`{}` is an input; choose another file for the results", input.display())))
        }
        None => Ok(()),
    }
}

/// Standard output, or a folder with files for each command.
pub struct Output {
    folder: Option<PathBuf>,
    extension: &'static str,
    /// Of the files that were in the folder at the start.
    earlier_stems: FxHashSet<String>,
    used_stems: FxHashSet<String>,
    /// That of the command in hand.
    stem: String,
    current: Option<Draft>,
}

impl Output {
    pub fn new(folder: Option<&Path>, extension: &'static str) -> Result<Output> {
        let mut earlier_stems = FxHashSet::default();
        if let Some(folder) = folder {
            std::fs::create_dir_all(folder).map_err(naming(folder))?;
            for entry in std::fs::read_dir(folder).map_err(naming(folder))? {
                let name = entry.map_err(naming(folder))?.file_name();
                let stem = name.to_str().and_then(|name| name.strip_suffix(extension)?.strip_suffix('.'));
                earlier_stems.extend(stem.map(str::to_owned));
            }
        }
        Ok(Output {
            folder: folder.map(Path::to_owned),
            extension,
            earlier_stems,
            used_stems: FxHashSet::default(),
            stem: String::new(),
            current: None,
        })
    }

    pub fn is_standard(&self) -> bool {
        self.folder.is_none()
    }

    fn path(&self, stem: &str) -> Option<PathBuf> {
        self.folder.as_ref().map(|folder| folder.join(format!("{stem}.{}", self.extension)))
    }

    /// Names the next files, and removes those that an earlier run wrote under that name.
    pub fn begin(&mut self, stem: String) -> Result<()> {
        self.finish()?;
        self.stem = stem;
        while !self.used_stems.insert(self.stem.to_lowercase()) {
            self.stem.push('_');
        }
        self.remove_earlier(&self.stem.clone())
    }

    pub fn has_earlier_files(&self) -> bool {
        !self.earlier_stems.is_empty()
    }

    /// Removes the files that an earlier run wrote under a name, unless this run has taken it.
    pub fn discard(&mut self, stem: &str) -> Result<()> {
        if self.used_stems.contains(&stem.to_lowercase()) { Ok(()) } else { self.remove_earlier(stem) }
    }

    /// Instances are numbered from 1 with no gap, so a file with any other number is the user's.
    fn remove_earlier(&mut self, stem: &str) -> Result<()> {
        let numbered =
            (1..).map(|ordinal| format!("{stem}-{ordinal}")).take_while(|it| self.earlier_stems.contains(it));
        for earlier in numbered.chain([stem.to_owned()]).collect::<Vec<_>>() {
            if let Some(path) = self.path(&earlier).filter(|_| self.earlier_stems.remove(&earlier)) {
                std::fs::remove_file(&path).map_err(naming(&path))?;
            }
        }
        Ok(())
    }

    /// Adds to the command's file. With an ordinal, it begins a file of that number.
    pub fn write(&mut self, ordinal: Option<u64>, write: impl FnOnce(&mut dyn Write) -> Result<()>) -> Result<()> {
        let suffix = ordinal.map_or(String::new(), |ordinal| format!("-{ordinal}"));
        let Some(path) = self.path(&format!("{}{suffix}", self.stem)) else { return to_standard_output(write) };
        if ordinal.is_some() {
            self.finish()?;
        }
        match &mut self.current {
            Some(draft) => draft.write(write),
            none => none.insert(Draft::new(path)?).write(write),
        }
    }

    pub fn finish(&mut self) -> Result<()> {
        self.current.take().map_or(Ok(()), Draft::finish)
    }
}
