//! MLIR programs that grow in one direction, to expose work that is worse than linear.

use std::io::{Result, Write};

use super::arithmetic::Writer;
use super::{Generator, typical};

/// Each with its smaller size.
pub const SHAPES: [(&str, Generator, usize); 8] = [
    ("many functions", typical::many_functions, 20_000),
    ("one long chain", chain, 20_000),
    ("uses of one value", many_uses, 100_000),
    ("many blocks", many_blocks, 20_000),
    ("distinct constants", many_constants, 20_000),
    ("wide switch", wide_switch, 20_000),
    ("stores to one buffer", one_buffer, 20_000),
    ("many buffers", many_buffers, 20_000),
];

fn chain(out: &mut dyn Write, size: usize) -> Result<()> {
    Writer::new(out).function(|writer, [first, others @ ..]| {
        (0..size).try_fold(first, |last, _| {
            let operator = writer.pick(&["addi", "muli", "xori", "subi"]);
            let other = writer.pick(&others);
            writer.binary(operator, last, other)
        })
    })
}

fn many_uses(out: &mut dyn Write, size: usize) -> Result<()> {
    Writer::new(out).function(|writer, [first, x, ..]| {
        // It folds away, so every use has to move.
        let zero = writer.constant(0)?;
        let shared = writer.binary("addi", x, zero)?;
        (0..size).try_fold(first, |last, index| writer.binary(["muli", "xori"][index % 2], last, shared))
    })
}

fn many_blocks(out: &mut dyn Write, size: usize) -> Result<()> {
    Writer::new(out).function(|writer, [mut last, a, b, _]| {
        while writer.count < size {
            last = typical::diamond(writer, [last, a, b])?;
        }
        Ok(last)
    })
}

fn many_constants(out: &mut dyn Write, size: usize) -> Result<()> {
    Writer::new(out).function(|writer, [first, ..]| {
        (0..size / 2).try_fold(first, |last, index| {
            // Odd factors lose no bits, and alternating operators keep neighbours from merging.
            let constant = writer.constant(2 * index + 3)?;
            writer.binary(["muli", "xori"][index % 2], last, constant)
        })
    })
}

fn wide_switch(out: &mut dyn Write, size: usize) -> Result<()> {
    Writer::new(out).function(|writer, [flag, x, ..]| {
        let cases = 0..size / 3;
        write!(writer.out, "  cf.switch %v{flag} : i32, [\n    default: ^join(%v{x} : i32)")?;
        for case in cases.clone() {
            write!(writer.out, ",\n    {case}: ^case{case}")?;
        }
        writeln!(writer.out, "\n  ]")?;
        for case in cases {
            writeln!(writer.out, "^case{case}:")?;
            let factor = writer.constant(case + 2)?;
            let value = writer.binary("muli", x, factor)?;
            writeln!(writer.out, "  cf.br ^join(%v{value} : i32)")?;
        }
        let result = writer.fresh();
        writeln!(writer.out, "^join(%v{result}: i32):").map(|()| result)
    })
}

fn one_buffer(out: &mut dyn Write, size: usize) -> Result<()> {
    writeln!(out, "func.func @f(%m: memref<?xi32>, %x0: i32) -> i32 {{")?;
    for at in 0..size {
        writeln!(out, "  %i{at} = arith.constant {at} : index\n  memref.store %x{at}, %m[%i{at}] : memref<?xi32>")?;
        writeln!(out, "  %old{at} = memref.load %m[%i{}] : memref<?xi32>", at / 2)?;
        writeln!(out, "  %x{} = arith.muli %old{at}, %x{at} : i32", at + 1)?;
    }
    writeln!(out, "  return %x{size} : i32\n}}")
}

fn many_buffers(out: &mut dyn Write, size: usize) -> Result<()> {
    writeln!(out, "func.func @f(%i: index, %j: index, %x0: i32) -> i32 {{")?;
    for at in 0..size {
        writeln!(out, "  %m{at} = memref.alloc() : memref<4xi32>\n  memref.store %x{at}, %m{at}[%i] : memref<4xi32>")?;
        writeln!(out, "  %x{} = memref.load %m{at}[%{}] : memref<4xi32>", at + 1, ["i", "j"][at % 2])?;
    }
    writeln!(out, "  return %x{size} : i32\n}}")
}
