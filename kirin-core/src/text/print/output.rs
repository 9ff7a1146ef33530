//! The buffer that text is written to.
//!
//! Most of what is written is a few bytes long, and a call to copy those costs more than all else. So a short piece is copied as a
//! block of fixed size, of which the excess is then cut off.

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
    fn lines_are_indented_at_any_depth() {
        for indent in 0..20 {
            let mut out = Output::default();
            out.push_line(indent);
            assert_eq!(out.into_string(), format!("\n{}", "  ".repeat(indent)));
        }
    }
}
