//! The `kirin-opt` program.

fn main() -> std::process::ExitCode {
    kirin_opt::Tool::new(kirin_opt::all_dialects()).main()
}
