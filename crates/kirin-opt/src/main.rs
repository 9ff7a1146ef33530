//! The `kirin-opt` program.

fn main() -> std::process::ExitCode {
    kirin_opt::Tool::standard().main()
}
