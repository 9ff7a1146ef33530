//! Random chains of views of one buffer, with a model that says which cells the last view shows.

use std::fmt::Write;

use fastrand::Rng;

/// The length of the buffer. Each cell holds its own address.
pub const CELLS: i64 = 360;

/// A number that the program computes, and whether the type says it.
#[derive(Clone, Copy)]
struct Entry {
    value: i64,
    is_static: bool,
}

impl Entry {
    fn known(value: i64) -> Self {
        Self { value, is_static: true }
    }

    fn times(self, other: Self) -> Self {
        let is_zero = |entry: Self| entry.is_static && entry.value == 0;
        let is_static = (self.is_static && other.is_static) || is_zero(self) || is_zero(other);
        Self { value: self.value * other.value, is_static }
    }

    fn plus(self, other: Self) -> Self {
        Self { value: self.value + other.value, is_static: self.is_static && other.is_static }
    }

    fn in_type(self) -> String {
        if self.is_static { self.value.to_string() } else { "?".into() }
    }
}

#[derive(Clone)]
struct View {
    offset: Entry,
    sizes: Vec<Entry>,
    strides: Vec<Entry>,
    /// Whether the type writes its strides out.
    has_layout: bool,
}

impl View {
    fn dense(sizes: Vec<Entry>) -> Self {
        let mut strides = vec![Entry::known(1); sizes.len()];
        for dim in (1..sizes.len()).rev() {
            strides[dim - 1] = strides[dim].times(sizes[dim]);
        }
        Self { offset: Entry::known(0), sizes, strides, has_layout: false }
    }

    fn ty(&self) -> String {
        let sizes: String = self.sizes.iter().map(|size| size.in_type() + "x").collect();
        if !self.has_layout {
            return format!("memref<{sizes}i32>");
        }
        let strides: Vec<String> = self.strides.iter().map(|stride| stride.in_type()).collect();
        format!("memref<{sizes}i32, strided<[{}], offset: {}>>", strides.join(", "), self.offset.in_type())
    }

    /// The indices of each cell, with its address.
    fn cells(&self) -> Vec<(Vec<i64>, i64)> {
        let mut cells = vec![(Vec::new(), self.offset.value)];
        for (size, stride) in self.sizes.iter().zip(&self.strides) {
            let mut longer = Vec::new();
            for (indices, address) in &cells {
                for index in 0..size.value {
                    longer.push(([&indices[..], &[index]].concat(), address + index * stride.value));
                }
            }
            cells = longer;
        }
        cells
    }
}

/// A function `@f(buffer, 0)` that gives the sizes of its last view, and then some of its cells.
pub struct Chain {
    /// The function.
    pub text: String,
    /// What it must give.
    pub results: Vec<i64>,
}

struct Generator {
    rng: Rng,
    body: String,
    names: usize,
    view: View,
    name: String,
    /// The groups of the last reshape, which the next is likely to undo.
    groups: Vec<Vec<usize>>,
}

/// The chain for `seed`.
pub fn chain(seed: u64) -> Chain {
    let view = View::dense(vec![Entry::known(CELLS)]);
    let mut generator = Generator {
        rng: Rng::with_seed(seed),
        body: String::new(),
        names: 0,
        view,
        name: "%buffer".into(),
        groups: Vec::new(),
    };
    generator.reinterpret();
    for _ in 0..generator.rng.usize(1..6) {
        match generator.rng.usize(..10) {
            0 | 1 => generator.cast(),
            2 | 3 => generator.subview(),
            4 => generator.transpose(),
            5 => generator.reinterpret(),
            6 => generator.collapse(),
            7 => generator.expand(),
            _ => {
                generator.collapse();
                generator.expand();
            }
        }
    }
    generator.finish()
}

impl Generator {
    fn emit(&mut self, statement: &str) -> String {
        self.names += 1;
        writeln!(self.body, "  %v{} = {statement}", self.names).unwrap();
        format!("%v{}", self.names)
    }

    fn step(&mut self, statement: &str, keyword: &str, view: View) {
        self.name = self.emit(&format!("{statement} : {} {keyword} {}", self.view.ty(), view.ty()));
        self.view = view;
    }

    fn entry(&mut self, value: i64) -> Entry {
        Entry { value, is_static: self.rng.bool() }
    }

    /// A dynamic entry is a constant, or a value that no pass can know.
    fn list(&mut self, entries: &[Entry]) -> String {
        let mut items = Vec::new();
        for entry in entries {
            let mut item = entry.value.to_string();
            if !entry.is_static {
                item = self.emit(&format!("arith.constant {item} : index"));
                if self.rng.bool() {
                    item = self.emit(&format!("arith.addi %zero, {item} : index"));
                }
            }
            items.push(item);
        }
        format!("[{}]", items.join(", "))
    }

    fn reinterpret(&mut self) {
        let mut sizes = Vec::new();
        for _ in 0..self.rng.usize(1..4) {
            let size = [1, 1, 2, 3, 4, 6][self.rng.usize(..6)];
            sizes.push(self.entry(size));
        }
        let mut view = View::dense(sizes);
        if self.rng.bool() {
            view.has_layout = true;
            let offset = self.rng.i64(0..4);
            view.offset = self.entry(offset);
            view.strides = view.strides.clone().into_iter().map(|stride| self.entry(stride.value)).collect();
        }
        let [offset, sizes, strides] = [&[view.offset][..], &view.sizes, &view.strides].map(|list| self.list(list));
        let statement =
            format!("memref.reinterpret_cast {} to offset: {offset}, sizes: {sizes}, strides: {strides}", self.name);
        self.step(&statement, "to", view);
    }

