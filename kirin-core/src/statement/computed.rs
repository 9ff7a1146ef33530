//! What the expressions in `= expr`, `takes(..)` and `yields(..)` may give.

#![allow(missing_docs, reason = "plumbing for generated code")]

use std::fmt::Display;

use super::typing::Types;
use crate::{CustomType, Type};

#[diagnostic::on_unimplemented(
    message = "a computed type must be a `Type`, a `&Type`, a `CustomType`, an `Option<Type>` or a `Result<Type, _>`"
)]
pub trait IntoType {
    fn into_type(self) -> Option<Result<Type, String>>;
}

impl IntoType for Type {
    #[inline]
    fn into_type(self) -> Option<Result<Type, String>> {
        Some(Ok(self))
    }
}

#[diagnostic::do_not_recommend]
impl<T: CustomType> IntoType for T {
    fn into_type(self) -> Option<Result<Type, String>> {
        Some(Ok(self.into()))
    }
}

impl IntoType for &Type {
    #[inline]
    fn into_type(self) -> Option<Result<Type, String>> {
        Some(Ok(self.clone()))
    }
}

impl IntoType for Option<Type> {
    fn into_type(self) -> Option<Result<Type, String>> {
        self.map(Ok)
    }
}

impl<T: Into<Type>, E: Display> IntoType for Result<T, E> {
    fn into_type(self) -> Option<Result<Type, String>> {
        Some(self.map(Into::into).map_err(|error| error.to_string()))
    }
}

#[diagnostic::on_unimplemented(message = "a region's types must be computed as one type, a `Vec<Type>` or a `&[Type]`")]
pub trait IntoTypes {
    fn into_types(self) -> Option<Result<Types, String>>;
}

#[diagnostic::do_not_recommend]
impl<T: IntoType> IntoTypes for T {
    #[inline]
    fn into_types(self) -> Option<Result<Types, String>> {
        Some(self.into_type()?.map(|ty| smallvec::smallvec![ty]))
    }
}

impl IntoTypes for Vec<Type> {
    fn into_types(self) -> Option<Result<Types, String>> {
        Some(Ok(self.into()))
    }
}

impl IntoTypes for &[Type] {
    fn into_types(self) -> Option<Result<Types, String>> {
        self.to_vec().into_types()
    }
}

impl IntoTypes for Option<Vec<Type>> {
    fn into_types(self) -> Option<Result<Types, String>> {
        self?.into_types()
    }
}

impl<E: Display> IntoTypes for Result<Vec<Type>, E> {
    fn into_types(self) -> Option<Result<Types, String>> {
        Some(self.map(Types::from).map_err(|error| error.to_string()))
    }
}
