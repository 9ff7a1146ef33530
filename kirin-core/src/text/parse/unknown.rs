//! What to tell someone who wrote a name that the group does not have.

use super::parser::Parser;

const PASS_THROUGH: &str = "--allow-unregistered-dialect passes it through";
const CONVERT: &str = "convert the file with `mlir-opt --mlir-print-op-generic`";

/// A question that names the nearest of `known`, if one is near.
fn suggestion<'a>(name: &str, known: impl Iterator<Item = &'a str>) -> Option<String> {
    let most = name.rsplit('.').next()?.len().div_ceil(4);
    let similar = known.filter(|known| known.len().abs_diff(name.len()) <= most);
    let (distance, nearest) = similar.map(|known| (strsim::osa_distance(name, known), known)).min()?;
    if distance <= most { Some(format!(" (did you mean `{nearest}`?)")) } else { None }
}

impl Parser<'_> {
    pub(super) fn has_dialect(&self, dialect: &str) -> bool {
        self.group.dialect_names().any(|known| known == dialect)
    }

    pub(super) fn similar_statement(&self, name: &str) -> String {
        suggestion(name, self.group.kinds().iter().map(|kind| &*kind.name)).unwrap_or_default()
    }

    /// For a statement in its own syntax.
    #[cold]
    pub(super) fn unknown_syntax(&self, name: &str) -> String {
        let similar = self.similar_statement(name);
        match name.split_once('.') {
            Some((dialect, _)) if self.has_dialect(dialect) => {
                format!("the `{dialect}` dialect has no statement `{name}` here{similar}; if MLIR has one, {CONVERT}")
            }
            Some((dialect, _)) => {
                format!("the dialect `{dialect}` is unknown, so the syntax of `{name}` cannot be read; {CONVERT}")
            }
            None => format!("`{name}` is not a statement here; its name may need its dialect's in front"),
        }
    }

    /// For a statement in the generic form.
    #[cold]
    pub(super) fn unknown_statement(&self, name: &str) -> String {
        format!("the statement `{name}` is not known here{}; {PASS_THROUGH}", self.similar_statement(name))
    }

    /// For a type or an attribute, whose name has its sigil.
    #[cold]
    pub(super) fn unknown_type_or_attribute(&self, name: &str) -> String {
        let list = if name.starts_with('!') { "types" } else { "attributes" };
        match name[1..].split_once('.').filter(|(dialect, _)| self.has_dialect(dialect)) {
            Some((dialect, _)) => {
                format!("`{name}` is not among the `{list}(..)` of the `{dialect}` dialect; {PASS_THROUGH}")
            }
            None => format!("`{name}` is not known here; {PASS_THROUGH}"),
        }
    }
}
