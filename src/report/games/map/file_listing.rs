//! The cells of the map of a game from a file, a line each.

use std::io::{self, Write};

use super::listing::{close, open};
use super::view::View;
use crate::error::Error;
use crate::game::MapCell;
use crate::report::answer::Format;
use crate::report::{csv, json};

/// The keys that follow the axes' in CSV and JSON.
const KEYS: [&str; 3] = ["outcome", "grundy", "score"];

pub fn write(view: &mut View, format: Format, out: &mut dyn Write) -> io::Result<()> {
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
                text.extend(match column {
                    0 => &b"\n{"[..],
                    _ if column > axes.len() => b"\", ",
                    _ => b", ",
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
    open(format, &names.map(csv::text).collect::<Vec<_>>().join(","), &view.title, out)?;
    let (height, mut between, mut at) = (map.height(), &b""[..], vec![0; axes.len()]);
    map.for_each(view.only, |cell: MapCell| {
        let number = cell.x() * height + cell.y();
        let mut rest = number;
        for (at, axis) in at.iter_mut().zip(&*axes).rev() {
            *at = axis.first + (rest % axis.width) as i64;
            rest /= axis.width;
        }
        out.write_all(between)?;
        between = if format == Format::Json { b"," } else { b"" };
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
    close(format, out)
}
