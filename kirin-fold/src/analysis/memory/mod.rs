//! Which buffers each statement of a function touches, and which of them may be the same.

pub(crate) mod callees;
pub(crate) mod clock;

use kirin_core::__private::methods::*;
use kirin_core::__private::{Condition, DominatorTree, IdVec, Interner, Side, StmtId, ids, mark};
use kirin_core::memory::{Access, Fence, GetGlobal, Shared, Subscript, Untouched, View};
use kirin_core::traits::{Call, GraphRegions, Jump, RegionFlow, Return, Yield};
use kirin_core::{Block, Ir, Region, Stmt, StmtRef, Symbol, Value};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::graph_region;
use callees::Callees;

/// How many views of views a subscript is followed through.
const VIEW_DEPTH: usize = 16;

ids! {
    /// A buffer, with all its views.
    pub RootId;
}

/// Where a buffer comes from.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Class {
    /// An allocation that nothing else can reach.
    Private,
    Escaped,
    Global,
    Argument,
    /// Any but a private one.
    Other,
}

impl Class {
    /// The classes of the other roots that one of this class may overlap.
    pub fn rivals(self) -> &'static [Self] {
        match self {
            Self::Private => &[],
            Self::Escaped => &[Self::Other],
            Self::Global => &[Self::Argument, Self::Other],
            Self::Argument => &[Self::Global, Self::Argument, Self::Other],
            Self::Other => &[Self::Escaped, Self::Global, Self::Argument, Self::Other],
        }
    }
}

pub(crate) struct Root {
    pub class: Class,
    pub allocation: Option<Stmt>,
    /// How many opaque regions lie around its definition.
    enclosure: u32,
    pub has_escaped: bool,
    pub is_freed: bool,
}

/// One cell of a root.
#[derive(Clone, Copy)]
pub(crate) struct Cell {
    pub id: u32,
    /// The cells of one row are apart from each other.
    pub row: u32,
    /// Whether it is the same cell wherever the root is in sight.
    pub is_fixed: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Effect {
    Read,
    Write,
    Free,
}

/// An effect on a cell, or on any part of a root.
#[derive(Clone, Copy)]
pub(crate) struct Touch {
    pub effect: Effect,
    pub root: RootId,
    pub cell: Option<Cell>,
}

pub(crate) struct Memory {
    pub roots: IdVec<RootId, Root>,
    /// Stands for all that unknown code can reach.
    pub outside: RootId,
    /// Whether the function may run code of which nothing is known, or stop early.
    pub is_opaque: bool,
    root_of: FxHashMap<Value, RootId>,
    globals: FxHashMap<Symbol, RootId>,
    /// Those of a statement itself, without its regions'.
    touches: IdVec<StmtId, SmallVec<[Touch; 1]>>,
    rows: Interner<(Value, Vec<Subscript>)>,
    cells: Interner<(u32, Vec<i64>)>,
}

/// The operands or results of the fields that have one of `marks`.
pub(crate) fn marked(stmt: StmtRef<'_>, side: Side, marks: u16) -> impl Iterator<Item = Value> {
    let fields = stmt.info().fields(side).iter().enumerate();
    fields
        .filter(move |(_, field)| field.marks & marks != 0)
        .flat_map(move |(index, _)| stmt.parts().field(side, index))
}

/// Whether the statement does nothing but run its regions, there and then.
pub(crate) fn is_transparent(stmt: StmtRef<'_>) -> bool {
    (matches!(stmt.info().pure, Condition::OfRegions) || stmt.has_trait::<RegionFlow>())
        && !stmt.has_unknown_properties()
}

/// Whether its statements run in their order.
pub(crate) fn is_sequential(stmt: StmtRef<'_>, region: Region) -> bool {
    let ir = stmt.ir();
    let is_ordered = || ir.blocks(region).all(|block| graph_region::is_ordered(ir, block));
    !stmt.has_trait::<GraphRegions>() && (!stmt.is_graph_region(region) || is_ordered())
}

/// The regions of `stmt` that belong to its own IR.
pub(crate) fn own_regions(stmt: StmtRef<'_>) -> impl DoubleEndedIterator<Item = Region> + Clone {
    stmt.regions().filter(move |&region| stmt.ir().has_region(region))
}

impl Memory {
    pub fn new(ir: &Ir, callees: &Callees) -> Self {
        let mut roots = IdVec::default();
        let outside =
            roots.push(Root { class: Class::Other, allocation: None, enclosure: 0, has_escaped: true, is_freed: true });
        let (root_of, globals, rows, cells) = Default::default();
        let touches = IdVec::filled(ir.stmt_capacity(), SmallVec::new());
        let mut memory = Self { roots, outside, is_opaque: false, root_of, globals, touches, rows, cells };
        if ir.root().as_trait::<dyn kirin_core::traits::Callable>().is_some() {
            for argument in ir.body_block().into_iter().flat_map(|entry| ir.arguments(entry)) {
                memory.add_root(argument, Class::Argument, None, 0);
            }
        }
        memory.scan_regions(ir.root(), callees, 0, true);
        memory
    }

