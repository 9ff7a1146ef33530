//! The cases of a proof, by lazy initialization.
//!
//! A case starts as plain as its patterns allow, with a *fork* at each operand. Wherever the rule is seen to look
//! further, the fork is *widened*: later runs put there each thing that the rule might have found. Where it does not
//! look, it cannot tell those things apart, so one symbolic value stands for them all.

use kirin_core::__engine::{GroupInternals, StatementInfo, StmtRefInternals};
use kirin_core::__prover::{TypeInternals, listed_value, trace, unknown_value};
use kirin_core::{Datum, Stmt, Type, Value};

use super::{Builder, Case, Palette};
use crate::analysis::facts::Seen;
use crate::rule::matcher::Pattern;

// The alternatives at a fork, beside the plain one, which is 0.
const CONSTANT: u32 = 1;
const POISON: u32 = 2;
/// Any value that the case already has.
const REUSED: u32 = 3;
/// And then one for each kind of statement.
const DEFINED: u32 = 4;
/// And then one for each value that the case already has, by its index.
const SAME_AS: u32 = DEFINED + (1 << u16::BITS);

fn same_as(value: Value) -> u32 {
    SAME_AS + value.index() as u32
}

fn is_reuse(alternative: u32) -> bool {
    alternative == REUSED || alternative >= SAME_AS
}

/// How many statements may be added to what the patterns say.
const MOST_ADDED: usize = 4;

/// What the shapes of a proof leave out.
#[derive(Clone, Copy, Default, PartialEq)]
#[allow(missing_docs, reason = "plumbing for the prover")]
pub struct Limits {
    /// The most further operands, if there is a list of them.
    pub variadic: Option<usize>,
    /// An attribute that has more values than its samples.
    pub sampled: Option<&'static str>,
    /// A fact that is only a join of a few values.
    pub joined: Option<&'static str>,
    /// Whether some shape may have a float, and whether some must.
    pub takes_floats: bool,
    pub needs_floats: bool,
    /// Whether some shape needs a type that has no symbolic values.
    pub lacks_types: bool,
    /// The widths of the integers that the shapes had, as bits, from 1 up to 64.
    pub widths: u64,
    /// Whether a type that has `sample_values` is given only those. The prover sets this.
    pub has_only_listed_values: bool,
    /// Whether the rule looks further than the shapes go.
    pub looks_further: bool,
}

impl Limits {
    /// The most values of a variadic field or a `..`, beyond those that it must have.
    pub const VARIADIC: usize = 4;

    /// A value of `ty` that stands for any, over all paths. `None` ends this one.
    pub(in crate::check) fn any_value(self, ty: &Type) -> Option<Datum> {
        let is_listed = self.has_only_listed_values && !ty.listed_values().is_empty();
        let value = if is_listed { listed_value(ty) } else { unknown_value(ty) };
        value.filter(|value| ty.holds(value))
    }
}

#[derive(Clone, Default)]
pub(in crate::check) struct Forks {
    operands: Vec<Fork>,
    /// The statements that may have flags, each with the number of the fork that decides it.
    pub(super) flags: Vec<(Stmt, usize)>,
    pub(super) is_in_case: bool,
    has_shared_statement: bool,
    /// Whether a matcher may look into a statement that was built for another pattern.
    pub(super) has_second_view: bool,
    /// Each value that was built for a `matcher!`, with the number of the case that it follows.
    pub(super) cases: Vec<(Value, usize)>,
    /// How many statements there are beyond those of the patterns.
    added: usize,
}

#[derive(Clone)]
struct Fork {
    value: Value,
    number: usize,
    is_leaf: bool,
    /// Whether it is inside one case of a `matcher!`. What the other cases ask of it is in their own shapes.
    is_in_case: bool,
}

impl Builder<'_> {
    pub(super) fn fork_of_flags(&self, info: &StatementInfo) -> Option<(usize, u32)> {
        if matches!(self.palette, Palette::Symbolic(..)) && !info.adding_poison.is_empty() {
            Some(trace::tracer().fork())
        } else {
            None
        }
    }

    pub(super) fn symbolic_operand(&mut self, pattern: &Pattern, ty: &Type) -> Option<Value> {
        let is_leaf = matches!(pattern, Pattern::Any | Pattern::Known | Pattern::Sampled(_) | Pattern::Typed(_));
        if matches!(pattern, Pattern::Typed(accepts) if !accepts(ty)) {
            return None;
        }
        let (number, alternative) = trace::tracer().fork();
        let value = match alternative {
            0 if is_leaf => self.variable(ty, false),
            0 => self.sample(pattern, ty),
            CONSTANT => self.sample(&Pattern::Constant, ty),
            POISON => {
                let poison = self.sample(&Pattern::Poison, ty);
                if ty.has_poison() { poison } else { None }
            }
            REUSED | SAME_AS.. => {
                let fits = |&value: &Value| match pattern {
                    Pattern::Def(info, _) => self.ir.defining_stmt(value).is_some_and(|stmt| stmt.info().is(info)),
                    _ => is_leaf || self.ir.constant(value).is_some(),
                };
                let is_asked_for = |value: &Value| alternative == REUSED || alternative == same_as(*value);
                let mut reusable = self.values.clone();
                reusable.retain(|value| self.ir.ty(*value) == ty && is_asked_for(value) && fits(value));
                self.forks.has_shared_statement |= matches!(pattern, Pattern::Def(..));
                let value = *self.choices.pick(&reusable)?;
                self.forks.has_second_view |= !self.forks.is_in_case && self.ir.defining_stmt(value).is_some();
                Some(value)
            }
            _ => {
                self.forks.added += 1;
                self.sample(&Pattern::Def(self.checker.group.kind((alternative - DEFINED) as u16).info, Vec::new()), ty)
            }
        }?;
        let is_in_case = self.forks.is_in_case
            && !matches!(pattern, Pattern::Sampled(_))
            && (alternative == 0 || is_reuse(alternative));
        self.forks.operands.push(Fork { value, number, is_leaf, is_in_case });
        Some(value)
    }
}

