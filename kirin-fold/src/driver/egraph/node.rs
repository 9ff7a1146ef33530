//! The nodes of the e-graph.

use std::cmp::Ordering;
use std::hash::{Hash, Hasher};

use egg::{Id, Language};
use kirin_core::__engine::{StmtRefInternals, flag};
use kirin_core::StmtRef;
use smallvec::SmallVec;

pub(super) type Children = SmallVec<[Id; 4]>;

/// All orders of commutative operands are one node, which keeps the order in which it was first added.
#[derive(Debug)]
pub(super) struct Node {
    pub operation: u32,
    pub children: Children,
    /// The statement's flags, for which of its operands commute.
    pub flags: u16,
    /// The id under which egg first stored it. It takes no part in comparisons.
    pub birth: Id,
}

impl Node {
    /// The node that `stmt` stands for.
    pub fn of(stmt: StmtRef<'_>, operation: u32, children: Children) -> Self {
        Self { operation, children, flags: stmt.info().flags, birth: Id::default() }
    }

    /// The first two children in their canonical order, as one number. It tells most nodes of one operation apart.
    #[inline]
    fn head(&self) -> u64 {
        let number = |id: Id| usize::from(id) as u64;
        match self.children[..] {
            [] => 0,
            [only] => number(only),
            [_, _, _, ..] if self.flags & flag::UNORDERED != 0 => 0,
            [a, b, ..] if self.flags & flag::COMMUTATIVE != 0 && b < a => number(b) << 32 | number(a),
            [a, b, ..] => number(a) << 32 | number(b),
        }
    }

    /// Whether it has children that `head` leaves out.
    #[inline]
    fn has_tail(&self) -> bool {
        self.children.len() > 2
    }

    /// Those children, in their canonical order.
    fn tail(&self) -> Children {
        if self.flags & flag::UNORDERED == 0 {
            return Children::from_slice(&self.children[2..]);
        }
        let mut all = Children::from_slice(&self.children);
        all.sort_unstable();
        all
    }
}

/// egg clones a node several times for each that it adds, and a `SmallVec` would clone its items one by one.
impl Clone for Node {
    #[inline]
    fn clone(&self) -> Self {
        let children = match self.children[..] {
            [] => Children::new(),
            [a, b] => Children::from_buf_and_len([a, b, b, b], 2),
            ref all => Children::from_slice(all),
        };
        Self { children, ..*self }
    }
}

impl PartialEq for Node {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        self.operation == other.operation
            && self.children.len() == other.children.len()
            && self.head() == other.head()
            && (!self.has_tail() || self.tail() == other.tail())
    }
}

impl Eq for Node {}

impl PartialOrd for Node {
    #[inline]
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl Ord for Node {
    #[inline]
    fn cmp(&self, other: &Self) -> Ordering {
        let key = |node: &Self| (node.operation, node.children.len(), node.head());
        match key(self).cmp(&key(other)) {
            Ordering::Equal if self.has_tail() => self.tail().cmp(&other.tail()),
            order => order,
        }
    }
}

impl Hash for Node {
    #[inline]
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.operation.hash(state);
        self.head().hash(state);
        if self.has_tail() {
            self.tail().hash(state);
        }
    }
}

impl Language for Node {
    /// egg indexes classes by this for its own patterns, which are not used here.
    type Discriminant = ();

    fn discriminant(&self) {}

    /// egg asks this only to fill that index, for which one entry of a class is enough.
    fn matches(&self, _: &Self) -> bool {
        true
    }

    #[inline]
    fn children(&self) -> &[Id] {
        &self.children
    }

    #[inline]
    fn children_mut(&mut self) -> &mut [Id] {
        &mut self.children
    }
}

#[cfg(test)]
mod tests {
    use std::hash::BuildHasher;

    use rustc_hash::FxBuildHasher;

    use super::*;

    fn node(flags: u16, children: &[usize]) -> Node {
        Node {
            operation: 0,
            children: children.iter().map(|&child| child.into()).collect(),
            flags,
            birth: Id::default(),
        }
    }

    #[test]
    fn only_operands_that_commute_may_change_places() {
        let unordered = flag::COMMUTATIVE | flag::UNORDERED;
        let cases: [(u16, &[usize], &[usize], bool); 8] = [
            (0, &[1, 2], &[2, 1], false),
            (0, &[0], &[0, 0], false),
            (flag::COMMUTATIVE, &[1, 2], &[2, 1], true),
            (flag::COMMUTATIVE, &[1, 2, 3], &[2, 1, 3], true),
            (flag::COMMUTATIVE, &[1, 2, 3], &[1, 3, 2], false),
            (unordered, &[1, 2], &[2, 1], true),
            (unordered, &[1, 2, 3, 4, 5], &[5, 3, 1, 4, 2], true),
            (unordered, &[1, 2, 2], &[1, 1, 2], false),
        ];
        for (flags, first, second, are_equal) in cases {
            let first = node(flags, first);
            let second = node(flags, second);
            assert_eq!(first == second, are_equal, "{first:?} {second:?}");
            assert_eq!(first.cmp(&second).is_eq(), are_equal);
            assert!(!are_equal || FxBuildHasher.hash_one(&first) == FxBuildHasher.hash_one(&second));
            assert_eq!(first.clone().children, first.children);
        }
    }
}
