//! Reads and writes affine expressions, maps and sets. Expressions are read by recursive descent: sum, product, factor.

use std::collections::HashMap;
use std::fmt::{self, Display, Formatter};

use kirin_core::Result;
use kirin_core::prelude::*;

use super::{AffineExpr, AffineMap, Division, IntegerSet, Term};

/// The most terms of one expression, and the most of them that are products or quotients, which may nest.
const MOST_TERMS: usize = 1024;
const MOST_NESTED: usize = 128;

/// In the order of the variants of [`Division`].
const DIVISIONS: [(&str, Division); 3] =
    [("floordiv", Division::Floor), ("ceildiv", Division::Ceil), ("mod", Division::Mod)];

/// Reads a dimension or a symbol.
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
        let start = parser.mark();
        let division = DIVISIONS.iter().find(|(name, _)| parser.eat(name));
        if division.is_none() && !parser.eat("*") {
            return Ok(left);
        }
        let right = factor(parser, variable)?;
        if right.has_dims() && (division.is_some() || left.has_dims()) {
            return Err(parser
                .error_at(start, "this is not affine: a divisor, and one of two factors, must be free of dimensions"));
        }
        let combined = match division {
            Some(&(_, kind)) => left.divide(kind, right),
            None => left * right,
        };
        left = within_limits(parser, combined)?;
    }
}

fn factor<'a>(parser: &mut Parser<'a>, variable: Variable<'_, 'a>) -> Result<AffineExpr> {
    let start = parser.mark();
    let mut sign = 1;
    while parser.eat("-") {
        sign = -sign;
    }
    let expr = if parser.peek("(") {
        let list = parser.list("(", ")", |parser| parse_expr(parser, variable))?;
        let Ok([inner]) = <[AffineExpr; 1]>::try_from(list) else {
            return Err(parser.error_at(start, "expected one expression in these parentheses"));
        };
        inner
    } else if parser.peek_integer() {
        parser.integer::<i64>()?.into()
    } else {
        variable(parser)?
    };
    Ok(expr * sign)
}

/// The text of an expression whose dimensions and symbols `name` gives.
pub(crate) fn show_expr(expr: &AffineExpr, name: &dyn Fn(&Term) -> String) -> String {
    let mut text = String::new();
    for (term, factor) in &expr.terms {
        let shown = show_term(term, *factor, name);
        push_sign(&mut text, *factor);
        text += &shown;
        if factor.unsigned_abs() != 1 {
            text += " * ";
            text += &show_magnitude(*factor);
        }
    }
    if expr.constant != 0 || expr.terms.is_empty() {
        push_sign(&mut text, expr.constant);
        text += &show_magnitude(expr.constant);
    }
    text
}

/// The text of a term, in parentheses if its `factor` needs them.
fn show_term(term: &Term, factor: i64, name: &dyn Fn(&Term) -> String) -> String {
    let (operator, parts) = match term {
        Term::Product(parts) => ("*", parts),
        Term::Divided(kind, parts) => (DIVISIONS[*kind as usize].0, parts),
        variable => return name(variable),
    };
    let operand = |part: &AffineExpr| match (part.as_constant(), part.as_term()) {
        (Some(0..), _) | (_, Some(Term::Dim(_) | Term::Symbol(_))) => show_expr(part, name),
        _ => format!("({})", show_expr(part, name)),
    };
    let text = format!("{} {operator} {}", operand(&parts[0]), operand(&parts[1]));
    if factor == 1 { text } else { format!("({text})") }
}

/// Writes what stands before a summand of this sign.
fn push_sign(text: &mut String, number: i64) {
    if !text.is_empty() {
        text.push_str(if number < 0 { " - " } else { " + " });
    } else if number < 0 {
        text.push('-');
    }
}

