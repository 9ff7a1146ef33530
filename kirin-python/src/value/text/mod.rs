//! Values as text: `repr`, `str` and `format`.

mod format;
mod repr;
