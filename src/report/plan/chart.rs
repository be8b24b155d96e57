//! A plan's answer as a picture.

use super::text::Wording;
use crate::duel::PlanSolution;
use crate::number::Quantity;
use crate::report::duel::{Point, curve};
use crate::report::plot::{Axis, Bar, Bars, Captions, Graph, Heading, Unit};

/// Its curve if it has one, or else its actions' worth, or else their scores.
pub fn svg(wording: &Wording, solution: &PlanSolution, captions: &Captions) -> String {
    let (aim, subtitle) = (wording.aim(), format!("until {}{}", wording.until, wording.scenario));
    let unit = if wording.is_chance { Unit::Percent } else { Unit::Number };
    if let Some((variable, points)) = &solution.curve {
        let value = |score: Option<&Quantity>| score.map_or(f64::NAN, Quantity::value);
        let points = points.iter().map(|(at, (score, actions))| Point {
            at: at.to_f64(),
            score: value(score.as_ref()),
            actions: actions.iter().map(|it| (it.action(), value(it.score()))).collect(),
        });
        let heading = Heading { title: format!("The {aim}, by {variable} at the start"), subtitle };
        let y = if wording.is_chance { "score".into() } else { captions.measured("score") };
        let graph = curve(heading, variable.clone(), &points.collect::<Vec<_>>());
        return Graph { y: Axis::new(y, unit), ..graph }.svg(captions);
    }
    let bars = if solution.worth().is_empty() {
        let actions = solution.actions().iter();
        let actions =
            actions.filter_map(|it| Some((format!("opening with {}", it.action()), it.score()?)));
        let rows = [("best play".to_owned(), solution.score())].into_iter().chain(actions);
        let rows =
            rows.map(|(name, score)| Bar::new(name, [(score.value(), wording.score(score))]));
        Bars::new(&format!("The {aim}"), &subtitle, "score", rows)
    } else {
        let rows = solution.worth().iter().map(|action| {
            Bar::new(action.action(), [wording.worth(action).unwrap_or((0.0, "needed".into()))])
        });
        let subtitle = format!("{aim}, {subtitle}");
        Bars::new("What each action is worth", &subtitle, "score that is lost without it", rows)
    };
    Bars { axis: Axis { unit, ..bars.axis }, ..bars }.svg(captions)
}
