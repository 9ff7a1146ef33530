//! A map for the names of values and blocks.
//!
//! Programs number their values, so the digits of a name index an array. That takes no hashing, and a large function is
//! read without missing the cache. A name whose place is taken, or is far beyond the others, goes to a hash table. A
//! name of up to eight bytes is its own key, as a number, so finding it reads no text.

use std::fmt;
use std::ops::Range;

use rustc_hash::FxHashMap;

use super::token::NAME_BYTES;

/// For a byte of a name, one more than its value as a digit, which is zero for a letter. Zero for any other byte.
static DIGIT_PLUS_ONE: [u8; 256] = {
    let mut table = [0; 256];
    let mut byte = 0;
    while byte < table.len() {
        table[byte] = if (byte as u8).is_ascii_digit() { byte as u8 - b'0' + 1 } else { NAME_BYTES[byte] as u8 };
        byte += 1;
    }
    table
};

/// The name of a value or a block.
#[derive(Clone, Copy)]
pub(super) struct Name<'a> {
    /// With its sigil.
    pub bytes: &'a [u8],
    /// The last eight bytes after the sigil, of which the very last is lowest.
    packed: u64,
    /// Its digits as one number, which wraps around.
    number: u32,
}

impl<'a> Name<'a> {
    /// The name at the start of `text`, if that is `sigil` and at least one more byte of a name.
    #[inline(always)]
    pub fn scan(text: &'a [u8], sigil: u8) -> Option<Self> {
        if *text.first()? != sigil {
            return None;
        }
        let mut length = 1;
        let mut packed = 0;
        let mut number = 0u32;
        while let Some(&byte) = text.get(length)
            && let weight @ 1.. = DIGIT_PLUS_ONE[usize::from(byte)]
        {
            number = number.wrapping_mul(10).wrapping_add(u32::from(weight) - 1);
            packed = packed << 8 | u64::from(byte);
            length += 1;
        }
        if length > 1 { Some(Self { bytes: &text[..length], packed, number }) } else { None }
    }

    /// Whether `packed` tells it from every other short name. No byte of a name is zero.
    #[inline]
    fn is_short(&self) -> bool {
        self.bytes.len() <= 1 + size_of::<u64>()
    }
}

impl fmt::Display for Name<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.bytes.escape_ascii().fmt(f)
    }
}

impl fmt::Debug for Name<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

/// How far the array may reach beyond twice the number of names, so that its size stays linear in that.
const SPARE_PLACES: usize = 256;

/// A place in the array.
#[derive(Clone, Default)]
struct Place<T> {
    /// Zero while it is free.
    packed: u64,
    value: T,
}

/// All its names have one sigil.
#[derive(Default)]
pub(super) struct NameMap<'a, T> {
    /// Short names, by their numbers.
    numbered: Vec<Place<T>>,
    /// The other short names.
    displaced: FxHashMap<u64, T>,
    /// A range that holds the numbers of all those.
    displaced_numbers: Range<u64>,
    long: FxHashMap<&'a [u8], T>,
    /// How many names were ever added.
    count: usize,
}

impl<'a, T: Clone + Default> NameMap<'a, T> {
    /// Makes room for the names with numbers below `count`.
    pub fn reserve(&mut self, count: usize) {
        self.numbered.reserve(count);
    }

    #[inline(always)]
    pub fn get(&self, name: &Name<'_>) -> Option<&T> {
        if !name.is_short() {
            return self.get_long(name.bytes);
        }
        match self.numbered.get(name.number as usize) {
            Some(place) if place.packed == name.packed => Some(&place.value),
            _ => self.get_displaced(name),
        }
    }

    #[inline(always)]
    fn get_displaced(&self, name: &Name<'_>) -> Option<&T> {
        if self.displaced_numbers.contains(&name.number.into()) { self.find_displaced(name.packed) } else { None }
    }

    #[inline(never)]
    fn find_displaced(&self, packed: u64) -> Option<&T> {
        self.displaced.get(&packed)
    }

    #[inline(never)]
    fn get_long(&self, name: &[u8]) -> Option<&T> {
        self.long.get(name)
    }

    /// Adds `name`, unless it is there already. Tells whether it was added.
    #[inline(always)]
    pub fn insert(&mut self, name: &Name<'a>, value: T) -> bool {
        self.count += 1;
        if name.is_short()
            && !self.displaced_numbers.contains(&name.number.into())
            && let Some(place) = self.numbered.get_mut(name.number as usize)
            && place.packed == 0
        {
            *place = Place { packed: name.packed, value };
            return true;
        }
        self.insert_anywhere(name, value)
    }

    #[inline(never)]
    fn insert_anywhere(&mut self, name: &Name<'a>, value: T) -> bool {
        if self.get(name).is_some() {
            return false;
        }
        if !name.is_short() {
            self.long.insert(name.bytes, value);
            return true;
        }
        let position = name.number as usize;
        if (self.numbered.len()..2 * self.count + SPARE_PLACES).contains(&position) {
            // A few more than are needed, so that the next names need no call.
            self.numbered.resize(position + 32, Place::default());
        }
        match self.numbered.get_mut(position) {
            Some(place) if place.packed == 0 => *place = Place { packed: name.packed, value },
            _ => self.displace(name, value),
        }
        true
    }

    fn displace(&mut self, name: &Name<'a>, value: T) {
        let number = u64::from(name.number);
        let Range { start, end } = self.displaced_numbers;
        self.displaced_numbers = if start == end { number..number + 1 } else { start.min(number)..end.max(number + 1) };
        self.displaced.insert(name.packed, value);
    }

    pub fn remove(&mut self, name: &Name<'_>) {
        if !name.is_short() {
            self.long.remove(name.bytes);
        } else if let Some(place) = self.numbered.get_mut(name.number as usize)
            && place.packed == name.packed
        {
            place.packed = 0;
        } else {
            self.displaced.remove(&name.packed);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_agrees_with_a_plain_map() {
        let stems = ["%", "%0", "%v", "%arg", "%a.long-stem$", "%b.long-stem$"];
        let numbers = (0..40).chain([290, 300, 700, 12_345_678, 4_294_967_295u64, 4_294_967_296]);
        let texts: Vec<String> = numbers.flat_map(|number| stems.map(|stem| format!("{stem}{number}"))).collect();
        let mut map = NameMap::default();
        let mut plain = FxHashMap::default();
        let mut random = 1u64;
        for step in 0..20_000 {
            random = random.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
            let text = &texts[(random >> 33) as usize % texts.len()];
            let name = Name::scan(text.as_bytes(), b'%').unwrap();
            assert_eq!(map.get(&name), plain.get(text), "{text}");
            if random >> 62 == 0 {
                map.remove(&name);
                plain.remove(text);
            } else {
                assert_eq!(map.insert(&name, step), !plain.contains_key(text), "{text}");
                plain.entry(text).or_insert(step);
            }
        }
    }
}
