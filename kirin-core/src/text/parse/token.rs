//! Places in the text, and the bytes that names are made of.

/// A place in the text, kept for a later error.
#[derive(Clone, Copy, Debug)]
pub struct Mark(pub(in crate::text) usize);

#[inline]
pub(in crate::text) fn is_word_start(byte: u8) -> bool {
    byte.is_ascii_alphabetic() || byte == b'_'
}

/// A table of the letters, the digits and `others`.
const fn alphanumeric_or(others: &[u8]) -> [bool; 256] {
    let (mut table, mut at) = ([false; 256], 0);
    while at < table.len() {
        table[at] |= (at as u8).is_ascii_alphanumeric();
        if at < others.len() {
            table[others[at] as usize] = true;
        }
        at += 1;
    }
    table
}

#[inline]
pub(in crate::text) fn is_word_byte(byte: u8) -> bool {
    static TABLE: [bool; 256] = alphanumeric_or(b"_$.");
    TABLE[usize::from(byte)]
}

/// Whether `byte` can be part of the name after `%`, `^`, `#` or `!`.
#[inline]
pub(in crate::text) fn is_name_byte(byte: u8) -> bool {
    static TABLE: [bool; 256] = alphanumeric_or(b"_$.-");
    TABLE[usize::from(byte)]
}
