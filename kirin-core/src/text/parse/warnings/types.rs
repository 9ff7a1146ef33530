//! Warns of the elements, layouts and memory spaces that a builtin type cannot have.

use super::{dialect_of, is_mlir_dialect};
use crate::text::parse::parser::Parser;
use crate::text::parse::token::Mark;
use crate::{Attr, Type};

impl Parser<'_> {
    /// `container` is `vector`, `tensor`, `memref` or `complex`.
    pub(in crate::text::parse) fn warn_of_element(&mut self, mark: Mark, container: &str, element: &Type) {
        let is_valid = match element.as_opaque() {
            _ if element.is_memref() => container == "memref",
            None => container != "complex" || (element.bit_width().is_some() && !element.is_index()),
            Some(text) => match dialect_of(text) {
                Some(dialect) => container == "tensor" || is_mlir_dialect(dialect),
                None => text.starts_with("complex") && container != "complex",
            },
        };
        if !is_valid {
            self.warn(mark, format!("MLIR rejects a {container} of `{element}`"));
        }
    }

    /// For an attribute that was just read from `mark`, after the element of a memref. It is a layout or a
    /// memory space.
    pub(in crate::text::parse) fn warn_of_memory_space(&mut self, mark: Mark, attribute: &Attr) {
        let is_memory_space = match attribute {
            Attr::Text(_) | Attr::Dictionary(_) => true,
            Attr::Constant(constant) => constant.datum().as_int().is_some() && !constant.ty().is_shaped(),
            Attr::Opaque(text) if is_layout(text) || dialect_of(text).is_some_and(is_mlir_dialect) => return,
            Attr::Opaque(text) => text.starts_with('"'),
            Attr::Custom(_) if !self.text[mark.0..].starts_with("affine_set") => return,
            _ => false,
        };
        if !is_memory_space {
            let allowed = "an integer, a string, a dictionary or an attribute of a dialect that it has";
            self.warn(mark, format!("MLIR rejects the memory space `{attribute}`, which is not {allowed}"));
        } else if self.peek(",") {
            self.warn(mark, "MLIR rejects a memory space that is not last in its memref");
        }
    }

    /// For a memref that is kept as text. A dialect that reads memrefs leaves such a one alone.
    pub(in crate::text::parse) fn warn_of_layout_rank(&mut self, mark: Mark, attributes: &[Attr], rank: Option<usize>) {
        // Of several layouts, MLIR keeps the last.
        let Some(layout) = attributes.iter().map(Attr::to_string).rfind(|text| is_layout(text)) else { return };
        let dimensions = layout.split(['[', '(', ')', ']']).nth(1).unwrap_or_default();
        if Some(dimensions.split_terminator(',').count()) != rank {
            self.warn(mark, "MLIR rejects a layout whose rank is not that of its memref");
        }
    }
}

fn is_layout(text: &str) -> bool {
    text.starts_with("strided") || text.starts_with("affine_map")
}
