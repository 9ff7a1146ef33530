//! How much work saturation may do. Budgets count work, never seconds, so the output does not depend on the
//! machine's speed.

use std::fmt;

/// Bounds on saturation. A spent budget still gives valid output, no costlier than the greedy driver's.
///
/// Start from `Budget::default()` and set fields.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Budget {
    /// How many nodes an e-graph may hold, for each that it starts with.
    pub nodes: usize,
    /// How many times a rule's body may be run on an e-graph, for each node that it starts with.
    pub matches: usize,
    /// How many times the rules are run over one e-graph.
    pub iterations: usize,
    /// How many times a function is saturated and extracted, while that keeps saving more than a sixteenth of its cost.
    pub rounds: usize,
    /// Under a cost model of your own, the four limits above are multiplied by up to this, for as long as the cost
    /// keeps falling.
    pub growth: usize,
    /// How many statements one e-graph is built from. A longer function is cut into several.
    pub window: usize,
    /// Whether the greedy driver runs first. It is off only to see what the e-graph does on its own.
    pub starts_greedily: bool,
}

impl Default for Budget {
    fn default() -> Self {
        Self { nodes: 2, matches: 200, iterations: 4, rounds: 3, growth: 16, window: 512, starts_greedily: true }
    }
}

/// Why saturation stopped.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum StopReason {
    /// No rule had anything new to add to an e-graph.
    Saturated,
    /// An e-graph reached [`Budget::nodes`].
    Nodes,
    /// An e-graph reached [`Budget::matches`].
    Matches,
    /// An e-graph reached [`Budget::iterations`].
    Iterations,
    /// A function was still improving after [`Budget::rounds`].
    Rounds,
}

impl fmt::Display for StopReason {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Saturated => "saturated",
            Self::Nodes => "out of nodes",
            Self::Matches => "out of matches",
            Self::Iterations => "out of iterations",
            Self::Rounds => "out of rounds",
        })
    }
}
