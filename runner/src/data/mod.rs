//! From inputs of any format to blocks of columns.

mod entities;
mod every_header;
mod frame;
mod ids;
mod page_sets;
mod place;
mod projection;
mod storage;

pub(crate) use self::entities::Entities;
pub(crate) use self::every_header::EveryHeader;
pub(crate) use self::frame::Frame;
pub(crate) use self::ids::Names;
pub(crate) use self::page_sets::{PageSet, PageSets};
pub(crate) use self::place::StoredEntities;
pub(crate) use self::projection::{Projection, require};
pub(crate) use self::storage::Storage;
