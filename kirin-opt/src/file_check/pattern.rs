//! What stands after `CHECK:`: text, `{{regex}}`, `[[NAME:regex]]` and `[[NAME]]`.

use std::collections::HashMap;
use std::ops::Range;

use kirin_core::{Error, Result};
use regex_lite::{Regex, escape};

pub type Variables = HashMap<String, String>;

/// What stands before the `}}` that closes a pattern, and what follows.
pub fn braced(text: &str) -> Option<(&str, &str)> {
    let end = text.find("}}")?;
    // A count such as `{2}` may close right before it.
    let end = end
        + usize::from(
            text[end..].starts_with("}}}")
                && text[..end].matches('{').count() > text[..end].matches('}').count()
                && !text[..end].ends_with('{'),
        );
    Some((&text[..end], &text[end + 2..]))
}

/// The same for `]]`, past the brackets of a regular expression.
fn bracketed(text: &str) -> Option<(&str, &str)> {
    let (mut depth, mut is_escaped) = (0, false);
    let (end, _) = text.char_indices().find(|&(at, c)| {
        let is_end = depth == 0 && !is_escaped && text[at..].starts_with("]]");
        depth += if is_escaped { 0 } else { i32::from(c == '[') - i32::from(c == ']') };
        is_escaped = c == '\\' && !is_escaped;
        is_end
    })?;
    Some((&text[..end], &text[end + 2..]))
}

pub struct Pattern {
    regex: Regex,
    /// The variable that each group is for, and the regular expression of that.
    groups: Vec<(String, String)>,
    /// The groups that use a variable which an earlier one defines.
    repeats: Vec<(usize, usize)>,
}

impl Pattern {
    pub fn literal(text: &str) -> Result<Self> {
        Self::compile(&escape(text), Vec::new(), Vec::new())
    }

    pub fn new(mut text: &str, line: usize, variables: &Variables) -> Result<Self> {
        let (mut regex, mut groups, mut repeats) = (String::new(), Vec::<(String, String)>::new(), Vec::new());
        while let Some(first) = text.chars().next() {
            if let Some(rest) = text.strip_prefix("{{") {
                let (inside, rest) = braced(rest).ok_or_else(|| Error::new("this `{{` is never closed"))?;
                // In FileCheck's expressions a brace that starts no count is itself.
                regex += &format!("(?:{})", if inside == "{" { r"\{" } else { inside });
                text = rest;
            } else if let Some(rest) = text.strip_prefix("[[").filter(|rest| !rest.starts_with('[')) {
                let (inside, rest) = bracketed(rest).ok_or_else(|| Error::new("this `[[` is never closed"))?;
                let earlier = groups.iter().rposition(|(name, _)| name == inside);
                let offset = inside.trim_start_matches('#').strip_prefix("@LINE").map(|offset| offset.replace(' ', ""));
                match (inside.split_once(':'), earlier, offset) {
                    (.., Some(offset)) => regex += &line.saturating_add_signed(offset.parse().unwrap_or(0)).to_string(),
                    _ if inside.starts_with('#') => return Err(Error::new("numeric variables are not supported")),
                    (Some((name, own)), ..) => groups.push((name.into(), own.into())),
                    (_, Some(earlier), _) => {
                        repeats.push((groups.len(), earlier));
                        groups.push(groups[earlier].clone());
                    }
                    _ => {
                        regex += &escape(
                            variables.get(inside).ok_or_else(|| Error::new(format!("`{inside}` is not defined")))?,
                        )
                    }
                }
                if let Some((_, own)) = groups.last().filter(|_| inside.contains(':') || earlier.is_some()) {
                    regex += &format!("(?<g{}>{own})", groups.len() - 1);
                }
                text = rest;
            } else {
                regex += &escape(&text[..first.len_utf8()]);
                text = &text[first.len_utf8()..];
            }
        }
        Self::compile(&regex, groups, repeats)
    }

    fn compile(regex: &str, groups: Vec<(String, String)>, repeats: Vec<(usize, usize)>) -> Result<Self> {
        // As in FileCheck, a negated class stops at the end of a line.
        let regex = Regex::new(&format!(
            "(?m){}",
            regex.replace("[^]", r"[^\]").replace("[^", r"[^\n").replace(r"[^\n-", r"[^\n\-").replace(r"\[^\n", r"\[^")
        ));
        Ok(Self { regex: regex.map_err(|error| Error::new(error.to_string()))?, groups, repeats })
    }

    /// The first match within `range`. It defines its variables.
    pub fn find(&self, input: &str, mut range: Range<usize>, variables: &mut Variables) -> Option<Range<usize>> {
        while range.start <= range.end {
            let found = self.regex.captures_at(&input[..range.end], range.start)?;
            let (whole, group) =
                (found.get(0)?.range(), |index: usize| found.name(&format!("g{index}")).map_or("", |own| own.as_str()));
            if self.repeats.iter().all(|&(again, first)| group(again) == group(first)) {
                variables.extend(
                    self.groups.iter().enumerate().map(|(index, (name, _))| (name.clone(), group(index).into())),
                );
                return Some(whole);
            }
            range.start = whole.start + input[whole.start..].chars().next()?.len_utf8();
        }
        None
    }
}
