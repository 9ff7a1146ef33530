//! Visits a statement and all that is inside it, without recursion.

use smallvec::SmallVec;

use super::StmtRef;

/// An iterator over a statement and those nested in it, isolated ones included. See [`StmtRef::walk`].
///
/// Set its options before the first item is taken.
#[derive(Clone)]
pub struct Walk<'a> {
    start: StmtRef<'a>,
    stack: SmallVec<[Visit<'a>; 4]>,
    reverse: bool,
    region_first: bool,
    include_self: bool,
}

#[derive(Clone, Copy)]
enum Visit<'a> {
    /// Visit the statement, then its later siblings.
    Enter(StmtRef<'a>),
    /// Its regions are done.
    Leave(StmtRef<'a>),
}

impl<'a> StmtRef<'a> {
    /// This statement and every statement inside it, in preorder: each before its regions, in the order of the text.
    pub fn walk(self) -> Walk<'a> {
        let stack = [Visit::Enter(self)].into_iter().collect();
        Walk { start: self, stack, reverse: false, region_first: false, include_self: true }
    }
}

impl super::Ir {
    /// The root and each statement that this IR stores, in preorder. Unlike a [`StmtRef::walk`], it gives nothing that
    /// is inside a nested isolated statement, so every handle can be used to edit this IR.
    pub fn own_stmts(&self) -> impl Iterator<Item = StmtRef<'_>> {
        self.root().walk().filter(|stmt| self.has_stmt(stmt.id()))
    }
}

impl Walk<'_> {
    /// Goes through regions, blocks and statements from last to first.
    #[must_use]
    pub fn reverse(self) -> Self {
        Self { reverse: true, ..self }
    }

    /// Walks in postorder: gives a statement after the statements in its regions.
    #[must_use]
    pub fn region_first(self) -> Self {
        Self { region_first: true, ..self }
    }

    /// Leaves out the statement at which the walk starts.
    #[must_use]
    pub fn without_self(self) -> Self {
        Self { include_self: false, ..self }
    }
}

impl<'a> Walk<'a> {
    fn push_regions(&mut self, stmt: StmtRef<'a>) {
        let body = stmt.body();
        let base = self.stack.len();
        for block in stmt.regions().flat_map(|region| body.blocks(region)) {
            let start = if self.reverse { body.last_stmt(block) } else { body.first_stmt(block) };
            if let Some(start) = start {
                self.stack.push(Visit::Enter(start));
            }
        }
        // The stack gives the last block first.
        if !self.reverse {
            self.stack[base..].reverse();
        }
    }
}

impl<'a> Iterator for Walk<'a> {
    type Item = StmtRef<'a>;

    #[inline]
    fn next(&mut self) -> Option<StmtRef<'a>> {
        loop {
            let stmt = match self.stack.pop()? {
                Visit::Leave(stmt) => stmt,
                Visit::Enter(stmt) => {
                    let sibling = if self.reverse { stmt.prev() } else { stmt.next() };
                    if let Some(sibling) = sibling
                        && stmt != self.start
                    {
                        self.stack.push(Visit::Enter(sibling));
                    }
                    if stmt.has_structure() {
                        if self.region_first {
                            self.stack.push(Visit::Leave(stmt));
                            self.push_regions(stmt);
                            continue;
                        }
                        self.push_regions(stmt);
                    }
                    stmt
                }
            };
            if self.include_self || stmt != self.start {
                return Some(stmt);
            }
        }
    }
}
