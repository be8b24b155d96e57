//! The commands about games.

use std::io::{IsTerminal, Write};
use std::path::Path;

use clap::{Args, Subcommand, ValueEnum};
use oddsmith::report::{self, Context, GameRules};
use oddsmith::{Budget, Error, GameOutcome};

use crate::failure::{Failure, Status};
use crate::files::{self, Output, write_file};
use crate::flags::{assignment, count, filled, flag, range, size};
use crate::output::{Captions, Written};
use crate::terminal;

/// The list of games, for a command's help.
macro_rules! games_help {
    () => {
        "Games:
  pieces   king rook bishop knight queen (or wythoff) nightrider leap:A,B ride:A,B, joined by +
  heaps    nim take:1..4 take:1,3,4 take:squares take:primes take:fibonacci take:powers
           kayles officers grundy lasker dawson (his chess) dawson:kayles, octal codes such as 0.07
  your own FILE.toml or example:NAME, at its start or at @89,88 @n=89 @[7,7,7]

"
    };
}

#[derive(Subcommand)]
pub enum Command {
    Solve(Solve),
    Map(Map),
    /// Prove that a heap game's Grundy values repeat
    ///
    /// A period is reported only when the periodicity theorem proves it, never because a repeat was
    /// seen. The period and the preperiod are the least there are.
    #[command(
        after_help = "Examples:\n  oddsmith period kayles\n  oddsmith period 0.007 --limit 1e5"
    )]
    Period {
        /// An octal code such as 0.07, a subtraction game such as take:1,3,4, or a name such as kayles
        game: String,
        /// Search heaps up to this size [default: as far as some seconds allow]
        #[arg(long, value_name = "N", value_parser = count)]
        limit: Option<u64>,
        #[command(flatten)]
        output: Written,
        #[command(flatten)]
        cells: CellLimit,
    },
    /// Play a position against the solver
    ///
    /// Type a move's name, such as take 3, or where the piece goes or what the heaps become, such as 4,7.
    /// In a sum, type the part that changes, such as queen@4,7, or its number first, as in 2: 4,7. The
    /// other commands are hint, undo, help and quit.
    #[command(after_help = concat!(games_help!(), "Examples:
  oddsmith play queen@9,12
  oddsmith play nim@3,4,5 --misere --second"))]
    Play {
        /// The parts of the position to start from
        #[arg(required = true, value_name = "POSITION")]
        parts: Vec<String>,
        /// Let the solver move first
        #[arg(long)]
        second: bool,
        #[command(flatten)]
        limit: SearchLimits,
        #[command(flatten)]
        rules: RuleFlags,
    },
    /// Answer the contest problem HDU 5754 on standard input
    ///
    /// The input is T, then T times `type N M`. Types 1 to 4 are the king, the rook, the knight and
    /// the queen, which crosses an N x M board from corner to corner. Each answer is a line: B if the
    /// first player wins, G if the second does, and D for a draw.
    #[command(after_help = "Example:\n  echo \"2  3 5 5  4 5 5\" | oddsmith judge")]
    Judge,
}

impl Command {
    pub fn run(self, out: &mut dyn Write) -> Result<Status, Failure> {
        match self {
            Self::Solve(command) => command.run(out),
            Self::Map(command) => command.run(out),
            Self::Period { game, limit, output, cells } => output
                .show(&mut filled!(PeriodQuestion { limit }).ask(&game, &cells.context())?, out),
            Self::Play { parts, second, limit, rules } => {
                let (input, rules) = (files::stdin()?, rules.rules());
                let is_echoed = input.is_terminal();
                let game = filled!(unstable::PlayQuestion { second, is_echoed, rules });
                let refused = |error: Error| {
                    terminal::to_stderr(format_args!("try again: {}", error.spelled(flag)))
                };
                Status::Done.after(game.play(
                    &parts.join(" "),
                    input,
                    out,
                    refused,
                    &limit.context(),
                ))
            }
            Self::Judge => Status::Done.after(report::judge(files::stdin()?, out)),
        }
    }
}

