//! Which names mean the same in both versions.
//!
//! Text can be equal and yet mean something else, since it names symbols, aliases and resources. A name has *changed*
//! if its definition differs, or names something that has changed: reachability in the graph of who names whom. Symbols
//! of one name in different modules count as one, which can only make more names seem changed.

use kirin_core::__prover::{aliases, metadata, references};
use kirin_core::{Ir, Symbol, Text};
use rustc_hash::{FxHashMap, FxHashSet};

use super::definitions::Definitions;

/// `@symbol`, `#alias`, `!alias`, or the key of a resource.
pub type Name = String;

pub fn symbol_name(name: &Text) -> Name {
    unquoted(&Symbol::new(name.clone()).to_string())
}

/// `@"f"` is `@f`.
fn unquoted(reference: &str) -> Name {
    reference.replace('"', "")
}

pub struct Names {
    /// Those whose values differ.
    changed_resources: FxHashSet<Name>,
    changed: FxHashSet<Name>,
}

impl Names {
    pub fn new(old: &Ir, new: &Ir, definitions: &Definitions<'_>) -> Self {
        let changed_resources = changed_resources(metadata(old), metadata(new));
        let mut names = Self { changed: FxHashSet::default(), changed_resources };

        let mut texts: Vec<(Name, Option<String>, Option<String>)> = Vec::new();
        for definition in &definitions.all {
            let [old, new] = [definition.old, definition.new].map(|stmt| stmt.map(|stmt| stmt.to_string()));
            texts.push((symbol_name(&definition.name), old, new));
        }
        let mut new_aliases: FxHashMap<String, String> = aliases(new).iter().cloned().collect();
        for (name, value) in aliases(old) {
            texts.push((name.clone(), Some(value.clone()), new_aliases.remove(name)));
        }
        texts.extend(new_aliases.into_iter().map(|(name, value)| (name, None, Some(value))));

        let mut pending: Vec<Name> = names.changed_resources.iter().cloned().collect();
        let mut users: FxHashMap<Name, Vec<Name>> = FxHashMap::default();
        for (name, old_text, new_text) in texts {
            if old_text != new_text {
                pending.push(name);
                continue;
            }
            for used in names.in_text(&old_text.unwrap_or_default()) {
                users.entry(used).or_default().push(name.clone());
            }
        }
        while let Some(name) = pending.pop() {
            pending.extend(users.remove(&name).unwrap_or_default());
            names.changed.insert(name);
        }
        names
    }

    pub fn has_changed(&self, name: &str) -> bool {
        self.changed.contains(name)
    }

    /// The names in `text` that have changed.
    pub fn changed_in(&self, text: &str) -> Vec<Name> {
        let mut names = self.in_text(text);
        names.retain(|name| self.has_changed(name));
        names
    }

    fn in_text(&self, text: &str) -> Vec<Name> {
        let mut names: Vec<Name> = references(text).map(unquoted).collect();
        // Each dialect has its own way to name a resource, so any word may be one.
        if !self.changed_resources.is_empty() {
            names.extend(words(text).filter(|word| self.changed_resources.contains(*word)).map(Name::from));
        }
        names.sort_unstable();
        names.dedup();
        names
    }
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|letter: char| !letter.is_alphanumeric() && letter != '_').filter(|word| !word.is_empty())
}

/// The keys whose values differ between two `{-# .. #-}` sections. A key of several words is known by each.
fn changed_resources(old: &str, new: &str) -> FxHashSet<Name> {
    let mut changed = FxHashSet::default();
    if old != new {
        for (path, _) in resources(old).symmetric_difference(&resources(new)) {
            let key = path.last().copied().unwrap_or_default();
            changed.extend(words(key).map(Name::from));
        }
    }
    changed
}

/// Each `key: value` of nested dictionaries, with the keys that lead to it.
fn resources(section: &str) -> FxHashSet<(Vec<&str>, &str)> {
    let mut entries = FxHashSet::default();
    let mut path = Vec::new();
    let mut key = None;
    let mut start = 0;
    let mut is_in_string = false;
    let mut is_escaped = false;
    for (at, letter) in section.char_indices() {
        if is_in_string || letter == '"' {
            is_in_string ^= letter == '"' && !is_escaped;
            is_escaped = letter == '\\' && !is_escaped;
            continue;
        }
        let piece = || section[start..at].trim_start_matches("-#").trim();
        match letter {
            ':' => key = Some(piece()),
            '{' => path.push(key.take().unwrap_or_default()),
            ',' | '}' => {
                if let Some(key) = key.take() {
                    entries.insert(([&path[..], &[key]].concat(), piece()));
                }
                if letter == '}' {
                    path.pop();
                }
            }
            _ => continue,
        }
        start = at + 1;
    }
    entries
}
