//! The syntax that function-like statements share.

use smallvec::SmallVec;

use super::printer::Printer;
use super::region::RegionStyle;
use crate::{Dictionary, Region, Text, Type};

impl Printer<'_> {
    /// Writes a space, and what [`Parser::function`](crate::text::Parser::function) reads. `written` names the
    /// attributes that the text has said by then, such as `sym_name` and `function_type`.
    pub fn function(&mut self, name: &Text, ty: &Type, body: Region, written: &[&str]) -> &mut Self {
        let stmt = self.stmt();
        let ir = stmt.body();
        let (inputs, results) = ty.as_function().map_or((&[][..], &[][..]), |ty| (ty.inputs(), ty.results()));
        let mut written = SmallVec::<[&str; 8]>::from_slice(written);
        let mut attributes_of = |name: &'static str, types: &[Type]| {
            // A list of another length stays in the dictionary.
            let list = stmt.attribute::<Vec<Dictionary>>(name).filter(|list| list.len() == types.len());
            written.extend(list.is_some().then_some(name));
            list.unwrap_or_default()
        };
        let on_inputs = attributes_of("arg_attrs", inputs);
        let on_results = attributes_of("res_attrs", results);

        self.text(" ").symbol_name(name);
        let entry = ir.entry_block(body);
        match entry {
            Some(entry) => {
                self.text("(").separated(ir.arguments(entry).enumerate(), |printer, (index, argument)| {
                    printer.argument(argument, on_inputs.get(index).unwrap_or(&Dictionary::EMPTY))
                });
                self.text(")");
            }
            None => self.types_with_attributes(inputs, &on_inputs),
        }
        match results {
            [] => {}
            [only] if only.as_function().is_none() && on_results.iter().all(Dictionary::is_empty) => {
                self.text(" -> ").ty(only);
            }
            _ => self.text(" -> ").types_with_attributes(results, &on_results),
        }
        let fields = stmt.info().attributes;
        let is_left =
            |&index: &usize| stmt.attributes().declared(index).is_some() && !written.contains(&fields[index].name);
        let declared = self.declared((0..fields.len()).filter(is_left));
        if !(declared.is_empty() && stmt.extra_attributes().is_empty()) {
            self.entries(" attributes ", declared, &written);
        }
        if entry.is_some() {
            self.text(" ").region(body, RegionStyle::BARE);
        }
        self
    }

    fn types_with_attributes(&mut self, types: &[Type], attributes: &[Dictionary]) {
        self.text("(").separated(types.iter().enumerate(), |printer, (index, ty)| {
            match attributes.get(index).filter(|attributes| !attributes.is_empty()) {
                Some(attributes) => printer.display(format_args!("{ty} {attributes}")),
                None => printer.ty(ty),
            }
        });
        self.text(")");
    }
}
