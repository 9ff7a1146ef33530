//! Types, constants and names, as LLVM spells them.

use std::fmt::{self, Write};

use kirin_core::{Datum, Dim, Error, Float, FloatFormat, Result, Type};
use kirin_dialects::memref::MemRef;

/// The most lanes of a constant that are written out.
const MOST_LANES: u64 = 1 << 24;

/// A value with its type, which is how it is displayed.
#[derive(Clone)]
pub(super) struct Operand {
    pub ty: String,
    pub text: String,
}

impl Operand {
    pub fn new(ty: impl Into<String>, text: impl ToString) -> Self {
        Self { ty: ty.into(), text: text.to_string() }
    }

    pub fn index(number: i64) -> Self {
        Self::new("i64", number)
    }
}

impl fmt::Display for Operand {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {}", self.ty, self.text)
    }
}

pub(super) fn list(items: impl IntoIterator<Item: ToString>) -> String {
    items.into_iter().map(|item| item.to_string()).collect::<Vec<_>>().join(", ")
}

/// `bytes` between quotes.
pub(super) fn quoted(bytes: &[u8]) -> String {
    let mut text = String::from('"');
    for &byte in bytes {
        if byte == b' ' || (byte.is_ascii_graphic() && byte != b'"' && byte != b'\\') {
            text.push(byte.into());
        } else {
            _ = write!(text, "\\{byte:02X}");
        }
    }
    text + "\""
}

/// A global name, quoted if it must be.
pub(super) fn global_name(name: &[u8]) -> String {
    let is_plain = name.first().is_some_and(|first| !first.is_ascii_digit())
        && name.iter().all(|byte| byte.is_ascii_alphanumeric() || b"-$._".contains(byte));
    if is_plain { format!("@{}", String::from_utf8_lossy(name)) } else { format!("@{}", quoted(name)) }
}

fn no_type(ty: &Type) -> Error {
    Error::new(format!("LLVM has no type for `{ty}`"))
}

pub(super) fn llvm_type(ty: &Type) -> Result<String> {
    if let Some(memref) = ty.downcast_ref::<MemRef>() {
        return match memref.sizes() {
            None => Ok("{ i64, ptr }".into()),
            Some(_) if memref.strided().is_none() => Err(Error::new(format!("the layout of `{ty}` has no strides"))),
            Some([]) => Ok("{ ptr, ptr, i64 }".into()),
            Some(sizes) => Ok(format!("{{ ptr, ptr, i64, [{0} x i64], [{0} x i64] }}", sizes.len())),
        };
    }
    if ty.is_vector() {
        let element = llvm_type(ty.element())?;
        let mut dims = ty.dims().unwrap_or_default().iter().rev();
        let mut text = match dims.next() {
            Some(Dim::Scalable(count)) => format!("<vscale x {count} x {element}>"),
            Some(&Dim::Fixed(count)) if count > 0 && u32::try_from(count).is_ok() => format!("<{count} x {element}>"),
            None => format!("<1 x {element}>"),
            Some(_) => return Err(no_type(ty)),
        };
        for dim in dims {
            let Dim::Fixed(count) = dim else { return Err(no_type(ty)) };
            text = format!("[{count} x {text}]");
        }
        return Ok(text);
    }
    Ok(match (ty.float_format(), ty.int_width()) {
        (Some(FloatFormat::F16), _) => "half".into(),
        (Some(FloatFormat::BF16), _) => "bfloat".into(),
        (Some(FloatFormat::F32), _) => "float".into(),
        (Some(FloatFormat::F64), _) => "double".into(),
        (Some(FloatFormat::F80), _) => "x86_fp80".into(),
        (Some(FloatFormat::F128), _) => "fp128".into(),
        (_, Some(width @ 1..)) => format!("i{width}"),
        _ if ty.as_function().is_some() => "ptr".into(),
        _ => return Err(no_type(ty)),
    })
}

/// A vector of several dimensions is an array of rows. This is the type of one row; any other type is its own.
pub(super) fn row_type(ty: &Type) -> Type {
    match ty.dims() {
        Some([_, .., last]) => Type::vector([*last], ty.element().clone()),
        _ => ty.clone(),
    }
}

