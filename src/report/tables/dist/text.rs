//! Distributions for a person: their figures, and a histogram.

use std::io::{self, Write};

use super::bins::Bins;
use super::shown::{Shown, between, chance, is_sure, limit, total};
use crate::analysis::Dist;
use crate::escape::printable;
use crate::number::{Quantity, Ratio};
use crate::report::text::{Columns, bar, exactly, heading, is_zero, rounded};

/// About the lines of a histogram of ranges, and the most of one with a line for each total.
const LINES: usize = 24;
const MOST_LINES: usize = 40;

pub fn write(shown: &Shown, out: &mut dyn Write) -> io::Result<()> {
    heading(out, &shown.title)?;
    if shown.dists.iter().all(|(_, dist)| is_zero(dist.ever())) {
        return writeln!(out, "That can never happen.");
    }
    figures(shown, out)?;
    if let Some(bins) = Bins::of(&shown.dists, LINES, MOST_LINES) {
        writeln!(out)?;
        histogram(shown, &bins, out)?;
    }
    shown.remarks().iter().try_for_each(|remark| writeln!(out, "\nNote: {}.", printable(remark)))
}

fn figures(shown: &Shown, out: &mut dyn Write) -> io::Result<()> {
    let mut lines: Vec<Vec<String>> = Vec::new();
    let mut add = |label: String, figure: &dyn Fn(&Dist) -> String| {
        let figures = shown.dists.iter().map(|(_, dist)| figure(dist));
        lines.push([label].into_iter().chain(figures).collect());
    };
    let moment =
        |it: Option<&Quantity>| it.map_or("none".into(), |it| rounded(it, 6) + &exactly(it));
    let end = |dist: &Dist, it: Option<&Quantity>| it.map_or(limit(dist).into(), between);
    add("mean".into(), &|dist| moment(dist.mean()));
    add("sd".into(), &|dist| moment(dist.sd()));
    add("min".into(), &|dist| end(dist, dist.min()));
    for (place, percent) in shown.dists[0].1.percents.iter().enumerate() {
        add(format!("{percent}% up to"), &|dist| match dist.percentiles().nth(place) {
            Some((_, Some(at))) => between(at),
            _ => if is_sure(dist) { limit(dist) } else { "may never end" }.into(),
        });
    }
    add("max".into(), &|dist| end(dist, dist.max()));
    if let Some(least) = &shown.at_least {
        let tail =
            |dist: &Dist| dist.at_least().map(|it| chance(it) + &exactly(it)).unwrap_or_default();
        add(format!("{} or more", total(least)), &tail);
    }
    if shown.dists.len() == 1 {
        let width = lines.iter().map(|line| line[0].len()).max().unwrap_or(0);
        return lines.iter().try_for_each(|line| writeln!(out, "{:width$}   {}", line[0], line[1]));
    }
    let names = shown.dists.iter().map(|(formula, _)| formula.clone());
    let mut columns = Columns::new(&[String::new()].into_iter().chain(names).collect::<Vec<_>>());
    lines.into_iter().for_each(|line| columns.row(line));
    columns.write(out)
}

fn histogram(shown: &Shown, bins: &Bins, out: &mut dyn Write) -> io::Result<()> {
    let all: Vec<_> = shown.dists.iter().map(|(_, dist)| bins.chances(dist)).collect();
    let most = all.iter().flatten().map(|range| range.0).fold(f64::MIN_POSITIVE, f64::max);
    let mut headings = vec![if bins.unit.is_zero() { ">up to" } else { ">total" }.to_owned()];
    match &shown.dists[..] {
        [_] => headings.extend([">chance", ">or less", ""].map(String::from)),
        several => {
            headings.extend(several.iter().flat_map(|it| [format!(">{}", it.0), String::new()]))
        }
    }
    let mut columns = Columns::new(&headings);
    // A range ends where the totals do.
    let ends = |end: fn(&Dist) -> Option<&Quantity>| {
        let each = shown.dists.iter().map(move |(_, dist)| end(dist)?.exact());
        each.collect::<Option<Vec<_>>>().into_iter().flatten()
    };
    let (least, greatest) = (ends(Dist::min).min(), ends(Dist::max).max());
    for (line, two) in bins.edges.windows(2).enumerate() {
        let mut cells = vec![total(&two[1])];
        if !bins.is_single && !bins.unit.is_zero() {
            let from = least.iter().fold(&two[0] + &bins.unit, |it, &least| it.max(least.clone()));
            let to = greatest.iter().fold(two[1].clone(), |it, &most| it.min(most.clone()));
            cells[0] =
                if from < to { format!("{} to {}", total(&from), total(&to)) } else { total(&to) };
        }
        for (chance, by) in all.iter().map(|ranges| &ranges[line]) {
            cells.push(percent(*chance, false));
            let is_all = by.exact() == Some(&Ratio::ONE);
            cells.extend((all.len() == 1).then(|| percent(by.value(), !is_all)));
            cells.push(bar(chance / most / all.len().min(4) as f64));
        }
        columns.row(cells);
    }
    columns.write(out)
}

/// To two decimals, which never show a chance as none, nor as certain if it `is_short`.
fn percent(chance: f64, is_short: bool) -> String {
    match chance {
        0.0 => "-".into(),
        ..0.000_05 => "<0.01%".into(),
        0.999_95.. if is_short => ">99.99%".into(),
        _ => format!("{:.2}%", 100.0 * chance),
    }
}