impl Case {
    /// The cases of `matcher!`s that this program was built for. Whatever another case would match in it is an instance
    /// of that case's own programs, so a proof need not try it here.
    pub fn matcher_cases(&self) -> Vec<(Value, usize)> {
        let Forks { has_shared_statement, has_second_view, cases, .. } = &self.forks;
        if *has_shared_statement || *has_second_view { Vec::new() } else { cases.clone() }
    }

    /// Adds `alternatives` to the forks of `value`. Gives whether it is a symbolic value that other cases do not
    /// stand for.
    fn widen(&self, value: Value, alternatives: &[u32], is_declared: bool) -> bool {
        let mut is_any_open = false;
        for fork in self.forks.operands.iter().filter(|fork| fork.value == value) {
            let is_covered = is_declared && fork.is_in_case && !self.forks.has_shared_statement;
            let is_open = fork.is_leaf && !is_covered && self.ir.defining_stmt(value).is_none();
            for &alternative in alternatives {
                if is_open || is_reuse(alternative) {
                    trace::tracer().widen(fork.number, alternative);
                }
            }
            is_any_open |= is_open;
        }
        is_any_open
    }

    /// Gives false if the case may grow no further.
    fn widen_to_statement(&self, value: Value, info: &StatementInfo, is_declared: bool) -> bool {
        let is_full = self.forks.added >= MOST_ADDED;
        let alternative = match self.ir.group().kind_of(info) {
            Some(kind) if !is_full => Some(DEFINED + u32::from(kind)),
            _ => None,
        };
        let is_open = self.widen(value, alternative.as_slice(), is_declared);
        !(is_open && is_full)
    }

    /// Has later runs try all that the rule could have seen instead. Gives false if they cannot.
    pub fn widen_for(&self, seen: Seen) -> bool {
        match seen {
            Seen::Constant { value, is_declared } => _ = self.widen(value, &[CONSTANT, POISON], is_declared),
            Seen::Opened { value, info, is_declared } => return self.widen_to_statement(value, info, is_declared),
            Seen::Identity(value) => _ = self.widen(value, &[REUSED], false),
            Seen::Compared(a, b)
                if a != b && self.ir.has_value(a) && self.ir.has_value(b) && self.ir.ty(a) == self.ir.ty(b) =>
            {
                let (first, later) = if a.index() < b.index() { (a, b) } else { (b, a) };
                self.widen(later, &[same_as(first)], false);
                // The later one can be the first only if that is what its pattern asks for.
                match self.ir.defining_stmt(later) {
                    Some(stmt) if stmt.is_constant() => _ = self.widen(first, &[CONSTANT, POISON], false),
                    Some(stmt) if !self.is_made_from(later, first) => {
                        return self.widen_to_statement(first, stmt.info(), false);
                    }
                    _ => {}
                }
            }
            Seen::Compared(..) => {}
            Seen::Statement(node) => {
                let stmt = node.stmt_in(&self.ir);
                for value in stmt.operands().chain(stmt.results()) {
                    self.widen(value, &[REUSED], false);
                }
                self.widen_flags(|own| own == stmt.id());
            }
            Seen::Attributes(node) => self.widen_flags(|own| own == node.stmt_in(&self.ir).id()),
        }
        true
    }

    /// Whether `value` is `part`, or is computed from it.
    pub fn is_made_from(&self, value: Value, part: Value) -> bool {
        value == part
            || self
                .ir
                .defining_stmt(value)
                .is_some_and(|stmt| stmt.operands().any(|operand| self.is_made_from(operand, part)))
    }

    /// Has later runs try the chosen statements with flags too.
    pub fn widen_flags(&self, is_chosen: impl Fn(Stmt) -> bool) {
        for &(stmt, fork) in &self.forks.flags {
            if is_chosen(stmt) {
                trace::tracer().widen(fork, 1);
            }
        }
    }

    /// For code whose looks are not noticed: each operand of the root may be a constant or another operand.
    pub fn widen_operands(&self) {
        for operand in self.ir.stmt(self.root).operands() {
            self.widen(operand, &[CONSTANT, POISON, REUSED], false);
        }
        self.widen_flags(|_| true);
    }
}
