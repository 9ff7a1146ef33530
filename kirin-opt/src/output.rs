//! Writes the result, without harming what was there if that fails.

use std::fmt::Display;
use std::io::{self, ErrorKind, Write};
use std::path::Path;
use std::{fs, path::PathBuf};

use kirin_core::{Error, Result};

/// Writes `text` to the file at `path`, or to `stdout` if there is none or it is `-`.
pub fn write(path: Option<&Path>, stdout: &mut dyn Write, text: &dyn Display) -> Result<()> {
    let path = path.filter(|path| path.as_os_str() != "-");
    let written = match path.map(|path| (path, descriptor(path))) {
        None | Some((_, Some(1))) => write!(stdout, "{text}").and_then(|()| stdout.flush()),
        Some((_, Some(2))) => write!(io::stderr(), "{text}"),
        Some((path, Some(_))) => {
            fs::OpenOptions::new().append(true).open(path).and_then(|mut file| write!(file, "{text}"))
        }
        Some((path, None)) => replace(path, text),
    };
    match written {
        // The reader has what it wanted, as with `| head`.
        Err(error) if error.kind() == ErrorKind::BrokenPipe => Ok(()),
        written => written.map_err(|error| {
            Error::new(format!("cannot write {}: {error}", path.unwrap_or(Path::new("<stdout>")).display()))
        }),
    }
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
