//! What a lowering rule needs of its conversion: the types that values get, and the values that stand for old ones.
//!
//! A value whose type changes becomes any number of *pieces*. Until both its definition and its uses are converted, a
//! cast stands between them (MLIR calls it a materialization), so the IR is well typed after every step.

use std::sync::Arc;

use kirin_core::builtin::UnrealizedConversionCast as Cast;
use kirin_core::{Block, Error, Ir, Position, Result, Stmt, Type, Value};
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

pub(crate) type TypeMapping = Arc<dyn Fn(&Type) -> Option<Vec<Type>> + Send + Sync>;

/// How often the mapping is applied to its own results.
const DEPTH: u32 = 32;

/// The state of one conversion of one IR.
pub(crate) struct Lowering {
    mapping: Option<TypeMapping>,
    types: FxHashMap<Type, Option<Arc<[Type]>>>,
    /// The results of the cast that stands right after a value's definition.
    bridges: FxHashMap<Value, Vec<Value>>,
    /// The blocks whose arguments have changed.
    pub converted_blocks: FxHashSet<Block>,
}

impl Lowering {
    pub fn new(mapping: Option<TypeMapping>) -> Self {
        Self {
            mapping,
            types: FxHashMap::default(),
            bridges: FxHashMap::default(),
            converted_blocks: FxHashSet::default(),
        }
    }

    pub fn changes_types(&self) -> bool {
        self.mapping.is_some()
    }

    /// What `ty` becomes, if it changes.
    pub fn changed(&mut self, ty: &Type) -> Result<Option<Arc<[Type]>>> {
        self.changed_within(ty, DEPTH)
    }

    fn changed_within(&mut self, ty: &Type, depth: u32) -> Result<Option<Arc<[Type]>>> {
        let Some(mapping) = &self.mapping else { return Ok(None) };
        if let Some(known) = self.types.get(ty) {
            return Ok(known.clone());
        }
        let Some(depth) = depth.checked_sub(1) else {
            let message = format!("the mapping of types never settles on `{ty}`; it must leave its own results alone");
            return Err(Error::new(message));
        };
        let is_unchanged = |pieces: &[Type]| pieces == std::slice::from_ref(ty);
        let pieces = if let Some(pieces) = mapping(ty)
            && !is_unchanged(&pieces)
        {
            self.flat_within(&pieces, depth)?
        } else if let Some(function) = ty.as_function() {
            let inputs = self.flat_within(function.inputs(), depth)?;
            let results = self.flat_within(function.results(), depth)?;
            vec![Type::function(inputs, results)]
        } else {
            vec![ty.clone()]
        };
        let converted = if is_unchanged(&pieces) { None } else { Some(Arc::from(pieces)) };
        self.types.insert(ty.clone(), converted.clone());
        Ok(converted)
    }

    /// What all of `types` become, one after another.
    pub fn flat<'t>(&mut self, types: impl IntoIterator<Item = &'t Type>) -> Result<Vec<Type>> {
        self.flat_within(types, DEPTH + 1)
    }

    fn flat_within<'t>(&mut self, types: impl IntoIterator<Item = &'t Type>, depth: u32) -> Result<Vec<Type>> {
        let mut all = Vec::new();
        for ty in types {
            match self.changed_within(ty, depth)? {
                Some(pieces) => all.extend_from_slice(&pieces),
                None => all.push(ty.clone()),
            }
        }
        Ok(all)
    }

    /// The converted values that stand for `value`. If its definition is not converted, a cast gives them.
    pub fn pieces(&mut self, ir: &mut Ir, value: Value) -> Result<SmallVec<[Value; 2]>> {
        let Some(types) = self.changed(ir.ty(value))? else { return Ok(smallvec::smallvec![value]) };
        let fits = |pieces: &[Value]| {
            pieces.iter().all(|&piece| ir.has_value(piece)) && pieces.iter().map(|&piece| ir.ty(piece)).eq(types.iter())
        };
        // A converted definition has left a cast from its pieces.
        if let Some(cast) = ir.defining_stmt(value).and_then(|stmt| stmt.cast::<Cast>())
            && cast.outputs.len() == 1
            && fits(&cast.inputs)
        {
            return Ok(cast.inputs.into());
        }
        if let Some(pieces) = self.bridges.get(&value)
            && fits(pieces)
        {
            return Ok(SmallVec::from_slice(pieces));
        }
        if types.is_empty() {
            return Ok(SmallVec::new());
        }
        let position = match ir.defining_stmt(value) {
            Some(stmt) => Position::After(stmt.id()),
            None => Position::Start(ir.defining_block(value).ok_or_else(|| Error::new("this value has no place"))?),
        };
        let pieces = ir.build(position, Cast::new([value], types.iter().cloned()))?.outputs;
        self.bridges.insert(value, pieces.clone());
        Ok(pieces.into())
    }

    /// One value of each of `types`, from the converted `pieces` of them all. The casts go to `position`.
    pub fn bridge(
        &mut self,
        ir: &mut Ir,
        position: Position,
        types: &[Type],
        mut pieces: &[Value],
    ) -> Result<Vec<Value>> {
        let mut values = Vec::new();
        for ty in types {
            let converted = self.changed(ty)?;
            let own = pieces.split_off(..converted.as_ref().map_or(1, |types| types.len())).unwrap_or_default();
            if converted.is_some() {
                values.push(ir.emit(position, Cast::new(own.iter().copied(), [ty.clone()]))?);
            } else {
                values.extend(own.first());
            }
        }
        Ok(values)
    }

    /// Replaces `stmt` by values of its own result types, or of what those become.
    pub fn replace(&mut self, ir: &mut Ir, stmt: Stmt, values: &[Value]) -> Result<()> {
        let have_types = |ir: &Ir, types: &[Type]| values.iter().map(|&value| ir.ty(value)).eq(types);
        if self.changes_types() {
            let old: Vec<Type> = ir.stmt(stmt).results().map(|result| ir.ty(result).clone()).collect();
            if !have_types(ir, &old) && have_types(ir, &self.flat(&old)?) {
                let values = self.bridge(ir, Position::Before(stmt), &old, values)?;
                return ir.replace(stmt, &values);
            }
        }
        ir.replace(stmt, values)
    }
}
