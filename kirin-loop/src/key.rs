//! Names in the IR as keys of objects.

use kirin_core::Text;
use kirin_core::meaning::Fault;

/// The key that `name` stands for in a run. The IR holds any bytes, but JSON has only Unicode, and replacing the other
/// bytes would give two names one key.
pub(crate) fn key(name: &Text) -> Result<&str, Fault> {
    str::from_utf8(name.as_bytes()).map_err(|_| Fault::unsupported(format!("the name {name} is not UTF-8")))
}
