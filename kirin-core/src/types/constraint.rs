//! The sets of types that an operand or result can be held to.

use crate::{CustomType, Type};

/// A set of types, named in `#[operand(T: Constraint)]`. Every [`CustomType`] is one.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a type constraint",
    note = "use one from `kirin_core::constraint`, or implement `TypeConstraint` or `CustomType`"
)]
pub trait TypeConstraint {
    /// What a message says was expected: `"an integer"`.
    fn expected() -> String;

    /// Whether `ty` is in the set.
    fn accepts(ty: &Type) -> bool;
}

#[diagnostic::do_not_recommend]
impl<T: CustomType> TypeConstraint for T {
    fn expected() -> String {
        format!("`{}{}`", if T::IS_KEYWORD { "" } else { "!" }, T::NAME)
    }

    fn accepts(ty: &Type) -> bool {
        ty.downcast_ref::<T>().is_some()
    }
}

macro_rules! constraints {
    ($($name:ident: $expected:literal, $accepts:expr;)*) => {$(
        #[doc = concat!("Accepts ", $expected, ".")]
        #[derive(Clone, Copy, Debug)]
        pub struct $name;

        impl TypeConstraint for $name {
            fn expected() -> String {
                $expected.into()
            }

            fn accepts(ty: &Type) -> bool {
                let accepts: fn(&Type) -> bool = $accepts;
                accepts(ty)
            }
        }
    )*};
}

constraints! {
    AnyType: "any type", |_| true;
    Integer: "a signless integer or index", |ty| ty.is_signless_int() || ty.is_index();
    IntLike: "a signless integer or index, or a vector or tensor of them", |ty| Integer::accepts(ty.element());
    FixedInteger: "a signless integer", |ty| ty.is_signless_int();
    FixedIntLike: "a signless integer, or a vector or tensor of them", |ty| ty.element().is_signless_int();
    BoolLike: "i1, or a vector or tensor of i1", |ty| *ty.element() == Type::I1;
    FloatLike: "a float, or a vector or tensor of floats", |ty| ty.element().is_float();
    BitsLike: "an integer or float, or a vector or tensor of them",
        |ty| ty.element().bit_width().is_some() && !ty.element().is_index();
}
