//! Solving a position from the worth of its parts.

use dashu_base::BitTest;
use dashu_int::UBig;

use super::convention::Convention;
use super::heap::{Heap, HeapSolver, misere_nim};
use super::limits::Valuation;
use super::meter::{Meter, Stop};
use super::misere::MisereSums;
use super::outcome::{GameOutcome, Target};
use super::piece::{Piece, PieceSolver};
use super::position::{Part, Position, is_nim};
use super::rules::Rules;
use super::solution::Solution;
use super::written::Searches;
use crate::budget::{Budget, MAX_INPUT};
use crate::error::{Error, Result, brief};
use crate::message::{message, setting};
use crate::number::Ratio;

/// Solves positions and maps games under one set of rules. It remembers what it has searched, so
/// many positions of one game cost little more than the largest.
///
/// ```
/// use oddsmith::{Budget, GameOutcome, Solver};
///
/// let mut solver = Solver::new().misere(true);
/// let solution = solver.solve(&"nim@1,1,1".parse()?, &Budget::default())?;
/// assert_eq!(solution.outcome(), GameOutcome::Lose);
/// # Ok::<(), oddsmith::Error>(())
/// ```
pub struct Solver {
    pub(super) convention: Convention,
    pub(super) needs_grundy: bool,
    pub(super) max_moves: usize,
    pub(super) pieces: PieceSolver,
    heaps: HeapSolver,
    pub(super) searches: Searches,
    pub(super) misere_sums: MisereSums,
}

/// A solution whose moves are still the part that moves and where it then stands.
struct Answer {
    outcome: GameOutcome,
    grundy: Option<UBig>,
    moves: Vec<(usize, Vec<UBig>)>,
    reason: String,
}

impl Default for Solver {
    fn default() -> Self {
        Self::new()
    }
}

impl std::fmt::Debug for Solver {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Solver").field("convention", &self.convention).finish_non_exhaustive()
    }
}

impl Solver {
    /// The usual rules: no far edge, a stuck piece is a draw, and the last to move wins.
    pub fn new() -> Self {
        Self {
            convention: Convention::default(),
            needs_grundy: false,
            max_moves: 20,
            pieces: PieceSolver::default(),
            heaps: HeapSolver::default(),
            searches: Searches::default(),
            misere_sums: MisereSums::default(),
        }
    }

    fn under(self, convention: Convention) -> Self {
        let (pieces, misere_sums) = (PieceSolver::new(convention), MisereSums::new(convention));
        Self { convention, pieces, misere_sums, ..self }
    }

    /// Keeps a piece's X below `width` and its Y below `height`.
    #[must_use]
    pub fn board(self, width: u64, height: u64) -> Self {
        let convention = Convention { board: Some([width, height]), ..self.convention };
        self.under(convention)
    }

    /// Makes a piece that is stuck away from the goal end the game as the goal does, with a loss
    /// for the player who cannot move, instead of a draw.
    #[must_use]
    pub fn stuck_loses(self, stuck_loses: bool) -> Self {
        let convention = Convention { stuck_loses, ..self.convention };
        self.under(convention)
    }

    /// Makes the last move lose. Any but one piece, one `take` heap or Nim heaps is then searched as
    /// a whole, which suits only small positions.
    #[must_use]
    pub fn misere(self, misere: bool) -> Self {
        let convention = Convention { misere, ..self.convention };
        self.under(convention)
    }

    /// Insists on Grundy values. A map then has them, and a solution has one however long the
    /// search takes. Where they do not exist or pass the budget, that is an error.
    #[must_use]
    pub fn grundy(self, needs_grundy: bool) -> Self {
        Self { needs_grundy, ..self }
    }

    /// Limits the moves that a solution lists. The default is 20.
    #[must_use]
    pub fn max_moves(self, max_moves: usize) -> Self {
        Self { max_moves, ..self }
    }

    /// The outcome, the best moves and the reason.
    ///
    /// # Errors
    ///
    /// A piece is off the board, the rules give the position no answer (a sum with draws, or with
    /// a partisan or scoring game), or the search would pass the budget.
    pub fn solve(&mut self, position: &Position, budget: &Budget) -> Result<Solution> {
        self.check(position, budget)?;
        let room = room_for_moves(position);
        let wanted = self.max_moves.min(room) + 1;
        let solution = if self.convention.misere && MisereSums::takes(position) {
            self.misere_sums
                .solve(position, wanted, &mut Meter::new(budget))
                .map_err(Stop::error)?
        } else if position.has_written() {
            self.solve_written(position, wanted, budget)?
        } else {
            self.solve_built_in(position, wanted, budget)?
        };
        if solution.has_more_moves && self.max_moves > room {
            return Err(Error::limit(format!("the list passes the limit of {room} moves"))
                .cure(message!["ask for fewer with ", setting("moves")]));
        }
        Ok(solution)
    }

