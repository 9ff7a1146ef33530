//! `format(value, spec)`, which f-strings use.

use num_traits::Signed;

use super::exception::{type_error, value_error};
use super::{Exception, Outcome, PyValue, Room};

/// Rust formats no more digits than this.
const MOST_PRECISE: usize = 60_000;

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

fn take(rest: &mut &str, letters: &str) -> Option<char> {
    rest.chars().next().filter(|&first| letters.contains(first)).inspect(|_| *rest = &rest[1..])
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
        let fill = rest.chars().next().filter(|_| rest.chars().nth(1).is_some_and(|second| "<>=^".contains(second)));
        rest = &rest[fill.map_or(0, char::len_utf8)..];
        let rest = &mut rest;
        let (align, sign) = (take(rest, "<>=^"), take(rest, "+- "));
        if rest.starts_with('z') {
            return Err(unsupported("`z`"));
        }
        let (is_alternate, has_zero) = (take(rest, "#").is_some(), fill.is_none() && take(rest, "0").is_some());
        let (width, grouping) = (take_number(rest).unwrap_or(0), take(rest, ",_"));
        let precision = take(rest, ".").map(|_| take_number(rest).ok_or_else(invalid)).transpose()?;
        let kind = take(rest, "bcdeEfFgGnosxX%");
        rest.is_empty()
            .then_some(Self { fill, align, sign, is_alternate, has_zero, width, grouping, precision, kind })
            .ok_or_else(invalid)
    }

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
    fn number(&self, is_negative: bool, prefix: &str, (digits, size): (&str, usize), tail: &str) -> String {
        let sign = if is_negative { Some('-') } else { self.sign.filter(|&sign| sign != '-') };
        let (head, usual) = (String::from_iter(sign) + prefix, if self.has_zero { '=' } else { '>' });
        let Some(mark) = self.grouping.filter(|_| !digits.is_empty()) else {
            return self.pad(&head, &[digits, tail].concat(), usual);
        };
        // Zeros that pad are grouped too.
        let is_filled = self.align.unwrap_or(usual) == '=' && self.fill.map_or(self.has_zero, |fill| fill == '0');
        let least = if is_filled { self.width.saturating_sub(head.len() + tail.len()) } else { 0 };
        let (mut left, mut grouped) = (digits.chars().rev().peekable(), Vec::new());
        while left.peek().is_some() || grouped.len() < least {
            grouped.extend((grouped.len() % (size + 1) == size).then_some(mark));
            grouped.push(left.next().unwrap_or('0'));
        }
        self.pad(&head, &(String::from_iter(grouped.iter().rev()) + tail), usual)
    }

    fn integer(&self, value: &PyValue) -> Outcome<String> {
        let (whole, kind) = (value.require_integer()?, self.kind.unwrap_or('d'));
        let radix =
            [('b', 2), ('o', 8), ('x', 16), ('X', 16)].into_iter().find(|pair| pair.0 == kind).map(|pair| pair.1);
        if self.precision.is_some() || kind == 's' || (radix.is_some() && self.grouping == Some(',')) {
            return Err(invalid());
        }
        let digits = radix.map_or_else(
            || PyValue::from_wide(whole.abs()).repr(),
            |radix| Ok(whole.magnitude().to_str_radix(radix)),
        )?;
        let digits = if kind == 'X' { digits.to_uppercase() } else { digits };
        let prefix = if self.is_alternate && radix.is_some() { format!("0{kind}") } else { String::new() };
        Ok(self.number(whole.is_negative(), &prefix, (&digits, if radix.is_some() { 4 } else { 3 }), ""))
    }

    fn float(&self, value: f64) -> Outcome<String> {
        if self.is_alternate || self.precision > Some(MOST_PRECISE) {
            return Err(unsupported("`#` or so great a precision"));
        }
        let (size, precision) =
            (value.abs() * if self.kind == Some('%') { 100.0 } else { 1.0 }, self.precision.unwrap_or(6));
        let scientific = |places: usize| {
            let text = format!("{size:.places$e}");
            text.split_once('e')
                .map(|(mantissa, power)| (mantissa.to_owned(), power.parse::<i64>().unwrap_or(0)))
                .unwrap_or_default()
        };
        let trimmed = |text: String| {
            if text.contains('.') { text.trim_end_matches('0').trim_end_matches('.').to_owned() } else { text }
        };
        let mut text = match self.kind {
            Some('b' | 'd' | 'o' | 's' | 'x' | 'X') => return Err(invalid()),
            _ if !size.is_finite() || (self.kind, self.precision) == (None, None) => PyValue::Float(size).to_string(),
            Some('f' | 'F' | '%') => format!("{size:.precision$}"),
            Some('e' | 'E') => Some(scientific(precision))
                .map(|(mantissa, power)| format!("{mantissa}e{power:+03}"))
                .unwrap_or_default(),
            kind => match (scientific(precision.max(1) - 1), precision.max(1) as i64) {
                ((_, power), digits) if (-4..digits - i64::from(kind.is_none())).contains(&power) => {
                    let plain = trimmed(format!("{size:.*}", (digits - 1 - power) as usize));
                    if kind.is_none() && !plain.contains('.') { plain + ".0" } else { plain }
                }
                ((mantissa, power), _) => format!("{}e{power:+03}", trimmed(mantissa)),
            },
        };
        text.extend(self.kind.filter(|&kind| kind == '%'));
        text = if self.kind.is_some_and(char::is_uppercase) { text.to_uppercase() } else { text };
        let (digits, tail) = text.split_at(text.find(|letter: char| !letter.is_ascii_digit()).unwrap_or(text.len()));
        Ok(self.number(value.is_sign_negative() && !value.is_nan(), "", (digits, 3), tail))
    }
}

impl PyValue {
    /// `str(self)`.
    pub(crate) fn to_str(&self, room: Room) -> Outcome {
        if let Self::Str(_) = self {
            return Ok(self.clone());
        }
        self.repr().and_then(|text| room.check_bytes(text.len()).map(|()| text[..].into()))
    }

    pub(crate) fn format(&self, spec: &PyValue, room: Room) -> Outcome {
        let spec = match spec {
            Self::Str(spec) if spec.is_empty() => return self.to_str(room),
            Self::Str(spec) if self.is_number() || matches!(self, Self::Str(_)) => Spec::parse(spec)?,
            _ => {
                return Err(type_error(format!("unsupported format string passed to {}.__format__", self.type_name())));
            }
        };
        room.check_bytes(spec.width)?;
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
        room.check_bytes(text.len()).map(|()| text[..].into())
    }
}
