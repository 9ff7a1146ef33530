//! What the statements with regions of one block share: queries, checks, inlining and pieces of syntax.

use kirin_core::text::{Argument, OperandName};
use kirin_core::{Result, ValueList};
use kirin_fold::prelude::*;

use super::signature::expect_types;

/// The last statement of a region of one block.
pub(crate) fn terminator(ir: &Ir, region: Region) -> Option<StmtRef<'_>> {
    ir.last_stmt(ir.single_block(region)?)
}

/// The operands of a region's terminator.
pub(crate) fn yielded(ir: &Ir, region: Region) -> ValueList {
    match terminator(ir, region) {
        Some(end) => end.operands().collect(),
        None => ValueList::default(),
    }
}

/// The arguments of a region.
pub(crate) fn arguments(ir: &Ir, region: Region) -> Vec<Value> {
    ir.entry_block(region).into_iter().flat_map(|block| ir.arguments(block)).collect()
}

/// Whether `value`, which `region` yields, is defined outside it.
pub(crate) fn is_from_outside(ir: &Ir, value: Value, region: Region) -> bool {
    ir.defining_block(value) != ir.entry_block(region)
}

/// Checks that `region` is one block that takes the types of `takes`, and ends in a `T` that passes on the types of
/// `gives`.
pub(crate) fn check_region<T: Statement>(
    ir: &Ir,
    region: Region,
    takes: impl Iterator<Item = Value> + Clone,
    gives: impl Iterator<Item = Value> + Clone,
) -> Result<(), String> {
    let last = terminator(ir, region).filter(|last| last.is::<T>());
    let (Some(block), Some(last)) = (ir.single_block(region), last) else {
        let name = ir.group().name_of::<T>().unwrap_or(T::NAME);
        return Err(format!("a region must be one block that ends in `{name}`"));
    };
    expect_types(ir, "a region takes", ir.arguments(block), takes.map(|value| ir.ty(value)))?;
    // A terminator that chooses an edge does not pass on the operand that it chooses by.
    let passed = last.operands().skip(usize::from(last.has_trait::<traits::Selector>()));
    expect_types(ir, "a region gives", passed, gives.map(|value| ir.ty(value)))
}

/// Checks the regions of an `if`, which end in a `T`. The second may have no block if there are no results.
pub(crate) fn check_arms<T: Statement>(stmt: StmtRef<'_>, then: Region, otherwise: Region) -> Result<(), String> {
    let ir = stmt.ir();
    check_region::<T>(ir, then, std::iter::empty(), stmt.results())?;
    if !stmt.results().is_empty() || ir.entry_block(otherwise).is_some() {
        check_region::<T>(ir, otherwise, std::iter::empty(), stmt.results())?;
    }
    Ok(())
}

/// Replaces the current statement by the statements of its `region`, which is one block or none.
pub(crate) fn inline(ir: &mut Rewriter<'_>, region: Region, arguments: &[Value]) -> Result<()> {
    let results = match ir.entry_block(region) {
        Some(block) => ir.inline(block, arguments)?,
        None => Vec::new(),
    };
    ir.replace_with_values(&results)
}

/// Reads `-> types`, if it is next.
pub(crate) fn parse_result_types(parser: &mut Parser<'_>) -> Result<Vec<Type>> {
    if parser.eat("->") { parser.result_types() } else { Ok(Vec::new()) }
}

pub(crate) fn print_result_types(printer: &mut Printer<'_>, results: &[Value]) {
    if !results.is_empty() {
        printer.text(" -> (").types_of(results.iter().copied()).text(")");
    }
}

/// `(%argument = %value, ..)`: block arguments, with their initial values.
#[derive(Default)]
pub(crate) struct Assignments<'a> {
    pub arguments: Vec<OperandName<'a>>,
    pub values: Vec<OperandName<'a>>,
}

impl<'a> Assignments<'a> {
    pub fn parse(parser: &mut Parser<'a>) -> Result<Self> {
        let mut arguments = Vec::new();
        let values = parser.list("(", ")", |parser| {
            arguments.push(parser.operand()?);
            parser.expect("=")?;
            parser.operand()
        })?;
        Ok(Self { arguments, values })
    }

    /// The block arguments, given their types.
    pub fn into_arguments(self, types: Vec<Type>) -> impl Iterator<Item = Argument<'a>> {
        self.arguments.into_iter().zip(types).map(|(name, ty)| Argument::new(name, ty))
    }
}

pub(crate) fn print_assignments(printer: &mut Printer<'_>, arguments: &[Value], values: &[Value]) {
    let pairs = arguments.iter().zip(values);
    printer
        .text("(")
        .separated(pairs, |printer, (&argument, &value)| printer.operand(argument).text(" = ").operand(value))
        .text(")");
}

/// Reads `iter_args(%argument = %value, ..) -> types`, if it is next.
pub(crate) fn parse_iter_args<'a>(parser: &mut Parser<'a>) -> Result<(Assignments<'a>, Vec<Type>)> {
    if !parser.eat("iter_args") {
        return Ok(Default::default());
    }
    let assignments = Assignments::parse(parser)?;
    parser.expect("->")?;
    Ok((assignments, parser.result_types()?))
}

/// What stands before the body of a loop. It is read by a function of its own, and boxed, so that nested loops take
/// little stack.
pub(crate) struct LoopHeader<'a, S> {
    pub draft: Draft<S>,
    /// The induction variable, and then the carried values.
    pub arguments: Vec<Argument<'a>>,
}
