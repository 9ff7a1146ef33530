//! The largest inputs that are accepted. Anything larger is refused with an error. A later release may raise them.

/// How deep regions, types and attributes may nest, taken together.
pub const NESTING: usize = 200;

/// The widest integer type, in bits.
pub const INTEGER_WIDTH: u32 = 1 << 16;

/// The most lanes that a constant spells out and still takes part in folding. A longer one is kept as text.
pub const FOLDED_LANES: u64 = 1 << 20;

/// The most lanes of a splat that are spelled out for a meaning while folding. A larger one is left for run time.
pub const FOLDED_SPLAT_LANES: u64 = 1 << 12;

/// The most lanes of a splat that are spelled out for a meaning while a program runs.
pub const RUN_SPLAT_LANES: u64 = 1 << 24;

/// The most bytes by which writing out aliases may lengthen a file.
pub const ALIAS_EXPANSION: usize = 1 << 28;

/// The most values that the interpreter's frames hold together, however deep calls may go. A call counts as two.
pub const STACK_VALUES: usize = 1 << 23;

/// The longest source text, in bytes.
pub const SOURCE_LENGTH: usize = (1 << 31) - 2;
