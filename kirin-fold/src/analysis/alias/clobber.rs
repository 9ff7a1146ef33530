//! Finds the last recorded access that may overlap a given one, in constant time.
//!
//! Accesses are numbered as they are recorded. Memory is divided at three levels: by origin, by object and by cell.
//! Each part keeps the time of its last access, and of the last one that was in another of its own parts. A query reads
//! one entry for each level.

use kirin_core::ScopedMap;

use super::{AliasAnalysis, MemoryAccess, ObjectId, Origin};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Level {
    Everything,
    Origin(Origin),
    Object(ObjectId),
    Cell(u32),
}

/// The last access within an origin or an object, and the last one that was in another of its objects or rows.
#[derive(Clone, Copy, Debug, Default)]
struct Recent {
    time: usize,
    part: Option<u32>,
    time_elsewhere: usize,
}

impl Recent {
    /// The time of the last access that is not known to be in `part`.
    fn outside(self, part: Option<u32>) -> usize {
        if part.is_some() && self.part == part { self.time_elsewhere } else { self.time }
    }
}

/// A log of accesses along a walk of the dominator tree, which can be rolled back.
#[derive(Clone, Debug)]
pub struct LastClobber<'a> {
    analysis: &'a AliasAnalysis,
    now: usize,
    recent: ScopedMap<Level, Recent>,
}

impl<'a> LastClobber<'a> {
    /// An empty log.
    pub fn new(analysis: &'a AliasAnalysis) -> Self {
        Self { analysis, now: 0, recent: ScopedMap::new() }
    }

    /// The time of the latest record. Rolling back does not turn it back.
    pub fn now(&self) -> usize {
        self.now
    }

    /// Records an access.
    pub fn record(&mut self, access: MemoryAccess) {
        self.now += 1;
        self.note(Level::Origin(self.analysis.object(access.object).origin), Some(access.object.0));
        self.note(Level::Object(access.object), access.cell.map(|cell| cell.row));
        if let Some(cell) = access.cell {
            self.note(Level::Cell(cell.id), None);
        }
    }

    /// Records an access of every cell, private ones too.
    pub fn record_everything(&mut self) {
        self.now += 1;
        self.note(Level::Everything, None);
    }

    /// The time of the last record that [may alias](AliasAnalysis::may_alias) `access`; 0 if there is none.
    pub fn last(&self, access: MemoryAccess) -> usize {
        let mut time = self.at(Level::Everything).time;
        for &origin in self.analysis.object(access.object).origin.may_alias() {
            time = time.max(self.at(Level::Origin(origin)).outside(Some(access.object.0)));
        }
        time = time.max(self.at(Level::Object(access.object)).outside(access.cell.map(|cell| cell.row)));
        if let Some(cell) = access.cell {
            time = time.max(self.at(Level::Cell(cell.id)).time);
        }
        time
    }

    /// Names the present state, for [`LastClobber::roll_back`].
    pub fn mark(&self) -> usize {
        self.recent.mark()
    }

    /// Forgets what was recorded since `mark`.
    pub fn roll_back(&mut self, mark: usize) {
        self.recent.roll_back(mark);
    }

    fn at(&self, level: Level) -> Recent {
        self.recent.get(level).unwrap_or_default()
    }

    fn note(&mut self, level: Level, part: Option<u32>) {
        let time_elsewhere = self.at(level).outside(part);
        self.recent.insert(level, Recent { time: self.now, part, time_elsewhere });
    }
}
