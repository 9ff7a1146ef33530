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
    let mut table = [false; 256];
    let mut at = 0;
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

pub(super) const NAME_BYTES: [bool; 256] = alphanumeric_or(b"_$.-");

/// Whether `byte` can be part of the name after `%`, `^`, `#` or `!`.
#[inline]
pub(in crate::text) fn is_name_byte(byte: u8) -> bool {
    static TABLE: [bool; 256] = NAME_BYTES;
    TABLE[usize::from(byte)]
}

/// The end of the run of `bytes` that pass `test`, from `start`.
#[inline]
pub(super) fn run_end(bytes: &[u8], start: usize, test: impl Fn(u8) -> bool) -> usize {
    let mut end = start;
    while end < bytes.len() && test(bytes[end]) {
        end += 1;
    }
    end
}

/// How many spaces `text` starts with, up to eight. Where fewer bytes are left, it counts none.
#[inline]
pub(super) fn leading_spaces(text: &[u8]) -> usize {
    let Some(&window) = text.first_chunk() else { return 0 };
    let others = u64::from_le_bytes(window) ^ u64::from_le_bytes([b' '; 8]);
    others.trailing_zeros() as usize / 8
}

/// Whether `byte` can only be the start of a token, and not of a space or a comment.
#[inline]
pub(super) fn is_token_start(byte: u8) -> bool {
    static TABLE: [bool; 256] = {
        let mut table = [false; 256];
        let mut byte = b' ' as usize + 1;
        while byte < table.len() {
            table[byte] = byte != b'/' as usize;
            byte += 1;
        }
        table
    };
    TABLE[usize::from(byte)]
}

/// The bytes of `window` before its first space or control character, as a little-endian number. `None` if it
/// has neither.
#[inline]
pub(super) fn packed_token(window: [u8; 16]) -> Option<u128> {
    const ONES: u128 = u128::MAX / 0xff;
    let bytes = u128::from_le_bytes(window);
    // Subtracting sets the top bit of each byte that is too small. A borrow disturbs only the bytes after the first
    // of those.
    let gaps = bytes.wrapping_sub(ONES * (b' ' as u128 + 1)) & !bytes & (ONES << 7);
    if gaps == 0 {
        return None;
    }
    let through_first_gap = gaps ^ (gaps - 1);
    Some(bytes & (through_first_gap >> 8))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_packed_token_ends_at_the_first_gap() {
        for filler in [b'!', b'a', 0x7f, 0x80, 0xa0, 0xff] {
            assert_eq!(packed_token([filler; 16]), None);
            for length in 0..16 {
                for gap in 0..=b' ' {
                    let mut window = [filler; 16];
                    window[length] = gap;
                    let mut expected = [0; 16];
                    expected[..length].fill(filler);
                    assert_eq!(packed_token(window), Some(u128::from_le_bytes(expected)));
                }
            }
        }
    }
}
