//! Lets the branches of a rule's body give answers of different types, as in
//! `if c.is_one() { x } else { AddI::new(x, x) }`.

use quote::ToTokens;
use syn::spanned::Spanned;
use syn::{Block, Expr, Stmt};

/// `body` with its branches wrapped in one type, if one builds a statement and another does something else.
///
/// Other bodies are left as they are, since a branch such as `None` or `x.into()` needs the others to tell its type.
pub fn unify(body: &Expr) -> Option<Expr> {
    let mut body = body.clone();
    let mut leaves = Vec::new();
    find_leaves(&mut body, &mut leaves);
    let built: Vec<Option<String>> = leaves.iter().map(|leaf| type_built_by(leaf)).collect();
    if built.iter().all(|own| *own == built[0]) || leaves.iter().any(|leaf| takes_type_from_others(leaf)) {
        return None;
    }
    let last = leaves.len() - 1;
    for (position, leaf) in leaves.into_iter().enumerate() {
        if position < last {
            *leaf = syn::parse_quote_spanned!(leaf.span()=> ::kirin_fold::__private::Branch::This(#leaf));
        }
        for _ in 0..position {
            *leaf = syn::parse_quote_spanned!(leaf.span()=> ::kirin_fold::__private::Branch::Later(#leaf));
        }
    }
    Some(body)
}

/// The expressions that give the value of `expr`, one on each of its branches.
fn find_leaves<'a>(expr: &'a mut Expr, leaves: &mut Vec<&'a mut Expr>) {
    match expr {
        Expr::If(choice) => {
            find_leaves_of_block(&mut choice.then_branch, leaves);
            if let Some((_, otherwise)) = &mut choice.else_branch {
                find_leaves(otherwise, leaves);
            }
        }
        Expr::Match(choice) => {
            for arm in &mut choice.arms {
                find_leaves(&mut arm.body, leaves);
            }
        }
        Expr::Block(block) => find_leaves_of_block(&mut block.block, leaves),
        leaf => leaves.push(leaf),
    }
}

fn find_leaves_of_block<'a>(block: &'a mut Block, leaves: &mut Vec<&'a mut Expr>) {
    if let Some(Stmt::Expr(tail, None)) = block.stmts.last_mut() {
        find_leaves(tail, leaves);
    }
}

/// The `S` of `S::new(..)` or `S::new_with(..)`.
fn type_built_by(leaf: &Expr) -> Option<String> {
    let Expr::Call(call) = leaf else { return None };
    let Expr::Path(function) = &*call.func else { return None };
    let mut segments = function.path.segments.iter().rev();
    let name = &segments.next()?.ident;
    let is_constructor = (name == "new" || name == "new_with") && !call.args.is_empty();
    if !is_constructor {
        return None;
    }
    Some(segments.next()?.to_token_stream().to_string())
}

fn takes_type_from_others(leaf: &Expr) -> bool {
    match leaf {
        Expr::MethodCall(call) => ["into", "collect", "unwrap_or_default"].iter().any(|name| call.method == name),
        Expr::Call(call) => call.args.is_empty(),
        Expr::Path(name) => name.path.is_ident("None"),
        Expr::Macro(_) | Expr::Try(_) => true,
        _ => false,
    }
}
