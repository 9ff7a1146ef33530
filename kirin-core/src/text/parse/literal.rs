//! Reads numbers and other literals. A number stands before its type, so it is scanned first and given a value second.

use num_bigint::BigInt;

use super::parser::Parser;
use super::token::Mark;
use crate::data::Unparsed;
use crate::{Attr, Constant, Datum, Error, Float, FloatFormat, Int, Object, Result, Signedness, Type};

pub(super) const POISON_WARNING: &str = "MLIR rejects `poison` in a constant; it has the statement `ub.poison`";

/// A number as it is written.
struct Number<'a> {
    start: Mark,
    is_negative: bool,
    /// Without the sign and any `0x`.
    digits: &'a str,
    radix: u32,
    has_point: bool,
}

impl Number<'_> {
    /// The digits of an integer, if they fit `width` bits as an unsigned number.
    #[inline]
    fn magnitude(&self, width: u32) -> Option<Int> {
        match u64::from_str_radix(self.digits, self.radix) {
            Ok(word) if u64::BITS - word.leading_zeros() <= width => Some(Int::from_bits(width, word.into())),
            Ok(_) => None,
            Err(_) => self.wide_magnitude(width),
        }
    }

    #[cold]
    fn wide_magnitude(&self, width: u32) -> Option<Int> {
        let digits = self.digits.trim_start_matches('0');
        // This only spares converting a huge literal.
        if digits.len() > width as usize / 3 + 1 {
            return None;
        }
        let big = BigInt::parse_bytes(digits.as_bytes(), self.radix)?;
        if big.bits() <= width.into() { Some(Int::from_big(width, big)) } else { None }
    }
}

