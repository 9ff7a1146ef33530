// A user's own type, constant and matcher, and a folder that two statements share.

use std::fmt;

use kirin_fold::OperandMatcher;
use kirin_fold::prelude::*;

#[dialect(name = "text", statements(Literal, Concat, Join), types(Str), attributes(Word), folders(CONCAT, JOIN))]
struct Strings;

#[derive(PartialEq, Eq, Hash)]
struct Str;

impl fmt::Display for Str {
    fn fmt(&self, _: &mut fmt::Formatter<'_>) -> fmt::Result {
        Ok(())
    }
}

impl CustomType for Str {
    const NAME: &'static str = "text.str";

    fn parse(_: &mut Parser<'_>) -> Result<Self, Error> {
        Ok(Self)
    }
}

#[derive(Clone, PartialEq, Eq, Hash)]
struct Word(Text);

impl fmt::Display for Word {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "<{}>", self.0)
    }
}

impl CustomAttr for Word {
    const NAME: &'static str = "text.word";

    fn parse(parser: &mut Parser<'_>) -> Result<Self, Error> {
        let text = parser.expect("<").and_then(|()| parser.string())?;
        parser.expect(">").map(|()| Self(text))
    }
}

#[derive(Statement)]
#[statement(constant, format = "$value")]
struct Literal {
    #[attribute]
    value: Constant,
    #[result(= value.ty())]
    result: Value,
}

macro_rules! binary {
    ($name:ident) => {
        #[derive(Statement)]
        #[statement(pure, format = "$lhs, $rhs")]
        #[statement(meaning = |a: Word, b: Word| Word([a.0.as_bytes(), b.0.as_bytes()].concat().as_slice().into()))]
        struct $name {
            #[operand(= Type::from(Str))]
            lhs: Value,
            #[operand(= Type::from(Str))]
            rhs: Value,
            #[result(= Type::from(Str))]
            result: Value,
        }
    };
}

binary!(Concat);
binary!(Join);

#[derive(Clone)]
struct Empty;

impl OperandMatcher<'_> for Empty {
    fn matches(operand: Any<'_>) -> Option<Self> {
        (operand.as_constant()?.splat::<Word>()?.0 == *"").then_some(Self)
    }
}

const fn empty_is_neutral<S: Statement>() -> StaticFolder<S> {
    folder![|x: Typed<Str>, _: Empty| x]
}

static CONCAT: StaticFolder<Concat> = folder![..empty_is_neutral()];
static JOIN: StaticFolder<Join> = empty_is_neutral();

fn main() -> Result<(), Error> {
    let group = Group::new().with::<Strings>().allow_unknown(true);
    let text = r#"
        %x = "io.read"() : () -> !text.str
        %e = text.literal #text.word<""> : !text.str
        %a = text.literal #text.word<"a"> : !text.str
        %y = text.join %x, %e
        %aa = text.concat %a, %a
        "io.write"(%y, %aa) : (!text.str, !text.str) -> ()"#;
    let mut ir = Ir::parse(&group, text)?;
    Optimizer::new(&group).run(Pass::Canonicalize, &mut ir)?;
    assert!(ir.to_string().contains(r#"#text.word<"aa">"#) && !ir.to_string().contains("join"), "{ir}");
    Ok(())
}
