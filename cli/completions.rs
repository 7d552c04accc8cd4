use clap::CommandFactory;
use clap_complete::{Generator, Shell};
use headcount_console::{Failure, print};

/// Print a script that completes commands and options in a shell
#[derive(clap::Args)]
#[command(after_help = "Example:\n  source <(headcount completions bash)")]
pub struct Args {
    /// The shell
    shell: Shell,
}

impl Args {
    pub fn run(&self) -> Result<(), Failure> {
        let mut program = crate::Program::command().bin_name("headcount");
        program.build();
        print(|out| self.shell.try_generate(&program, out))
    }
}
