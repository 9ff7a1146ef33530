//! What each Cargo feature adds. Without it the flags are still there, and say how to get it.

pub mod jit;
pub mod loops;
pub mod proofs;
pub mod python;

#[cfg(not(all(feature = "loop", feature = "prove", feature = "python")))]
fn missing<T>(feature: &str) -> kirin_core::Result<T> {
    let message =
        format!("this program was built without the `{feature}` feature of kirin-opt, which is on by default");
    Err(kirin_core::Error::new(message))
}
