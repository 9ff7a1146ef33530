//! Reads Kumi's listings, through the [`Builder`].

mod instruction;
mod line;

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use instruction::Instruction;
use kirin_core::{Error, Group, Ir, Location, Result, Source, Value};
use line::Line;

use crate::{Builder, Data, Policy};

/// Reads a LoopIR listing. A function's result is what its last instruction other than `loop_end` defines or updates.
pub fn read(group: &Group, source: &Arc<Source>) -> Result<Ir> {
    let mut lines = lines(source).filter(|line| !line.is_over()).peekable();
    let mut ir = Ir::new(group);
    let mut names = HashSet::new();
    while let Some(mut header) = lines.next() {
        let start = header.location();
        header.expect("function ")?;
        let name = match header.word()?.strip_suffix(':') {
            Some(name) if header.is_over() => name,
            _ => return Err(header.error("expected `:` and the end of the line")),
        };
        if !names.insert(name) {
            return Err(Error::new(format!("the function `{name}` is defined twice")).at(start));
        }
        let builder = Builder::new(&mut ir, name).map_err(|error| error.at(start.clone()))?;
        let mut function = Function { builder, values: HashMap::new(), last: None };
        while let Some(mut line) = lines.next_if(|line| !line.peek("function ")) {
            function.add(Instruction::parse(&mut line)?)?;
        }
        let (result, location) =
            function.last.ok_or_else(|| Error::new(format!("`{name}` has no instructions")).at(start))?;
        function.builder.set_location(location);
        function.builder.finish(result)?;
    }
    ir.verify_type()?;
    Ok(ir)
}

/// The lines of `source`, without the space at their ends.
fn lines(source: &Arc<Source>) -> impl Iterator<Item = Line<'_>> {
    let mut next_start = 0;
    source.text().split_inclusive(['\n', '\r']).map(move |text| {
        let rest = text.trim_end();
        let end = next_start + rest.len();
        next_start += text.len();
        Line { source, rest, end }
    })
}

/// The function that is being read.
struct Function<'a> {
    builder: Builder<'a>,
    values: HashMap<String, Value>,
    /// Its result if it ends here, and the instruction that defined or updated that.
    last: Option<(Value, Location)>,
}

impl Function<'_> {
    fn add(&mut self, mut instruction: Instruction<'_>) -> Result<()> {
        let operand = |(name, location): &(&str, Location)| {
            self.values
                .get(*name)
                .copied()
                .ok_or_else(|| Error::new(format!("`{name}` is not defined")).at(location.clone()))
        };
        let operands = instruction.operands.iter().map(operand).collect::<Result<Vec<_>>>()?;
        self.builder.set_location(instruction.location.clone());
        let result = self.build(&mut instruction, &operands)?;
        if let Some((key, _)) = instruction.attributes.first() {
            return Err(instruction.error(format!("has no use for this `{key}`")));
        }
        match (instruction.result, result) {
            (Some(name), Some(value)) => self.define(name.into(), value, &instruction)?,
            (Some(_), None) => return Err(instruction.error("has no result")),
            (None, _) => {}
        }
        // An instruction without a result updates its first operand.
        if let Some(value) = result.or(operands.first().copied()) {
            self.last = Some((value, instruction.location));
        }
        Ok(())
    }

    fn define(&mut self, name: String, value: Value, by: &Instruction<'_>) -> Result<()> {
        if self.values.insert(name.clone(), value).is_some() {
            return Err(by.error(format!("defines `{name}` a second time")));
        }
        Ok(())
    }

    fn build(&mut self, line: &mut Instruction<'_>, operands: &[Value]) -> Result<Option<Value>> {
        let builder = &mut self.builder;
        let hints = std::mem::take(&mut line.hints);
        let result = match (line.name, operands) {
            ("constant", []) => builder.constant(line.require("value", "a value", |value| Some(value.clone()))?, hints),
            ("load_input", []) => builder.load_input(&line.name("key")?, hints),
            ("load_field", &[object]) => builder.load_field(object, &line.name("field")?, hints),
            ("kernel_call", _) => builder.kernel_call(&line.name("fn")?, operands, hints),
            ("select", &[condition, on_true, on_false]) => builder.select(condition, on_true, on_false, hints),
            ("make_object", _) => {
                let keys = line.require("keys", "an array", |keys| keys.as_array().ok().map(<[_]>::to_vec))?;
                let keys: Option<Vec<&str>> = keys.iter().map(|key| key.as_str().ok()).collect();
                builder.make_object(operands, &keys.ok_or_else(|| line.error("needs names as its `keys`"))?, hints)
            }
            ("ref", &[value]) => builder.r#ref(value, hints),
            ("loop_start", &[source]) => {
                let (element, index) = builder.loop_start(source, &line.name("axis")?, hints)?;
                self.define(line.name("index")?, index, line)?;
                Ok(element)
            }
            ("loop_end", []) => {
                builder.loop_end(&line.name("axis")?, hints)?;
                return Ok(None);
            }
            ("array_init", []) => builder.array_init(hints),
            ("array_push", &[array, value]) => {
                builder.array_push(array, value, hints)?;
                return Ok(None);
            }
            ("array_len", &[array]) => builder.array_len(array, hints),
            ("index_read", &[array, index]) => builder.index_read(array, index, hints),
            ("shift_read", &[array, index, length]) => {
                let named = |name: &Data| match name.as_str() {
                    Ok("wrap") => Some(Policy::Wrap),
                    Ok("clamp") => Some(Policy::Clamp),
                    _ => None,
                };
                let policy = line.require("policy", "`wrap` or `clamp`", named)?;
                let fill = line.take("fill");
                builder.shift_read([array, index, length], line.offset()?, policy, fill.unwrap_or(Data::NULL), hints)
            }
            ("shift_in_bounds", &[index, length]) => builder.shift_in_bounds(index, length, line.offset()?, hints),
            ("acc_init", []) => {
                let name = line.name("fn")?;
                let identity = builder.kernel(&name)?.identity();
                let nil_init = line.nil_init()?;
                match line.take("init") {
                    Some(init) => builder.acc_init(&name, init, nil_init, hints),
                    None => builder.acc_init(&name, identity.clone(), nil_init || identity.is_null(), hints),
                }
            }
            ("acc_step", &[acc, value]) => {
                builder.acc_step(acc, value, &line.name("fn")?, line.nil_init()?, hints)?;
                return Ok(None);
            }
            ("acc_load", &[acc]) => builder.acc_load(acc, hints),
            _ => Err(line.error(format!("is not an instruction with that many operands ({})", operands.len()))),
        };
        result.map(Some)
    }
}
