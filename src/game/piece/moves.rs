//! How a piece moves.

use dashu_int::{IBig, UBig};

use super::classic::Classic;
use crate::game::convention::Convention;

/// One way to move: from X,Y to X-A,Y-B, where `by` is A and B, and A + B > 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Step {
    pub by: [i64; 2],
    /// Whether one move may repeat the step any number of times.
    pub rides: bool,
}

const fn leap(a: i64, b: i64) -> Step {
    Step { by: [a, b], rides: false }
}

const fn ride(a: i64, b: i64) -> Step {
    Step { by: [a, b], rides: true }
}

/// The moves of a chess piece that raise neither coordinate.
pub fn named_steps(name: &str) -> Option<&'static [Step]> {
    match name {
        "nightrider" => Some(const { &[ride(1, 2), ride(2, 1)] }),
        "wythoff" => named_steps("queen"),
        _ => Classic::ALL.into_iter().find(|classic| classic.name() == name).map(Classic::steps),
    }
}

impl Classic {
    /// In the order that [`Piece::new`] leaves them in.
    pub(super) fn steps(self) -> &'static [Step] {
        match self {
            Self::King => const { &[leap(0, 1), leap(1, 0), leap(1, 1)] },
            Self::Rook => const { &[ride(0, 1), ride(1, 0)] },
            Self::Bishop => const { &[ride(1, 1)] },
            Self::Knight => const { &[leap(1, 2), leap(2, 1)] },
            Self::Queen => const { &[ride(0, 1), ride(1, 0), ride(1, 1)] },
        }
    }
}

impl Step {
    /// Whether one move by this step can cover the distance `by`.
    fn covers(self, by: &[IBig; 2]) -> bool {
        let [a, b] = self.by.map(IBig::from);
        let times = if self.rides { (&by[0] + &by[1]) / (&a + &b) } else { IBig::ONE };
        times > IBig::ZERO && &times * a == by[0] && &times * b == by[1]
    }

    /// The square one step on, unless it is past a near edge.
    pub(super) fn taken_from(self, square: &[UBig]) -> Option<Vec<UBig>> {
        let moved = square.iter().zip(self.by).map(|(at, by)| IBig::from(at.clone()) - by);
        moved.map(|coordinate| UBig::try_from(coordinate).ok()).collect()
    }
}

/// All of a piece's steps. Two pieces with the same moves are equal, however they were written.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Piece {
    pub(super) steps: Vec<Step>,
}

impl Piece {
    pub fn new(mut steps: Vec<Step>) -> Self {
        steps.sort_unstable();
        steps.dedup();
        let all = steps.clone();
        steps.retain(|step| {
            let by = step.by.map(IBig::from);
            !all.iter().any(|other| other != step && other.rides && other.covers(&by))
        });
        Self { steps }
    }

    /// The chess piece that has just these moves, and so a closed form.
    pub(super) fn classic(&self) -> Option<Classic> {
        Classic::ALL.into_iter().find(|classic| classic.steps() == self.steps)
    }

    /// With steps 1,0 and 0,1 a piece can move from every square but the goal.
    pub fn can_draw(&self, convention: Convention) -> bool {
        let has = |by| self.steps.iter().any(|step| step.by == by);
        !(convention.stuck_loses || has([1, 0]) && has([0, 1]))
    }

    /// Whether one move joins two squares, on a board with no far edge.
    pub fn allows(&self, from: &[UBig], to: &[UBig]) -> bool {
        let distance = |axis: usize| IBig::from(from[axis].clone()) - &to[axis];
        to.len() == 2 && self.steps.iter().any(|step| step.covers(&[distance(0), distance(1)]))
    }

    /// The squares one step away, on a board with no far edge.
    pub fn single_steps(&self, from: &[UBig]) -> impl Iterator<Item = Vec<UBig>> {
        self.steps.iter().filter_map(|step| step.taken_from(from))
    }
}
