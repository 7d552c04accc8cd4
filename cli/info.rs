use std::collections::BTreeMap;
use std::io::{self, Write};
use std::path::PathBuf;

use headcount_console::{Failure, print};
use headcount_convert::cli::ReadArgs;
use headcount_convert::notes;
use headcount_runner::report::{TextRef, counted, grouped};
use headcount_runner::{Dataset, Inputs, Summary, pseudo_fields};
use headcount_store::{Coverage, DUMP_HEADERS, HeaderFile, Metadata};
use serde_json::json;

const SOURCES_LISTED: usize = 10;

/// Say what a file holds, and which fields its source captured
#[derive(clap::Args)]
#[command(after_help = "Example:\n  headcount info feb.gz --verify")]
pub struct Args {
    /// A header file, or anything that `convert` reads
    file: PathBuf,
    /// Print JSON
    #[arg(long)]
    json: bool,
    /// Read every block and check it, instead of only the index
    #[arg(long)]
    verify: bool,
    #[command(flatten)]
    read: ReadArgs,
}

struct Info {
    summary: Summary,
    /// The format version and size, if this is a header file.
    header_file: Option<(u32, u64)>,
    verified: bool,
}

impl Args {
    pub fn run(&self) -> Result<(), Failure> {
        let dataset = Dataset::new(Inputs::list([&self.file])?, self.read.options());
        let (summary, verified) = dataset.summary(self.verify)?;
        let file = self
            .file
            .is_file()
            .then(|| HeaderFile::open(&self.file).ok())
            .flatten();
        let info = Info {
            summary,
            header_file: file.map(|file| (file.version(), file.size())),
            verified,
        };
        print(|out| match self.json {
            true => info.write_json(out),
            false => info.write_text(out),
        })
    }
}

impl Info {
    fn write_json(&self, out: &mut dyn Write) -> io::Result<()> {
        let Metadata {
            coverage,
            sources,
            skipped,
            caveats,
            losses,
            first,
            not_captures,
            duplicates,
            sample: _,
        } = &self.summary.metadata;
        let sources = sources.iter().map(|source| {
            json!({"name": source.name, "format": source.format, "records": source.records})
        });
        let info = json!({
            "records": self.summary.records(),
            "format_version": self.header_file.map(|(version, _)| version),
            "bytes": self.header_file.map(|(_, bytes)| bytes),
            "verified": self.verified,
            "sources": Vec::from_iter(sources),
            "captured": {
                "pseudo_fields": pseudo_fields(*coverage),
                "other_headers": coverage.other_headers,
                "set_cookie": coverage.set_cookie,
                "repeats": coverage.repeats,
            },
            "skipped": skipped,
            "caveats": BTreeMap::from_iter(caveats.iter().map(|(caveat, count)| (caveat.name(), count))),
            "losses": losses,
            "first": first,
            "not_captures": {"count": not_captures.count, "names": not_captures.names},
            "duplicates": {"count": duplicates.count, "names": duplicates.names},
        });
        writeln!(out, "{info:#}")
    }

    fn write_text(&self, out: &mut dyn Write) -> io::Result<()> {
        let metadata = &self.summary.metadata;
        let mut line =
            |label: &str, text: &str| writeln!(out, "{label:<15}{}", TextRef(text.as_bytes()));
        line("Records", &grouped(self.summary.records()))?;
        if let Some((version, bytes)) = self.header_file {
            line("Format", &format!("header file, version {version}"))?;
            line("Size", &format!("{} bytes", grouped(bytes)))?;
        }
        for source in metadata.sources.iter().take(SOURCES_LISTED) {
            let records = counted(source.records, "record");
            line(
                "Source",
                &format!("{} ({}, {records})", source.name, source.format),
            )?;
        }
        if let Some(more @ 1..) = metadata.sources.len().checked_sub(SOURCES_LISTED) {
            line(
                "",
                &format!("and {} more, which --json lists", grouped(more as u64)),
            )?;
        }
        line("Pseudo-fields", &pseudo_fields(metadata.coverage).join(" "))?;
        line("Headers", &headers(metadata.coverage))?;
        for note in notes(metadata) {
            line("Note", &note)?;
        }
        if self.verified {
            line("Verified", "every record was read")?;
        }
        Ok(())
    }
}

fn headers(coverage: Coverage) -> String {
    let which = match (coverage.other_headers, coverage.set_cookie) {
        (true, true) => "all".into(),
        (true, false) => "all but set-cookie".into(),
        (false, _) => format!("only {}", DUMP_HEADERS.join(", ")),
    };
    match coverage.repeats {
        true => format!("{which}, with their order and repeats"),
        false => which,
    }
}
