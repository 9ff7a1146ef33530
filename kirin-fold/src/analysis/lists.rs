//! A list for each id, all linked through one vector, so that no list allocates.

use kirin_core::__engine::{Id, IdVec, ids};

ids! {
    LinkId;
}

struct Link<T> {
    item: T,
    next: LinkId,
}

pub(crate) struct Lists<K, T> {
    heads: IdVec<K, LinkId>,
    links: IdVec<LinkId, Link<T>>,
}

impl<K: Id, T: Copy> Lists<K, T> {
    /// An empty list for each of `keys` ids, with memory for `items` in all.
    pub fn new(keys: usize, items: usize) -> Self {
        let mut links = IdVec::default();
        links.storage().reserve(items);
        Self { heads: IdVec::filled(keys, LinkId::NONE), links }
    }

    #[inline]
    pub fn push_front(&mut self, key: K, item: T) {
        let head = &mut self.heads[key];
        *head = self.links.push(Link { item, next: *head });
    }

    /// The list of `key`, which is empty for an id that is past those it was made for.
    #[inline]
    pub fn of(&self, key: K) -> impl Iterator<Item = T> {
        let mut next = self.heads.get(key).copied().unwrap_or(LinkId::NONE);
        std::iter::from_fn(move || {
            let link = self.links.get(next)?;
            next = link.next;
            Some(link.item)
        })
    }
}
