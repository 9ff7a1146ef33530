//! Makes and frees buffers.

use kirin_core::Result;
use kirin_core::meaning::Variadic;
use kirin_core::memory::{OnStack, Shared, StackScope};
use kirin_core::text::RegionStyle;
use kirin_core::traits::{Lint, RegionFlow, SingleBlock};
use kirin_fold::prelude::*;

use super::infer::has_identity_layout;
use super::ty::parse_cast_types;
use super::{Cast, MemRef, StaticList, Strided, Window, lint_alignment, look_through_casts};
use crate::support::maps::AffineMap;
use crate::support::mixed::{Mixed, numbers, parse_index};
use crate::support::regions::{parse_result_types, print_result_types};

fn static_sizes(ty: &MemRef) -> StaticList {
    ty.sizes().unwrap_or_default().iter().copied().collect()
}

fn allocate(Variadic(operands): Variadic<Option<Int>>, ResultType(ty): ResultType<MemRef>) -> Result<Window, Fault> {
    let mut given = numbers(&operands)?.into_iter();
    let sizes = static_sizes(&ty).fill(&mut given);
    Window::allocate(&ty, sizes, given.as_slice(), Datum::Poison)
}

fn check_sizes(lookup: &dyn Lookup, buffer: Value, dynamic: &[Value]) -> Result<(), String> {
    let (ty, sizes) = MemRef::ranked(lookup, buffer)?;
    static_sizes(ty).check("sizes", sizes.len(), dynamic)
}

/// What a memory space means is up to the target: one may be shared by all the threads of a workgroup.
const SHARED: Shared = Shared(|stmt| {
    stmt.results().any(|buffer| MemRef::of(stmt.ir(), buffer).is_some_and(|ty| ty.memory_space().is_some()))
});

/// How many symbols MLIR needs for the layout of `ty`. `None` for the layout of another dialect.
fn symbols_of_layout(ty: &MemRef) -> Option<usize> {
    if has_identity_layout(ty) {
        return Some(0);
    }
    let layout = ty.layout()?;
    match Strided::from_attr(layout) {
        Some(Strided { offset, strides }) => {
            Some(strides.iter().chain([&offset]).filter(|entry| entry.is_none()).count())
        }
        None => Some(AffineMap::from_attr(layout)?.symbols()),
    }
}

fn lint_allocation(stmt: StmtRef<'_>, buffer: Value, symbols: &[Value]) -> Result<(), String> {
    if let Some(needed) = MemRef::of(stmt.ir(), buffer).and_then(symbols_of_layout)
        && needed != symbols.len()
    {
        return Err(format!("MLIR needs {needed} symbols for its layout, but it is given {}", symbols.len()));
    }
    // In MLIR, loops end the life of stack allocations too.
    let is_scope = |outer: StmtRef<'_>| {
        outer.is_unknown()
            || outer.has_trait::<StackScope>()
            || outer.has_trait::<traits::Loop>()
            || (outer.is_isolated() && !outer.has_trait::<traits::SymbolScope>())
    };
    if stmt.has_trait::<OnStack>() && !stmt.ancestors().any(is_scope) {
        return Err("MLIR needs it to stand in a function".into());
    }
    Ok(())
}

