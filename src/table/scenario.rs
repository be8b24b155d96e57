//! Rules with their stats, buffs, pins and adjustments chosen.

use std::fmt;
use std::sync::Arc;

use super::rolling::Prepared;
use super::rules::{Checked, Rules, Target};
use super::validate::plain_chance;
use super::values::{Choices, Values};
use crate::error::{Error, Result, brief};
use crate::number::digits::{decimal, exactly, reads_as};
use crate::number::{Number, Ratio};

/// [`Rules`] with stats, buffs, pins and adjustments chosen. It is immutable; clones share one
/// copy, and threads may share it too.
#[derive(Clone)]
pub struct Scenario(pub(crate) Arc<Setting>);

pub(crate) struct Setting {
    pub(crate) rules: Rules,
    pub(crate) choices: Choices,
    pub(crate) values: Values<Ratio>,
    /// By variable, where a new player's starts.
    pub(crate) starts: Box<[i64]>,
    pub(crate) main: Option<usize>,
    pub(super) prepared: Prepared,
}

/// The choices for a [`Scenario`]. A fault in any of them is reported by [`build`](Self::build).
///
/// ```
/// # let rules = oddsmith::Rules::from_toml(r#"
/// # stats = { dodge = "20%" }
/// # buffs.evasion.add = { dodge = "50%" }
/// # tables.attack.rows = [{ outcome = "dodge", chance = "dodge" }]"#)?;
/// let scenario = rules.scenario().set("dodge", "10%").buff("evasion").build()?;
/// assert_eq!(scenario.stat("dodge")?, &oddsmith::Ratio::percent(60));
/// # Ok::<(), oddsmith::Error>(())
/// ```
#[derive(Clone)]
#[must_use]
pub struct ScenarioBuilder {
    rules: Rules,
    choices: Choices,
    main: Option<usize>,
    /// Pins and adjustments wait for the main table to be known.
    pins: Vec<(String, Ratio)>,
    adjustments: Vec<(String, Ratio)>,
    fault: Option<Error>,
}

impl Rules {
    /// Starts a scenario in which every stat has its written value and no buff is on.
    pub fn scenario(&self) -> ScenarioBuilder {
        ScenarioBuilder::new(self, Choices::none(&self.0), (!self.0.tables.is_empty()).then_some(0))
    }
}

impl ScenarioBuilder {
    fn new(rules: &Rules, choices: Choices, main: Option<usize>) -> Self {
        let (pins, adjustments) = Default::default();
        Self { rules: rules.clone(), choices, main, pins, adjustments, fault: None }
    }

    fn choose(mut self, choice: impl FnOnce(&mut Self) -> Result<()>) -> Self {
        if self.fault.is_none() {
            self.fault = choice(&mut self).err();
        }
        self
    }

    /// Replaces the base of a stat, or of a list's item such as `up[12]`. Buffs still act on it.
    pub fn set(self, stat: &str, value: impl Number) -> Self {
        self.choose(|this| {
            let number = this.rules.0.stat(stat)?;
            let during = |error: Error| error.during(format_args!("for the stat `{stat}`"));
            this.choices.bases[number] = Some(value.read().map_err(during)?);
            Ok(())
        })
    }

    /// Starts a variable elsewhere, in every analysis that starts from no player.
    #[cfg(feature = "report")]
    pub(crate) fn at(self, variable: &str, value: impl Number) -> Self {
        self.choose(|this| {
            this.choices.at.push(this.rules.0.variable_at(variable, value)?);
            Ok(())
        })
    }

    /// Turns a buff on. The result depends only on which buffs are on.
    pub fn buff(self, buff: &str) -> Self {
        self.choose(|this| {
            this.choices.buffs[this.rules.0.buff_names.find("buff", buff)?] = true;
            Ok(())
        })
    }

    /// Chooses the main table, in which a bare outcome's name is looked for. The default is the
    /// first.
    pub fn main_table(self, table: &str) -> Self {
        self.choose(|this| {
            this.main = Some(this.rules.0.table_names.find("table", table)?);
            Ok(())
        })
    }

    /// Sets the final chance of `OUTCOME` or `TABLE.OUTCOME`, and scales the table's other rows in
    /// proportion. All pins apply at once, so their order does not matter. This one outranks a
    /// buff's pin of the same outcome.
    pub fn pin(self, outcome: &str, chance: impl Number) -> Self {
        self.choose(|this| {
            this.pins.push(fix(outcome, chance)?);
            Ok(())
        })
    }

