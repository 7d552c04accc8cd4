use headcount_report::Report;
use headcount_store::{Batch, Coverage, EncodedBlock, Fact, Line, Metadata, Writer};

use crate::{Analyse, Dataset, Error, Query};

/// Runs an analysis over made-up responses, for its tests, and gives every row.
///
/// A response is a list of names and values. `:url` is `https://a.example/` unless it is given,
/// `:status` is 200 and `:method` is `GET`. A value that ends in `…` counts as cut short there.
/// Cookies are redacted, as they are in real inputs.
///
/// ```
/// # use headcount_runner::{Analyse, Fields, Response, Tally, try_out};
/// # struct Servers;
/// # impl Analyse for Servers {
/// #     fn interesting(&self) -> Fields { Fields::from(["server"]) }
/// #     fn analyse(&self, response: &Response, tally: &mut Tally) {
/// #         tally.count("servers", response.raw("server"));
/// #     }
/// # }
/// let report = try_out(&Servers, &[&[("Server", "nginx")], &[("server", "nginx")]])?;
/// assert_eq!(report.tables[0].rows[0].counts.responses, 2);
/// # Ok::<(), headcount_runner::Error>(())
/// ```
pub fn try_out(analysis: &dyn Analyse, responses: &[&[(&str, &str)]]) -> Result<Report, Error> {
    let mut writer = Writer::new(tempfile::NamedTempFile::new()?)?;
    for response in responses {
        writer.append(&EncodedBlock::new(&[batch_of(response)?]))?;
    }
    let file = writer.finish(Metadata::new(Coverage::everything()))?;
    Dataset::open([file.path()])?.report(analysis, &Query::new().limit(0))
}

pub(crate) fn batch_of(response: &[(&str, &str)]) -> Result<Batch, Error> {
    const DEFAULTS: [(&str, &str); 3] = [(":status", "200"), (":method", "GET"), (":page", "1")];
    let url = response.iter().find(|(name, _)| *name == Fact::Url.name());
    let url = url.map_or("https://a.example/", |(_, url)| url);
    let mut batch = Batch::default();
    let record = batch.start(url.as_bytes(), None);
    let mut record = record.ok_or_else(|| Error::Usage(format!("{url} is not an HTTP URL")))?;
    for (name, value) in response.iter().chain(&DEFAULTS) {
        let whole = value.strip_suffix('…');
        match Fact::named(name.as_bytes()) {
            Some(fact) => record.fact(fact, value.as_bytes()),
            None => record.line(Line {
                name: name.as_bytes(),
                value: whole.unwrap_or(value).as_bytes(),
                truncated: whole.is_some(),
            }),
        }
    }
    record
        .finish()
        .map_err(|error| Error::Usage(error.to_string()))?;
    Ok(batch)
}
