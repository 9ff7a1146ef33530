//! A statement's declaration, with the user's tokens kept for their spans.

use proc_macro2::{TokenStream, TokenTree};
use quote::{ToTokens, quote};
use syn::ext::IdentExt;
use syn::parse::{ParseStream, Parser};
use syn::{Data, DeriveInput, Error, Expr, Fields, Ident, LitStr, Path, Result, Token, Type};

use crate::keys;

pub struct Statement<'a> {
    pub input: &'a DeriveInput,
    pub options: Options,
    pub fields: Vec<Field<'a>>,
}

/// The keys of `#[statement(..)]`.
#[derive(Default)]
pub struct Options {
    pub name: Option<LitStr>,
    pub format: Option<LitStr>,
    /// The keys that take no value.
    pub flags: Vec<Ident>,
    /// The keys that take an expression.
    pub hooks: Vec<(Ident, Expr)>,
    pub traits: Vec<Expr>,
    pub implements: Vec<Path>,
    pub parents: Vec<Path>,
}

const FLAGS: [&str; 10] = [
    "pure",
    "pure_if_regions_are",
    "pinned",
    "commutative",
    "elementwise",
    "terminator",
    "isolated",
    "constant",
    "poison",
    "syntax",
];
const HOOKS: [&str; 6] = ["meaning", "check", "check_type", "pure_if", "speculatable_if", "cost"];

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Role {
    Operand,
    Result,
    Attribute,
    Region,
    Successor,
}

impl Role {
    /// The words by which a field says what it has to do with memory.
    fn marks(self) -> &'static [&'static str] {
        match self {
            Self::Operand => &["reads", "writes", "frees", "viewed", "inspects", "stored", "subscript"],
            _ => &["allocates", "loaded"],
        }
    }

    /// The `Side` of an operand or a result, in generated code.
    pub fn side(self) -> TokenStream {
        if self == Self::Operand { quote!(__kirin::Side::Operands) } else { quote!(__kirin::Side::Results) }
    }
}

const ROLES: [(&str, Role); 5] = [
    ("operand", Role::Operand),
    ("result", Role::Result),
    ("attribute", Role::Attribute),
    ("region", Role::Region),
    ("successor", Role::Successor),
];

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Arity {
    One,
    Optional,
    Variadic,
}

pub struct Field<'a> {
    pub ident: &'a Ident,
    pub ty: &'a Type,
    pub role: Role,
    pub arity: Arity,
    /// The type inside `Option` or `Vec`, or else `ty`.
    pub item: &'a Type,
    /// Its position among the fields of its role.
    pub index: usize,
    pub variable: Option<Ident>,
    pub constraint: Option<Type>,
    pub computed: Option<Expr>,
    /// `name` of an attribute, or `segments` of a list of successors.
    pub text_name: Option<LitStr>,
    pub default: Option<Expr>,
    /// `takes(..)` and `yields(..)` of a region.
    pub takes: Option<Vec<Expr>>,
    pub yields: Option<Vec<Expr>>,
    pub is_unit: bool,
    /// The key `dense_array`, if it is given.
    pub dense_array: Option<Ident>,
    pub adds_poison: bool,
    /// Whether the constructors leave it out.
    pub no_parameter: bool,
    pub at_least: Option<syn::LitInt>,
    /// What it has to do with memory, from [`Role::marks`].
    pub marks: Vec<Ident>,
}

impl<'a> Statement<'a> {
    pub fn parse(input: &'a DeriveInput) -> Result<Self> {
        let options = Options::parse(keys::gather(&input.attrs, "statement")?)?;
        Self::with_options(input, options, Field::parse)
    }

    /// As much as can be read of a declaration that has a mistake.
    pub fn fields_only(input: &'a DeriveInput) -> Option<Self> {
        let lenient = |field| Field::parse(field).or_else(|_| Field::guess(field));
        Self::with_options(input, Options::default(), lenient).ok()
    }

