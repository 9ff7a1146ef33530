//! The dialects that one program may use.

use std::any::Any;
use std::fmt;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use crate::attr::field::Presence;
use crate::builtin::Builtin;
use crate::dialect::entry::{Kind, PackedNames};
use crate::dialect::executor::{Executor, Job};
use crate::dialect::info::DialectInfo;
use crate::entity::{Id, IdRange, ValueId, Values};
use crate::statement::info::{StatementInfo, UNKNOWN, flag};
use crate::statement::parts::Parts;
use crate::statement::typing::check_types;
use crate::{Attr, Attributes, Constant, Dialect, Lookup, Statement, Type, Value};

/// A set of dialects, as MLIR's context. An [`Ir`](crate::Ir) belongs to one, and refuses statements outside it.
///
/// Cloning copies a pointer.
///
/// ```
/// # use kirin_core::prelude::*;
/// let text = r#""io.flush"() : () -> ()"#;
/// assert!(Ir::parse(&Group::new(), text).is_err());
/// assert!(Ir::parse(&Group::new().allow_unknown(true), text).is_ok());
/// ```
#[derive(Clone)]
pub struct Group(Arc<Registry>);

#[derive(Clone, Default)]
struct Registry {
    /// What was added, in order.
    requests: Vec<Request>,
    dialects: Vec<Member>,
    /// Every kind of statement. The first stands for all that are unknown.
    kinds: Vec<Kind>,
    by_name: FxHashMap<Arc<str>, u16>,
    by_packed_name: PackedNames,
    by_address: FxHashMap<usize, u16>,
    has_unchecked_calls: bool,
    allows_unknown: bool,
    executor: Executor,
}

/// The kind of every statement that no dialect declares.
pub(crate) const UNKNOWN_KIND: u16 = 0;

/// One call of [`Group::with`] or [`Group::with_fallback`].
#[derive(Clone, Copy)]
struct Request {
    info: &'static DialectInfo,
    is_fallback: bool,
}

#[derive(Clone)]
struct Member {
    info: &'static DialectInfo,
    is_fallback: bool,
    /// The statements that hold its constants, in the order in which they are tried.
    constants: Vec<&'static StatementInfo>,
}

fn address(info: &StatementInfo) -> usize {
    std::ptr::from_ref(info).addr()
}

impl Group {
    /// The group of `builtin` alone.
    pub fn new() -> Self {
        Self(Arc::new(Registry::empty())).with::<Builtin>()
    }

    /// Adds a dialect, and those that it requires.
    ///
    /// # Panics
    ///
    /// If one of its statements, or another of the same full name, is already in another dialect of the group.
    #[must_use]
    pub fn with<D: Dialect>(self) -> Self {
        self.request(Request { info: D::info(), is_fallback: false })
    }

    /// Like [`Group::with`], but it gives way to another dialect of its name, or of the name of one that it requires,
    /// whether that is added before or after. So a library's group can gain a dialect without breaking those that are
    /// built on it.
    ///
    /// If unknown statements are allowed, one of its own in the generic form whose types are wrong passes through, with
    /// a warning.
    #[must_use]
    pub fn with_fallback<D: Dialect>(self) -> Self {
        self.request(Request { info: D::info(), is_fallback: true })
    }

    fn request(mut self, request: Request) -> Self {
        let registry = Arc::make_mut(&mut self.0);
        registry.requests.push(request);
        let requests = registry.requests.clone();
        let firm = with_required(requests.iter().filter(|request| !request.is_fallback).map(|request| request.info));
        let clashes =
            |own: &&DialectInfo| firm.iter().any(|other| other.name == own.name && !std::ptr::eq(*other, *own));
        let gives_way = |info| with_required([info]).iter().any(clashes);
        // Kinds are numbered densely, so a fallback is taken out by building the registry again.
        if registry.dialects.iter().any(|member| member.is_fallback && gives_way(member.info)) {
            let Registry { requests, allows_unknown, executor, .. } = std::mem::take(registry);
            *registry = Registry { requests, allows_unknown, executor, ..Registry::empty() };
        }
        for Request { info, is_fallback } in requests {
            if !(is_fallback && gives_way(info)) {
                registry.add(info, is_fallback);
            }
        }
        self
    }

