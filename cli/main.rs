//! The `headcount` binary.

fn main() -> std::process::ExitCode {
    headcount::main(&Vec::from_iter(std::env::args_os())).into()
}
