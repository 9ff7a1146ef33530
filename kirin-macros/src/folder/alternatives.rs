//! Multiplies out the alternatives in patterns: `(A(x) | B(x)), y` becomes `A(x), y` and `B(x), y`.

use syn::{Error, Pat, Result};

/// Each combination is compiled as a rule of its own.
const MOST_COMBINATIONS: usize = 64;

/// Each way to pick one alternative wherever the `patterns` have some, the first alternatives first.
pub fn combinations<'a>(patterns: impl IntoIterator<Item = &'a Pat>) -> Result<Vec<Vec<Pat>>> {
    let mut lists = vec![Vec::new()];
    for pattern in patterns {
        let options = alternatives(pattern)?;
        if lists.len() * options.len() > MOST_COMBINATIONS {
            let message =
                format!("these alternatives make more than {MOST_COMBINATIONS} rules; move some to a `matcher!`");
            return Err(Error::new_spanned(pattern, message));
        }
        let mut longer = Vec::new();
        for list in lists {
            longer.extend(options.iter().map(|option| [&list[..], std::slice::from_ref(option)].concat()));
        }
        lists = longer;
    }
    Ok(lists)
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
        other => all.push(other.clone()),
    }
    Ok(all)
}
