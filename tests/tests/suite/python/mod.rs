//! The Python reader and its dialects.

mod inference;
mod kirin;
mod programs;
mod syntax;
