//! Games with loops, solved backwards from their ends.

use super::meter::{Meter, Stop};
use super::outcome::GameOutcome;

/// Numbered positions and their moves.
#[derive(Default)]
pub(super) struct Graph {
    /// Where each position's moves end.
    ends: Vec<usize>,
    moves: Vec<u32>,
    /// The outcome of each position that has no moves.
    outcomes: Vec<Option<GameOutcome>>,
}

/// A value, and a rank that falls as a winner comes nearer to the end. A winning move need not
/// make progress, but one to the least rank does.
pub(super) type Ranked<T> = (T, u32);

impl Graph {
    pub fn len(&self) -> usize {
        self.ends.len()
    }

    /// What it takes, with what solving it will.
    pub fn bytes(&self) -> usize {
        40 * self.ends.len() + 8 * self.moves.len()
    }

    /// Adds the next position, which has `outcome` if it has no moves.
    pub fn add(&mut self, moves: &[u32], outcome: GameOutcome) {
        self.moves.extend(moves);
        self.ends.push(self.moves.len());
        self.outcomes.push(moves.is_empty().then_some(outcome));
    }

    fn from(&self, position: u32) -> &[u32] {
        let start = position.checked_sub(1).map_or(0, |before| self.ends[before as usize]);
        &self.moves[start..self.ends[position as usize]]
    }

    fn positions(&self) -> std::ops::Range<u32> {
        0..self.len() as u32
    }

    fn reversed(&self) -> Self {
        let mut ends = vec![0; self.len()];
        self.moves.iter().for_each(|&to| ends[to as usize] += 1);
        let mut total = 0;
        ends.iter_mut().for_each(|end| total += std::mem::replace(end, total));
        let mut moves = vec![0; total];
        for position in self.positions() {
            for &to in self.from(position) {
                moves[ends[to as usize]] = position;
                ends[to as usize] += 1;
            }
        }
        Self { ends, moves, outcomes: Vec::new() }
    }

    /// A position is won once a move reaches a lost one, and lost once all reach won ones. The
    /// rest are drawn. The rank is the number of moves to the end.
    pub fn outcomes(&self) -> Vec<Ranked<GameOutcome>> {
        use GameOutcome::{Draw, Lose, Win};
        let before = self.reversed();
        let mut values: Vec<_> = self.outcomes.iter().map(|end| (end.unwrap_or(Draw), 0)).collect();
        let mut open: Vec<u32> = self.positions().map(|at| self.from(at).len() as u32).collect();
        let mut queue: Vec<u32> =
            self.positions().filter(|&at| values[at as usize].0 != Draw).collect();
        let mut next = 0;
        while let Some(&position) = queue.get(next) {
            next += 1;
            let (outcome, rank) = values[position as usize];
            for &earlier in before.from(position) {
                let at = earlier as usize;
                open[at] -= 1;
                if values[at].0 == Draw && (outcome == Lose || open[at] == 0) {
                    values[at] = (if outcome == Lose { Win } else { Lose }, rank + 1);
                    queue.push(earlier);
                }
            }
        }
        values
    }

    /// Grundy values, by Smith's rule for games with loops: a position has the value m if its moves
    /// leave all below m and not m, and each that leaves no smaller value can be answered by a move
    /// to m. One that can reach a position with no such value gets none.
    pub fn grundy_values(&self, meter: &mut Meter) -> Result<Vec<Ranked<Option<u32>>>, Stop> {
        let before = self.reversed();
        let mut values = vec![(None, 0); self.len()];
        // The positions whose moves leave every value so far.
        let ends_well =
            |&at: &u32| self.outcomes[at as usize].is_none_or(|end| end == GameOutcome::Lose);
        let mut pending: Vec<u32> = self.positions().filter(ends_well).collect();
        let (mut open, mut reaches) = (vec![0; self.len()], vec![None; self.len()]);
        let (mut value, mut rank) = (0, 0);
        while !pending.is_empty() {
            let mut queue = Vec::new();
            for &position in &pending {
                let moves = self.from(position);
                meter.spend(8 + 4 * moves.len() as u64)?;
                let unvalued = moves.iter().filter(|&&to| values[to as usize].0.is_none()).count();
                open[position as usize] = unvalued;
                queue.extend((unvalued == 0).then_some(position));
            }
            while let Some(position) = queue.pop() {
                values[position as usize] = (Some(value), rank);
                rank += 1;
                for &answerable in before.from(position) {
                    let at = answerable as usize;
                    if values[at].0.is_some() || reaches[at].replace(value) == Some(value) {
                        continue;
                    }
                    for &earlier in before.from(answerable) {
                        let open = &mut open[earlier as usize];
                        queue.extend((*open == 1).then_some(earlier));
                        *open = open.saturating_sub(1);
                    }
                }
            }
            pending.iter().for_each(|&position| open[position as usize] = 0);
            pending.retain(|&position| reaches[position as usize] == Some(value));
            value += 1;
        }
        let mut lacking: Vec<u32> =
            self.positions().filter(|&at| values[at as usize].0.is_none()).collect();
        while let Some(position) = lacking.pop() {
            let earlier = before.from(position).iter();
            lacking.extend(earlier.filter(|&&at| values[at as usize].0.take().is_some()));
        }
        Ok(values)
    }
}
