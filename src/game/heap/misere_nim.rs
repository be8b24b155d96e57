//! Nim in which the last move loses (Bouton, 1901).
//!
//! It is played as usual while some heap is above 1. The move that ends that leaves an odd number
//! of heaps of 1, where the usual one would leave an even number.

use dashu_int::UBig;

use crate::error::brief;
use crate::game::outcome::GameOutcome;

/// The nim-sum, and the number of heaps above 1.
fn sum_and_large(heaps: &[UBig]) -> (UBig, usize) {
    let sum = heaps.iter().fold(UBig::ZERO, |sum, size| sum ^ size);
    (sum, heaps.iter().filter(|size| **size > UBig::ONE).count())
}

pub fn outcome(heaps: &[UBig]) -> GameOutcome {
    let (sum, large) = sum_and_large(heaps);
    GameOutcome::lose_if(sum == (large == 0).into())
}

/// For each heap, the size to which a winning move takes it, if one does.
pub fn moves(heaps: &[UBig]) -> impl Iterator<Item = Option<UBig>> {
    let (sum, large) = sum_and_large(heaps);
    heaps.iter().map(move |size| {
        let others_are_small = large == usize::from(*size > UBig::ONE);
        Some(&sum ^ size ^ u8::from(others_are_small)).filter(|left| left < size)
    })
}

pub fn reason(heaps: &[UBig]) -> String {
    match sum_and_large(heaps) {
        (sum, 0) => {
            let parity = if sum.is_zero() { "even" } else { "odd" };
            format!("no heap is above 1, and the number of moves left is {parity}")
        }
        (sum, _) => format!(
            "while a heap is above 1, a nim-sum of 0 loses in misère play too, and here it is {}",
            brief(sum)
        ),
    }
}
