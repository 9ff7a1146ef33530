//! 32-bit ids with a type for each sort of thing, so that one sort cannot index another's table.

#![allow(missing_docs, reason = "plumbing for `kirin-fold`")]

use std::marker::PhantomData;
use std::ops::{Index, IndexMut, Range};

pub trait Id: Copy + Eq {
    /// Stands for no id, in half the space of an `Option`.
    const NONE: Self;

    fn new(index: usize) -> Self;

    fn index(self) -> usize;

    /// The id, unless it is [`Id::NONE`].
    #[inline]
    fn present(self) -> Option<Self> {
        if self == Self::NONE { None } else { Some(self) }
    }
}

/// Declares types of [`Id`].
#[doc(hidden)]
#[macro_export]
macro_rules! __ids {
    ($($(#[$doc:meta])* $visibility:vis $name:ident;)*) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
        $visibility struct $name(u32);

        impl $crate::__engine::Id for $name {
            const NONE: Self = Self(u32::MAX);

            #[inline]
            fn new(index: usize) -> Self {
                Self(index as u32)
            }

            #[inline]
            fn index(self) -> usize {
                self.0 as usize
            }
        }
    )*};
}

/// Ids that follow each other. It is its own iterator.
#[derive(Clone, Default)]
pub struct IdRange<I>(pub(super) Range<u32>, PhantomData<I>);

impl<I: Id> IdRange<I> {
    #[inline]
    pub fn new(first: I, count: usize) -> Self {
        Self(first.index() as u32..(first.index() + count) as u32, PhantomData)
    }

    /// The id at `position`.
    #[inline]
    pub fn get(&self, position: usize) -> Option<I> {
        if position < self.0.len() { Some(I::new(self.0.start as usize + position)) } else { None }
    }

    /// The position of `id`, which is in the range.
    #[inline]
    pub fn offset_of(&self, id: I) -> usize {
        id.index() - self.0.start as usize
    }
}

impl<I: Id> Iterator for IdRange<I> {
    type Item = I;

    #[inline]
    fn next(&mut self) -> Option<I> {
        self.0.next().map(|index| I::new(index as usize))
    }

    #[inline]
    fn size_hint(&self) -> (usize, Option<usize>) {
        self.0.size_hint()
    }
}

impl<I: Id> DoubleEndedIterator for IdRange<I> {
    fn next_back(&mut self) -> Option<I> {
        self.0.next_back().map(|index| I::new(index as usize))
    }
}

impl<I: Id> ExactSizeIterator for IdRange<I> {}

/// A table with an entry for each id: the arena that gives the ids out, or a side table of it.
#[derive(Clone)]
pub struct IdVec<I, T>(Vec<T>, PhantomData<fn(I)>);

impl<I: Id, T> IdVec<I, T> {
    pub fn filled(length: usize, entry: T) -> Self
    where
        T: Clone,
    {
        Self(vec![entry; length], PhantomData)
    }

    #[inline]
    pub fn count(&self) -> usize {
        self.0.len()
    }

    /// The id that `push` gives next.
    #[inline]
    pub fn next_id(&self) -> I {
        I::new(self.0.len())
    }

    #[inline]
    pub fn push(&mut self, entry: T) -> I {
        self.0.push(entry);
        I::new(self.0.len() - 1)
    }

    #[inline]
    pub fn get(&self, id: I) -> Option<&T> {
        self.0.get(id.index())
    }

    #[inline]
    pub fn get_mut(&mut self, id: I) -> Option<&mut T> {
        self.0.get_mut(id.index())
    }

    /// The entry of `id`, for a side table that grows as its arena does.
    #[inline]
    pub fn reach(&mut self, id: I) -> &mut T
    where
        T: Default,
    {
        if id.index() >= self.0.len() {
            self.grow_to(id);
        }
        &mut self[id]
    }

    /// Grows further than is asked for, so that the next few ids need no call.
    #[cold]
    fn grow_to(&mut self, id: I)
    where
        T: Default,
    {
        self.0.resize_with(id.index() + 64, T::default);
    }

    /// The ids from `first` on.
    #[inline]
    pub fn ids_from(&self, first: I) -> IdRange<I> {
        IdRange::new(first, self.0.len() - first.index())
    }

    pub fn ids(&self) -> IdRange<I> {
        self.ids_from(I::new(0))
    }

    #[inline]
    pub fn entries(&self) -> &[T] {
        &self.0
    }

    /// The storage, to reserve, shrink or clear.
    #[inline]
    pub fn storage(&mut self) -> &mut Vec<T> {
        &mut self.0
    }
}

impl<I, T> Default for IdVec<I, T> {
    fn default() -> Self {
        Self(Vec::new(), PhantomData)
    }
}

impl<I, T> FromIterator<T> for IdVec<I, T> {
    fn from_iter<E: IntoIterator<Item = T>>(entries: E) -> Self {
        Self(entries.into_iter().collect(), PhantomData)
    }
}

impl<I: Id, T> Index<I> for IdVec<I, T> {
    type Output = T;

    #[inline]
    fn index(&self, id: I) -> &T {
        &self.0[id.index()]
    }
}

impl<I: Id, T> IndexMut<I> for IdVec<I, T> {
    #[inline]
    fn index_mut(&mut self, id: I) -> &mut T {
        &mut self.0[id.index()]
    }
}

/// Gives back the spare capacity of an arena, but for a little, which saves the next pass from moving it again.
///
/// A small one moves to a new allocation. Shrinking it in place would leave a hole that is too small for the next
/// function's arena to grow into, and thousands of those add up. A large one is not held twice.
pub fn compact<T>(arena: &mut Vec<T>) {
    const LARGE: usize = 1 << 12;
    let capacity = arena.len() + arena.len() / 5;
    if arena.len() > LARGE {
        arena.shrink_to_fit();
    } else if arena.capacity() > capacity {
        let mut smaller = Vec::with_capacity(capacity);
        smaller.append(arena);
        *arena = smaller;
    }
}
