//! Writes a statement's description and its `Statement` implementation.

use proc_macro2::{Span, TokenStream};
use quote::{quote, quote_spanned};
use syn::spanned::Spanned;
use syn::{Expr, Ident, Result};

use super::ast::{Arity, Field, Options, Role, Statement, mentions};
use super::{constructor, format};
use crate::hygiene::local;
use crate::keys;

pub fn statement(statement: &Statement<'_>) -> Result<TokenStream> {
    let ident = &statement.input.ident;
    let name = match &statement.options.name {
        Some(name) => name.value(),
        None => keys::snake_case(ident),
    };
    let info = info(statement)?;
    let constructors = constructor::expand(statement);
    let operands = statement.with_role(Role::Operand);
    let least: usize = operands.clone().map(Field::least).sum();
    let most = if operands.clone().any(|field| field.arity == Arity::Variadic) { usize::MAX } else { operands.count() };
    let idents: Vec<_> = statement.fields.iter().map(|field| field.ident).collect();
    let reads = statement.fields.iter().map(|field| read(statement, field));
    let parts = local("parts");
    Ok(quote! {
        const _: () = {
            use ::kirin_core::__private as __kirin;

            // An associated constant, so that the user's expressions can say `Self`.
            impl #ident {
                const __KIRIN_INFO: __kirin::StatementInfo = #info;
            }
            static __KIRIN_INFO: __kirin::StatementInfo = #ident::__KIRIN_INFO;

            #[automatically_derived]
            impl ::kirin_core::Statement for #ident {
                const NAME: &'static str = #name;
                const OPERANDS: (usize, usize) = (#least, #most);

                #[inline]
                const INFO: &'static __kirin::StatementInfo = &__KIRIN_INFO;

                #[inline]
                #[allow(unused_variables)]
                fn read(#parts: &__kirin::Parts<'_>) -> Self {
                    Self { #(#idents: #reads),* }
                }

                #[inline]
                fn duplicate(&self) -> Self {
                    Self { #(#idents: ::core::clone::Clone::clone(&self.#idents)),* }
                }
            }

            #constructors
        };
    })
}

/// The expression that reads one field of the struct from the statement's parts.
fn read(statement: &Statement<'_>, field: &Field<'_>) -> TokenStream {
    let parts = local("parts");
    let index = field.index;
    let side = field.role.side();
    let span = field.ty.span();
    let items = match field.role {
        Role::Attribute => return read_attribute(field, &quote!(#parts.attributes)),
        Role::Region => quote!(#parts.region_field(#index)),
        Role::Successor => quote!(#parts.successor_field(#index)),
        role if statement.with_role(role).take(index + 1).all(|field| field.arity == Arity::One) => {
            return quote_spanned!(span=> __kirin::field(::core::iter::once(#parts.value(#side, #index))));
        }
        _ => quote!(#parts.field(#side, #index)),
    };
    quote_spanned!(span=> __kirin::field(#items))
}

fn read_attribute(field: &Field<'_>, attributes: &TokenStream) -> TokenStream {
    let &Field { index, item, .. } = field;
    if field.is_unit {
        return quote_spanned!(item.span()=> #attributes.declared(#index).is_some());
    }
    let from_attr = quote_spanned!(item.span()=> <#item as ::kirin_core::Attribute>::from_attr);
    let value = quote_spanned!(item.span()=> #attributes.declared(#index).and_then(#from_attr));
    match (&field.default, field.arity) {
        (Some(default), _) => quote!(match #value { __kirin::Some(value) => value, __kirin::None => #default }),
        (None, Arity::One) => quote!(__kirin::present(#value)),
        (None, _) => value,
    }
}

fn info(statement: &Statement<'_>) -> Result<TokenStream> {
    let options = &statement.options;
    let [operands, results, regions, successors] =
        [Role::Operand, Role::Result, Role::Region, Role::Successor].map(|role| {
            let fields = statement.with_role(role).map(|field| value_field(statement, field));
            quote!(&[#(#fields),*])
        });
    let attributes = statement.with_role(Role::Attribute).map(attribute_field);
    let flags = flags(statement);
    let region_types = statement.with_role(Role::Region).filter_map(|field| region_types(statement, field));
    let parents =
        options.parents.iter().map(|path| quote_spanned!(path.span()=> <#path as ::kirin_core::Statement>::info));
    let variables = statement.variables().len() as u8;
    let marks = marks(statement.fields.iter().flat_map(|field| &field.marks));
    let adding_poison = statement.fields.iter().filter(|field| field.adds_poison).map(|field| field.index);
    let form = form(statement)?;
    let conditions = conditions(options);
    let hooks = hooks(options);
    let traits = traits(options);
    let constructor = constructor::describe(statement);
    Ok(quote! {
        __kirin::StatementInfo {
            constructor: #constructor,
            name: <Self as ::kirin_core::Statement>::NAME,
            flags: #flags,
            marks: #marks,
            operands: #operands,
            results: #results,
            attributes: &[#(#attributes),*],
            regions: #regions,
            successors: #successors,
            region_types: &[#(#region_types),*],
            parents: &[#(#parents),*],
            variables: #variables,
            adding_poison: &[#(#adding_poison),*],
            form: #form,
            traits: #traits,
            #conditions
            #hooks
            ..__kirin::StatementInfo::EMPTY
        }
    })
}

fn flags(statement: &Statement<'_>) -> TokenStream {
    let options = &statement.options;
    let mut flags = vec!["commutative", "terminator", "isolated", "constant", "poison", "elementwise"];
    flags.retain(|name| options.has(name));
    if statement.is_uniform() {
        flags.push("uniform");
    }
    if options.has("commutative") && statement.has_one_list() {
        flags.push("unordered");
    }
    for (role, flag) in [(Role::Operand, "fixed_operands"), (Role::Result, "fixed_results")] {
        if statement.with_role(role).all(|field| field.arity == Arity::One) {
            flags.push(flag);
        }
    }
    let names = flags.iter().map(|name| Ident::new(&name.to_uppercase(), Span::call_site()));
    quote!(0 #(| __kirin::flag::#names)*)
}

fn marks<'a>(words: impl IntoIterator<Item = &'a Ident>) -> TokenStream {
    let names = words.into_iter().map(|word| Ident::new(&word.to_string().to_uppercase(), Span::call_site()));
    quote!(0 #(| __kirin::mark::#names)*)
}

fn option(value: Option<impl quote::ToTokens>) -> TokenStream {
    match value {
        Some(value) => quote!(__kirin::Some(#value)),
        None => quote!(__kirin::None),
    }
}

fn value_field(statement: &Statement<'_>, field: &Field<'_>) -> TokenStream {
    let name = field.name();
    let arity = match field.arity {
        Arity::One => quote!(One),
        Arity::Optional => quote!(Optional),
        Arity::Variadic => quote!(Variadic),
    };
    let position = statement.variables().iter().position(|&name| Some(name) == field.variable.as_ref());
    let variable = option(position.map(|index| index as u8));
    let constraint =
        option(field.constraint.as_ref().map(|ty| quote_spanned!(ty.span()=> __kirin::Constraint::of::<#ty>())));
    let computed =
        option(field.computed.as_ref().map(|expr| computed_type(statement, expr, &quote!(IntoType::into_type))));
    let segments = option(match &field.text_name {
        Some(given) => Some(given.value()),
        None if field.role == Role::Successor && field.arity == Arity::Variadic => Some(format!("{name}_segments")),
        None => None,
    });
    let least = field.least();
    let is_named = statement.is_named(field);
    let marks = marks(&field.marks);
    quote! {
        __kirin::Field {
            least: #least,
            marks: #marks,
            is_named: #is_named,
            name: #name,
            arity: __kirin::Arity::#arity,
            variable: #variable,
            constraint: #constraint,
            computed: #computed,
            segments: #segments,
        }
    }
}

fn region_types(statement: &Statement<'_>, region: &Field<'_>) -> Option<TokenStream> {
    if region.takes.is_none() && region.yields.is_none() {
        return None;
    }
    let [takes, yields] = [&region.takes, &region.yields].map(|list| {
        let Some(list) = list else { return quote!(__kirin::None) };
        let sources = list.iter().map(|expr| type_source(statement, expr));
        quote!(__kirin::Some(&[#(#sources),*]))
    });
    let index = region.index;
    Some(quote!(__kirin::RegionTypes { index: #index, takes: #takes, yields: #yields }))
}

/// One item of a region's `takes` or `yields`: the name of an operand or result field, or any other expression.
fn type_source(statement: &Statement<'_>, expr: &Expr) -> TokenStream {
    for field in statement.with_role(Role::Operand).chain(statement.with_role(Role::Result)) {
        if matches!(expr, Expr::Path(path) if path.path.is_ident(field.ident)) {
            let side = field.role.side();
            let index = field.index;
            return quote!(__kirin::TypeSource::Field(#side, #index));
        }
    }
    let compute = computed_type(statement, expr, &quote!(IntoTypes::into_types));
    quote!(__kirin::TypeSource::Computed(#compute))
}

/// A function that evaluates `expr` with the type variables and attributes that it mentions in scope.
fn computed_type(statement: &Statement<'_>, expr: &Expr, convert: &TokenStream) -> TokenStream {
    let scope = local("scope");
    let variables = (0u8..).zip(statement.variables()).filter(|(_, name)| mentions(expr, name));
    let variables =
        variables.map(|(index, name)| quote!(#[allow(non_snake_case, unused)] let #name = #scope.variable(#index)?;));
    let attributes = statement.with_role(Role::Attribute).filter(|field| mentions(expr, field.ident)).map(|field| {
        let &Field { ident, ty, .. } = field;
        let value = read_attribute(field, &quote!(#scope.attributes));
        quote!(#[allow(unused)] let #ident: &#ty = &#value;)
    });
    let lists = statement.lists_named_by(expr).map(|field| {
        let ident = field.ident;
        let name = field.name();
        quote!(let #ident: &[::kirin_core::Type] = &#scope.types(#name);)
    });
    let result = quote_spanned!(expr.span()=> __kirin::#convert(#expr));
    quote!(|#scope| { let _ = #scope; #(#variables)* #(#attributes)* #(#lists)* #result })
}

fn attribute_field(field: &Field<'_>) -> TokenStream {
    let name = field.attribute_name();
    let item = field.item;
    if field.is_unit {
        return quote!(__kirin::AttrField::unit(#name));
    }
    let presence = match (&field.default, field.arity) {
        (Some(default), _) => {
            quote_spanned!(item.span()=> Default(|| <#item as ::kirin_core::Attribute>::to_attr(&#default)))
        }
        (None, Arity::One) => quote!(Required),
        (None, _) => quote!(Optional),
    };
    let mut base = quote_spanned!(item.span()=> <#item as ::kirin_core::Attribute>::FIELD);
    if let Some(key) = &field.dense_array {
        base = quote_spanned!(key.span()=> __kirin::AttrField::dense_array(#base));
    }
    quote_spanned!(item.span()=> __kirin::AttrField { name: #name, presence: __kirin::Presence::#presence, ..#base })
}

fn form(statement: &Statement<'_>) -> Result<TokenStream> {
    Ok(match (&statement.options.format, statement.options.key("syntax")) {
        (Some(literal), _) => {
            let items = format::expand(statement, literal)?;
            quote!(__kirin::Form::Format(#items))
        }
        (None, Some(key)) => quote_spanned!(key.span()=> __kirin::Form::custom::<Self>()),
        (None, None) => quote!(__kirin::Form::Generic),
    })
}

/// Wraps a function of `(&Self, &dyn Lookup)`. Its type is spelled out, so that a wrong one is an error at its name.
fn with_lookup(function: &Expr, output: &TokenStream) -> TokenStream {
    let parts = local("parts");
    let lookup = local("lookup");
    let typed = local("typed");
    quote! {
        |#parts, #lookup| {
            let #typed: fn(&Self, &dyn ::kirin_core::Lookup) -> #output = #function;
            #typed(&<Self as ::kirin_core::Statement>::read(#parts), #lookup)
        }
    }
}

fn conditions(options: &Options) -> TokenStream {
    let conditional = |name: &str| {
        let test = with_lookup(options.hook(name)?, &quote!(bool));
        Some(quote!(If(#test)))
    };
    let pure = if let Some(condition) = conditional("pure_if") {
        condition
    } else if options.has("pure_if_regions_are") {
        quote!(OfRegions)
    } else if ["pure", "constant", "poison"].iter().any(|name| options.has(name)) {
        quote!(Always)
    } else {
        quote!(Never)
    };
    // A statement that chooses a region can branch on poison or loop for ever, whatever the regions hold.
    let stays = options.has("pinned") || options.has("pure_if_regions_are");
    let speculatable = match conditional("speculatable_if") {
        Some(condition) => condition,
        None if stays => quote!(Never),
        None => quote!(Always),
    };
    quote!(pure: __kirin::Condition::#pure, speculatable: __kirin::Condition::#speculatable,)
}

/// Marks a closure for inlining. The entry of a meaning for machine words is only fast if it sees the meaning's body.
fn inlined(function: &Expr) -> TokenStream {
    match function {
        Expr::Group(group) => inlined(&group.expr),
        Expr::Closure(closure) => quote!({ #[inline(always)] #closure }),
        other => quote!(#other),
    }
}

fn hooks(options: &Options) -> TokenStream {
    let stmt = local("stmt");
    let typed = local("typed");
    let outcome = quote!(__kirin::Result<(), ::std::string::String>);
    let hooks = options.hooks.iter().map(|(key, expr)| match key.to_string().as_str() {
        "cost" => quote!(cost: #expr,),
        "meaning" => {
            let meaning = inlined(expr);
            let checked = quote_spanned!(expr.span()=> __kirin::meaning::<Self, _, _>(|| #meaning));
            quote!(meaning: __kirin::Some(&#checked),)
        }
        "check_type" => {
            let check = with_lookup(expr, &outcome);
            quote!(check_type: __kirin::Some(#check),)
        }
        "check" => quote! {
            check: __kirin::Some(|#stmt| {
                let #typed: fn(&Self, ::kirin_core::StmtRef<'_>) -> #outcome = #expr;
                #typed(&<Self as ::kirin_core::Statement>::read(&__kirin::StmtRefInternals::parts(#stmt)), #stmt)
            }),
        },
        _ => TokenStream::new(),
    });
    hooks.collect()
}

fn traits(options: &Options) -> TokenStream {
    let parts = local("parts");
    let borrower = local("borrower");
    let values = &options.traits;
    let interfaces = options.implements.iter().map(|path| {
        quote_spanned! {path.span()=>
            __kirin::Interface::<dyn #path> {
                boxed: |#parts| __kirin::Box::new(<Self as ::kirin_core::Statement>::read(#parts)),
                lend: |#parts, #borrower| #borrower(&<Self as ::kirin_core::Statement>::read(#parts)),
            }
        }
    });
    quote!(&[#(&#values,)* #(&#interfaces,)*])
}
