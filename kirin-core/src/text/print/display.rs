//! The text of types, attributes and constants.

use std::fmt::{self, Display, Formatter, Write};

use crate::text::parse::token::{is_word_byte, is_word_start};
use crate::types::{Compound, Shape};
use crate::{Attr, Constant, Datum, Dictionary, Dim, Signedness, Symbol, Text, Type};

fn write_list<T: Display>(
    f: &mut Formatter<'_>,
    open: &str,
    items: impl IntoIterator<Item = T>,
    close: &str,
) -> fmt::Result {
    f.write_str(open)?;
    for (index, item) in items.into_iter().enumerate() {
        if index > 0 {
            f.write_str(", ")?;
        }
        write!(f, "{item}")?;
    }
    f.write_str(close)
}

/// The dimensions, each with the `x` after it.
impl Display for Shape {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let Some(dims) = &self.dims else { return f.write_str("*x") };
        for dim in dims {
            match dim {
                Dim::Fixed(size) => write!(f, "{size}x")?,
                Dim::Scalable(size) => write!(f, "[{size}]x")?,
                Dim::Dynamic => f.write_str("?x")?,
            }
        }
        Ok(())
    }
}

impl Display for Type {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        if let Some(compound) = self.as_compound() {
            return compound.fmt(f);
        }
        if let Some(format) = self.float_format() {
            return f.write_str(format.name());
        }
        let prefix = match self.signedness() {
            Some(Signedness::Signless) => "i",
            Some(Signedness::Signed) => "si",
            Some(Signedness::Unsigned) => "ui",
            None => return f.write_str("index"),
        };
        f.write_str(prefix)?;
        f.write_str(itoa::Buffer::new().format(self.int_width().unwrap_or_default()))
    }
}

impl Display for Compound {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Self::OtherFloat(name, _) => f.write_str(name),
            Self::Opaque(text) => f.write_str(text),
            Self::Custom(crate::types::Custom { text: Some(text), .. }) => f.write_str(text),
            Self::Custom(custom) => custom.object.fmt(f),
            Self::Shaped(shape, element) => {
                write!(f, "{}<{shape}{element}", if shape.is_vector { "vector" } else { "tensor" })?;
                if let Some(encoding) = &shape.encoding {
                    write!(f, ", {encoding}")?;
                }
                f.write_str(">")
            }
            Self::Function(function) => {
                write_list(f, "(", function.inputs(), ") -> ")?;
                match function.results() {
                    [only] if only.as_function().is_none() => only.fmt(f),
                    results => write_list(f, "(", results, ")"),
                }
            }
        }
    }
}

/// Whether `byte` is written in a string as it is.
#[inline]
pub(super) fn is_plain_in_string(byte: u8) -> bool {
    static TABLE: [bool; 256] = {
        let mut table = [false; 256];
        let mut byte = b' ';
        while byte <= b'~' {
            table[byte as usize] = byte != b'"' && byte != b'\\';
            byte += 1;
        }
        table
    };
    TABLE[usize::from(byte)]
}

impl Display for Text {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        f.write_char('"')?;
        for &byte in self.as_bytes() {
            match byte {
                _ if is_plain_in_string(byte) => f.write_char(byte.into())?,
                b'\\' => f.write_str("\\\\")?,
                _ => write!(f, "\\{byte:02X}")?,
            }
        }
        f.write_char('"')
    }
}

/// Whether `name` can be written without quotes.
#[inline]
pub(super) fn is_bare_word(name: &[u8]) -> bool {
    name.first().is_some_and(|&first| is_word_start(first)) && name.iter().all(|&byte| is_word_byte(byte))
}

/// A name, in quotes only if it is no bare word.
pub(super) struct Name<'a>(pub &'a Text);

impl Display for Name<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        if is_bare_word(self.0.as_bytes()) { f.write_str(&self.0.to_str_lossy()) } else { self.0.fmt(f) }
    }
}

impl Display for Symbol {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        write!(f, "@{}", Name(self.root()))?;
        for name in self.nested() {
            write!(f, "::@{}", Name(name))?;
        }
        Ok(())
    }
}

