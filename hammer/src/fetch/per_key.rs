//! State for each host or address, kept only while it matters.

use std::hash::Hash;
use std::sync::{Arc, Mutex};

use foldhash::HashMap;

use crate::task::lock;

const FIRST_SWEEP: usize = 1024;

pub(super) struct PerKey<K, V> {
    /// The values, and the number of them at which idle ones are next dropped.
    state: Mutex<(HashMap<K, Arc<V>>, usize)>,
    /// Whether a value that nobody holds is as good as a new one.
    is_idle: fn(&V) -> bool,
}

impl<K: Hash + Eq, V> PerKey<K, V> {
    pub fn new(is_idle: fn(&V) -> bool) -> Self {
        Self {
            state: Mutex::new((HashMap::default(), FIRST_SWEEP)),
            is_idle,
        }
    }

    pub fn get(&self, key: K, new: impl FnOnce() -> V) -> Arc<V> {
        let (values, sweep_at) = &mut *lock(&self.state);
        if values.len() >= *sweep_at {
            values.retain(|_, value| Arc::strong_count(value) > 1 || !(self.is_idle)(value));
            *sweep_at = FIRST_SWEEP.max(2 * values.len());
        }
        values.entry(key).or_insert_with(|| Arc::new(new())).clone()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_idle_values_are_forgotten() {
        let map = PerKey::new(|value| *value != "busy");
        let _held = map.get(0, || "held");
        map.get(1, || "busy");
        (2..10 * FIRST_SWEEP).for_each(|key| drop(map.get(key, || "idle")));
        assert_eq!(
            [0, 1, 2].map(|key| *map.get(key, || "new")),
            ["held", "busy", "new"]
        );
    }
}