    fn with_options(
        input: &'a DeriveInput,
        options: Options,
        parse: fn(&'a syn::Field) -> Result<Field<'a>>,
    ) -> Result<Self> {
        let declared = match &input.data {
            Data::Struct(data) if !matches!(data.fields, Fields::Unnamed(_)) => &data.fields,
            _ => return Err(Error::new_spanned(&input.ident, "a statement must be a struct with named fields")),
        };
        let mut fields: Vec<Field<'a>> = Vec::new();
        for field in declared {
            let field = parse(field)?;
            fields.push(Field { index: fields.iter().filter(|other| other.role == field.role).count(), ..field });
        }
        // A bare name is a variable if it is one letter or some field binds it, and otherwise a constraint.
        let bound: Vec<Ident> = fields.iter().filter_map(|field| field.variable.clone()).collect();
        for field in fields.iter_mut().filter(|field| field.variable.is_none() && field.computed.is_none()) {
            let Some(Type::Path(path)) = &field.constraint else { continue };
            if let Some(name) = path.path.get_ident()
                && (name.to_string().len() == 1 || bound.contains(name))
            {
                field.variable = Some(name.clone());
                field.constraint = None;
            }
        }
        Ok(Self { input, options, fields })
    }

    pub fn with_role(&self, role: Role) -> impl Iterator<Item = &Field<'a>> + Clone {
        self.fields.iter().filter(move |field| field.role == role)
    }

    /// The type variables, in the order in which they are bound.
    pub fn variables(&self) -> Vec<&Ident> {
        let binders = self.fields.iter().filter(|field| field.constraint.is_some());
        binders.filter_map(|field| field.variable.as_ref()).collect()
    }

    /// The fields' marks that are among `names`.
    pub fn marked<'s>(&'s self, names: &'s [&str]) -> impl Iterator<Item = &'s Ident> {
        self.fields.iter().flat_map(|field| &field.marks).filter(|mark| names.iter().any(|name| mark == name))
    }

    /// Whether its operands are those of one variadic field.
    pub fn has_one_list(&self) -> bool {
        self.with_role(Role::Operand).map(|field| field.arity).eq([Arity::Variadic])
    }

    /// The variadic operands whose types `expr` is computed from.
    pub fn lists_named_by(&self, expr: &Expr) -> impl Iterator<Item = &Field<'a>> {
        self.with_role(Role::Operand).filter(|field| field.arity == Arity::Variadic && mentions(expr, field.ident))
    }

    /// Whether some field's type is computed from those of `list`.
    pub fn is_named(&self, list: &Field<'_>) -> bool {
        let computed = self.fields.iter().flat_map(|field| &field.computed);
        computed.flat_map(|expr| self.lists_named_by(expr)).any(|named| named.ident == list.ident)
    }

    /// Whether there is an operand, and every operand and result is a single value of the one type variable.
    pub fn is_uniform(&self) -> bool {
        let mut values = self.with_role(Role::Operand).chain(self.with_role(Role::Result));
        self.with_role(Role::Operand).next().is_some()
            && self.variables().len() == 1
            && values.all(|field| field.arity == Arity::One && field.variable.is_some())
    }

    /// Whether the field's type follows from the types of the variables in `known`.
    pub fn is_inferable(&self, field: &Field<'_>, known: &[&Ident]) -> bool {
        match (&field.variable, &field.computed) {
            (Some(variable), _) => known.contains(&variable),
            (_, Some(expr)) => self.variables().iter().all(|name| known.contains(name) || !mentions(expr, name)),
            _ => false,
        }
    }
}

/// Whether `name` stands in `expr`, other than as a field or method after a dot.
pub fn mentions(expr: &Expr, name: &Ident) -> bool {
    fn search(tokens: TokenStream, name: &Ident) -> bool {
        let mut follows_dot = false;
        for token in tokens {
            match &token {
                TokenTree::Ident(ident) if ident == name && !follows_dot => return true,
                TokenTree::Group(group) if search(group.stream(), name) => return true,
                _ => {}
            }
            follows_dot = matches!(&token, TokenTree::Punct(punct) if punct.as_char() == '.');
        }
        false
    }
    search(expr.to_token_stream(), name)
}

