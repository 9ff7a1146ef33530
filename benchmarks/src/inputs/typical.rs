//! Ordinary MLIR programs, in four shapes.

use std::io::{Result, Write};

use super::Generator;
use super::arithmetic::Writer;

pub const SHAPES: [(&str, Generator); 4] = [
    ("many functions", many_functions),
    ("control flow", control_flow),
    ("one function", one_function),
    ("branches and calls", super::branches::functions),
];

pub fn many_functions(out: &mut dyn Write, size: usize) -> Result<()> {
    let mut writer = Writer::new(out);
    while writer.count < size {
        let length = writer.rng.u8(20..180).into();
        writer.function(|writer, arguments| writer.straight_line(&arguments, length))?;
    }
    Ok(())
}

fn one_function(out: &mut dyn Write, size: usize) -> Result<()> {
    Writer::new(out).function(|writer, arguments| writer.straight_line(&arguments, size))
}

pub fn control_flow(out: &mut dyn Write, size: usize) -> Result<()> {
    let mut writer = Writer::new(out);
    while writer.count < size {
        writer.function(|writer, [mut x, a, b, c]| {
            for _ in 0..writer.rng.u8(2..8) {
                x = writer.straight_line(&[x, a, b, c], 8)?;
                x = match writer.rng.u8(..3) {
                    0 => conditional(writer, [x, a, b])?,
                    1 => counted_loop(writer, [x, b, c])?,
                    _ => diamond(writer, [x, c, a])?,
                };
            }
            Ok(x)
        })?;
    }
    Ok(())
}

fn conditional(writer: &mut Writer<'_>, inputs: [usize; 3]) -> Result<usize> {
    let condition = writer.compare(inputs[0], inputs[1])?;
    let result = writer.define(format_args!("scf.if %v{condition} -> (i32) {{"))?;
    for end in ["} else {", "}"] {
        let value = writer.straight_line(&inputs, 6)?;
        writeln!(writer.out, "  scf.yield %v{value} : i32\n  {end}")?;
    }
    Ok(result)
}

fn counted_loop(writer: &mut Writer<'_>, [first, bound, other]: [usize; 3]) -> Result<usize> {
    let zero = writer.constant(0)?;
    let one = writer.constant(1)?;
    let index = writer.fresh();
    let carried = writer.fresh();
    let range = format!("%v{index} = %v{zero} to %v{bound} step %v{one}");
    let result = writer.define(format_args!("scf.for {range} iter_args(%v{carried} = %v{first}) -> (i32) : i32 {{"))?;
    let value = writer.straight_line(&[carried, index, other], 10)?;
    writeln!(writer.out, "  scf.yield %v{value} : i32\n  }}").map(|()| result)
}

/// Two blocks of `cf` that part and meet again.
pub fn diamond(writer: &mut Writer<'_>, inputs: [usize; 3]) -> Result<usize> {
    let condition = writer.compare(inputs[0], inputs[1])?;
    let result = writer.fresh();
    writeln!(writer.out, "  cf.cond_br %v{condition}, ^left{result}, ^right{result}")?;
    for side in ["left", "right"] {
        writeln!(writer.out, "^{side}{result}:")?;
        let value = writer.straight_line(&inputs, 3)?;
        writeln!(writer.out, "  cf.br ^join{result}(%v{value} : i32)")?;
    }
    writeln!(writer.out, "^join{result}(%v{result}: i32):").map(|()| result)
}