    /// Whether this kind is of a dialect that came by [`Group::with_fallback`].
    pub(crate) fn is_fallback(&self, kind: u16) -> bool {
        self.0.dialects[self.kind(kind).dialect].is_fallback
    }

    /// Whether to pass through statements, types and attributes of dialects that are not in the group.
    #[must_use]
    pub fn allow_unknown(mut self, allow: bool) -> Self {
        Arc::make_mut(&mut self.0).allows_unknown = allow;
        self
    }

    /// Gives it a thread pool, on which the functions of a module are read, verified, optimized and written. The
    /// results and the errors stay the same. `executor` must run every job before it returns, and may be called from
    /// inside one.
    #[must_use]
    pub fn with_executor(mut self, executor: impl Fn(Vec<Job<'_>>) + Send + Sync + 'static) -> Self {
        Arc::make_mut(&mut self.0).executor = Executor(Some(Arc::new(executor)));
        self
    }

    pub(crate) fn executor(&self) -> &Executor {
        &self.0.executor
    }

    /// Whether unknown dialects pass through.
    pub fn allows_unknown(&self) -> bool {
        self.0.allows_unknown
    }

    /// Whether it takes the unknown statement with these attributes. One of its own is unknown if a property of it is.
    pub(crate) fn allows(&self, attributes: &Attributes) -> bool {
        if self.allows_unknown() {
            return true;
        }
        let Some(unknown) = attributes.unknown() else { return false };
        unknown.properties.is_some() && self.kind_named(&unknown.name).is_some()
    }

    /// The names of the dialects, in the order in which they were added.
    pub fn dialect_names(&self) -> impl Iterator<Item = &'static str> {
        self.dialects().map(|dialect| dialect.name)
    }

    /// The full name of the statement `S`, if it is in the group.
    pub fn name_of<S: Statement>(&self) -> Option<&str> {
        Some(&self.kind(self.kind_of(S::info())?).name)
    }

    /// The trait `T` of the first kind of statement that has it.
    pub fn find_trait<T: Any>(&self) -> Option<&'static T> {
        self.0.kinds.iter().find_map(|kind| kind.info.get_trait())
    }

    /// Everything of type `T` that the dialects carry, each with its dialect's name.
    pub fn extensions<T: Any>(&self) -> impl Iterator<Item = (&'static str, T)> {
        self.dialects().flat_map(|dialect| {
            dialect.extensions.iter().filter_map(|entry| Some((dialect.name, *entry.contents().downcast().ok()?)))
        })
    }

    /// Whether any of its kinds calls a symbol without checking that the symbol exists.
    pub(crate) fn has_unchecked_calls(&self) -> bool {
        self.0.has_unchecked_calls
    }

    /// Whether the two have the same statements, in the same order.
    pub(crate) fn has_kinds_of(&self, other: &Group) -> bool {
        let addresses = |group: &Group| group.kinds().iter().map(|kind| address(kind.info)).collect::<Vec<_>>();
        Arc::ptr_eq(&self.0, &other.0) || addresses(self) == addresses(other)
    }

    pub(crate) fn dialects(&self) -> impl Iterator<Item = &'static DialectInfo> {
        self.0.dialects.iter().map(|member| member.info)
    }

    #[inline]
    pub(crate) fn kinds(&self) -> &[Kind] {
        &self.0.kinds
    }

    #[inline]
    pub(crate) fn kind(&self, index: u16) -> &Kind {
        &self.0.kinds[usize::from(index)]
    }

    #[inline]
    pub(crate) fn kind_of(&self, info: &StatementInfo) -> Option<u16> {
        self.0.by_address.get(&address(info)).copied()
    }

    #[inline]
    pub(crate) fn kind_named(&self, name: &str) -> Option<u16> {
        self.0.by_name.get(name).copied()
    }

    /// The kind whose name has the little-endian bytes of `packed`, up to its first zero.
    #[inline(always)]
    pub(crate) fn kind_packed_as(&self, packed: u128) -> Option<(u16, &Kind)> {
        self.0.by_packed_name.find(packed, &self.0.kinds)
    }

    /// Whether some statement of the group can hold `constant`, so that a pass can emit it.
    pub fn can_hold(&self, constant: &Constant) -> bool {
        self.constant_holder(None, constant).is_some()
    }

    /// The kind and attributes of a statement that materializes `constant` for the dialect of the kind `user`. With no
    /// user, any dialect will do.
    pub(crate) fn constant_holder(&self, user: Option<u16>, constant: &Constant) -> Option<(u16, Attributes)> {
        let members = match user {
            Some(kind) => std::slice::from_ref(&self.0.dialects[self.kind(kind).dialect]),
            None => &self.0.dialects[..],
        };
        for member in members {
            for &info in &member.constants {
                if let Some(attributes) = attributes_to_hold(info, constant)
                    && let Some(kind) = self.kind_of(info)
                {
                    return Some((kind, attributes));
                }
            }
        }
        None
    }
}

