//! What a section works with: the settings, and a directory for its files.

use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::path::PathBuf;

use tempfile::TempDir;

use crate::Result;

pub struct Bench {
    pub scale: f64,
    pub runs: u32,
    directory: TempDir,
}

impl Bench {
    pub fn new(scale: f64, runs: u32) -> Result<Self> {
        Ok(Self { scale, runs, directory: TempDir::new()? })
    }

    pub fn scaled(&self, size: usize) -> usize {
        ((size as f64 * self.scale) as usize).max(1)
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.directory.path().join(name)
    }

    /// Streams to the file, because Linux counts this process's peak memory in that of each later child.
    pub fn write(&self, name: &str, contents: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<PathBuf> {
        let path = self.path(name);
        let mut file = BufWriter::new(File::create(&path)?);
        contents(&mut file)?;
        file.flush()?;
        Ok(path)
    }
}
