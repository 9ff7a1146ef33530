//! The built-in functions and methods that are not statements of their own. One row gives how each is called, its type
//! and its meaning; in Julia it is the function of its name in `library.jl`.

use std::fmt;
use std::io::Write;

use kirin_core::prelude::*;

use crate::value::builtins::{math, methods, numbers, special};
use crate::value::{Outcome, SizeLimit, class};
use crate::{CompareOp, Exception, List, PyType, PyValue};

pub(crate) struct Row {
    /// `name` for a built-in, `.name` for a method and `math.name` for a module's.
    /// A `_` in front hides it from kernels.
    pub name: &'static str,
    /// As in a `def`, but `name?` may be left out, and `*name` stands for any number.
    pub parameters: &'static str,
    pub result: fn(&[PyType]) -> PyType,
    /// What it may put into a list.
    pub stored: fn(&[PyType]) -> PyType,
    pub meaning: fn(&[PyValue], SizeLimit) -> Outcome,
}

macro_rules! rows {
    (|$types:ident, $values:ident, $limit:ident| $($name:literal ($parameters:literal) -> $result:expr $(, stores $stored:expr)? => $meaning:expr;)*) => {
        #[allow(unused_variables)]
        static ROWS: &[Row] = &[$(Row {
            name: $name,
            parameters: $parameters,
            result: |$types| $result,
            stored: |$types| PyType::union([$($stored)?]),
            meaning: |$values, $limit| $meaning,
        }),*];
    };
}

use PyType::{Any, Bool, Float, Int, Str};

