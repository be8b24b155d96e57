//! What the answers of duels and plans share: the scores of actions, and what each is worth.

use std::io::{self, Write};

use serde::Serialize;

use crate::number::Quantity;
use crate::report::csv;
use crate::report::json::{list, object, quantity};
use crate::report::text::{Columns, bar, probability, rounded};

/// The digits of a score, unless its bounds prove fewer.
const DIGITS: usize = 8;

/// A first action. It has no score if play may then never end.
pub struct Action<'a> {
    pub name: &'a str,
    pub score: Option<&'a Quantity>,
    pub is_best: bool,
}

/// What is lost without an action. There are no figures if no play is then sure to end.
pub struct Worth<'a> {
    pub side: Option<&'a str>,
    pub action: &'a str,
    pub without: Option<&'a Quantity>,
    pub worth: Option<&'a Quantity>,
}

/// The scores from another start.
pub struct Point<'a> {
    /// A whole number in a duel, and a float in a plan.
    pub at: serde_json::Value,
    pub score: Option<&'a Quantity>,
    pub actions: Vec<Action<'a>>,
}

pub struct Scores<'a> {
    pub is_duel: bool,
    /// Whether the scores are written in percent.
    pub is_chance: bool,
    pub best: &'a Quantity,
    pub actions: Vec<Action<'a>>,
    /// It is there if it was asked for.
    pub worth: Option<Vec<Worth<'a>>>,
    /// The variable whose start moves, and the starts.
    pub curve: Option<(&'a str, Vec<Point<'a>>)>,
}

/// Whether a quantity is 0, or so near that its bounds cannot tell.
pub fn may_be_zero(quantity: &Quantity) -> bool {
    quantity
        .exact()
        .map_or(quantity.low() <= 0.0 && quantity.high() >= Some(0.0), |exact| exact.is_zero())
}

/// A chance, without digits that its bounds do not prove.
fn chance(quantity: &Quantity) -> String {
    if quantity.exact().is_none() && quantity.value() < 1e-6 {
        "<0.0001%".into()
    } else {
        probability(quantity)
    }
}

pub fn actions_json(actions: &[Action<'_>]) -> impl Serialize {
    list(actions, |it| object! { action: it.name, score: it.score.map(quantity), best: it.is_best })
}

impl Scores<'_> {
    pub fn shown(&self, score: &Quantity) -> String {
        match self.is_chance {
            true => chance(score),
            false if may_be_zero(score) => "0".into(),
            false if score.exact().is_some() => rounded(score, DIGITS),
            false => {
                let width = score.high().map_or(0.0, |high| high - score.low());
                let proved = (score.value().abs() / width).log10() as usize;
                rounded(score, proved.clamp(1, DIGITS))
            }
        }
    }

    pub fn difference(&self, difference: f64) -> String {
        match difference.abs() {
            _ if !self.is_chance => rounded(difference, 4),
            ..1e-6 => "under 0.0001 points".into(),
            _ => format!("{} points", rounded(difference * 100.0, 3)),
        }
    }

    /// An action's worth, as a number and in words, unless play cannot do without it.
    pub fn worth_of(&self, action: &Worth<'_>) -> Option<(f64, String)> {
        Some(match action.worth? {
            worth if may_be_zero(worth) => (0.0, "nothing".into()),
            worth => (worth.value(), self.difference(worth.value())),
        })
    }

    /// The table of the actions' worth, after a gap, if there is one.
    pub fn write_worth(&self, out: &mut dyn Write) -> io::Result<()> {
        let Some(actions @ [_, ..]) = self.worth.as_deref() else { return Ok(()) };
        let most =
            actions.iter().filter_map(|it| self.worth_of(it)).fold(0.0, |most, it| it.0.max(most));
        let mut columns = Columns::new(&["side", "action", ">score without", ">worth", ""]);
        for action in actions {
            let without = action.without.map_or("-".into(), |score| self.shown(score));
            let (worth, remark) = match self.worth_of(action) {
                None => ("-".into(), "no play is sure to end without it".into()),
                Some((value, worth)) if value < 0.0 => (worth, "better off without it".into()),
                Some((value, worth)) => {
                    (worth, bar(if self.is_chance { value } else { value / most }))
                }
            };
            columns.row([action.side.unwrap_or(""), action.action, &without, &worth, &remark]);
        }
        writeln!(out)?;
        columns.write(out)
    }

    /// The keys `worth` and `curve`, where they were asked for.
    pub fn optional_keys(&self) -> impl Serialize {
        let worth = self.worth.as_ref().map(|actions| {
            list(actions, |it| {
                object! {
                    #[serde(flatten)] side: it.side.map(|side| object! { side }),
                    action: it.action,
                    without: it.without.map(quantity),
                    worth: it.worth.map(quantity),
                }
            })
        });
        let curve = self.curve.as_ref().map(|(variable, points)| {
            object! {
                variable,
                points: list(points, |point| object! {
                    at: &point.at,
                    score: point.score.map(quantity),
                    actions: actions_json(&point.actions),
                }),
            }
        });
        object! {
            #[serde(flatten)] worth: worth.map(|worth| object! { worth }),
            #[serde(flatten)] curve: curve.map(|curve| object! { curve }),
        }
    }

    /// The actions' worth, or else their scores, each followed by the `figures` of the whole game.
    pub fn csv(&self, out: &mut dyn Write, header: &str, figures: &[&Quantity]) -> io::Result<()> {
        if let Some(actions) = &self.worth {
            writeln!(out, "{}action,without,worth", if self.is_duel { "side," } else { "" })?;
            return actions.iter().try_for_each(|it| {
                it.side.iter().try_for_each(|side| write!(out, "{},", csv::text(side)))?;
                let [without, worth] = [it.without, it.worth].map(csv::optional_value);
                writeln!(out, "{},{without},{worth}", csv::text(it.action))
            });
        }
        let figures = figures.iter().copied().map(csv::value).collect::<Vec<_>>().join(",");
        writeln!(out, "action,score,best,{header}")?;
        if self.actions.is_empty() {
            writeln!(out, ",{},,{figures}", csv::value(self.best))?;
        }
        self.actions.iter().try_for_each(|it| {
            let (name, score) = (csv::text(it.name), csv::optional_value(it.score));
            writeln!(out, "{name},{score},{},{figures}", it.is_best)
        })
    }
}
