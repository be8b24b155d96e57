//! A duel's answer as a picture.

use super::text::{chance, worth_of};
use crate::duel::{DuelSolution, Opening};
use crate::report::plot::{Axis, Bar, Bars, Captions, Graph, Heading, Series, Unit};

/// A start, its score, and that of each opening that is available there.
pub struct Point<'a> {
    pub at: f64,
    pub score: f64,
    pub actions: Vec<(&'a str, f64)>,
}

/// The score along a variable, and that of each opening where it is available. Since only a few
/// lines are drawn, the openings that are somewhere the best come first.
pub fn curve(heading: Heading, variable: String, points: &[Point<'_>]) -> Graph {
    const FEW: usize = 6;
    let best =
        Series { name: "best play".into(), values: points.iter().map(|it| it.score).collect() };
    let mut names: Vec<&str> = Vec::new();
    for &(action, _) in points.iter().flat_map(|point| &point.actions) {
        if !names.contains(&action) {
            names.push(action);
        }
    }
    let score = |point: &Point<'_>, name: &str| {
        point.actions.iter().find(|action| action.0 == name).map_or(f64::NAN, |action| action.1)
    };
    if names.len() > FEW {
        let wins = |name: &&str| points.iter().filter(|it| score(it, name) == it.score).count();
        names.sort_by_cached_key(|name| std::cmp::Reverse(wins(name)));
    }
    let openings = names.iter().filter(|_| names.len() > 1).map(|&name| Series {
        name: format!("opening with {name}"),
        values: points.iter().map(|point| score(point, name)).collect(),
    });
    Graph {
        heading,
        x: Axis::new(variable, Unit::Whole),
        y: Axis::new("score", Unit::Percent),
        xs: points.iter().map(|point| point.at).collect(),
        series: [best].into_iter().chain(openings).collect(),
        is_stacked: false,
        markers: Vec::new(),
    }
}

pub fn scores(
    subtitle: &str,
    first: &str,
    variable: &str,
    points: &[(i64, Opening)],
    captions: &Captions,
) -> Graph {
    let points = points.iter().map(|(at, opening)| Point {
        at: *at as f64,
        score: opening.score().value(),
        actions: opening.actions().iter().map(|it| (it.action(), it.score().value())).collect(),
    });
    let title = format!("The score of {first}, by {variable} at the start");
    let heading = Heading { title, subtitle: subtitle.into() };
    curve(heading, captions.measured(variable), &points.collect::<Vec<_>>())
}

/// For a duel without a variable to go along.
pub fn openings(subtitle: &str, first: &str, solution: &DuelSolution) -> Bars {
    let actions = solution
        .actions()
        .iter()
        .map(|action| (format!("opening with {}", action.action()), action.score()));
    let rows = [("best play".to_owned(), solution.score())].into_iter().chain(actions);
    let rows = rows.map(|(name, score)| Bar::new(name, [(score.value(), chance(score))]));
    Bars::new(&format!("The score of {first}"), subtitle, "score", rows)
}

pub fn worth(subtitle: &str, solution: &DuelSolution) -> Bars {
    let rows = solution.worth().iter().map(|action| {
        Bar::new(format!("{}: {}", action.side(), action.action()), [worth_of(action)])
    });
    Bars::new("What each action is worth", subtitle, "score that its side loses without it", rows)
}
