//! Runs the `RUN:` lines of test files.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use kirin_core::{Error, Location, Result, Source};

use crate::{Tool, file_check, input};

fn list(folder: &Path, files: &mut Vec<PathBuf>) -> std::io::Result<()> {
    for entry in std::fs::read_dir(folder)? {
        let path = entry?.path();
        if path.is_dir() { list(&path, files)? } else { files.push(path) }
    }
    Ok(())
}

pub fn run(tool: &Tool, folder: &Path) -> Result<usize> {
    let (mut files, mut count, mut failures) = (Vec::new(), 0, Vec::new());
    list(folder, &mut files).map_err(|error| Error::new(format!("cannot read {}: {error}", folder.display())))?;
    files.sort();
    for path in files {
        // A test may read other files beside it, which need not be text.
        if !std::fs::read(&path).is_ok_and(|bytes| !bytes.windows(4).any(|word| word == b"RUN:")) {
            let source = input::read(&path, &mut std::io::empty())?;
            failures.extend(lines(&source).into_iter().filter_map(|(line, place)| {
                run_line(tool, &path, &line)
                    .map_err(|error| match error.location().source() {
                        Some(_) => error.with_note("in this run", place),
                        None => error.at(place),
                    })
                    .err()
            }));
            count += 1;
        }
    }
    let empty = (count == 0).then(|| Error::new(format!("no file in {} has a `RUN:` line", folder.display())));
    failures.into_iter().chain(empty).reduce(Error::and).map_or(Ok(count), Err)
}

/// Each command, joined with those that continue it.
fn lines(source: &Arc<Source>) -> Vec<(String, Location)> {
    let mut all: Vec<(String, Location)> = Vec::new();
    for (offset, _) in source.text().match_indices("RUN:") {
        let line = source.text()[offset + 4..].lines().next().unwrap_or_default().trim();
        match all.last_mut().filter(|(last, _)| last.ends_with('\\')) {
            Some((last, _)) => last.replace_range(last.len() - 1.., &format!(" {line}")),
            None => all.push((line.into(), Location::new(source, offset))),
        }
    }
    all
}

fn run_line(tool: &Tool, path: &Path, line: &str) -> Result<()> {
    let words = shlex::split(line).ok_or_else(|| Error::new("a quote in this command is never closed"))?;
    let (file, folder) = (path.display().to_string(), path.parent().unwrap_or(path).display().to_string());
    let expand = |word: &String| {
        word.split("%%").map(|part| part.replace("%s", &file).replace("%S", &folder)).collect::<Vec<_>>().join("%")
    };
    let mut piped = Vec::new();
    for command in words.iter().map(expand).collect::<Vec<_>>().split(|word| word == "|") {
        let (must_fail, command) = command.strip_prefix(&["not".into()]).map_or((false, command), |rest| (true, rest));
        let (mut arguments, mut merges, mut words) = (Vec::new(), false, command.iter().skip(1));
        while let Some(word) = words.next() {
            match word.as_str() {
                "2>&1" => merges = true,
                "<" => {
                    piped =
                        input::read(words.next().map_or(Path::new(""), Path::new), &mut std::io::empty())?.text().into()
                }
                ">" | ">>" | "&&" | "||" | ";" => {
                    return Err(Error::new(format!("`{word}` is not supported; use `|`, `<`, `2>&1` and `not`")));
                }
                _ => arguments.push(word.as_str()),
            }
        }
        let (mut out, mut log) = (Vec::new(), Vec::new());
        let failure = match command.first().map(String::as_str) {
            Some("FileCheck") => file_check::run(&arguments, &String::from_utf8_lossy(&piped))?,
            Some(name) if name == tool.name => {
                let status = tool.run(arguments, &mut &piped[..], &mut out, &mut log);
                (status != 0).then(|| {
                    Error::new(format!("{name} ended with status {status}:\n{}", String::from_utf8_lossy(&log)))
                })
            }
            other => {
                return Err(Error::new(format!(
                    "`{}` is no program here; there are `{}` and `FileCheck`",
                    other.unwrap_or_default(),
                    tool.name
                )));
            }
        };
        match failure {
            Some(error) if !must_fail => return Err(error),
            None if must_fail => return Err(Error::new("the command after `not` succeeded")),
            _ => piped = if merges { [log, out].concat() } else { out },
        }
    }
    Ok(())
}
