//! The buffer that text is written to.
//!
//! Most of what is written is a few bytes long, and a call to copy those costs more than all else. So a short piece is
//! copied as a block of fixed size, of which the excess is then cut off.

use std::fmt;

/// For each number below 1,000: its three digits, and how many of those are leading zeros.
static DIGITS: [[u8; 4]; 1000] = {
    let mut table = [[0; 4]; 1000];
    let mut number = 0;
    while number < table.len() {
        let zeros = (number < 100) as u8 + (number < 10) as u8;
        table[number] = [digit(number / 100), digit(number / 10), digit(number), zeros];
        number += 1;
    }
    table
};

/// The last digit of `number`.
const fn digit(number: usize) -> u8 {
    b'0' + (number % 10) as u8
}

/// Up to seven bytes of ASCII in a machine word, with their count in its top byte. It is written in one step.
#[derive(Clone, Copy)]
pub(super) struct Word(u64);

impl Word {
    const MOST: usize = 7;

    /// `text`, if it is short enough.
    #[inline]
    pub const fn new(text: &str) -> Option<Self> {
        if text.len() > Self::MOST || !text.is_ascii() {
            return None;
        }
        let mut bytes = [0; 8];
        let mut at = 0;
        while at < text.len() {
            bytes[at] = text.as_bytes()[at];
            at += 1;
        }
        bytes[Self::MOST] = text.len() as u8;
        Some(Self(u64::from_le_bytes(bytes)))
    }

    /// A word that is not written, but carries `number` to whoever finds it empty.
    #[inline]
    pub const fn empty(number: u32) -> Self {
        Self(number as u64)
    }

    /// What [`Word::empty`] was given.
    pub fn carried(self) -> u32 {
        self.0 as u32
    }

    #[inline(always)]
    pub fn len(self) -> usize {
        (self.0 >> 56) as usize
    }

    /// This text and then `number` in decimal, if that is short enough.
    #[inline(always)]
    pub fn and_number(self, number: u32) -> Option<Self> {
        let number = number as usize;
        match DIGITS.get(number) {
            Some(&digits) => self.and_digits(digits, digits[3]),
            None => {
                let &thousands = DIGITS.get(number / 1000)?;
                self.and_digits(thousands, thousands[3])?.and_digits(DIGITS[number % 1000], 0)
            }
        }
    }

    /// Adds an entry of [`DIGITS`], without so many leading `zeros`.
    #[inline(always)]
    fn and_digits(self, entry: [u8; 4], zeros: u8) -> Option<Self> {
        let count = 3 - usize::from(zeros);
        if self.len() + count > Self::MOST {
            return None;
        }
        let digits = u64::from(u32::from_le_bytes(entry) & 0xff_ffff) >> (8 * zeros);
        Some(Self(self.0 + (digits << (8 * self.len())) + ((count as u64) << 56)))
    }
}

/// Text as bytes. Only whole characters are added or cut off, so it is always UTF-8.
#[derive(Default)]
pub(super) struct Output(Vec<u8>);

impl Output {
    #[inline]
    pub fn len(&self) -> usize {
        self.0.len()
    }

    /// Goes back to a `length` that it had before.
    #[inline]
    pub fn truncate(&mut self, length: usize) {
        self.0.truncate(length);
    }

    /// What was written since it had the length `start`.
    pub fn since(&self, start: usize) -> &str {
        std::str::from_utf8(&self.0[start..]).expect("only whole characters are written")
    }

    pub fn into_string(self) -> String {
        String::from_utf8(self.0).expect("only whole characters are written")
    }

    #[inline(always)]
    pub fn push_str(&mut self, text: &str) {
        match text.as_bytes() {
            &[only] => self.0.push(only),
            bytes => self.0.extend_from_slice(bytes),
        }
    }

    /// Adds bytes that are all ASCII.
    #[inline]
    pub fn push_ascii(&mut self, bytes: &[u8]) {
        debug_assert!(bytes.is_ascii());
        self.0.extend_from_slice(bytes);
    }

    /// Adds the text that is the first `length` bytes of `block`.
    #[inline(always)]
    pub fn push_start_of<const N: usize>(&mut self, block: &[u8; N], length: usize) {
        debug_assert!(std::str::from_utf8(&block[..length]).is_ok());
        let end = self.0.len() + length;
        self.0.extend_from_slice(block);
        self.0.truncate(end);
    }

    /// Adds `word`, after a space if one `is_due`.
    #[inline(always)]
    pub fn push_word(&mut self, word: Word, is_due: bool) {
        let bytes = if is_due { word.0 << 8 | u64::from(b' ') } else { word.0 };
        self.push_start_of(&bytes.to_le_bytes(), word.len() + usize::from(is_due));
    }

    /// Adds a number in decimal.
    #[inline(always)]
    pub fn push_number(&mut self, number: u64) {
        if number < 1000 {
            let entry = DIGITS[number as usize];
            let zeros = entry[3];
            let digits = u32::from_le_bytes(entry) >> (8 * zeros);
            self.push_start_of(&digits.to_le_bytes(), 3 - usize::from(zeros));
        } else {
            self.push_large_number(number);
        }
    }

    #[inline(never)]
    fn push_large_number(&mut self, number: u64) {
        self.push_number(number / 1000);
        self.push_start_of(&DIGITS[(number % 1000) as usize], 3);
    }

    /// Starts a line with `indent` levels of two spaces.
    #[inline]
    pub fn push_line(&mut self, indent: usize) {
        const LINE: &[u8; 16] = b"\n               ";
        let length = 1 + 2 * indent;
        if length <= LINE.len() {
            self.push_start_of(LINE, length);
        } else {
            self.push_deep_line(length);
        }
    }

    #[inline(never)]
    fn push_deep_line(&mut self, length: usize) {
        let end = self.0.len() + length;
        self.0.push(b'\n');
        self.0.resize(end, b' ');
    }
}

impl fmt::Write for Output {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        self.push_str(text);
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_are_written_as_the_standard_library_writes_them() {
        let around_powers = (1..20).flat_map(|exponent| 10u64.pow(exponent) - 2..10u64.pow(exponent) + 2);
        for number in (0..12_000).chain(around_powers).chain([1_000_001_020, u64::MAX]) {
            let mut out = Output::default();
            out.push_str("é");
            out.push_number(number);
            assert_eq!(out.into_string(), format!("é{number}"));
        }
    }

    #[test]
    fn a_word_holds_a_number_while_it_has_room() {
        for prefix in ["%", "%arg"] {
            for number in (0..12_000).chain([99_999, 100_000, 999_999, 1_000_000, u32::MAX]) {
                let text = format!("{prefix}{number}");
                let word = Word::new(prefix).unwrap().and_number(number);
                assert_eq!(word.is_some(), text.len() <= Word::MOST, "{text}");
                let Some(word) = word else { continue };
                let mut out = Output::default();
                out.push_word(word, false);
                out.push_word(word, true);
                assert_eq!(out.into_string(), format!("{text} {text}"));
            }
        }
    }

    #[test]
    fn lines_are_indented_at_any_depth() {
        for indent in 0..20 {
            let mut out = Output::default();
            out.push_line(indent);
            assert_eq!(out.into_string(), format!("\n{}", "  ".repeat(indent)));
        }
    }
}