macro_rules! allocation {
    ($doc:literal, $name:ident, $rules:ident, $traits:meta) => {
        #[doc = $doc]
        #[derive(Statement, Clone, Debug)]
        #[non_exhaustive]
        #[statement(format = "($sizes)([$symbols])? attr-dict : type($result)", meaning = allocate)]
        #[statement(check_type = |this, lookup| check_sizes(lookup, this.result, &this.sizes), implements(Lint), $traits)]
        pub struct $name {
            /// One for each dynamic size.
            #[operand(= Type::INDEX)]
            pub sizes: Vec<Value>,
            /// One for each symbol of the layout.
            #[operand(= Type::INDEX)]
            pub symbols: Vec<Value>,
            /// The buffer, whose cells hold poison.
            #[result(MemRef, allocates)]
            pub result: Value,
            /// What its address is a multiple of, in bytes.
            #[attribute(no_parameter)]
            pub alignment: Option<i64>,
        }

        impl Lint for $name {
            fn lint(&self, stmt: StmtRef<'_>) -> Result<(), String> {
                lint_alignment(self.alignment)?;
                lint_allocation(stmt, self.result, &self.symbols)
            }
        }

        // alloc(%c4) : memref<?xf32>  =>  cast (alloc() : memref<4xf32>) to memref<?xf32>
        static $rules: Rewrites<$name> = Rewrites::new(&[Rewrite::new("known_sizes", |this, ir| {
            let Some(ty) = MemRef::of(&**ir, this.result).cloned() else { return Ok(()) };
            let sizes: Vec<Mixed> =
                static_sizes(&ty).with(&this.sizes).into_iter().map(|size| size.folded(ir, 0)).collect();
            let (dynamic, known) = Mixed::split(&sizes);
            if dynamic.len() == this.sizes.len() {
                return Ok(());
            }
            let mut new =
                $name::new(dynamic, this.symbols.iter().copied(), ty.resized(known.entries().collect()).into());
            if let Some(alignment) = &this.alignment {
                new = new.with_attribute("alignment", alignment);
            }
            let new = new.with_attributes(ir.current().extra_attributes());
            ir.replace_with(Cast::new(new, ty.into()))?;
            Ok(())
        })]);
    };
}

allocation!("A new buffer on the heap.", Alloc, ALLOC, traits(SHARED));
allocation!(
    "A new buffer that lives until its function or [`AllocaScope`] is left.",
    Alloca,
    ALLOCA,
    traits(SHARED, OnStack)
);

/// Frees a row of cells, and gives one of another length that starts with the same values.
#[derive(Statement, Clone, Debug)]
#[non_exhaustive]
#[statement(syntax, check_type = Self::check_type, meaning = Self::meaning, implements(Lint))]
pub struct Realloc {
    /// The old buffer.
    #[operand(MemRef, reads, frees)]
    pub source: Value,
    /// The new length, if it is dynamic.
    #[operand(= Type::INDEX)]
    pub size: Option<Value>,
    /// The new buffer. It is not marked `allocates`, since its cells do not start as poison.
    #[result(MemRef)]
    pub result: Value,
    /// What its address is a multiple of, in bytes.
    #[attribute(no_parameter)]
    pub alignment: Option<i64>,
}

impl Realloc {
    fn check_type(&self, lookup: &dyn Lookup) -> Result<(), String> {
        let (source, old) = MemRef::ranked(lookup, self.source)?;
        let (result, new) = MemRef::ranked(lookup, self.result)?;
        if old.len() != 1 || new.len() != 1 || !has_identity_layout(source) || !has_identity_layout(result) {
            return Err("its buffers must have one dimension, and no layout".into());
        }
        source.check_like(result)?;
        check_sizes(lookup, self.result, self.size.as_slice())
    }

    fn meaning(old: Option<Window>, size: Variadic<Option<Int>>, ty: ResultType<MemRef>) -> Result<Window, Fault> {
        let old = Window::defined(old)?;
        let new = allocate(size, ty)?;
        let shorter = if old.sizes < new.sizes { &old } else { &new };
        for (index, _) in (0..).zip(shorter.addresses()?) {
            new.write(&[index], old.read(&[index])?)?;
        }
        old.buffer.free()?;
        Ok(new)
    }
}

impl Lint for Realloc {
    fn lint(&self, _: StmtRef<'_>) -> Result<(), String> {
        lint_alignment(self.alignment)
    }
}

impl Syntax for Realloc {
    fn parse(parser: &mut Parser<'_>) -> Result<Draft<Self>> {
        let source = parser.operand()?;
        let mut size = None;
        if parser.eat("(") {
            if parser.peek("%") {
                size = Some(parse_index(parser)?.into());
            }
            parser.expect(")")?;
        }
        let attributes = parser.attr_dict()?;
        let (from, to) = parse_cast_types(parser)?;
        Ok(Self::new(parser.resolve(source, &from)?, size, to).with_attributes(&attributes))
    }

