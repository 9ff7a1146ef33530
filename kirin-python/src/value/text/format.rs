//! `format(value, spec)`, which f-strings use.

use num_traits::Signed;

use crate::value::exception::{type_error, value_error};
use crate::value::{Exception, Outcome, PyValue, SizeLimit};

/// Rust formats no more digits than this.
const MAX_PRECISION: usize = 60_000;

/// `[[fill]align][sign][#][0][width][grouping][.precision][kind]`.
#[derive(Default)]
struct Spec {
    fill: Option<char>,
    align: Option<char>,
    sign: Option<char>,
    is_alternate: bool,
    has_zero: bool,
    width: usize,
    grouping: Option<char>,
    precision: Option<usize>,
    kind: Option<char>,
}

/// Takes the next character, if it is one of the ASCII `letters`.
fn take(rest: &mut &str, letters: &str) -> Option<char> {
    let first = rest.chars().next()?;
    if !letters.contains(first) {
        return None;
    }
    *rest = &rest[1..];
    Some(first)
}

fn take_number(rest: &mut &str) -> Option<usize> {
    let digits: String = std::iter::from_fn(|| take(rest, "0123456789")).collect();
    (!digits.is_empty()).then(|| digits.parse().unwrap_or(usize::MAX))
}

fn invalid() -> Exception {
    value_error("Invalid format specifier")
}

fn unsupported(what: &str) -> Exception {
    Exception::new("NotImplementedError", format!("{what} in a format is not supported"))
}

impl Spec {
    fn parse(mut rest: &str) -> Outcome<Self> {
        // Any character can be the fill, so it is one only if an alignment follows.
        let has_fill = rest.chars().nth(1).is_some_and(|second| "<>=^".contains(second));
        let fill = if has_fill { rest.chars().next() } else { None };
        rest = &rest[fill.map_or(0, char::len_utf8)..];
        let rest = &mut rest;
        let align = take(rest, "<>=^");
        let sign = take(rest, "+- ");
        if rest.starts_with('z') {
            return Err(unsupported("`z`"));
        }
        let is_alternate = take(rest, "#").is_some();
        let has_zero = fill.is_none() && take(rest, "0").is_some();
        let width = take_number(rest).unwrap_or(0);
        let grouping = take(rest, ",_");
        let precision = match take(rest, ".") {
            Some(_) => Some(take_number(rest).ok_or_else(invalid)?),
            None => None,
        };
        let kind = take(rest, "bcdeEfFgGnosxX%");
        if !rest.is_empty() {
            return Err(invalid());
        }
        Ok(Self { fill, align, sign, is_alternate, has_zero, width, grouping, precision, kind })
    }

    /// Fills `head` and `body` up to the width. `usual` is the alignment if none is given.
    fn pad(&self, head: &str, body: &str, usual: char) -> String {
        let missing = self.width.saturating_sub(head.len() + body.chars().count());
        let fill = |count| String::from(self.fill.unwrap_or(if self.has_zero { '0' } else { ' ' })).repeat(count);
        match self.align.unwrap_or(usual) {
            '<' => [head, body, &fill(missing)].concat(),
            '>' => [&fill(missing), head, body].concat(),
            '=' => [head, &fill(missing), body].concat(),
            _ => [&fill(missing / 2), head, body, &fill(missing - missing / 2)].concat(),
        }
    }

    /// `digits` stand before the point, in groups of `size`.
    fn number(&self, is_negative: bool, prefix: &str, digits: &str, size: usize, tail: &str) -> String {
        let sign = if is_negative { Some('-') } else { self.sign.filter(|&sign| sign != '-') };
        let head = String::from_iter(sign) + prefix;
        let usual = if self.has_zero { '=' } else { '>' };
        let mark = match self.grouping {
            Some(mark) if !digits.is_empty() => mark,
            _ => return self.pad(&head, &[digits, tail].concat(), usual),
        };
        // Zeros that pad are grouped too.
        let is_filled = self.align.unwrap_or(usual) == '=' && self.fill.map_or(self.has_zero, |fill| fill == '0');
        let least = if is_filled { self.width.saturating_sub(head.len() + tail.len()) } else { 0 };
        let mut left = digits.chars().rev().peekable();
        let mut grouped = Vec::new();
        while left.peek().is_some() || grouped.len() < least {
            if grouped.len() % (size + 1) == size {
                grouped.push(mark);
            }
            grouped.push(left.next().unwrap_or('0'));
        }
        self.pad(&head, &(String::from_iter(grouped.iter().rev()) + tail), usual)
    }