impl Options {
    fn parse(tokens: TokenStream) -> Result<Self> {
        let mut options = Self::default();
        let known = [&["name", "format", "traits", "implements", "parents"][..], &FLAGS, &HOOKS].concat();
        keys::parse(tokens, &known, |name, key| {
            match name {
                "name" => options.name = Some(key.value()?),
                "format" => options.format = Some(key.value()?),
                "traits" => options.traits = key.list()?,
                "implements" => options.implements = key.list()?,
                "parents" => options.parents = key.list()?,
                _ if HOOKS.contains(&name) => options.hooks.push((key.name.clone(), key.value()?)),
                _ => options.flags.push(key.name.clone()),
            }
            Ok(())
        })?;
        Ok(options)
    }

    /// The key `name`, if it is given.
    pub fn key(&self, name: &str) -> Option<&Ident> {
        self.flags.iter().chain(self.hooks.iter().map(|(key, _)| key)).find(|key| *key == name)
    }

    pub fn has(&self, name: &str) -> bool {
        self.key(name).is_some()
    }

    pub fn hook(&self, name: &str) -> Option<&Expr> {
        self.hooks.iter().find(|(key, _)| key == name).map(|(_, expr)| expr)
    }
}

impl<'a> Field<'a> {
    fn parse(field: &'a syn::Field) -> Result<Self> {
        Self::parse_keys(field, keys::arguments)
    }

    /// The field, as if its attribute had no keys.
    fn guess(field: &'a syn::Field) -> Result<Self> {
        Self::parse_keys(field, |_| Ok(TokenStream::new()))
    }

    fn parse_keys(field: &'a syn::Field, keys_of: fn(&syn::Attribute) -> Result<TokenStream>) -> Result<Self> {
        let ident = field.ident.as_ref().ok_or_else(|| Error::new_spanned(field, "this field needs a name"))?;
        let role_of = |attribute: &'a syn::Attribute| {
            ROLES.iter().find(|(name, _)| attribute.path().is_ident(name)).map(|&(_, role)| (attribute, role))
        };
        let mut marks = field.attrs.iter().filter_map(role_of);
        let Some((attribute, role)) = marks.next() else {
            let message =
                "say what this field is: `#[operand]`, `#[result]`, `#[attribute]`, `#[region]` or `#[successor]`";
            return Err(Error::new_spanned(ident, message));
        };
        if let Some((second, _)) = marks.next() {
            return Err(Error::new_spanned(second, "a field has one role; remove this"));
        }
        let (arity, item) = match wrapper(&field.ty) {
            Some((name, item)) if name == "Option" => (Arity::Optional, item),
            Some((name, item)) if name == "Vec" && role != Role::Attribute => (Arity::Variadic, item),
            _ => (Arity::One, &field.ty),
        };
        let mut field = Self {
            ident,
            ty: &field.ty,
            role,
            arity,
            item,
            index: 0,
            variable: None,
            constraint: None,
            computed: None,
            text_name: None,
            default: None,
            takes: None,
            yields: None,
            is_unit: false,
            dense_array: None,
            adds_poison: false,
            no_parameter: false,
            at_least: None,
            marks: Vec::new(),
        };
        let tokens = keys_of(attribute)?;
        let known: &[&str] = match role {
            Role::Operand | Role::Result => {
                let tokens = field.take_marks(tokens)?;
                Parser::parse2(|input: ParseStream<'_>| field.parse_type(input), tokens)?;
                return Ok(field);
            }
            Role::Attribute => &["name", "default", "unit", "dense_array", "adds_poison", "no_parameter"],
            Role::Successor => &["segments"],
            Role::Region => &["takes", "yields"],
        };
        keys::parse(tokens, known, |name, key| {
            let usual = || syn::parse_quote_spanned!(key.name.span()=> ::core::default::Default::default());
            match name {
                "default" => field.default = Some(key.optional_value()?.unwrap_or_else(usual)),
                "adds_poison" => field.adds_poison = true,
                "dense_array" => field.dense_array = Some(key.name.clone()),
                "unit" => field.is_unit = true,
                "no_parameter" => field.no_parameter = true,
                "takes" => field.takes = Some(key.list()?),
                "yields" => field.yields = Some(key.list()?),
                _ => field.text_name = Some(key.value()?),
            }
            Ok(())
        })?;
        Ok(field)
    }

