//! Every edit counts as a firing, and the greedy driver finishes what it starts.

use kirin_core::traits::{Call, NoTerminator};
use kirin_fold::prelude::*;
use kirin_tests::{count, group, optimize_in, parse_in};

#[dialect(
    name = "edit",
    constants(kirin_dialects::arith::Constant),
    statements(Open, Closed, Mark, Forget, Invoke),
    rewrites(OPEN, CLOSED, MARK)
)]

struct Edit;

#[derive(Statement)]
#[statement(format = "$body", traits(NoTerminator))]
struct Open {
    #[region]
    body: Region,
}

#[derive(Statement)]
#[statement(isolated, format = "$body", traits(NoTerminator))]
struct Closed {
    #[region]
    body: Region,
}

#[derive(Statement)]
#[statement(format = "")]
struct Mark {}

#[derive(Statement)]
#[statement(pure, meaning = |input: Datum| input)]
struct Forget {
    #[operand]
    input: Value,
    #[result]
    result: Value,
}

#[derive(Statement)]
#[statement(format = "$callee", implements(Call))]
struct Invoke {
    #[attribute]
    callee: Symbol,
}

impl Call for Invoke {
    fn callee(&self) -> &Symbol {
        &self.callee
    }
}

static OPEN: Rewrites<Open> = Rewrites::new(&[Rewrite::new("one_argument", |this, ir| {
    match ir.entry_block(this.body) {
        None => drop(ir.append_block(this.body, [])),
        Some(block) if ir.arguments(block).is_empty() => drop(ir.add_argument(block, Type::I1)),
        Some(block) => ir.remove_arguments(block, |index| index > 0)?,
    }
    Ok(())
})]);

static CLOSED: Rewrites<Closed> = Rewrites::new(&[Rewrite::new("empty", |_, ir| {
    let stmt = ir.current().id();
    let body = ir.body_mut(stmt);
    let first = body.root().children().next().map(StmtRef::id);
    first.map_or(Ok(()), |first| body.delete(first))
})]);

/// A mark goes once it is the last statement, which nothing tells the worklist.
static MARK: Rewrites<Mark> = Rewrites::new(&[Rewrite::new("last", |_, ir| {
    if ir.current().next().is_none() { ir.replace_with_values(&[]) } else { Ok(()) }
})]);

fn firings(text: &str) -> u64 {
    let mut ir = parse_in(&group().with::<Edit>(), text);
    let report = Optimizer::new(ir.group()).run(Pass::Canonicalize, &mut ir).unwrap();
    report.firings().map(|(_, count)| count).sum()
}

#[test]
fn edits_of_blocks_and_of_nested_functions_are_firings() {
    assert_eq!(firings("edit.open {}"), 2);
    assert_eq!(firings("edit.open { ^b(%a: i1, %b: i8): }"), 1);
    assert_eq!(firings("edit.open { ^b(%a: i1): }"), 0);
    assert_eq!(firings("edit.closed { edit.invoke @a  edit.invoke @b }"), 2);
}

#[test]
fn a_rewrite_that_looks_at_its_neighbours_settles_in_one_run() {
    assert_eq!(firings("edit.mark edit.mark edit.mark"), 3);
}

#[test]
fn a_fold_declines_if_its_type_leaves_the_shape_open() {
    for (lanes, ty) in [("[1.0, 2.0]", "tensor<?xf64>"), ("[1.0, 2.0]", "tensor<*xf64>"), ("1.0", "tensor<?xf64>")] {
        let text = format!(
            "%c = arith.constant dense<{lanes}> : tensor<2xf64>
             %r = \"edit.forget\"(%c) : (tensor<2xf64>) -> {ty}  \"t.use\"(%r) : ({ty}) -> ()"
        );
        assert_eq!(count(&optimize_in(&group().with::<Edit>(), &text, &[Pass::Saturate]), "edit.forget"), 1);
    }
}

#[test]
fn a_call_that_nothing_checks_gets_a_warning() {
    let warnings = parse_in(&group().with::<Edit>(), "edit.invoke @nowhere").warnings();
    assert!(warnings[0].to_string().contains("warning: `edit.invoke`: `@nowhere` is not defined"));
}
