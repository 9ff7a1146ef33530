//! The threads that a group is lent. The library starts none of its own.

use std::sync::Arc;

/// Work on some functions, which an executor may run on any thread.
pub type Job<'a> = Box<dyn FnOnce() + Send + 'a>;

type Run = dyn Fn(Vec<Job<'_>>) + Send + Sync;

/// Work is cut into at most this many jobs.
pub(crate) const JOBS: usize = 256;

#[derive(Clone, Default)]
#[allow(missing_docs, reason = "plumbing for `kirin-fold`")]
pub struct Executor(pub(super) Option<Arc<Run>>);

impl Executor {
    pub(crate) fn has_threads(&self) -> bool {
        self.0.is_some()
    }

    /// Cuts `items` into runs, and gives what `work` makes of each, in order.
    pub fn share<T: Send, R: Send>(&self, items: &mut [T], work: &(dyn Fn(&mut [T]) -> R + Sync)) -> Vec<R> {
        let Some(run) = self.0.as_ref().filter(|_| items.len() > 1) else { return vec![work(items)] };
        let runs = items.chunks_mut(items.len().div_ceil(JOBS));
        let mut outcomes: Vec<Option<R>> = (0..runs.len()).map(|_| None).collect();
        let jobs = runs.zip(&mut outcomes).map(|(items, outcome)| Box::new(move || *outcome = Some(work(items))) as _);
        run(jobs.collect());
        outcomes.into_iter().map(|outcome| outcome.expect("an executor must run every job")).collect()
    }
}
