//! `affine.apply`, `affine.min` and `affine.max`.

use kirin_core::Result;
use kirin_core::meaning::Variadic;
use kirin_fold::prelude::*;

use super::applied::{Applied, Extremum, division_fault};
use super::lower::LEGALIZE;
use super::{AffineExpr, AffineMap};
use crate::support::mixed::{index, number, word};

/// The value that a map gives for these inputs. It is poison if an input is, or if a result overflows.
fn evaluate(map: &AffineMap, inputs: &[Option<Int>], taken: Extremum) -> Result<Option<Int>, Fault> {
    // A divisor that is poison may be zero.
    let numbers: Vec<i64> = inputs.iter().map(|input| input.as_ref().map_or(0, number)).collect();
    let results = map.evaluate_wide(&numbers).ok_or_else(division_fault)?;
    if inputs.contains(&None) || results.iter().any(|&result| i64::try_from(result).is_err()) {
        return Ok(None);
    }
    let result = match taken {
        Extremum::Least => results.into_iter().min(),
        Extremum::Greatest => results.into_iter().max(),
    };
    Ok(result.map(|result| word(result as i64)))
}

/// Declares a statement that takes one of a map's results. An `affine.apply` is the least of just one.
macro_rules! application {
    ($doc:literal, $name:ident, $rules:ident, takes: $taken:expr, most_results: $most:expr $(, $meta:meta)?) => {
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
                if !(1..=$most).contains(&count) {
                    return Err(format!("its map cannot have {count} results"));
                }
                self.applied().check_count()
            }

            fn meaning(&self, Variadic(inputs): Variadic<Option<Int>>) -> Result<Option<Int>, Fault> {
                evaluate(&self.map, &inputs, $taken)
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
            let is_extremum = $most > 1;
            let nested = |value: Value| {
                let inner = ir.defining_stmt(value)?.cast::<$name>()?;
                (is_extremum && ir.has_one_use(value)).then(|| inner.applied())
            };
            let old = this.applied();
            let new = old.spliced(nested).unwrap_or_else(|| old.simplified_extremum(ir, $taken));
            if let Some(number) = new.as_constant() {
                let constant = ir.value(index(number))?;
                return ir.replace_with_values(&[constant]);
            }
            if let Some(operand) = new.as_operand() {
                let operand = ir.value(operand)?;
                return ir.replace_with_values(&[operand]);
            }
            // min(x)  =>  apply(x)
            let draft = if is_extremum && new.map.results().len() == 1 && new.check_roles(ir).is_ok() {
                Apply::new(new.map, new.operands).erase()
            } else if new != old {
                $name::new(new.map, new.operands).erase()
            } else {
                return Ok(());
            };
            let draft = draft.with_attributes(ir.current().extra_attributes());
            ir.replace_with(draft)?;
            Ok(())
        })]);
    };
}

application!(
    "The one result of a map.",
    Apply,
    APPLY,
    takes: Extremum::Least,
    most_results: 1,
    statement(implements(traits::Lint), traits(LEGALIZE))
);
application!("The least result of a map.", Min, MIN, takes: Extremum::Least, most_results: usize::MAX);
application!("The greatest result of a map.", Max, MAX, takes: Extremum::Greatest, most_results: usize::MAX);

pub(super) static RULES: RuleSet = RuleSet::new("affine.apply", &[&APPLY, &MIN, &MAX]);
