//! Binomial coefficients.

use dashu_int::UBig;

/// The ways to choose 0, 1, ..., `count` of so many things.
pub(crate) fn binomials(count: u64) -> impl Iterator<Item = UBig> {
    (0..=count).scan(UBig::ONE, move |ways, chosen| {
        let next = &*ways * (count - chosen) / (chosen + 1);
        Some(std::mem::replace(ways, next))
    })
}
