//! Rules on shapes and attributes, with the default settings.

use kirin_fold::prelude::*;
use kirin_fold::{Checker, Outcome, Verdict, check};

use super::tensors::*;

fn verdicts(rules: &RuleSet) -> Vec<Verdict> {
    Checker::new(&Group::new().with::<Tensors>()).with_rules(rules).run().verdicts().to_vec()
}

#[test]
fn right_rules_pass_on_all_ranks() {
    let report = check::<Tensors>().unwrap();
    assert_eq!(report.verdicts().len(), 40, "{report}");
    let composition = report.verdicts().iter().find(|verdict| verdict.name() == "t.transpose/3").unwrap();
    assert!(composition.detail().contains("ranks 0, 1, 2, 3, 4; "), "{composition}");
    assert!(composition.detail().ends_with(" attribute values"), "{composition}");
}

/// Each keeps the types right, so only a run can show it wrong.
#[test]
fn planted_faults_are_found_by_their_values() {
    static TRANSPOSE: StaticFolder<Transpose> = folder![
        #[rule(name = "wrong_order")]
        |p @ Transpose(x), Op(q)| if shape(x.ty()).windows(2).all(|pair| pair[0] == pair[1]) {
            Transpose::new(x, pick(&q.perm, &p.perm))
        },
        #[rule(name = "own_inverse")]
        |p @ Transpose(x), Op(q), build @ Build| if p.perm == q.perm && x.ty() == build.result_type() {
            x
        },
        #[rule(name = "only_at_rank_4")]
        |x, Op(t), build @ Build| if (t.perm.is_sorted() || t.perm == [0, 1, 3, 2]) && x.ty() == build.result_type() {
            x
        },
        #[rule(name = "factors_not_swapped")]
        |MatMul(a, b), Op(t)| if t.perm == [1, 0] && a.ty() == b.ty() {
            MatMul::new(Transpose::new(a, t.perm.clone()), Transpose::new(b, t.perm))
        },
        #[rule(name = "does_nothing")]
        |x, build @ Build| if x.ty() == build.result_type() {
            x
        },
        #[rule(name = "as_reshape")]
        |x, build @ Build| Reshape::new(x, build.result_type().clone()),
    ];
    static SLICE: StaticFolder<Slice> = folder![
        #[rule(name = "start_lost")]
        |Slice(x), Op(s)| Slice::new(x, s.starts, s.sizes),
        #[rule(name = "through_reverse")]
        |r @ Reverse(x), Op(s)| Reverse::new(Slice::new(x, s.starts, s.sizes), r.axis),
    ];
    static CONCAT: StaticFolder<Concat> = folder![
        #[rule(name = "slices_in_either_order")]
        |a @ Slice(x), b @ Slice(x), build @ Build| if x.ty() == build.result_type() && a.starts != b.starts {
            x
        },
    ];
    static SUM: StaticFolder<Sum> = folder![
        #[rule(name = "any_reverse")]
        |Reverse(x), Op(s)| Sum::new(x, s.axis),
        #[rule(name = "count_lost")]
        |r @ Repeat(x), Op(s)| if r.axis == s.axis {
            x
        },
        #[rule(name = "axis_not_permuted")]
        |Transpose(x), Op(s)| if shape(x.ty()).windows(2).all(|pair| pair[0] == pair[1]) {
            Sum::new(x, s.axis)
        },
    ];
    static MATMUL: StaticFolder<MatMul> = folder![
        #[rule(name = "commutes")]
        |a, b| if a.ty() == b.ty() {
            MatMul::new(b, a)
        },
    ];
    static WRONG: RuleSet = RuleSet::new("wrong", &[&TRANSPOSE, &SLICE, &CONCAT, &SUM, &MATMUL]);
    let verdicts = verdicts(&WRONG);
    assert_eq!(verdicts.len(), 13);
    for verdict in verdicts {
        assert!(verdict.outcome() == Outcome::Wrong && verdict.detail().contains("before gives"), "{verdict}");
    }
}

#[test]
fn a_rule_that_answers_only_on_single_elements_has_not_passed() {
    static TRANSPOSE: StaticFolder<Transpose> = folder![|x| if x.ty().lane_count() == Some(1) {
        x
    }];
    let verdict = verdicts(&RuleSet::new("degenerate", const { &[&TRANSPOSE] })).remove(0);
    assert!(verdict.outcome() == Outcome::Unchecked && verdict.detail().contains("more than one element"), "{verdict}");
}

/// A list of axes that has a syntax of its own, and no samples.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Axes(Vec<i64>);

/// The name of an axis. No number is one, so it must offer its own.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Letter(usize);

impl std::fmt::Display for Axes {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{:?}", self.0)
    }
}

impl CustomAttr for Axes {
    const NAME: &'static str = "named.axes";

    fn parse(parser: &mut Parser<'_>) -> Result<Self, Error> {
        parser.list("[", "]", Parser::integer).map(Self)
    }
}

impl Attribute for Letter {
    fn to_attr(&self) -> Attr {
        "x".repeat(self.0).to_attr()
    }

    fn from_attr(attr: &Attr) -> Option<Self> {
        String::from_attr(attr).map(|name| Self(name.len()))
    }

    fn samples_for(types: &[Type]) -> Vec<Self> {
        (0..shape(&types[0]).len()).map(Self).collect()
    }
}

#[test]
fn attributes_of_a_users_own_are_read_from_numbers_or_offered() {
    #[dialect(name = "named", statements(Mask), attributes(Axes), folders(MASK))]
    struct Named;

    /// Negates its input if the axis is among the axes.
    #[derive(Statement, Clone)]
    #[statement(pure, meaning = |op: &Self, a: Datum| match a.shape().filter(|_| op.axes.0.contains(&(op.axis.0 as i64))) {
        Some(sizes) => Datum::from_lanes(sizes.to_vec(), a.lanes().iter().map(|lane| lane.as_int().map(|int| -int).into()).collect()),
        None => a,
    })]
    struct Mask {
        #[operand(T: IntLike)]
        input: Value,
        #[attribute]
        axes: Axes,
        #[attribute]
        axis: Letter,
        #[result(T)]
        result: Value,
    }

    static MASK: StaticFolder<Mask> = folder![|x, Op(mask)| if mask.axis.0 == 3 || mask.axes.0.is_empty() {
        x
    }];
    let report = check::<Named>().unwrap_err();
    assert!(report.to_string().contains("wrong: named.mask/1") && report.to_string().contains("\"xxx\""), "{report}");
}
