//! Type variables.

use std::sync::Arc;

use super::PyType;

type Bindings = Vec<(Arc<str>, PyType)>;

impl PyType {
    /// The variable `name`.
    pub fn var(name: &str) -> Self {
        Self::Var(name.into())
    }

    /// This result type of a signature, for a call that passes `arguments` for `parameters`: each variable becomes the
    /// union of what it stands for. `None` if an argument cannot be of its parameter's type.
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
            let possible = argument.meet(&parameter.substitute(&[]));
            if possible == Self::Bottom {
                return None;
            }
            parameter.bind(&possible, &mut bindings);
        }
        Some(self.substitute(&bindings))
    }

    /// Matches this type against `actual`, and records what each variable in it stands for.
    fn bind(&self, actual: &Self, bindings: &mut Bindings) {
        if let Self::Var(name) = self {
            bindings.push((name.clone(), actual.clone()));
            return;
        }
        for pair in self.members().iter().flat_map(|own| actual.members().iter().map(move |member| (own, member))) {
            match pair {
                (own @ Self::Var(_), member) => own.bind(member, bindings),
                (Self::List(own), member @ (Self::List(_) | Self::Any)) => own.bind(&member.item(), bindings),
                (Self::Tuple(own, rest), member @ (Self::Tuple(..) | Self::Any)) => {
                    let known = if let Self::Tuple(known, _) = member { &known[..] } else { &[] };
                    let any = member.item();
                    for (index, own) in own.iter().enumerate() {
                        own.bind(known.get(index).unwrap_or(&any), bindings);
                    }
                    rest.bind(&any, bindings);
                }
                _ => {}
            }
        }
    }

    /// A variable without a binding becomes `Any`.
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
