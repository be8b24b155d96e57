//! A game that is played move by move.

use dashu_int::UBig;

use super::best::Move;
use super::names::Named;
use super::notation::{bare_numbers, plain};
use super::position::{Part, Position};
use super::solution::Solution;
use super::solver::Solver;
#[cfg(feature = "report")]
use super::turn::Choice;
use crate::budget::Budget;
use crate::error::{Error, Result, brief};
use crate::number::Ratio;

/// A game in progress: it checks moves, makes the solver's own, and takes moves back.
///
/// ```
/// use oddsmith::{Budget, Play, Solver};
///
/// let budget = Budget::default();
/// let mut play = Play::new(Solver::new(), "queen@5,7".parse()?, &budget)?;
/// assert!(play.make_move("4,5").is_err());
/// play.make_move("5,5")?;
/// play.make_best_move(&budget)?;
/// assert_eq!(play.position().to_string(), "queen@0,0");
/// assert!(play.is_over());
/// # Ok::<(), oddsmith::Error>(())
/// ```
#[derive(Debug)]
pub struct Play {
    solver: Solver,
    position: Position,
    /// Each position before, with the name and the gain of the move from it.
    earlier: Vec<(Position, String, Ratio)>,
}

impl Play {
    /// Starts a game under the solver's rules.
    ///
    /// # Errors
    ///
    /// The solver cannot solve the position.
    pub fn new(mut solver: Solver, position: Position, budget: &Budget) -> Result<Self> {
        solver.solve(&position, budget)?;
        Ok(Self { solver, position, earlier: Vec::new() })
    }

    /// Where the game stands.
    pub fn position(&self) -> &Position {
        &self.position
    }

    /// How many moves have been made and not taken back.
    pub fn moves_made(&self) -> usize {
        self.earlier.len()
    }

    /// Whether no move is left. The [`solution`](Self::solution) then says how the game ended.
    pub fn is_over(&self) -> bool {
        self.slow_move().is_ok_and(|slow| slow.is_none())
    }

    /// The outcome and the best moves for the player to move.
    pub fn solution(&mut self, budget: &Budget) -> Result<Solution> {
        self.solver.solve(&self.position, budget)
    }

    /// Whether the part with this index can move to these coordinates or heaps.
    pub fn allows(&self, part: usize, to: &[u64]) -> bool {
        let to: Vec<UBig> = to.iter().map(|&number| number.into()).collect();
        self.position.parts.get(part).is_some_and(|part| self.is_move(part, &to))
    }

    /// Makes a move that is written as its [name](Solution::names) (`take 3`), as the whole new
    /// position (`queen@4,7 nim@3`), as the part that changes (`queen@4,7`), or as its new
    /// coordinates or heaps (`4,7`). Where several parts could be meant, the part's number comes
    /// first, counting from 1 (`2: 4,7`).
    ///
    /// # Errors
    ///
    /// The text is not one legal move. The game then stands as it did.
    pub fn make_move(&mut self, text: &str) -> Result<()> {
        let mut built_in = match self.readings(plain(text).trim()) {
            Err(_) if self.position.has_written() => Vec::new(),
            readings => readings?,
        };
        built_in.retain(|(part, to)| self.is_move(&self.position.parts[*part], to));
        let mut readings = self.position.written_readings(text)?;
        // Heaps may be typed in any order, so such a move goes without a name.
        readings.extend(built_in.into_iter().map(|(part, to)| {
            let to = self.position.with(part, to);
            Move { part, name: String::new(), gain: Ratio::ZERO, to }
        }));
        readings.sort_by_key(|option| option.part);
        if let [Move { part: first, .. }, Move { part: second, .. }, ..] = readings[..] {
            if first == second {
                return Err(Error::invalid("that is a move in more than one heap")
                    .cure("say which, counting from 1, as in `take 1 from heap 2`"));
            }
            let (first, second) = (first + 1, second + 1);
            return Err(Error::invalid(format!(
                "that is a move in game {first} and in game {second}"
            ))
            .cure(format!("put the game's number first, as in `{first}: {}`", brief(text))));
        }
        let Some(option) = readings.pop() else {
            let cause = format!("`{}` is not one move from {}", brief(text), brief(&self.position));
            return Err(Error::invalid(cause).cure(match self.slow_move()? {
                Some(example) if self.position.has_written() => {
                    format!("name a move, such as `{}`", brief(example.name))
                }
                Some(example) => {
                    format!("say what the move leaves, such as `{}`", brief(example.to))
                }
                None => "the game is over".into(),
            }));
        };
        self.go_to(option);
        Ok(())
    }

    /// Makes a best move. In a lost position it makes a small one, to leave room for a mistake.
    ///
    /// # Errors
    ///
    /// The game is over, or the search passes the budget.
    pub fn make_best_move(&mut self, budget: &Budget) -> Result<()> {
        let over = || Error::invalid("the game is over").cure("take a move back to play on");
        let best = self.best_move(budget)?.ok_or_else(over)?;
        self.go_to(best);
        Ok(())
    }

