//! The `core.` kernels.

use std::cmp::Ordering;

use super::numbers::{add, arithmetic, compare, divide, equal, extreme, modulo, multiply, power};
use super::strings::{concat, repeat, text, to_float, to_integer};
use super::{Kernel, Kernels, Outcome};
use crate::LoopType::{Boolean, Float, Integer};
use crate::data::Kind;
use crate::{Data, LoopType};

/// `result`, if every argument is proven to be an integer or a float.
fn on_numbers(arguments: &[LoopType], result: LoopType) -> Option<LoopType> {
    arguments.iter().all(|ty| matches!(ty, Integer | Float)).then_some(result)
}

fn promoted(arguments: &[LoopType]) -> Option<LoopType> {
    on_numbers(arguments, if arguments.contains(&Float) { Float } else { Integer })
}

fn floating(arguments: &[LoopType]) -> Option<LoopType> {
    on_numbers(arguments, Float)
}

fn comparing(arguments: &[LoopType]) -> Option<LoopType> {
    on_numbers(arguments, Boolean)
}

fn logical(arguments: &[LoopType]) -> Option<LoopType> {
    arguments.iter().all(|&ty| ty == Boolean).then_some(Boolean)
}

/// For a kernel that gives one of its arguments: their type, if they are numbers of one type.
fn one_of(arguments: &[LoopType]) -> Option<LoopType> {
    let result = promoted(arguments)?;
    arguments.iter().all(|&ty| ty == result).then_some(result)
}

fn length(data: &Data) -> Outcome {
    match &data.kind {
        Kind::String(text) => Ok(text.chars().count().into()),
        Kind::Array(items) => Ok(items.len().into()),
        _ => Err(data.expected("a string or an array")),
    }
}

macro_rules! on_float {
    ($name:literal, $function:ident) => {
        Kernel::function($name, 1, |x| Ok(x[0].as_float()?.$function().into())).typed(floating)
    };
}

pub static CORE: Kernels = Kernels::new(&[
    Kernel::function("core.add", 2, |x| add(&x[0], &x[1])).typed(promoted),
    Kernel::function("core.sub", 2, |x| arithmetic(&x[0], &x[1], i128::checked_sub, |a, b| a - b, |a, b| a - b))
        .typed(promoted),
    Kernel::function("core.mul", 2, |x| multiply(&x[0], &x[1])).typed(promoted),
    Kernel::function("core.mul:string_repeat", 2, |x| repeat(&x[0], &x[1])),
    Kernel::function("core.div", 2, |x| divide(&x[0], &x[1])).typed(floating),
    Kernel::function("core.select", 3, |x| Ok(if x[0].as_boolean()? { &x[1] } else { &x[2] }.clone())),
    Kernel::function("core.to_decimal", 1, |x| super::decimals::to_decimal(&x[0])),
    Kernel::function("core.mod", 2, |x| modulo(&x[0], &x[1])),
    Kernel::function("core.pow", 2, |x| power(&x[0], &x[1])),
    Kernel::function("core.abs", 1, |x| {
        arithmetic(&x[0], &x[0], |a, _| a.checked_abs(), |a, _| a.abs(), |a, _| a.abs())
    })
    .typed(promoted),
    Kernel::function("core.min", 2, |x| extreme(&x[1], &x[0], Ordering::Less)).typed(one_of),
    Kernel::function("core.max", 2, |x| extreme(&x[1], &x[0], Ordering::Greater)).typed(one_of),
    Kernel::function("core.clamp", 3, |x| extreme(&extreme(&x[0], &x[1], Ordering::Greater)?, &x[2], Ordering::Less))
        .typed(one_of),
    Kernel::function("core.eq", 2, |x| Ok(equal(&x[0], &x[1])?.into())).typed(comparing),
    Kernel::function("core.neq", 2, |x| Ok((!equal(&x[0], &x[1])?).into())).typed(comparing),
    Kernel::function("core.lt", 2, |x| compare(&x[0], &x[1], Ordering::is_lt)).typed(comparing),
    Kernel::function("core.lte", 2, |x| compare(&x[0], &x[1], Ordering::is_le)).typed(comparing),
    Kernel::function("core.gt", 2, |x| compare(&x[0], &x[1], Ordering::is_gt)).typed(comparing),
    Kernel::function("core.gte", 2, |x| compare(&x[0], &x[1], Ordering::is_ge)).typed(comparing),
    Kernel::function("core.and", 2, |x| Ok((x[0].as_boolean()? & x[1].as_boolean()?).into())).typed(logical),
    Kernel::function("core.or", 2, |x| Ok((x[0].as_boolean()? | x[1].as_boolean()?).into())).typed(logical),
    Kernel::function("core.not", 1, |x| Ok((!x[0].as_boolean()?).into())).typed(logical),
    on_float!("core.sqrt", sqrt),
    on_float!("core.exp", exp),
    on_float!("core.log", ln),
    on_float!("core.sin", sin),
    on_float!("core.cos", cos),
    on_float!("core.tanh", tanh),
    Kernel::function("core.length", 1, |x| length(&x[0])),
    Kernel::function("core.array_size", 1, |x| Ok(x[0].as_array()?.len().into())),
    Kernel::function("core.at", 2, |x| x[0].item(x[1].as_integer()?)),
    Kernel::function("core.concat", 2, |x| concat(&x[0], &x[1])),
    Kernel::function("core.upcase", 1, |x| Ok(x[0].as_str()?.to_uppercase()[..].into())),
    Kernel::function("core.downcase", 1, |x| Ok(x[0].as_str()?.to_lowercase()[..].into())),
    Kernel::function("core.to_float", 1, |x| Ok(to_float(&x[0])?.into())).typed(floating),
    Kernel::function("core.to_integer", 1, |x| to_integer(&x[0])),
    Kernel::function("core.to_string", 1, |x| Ok(text(&x[0])?[..].into())),
]);