pub(super) struct Entries<'a>(pub &'a [(Text, Attr)]);

impl Display for Entries<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let entries = self.0.iter().map(|(name, value)| {
            fmt::from_fn(move |f| match value {
                Attr::Unit => Name(name).fmt(f),
                _ => write!(f, "{} = {value}", Name(name)),
            })
        });
        write_list(f, "{", entries, "}")
    }
}

impl Display for Dictionary {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        Entries(self.entries()).fmt(f)
    }
}

impl Display for Attr {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Self::Unit => f.write_str("unit"),
            Self::Constant(constant) => constant.fmt(f),
            Self::Text(text) => text.fmt(f),
            Self::Symbol(symbol) => symbol.fmt(f),
            Self::Type(ty) => ty.fmt(f),
            Self::Array(items) => write_list(f, "[", items.iter(), "]"),
            Self::Integers(width, numbers) if numbers.is_empty() => write!(f, "array<i{width}>"),
            Self::Integers(width, numbers) => write_list(f, &format!("array<i{width}: "), numbers.iter(), ">"),
            Self::Dictionary(dictionary) => dictionary.fmt(f),
            Self::Custom(object) => object.fmt(f),
            Self::Opaque(text) => f.write_str(text),
        }
    }
}

impl Datum {
    /// The value as a literal of type `ty`, without the type: `-1`, `true`, `poison`, `[1, 2]`.
    pub fn display<'a>(&'a self, ty: &'a Type) -> impl Display + 'a {
        fmt::from_fn(move |f| match ty.hooks().and_then(|hooks| (hooks.literal)(ty, self)) {
            Some(literal) => literal.fmt(f),
            None => write_lanes(f, self.lanes(), self.shape().unwrap_or_default(), ty.element().storage()),
        })
    }
}

/// Without its type an integer is shown as signed, and one of a single bit as `true` or `false`.
impl Display for Datum {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let width = self.lanes().iter().find_map(Datum::as_int).map_or(0, |int| int.width());
        write_lanes(f, self.lanes(), self.shape().unwrap_or_default(), &Type::int(width))
    }
}

fn write_lanes(f: &mut Formatter<'_>, lanes: &[Datum], shape: &[u64], element: &Type) -> fmt::Result {
    if let Some((&size, inner)) = shape.split_first() {
        let rows = lanes.chunks(lanes.len().checked_div(size as usize).unwrap_or_default().max(1));
        return write_list(f, "[", rows.map(|row| fmt::from_fn(move |f| write_lanes(f, row, inner, element))), "]");
    }
    for lane in lanes {
        write_lane(f, lane, element)?;
    }
    Ok(())
}

fn write_lane(f: &mut Formatter<'_>, lane: &Datum, element: &Type) -> fmt::Result {
    match lane {
        Datum::Poison => f.write_str("poison"),
        Datum::Int(int) if element.signedness() == Some(Signedness::Unsigned) => f.write_str(&int.to_unsigned_string()),
        Datum::Int(int) if *element == Type::I1 => int.is_one().fmt(f),
        Datum::Int(int) => int.fmt(f),
        Datum::Float(float) => float.fmt(f),
        Datum::Lanes(_) => lane.display(element).fmt(f),
        Datum::Object(object) => object.fmt(f),
    }
}

impl Display for Constant {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let ty = self.ty();
        let datum = self.datum();
        match datum {
            Datum::Int(_) if *ty == Type::I1 => datum.display(ty).fmt(f),
            Datum::Poison | Datum::Object(_) => write!(f, "{} : {ty}", datum.display(ty)),
            _ if datum.lanes().is_empty() => write!(f, "dense<> : {ty}"),
            _ if ty.is_shaped() => write!(f, "dense<{}> : {ty}", datum.display(ty)),
            _ => write!(f, "{} : {ty}", datum.display(ty)),
        }
    }
}

macro_rules! debug_as_display {
    ($($ty:ty),*) => {$(
        impl fmt::Debug for $ty {
            fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
                Display::fmt(self, f)
            }
        }
    )*};
}

debug_as_display!(Attr, Constant, Dictionary, Symbol, Text, Type);
