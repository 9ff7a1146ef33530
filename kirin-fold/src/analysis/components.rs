//! Strongly connected components, by Tarjan's algorithm, with an explicit stack.
//!
//! A depth-first search puts each node on a stack as it enters it, and finds its *low link*: the lowest place on that
//! stack which it can reach. A node whose low link is its own place is the root of a component, which is all that lies
//! above it. A component is finished only after those that it reaches, so they come out in reverse topological order.

/// The low link of a node that the search has not entered. Places on the stack count from 1.
const UNVISITED: usize = 0;

/// The low link of a node whose component is finished. It lowers no other.
const FINISHED: usize = usize::MAX;

/// A node on the path of the search.
struct Frame {
    node: usize,
    /// Its place on the stack.
    place: usize,
    /// How many of its edges have been followed to their end.
    followed: usize,
}

/// The nodes below `count`, each after those that it has `edges` to, cycles aside, with whether it is on a cycle. Nodes
/// that are in such an order already stay in it.
pub(crate) fn targets_first<'a>(count: usize, edges: impl Fn(usize) -> &'a [usize]) -> Vec<(usize, bool)> {
    let mut low = vec![UNVISITED; count];
    let mut stack = Vec::new();
    let mut path = Vec::new();
    let mut order = Vec::with_capacity(count);
    for start in 0..count {
        if low[start] == UNVISITED {
            path.push(enter(start, &mut stack, &mut low));
        }
        while let Some(frame) = path.last_mut() {
            let node = frame.node;
            let targets = edges(node);
            match targets.get(frame.followed) {
                // The search comes back to this edge once the target is done with.
                Some(&target) if low[target] == UNVISITED => path.push(enter(target, &mut stack, &mut low)),
                Some(&target) => {
                    low[node] = low[node].min(low[target]);
                    frame.followed += 1;
                }
                None => {
                    if low[node] == frame.place {
                        let is_cycle = stack.len() > frame.place || targets.contains(&node);
                        for member in stack.drain(frame.place - 1..) {
                            low[member] = FINISHED;
                            order.push((member, is_cycle));
                        }
                    }
                    path.pop();
                }
            }
        }
    }
    debug_assert_eq!(order.len(), count);
    order
}

fn enter(node: usize, stack: &mut Vec<usize>, low: &mut [usize]) -> Frame {
    stack.push(node);
    low[node] = stack.len();
    Frame { node, place: stack.len(), followed: 0 }
}
