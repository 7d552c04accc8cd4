//! The keyword arguments that the package gathers into dictionaries, as the libraries' options.

use std::num::NonZeroU64;

use clap::ValueEnum;
use headcount_convert::cli::{ReadArgs, ResourceArgs, memory_size, thread_count};
use headcount_runner::Query;
use pyo3::prelude::*;

use crate::error::{Error, Result};

/// One of the words that the option `name` takes, in any letter case.
pub fn choice<T: ValueEnum>(name: &str, word: &str) -> Result<T> {
    T::from_str(word, true).map_err(|_| {
        let values = T::value_variants().iter().filter_map(T::to_possible_value);
        let words = Vec::from_iter(values.map(|value| value.get_name().to_owned()));
        Error::usage(format!("{name}={word:?}: give one of {}", words.join(", ")))
    })
}

/// A whole number that the option `name` takes.
pub fn number<T: TryFrom<i64>>(name: &str, number: i64) -> Result<T> {
    T::try_from(number).map_err(|_| Error::usage(format!("{name}={number}: it is out of range")))
}

#[derive(FromPyObject)]
#[pyo3(from_item_all)]
pub struct Reading {
    first: Option<i64>,
    salvage: bool,
    keep_secrets: bool,
    threads: Option<String>,
    memory: Option<String>,
}

impl Reading {
    pub fn args(&self) -> Result<ReadArgs> {
        fn parse<T>(
            name: &str,
            text: &Option<String>,
            parser: fn(&str) -> std::result::Result<T, &'static str>,
        ) -> Result<Option<T>> {
            let parse = |it| parser(it).map_err(|why| Error::usage(format!("{name}={it}: {why}")));
            text.as_deref().map(parse).transpose()
        }
        let positive = |first: i64| {
            let positive = u64::try_from(first).ok().and_then(NonZeroU64::new);
            positive.ok_or_else(|| Error::usage(format!("first={first}: give 1 or more")))
        };
        Ok(ReadArgs {
            first: self.first.map(positive).transpose()?,
            salvage: self.salvage,
            keep_secrets: self.keep_secrets,
            resources: ResourceArgs {
                threads: parse("threads", &self.threads, thread_count)?,
                memory: parse("memory", &self.memory, memory_size)?,
            },
            quiet: true,
        })
    }
}

/// What shapes a report.
#[derive(FromPyObject)]
#[pyo3(from_item_all)]
pub struct Shape {
    filters: Vec<String>,
    by: Vec<String>,
    tables: Vec<String>,
    limit: i64,
    sort: String,
    weight: Option<String>,
    out_of: Option<String>,
    cumulative: bool,
    pub wide: bool,
    same_origins: bool,
    for_every_sort: bool,
}

impl Shape {
    pub fn query(&self) -> Result<Query> {
        let query = add_each(filtered(&self.filters)?, &self.by, Query::by)?;
        let query = add_each(query, &self.tables, |query, id| Ok(query.table(id)))?;
        let query = add_each(query, self.weight.as_slice(), Query::weight)?;
        let mut query = add_each(query, self.out_of.as_slice(), Query::out_of)?;
        if self.weight.is_some() && self.out_of.is_some() {
            return Err(Error::usage("give weight or out_of, and not both"));
        }
        if self.cumulative && self.by.is_empty() {
            return Err(Error::usage("cumulative needs by"));
        }
        for (is_set, set) in [
            (self.cumulative, Query::cumulative as fn(Query) -> Query),
            (self.wide, Query::wide),
            (self.same_origins, Query::same_origins),
            (self.for_every_sort, Query::for_every_sort),
        ] {
            query = if is_set { set(query) } else { query };
        }
        let query = query.limit(number("limit", self.limit)?);
        Ok(query.sort(choice("sort", &self.sort)?))
    }
}

pub fn filtered(conditions: &[String]) -> Result<Query> {
    add_each(Query::new(), conditions, Query::filter)
}

/// Calls a builder's method for each of the words.
pub fn add_each<T>(
    builder: T,
    words: &[String],
    add: fn(T, &str) -> std::result::Result<T, headcount_runner::Error>,
) -> Result<T> {
    Ok(words.iter().map(String::as_str).try_fold(builder, add)?)
}
