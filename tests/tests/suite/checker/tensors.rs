//! A tensor dialect as a new user writes it: with no samples of any kind.

use kirin_core::Dim;
use kirin_core::meaning::OperandTypes;
use kirin_fold::prelude::*;

#[dialect(
    name = "t",
    statements(Transpose, Reshape, Slice, Concat, Sum, Repeat, Reverse, MatMul, Add, Neg),
    folders(TRANSPOSE, RESHAPE, SLICE, CONCAT, SUM, REPEAT, REVERSE, MATMUL, ADD, NEG)
)]
pub struct Tensors;

struct Tensor;

impl TypeConstraint for Tensor {
    fn expected() -> String {
        "a tensor of integers with a static shape".into()
    }

    fn accepts(ty: &Type) -> bool {
        ty.is_shaped() && !ty.is_vector() && ty.lane_count().is_some() && ty.element().is_signless_int()
    }
}

pub fn shape(ty: &Type) -> Vec<i64> {
    ty.static_shape().unwrap_or_default().into_iter().map(|size| size as i64).collect()
}

/// `ty` with the shape that `change` leaves, unless that refuses.
fn reshaped(ty: &Type, change: impl FnOnce(&mut Vec<i64>) -> Option<()>) -> Option<Type> {
    let mut sizes = shape(ty);
    change(&mut sizes)?;
    Some(Type::tensor(sizes.into_iter().map(|size| Dim::Fixed(size as u64)), ty.element().clone()))
}

fn axis_below(axis: i64, rank: usize) -> Option<usize> {
    usize::try_from(axis).ok().filter(|&axis| axis < rank)
}

fn at(tensor: &Datum, index: &[i64]) -> Option<Int> {
    let sizes = tensor.shape().unwrap_or_default();
    let flat = sizes.iter().zip(index).fold(0, |flat, (&size, &position)| flat * size as i64 + position);
    tensor.lane(flat as usize).as_int().cloned()
}

fn tabulate(ty: &Type, element: impl Fn(Vec<i64>) -> Option<Int>) -> Datum {
    let sizes = shape(ty);
    let lane = |mut flat: i64| {
        let mut index = sizes.clone();
        for position in index.iter_mut().rev() {
            (flat, *position) = (flat / *position, flat % *position);
        }
        element(index).into()
    };
    Datum::from_lanes(sizes.iter().map(|&size| size as u64).collect(), (0..sizes.iter().product()).map(lane).collect())
}

fn size_of(tensor: &Datum, axis: usize) -> i64 {
    tensor.shape().map_or(1, |sizes| sizes[axis] as i64)
}

fn total(terms: impl Iterator<Item = Option<Int>>) -> Option<Int> {
    terms.reduce(|sum, term| Some(sum? + term?))?
}

#[derive(Statement, Clone)]
#[statement(pure, meaning = |op: &Self, a: Datum, ty: ResultType| tabulate(&ty.0, |index| at(&a, &pick(&index, &inverse(&op.perm)))))]
pub struct Transpose {
    #[operand(A: Tensor)]
    pub input: Value,
    #[attribute]
    pub perm: Vec<i64>,
    #[result(= reshaped(A, |sizes| is_permutation(perm, sizes.len()).then(|| *sizes = pick(sizes, perm))))]
    result: Value,
}

fn is_permutation(perm: &[i64], rank: usize) -> bool {
    perm.len() == rank && (0..rank as i64).all(|axis| perm.contains(&axis))
}

pub fn pick(list: &[i64], positions: &[i64]) -> Vec<i64> {
    positions.iter().map(|&position| list[position as usize]).collect()
}

pub fn inverse(perm: &[i64]) -> Vec<i64> {
    (0..perm.len() as i64).filter_map(|axis| Some(perm.iter().position(|&own| own == axis)? as i64)).collect()
}

#[derive(Statement, Clone)]
#[statement(pure, meaning = |a: Datum, ty: ResultType| Datum::from_lanes(ty.0.static_shape().unwrap(), a.lanes().to_vec()))]
#[statement(check_type = |op, types| {
    let (from, to) = (types.ty(op.input), types.ty(op.result));
    if (from.lane_count(), from.element()) == (to.lane_count(), to.element()) { Ok(()) } else { Err("the elements differ".into()) }
})]
pub struct Reshape {
    #[operand(Tensor)]
    input: Value,
    #[result(Tensor)]
    result: Value,
}

#[derive(Statement, Clone)]
#[statement(pure, meaning = |op: &Self, a: Datum, ty: ResultType| tabulate(&ty.0, |index| at(&a, &plus(&index, &op.starts))))]
pub struct Slice {
    #[operand(A: Tensor)]
    input: Value,
    #[attribute]
    pub starts: Vec<i64>,
    #[attribute]
    pub sizes: Vec<i64>,
    #[result(= reshaped(A, |whole| is_inside(starts, sizes, whole).then(|| whole.clone_from(sizes))))]
    result: Value,
}

