//! A loop program as a naive lowering leaves it, with all its work in the inner loops, and its data.

use std::io::{Result, Write};

use fastrand::Rng;

pub const LISTING: &str = include_str!("../../programs/orders.loopir");
pub const ITEMS: usize = 20;
pub const OFFERS: usize = 200;

/// Writes JSON with this many orders.
pub fn data(out: &mut dyn Write, orders: usize) -> Result<()> {
    let mut rng = Rng::with_seed(1);
    let offers = list(OFFERS, || format!("{:.3}", rng.f64()));
    write!(out, r#"{{"tax": 0.2, "fee_rate": 0.015, "spread": 0.25, "offers": [{offers}], "orders": ["#)?;
    for order in 0..orders {
        let items = list(ITEMS, || format!(r#"{{"price": {:.2}, "count": {}}}"#, 100.0 * rng.f64(), rng.u8(1..10)));
        let comma = if order == 0 { "" } else { "," };
        writeln!(out, r#"{comma}{{"discount": {:.2}, "items": [{items}]}}"#, rng.f64() / 2.0)?;
    }
    writeln!(out, "]}}")
}

fn list(length: usize, element: impl FnMut() -> String) -> String {
    std::iter::repeat_with(element).take(length).collect::<Vec<_>>().join(", ")
}
