//! `headcount report cache-control` as a program of its own.

fn main() -> std::process::ExitCode {
    headcount_runner::main(headcount_analyses::CacheControl)
}
