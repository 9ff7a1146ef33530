//! Checks the lists of elements that are kept as text: `array<..>`, `dense<..>`, `sparse<..>` and `dense_resource<..>`.

use super::{dialect_of, is_mlir_dialect};
use crate::source::error::counted;
use crate::text::parse::parser::Parser;
use crate::{Dim, Result, Signedness, Source, Type};

/// How one element is written.
enum Element {
    Number(Type),
    /// A pair of numbers in parentheses.
    Complex(Type),
    /// That is all that MLIR allows for any other type.
    String,
}

impl Parser<'_> {
    /// Checks `<f32: 1.0, 2.0>`, after `array`.
    pub(in crate::text::parse) fn check_dense_array(&mut self) -> Result<()> {
        self.expect("<")?;
        let start = self.mark();
        let mut ty = self.ty()?;
        let width = match ty.bit_width() {
            Some(width) if !ty.is_index() && (width == 1 || width % 8 == 0) => width,
            _ => {
                return Err(
                    self.error_at(start, format!("`{ty}` is not `i1`, nor an integer or a float of whole bytes"))
                );
            }
        };
        // Here alone MLIR takes a negative number for an unsigned type.
        if ty.signedness() == Some(Signedness::Unsigned) {
            ty = Type::int(width);
        }
        if self.eat(":") {
            self.separated(|parser| match width {
                1 if parser.eat("true") || parser.eat("false") => Ok(()),
                1 => Err(parser.expected("`true` or `false`")),
                _ => parser.check_number(&ty),
            })?;
        }
        self.expect(">")
    }

    /// Checks the `<..>` after `keyword`, for a constant of the vector, tensor or memref type `ty`.
    pub(in crate::text::parse) fn check_elements(&mut self, keyword: &str, ty: &Type) -> Result<()> {
        let start = self.mark();
        self.expect("<")?;
        if keyword == "dense_resource" {
            self.word_or_string()?;
            return self.expect(">");
        }
        let (dims, element) = match ty.dims() {
            Some(dims) => (Some(dims.to_vec()), ty.element().clone()),
            None => self.reread(ty, |parser| parser.memref_parameters().map(|(dims, element, _)| (dims, element)))?,
        };
        let Some(shape) = dims.as_deref().and_then(least_sizes) else {
            return Err(self.error_at(start, "its type must have a known shape"));
        };
        let element = match element.as_opaque() {
            Some(text) if dialect_of(text).is_some_and(is_mlir_dialect) => return Ok(()),
            Some(text) if text.starts_with("complex") => Element::Complex(self.reread(&element, |parser| {
                parser.expect("<")?;
                parser.ty()
            })?),
            _ if element.storage().bit_width().is_some() => Element::Number(element.storage().clone()),
            _ => Element::String,
        };
        let may_be_empty = keyword == "sparse" || shape.contains(&0);
        if may_be_empty && self.eat(">") {
            return Ok(());
        }
        if keyword == "sparse" {
            let count = self.check_sparse_indices(&shape)?;
            self.expect(",")?;
            self.check_literal(&[count], &element)?;
        } else {
            self.check_literal(&shape, &element)?;
        }
        self.expect(">")
    }

    /// Reads the parameters of a type whose parts cannot be asked for, from its text.
    fn reread<T>(&self, ty: &Type, read: impl FnOnce(&mut Parser<'_>) -> Result<T>) -> Result<T> {
        let source = Source::new("", ty.to_string());
        let mut parser = Parser::new(self.group, &source, ..)?;
        parser.word()?;
        read(&mut parser).map_err(|error| self.error_at(self.mark(), error.message()))
    }

    /// Gives the number of elements that the indices are for.
    fn check_sparse_indices(&mut self, shape: &[u64]) -> Result<u64> {
        let start = self.mark();
        if !self.peek("[") {
            let splat = vec![self.integer()?; shape.len()];
            return check_index(&splat, shape).map(|()| 1).map_err(|why| self.error_at(start, why));
        }
        let indices = self.list("[", "]", |parser| {
            let start = parser.mark();
            let index = if parser.peek("[") { parser.list("[", "]", Self::integer)? } else { vec![parser.integer()?] };
            check_index(&index, shape).map_err(|why| parser.error_at(start, why))
        })?;
        if indices.is_empty() && shape.len() != 1 {
            return Err(self.error_at(start, "without elements it is written `sparse<>`"));
        }
        Ok(indices.len() as u64)
    }

    /// Checks nested lists of this shape, one element that stands for all, or the bytes of either.
    fn check_literal(&mut self, shape: &[u64], element: &Element) -> Result<()> {
        let (part, parts) = match element {
            Element::Number(part) if self.peek("\"") => (part, 1),
            Element::Complex(part) if self.peek("\"") => (part, 2),
            _ if self.peek("[") => return self.check_rows(shape, element),
            _ => return self.check_rows(&[], element),
        };
        let start = self.mark();
        let digits = self.hex_digits()?;
        let bytes = digits.len() as u64 / 2;
        let count = shape.iter().fold(1u64, |count, &size| count.saturating_mul(size));
        let fits = match part.bit_width().unwrap_or_default() {
            // Booleans are packed, eight to a byte.
            1 if parts == 1 => bytes == count.div_ceil(8) || digits == "00" || digits.eq_ignore_ascii_case("ff"),
            width => {
                let size = u64::from(width.div_ceil(8)) * parts;
                bytes == size || bytes == size.saturating_mul(count)
            }
        };
        if !fits {
            let message =
                format!("{} cannot be {}", counted(bytes as usize, "byte"), counted(count as usize, "element"));
            return Err(self.error_at(start, message));
        }
        Ok(())
    }

    fn check_rows(&mut self, shape: &[u64], element: &Element) -> Result<()> {
        if let Some((&size, inner)) = shape.split_first() {
            return self.row(size, inner, |parser| parser.check_rows(inner, element));
        }
        match element {
            Element::Number(ty) => self.check_number(ty),
            Element::Complex(part) => {
                self.expect("(")?;
                self.check_number(part)?;
                self.expect(",")?;
                self.check_number(part)?;
                self.expect(")")
            }
            Element::String => self.string().map(drop),
        }
    }
}

/// The size of each dimension, unless one is dynamic. A scalable one counts as its unit.
fn least_sizes(dims: &[Dim]) -> Option<Vec<u64>> {
    let mut sizes = Vec::with_capacity(dims.len());
    for dim in dims {
        match *dim {
            Dim::Fixed(size) | Dim::Scalable(size) => sizes.push(size),
            Dim::Dynamic => return None,
        }
    }
    Some(sizes)
}

fn check_index(index: &[u64], shape: &[u64]) -> Result<(), String> {
    if index.len() == shape.len() && index.iter().zip(shape).all(|(index, size)| index < size) {
        return Ok(());
    }
    Err(format!("the index {index:?} is not within the shape {shape:?}"))
}
