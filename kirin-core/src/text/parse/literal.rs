//! Reads numbers and dense constants. A literal stands before its type, so it is skipped first and read second.

use num_bigint::{BigInt, BigUint, Sign};

use super::opaque::Keep;
use super::parser::Parser;
use super::token::Mark;
use crate::data::Unparsed;
use crate::source::error::counted;
use crate::{Attr, Constant, Datum, Float, FloatFormat, Int, Object, Result, Signedness, Type, limits};

/// A number as it is written.
struct Number<'a> {
    start: Mark,
    is_negative: bool,
    /// Without the sign and any `0x`.
    digits: &'a str,
    radix: u32,
    has_point: bool,
}

impl<'a> Parser<'a> {
    #[inline]
    fn number(&mut self) -> Result<Number<'a>> {
        let (start, is_negative) = (self.mark(), self.eat("-"));
        let digits_end = |parser: &Self, from: usize| parser.run_end(from, |byte| byte.is_ascii_digit());
        if self.byte(0) == b'0' && self.byte(1) == b'x' && self.byte(2).is_ascii_hexdigit() {
            let digits = &self.take(self.run_end(self.at + 2, |byte| byte.is_ascii_hexdigit()))[2..];
            return Ok(Number { start, is_negative, digits, radix: 16, has_point: false });
        }
        let mut end = digits_end(self, self.at);
        if end == self.at {
            return Err(self.expected("a number"));
        }
        let has_point = self.byte(end - self.at) == b'.';
        if has_point {
            end = digits_end(self, end + 1);
            let exponent = end + 1 + usize::from(matches!(self.byte(end + 1 - self.at), b'+' | b'-'));
            if matches!(self.byte(end - self.at), b'e' | b'E') && digits_end(self, exponent) > exponent {
                end = digits_end(self, exponent);
            }
        }
        Ok(Number { start, is_negative, digits: self.take(end), radix: 10, has_point })
    }

    /// Reads an integer that fits `T`.
    pub fn integer<T: TryFrom<i128>>(&mut self) -> Result<T> {
        let number = self.number()?;
        let magnitude = i128::from_str_radix(number.digits, number.radix).ok();
        let value = magnitude.and_then(|value| T::try_from(if number.is_negative { -value } else { value }).ok());
        value.ok_or_else(|| {
            self.error_at(number.start, format!("expected an integer that fits `{}`", std::any::type_name::<T>()))
        })
    }

    /// Reads an integer of the integer type `ty`.
    pub fn int_literal(&mut self, ty: &Type) -> Result<Int> {
        let number = self.number()?;
        self.int_value(&number, ty)
    }

    #[inline]
    fn int_value(&self, number: &Number<'_>, ty: &Type) -> Result<Int> {
        let storage = ty.storage();
        let Some(width) = storage.int_width().filter(|_| !number.has_point) else {
            return Err(self.error_at(number.start, format!("this number is not a value of type `{ty}`")));
        };
        let digits = number.digits.trim_start_matches('0');
        // The magnitude, if it fits the width as an unsigned number.
        let magnitude = match u64::from_str_radix(number.digits, number.radix) {
            Ok(small) => (64 - small.leading_zeros() <= width).then(|| Int::from_bits(width, small.into())),
            // The test of length only spares converting a huge literal.
            Err(_) if digits.len() > width as usize / 3 + 1 => None,
            Err(_) => BigInt::parse_bytes(digits.as_bytes(), number.radix)
                .filter(|big| big.bits() <= width.into())
                .map(|big| Int::from_big(width, big)),
        };
        let is_unsigned = storage.signedness() == Some(Signedness::Unsigned);
        let value = match magnitude {
            Some(value) if number.is_negative && !value.is_zero() => {
                Some(-value).filter(|v| v.is_negative() && !is_unsigned)
            }
            value => value.filter(|value| !value.is_negative() || is_unsigned || storage.is_signless_int()),
        };
        value.ok_or_else(|| self.error_at(number.start, format!("this number is out of range for `{ty}`")))
    }

    fn float_value(&self, number: &Number<'_>, format: FloatFormat) -> Result<Float> {
        let refuse = |message: &str| Err(self.error_at(number.start, message));
        match (number.radix, number.digits.parse::<f64>()) {
            (16, _) if number.is_negative => refuse("the bits of a float cannot have a minus sign"),
            (16, _) => match u128::from_str_radix(number.digits, 16) {
                Ok(bits) if 128 - bits.leading_zeros() <= format.width() => Ok(Float::from_bits(format, bits)),
                _ => refuse("this has more bits than the float type"),
            },
            (_, Ok(value)) if number.has_point => {
                Ok(Float::new(format, if number.is_negative { -value } else { value }))
            }
            _ => refuse("a float needs a point: write `1.0`, not `1`"),
        }
    }

    #[inline]
    fn number_value(&self, number: &Number<'_>, ty: &Type) -> Result<Datum> {
        match ty.storage().float_format() {
            Some(format) => self.float_value(number, format).map(Datum::Float),
            None => self.int_value(number, ty).map(Datum::Int),
        }
    }

    /// Reads one value of the scalar type `ty`: a number, `true`, `false` or `poison`.
    pub fn lane_literal(&mut self, ty: &Type) -> Result<Datum> {
        if self.eat("poison") {
            return Ok(Datum::Poison);
        }
        if ty.storage().int_width() == Some(1) && (self.peek("true") || self.peek("false")) {
            return Ok((self.word()? == "true").into());
        }
        let number = self.number()?;
        self.number_value(&number, ty)
    }

    /// Reads a value of type `ty` as [`Datum::display`] writes it. One lane stands for all of a vector or tensor.
    pub fn literal(&mut self, ty: &Type) -> Result<Datum> {
        let start = self.mark();
        let list_form = ty.hooks().and_then(|hooks| Some(((hooks.list_item)(ty)?, hooks.from_list)));
        let datum = match self.byte(0) {
            _ if let Some((item, from_list)) = list_form.filter(|_| !self.peek("poison")) => {
                let list = self.any_lanes(item.element())?;
                from_list(ty, list.shape().unwrap_or_default(), list.lanes())
                    .ok_or_else(|| self.error_at(start, format!("this list does not have the shape of `{ty}`")))?
            }
            b'[' => self.any_lanes(ty.element())?,
            b'#' => match self.attr()? {
                Attr::Custom(object) => object.into(),
                other => return Err(self.error_at(start, format!("`{other}` is not a value"))),
            },
            _ => self.lane_literal(ty.element())?,
        };
        if ty.holds(&datum) {
            Ok(datum)
        } else {
            Err(self.error_at(start, format!("this is not a value of type `{ty}`")))
        }
    }

    /// Reads nested lists of any one shape.
    fn any_lanes(&mut self, element: &Type) -> Result<Datum> {
        if !self.peek("[") {
            return self.lane_literal(element);
        }
        let (start, rows) = (self.mark(), self.list("[", "]", |parser| parser.any_lanes(element))?);
        let inner = rows.first().and_then(Datum::shape);
        if rows.iter().any(|row| row.shape() != inner) {
            return Err(self.error_at(start, "the rows of this list differ in shape"));
        }
        let shape = [&[rows.len() as u64], inner.unwrap_or_default()].concat();
        Ok(Datum::from_lanes(shape, rows.iter().flat_map(Datum::lanes).cloned().collect()))
    }

    pub(super) fn unparsed(ty: Type, text: String) -> Constant {
        Constant::new(ty, Object::new(Unparsed(text)))
    }

    /// Reads a number or `poison`, and its type.
    #[inline]
    pub(super) fn scalar_constant(&mut self) -> Result<Constant> {
        if self.eat("poison") {
            self.expect(":")?;
            return self.ty().map(Constant::poison);
        }
        let number = self.number()?;
        let ty = match self.eat(":") {
            true => self.ty()?,
            false if number.has_point => FloatFormat::F64.into(),
            false => Type::int(64),
        };
        if ty.is_float() && ty.float_format().is_none() {
            let bits = self.float_value(&number, FloatFormat::F64)?.to_bits();
            if number.radix == 16 && bits >> ty.bit_width().unwrap_or_default() != 0 {
                self.warn(number.start, format!("MLIR rejects this, since it has more bits than `{ty}`"));
            }
            let (sign, prefix) =
                (if number.is_negative { "-" } else { "" }, if number.radix == 16 { "0x" } else { "" });
            return Ok(Self::unparsed(ty, format!("{sign}{prefix}{}", number.digits)));
        }
        let datum = self.number_value(&number, &ty)?;
        Ok(Constant::new(ty, datum))
    }

    /// Reads `dense<..>`, `dense_resource<..>` or `sparse<..>`, and its type.
    pub(super) fn shaped_constant(&mut self) -> Result<Constant> {
        let keyword = self.word()?;
        if !self.peek("<") {
            return Err(self.expected("`<`"));
        }
        let body = self.at;
        self.seek(self.bracket_end(body)?);
        self.expect(":")?;
        let (type_start, ty) = (self.mark(), self.ty()?);
        let is_memref = ty.as_opaque().is_some_and(|text| text.starts_with("memref"));
        if !is_memref && ty.dims().is_none_or(|dims| dims.contains(&crate::Dim::Dynamic)) {
            return Err(self.error_at(type_start, "a list of elements needs a vector or tensor type of known shape"));
        }
        self.elements_at(keyword, body, ty)
    }

    /// Reads `dense<..>`, `dense_resource<..>` or `sparse<..>` without a type, as a constant of `ty`, whose shape is known.
    pub fn elements(&mut self, ty: Type) -> Result<Constant> {
        let keywords = ["dense", "dense_resource", "sparse"];
        let (keyword, body) = (keywords[self.keyword(&keywords)?], self.at);
        self.expect("<")?;
        self.seek(self.bracket_end(body)?);
        self.elements_at(keyword, body, ty)
    }

    fn elements_at(&mut self, keyword: &str, body: usize, ty: Type) -> Result<Constant> {
        let resume = std::mem::replace(&mut self.at, body);
        let is_scalable = ty.dims().is_some_and(|dims| dims.iter().any(|dim| matches!(dim, crate::Dim::Scalable(_))));
        let lane = ty.element().storage();
        let is_numeric = keyword == "dense" && (lane.int_width().is_some() || lane.float_format().is_some());
        let datum = if is_numeric { self.dense_body(&ty)? } else { None };
        let constant = match datum {
            Some(datum) => Constant::new(ty, datum),
            None => {
                self.at = body;
                if is_scalable && is_numeric {
                    self.warn(self.mark(), "MLIR rejects a constant of a scalable vector whose lanes are listed");
                }
                Self::unparsed(ty, format!("{keyword}{}", self.bracketed(Keep::Tidy)?))
            }
        };
        self.at = resume;
        Ok(constant)
    }

    /// Reads `<..>` after `dense`. `None` if the constant is to be kept as text.
    fn dense_body(&mut self, ty: &Type) -> Result<Option<Datum>> {
        self.expect("<")?;
        let is_single = !matches!(self.byte(0), b'[' | b'"' | b'>');
        let datum = match ty.static_shape().zip(ty.lane_count().filter(|&count| count <= limits::FOLDED_LANES)) {
            _ if is_single => self.lane_literal(ty.element())?,
            Some((shape, count)) => {
                let mut lanes = Vec::new();
                match self.byte(0) {
                    b'"' => lanes = self.hex_lanes(ty.element().storage(), count as usize)?,
                    b'>' if count == 0 => {}
                    _ => self.lane_lists(ty.element(), &shape, &mut lanes)?,
                }
                if lanes.len() == 1 { lanes.remove(0) } else { Datum::from_lanes(shape, lanes) }
            }
            None => return Ok(None),
        };
        self.expect(">")?;
        Ok(Some(datum))
    }

    fn lane_lists(&mut self, element: &Type, shape: &[u64], lanes: &mut Vec<Datum>) -> Result<()> {
        let Some((&size, inner)) = shape.split_first() else {
            return self.lane_literal(element).map(|lane| lanes.push(lane));
        };
        let start = self.mark();
        let count = self.list("[", "]", |parser| parser.lane_lists(element, inner, lanes))?.len();
        if count as u64 != size {
            return Err(self.error_at(
                start,
                format!("this list has {}, but its type calls for {size}", counted(count, "element")),
            ));
        }
        Ok(())
    }

    /// Reads `"0x.."`: whole bytes a lane, lowest first, or one bit a lane for `i1`. One lane stands for all.
    fn hex_lanes(&mut self, element: &Type, count: usize) -> Result<Vec<Datum>> {
        let (start, text) = (self.mark(), self.string()?);
        let digit = |byte: &u8| char::from(*byte).to_digit(16).map(|digit| digit as u8);
        let pair = |pair: &[u8]| Some(digit(&pair[0])? << 4 | digit(pair.get(1)?)?);
        let bytes: Option<Vec<u8>> =
            text.as_bytes().strip_prefix(b"0x").and_then(|hex| hex.chunks(2).map(pair).collect());
        let bytes = bytes.ok_or_else(|| self.error_at(start, "expected `0x` and pairs of hexadecimal digits"))?;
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