/// Say whether a position is won, lost or drawn, by which moves, and why
///
/// A position is GAME@WHERE. A piece at X,Y is so many squares from the goal, and whoever moves
/// it there wins. Several positions are a sum: a move is made in one, and the last to move wins.
#[derive(Args)]
#[command(after_help = concat!(games_help!(), "Examples:
  oddsmith solve queen@5,8
  oddsmith solve nim@3,4,5 kayles@1e30 king@7,2
  oddsmith solve example:fibonacci@n=100
  oddsmith solve - --format csv < positions.txt"))]
pub struct Solve {
    /// The parts of one position, or - to read a position a line from standard input, and answer each in a line
    #[arg(required = true, value_name = "POSITION")]
    parts: Vec<String>,
    /// List at most this many moves [default: 20]
    #[arg(long, value_name = "N", value_parser = count)]
    moves: Option<u64>,
    /// Find the Grundy value even if that takes a long search
    #[arg(long)]
    grundy: bool,
    #[command(flatten)]
    output: Written,
    #[command(flatten)]
    limit: SearchLimits,
    #[command(flatten)]
    rules: RuleFlags,
}

impl Solve {
    fn run(self, out: &mut dyn Write) -> Result<Status, Failure> {
        let Self { parts, moves, grundy, output, limit, rules } = self;
        let question = filled!(SolveQuestion { moves, grundy, rules: rules.rules() });
        if parts == ["-"] {
            let (input, format) = (files::stdin()?, output.format.of_report());
            return Status::Done.after(question.ask_each(input, format, out, &limit.context()));
        }
        if parts.iter().any(|part| part == "-") {
            return Err(Failure::new(
                "`-` cannot stand beside other positions",
                "give `-` alone, and put each whole position on a line of the input",
            ));
        }
        output.show(&mut question.ask(&parts.join(" "), &limit.context())?, out)
    }
}

/// Show every position of a board or of a heap game
#[derive(Args)]
#[command(after_help = concat!(games_help!(), "Examples:
  oddsmith map queen --size 20
  oddsmith map take:1,3,4 --guess
  oddsmith map queen+knight --size 500 --plot maharaja.png
  oddsmith map 0.07 --size 1e6 --tally
  oddsmith map example:fibonacci --over n=2..100"))]
pub struct Map {
    /// A piece, a heap game, a file or example:NAME
    game: String,
    /// Cover coordinates 0 to N-1; this crops the game and adds no edge [default: the board, or 20]
    #[arg(long, value_name = "N|WxH", value_parser = size)]
    size: Option<(u64, Option<u64>)>,
    /// Run a variable or a stat of a game from a file through a range, as in n=2..400
    #[arg(long, value_name = "NAME=A..B", value_parser = range)]
    over: Vec<(String, i64, i64)>,
    /// Give Grundy values too
    #[arg(long)]
    grundy: bool,
    /// List only the positions with this outcome
    #[arg(long, value_enum, value_name = "OUTCOME", conflicts_with = "tally")]
    only: Option<Only>,
    /// Count the outcomes instead of showing them
    #[arg(long)]
    tally: bool,
    /// Propose a formula for the lost positions, or with --grundy for the values, and check it on a wider map
    #[arg(long, conflicts_with_all = ["only", "tally"])]
    guess: bool,
    /// Draw the map in a file whose name ends in .svg or .png
    #[arg(long, value_name = "FILE")]
    plot: Option<Output>,
    #[command(flatten)]
    captions: Captions,
    #[command(flatten)]
    output: Written,
    #[command(flatten)]
    limit: SearchLimits,
    #[command(flatten)]
    rules: RuleFlags,
}

#[derive(Clone, Copy, ValueEnum)]
enum Only {
    Win,
    #[value(alias = "loss")]
    Lose,
    Draw,
}

