//! Answers, in constant time, when a cell may last have been touched.

use std::hash::Hash;

use kirin_core::__private::Id;
use rustc_hash::FxHashMap;

use super::{Class, Memory, RootId, Touch};

/// A map whose latest changes can be taken back.
pub(crate) struct Scoped<K, V> {
    map: FxHashMap<K, V>,
    log: Vec<(K, Option<V>)>,
}

impl<K: Hash + Eq + Copy, V: Copy> Scoped<K, V> {
    pub fn new() -> Self {
        Self { map: FxHashMap::default(), log: Vec::new() }
    }

    pub fn get(&self, key: K) -> Option<V> {
        self.map.get(&key).copied()
    }

    pub fn set(&mut self, key: K, value: V) {
        self.log.push((key, self.map.insert(key, value)));
    }

    pub fn mark(&self) -> usize {
        self.log.len()
    }

    pub fn undo(&mut self, mark: usize) {
        for (key, old) in self.log.drain(mark..).rev() {
            match old {
                Some(old) => self.map.insert(key, old),
                None => self.map.remove(&key),
            };
        }
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Level {
    Everything,
    Class(u8),
    Root(RootId),
    Cell(u32),
}

/// The last touch within a class or root, and the last one that was in another of its roots or rows.
#[derive(Clone, Copy, Default)]
pub(crate) struct Recent {
    time: usize,
    part: Option<usize>,
    time_elsewhere: usize,
}

pub(crate) struct Clock<'a> {
    memory: &'a Memory,
    pub now: usize,
    pub recent: Scoped<Level, Recent>,
}

impl<'a> Clock<'a> {
    pub fn new(memory: &'a Memory) -> Self {
        Self { memory, now: 0, recent: Scoped::new() }
    }

    fn note(&mut self, level: Level, part: Option<usize>) {
        let old = self.recent.get(level).unwrap_or_default();
        let time_elsewhere = if part.is_some() && old.part == part { old.time_elsewhere } else { old.time };
        self.recent.set(level, Recent { time: self.now, part, time_elsewhere });
    }

    fn last_outside(&self, level: Level, part: Option<usize>) -> usize {
        let recent = self.recent.get(level).unwrap_or_default();
        if part.is_some() && recent.part == part { recent.time_elsewhere } else { recent.time }
    }

    pub fn record(&mut self, touch: Touch) {
        self.now += 1;
        self.note(Level::Class(self.class(touch) as u8), Some(touch.root.index()));
        self.note(Level::Root(touch.root), touch.cell.map(|cell| cell.row as usize));
        touch.cell.into_iter().for_each(|cell| self.note(Level::Cell(cell.id), None));
    }

    /// Records a touch of every cell, private ones too.
    pub fn record_everything(&mut self) {
        self.now += 1;
        self.note(Level::Everything, None);
    }

    fn class(&self, touch: Touch) -> Class {
        self.memory.roots[touch.root].class
    }

    /// The time of the last record that may overlap `touch`; 0 if there is none.
    pub fn last(&self, touch: Touch) -> usize {
        let rivals =
            self.class(touch).rivals().iter().map(|&class| (Level::Class(class as u8), Some(touch.root.index())));
        let own = [(Level::Everything, None), (Level::Root(touch.root), touch.cell.map(|cell| cell.row as usize))];
        let levels = rivals.chain(own).chain(touch.cell.map(|cell| (Level::Cell(cell.id), None)));
        levels.map(|(level, part)| self.last_outside(level, part)).max().unwrap_or_default()
    }
}
