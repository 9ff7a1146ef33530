//! What the checker reports: verdicts, what they were reached on, and the text of counterexamples.

pub(super) mod coverage;
pub(super) mod text;
pub(super) mod verdict;
