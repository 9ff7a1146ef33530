//! Makes and frees buffers.

use kirin_core::Result;
use kirin_core::meaning::Variadic;
use kirin_core::text::RegionStyle;
use kirin_core::traits::{RegionFlow, SingleBlock};
use kirin_fold::prelude::*;

use super::{Cast, MemRef, StaticList, Window, look_through_casts};
use crate::mixed::{Mixed, numbers};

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

macro_rules! allocation {
    ($doc:literal, $name:ident, $rules:ident) => {
        #[doc = $doc]
        #[derive(Statement, Clone, Debug)]
        #[non_exhaustive]
        #[statement(format = "($sizes)([$symbols])? attr-dict : type($result)", meaning = allocate)]
        #[statement(check_type = |this, lookup| check_sizes(lookup, this.result, &this.sizes))]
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
            new = this.alignment.iter().fold(new, |new, alignment| new.with_attribute("alignment", alignment));
            let new = new.with_attributes(ir.current().extra_attributes());
            ir.replace_with(Cast::new(new, ty.into())).map(drop)
        })]);
    };
}

allocation!("A new buffer on the heap.", Alloc, ALLOC);
allocation!("A new buffer that lives until its function or [`AllocaScope`] is left.", Alloca, ALLOCA);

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
#[statement(pure_if_regions_are, syntax, implements(Control), traits(SingleBlock, RegionFlow::Choice))]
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
        let allocas = frame.stmt().children().filter(|_| frame.yielded().is_some()).filter_map(StmtRef::cast::<Alloca>);
        for alloca in allocas {
            frame.decide::<Window>(alloca.result)?.buffer.free()?;
        }
        frame.run_one_region(|_| Ok(self.body))
    }
}

impl Syntax for AllocaScope {
    fn parse(parser: &mut Parser<'_>) -> Result<Draft<Self>> {
        let types = crate::scf::parse_result_types(parser)?;
        let body = parser.region(&[])?;
        parser.ensure_terminator(body, AllocaScopeReturn::new(None::<Value>))?;
        Ok(Self::new(types).with_regions([body]).with_attributes(&parser.attr_dict()?))
    }

    fn print(&self, printer: &mut Printer<'_>) {
        crate::scf::print_result_types(printer, &self.results);
        printer.text(" ").region(self.body, RegionStyle::BARE.with_implied_terminator()).attr_dict(&[]);
    }
}

static DEALLOC: Rewrites<Dealloc> = Rewrites::new(&[Rewrite::new("of_cast", |_, ir| look_through_casts(ir, 0))]);

static SCOPE: Rewrites<AllocaScope> = Rewrites::new(&[Rewrite::new("needless", |scope, ir| {
    let stmt = ir.current();
    // The last thing that a function does frees its buffers soon enough.
    let is_last = stmt.parent_stmt().is_some_and(|parent| parent.is_isolated() || parent.is::<AllocaScope>())
        && stmt.next().is_some_and(|next| next.has_trait::<traits::Return>() || next.is::<AllocaScopeReturn>());
    let is_needed = !is_last && stmt.walk().any(|inner| inner.is::<Alloca>() || inner.is_unknown());
    let Some(body) = ir.single_block(scope.body).filter(|_| !is_needed) else { return Ok(()) };
    ir.inline(body, &[]).and_then(|results| ir.replace_with_values(&results))
})]);

pub(super) static RULES: RuleSet = RuleSet::new("memref.allocate", &[&ALLOC, &ALLOCA, &DEALLOC, &SCOPE]);