fn is_inside(starts: &[i64], sizes: &[i64], whole: &[i64]) -> bool {
    let fits = |axis: usize| starts[axis] >= 0 && sizes[axis] > 0 && starts[axis] + sizes[axis] <= whole[axis];
    starts.len() == whole.len() && sizes.len() == whole.len() && (0..whole.len()).all(fits)
}

pub fn plus(a: &[i64], b: &[i64]) -> Vec<i64> {
    a.iter().zip(b).map(|(a, b)| a + b).collect()
}

#[derive(Statement, Clone)]
#[statement(pure, meaning = |op: &Self, a: Option<Datum>, b: Option<Datum>, types: OperandTypes, ty: ResultType| {
    let axis = op.axis as usize;
    let boundary = shape(&types.0[0])[axis];
    tabulate(&ty.0, |mut index| {
        if index[axis] < boundary {
            return at(a.as_ref()?, &index);
        }
        index[axis] -= boundary;
        at(b.as_ref()?, &index)
    })
})]
pub struct Concat {
    #[operand(A: Tensor)]
    pub lhs: Value,
    #[operand(B: Tensor)]
    pub rhs: Value,
    #[attribute]
    pub axis: i64,
    #[result(= joined(A, B, *axis))]
    result: Value,
}

fn joined(a: &Type, b: &Type, axis: i64) -> Option<Type> {
    reshaped(a, |sizes| {
        let (axis, mut other) = (axis_below(axis, sizes.len())?, shape(b));
        let added = std::mem::replace(other.get_mut(axis)?, sizes[axis]);
        (other == *sizes && a.element() == b.element()).then(|| sizes[axis] += added)
    })
}

#[derive(Statement, Clone)]
#[statement(pure, meaning = |op: &Self, a: Datum, ty: ResultType| tabulate(&ty.0, |index| {
    let (before, after) = index.split_at(op.axis as usize);
    total((0..size_of(&a, op.axis as usize)).map(|position| at(&a, &[before, &[position], after].concat())))
}))]
pub struct Sum {
    #[operand(A: Tensor)]
    input: Value,
    #[attribute]
    pub axis: i64,
    #[result(= reshaped(A, |sizes| axis_below(*axis, sizes.len()).map(|axis| _ = sizes.remove(axis))))]
    result: Value,
}

/// Adds an axis, along which the input stands `count` times.
#[derive(Statement, Clone)]
#[statement(pure, meaning = |op: &Self, a: Datum, ty: ResultType| tabulate(&ty.0, |mut index| {
    index.remove(op.axis as usize);
    at(&a, &index)
}))]
pub struct Repeat {
    #[operand(A: Tensor)]
    input: Value,
    #[attribute]
    pub axis: i64,
    #[attribute]
    pub count: i64,
    #[result(= reshaped(A, |sizes| axis_below(*axis, sizes.len() + 1).filter(|_| *count > 0).map(|axis| sizes.insert(axis, *count))))]
    result: Value,
}

#[derive(Statement, Clone)]
#[statement(pure, meaning = |op: &Self, a: Datum, ty: ResultType| tabulate(&ty.0, |mut index| {
    let axis = op.axis as usize;
    index[axis] = size_of(&a, axis) - 1 - index[axis];
    at(&a, &index)
}))]
pub struct Reverse {
    #[operand(A: Tensor)]
    input: Value,
    #[attribute]
    pub axis: i64,
    #[result(= reshaped(A, |sizes| axis_below(*axis, sizes.len()).map(drop)))]
    result: Value,
}

#[derive(Statement, Clone)]
#[statement(pure, meaning = |a: Datum, b: Datum, ty: ResultType| tabulate(&ty.0, |index| {
    total((0..size_of(&a, 1)).map(|inner| Some(at(&a, &[index[0], inner])? * at(&b, &[inner, index[1]])?)))
}))]
pub struct MatMul {
    #[operand(A: Tensor)]
    pub lhs: Value,
    #[operand(B: Tensor)]
    pub rhs: Value,
    #[result(= reshaped(A, |sizes| match (&sizes[..], &shape(B)[..]) {
        (&[_, inner], &[rows, columns]) if inner == rows && A.element() == B.element() => {
            sizes[1] = columns;
            Some(())
        }
        _ => None,
    }))]
    result: Value,
}

#[derive(Statement, Clone)]
#[statement(pure, commutative, elementwise, meaning = |a: Int, b: Int| a + b)]
pub struct Add {
    #[operand(T: Tensor)]
    lhs: Value,
    #[operand(T)]
    rhs: Value,
    #[result(T)]
    result: Value,
}

