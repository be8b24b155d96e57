//! The inverse discrete Fourier transform, with the same result on every machine.

use std::f64::consts::TAU;

use super::balls::ROUNDING;

pub(super) type Complex = (f64, f64);

pub(super) fn product((a, b): Complex, (c, d): Complex) -> Complex {
    (a * c - b * d, a * d + b * c)
}

/// Transforms a power of two of values in place, and gives a bound on the 2-norm of the errors.
///
/// Each of the log n passes of Cooley and Tukey's method is unitary but for its scale, and adds a
/// few roundings relative to the norm: those of a root of unity, a product and a sum.
pub(super) fn invert(values: &mut [Complex]) -> f64 {
    let (count, passes) = (values.len(), values.len().ilog2());
    let norm = (values.iter().map(|(re, im)| re * re + im * im).sum::<f64>() / count as f64).sqrt();
    for at in 0..count {
        let mirrored = at.reverse_bits() >> (usize::BITS - passes);
        if at < mirrored {
            values.swap(at, mirrored);
        }
    }
    let mut roots = Vec::with_capacity(count / 2);
    for half in (0..passes).map(|pass| 1 << pass) {
        let root = |at: usize| libm::sincos(TAU * (at as f64 / (2 * half) as f64));
        roots.clear();
        roots.extend((0..half).map(root).map(|(sin, cos)| (cos, sin)));
        for pair in values.chunks_exact_mut(2 * half) {
            let (evens, odds) = pair.split_at_mut(half);
            for ((even, odd), &root) in evens.iter_mut().zip(odds).zip(&roots) {
                let turned = product(*odd, root);
                *odd = (even.0 - turned.0, even.1 - turned.1);
                *even = (even.0 + turned.0, even.1 + turned.1);
            }
        }
    }
    values.iter_mut().for_each(|it| *it = (it.0 / count as f64, it.1 / count as f64));
    10.0 * ROUNDING * f64::from(passes) * norm
}
