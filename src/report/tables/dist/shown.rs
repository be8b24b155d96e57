//! Distributions with their names, and the words that every format has for them.

use crate::analysis::Dist;
use crate::error::brief;
use crate::number::{Quantity, Ratio};
use crate::report::text::{is_zero, probability, rounded, whole};

pub struct Shown {
    pub title: String,
    pub caption: Caption,
    /// Each with its formula.
    pub dists: Vec<(String, Dist)>,
    pub at_least: Option<Ratio>,
    /// Whether the percentiles were chosen, and are not the usual ones.
    pub has_own_percentiles: bool,
}

/// What a picture is of, in words.
pub enum Caption {
    /// The title says it.
    Dice,
    Total {
        subject: String,
        /// What is added up. Without it the rolls are, which the asker may call otherwise.
        amount: Option<String>,
        when: String,
    },
}

/// A total for a person to read.
pub fn total(total: &Ratio) -> String {
    match total.is_integer() {
        true if total.is_negative() => format!("-{}", whole(&total.abs())),
        true => whole(total),
        false if (total * Ratio::from(1_000_000)).is_integer() => rounded(total, 12),
        false => rounded(total, 6),
    }
}

/// The same, or its bounds, rounded outwards.
pub fn between(quantity: &Quantity) -> String {
    if let Some(exact) = quantity.exact() {
        return total(exact);
    }
    let (low, Some(high)) = (quantity.low(), quantity.high()) else {
        return format!("{} or more", rounded(quantity.low(), 6));
    };
    let step = libm::exp10(libm::log10(high - low).floor() - 1.0);
    let digits = (libm::log10(low.abs().max(high.abs()) / step) as usize + 1).min(17);
    let ends =
        [(low / step).floor(), (high / step).ceil()].map(|steps| rounded(steps * step, digits));
    if step.is_normal() { ends.join(" to ") } else { rounded(quantity, 6) }
}

/// A chance, or its bounds if those are far enough apart to show.
pub fn chance(chance: &Quantity) -> String {
    let (low, high) = (chance.low(), chance.high().unwrap_or(1.0));
    if chance.exact().is_some() || high - low <= 1e-5 * low || high < 1e-9 {
        return probability(chance);
    }
    let points =
        Quantity::between((100.0 * low).next_down().max(0.0), (100.0 * high).next_up().min(100.0));
    between(&points).replace(" to", "% to") + "%"
}

pub fn is_sure(dist: &Dist) -> bool {
    dist.ever().exact() == Some(&Ratio::ONE)
}

/// What stands for an end that is missing.
pub fn limit(dist: &Dist) -> &'static str {
    if dist.knows_ends() { "no limit" } else { "no known limit" }
}

impl Shown {
    /// What a reader must know that the figures do not say.
    pub fn remarks(&self) -> Vec<String> {
        let mut all = Vec::new();
        for (formula, dist) in &self.dists {
            let name = if self.dists.len() > 1 {
                format!("`{}`: ", brief(formula))
            } else {
                String::new()
            };
            all.extend(remarks(dist).into_iter().map(|remark| name.clone() + &remark));
        }
        all
    }
}

fn remarks(dist: &Dist) -> Vec<String> {
    let mut all = Vec::new();
    if is_zero(dist.ever()) {
        return vec!["the goal can never be reached, so there is no total".into()];
    } else if !is_sure(dist) {
        all.push(format!(
            "this may never end, so it has no mean: the goal comes with a chance of {}, \
             and only those runs have a total",
            probability(dist.ever())
        ));
    } else if dist.mean().is_none() {
        all.push(
            "it has no mean that can be proved: in long runs the total may grow as fast as \
             their chance falls"
                .into(),
        );
    }
    let bounded = dist.percentiles().filter_map(|(_, at)| at.filter(|at| at.exact().is_none()));
    let bounded: Vec<_> = bounded.collect();
    all.extend(dist.range_width().map(|_| {
        let how = match bounded.is_empty() {
            true => "they are given in ranges",
            false => "they are rounded to a grid, and the percentiles have true bounds",
        };
        format!("the totals are too many to list, so {how}")
    }));
    let is_wide = |at: &&Quantity| {
        at.high().is_none_or(|high| high - at.low() > 0.005 * high.abs().min(at.low().abs()))
    };
    if bounded.iter().any(is_wide) {
        all.push(
            "some percentile lies too near 0, a jump or a far tail for bounds 0.5% apart".into(),
        );
    }
    all
}
