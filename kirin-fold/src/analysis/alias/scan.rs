//! The one pass over a function that finds its objects, its accesses, and what escapes.

use kirin_core::__engine::{Interner, Side, StmtRefInternals, mark};
use kirin_core::memory::{Access, Fence, GetGlobal, Shared, Subscript, Untouched, View};
use kirin_core::traits::{Call, Callable, Jump, Return, Yield};
use kirin_core::{DominatorTree, EntityMap, Ir, Stmt, StmtRef, Symbol, Value};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::callees::Summary;
use super::only_runs_its_regions;
use super::{AliasAnalysis, CalleeEffects, Cell, Effect, MemoryAccess, MemoryObject, ObjectId, Origin};

/// How many views of views a subscript is followed through.
const VIEW_DEPTH: usize = 16;

/// Stands for all that unknown code can reach.
const OUTSIDE: ObjectId = ObjectId(0);

struct Scanner<'a> {
    analysis: AliasAnalysis,
    callees: &'a CalleeEffects,
    globals: FxHashMap<Symbol, ObjectId>,
    /// A buffer, with the subscripts without their constants.
    rows: Interner<(Value, Vec<Subscript>)>,
    /// A row, with those constants.
    cells: Interner<(u32, Vec<i64>)>,
}

/// What lies around a statement.
#[derive(Clone, Copy)]
struct Surroundings {
    /// How many statements that do more than run their regions.
    opaque_depth: u32,
    /// Whether definitions are scanned before their uses. If not, marks are set aside.
    is_ordered: bool,
}

pub(super) fn analyse(ir: &Ir, callees: &CalleeEffects) -> AliasAnalysis {
    let outside =
        MemoryObject { origin: Origin::Unknown, allocation: None, is_freed: true, has_escaped: true, opaque_depth: 0 };
    let analysis = AliasAnalysis {
        objects: vec![outside],
        object_of: FxHashMap::default(),
        accesses: EntityMap::with_capacity(ir.stmt_capacity()),
        is_opaque: false,
    };
    let mut scanner = Scanner {
        analysis,
        callees,
        globals: FxHashMap::default(),
        rows: Interner::default(),
        cells: Interner::default(),
    };
    if ir.root().as_trait::<dyn Callable>().is_some()
        && let Some(entry) = ir.body_block()
    {
        for argument in ir.arguments(entry) {
            scanner.add_object(argument, Origin::Argument, None, 0);
        }
    }
    scanner.scan_regions(ir.root(), Surroundings { opaque_depth: 0, is_ordered: true });
    scanner.analysis
}

impl<'a> Scanner<'a> {
    fn add_object(&mut self, buffer: Value, origin: Origin, allocation: Option<Stmt>, opaque_depth: u32) -> ObjectId {
        let id = ObjectId(self.analysis.objects.len() as u32);
        self.analysis.objects.push(MemoryObject {
            origin,
            allocation,
            is_freed: false,
            has_escaped: false,
            opaque_depth,
        });
        self.analysis.object_of.insert(buffer, id);
        id
    }

    fn object_or_unknown(&mut self, buffer: Value) -> ObjectId {
        match self.analysis.object_of(buffer) {
            Some(id) => id,
            None => self.add_object(buffer, Origin::Unknown, None, 0),
        }
    }

    fn escape(&mut self, buffer: Value) {
        let Some(id) = self.analysis.object_of(buffer) else { return };
        let object = &mut self.analysis.objects[id.0 as usize];
        object.has_escaped = true;
        if object.origin == Origin::Private {
            object.origin = Origin::Escaped;
        }
    }

    fn scan_regions(&mut self, parent: StmtRef<'_>, outer: Surroundings) {
        let ir = parent.ir();
        for region in parent.own_regions() {
            let around = Surroundings { is_ordered: outer.is_ordered && parent.runs_in_order(region), ..outer };
            for &(block, _) in DominatorTree::new(ir, region).preorder() {
                for stmt in ir.stmts(block) {
                    self.scan(stmt, around);
                    if stmt.has_structure() {
                        let opaque_depth = around.opaque_depth + u32::from(!only_runs_its_regions(stmt));
                        self.scan_regions(stmt, Surroundings { opaque_depth, ..around });
                    }
                }
            }
        }
    }

