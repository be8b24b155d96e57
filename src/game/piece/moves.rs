//! How a piece moves.

use dashu_int::{IBig, UBig};

use super::classic::Classic;
use crate::game::convention::Convention;

/// A move from X,Y to X-A,Y-B, where `by` is A and B, and A + B > 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Leap {
    pub by: [i64; 2],
    /// Whether one move may repeat the leap any number of times, as a rook does.
    pub rides: bool,
}

const fn leap(a: i64, b: i64) -> Leap {
    Leap { by: [a, b], rides: false }
}

const fn ride(a: i64, b: i64) -> Leap {
    Leap { by: [a, b], rides: true }
}

/// The moves of a chess piece that raise neither coordinate.
pub fn named_leaps(name: &str) -> Option<&'static [Leap]> {
    match name {
        "nightrider" => Some(const { &[ride(1, 2), ride(2, 1)] }),
        "wythoff" => named_leaps("queen"),
        _ => Classic::ALL.into_iter().find(|classic| classic.name() == name).map(Classic::leaps),
    }
}

impl Classic {
    /// In the order that [`Piece::new`] leaves them in.
    pub(super) fn leaps(self) -> &'static [Leap] {
        match self {
            Self::King => const { &[leap(0, 1), leap(1, 0), leap(1, 1)] },
            Self::Rook => const { &[ride(0, 1), ride(1, 0)] },
            Self::Bishop => const { &[ride(1, 1)] },
            Self::Knight => const { &[leap(1, 2), leap(2, 1)] },
            Self::Queen => const { &[ride(0, 1), ride(1, 0), ride(1, 1)] },
        }
    }
}

impl Leap {
    /// Whether one move by this leap can cover the distance `by`.
    fn covers(self, by: &[IBig; 2]) -> bool {
        let [a, b] = self.by.map(IBig::from);
        let times = if self.rides { (&by[0] + &by[1]) / (&a + &b) } else { IBig::ONE };
        times > IBig::ZERO && &times * a == by[0] && &times * b == by[1]
    }

    /// The square one leap on, unless it is past a near edge.
    pub(super) fn taken_from(self, square: &[UBig]) -> Option<Vec<UBig>> {
        let moved = square.iter().zip(self.by).map(|(at, by)| IBig::from(at.clone()) - by);
        moved.map(|coordinate| UBig::try_from(coordinate).ok()).collect()
    }
}

/// All of a piece's leaps. Two pieces with the same moves are equal, however they were written.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Piece {
    pub(super) leaps: Vec<Leap>,
}

impl Piece {
    pub fn new(mut leaps: Vec<Leap>) -> Self {
        leaps.sort_unstable();
        leaps.dedup();
        let all = leaps.clone();
        leaps.retain(|leap| {
            let by = leap.by.map(IBig::from);
            !all.iter().any(|other| other != leap && other.rides && other.covers(&by))
        });
        Self { leaps }
    }

    /// The chess piece that has just these moves, and so a closed form.
    pub fn classic(&self) -> Option<Classic> {
        Classic::ALL.into_iter().find(|classic| classic.leaps() == self.leaps)
    }

    /// With leaps 1,0 and 0,1 a piece can move from every square but the goal.
    pub fn can_draw(&self, convention: Convention) -> bool {
        let has = |by| self.leaps.iter().any(|leap| leap.by == by);
        !(convention.stuck_loses || has([1, 0]) && has([0, 1]))
    }

    /// If none does, a far edge changes nothing.
    #[cfg(feature = "report")]
    pub fn raises_a_coordinate(&self) -> bool {
        self.leaps.iter().any(|leap| leap.by.iter().any(|&by| by < 0))
    }

    #[cfg(feature = "report")]
    pub fn longest_step(&self) -> u64 {
        self.leaps.iter().flat_map(|leap| leap.by).map(i64::unsigned_abs).max().unwrap_or(0)
    }

    /// Whether one move joins two squares, on a board with no far edge.
    pub fn allows(&self, from: &[UBig], to: &[UBig]) -> bool {
        let distance = |axis: usize| IBig::from(from[axis].clone()) - &to[axis];
        to.len() == 2 && self.leaps.iter().any(|leap| leap.covers(&[distance(0), distance(1)]))
    }

    /// The squares one move away, and no more than `most` along each line.
    pub fn squares_from(
        &self,
        from: &[UBig],
        convention: Convention,
        most: usize,
    ) -> Vec<Vec<UBig>> {
        let along = |leap: &Leap| {
            let leap = *leap;
            let further = move |square: &Vec<UBig>| leap.taken_from(square).filter(|_| leap.rides);
            std::iter::successors(leap.taken_from(from), further)
                .take_while(|to| convention.is_on_board(to))
                .take(most)
        };
        self.leaps.iter().flat_map(along).collect()
    }

    /// The squares one leap away, on a board with no far edge.
    pub fn single_leaps(&self, from: &[UBig]) -> impl Iterator<Item = Vec<UBig>> {
        self.leaps.iter().filter_map(|leap| leap.taken_from(from))
    }
}