impl Map {
    fn run(self, out: &mut dyn Write) -> Result<Status, Failure> {
        let Self { grundy, tally, guess, .. } = self;
        let (size, height) = (self.size.map(|size| size.0), self.size.and_then(|size| size.1));
        let only = self.only.map(|only| match only {
            Only::Win => GameOutcome::Win,
            Only::Lose => GameOutcome::Lose,
            Only::Draw => GameOutcome::Draw,
        });
        let (plot, rules) = (self.plot.is_some(), self.rules.rules());
        let question = filled!(MapQuestion {
            over: self.over,
            size,
            height,
            grundy,
            only,
            tally,
            guess,
            plot,
            rules
        });
        let is_svg = self.plot.as_deref().map(is_svg).transpose()?;
        if is_svg == Some(false) && self.captions.are_given() {
            let cause = "a PNG holds the map's dots alone, with no title and no unit";
            return Err(Failure::new(cause, "end the name in .svg"));
        }
        let mut report = question.ask(&self.game, &self.limit.context())?;
        if let Some((path, is_svg)) = self.plot.zip(is_svg) {
            let picture =
                if is_svg { self.captions.svg(&mut report)?.into_bytes() } else { report.png()? };
            write_file(&path, |file| file.write_all(&picture))?;
        }
        self.output.show(&mut report, out)
    }
}

/// Whether a map's picture is to be an SVG, and not a PNG.
fn is_svg(path: &Path) -> Result<bool, Failure> {
    let is = |kind: &str| path.extension().is_some_and(|ending| ending.eq_ignore_ascii_case(kind));
    if !is("svg") && !is("png") {
        let cause = format!("cannot tell what kind of picture `{}` should be", path.display());
        return Err(Failure::new(cause, "end the name in .svg or .png"));
    }
    Ok(is("svg"))
}

#[derive(Args)]
#[command(next_help_heading = "Rules")]
pub struct RuleFlags {
    /// Keep a piece's X below W and its Y below H [default: no far edge]
    #[arg(long, value_name = "WxH", value_parser = size)]
    board: Option<(u64, Option<u64>)>,
    /// How the game ends when a piece is stuck away from the goal
    #[arg(long, value_enum, default_value_t = Stuck::Draw)]
    stuck: Stuck,
    /// Make the last move lose
    #[arg(long)]
    misere: bool,
    /// Replace a stat of a game from a file, as in rows=5
    #[arg(long, value_name = "STAT=VALUE", value_parser = assignment)]
    set: Vec<(String, String)>,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Stuck {
    /// In a draw
    Draw,
    /// As at the goal: the player who cannot move loses
    #[value(alias = "lose")]
    Loss,
}

impl RuleFlags {
    fn rules(&self) -> GameRules {
        let board = self.board.map(|(width, height)| [width, height.unwrap_or(width)]);
        filled!(GameRules {
            board,
            stuck_loses: self.stuck == Stuck::Loss,
            misere: self.misere,
            set: self.set.clone()
        })
    }
}

#[derive(Args)]
pub struct CellLimit {
    /// Refuse a search of more cells [default: 1e12 for outcomes, 1e9 for Grundy values]
    #[arg(long, value_name = "N", value_parser = count)]
    max_cells: Option<u64>,
}

impl CellLimit {
    fn budget(&self) -> Budget {
        self.max_cells.into_iter().fold(Budget::default(), Budget::max_cells)
    }

    fn context(&self) -> Context {
        terminal::context(self.budget())
    }
}

/// The limits on a search of cells, and on one of positions: in a game from a file or a misère sum.
#[derive(Args)]
pub struct SearchLimits {
    #[command(flatten)]
    cells: CellLimit,
    /// The most positions to search in a game from a file or a misère sum [default: 2e7]
    #[arg(long, value_name = "N", value_parser = count)]
    max_states: Option<u64>,
    /// The most steps of work in such a search [default: 2e10, about a minute]
    #[arg(long, value_name = "N", value_parser = count)]
    max_work: Option<u64>,
    /// The most memory for its positions [default: 1e9]
    #[arg(long, value_name = "N", value_parser = count)]
    max_bytes: Option<u64>,
}

impl SearchLimits {
    fn context(&self) -> Context {
        let budget = self.max_states.into_iter().fold(self.cells.budget(), Budget::max_states);
        let budget = self.max_work.into_iter().fold(budget, Budget::max_work);
        let budget = self.max_bytes.into_iter().fold(budget, Budget::max_bytes);
        terminal::context(budget).loading(files::loader)
    }
}
