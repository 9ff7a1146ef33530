//! A whole compiler for a small language of matrices:
//! a reader, a dialect, a pass, rules and a lowering, in a tool of its own.
//!
//! `cargo run --example toy -- examples/toy/program.toy --inline --infer-shapes --canonicalize --lower-toy`

mod dialect;
mod lower;
mod matrix;
mod parser;
mod shapes;

use kirin_fold::prelude::*;
use kirin_opt::Tool;

fn group() -> Group {
    kirin_dialects::all().with::<dialect::Toy>()
}

fn tool() -> Tool {
    let tool = Tool::new(group()).with_name("toy", "1.0").with_reader("toy", parser::read);
    tool.with_pass(shapes::pass()).with_pass(lower::conversion())
}

fn main() -> std::process::ExitCode {
    tool().main()
}

#[cfg(test)]
mod tests {
    use kirin_fold::{Checker, Pipeline};
    use matrix::Matrix;

    use super::*;

    #[test]
    fn every_step_keeps_the_result() -> Result<(), Error> {
        let mut ir = parser::read(&group(), &kirin_core::Source::new("program.toy", include_str!("program.toy")))?;
        let inputs = [Matrix::new(2, 3, [1, 2, 3, 4, 5, 6]), Matrix::new(3, 2, [0, 1, -1, 0, 2, 2])];
        let expected = Matrix::new(2, 2, [27, 100, 150, 456]);
        let agrees = |pass: &str, ir: &Ir| {
            let data = |matrix: &Matrix| if pass == "lower-toy" { matrix.data() } else { vec![matrix.clone().into()] };
            assert_eq!(Interpreter::new(ir).call("main", inputs.iter().flat_map(data))?, data(&expected), "{pass}");
            ir.verify_type()
        };
        agrees("reading", &ir)?;
        let pipeline = Pipeline::new().then(Pass::Inline).then(shapes::pass()).then(Pass::Canonicalize);
        pipeline.then(lower::conversion()).run_observed(&Optimizer::new(&group()), &mut ir, agrees)?;
        assert!(!ir.to_string().contains("toy") && !ir.to_string().contains("cast"), "{ir}");
        Ok(())
    }

    #[test]
    fn the_rules_are_right() {
        kirin_fold::check::<dialect::Toy>().unwrap();
        let report = Checker::new(&group()).with_conversion(&lower::conversion()).run();
        assert!(report.is_clean(), "{report}");
    }

    #[test]
    fn files() {
        tool().run_file_tests(concat!(env!("CARGO_MANIFEST_DIR"), "/../examples/toy/tests")).unwrap();
    }
}
