//! Whether a position is won, lost or drawn.

use std::io::{self, Read, Write};

use super::files::Files;
use super::rules::GameRules;
use crate::error::{Result, brief};
use crate::game::{GameOutcome, Position, Solution, Solver};
use crate::message::setting;
use crate::report::answer::{Answer, Format, Report, lacks};
use crate::report::input::Lines;
use crate::report::json::{self, object};
use crate::report::text::grouped;
use crate::report::{Context, csv};

const CSV_HEADER: &str = "position,outcome,grundy,moves";
/// The columns that follow those, where the first position has a game from a file.
const CSV_EXTRA: &str = ",names,score";
/// Text abridges a position of more numbers than this, and gives its moves by name alone.
const MOST_SHOWN: usize = 1000;
/// Unless their number is asked for, the moves in JSON and CSV hold no more numbers than this in
/// all, or are just one.
const MOST_LISTED: usize = 200_000;

/// Whether a position is won, lost or drawn, by which moves, and why.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct SolveQuestion {
    /// The most moves to list, if not 20, or fewer in JSON and CSV past 10,000 heaps.
    pub moves: Option<u64>,
    /// Finds the Grundy value even if that takes a long search.
    pub grundy: bool,
    /// Where the rules differ from the usual ones.
    pub rules: GameRules,
}

impl SolveQuestion {
    /// Solves a position, such as `queen@5,8` or the sum `nim@3,4 kayles@9`. One such as
    /// `fib.toml@89` needs a context that is [`loading`](Context::loading).
    ///
    /// # Errors
    /// If the position cannot be read, and as for [`Solver::solve`](crate::Solver::solve).
    pub fn ask(&self, position: &str, context: &Context) -> Result<Report> {
        let position = self.rules.position(position, context)?;
        let solution = self.solver().solve(&position, &context.budget)?;
        let (question, context) = (self.clone(), context.clone());
        Ok(Report::of(Solved { question, position, solution, context }))
    }

    /// Answers a position a line with a line. `#` starts a comment. It flushes `out` before it
    /// waits for input.
    ///
    /// # Errors
    /// As for [`ask`](Self::ask) and [`Report::write`], and if `input` fails.
    pub fn ask_each(
        &self,
        input: impl Read,
        format: Format,
        out: &mut dyn Write,
        context: &Context,
    ) -> io::Result<()> {
        let (mut files, mut is_wide) = (Files::new(&self.rules, context), None);
        let (mut lines, mut solver) = (Lines::new(input), self.solver());
        while let Some(line) = lines.next(out)? {
            let text = line.split('#').next().unwrap_or_default();
            if text.is_empty() {
                continue;
            }
            let position = files.position(text);
            let is_wide = match is_wide {
                Some(is_wide) => is_wide,
                None => *is_wide.insert(header(out, format, position.as_ref().ok())?),
            };
            let solved = position.and_then(|position| {
                position.has_written().then(|| files.check_stats()).transpose()?;
                solver.solve(&position, &context.budget).map(|solution| (position, solution))
            });
            let (position, solution) = solved.map_err(|error| {
                let origin = format!("line {} of the input", lines.number);
                context.blame(&origin, error, Some("correct that line"))
            })?;
            self.write_line(out, format, is_wide, &position, &solution)?;
        }
        if is_wide.is_none() {
            header(out, format, None)?;
        }
        Ok(())
    }

    fn solver(&self) -> Solver {
        let moves = usize::try_from(self.moves.unwrap_or(20)).unwrap_or(usize::MAX);
        self.rules.solver().max_moves(moves).grundy(self.grundy)
    }

