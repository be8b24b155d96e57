//! A duel's answer as a picture.

use super::text::{chance, worth_of};
use crate::duel::{DuelSolution, Opening};
use crate::report::plot::{Axis, Bar, Bars, Captions, Graph, Heading, Series, Unit};

/// The score along a variable, and that of each opening where it is available.
pub fn curve(
    subtitle: &str,
    first: &str,
    variable: &str,
    points: &[(i64, Opening)],
    captions: &Captions,
) -> Graph {
    let best = Series {
        name: "best play".into(),
        values: points.iter().map(|(_, opening)| opening.score().value()).collect(),
    };
    let mut names: Vec<&str> = Vec::new();
    for action in points.iter().flat_map(|(_, opening)| opening.actions()) {
        if !names.contains(&action.action()) {
            names.push(action.action());
        }
    }
    let openings = names.iter().filter(|_| names.len() > 1).map(|&name| {
        let score = |(_, opening): &(i64, Opening)| {
            let action = opening.actions().iter().find(|action| action.action() == name);
            action.map_or(f64::NAN, |action| action.score().value())
        };
        Series { name: format!("opening with {name}"), values: points.iter().map(score).collect() }
    });
    Graph {
        heading: Heading {
            title: format!("The score of {first}, by {variable} at the start"),
            subtitle: subtitle.into(),
        },
        x: Axis::new(captions.measured(variable), Unit::Whole),
        y: Axis::new("score", Unit::Percent),
        xs: points.iter().map(|&(value, _)| value as f64).collect(),
        series: [best].into_iter().chain(openings).collect(),
        is_stacked: false,
        markers: Vec::new(),
    }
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
