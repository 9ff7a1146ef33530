"""Which changes to a listing keep the promise, and which break it."""

import unittest

from check_released import losses

RELEASED = """\
k::Open
    #[non_exhaustive]pub enum Open { A(Map<K, V>), B, }
k::Closed
    pub enum Closed { C, D, }
k::Point
    pub struct Point { pub x: fn() -> u8, }
    pub fn norm(self) -> u8
k::Growing
    #[non_exhaustive]pub struct Growing { pub z: i8, }
k::Hidden
    pub struct Hidden { /* private fields */ }
k::Shape
    pub trait Shape { // Required method fn area() -> [u8; 2]; // Provided method fn name() { ... } }
Options:
      --emit <FORM>  What to write [possible values: mlir, dot]
      --cse          Merge
"""

KEPT = [
    ("B, }", "B, E { y: u8 }, }"),
    ("B, }", '#[deprecated(note = "use [A], not B")] B, }'),
    ("pub enum Closed", "#[deprecated]pub enum Closed"),
    ("pub fn norm", '#[deprecated(since = "0.2.0")] pub fn norm'),
    ("{ /* private", "{ pub y: u8, /* private"),
    ("z: i8, }", "z: i8, /* private fields */ }"),
    ("method fn name() { ... }", "methods fn more() { ... } fn name() { ... }"),
    ("Shape { //", "Shape { const SIDES: u8 = 3; //"),
    ("[u8; 2];", "[u8; 2] { ... }"),
    ("--cse  ", "--dce  Remove\n      --cse      "),
    ("--cse          Merge", "--cse\n          Merge"),
    ("mlir, dot", "mlir, julia, dot"),
]

BROKEN = [
    (" B, }", " }"),
    ("Map<K, V>", "Map<V, K>"),
    ("D, }", "D, E, }"),
    ("pub enum Closed", "#[non_exhaustive]pub enum Closed"),
    ("-> u8, }", "-> u8, pub y: u8, }"),
    ("-> u8, }", "-> u8, /* private fields */ }"),
    ("norm(self)", "norm(&self)"),
    ("    pub fn norm", "k::Other\n    pub fn norm"),
    ("k::Hidden", "k::inner::Hidden"),
    (" fn name() { ... }", ""),
    ("fn name() { ... }", "fn name();"),
    ("fn area", "fn more(); fn area"),
    ("trait Shape", "trait Shape: Send"),
    ("--cse ", "--merge "),
    ("mlir, dot", "mlir"),
]


class Changes(unittest.TestCase):
    def test_each_change_is_judged(self) -> None:
        for changes, expected in (KEPT, 0), (BROKEN, 1):
            for old, new in changes:
                with self.subTest(old=old, new=new):
                    self.assertIn(old, RELEASED)
                    self.assertEqual(len(list(losses(RELEASED, RELEASED.replace(old, new)))), expected)
