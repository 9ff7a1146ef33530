//! Kernels: the functions that `kernel_call` and accumulators name.

mod aggregates;
mod decimals;
mod numbers;
mod scalars;
mod scan;
mod strings;

use std::any::Any;
use std::fmt;
use std::hash::{Hash, Hasher};

pub(crate) use aggregates::REDUCERS;
use kirin_core::prelude::*;
use kirin_core::{Extension, Group};
pub(crate) use scalars::CORE;
pub(crate) use strings::float_text;

use crate::{Data, DataError, LoopType};

/// Kumi's other names for a kernel. They differ only in its JavaScript.
const ALIASES: [(&str, &str); 3] =
    [("core.mul:numeric", "core.mul"), ("core.to_string:float", "core.to_string"), ("__select__", "core.select")];

type Outcome<T = Data> = Result<T, DataError>;

/// Gives the result's type, where the arguments' types prove one.
type Typing = fn(&[LoopType]) -> Option<LoopType>;

/// A pure function on values, written `#loop.kernel<"core.add">`. Two kernels with one name are equal.
#[derive(Clone, Copy, Debug)]
pub struct Kernel {
    name: &'static str,
    body: Body,
    typing: Option<Typing>,
}

#[derive(Clone, Copy, Debug)]
enum Body {
    Function { arity: usize, call: fn(&[Data]) -> Outcome },
    Reducer { identity: fn() -> Data, step: fn(&Data, &Data) -> Outcome },
}

/// A dialect's kernels. List the `static` that holds them in its `tables(..)`.
///
/// ```
/// use kirin_loop::{Kernel, Kernels, Loop};
///
/// static GEOMETRY: Kernels =
///     Kernels::new(&[Kernel::function("geo.hypot", 2, |x| Ok(x[0].as_float()?.hypot(x[1].as_float()?).into()))]);
///
/// #[kirin_core::dialect(name = "geo", requires(Loop), tables(GEOMETRY))]
/// struct Geo;
///
/// assert!(Kernel::find(&kirin_core::Group::new().with::<Geo>(), "geo.hypot").is_ok());
/// ```
#[derive(Debug)]
pub struct Kernels(&'static [Kernel]);

impl Kernels {
    /// The table of these kernels. A name that an earlier dialect of the group has is not replaced.
    pub const fn new(kernels: &'static [Kernel]) -> Self {
        Self(kernels)
    }
}

impl Extension for Kernels {
    fn contents(&'static self) -> Box<dyn Any> {
        Box::new(self)
    }
}

impl Kernel {
    /// A kernel that takes `arity` arguments. `call` is always given that many, and none that is an error.
    pub const fn function(name: &'static str, arity: usize, call: fn(&[Data]) -> Outcome) -> Self {
        Self { name, body: Body::Function { arity, call }, typing: None }
    }

    /// A kernel for accumulators: `step` takes the total and an element. Called on an array, it starts from `identity`,
    /// or from the first element if that is `null`.
    pub const fn reducer(name: &'static str, identity: fn() -> Data, step: fn(&Data, &Data) -> Outcome) -> Self {
        Self { name, body: Body::Reducer { identity, step }, typing: None }
    }

    const fn typed(self, typing: Typing) -> Self {
        Self { typing: Some(typing), ..self }
    }

    /// The kernel of `group` with this name.
    pub fn find(group: &Group, name: &str) -> Result<Self, Error> {
        Self::named(group, name.as_bytes()).ok_or_else(|| Error::new(format!("there is no kernel `{name}`")))
    }

    fn named(group: &Group, name: &[u8]) -> Option<Self> {
        let find = |name: &[u8]| {
            let users = group.extensions::<&'static Kernels>().flat_map(|(_, kernels)| kernels.0);
            Self::built_in().chain(users).find(|kernel| kernel.name.as_bytes() == name).copied()
        };
        if let Some(kernel) = find(name) {
            return Some(kernel);
        }
        let (_, canonical) = ALIASES.iter().find(|(alias, _)| alias.as_bytes() == name)?;
        find(canonical.as_bytes())
    }

    fn built_in() -> impl Iterator<Item = &'static Self> {
        CORE.0.iter().chain(REDUCERS.0)
    }

    /// The name.
    pub fn name(&self) -> &'static str {
        self.name
    }

    pub(crate) fn check_arity(&self, given: usize) -> Result<(), String> {
        let arity = if let Body::Function { arity, .. } = self.body { arity } else { 1 };
        if given == arity {
            Ok(())
        } else {
            Err(format!("the number of arguments of `{}` is {arity}, not {given}", self.name))
        }
    }

    pub(crate) fn check_reducer(&self) -> Result<(), String> {
        match self.body {
            Body::Reducer { .. } => Ok(()),
            Body::Function { .. } => Err(format!("`{}` is not a reducer", self.name)),
        }
    }

    /// The type that arguments of these types prove the result to have.
    pub fn result_type(&self, arguments: &[LoopType]) -> LoopType {
        self.typing.and_then(|typing| typing(arguments)).unwrap_or(LoopType::Any)
    }

    /// What a reducer gives on no elements.
    pub(crate) fn identity(&self) -> Data {
        if let Body::Reducer { identity, .. } = self.body { identity() } else { Data::NULL }
    }

    /// The kernel's result, which may be an error value.
    pub(crate) fn call(&self, arguments: &[Data]) -> Data {
        self.try_call(arguments).into()
    }

    fn try_call(&self, arguments: &[Data]) -> Outcome {
        self.check_arity(arguments.len()).map_err(DataError::new)?;
        for argument in arguments {
            not_error(argument)?;
        }
        match self.body {
            Body::Function { call, .. } => call(arguments),
            Body::Reducer { identity, .. } => {
                let identity = identity();
                let mut total = if identity.is_null() { None } else { Some(identity) };
                for item in arguments[0].as_array()? {
                    total = Some(self.step(total, item.clone()));
                }
                Ok(total.unwrap_or(Data::NULL))
            }
        }
    }

    /// Folds `element` into `total`. Without a total yet, the element becomes it. The first error is kept.
    pub(crate) fn step(&self, total: Option<Data>, element: Data) -> Data {
        let (Body::Reducer { step, .. }, Some(total)) = (self.body, total) else { return element };
        if let Err(error) = not_error(&total).and(not_error(&element)) {
            return error.into();
        }
        step(&total, &element).into()
    }
}

