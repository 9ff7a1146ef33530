use kirin_tests::opt;

const ADD_ZERO: &str = "func.func @f(%x: i8) -> i8 {
  %zero = arith.constant 0 : i8
  %sum = arith.addi %x, %zero : i8
  return %sum : i8
}";

#[test]
fn optimizes_standard_input() {
    let outcome = opt(&["--canonicalize"], ADD_ZERO);
    assert_eq!(outcome.stdout, "module {\n  func.func @f(%arg0: i8) -> i8 {\n    return %arg0 : i8\n  }\n}\n");
    assert_eq!((outcome.status, outcome.stderr.as_str()), (0, ""));
}

#[test]
fn malformed_text_is_located() {
    let outcome = opt(&[], ADD_ZERO.replace("%x, %zero", "%x %zero"));
    let expected = "<stdin>:3:24: error: expected `,`, but found `%zero`\n  %sum = arith.addi %x %zero : i8\n                       ^\n\
                    note: standard input is read as MLIR; `--from` names another language\n";
    assert_eq!((outcome.status, outcome.stderr.as_str(), outcome.stdout.as_str()), (1, expected, ""));
}

#[test]
fn bytes_that_are_not_text_are_located() {
    assert!(opt(&[], b"// fine\n  \xff").stderr.starts_with("<stdin>:2:3: error: this is not UTF-8"));
}

#[test]
fn bad_usage_is_status_two() {
    assert_eq!(opt(&["--no-such-pass"], "").status, 2);
    assert_eq!(opt(&["no-such-file.mlir"], "").status, 1);
}

#[test]
fn passes_run_in_order_and_repeat() {
    let twins = "func.func @f(%x: i8, %y: i8) -> i8 {
      %a = arith.muli %x, %y : i8
      %b = arith.muli %y, %x : i8
      %c = arith.subi %a, %b : i8
      return %c : i8
    }";
    assert!(opt(&["--canonicalize", "--cse"], twins).stdout.contains("subi"));
    assert!(!opt(&["--canonicalize", "--cse", "--canonicalize"], twins).stdout.contains("subi"));
}

#[test]
fn a_bad_section_does_not_stop_the_others() {
    let outcome = opt(&["--split-input-file"], format!("oops\n// -----\n{ADD_ZERO}"));
    assert_eq!(outcome.status, 1);
    assert!(outcome.stderr.starts_with("<stdin>:1:1") && outcome.stdout.contains("arith.addi"));
}