    fn print(&self, printer: &mut Printer<'_>) {
        printer.text(" ").operand(self.source);
        if let Some(size) = self.size {
            printer.text("(").operand(size).text(")");
        }
        printer.attr_dict(&[]).text(" : ").type_of(self.source).text(" to ").type_of(self.result);
    }
}

/// Frees a buffer.
#[derive(Statement, Clone, Debug)]
#[non_exhaustive]
#[statement(format = "$memref attr-dict : type($memref)", meaning = |window: Option<Window>| Window::defined(window)?.buffer.free())]
pub struct Dealloc {
    /// The buffer.
    #[operand(MemRef, frees)]
    pub memref: Value,
}

/// Runs its region, and ends the life of the [`Alloca`]s in it.
#[derive(Statement, Clone, Debug)]
#[non_exhaustive]
#[statement(pure_if_regions_are, syntax, implements(Control), traits(SingleBlock, RegionFlow::Choice, StackScope))]
pub struct AllocaScope {
    /// What the region gives.
    #[result]
    pub results: Vec<Value>,
    /// One block.
    #[region(takes(), yields(results))]
    pub body: Region,
}

/// Leaves an [`AllocaScope`].
#[derive(Statement, Clone, Debug)]
#[non_exhaustive]
#[statement(name = "alloca_scope.return", pure, terminator, format = "attr-dict ($values : type($values))?")]
#[statement(traits(traits::Yield), parents(AllocaScope))]
pub struct AllocaScopeReturn {
    /// The scope's results.
    #[operand]
    pub values: Vec<Value>,
}

impl Control for AllocaScope {
    fn step(&self, frame: &mut dyn ControlFrame<'_>) -> Result<Flow, Fault> {
        if frame.yielded().is_some() {
            for alloca in frame.stmt().children().filter_map(StmtRef::cast::<Alloca>) {
                frame.decide::<Window>(alloca.result)?.buffer.free()?;
            }
        }
        frame.run_one_region(|_| Ok(self.body))
    }
}

impl Syntax for AllocaScope {
    fn parse(parser: &mut Parser<'_>) -> Result<Draft<Self>> {
        let types = parse_result_types(parser)?;
        let body = parser.region(&[])?;
        parser.ensure_terminator(body, AllocaScopeReturn::new(None::<Value>))?;
        Ok(Self::new(types).with_regions([body]).with_attributes(&parser.attr_dict()?))
    }

    fn print(&self, printer: &mut Printer<'_>) {
        print_result_types(printer, &self.results);
        printer.text(" ").region(self.body, RegionStyle::BARE.with_implied_terminator()).attr_dict(&[]);
    }
}

static DEALLOC: Rewrites<Dealloc> = Rewrites::new(&[Rewrite::new("of_cast", |_, ir| look_through_casts(ir, 0))]);

/// A call counts too: the scope is what lets its callee be inlined into a loop.
fn may_take_stack(stmt: StmtRef<'_>) -> bool {
    stmt.has_trait::<OnStack>()
        || stmt.is_unknown()
        || stmt.has_trait::<traits::CallsValue>()
        || stmt.as_trait::<dyn traits::Call>().is_some()
}

// alloca_scope { A }  =>  A, if that keeps no buffer on the stack for longer
static SCOPE: Rewrites<AllocaScope> = Rewrites::new(&[Rewrite::new("needless", |scope, ir| {
    let stmt = ir.current();
    // The last thing that a function does frees its buffers soon enough.
    let is_last = stmt.parent_stmt().is_some_and(|parent| parent.is_isolated() || parent.is::<AllocaScope>())
        && stmt.next().is_some_and(|next| next.has_trait::<traits::Return>() || next.is::<AllocaScopeReturn>());
    if !is_last && stmt.walk().any(may_take_stack) {
        return Ok(());
    }
    let Some(body) = ir.single_block(scope.body) else { return Ok(()) };
    let results = ir.inline(body, &[])?;
    ir.replace_with_values(&results)
})]);

pub(super) static RULES: RuleSet = RuleSet::new("memref.allocate", &[&ALLOC, &ALLOCA, &DEALLOC, &SCOPE]);
