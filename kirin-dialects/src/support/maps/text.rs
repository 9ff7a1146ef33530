//! Reads and writes affine expressions, maps and sets.

use std::fmt::{self, Display, Formatter};

use kirin_core::Result;
use kirin_core::prelude::*;

use super::{AffineExpr, AffineMap, Division, IntegerSet, Term};

/// The most terms of one expression, and the most of them that are products or quotients, which may nest.
const MOST_TERMS: usize = 1024;
const MOST_NESTED: usize = 128;

const DIVISIONS: [(&str, Division); 3] =
    [("floordiv", Division::Floor), ("ceildiv", Division::Ceil), ("mod", Division::Mod)];

type Variable<'v, 'a> = &'v mut dyn FnMut(&mut Parser<'a>) -> Result<AffineExpr>;

fn within_limits(parser: &Parser<'_>, expr: AffineExpr) -> Result<AffineExpr> {
    if expr.count(|_| true) > MOST_TERMS
        || expr.count(|term| matches!(term, Term::Product(_) | Term::Divided(..))) > MOST_NESTED
    {
        let message =
            format!("an affine expression has at most {MOST_TERMS} terms, and {MOST_NESTED} products and quotients");
        return Err(parser.error_at(parser.mark(), message));
    }
    Ok(expr)
}

/// Reads an expression whose dimensions and symbols `variable` reads.
pub(crate) fn parse_expr<'a>(parser: &mut Parser<'a>, variable: Variable<'_, 'a>) -> Result<AffineExpr> {
    let mut sum = product(parser, variable)?;

    while parser.eat("+") || parser.peek("-") {
        sum = if parser.eat("-") { sum - product(parser, variable)? } else { sum + product(parser, variable)? };
        sum = within_limits(parser, sum)?;
    }
    Ok(sum)
}

fn product<'a>(parser: &mut Parser<'a>, variable: Variable<'_, 'a>) -> Result<AffineExpr> {
    let mut left = factor(parser, variable)?;
    loop {
        let (start, division) = (parser.mark(), DIVISIONS.iter().find(|(name, _)| parser.eat(name)));
        if division.is_none() && !parser.eat("*") {
            return Ok(left);
        }
        let right = factor(parser, variable)?;
        if right.has_dims() && (division.is_some() || left.has_dims()) {
            return Err(parser
                .error_at(start, "this is not affine: a divisor, and one of two factors, must be free of dimensions"));
        }
        left = within_limits(
            parser,
            if let Some(&(_, kind)) = division { left.divide(kind, right) } else { left * right },
        )?;
    }
}

fn factor<'a>(parser: &mut Parser<'a>, variable: Variable<'_, 'a>) -> Result<AffineExpr> {
    let (start, mut sign) = (parser.mark(), 1);
    while parser.eat("-") {
        sign = -sign;
    }
    let expr = if parser.peek("(") {
        let inner = <[AffineExpr; 1]>::try_from(parser.list("(", ")", |parser| parse_expr(parser, variable))?);
        inner
            .map(|[inner]| inner)
            .map_err(|_| parser.error_at(start, "expected one expression in these parentheses"))?
    } else if parser.peek_integer() {
        parser.integer::<i64>()?.into()
    } else {
        variable(parser)?
    };
    Ok(expr * sign)
}

/// The text of an expression whose dimensions and symbols `name` gives.
pub(crate) fn show_expr(expr: &AffineExpr, name: &dyn Fn(&Term) -> String) -> String {
    let operand = |part: &AffineExpr| match (part.as_constant(), part.as_term()) {
        (Some(0..), _) | (_, Some(Term::Dim(_) | Term::Symbol(_))) => show_expr(part, name),
        _ => format!("({})", show_expr(part, name)),
    };
    let terms = expr.terms.iter().map(|(term, factor)| {
        let (operator, parts) = match term {
            Term::Product(parts) => ("*", parts),
            Term::Divided(kind, parts) => (DIVISIONS[*kind as usize].0, parts),
            variable => return (Some(name(variable)), *factor),
        };
        let text = format!("{} {operator} {}", operand(&parts[0]), operand(&parts[1]));
        (Some(if *factor == 1 { text } else { format!("({text})") }), *factor)
    });
    let mut text = String::new();
    for (term, factor) in terms.chain((expr.constant != 0 || expr.terms.is_empty()).then_some((None, expr.constant))) {
        // MLIR cannot read the magnitude of the least number.
        let magnitude = factor.checked_abs().map_or_else(|| format!("({} - 1)", -i64::MAX), |size| size.to_string());
        text += [[" + ", " - "], ["", "-"]][usize::from(text.is_empty())][usize::from(factor < 0)];
        text += &match term {
            Some(term) if factor.unsigned_abs() == 1 => term,
            Some(term) => format!("{term} * {magnitude}"),
            None => magnitude,
        };
    }
    text
}

