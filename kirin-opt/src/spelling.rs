//! Takes flags as MLIR's tools do: with one dash or two, and with `=true` or `=false`.

use std::ffi::OsString;

use clap::{Arg, Command};

/// The heading in `--help` under which the flags of passes stand, and by which they are told from the others.
pub const PASSES_HEADING: &str = "Passes";

/// The value of a switch, in the spellings that LLVM's tools take.
pub fn parse_bool(value: &str) -> Option<bool> {
    match value {
        "" | "true" | "TRUE" | "True" | "1" => Some(true),
        "false" | "FALSE" | "False" | "0" => Some(false),
        _ => None,
    }
}

/// `words`, as clap expects them. The first is the program's name.
///
/// With them come the options of each pass, in order, which clap does not see.
pub fn normalize(command: &Command, words: impl IntoIterator<Item = OsString>) -> (Vec<OsString>, Vec<String>) {
    let mut words = words.into_iter();
    let mut options = Vec::new();
    let mut plain: Vec<OsString> = words.next().into_iter().collect();
    for word in words.by_ref() {
        if word == "--" {
            plain.push(word);
            break;
        }
        let Some(flag) = word.to_str().filter(|text| is_long(command, text)).map(|text| text.trim_start_matches('-'))
        else {
            plain.push(word);
            continue;
        };
        let (name, value) = flag.split_once('=').unwrap_or((flag, ""));
        let bare = OsString::from(format!("--{name}"));
        if is_pass(command, name) {
            match parse_bool(value) {
                Some(false) => continue,
                Some(true) => options.push(String::new()),
                None => options.push(value.into()),
            }
            plain.push(bare);
            continue;
        }
        match parse_bool(value) {
            Some(true) if is_switch(command, name) => plain.push(bare),
            Some(false) if is_switch(command, name) => plain.retain(|earlier| *earlier != bare),
            _ => plain.push(format!("--{flag}").into()),
        }
    }
    plain.extend(words);
    (plain, options)
}

fn find_flag<'a>(command: &'a Command, name: &str) -> Option<&'a Arg> {
    command.get_arguments().find(|argument| argument.get_long() == Some(name))
}

fn is_switch(command: &Command, name: &str) -> bool {
    find_flag(command, name).is_some_and(|flag| !flag.get_action().takes_values())
}

fn is_pass(command: &Command, name: &str) -> bool {
    find_flag(command, name).is_some_and(|flag| flag.get_help_heading() == Some(PASSES_HEADING))
}

/// Whether `word` is meant as a long flag, known or not.
fn is_long(command: &Command, word: &str) -> bool {
    let Some(flag) = word.strip_prefix('-') else { return false };
    let name = flag.split('=').next().unwrap_or_default();
    let is_known = find_flag(command, name).is_some();
    is_known || (name.len() > 1 && name.starts_with(|first: char| first == '-' || first.is_ascii_alphabetic()))
}
