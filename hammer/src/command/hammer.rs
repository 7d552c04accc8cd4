use std::fs::{File, Metadata};
use std::io::{self, ErrorKind, IsTerminal};
use std::os::fd::AsFd;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

use super::http::{BodyArgs, HttpArgs};
use super::process::{counted, tell, with_progress};
use crate::hammer::{Config, Destination, Format, Hammer};
use crate::{Control, Error, HttpConfig, input};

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
pub struct HammerArgs {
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
    /// Show no progress
    #[arg(short, long)]
    quiet: bool,
    #[command(flatten)]
    http: HttpArgs,
    #[command(flatten)]
    body: BodyArgs,
}

fn delimiter(text: &str) -> Result<u8, &'static str> {
    match text.as_bytes() {
        b"\\t" | b"tab" => Ok(b'\t'),
        &[byte] if !b"\"\r\n".contains(&byte) => Ok(byte),
        _ => Err("a delimiter is one ASCII character, other than a quote or a line break"),
    }
}

impl HammerArgs {
    pub(super) async fn run(self, control: &Control) -> Result<(), Error> {
        let mut http = HttpConfig::default();
        self.http.apply(&mut http)?;
        self.body.apply(&mut http);
        let config = Config {
            http,
            tasks: self.num_tasks,
            format: self.format,
            delimiter: self.delimiter,
            request_field: self.request_field,
            response_field: self.response_field,
            status_field: self.status_field,
            repeat_request: !self.no_repeat_request,
            ignore_failures: self.ignore_exceptions,
            ordered: self.ordered,
        };
        let (name, input) = input::open(&self.input_file)?;
        let mut in_use = vec![input.metadata().map_err(Error::io("read", &name))?];
        let Some(hammer) = control
            .unless_stopped(Hammer::open(config, &name, input))
            .await
        else {
            return Ok(());
        };
        let hammer = hammer?;

        // Neither output is emptied until both are known to be safe to write.
        let output = Out::open(&self.output_file, &mut in_use)?;
        let failed = self
            .failed
            .map(|path| Out::open(&path, &mut in_use))
            .transpose()?;
        let shown = !self.quiet && !output.file.is_terminal();
        let running = hammer.run(
            output.emptied()?,
            failed.as_ref().map(Out::emptied).transpose()?,
            control,
        );
        match with_progress(control, shown, running).await {
            Ok(summary) => {
                if let Some(first) = summary.first_failure {
                    tell(format_args!(
                        "dropped {}; the first was {first}",
                        counted(summary.dropped, "record")
                    ));
                }
                Ok(())
            }
            Err(Error::Io { source, path, .. })
                if source.kind() == ErrorKind::BrokenPipe && path == output.name =>
            {
                Ok(())
            }
            Err(error) => Err(error),
        }
    }
}

struct Out {
    name: String,
    file: File,
    /// Standard output is left as the shell opened it.
    to_empty: bool,
}

impl Out {
    /// Opens `path`, unless it is one of the files `in_use` under any name.
    fn open(path: &Path, in_use: &mut Vec<Metadata>) -> Result<Self, Error> {
        let is_stdout = path == Path::new("-");
        let (name, file) = match is_stdout {
            true => (
                "standard output".into(),
                io::stdout().as_fd().try_clone_to_owned().map(File::from),
            ),
            false => (
                path.display().to_string(),
                File::options().append(true).create(true).open(path),
            ),
        };
        let file = file.map_err(Error::io("write", &name))?;
        let this = file.metadata().map_err(Error::io("write", &name))?;
        if this.is_file()
            && in_use
                .iter()
                .any(|other| (other.dev(), other.ino()) == (this.dev(), this.ino()))
        {
            return Err(Error::Usage(format!(
                "{name} is also the input or another output; write to a new file"
            )));
        }
        let to_empty = this.is_file() && !is_stdout;
        in_use.push(this);
        Ok(Self {
            name,
            file,
            to_empty,
        })
    }

    fn emptied(&self) -> Result<Destination<'_>, Error> {
        let emptied = if self.to_empty {
            self.file.set_len(0)
        } else {
            Ok(())
        };
        let file = emptied
            .and_then(|()| self.file.try_clone())
            .map_err(Error::io("write", &self.name))?;
        Ok((&self.name, Box::new(file)))
    }
}
