//! The inputs as blocks of columns, and which of their records a question is about.

mod dataset;
mod every_header;
mod frame;
mod origin_set;
mod selection;
mod wants;

pub(crate) use dataset::{Dataset, memory_for_counts};
pub(crate) use every_header::EveryHeader;
pub(crate) use frame::{Coded, Frame};
pub(crate) use origin_set::OriginSet;
pub(crate) use selection::{Behind, Selection};
pub(crate) use wants::Wants;