    fn write_line(
        &self,
        out: &mut dyn Write,
        format: Format,
        is_wide: bool,
        position: &Position,
        solution: &Solution,
    ) -> io::Result<()> {
        let (outcome, score) = (solution.outcome(), solution.score());
        let points = score.map_or(String::new(), |score| format!(", score {score}"));
        let grundy = solution.grundy().map(ToString::to_string);
        let most = match (format, self.moves) {
            (Format::Text, _) | (_, Some(_)) => usize::MAX,
            _ => (MOST_LISTED / position.numbers()).max(1),
        };
        let names = &solution.names()[..solution.names().len().min(most)];
        let more_moves = solution.has_more_moves() || solution.names().len() > most;
        let moves: Vec<String> = if format == Format::Text && position.numbers() > MOST_SHOWN {
            names.to_vec()
        } else {
            solution.moves().iter().take(most).map(ToString::to_string).collect()
        };
        match format {
            Format::Text if moves.is_empty() => {
                writeln!(out, "{}: {outcome}{points}", abridged(position))
            }
            Format::Text => {
                let more = if more_moves { "; ..." } else { "" };
                writeln!(
                    out,
                    "{}: {outcome}{points}, by {}{more}",
                    abridged(position),
                    moves.join("; ")
                )
            }
            Format::Html => Err(lacks("HTML").into()),
            Format::Json => {
                let all = object! {
                    position: position.to_string(),
                    outcome: outcome.name(),
                    grundy,
                    moves,
                    more_moves,
                    reason: solution.reason(),
                    names,
                    score: score.map(ToString::to_string),
                };
                json::line(out, all)
            }
            Format::Csv => {
                let (position, grundy) = (position.to_string(), csv::optional(grundy));
                let (position, moves) = (csv::text(&position), moves.join("; "));
                write!(out, "{position},{outcome},{grundy},{}", csv::text(&moves))?;
                if is_wide {
                    let score = csv::optional(score.map(csv::score));
                    write!(out, ",{},{score}", csv::text(&names.join("; ")))?;
                }
                writeln!(out)
            }
        }
    }
}

/// Starts a CSV, and says whether it has the extra columns.
fn header(out: &mut dyn Write, format: Format, first: Option<&Position>) -> io::Result<bool> {
    let is_wide = first.is_some_and(Position::has_written);
    if format == Format::Csv {
        writeln!(out, "{CSV_HEADER}{}", if is_wide { CSV_EXTRA } else { "" })?;
    }
    Ok(is_wide)
}

fn abridged(position: &Position) -> String {
    match position.numbers() {
        ..=MOST_SHOWN => position.to_string(),
        numbers => format!("{} ({} numbers)", brief(position), grouped(numbers as u64)),
    }
}

struct Solved {
    question: SolveQuestion,
    position: Position,
    solution: Solution,
    context: Context,
}

impl Answer for Solved {
    fn text(&mut self, out: &mut dyn Write) -> io::Result<()> {
        let Self { question, position, solution, context } = self;
        let verdict = match solution.outcome() {
            GameOutcome::Win => "the player to move wins",
            GameOutcome::Lose => "the player to move loses",
            GameOutcome::Draw => "a draw",
        };
        writeln!(out, "{}: {verdict}\n", question.rules.title(abridged(position)))?;
        writeln!(out, "why       {}", solution.reason())?;
        if let Some(grundy) = solution.grundy() {
            writeln!(out, "grundy    {grundy}")?;
        }
        if let Some(score) = solution.score() {
            writeln!(out, "score     {score}")?;
        }
        let labels = std::iter::once("move to").chain(std::iter::repeat("or"));
        for (label, (to, name)) in labels.zip(solution.moves().iter().zip(solution.names())) {
            match position.parts() {
                _ if position.numbers() > MOST_SHOWN => {
                    writeln!(out, "{:<10}{name}", label.trim_end_matches(" to"))?;
                }
                // A lone piece's move is named after its square.
                [part] if part.game().is_piece() => writeln!(out, "{label:<10}{to}")?,
                _ => writeln!(out, "{label:<10}{to}   ({name})")?,
            }
        }
        if solution.has_more_moves() && question.moves != Some(0) {
            writeln!(out, "or        more, which {} lists", context.say(setting("moves")))?;
        }
        Ok(())
    }

    fn json(&mut self, out: &mut dyn Write) -> io::Result<()> {
        self.question.write_line(out, Format::Json, false, &self.position, &self.solution)
    }

    fn csv(&mut self, out: &mut dyn Write) -> io::Result<()> {
        let is_wide = header(out, Format::Csv, Some(&self.position))?;
        self.question.write_line(out, Format::Csv, is_wide, &self.position, &self.solution)
    }
}
