//! `--run .. --jit`.

use kirin_opt::Tool;

/// What the tool writes to both streams.
fn run(arguments: &[&str], input: &str) -> String {
    let [mut stdout, mut stderr] = [Vec::new(), Vec::new()];
    Tool::new(kirin_dialects::all()).run(arguments, &mut input.as_bytes(), &mut stdout, &mut stderr);
    String::from_utf8([stdout, stderr].concat()).unwrap()
}

#[test]
fn it_prints_what_the_interpreter_does() {
    let text = "func.func @f(%m: memref<?xf32>, %i: index) -> (f32, vector<2xi3>) {
      %x = memref.load %m[%i] : memref<?xf32>
      %y = math.exp %x : f32
      memref.store %y, %m[%i] : memref<?xf32>
      %v = arith.constant dense<[1, -2]> : vector<2xi3>
      return %y, %v : f32, vector<2xi3>
    }";
    for (call, expected) in [("f([0.5, 0.0], 1)", "(1.000000e+00, [1, -2])"), ("f([0.5], 1)", "out of bounds")] {
        let printed = run(&["--show-buffers", "--run", call, "--jit"], text);
        assert!(printed.contains(expected), "{printed}");
        assert_eq!(printed, run(&["--show-buffers", "--run", call], text));
    }
    assert!(run(&["--run", "f([0.5], 0)", "--jit", "--fuel", "2"], text).contains("the fuel is spent"));
}

#[test]
#[ignore = "needs the shared corpus"]
fn the_programs_of_bril_give_their_results() {
    let mut count = 0;
    for entry in std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/../../../shared/corpus/bril")).unwrap() {
        let path = entry.unwrap().path();
        if path.extension().is_none_or(|extension| extension != "mlir") {
            continue;
        }
        let text = std::fs::read_to_string(&path).unwrap();
        let (call, expected) = text.lines().next().unwrap().trim_start_matches("// ").split_once(" = ").unwrap();
        for passes in [&[][..], &["--inline", "--saturate"]] {
            assert_eq!(
                run(&[passes, &["--max-depth", "100000", "--jit", "--run", call]].concat(), &text).trim(),
                expected,
                "{path:?}"
            );
        }
        count += 1;
    }
    assert!(count > 50);
}
