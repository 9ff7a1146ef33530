//! egg's side: its `Runner`, and then its `Extractor`.

use std::time::Duration;

use egg::{Analysis, CostFunction, DidMerge, EGraph, Extractor, Id, Language, RecExpr, Rewrite, Runner, rewrite};

use super::terms::{Graph, Shape, Term, cost_of, shape_of};

/// Holds the shapes of the inputs.
pub struct Shapes(Vec<Shape>);

impl Analysis<Term> for Shapes {
    type Data = Shape;

    fn make(egraph: &mut EGraph<Term, Self>, term: &Term, _: Id) -> Shape {
        shape_of(term, &egraph.analysis.0, |operand| egraph[operand].data)
    }

    fn merge(&mut self, _: &mut Shape, _: Shape) -> DidMerge {
        DidMerge(false, false)
    }
}

/// Each has the name of the rule that Kirin gets. Kirin needs none for commuting.
pub fn matrix_rules() -> Vec<Rewrite<Term, Shapes>> {
    vec![
        rewrite!("commute"; "(add ?a ?b)" => "(add ?b ?a)"),
        rewrite!("nn.matmul/to_the_right"; "(matmul (matmul ?a ?b) ?c)" => "(matmul ?a (matmul ?b ?c))"),
        rewrite!("nn.matmul/to_the_left"; "(matmul ?a (matmul ?b ?c))" => "(matmul (matmul ?a ?b) ?c)"),
        rewrite!("nn.matmul/transposed"; "(matmul (transpose ?a) (transpose ?b))" => "(transpose (matmul ?b ?a))"),
        rewrite!("nn.matmul/distribute_left"; "(matmul ?a (add ?b ?c))" => "(add (matmul ?a ?b) (matmul ?a ?c))"),
        rewrite!("nn.matmul/distribute_right"; "(matmul (add ?a ?b) ?c)" => "(add (matmul ?a ?c) (matmul ?b ?c))"),
        rewrite!("nn.add/factor_left"; "(add (matmul ?x ?a) (matmul ?x ?b))" => "(matmul ?x (add ?a ?b))"),
        rewrite!("nn.add/factor_right"; "(add (matmul ?a ?x) (matmul ?b ?x))" => "(matmul (add ?a ?b) ?x)"),
        rewrite!("nn.add/transposed"; "(add (transpose ?a) (transpose ?b))" => "(transpose (add ?a ?b))"),
        rewrite!("nn.relu/twice"; "(relu (relu ?a))" => "(relu ?a)"),
        rewrite!("nn.transpose/twice"; "(transpose (transpose ?a))" => "?a"),
        rewrite!("nn.transpose/product"; "(transpose (matmul ?a ?b))" => "(matmul (transpose ?b) (transpose ?a))"),
    ]
}

pub fn ring_rules() -> Vec<Rewrite<Term, Shapes>> {
    vec![
        rewrite!("commute_add"; "(add ?a ?b)" => "(add ?b ?a)"),
        rewrite!("commute_mul"; "(mul ?a ?b)" => "(mul ?b ?a)"),
        rewrite!("associate_add"; "(add (add ?a ?b) ?c)" => "(add ?a (add ?b ?c))"),
        rewrite!("associate_mul"; "(mul (mul ?a ?b) ?c)" => "(mul ?a (mul ?b ?c))"),
        rewrite!("factor"; "(add (mul ?x ?a) (mul ?x ?b))" => "(mul ?x (add ?a ?b))"),
        rewrite!("distribute"; "(mul ?x (add ?a ?b))" => "(add (mul ?x ?a) (mul ?x ?b))"),
        rewrite!("cancel"; "(sub (add ?a ?b) ?b)" => "?a"),
    ]
}

/// The cost of a term as a tree, which is what an `Extractor` minimizes. It is exponential in the depth of a shared graph, and so a float.
struct TreeCost<'a>(&'a EGraph<Term, Shapes>);

impl CostFunction<Term> for TreeCost<'_> {
    type Cost = f64;

    fn cost<C: FnMut(Id) -> f64>(&mut self, term: &Term, mut of: C) -> f64 {
        let own = cost_of(term, |operand| self.0[operand].data) as f64;
        // Where the float rounds `own` away, a term must still cost more than its operands, or it could contain itself.
        term.fold(own, |sum, operand| sum + of(operand)).next_up()
    }
}

pub fn optimize(graph: &Graph, rules: &[Rewrite<Term, Shapes>], most_nodes: usize) -> RecExpr<Term> {
    let runner: Runner<Term, Shapes> = Runner::new(Shapes(graph.inputs.clone()));
    let runner = runner.with_node_limit(most_nodes).with_time_limit(Duration::MAX).with_expr(&graph.terms).run(rules);
    Extractor::new(&runner.egraph, TreeCost(&runner.egraph)).find_best(runner.roots[0]).1
}

/// With each shared value counted once.
pub fn cost(terms: &RecExpr<Term>, inputs: &[Shape]) -> u64 {
    let mut shapes: Vec<Shape> = Vec::new();
    let mut total = 0;
    for term in terms {
        let of = |operand: Id| shapes[usize::from(operand)];
        total += cost_of(term, of);
        shapes.push(shape_of(term, inputs, of));
    }
    total
}