    /// Takes the marks out of a list of keys, wherever they stand, and gives the rest.
    fn take_marks(&mut self, tokens: TokenStream) -> Result<TokenStream> {
        let tokens: Vec<TokenTree> = tokens.into_iter().collect();
        let mut rest: Vec<TokenStream> = Vec::new();
        let is_mark_of = |role: Role, word: &Ident| role.marks().iter().any(|mark| word == mark);
        for key in tokens.split(|token| matches!(token, TokenTree::Punct(comma) if comma.as_char() == ',')) {
            match key {
                [TokenTree::Ident(word)] if is_mark_of(self.role, word) => self.marks.push(word.clone()),
                [TokenTree::Ident(word)] if is_mark_of(Role::Operand, word) || is_mark_of(Role::Result, word) => {
                    return Err(keys::unknown(
                        word.span(),
                        "mark for this field called",
                        &word.to_string(),
                        self.role.marks(),
                    ));
                }
                _ => rest.push(key.iter().cloned().collect()),
            }
        }
        Ok(quote!(#(#rest),*))
    }

    /// Reads nothing, `T: Constraint`, a bare variable or constraint, `= expr`, or `Constraint = expr`.
    fn parse_type(&mut self, input: ParseStream<'_>) -> Result<()> {
        let is_at_count = || input.cursor().ident().is_some_and(|(key, _)| key == "at_least");
        if !input.is_empty() && !input.peek(Token![=]) && !is_at_count() {
            if input.peek(Ident) && input.peek2(Token![:]) && !input.peek2(Token![::]) {
                self.variable = Some(input.parse()?);
                input.parse::<Token![:]>()?;
            }
            self.constraint = Some(input.parse()?);
        }
        if self.variable.is_none() && input.parse::<Option<Token![=]>>()?.is_some() {
            self.computed = Some(input.parse()?);
        }
        input.parse::<Option<Token![,]>>()?;
        if is_at_count() {
            input.parse::<Ident>()?;
            input.parse::<Token![=]>()?;
            let count: syn::LitInt = input.parse()?;
            count.base10_parse::<u16>()?;
            self.at_least = Some(count);
        }
        let forms = "write `T: Constraint`, `T`, `Constraint`, `= type` or `Constraint = type`";
        if input.is_empty() { Ok(()) } else { Err(input.error(forms)) }
    }

    /// The name in the struct and in a format.
    pub fn name(&self) -> String {
        self.ident.unraw().to_string()
    }

    /// The fewest values that it may have.
    pub fn least(&self) -> usize {
        let given = self.at_least.as_ref().and_then(|count| count.base10_parse().ok());
        given.unwrap_or(usize::from(self.arity == Arity::One))
    }

    /// The name in the generic form.
    pub fn attribute_name(&self) -> String {
        match &self.text_name {
            Some(given) => given.value(),
            None => self.name(),
        }
    }

    /// Whether this is an attribute that may be left out.
    pub fn is_omissible(&self) -> bool {
        self.role == Role::Attribute && (self.default.is_some() || self.is_unit || self.arity == Arity::Optional)
    }
}

/// The name and the argument of a type such as `Vec<Value>`.
fn wrapper(ty: &Type) -> Option<(&Ident, &Type)> {
    let path = match ty {
        // A type that came through a `macro_rules` fragment.
        Type::Group(group) => return wrapper(&group.elem),
        Type::Path(path) => path,
        _ => return None,
    };
    let last = path.path.segments.last()?;
    let syn::PathArguments::AngleBracketed(arguments) = &last.arguments else { return None };
    match arguments.args.first()? {
        syn::GenericArgument::Type(item) => Some((&last.ident, item)),
        _ => None,
    }
}