// Each row is `name (parameters) -> type => meaning`. In it `t` is the arguments' types, and `v` their values.
rows! { |t, v, limit|
    "isinstance" ("value, classes, /") -> Bool => class::is_instance(&v[0], &v[1]).map(PyValue::Bool);
    "type" ("value, /") -> Any => Ok(class::named(v[0].type_name()));
    "round" ("number, ndigits=None") -> if t[1] == PyType::None { Int } else { PyType::union([Int, Float]) } => numbers::round(&v[0], &v[1]);
    "divmod" ("a, b, /") -> PyType::tuple([Any, Any]) => numbers::divmod(&v[0], &v[1], limit);
    "pow" ("base, exp, mod=None") -> Any => numbers::pow(&v[0], &v[1], &v[2], limit);
    "ord" ("text, /") -> Int => numbers::ord(&v[0]);
    "chr" ("code, /") -> Str => numbers::chr(&v[0]);
    "bin" ("number, /") -> Str => numbers::in_base(&v[0], "#b", limit);
    "oct" ("number, /") -> Str => numbers::in_base(&v[0], "#o", limit);
    "hex" ("number, /") -> Str => numbers::in_base(&v[0], "#x", limit);
    "str" ("object?") -> Str => v.first().map_or(Ok("".into()), |value| value.to_str(limit));
    "repr" ("value, /") -> Str => v[0].repr().map(|text| text[..].into());
    "ascii" ("value, /") -> Str => v[0].ascii().map(|text| text[..].into());
    "format" ("value, spec?, /") -> Str => v[0].format(v.get(1).unwrap_or(&"".into()), limit);

    ".extend" ("self, items, /") -> PyType::None, stores t[1].item() => methods::extend(&v[0], &v[1], limit);
    ".insert" ("self, index, item, /") -> PyType::None, stores t[2].clone() => methods::insert(&v[0], &v[1], &v[2], limit);
    ".remove" ("self, item, /") -> PyType::None => methods::remove(&v[0], &v[1]);
    ".reverse" ("self, /") -> PyType::None => methods::reverse(&v[0]);
    ".clear" ("self, /") -> PyType::None => methods::clear(&v[0]);
    ".copy" ("self, /") -> PyType::list(t[0].item()) => methods::copy(&v[0], "copy");
    ".index" ("self, item, start?, stop?, /") -> Int => methods::index(v, limit);
    ".count" ("self, item, /") -> Int => methods::count(&v[0], &v[1], limit);
    ".bit_length" ("self, /") -> Int => numbers::bit_length(&v[0]);
    ".is_integer" ("self, /") -> Bool => numbers::is_integer(&v[0]);

    "math.sqrt" ("x, /") -> Float => math::unary(&v[0], f64::sqrt);
    "math.exp" ("x, /") -> Float => math::unary(&v[0], f64::exp);
    "math.expm1" ("x, /") -> Float => math::unary(&v[0], f64::exp_m1);
    "math.log1p" ("x, /") -> Float => math::unary(&v[0], f64::ln_1p);
    "math.sin" ("x, /") -> Float => math::unary(&v[0], f64::sin);
    "math.cos" ("x, /") -> Float => math::unary(&v[0], f64::cos);
    "math.tan" ("x, /") -> Float => math::unary(&v[0], f64::tan);
    "math.asin" ("x, /") -> Float => math::unary(&v[0], f64::asin);
    "math.acos" ("x, /") -> Float => math::unary(&v[0], f64::acos);
    "math.atan" ("x, /") -> Float => math::unary(&v[0], f64::atan);
    "math.sinh" ("x, /") -> Float => math::unary(&v[0], f64::sinh);
    "math.cosh" ("x, /") -> Float => math::unary(&v[0], f64::cosh);
    "math.tanh" ("x, /") -> Float => math::unary(&v[0], f64::tanh);
    "math.asinh" ("x, /") -> Float => math::unary(&v[0], special::asinh);
    "math.acosh" ("x, /") -> Float => math::unary(&v[0], special::acosh);
    "math.atanh" ("x, /") -> Float => math::unary(&v[0], special::atanh);
    "math.erf" ("x, /") -> Float => math::unary(&v[0], libm::erf);
    "math.erfc" ("x, /") -> Float => math::unary(&v[0], libm::erfc);
    "math.gamma" ("x, /") -> Float => math::with_gamma_poles(&v[0], special::gamma);
    "math.lgamma" ("x, /") -> Float => math::with_gamma_poles(&v[0], special::log_gamma);
    "math.ulp" ("x, /") -> Float => math::unary(&v[0], special::ulp);
    "math.fabs" ("x, /") -> Float => math::unary(&v[0], f64::abs);
    "math.radians" ("x, /") -> Float => math::real(&v[0]).map(|x| (x * (std::f64::consts::PI / 180.0)).into());
    "math.degrees" ("x, /") -> Float => math::real(&v[0]).map(|x| (x * (180.0 / std::f64::consts::PI)).into());
    "math.log" ("x, base?, /") -> Float => math::log(v);
    "math.log2" ("x, /") -> Float => math::logarithm(&v[0], f64::log2);
    "math.log10" ("x, /") -> Float => math::logarithm(&v[0], f64::log10);
    "math.pow" ("x, y, /") -> Float => math::binary(v, f64::powf);
    "math.atan2" ("y, x, /") -> Float => math::binary(v, f64::atan2);
    "math.fmod" ("x, y, /") -> Float => math::binary(v, |x, y| x % y);
    "math.remainder" ("x, y, /") -> Float => math::binary(v, libm::remainder);
    "math.copysign" ("x, y, /") -> Float => math::binary(v, f64::copysign);
    "math.hypot" ("*coordinates") -> Float => math::hypot(v);
    "math.fsum" ("items, /") -> Float => math::fsum(&v[0], limit);
    "math.floor" ("x, /") -> Int => math::whole(&v[0], f64::floor);
    "math.ceil" ("x, /") -> Int => math::whole(&v[0], f64::ceil);
    "math.trunc" ("x, /") -> Int => math::whole(&v[0], f64::trunc);
    "math.isnan" ("x, /") -> Bool => math::real(&v[0]).map(|x| x.is_nan().into());
    "math.isinf" ("x, /") -> Bool => math::real(&v[0]).map(|x| x.is_infinite().into());
    "math.isfinite" ("x, /") -> Bool => math::real(&v[0]).map(|x| x.is_finite().into());
    "math.isclose" ("a, b, *, rel_tol=1e-9, abs_tol=0.0") -> Bool => math::is_close(v);
    "math.isqrt" ("n, /") -> Int => math::isqrt(&v[0]);
    "math.gcd" ("*integers") -> Int => math::gcd(v);
    "math.lcm" ("*integers") -> Int => math::lcm(v);
    "math.factorial" ("n, /") -> Int => math::choices(&v[0], &v[0], true, limit);
    "math.perm" ("n, k=None, /") -> Int => math::choices(&v[0], &v[1], true, limit);
    "math.comb" ("n, k, /") -> Int => math::choices(&v[0], &v[1], false, limit);

    "debug.info" ("*values") -> PyType::None => debug_info(v, limit);

    "_data" ("value") -> Any => class::data(&v[0]);
    "_int" ("text, /, base") -> Int => numbers::parse(&v[0], &v[1]);
    "_index" ("value") -> Int => v[0].to_index();
    "_summable" ("start") -> t[0].clone() => methods::summable(&v[0]);
    "_class" ("name") -> Any => Ok(class::named(&v[0].to_text()));
    "_attribute" ("value, name") -> Any => class::attribute(&v[0], &v[1].to_text());
    "_delete" ("list, index") -> PyType::None => methods::delete(&v[0], &v[1]);
    "_to_sort" ("list") -> PyType::list(t[0].item()) => methods::copy(&v[0], "sort");
    "_still_empty" ("list") -> PyType::None => methods::still_empty(&v[0]);
    "_sorted" ("items, keys, reverse") -> PyType::list(t[0].item()) => methods::sorted(&v[0], &v[1], &v[2], limit);
    "_min" ("items, keys, default?") -> item_or_default(t) => methods::extremum_by(v, CompareOp::Lt, limit);
    "_max" ("items, keys, default?") -> item_or_default(t) => methods::extremum_by(v, CompareOp::Gt, limit);
    "_cell" ("value") -> Any => Ok(PyValue::List(List::new(v.to_vec())));
    "_read" ("cell") -> Any => v[0].get_item(&PyValue::Int(0));
    "_write" ("cell, value") -> PyType::None => v[0].set_item(&PyValue::Int(0), &v[1]).map(|()| PyValue::None);
}

