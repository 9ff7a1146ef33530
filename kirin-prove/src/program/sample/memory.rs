//! The memory that the outside knows of, in one run.
//!
//! The two versions have buffers of their own, so a buffer is known by a name that is the same in both: that of the
//! input which brought it, or of the place where the function first showed it.

use std::collections::BTreeMap;
use std::fmt;

use kirin_core::__prover::{BufferInternals, Cells, TypeInternals};
use kirin_core::memory::Buffer;
use kirin_core::{Datum, FromDatum, Object, Type};
use rustc_hash::FxHashMap;

use crate::program::behaviour::Snapshot;
use crate::program::budget::{Budget, STATEMENT, Stuck};

/// What the copy of one cell counts as. It is kept until the runs are compared.
const KEPT_CELL: u64 = 4;

/// An object as it was when it was shown. Objects may change, and may be equal only to themselves, so they are compared
/// by this.
#[derive(PartialEq, Eq, Hash)]
pub struct Shown {
    text: String,
    /// Whether the outside came to know a buffer by it.
    pub reveals_buffer: bool,
}

impl fmt::Display for Shown {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.text)
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Origin {
    /// An argument, the answer of an event, or a public global.
    Outside,
    /// A global that only the module can name.
    PrivateGlobal,
    ConstantGlobal,
    /// The function has allocated it.
    Local,
}

pub struct KnownBuffer {
    pub name: String,
    pub buffer: Buffer,
    pub cell_type: Option<Type>,
    pub origin: Origin,
    /// Whether the outside can reach it.
    pub has_escaped: bool,
}

#[derive(Default)]
pub struct Memory {
    /// In the order in which they became known.
    pub buffers: Vec<KnownBuffer>,
    positions: FxHashMap<Buffer, usize>,
    /// The inputs that are objects but no buffers, with their names. The function may change them.
    objects: Vec<(String, Datum)>,
}

/// The buffer that a value shows, and which part of it.
pub fn view_of(datum: &Datum, ty: Option<&Type>) -> Option<(Buffer, String)> {
    match ty.and_then(|ty| ty.view(datum)) {
        Some(view) => Some((Buffer::from_datum(&view.buffer)?, view.layout)),
        None => Some((Buffer::from_datum(datum)?, "all of it".into())),
    }
}

impl Memory {
    /// Gives the buffer's position. One that is known keeps its name.
    pub fn add_buffer(&mut self, name: &str, buffer: Buffer, cell_type: Option<Type>, origin: Origin) -> usize {
        if let Some(&position) = self.positions.get(&buffer) {
            return position;
        }
        let position = self.buffers.len();
        self.positions.insert(buffer.clone(), position);
        let has_escaped = origin == Origin::Outside;
        self.buffers.push(KnownBuffer { name: name.into(), buffer, cell_type, origin, has_escaped });
        position
    }

    /// Watches a value that the function is given.
    pub fn add_input(&mut self, name: &str, datum: &Datum, ty: &Type, origin: Origin) {
        if let Some((buffer, _)) = view_of(datum, Some(ty)) {
            self.add_buffer(name, buffer, ty.cell_type(), origin);
        } else if matches!(datum, Datum::Object(_)) && origin != Origin::ConstantGlobal {
            self.objects.push((name.into(), datum.clone()));
        }
    }

    pub fn name_of(&self, buffer: &Buffer) -> Option<&str> {
        self.positions.get(buffer).map(|&position| &*self.buffers[position].name)
    }

    /// Shows the outside a value at `place`. Gives it with each object replaced by a [`Shown`].
    pub fn show(
        &mut self,
        place: &dyn fmt::Display,
        datum: &Datum,
        ty: Option<&Type>,
        budget: &Budget,
    ) -> Result<Datum, Stuck> {
        if let Datum::Lanes(lanes) = datum
            && lanes.values().iter().any(|lane| matches!(lane, Datum::Object(_)))
        {
            let mut shown = Vec::new();
            for (index, lane) in lanes.values().iter().enumerate() {
                shown.push(self.show(&format!("lane {index} of {place}"), lane, ty.map(Type::element), budget)?);
            }
            return Ok(Datum::from_lanes(lanes.shape().to_vec(), shown));
        }
        if !matches!(datum, Datum::Object(_)) {
            return Ok(datum.clone());
        }
        let shown = match view_of(datum, ty) {
            // A dangling view is of as much use as poison.
            Some((buffer, _)) if buffer.is_freed() => return Ok(Datum::Poison),
            Some((buffer, layout)) => {
                let position =
                    self.add_buffer(&place.to_string(), buffer, ty.and_then(|ty| ty.cell_type()), Origin::Local);
                let known = &mut self.buffers[position];
                let reveals_buffer = !known.has_escaped;
                known.has_escaped = true;
                Shown { text: format!("the buffer of {} with {layout}", known.name), reveals_buffer }
            }
            None => {
                budget.spend(self.objects.len() as u64)?;
                // A copy is equal to its original unless identity matters to its type.
                let text = match self.objects.iter().find(|(_, input)| input == datum) {
                    Some((name, _)) => format!("{datum} ({name})"),
                    None => datum.to_string(),
                };
                Shown { text, reveals_buffer: false }
            }
        };
        budget.spend(STATEMENT + shown.text.len() as u64)?;
        Ok(Object::new(shown).into())
    }

    /// All that the outside can read. When the function returns, later calls can read the private globals too.
    pub fn snapshot(&mut self, is_return: bool, budget: &Budget) -> Result<BTreeMap<String, Snapshot>, Stuck> {
        let mut all = BTreeMap::new();
        // A buffer may hold others, which then join the list.
        let mut position = 0;
        while let Some(known) = self.buffers.get(position) {
            position += 1;
            budget.spend(STATEMENT)?;
            let is_readable = known.has_escaped || (is_return && known.origin == Origin::PrivateGlobal);
            if !is_readable {
                continue;
            }
            let name = known.name.clone();
            let cell_type = known.cell_type.clone();
            let mut snapshot = Snapshot {
                length: known.buffer.length(),
                cells: known.buffer.cells(),
                is_local: known.origin == Origin::Local,
            };
            if let Some(cells) = &mut snapshot.cells {
                self.show_cells(&name, cells, cell_type.as_ref(), budget)?;
            }
            all.insert(name, snapshot);
        }
        for (name, object) in &self.objects {
            let text = object.to_string();
            budget.spend(STATEMENT + text.len() as u64)?;
            let shown = Object::new(Shown { text, reveals_buffer: false });
            all.insert(
                name.clone(),
                Snapshot { length: 1, cells: Buffer::filled(1, shown.into()).cells(), is_local: false },
            );
        }
        Ok(all)
    }

    fn show_cells(&mut self, name: &str, cells: &mut Cells, ty: Option<&Type>, budget: &Budget) -> Result<(), Stuck> {
        budget.spend(KEPT_CELL * (cells.pattern.len() + cells.written.len()) as u64)?;
        let mut objects: Vec<(u64, &mut Datum)> = (0..).zip(&mut cells.pattern).collect();
        objects.extend(cells.written.iter_mut().map(|(&index, cell)| (index, cell)));
        objects.retain(|(_, cell)| matches!(cell, Datum::Object(_) | Datum::Lanes(_)));
        // The order of the writes must not decide the names.
        objects.sort_by_key(|&(index, _)| index);
        for (index, cell) in objects {
            *cell = self.show(&format_args!("cell {index} of {name}"), cell, ty, budget)?;
        }
        Ok(())
    }
}
