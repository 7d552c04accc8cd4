//! The state that reader threads and the jobs that they spawn have in common.

use std::sync::Arc;
use std::sync::atomic::AtomicUsize;

use headcount_store::Batch;
use rayon::ThreadPool;

use super::read_ahead::ReadAhead;
use crate::buffer_pool::BufferPool;
use crate::options::Options;

pub(super) struct Shared {
    pub options: Options,
    pub pool: Arc<ThreadPool>,
    pub read_ahead: ReadAhead,
    /// The number of parts that wait for a worker or are being parsed.
    pub jobs: AtomicUsize,
    /// The number of groups that are being mapped.
    pub mapping: AtomicUsize,
    pub chunk_pool: Arc<BufferPool<Vec<u8>>>,
    pub batch_pool: BufferPool<Batch>,
}

impl Shared {
    /// The number of cores to keep busy.
    pub fn workers(&self) -> usize {
        self.pool.current_num_threads()
    }
}
