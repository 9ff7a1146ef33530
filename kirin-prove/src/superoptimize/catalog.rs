//! The operations of a group, and those that may replace a slice.

use std::sync::Arc;

use kirin_core::__engine::{
    Arity, Attributes, GroupInternals, IrInternals, Presence, StatementInfo, StmtRefInternals, ValueInternals,
};
use kirin_core::builtin::UnrealizedConversionCast;
use kirin_core::{Attr, Constant, Group, Int, Ir, Position, SIGNED, StmtRef, Type, UNSIGNED};
use kirin_fold::Optimizer;
use rustc_hash::FxHashMap;

use super::operation::{Operation, Signature, is_plain};
use super::slice::Slice;

/// Of a statement that is tried in an answer.
const MOST_OPERANDS: usize = 3;
const MOST_ATTRIBUTE_CHOICES: usize = 32;

/// With no cost model, a statement whose declared cost is above this is used only in place of one that is as slow.
const QUICK: u32 = 4;

/// An operation that an answer may use.
#[derive(Clone)]
pub struct Offer {
    pub operation: Arc<Operation>,
    pub cost: u64,
}

pub struct Catalog<'a> {
    group: Group,
    optimizer: &'a Optimizer,
    operations: FxHashMap<Signature, Option<Arc<Operation>>>,
    /// By dialect and types.
    offers: FxHashMap<(usize, Vec<Type>), Vec<Offer>>,
}

impl<'a> Catalog<'a> {
    pub fn new(group: &Group, optimizer: &'a Optimizer) -> Self {
        Self { group: group.clone(), optimizer, operations: FxHashMap::default(), offers: FxHashMap::default() }
    }

    /// What the user's model says; or else 1, so that only an answer of fewer statements counts as cheaper.
    pub fn cost(&self, stmt: StmtRef<'_>) -> u64 {
        if self.optimizer.has_cost_model() {
            self.optimizer.cost_of(stmt).min(u128::from(u64::MAX >> 8)) as u64
        } else {
            1
        }
    }

    pub fn operation(&mut self, signature: Signature) -> Option<Arc<Operation>> {
        self.operations
            .entry(signature)
            .or_insert_with_key(|signature| Operation::new(signature.clone()).map(Arc::new))
            .clone()
    }

    /// What `stmt` computes, if it is an operation. An attribute that it does not declare may mean anything, so it then
    /// is none.
    pub fn operation_of(&mut self, stmt: StmtRef<'_>) -> Option<Arc<Operation>> {
        if !is_plain(stmt.info())
            || !stmt.extra_attributes().is_empty()
            || stmt.is_pinned_by_unknown()
            || stmt.has_unknown_properties()
        {
            return None;
        }
        let types = stmt.operands().chain(stmt.results()).map(|value| stmt.ir().ty(value).clone()).collect();
        self.operation(Signature { info: stmt.info(), attributes: stmt.attributes().clone(), types })
    }

    /// A cost model is asked about statements, so this builds one.
    fn offer(&self, operation: Arc<Operation>) -> Option<Offer> {
        if !self.optimizer.has_cost_model() {
            return Some(Offer { operation, cost: 1 });
        }
        let mut ir = Ir::new(&self.group);
        let end = Position::End(ir.body_block()?);
        let source = UnrealizedConversionCast::new([] as [kirin_core::Value; 0], operation.operands().to_vec());
        let operands = ir.build(end, source).ok()?.outputs;
        let anchor = ir.insert(end, UnrealizedConversionCast::new(operands.clone(), [Type::I1])).ok()?;
        let ids = Vec::from_iter(operands.iter().map(|operand| operand.raw()));
        let kind = self.group.kind_of(operation.info())?;
        let stmt = ir.insert_checked(
            anchor,
            kind,
            operation.signature.attributes.clone(),
            &ids,
            std::slice::from_ref(operation.result()),
        );
        Some(Offer { cost: self.cost(ir.stmt(stmt)), operation })
    }

