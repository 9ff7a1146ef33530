//! Warns of text that opens here, but that MLIR rejects.
//!
//! Much of MLIR's builtin syntax is only kept as text. It cannot be refused, since a file that once opened must go on
//! opening. So a `check_*` method reads it once more by MLIR's grammar, and its error becomes a warning.

mod affine;
mod elements;
mod location;
mod metadata;
mod types;

use rustc_hash::FxHashMap;

use super::opaque::Angles;
use super::parser::Parser;
use super::token::{Mark, is_word_start};
use crate::{Attr, Error, PartialDialect, Result, limits};

/// The dialects that `mlir-opt` has. Nothing else is known of them here, so their types and attributes may
/// stand anywhere.
const MLIR_DIALECTS: &str = "acc affine amdgpu amx arith arm_neon arm_sme arm_sve async bufferization cf complex dlti emitc \
    func gpu index irdl linalg llvm math memref ml_program mpi nvgpu nvvm omp pdl pdl_interp ptr quant rocdl scf shape shard \
    smt sparse_tensor spirv tensor test tosa transform ub vector wasmssa x86vector xegpu xevm";

/// The dialect that the text of a type or an attribute names: the `a` of `!a.b` or `#a<b>`.
fn dialect_of(text: &str) -> Option<&str> {
    text.strip_prefix(['!', '#'])?.split(['.', '<']).next()
}

fn is_mlir_dialect(name: &str) -> bool {
    MLIR_DIALECTS.split(' ').any(|known| known == name)
}

/// A use of `distinct[id]<value>`.
pub(super) struct Distinct {
    id: u64,
    value: Attr,
    mark: Mark,
}

impl Parser<'_> {
    /// Adds to [`Ir::warnings`](crate::Ir::warnings), about text that is accepted all the same.
    #[cold]
    pub fn warn(&mut self, mark: Mark, message: impl Into<String>) {
        self.warnings.push(self.error_at(mark, message));
    }

    /// Warns unless `check` can read what is next. Nothing is consumed.
    pub(super) fn warn_unless(&mut self, what: &str, check: impl FnOnce(&mut Self) -> Result<()>) {
        let start = self.at;
        let expansion = self.aliases.expansion;
        let deepest = std::mem::replace(&mut self.deepest, self.depth);
        let was_checking = std::mem::replace(&mut self.is_checking, true);
        // The limit on nesting is ours, not MLIR's.
        if let Err(error) = check(self)
            && self.deepest <= limits::NESTING
        {
            let message = format!("MLIR rejects this {what}: {}", error.message());
            self.warnings.push(Error::new(message).at(error.location().clone()));
        }
        self.at = start;
        self.aliases.expansion = expansion;
        self.deepest = deepest;
        self.is_checking = was_checking;
    }

    /// The warnings of the whole file.
    pub(super) fn finish_warnings(&mut self) -> Vec<Error> {
        // Functions may be read on other threads, so this waits until all uses are known.
        let mut uses = std::mem::take(&mut self.distinct_uses);
        uses.sort_by_key(|distinct| distinct.mark.0);
        let mut first_values = FxHashMap::default();
        for Distinct { id, value, mark } in &uses {
            let first = *first_values.entry(id).or_insert(value);
            if first != value {
                self.warn(*mark, format!("MLIR rejects this: `distinct[{id}]` already refers to `{first}`"));
            }
        }
        // An alias that is used above its definition is read twice, and so is what a check reads.
        let offset = |warning: &Error| warning.location().place.as_ref().map(|&(_, offset)| offset);
        let mut warnings = std::mem::take(&mut self.warnings);
        warnings.sort_by_key(offset);
        warnings.dedup_by(|later, earlier| offset(later) == offset(earlier) && later.message() == earlier.message());
        warnings
    }

    /// Checks `[id]<attribute>`, after the `distinct` at `mark`.
    pub(super) fn check_distinct(&mut self, mark: Mark) -> Result<()> {
        self.expect("[")?;
        let id = self.integer()?;
        self.expect("]")?;
        self.expect("<")?;
        let value = if self.peek(">") { Attr::Unit } else { self.nested(Self::attr)? };
        self.distinct_uses.push(Distinct { id, value, mark });
        self.expect(">")
    }

    /// For a type or an attribute that no dialect here declares. Its name has been read, and its body is next.
    pub(super) fn warn_of_unknown_symbol(&mut self, mark: Mark, name: &str, has_body: bool) {
        let dialect = dialect_of(name).unwrap_or_default();
        if dialect == "builtin" || dialect.contains('-') || !dialect.bytes().next().is_some_and(is_word_start) {
            self.warn(
                mark,
                format!("MLIR rejects `{name}`, since no such type or attribute can be of the dialect `{dialect}`"),
            );
        }
        if has_body && self.balanced_end(self.at, Angles::AlwaysBrackets).ok() != self.bracket_end(self.at).ok() {
            self.warn(
                mark,
                format!("MLIR rejects the body of `{name}`, since it takes each `<` and `>` for a bracket"),
            );
        }
    }

    /// For the name of a value or a block, with its sigil.
    #[inline]
    pub(super) fn warn_of_name(&mut self, mark: Mark, name: &[u8]) {
        if let [_, b'0'..=b'9', rest @ ..] = name
            && !rest.iter().all(u8::is_ascii_digit)
        {
            self.warn(mark, "MLIR rejects a name that starts with a digit but is not a number");
        }
    }

    /// The warning, if any, for a statement that the group does not have.
    pub(super) fn unknown_statement_warning(&self, name: &str) -> Option<String> {
        let (dialect, _) = name.split_once('.')?;
        if !self.has_dialect(dialect) || self.group.extensions::<PartialDialect>().any(|(owner, _)| owner == dialect) {
            return None;
        }
        Some(format!("the `{dialect}` dialect has no statement `{name}`{}", self.similar_statement(name)))
    }
}
