//! The rules that fit a map.

use std::io::{self, Write};

use crate::escape::printable;
use crate::game::guess::{Axis, Guess, Guesses, Subject};
use crate::report::answer::Format;
use crate::report::csv;
use crate::report::json::{self, object};
use crate::report::text::grouped;

pub fn write(
    found: &Guesses,
    heading: &str,
    format: Format,
    out: &mut dyn Write,
) -> io::Result<()> {
    let checked = found.checked.iter().map(|axis| axis.width).max().unwrap_or(0);
    let guesses = || found.rules.iter().filter_map(|(of, guess)| Some((*of, guess.as_ref()?)));
    match format {
        Format::Text | Format::Html => text(found, heading, out),
        Format::Json => {
            let list = |of_draws: bool| {
                let guesses = guesses().filter(move |(of, _)| (*of == Subject::Drawn) == of_draws);
                json::list(guesses, |(_, Guess { rule, proof, .. })| {
                    object! { rule, proved: proof.is_some(), checked, reason: proof }
                })
            };
            let ranges = json::list(&found.checked, |axis| {
                object! { column: &axis.name, from: json::whole(axis.first), to: json::whole(axis.last()) }
            });
            json::line(out, object! { guesses: list(false), draws: list(true), ranges })
        }
        Format::Csv => {
            writeln!(out, "rule,proved,checked,of")?;
            guesses().try_for_each(|(of, Guess { rule, proof, .. })| {
                writeln!(out, "{},{},{checked},{}", csv::text(rule), proof.is_some(), word(of))
            })
        }
    }
}

fn word(subject: Subject) -> &'static str {
    match subject {
        Subject::Lost => "lose",
        Subject::Drawn => "draw",
        Subject::Grundy => "grundy",
    }
}

fn text(found: &Guesses, heading: &str, out: &mut dyn Write) -> io::Result<()> {
    writeln!(out, "{heading}")?;
    let ranges: Vec<String> = found.checked.iter().map(range).collect();
    let ranges = ranges.join(" and ");
    for (subject, guess) in &found.rules {
        let label = if *subject == Subject::Grundy {
            "grundy".into()
        } else {
            format!("{} if", word(*subject))
        };
        let Some(Guess { rule, glosses, proof }) = guess else {
            writeln!(out, "\n{:<12}no rule was found that holds for {ranges}", word(*subject))?;
            continue;
        };
        writeln!(out, "\n{label:<12}{}", printable(rule))?;
        for gloss in glosses {
            writeln!(out, "{:<12}{}", "using", printable(gloss))?;
        }
        match proof {
            Some(why) => writeln!(out, "{:<12}{why}", "proved")?,
            None => writeln!(out, "{:<12}checked so far for {ranges}", "conjecture")?,
        }
    }
    Ok(())
}

fn range(axis: &Axis) -> String {
    format!("{} from {} to {}", printable(&axis.name), grouped(axis.first), grouped(axis.last()))
}
