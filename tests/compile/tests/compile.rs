//! What the compiler says to a user of the macros. `TRYBUILD=overwrite` rewrites the expected messages.

#[test]
fn each_mistake_is_one_error_at_its_own_token() {
    let cases = trybuild::TestCases::new();
    cases.pass("tests/ui/pass/*.rs");
    cases.compile_fail("tests/ui/fail/*.rs");
}