#[derive(Statement, Clone)]
#[statement(pure, elementwise, meaning = |a: Int| -a)]
pub struct Neg {
    #[operand(T: Tensor)]
    input: Value,
    #[result(T)]
    result: Value,
}

static TRANSPOSE: StaticFolder<Transpose> = folder![
    |x, Op(t)| if t.perm.is_sorted() {
        x
    },
    |p @ Transpose(x), Op(q)| if inverse(&p.perm) == q.perm {
        x
    },
    |p @ Transpose(x), Op(q)| Transpose::new(x, pick(&p.perm, &q.perm)),
    |Neg(x), Op(t)| Neg::new(Transpose::new(x, t.perm)),
    |MatMul(a, b), Op(t)| if t.perm == [1, 0] {
        MatMul::new(Transpose::new(b, t.perm.clone()), Transpose::new(a, t.perm))
    },
    |c @ Concat(a, b), Op(t)| {
        Concat::new(
            Transpose::new(a, t.perm.clone()),
            Transpose::new(b, t.perm.clone()),
            inverse(&t.perm)[c.axis as usize],
        )
    },
];

static RESHAPE: StaticFolder<Reshape> = folder![
    |x, build @ Build| if x.ty() == build.result_type() {
        x
    },
    |Reshape(x), build @ Build| Reshape::new(x, build.result_type().clone()),
    |Neg(x), build @ Build| Neg::new(Reshape::new(x, build.result_type().clone())),
];

static SLICE: StaticFolder<Slice> = folder![
    |x, Op(s)| if s.sizes == shape(x.ty()) {
        x
    },
    |inner @ Slice(x), Op(s)| Slice::new(x, plus(&inner.starts, &s.starts), s.sizes),
    |Concat(a, _), Op(s)| if is_inside(&s.starts, &s.sizes, &shape(a.ty())) {
        Slice::new(a, s.starts, s.sizes)
    },
    |t @ Transpose(x), Op(s)| {
        let back = inverse(&t.perm);
        Transpose::new(Slice::new(x, pick(&s.starts, &back), pick(&s.sizes, &back)), t.perm.clone())
    },
];

static CONCAT: StaticFolder<Concat> = folder![
    |a @ Slice(x), b @ Slice(x), Op(c), build @ Build| {
        let mut next = a.starts.clone();
        next[c.axis as usize] += a.sizes[c.axis as usize];
        if next == b.starts {
            Slice::new(x, a.starts.clone(), shape(build.result_type()))
        }
    },
    |Neg(a), Neg(b), Op(c)| Neg::new(Concat::new(a, b, c.axis)),
    |MatMul(x, a), MatMul(x, b), Op(c)| if c.axis == 1 {
        MatMul::new(x, Concat::new(a, b, 1))
    },
];

static SUM: StaticFolder<Sum> = folder![
    |r @ Reverse(x), Op(s)| if r.axis == s.axis {
        Sum::new(x, s.axis)
    },
    |c @ Concat(a, b), Op(s)| if c.axis == s.axis {
        Add::new(Sum::new(a, s.axis), Sum::new(b, s.axis))
    },
    |r @ Repeat(x), Op(s)| if r.axis == s.axis && r.count == 1 {
        x
    },
    |inner @ Sum(x), Op(s)| if s.axis < inner.axis {
        Sum::new(Sum::new(x, s.axis), inner.axis - 1)
    },
];

static REPEAT: StaticFolder<Repeat> = folder![|Neg(x), Op(r)| Neg::new(Repeat::new(x, r.axis, r.count))];

static REVERSE: StaticFolder<Reverse> = folder![
    |inner @ Reverse(x), Op(r)| if inner.axis == r.axis {
        x
    },
    |x @ Repeat(_), Op(r)| if x.axis == r.axis {
        x
    },
];

static MATMUL: StaticFolder<MatMul> =
    folder![|MatMul(a, b), c| MatMul::new(a, MatMul::new(b, c)), |Neg(a), b| Neg::new(MatMul::new(a, b)),];

static ADD: StaticFolder<Add> = folder![
    |MatMul(x, a), MatMul(x, b)| MatMul::new(x, Add::new(a, b)),
    |p @ Transpose(a), q @ Transpose(b)| if p.perm == q.perm {
        Transpose::new(Add::new(a, b), p.perm.clone())
    },
    |Neg(a), Neg(b)| Neg::new(Add::new(a, b)),
];

static NEG: StaticFolder<Neg> = folder![|Neg(x)| x, |Add(Neg(a), b)| Add::new(a, Neg::new(b))];
