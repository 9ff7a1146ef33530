//! Functions as a C front end leaves them: small blocks, loops of branches, and unknown statements for memory and calls.

use std::io::{Result, Write};

use super::arithmetic::Writer;

pub fn functions(out: &mut dyn Write, size: usize) -> Result<()> {
    let mut writer = Writer::new(out);
    while writer.count < size {
        writer.function(|writer, [mut x, address, bound, other]| {
            for _ in 0..writer.rng.u8(2..10) {
                x = match writer.rng.u8(..4) {
                    0 => counted_loop(writer, x, address, bound)?,
                    1 => guarded_store(writer, x, address, other)?,
                    2 => short_circuit(writer, x, address, bound)?,
                    _ => writer.define(format_args!(r#""c.call"(%v{x}, %v{other}) : (i32, i32) -> i32"#))?,
                };
            }
            Ok(x)
        })?;
    }
    Ok(())
}

fn load(writer: &mut Writer<'_>, base: usize, offset: usize) -> Result<usize> {
    let address = writer.define(format_args!(r#""c.address"(%v{base}, %v{offset}) : (i32, i32) -> i32"#))?;
    writer.define(format_args!(r#""c.load"(%v{address}) : (i32) -> i32"#))
}

/// `for (i = 0; i < bound; i++) x = f(x, address[i]);`
fn counted_loop(writer: &mut Writer<'_>, x: usize, address: usize, bound: usize) -> Result<usize> {
    let zero = writer.constant(0)?;
    let index = writer.fresh();
    let carried = writer.fresh();
    writeln!(writer.out, "  cf.br ^head{index}(%v{zero}, %v{x} : i32, i32)")?;
    writeln!(writer.out, "^head{index}(%v{index}: i32, %v{carried}: i32):")?;
    let goes_on = writer.define(format_args!("arith.cmpi slt, %v{index}, %v{bound} : i32"))?;
    writeln!(writer.out, "  cf.cond_br %v{goes_on}, ^body{index}, ^end{index}\n^body{index}:")?;
    let element = load(writer, address, index)?;
    let next_value = writer.straight_line(&[carried, element, index], 3)?;
    writeln!(writer.out, "  cf.br ^step{index}\n^step{index}:")?;
    let one = writer.constant(1)?;
    let next_index = writer.define(format_args!("arith.addi %v{index}, %v{one} overflow<nsw> : i32"))?;
    writeln!(writer.out, "  cf.br ^head{index}(%v{next_index}, %v{next_value} : i32, i32)\n^end{index}:")?;
    Ok(carried)
}

/// `if (address[x] < other) *address = f(x, other);`
fn guarded_store(writer: &mut Writer<'_>, x: usize, address: usize, other: usize) -> Result<usize> {
    let element = load(writer, address, x)?;
    let condition = writer.compare(element, other)?;
    writeln!(writer.out, "  cf.cond_br %v{condition}, ^then{condition}, ^end{condition}\n^then{condition}:")?;
    let stored = writer.straight_line(&[x, element, other], 2)?;
    writeln!(writer.out, r#"  "c.store"(%v{stored}, %v{address}) : (i32, i32) -> ()"#)?;
    writeln!(writer.out, "  cf.br ^end{condition}\n^end{condition}:")?;
    Ok(element)
}

/// `x < bound && address[x] < bound`, as a number.
fn short_circuit(writer: &mut Writer<'_>, x: usize, address: usize, bound: usize) -> Result<usize> {
    let first = writer.compare(x, bound)?;
    let no = writer.define("arith.constant false")?;
    writeln!(writer.out, "  cf.cond_br %v{first}, ^second{first}, ^end{first}(%v{no} : i1)\n^second{first}:")?;
    let element = load(writer, address, x)?;
    let second = writer.compare(element, bound)?;
    let both = writer.fresh();
    writeln!(writer.out, "  cf.br ^end{first}(%v{second} : i1)\n^end{first}(%v{both}: i1):")?;
    let number = writer.define(format_args!("arith.extui %v{both} : i1 to i32"))?;
    writer.binary("addi", x, number)
}
