//! Reads the constants of vectors and tensors. The elements stand before their type, so they are skipped first and
//! read second.

use num_bigint::{BigInt, BigUint, Sign};

use super::literal::POISON_WARNING;
use super::opaque::Keep;
use super::parser::Parser;
use super::token::Mark;
use crate::source::error::counted;
use crate::statement::info::flag;
use crate::{Constant, Datum, Dim, Float, Int, Result, Type, limits};

impl<'a> Parser<'a> {
    /// Reads `dense<..>`, `dense_resource<..>` or `sparse<..>`, and its type.
    pub(super) fn shaped_constant(&mut self) -> Result<Constant> {
        let keyword = self.word()?;
        if !self.peek("<") {
            return Err(self.expected("`<`"));
        }
        let body = self.at;
        self.seek(self.bracket_end(body)?);
        self.expect(":")?;
        let type_start = self.mark();
        let ty = self.ty()?;
        let has_known_shape = ty.dims().is_some_and(|dims| !dims.contains(&Dim::Dynamic));
        let is_resource = keyword == "dense_resource" && ty.is_shaped();
        if !has_known_shape && !is_resource && !ty.is_memref() {
            return Err(self.error_at(type_start, "a list of elements needs a vector or tensor type of known shape"));
        }
        self.elements_at(keyword, body, ty)
    }

    /// Reads `dense<..>`, `dense_resource<..>` or `sparse<..>` without a type, as a constant of `ty`, whose shape
    /// is known.
    pub fn elements(&mut self, ty: Type) -> Result<Constant> {
        let keywords = ["dense", "dense_resource", "sparse"];
        let keyword = keywords[self.keyword(&keywords)?];
        let body = self.at;
        self.expect("<")?;
        self.seek(self.bracket_end(body)?);
        self.elements_at(keyword, body, ty)
    }

    fn elements_at(&mut self, keyword: &str, body: usize, ty: Type) -> Result<Constant> {
        let resume = std::mem::replace(&mut self.at, body);
        let is_scalable = ty.dims().is_some_and(|dims| dims.iter().any(|dim| matches!(dim, Dim::Scalable(_))));
        let lane = ty.element().storage();
        let is_numeric = keyword == "dense" && (lane.int_width().is_some() || lane.float_format().is_some());
        let datum = if is_numeric { self.dense_body(&ty)? } else { None };
        let constant = match datum {
            Some(datum) => {
                if datum.has_poison() {
                    self.warn(Mark(body), POISON_WARNING);
                }
                Constant::new(ty, datum)
            }
            None => {
                self.at = body;
                // As a mere attribute, it is fine.
                let is_constant_statement = self.group.kind(self.current.kind).info.has(flag::CONSTANT);
                if is_scalable && is_numeric && is_constant_statement && self.lists_different_lanes(ty.element()) {
                    self.warn(self.mark(), "MLIR rejects a constant of a scalable vector whose lanes differ");
                }
                self.warn_unless("constant", |parser| parser.check_elements(keyword, &ty));
                Self::unparsed(ty, format!("{keyword}{}", self.bracketed(Keep::Tidy)?))
            }
        };
        self.at = resume;
        Ok(constant)
    }

    /// Whether the `<..>` that is next is a list that is no splat. Nothing is consumed.
    fn lists_different_lanes(&mut self, element: &Type) -> bool {
        let start = self.at;
        self.seek(start + 1);
        let list = self.any_lanes(element);
        self.at = start;
        list.is_ok_and(|list| list.lanes().windows(2).any(|pair| pair[0] != pair[1]))
    }

