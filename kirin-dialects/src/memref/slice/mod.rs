//! Views that are given by offsets, sizes and strides.

mod reinterpret;
mod subview;

use kirin_fold::RuleSet;
pub use reinterpret::ReinterpretCast;
pub use subview::SubView;

use crate::support::mixed::Mixed;

/// The offsets, sizes and strides.
type Lists = [Vec<Mixed>; 3];

/// The static entries, with `None` for each that is dynamic.
fn known(list: &[Mixed]) -> Vec<Option<i64>> {
    list.iter().map(|entry| entry.known()).collect()
}

/// Declares a view. `$labels` are the texts that stand before its three lists.
macro_rules! slice {
    ($(#[$meta:meta])* $name:ident, $labels:expr) => {
        #[derive(Statement, Clone, Debug)]
        #[non_exhaustive]
        #[statement(pure, pinned, syntax, check_type = Self::check_type, meaning = Self::meaning)]
        $(#[$meta])*
        pub struct $name {
            /// The memref.
            #[operand(MemRef, viewed)]
            pub source: Value,
            /// The dynamic offsets.
            #[operand(= Type::INDEX)]
            pub offsets: Vec<Value>,
            /// The dynamic sizes.
            #[operand(= Type::INDEX)]
            pub sizes: Vec<Value>,
            /// The dynamic strides.
            #[operand(= Type::INDEX)]
            pub strides: Vec<Value>,
            /// The offsets.
            #[attribute]
            pub static_offsets: StaticList,
            /// The sizes.
            #[attribute]
            pub static_sizes: StaticList,
            /// The strides.
            #[attribute]
            pub static_strides: StaticList,
            /// The view.
            #[result(MemRef)]
            pub result: Value,
        }

        impl $name {
            fn from_lists(source: Value, [offsets, sizes, strides]: &Lists, ty: Type) -> Draft<Self> {
                let (offsets, static_offsets) = Mixed::split(offsets);
                let (sizes, static_sizes) = Mixed::split(sizes);
                let (strides, static_strides) = Mixed::split(strides);
                Self::new(source, offsets, sizes, strides, static_offsets, static_sizes, static_strides, ty)
            }

            fn lists(&self) -> Lists {
                [
                    self.static_offsets.with(&self.offsets),
                    self.static_sizes.with(&self.sizes),
                    self.static_strides.with(&self.strides),
                ]
            }

            fn check_lists(&self, offsets: usize, rank: usize) -> Result<(), String> {
                self.static_offsets.check("offsets", offsets, &self.offsets)?;
                self.static_sizes.check("sizes", rank, &self.sizes)?;
                self.static_strides.check("strides", rank, &self.strides)
            }

            /// The lists while the program runs.
            fn filled(&self, operands: &[Option<Int>]) -> Result<[Vec<i64>; 3], Fault> {
                let mut given = numbers(operands)?.into_iter();
                Ok([&self.static_offsets, &self.static_sizes, &self.static_strides].map(|list| list.fill(&mut given)))
            }

            /// The lists with constants in place of values, if that changes them.
            fn folded(&self, ir: &Ir) -> Option<Lists> {
                let mut lists = self.lists();
                // A negative offset or size, or a stride that is not positive, stays dynamic.
                for (list, least) in lists.iter_mut().zip([0, 0, 1]) {
                    for entry in list {
                        *entry = entry.folded(ir, least);
                    }
                }
                (lists != self.lists()).then_some(lists)
            }
        }

        impl Syntax for $name {
            fn parse(parser: &mut Parser<'_>) -> Result<Draft<Self>> {
                let source = parser.operand()?;
                let mut lists = Lists::default();
                for (list, label) in lists.iter_mut().zip($labels) {
                    for token in label.replace(':', " :").split_whitespace() {
                        parser.expect(token)?;
                    }
                    *list = Mixed::parse_list(parser, "[", "]")?;
                }
                let attributes = parser.attr_dict()?;
                let (from, to) = parse_cast_types(parser)?;
                Ok(Self::from_lists(parser.resolve(source, &from)?, &lists, to).with_attributes(&attributes))
            }

            fn print(&self, printer: &mut Printer<'_>) {
                printer.text(" ").operand(self.source);
                for (list, label) in self.lists().iter().zip($labels) {
                    Mixed::print_list(printer.text(label), "[", list, "]");
                }
                printer.attr_dict(&["static_offsets", "static_sizes", "static_strides"]);
                printer.text(" : ").type_of(self.source).text(" to ").type_of(self.result);
            }
        }
    };
}
use slice;

pub(super) static RULES: RuleSet = RuleSet::new("memref.slice", &[&subview::RULES, &reinterpret::RULES]);
