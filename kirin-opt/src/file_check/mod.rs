//! LLVM's FileCheck. A construct either has the meaning that it has there, or is refused by name.

mod directive;
mod matcher;
mod options;
mod pattern;
mod search;

use std::path::Path;

use directive::Directive;
use kirin_core::{Error, Location, Result, Source};
use matcher::Matcher;
use options::{DumpInput, Options};
pub use pattern::Pattern;
pub use search::Variables;

use crate::input;

/// Gives the check that failed, if one did. The error is for a bad flag or directive, which `not` must not turn into
/// a pass.
pub fn run(arguments: &[String], stdin: &[u8], stderr: &mut Vec<u8>) -> Result<Option<Error>> {
    let options = Options::parse(arguments)?;
    let checks = input::read(Path::new(options.check_file), &mut std::io::empty())?;
    let implicit_nots = Directive::implicit_nots(&options)?;
    let directives = Directive::read_all(&checks, &options)?;
    let input = match options.input_file {
        None | Some("-") => Source::new("<input>", options.canonical(&String::from_utf8_lossy(stdin))),
        Some(path) => Source::new(path, options.canonical(input::read(Path::new(path), &mut std::io::empty())?.text())),
    };
    if input.text().is_empty() && !options.allow_empty {
        return Ok(Some(Error::new("FileCheck's input is empty")));
    }

    let mut matcher = Matcher {
        input: &input,
        variables: options.variables,
        implicit_nots: &implicit_nots,
        scopes_variables: options.enable_var_scope,
    };
    let dump = || format!("the input was:\n{}", input.text().trim_end());
    match (matcher.match_all(&directives), options.dump_input.unwrap_or(DumpInput::Fail)) {
        (Ok(()), DumpInput::Always) => {
            stderr.extend(format!("{}\n", dump()).bytes());
            Ok(None)
        }
        (Ok(()), _) => Ok(None),
        (Err(failure), DumpInput::Never) => Ok(Some(failure)),
        (Err(failure), _) => Ok(Some(failure.with_note(dump(), Location::UNKNOWN))),
    }
}
