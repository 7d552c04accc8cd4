use std::sync::{Mutex, MutexGuard, PoisonError};

/// Ignores poisoning: the panic that caused it ends the run by itself.
pub(crate) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
