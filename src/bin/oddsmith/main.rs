//! The `oddsmith` command: flags, files and the terminal around `oddsmith::report`.

mod failure;
mod files;
mod flags;
mod games;
mod manual;
mod output;
mod scenario;
mod tables;
mod terminal;

use std::io::Write;
use std::process::ExitCode;

use clap::{CommandFactory, Parser, Subcommand};
use oddsmith::report::unstable::printable;

use failure::{Failure, Status};

/// Exact answers about a game's rules: round tables, impartial games and duels.
#[derive(Parser)]
#[command(name = "oddsmith", version, max_term_width = 100)]
#[command(
    after_help = "Examples:\n  oddsmith odds example:attack --buff evasion\n  oddsmith solve queen@5,8\n\nExit status:\n  0  done\n  1  check, diff or audit found something, or tune found no value\n  2  a bad call, bad input or a limit"
)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
#[allow(clippy::large_enum_variant, reason = "a run makes one")]
enum Command {
    #[command(flatten)]
    Tables(tables::Command),
    #[command(flatten)]
    Games(games::Command),
    #[command(flatten)]
    Manual(manual::Command),
}

fn run(command: Command) -> Result<Status, Failure> {
    files::check_outputs()?;
    let mut out = terminal::Stdout::new();
    let status = match command {
        Command::Tables(command) => command.run(&mut out),
        Command::Games(command) => command.run(&mut out),
        Command::Manual(command) => command.run(Cli::command(), &mut out),
    };
    // What was answered before a failure is still shown.
    let flushed = out.flush();
    status?.after(flushed)
}

/// Clap quotes a bad argument as it is, so the error that it shows is about a printable copy.
fn parse() -> Cli {
    Cli::try_parse().unwrap_or_else(|error| {
        let arguments = || std::env::args_os().map(|it| it.to_string_lossy().into_owned());
        if arguments().all(|argument| printable(&argument) == argument) {
            error.exit();
        }
        match Cli::try_parse_from(arguments().map(|argument| printable(&argument).into_owned())) {
            Err(shown) if shown.kind() == error.kind() => shown.exit(),
            _ => clap::Error::new(error.kind()).with_cmd(&Cli::command()).exit(),
        }
    })
}

fn main() -> ExitCode {
    match run(parse().command) {
        Ok(Status::Done) | Err(Failure::PipeClosed) => ExitCode::SUCCESS,
        Ok(Status::Flagged) => ExitCode::from(1),
        Err(failure) => {
            terminal::to_stderr(format_args!("error: {failure}"));
            ExitCode::from(2)
        }
    }
}
