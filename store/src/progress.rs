/// How a long call reports its progress, and learns that it should stop. Any thread may call these
/// methods, often, so they should be quick.
pub trait Progress: Send + Sync {
    /// A step begins, such as `Reading`. It is `total` units long, if that is known.
    fn begin(&self, _step: &'static str, _unit: Unit, _total: Option<u64>) {}

    /// This many more units of the current step are done.
    fn advance(&self, _amount: u64) {}

    /// Whether the call should stop. It then returns its error type's `Cancelled`.
    fn is_cancelled(&self) -> bool {
        false
    }
}

/// What a step's progress is measured in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Unit {
    /// Bytes of input.
    Bytes,
    /// URLs requested.
    Urls,
}

/// Shows nothing, and never cancels.
#[derive(Clone, Copy, Debug, Default)]
pub struct NoProgress;

impl Progress for NoProgress {}
