//! The scores of a duel or a plan as a picture.

use super::scores::{Point, Scores};
use crate::number::Quantity;
use crate::report::plot::{Axis, Bar, Bars, Captions, Graph, Heading, Series, Unit};

/// The best score at each start, and that of each opening where it is available. Since only a few
/// lines are drawn, the openings that are somewhere the best come first.
fn lines(points: &[Point<'_>]) -> Vec<Series> {
    const FEW: usize = 6;
    let height = |score: Option<&Quantity>| score.map_or(f64::NAN, Quantity::value);
    let values = points.iter().map(|point| height(point.score)).collect();
    let best = Series { name: "best play".into(), values };
    let mut names: Vec<&str> = Vec::new();
    for action in points.iter().flat_map(|point| &point.actions) {
        if !names.contains(&action.name) {
            names.push(action.name);
        }
    }
    let score = |point: &Point<'_>, name: &str| {
        height(point.actions.iter().find(|it| it.name == name).and_then(|it| it.score))
    };
    if names.len() > FEW {
        let wins =
            |name: &&str| points.iter().filter(|it| score(it, name) == height(it.score)).count();
        names.sort_by_cached_key(|name| std::cmp::Reverse(wins(name)));
    }
    let openings = names.iter().filter(|_| names.len() > 1).map(|&name| Series {
        name: format!("opening with {name}"),
        values: points.iter().map(|point| score(point, name)).collect(),
    });
    [best].into_iter().chain(openings).collect()
}

/// The curve if there is one, or else the actions' worth, or else their scores. `aim` says what the
/// score is, as in `least mean of value`.
pub fn svg(scores: &Scores<'_>, aim: &str, subtitle: &str, captions: &Captions) -> String {
    let unit = if scores.is_chance { Unit::Percent } else { Unit::Number };
    if let Some((variable, points)) = &scores.curve {
        let title = format!("The {aim}, by {variable} at the start");
        // A plan's unit is that of its total.
        let x = if scores.is_duel { captions.measured(variable) } else { (*variable).into() };
        let graph = Graph {
            heading: Heading { title, subtitle: subtitle.into() },
            x: Axis::new(x, Unit::Whole),
            y: Axis::new("score", unit),
            xs: points.iter().map(|point| point.at.as_f64().unwrap_or(f64::NAN)).collect(),
            series: lines(points),
            is_stacked: false,
            markers: Vec::new(),
        };
        return graph.svg(captions);
    }
    let mut bars = if let Some(actions @ [_, ..]) = scores.worth.as_deref() {
        let rows = actions.iter().map(|it| {
            let name = it.side.map_or(it.action.into(), |side| format!("{side}: {}", it.action));
            Bar::new(name, [scores.worth_of(it).unwrap_or((0.0, "needed".into()))])
        });
        let (subtitle, axis) = match scores.is_duel {
            true => (subtitle.into(), "score that its side loses without it"),
            false => (format!("{aim}, {subtitle}"), "score that is lost without it"),
        };
        Bars::new("What each action is worth", &subtitle, axis, rows)
    } else {
        let actions = scores.actions.iter();
        let openings =
            actions.filter_map(|it| Some((format!("opening with {}", it.name), it.score?)));
        let rows = [("best play".to_owned(), scores.best)].into_iter().chain(openings);
        let rows = rows.map(|(name, score)| Bar::new(name, [(score.value(), scores.shown(score))]));
        Bars::new(&format!("The {aim}"), subtitle, "score", rows)
    };
    bars.axis.unit = unit;
    bars.svg(captions)
}
