//! The sets of types that an operand or result can be held to.

use crate::{CustomType, Type};

/// A set of types, named in `#[operand(T: Constraint)]`. Every [`CustomType`] is one.
///
/// ```
/// # use kirin_core::prelude::*;
/// struct Byte;
///
/// impl TypeConstraint for Byte {
///     fn expected() -> String {
///         "`i8`".into()
///     }
///
///     fn accepts(ty: &Type) -> bool {
///         *ty == Type::int(8)
///     }
/// }
///
/// #[derive(Statement)]
/// struct Put {
///     #[operand(Byte)]
///     byte: Value,
/// }
/// # #[dialect(name = "io", statements(Put))]
/// # struct Io;
///
/// let group = Group::new().with::<Io>().allow_unknown(true);
/// let error = Ir::parse(&group, r#"%x = "os.read"() : () -> i16  "io.put"(%x) : (i16) -> ()"#).unwrap_err();
/// assert!(error.message().contains("operand `byte` must be `i8`"));
/// ```
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a type constraint",
    note = "use one from `kirin_core::constraint`, or implement `TypeConstraint` or `CustomType`"
)]
pub trait TypeConstraint {
    /// Whether the lanes of all its types are floats. A pattern for integers then does not compile.
    const HAS_ONLY_FLOATS: bool = false;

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
    ($($(#[$example:meta])* $name:ident: $expected:literal, $accepts:expr $(, $item:item)?;)*) => {$(
        #[doc = concat!(" Accepts ", $expected, ".")]
        ///
        $(#[$example])*
        #[derive(Clone, Copy, Debug)]
        pub struct $name;

        impl TypeConstraint for $name {
            $($item)?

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
    /// ```
    /// # use kirin_core::prelude::*;
    /// assert!(AnyType::accepts(&Type::function(vec![], vec![])));
    /// ```
    AnyType: "any type", |_| true;
    /// ```
    /// # use kirin_core::{Dim, prelude::*};
    /// assert!(Integer::accepts(&Type::INDEX));
    /// assert!(!Integer::accepts(&Type::vector([Dim::Fixed(4)], Type::INDEX)));
    /// ```
    Integer: "a signless integer or index", |ty| ty.is_signless_int() || ty.is_index();
    /// ```
    /// # use kirin_core::{Dim, FloatFormat, prelude::*};
    /// assert!(IntLike::accepts(&Type::vector([Dim::Fixed(4)], Type::INDEX)));
    /// assert!(!IntLike::accepts(&FloatFormat::F32.into()));
    /// ```
    IntLike: "a signless integer or index, or a vector or tensor of them", |ty| Integer::accepts(ty.element());
    /// ```
    /// # use kirin_core::prelude::*;
    /// assert!(FixedInteger::accepts(&Type::int(32)));
    /// assert!(!FixedInteger::accepts(&Type::INDEX));
    /// ```
    FixedInteger: "a signless integer", |ty| ty.is_signless_int();
    /// ```
    /// # use kirin_core::{Dim, prelude::*};
    /// assert!(FixedIntLike::accepts(&Type::vector([Dim::Fixed(4)], Type::int(32))));
    /// assert!(!FixedIntLike::accepts(&Type::INDEX));
    /// ```
    FixedIntLike: "a signless integer, or a vector or tensor of them", |ty| ty.element().is_signless_int();
    /// ```
    /// # use kirin_core::{Dim, prelude::*};
    /// assert!(BoolLike::accepts(&Type::vector([Dim::Fixed(4)], Type::I1)));
    /// assert!(!BoolLike::accepts(&Type::int(8)));
    /// ```
    BoolLike: "i1, or a vector or tensor of i1", |ty| *ty.element() == Type::I1;
    /// ```
    /// # use kirin_core::{Dim, FloatFormat, prelude::*};
    /// assert!(FloatLike::accepts(&Type::vector([Dim::Fixed(4)], FloatFormat::F32.into())));
    /// assert!(!FloatLike::accepts(&Type::int(32)));
    /// ```
    FloatLike: "a float, or a vector or tensor of floats", |ty| ty.element().is_float(),
        const HAS_ONLY_FLOATS: bool = true;;
    /// ```
    /// # use kirin_core::{FloatFormat, prelude::*};
    /// assert!(BitsLike::accepts(&FloatFormat::F32.into()));
    /// assert!(!BitsLike::accepts(&Type::INDEX));
    /// ```
    BitsLike: "an integer or float, or a vector or tensor of them",
        |ty| ty.element().bit_width().is_some() && !ty.element().is_index();
}
