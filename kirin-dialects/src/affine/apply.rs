//! `affine.apply`, `affine.min` and `affine.max`.

use kirin_core::Result;
use kirin_core::meaning::Variadic;
use kirin_fold::prelude::*;

use super::applied::{Applied, division_fault};
use super::lower::LEGALIZE;
use super::{AffineExpr, AffineMap};
use crate::support::mixed::{index, number, word};

macro_rules! application {
    ($doc:literal, $name:ident, $rules:ident, takes_least: $takes_least:literal, most: $most:expr $(, $meta:meta)?) => {
        #[doc = $doc]
        #[derive(Statement, Clone, Debug)]
        #[non_exhaustive]
        #[statement(pure, speculatable_if = |this, _| this.map.results().iter().all(AffineExpr::is_total), syntax)]
        #[statement(check = |this, _| this.applied().check_count(), check_type = Self::check_type, meaning = Self::meaning)]
        $(#[$meta])?
        pub struct $name {
            /// What it computes.
            #[attribute]
            pub map: AffineMap,
            /// The map's dimensions, then its symbols.
            #[operand(= Type::INDEX)]
            pub operands: Vec<Value>,
            /// The result.
            #[result(= Type::INDEX)]
            pub result: Value,
        }

        impl $name {
            pub(super) fn applied(&self) -> Applied {
                Applied::new(&self.map, &self.operands)
            }

            fn check_type(&self, _: &dyn Lookup) -> Result<(), String> {
                let count = self.map.results().len();
                if (1..=$most).contains(&count) { self.applied().check_count() } else { Err(format!("its map cannot have {count} results")) }
            }

            fn meaning(&self, Variadic(inputs): Variadic<Option<Int>>) -> Result<Option<Int>, Fault> {
                // A divisor that is poison may be zero.
                let numbers: Vec<i64> = inputs.iter().map(|input| input.as_ref().map_or(0, number)).collect();
                let results = self.map.evaluate_wide(&numbers).ok_or_else(division_fault)?.into_iter();
                let results: Option<Vec<i64>> = results.map(|result| i64::try_from(result).ok()).collect();
                let results = results.filter(|_| !inputs.contains(&None)).into_iter().flatten();
                Ok(if $takes_least { results.min() } else { results.max() }.map(word))
            }
        }

        impl Syntax for $name {
            fn parse(parser: &mut Parser<'_>) -> Result<Draft<Self>> {
                let Applied { map, operands } = Applied::parse(parser)?;
                Ok(Self::new(map, operands).with_attributes(&parser.attr_dict()?))
            }

            fn print(&self, printer: &mut Printer<'_>) {
                self.applied().print(printer.text(" "));
                printer.attr_dict(&["map"]);
            }
        }

        static $rules: Rewrites<$name> = Rewrites::new(&[Rewrite::new("simplify", |this, ir| {
            let inner = |value: Value| Some(ir.defining_stmt(value)?.cast::<$name>()?.applied()).filter(|_| $most > 1 && ir.has_one_use(value));
            let new = this.applied().spliced(inner).unwrap_or_else(|| this.applied().simplified_extremum(ir, $takes_least));
            if let Some(value) = new.as_constant().map(|number| index(number).into()).or(new.as_operand().map(Operand::from)) {
                return ir.value(value).and_then(|value| ir.replace_with_values(&[value]));
            }
            let is_single = new.map.results().len() == 1;
            let draft = match () {
                () if is_single && $most > 1 && new.check_roles(ir).is_ok() => Apply::new(new.map, new.operands).erase(),
                () if new != this.applied() => $name::new(new.map, new.operands).erase(),
                () => return Ok(()),
            };
            let draft = draft.with_attributes(ir.current().extra_attributes());
            ir.replace_with(draft).map(drop)
        })]);
    };
}

application!("The one result of a map.", Apply, APPLY, takes_least: true, most: 1, statement(implements(traits::Lint), traits(LEGALIZE)));
application!("The least result of a map.", Min, MIN, takes_least: true, most: usize::MAX);
application!("The greatest result of a map.", Max, MAX, takes_least: false, most: usize::MAX);

pub(super) static RULES: RuleSet = RuleSet::new("affine.apply", &[&APPLY, &MIN, &MAX]);
