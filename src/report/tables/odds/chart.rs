//! The odds as bars.

use super::Found;
use super::text::{means, one_in};
use crate::analysis::OutcomeOdds;
use crate::number::Quantity;
use crate::report::plot::{Bar, Bars, Captions};
use crate::report::text::{cell_if, is_zero, probability};

pub fn axis(captions: &Captions) -> String {
    format!("chance of at least one per {}", captions.singular("roll"))
}

/// A bar's length, and the text after it.
pub fn cell(chance: &Quantity) -> (f64, String) {
    let is_rare = chance.value() < 0.01 && !is_zero(chance);
    let rarity = cell_if(is_rare, || format!(" (1 in {})", one_in(chance)));
    (chance.value(), probability(chance) + &rarity)
}

pub(super) fn chart(found: &Found, captions: &Captions) -> Bars {
    let Found { title, odds, .. } = found;
    let is_own = captions.unit.is_none();
    let series: &[&str] = if found.is_long_run() && is_own {
        &["in the long run", "on the next roll"]
    } else if found.is_long_run() {
        &["in the long run", "on the next one"]
    } else {
        &[""]
    };
    let bar = |outcome: &OutcomeOdds| {
        let chances = [outcome.chance(), outcome.next()].into_iter().take(series.len());
        Bar::new(found.labels.shown(outcome.outcome()), chances.map(cell))
    };
    let nothing = Bar { is_muted: true, ..Bar::new("(nothing)", [cell(odds.nothing())]) };
    let nothing = (!is_zero(odds.nothing())).then_some(nothing);
    let each = format!("per {}", captions.singular("roll"));
    let subtitle =
        found.next_remark().into_iter().chain(means(odds, &each)).collect::<Vec<_>>().join(" ");
    let rows = odds.outcomes().iter().map(bar).chain(nothing);
    Bars { series, ..Bars::new(title, &subtitle, &axis(captions), rows) }
}