    /// Reads `<..>` after `dense`. `None` if the constant is to be kept as text.
    fn dense_body(&mut self, ty: &Type) -> Result<Option<Datum>> {
        self.expect("<")?;
        let is_single = !matches!(self.byte(0), b'[' | b'"' | b'>');
        let datum = if is_single {
            self.lane_literal(ty.element())?
        } else if let Some(shape) = ty.static_shape()
            && let Some(count @ ..=limits::FOLDED_LANES) = ty.lane_count()
        {
            let mut lanes = Vec::new();
            match self.byte(0) {
                b'"' => lanes = self.hex_lanes(ty.element().storage(), count as usize)?,
                b'>' if count == 0 => {}
                _ => self.lane_lists(ty.element(), &shape, &mut lanes)?,
            }
            if lanes.len() == 1 { lanes.remove(0) } else { Datum::from_lanes(shape, lanes) }
        } else {
            return Ok(None);
        };
        self.expect(">")?;
        Ok(Some(datum))
    }

    fn lane_lists(&mut self, element: &Type, shape: &[u64], lanes: &mut Vec<Datum>) -> Result<()> {
        let Some((&size, inner)) = shape.split_first() else {
            lanes.push(self.lane_literal(element)?);
            return Ok(());
        };
        self.row(size, inner, |parser| parser.lane_lists(element, inner, lanes))
    }

    /// Reads a list of `size` items in square brackets, each of the shape `inner`.
    pub(super) fn row(&mut self, size: u64, inner: &[u64], item: impl FnMut(&mut Self) -> Result<()>) -> Result<()> {
        let start = self.mark();
        let count = self.list("[", "]", item)?.len();
        if count as u64 != size {
            return Err(self.error_at(
                start,
                format!("this list has {}, but its type calls for {size}", counted(count, "element")),
            ));
        }
        if count == 0 && !inner.is_empty() {
            self.warn(start, "MLIR rejects an empty list that stands for several dimensions; write `dense<>`");
        }
        Ok(())
    }

    /// Reads a string of `0x` and pairs of hexadecimal digits, and gives the digits.
    pub(super) fn hex_digits(&mut self) -> Result<&'a str> {
        if self.text[self.at..].starts_with("\"0x") {
            let end = self.run_end(self.at + 3, |byte| byte.is_ascii_hexdigit());
            let digits = &self.text[self.at + 3..end];
            if digits.len().is_multiple_of(2) && self.text[end..].starts_with('"') {
                self.seek(end + 1);
                return Ok(digits);
            }
        }
        Err(self.error_at(self.mark(), "expected `0x` and pairs of hexadecimal digits"))
    }

    /// Reads `"0x.."`: whole bytes a lane, lowest first, or one bit a lane for `i1`. One lane stands for all.
    fn hex_lanes(&mut self, element: &Type, count: usize) -> Result<Vec<Datum>> {
        let start = self.mark();
        let digits = self.hex_digits()?;
        let byte = |at: usize| u8::from_str_radix(&digits[at..at + 2], 16).unwrap_or_default();
        let bytes: Vec<u8> = (0..digits.len()).step_by(2).map(byte).collect();
        let width = element.bit_width().unwrap_or_default();
        let size = width.div_ceil(8).max(1) as usize;
        let lane = |bytes: &[u8]| {
            let bits = Int::from_big(width, BigInt::from_biguint(Sign::Plus, BigUint::from_bytes_le(bytes)));
            match element.float_format() {
                Some(format) => Float::from_bits(format, bits.to_u128().unwrap_or_default()).into(),
                None => Datum::Int(bits),
            }
        };
        match bytes[..] {
            [0 | 0xff] if width == 1 => Ok(vec![lane(&bytes)]),
            _ if width == 1 && bytes.len() == count.div_ceil(8) => {
                Ok((0..count).map(|index| (bytes[index / 8] >> (index % 8) & 1 == 1).into()).collect())
            }
            _ if width != 1 && bytes.len() == size => Ok(vec![lane(&bytes)]),
            _ if width != 1 && bytes.len() == size * count => Ok(bytes.chunks(size).map(lane).collect()),
            _ => Err(self.error_at(
                start,
                format!("{} cannot be {} of `{element}`", counted(bytes.len(), "byte"), counted(count, "element")),
            )),
        }
    }
}