    /// Lists fewer than `wanted` moves.
    fn solve_built_in(
        &mut self,
        position: &Position,
        wanted: usize,
        budget: &Budget,
    ) -> Result<Solution> {
        let Answer { outcome, grundy, mut moves, reason } =
            self.analyse(position, wanted, budget)?;
        let has_more_moves = moves.len() >= wanted;
        moves.truncate(wanted - 1);
        Ok(Solution {
            outcome,
            grundy: grundy.map(Ratio::from_integer),
            score: None,
            names: moves.iter().map(|(part, at)| position.name_of(*part, at)).collect(),
            moves: moves.into_iter().map(|(part, at)| position.with(part, at)).collect(),
            has_more_moves,
            reason,
        })
    }

    /// Finds what is wrong with a position before any part of it is searched.
    fn check(&self, position: &Position, budget: &Budget) -> Result<()> {
        if self.needs_grundy {
            self.convention.check_normal_play()?;
        }
        let is_sum = position.parts.len() > 1;
        for Part { game, at } in &position.parts {
            if let Some(written) = game.written() {
                written.ruleset.check_for(self, &game.to_string(), is_sum)?;
            }
            let Rules::Piece(piece) = game.rules() else { continue };
            self.convention.check_on_board(at)?;
            if is_sum || self.needs_grundy {
                let needs = if is_sum { "a sum needs" } else { "Grundy values need" };
                game.check_no_draws(self.convention, needs)?;
                if !self.convention.misere {
                    self.pieces.check_grundy(piece, at, budget)?;
                }
            }
        }
        Ok(())
    }

    fn analyse(&mut self, position: &Position, wanted: usize, budget: &Budget) -> Result<Answer> {
        let misere = self.convention.misere;
        if let [Part { game, at }] = &position.parts[..] {
            match (game.rules(), &at[..]) {
                (Rules::Piece(piece), _) => return self.lone_piece(piece, at, wanted, budget),
                (Rules::Heap(heap), [size])
                    if misere && heap.is_take() || !self.needs_grundy && heap.is_slow(size) =>
                {
                    return self.lone_heap(heap, size, wanted, budget);
                }
                _ => {}
            }
        }
        if misere {
            Ok(misere_nim_sum(position, wanted))
        } else {
            self.sum(position, wanted, budget)
        }
    }

    fn lone_piece(
        &mut self,
        piece: &Piece,
        at: &[UBig],
        wanted: usize,
        budget: &Budget,
    ) -> Result<Answer> {
        let outcome = self.pieces.outcome(piece, at, budget)?;
        let moves = match outcome.after_best_move() {
            Some(left) => self.pieces.moves(piece, at, &Target::Outcome(left), wanted, budget)?,
            None => Vec::new(),
        };
        let grundy = if self.convention.misere || piece.can_draw(self.convention) {
            None
        } else if outcome == GameOutcome::Lose {
            Some(UBig::ZERO)
        } else if self.needs_grundy || self.pieces.grundy_is_quick(piece, at, budget) {
            Some(self.pieces.grundy(piece, at, budget)?)
        } else {
            None
        };
        let moves = moves.into_iter().map(|to| (0, to)).collect();
        Ok(Answer { outcome, grundy, moves, reason: self.pieces.reason(piece, at, outcome) })
    }

    /// One heap, for which only the outcome is found.
    fn lone_heap(
        &mut self,
        heap: &Heap,
        size: &UBig,
        wanted: usize,
        budget: &Budget,
    ) -> Result<Answer> {
        let misere = self.convention.misere;
        let values = self.heaps.values(heap, Valuation::Outcomes, misere, size, budget)?;
        let outcome = GameOutcome::lose_if(values.of(size).is_zero());
        let options = values.options(size, &UBig::ZERO, wanted);
        Ok(Answer {
            outcome,
            grundy: (!misere && outcome == GameOutcome::Lose).then_some(UBig::ZERO),
            moves: options.into_iter().map(|to| (0, to)).collect(),
            reason: values.reason(size),
        })
    }

