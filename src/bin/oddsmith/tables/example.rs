//! `example`: the files that are built in.

use std::io::Write;

use crate::failure::{Failure, Status};
use crate::flags::Format;
use crate::output::text::Columns;
use crate::output::{csv, json};

macro_rules! examples {
    ($($name:literal),* $(,)?) => {
        &[$(($name, include_str!(concat!("../../../../examples/", $name, ".toml")))),*]
    };
}

/// Each one's name and text. Its first line says what it is.
const EXAMPLES: &[(&str, &str)] = examples![
    "attack",
    "weights",
    "layered",
    "chest",
    "warcraft",
    "genshin",
    "runescape",
    "dota",
    "fishing",
    "tetris",
    "duel",
    "boss",
    "strikes",
    "pig",
    "piglet",
];

/// List the built-in example files, or print one
#[derive(clap::Args)]
#[command(
    after_help = "Any FILE may be example:NAME.\n\nExample:\n  oddsmith example genshin > banner.toml"
)]
pub struct Example {
    /// The example to print
    name: Option<String>,
    /// How to write the result
    #[arg(long, value_enum, default_value_t)]
    format: Format,
}

/// The text of an example.
pub fn find(name: &str) -> Result<&'static str, Failure> {
    let bare = name.strip_prefix("example:").unwrap_or(name).trim_end_matches(".toml");
    let found = EXAMPLES.iter().find(|example| example.0 == bare);
    found.map(|example| example.1).ok_or_else(|| {
        let names: Vec<_> = EXAMPLES.iter().map(|example| example.0).collect();
        Failure::new(
            format!("there is no example `{bare}`"),
            format!("choose from {}", names.join(", ")),
        )
    })
}

fn about(text: &str) -> &str {
    text.lines().next().unwrap_or("").trim_start_matches("# ")
}

impl Example {
    pub fn run(self, out: &mut dyn Write) -> Result<Status, Failure> {
        match (self.name, self.format) {
            (Some(name), Format::Json) => {
                let text = find(&name)?;
                json::document(out, |example| {
                    example.field("name", &name)?;
                    example.field("about", about(text))?;
                    example.field("text", text)
                })?;
            }
            (Some(name), _) => out.write_all(find(&name)?.as_bytes())?,
            (None, Format::Text) => {
                let mut columns = Columns::new(&["example", "about"]);
                EXAMPLES.iter().for_each(|&(name, text)| columns.row([name, about(text)]));
                columns.write(out)?;
            }
            (None, Format::Json) => json::document(out, |list| {
                list.objects("examples", EXAMPLES, |example, &(name, text)| {
                    example.field("name", name)?;
                    example.field("about", about(text))
                })
            })?,
            (None, Format::Csv) => {
                csv::line(out, &[&"name", &"about"])?;
                EXAMPLES.iter().try_for_each(|&(name, text)| {
                    csv::line(out, &[&name, &csv::text(about(text))])
                })?;
            }
        }
        Ok(Status::Done)
    }
}
