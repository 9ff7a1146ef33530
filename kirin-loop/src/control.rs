//! Loops.

use kirin_core::prelude::*;
use kirin_core::traits::SingleBlock;

use crate::types::Immutable;
use crate::{Data, DataError, LoopType};

/// Runs its body for each item of an array. It fails on anything else.
#[derive(Statement, Clone, Debug)]
#[non_exhaustive]
#[statement(format = "$axis $source : type($source) $body attr-dict")]
#[statement(traits(traits::Loop, SingleBlock), implements(Control))]
pub struct For {
    /// The array.
    #[operand(Immutable)]
    pub source: Value,
    /// The name of the axis.
    #[attribute]
    pub axis: Text,
    /// It takes the item and its position.
    #[region(takes(LoopType::Any, LoopType::Integer), yields())]
    pub body: Region,
}

impl For {
    pub(crate) fn argument_types() -> [Type; 2] {
        [LoopType::Any.into(), LoopType::Integer.into()]
    }
}

impl Control for For {
    fn step(&self, frame: &mut dyn ControlFrame<'_>) -> Result<Flow, Fault> {
        let ir = frame.stmt().ir();
        let raise = |error: DataError| Fault::raised(error.to_string());
        let mut arguments = ir.entry_block(self.body).into_iter().flat_map(|block| ir.arguments(block));
        let (Some(element), Some(index)) = (arguments.next(), arguments.next()) else {
            return Err(Fault::unsupported("its body takes no item"));
        };
        // The body's index argument is the induction variable: it still holds the position of the last iteration.
        let position = match frame.yielded() {
            Some(_) => frame.decide::<Data>(index)?.as_integer().map_err(raise)? as usize + 1,
            None => 0,
        };
        let source: Data = frame.decide(self.source)?;
        let Some(item) = source.as_array().map_err(raise)?.get(position) else { return Ok(Flow::Next) };
        frame.set_datum(element, item.clone().into());
        frame.set_datum(index, Data::from(position).into());
        Ok(Flow::Enter(self.body))
    }
}

/// Ends the body of a [`For`].
#[derive(Statement, Clone, Debug)]
#[non_exhaustive]
#[statement(pure, terminator, format = "attr-dict", traits(traits::Yield), parents(For))]
pub struct Yield {}
