//! A large part in floats, by sweeps that read its edges in the order in which they lie.
//!
//! Most fights end soon, however many of their states lead back to each other. Value iteration then
//! reaches the last digit sooner than strategy iteration has evaluated a few policies. Each step
//! here gives up after some sweeps, and leaves the part to `improve` and `certify`.
//!
//! The part may be *folded*: an edge that leads to the mirror of one of its states has a negative
//! chance. What belongs to one chooser is therefore kept in *cells*, two for each state, and such an
//! edge leads from Max's cell to Min's.

use super::certify::{CAUTION, LENGTH_SLACK, MAX_VALUE, REPLY_DRIFTS};
use super::graph::Chooser;
use super::improve::margin_for;
use super::part::{Part, Secured, UNRANKED};
use super::share::{share, threads};
use crate::markov::{Edge, Effort, Stop};

/// The most sweeps of one search of the graph, and of the lengths.
const MAX_SWEEPS: usize = 200;
/// After so many sweeps, the values must settle by a factor of [`PACE`] in each [`WINDOW`]. At a
/// slower pace, strategy iteration is the quicker.
const GRACE: usize = 64;
const WINDOW: usize = 32;
const PACE: f64 = 32.0;
/// A part of at least [`SHARED`] states is swept in batches, whose states do not see each other's
/// new values, so that threads can take their chunks in any order.
const SHARED: usize = 1 << 17;
const BATCH: usize = 1 << 14;
const CHUNK: usize = 1 << 11;
/// Lengths are good enough once a sweep changes none by more than this.
const LENGTH_CHANGE: f64 = 0.25;

/// Each state's value and move, and how far at most either chooser's moves fall short, if that can
/// be proved.
type Settled = (Vec<Found>, Option<f64>);

/// A state's value and move, and in how few moves its leader can force a chance of the end.
#[derive(Clone, Copy)]
pub(super) struct Found {
    pub(super) state: usize,
    pub(super) value: f64,
    pub(super) label: u16,
    pub(super) rank: u32,
}

pub(super) struct Sweeps<'a, 'b> {
    pub(super) part: &'a Part<f64>,
    /// The chances from this number on are negative.
    pub(super) negative: u32,
    pub(super) effort: &'a mut Effort<'b>,
}

/// How a search ranks cells: as [`Attractor`](super::attract::Attractor) does states.
struct Ranking<A> {
    /// By a move and the chooser whose cell is in question.
    allowed: A,
    /// 1 if the choosers' cells differ, and 0 if Max's stand for both.
    layers: usize,
    ranks: Vec<u32>,
}

/// A cell's state and its chooser's number.
#[inline]
fn split(cell: u32) -> (usize, usize) {
    (cell as usize / 2, cell as usize % 2)
}

#[inline]
fn sign(chooser: Chooser) -> f64 {
    chooser.view(&1.0)
}

impl Sweeps<'_, '_> {
    /// The cell that an edge leads to from one of `layer`'s.
    #[inline]
    fn cell(&self, edge: &Edge, layer: usize, layers: usize) -> usize {
        2 * edge.target as usize + ((layer ^ usize::from(edge.chance >= self.negative)) & layers)
    }

    /// Counts a sweep of so many states or cells.
    fn spend(&mut self, cells: usize) -> Result<(), Stop> {
        let each = (self.part.edges.len() + self.part.moves.len()).div_ceil(self.part.len());
        self.effort.spend(cells as u64 * each as u64)
    }

    #[inline]
    fn rank_of<A>(&self, each: usize, layer: usize, ranking: &Ranking<A>) -> u32 {
        let own = self.part.moves[each].rank;
        // A state of the part has at least the rank 1.
        let edges = if own <= 2 { &[] } else { self.part.edges_of(each) };
        let ranks = edges.iter().map(|edge| ranking.ranks[self.cell(edge, layer, ranking.layers)]);
        ranks.fold(own, |least, rank| least.min(rank.saturating_add(1)))
    }

