//! Functions of the `ring` dialect, in which every rule of the `folders` section both fires and misses.

use std::io::{Result, Write};

use super::arithmetic::Writer;

pub fn functions(out: &mut dyn Write, size: usize) -> Result<()> {
    let mut writer = Writer::new(out);
    while writer.count < size {
        writer.function(|writer, [first, others @ ..]| {
            let zero = writer.constant(0)?;
            (0..50).try_fold(first, |x, _| {
                let y = writer.pick(&others);
                let kind = writer.rng.u8(..7);
                let mut ring = |name, x, y| writer.define(format_args!("ring.{name} %v{x}, %v{y} : i32"));
                // No rule sees through a product, so the result does not depend on the order of firings.
                let x = ring("mul", x, y)?;
                match kind {
                    0 => ring("add", x, zero),
                    1 => ring("sub", x, zero),
                    2 => ring("sub", x, y).and_then(|difference| ring("add", y, difference)),
                    3 => ring("add", x, y).and_then(|sum| ring("sub", sum, y)),
                    4 => ring("sub", y, x).and_then(|difference| ring("sub", y, difference)),
                    5 => ring("add", x, y).and_then(|sum| ring("add", sum, x)),
                    _ => ring("sub", x, y).and_then(|difference| ring("sub", difference, y)),
                }
            })
        })?;
    }
    Ok(())
}