impl Display for AffineExpr {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        f.write_str(&show_expr(self, &|variable| match variable {
            Term::Dim(index) => format!("d{index}"),
            Term::Symbol(index) => format!("s{index}"),
            _ => String::new(),
        }))
    }
}

fn joined(items: impl Iterator<Item = String>) -> String {
    items.collect::<Vec<_>>().join(", ")
}

impl AffineMap {
    fn head(&self) -> String {
        let (dims, symbols) = ((0..self.dims).map(|at| format!("d{at}")), (0..self.symbols).map(|at| format!("s{at}")));
        if self.symbols == 0 {
            format!("({})", joined(dims))
        } else {
            format!("({})[{}]", joined(dims), joined(symbols))
        }
    }

    /// Reads `(dims)[symbols]`, the `separator` and a list of what `item` reads. Returns the counts too.
    fn parse_with<'a, T>(
        parser: &mut Parser<'a>,
        separator: &str,
        item: impl Fn(&mut Parser<'a>, Variable<'_, 'a>) -> Result<T>,
    ) -> Result<(usize, usize, Vec<T>)> {
        let (start, dims) = (parser.mark(), parser.list("(", ")", Parser::word)?);
        let symbols = if parser.peek("[") { parser.list("[", "]", Parser::word)? } else { Vec::new() };
        let named = dims.iter().zip((0..).map(Term::Dim)).chain(symbols.iter().zip((0..).map(Term::Symbol)));
        let named: std::collections::HashMap<_, _> = named.collect();
        if named.len() != dims.len() + symbols.len() {
            return Err(parser.error_at(start, "two dimensions or symbols have one name"));
        }
        let mut variable = |parser: &mut Parser<'a>| {
            let (start, name) = (parser.mark(), parser.word()?);
            let known = named.get(&name).cloned().map(AffineExpr::of);
            known.ok_or_else(|| parser.error_at(start, format!("`{name}` is neither a dimension nor a symbol")))
        };
        parser.expect(separator)?;
        Ok((dims.len(), symbols.len(), parser.list("(", ")", |parser| item(parser, &mut variable))?))
    }

    /// Reads `(d0) -> (..)`.
    pub(crate) fn parse_bare(parser: &mut Parser<'_>) -> Result<Self> {
        Self::parse_with(parser, "->", |parser, variable| parse_expr(parser, variable))
            .map(|(dims, symbols, results)| Self::new(dims, symbols, results))
    }

    pub(crate) fn bare(&self) -> String {
        format!("{} -> ({})", self.head(), joined(self.results.iter().map(AffineExpr::to_string)))
    }
}

impl Display for AffineMap {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        write!(f, "<{}>", self.bare())
    }
}

impl CustomAttr for AffineMap {
    const NAME: &'static str = "affine_map";
    const IS_KEYWORD: bool = true;

    fn parse(parser: &mut Parser<'_>) -> Result<Self> {
        let map = parser.expect("<").and_then(|()| Self::parse_bare(parser))?;
        parser.expect(">").map(|()| map)
    }

    fn samples() -> Vec<Self> {
        let (d, s) = (|| AffineExpr::dim(0), || AffineExpr::symbol(0));
        [vec![d()], vec![d() * 3 + s() - 1], vec![s(), s() + 2], vec![s() * 2, 5.into()]]
            .map(|results| Self::new(0, 0, results))
            .into()
    }
}

impl Display for IntegerSet {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let show = |(expr, &is_equality)| format!("{expr} {} 0", if is_equality { "==" } else { ">=" });
        write!(f, "<{} : ({})>", self.map.head(), joined(self.map.results.iter().zip(self.equalities()).map(show)))
    }
}

impl CustomAttr for IntegerSet {
    const NAME: &'static str = "affine_set";
    const IS_KEYWORD: bool = true;

    fn parse(parser: &mut Parser<'_>) -> Result<Self> {
        parser.expect("<")?;
        let (dims, symbols, constraints) = AffineMap::parse_with(parser, ":", |parser, variable| {
            let left = parse_expr(parser, variable)?;
            let relation = [">", "<", "="].into_iter().find(|first| parser.eat(first));
            let relation = relation.filter(|_| parser.eat("=")).ok_or_else(|| parser.expected("`>=`, `<=` or `==`"))?;
            let difference = left - parse_expr(parser, variable)?;
            Ok((if relation == "<" { -difference } else { difference }, relation == "="))
        })?;
        parser.expect(">").map(|()| Self::new(dims, symbols, constraints))
    }
}
