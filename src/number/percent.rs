//! The percentiles that people ask for.

use std::fmt;

use super::Ratio;
use super::digits::decimal;
use super::typed::{Typed, Unit, narrow_char};
use crate::error::{Error, Result, brief};

/// The most percentiles in one question, and the most decimals in one.
const MOST: usize = 1000;
const DECIMALS: u32 = 12;

/// Which percentile: above 0, and up to 100. It displays as its number of percent.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Percent(Ratio);

impl Percent {
    /// Reads `90`, `99.9%` or `p90`.
    pub(crate) fn parse(text: &str) -> Result<Self> {
        let text = text.trim();
        let refused =
            |cause: &str| Error::invalid(format!("the percentile `{}` {cause}", brief(text)));
        let share = match Typed::read(text.strip_prefix('p').unwrap_or(text))? {
            Some(Typed { value, unit: Unit::Percent }) => value,
            Some(Typed { value, .. }) => Ratio::percent(value),
            None => return Err(refused("is not a number").cure("write it like 90 or 99.9")),
        };
        if share <= Ratio::ZERO || share > Ratio::ONE {
            return Err(refused("is out of range").cure("give one above 0, and up to 100"));
        }
        if share.denominator() > (100 * 10_u64.pow(DECIMALS)).into() {
            return Err(refused("is too fine").cure(format!("use at most {DECIMALS} decimals")));
        }
        Ok(Self(share))
    }

    /// Those in some texts, in order, or else the `usual` ones. A text may hold several, with
    /// commas between them.
    pub(crate) fn list(texts: &[String], usual: &[u32]) -> Result<Vec<Self>> {
        if texts.is_empty() {
            return Ok(usual.iter().map(|&percent| Self(Ratio::percent(percent))).collect());
        }
        let each = texts.iter().flat_map(|text| text.split(|c| narrow_char(c) == ','));
        if each.clone().count() > MOST {
            return Err(Error::limit(format!("the percentiles pass the limit of {MOST}"))
                .cure("ask for fewer, or read them from the listed chances"));
        }
        each.map(Self::parse).collect()
    }

    /// As a part of 1.
    pub(crate) fn share(&self) -> &Ratio {
        &self.0
    }

    /// As its number of percent.
    pub(crate) fn points(&self) -> Ratio {
        &self.0 * Ratio::from(100)
    }
}

impl fmt::Display for Percent {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&decimal(&self.points()))
    }
}
