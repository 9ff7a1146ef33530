//! Shares out the nodes that exploring may add, so that no rule, and no part of a graph, crowds out the others.
//!
//! Under a user's cost model, a window is cut into *parts*: its connected components, and those again wherever one
//! value is all that later statements need of them, as between the layers of a network. Each part gets nodes in
//! proportion to its statements, and a new node belongs to the part in which its rule fired. Under the default cost, a
//! window is one part.

use egg::Id;
use kirin_core::__engine::{Id as _, StmtRefInternals};
use kirin_core::Ir;
use rustc_hash::{FxHashMap, FxHashSet};

use super::window::Window;
use crate::Saturation;
use crate::rule::set::RuleId;

/// Until it has yielded, an exploring rule may fill one part in this many of the free nodes, or else `LEAST_SHARE`
/// nodes. So there are nodes left for a second and a third step. Under a cost model, fewer rules than this share
/// them all.
const SHARES: usize = 12;
const LEAST_SHARE: usize = 24;

/// A component is not cut into smaller parts than this.
const LEAST_PART: usize = 8;

pub(super) struct Shares {
    /// The part of each node, by its id. It is empty if there is only one.
    part_of: Vec<usize>,
    /// How many more nodes each part may add.
    nodes_left: Vec<usize>,
    /// The same for each rule in each part.
    allowances: Vec<u32>,
    rule_count: usize,
    /// Whether a rule or a part has spent its share.
    pub is_held_back: bool,
}

impl Shares {
    pub fn new(window: &Window, ir: &Ir, settings: &Saturation<'_>, free: usize) -> Self {
        let rule_count = settings.optimizer.rules.rules.count();
        let mut shares = Self {
            part_of: Vec::new(),
            nodes_left: Vec::new(),
            allowances: Vec::new(),
            rule_count,
            is_held_back: false,
        };
        if !settings.optimizer.has_cost_model() {
            shares.add_part(settings, free / SHARES, usize::MAX);
            return shares;
        }
        let rivals = exploring_rules(window, ir, settings).clamp(1, SHARES);
        shares.part_of = vec![0; window.node_count()];
        for (part, members) in parts(window, ir).into_iter().enumerate() {
            for result in members.iter().flat_map(|&member| ir.stmt(window.stmts[member]).results()) {
                let Some(id) = window.id_of(result) else { continue };
                shares.part_of[usize::from(id)] = part;
                // The node of a statement with several results is the child of theirs.
                if ir.defining_stmt(result).is_some_and(|stmt| stmt.results().len() > 1) {
                    shares.part_of[usize::from(window.egraph.id_to_node(id).children[0])] = part;
                }
            }
            let nodes = (free / window.stmts.len()).max(1).saturating_mul(members.len());
            shares.add_part(settings, nodes / rivals, nodes);
        }
        shares
    }

    fn add_part(&mut self, settings: &Saturation<'_>, share: usize, nodes_left: usize) {
        self.nodes_left.push(nodes_left);
        let first = self.allowances.len();
        let is_narrowed = !settings.only_exploring.is_empty();
        let share = if is_narrowed { 0 } else { share.max(LEAST_SHARE) };
        self.allowances.resize(first + self.rule_count, share.try_into().unwrap_or(u32::MAX));
        let allowances = &mut self.allowances[first..];
        for rule in &settings.only_exploring {
            // The rule may be of another optimizer.
            if let Some(allowance) = allowances.get_mut(rule.index()) {
                *allowance = u32::MAX;
            }
        }
        if settings.has_single_roots {
            for &rule in &settings.optimizer.rules.with_several_roots {
                allowances[rule.index()] = 0;
            }
        }
    }

    #[inline]
    pub fn part_of(&self, node: Id) -> usize {
        self.part_of.get(usize::from(node)).copied().unwrap_or(0)
    }

    #[inline]
    pub fn is_open(&self, part: usize) -> bool {
        self.nodes_left[part] > 0
    }

    #[inline]
    pub fn allows(&self, part: usize, rule: RuleId) -> bool {
        self.allowances[part * self.rule_count + rule.index()] > 0
    }

    /// Gives to `part` the nodes that are new since the last call, now that there are `node_count`.
    #[inline]
    pub fn adopt(&mut self, part: usize, node_count: usize) {
        if !self.part_of.is_empty() {
            self.part_of.resize(node_count, part);
        }
    }

    #[inline]
    pub fn spend(&mut self, part: usize, rule: RuleId, nodes: usize) {
        let allowance = &mut self.allowances[part * self.rule_count + rule.index()];
        *allowance = allowance.saturating_sub(nodes as u32);
        self.nodes_left[part] = self.nodes_left[part].saturating_sub(nodes);
        self.is_held_back |= *allowance == 0 || self.nodes_left[part] == 0;
    }
}

/// How many rules explore at the kinds of statement that the window has.
fn exploring_rules(window: &Window, ir: &Ir, settings: &Saturation<'_>) -> usize {
    let kinds: FxHashSet<u16> = window.stmts.iter().map(|&stmt| ir.stmt(stmt).kind()).collect();
    kinds.into_iter().map(|kind| settings.optimizer.rules.by_kind[usize::from(kind)].explorations.len()).sum()
}

/// The positions among the window's statements of those in each part.
fn parts(window: &Window, ir: &Ir) -> Vec<Vec<usize>> {
    let count = window.stmts.len();
    let positions: FxHashMap<_, _> = window.stmts.iter().copied().zip(0..).collect();
    // A union-find forest of the components, and the last statement that uses each.
    let mut leaders: Vec<usize> = (0..count).collect();
    let mut last_users: Vec<usize> = (0..count).collect();
    for (user, &stmt) in window.stmts.iter().enumerate() {
        for operand in ir.stmt(stmt).operands() {
            if let Some(&used) = ir.defining_stmt(operand).and_then(|stmt| positions.get(&stmt.id())) {
                let leader = find(&mut leaders, used);
                let own = find(&mut leaders, user);
                leaders[own] = leader;
                last_users[used] = last_users[used].max(user);
            }
        }
    }

    let mut parts = Vec::new();
    // For each component: the part that it is filling, and the last user of its statements so far.
    let mut open: Vec<(Vec<usize>, usize)> = vec![(Vec::new(), 0); count];
    for position in 0..count {
        let (members, last_user) = &mut open[find(&mut leaders, position)];
        members.push(position);
        if *last_user <= position && members.len() >= LEAST_PART {
            parts.push(std::mem::take(members));
        }
        *last_user = last_users[position].max(*last_user);
    }
    parts.extend(open.into_iter().map(|(members, _)| members).filter(|members| !members.is_empty()));
    parts
}

fn find(leaders: &mut [usize], mut member: usize) -> usize {
    while leaders[member] != member {
        leaders[member] = leaders[leaders[member]];
        member = leaders[member];
    }
    member
}
