//! Side tables, keyed by handles.

use std::marker::PhantomData;
use std::ops::{Index, IndexMut};

use super::{Block, Region, Stmt, Value};

/// A handle that can key an [`EntityMap`]: a [`Value`], [`Stmt`], [`Block`] or [`Region`].
pub trait Entity: Copy {
    /// Its number within its IR.
    fn index(self) -> usize;
}

macro_rules! entities {
    ($($handle:ident),*) => {$(
        impl Entity for $handle {
            #[inline]
            fn index(self) -> usize {
                $handle::index(self)
            }
        }
    )*};
}

entities!(Value, Stmt, Block, Region);

/// A dense table with an entry for every handle of one IR. An entry that was never written holds the default, so the
/// table also serves handles that are made after it. Each access takes constant time.
///
/// ```
/// # use kirin_core::{EntityMap, prelude::*};
/// let ir = Ir::parse(&Group::new(), "module {} module {}")?;
/// let mut depths: EntityMap<Stmt, usize> = EntityMap::new();
/// for stmt in ir.root().children() {
///     depths[stmt.id()] = depths[ir.root().id()] + 1;
/// }
/// assert!(ir.root().children().all(|stmt| depths[stmt.id()] == 1));
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct EntityMap<K, V> {
    entries: Vec<V>,
    default: V,
    key: PhantomData<K>,
}

impl<K: Entity, V: Clone + Default> EntityMap<K, V> {
    /// A table in which every entry is the default.
    pub fn new() -> Self {
        Self::with_capacity(0)
    }

    /// The same, with memory for `capacity` entries, such as [`Ir::value_capacity`](crate::Ir::value_capacity).
    pub fn with_capacity(capacity: usize) -> Self {
        Self { entries: vec![V::default(); capacity], default: V::default(), key: PhantomData }
    }
}

impl<K: Entity, V: Clone + Default> Default for EntityMap<K, V> {
    fn default() -> Self {
        Self::new()
    }
}

impl<K: Entity, V> Index<K> for EntityMap<K, V> {
    type Output = V;

    #[inline]
    fn index(&self, key: K) -> &V {
        self.entries.get(key.index()).unwrap_or(&self.default)
    }
}

impl<K: Entity, V: Clone> IndexMut<K> for EntityMap<K, V> {
    #[inline]
    fn index_mut(&mut self, key: K) -> &mut V {
        if key.index() >= self.entries.len() {
            self.grow_to(key.index());
        }
        &mut self.entries[key.index()]
    }
}

impl<K, V: Clone> EntityMap<K, V> {
    /// Grows further than is asked for, so that the next few handles need no call.
    #[cold]
    fn grow_to(&mut self, index: usize) {
        self.entries.resize(index + 32, self.default.clone());
    }
}
