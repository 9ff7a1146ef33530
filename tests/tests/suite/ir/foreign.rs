//! What is not understood is not disturbed.

use kirin_fold::Pass;
use kirin_tests::{count, optimize};

#[test]
fn a_function_stays_while_any_text_names_it() {
    let functions = |aliases: &str, attr: &str| {
        let text = format!(
            "{aliases} func.func private @g() {{ return }}
             func.func @f() {{ call @g() : () -> ()  \"t.op\"() {{a = {attr}}} : () -> ()  return }}"
        );
        count(&optimize(&text, &[Pass::Inline]), "func.func")
    };
    for attr in [
        "#t.a<@g> : i8",
        "!t.t<[@\"g\"]>",
        "tensor<i8, @g>",
        "memref<i8, #t.s<@m::@g>>",
        "loc(fused<@g>[])",
        "() -> !t<@g>",
    ] {
        assert_eq!(functions("", attr), 2, "{attr}");
    }
    assert_eq!(functions("#inner = @g  #outer = #t.b<#inner>", "#t.a<#outer>"), 2);
    for attr in ["#t.a<@other>", "#t.a<\"mail@g\">", "!t.t // @g\n"] {
        assert_eq!(functions("", attr), 1, "{attr}");
    }
}