    pub fn touches(&self, stmt: Stmt) -> &[Touch] {
        self.touches.get(stmt.raw()).map_or(&[], |touches| touches)
    }

    /// Those of `stmt` and of all that is inside it.
    pub fn touches_within<'a>(&'a self, stmt: StmtRef<'a>) -> impl Iterator<Item = Touch> + 'a {
        let own = stmt.walk().filter(move |inner| stmt.ir().has_stmt(inner.id()));
        own.flat_map(|inner| self.touches(inner.id())).copied()
    }

    pub fn root_of(&self, buffer: Value) -> Option<RootId> {
        self.root_of.get(&buffer).copied()
    }

    /// The cell that a load or store accesses, with the value that it loads or stores.
    pub fn access(&self, stmt: StmtRef<'_>) -> Option<(Touch, Cell, Value)> {
        let &[touch @ Touch { cell: Some(cell), .. }] = self.touches(stmt.id()) else { return None };
        let value =
            marked(stmt, Side::Results, mark::LOADED).chain(marked(stmt, Side::Operands, mark::STORED)).next()?;
        Some((touch, cell, value))
    }

    fn add_root(&mut self, buffer: Value, class: Class, allocation: Option<Stmt>, enclosure: u32) -> RootId {
        let root = self.roots.push(Root { class, allocation, enclosure, has_escaped: false, is_freed: false });
        self.root_of.insert(buffer, root);
        root
    }

    fn root(&mut self, buffer: Value) -> RootId {
        self.root_of(buffer).unwrap_or_else(|| self.add_root(buffer, Class::Other, None, 0))
    }

    fn escape(&mut self, buffer: Value) {
        if let Some(root) = self.root_of(buffer).map(|root| &mut self.roots[root]) {
            root.has_escaped = true;
            root.class = if root.class == Class::Private { Class::Escaped } else { root.class };
        }
    }

    fn scan_regions(&mut self, parent: StmtRef<'_>, callees: &Callees, enclosure: u32, is_ordered: bool) {
        let ir = parent.ir();
        for region in own_regions(parent) {
            let is_ordered = is_ordered && is_sequential(parent, region);
            let blocks: Vec<Block> =
                DominatorTree::new(ir, region).preorder().iter().map(|&(block, _)| block).collect();
            for stmt in blocks.into_iter().flat_map(|block| ir.stmts(block)) {
                self.scan(stmt, callees, enclosure, is_ordered);
                if stmt.has_structure() {
                    self.scan_regions(stmt, callees, enclosure + u32::from(!is_transparent(stmt)), is_ordered);
                }
            }
        }
    }

