//! Closed forms for the five chess pieces, at coordinates of any size.
//!
//! None of their moves raises a coordinate, so a far edge changes nothing.

use dashu_base::BitTest;
use dashu_int::UBig;

use super::wythoff;
use crate::error::brief;
use crate::game::convention::Convention;
use crate::game::heap::misere_nim;
use crate::game::outcome::GameOutcome::{self, Draw, Lose, Win};
use crate::game::outcome::Target;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Classic {
    King,
    Rook,
    Bishop,
    Knight,
    Queen,
}

fn low_and_high(square: &[UBig]) -> (&UBig, &UBig) {
    ((&square[0]).min(&square[1]), (&square[0]).max(&square[1]))
}

/// The smaller coordinate modulo 3, and the difference between the two, counting up to 3.
fn knight_pattern(low: &UBig, high: &UBig) -> (u8, u8) {
    (low % 3u8, u8::try_from(high - low).map_or(3, |gap| gap.min(3)))
}

impl Classic {
    pub(super) const ALL: [Self; 5] =
        [Self::King, Self::Rook, Self::Bishop, Self::Knight, Self::Queen];

    pub(super) fn name(self) -> &'static str {
        match self {
            Self::King => "king",
            Self::Rook => "rook",
            Self::Bishop => "bishop",
            Self::Knight => "knight",
            Self::Queen => "queen",
        }
    }

    pub fn outcome(self, square: &[UBig], convention: Convention) -> GameOutcome {
        let Convention { misere, stuck_loses, .. } = convention;
        let (low, high) = low_and_high(square);
        match self {
            // Every move makes an even pair odd, and one move makes any other pair even. In
            // misère play the parity flips along the edges, where there is no choice.
            Self::King if misere && low.is_zero() => GameOutcome::lose_if(high.bit(0)),
            Self::King => GameOutcome::lose_if(!low.bit(0) && !high.bit(0)),
            Self::Rook if misere => misere_nim::outcome(square),
            // The second player copies each move along the other side.
            Self::Rook => GameOutcome::lose_if(low == high),
            Self::Queen => GameOutcome::lose_if(wythoff::is_lost(low, high, misere)),
            // Both are tame: misère play only swaps the Grundy values 0 and 1.
            Self::Bishop | Self::Knight if stuck_loses => {
                GameOutcome::lose_if(self.grundy(square) == Some(misere.into()))
            }
            Self::Bishop if low != high => Draw,
            Self::Bishop => GameOutcome::lose_if(*low == misere.into()),
            // A move takes 3 from X + Y, and answering it with the other one restores X - Y.
            // Whoever would lose steers away from the diagonal, and out of reach of the goal.
            Self::Knight => match (knight_pattern(low, high), misere) {
                ((0, 0), false) | ((1, 1), true) => Lose,
                ((1, 1), false) | ((0, 0) | (2, 2), true) => Win,
                _ => Draw,
            },
        }
    }

    /// The Grundy value when a stuck piece loses. The queen's has no known closed form.
    pub(super) fn grundy(self, square: &[UBig]) -> Option<UBig> {
        let (low, high) = low_and_high(square);
        Some(match self {
            // Each 2 x 2 block repeats the one before it, along the diagonal and along both edges.
            Self::King => (2 * u8::from(low.bit(0)) + u8::from(low.bit(0) != high.bit(0))).into(),
            Self::Rook => low ^ high,
            // A Nim heap of the steps that are left.
            Self::Bishop => low.clone(),
            // Taking 1 or 2 from the smaller coordinate, except beside the diagonal, where the
            // two coordinates change places.
            Self::Knight => match knight_pattern(low, high) {
                (1, 0) => UBig::ZERO,
                (2, 0 | 1) => UBig::ONE,
                (remainder, _) => remainder.into(),
            },
            Self::Queen => return None,
        })
    }

    /// The first `wanted` moves that reach `target`, in order, if a closed form gives them.
    pub(super) fn moves(
        self,
        square: &[UBig],
        target: &Target,
        convention: Convention,
        wanted: usize,
    ) -> Option<Vec<Vec<UBig>>> {
        let (x, y) = (&square[0], &square[1]);
        let mut moves: Vec<Vec<UBig>> = match (self, target) {
            (Self::Queen, Target::Grundy(_)) => return None,
            (Self::Queen, Target::Outcome(_)) => wythoff::winning_moves(x, y, convention.misere),
            (Self::King | Self::Knight, _) => {
                self.leaps().iter().filter_map(|leap| leap.taken_from(square)).collect()
            }
            (Self::Rook, _) => {
                let flips = match target {
                    Target::Grundy(value) => vec![value.clone()],
                    Target::Outcome(_) => vec![UBig::ZERO, UBig::ONE],
                };
                let pairs = flips.iter().flat_map(|by| [[y ^ by, y.clone()], [x.clone(), x ^ by]]);
                pairs.filter(|[to_x, to_y]| to_x < x || to_y < y).map(Vec::from).collect()
            }
            (Self::Bishop, _) => {
                let low = x.min(y);
                let left: Box<dyn Iterator<Item = UBig>> = match target {
                    Target::Grundy(value) => Box::new([value.clone()].into_iter()),
                    Target::Outcome(Draw) => Box::new((0..wanted).map(UBig::from)),
                    Target::Outcome(_) => Box::new([UBig::ZERO, UBig::ONE].into_iter()),
                };
                let back = left.take_while(|left| left < low).map(|left| low - left);
                back.map(|back| vec![x - &back, y - &back]).collect()
            }
        };
        moves.retain(|to| match target {
            Target::Outcome(outcome) => self.outcome(to, convention) == *outcome,
            Target::Grundy(value) => self.grundy(to).as_ref() == Some(value),
        });
        moves.sort_unstable();
        moves.truncate(wanted);
        Some(moves)
    }

    pub(super) fn reason(self, square: &[UBig], convention: Convention) -> String {
        let Convention { misere, stuck_loses, .. } = convention;
        let (low, high) = low_and_high(square);
        let reason = match (self, self.outcome(square, convention)) {
            (Self::Queen, _) => return wythoff::reason(low, high, misere),
            (Self::Rook, _) if misere => return misere_nim::reason(square),
            (Self::Rook, Lose) => "X = Y, so the opponent can copy every move along the other side",
            (Self::Rook, _) => "X and Y differ, and one move makes them equal",
            (Self::King, _) if misere && low.is_zero() => {
                "on an edge every move is forced, and an odd distance loses in misère play"
            }
            (Self::King, Lose) => "X and Y are both even, and every move makes one of them odd",
            (Self::King, _) if misere => {
                "off the edges, a king loses only if X and Y are both even"
            }
            (Self::King, _) => "X or Y is odd, and one move makes both even",
            (Self::Bishop, Draw) => "X and Y differ, so the bishop can only reach an edge",
            (Self::Bishop, _) => return format!("the bishop is a Nim heap of {}", brief(low)),
            (Self::Knight, _) if stuck_loses => {
                let value = self.grundy(square).unwrap_or_default();
                let lost = u8::from(misere);
                return format!(
                    "the knight's Grundy values repeat every 3,3: this is a {value}, and a {lost} loses"
                );
            }
            (Self::Knight, Draw) if (low + high) % 3u8 != 0 => {
                "each move takes 3 from X + Y, and 3 does not divide it, so the goal is out of reach"
            }
            (Self::Knight, Draw) => "whoever would lose can steer the knight away from the goal",
            (Self::Knight, _) => {
                let gap = high - low;
                return format!(
                    "3 divides X + Y and they differ by {gap}, which repeats each time 1,2 answers 2,1"
                );
            }
        };
        reason.into()
    }
}
