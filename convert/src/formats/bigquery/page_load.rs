//! One load of a page, which is one combination of `date`, `client` and `page`.

use chrono::{DateTime, NaiveTime};
use headcount_store::Origin;

use crate::formats::facts::Site;
use crate::formats::scalar::integer;

#[derive(Clone, Default)]
pub(super) struct PageLoad {
    /// The three columns, as the latest row has them.
    columns: [Vec<u8>; 3],
    day: Vec<u8>,
    /// The value of `:page`.
    pub key: Vec<u8>,
    pub site: Option<Site>,
}

impl PageLoad {
    /// Works out the key and the site, unless the row before was of the same page load.
    pub fn turn_to(&mut self, columns @ [date, client, page]: [&[u8]; 3]) {
        if self.columns == columns {
            return;
        }
        if self.columns[0] != date {
            self.day = day_of(date).unwrap_or_else(|| date.to_vec());
        }
        for (column, kept) in columns.into_iter().zip(&mut self.columns) {
            column.clone_into(kept);
        }
        let [scheme, rest] = Origin::of(page).map_or([&[], page], Origin::url_parts);
        self.key.clear();
        for part in [&self.day[..], b" ", client, b" ", scheme, rest] {
            self.key.extend_from_slice(part);
        }
        self.site = Site::of(page);
    }
}

/// Some tools turn a date into the time of its midnight, as text or in seconds. This turns it back,
/// so that their copy of a page load is the same page.
fn day_of(time: &[u8]) -> Option<Vec<u8>> {
    if let Some(seconds) = integer(time) {
        let time = DateTime::from_timestamp_secs(seconds)?;
        return (time.time() == NaiveTime::MIN).then(|| time.date_naive().to_string().into());
    }
    let (day, clock) = time.split_at_checked("2026-06-01".len())?;
    // The clock may be ` 00:00:00 UTC`, `T00:00:00.000Z` or `T00:00:00+00:00`.
    let is_midnight = clock.iter().all(|byte| b"0 T:.+ZUC".contains(byte));
    is_midnight.then(|| day.to_vec())
}
