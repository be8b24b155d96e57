//! One distribution as a histogram, or several as lines.

use super::bins::Bins;
use super::shown::{Caption, Shown, between, chance, is_sure, limit, total};
use crate::analysis::Dist;
use crate::number::{Quantity, Ratio};
use crate::report::plot::{Axis, Captions, Graph, Heading, Histogram, Marker, Series, Unit};
use crate::report::text::{is_zero, probability, rounded};

const COLUMNS: usize = 150;

pub fn svg(shown: &Shown, captions: &Captions) -> String {
    let nothing = || Bins { edges: vec![Ratio::ZERO], unit: Ratio::ONE, is_single: true };
    let bins = Bins::of(&shown.dists, COLUMNS, 0).unwrap_or_else(nothing);
    let asked = shown.at_least.as_ref();
    let (title, amount) = match &shown.caption {
        Caption::Dice => (shown.title.clone(), "total".to_owned()),
        Caption::Total { subject, amount, when } => {
            let amount = amount.clone().unwrap_or_else(|| captions.plural("roll"));
            (format!("{subject}: {amount} {when}"), amount)
        }
    };
    let heading = |subtitle| Heading { title, subtitle };
    let edges: Vec<_> = bins.edges.iter().map(Ratio::to_f64).collect();
    let is_whole = bins.unit.is_integer() && bins.edges.iter().all(Ratio::is_integer);
    let unit = if is_whole { Unit::Whole } else { Unit::Number };
    let is_shown = |x: f64| edges[0] <= x && x <= edges[edges.len() - 1];
    if let [(_, dist)] = &shown.dists[..] {
        let ranges = bins.chances(dist);
        let before = ranges.first().map_or(0.0, |(chance, by)| (by.value() - chance).max(0.0));
        let marker = |name: String, at: &Quantity| {
            let figure = at.exact().map_or_else(|| about(at), total);
            is_shown(at.value()).then(|| Marker { x: at.value(), name, figure })
        };
        // The high ones are named first, and of those on one total only the highest.
        let mut percentiles: Vec<_> = dist.percents.iter().zip(dist.percentiles()).collect();
        percentiles.retain(|it| shown.has_own_percentiles || *it.0.share() >= Ratio::new(1, 2));
        percentiles.sort_by(|a, b| b.0.cmp(a.0));
        percentiles.dedup_by(|a, b| a.1.1 == b.1.1);
        let markers = (percentiles.into_iter())
            .filter_map(|(percent, (_, at))| marker(format!("{percent}% up to"), at?));
        let tail = asked.zip(dist.at_least()).map(|(least, tail)| Marker {
            x: least.to_f64(),
            name: format!("{} or more", total(least)),
            figure: probability(tail),
        });
        let chart = Histogram {
            heading: heading(subtitle(dist, asked)),
            counted: amount,
            totals: edges[1..]
                .iter()
                .zip(&ranges)
                .map(|(&edge, it)| (edge, it.1.value()))
                .collect(),
            start: (edges[0], before),
            markers: tail.filter(|it| is_shown(it.x)).into_iter().chain(markers).collect(),
        };
        return chart.of_amounts((bins.unit.to_f64(), unit), captions);
    }
    let series = |(formula, dist): &(String, Dist)| {
        let mut values: Vec<_> = bins.chances(dist).into_iter().map(|range| range.0).collect();
        // A line covers only its own totals.
        values.iter_mut().take_while(|it| **it == 0.0).for_each(|it| *it = f64::NAN);
        values.iter_mut().rev().take_while(|it| **it == 0.0).for_each(|it| *it = f64::NAN);
        let mean = dist.mean().map(|mean| format!(" (mean {})", rounded(mean, 4)));
        Series { name: formula.clone() + &mean.unwrap_or_default(), values }
    };
    let tail = |least: &Ratio| {
        let each = shown.dists.iter().filter_map(|(_, dist)| dist.at_least().map(chance));
        format!("{} or more: {}.", total(least), each.collect::<Vec<_>>().join(" against "))
    };
    let width = bins.edges.get(1).filter(|_| !bins.is_single).map(|it| it - &bins.edges[0]);
    let of_points =
        width.map_or("chance".into(), |it| format!("chance in a range of {}", total(&it)));
    let marker =
        |least: &Ratio| Marker { x: least.to_f64(), name: "at least".into(), figure: total(least) };
    let chart = Graph {
        heading: heading(asked.map(tail).unwrap_or_default()),
        x: Axis::new(amount, unit),
        y: Axis::new(of_points, Unit::Percent),
        xs: edges.windows(2).map(|two| (two[0] + bins.unit.to_f64()).midpoint(two[1])).collect(),
        series: shown.dists.iter().map(series).collect(),
        is_stacked: false,
        markers: asked.map(marker).into_iter().filter(|it| is_shown(it.x)).collect(),
    };
    chart.svg(captions)
}

/// A percentile that has bounds, to three digits.
fn about(at: &Quantity) -> String {
    let step = libm::exp10(libm::log10(at.value().abs()).floor() - 2.0);
    let near = if step.is_normal() { (at.value() / step).round() * step } else { at.value() };
    format!("≈{}", rounded(near, 3))
}

fn subtitle(dist: &Dist, asked: Option<&Ratio>) -> String {
    let mut text = match dist.mean().zip(dist.sd()) {
        _ if is_zero(dist.ever()) => return "That can never happen.".into(),
        Some((mean, sd)) => format!("Mean {}, sd {}.", rounded(mean, 6), rounded(sd, 4)),
        None if is_sure(dist) => "It has no mean that can be proved.".into(),
        None => format!("It ends at all with a chance of {}.", probability(dist.ever())),
    };
    text += &match (dist.min().map(between), dist.max().map(between)) {
        (Some(min), Some(max)) => format!(" From {min} to {max}."),
        (Some(min), None) => format!(" From {min} up, with {}.", limit(dist)),
        (None, Some(max)) => format!(" At most {max}, with {} below.", limit(dist)),
        (None, None) => String::new(),
    };
    if let Some((least, tail)) = asked.zip(dist.at_least()) {
        text += &format!(" {} or more: {}.", total(least), chance(tail));
    }
    text
}
