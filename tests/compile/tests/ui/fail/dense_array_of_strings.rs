use kirin_fold::prelude::*;

#[derive(Statement)]
pub struct Labels {
    #[attribute(dense_array)]
    pub names: Vec<String>,
}

fn main() {}
