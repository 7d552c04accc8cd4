use headcount_console::{Failure, print};
use headcount_runner::report::{Catalogue, CatalogueFormat};

/// List every finding, with the id that `check --ignore` takes
#[derive(clap::Args)]
#[command(after_help = "Example:\n  headcount findings | grep cache-control/")]
pub struct Args {
    /// How to draw the list
    #[arg(long, value_enum, ignore_case = true, default_value_t)]
    format: CatalogueFormat,
}

impl Args {
    pub fn run(&self) -> Result<(), Failure> {
        let findings = headcount_analyses::findings();
        print(|out| Catalogue { findings }.render(self.format, out))
    }
}