/// The result of checked integer arithmetic, as a value.
fn checked(result: Option<i128>) -> Outcome {
    result.map(Data::from).ok_or_else(|| DataError::new("an integer does not fit 128 bits"))
}

fn not_error(data: &Data) -> Outcome<()> {
    if let crate::data::Kind::Error(error) = &data.kind { Err(error.clone()) } else { Ok(()) }
}

impl PartialEq for Kernel {
    fn eq(&self, other: &Self) -> bool {
        self.name == other.name
    }
}

impl Eq for Kernel {}

impl Hash for Kernel {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.name.hash(state);
    }
}

impl fmt::Display for Kernel {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "<{}>", Text::from(self.name))
    }
}

impl CustomAttr for Kernel {
    const NAME: &'static str = "loop.kernel";

    fn parse(parser: &mut Parser<'_>) -> Result<Self, Error> {
        parser.expect("<")?;
        let start = parser.mark();
        let name = parser.string()?;
        let Some(kernel) = Self::named(parser.group(), name.as_bytes()) else {
            let shown = match str::from_utf8(name.as_bytes()) {
                Ok(text) => text.to_owned(),
                Err(_) => name.to_string(),
            };
            return Err(parser.error_at(start, format!("there is no kernel `{shown}`")));
        };
        parser.expect(">")?;
        Ok(kernel)
    }

    fn samples() -> Vec<Self> {
        let named_by_rules =
            ["core.add", "core.sub", "core.mul", "core.div", "core.and", "core.or", "core.max", "core.not", "agg.sum"];
        Self::built_in().filter(|kernel| named_by_rules.contains(&kernel.name)).copied().collect()
    }
}