    fn cast(&mut self) {
        let sizes = self.view.sizes.clone().into_iter().map(|size| self.entry(size.value)).collect();
        let mut view = View::dense(sizes);
        if self.view.has_layout || self.rng.bool() {
            view.has_layout = true;
            view.offset = self.entry(self.view.offset.value);
            view.strides = self.view.strides.clone().into_iter().map(|stride| self.entry(stride.value)).collect();
        }
        self.step(&format!("memref.cast {}", self.name), "to", view);
    }

    fn subview(&mut self) {
        let old = self.view.clone();
        let mut view = View { offset: old.offset, sizes: Vec::new(), strides: Vec::new(), has_layout: true };
        let mut lists: [Vec<Entry>; 3] = Default::default();
        for (size, &stride) in old.sizes.iter().zip(&old.strides) {
            let is_whole = self.rng.bool();
            let start = if is_whole { 0 } else { self.rng.i64(0..size.value) };
            let step = if is_whole { 1 } else { self.rng.i64(1..3) };
            let most = (size.value - start - 1) / step + 1;
            let count = if is_whole { most } else { self.rng.i64(1..=most) };
            let [start, count, step] = [start, count, step].map(|value| self.entry(value));
            view.offset = view.offset.plus(start.times(stride));
            if !(count.is_static && count.value == 1 && self.rng.bool()) {
                view.sizes.push(count);
                view.strides.push(step.times(stride));
            }
            for (list, entry) in lists.iter_mut().zip([start, count, step]) {
                list.push(entry);
            }
        }
        let lists = lists.map(|list| self.list(&list)).join(" ");
        self.step(&format!("memref.subview {}{lists}", self.name), "to", view);
    }

    fn transpose(&mut self) {
        let mut order: Vec<usize> = (0..self.view.sizes.len()).collect();
        let dims = |order: &[usize]| order.iter().map(|dim| format!("d{dim}")).collect::<Vec<_>>().join(", ");
        let before = dims(&order);
        self.rng.shuffle(&mut order);
        let pick = |list: &[Entry]| order.iter().map(|&dim| list[dim]).collect();
        let view =
            View { sizes: pick(&self.view.sizes), strides: pick(&self.view.strides), has_layout: true, ..self.view };
        self.step(&format!("memref.transpose {} ({before}) -> ({})", self.name, dims(&order)), "to", view);
    }

    fn collapse(&mut self) {
        let old = self.view.clone();
        let mut view = View { sizes: Vec::new(), strides: Vec::new(), ..old };
        self.groups.clear();
        for (dim, (&size, &stride)) in old.sizes.iter().zip(&old.strides).enumerate() {
            let follows = dim > 0 && old.strides[dim - 1].value == stride.value * size.value;
            if follows && self.rng.usize(..4) > 0 {
                let last = self.groups.len() - 1;
                self.groups[last].push(dim);
                view.sizes[last] = view.sizes[last].times(size);
                if !(size.is_static && size.value == 1) {
                    view.strides[last] = Entry { is_static: stride.is_static && size.is_static, ..stride };
                }
            } else {
                self.groups.push(vec![dim]);
                view.sizes.push(size);
                view.strides.push(stride);
            }
        }
        let view = if old.has_layout { view } else { View::dense(view.sizes) };
        self.step(&format!("memref.collapse_shape {} {:?}", self.name, self.groups), "into", view);
    }

    fn expand(&mut self) {
        let old = self.view.clone();
        let mut view = View { sizes: Vec::new(), strides: Vec::new(), ..old };
        let mut groups: Vec<Vec<usize>> = Vec::new();
        for (dim, (&size, &stride)) in old.sizes.iter().zip(&old.strides).enumerate() {
            let count = self.groups.get(dim).map_or_else(|| self.rng.usize(1..3), Vec::len);
            let mut factors = Vec::new();
            let mut rest = size.value;
            for _ in 1..count {
                let factor =
                    self.rng.choice((1..=rest).filter(|factor| rest % factor == 0).collect::<Vec<_>>()).unwrap();
                factors.push(Entry { value: factor, is_static: size.is_static || self.rng.bool() });
                rest /= factor;
            }
            factors.insert(self.rng.usize(..count), Entry { value: rest, ..size });
            groups.push((view.sizes.len()..view.sizes.len() + count).collect());
            view.strides.extend(View::dense(factors.clone()).strides.into_iter().map(|inner| inner.times(stride)));
            view.sizes.extend(factors);
        }
        let view = if old.has_layout { view } else { View::dense(view.sizes) };
        let shape = self.list(&view.sizes);
        self.step(&format!("memref.expand_shape {} {groups:?} output_shape {shape}", self.name), "into", view);
        self.groups.clear();
    }

    fn finish(mut self) -> Chain {
        let view = self.view.clone();
        let mut names = Vec::new();
        let mut results = Vec::new();
        for (dim, size) in view.sizes.iter().enumerate() {
            let dim = self.emit(&format!("arith.constant {dim} : index"));
            names.push(self.emit(&format!("memref.dim {}, {dim} : {}", self.name, view.ty())));
            results.push(size.value);
        }
        for (indices, address) in self.rng.choose_multiple(view.cells(), 4) {
            let indices: Vec<Entry> = indices.into_iter().map(|value| Entry { value, is_static: false }).collect();
            let indices = self.list(&indices);
            let cell = self.emit(&format!("memref.load {}{indices} : {}", self.name, view.ty()));
            names.push(self.emit(&format!("arith.index_cast {cell} : i32 to index")));
            results.push(address);
        }
        let types = vec!["index"; names.len()].join(", ");
        let text = format!(
            "func.func @f(%buffer: memref<{CELLS}xi32>, %zero: index) -> ({types}) {{\n{}  return {} : {types}\n}}\n",
            self.body,
            names.join(", ")
        );
        Chain { text, results }
    }
}