impl<'a> Parser<'a> {
    #[inline]
    fn number(&mut self) -> Result<Number<'a>> {
        let start = self.mark();
        let is_negative = self.eat("-");
        if let [b'0', b'x', first, ..] = self.rest()
            && first.is_ascii_hexdigit()
        {
            let digits = &self.take(self.run_end(self.at + 2, |byte| byte.is_ascii_hexdigit()))[2..];
            return Ok(Number { start, is_negative, digits, radix: 16, has_point: false });
        }
        let mut end = self.digits_end(self.at);
        if end == self.at {
            return Err(self.expected("a number"));
        }
        let has_point = self.text.as_bytes().get(end) == Some(&b'.');
        if has_point {
            end = self.exponent_end(self.digits_end(end + 1));
        }
        Ok(Number { start, is_negative, digits: self.take(end), radix: 10, has_point })
    }

    #[inline]
    fn digits_end(&self, start: usize) -> usize {
        self.run_end(start, |byte| byte.is_ascii_digit())
    }

    /// The end of the exponent at `start`, or `start` if there is none.
    fn exponent_end(&self, start: usize) -> usize {
        match &self.text.as_bytes()[start..] {
            [b'e' | b'E', b'+' | b'-', b'0'..=b'9', ..] => self.digits_end(start + 2),
            [b'e' | b'E', b'0'..=b'9', ..] => self.digits_end(start + 1),
            _ => start,
        }
    }

    /// Reads an integer that fits `T`.
    pub fn integer<T: TryFrom<i128>>(&mut self) -> Result<T> {
        let number = self.number()?;
        if let Ok(magnitude) = i128::from_str_radix(number.digits, number.radix)
            && let Ok(value) = T::try_from(if number.is_negative { -magnitude } else { magnitude })
        {
            return Ok(value);
        }
        Err(self.error_at(number.start, format!("expected an integer that fits `{}`", std::any::type_name::<T>())))
    }

    /// Reads an integer of the integer type `ty`.
    pub fn int_literal(&mut self, ty: &Type) -> Result<Int> {
        let number = self.number()?;
        self.int_value(&number, ty)
    }

    #[inline]
    fn int_value(&self, number: &Number<'_>, ty: &Type) -> Result<Int> {
        let storage = ty.storage();
        let width = match storage.int_width() {
            Some(width) if !number.has_point => width,
            _ => return Err(self.number_error(number, "is not a value of type", ty)),
        };
        if let Some(magnitude) = number.magnitude(width) {
            let is_unsigned = storage.signedness() == Some(Signedness::Unsigned);
            if number.is_negative && !magnitude.is_zero() {
                let value = -magnitude;
                if value.is_negative() && !is_unsigned {
                    return Ok(value);
                }
            } else if storage.is_signless_int() || is_unsigned || !magnitude.is_negative() {
                return Ok(magnitude);
            }
        }
        Err(self.number_error(number, "is out of range for", ty))
    }

    #[cold]
    fn number_error(&self, number: &Number<'_>, problem: &str, ty: &Type) -> Error {
        let mut message = format!("this number {problem} `{ty}`");
        if ty.storage() != ty {
            message += &format!(", whose values are written as those of `{}`", ty.storage());
        }
        self.error_at(number.start, message)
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
    fn number_value(&mut self, number: &Number<'_>, ty: &Type) -> Result<Datum> {
        if let Some(format) = ty.storage().float_format() {
            return self.float_value(number, format).map(Datum::Float);
        }
        let value = self.int_value(number, ty)?;
        if number.is_negative && value.is_zero() {
            self.warn(number.start, "MLIR rejects a minus sign before the integer 0");
        }
        Ok(Datum::Int(value))
    }

    /// Whether `number` is a value of a float type that has no arithmetic here. It fails if it is no float at all.
    fn fits_other_float(&self, number: &Number<'_>, ty: &Type) -> Result<bool> {
        let bits = self.float_value(number, FloatFormat::F64)?.to_bits();
        Ok(number.radix != 16 || bits >> ty.bit_width().unwrap_or_default() == 0)
    }

    /// Checks one value of an integer or float type, as MLIR reads it.
    pub(super) fn check_number(&mut self, ty: &Type) -> Result<()> {
        if self.peek("poison") {
            return Err(self.expected("a number"));
        }
        if !ty.is_float() || ty.float_format().is_some() {
            return self.lane_literal(ty).map(drop);
        }
        let number = self.number()?;
        if !self.fits_other_float(&number, ty)? {
            return Err(self.error_at(number.start, format!("this has more bits than `{ty}`")));
        }
        Ok(())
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
        let datum = match self.byte(0) {
            _ if !self.peek("poison")
                && let Some(item) = ty.cell_type() =>
            {
                let list = self.any_lanes(item.element())?;
                ty.value_of_list(list.shape().unwrap_or_default(), list.lanes())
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
    pub(super) fn any_lanes(&mut self, element: &Type) -> Result<Datum> {
        if !self.peek("[") {
            return self.lane_literal(element);
        }
        let start = self.mark();
        let rows = self.list("[", "]", |parser| parser.any_lanes(element))?;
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
    #[inline(always)]
    pub(super) fn scalar_constant(&mut self) -> Result<Constant> {
        let start = self.at;
        if let Some(constant) = self.word_constant() {
            return Ok(constant);
        }
        self.at = start;
        self.any_scalar_constant()
    }

    /// Reads the commonest constant: a decimal integer of a signless type or `index`, which fits that and a machine
    /// word. If anything else is next it gives `None`, and may have read some of it.
    #[inline(always)]
    fn word_constant(&mut self) -> Option<Constant> {
        const MOST_DIGITS: usize = 18;
        let is_negative = self.byte(0) == b'-';
        let start = self.at + usize::from(is_negative);
        let mut end = start;
        let mut magnitude = 0u64;
        while let Some(digit @ b'0'..=b'9') = self.text.as_bytes().get(end) {
            magnitude = magnitude.wrapping_mul(10).wrapping_add(u64::from(digit - b'0'));
            end += 1;
        }
        if !(1..=MOST_DIGITS).contains(&(end - start)) {
            return None;
        }
        self.seek(end);
        if !self.eat_inline(":") {
            return None;
        }
        let ty = match self.eat_integer_type("i", Signedness::Signless) {
            Some(ty) => ty,
            None if self.eat("index") => Type::INDEX,
            None => return None,
        };
        let width @ 1..=64 = ty.int_width()? else { return None };
        let greatest = u64::MAX >> (64 - width);
        let bits = if !is_negative && magnitude <= greatest {
            magnitude
        } else if is_negative && (1..=greatest / 2 + 1).contains(&magnitude) {
            magnitude.wrapping_neg()
        } else {
            return None;
        };
        Some(Constant::new(ty, Int::from_bits(width, bits.into())))
    }

    #[inline(never)]
    pub(super) fn any_scalar_constant(&mut self) -> Result<Constant> {
        let start = self.mark();
        if self.eat("poison") {
            self.warn(start, POISON_WARNING);
            self.expect(":")?;
            return self.ty().map(Constant::poison);
        }
        let number = self.number()?;
        let ty = if self.eat(":") {
            self.ty()?
        } else if number.has_point {
            FloatFormat::F64.into()
        } else {
            Type::int(64)
        };
        if ty.is_float() && ty.float_format().is_none() {
            return self.other_float_constant(&number, ty);
        }
        let datum = self.number_value(&number, &ty)?;
        Ok(Constant::new(ty, datum))
    }

    /// A constant of a float type that has no arithmetic here. It is kept as text.
    #[cold]
    fn other_float_constant(&mut self, number: &Number<'_>, ty: Type) -> Result<Constant> {
        if !self.fits_other_float(number, &ty)? {
            self.warn(number.start, format!("MLIR rejects this, since it has more bits than `{ty}`"));
        }
        let sign = if number.is_negative { "-" } else { "" };
        let prefix = if number.radix == 16 { "0x" } else { "" };
        Ok(Self::unparsed(ty, format!("{sign}{prefix}{}", number.digits)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Group, Source};

    #[test]
    fn a_word_constant_is_read_as_any_other() {
        let group = Group::new();
        let magnitudes = (0..66).flat_map(|bit| (1u128 << bit) - 1..=(1 << bit) + 1);
        for magnitude in magnitudes.chain([999_999_999_999_999_999]) {
            for ty in ["i0", "i1", "i2", "i8", "i59", "i60", "i64", "i65", "index", "si8", "i8x"] {
                for sign in ["", "-"] {
                    let source = Source::new("", format!("{sign}{magnitude} : {ty} rest"));
                    let mut quick = Parser::new(&group, &source, ..).unwrap();
                    let mut general = Parser::new(&group, &source, ..).unwrap();
                    if let Some(constant) = quick.word_constant() {
                        assert_eq!(general.any_scalar_constant().ok(), Some(constant), "{}", source.text());
                        assert_eq!(general.at, quick.at);
                        assert!(general.warnings.is_empty());
                    }
                }
            }
        }
    }
}
