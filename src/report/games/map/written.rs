//! The map of a game from a file.

use std::io::{self, Write};

use super::view::View;
use super::{MapQuestion, Mapped};
use crate::error::{Error, Result, brief};
use crate::game::guess::Axis;
use crate::game::{MapCell, Survey};
use crate::message::{message, setting};
use crate::report::answer::{Format, Report};
use crate::report::games::files::Files;
use crate::report::{Context, csv, json};

/// The keys that follow the axes' in CSV and JSON.
const KEYS: [&str; 3] = ["outcome", "grundy", "score"];

impl MapQuestion {
    pub(super) fn of_file(
        &self,
        text: &str,
        file: &str,
        place: &str,
        context: &Context,
    ) -> Result<Report> {
        let mut files = Files::new(&self.rules, context);
        let (game, scenario) = files.load(file)?;
        files.check_stats()?;
        let (solver, budget) = (self.rules.solver().grundy(self.grundy), context.budget.clone());
        let mut survey = Survey { solver, game, scenario, place: place.into(), budget };
        let over = setting("over").to(format!("{}=0..20", survey.suggestion()));
        if self.size.is_some() || self.height.is_some() || self.rules.board.is_some() {
            let error =
                Error::invalid("the map of a game from a file has ranges, and no size or board");
            return Err(error.cure(message!["give ", over, " in their place"]));
        } else if self.over.is_empty() {
            let error = Error::invalid("the map does not say which variables it runs over");
            return Err(error.cure(message!["add ", over]));
        }
        let axes = self.over.iter().map(axis).collect::<Result<Vec<_>>>()?;
        let (map, scores) = survey.map(&axes)?;
        let guesses = self.guess.then(|| survey.guess(&axes)).transpose()?;
        let view = View {
            map,
            title: self.rules.title(crate::escape::printable(text)),
            is_piece: axes.len() > 1,
            has_grundy: self.grundy,
            only: self.only,
            context: context.clone(),
            axes,
            scores,
        };
        Ok(Report::of(Mapped { view, guesses, is_tally: self.tally, has_plot: self.plot }))
    }
}

fn axis((name, first, last): &(String, i64, i64)) -> Result<Axis> {
    if first > last {
        let cause = format!("the range {first}..{last} of `{}` is empty", brief(name));
        return Err(Error::invalid(cause).cure("put the smaller number first"));
    }
    Ok(Axis { name: name.clone(), first: *first, width: last.abs_diff(*first).saturating_add(1) })
}

/// The cells, a line each.
pub fn list(view: &mut View, format: Format, out: &mut dyn Write) -> io::Result<()> {
    let View { map, axes, scores, .. } = view;
    let keys = KEYS.into_iter().zip([true, view.has_grundy, !scores.is_empty()]);
    let keys: Vec<&str> = keys.filter_map(|(key, is_shown)| is_shown.then_some(key)).collect();
    if let Some(key) = keys
        .iter()
        .find(|key| axes.iter().any(|axis| axis.name == **key))
        .filter(|_| format != Format::Text)
    {
        let error = Error::invalid(format!("the map would have two columns called `{key}`"));
        return Err(error.cure("rename the variable").into());
    }
    let names = axes.iter().map(|axis| axis.name.as_str()).chain(keys);
    // What stands before each value, and after the last.
    let (mut before, mut end) = (Vec::new(), "\n");
    for (column, name) in names.clone().enumerate() {
        let mut text = Vec::new();
        match format {
            Format::Json => {
                text.extend(if column == 0 {
                    &b"\n{"[..]
                } else if column > axes.len() {
                    &b"\", "[..]
                } else {
                    &b", "[..]
                });
                json::write(&mut text, name)?;
                text.extend(if column < axes.len() { &b": "[..] } else { b": \"" });
                end = "\"}";
            }
            _ if column == 0 => {}
            Format::Text if column >= axes.len() => text.push(b' '),
            _ => text.push(b','),
        }
        before.push(String::from_utf8_lossy(&text).into_owned());
    }
    match format {
        Format::Text | Format::Html => {}
        Format::Csv => writeln!(out, "{}", names.map(csv::text).collect::<Vec<_>>().join(","))?,
        Format::Json => {
            write!(out, "{{\"game\": ")?;
            json::write(out, &view.title)?;
            write!(out, ", \"cells\": [")?;
        }
    }
    let (height, mut between, mut at) = (map.height(), "", vec![0; axes.len()]);
    map.for_each(view.only, |cell: MapCell| {
        let number = cell.x() * height + cell.y();
        let mut rest = number;
        for (at, axis) in at.iter_mut().zip(&*axes).rev() {
            *at = axis.first + (rest % axis.width) as i64;
            rest /= axis.width;
        }
        write!(
            out,
            "{}",
            std::mem::replace(&mut between, if format == Format::Json { "," } else { "" })
        )?;
        before.iter().zip(&at).try_for_each(|(before, at)| write!(out, "{before}{at}"))?;
        write!(out, "{}{}", before[at.len()], cell.outcome())?;
        let last = &before[before.len() - 1];
        cell.grundy().iter().try_for_each(|grundy| write!(out, "{last}{grundy}"))?;
        match scores.get(number as usize) {
            Some(score) if format == Format::Csv => write!(out, "{last}{}{end}", csv::score(score)),
            Some(score) => write!(out, "{last}{score}{end}"),
            None => write!(out, "{end}"),
        }
    })?;
    if format == Format::Json {
        writeln!(out, "\n]}}")?;
    }
    Ok(())
}
