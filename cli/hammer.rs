use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};

use headcount_console::{Failure, tell};
use headcount_convert::{OutputKind, check_output};
use headcount_hammer::hammer::{self, Config};
use headcount_hammer::{Control, Error, HttpConfig};
use headcount_runner::report::counted;

use crate::live::{self, BodyArgs, HttpArgs};

const EXAMPLES: &str = "\
Examples:
  headcount hammer -n 16 -i requests.csv -o responses.csv
  headcount hammer -f json -r url --ignore-exceptions --failed again.jsonl < in.jsonl";

/// GET each record's URL, and write the record with the response body added
#[derive(clap::Args)]
#[command(
    after_help = EXAMPLES,
    mut_arg("timeout", |arg| arg.default_value("1m")),
    mut_arg("retries", |arg| arg.default_value("0")),
)]
pub struct Args {
    /// The records to read; - is standard input
    #[arg(short, long, value_name = "FILE", default_value = "-")]
    input_file: PathBuf,
    /// Where to write, replacing what is there; - is standard output
    #[arg(short, long, value_name = "FILE", default_value = "-")]
    output_file: PathBuf,
    /// How many requests to have in flight
    #[arg(short, long, value_name = "N", default_value_t = 1)]
    num_tasks: usize,
    /// The separator of CSV cells; \t is a tab
    #[arg(short, long, value_name = "CHAR", default_value = ",", value_parser = delimiter)]
    delimiter: u8,
    /// The form of the records, in and out
    #[arg(short, long, value_enum, default_value_t = Format::Csv)]
    format: Format,
    /// The field with the URL. For csv, a column from 0, negative from the end, by default the last
    #[arg(
        short,
        long,
        value_name = "FIELD",
        default_value = "request",
        allow_negative_numbers = true
    )]
    request_field: String,
    /// The field that gets the body
    #[arg(short = 'R', long, value_name = "NAME", default_value = "response")]
    response_field: String,
    /// Keep the URL's field in the output (the default)
    #[arg(long, overrides_with = "no_repeat_request")]
    repeat_request: bool,
    /// Leave the URL's field out
    #[arg(long)]
    no_repeat_request: bool,
    /// Drop a record that gets no response, and go on
    #[arg(long, overrides_with = "no_ignore_exceptions")]
    ignore_exceptions: bool,
    /// Stop at a record that gets no response (the default)
    #[arg(long)]
    no_ignore_exceptions: bool,
    /// Write the records in the input's order
    #[arg(long)]
    ordered: bool,
    /// Add the status code under this name, after the body
    #[arg(long, value_name = "NAME")]
    status_field: Option<String>,
    /// Write the records that got no response here, in the input's form
    #[arg(long, value_name = "FILE")]
    failed: Option<PathBuf>,
    /// Write a body's exact bytes to CSV, with no charset decoding and no guard against formulas
    #[arg(long)]
    raw: bool,
    /// Keep no cookies from one record to the next
    #[arg(long)]
    no_cookies: bool,
    /// Show no progress
    #[arg(short, long)]
    quiet: bool,
    #[command(flatten)]
    http: HttpArgs,
    #[command(flatten)]
    body: BodyArgs,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Format {
    /// CSV with no header row
    Csv,
    /// CSV with a header row
    CsvHeader,
    /// JSON Lines, with one object on each line
    Json,
}

fn delimiter(text: &str) -> Result<u8, &'static str> {
    match text.as_bytes() {
        b"\\t" | b"tab" => Ok(b'\t'),
        &[byte] if !b"\"\r\n".contains(&byte) => Ok(byte),
        _ => Err("a delimiter is one ASCII character, other than a quote or a line break"),
    }
}

impl Args {
    pub fn run(self) -> Result<(), Failure> {
        let to_terminal = self.output_file == Path::new("-") && io::stdout().is_terminal();
        live::run(self.quiet || to_terminal, async |control| {
            self.hammer(control).await
        })
    }

    async fn hammer(self, control: &Control) -> Result<(), Error> {
        let mut http = HttpConfig::default();
        self.http.apply(&mut http)?;
        self.body.apply(&mut http);
        let config = Config {
            http,
            tasks: self.num_tasks,
            format: match self.format {
                Format::Csv => hammer::Format::Csv,
                Format::CsvHeader => hammer::Format::CsvHeader,
                Format::Json => hammer::Format::Json,
            },
            delimiter: self.delimiter,
            request_field: self.request_field,
            response_field: self.response_field,
            status_field: self.status_field,
            repeat_request: !self.no_repeat_request,
            ignore_failures: self.ignore_exceptions,
            ordered: self.ordered,
            keep_cookies: !self.no_cookies,
            raw: self.raw,
        };
        let (input, output) = (&self.input_file, &self.output_file);
        let failed = self.failed.as_deref();
        for path in [&**output]
            .into_iter()
            .chain(failed)
            .filter(|&path| path != "-")
        {
            check_output(path, OutputKind::Other, std::slice::from_ref(input))?;
        }
        let summary = hammer::run_files(config, input, output, failed, control).await?;
        if summary.guarded > 0 {
            let cells = counted(summary.guarded, "cell");
            tell(format_args!(
                "guarded {cells} against spreadsheet formulas with an apostrophe; --raw leaves them as sent"
            ));
        }
        if let Some(first) = summary.first_failure {
            let records = counted(summary.dropped, "record");
            tell(format_args!("dropped {records}; the first was {first}"));
        }
        Ok(())
    }
}
