use std::sync::{Arc, Mutex};

use foldhash::{HashMap, HashSet};

use crate::executor::lock;

/// The pages on which some response meets a condition.
pub(crate) enum PageSet {
    ById(Vec<bool>),
    /// For records that are being streamed, which have no ids.
    ByName(HashSet<Vec<u8>>),
}

/// The pages of each `page(CONDITION)` that has been worked out, by the condition's text.
#[derive(Clone, Default)]
pub(crate) struct PageSets(Arc<Mutex<HashMap<String, Arc<PageSet>>>>);

impl PageSets {
    pub fn get(&self, condition: &str) -> Option<Arc<PageSet>> {
        lock(&self.0).get(condition).cloned()
    }

    pub fn insert(&self, condition: &str, pages: PageSet) {
        lock(&self.0).insert(condition.into(), Arc::new(pages));
    }
}
