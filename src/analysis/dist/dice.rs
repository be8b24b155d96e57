//! The distribution of a plain formula.

use super::result::{Dist, DistOptions};
use crate::budget::Budget;
use crate::error::{Error, ErrorKind, Result, brief};
use crate::formula::{Formula, Names, Query};
use crate::markov::{Chain, Edge, Rewarded, Summary};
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
    /// use oddsmith::{Budget, Dist, DistOptions, Ratio};
    ///
    /// let options = DistOptions::default().at_least(20);
    /// let names = [("bonus", Ratio::from(2))];
    /// let dist = Dist::of_dice("4d6kh3 + bonus", &names, &options, &Budget::default())?;
    /// assert_eq!(dist.at_least().unwrap().exact(), Some(&Ratio::new(7, 432)));
    /// # Ok::<(), oddsmith::Error>(())
    /// ```
    ///
    /// # Errors
    /// If the formula is wrong or has too many values, or the options have a bad number or ask for
    /// rolls or a goal.
    pub fn of_dice(
        formula: &str,
        names: &[(&str, Ratio)],
        options: &DistOptions,
        budget: &Budget,
    ) -> Result<Self> {
        if options.rolls.is_some() || options.until.is_some() {
            return Err(Error::invalid("plain dice are thrown once")
                .cure("to add up several throws, write sum(i in 1..10: 4d6kh3)"));
        }
        let formula = Formula::parse(formula, None, &mut Given(names))?;
        let inputs = &|name: usize| names[name].1.clone();
        options.answer(|asked| match formula.distribution(inputs) {
            Ok(distribution) => {
                let (totals, one) = distribution.into_weights();
                Ok(Summary::of_weights(totals, one, asked))
            }
            Err(error) if error.kind() == ErrorKind::Limit => {
                let Some(chain) = die_by_die(&formula, inputs) else { return Err(error) };
                chain.summary(asked, budget).map_err(|other| match other.kind() {
                    ErrorKind::Limit if !budget.is_lowered_for(&other) => error,
                    _ => other,
                })
            }
            Err(error) => Err(error),
        })
    }
}

/// For a sum of too many dice to list: a first move for all else, and then one for each die.
fn die_by_die(formula: &Formula<usize>, inputs: &dyn Fn(usize) -> Ratio) -> Option<Rewarded> {
    let (count, die, rest) = formula.dice_apart(inputs).filter(|apart| apart.0 > 1)?;
    let (mut chain, mut amounts) = (Chain::default(), Vec::new());
    for part in [rest, die] {
        for (amount, chance) in part.distribution(inputs).ok()?.chances() {
            chain.moves.push(Edge { target: 1, chance: chain.chances.number(&chance.into()) });
            amounts.push(amount.clone());
        }
        chain.end_state();
    }
    Some(Rewarded { chain, amounts, last: vec![Ratio::ZERO; 2], moves: Some(count + 1) })
}
