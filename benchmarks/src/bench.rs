//! What a section works with: the settings, and a directory for its files.

use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::path::PathBuf;

use tempfile::TempDir;

use crate::Result;

#[derive(Clone, clap::Args)]
pub struct Settings {
    /// Multiply the size of every timed input by this
    #[arg(long, value_name = "F", default_value_t = 1.0, value_parser = scale)]
    pub scale: f64,
    /// Report the median of this many runs
    #[arg(long, value_name = "N", default_value_t = 3, value_parser = clap::value_parser!(u32).range(1..))]
    pub runs: u32,
    /// Record the instruction counts that are new or have fallen
    #[arg(long)]
    pub record: bool,
    /// The folder of from_c.py, beside_llvm.py and peepholes.py
    #[arg(long, value_name = "FOLDER", default_value = "../shared/tools")]
    pub tools: PathBuf,
}

fn scale(text: &str) -> std::result::Result<f64, &'static str> {
    text.parse().ok().filter(|&scale| scale > 0.0 && scale <= 100.0).ok_or("expected a number above 0, up to 100")
}

pub struct Bench {
    pub settings: Settings,
    directory: TempDir,
}

impl Bench {
    pub fn new(settings: Settings) -> Result<Self> {
        Ok(Self { settings, directory: TempDir::new()? })
    }

    pub fn scaled(&self, size: usize) -> usize {
        ((size as f64 * self.settings.scale) as usize).max(1)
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
