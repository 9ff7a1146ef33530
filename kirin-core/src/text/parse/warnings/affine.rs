//! Checks the affine maps, integer sets and strided layouts that no dialect of the group has read.

use rustc_hash::FxHashMap;

use crate::Result;
use crate::text::parse::parser::Parser;

/// For each name that a map or a set declares, whether it is a dimension rather than a symbol.
type Variables<'a> = FxHashMap<&'a str, bool>;

impl<'a> Parser<'a> {
    /// Checks `<(d0)[s0] -> (d0 + s0)>`.
    pub(in crate::text::parse) fn check_affine_map(&mut self) -> Result<()> {
        let variables = self.check_affine_head("->")?;
        self.list("(", ")", |parser| parser.check_affine_sum(&variables))?;
        self.expect(">")
    }

    /// Checks `<(d0)[s0] : (d0 >= s0)>`.
    pub(in crate::text::parse) fn check_affine_set(&mut self) -> Result<()> {
        let variables = self.check_affine_head(":")?;
        self.list("(", ")", |parser| {
            parser.check_affine_sum(&variables)?;
            let start = parser.mark();
            if !((parser.eat(">") || parser.eat("<") || parser.eat("=")) && parser.eat("=")) {
                return Err(parser.error_at(start, "expected `>=`, `<=` or `==`"));
            }
            parser.check_affine_sum(&variables)
        })?;
        self.expect(">")
    }

    fn check_affine_head(&mut self, separator: &str) -> Result<Variables<'a>> {
        let mut variables = Variables::default();
        let mut declare = |parser: &mut Self, is_dimension: bool| {
            let start = parser.mark();
            let name = parser.word()?;
            match variables.insert(name, is_dimension) {
                Some(_) => Err(parser.error_at(start, format!("`{name}` is declared twice"))),
                None => Ok(()),
            }
        };
        self.expect("<")?;
        self.list("(", ")", |parser| declare(parser, true))?;
        if self.peek("[") {
            self.list("[", "]", |parser| declare(parser, false))?;
        }
        self.expect(separator)?;
        Ok(variables)
    }

    /// Gives whether the expression has a dimension, as the two below do.
    fn check_affine_sum(&mut self, variables: &Variables<'a>) -> Result<bool> {
        let mut has_dimension = self.check_affine_product(variables)?;
        while self.eat("+") || self.eat("-") {
            has_dimension |= self.check_affine_product(variables)?;
        }
        Ok(has_dimension)
    }

    fn check_affine_product(&mut self, variables: &Variables<'a>) -> Result<bool> {
        let mut has_dimension = self.check_affine_factor(variables)?;
        loop {
            let operator = self.mark();
            let is_division = self.eat("floordiv") || self.eat("ceildiv") || self.eat("mod");
            if !is_division && !self.eat("*") {
                return Ok(has_dimension);
            }
            if self.check_affine_factor(variables)? {
                if is_division {
                    return Err(self.error_at(operator, "a divisor cannot depend on a dimension"));
                }
                if has_dimension {
                    return Err(self.error_at(operator, "only one of two factors can depend on a dimension"));
                }
                has_dimension = true;
            }
        }
    }

    fn check_affine_factor(&mut self, variables: &Variables<'a>) -> Result<bool> {
        while self.eat("-") {}
        if self.eat("(") {
            let has_dimension = self.nested(|parser| parser.check_affine_sum(variables))?;
            self.expect(")")?;
            return Ok(has_dimension);
        }
        if self.peek_integer() {
            self.integer::<i64>()?;
            return Ok(false);
        }
        let start = self.mark();
        let name = self.word().map_err(|_| self.expected("an affine expression"))?;
        match variables.get(name) {
            Some(&is_dimension) => Ok(is_dimension),
            None => Err(self.error_at(start, format!("`{name}` is neither a dimension nor a symbol"))),
        }
    }

    /// Checks `<[4, 1], offset: ?>`.
    pub(in crate::text::parse) fn check_strided(&mut self) -> Result<()> {
        self.expect("<")?;
        self.list("[", "]", Self::check_stride)?;
        if self.eat(",") {
            self.expect("offset")?;
            self.expect(":")?;
            self.check_stride()?;
        }
        self.expect(">")
    }

    fn check_stride(&mut self) -> Result<()> {
        let start = self.mark();
        if !self.eat("?") && self.integer::<i64>()? == i64::MIN {
            return Err(self.error_at(start, "a stride or an offset must be above -2^63"));
        }
        Ok(())
    }
}
