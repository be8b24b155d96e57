//! Sums in misère play. The parts of one have no values to add up, so it is searched as a whole.

use std::sync::Arc;

use dashu_int::UBig;
use rustc_hash::FxHashMap;

use super::best::{BestMoves, Move};
use super::convention::Convention;
use super::heap::replaced;
use super::meter::{Limit, Meter, Stop};
use super::outcome::GameOutcome;
use super::position::{Part, Position, is_nim};
use super::retrograde::{Graph, Ranked};
use super::rules::{Game, Rules};
use super::solution::Solution;
use super::written::state_of;
use crate::error::{Error, brief};
use crate::message::{message, setting};

/// The largest heap or coordinate that is searched, and the largest heap that can be split. The
/// ways to split one grow so fast that no search could go further.
const LARGEST: [u64; 2] = [100_000, 100];
/// What a move costs, in steps of work.
const MOVE: u64 = 60;

/// The numbers of some components, ascending, without those that have no move.
type Sum = Arc<[u32]>;

/// One heap, one piece on its square, or one position of a written game.
struct Component {
    game: usize,
    at: Vec<UBig>,
    /// What each move leaves, once that has been asked.
    options: Option<Arc<[Vec<u32>]>>,
}

/// The sums that have been searched under one convention.
#[derive(Default)]
pub(super) struct MisereSums {
    convention: Convention,
    games: Vec<Game>,
    components: Vec<Component>,
    numbers: FxHashMap<(usize, Vec<UBig>), u32>,
    /// `None` while a sum is being searched.
    outcomes: FxHashMap<Sum, Option<Ranked<GameOutcome>>>,
    has_loops: bool,
    bytes: usize,
}

impl MisereSums {
    pub fn new(convention: Convention) -> Self {
        Self { convention, ..Self::default() }
    }

    /// Whether a position is one for this search, in misère play.
    pub fn takes(position: &Position) -> bool {
        match &position.parts[..] {
            _ if is_nim(position) => false,
            [Part { game, at }] => match game.rules() {
                Rules::Piece(_) => false,
                Rules::Heap(heap) => at.len() > 1 || !heap.is_take(),
                Rules::Written(written) => written.ruleset.splits(),
            },
            _ => true,
        }
    }

    fn number(&mut self, game: usize, at: Vec<UBig>) -> u32 {
        *self.numbers.entry((game, at)).or_insert_with_key(|(_, at)| {
            self.bytes += 160 + 48 * at.len();
            self.components.push(Component { game, at: at.clone(), options: None });
            self.components.len() as u32 - 1
        })
    }

    fn components_of(&mut self, Part { game, at }: &Part) -> Vec<u32> {
        let known = self.games.iter().position(|known| known.rules() == game.rules());
        let number = known.unwrap_or_else(|| {
            self.games.push(game.clone());
            self.games.len() - 1
        });
        match game.rules() {
            Rules::Heap(_) => {
                at.iter().map(|size| self.number(number, vec![size.clone()])).collect()
            }
            _ => vec![self.number(number, at.clone())],
        }
    }

    /// What the moves of a built-in game's heap or piece leave, in order.
    fn built_in_options(
        &self,
        game: &Game,
        at: &[UBig],
        meter: &mut Meter,
    ) -> Result<Vec<Vec<UBig>>, Error> {
        let splits = matches!(game.rules(), Rules::Heap(heap) if heap.may_split());
        let largest = LARGEST[usize::from(splits)];
        if at.iter().any(|number| *number > largest.into()) {
            return Err(Error::limit(format!(
                "misère play of `{}` is searched as a whole, and passes the limit of {largest} on its size",
                brief(Part { game: game.clone(), at: at.to_vec() })
            ))
            .cure(message!["use smaller numbers, or leave out ", setting("misere")]));
        }
        let mut options = match game.rules() {
            Rules::Piece(piece) => piece.squares_from(at, self.convention, usize::MAX),
            Rules::Heap(heap) => {
                let size = u64::try_from(&at[0]).unwrap_or_default();
                meter.spend(MOVE * heap.most_taken(size))?;
                heap.options(size)
            }
            Rules::Written(_) => Vec::new(),
        };
        options.sort_unstable();
        options.dedup();
        Ok(options)
    }

