//! Reads attributes.

use rustc_hash::FxHashSet;

use super::opaque::Keep;
use super::parser::Parser;
use super::token::is_name_byte;
use crate::{Attr, Dictionary, Result, Symbol, Type};

impl Parser<'_> {
    /// Reads any attribute.
    pub fn attr(&mut self) -> Result<Attr> {
        match self.byte(0) {
            b'0'..=b'9' | b'-' => self.scalar_constant().map(Attr::Constant),
            _ => self.other_attr(),
        }
    }

    #[inline(never)]
    fn other_attr(&mut self) -> Result<Attr> {
        match self.byte(0) {
            b'"' => {
                let text = self.string()?;
                if !self.eat(":") {
                    return Ok(Attr::Text(text));
                }
                Ok(Attr::Opaque(format!("{text} : {}", self.ty()?).into()))
            }
            b'[' => Ok(Attr::Array(self.list("[", "]", Self::attr)?.into())),
            b'{' => self.attr_dict().map(Attr::Dictionary),
            b'@' => self.symbol().map(Attr::Symbol),
            b'#' => self.hiding_symbols(|parser| parser.nested(Self::dialect_attr)),
            _ => self.keyword_attr(),
        }
    }

    fn keyword_attr(&mut self) -> Result<Attr> {
        let word = self.peek_word().unwrap_or_default();
        let attr = match word {
            "unit" => Attr::Unit,
            "true" | "false" => Attr::Constant((word == "true").into()),
            "poison" => return self.any_scalar_constant().map(Attr::Constant),
            "dense" | "dense_resource" | "sparse" => return self.shaped_constant().map(Attr::Constant),
            "array" => return self.dense_array(),
            "loc" => return self.location().map(Attr::Opaque),
            "affine_map" | "affine_set" | "strided" | "distinct" => return self.claimable_attr(word),
            _ => return self.type_attr(),
        };
        self.seek(self.at + word.len());
        Ok(attr)
    }

    /// Reads the built-in attribute that starts with `keyword`: as that of the dialect that claims it, or else as text.
    fn claimable_attr(&mut self, keyword: &str) -> Result<Attr> {
        let mut entries = self.group.dialects().flat_map(|dialect| dialect.attributes);
        if let Some(entry) = entries.find(|entry| entry.is_keyword && entry.name == keyword)
            && let Some(attr) = self.claimed(entry.parse)
        {
            return Ok(attr);
        }
        let start = self.mark();
        let mut text = self.word()?.to_owned();
        match keyword {
            "affine_map" => self.warn_unless("map", Self::check_affine_map),
            "affine_set" => self.warn_unless("set", Self::check_affine_set),
            "strided" => self.warn_unless("layout", Self::check_strided),
            _ => self.warn_unless("attribute", |parser| parser.check_distinct(start)),
        }
        if self.peek("[") {
            text += &self.bracketed(Keep::Tidy)?;
        }
        text += &self.hiding_symbols(|parser| parser.bracketed(Keep::Tidy))?;
        Ok(Attr::Opaque(text.into()))
    }

    /// Reads a type, which is the last thing that an attribute can be.
    fn type_attr(&mut self) -> Result<Attr> {
        let start = self.at;
        match self.ty() {
            Ok(ty) => Ok(Attr::Type(ty)),
            // The error is about a type only if the text had begun to be one.
            Err(error) if self.at != start || self.byte(0) == b'i' => Err(error),
            Err(_) => Err(self.expected("an attribute")),
        }
    }

    fn dialect_attr(&mut self) -> Result<Attr> {
        let start = self.mark();
        let (name, has_body) = self.symbol_head(b'#')?;
        let entries = self
            .group
            .dialects()
            .flat_map(|dialect| dialect.attributes)
            .filter(|entry| !entry.is_keyword)
            .map(|entry| (entry.name, entry.parse));
        if let Some(attr) = self.declared_symbol(name, has_body, entries)? {
            return Ok(match attr {
                Attr::Custom(object) if self.eat(":") => {
                    let constant = self.ty()?.constant(object.into());
                    Attr::Constant(constant.ok_or_else(|| self.error_at(start, "this is no constant of its type"))?)
                }
                attr => attr,
            });
        }
        if !has_body && !name.contains('.') {
            return self.alias(name, start);
        }
        let text = self.unknown_symbol(name, start, has_body)?;
        Ok(if self.eat(":") { Attr::Constant(Self::unparsed(self.ty()?, text)) } else { Attr::Opaque(text.into()) })
    }

    /// Reads `#name`, if it is next. The short form of a dialect's attribute may be written in full.
    pub(crate) fn eat_attr_name(&mut self, name: &str) {
        let end = self.run_end(self.at + 1, is_name_byte);
        if self.peek("#") && self.text[self.at + 1..end] == *name {
            self.seek(end);
        }
    }

    fn dense_array(&mut self) -> Result<Attr> {
        self.expect("array")?;
        let start = self.at;
        self.expect("<")?;
        let ty = self.ty()?;
        let Some(width) = [8, 16, 32, 64].into_iter().find(|&width| ty == Type::int(width)) else {
            self.at = start;
            self.warn_unless("array", Self::check_dense_array);
            return Ok(Attr::Opaque(format!("array{}", self.bracketed(Keep::Tidy)?).into()));
        };
        let number = |parser: &mut Self| Ok(parser.int_literal(&ty)?.to_i128().unwrap_or_default() as i64);
        let numbers = if self.eat(":") { self.separated(number)? } else { Vec::new() };
        self.expect(">")?;
        Ok(Attr::Integers(width, numbers.into()))
    }

    /// Reads `@name` or `@outer::@inner`.
    pub fn symbol(&mut self) -> Result<Symbol> {
        let mut symbol = Symbol::new(self.symbol_name()?);
        while self.eat("::") {
            let name = self.symbol_name()?;
            self.nested_symbols.insert(name.clone());
            symbol = symbol.join(name);
        }
        Ok(symbol)
    }

    /// Reads `{name = value, flag}`, if it is next.
    #[inline]
    pub fn attr_dict(&mut self) -> Result<Dictionary> {
        if self.peek("{") { self.dictionary() } else { Ok(Dictionary::EMPTY) }
    }

    /// Reads `attributes {..}`, if it is next.
    pub fn attr_dict_with_keyword(&mut self) -> Result<Dictionary> {
        if self.eat("attributes") { self.dictionary() } else { Ok(Dictionary::EMPTY) }
    }

    fn dictionary(&mut self) -> Result<Dictionary> {
        let mut seen = FxHashSet::default();
        let entries = self.list("{", "}", |parser| {
            let start = parser.mark();
            let name = parser.word_or_string()?;
            if name.as_bytes().is_empty() {
                return Err(parser.error_at(start, "the name of an attribute cannot be empty"));
            }
            if !seen.insert(name.clone()) {
                return Err(parser.error_at(start, format!("the attribute {name} is given twice")));
            }
            Ok((name, if parser.eat("=") { parser.attr()? } else { Attr::Unit }))
        })?;
        Ok(entries.into_iter().collect())
    }
}