/// The type of what `_min` or `_max` gives: an item, or the default that may follow the items and their keys.
fn item_or_default(types: &[PyType]) -> PyType {
    let default = types.iter().skip(2).cloned();
    PyType::union(default.chain([types[0].item()]))
}

/// Python Kirin's `debug.info`: writes its arguments as one line of the standard error.
fn debug_info(values: &[PyValue], limit: SizeLimit) -> Outcome {
    if let SizeLimit::Folding = limit {
        // A fold that raises leaves the statement for the run.
        return Err(Exception::new("RuntimeError", "there is no output at compile time"));
    }
    let line = Vec::from_iter(values.iter().map(PyValue::to_text)).join(" ");
    match writeln!(std::io::stderr(), "{line}") {
        Ok(()) => Ok(PyValue::None),
        Err(error) => Err(Exception::new("OSError", error.to_string())),
    }
}

/// A path into Python Kirin's dialects from the dialect on, and any other as it is. So `kirin.dialects.math.sin` and
/// `kirin.dialects.math.stmts.sin` are the standard `math.sin`.
pub(crate) fn standard_name(path: &str) -> String {
    match path.strip_prefix("kirin.dialects.").or(path.strip_prefix("kirin.prelude.")) {
        Some(rest) => rest.replacen(".stmts.", ".", 1),
        None => path.to_owned(),
    }
}

/// The constant of the standard library at `path`.
pub(crate) fn constant(path: &str) -> Option<PyValue> {
    use std::f64::consts::{E, PI, TAU};
    Some(match &standard_name(path)[..] {
        "math.pi" => PI.into(),
        "math.e" => E.into(),
        "math.tau" => TAU.into(),
        "math.inf" => f64::INFINITY.into(),
        "math.nan" => f64::NAN.into(),
        "sys.maxsize" => PyValue::Int(i64::MAX),
        _ => return None,
    })
}

impl Row {
    /// The fewest and the most operands that its statement has: those with defaults are always there.
    pub fn arity(&self) -> std::ops::RangeInclusive<usize> {
        let words = || self.parameters.split(", ").filter(|word| !["/", "*"].contains(word));
        if self.parameters.starts_with('*') {
            0..=usize::MAX
        } else {
            words().filter(|word| !word.ends_with('?')).count()..=words().count()
        }
    }
}

/// A built-in function or method, such as `round`, `.insert` or `math.sqrt`.
#[derive(Clone, Copy)]
pub struct BuiltinFunction(&'static Row);

impl BuiltinFunction {
    /// The one with this name.
    pub fn named(name: &str) -> Option<Self> {
        ROWS.iter().find(|row| row.name == name).map(Self)
    }

    #[inline]
    pub(crate) fn row(self) -> &'static Row {
        self.0
    }
}

impl fmt::Debug for BuiltinFunction {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.row().name)
    }
}

impl Attribute for BuiltinFunction {
    fn to_attr(&self) -> Attr {
        Text::from(self.row().name).to_attr()
    }

    fn from_attr(attr: &Attr) -> Option<Self> {
        Self::named(&Text::from_attr(attr)?.to_str_lossy())
    }

    fn samples() -> Vec<Self> {
        ["type", "round", "math.sqrt"].into_iter().filter_map(Self::named).collect()
    }
}