    /// Lowers the ranks of `cells` until none changes, and tells whether that happened in time.
    fn rank<A: Fn(usize, usize) -> bool>(
        &mut self,
        cells: &[u32],
        ranking: &mut Ranking<A>,
        resists: impl Fn(usize, usize) -> bool,
    ) -> Result<bool, Stop> {
        for _ in 0..MAX_SWEEPS {
            let mut has_changed = false;
            for &cell in cells {
                let (state, layer) = split(cell);
                if ranking.ranks[cell as usize] == 1 {
                    continue;
                }
                let moves = self.part.moves_of(state).filter(|&it| (ranking.allowed)(it, layer));
                let ranks = moves.map(|each| self.rank_of(each, layer, ranking));
                let rank = if resists(state, layer) { ranks.max() } else { ranks.min() };
                let rank = rank.unwrap_or(UNRANKED);
                has_changed |= std::mem::replace(&mut ranking.ranks[cell as usize], rank) != rank;
            }
            self.spend(cells.len())?;
            if !has_changed {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// The first of a state's allowed moves that has the least rank.
    fn soonest<A>(&self, state: usize, layer: usize, ranking: &Ranking<A>) -> Option<usize>
    where
        A: Fn(usize, usize) -> bool,
    {
        let moves = self.part.moves_of(state).filter(|&each| (ranking.allowed)(each, layer));
        moves.min_by_key(|&each| self.rank_of(each, layer, ranking))
    }

    /// The states from which a chooser wins with certainty, as [`sure`](super::sure) finds them.
    pub(super) fn wins(&mut self) -> Result<Option<Vec<Found>>, Stop> {
        let (part, negative) = (self.part, self.negative);
        let is_own = |state: usize, layer: usize| part.chooser(state) as usize == layer;
        let is_clean = |each: usize, layer: usize, hopeful: &[bool]| {
            let cell = |edge: &Edge| {
                2 * edge.target as usize + (layer ^ usize::from(edge.chance >= negative))
            };
            part.moves[each].secured.includes(Secured::win(Chooser::BOTH[layer]))
                && part.edges_of(each).iter().all(|edge| hopeful[cell(edge)])
        };
        let mut cells: Vec<_> = (0..2 * part.len() as u32).collect();
        let (mut hopeful, mut patience) = (vec![true; cells.len()], cells.len() * GRACE);
        while patience > cells.len() {
            let before = cells.len();
            patience -= before;
            cells.retain(|&cell| {
                let (state, layer) = split(cell);
                let (mut moves, clean) =
                    (part.moves_of(state), |each| is_clean(each, layer, &hopeful));
                let stays = if is_own(state, layer) { moves.any(clean) } else { moves.all(clean) };
                hopeful[cell as usize] = stays;
                stays
            });
            self.spend(before)?;
            if cells.len() < before {
                continue;
            }
            let allowed = |each, layer| is_clean(each, layer, &hopeful);
            let mut ranking = Ranking { allowed, layers: 1, ranks: vec![UNRANKED; hopeful.len()] };
            if !self.rank(&cells, &mut ranking, |state, layer| !is_own(state, layer))? {
                break;
            }
            if cells.iter().all(|&cell| ranking.ranks[cell as usize] != UNRANKED) {
                let found = cells.iter().map(|&cell| {
                    let (state, layer) = split(cell);
                    let soonest =
                        is_own(state, layer).then(|| self.soonest(state, layer, &ranking));
                    let each = soonest.flatten().unwrap_or(part.moves_of(state).start);
                    let (value, label) = (sign(Chooser::BOTH[layer]), part.moves[each].label);
                    Found { state, value, label, rank: ranking.ranks[cell as usize] }
                });
                return Ok(Some(found.collect()));
            }
            // Where the win cannot be brought nearer, the other chooser can hold a draw.
            let ranks = ranking.ranks;
            hopeful.iter_mut().zip(&ranks).for_each(|(hope, &rank)| *hope = rank != UNRANKED);
            cells.retain(|&cell| hopeful[cell as usize]);
            patience = patience.saturating_sub(4 * before);
        }
        Ok(None)
    }

    /// Values that a sweep no longer changes, if they settle fast enough.
    fn values(&mut self, margin: f64) -> Result<Option<Vec<f64>>, Stop> {
        let part = self.part;
        let best = |state: usize, values: &[f64]| {
            let sign = sign(part.chooser(state));
            let worths = part.moves_of(state).map(|each| sign * part.worth(each, values));
            sign * worths.fold(f64::MIN, |best, worth| if worth > best { worth } else { best })
        };
        let (mut values, mut batch) = (vec![0.0; part.len()], Vec::new());
        let (mut last, mut goal) = (f64::INFINITY, f64::INFINITY);
        for sweep in 1.. {
            let mut change = 0.0;
            let mut set = |value: &mut f64, new: f64| {
                change = f64::max(change, (std::mem::replace(value, new) - new).abs());
            };
            for start in (0..part.len()).step_by(BATCH) {
                let states = start..part.len().min(start + BATCH);
                self.spend(states.len())?;
                if part.len() < SHARED {
                    for state in states {
                        let new = best(state, &values);
                        set(&mut values[state], new);
                    }
                    continue;
                }
                batch.resize(states.len(), 0.0);
                share(batch.chunks_mut(CHUNK).enumerate(), threads(), |(number, chunk)| {
                    let states = start + number * CHUNK..;
                    chunk.iter_mut().zip(states).for_each(|(new, it)| *new = best(it, &values));
                });
                values[states].iter_mut().zip(&batch).for_each(|(value, &new)| set(value, new));
            }
            if change <= 2.0 * f64::EPSILON || (change <= margin && change >= last) {
                break;
            }
            if sweep % WINDOW == 0 && sweep >= GRACE {
                if change > goal {
                    return Ok(None);
                }
                goal = change / PACE;
            }
            last = change;
        }
        // A float that is no number fails this too.
        Ok(values.iter().all(|value| value.abs() < MAX_VALUE).then_some(values))
    }

    /// Ties are broken as in [`improve`](super::improve).
    pub(super) fn solve(&mut self) -> Result<Option<Settled>, Stop> {
        let part = self.part;
        let rounding = part.rounding();
        let margin = margin_for::<f64>(rounding);
        let Some(values) = self.values(margin)? else { return Ok(None) };
        // What each move gains for its chooser over its state's value.
        let gain = |each: usize| {
            let state = part.state_of(each);
            sign(part.chooser(state)) * (part.worth(each, &values) - values[state])
        };
        let gains: Vec<_> = (0..part.moves.len()).map(gain).collect();
        let lead = |state: usize| sign(part.chooser(state)) * values[state];
        let is_tight = |each: usize| gains[each] >= -margin;
        let led = (0..part.len()).filter(|&state| lead(state).abs() > margin);
        let cells: Vec<_> = led.map(|state| 2 * state as u32).collect();
        let (allowed, ranks) = (|each, _| is_tight(each), vec![UNRANKED; 2 * part.len()]);
        let mut ranking = Ranking { allowed, layers: 0, ranks };
        let is_ranked = self.rank(&cells, &mut ranking, |state, _| lead(state) < 0.0)?;
        let choose = |state: usize| {
            let mut tight = part.moves_of(state).filter(|&each| is_tight(each));
            let first = tight.next();
            let must_hurry = lead(state) > margin && tight.next().is_some();
            let each = if must_hurry { self.soonest(state, 0, &ranking) } else { first };
            each.unwrap_or(part.moves_of(state).start) as u32
        };
        let policy: Vec<_> = (0..part.len()).map(choose).collect();
        let error = if is_ranked { self.error(&policy, &gains, rounding)? } else { None };
        let found = policy.iter().enumerate().map(|(state, &each)| {
            let (label, rank) = (part.moves[each as usize].label, ranking.ranks[2 * state]);
            Found { state, value: values[state], label, rank }
        });
        Ok(Some((found.collect(), error)))
    }

    /// The proof of [`certify`](super::certify), for a part without end components. A reply is
    /// close if it loses no more than `window`.
    fn error(&mut self, policy: &[u32], gains: &[f64], rounding: f64) -> Result<Option<f64>, Stop> {
        let part = self.part;
        let losses = policy.iter().map(|&each| -gains[each as usize]);
        let slip = losses.chain(gains.iter().copied()).fold(0.0, f64::max) + rounding;
        let (mut lengths, mut window) = (vec![0.0; 2 * part.len()], 64.0 * slip);
        for _ in 0..MAX_SWEEPS {
            let (mut change, mut greatest) = (0.0, 1.0);
            for (state, &taken) in policy.iter().enumerate() {
                let (own, mut longest) = (part.chooser(state) as usize, [0.0; 2]);
                for each in part.moves_of(state) {
                    let is_taken = each == taken as usize;
                    if !is_taken && gains[each] + rounding < -window {
                        continue;
                    }
                    let mut after = [1.0; 2];
                    for edge in part.edges_of(each) {
                        let chance = part.chances[edge.chance as usize].abs();
                        let cell = self.cell(edge, own, 1);
                        after[0] += chance * lengths[cell];
                        after[1] += chance * lengths[cell ^ 1];
                    }
                    // In its own cell a chooser keeps to the policy, and in the other it replies.
                    longest =
                        [if is_taken { after[0] } else { longest[0] }, after[1].max(longest[1])];
                }
                for (cell, length) in
                    [2 * state + own, 2 * state + 1 - own].into_iter().zip(longest)
                {
                    change = f64::max(change, (length - lengths[cell]).abs());
                    (lengths[cell], greatest) = (length, f64::max(greatest, length));
                }
            }
            self.spend(part.len())?;
            if change > LENGTH_CHANGE {
                continue;
            }
            if rounding * (greatest + 1.0) > LENGTH_SLACK {
                break;
            }
            // No length has moved by more than `change` since a close move read it, so each such
            // move shortens the play by 1 less that.
            let drift = slip * greatest / (1.0 - change - LENGTH_SLACK) * CAUTION;
            if REPLY_DRIFTS * drift <= window {
                return Ok(Some(drift));
            }
            window = 2.0 * REPLY_DRIFTS * drift;
        }
        Ok(None)
    }
}
