//! `oddsmith play`.

use std::io::{self, IsTerminal, Write};

use clap::Args;
use oddsmith::{Budget, GameOutcome, Part, Solution};

use super::input::Lines;
use super::rules::{Limit, RuleFlags, games_help};
use super::terminal;
use crate::failure::Failure;
use crate::output::to_stderr;
use crate::progress;

/// Play a position against the solver
///
/// Type where the piece goes or what the heaps become, such as 4,7. In a sum, type the part that
/// changes, such as queen@4,7, or its number first, as in 2: 4,7. The other commands are hint, undo,
/// help and quit.
#[derive(Args)]
#[command(after_help = concat!(games_help!(), "Examples:
  oddsmith play queen@9,12
  oddsmith play nim@3,4,5 --misere --second"))]
pub struct Play {
    /// The parts of the position to start from
    #[arg(required = true, value_name = "POSITION")]
    parts: Vec<String>,
    /// Let the solver move first
    #[arg(long)]
    second: bool,
    #[command(flatten)]
    limit: Limit,
    #[command(flatten)]
    rules: RuleFlags,
}

/// The largest coordinate on a board that is drawn, and the largest heap that is.
const MOST_DRAWN: u64 = 39;

struct Session<'a> {
    game: oddsmith::Play,
    budget: Budget,
    /// How many moves the solver makes before the player's first.
    head_start: usize,
    board: Option<[u64; 2]>,
    out: &'a mut dyn Write,
}

impl Play {
    pub fn run(self, out: &mut dyn Write) -> Result<(), Failure> {
        let (position, budget) = (self.parts.join(" ").parse()?, self.limit.budget());
        let solver = self.rules.solver().max_moves(5);
        let game = progress::watch(budget.clone(), |budget| {
            oddsmith::Play::new(solver, position, budget)
        })?;
        let last = if self.rules.misere { "loses" } else { "wins" };
        writeln!(out, "{}: the last move {last}.", self.rules.title(game.position()))?;
        let board = self.rules.board.map(|board| [board.width, board.height()]);
        let mut session = Session { game, budget, head_start: self.second.into(), board, out };
        session.help()?;
        session.run()
    }
}

impl Session<'_> {
    fn run(&mut self) -> Result<(), Failure> {
        let mut lines = Lines::new();
        while !self.game.is_over() {
            if self.is_players_turn() {
                self.show()?;
                if !self.take_turn(&mut lines)? {
                    return Ok(writeln!(self.out, "The game stops at {}.", self.game.position())?);
                }
            } else {
                progress::watch(self.budget.clone(), |budget| self.game.make_best_move(budget))?;
                writeln!(self.out, "The solver moves to {}.", self.game.position())?;
            }
        }
        let ending = match (self.solution()?.outcome(), self.is_players_turn()) {
            (GameOutcome::Draw, _) => "The piece is stuck: a draw.",
            (GameOutcome::Win, true) | (GameOutcome::Lose, false) => "No move is left. You win!",
            _ => "No move is left. The solver wins.",
        };
        Ok(writeln!(self.out, "{ending}")?)
    }

    fn is_players_turn(&self) -> bool {
        self.game.moves_made() % 2 == self.head_start
    }

    fn solution(&mut self) -> oddsmith::Result<Solution> {
        progress::watch(self.budget.clone(), |budget| self.game.solution(budget))
    }

    /// Asks until the position changes, and says whether the player goes on.
    fn take_turn(&mut self, lines: &mut Lines) -> Result<bool, Failure> {
        loop {
            write!(self.out, "your move> ")?;
            let line = lines.next(self.out)?;
            // A terminal has echoed the end of the line, unless the input ended instead.
            if line.is_none() || !io::stdin().is_terminal() {
                writeln!(self.out, "{}", crate::escape::printable(line.as_deref().unwrap_or("")))?;
            }
            let Some(line) = line else { return Ok(false) };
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
                        to_stderr(format_args!(
                            "try again: {}",
                            error.spelled(&crate::flags::flag)
                        ));
                    }
                },
            }
        }
    }

    fn help(&mut self) -> io::Result<()> {
        let how = match self.game.position().parts() {
            [part] if part.game().is_piece() => "the square to move to, as X,Y",
            [_] => "the heaps as your move leaves them, with commas between",
            _ => "a game's number, a colon, and its square or heaps after your move",
        };
        writeln!(self.out, "Type {how}; or hint, undo, help or quit.")
    }

    fn hint(&mut self) -> Result<(), Failure> {
        let solution = self.solution()?;
        let moves: Vec<String> = solution.moves().iter().map(ToString::to_string).collect();
        match solution.outcome() {
            GameOutcome::Win => write!(self.out, "You can win by {}", moves.join(" or "))?,
            GameOutcome::Draw => write!(self.out, "You can draw by {}", moves.join(" or "))?,
            GameOutcome::Lose => write!(self.out, "Every move loses")?,
        }
        Ok(writeln!(self.out, ".\nWhy: {}.", solution.reason())?)
    }

    fn show(&mut self) -> io::Result<()> {
        let parts = self.game.position().parts().to_vec();
        for (index, part) in parts.iter().enumerate() {
            let number = if parts.len() > 1 { format!("{}: ", index + 1) } else { String::new() };
            writeln!(self.out, "\n{number}{part}")?;
            match small_coordinates(part).as_deref() {
                Some(&[x, y]) if part.game().is_piece() => self.show_board(index, [x, y])?,
                Some(heaps) => {
                    for &size in heaps {
                        writeln!(self.out, "{size:>3}{}", " ●".repeat(size as usize))?;
                    }
                }
                None => {}
            }
        }
        Ok(())
    }

    /// The piece as `@`, the squares that it can move to as `o`, and the goal as `*`.
    fn show_board(&mut self, part: usize, piece: [u64; 2]) -> io::Result<()> {
        // No move raises X + Y, so none goes further than that.
        let far = (piece[0] + piece[1]).min(MOST_DRAWN);
        let squares = (0..=far).flat_map(|x| (0..=far).map(move |y| [x, y]));
        let moves: Vec<[u64; 2]> = squares.filter(|to| self.game.allows(part, to)).collect();
        let sides = [0, 1].map(|axis| {
            let whole = self.board.map(|board| board[axis]).filter(|&side| side <= MOST_DRAWN);
            0..whole.unwrap_or(moves.iter().fold(piece[axis], |far, to| far.max(to[axis])) + 1)
        });
        terminal::board(sides, self.out, |x, y| {
            let symbol = match [x, y] {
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
    let small = |number: &oddsmith::Ratio| {
        u64::try_from(number.to_i64()?).ok().filter(|&n| n <= MOST_DRAWN)
    };
    part.coordinates().iter().map(small).collect()
}
