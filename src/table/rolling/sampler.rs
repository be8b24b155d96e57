//! Ways to find a draw in a table's pick from its first word alone.
//!
//! They only speed up what [`Values::pick`](crate::table::Values::pick) defines. When one cannot
//! tell, the roller makes that pick itself.

use super::cdf::Cdf;
use super::stats::Stats;
use crate::formula::Compiled;
use crate::number::{Arithmetic, Enclosure, Fraction64, Ratio};
use crate::roll::{first_word_over, scaled};
use crate::table::pick::Pick;
use crate::table::rules::{Checked, Input, Row, TableRules};

pub(super) enum Sampler {
    /// The pick never changes, and has one part with exact ends, which is the compiled table's `cdf`.
    Single,
    /// The pick never changes.
    Fixed(Box<[Cdf]>),
    /// A bag's cards, by row.
    Cards(Box<[u64]>),
    /// Only the table's counters change the pick. It is evaluated, and kept in the compiled table's `memo`.
    Counted(Asks),
    /// The pick is evaluated for each roll.
    Fresh(Asks),
}

impl Sampler {
    /// `is_pinned` says whether the table has a pin that changes.
    pub fn new(rules: &Checked, stats: &Stats, number: usize, is_pinned: bool) -> (Self, Cdf) {
        let table = &rules.tables[number];
        if !table.frame.cards().is_empty() {
            return (Self::Cards(table.frame.cards().into()), Cdf::default());
        }
        let mut deciding = table.rows.iter().flat_map(|row| row.share.iter().chain(&row.when));
        let evaluated = |kind: fn(Asks) -> Self| (kind(Asks::new(table, stats)), Cdf::default());
        if is_pinned || deciding.any(|expr| stats.move_with(expr)) {
            return evaluated(Self::Fresh);
        } else if table.frame.has_counters() {
            return evaluated(Self::Counted);
        }
        // A formula that fails here fails again in any roll that comes to the table.
        let Ok(pick) = stats.values(number).pick::<Enclosure>(rules, number, &[]) else {
            return evaluated(Self::Fresh);
        };
        let mut cdfs: Vec<Cdf> = pick.parts().map(|part| Cdf::new(&part)).collect();
        match &cdfs[..] {
            [cdf] if cdf.is_exact() => (Self::Single, cdfs.remove(0)),
            _ => (Self::Fixed(cdfs.into()), Cdf::default()),
        }
    }
}

/// The row of a bag that holds a draw, unless its first word leaves the card open.
#[inline]
pub(super) fn find_card(cards: &[u64], drawn: &[u64], w0: u32) -> Option<usize> {
    let (all, gone) = cards
        .iter()
        .zip(drawn)
        .fold((0, 0), |sums, (cards, drawn)| (sums.0 + cards, sums.1 + drawn));
    // A bag that is found empty is refilled.
    let counts = u64::from(gone < all).wrapping_neg();
    let (card, last) = scaled(w0, all - (gone & counts));
    let (mut passed, mut end) = (0, 0);
    for (cards, drawn) in cards.iter().zip(drawn) {
        end += cards - (drawn & counts);
        passed += usize::from(end <= card);
    }
    (card == last).then_some(passed)
}

/// Compiled formulas for what a table's rows ask for.
pub(super) struct Asks(Box<[Ask]>);

struct Ask {
    when: Option<Compiled<Input>>,
    /// `None` is a share of the rest.
    share: Option<Compiled<Input>>,
    /// Whether it is a chance, which is at most 1.
    is_capped: bool,
}

/// A pick in 64-bit fractions, and the room to make it.
pub(super) struct FractionPick {
    asks: Vec<Option<Fraction64>>,
    pub pick: Pick<Fraction64>,
}

impl FractionPick {
    pub fn with_capacity(rows: usize) -> Self {
        Self { asks: Vec::with_capacity(rows), pick: Pick::with_capacity(rows) }
    }
}

impl Asks {
    fn new(table: &TableRules, stats: &Stats) -> Self {
        let ask = |row: &Row| Ask {
            when: row.when.as_ref().map(|when| stats.compile(when)),
            share: row.share.as_ref().map(|share| match &table.out_of {
                Some(out_of) if share.formula().is_some() => {
                    stats.compile(share).times(Compiled::number(&(Ratio::ONE / out_of)))
                }
                _ => stats.compile(share),
            }),
            is_capped: !table.mode.is_weighted(),
        };
        Self(table.rows.iter().map(ask).collect())
    }

    /// Makes the pick for this memory, unless a number on the way is unknown. Each part's widths
    /// are then right up to the first that is unknown.
    #[inline]
    pub fn evaluate(
        &self,
        rules: &Checked,
        stats: &Stats,
        number: usize,
        memory: &[u64],
        into: &mut FractionPick,
    ) -> Option<()> {
        let inputs = stats.inputs(memory);
        into.asks.clear();
        for Ask { when, share, is_capped } in &self.0 {
            let is_out = when
                .as_ref()
                .map_or(Some(false), |when| Some(when.value(&inputs).parts()?.0 == 0))?;
            into.asks.push(match share {
                _ if is_out => Some(Fraction64::zero()),
                Some(share) => Some(share.value(&inputs).clamped(*is_capped)?),
                None => None,
            });
        }
        into.pick.share_out(&rules.tables[number], &into.asks);
        if let Some(fixes) = stats.fixes(number) {
            into.pick
                .widths
                .iter()
                .all(|width| width.is_known())
                .then(|| into.pick.fix_all(fixes))?;
        }
        Some(())
    }
}

/// The ends of these widths, each as a numerator and a denominator if it is known.
#[inline]
fn ends(widths: &[Fraction64]) -> impl Iterator<Item = Option<(u64, u64)>> + Clone {
    widths.iter().scan(Fraction64::zero(), |end, width| {
        *end = end.plus(width);
        Some(end.parts().map(|(numerator, denominator)| (numerator as u64, denominator as u64)))
    })
}

/// The first words of the ends of these widths, where they are known.
pub(super) fn thresholds(widths: &[Fraction64]) -> impl Iterator<Item = Option<u32>> + Clone {
    ends(widths)
        .map(|end| end.map(|(numerator, denominator)| first_word_over(numerator, denominator)))
}

/// The width that holds a draw, unless its first word leaves that open.
#[inline]
pub(super) fn find_among(widths: &[Fraction64], w0: u32) -> Option<usize> {
    for (row, end) in ends(widths).enumerate() {
        let (numerator, denominator) = end?;
        let (end, least) = (u128::from(numerator) << 32, u128::from(w0) * u128::from(denominator));
        if least < end {
            return (least + u128::from(denominator) <= end).then_some(row);
        }
    }
    Some(widths.len())
}
