//! `completions` and `man`: the command's own description, for shells and for `man`.

use std::io::{self, Write};

use clap_mangen::Man;
use clap_mangen::roff::{Roff, bold, italic, roman};

use crate::failure::{Failure, Status};

#[derive(clap::Subcommand)]
pub enum Command {
    /// Print completions for a shell
    #[command(
        after_help = "Example:\n  oddsmith completions bash > ~/.local/share/bash-completion/completions/oddsmith"
    )]
    Completions {
        /// The shell
        shell: clap_complete::Shell,
    },
    /// Print the man page
    #[command(after_help = "Example:\n  oddsmith man > ~/.local/share/man/man1/oddsmith.1")]
    Man,
}

impl Command {
    pub fn run(self, mut cli: clap::Command, out: &mut dyn Write) -> Result<Status, Failure> {
        match self {
            Self::Completions { shell } => {
                // The generator panics if it cannot write, as to a closed pipe.
                let mut script = Vec::new();
                clap_complete::generate(shell, &mut cli, "oddsmith", &mut script);
                out.write_all(&script)?;
            }
            Self::Man => page(cli, out)?,
        }
        Ok(Status::Done)
    }
}

/// One page, with a section for each command.
fn page(mut cli: clap::Command, out: &mut dyn Write) -> io::Result<()> {
    cli.build();
    let man = Man::new(cli.clone());
    for section in [
        Man::render_title,
        Man::render_name_section,
        Man::render_synopsis_section,
        Man::render_description_section,
    ] {
        section(&man, out)?;
    }
    let mut roff = Roff::new();
    let verbatim = |roff: &mut Roff, text: Option<&clap::builder::StyledStr>| {
        roff.control("PP", [])
            .control("nf", [])
            .text([roman(text.map(ToString::to_string).unwrap_or_default())])
            .control("fi", []);
    };
    verbatim(&mut roff, cli.get_after_help());
    roff.control("SH", ["COMMANDS"]);
    for command in cli.get_subcommands_mut().filter(|command| command.get_name() != "help") {
        let usage = command.render_usage().to_string();
        roff.control("SS", [usage.trim_start_matches("Usage: ")]);
        roff.text([roman(
            command
                .get_long_about()
                .or(command.get_about())
                .map(ToString::to_string)
                .unwrap_or_default(),
        )]);
        for argument in command.get_arguments().filter(|argument| argument.get_id() != "help") {
            let flag = argument.get_long().map_or(String::new(), |long| format!("--{long} "));
            let values = argument
                .get_value_names()
                .filter(|_| argument.get_action().takes_values())
                .unwrap_or_default();
            let choices: Vec<_> = argument
                .get_possible_values()
                .iter()
                .map(|choice| choice.get_name().to_owned())
                .collect();
            let values = if choices.is_empty() || values.is_empty() {
                values.join(" ")
            } else {
                choices.join("|")
            };
            roff.control("TP", []).text([bold(flag), italic(values)]);
            roff.text([roman(argument.get_help().map(ToString::to_string).unwrap_or_default())]);
        }
        verbatim(&mut roff, command.get_after_help());
    }
    roff.to_writer(out)
}
