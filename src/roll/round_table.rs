//! Weights in, index out.

use super::{Draws, Ladder, first_word_of, settle};
use crate::error::{Error, Result, brief};
use crate::number::Ratio;

/// Rows that come up in exact proportion to their weights.
#[derive(Clone, Debug)]
pub struct RoundTable {
    chances: Vec<Ratio>,
    boundaries: Vec<Ratio>,
    ladder: Ladder,
}

impl RoundTable {
    /// A table with a row for each weight.
    pub fn new(weights: impl IntoIterator<Item: Into<Ratio>>) -> Result<Self> {
        let weights: Vec<Ratio> = weights.into_iter().map(Into::into).collect();
        if let Some(weight) = weights.iter().find(|weight| weight.is_negative()) {
            return Err(Error::invalid(format!("the weight {} is negative", brief(weight))));
        }
        let total: Ratio = weights.iter().sum();
        if total.is_zero() {
            return Err(Error::invalid("no row has a weight above 0"));
        }
        let chances: Vec<Ratio> = weights.iter().map(|weight| weight / &total).collect();
        let mut sum = Ratio::ZERO;
        let inner = chances[..chances.len() - 1].iter();
        let boundaries: Vec<Ratio> = inner
            .map(|chance| {
                sum += chance;
                sum.clone()
            })
            .collect();
        let ladder = Ladder::new(boundaries.iter().map(first_word_of).collect());
        Ok(Self { chances, boundaries, ladder })
    }

    /// This table with one row's chance set, and the others scaled in proportion.
    pub fn adjust(&self, index: usize, chance: Ratio) -> Result<Self> {
        let own = self.chances.get(index).ok_or_else(|| Error::invalid("there is no such row"))?;
        let scale = (Ratio::ONE - &chance).checked_div(&(Ratio::ONE - own));
        let scale = scale.ok_or_else(|| Error::invalid("no other row has a chance"))?;
        let mut chances: Vec<Ratio> = self.chances.iter().map(|other| other * &scale).collect();
        chances[index] = chance;
        Self::new(chances)
    }

    /// Each row's chance.
    pub fn chances(&self) -> impl ExactSizeIterator<Item = Ratio> {
        self.chances.iter().cloned()
    }

    /// The row that the next draw picks.
    pub fn roll(&self, draws: &mut impl Draws) -> usize {
        let w0 = draws.first_word();
        self.ladder.find(w0).unwrap_or_else(|| settle(w0, draws, &self.boundaries))
    }

    /// Fills `indices` with the next rolls.
    pub fn roll_into(&self, draws: &mut impl Draws, indices: &mut [u32]) {
        indices.fill_with(|| self.roll(draws) as u32);
    }
}
