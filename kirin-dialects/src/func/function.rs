//! `func.func` and `func.return`.

use kirin_core::text::{Argument, RegionStyle};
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

/// The attributes of a list of arguments or results, as they are stored: not at all, if there are none.
fn stored(attributes: Vec<Dictionary>) -> Vec<Dictionary> {
    if attributes.iter().all(Dictionary::is_empty) { Vec::new() } else { attributes }
}

/// What stands before a function's body.
struct Header<'a> {
    arguments: Vec<Argument<'a>>,
    draft: Draft<Func>,
    /// Whether its inputs are types without names.
    has_bare_types: bool,
}

fn parse_header<'a>(parser: &mut Parser<'a>) -> Result<Box<Header<'a>>, Error> {
    let visibility = VISIBILITIES.into_iter().find(|visibility| parser.eat(visibility)).unwrap_or("public");
    let name = parser.symbol_name()?;
    let mut arguments = Vec::new();
    let inputs = parser.list("(", ")", |parser| {
        let mut named = if parser.peek("%") { Some(parser.argument()?) } else { None };
        let ty = match &named {
            Some(argument) => argument.ty().clone(),
            None => parser.ty()?,
        };
        let attributes = parser.attr_dict()?;
        parser.argument_location(named.as_mut())?;
        arguments.extend(named);
        Ok((ty, attributes))
    })?;
    if !arguments.is_empty() && arguments.len() != inputs.len() {
        return Err(parser.statement_error("either all its arguments have names, or none has"));
    }
    let results = if !parser.eat("->") {
        Vec::new()
    } else if parser.peek("(") {
        parser.list("(", ")", |parser| Ok((parser.ty()?, parser.attr_dict()?)))?
    } else {
        vec![(parser.ty()?, Dictionary::EMPTY)]
    };
    let has_bare_types = arguments.len() != inputs.len();
    let (inputs, on_inputs) = inputs.into_iter().unzip();
    let (results, on_results) = results.into_iter().unzip();
    let signature = Type::function(inputs, results);
    // If it is there, it comes with the other attributes.
    let no_inline = false;
    let draft = Func::new_with(name, signature, visibility.into(), stored(on_inputs), stored(on_results), no_inline);
    let start = parser.mark();
    let attributes = parser.attr_dict_with_keyword()?;
    if let Some(name) =
        ["sym_name", "sym_visibility", "function_type"].into_iter().find(|name| attributes.get(name).is_some())
    {
        parser.warn(start, format!("MLIR rejects `{name}` here, since the function's header says it"));
    }
    Ok(Box::new(Header { arguments, draft: draft.with_attributes(&attributes), has_bare_types }))
}

fn print_types(printer: &mut Printer<'_>, types: &[Type], attributes: &[Dictionary]) {
    printer.text("(").separated(types.iter().enumerate(), |printer, (index, ty)| {
        match attributes.get(index).filter(|attributes| !attributes.is_empty()) {
            Some(attributes) => printer.display(format_args!("{ty} {attributes}")),
            None => printer.ty(ty),
        }
    });
    printer.text(")");
}

impl Syntax for Func {
    fn parse(parser: &mut Parser<'_>) -> Result<Draft<Self>, Error> {
        let header = parse_header(parser)?;
        if !parser.peek("{") {
            return Ok(header.draft.with_regions([parser.empty_region()]));
        }
        let start = parser.mark();
        let body = parser.region(&header.arguments)?;
        if !header.has_bare_types && parser.is_empty(body) {
            return Err(parser.error_at(start, "the body of a function cannot be empty"));
        }
        Ok(header.draft.with_regions([body]))
    }

    fn print(&self, printer: &mut Printer<'_>) {
        let Some(signature) = self.signature.as_function() else { return };
        let body = printer.stmt().body();
        if self.visibility != *"public" {
            printer.text(" ").text(&self.visibility.to_str_lossy());
        }
        printer.text(" ").symbol_name(&self.name);
        let entry = body.entry_block(self.body);
        match entry {
            Some(entry) => {
                printer.text("(").separated(body.arguments(entry).enumerate(), |printer, (index, argument)| {
                    printer.argument(argument, self.argument_attributes.get(index).unwrap_or(&Dictionary::EMPTY))
                });
                printer.text(")");
            }
            None => print_types(printer, signature.inputs(), &self.argument_attributes),
        }
        match signature.results() {
            [] => {}
            [only] if only.as_function().is_none() && self.result_attributes.iter().all(Dictionary::is_empty) => {
                printer.text(" -> ").ty(only);
            }
            results => print_types(printer.text(" -> "), results, &self.result_attributes),
        }
        printer.attr_dict_with_keyword(&["sym_name", "function_type", "sym_visibility", "arg_attrs", "res_attrs"]);
        if entry.is_some() {
            printer.text(" ").region(self.body, RegionStyle::BARE);
        }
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
