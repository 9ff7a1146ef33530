//! Arrays that are being filled, and accumulators. These statements are not pure, so no pass merges or moves them.

use kirin_core::prelude::*;

use crate::cell::Cell;
use crate::types::Immutable;
use crate::{Data, Kernel, LoopType};

/// A new, empty array.
#[derive(Statement, Clone, Debug)]
#[non_exhaustive]
#[statement(format = "attr-dict", meaning = || Cell::new(Some(Data::array(Vec::new()))))]
pub struct ArrayInit {
    /// The array.
    #[result(= LoopType::Array)]
    pub result: Value,
}

/// Adds an item at the end of an array.
#[derive(Statement, Clone, Debug)]
#[non_exhaustive]
#[statement(format = "$array, $value attr-dict : type($value)")]
#[statement(meaning = |array: Cell, value: Data| array.update(|items| items.unwrap_or(Data::NULL).pushed(value)))]
pub struct ArrayPush {
    /// The array.
    #[operand(= LoopType::Array)]
    pub array: Value,
    /// The item.
    #[operand(Immutable)]
    pub value: Value,
}

/// What an array holds now, as an immutable value. Nothing is copied unless the array grows afterwards.
#[derive(Statement, Clone, Debug)]
#[non_exhaustive]
#[statement(format = "$array attr-dict", meaning = Cell::load)]
pub struct ArrayLoad {
    /// The array.
    #[operand(= LoopType::Array)]
    pub array: Value,
    /// Its items.
    #[result(= LoopType::Any)]
    pub result: Value,
}

/// A new accumulator.
#[derive(Statement, Clone, Debug)]
#[non_exhaustive]
#[statement(format = "$kernel attr-dict", check_type = |this, _| this.kernel.check_reducer())]
#[statement(meaning = |this: &Self| Cell::new((!this.nil_init).then(|| this.init.clone())))]
pub struct AccInit {
    /// The reducer.
    #[attribute]
    pub kernel: Kernel,
    /// What it starts from.
    #[attribute]
    pub init: Data,
    /// Whether it starts from its first element instead, and gives `null` on none.
    #[attribute(unit)]
    pub nil_init: bool,
    /// The accumulator.
    #[result(= LoopType::Accumulator)]
    pub result: Value,
}

/// Folds an element into an accumulator.
#[derive(Statement, Clone, Debug)]
#[non_exhaustive]
#[statement(format = "$kernel $acc, $value attr-dict : type($value)", check_type = |this, _| this.kernel.check_reducer())]
#[statement(meaning = |this: &Self, acc: Cell, value: Data| {
    acc.update(|total| this.kernel.step(total.filter(|total| !(this.nil_init && total.is_null())), value));
})]
pub struct AccStep {
    /// The accumulator.
    #[operand(= LoopType::Accumulator)]
    pub acc: Value,
    /// The element.
    #[operand(Immutable)]
    pub value: Value,
    /// The reducer.
    #[attribute]
    pub kernel: Kernel,
    /// Whether an accumulator that holds `null` starts from this element.
    #[attribute(unit)]
    pub nil_init: bool,
}

/// What an accumulator holds now.
#[derive(Statement, Clone, Debug)]
#[non_exhaustive]
#[statement(format = "$acc attr-dict", meaning = Cell::load)]
pub struct AccLoad {
    /// The accumulator.
    #[operand(= LoopType::Accumulator)]
    pub acc: Value,
    /// Its value.
    #[result(= LoopType::Any)]
    pub result: Value,
}