/// The attributes with which a constant or poison statement gives `constant`, if it can.
#[inline]
fn attributes_to_hold(info: &'static StatementInfo, constant: &Constant) -> Option<Attributes> {
    let mut attributes = Attributes::default();
    if info.has(flag::CONSTANT) {
        let (field, others) = info.attributes.split_first()?;
        attributes.set_declared(0, Some(Attr::Constant(constant.clone())));
        let needs_others = others.iter().any(|other| matches!(other.presence, Presence::Required));
        if needs_others || !(field.accepts)(attributes.declared(0)?) {
            return None;
        }
    } else if !constant.datum().is_poison() {
        return None;
    }
    // Type-check the statement as it would be, with no operand and one result.
    let values = |count| Values::from_range(0, IdRange::new(ValueId::new(0), count));
    let parts = Parts::new(info, values(0), values(1), &attributes);
    check_types(&parts, &OnlyValue(constant)).ok()?;
    Some(attributes)
}

/// A lookup in which every value is this constant.
struct OnlyValue<'a>(&'a Constant);

impl crate::statement::Sealed for OnlyValue<'_> {}

impl Lookup for OnlyValue<'_> {
    fn ty(&self, _: Value) -> &Type {
        self.0.ty()
    }

    fn constant(&self, _: Value) -> Option<&Constant> {
        Some(self.0)
    }
}

/// The dialects, with all that they require, directly or not.
fn with_required(dialects: impl IntoIterator<Item = &'static DialectInfo>) -> Vec<&'static DialectInfo> {
    let mut pending = Vec::from_iter(dialects);
    let mut found: Vec<&DialectInfo> = Vec::new();
    while let Some(dialect) = pending.pop() {
        if !found.iter().any(|&other| std::ptr::eq(other, dialect)) {
            found.push(dialect);
            pending.extend(dialect.requires.iter().map(|required| required()));
        }
    }
    found
}

impl Registry {
    fn empty() -> Self {
        let kinds = vec![Kind::new("".into(), &UNKNOWN, 0)];
        Self { kinds, by_address: [(address(&UNKNOWN), UNKNOWN_KIND)].into_iter().collect(), ..Self::default() }
    }

    fn add(&mut self, dialect: &'static DialectInfo, is_fallback: bool) {
        if self.dialects.iter().any(|member| std::ptr::eq(member.info, dialect)) {
            return;
        }
        for statement in dialect.statements {
            let info = (statement.info)();
            let name: Arc<str> = [dialect.name, ".", info.name].concat().into();
            let index = u16::try_from(self.kinds.len()).expect("a group holds at most 65,535 kinds of statement");
            let is_new_name = self.by_name.insert(name.clone(), index).is_none();
            let is_new_struct = self.by_address.insert(address(info), index).is_none();
            assert!(is_new_name && is_new_struct, "`{name}` is in the group twice");
            let kind = Kind::new(name, info, self.dialects.len());
            if let Some(packed) = kind.packed_name {
                self.by_packed_name.insert(packed, index);
            }
            self.has_unchecked_calls |= kind.is_unchecked_call;
            self.kinds.push(kind);
        }
        let candidates = if dialect.constants.is_empty() { dialect.statements } else { dialect.constants };
        let constants =
            candidates.iter().map(|entry| (entry.info)()).filter(|info| info.has(flag::CONSTANT | flag::POISON));
        self.dialects.push(Member { info: dialect, is_fallback, constants: constants.collect() });
        for required in dialect.requires {
            self.add(required(), is_fallback);
        }
    }
}

impl Default for Group {
    fn default() -> Self {
        Self::new()
    }
}

impl fmt::Debug for Group {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_set().entries(self.dialect_names()).finish()
    }
}