    /// The slice's own operations and all others of its dialects on its types, the cheapest first.
    pub fn offers_for(&mut self, slice: &Slice) -> Vec<Offer> {
        let mut offers = Vec::new();
        let mut dialects = Vec::new();
        let mut slowest = QUICK;
        for own in slice.operations() {
            slowest = slowest.max(own.info().cost);
            dialects.extend(self.group.kind_of(own.info()).map(|kind| self.group.kind(kind).dialect));
            if own.operands().len() <= MOST_OPERANDS {
                offers.extend(self.operation(own.signature.without_flags()).and_then(|plain| self.offer(plain)));
            }
        }
        for signature in with_merged_numbers(slice) {
            offers.extend(self.operation(signature).and_then(|merged| self.offer(merged)));
        }
        dialects.sort_unstable();
        dialects.dedup();
        for dialect in dialects {
            let types = slice.types();
            let key = (dialect, types.clone());
            if !self.offers.contains_key(&key) {
                let all = self.all_of(dialect, &types);
                self.offers.insert(key.clone(), all);
            }
            offers.extend(self.offers[&key].iter().cloned());
        }
        let mut seen = rustc_hash::FxHashSet::default();
        offers.retain(|offer| seen.insert(Arc::as_ptr(&offer.operation)));
        offers.retain(|offer| self.optimizer.has_cost_model() || offer.operation.info().cost <= slowest);
        offers.sort_by_key(|offer| (offer.cost, offer.operation.info().cost, offer.operation.operands().len()));
        offers
    }

    fn all_of(&mut self, dialect: usize, types: &[Type]) -> Vec<Offer> {
        let group = self.group.clone();
        let mut offers = Vec::new();
        for kind in group.kinds() {
            let info = kind.info;
            if kind.dialect != dialect || !is_plain(info) {
                continue;
            }
            let Some(count) = operand_count(info) else { continue };
            let choices = attribute_choices(info);
            for types in type_lists(types, count as u32 + 1) {
                for attributes in &choices {
                    let signature = Signature { info, attributes: attributes.clone(), types: types.clone() };
                    // Most are not valid, and those are not worth remembering.
                    let Some(valid) = Operation::new(signature) else { continue };
                    let shared =
                        self.operations.entry(valid.signature.clone()).or_insert_with(|| Some(Arc::new(valid))).clone();
                    offers.extend(shared.and_then(|operation| self.offer(operation)));
                }
            }
        }
        offers
    }
}

/// Each list of `length` of these types. The first place changes fastest.
fn type_lists(types: &[Type], length: u32) -> impl Iterator<Item = Vec<Type>> {
    let base = types.len();
    (0..base.pow(length))
        .map(move |number| (0..length).map(|place| types[number / base.pow(place) % base].clone()).collect())
}

/// A variadic field gets two operands, and an optional one none.
fn operand_count(info: &StatementInfo) -> Option<usize> {
    let of_field = |arity| match arity {
        Arity::One => 1,
        Arity::Optional => 0,
        Arity::Variadic => 2,
    };
    let count: usize = info.operands.iter().map(|field| of_field(field.arity)).sum();
    (1..=MOST_OPERANDS).contains(&count).then_some(count)
}

fn number_of(attribute: &Attr) -> Option<(&Type, Int)> {
    let Attr::Constant(constant) = attribute else { return None };
    Some((constant.ty(), constant.splat()?))
}

/// The slice's operations, with the sum or the difference of two of the numbers that one attribute has in it. So two
/// shifts by fixed amounts can become one.
fn with_merged_numbers(slice: &Slice) -> Vec<Signature> {
    let mut signatures = Vec::new();
    for own in slice.operations().filter(|own| own.operands().len() <= MOST_OPERANDS) {
        for other in slice.operations().filter(|other| other.info().is(own.info())) {
            for index in 0..own.info().attributes.len() {
                let [first, second] =
                    [own, other].map(|it| it.signature.attributes.declared(index).and_then(number_of));
                let (Some((ty, a)), Some((other_ty, b))) = (first, second) else { continue };
                // A derived enum is held as a number too.
                if ty != other_ty || own.info().attributes[index].samples_are_all {
                    continue;
                }
                for number in [a.checked_add(&b, SIGNED), a.checked_sub(&b, UNSIGNED)].into_iter().flatten() {
                    let mut signature = own.signature.without_flags();
                    signature.attributes.set_declared(index, Some(Attr::Constant(Constant::new(ty.clone(), number))));
                    signatures.push(signature);
                }
            }
        }
    }
    signatures
}

/// Each way to give the attributes that are required, if all their values can be listed.
fn attribute_choices(info: &StatementInfo) -> Vec<Attributes> {
    let mut choices = vec![Attributes::default()];
    for (index, field) in info.attributes.iter().enumerate() {
        if !matches!(field.presence, Presence::Required) {
            continue;
        }
        let samples = if field.samples_are_all { (field.samples)() } else { Vec::new() };
        let mut longer = Vec::new();
        for attributes in &choices {
            for sample in &samples {
                let mut attributes = attributes.clone();
                attributes.set_declared(index, Some(sample.clone()));
                longer.push(attributes);
            }
        }
        longer.truncate(MOST_ATTRIBUTE_CHOICES);
        choices = longer;
    }
    choices
}
