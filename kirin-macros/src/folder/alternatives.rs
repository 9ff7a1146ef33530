//! Multiplies out the alternatives in patterns: `(A(x) | B(x)), y` becomes `A(x), y` and `B(x), y`.

use syn::{Error, Pat, Result};

use super::fields::is_rust_pattern;

/// Each combination is compiled as a rule of its own.
const MOST_COMBINATIONS: usize = 64;

/// Each way to pick one alternative wherever the `patterns` have some, the first alternatives first.
pub fn combinations<'a>(patterns: impl IntoIterator<Item = &'a Pat>) -> Result<Vec<Vec<Pat>>> {
    let mut lists = vec![Vec::new()];
    for pattern in patterns {
        let options = alternatives(pattern)?;
        check_count(lists.len() * options.len(), pattern)?;
        let mut longer = Vec::new();
        for list in lists {
            longer.extend(options.iter().map(|option| [&list[..], std::slice::from_ref(option)].concat()));
        }
        lists = longer;
    }
    Ok(lists)
}

fn check_count(count: usize, pattern: &Pat) -> Result<()> {
    if count > MOST_COMBINATIONS {
        let message = format!("these alternatives make more than {MOST_COMBINATIONS} rules; move some to a `matcher!`");
        return Err(Error::new_spanned(pattern, message));
    }
    Ok(())
}

/// The struct pattern `whole`, with `field` at this position.
fn with_field(whole: &Pat, position: usize, field: &Pat) -> Pat {
    let mut changed = whole.clone();
    if let Pat::Struct(changed) = &mut changed {
        *changed.fields[position].pat = field.clone();
    }
    changed
}

pub fn alternatives(pattern: &Pat) -> Result<Vec<Pat>> {
    let mut all = Vec::new();
    match pattern {
        Pat::Or(either) => {
            for case in &either.cases {
                all.extend(alternatives(case)?);
            }
        }
        Pat::Paren(inner) => all = alternatives(&inner.pat)?,
        Pat::Ident(named) if let Some((at, inner)) = &named.subpat => {
            for option in alternatives(inner)? {
                all.push(Pat::Ident(syn::PatIdent { subpat: Some((*at, Box::new(option))), ..named.clone() }));
            }
        }
        // In a `Rest`, each operand would have to choose for itself.
        Pat::TupleStruct(call) if !call.path.is_ident("Rest") => {
            for operands in combinations(&call.elems)? {
                all.push(Pat::TupleStruct(syn::PatTupleStruct {
                    elems: operands.into_iter().collect(),
                    ..call.clone()
                }));
            }
        }
        Pat::Struct(whole) => {
            all.push(whole.clone().into());
            // Rust itself matches the alternatives of an attribute.
            for (position, field) in whole.fields.iter().enumerate().filter(|(_, field)| !is_rust_pattern(&field.pat)) {
                let options = alternatives(&field.pat)?;
                all =
                    all.iter().flat_map(|pat| options.iter().map(|option| with_field(pat, position, option))).collect();
                check_count(all.len(), pattern)?;
            }
        }
        other => all.push(other.clone()),
    }
    Ok(all)
}