    fn integer(&self, value: &PyValue) -> Outcome<String> {
        let whole = value.require_integer()?;
        let kind = self.kind.unwrap_or('d');
        let radix = match kind {
            'b' => Some(2),
            'o' => Some(8),
            'x' | 'X' => Some(16),
            _ => None,
        };
        if self.precision.is_some() || kind == 's' || (radix.is_some() && self.grouping == Some(',')) {
            return Err(invalid());
        }
        let digits = match radix {
            Some(radix) => whole.magnitude().to_str_radix(radix),
            None => PyValue::from_wide(whole.abs()).repr()?,
        };
        let digits = if kind == 'X' { digits.to_uppercase() } else { digits };
        let prefix = if self.is_alternate && radix.is_some() { format!("0{kind}") } else { String::new() };
        let group_size = if radix.is_some() { 4 } else { 3 };
        Ok(self.number(whole.is_negative(), &prefix, &digits, group_size, ""))
    }

    fn float(&self, value: f64) -> Outcome<String> {
        if self.is_alternate || self.precision > Some(MAX_PRECISION) {
            return Err(unsupported("`#` or so great a precision"));
        }
        let size = value.abs() * if self.kind == Some('%') { 100.0 } else { 1.0 };
        let precision = self.precision.unwrap_or(6);
        let mut text = match self.kind {
            Some('b' | 'd' | 'o' | 's' | 'x' | 'X') => return Err(invalid()),
            _ if !size.is_finite() || (self.kind, self.precision) == (None, None) => PyValue::Float(size).to_string(),
            Some('f' | 'F' | '%') => format!("{size:.precision$}"),
            Some('e' | 'E') => {
                let (mantissa, exponent) = scientific(size, precision);
                format!("{mantissa}e{exponent:+03}")
            }
            _ => self.general(size, precision.max(1)),
        };
        if self.kind == Some('%') {
            text.push('%');
        }
        if self.kind.is_some_and(char::is_uppercase) {
            text = text.to_uppercase();
        }
        let (digits, tail) = text.split_at(text.find(|letter: char| !letter.is_ascii_digit()).unwrap_or(text.len()));
        Ok(self.number(value.is_sign_negative() && !value.is_nan(), "", digits, 3, tail))
    }

    /// The kind `g`, or none: `size` to so many significant `digits`, with an exponent only if it is large or small.
    fn general(&self, size: f64, digits: usize) -> String {
        let (mantissa, exponent) = scientific(size, digits - 1);
        // Without a kind there is always a digit after the point, which counts too.
        let needs_fraction = self.kind.is_none();
        let digits = digits as i64;
        if !(-4..digits - i64::from(needs_fraction)).contains(&exponent) {
            return format!("{}e{exponent:+03}", without_trailing_zeros(mantissa));
        }
        let plain = without_trailing_zeros(format!("{size:.*}", (digits - 1 - exponent) as usize));
        if needs_fraction && !plain.contains('.') { plain + ".0" } else { plain }
    }
}

/// The mantissa of `size`, with so many `places` after the point, and its exponent.
fn scientific(size: f64, places: usize) -> (String, i64) {
    let text = format!("{size:.places$e}");
    let (mantissa, exponent) = text.split_once('e').unwrap_or_default();
    (mantissa.to_owned(), exponent.parse().unwrap_or(0))
}

fn without_trailing_zeros(text: String) -> String {
    if text.contains('.') { text.trim_end_matches('0').trim_end_matches('.').to_owned() } else { text }
}

impl PyValue {
    /// `str(self)`.
    pub(crate) fn to_str(&self, limit: SizeLimit) -> Outcome {
        if let Self::Str(_) = self {
            return Ok(self.clone());
        }
        let text = self.repr()?;
        limit.check_bytes(text.len())?;
        Ok(text[..].into())
    }

    pub(crate) fn format(&self, spec: &PyValue, limit: SizeLimit) -> Outcome {
        let spec = match spec {
            Self::Str(spec) if spec.is_empty() => return self.to_str(limit),
            Self::Str(spec) if self.is_number() || matches!(self, Self::Str(_)) => Spec::parse(spec)?,
            _ => {
                return Err(type_error(format!("unsupported format string passed to {}.__format__", self.type_name())));
            }
        };
        limit.check_bytes(spec.width)?;
        let text = match (self, spec.kind) {
            (Self::Str(text), None | Some('s'))
                if spec.sign.or(spec.grouping).is_none() && !spec.is_alternate && spec.align != Some('=') =>
            {
                spec.pad("", &String::from_iter(text.chars().take(spec.precision.unwrap_or(usize::MAX))), '<')
            }
            (Self::Str(_), _) => return Err(invalid()),
            (_, Some('c' | 'n')) => return Err(unsupported("`c` or `n`")),
            (Self::Float(_), _) | (_, Some('e' | 'E' | 'f' | 'F' | 'g' | 'G' | '%')) => spec.float(self.to_f64()?)?,
            _ => spec.integer(self)?,
        };
        limit.check_bytes(text.len())?;
        Ok(text[..].into())
    }
}
