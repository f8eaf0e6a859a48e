//! The file of JSON lines in which a sweep keeps each point as soon as it is known.
//!
//! Invariant: a line is whole once it ends in a newline, and only a last line that does not is ever cut off.

use crate::cli::output::naming;
use crate::report::sweep::Record;
use std::fs::{File, TryLockError};
use std::io::{Error, Read, Result, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

/// How every line begins.
const OPENING: &[u8] = b"{\"version\":";

/// The records, and how many bytes they fill.
fn parse(path: &Path, bytes: &[u8]) -> Result<(Vec<Record>, usize)> {
    let (mut records, mut length) = (Vec::new(), 0);
    for (index, line) in bytes.split_inclusive(|&byte| byte == b'\n').enumerate() {
        let json = line.strip_prefix("\u{feff}".as_bytes()).unwrap_or(line).trim_ascii();
        let is_torn = !line.ends_with(b"\n") && json.iter().zip(OPENING).all(|(byte, expected)| byte == expected);
        let record = match serde_json::from_slice(json) {
            _ if json.is_empty() => Ok(None),
            Ok(value) => Record::read(value).map(Some),
            Err(error) if is_torn && error.is_eof() => break,
            Err(_) => Err("it is not a line of JSON".to_owned()),
        };
        records.extend(
            record.map_err(|cause| Error::other(format!("cannot use {}:{}:1: {cause}", path.display(), index + 1)))?,
        );
        length += line.len();
    }
    Ok((records, length))
}

pub fn read(path: &Path) -> Result<Vec<Record>> {
    let bytes =
        std::fs::read(path).map_err(|cause| Error::other(format!("cannot read `{}`: {cause}", path.display())))?;
    Ok(parse(path, &bytes)?.0)
}

/// Locked for as long as it lives.
pub struct Journal {
    path: PathBuf,
    file: File,
}

impl Journal {
    /// With the records that it already has, which must be of the sweep `id`, unless it is to be replaced.
    pub fn open(path: PathBuf, id: &str, replace: bool) -> Result<(Journal, Vec<Record>)> {
        // Not in append mode, in which Windows cannot shorten a file.
        let file = File::options().read(true).write(true).create(true).truncate(false).open(&path);
        let mut file = file.map_err(naming(&path))?;
        // Some network file systems have no locks, and are used without.
        if let Err(TryLockError::WouldBlock) = file.try_lock() {
            return Err(Error::other(format!(
                "another sweep is writing `{}`; give each shard a file of its own",
                path.display()
            )));
        }
        let mut bytes = Vec::new();
        if !replace {
            file.read_to_end(&mut bytes).map_err(naming(&path))?;
        }
        let (records, length) =
            parse(&path, &bytes).map_err(|error| Error::other(format!("{error}; `--force` replaces the file")))?;
        if records.iter().any(|record| record.stamp.id != id) {
            let cause = "is from another model, command, scopes or options";
            return Err(Error::other(format!(
                "`{}` {cause}; choose another file, or replace it with `--force`",
                path.display()
            )));
        }
        file.set_len(length as u64).and_then(|()| file.seek(SeekFrom::End(0))).map_err(naming(&path))?;
        if bytes[..length].last().is_some_and(|&byte| byte != b'\n') {
            file.write_all(b"\n").map_err(naming(&path))?;
        }
        Ok((Journal { path, file }, records))
    }

    pub fn append(&mut self, record: &Record) -> Result<()> {
        self.file.write_all(format!("{}\n", record.line).as_bytes()).map_err(naming(&self.path))
    }
}