fn show_magnitude(number: i64) -> String {
    match number.checked_abs() {
        Some(magnitude) => magnitude.to_string(),
        // MLIR cannot read the magnitude of the least number.
        None => format!("({} - 1)", -i64::MAX),
    }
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

/// The text of a map or a set: how many dimensions and symbols it declares, and its results or constraints.
struct Parsed<T> {
    dims: usize,
    symbols: usize,
    items: Vec<T>,
}

impl AffineMap {
    /// `(d0, d1)[s0]`.
    fn head(&self) -> String {
        let dims = (0..self.dims).map(|at| format!("d{at}"));
        let symbols = (0..self.symbols).map(|at| format!("s{at}"));
        if self.symbols == 0 {
            format!("({})", joined(dims))
        } else {
            format!("({})[{}]", joined(dims), joined(symbols))
        }
    }

    /// Reads `(dims)[symbols]`, the `separator` and a list of what `item` reads.
    fn parse_with<'a, T>(
        parser: &mut Parser<'a>,
        separator: &str,
        item: impl Fn(&mut Parser<'a>, Variable<'_, 'a>) -> Result<T>,
    ) -> Result<Parsed<T>> {
        let start = parser.mark();
        let dims = parser.list("(", ")", Parser::word)?;
        let symbols = if parser.peek("[") { parser.list("[", "]", Parser::word)? } else { Vec::new() };
        let named = dims.iter().zip((0..).map(Term::Dim)).chain(symbols.iter().zip((0..).map(Term::Symbol)));
        let named: HashMap<_, _> = named.collect();
        if named.len() != dims.len() + symbols.len() {
            return Err(parser.error_at(start, "two dimensions or symbols have one name"));
        }
        let mut variable = |parser: &mut Parser<'a>| {
            let start = parser.mark();
            let name = parser.word()?;
            let known = named.get(&name).cloned().map(AffineExpr::of);
            known.ok_or_else(|| parser.error_at(start, format!("`{name}` is neither a dimension nor a symbol")))
        };
        parser.expect(separator)?;
        let items = parser.list("(", ")", |parser| item(parser, &mut variable))?;
        Ok(Parsed { dims: dims.len(), symbols: symbols.len(), items })
    }

    /// Reads `(d0) -> (..)`.
    pub(crate) fn parse_bare(parser: &mut Parser<'_>) -> Result<Self> {
        let parsed = Self::parse_with(parser, "->", |parser, variable| parse_expr(parser, variable))?;
        Ok(Self::new(parsed.dims, parsed.symbols, parsed.items))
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
        parser.expect("<")?;
        let map = Self::parse_bare(parser)?;
        parser.expect(">")?;
        Ok(map)
    }

    fn samples() -> Vec<Self> {
        let d = || AffineExpr::dim(0);
        let s = || AffineExpr::symbol(0);
        let pairs = [vec![s(), s() + 2], vec![s() * 2, 5.into()], vec![AffineExpr::dim(1), d()]];
        let singles = [d(), d() * 3 + s() - 1, d().modulo(2), 0.into(), 1.into(), 3.into()].map(|result| vec![result]);
        singles.into_iter().chain(pairs).map(|results| Self::new(0, 0, results)).collect()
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
        let parsed = AffineMap::parse_with(parser, ":", |parser, variable| {
            let left = parse_expr(parser, variable)?;
            // A relation is two tokens.
            let relation = match [">", "<", "="].into_iter().find(|first| parser.eat(first)) {
                Some(first) if parser.eat("=") => first,
                _ => return Err(parser.expected("`>=`, `<=` or `==`")),
            };
            let difference = left - parse_expr(parser, variable)?;
            Ok((if relation == "<" { -difference } else { difference }, relation == "="))
        })?;
        parser.expect(">")?;
        Ok(Self::new(parsed.dims, parsed.symbols, parsed.items))
    }

    fn samples() -> Vec<Self> {
        let d = || AffineExpr::dim(0);
        let between = vec![(d() - 1, false), (AffineExpr::symbol(0) - d(), false)];
        [vec![(d() - 2, false)], vec![(d() - 1, true)], between].map(|constraints| Self::new(0, 0, constraints)).into()
    }
}
