//! Places in the text, and the bytes that names are made of.

/// A place in the text, kept for a later error.
#[derive(Clone, Copy, Debug)]
pub struct Mark(pub(in crate::text) usize);

#[inline]
pub(in crate::text) fn is_word_start(byte: u8) -> bool {
    byte.is_ascii_alphabetic() || byte == b'_'
}

#[inline]
pub(in crate::text) fn is_word_byte(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'$' | b'.')
}

/// Whether `byte` can be part of the name after `%`, `^`, `#` or `!`.
#[inline]
pub(in crate::text) fn is_name_byte(byte: u8) -> bool {
    is_word_byte(byte) || byte == b'-'
}
