//! Does through the library what `bench/features.py` asks of the command, and prints the seconds
//! that it took as the last line of standard error.

use std::error::Error;
use std::fs::File;
use std::io::sink;
use std::time::Instant;

use headcount_analyses::{ALL, Check};
use headcount_runner::report::{Format, Style};
use headcount_runner::{Dataset, Inputs, Options, Partial, Query, Question};

fn main() -> Result<(), Box<dyn Error>> {
    let words = Vec::from_iter(std::env::args().skip(1));
    let started = Instant::now();
    run(&Vec::from_iter(words.iter().map(String::as_str)))?;
    eprintln!("{:.6}", started.elapsed().as_secs_f64());
    Ok(())
}

fn run(words: &[&str]) -> Result<(), Box<dyn Error>> {
    let (open, named) = (|file| Dataset::open([file]), |it| Question::named(it, ALL));
    let (query, format) = match *words {
        [.., "--by", by] => (Query::new().by(by)?, Format::Text),
        [.., "--same-origins"] => (Query::new().same_origins(), Format::Text),
        [.., "--format", "html"] => (Query::new().for_every_sort(), Format::Html),
        _ => (Query::new(), Format::Text),
    };
    let report = match *words {
        ["top", expression, file] => open(file)?.top(expression, &query)?,
        ["count", condition, file] => open(file)?.count([condition], &query)?,
        ["stats", expression, file] => open(file)?.stats(expression, None, &query)?,
        ["report", name, file, "--partial", path, ..] => {
            let partial = open(file)?.partial(named(name)?, &query)?;
            return Ok(partial.write(&mut File::create(path)?)?);
        }
        ["report", name, file, ..] => open(file)?.report(named(name)?, &query)?,
        ["merge", path] => {
            Partial::merge(&Inputs::list([path])?, &Options::default())?.report(&query)?
        }
        ["explain", name, table, key, file] => {
            open(file)?.explain(named(name)?, table, key, &query)?
        }
        ["diff", name, old, new, ..] => open(old)?.diff(&open(new)?, named(name)?, &query)?,
        ["trend", name, a, b, c] => {
            let points = [("a", &open(a)?), ("b", &open(b)?), ("c", &open(c)?)];
            Dataset::trend(points, named(name)?, &query)?
        }
        ["check", file] => {
            let diagnostics = Check::new().run(&[&open(file)?], None, &query)?;
            return Ok(diagnostics.render(format, Style::default(), &mut sink())?);
        }
        ["info", file, "--verify"] => return Ok(open(file)?.summary(true).map(drop)?),
        ["cat", file] => return Ok(open(file)?.write_json_lines(&query, sink()).map(drop)?),
        ["export", file, "-"] => return Ok(open(file)?.export(&query, sink()).map(drop)?),
        ["convert", file, "-"] => return Ok(open(file)?.convert(&query, sink()).map(drop)?),
        _ => return Err("bench/features.py has no such command".into()),
    };
    Ok(report.render(format, Style::default(), &mut sink())?)
}