/// The indices of each row of a vector of several dimensions, as `extractvalue` takes them. Any other type has none.
pub(super) fn row_paths(ty: &Type) -> Vec<String> {
    let Some([outer @ .., _]) = ty.dims().filter(|dims| dims.len() > 1) else { return Vec::new() };
    let mut paths = vec![Vec::new()];
    for dim in outer {
        let count = if let Dim::Fixed(count) = dim { *count } else { 0 };
        paths = paths.iter().flat_map(|path| (0..count).map(move |index| [&path[..], &[index]].concat())).collect();
    }
    paths.into_iter().map(list).collect()
}

/// How the name of an intrinsic spells a scalar or a row.
pub(super) fn intrinsic_suffix(ty: &Type) -> String {
    let lanes = match ty.dims() {
        Some([Dim::Scalable(count)]) => format!("nxv{count}"),
        Some(_) => format!("v{}", ty.lane_count().unwrap_or(1)),
        None => String::new(),
    };
    match ty.element().float_format() {
        Some(format) => lanes + format.name(),
        None => format!("{lanes}i{}", ty.element().int_width().unwrap_or_default()),
    }
}

pub(super) fn constant(ty: &Type, datum: &Datum) -> Result<Operand> {
    let text = match datum {
        Datum::Poison => "poison".into(),
        _ if ty.is_vector() => lanes(ty, datum, 0)?,
        Datum::Int(int) if int.width() == 1 => int.is_one().to_string(),
        Datum::Int(int) => int.to_string(),
        Datum::Float(float) => float_literal(*float),
        _ => return Err(Error::new(format!("the value of this `{ty}` is not known"))),
    };
    Ok(Operand::new(llvm_type(ty)?, text))
}

fn is_zero(datum: &Datum) -> bool {
    datum.to_bits().is_some_and(|bits| bits.is_zero())
}

/// A vector of type `ty`, whose lanes are those of `datum` from `first` on.
fn lanes(ty: &Type, datum: &Datum, first: usize) -> Result<String> {
    if is_zero(datum) {
        return Ok("zeroinitializer".into());
    }
    if let Some([Dim::Fixed(count), inner @ ..]) = ty.dims().filter(|dims| dims.len() > 1) {
        let inner = Type::vector(inner.iter().copied(), ty.element().clone());
        let step = inner.lane_count().unwrap_or_default() as usize;
        let mut rows = Vec::new();
        for row in 0..written_count(*count)? {
            rows.push(Operand::new(llvm_type(&inner)?, lanes(&inner, datum, first + row * step)?));
        }
        return Ok(format!("[{}]", list(rows)));
    }
    match ty.lane_count() {
        Some(count) => Ok(format!("<{}>", elements(ty.element(), datum, first, count)?)),
        None => Ok(format!("splat ({})", constant(ty.element(), datum.lane(0))?)),
    }
}

/// An array of `count` cells, which are the lanes of `datum`.
pub(super) fn array(element: &Type, datum: &Datum, count: u64) -> Result<String> {
    if is_zero(datum) || count == 0 {
        return Ok("zeroinitializer".into());
    }
    Ok(format!("[{}]", elements(element, datum, 0, count)?))
}

fn elements(ty: &Type, datum: &Datum, first: usize, count: u64) -> Result<String> {
    let constants = (first..first + written_count(count)?).map(|lane| constant(ty, datum.lane(lane)));
    Ok(list(constants.collect::<Result<Vec<_>>>()?))
}

fn written_count(count: u64) -> Result<usize> {
    if count > MOST_LANES {
        return Err(Error::new(format!("a constant that is not zero can have at most {MOST_LANES} elements")));
    }
    Ok(count as usize)
}

fn float_literal(float: Float) -> String {
    let bits = float.to_bits();
    match float.format() {
        FloatFormat::F16 => format!("0xH{bits:04X}"),
        FloatFormat::BF16 => format!("0xR{bits:04X}"),
        FloatFormat::F80 => format!("0xK{bits:020X}"),
        FloatFormat::F128 => format!("0xL{:016X}{:016X}", bits as u64, bits >> 64),
        // A `float` is written as the `double` of the same value. Converting a NaN would make it quiet.
        FloatFormat::F32 if float.is_nan() => {
            format!("0x{:016X}", (bits >> 31) << 63 | 0x7ff << 52 | (bits & 0x7f_ffff) << 29)
        }
        _ => format!("0x{:016X}", float.to_f64().to_bits()),
    }
}
