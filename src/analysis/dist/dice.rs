//! The distribution of a plain formula.

use super::result::{Dist, DistOptions};
use crate::error::{Error, Result, brief};
use crate::formula::{Formula, Names, Query};
use crate::markov::Summary;
use crate::message::{message, setting};
use crate::number::Ratio;

struct Given<'a>(&'a [(&'a str, Ratio)]);

impl Names for Given<'_> {
    type Meaning = usize;

    fn variable(&mut self, name: &str) -> Result<usize> {
        self.0.iter().rposition(|given| given.0 == name).ok_or_else(|| {
            let cure = setting("set").to(format!("{}=3", brief(name)));
            Error::invalid(format!("`{}` has no value", brief(name)))
                .cure(message!["give it one, as with ", cure])
        })
    }

    fn query(&mut self, _: Query, _: &str) -> Result<usize> {
        Err(Error::invalid("plain dice have no outcomes to count")
            .cure("ask for the distribution of a total of a table's rolls"))
    }
}

impl Dist {
    /// That of a formula with dice, in which `names` have these values.
    ///
    /// ```
    /// use oddsmith::{Dist, DistOptions, Ratio};
    ///
    /// let options = DistOptions::default().at_least(20);
    /// let dist = Dist::of_dice("4d6kh3 + bonus", &[("bonus", 2.into())], &options)?;
    /// assert_eq!(dist.at_least().unwrap().exact(), Some(&Ratio::new(7, 432)));
    /// # Ok::<(), oddsmith::Error>(())
    /// ```
    ///
    /// # Errors
    /// If the formula is wrong or has too many values, or the options ask for rolls or a goal.
    pub fn of_dice(formula: &str, names: &[(&str, Ratio)], options: &DistOptions) -> Result<Self> {
        if options.rolls.is_some() || options.until.is_some() {
            return Err(Error::invalid("plain dice are thrown once")
                .cure("to add up several throws, write sum(i in 1..10: 4d6kh3)"));
        }
        let formula = Formula::parse(formula, None, &mut Given(names))?;
        options.answer(|asked| {
            let (totals, one) = formula.distribution(&|name| names[name].1.clone())?.into_weights();
            Ok(Summary::of_weights(totals, one, asked))
        })
    }
}
