//! Every check of a declaration, but those of its format string.

use syn::{Error, Result};

use super::ast::{Arity, Role, Statement};
use crate::keys;

pub fn check(statement: &Statement<'_>) -> Result<()> {
    if !statement.input.generics.params.is_empty() {
        let message = "a statement cannot be generic; share a type between fields with `#[operand(T: Constraint)]`";
        return Err(Error::new_spanned(&statement.input.generics, message));
    }
    if let Some(field) = statement.fields.get(usize::from(u8::MAX)) {
        return Err(Error::new_spanned(field.ident, "a statement has at most 255 fields; use a `Vec`"));
    }
    if let Some(name) = &statement.options.name {
        keys::check_name(name)?;
    }
    variables(statement)?;
    attributes(statement)?;
    lists(statement)?;
    conflicts(statement)?;
    memory(statement)?;
    requirements(statement)
}

fn variables(statement: &Statement<'_>) -> Result<()> {
    let bound = statement.variables();
    if let Some((_, again)) = bound.iter().enumerate().find(|(index, name)| bound[..*index].contains(name)) {
        return Err(Error::new_spanned(again, format!("`{again}` is bound twice; write just `{again}` here")));
    }
    match statement.fields.iter().filter_map(|field| field.variable.as_ref()).find(|name| !bound.contains(name)) {
        Some(name) => {
            let message = format!(
                "the type variable `{name}` is not bound; write `{name}: AnyType`, or a narrower constraint, on one field \
                 (if `{name}` is a constraint, write `self::{name}`)"
            );
            Err(Error::new_spanned(name, message))
        }
        None => Ok(()),
    }
}

fn attributes(statement: &Statement<'_>) -> Result<()> {
    let mut names = Vec::new();
    for field in statement.with_role(Role::Attribute) {
        let name = field.attribute_name();
        if names.contains(&name) {
            let span = field.text_name.as_ref().map_or(field.ident.span(), syn::LitStr::span);
            return Err(Error::new(span, format!("two attributes are called `{name}`; rename one")));
        }
        if [field.is_unit, field.default.is_some(), field.arity == Arity::Optional].iter().filter(|&&is| is).count() > 1
        {
            return Err(Error::new_spanned(
                field.ident,
                "an attribute is `unit`, has a `default` or is an `Option`; keep one",
            ));
        }
        if field.no_parameter && !field.is_omissible() {
            return Err(Error::new_spanned(field.ident, "an attribute with `no_parameter` needs a `default`"));
        }
        names.push(name);
    }
    Ok(())
}

/// Nothing records where one list of regions or successors ends, so there can be only one of each.
fn lists(statement: &Statement<'_>) -> Result<()> {
    if let Some(count) =
        statement.fields.iter().filter(|field| field.arity != Arity::Variadic).find_map(|field| field.at_least.as_ref())
    {
        return Err(Error::new_spanned(count, "only a `Vec` has a least count"));
    }
    for role in [Role::Region, Role::Successor] {
        if let Some(second) = statement.with_role(role).filter(|field| field.arity != Arity::One).nth(1) {
            return Err(Error::new_spanned(second.ty, "only one field of this role can be a `Vec` or an `Option`"));
        }
    }
    Ok(())
}

fn conflicts(statement: &Statement<'_>) -> Result<()> {
    let options = &statement.options;
    for exclusive in
        [&["pure", "pure_if", "pure_if_regions_are"][..], &["pinned", "speculatable_if"], &["constant", "poison"]]
    {
        let mut given = exclusive.iter().filter_map(|name| options.key(name));
        if let Some((first, second)) = given.next().zip(given.next()) {
            return Err(Error::new_spanned(second, format!("`{first}` and `{second}` exclude each other; keep one")));
        }
    }
    if let Some(syntax) = options.key("syntax")
        && options.format.is_some()
    {
        return Err(Error::new_spanned(syntax, "`format` and `syntax` exclude each other; keep one"));
    }
    Ok(())
}

fn memory(statement: &Statement<'_>) -> Result<()> {
    let effects = || statement.marked(&["reads", "writes", "frees", "allocates"]);
    let is_pure =
        ["pure", "pure_if", "pure_if_regions_are", "constant", "poison"].iter().any(|name| statement.options.has(name));
    if let Some(effect) = effects().next()
        && is_pure
    {
        return Err(Error::new_spanned(
            effect,
            format!("a statement that `{effect}` is not pure; keep one of the two"),
        ));
    }
    for (value, effect) in [("loaded", "reads"), ("stored", "writes")] {
        let is_plain = effects().map(ToString::to_string).eq([effect]) && statement.marked(&[value]).count() == 1;
        if let Some(mark) = statement.marked(&[value]).next().cloned()
            && !is_plain
        {
            let message = format!("one field is `{value}`, beside one operand that `{effect}` and no other effect");
            return Err(Error::new_spanned(mark, message));
        }
    }
    let allowed_views = if statement.with_role(Role::Result).next().is_some() { 1 } else { 0 };
    if let Some(mark) = statement.marked(&["viewed"]).nth(allowed_views) {
        return Err(Error::new_spanned(mark, "the first result is a view of just one operand"));
    }
    Ok(())
}

fn requirements(statement: &Statement<'_>) -> Result<()> {
    let arities = |role: Role| statement.with_role(role).map(|field| field.arity).collect::<Vec<_>>();
    let options = &statement.options;
    let is_leaf = arities(Role::Result) == [Arity::One]
        && [Role::Operand, Role::Region, Role::Successor].into_iter().all(|role| arities(role).is_empty());
    let is_pure = ["pure", "pure_if", "pure_if_regions_are"].iter().any(|name| options.has(name));
    let holds_value = is_leaf && arities(Role::Attribute).first() == Some(&Arity::One);
    let requirements = [
        (
            "commutative",
            arities(Role::Operand).starts_with(&[Arity::One; 2]) || statement.has_one_list(),
            "two single operands first, or one `Vec` of operands",
        ),
        ("constant", holds_value, "one result, no operands, and a `Constant` as its first attribute"),
        ("poison", is_leaf, "one result and no operands"),
        ("isolated", !arities(Role::Region).is_empty(), "a `#[region]` field"),
        ("pure_if_regions_are", !arities(Role::Region).is_empty(), "a `#[region]` field"),
        ("pinned", is_pure, "`pure` too; a statement with effects stays in place anyway"),
        ("speculatable_if", is_pure, "`pure` too"),
    ];
    for (name, is_met, need) in requirements {
        if let Some(key) = options.key(name)
            && !is_met
        {
            return Err(Error::new_spanned(key, format!("a `{name}` statement needs {need}")));
        }
    }
    if let Some(field) = statement.with_role(Role::Successor).next()
        && !options.has("terminator")
    {
        return Err(Error::new_spanned(
            field.ident,
            "only a terminator has successors; add `#[statement(terminator)]`",
        ));
    }
    Ok(())
}
