//! `headcount convert` as a program of its own.

use std::process::ExitCode;

use clap::Parser;
use headcount_console::{exit_status, set_up_process};
use headcount_convert::cli::ConvertArgs;

#[derive(Parser)]
#[command(name = "convert", version)]
struct Program {
    #[command(flatten)]
    args: ConvertArgs,
}

fn main() -> ExitCode {
    let program = Program::parse();
    set_up_process();
    exit_status(program.args.run()).into()
}
