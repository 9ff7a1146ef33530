//! The shape that most statements of `math` share.

/// Declares a pure, elementwise statement whose operands and result have one type.
///
/// It takes the doc, the struct's name and the statement's, the type constraint, the format, the operands and the
/// meaning. The name of a `fastmath` field may follow, after a semicolon one more attribute of the struct, and
/// after an arrow one more trait.
macro_rules! uniform {
    ($doc:literal, $name:ident $text:literal, $constraint:ident, $format:literal, ($($operand:ident),*), $meaning:expr $(, $flags:ident)? $(; $meta:meta)? $(=> $more:expr)?) => {
        #[doc = $doc]
        #[derive(Statement, Clone, Debug)]
        #[non_exhaustive]
        #[statement(name = $text, pure, elementwise, format = $format, meaning = $meaning)]
        #[statement(traits(crate::arith::APPROXIMATE $(, $more)?))]
        $(#[$meta])?
        pub struct $name {
            $(/// An operand.
            #[operand(T)]
            pub $operand: Value,)*
            /// The result.
            #[result(T: $constraint)]
            pub result: Value,
            $(/// What it may assume.
            #[attribute(default)]
            pub $flags: FastMath,)?
        }
    };
}
