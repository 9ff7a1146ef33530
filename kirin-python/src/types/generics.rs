//! Type variables, for generic signatures such as `(list[T], int) -> T`.
//!
//! There is no unification: a variable that matches several types becomes their union, so two uses of it never
//! conflict.

use std::sync::Arc;

use super::PyType;

/// Each type that a variable has matched. A name may occur more than once.
type Bindings = Vec<(Arc<str>, PyType)>;

impl PyType {
    /// The variable `name`.
    pub fn var(name: &str) -> Self {
        Self::Var(name.into())
    }

    /// The type of a call that passes `arguments` to the signature `(parameters) -> self`. Each variable becomes the
    /// union of the types that it matches. `None` if an argument cannot be of its parameter's type.
    ///
    /// ```
    /// use kirin_python::PyType;
    ///
    /// let item = PyType::var("T");
    /// let parameters = [PyType::list(item.clone()), item.clone()];
    /// let result = item.instantiate(&parameters, &[PyType::list(PyType::Int), PyType::None]);
    /// assert_eq!(result, Some(PyType::union([PyType::Int, PyType::None])));
    /// ```
    pub fn instantiate(&self, parameters: &[Self], arguments: &[Self]) -> Option<Self> {
        let mut bindings = Bindings::new();
        for (parameter, argument) in parameters.iter().zip(arguments) {
            // With no bindings, every variable becomes `Any`.
            let erased = parameter.substitute(&[]);
            // An overlap is enough: the result only describes the calls that succeed.
            let accepted = argument.meet(&erased);
            if accepted == Self::Bottom {
                return None;
            }
            parameter.bind(&accepted, &mut bindings);
        }
        Some(self.substitute(&bindings))
    }

    /// Matches this type against `actual`, and records what each variable in it stands for.
    fn bind(&self, actual: &Self, bindings: &mut Bindings) {
        if let Self::Var(name) = self {
            bindings.push((name.clone(), actual.clone()));
            return;
        }
        // Either side may be a union.
        for pattern in self.members() {
            for member in actual.members() {
                pattern.bind_member(member, bindings);
            }
        }
    }

    /// Like `bind`, where neither type is a union.
    fn bind_member(&self, actual: &Self, bindings: &mut Bindings) {
        match (self, actual) {
            (Self::Var(_), _) => self.bind(actual, bindings),
            (Self::List(item), Self::List(_) | Self::Any) => item.bind(&actual.item(), bindings),
            (Self::Tuple(leading, rest), Self::Tuple(..) | Self::Any) => {
                let actual_leading = if let Self::Tuple(items, _) = actual { &items[..] } else { &[] };
                // The union of all its items stands in where the position is not known.
                let some_item = actual.item();
                for (index, pattern) in leading.iter().enumerate() {
                    pattern.bind(actual_leading.get(index).unwrap_or(&some_item), bindings);
                }
                rest.bind(&some_item, bindings);
            }
            _ => {}
        }
    }

    /// Replaces each variable by the union of its bindings, or by `Any` if it has none.
    pub(super) fn substitute(&self, bindings: &[(Arc<str>, Self)]) -> Self {
        match self {
            Self::Var(name) if bindings.iter().all(|(bound, _)| bound != name) => Self::Any,
            Self::Var(name) => {
                Self::union(bindings.iter().filter(|(bound, _)| bound == name).map(|(_, ty)| ty.clone()))
            }
            _ => self.map_parts(&|part| part.substitute(bindings)),
        }
    }
}
