//! Every kind of field, in a dialect of a user's own.

use kirin_core::prelude::*;
use kirin_tests::parse_in;

#[dialect(name = "t", statements(Gather, Scope, Leave, Fork, Pair))]
struct Test;

#[derive(Attribute, Clone, Copy, Debug, Default, PartialEq)]
enum Order {
    #[default]
    Forward,
    #[attribute(name = "back")]
    Backward,
}

#[derive(Debug, PartialEq)]
struct Latency(u32);

trait Weighted {
    fn weight(&self) -> i64;
}

#[derive(Statement)]
#[statement(format = "$base[$indices] (mask $mask)? (order $order)? (hot$hot)? : type($base) (-> type($flag))?")]
#[statement(traits(Latency(7)), implements(Weighted), check = Self::check)]
struct Gather {
    #[operand(T: IntLike)]
    base: Value,
    #[operand(= Type::INDEX)]
    indices: Vec<Value>,
    #[operand(= T.with_element(Type::I1))]
    mask: Option<Value>,
    #[attribute(default)]
    order: Order,
    #[attribute(unit)]
    hot: bool,
    #[attribute(default = 1)]
    weight: i64,
    #[result(T)]
    result: Value,
    #[result(BoolLike)]
    flag: Option<Value>,
}

impl Gather {
    fn check(&self, _: StmtRef<'_>) -> Result<(), String> {
        if self.indices.len() > 2 { Err("at most two indices".into()) } else { Ok(()) }
    }
}

impl Weighted for Gather {
    fn weight(&self) -> i64 {
        self.weight
    }
}

#[derive(Statement)]
#[statement(format = "$body (or $others)? attr-dict")]
struct Scope {
    #[region]
    body: Region,
    #[region]
    others: Vec<Region>,
}

#[derive(Statement)]
#[statement(terminator, format = "")]
struct Leave {}

#[derive(Statement)]
#[statement(terminator, format = "$first [$rest]")]
struct Fork {
    #[successor]
    first: Successor,
    #[successor]
    rest: Vec<Successor>,
}

#[derive(Statement)]
struct Pair {
    #[operand(T: Integer)]
    left: Value,
    #[operand(T)]
    right: Value,
}

fn group() -> Group {
    Group::new().with::<Test>().allow_unknown(true)
}

const INPUTS: &str = r#"%x, %i, %m = "io.in"() : () -> (i8, index, i1)"#;

#[test]
fn operands_results_and_attributes_read_back() {
    let text = format!(
        "{INPUTS} %a = t.gather %x[] : i8  %b:2 = t.gather %x[%i, %i] mask %m order back hot {{weight = 5}} : i8 -> i1"
    );
    let ir = parse_in(&group(), &text);
    let [plain, full] = &ir.root().walk().filter_map(StmtRef::cast::<Gather>).collect::<Vec<_>>()[..] else { panic!() };
    assert_eq!(
        (plain.indices.len(), plain.mask, plain.order, plain.hot, plain.weight, plain.flag),
        (0, None, Order::Forward, false, 1, None)
    );
    assert_eq!((full.indices.len(), full.order, full.hot, full.weight), (2, Order::Backward, true, 5));
    assert_eq!(
        [full.base, full.mask.unwrap(), full.flag.unwrap()].map(|value| ir.ty(value).to_string()),
        ["i8", "i1", "i1"]
    );

    let stmt = ir.defining_stmt(full.result).unwrap();
    assert_eq!(stmt.attribute::<Order>("order"), Some(Order::Backward));
    assert_eq!(stmt.attribute::<Type>("order"), None);
    assert_eq!(stmt.get_trait::<Latency>(), Some(&Latency(7)));
    assert_eq!(stmt.as_trait::<dyn Weighted>().unwrap().weight(), 5);
    assert!(!ir.root().has_trait::<Latency>());
}

#[test]
fn regions_and_successors_read_back() {
    let text = format!(
        "{INPUTS} t.scope {{ t.fork ^a(%x : i8) [^b, ^a(%x : i8)] ^a(%y: i8): t.leave ^b: t.leave }} or {{ t.leave }}, {{}}"
    );
    let ir = parse_in(&group(), &text);
    let scope = ir.root().walk().find_map(StmtRef::cast::<Scope>).unwrap();
    let fork = ir.root().walk().find_map(StmtRef::cast::<Fork>).unwrap();
    assert_eq!((ir.blocks(scope.body).count(), scope.others.len()), (3, 2));
    assert_eq!((&fork.rest[1], fork.rest[0].arguments.len()), (&fork.first, 0));
}

#[test]
fn construction_infers_result_types() {
    let mut ir = parse_in(&group(), INPUTS);
    let end = Position::End(ir.body_block().unwrap());
    let inputs: Vec<Value> = ir.root().children().next().unwrap().results().collect();
    let gather = ir.build(end, Gather::new(inputs[0], [inputs[1]], Some(inputs[2].into()), None)).unwrap();
    assert_eq!(*ir.ty(gather.result), Type::int(8));
    assert_eq!(ir.defining_stmt(gather.result).unwrap().to_string(), "%1 = t.gather %0#0[%0#1] mask %0#2 : i8");

    let pair = ir.build(end, Pair::new(inputs[0], inputs[1])).unwrap();
    assert_eq!((pair.left, pair.right), (inputs[0], inputs[1]));
    assert!(ir.verify().is_ok() && ir.verify_type().is_err());
}

#[test]
fn a_type_error_names_statement_field_types_and_place() {
    let error = Ir::parse(&group(), &format!("{INPUTS}\n  \"t.pair\"(%x, %i) : (i8, index) -> ()")).unwrap_err();
    assert_eq!(error.message(), "`t.pair`: operand `right` must be `i8`, the type of `left`, but is `index`");
    assert_eq!(error.location().to_string(), "<input>:2:3");
}

#[test]
fn a_users_check_runs() {
    let error = Ir::parse(&group(), &format!("{INPUTS} %a = t.gather %x[%i, %i, %i] : i8")).unwrap_err();
    assert_eq!(error.message(), "`t.gather`: at most two indices");
}

#[test]
fn a_group_refuses_statements_outside_it() {
    let mut ir = Ir::new(&Group::new());
    let error = ir.insert(Position::End(ir.body_block().unwrap()), Leave::new()).unwrap_err();
    assert!(error.message().contains("is not in the group"), "{error}");
    assert!(Ir::parse(&Group::new(), r#""t.leave"() : () -> ()"#).is_err());
}