    fn best_move(&mut self, budget: &Budget) -> Result<Option<Move>> {
        let Some(slow) = self.slow_move()? else { return Ok(None) };
        self.solver.max_moves = self.solver.max_moves.max(1);
        let solution = self.solution(budget)?;
        let Some((to, name)) = solution.moves.into_iter().zip(solution.names).next() else {
            return Ok(Some(slow));
        };
        // A best move gains the score, and what the opponent then makes.
        let gain = match solution.score {
            Some(score) => score + self.solver.solve(&to, budget)?.score.unwrap_or_default(),
            None => Ratio::ZERO,
        };
        // In a sum a move's name starts with its part's number.
        let number = name.split_once(':').filter(|_| self.position.parts.len() > 1);
        let part = number.and_then(|(number, _)| number.parse().ok()).unwrap_or(1_usize) - 1;
        Ok(Some(Move { part, name, gain, to }))
    }

    /// The first `most` legal moves, and whether there may be more.
    #[cfg(feature = "report")]
    pub(crate) fn choices(&mut self, most: usize, budget: &Budget) -> Result<(Vec<Choice>, bool)> {
        let (moves, has_more) = self.position.legal_moves(most, self.solver.convention)?;
        let choices = moves.into_iter().map(|option| self.choice(option, budget));
        Ok((choices.collect::<Result<_>>()?, has_more))
    }

    /// The move that [`make_best_move`](Self::make_best_move) would make, unless the game is over.
    #[cfg(feature = "report")]
    pub(crate) fn best_choice(&mut self, budget: &Budget) -> Result<Option<Choice>> {
        self.best_move(budget)?.map(|option| self.choice(option, budget)).transpose()
    }

    #[cfg(feature = "report")]
    fn choice(&mut self, option: Move, budget: &Budget) -> Result<Choice> {
        let Move { part, name, gain, to } = option;
        Ok(Choice { part, name, gain, then: self.solver.solve(&to, budget)?, to })
    }

    /// Takes back the last move, and says whether there was one.
    pub fn undo(&mut self) -> bool {
        self.earlier.pop().map(|earlier| self.position = earlier.0).is_some()
    }

    /// The name and the gain of each move so far.
    #[cfg(feature = "report")]
    pub(crate) fn history(&self) -> impl Iterator<Item = (&str, &Ratio)> {
        self.earlier.iter().map(|(_, name, gain)| (name.as_str(), gain))
    }

    fn go_to(&mut self, Move { name, gain, to, .. }: Move) {
        self.earlier.push((std::mem::replace(&mut self.position, to), name, gain));
    }

    fn is_move(&self, part: &Part, to: &[UBig]) -> bool {
        part.game.allows(&part.at, to, self.solver.convention)
    }

    fn slow_move(&self) -> Result<Option<Move>> {
        let built_in =
            self.position.parts.iter().enumerate().find_map(|(index, Part { game, at })| {
                Some(self.position.moved(index, game.slow_move(at, self.solver.convention)?))
            });
        Ok(if built_in.is_some() { built_in } else { self.position.written_moves(1)?.pop() })
    }

    /// Each part that `text` may mean, with where it would then stand.
    fn readings(&self, text: &str) -> Result<Vec<(usize, Vec<UBig>)>> {
        let parts = &self.position.parts;
        let numbered = text.split_once(':').and_then(|(number, rest)| {
            Some((number.trim().parse::<usize>().ok()?.wrapping_sub(1), rest))
        });
        let (mut meant, text) = match numbered {
            Some((index, rest)) if index < parts.len() => (vec![index], rest),
            Some(_) => {
                return Err(Error::invalid("there is no game with that number")
                    .cure(format!("the games count from 1 to {}", parts.len())));
            }
            None => ((0..parts.len()).collect(), text),
        };
        if let Some(named) = Named::read(text)? {
            let of =
                |index: usize| named.readings(&parts[index]).into_iter().map(move |to| (index, to));
            return Ok(meant.into_iter().flat_map(of).collect());
        }
        if !text.contains('@') {
            let to = bare_numbers(text)?;
            return Ok(meant.into_iter().map(|index| (index, to.clone())).collect());
        }
        let typed = text.parse::<Position>()?.parts;
        let same_game = |a: &Part, b: &Part| a.game.rules() == b.game.rules();
        if let [typed] = &typed[..] {
            meant.retain(|&index| same_game(&parts[index], typed));
            return Ok(meant.into_iter().map(|index| (index, typed.at.clone())).collect());
        }
        if typed.len() != parts.len() || !parts.iter().zip(&typed).all(|(a, b)| same_game(a, b)) {
            return Ok(Vec::new());
        }
        let changed: Vec<usize> =
            (0..parts.len()).filter(|&index| parts[index].at != typed[index].at).collect();
        meant.retain(|&index| changed == [index]);
        Ok(meant.into_iter().map(|index| (index, typed[index].at.clone())).collect())
    }
}
