//! `func.func` and `func.return`.

use kirin_core::traits::{self, Callable, DefaultDialect};
use kirin_core::{Builder, Dictionary, FunctionType, Recipe};
use kirin_fold::prelude::*;

use crate::support::signature::expect_types;

const VISIBILITIES: [&str; 3] = ["public", "private", "nested"];

/// A named function, or the declaration of one that is defined elsewhere.
#[derive(Statement, Clone, Debug)]
#[non_exhaustive]
#[statement(isolated, syntax, check = Self::check, traits(DefaultDialect), implements(Callable))]
pub struct Func {
    /// The name.
    #[attribute(name = "sym_name")]
    pub name: Text,
    /// A function type.
    #[attribute(name = "function_type")]
    pub signature: Type,
    /// `public`, `private` or `nested`.
    #[attribute(name = "sym_visibility", default = Text::from("public"))]
    pub visibility: Text,
    /// The attributes of each argument, or nothing.
    #[attribute(name = "arg_attrs", default)]
    pub argument_attributes: Vec<Dictionary>,
    /// The attributes of each result, or nothing.
    #[attribute(name = "res_attrs", default)]
    pub result_attributes: Vec<Dictionary>,
    /// Keeps the inliner away.
    #[attribute(unit)]
    pub no_inline: bool,
    /// No blocks, for a declaration.
    #[region]
    pub body: Region,
}

impl Func {
    /// A public function whose body `body` builds from its arguments. It returns the values that `body` gives.
    pub fn build<'a>(
        name: impl Into<Text>,
        inputs: impl IntoIterator<Item = Type>,
        body: impl FnOnce(&mut Builder<'_>, &[Value]) -> Result<Vec<Value>, Error> + 'a,
    ) -> Recipe<'a, Self> {
        let name: Text = name.into();
        let inputs: Vec<Type> = inputs.into_iter().collect();
        Recipe::new(move |outer| {
            let (region, results) = outer.region(inputs.clone(), |inner, arguments| {
                let values = body(inner, arguments)?;
                let exit = inner.build(Return::new(values))?;
                Ok(inner.types(&exit.values))
            })?;
            Ok(Self::new(name, Type::function(inputs, results)).with_regions([region]))
        })
    }

    fn check(&self, stmt: StmtRef<'_>) -> Result<(), String> {
        let signature = self.signature.as_function().ok_or("`function_type` must be a function type")?;
        if !VISIBILITIES.iter().any(|visibility| self.visibility == **visibility) {
            return Err(format!("its visibility must be one of {}", VISIBILITIES.join(", ")));
        }
        for (role, attributes, types) in [
            ("argument", &self.argument_attributes, signature.inputs()),
            ("result", &self.result_attributes, signature.results()),
        ] {
            if !attributes.is_empty() && attributes.len() != types.len() {
                return Err(format!(
                    "it needs attributes for each {role} or for none, and has {} for {}",
                    attributes.len(),
                    types.len()
                ));
            }
            let mut names = attributes.iter().flat_map(Dictionary::entries).map(|(name, _)| name);
            if let Some(name) = names.find(|name| !name.as_bytes().contains(&b'.')) {
                return Err(format!("the {role} attribute {name} needs a dialect's name in front"));
            }
        }
        let body = stmt.body();
        match body.entry_block(self.body) {
            Some(entry) => expect_types(body, "its entry block takes", body.arguments(entry), signature.inputs()),
            None if self.visibility == *"public" => Err("a declaration cannot be public; mark it `private`".into()),
            None => Ok(()),
        }
    }
}

impl Callable for Func {
    fn body(&self) -> Region {
        self.body
    }

    fn may_inline(&self) -> bool {
        !self.no_inline
    }
}

impl Syntax for Func {
    fn parse(parser: &mut Parser<'_>) -> Result<Draft<Self>, Error> {
        let visibility = VISIBILITIES.into_iter().find(|visibility| parser.eat(visibility)).unwrap_or("public");
        // If it is there, it comes with the other attributes.
        let no_inline = false;
        parser.function(|name, ty| Self::new_with(name, ty, visibility.into(), Vec::new(), Vec::new(), no_inline))
    }

    fn print(&self, printer: &mut Printer<'_>) {
        if self.visibility != *"public" {
            printer.text(" ").text(&self.visibility.to_str_lossy());
        }
        printer.function(&self.name, &self.signature, self.body, &["sym_name", "function_type", "sym_visibility"]);
    }
}

/// Calls `read` with the signature of `function`, if that is a [`Func`].
pub(super) fn with_signature<T>(function: StmtRef<'_>, read: impl FnOnce(&FunctionType) -> T) -> Option<T> {
    if !function.is::<Func>() {
        return None;
    }
    function.attribute::<Type>("function_type")?.as_function().map(read)
}

/// Leaves the function.
#[derive(Statement, Clone, Debug)]
#[non_exhaustive]
#[statement(terminator, format = "attr-dict ($values : type($values))?", check = Self::check, traits(traits::Return))]
pub struct Return {
    /// The function's results.
    #[operand]
    pub values: Vec<Value>,
}

impl Return {
    fn check(&self, stmt: StmtRef<'_>) -> Result<(), String> {
        let check =
            |signature: &FunctionType| expect_types(stmt.ir(), "it returns", stmt.operands(), signature.results());
        let checked = stmt.parent_stmt().and_then(|parent| with_signature(parent, check));
        checked.unwrap_or_else(|| Err("it must stand directly in a `func.func`".into()))
    }
}
