//! A game against the solver, in lines of text.

use std::io::{self, Read, Write};

use super::board::board;
use super::rules::GameRules;
use crate::budget::Budget;
use crate::error::{Error, listed};
use crate::escape::printable;
use crate::game::{GameOutcome, Part, Play};
use crate::number::Ratio;
use crate::report::Context;
use crate::report::input::Lines;

/// The largest coordinate on a board that is drawn, and the largest heap that is.
const MOST_DRAWN: u64 = 39;
/// The most moves that are offered in games from files.
const MOST_NAMED: usize = 9;

/// A game against the solver, in lines of text. [`Play`] has the same without the text.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct PlayQuestion {
    /// The solver moves first.
    pub second: bool,
    /// Whatever supplies the input also shows it, as a terminal does.
    pub is_echoed: bool,
    /// Where the rules differ from the usual ones.
    pub rules: GameRules,
}

impl PlayQuestion {
    /// Plays from a position until the game or the input ends. `refused` hears why a line is no
    /// move. The errors are like those of [`Report::write`](crate::report::Report::write).
    pub fn play(
        &self,
        position: &str,
        input: impl Read,
        out: &mut dyn Write,
        mut refused: impl FnMut(Error),
        context: &Context,
    ) -> io::Result<()> {
        let budget = &context.budget;
        let position = self.rules.position(position, context)?;
        let game = Play::new(self.rules.solver().max_moves(5), position, budget)?;
        let last = if self.rules.misere { "loses" } else { "wins" };
        let aim = match game.position().parts()[0].game().draft() {
            Some(draft) if draft.moves.iter().any(|rule| rule.gain.is_some()) => {
                "whoever gains more wins".into()
            }
            Some(draft) if draft.win.is_some() || draft.lose.is_some() => {
                "the file says who wins".into()
            }
            _ => format!("the last move {last}"),
        };
        writeln!(out, "{}: {aim}.", self.rules.title(game.position()))?;
        Dialogue { question: self, game, budget, out, refused: &mut refused }.run(Lines::new(input))
    }
}

struct Dialogue<'a> {
    question: &'a PlayQuestion,
    game: Play,
    budget: &'a Budget,
    out: &'a mut dyn Write,
    refused: &'a mut dyn FnMut(Error),
}

