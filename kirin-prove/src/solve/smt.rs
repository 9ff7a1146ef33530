//! Conditions as SMT-LIB, for a second opinion.

use std::collections::BTreeMap;

use kirin_core::__prover::Primitive::*;

use super::{Literal, Node, Term, Terms};

fn expression(terms: &Terms, term: Term) -> String {
    let (primitive, first, second) = match terms.node(term) {
        // The soft-float routine has tests of its own.
        Node::Unknown { .. } | Node::Float(..) => return format!("u{}", term.0),
        Node::Constant(value) => return format!("(_ bv{} {})", value.to_unsigned_string(), value.width()),
        &Node::Apply(primitive, a, b) => (primitive, a, b),
    };
    let a = format!("t{}", first.0);
    let b = format!("t{}", second.0);
    let width = terms.width(first);
    let call = |name: &str| format!("({name} {a} {b})");
    let zero = format!("(_ bv0 {width})");
    let less = |is_signed| call(if is_signed { "bvslt" } else { "bvult" });
    let extend = |text: &str, by: u32, is_signed| {
        format!("((_ {}_extend {by}) {text})", if is_signed { "sign" } else { "zero" })
    };
    let bit = |condition: String| format!("(ite {condition} #b1 #b0)");
    let over_places = |name: &str, each: &dyn Fn(String) -> String| {
        (0..width).fold(zero.clone(), |all, place| {
            format!("({name} {all} {})", each(format!("(bvlshr {a} (_ bv{place} {width}))")))
        })
    };
    match primitive {
        Add | Sub | Mul | And | Or | Xor => call(&format!("bv{primitive:?}").to_lowercase()),
        ShiftLeft => call("bvshl"),
        ShiftRight(is_signed) => call(if is_signed { "bvashr" } else { "bvlshr" }),
        Quotient(is_signed) => {
            format!("(ite (= {b} {zero}) {zero} {})", call(if is_signed { "bvsdiv" } else { "bvudiv" }))
        }
        Remainder(is_signed) => call(if is_signed { "bvsrem" } else { "bvurem" }),
        Lesser(is_signed) => format!("(ite {} {a} {b})", less(is_signed)),
        Greater(is_signed) => format!("(ite {} {b} {a})", less(is_signed)),
        CountOnes => over_places("bvadd", &|shifted| format!("(bvand {shifted} (_ bv1 {width}))")),
        FillDown => over_places("bvor", &|shifted| shifted),
        Resize(to, _) if to < width => format!("((_ extract {} 0) {a})", to - 1),
        Resize(to, is_signed) => extend(&a, to - width, is_signed),
        Equal => bit(call("=")),
        Less(is_signed) => bit(less(is_signed)),
        ProductFits(sign) => bit(format!(
            "(= {} (bvmul {} {}))",
            extend(&call("bvmul"), width, sign),
            extend(&a, width, sign),
            extend(&b, width, sign)
        )),
    }
}

pub fn query(terms: &Terms, literals: &[Literal]) -> String {
    let mut lines = BTreeMap::new();
    for &(root, _) in literals {
        terms.postorder(
            root,
            &mut lines,
            |lines, term| lines.contains_key(&term),
            |lines, term| {
                let sort = format!("(_ BitVec {})", terms.width(term));
                let number = term.0;
                lines.insert(
                    term,
                    format!(
                        "(declare-const u{number} {sort}) (define-fun t{number} () {sort} {})\n",
                        expression(terms, term)
                    ),
                );
            },
        );
    }
    let asserted = literals.iter().map(|&(term, truth)| format!("(assert (= t{} #b{}))\n", term.0, u8::from(truth)));
    format!("(reset)\n{}(check-sat)\n", lines.into_values().chain(asserted).collect::<String>())
}