#[test]
fn splitting_drops_no_text() {
    let parts = |text: &str| {
        let outcome = opt(&["--split-input-file"], text);
        assert_eq!(outcome.status, 0, "{}", outcome.stderr);
        outcome.stdout.split("\n// -----\n").map(|part| part.matches('@').count()).collect::<Vec<_>>()
    };
    assert_eq!(parts("module @a {}\n// ----- module @b {}"), [1, 1]);
    assert_eq!(parts("module @a {} // ----- module @b {} // ----- module @c {}\r\nmodule @d {}"), [1, 1, 2]);
    assert_eq!(parts("module @a {}\n// ------------\nmodule @b {}\n// -----// a title\nmodule @c {}"), [1, 1, 1]);
    assert_eq!(parts(r#"module @a attributes {t.s = "\" // ----- "} {} module @b {}"#), [2]);
    let titled = opt(&["--split-input-file"], "module {}\n// ----- title\nmodule {}");
    assert!(titled.status == 1 && titled.stderr.starts_with("<stdin>:2:10"), "{}", titled.stderr);
}

#[test]
fn expected_diagnostics_are_posix_patterns() {
    let verify = |comment: &str| opt(&["--verify-diagnostics"], format!("// {comment}\noops17\n"));
    assert_eq!(verify("expected-error-re @+1 {{`oops{{[[:digit:]]+}}` is {{not|no}} a}}").status, 0);
    assert_eq!(verify(r"expected-error-re @below {{oops{{\d+}}}}").status, 1);
    assert!(verify("expected-error @under {{oops}}").stderr.contains("`@under` is none of"));
}

#[test]
fn a_failed_run_leaves_the_output_file_alone() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("f.mlir");
    let name = path.to_str().unwrap();
    std::fs::write(&path, "oops").unwrap();
    assert_eq!(opt(&[name, "-o", name], "").status, 1);
    assert_eq!(std::fs::read_to_string(&path).unwrap(), "oops");

    std::fs::write(&path, ADD_ZERO).unwrap();
    assert_eq!(opt(&[name, "--canonicalize", "-o", name], "").status, 0);
    assert!(std::fs::read_to_string(&path).unwrap().contains("return %arg0"));
    assert_eq!(std::fs::read_dir(folder.path()).unwrap().count(), 1);
}

#[test]
fn a_closed_pipe_ends_quietly() {
    let (reader, mut writer) = std::io::pipe().unwrap();
    drop(reader);
    let mut stderr = Vec::new();
    assert_eq!(
        kirin_opt::Tool::new(kirin_opt::all_dialects()).run(["-"], &mut ADD_ZERO.as_bytes(), &mut writer, &mut stderr),
        0
    );
    assert!(stderr.is_empty());
}

#[test]
fn threads_do_not_change_the_output() {
    let text: String = (0..40)
        .map(|index| ADD_ZERO.replace("@f", &format!("@f{index}")).replace(" 0 :", &format!(" {index} :")))
        .collect();
    let [parallel, serial] = [&["--saturate"][..], &["--saturate", "--mlir-disable-threading"]].map(|flags| {
        let outcome = opt(flags, &text);
        assert_eq!((outcome.status, &outcome.stderr[..]), (0, ""));
        outcome.stdout
    });
    // Only `@f0` adds zero.
    assert_eq!(["func.func", "arith.addi"].map(|name| parallel.matches(name).count()), [40, 39]);
    assert_eq!(parallel, serial);
}

#[test]
fn the_flags_are_the_ones_that_are_listed() {
    assert_eq!(opt(&["-h"], "").stdout, include_str!("../../../../api/command-line.txt"));
    assert_eq!(opt(&["--version"], "").stdout, format!("kirin-opt {}\n", env!("CARGO_PKG_VERSION")));
}

#[test]
fn a_users_tool_goes_by_its_own_name() {
    let tool = kirin_opt::Tool::new(kirin_core::Group::new()).with_name("my-opt", "2.3.4");
    let answer = |flag: &str| {
        let mut stdout = Vec::new();
        assert_eq!(tool.run([flag], &mut std::io::empty(), &mut stdout, &mut std::io::sink()), 0);
        String::from_utf8(stdout).unwrap()
    };
    assert_eq!(answer("--version"), "my-opt 2.3.4\n");
    assert!(answer("--help").contains("Usage: my-opt") && !answer("--help").contains("kirin-opt"));
}

#[test]
fn flags_are_spelled_as_for_mlir() {
    let text = "%unused = arith.constant 1 : i8";
    for flags in
        [&["-dce"][..], &["--dce=true", "-stats", "--stats", "-stats=false"], &["-o", "-", "-dce=1", "--dce=false"]]
    {
        let outcome = opt(flags, text);
        assert_eq!((outcome.status, &outcome.stdout[..], &outcome.stderr[..]), (0, "module {\n}\n", ""), "{flags:?}");
    }
    for flag in ["-one-shot-bufferize", "-opt-level=a.b", "-outline", "-oout.mlir", "-lower"] {
        let outcome = opt(&[flag], text);
        assert!(outcome.status == 2 && outcome.stderr.contains(flag.split('=').next().unwrap()), "{}", outcome.stderr);
    }
}

#[test]
fn input_that_is_not_mlir_text_is_explained() {
    assert!(opt(&[], b"ML\xEFR\x0d").stderr.contains("MLIR bytecode"));
    assert!(opt(&[], "def f(): pass").stderr.contains("`--from`"));
}

#[test]
fn a_separator_may_end_a_line() {
    assert_eq!(opt(&["--split-input-file"], "module {} // -----\nmodule {}").stdout.matches("module").count(), 2);
}

#[cfg(unix)]
#[test]
fn standard_output_by_its_name_is_not_replaced() {
    assert_eq!(opt(&["-o", "/dev/stdout"], "").stdout, "module {\n}\n");
}

#[test]
fn python_strings_have_plain_line_ends() {
    let source = "def f():\r\n    return \"\"\"a\r\nb\rc\\r\"\"\"\r\n";
    assert_eq!(opt(&["--from", "py", "--run", "f()"], source).stdout, "'a\\nb\\nc\\r'\n");
}

#[test]
fn names_that_julia_cannot_define_are_refused() {
    for name in ["_", "___", "ccall", "Main", "eval"] {
        let outcome = opt(&["--from", "py", "--emit", "julia"], format!("def {name}():\n    return 1\n"));
        assert!(outcome.stderr.contains("cannot be called"), "{name}");
    }
}
