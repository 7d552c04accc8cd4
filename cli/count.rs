use std::ffi::OsString;
use std::path::PathBuf;

use headcount_console::Failure;
use headcount_runner::Question;
use headcount_runner::cli::{ReportArgs, WeightArgs};

use crate::paths::is_missing;

/// Count the responses that meet each of some conditions
#[derive(clap::Args)]
#[command(
    override_usage = "headcount count [OPTIONS] <CONDITION> <FILE>...\n       \
        headcount count [OPTIONS] <CONDITION>... -- <FILE>...",
    after_help = "Example:\n  headcount count 'cache-control or expires' 'etag and not last-modified' -- feb.gz"
)]
pub struct Args {
    /// A condition as for --where. Several are followed by `--`, and then come the files
    #[arg(value_name = "CONDITION", required = true)]
    words: Vec<PathBuf>,
    /// Header files, or anything that `convert` reads
    #[arg(value_name = "FILE", last = true)]
    files: Vec<PathBuf>,
    #[command(flatten)]
    weight: WeightArgs,
    #[command(flatten)]
    report: ReportArgs,
}

/// The same options after the files, where `--` has made every word a file.
#[derive(clap::Parser)]
#[command(name = "headcount count", no_binary_name = true)]
struct AfterDashes {
    #[command(flatten)]
    args: Args,
}

impl Args {
    /// `line` is the whole command line.
    pub fn run(&self, line: &[OsString]) -> Result<(), Failure> {
        let is_option = |word: &PathBuf| {
            word.to_str()
                .is_some_and(|it| it.starts_with('-') && it != "-")
        };
        if self
            .files
            .iter()
            .any(|word| is_option(word) && !word.exists())
        {
            let words = line.iter().skip(2).filter(|&word| word != "--");
            let all = <AfterDashes as clap::Parser>::parse_from(words).args;
            return all.answer(all.words.split_at(self.words.len().min(all.words.len())));
        }
        match self.files[..] {
            [] => self.answer(self.words.split_at(1)),
            _ => self.answer((&self.words, &self.files)),
        }
    }

    fn answer(&self, (conditions, files): (&[PathBuf], &[PathBuf])) -> Result<(), Failure> {
        let usage = match files {
            [] => Some("FILE is missing: count CONDITION FILE...".into()),
            [first, .., last]
                if self.files.is_empty() && is_missing(first) && !is_missing(last) =>
            {
                Some(format!(
                    "{} is no file; put `--` between several conditions and the files",
                    first.display()
                ))
            }
            _ => None,
        };
        usage.map_or(Ok(()), |message| Err(Failure::Usage(message)))?;
        let question = Question::count(conditions.iter().map(|it| it.to_string_lossy()))?;
        self.report.run_with(question, files, self.weight.query()?)
    }
}