impl Dialogue<'_> {
    fn run(&mut self, mut lines: Lines<'_>) -> io::Result<()> {
        self.help()?;
        while !self.game.is_over() {
            if self.is_players_turn() {
                self.show()?;
                if !self.take_turn(&mut lines)? {
                    return writeln!(self.out, "The game stops at {}.", self.game.position());
                }
            } else {
                self.game.make_best_move(self.budget)?;
                let position = self.game.position();
                let name = self.game.history().last().filter(|_| position.has_written());
                let name = name.map_or(String::new(), |(name, _)| format!(" ({name})"));
                writeln!(self.out, "The solver moves to {position}{name}.")?;
            }
        }
        if self.game.position().has_written() {
            return self.end_written();
        }
        let ending = match (self.game.solution(self.budget)?.outcome(), self.is_players_turn()) {
            (GameOutcome::Draw, _) => "The piece is stuck: a draw.",
            (GameOutcome::Win, true) | (GameOutcome::Lose, false) => "No move is left. You win!",
            _ => "No move is left. The solver wins.",
        };
        writeln!(self.out, "{ending}")
    }

    fn end_written(&mut self) -> io::Result<()> {
        let solution = self.game.solution(self.budget)?;
        let (mut outcome, mut is_players) = (solution.outcome(), self.is_players_turn());
        if solution.score().is_some() {
            let [own, solvers] = self.gains();
            writeln!(self.out, "No move is left. You gained {own}, and the solver {solvers}.")?;
            is_players = own > solvers;
            outcome = if own == solvers { GameOutcome::Draw } else { GameOutcome::Win };
        } else if self.game.position().parts().len() > 1 {
            write!(self.out, "No move is left. ")?;
        } else {
            let (first, rest) = solution.reason().split_at(1);
            write!(self.out, "{}{rest}. ", first.to_uppercase())?;
        }
        let ending = match (outcome, is_players) {
            (GameOutcome::Draw, _) => "It is a draw.",
            (GameOutcome::Win, true) | (GameOutcome::Lose, false) => "You win!",
            _ => "The solver wins.",
        };
        writeln!(self.out, "{ending}")
    }

    /// What the player and the solver have gained.
    fn gains(&self) -> [Ratio; 2] {
        let mut gains = [Ratio::ZERO, Ratio::ZERO];
        for (turn, (_, gain)) in (usize::from(self.question.second)..).zip(self.game.history()) {
            gains[turn % 2] = &gains[turn % 2] + gain;
        }
        gains
    }

    fn is_players_turn(&self) -> bool {
        self.game.moves_made() % 2 == usize::from(self.question.second)
    }

    fn is_key_of_a_move(&self, word: &str) -> bool {
        let drafts = self.game.position().parts().iter().filter_map(|part| part.game().draft());
        drafts.flat_map(|draft| &draft.moves).any(|rule| rule.name.text == word)
    }

    /// Asks until the position changes, and says whether the player goes on.
    fn take_turn(&mut self, lines: &mut Lines<'_>) -> io::Result<bool> {
        loop {
            write!(self.out, "your move> ")?;
            let line = lines.next(self.out)?;
            // A terminal has echoed the end of the line, unless the input ended instead.
            if line.is_none() || !self.question.is_echoed {
                writeln!(self.out, "{}", printable(line.as_deref().unwrap_or("")))?;
            }
            let Some(line) = line else { return Ok(false) };
            // A file may call a move `u` or `quit`. Where that move is legal, it is what is meant.
            if self.is_key_of_a_move(&line) && self.game.make_move(&line).is_ok() {
                return Ok(true);
            }
            match line.to_lowercase().as_str() {
                "" => {}
                "quit" | "q" | "exit" => return Ok(false),
                "help" | "?" => self.help()?,
                "hint" | "h" => self.hint()?,
                "undo" | "u" if self.game.moves_made() < 2 => {
                    writeln!(self.out, "You have no move to take back.")?;
                }
                "undo" | "u" => return Ok(self.game.undo() && self.game.undo()),
                _ => match self.game.make_move(&line) {
                    Ok(()) => return Ok(true),
                    Err(error) => {
                        self.out.flush()?;
                        (self.refused)(error);
                    }
                },
            }
        }
    }

    fn help(&mut self) -> io::Result<()> {
        let how = match self.game.position().parts() {
            [part] if part.game().draft().is_some() => "a move's name",
            [part] if part.game().is_piece() => "the square to move to, as X,Y",
            [_] => "a move such as `take 2 from heap 1`, or the heaps that it leaves",
            _ => "a game's number, a colon, and a move such as `take 2` or what it leaves",
        };
        writeln!(self.out, "Type {how}; or hint, undo, help or quit.")
    }

    fn hint(&mut self) -> io::Result<()> {
        let solution = self.game.solution(self.budget)?;
        let moves: Vec<String> = match self.game.position().has_written() {
            true => solution.names().to_vec(),
            false => solution.moves().iter().map(ToString::to_string).collect(),
        };
        match solution.outcome() {
            _ if solution.score().is_some() => {
                write!(self.out, "You do best by {}", moves.join(" or "))?
            }
            GameOutcome::Win => write!(self.out, "You can win by {}", moves.join(" or "))?,
            GameOutcome::Draw => write!(self.out, "You can draw by {}", moves.join(" or "))?,
            GameOutcome::Lose => write!(self.out, "Every move loses")?,
        }
        writeln!(self.out, ".\nWhy: {}.", solution.reason())
    }

    fn show(&mut self) -> io::Result<()> {
        let parts = self.game.position().parts().to_vec();
        for (index, part) in parts.iter().enumerate() {
            let number = if parts.len() > 1 { format!("{}: ", index + 1) } else { String::new() };
            writeln!(self.out, "\n{number}{part}")?;
            match small_coordinates(part).filter(|_| part.game().draft().is_none()).as_deref() {
                Some(&[x, y]) if part.game().is_piece() => self.show_board(index, [x, y])?,
                Some(heaps) => {
                    for &size in heaps {
                        writeln!(self.out, "{size:>3}{}", " ●".repeat(size as usize))?;
                    }
                }
                None => {}
            }
        }
        let gains = self.gains();
        if gains.iter().any(|gain| !gain.is_zero()) {
            writeln!(self.out, "gains: you {}, the solver {}", gains[0], gains[1])?;
        }
        let names = self.game.position().written_names(MOST_NAMED + 1)?;
        if !names.is_empty() {
            writeln!(self.out, "moves: {}", listed(names, MOST_NAMED))?;
        }
        Ok(())
    }

    /// The piece as `@`, the squares that it can move to as `o`, and the goal as `*`.
    fn show_board(&mut self, part: usize, piece: [u64; 2]) -> io::Result<()> {
        // No move raises X + Y, so none goes further than that.
        let far = (piece[0] + piece[1]).min(MOST_DRAWN);
        let squares = (0..=far).flat_map(|x| (0..=far).map(move |y| [x, y]));
        let moves: Vec<[u64; 2]> = squares.filter(|to| self.game.allows(part, to)).collect();
        let edges = self.question.rules.board;
        let sides = [0, 1].map(|axis| {
            let whole = edges.map(|edges| edges[axis]).filter(|&side| side <= MOST_DRAWN);
            0..whole.unwrap_or(moves.iter().fold(piece[axis], |far, to| far.max(to[axis])) + 1)
        });
        board(sides.map(|side: std::ops::Range<u64>| 0..side.end as i64), self.out, |x, y| {
            let symbol = match [x as u64, y as u64] {
                square if square == piece => "@",
                square if moves.contains(&square) => "o",
                [0, 0] => "*",
                _ => "·",
            };
            symbol.into()
        })
    }
}

fn small_coordinates(part: &Part) -> Option<Vec<u64>> {
    let small = |number: &Ratio| u64::try_from(number.to_i64()?).ok().filter(|&n| n <= MOST_DRAWN);
    part.coordinates().iter().map(small).collect()
}
