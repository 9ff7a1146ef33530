//! Reads types.

use super::parser::Parser;
use super::token::is_word_byte;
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

/// What stands between the `<` and `>` of a vector, a tensor or a memref.
struct Parameters {
    /// `None` if it is unranked.
    dims: Option<Vec<Dim>>,
    element: Type,
    attributes: Vec<Attr>,
}

/// Which dimensions a shape may have beside fixed ones.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Dims {
    /// Those of a vector.
    Scalable,
    /// Those of a tensor or a memref.
    Dynamic,
}

fn opaque(text: String) -> Type {
    Type::compound(Compound::Opaque(text))
}

/// Whether `word` is `iN`, `siN` or `uiN`, of any width.
fn is_integer_type_name(word: &str) -> bool {
    let stem = word.trim_end_matches(|letter: char| letter.is_ascii_digit());
    stem.len() < word.len() && matches!(stem, "i" | "si" | "ui")
}

impl Parser<'_> {
    /// Reads a type.
    #[inline]
    pub fn ty(&mut self) -> Result<Type> {
        match self.eat_integer_type("i", Signedness::Signless) {
            Some(ty) => Ok(ty),
            None => self.other_type(),
        }
    }

    /// Reads `prefix` and a width, if they are the next word, and the width is allowed.
    #[inline(always)]
    pub(super) fn eat_integer_type(&mut self, prefix: &str, signedness: Signedness) -> Option<Type> {
        let rest = self.rest().strip_prefix(prefix.as_bytes())?;
        let mut length = 0;
        let mut width = 0;
        while let Some(digit @ b'0'..=b'9') = rest.get(length) {
            width = width * 10 + u32::from(digit - b'0');
            if width > limits::INTEGER_WIDTH {
                return None;
            }
            length += 1;
        }
        if length == 0 || rest.get(length).is_some_and(|&next| is_word_byte(next)) {
            return None;
        }
        self.seek(self.at + prefix.len() + length);
        Some(Type::integer(width, signedness))
    }

    /// Reads one or more types with commas between them.
    pub fn types(&mut self) -> Result<Vec<Type>> {
        let mut types = Vec::new();
        self.read_types(&mut types)?;
        Ok(types)
    }

    pub(super) fn read_types(&mut self, types: &mut Vec<Type>) -> Result<()> {
        self.each_separated(|parser| {
            types.push(parser.ty()?);
            Ok(())
        })
    }

    /// Reads any number of types in parentheses.
    #[inline]
    fn read_type_list(&mut self, types: &mut Vec<Type>) -> Result<()> {
        self.each_in_list("(", ")", |parser| {
            types.push(parser.ty()?);
            Ok(())
        })
    }

    /// Reads what follows an arrow: one type, or any number in parentheses.
    pub fn result_types(&mut self) -> Result<Vec<Type>> {
        let mut types = Vec::new();
        self.read_result_types(&mut types)?;
        Ok(types)
    }

    #[inline]
    fn read_result_types(&mut self, types: &mut Vec<Type>) -> Result<()> {
        if self.peek("(") {
            return self.read_type_list(types);
        }
        types.push(self.ty()?);
        Ok(())
    }

    /// Reads `(inputs) -> results`, and gives the two lists.
    pub fn signature(&mut self) -> Result<(Vec<Type>, Vec<Type>)> {
        let mut inputs = Vec::new();
        let mut results = Vec::new();
        self.read_signature(&mut inputs, &mut results)?;
        Ok((inputs, results))
    }

    pub(super) fn read_signature(&mut self, inputs: &mut Vec<Type>, results: &mut Vec<Type>) -> Result<()> {
        if self.peek("!") {
            return self.read_function_type("expected `(inputs) -> results`", inputs, results);
        }
        self.read_type_list(inputs)?;
        self.expect_inline("->")?;
        self.read_result_types(results)
    }

    /// Reads any type, such as an alias. Unless it is that of a function, the error is `message`.
    pub(super) fn read_function_type(
        &mut self,
        message: &str,
        inputs: &mut Vec<Type>,
        results: &mut Vec<Type>,
    ) -> Result<()> {
        let start = self.mark();
        let ty = self.ty()?;
        let Some(function) = ty.as_function() else { return Err(self.error_at(start, message)) };
        inputs.extend_from_slice(function.inputs());
        results.extend_from_slice(function.results());
        Ok(())
    }

    /// Reads a type that is no `iN`.
    #[inline(never)]
    fn other_type(&mut self) -> Result<Type> {
        let word = self.peek_word_bytes();
        let ty = match word {
            b"index" => Type::INDEX,
            b"f32" => FloatFormat::F32.into(),
            b"f64" => FloatFormat::F64.into(),
            _ => return self.rare_type(),
        };
        self.seek(self.at + word.len());
        Ok(ty)
    }

    #[inline(never)]
    fn rare_type(&mut self) -> Result<Type> {
        let word = self.peek_word().unwrap_or_default();
        match word {
            "memref" => self.memref_type(),
            "vector" | "tensor" => self.hiding_symbols(|parser| parser.nested(Self::shaped_type)),
            "tuple" | "complex" => self.aggregate_type(),
            "none" => Ok(opaque(self.word()?.into())),
            _ if self.peek("(") => {
                let (inputs, results) = self.signature()?;
                Ok(Type::function(inputs, results))
            }
            _ if self.peek("!") => self.hiding_symbols(|parser| parser.nested(Self::dialect_type)),
            _ => self.rare_scalar_type(word),
        }
    }

    /// Reads `word`, which is next, as an integer or float type.
    fn rare_scalar_type(&mut self, word: &str) -> Result<Type> {
        for (prefix, signedness) in [("si", Signedness::Signed), ("ui", Signedness::Unsigned)] {
            if let Some(ty) = self.eat_integer_type(prefix, signedness) {
                return Ok(ty);
            }
        }
        let ty = if let Some(&format) = FloatFormat::ALL.iter().find(|format| format.name() == word) {
            format.into()
        } else if let Some(&(name, width)) = OTHER_FLOATS.iter().find(|(name, _)| *name == word) {
            Type::compound(Compound::OtherFloat(name, width))
        } else if is_integer_type_name(word) {
            let message = format!("an integer can have at most {} bits", limits::INTEGER_WIDTH);
            return Err(self.error_at(self.mark(), message));
        } else {
            return Err(self.expected("a type"));
        };
        self.seek(self.at + word.len());
        Ok(ty)
    }

    /// Reads a `memref` as the type of the dialect that claims it, or else as text.
    fn memref_type(&mut self) -> Result<Type> {
        let mut entries = self.group.dialects().flat_map(|dialect| dialect.types);
        if let Some(entry) = entries.find(|entry| entry.is_keyword && entry.name == "memref")
            && let Some(ty) = self.claimed(entry.parse)
        {
            return Ok(ty);
        }
        self.hiding_symbols(|parser| parser.nested(Self::shaped_type))
    }

    /// Reads a `tuple` or a `complex`, as text.
    fn aggregate_type(&mut self) -> Result<Type> {
        let start = self.mark();
        let name = self.word()?;
        let members = self.list("<", ">", Self::ty)?;
        match &members[..] {
            _ if name == "tuple" => {}
            [element] => self.warn_of_element(start, name, element),
            _ => self.warn(start, "MLIR rejects a complex of other than one type"),
        }
        let members: Vec<String> = members.iter().map(Type::to_string).collect();
        Ok(opaque(format!("{name}<{}>", members.join(", "))))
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
        let Parameters { dims, element, mut attributes } = self.shaped_parameters(name)?;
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
        let Parameters { dims, element, attributes } = self.shaped_parameters("memref")?;
        Ok((dims, element, attributes))
    }

    fn shaped_parameters(&mut self, name: &str) -> Result<Parameters> {
        let is_vector = name == "vector";
        self.expect("<")?;
        let dims = if is_vector { Some(self.dims(Dims::Scalable)?) } else { self.shape()? };
        let element_start = self.mark();
        let element = self.ty()?;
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
        Ok(Parameters { dims, element, attributes })
    }

    /// Reads the sizes that stand before the element of a tensor, such as `4x?x`. `None` is for `*x`.
    pub fn shape(&mut self) -> Result<Option<Vec<Dim>>> {
        if self.eat("*") {
            self.times()?;
            return Ok(None);
        }
        self.dims(Dims::Dynamic).map(Some)
    }

    fn dims(&mut self, allowed: Dims) -> Result<Vec<Dim>> {
        let is_vector = allowed == Dims::Scalable;
        let mut dims = Vec::new();
        loop {
            let start = self.mark();
            let dim = match self.byte(0) {
                b'0'..=b'9' => Dim::Fixed(self.size()?),
                b'[' if is_vector && self.eat("[") => {
                    let size = self.size()?;
                    self.expect("]")?;
                    Dim::Scalable(size)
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
        let start = self.mark();
        let digits = self.take(self.run_end(self.at, |byte| byte.is_ascii_digit()));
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
