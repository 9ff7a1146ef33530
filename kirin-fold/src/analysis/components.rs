//! Strongly connected components.

/// The nodes below `count`, each after those that it has `edges` to, cycles aside, with whether it is on a cycle. Nodes
/// that are in such an order already stay in it. This is Tarjan's algorithm.
pub(crate) fn targets_first<'a>(count: usize, edges: impl Fn(usize) -> &'a [usize]) -> Vec<(usize, bool)> {
    const DONE: usize = usize::MAX;
    // `low` is the earliest place on `open` that a node reaches, from 1; 0 before it is visited.
    let (mut low, mut open, mut order) = (vec![0; count], Vec::new(), Vec::with_capacity(count));
    for start in 0..count {
        let mut path = if low[start] == 0 { vec![(start, 0usize, 0)] } else { Vec::new() };
        while let Some((node, next, mut place)) = path.pop() {
            if next == 0 {
                open.push(node);
                (place, low[node]) = (open.len(), open.len());
            }
            let targets = edges(node);
            if let Some(previous) = next.checked_sub(1) {
                low[node] = low[node].min(low[targets[previous]]);
            }
            if let Some(&target) = targets.get(next) {
                path.push((node, next + 1, place));
                path.extend((low[target] == 0).then_some((target, 0, 0)));
            } else if low[node] == place {
                let is_cycle = open.len() > place || targets.contains(&node);
                for member in open.drain(place - 1..) {
                    low[member] = DONE;
                    order.push((member, is_cycle));
                }
            }
        }
    }
    order
}
