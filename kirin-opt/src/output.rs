//! Writes the result, without harming what was there if that fails.

use std::fmt::Display;
use std::fs;
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};

use kirin_core::{Error, Result};

/// Writes `text` to the file at `path`, or to `stdout` if there is none or it is `-`.
pub fn write(path: Option<&Path>, stdout: &mut dyn Write, text: &dyn Display) -> Result<()> {
    let path = path.filter(|path| path.as_os_str() != "-");
    let written = match path {
        Some(path) => write_to_path(path, stdout, text),
        None => write_and_flush(stdout, text),
    };
    match written {
        Ok(()) => Ok(()),
        // The reader has what it wanted, as with `| head`.
        Err(error) if error.kind() == ErrorKind::BrokenPipe => Ok(()),
        Err(error) => {
            let name = path.unwrap_or(Path::new("<stdout>")).display();
            Err(Error::new(format!("cannot write {name}: {error}")))
        }
    }
}

fn write_to_path(path: &Path, stdout: &mut dyn Write, text: &dyn Display) -> io::Result<()> {
    match descriptor(path) {
        Some(1) => write_and_flush(stdout, text),
        Some(2) => write!(io::stderr(), "{text}"),
        Some(_) => write!(fs::OpenOptions::new().append(true).open(path)?, "{text}"),
        None => replace(path, text),
    }
}

fn write_and_flush(stream: &mut dyn Write, text: &dyn Display) -> io::Result<()> {
    write!(stream, "{text}")?;
    stream.flush()
}

/// `path`, then each place that it leads to, through links that may dangle.
fn links(path: &Path) -> impl Iterator<Item = PathBuf> {
    let next = |link: &PathBuf| Some(link.parent()?.join(fs::read_link(link).ok()?));
    std::iter::successors(Some(path.to_owned()), next).take(64)
}

/// The open file that `path` stands for, as `/dev/stdout` does. Others write to it too, so it must not be replaced.
fn descriptor(path: &Path) -> Option<u32> {
    let folder = fs::canonicalize("/dev/fd").ok()?;
    let link = links(path)
        .find(|link| link.parent().and_then(|parent| parent.canonicalize().ok()).as_ref() == Some(&folder))?;
    link.file_name()?.to_str()?.parse().ok()
}

fn replace(path: &Path, text: &dyn Display) -> io::Result<()> {
    let existing = fs::metadata(path).ok();
    // A device or a pipe must be written to, not replaced.
    if existing.as_ref().is_some_and(|metadata| !metadata.is_file()) {
        return write!(fs::File::create(path)?, "{text}");
    }
    if existing.is_some() {
        // Renaming would get around the file's own permissions.
        fs::OpenOptions::new().write(true).open(path)?;
    }
    let target = links(path).last().unwrap_or_default();
    let folder = target.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
    let mut file = tempfile::Builder::new().make_in(folder, |path| fs::File::create_new(path))?;
    if let Some(metadata) = existing {
        file.as_file().set_permissions(metadata.permissions())?;
    }
    write!(file, "{text}")?;
    file.persist(target).map_err(|failure| failure.error)?;
    Ok(())
}
