//! Finds the number at the start of a string, as Ruby's `to_i` and `to_f` do.

/// A string, split after the number that it starts with.
pub struct Scanned<'a> {
    /// Without its underscores. It is empty if the string starts with no number.
    pub number: String,
    pub rest: &'a str,
}

/// Splits off `[sign] digits`.
pub fn leading_integer(text: &str) -> Scanned<'_> {
    let text = without_leading_space(text);
    split_number(text, end_of_digits(text, end_of_sign(text, 0)))
}

/// Splits off `[sign] [digits] [. digits] [e [sign] digits]`.
pub fn leading_real(text: &str) -> Scanned<'_> {
    let text = without_leading_space(text);
    let start = end_of_sign(text, 0);
    let mut end = end_of_digits(text, start);
    // A point or an `e` belongs to the number only if digits follow it.
    if text[end..].starts_with('.') {
        let fraction_end = end_of_digits(text, end + 1);
        if fraction_end > end + 1 {
            end = fraction_end;
        }
    }
    if end > start && text[end..].starts_with(['e', 'E']) {
        let exponent_start = end_of_sign(text, end + 1);
        let exponent_end = end_of_digits(text, exponent_start);
        if exponent_end > exponent_start {
            end = exponent_end;
        }
    }
    split_number(text, end)
}

fn without_leading_space(text: &str) -> &str {
    text.trim_start_matches([' ', '\t', '\n', '\r', '\x0b', '\x0c'])
}

fn end_of_sign(text: &str, start: usize) -> usize {
    start + usize::from(text[start..].starts_with(['+', '-']))
}

/// The end of the digits at `start`, between which single underscores may stand.
fn end_of_digits(text: &str, start: usize) -> usize {
    let bytes = text.as_bytes();
    let is_digit = |at: usize| bytes.get(at).is_some_and(u8::is_ascii_digit);
    let mut end = start;
    while is_digit(end) || (end > start && bytes.get(end) == Some(&b'_') && is_digit(end + 1)) {
        end += 1;
    }
    end
}

fn split_number(text: &str, end: usize) -> Scanned<'_> {
    let has_digits = end > end_of_sign(text, 0);
    let number = if has_digits { text[..end].replace('_', "") } else { String::new() };
    Scanned { number, rest: &text[end..] }
}