    fn options(&mut self, component: u32, meter: &mut Meter) -> Result<Arc<[Vec<u32>]>, Stop> {
        let Component { game: number, at, options } = &self.components[component as usize];
        if let Some(options) = options {
            return Ok(options.clone());
        }
        let (game, at, mut options) = (self.games[*number].clone(), at.clone(), Vec::new());
        if let Some(written) = game.written() {
            let state = state_of(&at);
            if let Some((outcome, _)) = written.ruleset.ending(&state)? {
                return Err(written.ruleset.ends_outright(outcome, &state));
            }
            written.ruleset.each_move(&state, &[], meter, &mut |legal, _| {
                let left = legal
                    .states
                    .iter()
                    .flat_map(|left| self.components_of(&game.standing_at(left)));
                options.push(left.collect());
                Ok(true)
            })?;
        } else {
            for at in self.built_in_options(&game, &at, meter)? {
                options.push(self.components_of(&Part { game: game.clone(), at }));
            }
        }
        meter.spend(4 * MOVE * options.len() as u64)?;
        options.iter_mut().for_each(|left: &mut Vec<u32>| left.sort_unstable());
        options.sort_unstable();
        options.dedup();
        self.bytes += 56 * options.len();
        self.hold(meter)?;
        Ok(self.components[component as usize].options.insert(options.into()).clone())
    }

    fn hold(&self, meter: &Meter) -> Result<(), Error> {
        let held = self.outcomes.len().max(self.components.len());
        meter.hold(held, self.bytes).map_err(|limit| self.outgrown(limit))
    }

    fn outgrown(&self, limit: Limit) -> Error {
        let runaway = self.games.iter().enumerate().find_map(|(number, game)| {
            let mut own = self.components.iter().filter(|component| component.game == number);
            let (ruleset, first, last) = (&game.written()?.ruleset, own.next()?, own.next_back()?);
            ruleset.runaway(limit, &state_of(&first.at), &state_of(&last.at))
        });
        let advice = "misère play is searched as a whole, so use fewer or smaller parts";
        runaway.unwrap_or_else(|| limit.error(advice))
    }

    /// Adds components to a sum.
    fn add(
        &mut self,
        components: &[u32],
        sum: &mut Vec<u32>,
        meter: &mut Meter,
    ) -> Result<(), Stop> {
        for &component in components {
            let has_moves = match &self.components[component as usize].options {
                Some(options) => !options.is_empty(),
                None => !self.options(component, meter)?.is_empty(),
            };
            if has_moves {
                sum.insert(sum.partition_point(|&other| other < component), component);
            }
        }
        Ok(())
    }

    /// Makes `left` what the move at `cursor` or the next one leaves, and says whether there is one.
    fn next(
        &mut self,
        sum: &[u32],
        [part, option]: &mut [usize; 2],
        left: &mut Vec<u32>,
        meter: &mut Meter,
    ) -> Result<bool, Stop> {
        while let Some(&component) = sum.get(*part) {
            let options = self.options(component, meter)?;
            if let Some(components) =
                options.get(*option).filter(|_| sum.get(*part + 1) != Some(&component))
            {
                meter.spend(MOVE + sum.len() as u64)?;
                left.clear();
                left.extend(sum[..*part].iter().chain(&sum[*part + 1..]));
                return self.add(components, left, meter).map(|()| true);
            }
            (*part, *option) = (*part + 1, 0);
        }
        Ok(false)
    }

    fn note(
        &mut self,
        sum: Sum,
        outcome: Option<Ranked<GameOutcome>>,
        meter: &Meter,
    ) -> Result<(), Error> {
        self.bytes += 100 + 4 * sum.len();
        self.outcomes.insert(sum, outcome);
        self.hold(meter)
    }

    /// Depth first, as far as the first winning move. It gives up at a loop.
    fn descend(&mut self, root: &Sum, meter: &mut Meter) -> Result<bool, Stop> {
        let (mut open, mut left) = (vec![(root.clone(), [0, 0])], Vec::new());
        self.note(root.clone(), None, meter)?;
        while let Some((sum, cursor)) = open.last_mut() {
            let outcome = match self.next(sum, cursor, &mut left, meter)? {
                false => GameOutcome::lose_if(!sum.is_empty()),
                true => match self.outcomes.get(&left[..]) {
                    Some(Some((GameOutcome::Lose, _))) => GameOutcome::Win,
                    Some(Some(_)) => {
                        cursor[1] += 1;
                        continue;
                    }
                    Some(None) => return Ok(false),
                    None => {
                        let new = Sum::from(&left[..]);
                        open.push((new.clone(), [0, 0]));
                        self.note(new, None, meter)?;
                        continue;
                    }
                },
            };
            self.outcomes.extend(open.pop().map(|(sum, _)| (sum, Some((outcome, 0)))));
        }
        Ok(true)
    }

