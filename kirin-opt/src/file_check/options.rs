//! FileCheck's flags. One that is not implemented is refused.

use kirin_core::{Error, Result};

use super::pattern::is_variable_name;
use super::search::Variables;
use crate::spelling::parse_bool;

/// When the input is shown. If the flag is given twice, the greater wins.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum DumpInput {
    Never,
    Fail,
    Always,
}

#[derive(Default)]
pub struct Options<'a> {
    pub check_file: &'a str,
    pub input_file: Option<&'a str>,
    pub check_prefixes: Vec<&'a str>,
    pub comment_prefixes: Vec<&'a str>,
    pub implicit_nots: Vec<&'a str>,
    /// What `-D` defines.
    pub variables: Variables,
    pub dump_input: Option<DumpInput>,
    pub has_default_prefix: bool,
    pub allow_empty: bool,
    pub allow_unused_prefixes: bool,
    pub enable_var_scope: bool,
    pub ignore_case: bool,
    pub match_full_lines: bool,
    pub strict_whitespace: bool,
}

impl<'a> Options<'a> {
    pub fn parse(arguments: &'a [String]) -> Result<Self> {
        let mut options = Self::default();
        let mut files = Vec::new();
        let mut words = arguments.iter().map(String::as_str);
        while let Some(word) = words.next() {
            match word.strip_prefix("--").or(word.strip_prefix('-')) {
                Some(flag) => options.read_flag(flag, &mut words)?,
                None => files.push(word),
            }
        }
        let [check_file] = files[..] else {
            let message = format!("FileCheck needs one file with the checks, but is given {}", files.len());
            return Err(Error::new(message));
        };
        options.check_file = check_file;
        if options.check_prefixes.is_empty() {
            options.check_prefixes.push("CHECK");
            options.has_default_prefix = true;
        }
        if options.comment_prefixes.is_empty() {
            options.comment_prefixes = vec!["COM", "RUN"];
        }
        options.validate_prefixes()?;
        Ok(options)
    }

    /// Reads a flag without its dashes. Its value follows a `=`, or else is the next of `words`.
    fn read_flag(&mut self, flag: &'a str, words: &mut impl Iterator<Item = &'a str>) -> Result<()> {
        if let Some(definition) = flag.strip_prefix('D') {
            return self.define(definition);
        }
        let (name, attached) = match flag.split_once('=') {
            Some((name, value)) => (name, Some(value)),
            None => (flag, None),
        };
        let invalid = |value: &str| Error::new(format!("FileCheck's `--{name}` cannot be `{value}`"));
        let switch = || parse_bool(attached.unwrap_or("")).ok_or_else(|| invalid(attached.unwrap_or("")));
        let mut value = || {
            attached.or_else(|| words.next()).ok_or_else(|| Error::new(format!("FileCheck's `--{name}` needs a value")))
        };
        match name {
            "check-prefix" => self.check_prefixes.push(value()?),
            "check-prefixes" => self.check_prefixes.extend(value()?.split(',')),
            "comment-prefixes" => self.comment_prefixes.extend(value()?.split(',')),
            "implicit-check-not" => self.implicit_nots.push(value()?),
            "input-file" => self.input_file = Some(value()?),
            "dump-input" => {
                let when = match value()? {
                    "never" => DumpInput::Never,
                    "fail" => DumpInput::Fail,
                    "always" => DumpInput::Always,
                    other => return Err(invalid(other)),
                };
                self.dump_input = self.dump_input.max(Some(when));
            }
            "allow-empty" => self.allow_empty = switch()?,
            "allow-unused-prefixes" => self.allow_unused_prefixes = switch()?,
            "enable-var-scope" => self.enable_var_scope = switch()?,
            "ignore-case" => self.ignore_case = switch()?,
            "match-full-lines" => self.match_full_lines = switch()?,
            "strict-whitespace" => self.strict_whitespace = switch()?,
            _ => return Err(Error::new(format!("this FileCheck has no flag `--{name}`"))),
        }
        Ok(())
    }

    fn define(&mut self, definition: &str) -> Result<()> {
        if definition.starts_with('#') {
            return Err(Error::new(format!("`-D{definition}`: numeric variables are not supported")));
        }
        match definition.split_once('=') {
            Some((name, value)) if is_variable_name(name) => {
                // As in LLVM, the first definition stands.
                self.variables.entry(name.into()).or_insert_with(|| value.into());
                Ok(())
            }
            _ => Err(Error::new(format!("`-D{definition}` must have the form `-DNAME=value`"))),
        }
    }

    fn validate_prefixes(&self) -> Result<()> {
        let prefixes = [&self.check_prefixes[..], &self.comment_prefixes[..]].concat();
        for (index, prefix) in prefixes.iter().enumerate() {
            if prefix.is_empty() || !prefix.bytes().all(is_word_byte) {
                return Err(Error::new(format!("the prefix `{prefix}` must be made of letters, digits, `-` and `_`")));
            }
            if prefixes[..index].contains(prefix) {
                return Err(Error::new(format!("`{prefix}` is twice among the check and comment prefixes")));
            }
        }
        Ok(())
    }

    /// `text` as it is compared: without the `\r` of a line end, and with one space for each run of spaces and tabs.
    pub fn canonical(&self, text: &str) -> String {
        let mut canonical = String::with_capacity(text.len());
        let mut characters = text.chars().peekable();
        while let Some(character) = characters.next() {
            match character {
                '\r' if characters.peek() == Some(&'\n') => {}
                ' ' | '\t' if !self.strict_whitespace => {
                    if !canonical.ends_with(' ') {
                        canonical.push(' ');
                    }
                }
                _ => canonical.push(character),
            }
        }
        canonical
    }
}

/// Whether `byte` can be part of a prefix, or of a directive's name.
pub fn is_word_byte(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || byte == b'-' || byte == b'_'
}
