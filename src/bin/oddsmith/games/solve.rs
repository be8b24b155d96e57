//! `oddsmith solve`.

use std::io::{self, Write};

use clap::Args;
use oddsmith::{GameOutcome, Position, Solution, Solver};

use super::input::Lines;
use super::rules::{Limit, RuleFlags, games_help};
use crate::failure::Failure;
use crate::flags::{Format, count};
use crate::output::{csv, json};
use crate::progress;

/// Say whether a position is won, lost or drawn, by which moves, and why
///
/// A position is GAME@WHERE. A piece at X,Y is so many squares from the goal, and whoever moves
/// it there wins. Several positions are a sum: a move is made in one, and the last to move wins.
#[derive(Args)]
#[command(after_help = concat!(games_help!(), "Examples:
  oddsmith solve queen@5,8
  oddsmith solve nim@3,4,5 kayles@1e30 king@7,2
  oddsmith solve - --format csv < positions.txt"))]
pub struct Solve {
    /// The parts of one position, or - to read a position a line from standard input
    #[arg(required = true, value_name = "POSITION")]
    parts: Vec<String>,
    /// List at most this many moves
    #[arg(long, value_name = "N", default_value = "20", value_parser = count)]
    moves: u64,
    /// Find the Grundy value even if that takes a long search
    #[arg(long)]
    grundy: bool,
    /// How to write the answer; with -, JSON is an object a line
    #[arg(long, value_enum, default_value_t)]
    format: Format,
    #[command(flatten)]
    limit: Limit,
    #[command(flatten)]
    rules: RuleFlags,
}

const CSV_HEADER: &str = "position,outcome,grundy,moves";

impl Solve {
    pub fn run(self, out: &mut dyn Write) -> Result<(), Failure> {
        let moves = usize::try_from(self.moves).unwrap_or(usize::MAX);
        let mut solver = self.rules.solver().max_moves(moves).grundy(self.grundy);
        if self.parts == ["-"] {
            return self.solve_lines(&mut solver, out);
        }
        if self.parts.iter().any(|part| part == "-") {
            return Err(Failure::new(
                "`-` cannot stand beside other positions",
                "give `-` alone, and put each whole position on a line of the input",
            ));
        }
        let (position, solution) = self.solve(&mut solver, &self.parts.join(" "))?;
        if self.format == Format::Text {
            return Ok(self.describe(&position, &solution, out)?);
        }
        self.start(out)?;
        Ok(self.write_line(&position, &solution, out)?)
    }

    fn solve(&self, solver: &mut Solver, text: &str) -> oddsmith::Result<(Position, Solution)> {
        let position = text.parse()?;
        let solution =
            progress::watch(self.limit.budget(), |budget| solver.solve(&position, budget))?;
        Ok((position, solution))
    }

    fn solve_lines(&self, solver: &mut Solver, out: &mut dyn Write) -> Result<(), Failure> {
        self.start(out)?;
        let mut lines = Lines::new();
        while let Some(line) = lines.next(out)? {
            let text = line.split('#').next().unwrap_or_default();
            if text.is_empty() {
                continue;
            }
            let (position, solution) = self.solve(solver, text).map_err(|error| {
                let error = error.spelled(&crate::flags::flag);
                let cause = format!("line {} of the input: {}", lines.number, error.message());
                Failure::new(cause, error.hint().unwrap_or("correct that line"))
            })?;
            self.write_line(&position, &solution, out)?;
        }
        Ok(())
    }

    fn start(&self, out: &mut dyn Write) -> io::Result<()> {
        if self.format == Format::Csv { writeln!(out, "{CSV_HEADER}") } else { Ok(()) }
    }

    fn write_line(
        &self,
        position: &Position,
        solution: &Solution,
        out: &mut dyn Write,
    ) -> io::Result<()> {
        let outcome = solution.outcome();
        let grundy = solution.grundy().map(ToString::to_string);
        let moves: Vec<String> = solution.moves().iter().map(ToString::to_string).collect();
        match self.format {
            Format::Text if moves.is_empty() => writeln!(out, "{position}: {outcome}"),
            Format::Text => {
                let more = if solution.has_more_moves() { "; ..." } else { "" };
                writeln!(out, "{position}: {outcome}, by {}{more}", moves.join("; "))
            }
            Format::Json => json::document(out, |report| {
                report.field("position", position.to_string())?;
                report.field("outcome", outcome.name())?;
                report.field("grundy", grundy)?;
                report.values("moves", &moves)?;
                report.field("more_moves", solution.has_more_moves())?;
                report.field("reason", solution.reason())
            }),
            Format::Csv => {
                let (position, moves) = (position.to_string(), moves.join("; "));
                csv::line(
                    out,
                    &[&csv::text(&position), &outcome, &csv::optional(grundy), &csv::text(&moves)],
                )
            }
        }
    }

    fn describe(
        &self,
        position: &Position,
        solution: &Solution,
        out: &mut dyn Write,
    ) -> io::Result<()> {
        let verdict = match solution.outcome() {
            GameOutcome::Win => "the player to move wins",
            GameOutcome::Lose => "the player to move loses",
            GameOutcome::Draw => "a draw",
        };
        writeln!(out, "{}: {verdict}\n", self.rules.title(position))?;
        writeln!(out, "why       {}", solution.reason())?;
        if let Some(grundy) = solution.grundy() {
            writeln!(out, "grundy    {grundy}")?;
        }
        let labels = std::iter::once("move to").chain(std::iter::repeat("or"));
        for (label, to) in labels.zip(solution.moves()) {
            writeln!(out, "{label:<10}{to}")?;
        }
        if solution.has_more_moves() && self.moves > 0 {
            writeln!(out, "or        more, which --moves lists")?;
        }
        Ok(())
    }
}