    /// Every sum that can be reached, and then backwards.
    fn retrograde(&mut self, root: &Sum, meter: &mut Meter) -> Result<(), Stop> {
        let (mut sums, mut graph) = (vec![root.clone()], Graph::default());
        let mut numbers = FxHashMap::from_iter([(root.clone(), 0)]);
        while let Some(sum) = sums.get(graph.len()).cloned() {
            let (mut cursor, mut left, mut moves) = ([0, 0], Vec::new(), Vec::new());
            while self.next(&sum, &mut cursor, &mut left, meter)? {
                cursor[1] += 1;
                moves.push(*numbers.entry(left[..].into()).or_insert_with_key(|new: &Sum| {
                    sums.push(new.clone());
                    sums.len() as u32 - 1
                }));
            }
            graph.add(&moves, GameOutcome::Win);
            self.bytes += 100 + 8 * moves.len();
            self.note(sum, None, meter)?;
        }
        self.outcomes.extend(sums.into_iter().zip(graph.outcomes().into_iter().map(Some)));
        Ok(())
    }

    fn search(
        &mut self,
        position: &Position,
        meter: &mut Meter,
    ) -> Result<Ranked<GameOutcome>, Stop> {
        let (mut sum, mut components) = (Vec::new(), Vec::new());
        position.parts.iter().for_each(|part| components.extend(self.components_of(part)));
        self.add(&components, &mut sum, meter)?;
        let sum = Sum::from(sum);
        loop {
            if let Some(&Some(outcome)) = self.outcomes.get(&sum) {
                return Ok(outcome);
            } else if self.has_loops {
                self.retrograde(&sum, meter)?;
            } else if !self.descend(&sum, meter)? {
                self.has_loops = true;
                self.outcomes.clear();
            }
        }
    }

    pub fn outcome(
        &mut self,
        position: &Position,
        meter: &mut Meter,
    ) -> Result<Ranked<GameOutcome>, Stop> {
        self.search(position, meter).map_err(|stop| {
            let stopped = std::mem::replace(self, Self::new(self.convention));
            meter.overspent().map_or(stop, |limit| stopped.outgrown(limit).into())
        })
    }

    /// Lists fewer than `wanted` moves.
    pub fn solve(
        &mut self,
        position: &Position,
        wanted: usize,
        meter: &mut Meter,
    ) -> Result<Solution, Stop> {
        let (outcome, _) = self.outcome(position, meter)?;
        let (mut best, had_loops, mut has_moves) = (BestMoves::new(wanted), self.has_loops, false);
        for (index, Part { game, at }) in position.parts.iter().enumerate() {
            let mut judge = |this: &mut Self, option: Move, meter: &mut Meter| {
                has_moves = true;
                if outcome == GameOutcome::Lose || !best.has_room() && !had_loops {
                    return Ok::<_, Stop>(false);
                }
                let (reply, rank) = this.outcome(&option.to, meter)?;
                if Some(reply) == outcome.after_best_move() {
                    best.add(rank.into(), || option);
                }
                Ok(true)
            };
            position.each_written_move(index, meter, &mut |legal, meter| {
                judge(self, position.after(index, &legal), meter)
            })?;
            let mut targets = Vec::new();
            match game.rules() {
                Rules::Piece(_) => targets = self.built_in_options(game, at, meter)?,
                Rules::Heap(_) => {
                    for heap in 0..at.len() {
                        let options = self.built_in_options(game, &at[heap..=heap], meter)?;
                        meter.spend((MOVE + 32 * at.len() as u64) * options.len() as u64)?;
                        targets.extend(options.iter().map(|left| replaced(at, heap, left)));
                    }
                }
                Rules::Written(_) => {}
            }
            targets.sort_unstable();
            for to in targets {
                if !judge(self, position.moved(index, to), meter)? {
                    break;
                }
            }
        }
        if self.has_loops != had_loops {
            return self.solve(position, wanted, meter);
        }
        let reason = match has_moves {
            true => format!("a search of the whole sum shows that {}", best.finding(outcome)),
            false => "no move is left".into(),
        };
        Ok(best.solution(outcome, reason))
    }
}
