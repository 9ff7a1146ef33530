//! Facts, ours and a user's, in both drivers.

use kirin_dialects::arith::{self, AddI, MulI, RemUI};
use kirin_fold::prelude::*;
use kirin_fold::{Budget, Fact, Transfers, check};
use kirin_tests::{count, parse_in};

/// Whether a value is known to be even.
#[derive(Clone, Debug, PartialEq)]
struct Even(bool);

impl Fact for Even {
    fn unknown(_: &Type) -> Self {
        Self(false)
    }

    fn of_lane(_: &Type, lane: &Datum) -> Self {
        Self(lane.as_int().is_some_and(|int| int.trailing_zeros() > 0))
    }

    fn join(&self, other: &Self) -> Self {
        Self(self.0 && other.0)
    }

    fn meet(&self, other: &Self) -> Self {
        Self(self.0 || other.0)
    }
}

#[dialect(name = "parity", requires(arith::Arith), folders(REMAINDER), facts(PARITY))]
struct Parity;

/// The product of neighbours is even, which known bits cannot see.
static PARITY: Transfers<Even> = Transfers::new(|table| {
    table.on(|mul: MulI, facts| {
        let next = facts.definition::<AddI>(mul.rhs).filter(|add| add.lhs == mul.lhs);
        Even(
            facts.of::<Even>(mul.lhs).0
                || next.and_then(|add| facts.constant(add.rhs)?.splat::<Int>()).is_some_and(|c| c.is_one()),
        )
    });
});

static REMAINDER: StaticFolder<RemUI> = folder![|x, Splat(c)| if x.fact::<Even>().0 && c.to_u128() == Some(2) {
    x.number(0)
}];

#[test]
fn a_users_fact_works_in_both_drivers() {
    check::<Parity>().unwrap();
    let group = kirin_tests::group().with::<Parity>();
    let text = "func.func @f(%x: i8) -> i8 { %one = arith.constant 1 : i8  %two = arith.constant 2 : i8
      %y = arith.addi %x, %one : i8  %p = arith.muli %x, %y : i8  %r = arith.remui %p, %two : i8  return %r : i8 }";
    let mut budget = Budget::default();
    budget.starts_greedily = false;
    let optimizer = Optimizer::new(&group).with_budget(budget).without_rule("arith.remui/power_of_two").unwrap();
    for pass in [Pass::Canonicalize, Pass::Saturate] {
        let mut ir = parse_in(&group, text);
        optimizer.run(pass, &mut ir).unwrap();
        assert_eq!(count(&ir, "arith.muli"), 0, "{pass:?}");
    }
}

#[test]
fn a_wrong_transfer_function_is_caught() {
    #[dialect(name = "careless", requires(arith::Arith), facts(CARELESS))]
    struct Careless;
    static CARELESS: Transfers<Even> = Transfers::new(|table| table.on(|add: AddI, facts| facts.of(add.lhs)));

    let report = check::<Careless>().unwrap_err().to_string();
    assert!(
        report.contains("arith.addi/Even") && report.contains("concludes Even(true), which leaves out a result"),
        "{report}"
    );
}
