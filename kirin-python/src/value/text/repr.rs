//! `repr(value)`, which is also how a value displays.

use std::collections::HashSet;
use std::fmt;

use crate::value::exception::{recursion_error, value_error};
use crate::value::nesting::MAX_DEPTH;
use crate::value::number::integer::MAX_DIGITS;
use crate::value::{Outcome, PyValue, Range, SizeLimit};

impl PyValue {
    /// `repr(self)`, or what Python raises for it.
    pub fn repr(&self) -> Outcome<String> {
        let mut printer = Printer { limits_digits: true, ..Printer::default() };
        printer.value(self)?;
        Ok(printer.text)
    }

    /// `ascii(self)`.
    pub(crate) fn ascii(&self) -> Outcome<String> {
        let mut printer = Printer::default();
        for c in self.repr()?.chars() {
            if c.is_ascii() {
                printer.push(c.encode_utf8(&mut [0; 4]))?;
            } else {
                printer.escape(c)?;
            }
        }
        Ok(printer.text)
    }

    /// `str(self)`, cut short where Python would raise.
    pub(crate) fn to_text(&self) -> String {
        match self {
            Self::Str(text) => text.to_string(),
            _ => self.to_string(),
        }
    }
}

/// Never fails: a huge integer is written in hexadecimal, and what is too deep or too long ends in `...`.
impl fmt::Display for PyValue {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut printer = Printer::default();
        if printer.value(self).is_err() {
            printer.text.push_str("...");
        }
        f.pad(&printer.text)
    }
}

impl fmt::Debug for PyValue {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

#[derive(Default)]
struct Printer {
    text: String,
    /// The addresses of the containers being printed.
    open: HashSet<usize>,
    limits_digits: bool,
}

impl Printer {
    fn push(&mut self, text: &str) -> Outcome<()> {
        SizeLimit::Running.check_bytes(self.text.len() + text.len())?;
        self.text.push_str(text);
        Ok(())
    }

    fn value(&mut self, value: &PyValue) -> Outcome<()> {
        let Some(address) = value.address() else { return self.scalar(value) };
        if self.open.len() >= MAX_DEPTH {
            return Err(recursion_error("while getting the repr of an object"));
        }
        let (opening, closing) = match value {
            PyValue::List(_) => ("[", "]"),
            PyValue::Slice(_) => ("slice(", ")"),
            _ => ("(", ")"),
        };
        self.push(opening)?;
        if self.open.insert(address) {
            let mut separator = "";
            for child in value.children() {
                self.push(separator)?;
                separator = ", ";
                self.value(&child)?;
            }
            if matches!(value, PyValue::Tuple(items) if items.len() == 1) {
                self.push(",")?;
            }
            self.open.remove(&address);
        } else {
            self.push("...")?;
        }
        self.push(closing)
    }

    // Out of line, so that its locals are not on the stack at every level of nesting.
    #[inline(never)]
    fn scalar(&mut self, value: &PyValue) -> Outcome<()> {
        match value {
            PyValue::None => self.push("None"),
            PyValue::Bool(value) => self.push(if *value { "True" } else { "False" }),
            PyValue::Int(value) => self.push(&value.to_string()),
            PyValue::BigInt(value) if self.limits_digits => self.push(&value.decimal().ok_or_else(|| {
                value_error(format!(
                    "Exceeds the limit ({MAX_DIGITS} digits) for integer string conversion; \
                     use sys.set_int_max_str_digits() to increase the limit"
                ))
            })?),
            PyValue::BigInt(value) => self.push(&value.to_string()),
            PyValue::Float(value) => self.push(&float_repr(*value)),
            PyValue::Str(text) => self.string(text),
            PyValue::Range(range) if range.is_ilist => self.value(&value.to_list(SizeLimit::Running)?),
            PyValue::Range(range) => self.range(range),
            PyValue::Object(object) => self.push(&object.to_string()),
            PyValue::Unbound => self.push("<unbound>"),
            PyValue::Tuple(_) | PyValue::List(_) | PyValue::Slice(_) => self.value(value),
        }
    }

    fn range(&mut self, range: &Range) -> Outcome<()> {
        self.push("range(")?;
        self.scalar(&range.start())?;
        self.push(", ")?;
        self.scalar(&range.stop())?;
        if range.step() != PyValue::Int(1) {
            self.push(", ")?;
            self.scalar(&range.step())?;
        }
        self.push(")")
    }

    fn string(&mut self, text: &str) -> Outcome<()> {
        let quote = if text.contains('\'') && !text.contains('"') { "\"" } else { "'" };
        self.push(quote)?;
        for c in text.chars() {
            match c {
                '\\' => self.push("\\\\"),
                '\n' => self.push("\\n"),
                '\r' => self.push("\\r"),
                '\t' => self.push("\\t"),
                '\'' if quote == "'" => self.push("\\'"),
                _ if is_printable(c) => self.push(c.encode_utf8(&mut [0; 4])),
                _ => self.escape(c),
            }?;
        }
        self.push(quote)
    }

    fn escape(&mut self, c: char) -> Outcome<()> {
        match u32::from(c) {
            code @ ..=0xff => self.push(&format!("\\x{code:02x}")),
            code @ 0x100..=0xffff => self.push(&format!("\\u{code:04x}")),
            code => self.push(&format!("\\U{code:08x}")),
        }
    }
}

fn is_printable(c: char) -> bool {
    if c.is_ascii() {
        return !c.is_ascii_control();
    }
    // Rust escapes the same categories as Python, and combining marks too if they come first.
    String::from_iter([' ', c]).escape_debug().nth(1) == Some(c)
}

fn float_repr(value: f64) -> String {
    if !value.is_finite() {
        return value.to_string().to_lowercase();
    }
    let sign = if value.is_sign_negative() { "-" } else { "" };
    let scientific = shortest_scientific(value.abs());
    let (mantissa, exponent) = scientific.split_once('e').unwrap_or((&scientific, "0"));
    let exponent: i32 = exponent.parse().unwrap_or(0);
    let digits = mantissa.replace('.', "");
    let places = exponent.unsigned_abs() as usize;
    match exponent {
        -4..0 => format!("{sign}0.{}{digits}", "0".repeat(places - 1)),
        0..16 if digits.len() > places + 1 => format!("{sign}{}.{}", &digits[..=places], &digits[places + 1..]),
        0..16 => format!("{sign}{digits:0<width$}.0", width = places + 1),
        _ => format!("{sign}{mantissa}e{exponent:+03}"),
    }
}

/// Of two equally near shortest forms Rust takes the larger, and Python the even one.
fn shortest_scientific(value: f64) -> String {
    let shortest = format!("{value:e}");
    let decimals = shortest.find('e').unwrap_or(0).saturating_sub(2);
    let even = format!("{value:.decimals$e}");
    if even.parse() == Ok(value) { even } else { shortest }
}
