//! The `kirin-opt` program.

fn main() -> std::process::ExitCode {
    // The process ends here, so the tool's tables need not be freed.
    let tool = std::mem::ManuallyDrop::new(kirin_opt::Tool::new(kirin_opt::all_dialects()));
    tool.main()
}
