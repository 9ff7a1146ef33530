//! What the examples in the documentation share.

/// The hidden lines that open the example of a rule.
///
/// They import the prelude and some of `arith`, and define `apply(rules, body)`. That runs only `rules` on a function
/// of `%x: i8` and `%y: i8`, in which `body` defines the result `%r: i8`, and gives the text that is left.
macro_rules! example_setup {
    () => {
        r#"# use kirin_dialects::arith::{AddI, AndI, MulI, MulUIExtended, OrI, SubI};
# use kirin_fold::prelude::*;
# fn apply(rules: &'static dyn kirin_fold::Rules, body: &str) -> String {
#     let group = kirin_dialects::all();
#     let text = format!("func.func @f(%x: i8, %y: i8) -> i8 {{ {body} return %r : i8 }}");
#     let mut ir = Ir::parse(&group, &text).unwrap();
#     let rules = RuleSet::new("example", vec![rules].leak());
#     Optimizer::new(&group).with_rules(&rules).run(Pass::Canonicalize, &mut ir).unwrap();
#     ir.to_string()
# }"#
    };
}