    /// A definition is scanned before its uses, unless the order means nothing; then its marks are set aside.
    fn scan(&mut self, stmt: StmtRef<'_>, callees: &Callees, enclosure: u32, is_ordered: bool) {
        let marks = if is_ordered && !stmt.has_unknown_properties() { stmt.info().marks } else { 0 };
        let call =
            stmt.as_trait::<dyn Call>().filter(|_| is_ordered && enclosure == 0 && !stmt.has_unknown_properties());
        let summary =
            call.and_then(|call| callees.get(call.callee())).filter(|own| own.arguments.len() == stmt.operands().len());
        let mut operand_marks: SmallVec<[u16; 8]> = SmallVec::new();
        if let Some(summary) = summary {
            operand_marks.extend_from_slice(&summary.arguments);
        } else if marks != 0 {
            for (index, field) in stmt.info().operands.iter().enumerate() {
                operand_marks.extend(stmt.parts().field(Side::Operands, index).map(|_| field.marks));
            }
        }
        operand_marks.resize(stmt.operands().len(), 0);
        for (operand, own) in stmt.operands().zip(operand_marks) {
            let is_captured = self.root_of(operand).is_some_and(|root| self.roots[root].enclosure < enclosure);
            if is_captured || own & mark::STORED != 0 || own & (mark::EFFECTS | mark::VIEWED | mark::INSPECTS) == 0 {
                self.escape(operand);
            }
            if let Some(view) = stmt.results().next().filter(|_| own & mark::VIEWED != 0) {
                let root = self.root(operand);
                self.root_of.insert(view, root);
            }
            if own & mark::EFFECTS != 0 {
                let (root, is_access) = (self.root(operand), marks & (mark::LOADED | mark::STORED) != 0);
                let cell = is_access.then(|| self.cell(stmt, operand));
                self.touch(stmt, own, root, cell);
            }
        }
        if marks & mark::ALLOCATES != 0 {
            let is_shared = stmt.get_trait().is_some_and(|Shared(is_shared)| is_shared(stmt));
            for buffer in marked(stmt, Side::Results, mark::ALLOCATES) {
                self.add_root(buffer, Class::Private, Some(stmt.id()), enclosure);
                if is_shared {
                    self.escape(buffer);
                }
            }
        } else if let Some((getter, buffer)) = stmt.as_trait::<dyn GetGlobal>().zip(stmt.results().next()) {
            let known = self.globals.get(getter.global()).copied();
            let root = known.unwrap_or_else(|| self.add_root(buffer, Class::Global, None, 0));
            self.globals.insert(getter.global().clone(), root);
            self.root_of.insert(buffer, root);
        }
        let elsewhere = summary.map_or_else(|| self.effects_elsewhere(stmt, marks), |summary| summary.elsewhere);
        self.touch(stmt, elsewhere, self.outside, None);
    }

    /// What a statement may do beyond what its marks say.
    fn effects_elsewhere(&mut self, stmt: StmtRef<'_>, marks: u16) -> u16 {
        let is_harmless = match stmt.regions().len() {
            0 if marks & mark::EFFECTS != 0 => !stmt.has_trait::<Fence>(),
            0 => stmt.is_pure(),
            _ => is_transparent(stmt),
        };
        let only_goes_on = || stmt.has_trait::<Jump>() || stmt.has_trait::<Yield>() || stmt.has_trait::<Untouched>();
        if is_harmless || (stmt.is_terminator() && only_goes_on()) {
            return 0;
        }
        if stmt.has_trait::<Return>() && stmt.parent_stmt() == Some(stmt.ir().root()) {
            return 0;
        }
        self.is_opaque = true;
        // Whoever sees the program stop sees its memory.
        if stmt.has_trait::<Untouched>() { mark::READS } else { mark::READS | mark::WRITES }
    }

    fn touch(&mut self, stmt: StmtRef<'_>, marks: u16, root: RootId, cell: Option<Cell>) {
        self.roots[root].is_freed |= marks & mark::FREES != 0;
        for (bit, effect) in [(mark::READS, Effect::Read), (mark::WRITES, Effect::Write), (mark::FREES, Effect::Free)] {
            self.touches[stmt.id().raw()].extend((marks & bit != 0).then_some(Touch { effect, root, cell }));
        }
    }

    fn cell(&mut self, stmt: StmtRef<'_>, mut base: Value) -> Cell {
        let ir = stmt.ir();
        let mut subscripts = match stmt.as_trait::<dyn Access>() {
            Some(access) => access.subscripts(ir),
            None => marked(stmt, Side::Operands, mark::SUBSCRIPT).map(|index| Subscript::of(ir, index)).collect(),
        };
        let source_of = |view: Value| {
            let maker = ir.defining_stmt(view).filter(|maker| maker.results().next() == Some(view))?;
            Some((maker, marked(maker, Side::Operands, mark::VIEWED).next()?))
        };
        for _ in 0..VIEW_DEPTH {
            let step = source_of(base)
                .and_then(|(maker, source)| Some((source, maker.as_trait::<dyn View>()?.in_source(ir, &subscripts)?)));
            let Some(step) = step else { break };
            (base, subscripts) = step;
        }
        let is_fixed =
            source_of(base).is_none() && subscripts.iter().all(|subscript| subscript.as_constant().is_some());
        let (constants, variables) = subscripts.into_iter().map(Subscript::split).unzip();
        let row = self.rows.intern((base, variables));
        Cell { id: self.cells.intern((row, constants)), row, is_fixed }
    }
}
