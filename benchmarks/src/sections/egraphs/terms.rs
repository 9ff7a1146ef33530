//! The terms that both sides get, as egg holds them.

use egg::{Id, RecExpr, define_language};

define_language! {
    pub enum Term {
        "matmul" = MatMul([Id; 2]),
        "transpose" = Transpose(Id),
        "relu" = Relu(Id),
        "add" = Add([Id; 2]),
        "sub" = Sub([Id; 2]),
        "mul" = Mul([Id; 2]),
        "return" = Return(Vec<Id>),
        // An argument, by its position.
        Input(usize),
    }
}

/// Rows and columns; `None` for a scalar.
pub type Shape = Option<[u64; 2]>;

#[derive(Default)]
pub struct Graph {
    /// The last is the `Return`.
    pub terms: RecExpr<Term>,
    pub inputs: Vec<Shape>,
}

impl Graph {
    fn input(&mut self, shape: Shape) -> Id {
        self.inputs.push(shape);
        self.terms.add(Term::Input(self.inputs.len() - 1))
    }

    fn times_weights(&mut self, x: Id, shape: [u64; 2]) -> Id {
        let weights = self.input(Some(shape));
        self.terms.add(Term::MatMul([x, weights]))
    }

    fn returning(mut self, results: Vec<Id>) -> Self {
        self.terms.add(Term::Return(results));
        self
    }
}

pub fn shape_of(term: &Term, inputs: &[Shape], of: impl Fn(Id) -> Shape) -> Shape {
    match *term {
        Term::Input(position) => inputs[position],
        Term::MatMul([a, b]) => Some([of(a)?[0], of(b)?[1]]),
        Term::Transpose(a) => of(a).map(|[rows, columns]| [columns, rows]),
        Term::Relu(a) | Term::Add([a, _]) | Term::Sub([a, _]) | Term::Mul([a, _]) => of(a),
        Term::Return(_) => None,
    }
}

/// A product of matrices costs its multiplications, and any other statement 1.
pub fn cost_of(term: &Term, of: impl Fn(Id) -> Shape) -> u64 {
    match *term {
        Term::MatMul([a, b]) => of(a).zip(of(b)).map_or(0, |([rows, inner], [_, columns])| rows * inner * columns),
        Term::Input(_) | Term::Return(_) => 0,
        _ => 1,
    }
}

/// Layers of `relu(x + (x Wq) (x Wk)^T (x Wv) Wo)`.
pub fn attention(layers: usize) -> Graph {
    let mut graph = Graph::default();
    let mut x = graph.input(Some([512, 64]));
    for _ in 0..layers {
        let [q, k, v] = [(); 3].map(|()| graph.times_weights(x, [64, 64]));
        let transposed = graph.terms.add(Term::Transpose(k));
        let scores = graph.terms.add(Term::MatMul([q, transposed]));
        let mixed = graph.terms.add(Term::MatMul([scores, v]));
        let out = graph.times_weights(mixed, [64, 64]);
        let sum = graph.terms.add(Term::Add([x, out]));
        x = graph.terms.add(Term::Relu(sum));
    }
    graph.returning(vec![x])
}

/// Layers of `relu(x W + (x A) B)`, where `A B` has a low rank.
pub fn adapted_mlp(layers: usize) -> Graph {
    let mut graph = Graph::default();
    let mut x = graph.input(Some([512, 64]));
    for _ in 0..layers {
        let base = graph.times_weights(x, [64, 64]);
        let narrow = graph.times_weights(x, [64, 8]);
        let update = graph.times_weights(narrow, [8, 64]);
        let sum = graph.terms.add(Term::Add([base, update]));
        x = graph.terms.add(Term::Relu(sum));
    }
    graph.returning(vec![x])
}

/// Products of two sums, each multiplied out and added up in a random order.
pub fn polynomials(count: usize) -> Graph {
    let mut rng = fastrand::Rng::with_seed(0);
    let mut graph = Graph::default();
    let mut results = Vec::new();
    for _ in 0..count {
        let [left, right] = [2, rng.usize(2..=3)].map(|terms| Vec::from_iter((0..terms).map(|_| graph.input(None))));
        let mut factors: Vec<[Id; 2]> = left.iter().flat_map(|&a| right.iter().map(move |&b| [a, b])).collect();
        rng.shuffle(&mut factors);
        let products: Vec<Id> = factors.into_iter().map(|pair| graph.terms.add(Term::Mul(pair))).collect();
        results.extend(products.into_iter().reduce(|sum, product| graph.terms.add(Term::Add([sum, product]))));
    }
    graph.returning(results)
}

/// Chains that add a value, then others, and take the first away again.
pub fn cancellations(count: usize) -> Graph {
    let mut rng = fastrand::Rng::with_seed(0);
    let mut graph = Graph::default();
    let mut x = graph.input(None);
    for _ in 0..count {
        let taken = graph.input(None);
        x = graph.terms.add(Term::Add([x, taken]));
        for _ in 0..rng.usize(1..=3) {
            let other = graph.input(None);
            x = graph.terms.add(Term::Add([x, other]));
        }
        x = graph.terms.add(Term::Sub([x, taken]));
    }
    graph.returning(vec![x])
}
