//! What a lowering rule needs of its conversion: the types that values get, and the values that stand for old ones.

use std::sync::Arc;

use kirin_core::builtin::UnrealizedConversionCast as Cast;
use kirin_core::{Error, Ir, Position, Result, Stmt, Type, Value};
use rustc_hash::FxHashMap;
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
    pub converted_blocks: rustc_hash::FxHashSet<kirin_core::Block>,
}

impl Lowering {
    pub fn new(mapping: Option<TypeMapping>) -> Self {
        Self {
            mapping,
            types: FxHashMap::default(),
            bridges: FxHashMap::default(),
            converted_blocks: Default::default(),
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
        let unsettled =
            || Error::new(format!("the mapping of types never settles on `{ty}`; it must leave its own results alone"));
        let depth = depth.checked_sub(1).ok_or_else(unsettled)?;
        let pieces = match (mapping(ty).filter(|pieces| pieces[..] != [ty.clone()]), ty.as_function()) {
            (Some(pieces), _) => self.flat_within(&pieces, depth)?,
            (None, Some(function)) => {
                vec![Type::function(
                    self.flat_within(function.inputs(), depth)?,
                    self.flat_within(function.results(), depth)?,
                )]
            }
            (None, None) => vec![ty.clone()],
        };
        let changed = (pieces[..] != [ty.clone()]).then(|| Arc::from(pieces));
        self.types.insert(ty.clone(), changed.clone());
        Ok(changed)
    }

    /// What all of `types` become, one after another.
    pub fn flat<'t>(&mut self, types: impl IntoIterator<Item = &'t Type>) -> Result<Vec<Type>> {
        self.flat_within(types, DEPTH + 1)
    }

    fn flat_within<'t>(&mut self, types: impl IntoIterator<Item = &'t Type>, depth: u32) -> Result<Vec<Type>> {
        let mut all = Vec::new();
        for ty in types {
            all.extend_from_slice(self.changed_within(ty, depth)?.as_deref().unwrap_or(std::slice::from_ref(ty)));
        }
        Ok(all)
    }

    /// The converted values that stand for `value`. If its definition is not converted, a cast gives them.
    pub fn pieces(&mut self, ir: &mut Ir, value: Value) -> Result<SmallVec<[Value; 2]>> {
        let Some(types) = self.changed(ir.ty(value))? else { return Ok(smallvec::smallvec![value]) };
        let cast = ir.defining_stmt(value).and_then(|stmt| stmt.cast::<Cast>());
        let known = cast
            .filter(|cast| cast.outputs.len() == 1)
            .map(|cast| cast.inputs)
            .into_iter()
            .chain(self.bridges.get(&value).cloned());
        let fits = |pieces: &Vec<Value>| {
            pieces.iter().all(|&piece| ir.has_value(piece)) && pieces.iter().map(|&piece| ir.ty(piece)).eq(types.iter())
        };
        if let Some(pieces) = known.into_iter().find(fits).or(types.is_empty().then(Vec::new)) {
            return Ok(pieces.into());
        }
        let after = ir.defining_stmt(value).map(|stmt| Position::After(stmt.id()));
        let position = after
            .or(ir.defining_block(value).map(Position::Start))
            .ok_or_else(|| Error::new("this value has no place"))?;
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
            let changed = self.changed(ty)?;
            let own = pieces.split_off(..changed.as_ref().map_or(1, |types| types.len())).unwrap_or_default();
            values.extend(match changed {
                None => own.first().copied(),
                Some(_) => Some(ir.emit(position, Cast::new(own.iter().copied(), [ty.clone()]))?),
            });
        }
        Ok(values)
    }

    /// Replaces `stmt` by values of its own result types, or of what those become.
    pub fn replace(&mut self, ir: &mut Ir, stmt: Stmt, values: &[Value]) -> Result<()> {
        let has = |ir: &Ir, types: &[Type]| values.iter().map(|&value| ir.ty(value)).eq(types);
        if self.changes_types() {
            let old: Vec<Type> = ir.stmt(stmt).results().map(|result| ir.ty(result).clone()).collect();
            if !has(ir, &old) && has(ir, &self.flat(&old)?) {
                let values = self.bridge(ir, Position::Before(stmt), &old, values)?;
                return ir.replace(stmt, &values);
            }
        }
        ir.replace(stmt, values)
    }
}
