//! Values from and to JSON.

mod integers;
mod read;
mod write;
