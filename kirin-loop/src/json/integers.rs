//! The integers of a JSON text that serde_json would read as floats: those past 64 bits, and `-0`.
//!
//! Its feature `arbitrary_precision` would keep their digits, but Cargo turns a feature on for the whole program, and
//! that one changes how a user's own types are read.

use std::collections::HashMap;
use std::sync::Arc;

use kirin_core::{Error, Location, Result, Source};

/// Every integer with fewer characters than this fits 64 bits.
const LONG: usize = 20;

/// Finds them, each under its position among all the numbers of the text. One that does not fit 128 bits is an error.
pub(super) fn find(source: &Arc<Source>) -> Result<HashMap<usize, i128>> {
    let text = source.text();
    let bytes = text.as_bytes();
    let mut integers = HashMap::new();
    let mut position = 0;
    let mut offset = 0;
    while let Some(&byte) = bytes.get(offset) {
        match byte {
            b'"' => offset = end_of_string(bytes, offset),
            b'-' | b'0'..=b'9' => {
                let length = bytes[offset..].iter().take_while(|&&next| is_in_number(next)).count();
                let number = &text[offset..offset + length];
                if number == "-0" || (length >= LONG && is_integer(number)) {
                    let Ok(integer) = number.parse() else {
                        return Err(Error::new("this integer does not fit 128 bits").at(Location::new(source, offset)));
                    };
                    integers.insert(position, integer);
                }
                position += 1;
                offset += length;
            }
            _ => offset += 1,
        }
    }
    Ok(integers)
}

fn is_in_number(byte: u8) -> bool {
    matches!(byte, b'0'..=b'9' | b'-' | b'+' | b'.' | b'e' | b'E')
}

fn is_integer(number: &str) -> bool {
    number.strip_prefix('-').unwrap_or(number).bytes().all(|byte| byte.is_ascii_digit())
}

/// The offset after the string that opens at `start`.
fn end_of_string(bytes: &[u8], start: usize) -> usize {
    let mut offset = start + 1;
    while let Some(&byte) = bytes.get(offset) {
        match byte {
            b'"' => break,
            b'\\' => offset += 2,
            _ => offset += 1,
        }
    }
    offset + 1
}
