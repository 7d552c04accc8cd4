mod messages;
mod properties;
mod questions;
mod responses;

use std::ops::ControlFlow;

use headcount_store::{Coverage, EncodedBlock, Metadata, Writer};

use crate::try_out::batch_of;
use crate::{ColumnValues, Dataset, Query};

/// A header file of responses, each of which is given as lines of `name: value`.
fn file_of(responses: &[&str]) -> tempfile::NamedTempFile {
    let batch = |response: &&str| {
        let lines = response.lines().map(|line| line.split_once(": ").unwrap());
        batch_of(&Vec::from_iter(lines)).unwrap()
    };
    let mut writer = Writer::new(tempfile::NamedTempFile::new().unwrap()).unwrap();
    writer
        .append(&EncodedBlock::new(&Vec::from_iter(
            responses.iter().map(batch),
        )))
        .unwrap();
    writer
        .finish(Metadata::new(Coverage::everything()))
        .unwrap()
}

/// For each expression, its values in each response.
fn values(expressions: &[&str], responses: &[&str]) -> Vec<Vec<Vec<String>>> {
    let file = file_of(responses);
    let dataset = Dataset::open([file.path()]).unwrap();
    let of_expression = |expression: &&str| {
        let mut rows = Vec::new();
        let visit = |columns: Vec<crate::Column>| {
            let text = |at: usize| match &columns[0].values {
                ColumnValues::Texts(texts) => String::from_utf8_lossy(texts.at(at)).into(),
                ColumnValues::Integers(numbers) => numbers[at].to_string(),
                ColumnValues::Reals(numbers) => numbers[at].to_string(),
                ColumnValues::Truths(truths) => truths[at].to_string(),
            };
            rows.extend((0..responses.len()).map(|row| columns[0].row(row).map(text).collect()));
            ControlFlow::Continue(())
        };
        dataset
            .columns(&Query::new().select(expression).unwrap(), visit)
            .unwrap();
        rows
    };
    expressions.iter().map(of_expression).collect()
}
