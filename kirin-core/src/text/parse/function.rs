//! The syntax that function-like statements share.

use super::parser::Parser;
use super::region::Argument;
use crate::{Attribute, Dictionary, Draft, Result, Text, Type};

/// What stands before a function's body.
struct Header<'a, S> {
    arguments: Vec<Argument<'a>>,
    draft: Draft<S>,
    /// Whether its inputs are types without names.
    has_bare_types: bool,
}

impl<'a> Parser<'a> {
    /// Reads `@name(%x: i8 {..}) -> i8 attributes {..} { .. }`, as `func.func` has it. A declaration has no body, and
    /// bare types for its arguments. [`Printer::function`](crate::text::Printer::function) writes the same.
    ///
    /// `new` makes the draft from the name and the function type, and the body becomes its region. Attributes of
    /// arguments and results go to `arg_attrs` and `res_attrs`, whether or not the statement declares those.
    pub fn function<S>(&mut self, new: impl FnOnce(Text, Type) -> Draft<S>) -> Result<Draft<S>> {
        let header = self.function_header(new)?;
        if !self.peek("{") {
            return Ok(header.draft.with_regions([self.empty_region()]));
        }
        let start = self.mark();
        let body = self.region(&header.arguments)?;
        if !header.has_bare_types && self.is_empty(body) {
            return Err(self.error_at(start, "the body of a function cannot be empty"));
        }
        Ok(header.draft.with_regions([body]))
    }

    /// It is boxed, and out of line, so that nested functions take little stack.
    #[inline(never)]
    fn function_header<S>(&mut self, new: impl FnOnce(Text, Type) -> Draft<S>) -> Result<Box<Header<'a, S>>> {
        let name = self.symbol_name()?;
        let mut arguments = Vec::new();
        let inputs = self.list("(", ")", |parser| {
            let mut named = if parser.peek("%") { Some(parser.argument()?) } else { None };
            let ty = match &named {
                Some(argument) => argument.ty().clone(),
                None => parser.ty()?,
            };
            let attributes = parser.attr_dict()?;
            parser.argument_location(named.as_mut())?;
            arguments.extend(named);
            Ok((ty, attributes))
        })?;
        let has_bare_types = arguments.len() != inputs.len();
        if has_bare_types && !arguments.is_empty() {
            return Err(self.statement_error("either all its arguments have names, or none has"));
        }
        let results = if !self.eat("->") {
            Vec::new()
        } else if self.peek("(") {
            self.list("(", ")", |parser| Ok((parser.ty()?, parser.attr_dict()?)))?
        } else {
            vec![(self.ty()?, Dictionary::EMPTY)]
        };

        let types = |list: &[(Type, Dictionary)]| list.iter().map(|(ty, _)| ty.clone()).collect();
        let mut draft = new(name, Type::function(types(&inputs), types(&results)));
        for (name, list) in [("arg_attrs", inputs), ("res_attrs", results)] {
            if list.iter().any(|(_, attributes)| !attributes.is_empty()) {
                let attributes: Vec<Dictionary> = list.into_iter().map(|(_, attributes)| attributes).collect();
                draft = draft.with_attributes(&[(name.into(), attributes.to_attr())].into_iter().collect());
            }
        }

        let start = self.mark();
        let attributes = self.attr_dict_with_keyword()?;
        let mut in_header = ["sym_name", "sym_visibility", "function_type"].into_iter();
        if let Some(name) = in_header.find(|name| attributes.get(name).is_some()) {
            self.warn(start, format!("MLIR rejects `{name}` here, since the function's header says it"));
        }
        Ok(Box::new(Header { arguments, draft: draft.with_attributes(&attributes), has_bare_types }))
    }
}
