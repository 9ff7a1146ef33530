//! What comes into a function from outside. Both versions of it get the same.

use kirin_core::__private::trace;
use kirin_core::{Datum, Int, Object, Type};
use kirin_fold::__private::Sampler;
use rustc_hash::FxHashMap;

use super::encoder::{Content, Stuck};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Input {
    Argument(usize),
    /// A result of the event with this number.
    Answer(usize, usize),
    /// What a statement that may give any value gives, by how many did before it.
    Choice(usize),
}

/// Stands for a value of a type that has no samples, such as one of an unknown dialect.
#[derive(PartialEq, Eq, Hash)]
struct Token(usize);

impl std::fmt::Display for Token {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "object {}", self.0)
    }
}

pub struct World<'a> {
    pub inputs: FxHashMap<(Input, Type), Content>,
    /// Without one, the inputs are unknowns.
    pub sampler: Option<(&'a mut Sampler, bool)>,
}

impl World<'_> {
    pub fn get(&mut self, input: Input, ty: &Type) -> Result<Content, Stuck> {
        if let Some(known) = self.inputs.get(&(input, ty.clone())) {
            return Ok(known.clone());
        }
        let may_be_poison = ty.has_poison() && !matches!(input, Input::Choice(_));
        let content: Content = match &mut self.sampler {
            Some((sampler, with_poison)) => sampler
                .value(ty, *with_poison && may_be_poison)
                .unwrap_or_else(|| Object::new(Token(self.inputs.len())).into())
                .into(),
            None => {
                // A value that no meaning can read is only handed on, so any number can stand for it.
                let width = ty.storage().int_width().or(ty.as_opaque().map(|_| 64));
                let width = width.ok_or_else(|| Stuck(format!("it has values of type `{ty}`")))?;
                Content {
                    datum: Datum::from(trace::unknown(width)),
                    poison: if may_be_poison { trace::unknown(1) } else { Int::from(false) },
                }
            }
        };
        self.inputs.insert((input, ty.clone()), content.clone());
        Ok(content)
    }
}
