use kirin_fold::prelude::*;

#[dialect(name = "toy", types(Token))]
pub struct Toy;

#[derive(PartialEq, Eq, Hash)]
pub struct Token;

impl std::fmt::Display for Token {
    fn fmt(&self, _: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        Ok(())
    }
}

impl CustomType for Token {
    const NAME: &'static str = "token";

    fn parse(_: &mut Parser<'_>) -> Result<Self, Error> {
        Ok(Self)
    }
}

fn main() {}
