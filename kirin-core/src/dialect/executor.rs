//! Runs work in parallel on the user's threads. The library starts none of its own.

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

    /// Cuts `items` into chunks, and gives what `work` makes of each, in order.
    pub fn share<T: Send, R: Send>(&self, items: &mut [T], work: &(dyn Fn(&mut [T]) -> R + Sync)) -> Vec<R> {
        let run = match &self.0 {
            Some(run) if items.len() > 1 => run,
            _ => return vec![work(items)],
        };
        let chunks = items.chunks_mut(items.len().div_ceil(JOBS));
        let mut outcomes: Vec<Option<R>> = (0..chunks.len()).map(|_| None).collect();
        let mut jobs: Vec<Job<'_>> = Vec::with_capacity(chunks.len());
        for (chunk, outcome) in chunks.zip(&mut outcomes) {
            jobs.push(Box::new(move || *outcome = Some(work(chunk))));
        }
        run(jobs);
        outcomes.into_iter().map(|outcome| outcome.expect("an executor must run every job")).collect()
    }
}
