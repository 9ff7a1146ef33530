//! Reads types.

use super::parser::Parser;
use crate::types::{Compound, Shape};
use crate::{Attr, Dim, FloatFormat, Result, Signedness, Type, limits};

/// The float types that have no arithmetic here, with their widths.
const OTHER_FLOATS: [(&str, u32); 12] = [
    ("tf32", 19),
    ("f4E2M1FN", 4),
    ("f6E2M3FN", 6),
    ("f6E3M2FN", 6),
    ("f8E3M4", 8),
    ("f8E4M3", 8),
    ("f8E4M3B11FNUZ", 8),
    ("f8E4M3FN", 8),
    ("f8E4M3FNUZ", 8),
    ("f8E5M2", 8),
    ("f8E5M2FNUZ", 8),
    ("f8E8M0FNU", 8),
];

fn opaque(text: String) -> Type {
    Type::compound(Compound::Opaque(text))
}

impl Parser<'_> {
    /// Reads a type.
    #[inline]
    pub fn ty(&mut self) -> Result<Type> {
        let start = self.mark();
        let word = self.peek_word().unwrap_or_default();
        let (signedness, digits) = match word.as_bytes() {
            [b'i', digits @ ..] => (Signedness::Signless, digits),
            [b's', b'i', digits @ ..] => (Signedness::Signed, digits),
            [b'u', b'i', digits @ ..] => (Signedness::Unsigned, digits),
            _ => return self.other_type(word),
        };
        if digits.is_empty() || !digits.iter().all(u8::is_ascii_digit) {
            return self.other_type(word);
        }
        let width = digits.iter().fold(0u32, |sum, digit| sum.saturating_mul(10).saturating_add((digit - b'0').into()));
        if width > limits::INTEGER_WIDTH {
            return Err(self.error_at(start, format!("an integer can have at most {} bits", limits::INTEGER_WIDTH)));
        }
        self.seek(self.at + word.len());
        Ok(Type::integer(width, signedness))
    }

    /// Reads one or more types with commas between them.
    pub fn types(&mut self) -> Result<Vec<Type>> {
        self.separated(Self::ty)
    }

    /// Reads what follows an arrow: one type, or any number in parentheses.
    pub fn result_types(&mut self) -> Result<Vec<Type>> {
        if self.peek("(") { self.list("(", ")", Self::ty) } else { Ok(vec![self.ty()?]) }
    }

    /// Reads `(inputs) -> results`, and gives the two lists.
    pub fn signature(&mut self) -> Result<(Vec<Type>, Vec<Type>)> {
        if self.peek("!") {
            let (start, ty) = (self.mark(), self.ty()?);
            let function = ty.as_function().ok_or_else(|| self.error_at(start, "expected `(inputs) -> results`"))?;
            return Ok((function.inputs.clone(), function.results.clone()));
        }
        let inputs = self.list("(", ")", Self::ty)?;
        self.expect("->")?;
        Ok((inputs, self.result_types()?))
    }

    fn other_type(&mut self, word: &str) -> Result<Type> {
        if self.eat("index") {
            return Ok(Type::INDEX);
        }
        if let Some(&format) = FloatFormat::ALL.iter().find(|format| self.eat(format.name())) {
            return Ok(format.into());
        }
        if let Some(&(name, width)) = OTHER_FLOATS.iter().find(|(name, _)| self.eat(name)) {
            return Ok(Type::compound(Compound::OtherFloat(name, width)));
        }
        let mut entries = self.group.dialects().filter(|_| word == "memref").flat_map(|dialect| dialect.types);
        if let Some(ty) =
            self.claimed(entries.find(|entry| entry.is_keyword && entry.name == word).map(|entry| entry.parse))
        {
            return Ok(ty);
        }
        match word {
            "none" => Ok(opaque(self.word()?.into())),
            "vector" | "tensor" | "memref" => self.hiding_symbols(|parser| parser.nested(Self::shaped_type)),
            "tuple" | "complex" => {
                let (start, name, members) = (self.mark(), self.word()?, self.list("<", ">", Self::ty)?);
                match &members[..] {
                    _ if name == "tuple" => {}
                    [element] => self.warn_of_element(start, name, element),
                    _ => self.warn(start, "MLIR rejects a complex of other than one type"),
                }
                let members: Vec<String> = members.iter().map(Type::to_string).collect();
                Ok(opaque(format!("{name}<{}>", members.join(", "))))
            }
            _ if self.peek("(") => self.signature().map(|(inputs, results)| Type::function(inputs, results)),
            _ if self.peek("!") => self.hiding_symbols(|parser| parser.nested(Self::dialect_type)),
            _ => Err(self.expected("a type")),
        }
    }

    fn dialect_type(&mut self) -> Result<Type> {
        let start = self.mark();
        let (name, has_body) = self.symbol_head(b'!')?;
        let entries = self
            .group
            .dialects()
            .flat_map(|dialect| dialect.types)
            .filter(|entry| !entry.is_keyword)
            .map(|entry| (entry.name, entry.parse));
        if let Some(ty) = self.declared_symbol(name, has_body, entries)? {
            return Ok(ty);
        }
        if has_body || name.contains('.') {
            return self.unknown_symbol(name, start, has_body).map(opaque);
        }
        match self.alias(name, start)? {
            Attr::Type(ty) => Ok(ty),
            _ => Err(self.error_at(start, format!("`{name}` is not a type"))),
        }
    }

    fn shaped_type(&mut self) -> Result<Type> {
        let start = self.mark();
        let name = self.word()?;
        let is_vector = name == "vector";
        let (dims, element, mut attributes) = self.shaped_parameters(name)?;
        if name != "memref" {
            return Ok(Type::shaped(Shape { is_vector, dims, encoding: attributes.pop() }, element));
        }
        self.warn_of_layout_rank(start, &attributes, dims.as_ref().map(Vec::len));
        let mut text = format!("memref<{}{element}", Shape { is_vector, dims, encoding: None });
        for attribute in attributes {
            text += &format!(", {attribute}");
        }
        Ok(opaque(text + ">"))
    }

    /// Reads the `<..>` of a `memref`, and gives its sizes, its element, and the layout and memory space that it has.
    /// It warns of an element or a memory space that MLIR rejects.
    pub fn memref_parameters(&mut self) -> Result<(Option<Vec<Dim>>, Type, Vec<Attr>)> {
        self.shaped_parameters("memref")
    }

    fn shaped_parameters(&mut self, name: &str) -> Result<(Option<Vec<Dim>>, Type, Vec<Attr>)> {
        let is_vector = name == "vector";
        self.expect("<")?;
        let dims = if is_vector { Some(self.dims(true)?) } else { self.shape()? };
        let (element_start, element) = (self.mark(), self.ty()?);
        let is_lane = match (element.as_opaque(), name) {
            (Some(text), "vector") => text.starts_with('!'),
            (_, "vector") => !element.is_shaped() && !element.is_memref(),
            _ => !element.is_shaped() || element.is_vector(),
        };
        if !is_lane || element.as_function().is_some() {
            return Err(self.error_at(element_start, format!("a {name} cannot hold `{element}`")));
        }
        self.warn_of_element(element_start, name, &element);
        let most_attributes = if name == "memref" { 2 } else { usize::from(!is_vector) };
        let mut attributes = Vec::new();
        while attributes.len() < most_attributes && self.eat(",") {
            let start = self.mark();
            let attribute = self.attr()?;
            if name == "memref" {
                self.warn_of_memory_space(start, &attribute);
            } else if dims.is_none() {
                self.warn(start, "MLIR rejects an encoding on an unranked tensor");
            }
            attributes.push(attribute);
        }
        self.expect(">")?;
        Ok((dims, element, attributes))
    }

    /// Reads the sizes that stand before the element of a tensor, such as `4x?x`. `None` is for `*x`.
    pub fn shape(&mut self) -> Result<Option<Vec<Dim>>> {
        if self.eat("*") { self.times().map(|()| None) } else { self.dims(false).map(Some) }
    }

    fn dims(&mut self, is_vector: bool) -> Result<Vec<Dim>> {
        let mut dims = Vec::new();
        loop {
            let start = self.mark();
            let dim = match self.byte(0) {
                b'0'..=b'9' => Dim::Fixed(self.size()?),
                b'[' if is_vector && self.eat("[") => {
                    let size = self.size()?;
                    self.expect("]").map(|()| Dim::Scalable(size))?
                }
                b'?' if !is_vector && self.eat("?") => Dim::Dynamic,
                _ => return Ok(dims),
            };
            if is_vector && matches!(dim, Dim::Fixed(0) | Dim::Scalable(0)) {
                return Err(self.error_at(start, "a vector's sizes must be positive"));
            }
            self.times()?;
            dims.push(dim);
        }
    }

    fn size(&mut self) -> Result<u64> {
        let (start, digits) = (self.mark(), self.take(self.run_end(self.at, |byte| byte.is_ascii_digit())));
        digits.parse::<i64>().map(|size| size as u64).map_err(|_| self.error_at(start, "expected a size below 2^63"))
    }

    /// Reads the `x` after a dimension, which touches what follows.
    fn times(&mut self) -> Result<()> {
        if self.byte(0) != b'x' {
            return Err(self.expected("`x`"));
        }
        self.seek(self.at + 1);
        Ok(())
    }
}