    /// By the Sprague-Grundy theorem a sum is lost just when the nim-sum of its values is 0.
    fn sum(&mut self, position: &Position, wanted: usize, budget: &Budget) -> Result<Answer> {
        let values = position.parts.iter().map(|part| self.values(part, budget));
        let values = values.collect::<Result<Vec<_>>>()?;
        let total = values.iter().flatten().fold(UBig::ZERO, |total, value| total ^ value);
        let mut moves = Vec::new();
        for (index, (part, values)) in position.parts.iter().zip(&values).enumerate() {
            if total.is_zero() || moves.len() >= wanted {
                break;
            }
            let found = self.moves_in(part, values, &total, wanted - moves.len(), budget)?;
            moves.extend(found.into_iter().map(|to| (index, to)));
        }
        let values = values.concat();
        let Part { game, at } = &position.parts[0];
        let reason = match game.rules() {
            Rules::Heap(heap) if values.len() == 1 => {
                self.heaps.grundy_values(heap, at, budget)?.reason(&at[0])
            }
            _ => nim_sum_reason(position, &values, &total),
        };
        let outcome = GameOutcome::lose_if(total.is_zero());
        Ok(Answer { outcome, grundy: Some(total), moves, reason })
    }

    /// The first `wanted` moves in a built-in part with these values that change their nim-sum so.
    pub(super) fn moves_in(
        &mut self,
        Part { game, at }: &Part,
        values: &[UBig],
        change: &UBig,
        wanted: usize,
        budget: &Budget,
    ) -> Result<Vec<Vec<UBig>>> {
        match game.rules() {
            Rules::Piece(piece) => {
                self.pieces.moves(piece, at, &Target::Grundy(&values[0] ^ change), wanted, budget)
            }
            Rules::Heap(heap) => {
                Ok(self.heaps.grundy_values(heap, at, budget)?.moves(at, change, wanted))
            }
            Rules::Written(_) => Ok(Vec::new()),
        }
    }

    /// The Grundy value of a piece, or of each heap.
    pub(super) fn values(
        &mut self,
        Part { game, at }: &Part,
        budget: &Budget,
    ) -> Result<Vec<UBig>> {
        match game.rules() {
            Rules::Piece(piece) => Ok(vec![self.pieces.grundy(piece, at, budget)?]),
            Rules::Heap(heap) => {
                let values = self.heaps.grundy_values(heap, at, budget)?;
                Ok(at.iter().map(|size| values.of(size)).collect())
            }
            Rules::Written(_) => Ok(Vec::new()),
        }
    }
}

impl Position {
    /// The outcome and the best moves under the usual rules. A [`Solver`] has the others.
    pub fn solve(&self, budget: &Budget) -> Result<Solution> {
        Solver::new().solve(self, budget)
    }
}

/// How many copies of a position a list of moves may hold.
fn room_for_moves(position: &Position) -> usize {
    let numbers = position.parts.iter().flat_map(|part| &part.at);
    let bytes: usize = numbers.map(|number| 64 + number.bit_len() / 8).sum();
    (MAX_INPUT / bytes.max(1)).max(20)
}

fn misere_nim_sum(position: &Position, wanted: usize) -> Answer {
    let heaps: Vec<UBig> = position.parts.iter().flat_map(|part| part.at.clone()).collect();
    let places = (position.parts.iter().enumerate())
        .flat_map(|(index, part)| (0..part.at.len()).map(move |heap| (index, heap)));
    let moves = places.zip(misere_nim::moves(&heaps)).filter_map(|((index, heap), size)| {
        let size = size?;
        let mut to = position.parts[index].at.clone();
        to[heap] = size;
        Some((index, to))
    });
    Answer {
        outcome: misere_nim::outcome(&heaps),
        grundy: None,
        moves: moves.take(wanted).collect(),
        reason: misere_nim::reason(&heaps),
    }
}

pub(super) fn nim_sum_reason(position: &Position, values: &[UBig], total: &UBig) -> String {
    const SHOWN: usize = 8;
    let mut terms: Vec<String> = values.iter().take(SHOWN).map(brief).collect();
    if values.len() > SHOWN {
        terms.push("...".into());
    }
    let of = if is_nim(position) { "heaps" } else { "Grundy values" };
    let not_zero = if total.is_zero() { "" } else { ", not 0" };
    format!("the nim-sum of the {of} is {} = {}{not_zero}", terms.join(" xor "), brief(total))
}