    /// Like [`pin`](Self::pin), but adjustments apply one after another, after all pins, and each
    /// scales those before it.
    pub fn adjust(self, outcome: &str, chance: impl Number) -> Self {
        self.choose(|this| {
            this.adjustments.push(fix(outcome, chance)?);
            Ok(())
        })
    }

    /// Works out the stats.
    ///
    /// # Errors
    /// For an unknown name, a bad number, pins that pass 100% and a stat whose formula fails.
    pub fn build(self) -> Result<Scenario> {
        let Self { rules, mut choices, main, pins, adjustments, fault } = self;
        fault.map_or(Ok(()), Err)?;
        let mut own: Vec<(Target, Ratio)> = Vec::new();
        for (path, chance) in pins {
            let target = rules.0.target(main, &path)?;
            if own.iter().any(|pin| pin.0 == target && pin.1 != chance) {
                return Err(Error::invalid(format!("`{}` is pinned at two chances", brief(path)))
                    .cure("keep one pin"));
            }
            own.push((target, chance));
        }
        // The first pin of an outcome counts, and these replace any from an earlier scenario.
        choices.pins.splice(..0, own);
        for (path, chance) in adjustments {
            choices.adjustments.push((rules.0.target(main, &path)?, chance));
        }
        Scenario::new(rules, choices, main)
    }
}

fn fix(outcome: &str, chance: impl Number) -> Result<(String, Ratio)> {
    let checked = chance.read().and_then(|(chance, is_percent)| {
        let percent = is_percent.then(|| decimal(&(&chance * Ratio::from(100))) + "%");
        let text = percent.filter(|it| reads_as(it, &chance)).unwrap_or_else(|| exactly(&chance));
        plain_chance(&chance, &text).map(|()| chance)
    });
    let chance = checked.map_err(|error| error.during(format_args!("for `{}`", brief(outcome))))?;
    Ok((outcome.to_owned(), chance))
}

impl Scenario {
    pub(crate) fn new(rules: Rules, choices: Choices, main: Option<usize>) -> Result<Self> {
        choices.check_units(&rules.0)?;
        let values = choices.values(&rules.0, |_| None)?;
        let (starts, prepared) = (rules.0.starts(&values.stats)?, Prepared::default());
        Ok(Self(Arc::new(Setting { rules, choices, values, starts, main, prepared })))
    }

    /// This scenario with other bases for some stats, each with whether it is a percentage.
    pub(crate) fn with_bases(
        &self,
        bases: impl IntoIterator<Item = (usize, Ratio, bool)>,
    ) -> Result<Self> {
        let mut choices = self.0.choices.clone();
        bases
            .into_iter()
            .for_each(|(stat, base, is_percent)| choices.bases[stat] = Some((base, is_percent)));
        Self::new(self.0.rules.clone(), choices, self.0.main)
    }

    #[inline]
    pub(crate) fn checked(&self) -> &Checked {
        &self.0.rules.0
    }

    /// The rules.
    #[inline]
    pub fn rules(&self) -> &Rules {
        &self.0.rules
    }

    /// Fails unless it is of these rules, which are those of what `noun` names.
    pub(crate) fn check_is_of(&self, rules: &Rules, noun: &str) -> Result<()> {
        if !Arc::ptr_eq(&self.rules().0, &rules.0) {
            return Err(Error::invalid(format!(
                "the scenario belongs to other rules than the {noun}"
            ))
            .cure("make it from the same document, with document.rules().scenario()"));
        }
        Ok(())
    }

    /// Starts another scenario from this one's choices.
    pub fn to_builder(&self) -> ScenarioBuilder {
        ScenarioBuilder::new(&self.0.rules, self.0.choices.clone(), self.0.main)
    }

    /// A stat's value, with buffs applied.
    ///
    /// # Errors
    /// If there is no such stat.
    pub fn stat(&self, name: &str) -> Result<&Ratio> {
        Ok(&self.0.values.stats[self.checked().stat(name)?])
    }
}

impl fmt::Debug for Scenario {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Scenario ")?;
        f.debug_map().entries(self.rules().stats().zip(&self.0.values.stats)).finish()
    }
}

impl fmt::Debug for ScenarioBuilder {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("ScenarioBuilder").field("rules", &self.rules).finish_non_exhaustive()
    }
}
