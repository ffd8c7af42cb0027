//! The `goap` command. Its code is a library, so that the line protocol can be fuzzed.

fn main() -> std::process::ExitCode {
    goap_cli::main()
}
