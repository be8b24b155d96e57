//! Finds a draw straight from what the rows ask for, without making the pick. It serves the usual
//! tables whose stats change from roll to roll.

use super::stats::Stats;
use crate::number::Fraction64;
use crate::roll::scaled;
use crate::table::mode::Mode;
use crate::table::rules::{Expr, Row, TableRules};

const MOST_WEIGHTS: usize = 16;
/// All of [0, 1), in first words.
const ALL: u64 = 1 << 32;

pub(super) struct Direct {
    is_weighted: bool,
    /// Whether each row asks for a chance, and none of those has to be evaluated.
    pub is_plain: bool,
    asks: Box<[Ask]>,
}

enum Ask {
    /// A whole weight, or a chance in first words.
    Fixed(u64),
    /// Just what a stat is.
    Stat(usize),
    Evaluated,
}

impl Direct {
    /// For a table without pins and adjustments. `ask_of` gives what a row asks for, if that is known.
    pub fn new(
        table: &TableRules,
        stats: &Stats,
        ask_of: impl Fn(usize) -> Option<Option<Fraction64>>,
    ) -> Option<Self> {
        let is_weighted = match table.mode {
            Mode::PushOff if table.rows.iter().filter(|row| row.share.is_none()).count() < 2 => {
                false
            }
            Mode::Weights if table.rows.len() <= MOST_WEIGHTS => true,
            Mode::PushOff | Mode::Weights | Mode::Chain | Mode::Independent | Mode::Bag => {
                return None;
            }
        };
        table.no_repeats.is_none().then_some(())?;
        let ask = |(number, row): (usize, &Row)| {
            if row.deciders().all(|expr| stats.is_constant(expr)) {
                return Some(Ask::Fixed(amount(ask_of(number)?, is_weighted)?));
            }
            let stat = row.share.as_ref().and_then(Expr::formula).and_then(|it| it.input()?.stat());
            let stat = stat.filter(|_| row.when.is_none() && table.out_of.is_none());
            Some(stat.map_or(Ask::Evaluated, Ask::Stat))
        };
        let asks: Box<[_]> = table.rows.iter().enumerate().map(ask).collect::<Option<_>>()?;
        let is_plain = !is_weighted && !asks.iter().any(|ask| matches!(ask, Ask::Evaluated));
        Some(Self { is_weighted, is_plain, asks })
    }

    /// The row that holds a draw, or one past the last for nothing, unless that is left open.
    #[inline(always)]
    pub fn find(
        &self,
        stats: &Stats,
        w0: u32,
        ask_of: impl Fn(usize) -> Option<Option<Fraction64>>,
    ) -> Option<usize> {
        if !self.is_weighted {
            return self.find_by_chances(stats, w0, ask_of);
        }
        let (mut weights, mut all) = ([0; MOST_WEIGHTS], 0_u64);
        for (weight, (row, ask)) in weights.iter_mut().zip(self.asks.iter().enumerate()) {
            *weight = ask.amount(stats, true, || ask_of(row))?;
            all = all.checked_add(*weight)?;
        }
        let weights = weights.iter().take(self.asks.len()).copied();
        if all == 0 { None } else { find_card((all, weights), w0) }
    }

    /// The same for a table that is known not to be weighted.
    #[inline(always)]
    pub fn find_by_chances(
        &self,
        stats: &Stats,
        w0: u32,
        ask_of: impl Fn(usize) -> Option<Option<Fraction64>>,
    ) -> Option<usize> {
        // Each chance is rounded down, so an end falls short by less than a word for each row.
        let (w0, mut end, mut passed, mut nearest) = (u64::from(w0), 0, 0, u64::MAX);
        for (row, ask) in self.asks.iter().enumerate() {
            end += ask.amount(stats, false, || ask_of(row))?;
            passed += usize::from(end <= w0);
            nearest = nearest.min(w0.wrapping_sub(end));
        }
        (nearest >= self.asks.len() as u64).then_some(passed)
    }
}

impl Ask {
    #[inline(always)]
    fn amount(
        &self,
        stats: &Stats,
        is_weighted: bool,
        evaluate: impl FnOnce() -> Option<Option<Fraction64>>,
    ) -> Option<u64> {
        match *self {
            Self::Fixed(amount) => Some(amount),
            Self::Stat(stat) => amount(Some(stats.fraction(stat)), is_weighted),
            Self::Evaluated => amount(evaluate()?, is_weighted),
        }
    }
}

/// An ask within its bounds: as a weight if that is whole, or as a chance in first words.
#[inline(always)]
fn amount(ask: Option<Fraction64>, is_weighted: bool) -> Option<u64> {
    let Some(ask) = ask else { return Some(ALL) };
    let (above, below) = ask.parts()?;
    let (above, below) = (above.max(0) as u64, below as u64);
    match below {
        1 if is_weighted => Some(above),
        _ if is_weighted => None,
        // Dividing by a constant is a multiplication.
        Fraction64::COMMON => Some(above.min(below) * ALL / Fraction64::COMMON),
        _ => Some((u128::from(above.min(below)) * u128::from(ALL) / u128::from(below)) as u64),
    }
}

/// The row that holds a draw among so many cards, unless its first word leaves the card open.
#[inline]
pub(super) fn find_card((all, rows): (u64, impl Iterator<Item = u64>), w0: u32) -> Option<usize> {
    let (card, last) = scaled(w0, all);
    let (mut passed, mut end) = (0, 0);
    for cards in rows {
        end += cards;
        passed += usize::from(end <= card);
    }
    (card == last).then_some(passed)
}