    fn scan(&mut self, stmt: StmtRef<'_>, around: Surroundings) {
        let is_understood = around.is_ordered && !stmt.has_unknown_properties();
        let marks = if is_understood { stmt.info().marks } else { 0 };
        let summary = if is_understood && around.opaque_depth == 0 { self.summary_of_call(stmt) } else { None };

        let mut operand_marks: SmallVec<[u16; 8]> = SmallVec::new();
        if let Some(summary) = summary {
            operand_marks.extend_from_slice(&summary.arguments);
        } else if marks != 0 {
            for (index, field) in stmt.info().operands.iter().enumerate() {
                operand_marks.extend(stmt.parts().field(Side::Operands, index).map(|_| field.marks));
            }
        }
        operand_marks.resize(stmt.operands().len(), 0);
        let is_load_or_store = marks & (mark::LOADED | mark::STORED) != 0;
        for (operand, own) in stmt.operands().zip(operand_marks) {
            let object = self.analysis.object_of(operand).map(|id| self.analysis.object(id));
            let is_captured = object.is_some_and(|object| object.opaque_depth < around.opaque_depth);
            let is_unmarked = own & (mark::EFFECTS | mark::VIEWED | mark::INSPECTS) == 0;
            if is_captured || is_unmarked || own & mark::STORED != 0 {
                self.escape(operand);
            }
            if own & mark::VIEWED != 0
                && let Some(view) = stmt.results().next()
            {
                let object = self.object_or_unknown(operand);
                self.analysis.object_of.insert(view, object);
            }
            if own & mark::EFFECTS != 0 {
                let object = self.object_or_unknown(operand);
                let cell = is_load_or_store.then(|| self.cell(stmt, operand));
                self.add_accesses(stmt, own, object, cell);
            }
        }

        if marks & mark::ALLOCATES != 0 {
            self.add_allocations(stmt, around);
        } else if let Some(getter) = stmt.as_trait::<dyn GetGlobal>()
            && let Some(buffer) = stmt.results().next()
        {
            self.add_global(getter.global(), buffer);
        }
        let elsewhere = match summary {
            Some(summary) => summary.elsewhere,
            None => self.unmarked_effects(stmt, marks),
        };
        self.add_accesses(stmt, elsewhere, OUTSIDE, None);
    }

    fn summary_of_call(&self, stmt: StmtRef<'_>) -> Option<&'a Summary> {
        let summary = self.callees.get(stmt.as_trait::<dyn Call>()?.callee())?;
        (summary.arguments.len() == stmt.operands().len()).then_some(summary)
    }

    fn add_allocations(&mut self, stmt: StmtRef<'_>, around: Surroundings) {
        let is_shared = stmt.get_trait().is_some_and(|Shared(is_shared)| is_shared(stmt));
        for buffer in stmt.marked(Side::Results, mark::ALLOCATES) {
            self.add_object(buffer, Origin::Private, Some(stmt.id()), around.opaque_depth);
            if is_shared {
                self.escape(buffer);
            }
        }
    }

    fn add_global(&mut self, name: &Symbol, buffer: Value) {
        if let Some(&object) = self.globals.get(name) {
            self.analysis.object_of.insert(buffer, object);
        } else {
            let object = self.add_object(buffer, Origin::Global, None, 0);
            self.globals.insert(name.clone(), object);
        }
    }

    /// What a statement may do beyond what its marks say.
    fn unmarked_effects(&mut self, stmt: StmtRef<'_>, marks: u16) -> u16 {
        let is_harmless = match stmt.regions().len() {
            0 if marks & mark::EFFECTS != 0 => !stmt.has_trait::<Fence>(),
            0 => stmt.is_pure(),
            _ => only_runs_its_regions(stmt),
        };
        let only_goes_on = || stmt.has_trait::<Jump>() || stmt.has_trait::<Yield>() || stmt.has_trait::<Untouched>();
        if is_harmless || (stmt.is_terminator() && only_goes_on()) {
            return 0;
        }
        if stmt.has_trait::<Return>() && stmt.parent_stmt() == Some(stmt.ir().root()) {
            return 0;
        }
        self.analysis.is_opaque = true;
        // Whoever sees the program stop sees its memory.
        if stmt.has_trait::<Untouched>() { mark::READS } else { mark::READS | mark::WRITES }
    }

    fn add_accesses(&mut self, stmt: StmtRef<'_>, marks: u16, object: ObjectId, cell: Option<Cell>) {
        self.analysis.objects[object.0 as usize].is_freed |= marks & mark::FREES != 0;
        for (bit, effect) in [(mark::READS, Effect::Read), (mark::WRITES, Effect::Write), (mark::FREES, Effect::Free)] {
            if marks & bit != 0 {
                self.analysis.accesses[stmt.id()].push(MemoryAccess { effect, object, cell });
            }
        }
    }

    /// The cell of `buffer` that a load or store accesses, in terms of the furthest source that its views can be seen
    /// through to.
    fn cell(&mut self, stmt: StmtRef<'_>, mut buffer: Value) -> Cell {
        let ir = stmt.ir();
        let mut subscripts = match stmt.as_trait::<dyn Access>() {
            Some(access) => access.subscripts(ir),
            None => stmt.marked(Side::Operands, mark::SUBSCRIPT).map(|index| Subscript::of(ir, index)).collect(),
        };
        for _ in 0..VIEW_DEPTH {
            let Some((maker, source)) = viewed_by(ir, buffer) else { break };
            let Some(in_source) = maker.as_trait::<dyn View>().and_then(|view| view.in_source(ir, &subscripts)) else {
                break;
            };
            buffer = source;
            subscripts = in_source;
        }
        let is_fixed =
            viewed_by(ir, buffer).is_none() && subscripts.iter().all(|subscript| subscript.as_constant().is_some());
        let (constants, variables) = subscripts.into_iter().map(Subscript::split).unzip();
        let row = self.rows.intern((buffer, variables));
        Cell { id: self.cells.intern((row, constants)), row, is_fixed }
    }
}

/// The statement that makes `view`, with the buffer that it is a view of.
fn viewed_by(ir: &Ir, view: Value) -> Option<(StmtRef<'_>, Value)> {
    let maker = ir.defining_stmt(view)?;
    if maker.results().next() != Some(view) {
        return None;
    }
    Some((maker, maker.marked(Side::Operands, mark::VIEWED).next()?))
}
