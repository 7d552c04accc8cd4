//! The options that shape a report's tables.

use crate::{Error, Query};

/// The groups and the tables of a report.
#[derive(Debug, clap::Args)]
#[command(about = None, long_about = None)]
pub(super) struct ShapeArgs {
    /// Give each table once for each value of this header or other expression; may be repeated
    #[arg(long, value_name = "EXPRESSION")]
    by: Vec<String>,
    /// Make each group of a number or a date include the lower ones, as in "the top 1,000 sites"
    #[arg(long, requires = "by")]
    cumulative: bool,
    /// Keep only this table, by the id in brackets after its title; may be repeated
    #[arg(long = "table", value_name = "ID")]
    tables: Vec<String>,
}

impl ShapeArgs {
    pub fn add_to(&self, query: Query) -> Result<Query, Error> {
        let query = self
            .by
            .iter()
            .map(String::as_str)
            .try_fold(query, Query::by)?;
        let query = self
            .tables
            .iter()
            .map(String::as_str)
            .fold(query, Query::table);
        Ok(if self.cumulative {
            query.cumulative()
        } else {
            query
        })
    }
}

/// The sums of `top` and `count`.
#[derive(Debug, clap::Args)]
#[command(about = None, long_about = None)]
pub struct WeightArgs {
    /// Add each row's sum of a number, such as :bytes, and its share
    #[arg(long, value_name = "EXPRESSION")]
    weight: Option<String>,
    /// Add how often each row's value occurs, as a share of the sum of a number, such as
    /// 'count(set-cookie)'
    #[arg(long, value_name = "EXPRESSION", conflicts_with = "weight")]
    out_of: Option<String>,
}

impl WeightArgs {
    /// A query with the weight.
    pub fn query(&self) -> Result<Query, Error> {
        match (&self.weight, &self.out_of) {
            (Some(weight), _) => Query::new().weight(weight),
            (_, Some(total)) => Query::new().out_of(total),
            _ => Ok(Query::new()),
        }
    }
}
