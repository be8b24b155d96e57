//! The queen's losing squares, which are the pairs (floor(k phi), floor(k phi) + k).
//!
//! By Beatty's theorem the two sequences hold every number once, and each difference k comes once.
//! So each row, column and diagonal has one losing square: no move joins two, and every other
//! square sees one (Wythoff, 1907).
//!
//! In misère play 0,1 and 2,2 stand in for 0,0 and 1,2. They use the same numbers and differences,
//! so the later pairs stay.

use dashu_base::{BitTest, SquareRoot};
use dashu_int::UBig;

use crate::error::brief;

/// floor(k phi) = floor((k + sqrt(5 k^2)) / 2), and rounding the root down first changes nothing.
fn times_phi(k: &UBig) -> UBig {
    (k + (k.sqr() * 5u8).sqrt()) >> 1
}

/// The smaller coordinate of the losing squares whose coordinates differ by `k`.
fn lower(k: &UBig, misere: bool) -> UBig {
    match u8::try_from(k) {
        Ok(0) if misere => 2u8.into(),
        Ok(1) if misere => UBig::ZERO,
        _ => times_phi(k),
    }
}

/// The other coordinate of the losing square that has `n` for one.
fn partner(n: &UBig, misere: bool) -> UBig {
    if misere && *n <= 2u8.into() {
        return if n.bit(1) { n.clone() } else { n ^ 1u8 };
    }
    // As 1 / phi = phi - 1, this is floor((n + 1) / phi): the only k that `n` can be lower for.
    let next = n + 1u8;
    let k = times_phi(&next) - next;
    if times_phi(&k) == *n { n + k } else { times_phi(n) - n }
}

pub fn is_lost(low: &UBig, high: &UBig, misere: bool) -> bool {
    lower(&(high - low), misere) == *low
}

/// The losing squares that a queen can reach, in no order.
pub fn winning_moves(x: &UBig, y: &UBig, misere: bool) -> Vec<Vec<UBig>> {
    let (low, high) = (x.min(y), x.max(y));
    let mut moves = Vec::new();
    let on_diagonal = lower(&(high - low), misere);
    if on_diagonal < *low {
        let back = low - on_diagonal;
        moves.push(vec![x - &back, y - &back]);
    }
    let (in_row, in_column) = (partner(y, misere), partner(x, misere));
    if in_row < *x {
        moves.push(vec![in_row, y.clone()]);
    }
    if in_column < *y {
        moves.push(vec![x.clone(), in_column]);
    }
    moves
}

pub fn reason(low: &UBig, high: &UBig, misere: bool) -> String {
    let k = high - low;
    let lower = lower(&k, misere);
    let pair = format!("{},{}", brief(&lower), brief(&lower + &k));
    match (misere && k <= UBig::ONE, lower == *low, brief(k)) {
        (true, ..) => {
            "in misère play 0,1 and 2,2 lose, and so do the Wythoff pairs from 3,5".into()
        }
        (_, true, k) => {
            format!("{pair} is the Wythoff pair floor(k phi), floor(k phi) + k for k = {k}")
        }
        (_, false, k) => {
            format!("this is no Wythoff pair, since the pair that differs by {k} is {pair}")
        }
    }
}
