//! Lasker's Nim: take any number from a heap, or split it in two.
//!
//! Taking reaches the value of every smaller heap. Splitting 4k + 3 into 1 and 4k + 2 reaches
//! 4k + 3 too, and no split of 4k + 4 does, so those two heaps trade values. No split of another
//! heap reaches its size.

use dashu_base::BitTest;
use dashu_int::UBig;

/// A heap's Grundy value, and also the heap that has a value.
pub fn value(size: &UBig) -> UBig {
    match size % 4u8 {
        3 => size + 1u8,
        0 if !size.is_zero() => size - 1u8,
        _ => size.clone(),
    }
}

/// What the moves leave that reach `target`. The first `wanted` in order are among them.
///
/// The values A and B of a split add up to within 2 of the size. As A + B = (A xor B) + 2 (A and B),
/// each such sum fixes the bits that they share, and A takes any of the target's bits besides.
pub fn options(size: &UBig, target: &UBig, wanted: usize) -> Vec<Vec<UBig>> {
    let mut options: Vec<_> =
        Some(value(target)).filter(|left| left < size).map(|left| vec![left]).into_iter().collect();
    let other_bits = ((UBig::ONE << target.bit_len()) - 1u8) ^ target;
    let next = |bits: &UBig| (bits != target).then(|| ((bits | &other_bits) + 1u8) & target);
    for sum in (0..=4u8).map(|more| size + more).filter(|sum| *sum >= target + 2u8) {
        let twice_shared = sum - 2u8 - target;
        let shared = &twice_shared >> 1;
        if twice_shared.bit(0) || !(&shared & target).is_zero() {
            continue;
        }
        // Whether A gives that sum depends on its last two bits, so one in four does or none.
        let tries = wanted.saturating_add(3).saturating_mul(4);
        for bits in std::iter::successors(Some(UBig::ZERO), next).take(tries) {
            let first = bits | &shared;
            let (a, b) = (value(&first), value(&(&first ^ target)));
            if !a.is_zero()
                && a <= b
                && &a + &b == *size
                && first + value(&b) == &twice_shared + target
            {
                options.push(vec![a, b]);
            }
        }
    }
    options
}
