//! Which public types cross threads. The listings in `api/` do not show it, and a private field can end it.
//! The compiler checks this file; nothing here runs.

use kirin_core::interp::{Caller, Frame, Solution, Table};
use kirin_core::meaning::{Either, OneOf, Optional, ResultType, Variadic};
use kirin_core::{Draft, SymbolTable};
use kirin_fold::{Def, ExactIf, Op, Rest, Rewrite, Rewrites, Sole, Splat, StaticFolder, TransferTable, Transfers};

const fn send<T: Send>() {}
const fn sync<T: Sync>() {}
const fn send_and_sync<T: Send + Sync>() {}

macro_rules! send_and_sync {
    ($($module:path { $($name:ident),* $(,)? })*) => {$(
        const _: () = {
            use $module as module;
            $(send_and_sync::<module::$name>();)*
        };
    )*};
}

send_and_sync! {
    kirin_core {
        Attr, Datum, Definition, Dim, FloatFormat, Operand, Position, Rounding, Signedness, Block, Constant,
        Dictionary, Error, Float, FunctionType, Group, Int, Ir, Lanes, Location, Object, Region, Source,
        StatementKind, Stmt, StmtRef, Successor, Symbol, Text, Type, Use, Value, ValueMap, Values, Walk,
    }
    kirin_core::builtin {Builtin, Module, UnrealizedConversionCast}
    kirin_core::constraint {AnyType, BitsLike, BoolLike, FixedIntLike, FixedInteger, FloatLike, IntLike, Integer}
    kirin_core::interp {Flow, Failure}
    kirin_core::meaning {FaultKind, AnyValue, Fault, IsFolding}
    kirin_core::text {Argument, Mark, OperandName, Parser, Printer, RegionStyle}
    kirin_core::traits {
        DefaultDialect, GraphRegions, Jump, Loop, NoTerminator, Return, RunOnce, SingleBlock, SymbolScope,
        Yield,
    }
    kirin_dialects::arith {
        FloatPredicate, IntPredicate, RoundingMode, AddF, AddI, AddUIExtended, AndI, Arith, Bitcast,
        CeilDivSI, CeilDivUI, CmpF, CmpI, Constant, DivF, DivSI, DivUI, ExtF, ExtSI, ExtUI, FPToSI, FPToUI,
        FastMath, FloorDivSI, IndexCast, IndexCastUI, MaxNumF, MaxSI, MaxUI, MaximumF, MinNumF, MinSI, MinUI,
        MinimumF, MulF, MulI, MulSIExtended, MulUIExtended, NegF, OrI, Overflow, RemF, RemSI, RemUI, SIToFP,
        ScalingExtF, ScalingTruncF, Select, ShLI, ShRSI, ShRUI, SubF, SubI, TruncF, TruncI, UIToFP, XOrI,
    }
    kirin_dialects::bit {
        Predicate, And, Bit, Cast, Clz, Cmp, Constant, Count, Ctz, Freeze, Or, Select, Shl, Shr, Xor,
    }
    kirin_dialects::cf {Assert, Br, Cf, CondBr, Switch, Weights}
    kirin_dialects::func {Call, CallIndirect, Constant, Func, FuncDialect, Return}
    kirin_dialects::scf {Cases, Condition, ExecuteRegion, For, If, IndexSwitch, Scf, While, Yield}
    kirin_dialects::ub {Poison, PoisonAttr, Ub, Unreachable}
    kirin_fold {
        Outcome, Pass, StopReason, Budget, Candidate, CheckReport, Checker, IntRange, KnownBits, Optimizer,
        Patterns, Report, Rewriter, Rule, Unused, Verdict,
    }
    kirin_loop {
        LoopType, Policy, AccInit, AccLoad, AccStep, ArrayInit, ArrayLen, ArrayLoad, ArrayPush, Builder,
        Constant, Data, DataError, For, Hints, IndexRead, Kernel, KernelCall, Kernels, LoadField, LoadInput,
        Loop, MakeObject, Ref, Select, ShiftInBounds, ShiftRead, Yield,
    }
    kirin_opt {Tool}
    kirin_python {
        BinaryOp, CompareOp, PyType, PyValue, UnaryOp, BigInt, Exception, List, Lowering, LoweringTable,
        Lowerings, PythonCall, Range, Tuple,
    }
    kirin_python::dialects {Python}
    kirin_python::dialects::assert {Assert, Assertions}
    kirin_python::dialects::assign {Alias, Assign, SetItem}
    kirin_python::dialects::base {Base, Check, Contract, Defined, Test, Unbound}
    kirin_python::dialects::binop {
        Add, BinOp, BitAnd, BitOr, BitXor, Div, FloorDiv, LShift, MatMult, Mod, Mult, Pow, RShift, Sub,
    }
    kirin_python::dialects::boolop {And, BoolOp, Or}
    kirin_python::dialects::builtin {Abs, Builtins, Max, Min, ToBool, ToFloat, ToInt}
    kirin_python::dialects::cmp {Cmp, Eq, Gt, GtE, In, Is, IsNot, Lt, LtE, NotEq, NotIn}
    kirin_python::dialects::constant {Constant, Constants}
    kirin_python::dialects::flow {Flow}
    kirin_python::dialects::iterable {Iter, Iterable, Next, Range}
    kirin_python::dialects::sequence {Append, GetItem, Len, List, Pop, Sequence, Slice, ToList, ToTuple, Tuple}
    kirin_python::dialects::unary {Invert, Not, UAdd, USub, Unary}
    kirin_python::dialects::unpack {Unpack, Unpacking}
    kirin_python::julia {Emitter, Emitters}
    kirin_python::syntax {ExprKind, StmtKind, Arguments, Expr, Function, Stmt}
    kirin_core::memory {Buffer, Subscript, Untouched}
    kirin_dialects::affine {AffineExpr, AffineMap, IntegerSet}
    kirin_dialects::memref {MemRef, StaticList, Strided, Window}
    kirin_fold {Conversion, CustomPass, Dominance, Legalize, Loops, Pipeline, RuleSet}
    kirin_prove {ProofReport, Prover, Refinement, Validator}
    kirin_tests {Outcome}
    kirin_tests::random {Effects, Generator, Log}
}

/// The types whose contents are all that can keep them on one thread.
type Holders<T> = (
    (Solution<T>, Either<T, T>, OneOf<T>, Optional<T>, ResultType<T>, Variadic<T>),
    (Def<T>, ExactIf<T>, Op<T>, Rest<T>, Sole<T>, Splat<T>),
);

const _: () = {
    send::<Holders<std::cell::Cell<u8>>>();
    sync::<Holders<SyncOnly>>();
    send::<SymbolTable>();
    send_and_sync::<Caller<SyncOnly>>();
    sync::<Frame<SyncOnly>>();
    send::<Frame>();
    send_and_sync::<(Table<Neither>, Draft<Neither>, Rewrite<Neither>, Rewrites<Neither>)>();
    send_and_sync::<(StaticFolder<Neither>, TransferTable<Neither>, Transfers<Neither>)>();
};

type SyncOnly = std::sync::MutexGuard<'static, u8>;
type Neither = std::rc::Rc<u8>;
