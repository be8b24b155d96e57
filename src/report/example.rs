//! The files that are built in.

use std::io::{self, Write};

use super::answer::{Answer, Report};
use super::csv;
use super::json::{self, list, object};
use super::text::Columns;
use crate::error::{Error, Result};

macro_rules! examples {
    ($($name:ident)*) => {
        &[$((stringify!($name), include_str!(concat!("../../examples/", stringify!($name), ".toml")))),*]
    };
}

/// Each one's name and text. Its first line says what it is.
const EXAMPLES: &[(&str, &str)] = examples! {
    attack weights layered chest warcraft genshin runescape dota fishing tetris
    star_force radiance arknights box prizes bolt evasion affixes
    duel boss strikes pig piglet hog pig_alone
    fibonacci euclid chomp paper turtles domineering tictactoe ends graph
};

/// The built-in example files, or the text of one.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct ExampleQuestion {
    /// The example to give in full.
    pub name: Option<String>,
}

impl ExampleQuestion {
    /// Lists them, or finds the one.
    ///
    /// # Errors
    /// If there is no example of that name.
    pub fn ask(&self) -> Result<Report> {
        let Some(name) = &self.name else { return Ok(Report::of(Examples)) };
        Ok(Report::of(Example { name: name.clone(), text: find(name)? }))
    }
}

/// The text of an example.
pub fn find(name: &str) -> Result<&'static str> {
    let bare = name.strip_prefix("example:").unwrap_or(name).trim_end_matches(".toml");
    let found = EXAMPLES.iter().find(|example| example.0 == bare);
    found.map(|example| example.1).ok_or_else(|| {
        let names: Vec<_> = EXAMPLES.iter().map(|example| example.0).collect();
        Error::invalid(format!("there is no example `{bare}`"))
            .cure(format!("choose from {}", names.join(", ")))
    })
}

fn about(text: &str) -> &str {
    text.lines().next().unwrap_or("").trim_start_matches("# ")
}

struct Example {
    name: String,
    text: &'static str,
}

impl Answer for Example {
    fn text(&mut self, out: &mut dyn Write) -> io::Result<()> {
        out.write_all(self.text.as_bytes())
    }

    fn json(&mut self, out: &mut dyn Write) -> io::Result<()> {
        json::line(out, object! { name: &self.name, about: about(self.text), text: self.text })
    }

    fn csv(&mut self, out: &mut dyn Write) -> io::Result<()> {
        self.text(out)
    }
}

struct Examples;

impl Answer for Examples {
    fn text(&mut self, out: &mut dyn Write) -> io::Result<()> {
        let mut columns = Columns::new(&["example", "about"]);
        EXAMPLES.iter().for_each(|&(name, text)| columns.row([name, about(text)]));
        columns.write(out)
    }

    fn json(&mut self, out: &mut dyn Write) -> io::Result<()> {
        let all = list(EXAMPLES, |(name, text)| object! { name, about: about(text) });
        json::line(out, object! { examples: all })
    }

    fn csv(&mut self, out: &mut dyn Write) -> io::Result<()> {
        writeln!(out, "name,about")?;
        EXAMPLES
            .iter()
            .try_for_each(|(name, text)| writeln!(out, "{name},{}", csv::text(about(text))))
    }
}
