//! From a file and the asker's choices to a scenario, a table and its title.

use std::io::{self, Read};

use super::context::Context;
use super::input::read_within_limit;
use super::source::Source;
use crate::duel::{Duel, Plan};
use crate::error::{Error, Result, brief};
use crate::message::{message, setting};
use crate::roll::Stream;
use crate::table::{Player, Scenario, ScenarioBuilder, Table};

/// The table, its scenario and the memory to start from. Numbers are text, as people type them.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Choices {
    /// The table to use, if not the file's first.
    pub table: Option<String>,
    /// Stats with their new bases. In a duel `foe.crit` is one side's.
    pub set: Vec<(String, String)>,
    /// The buffs that are on.
    pub buffs: Vec<String>,
    /// Outcomes with their final chances, which apply at once.
    pub pin: Vec<(String, String)>,
    /// Outcomes with their final chances, which apply in order, after the pins.
    pub adjust: Vec<(String, String)>,
    /// Variables with their starting values, which outrank a save's. In a duel `me.hp` is one side's.
    pub at: Vec<(String, String)>,
    /// Outcomes with the rolls that have gone by without them.
    pub since: Vec<(String, u64)>,
    /// The player to start from.
    pub state: Option<Save>,
}

/// What [`Player::save`] wrote, with the name that reports call it by.
#[derive(Clone, Debug)]
pub struct Save {
    pub(super) name: String,
    json: Option<String>,
}

impl Save {
    /// Reads a save of at most 256 MiB.
    ///
    /// # Errors
    /// If `source` fails, is longer or is not UTF-8. What it holds is checked by the question.
    pub fn read(name: &str, source: impl Read) -> io::Result<Self> {
        let bytes = read_within_limit(source, &format!("`{name}`"), "check that it is a save")?;
        Ok(Self { name: name.into(), json: Some(io::read_to_string(&bytes[..])?) })
    }

    /// A save that is yet to be written, and so stands for a new player.
    pub fn unwritten(name: &str) -> Self {
        Self { name: name.into(), json: None }
    }
}

impl Choices {
    /// The buffs, pins and adjustments, which tables and duels take alike.
    fn effects(&self, source: &Source) -> ScenarioBuilder {
        let mut scenario = source.document.rules().scenario();
        scenario = self.buffs.iter().fold(scenario, |all, buff| all.buff(buff));
        scenario = self.pin.iter().fold(scenario, |all, (outcome, to)| all.pin(outcome, to));
        self.adjust.iter().fold(scenario, |all, (outcome, to)| all.adjust(outcome, to))
    }

    /// Builds the scenario, with a note on each pin or adjustment that takes the place of pity.
    fn built(&self, builder: ScenarioBuilder, context: &Context) -> Result<Scenario> {
        let scenario = builder.build()?;
        let rules = scenario.checked();
        for (name, fixes) in [("pin", &self.pin), ("adjust", &self.adjust)] {
            for (outcome, to) in fixes {
                let target = rules.target(scenario.0.main, outcome)?;
                if target.rows.iter().any(|&row| rules.tables[target.table].rows[row].is_pity()) {
                    let effect = format!(
                        " erases the pity of `{}`: its chance no longer follows the rolls gone by",
                        brief(outcome)
                    );
                    let cure = "; to keep the pity, give its formula a stat and change that with ";
                    context.note(message![
                        setting(name).to(format!("{outcome}={to}")),
                        effect,
                        cure,
                        setting("set")
                    ]);
                }
            }
        }
        Ok(scenario)
    }

    pub(super) fn duel_scenario(&self, source: &Source, context: &Context) -> Result<Scenario> {
        self.built(self.effects(source), context)
    }

    /// Refuses the choices that only a table takes.
    fn check_whole_file(&self, cause: &str) -> Result<()> {
        if !self.is_of_one_table() {
            return Ok(());
        }
        let cure = message!["leave out ", setting("table"), ", ", setting("since"), " and "];
        Err(Error::invalid(cause).cure(cure.and(setting("state"))))
    }

    /// The file's duel, in the scenario and from the start that are chosen.
    pub(super) fn duel(&self, source: &Source, context: &Context) -> Result<Duel> {
        self.check_whole_file("a duel has no main table, and its players are new")?;
        let duel = source.document.duel()?.in_scenario(&self.duel_scenario(source, context)?)?;
        let duel = self.set.iter().try_fold(duel, |duel, (stat, value)| duel.set(stat, value))?;
        self.at.iter().try_fold(duel, |duel, (name, value)| duel.at(name, value))
    }

    /// The same for its plan.
    pub(super) fn plan(&self, source: &Source, context: &Context) -> Result<Plan> {
        self.check_whole_file("a plan has no main table, and its player is new")?;
        let (plan, effects) = (source.document.plan()?, self.effects(source));
        let scenario = self.set.iter().fold(effects, |all, (stat, to)| all.set(stat, to));
        let plan = plan.in_scenario(&self.built(scenario, context)?)?;
        self.at.iter().try_fold(plan, |plan, (name, value)| plan.at(name, value))
    }

    /// The scenario, whose main table is the chosen one. Of the memory, it has only the variables.
    ///
    /// # Errors
    /// If a choice names what the file lacks, or has a bad value.
    pub fn scenario(&self, source: &Source, context: &Context) -> Result<Scenario> {
        let scenario =
            self.set.iter().fold(self.effects(source), |all, (stat, to)| all.set(stat, to));
        let scenario = self.at.iter().fold(scenario, |all, (name, value)| all.at(name, value));
        self.built(self.table.iter().fold(scenario, |all, table| all.main_table(table)), context)
    }

    pub(super) fn gives_memory(&self) -> bool {
        self.state.is_some() || !self.since.is_empty()
    }

    /// Whether they are about one table, and not the whole file.
    pub(super) fn is_of_one_table(&self) -> bool {
        self.table.is_some() || self.gives_memory()
    }

    /// The table in its scenario, starting from the chosen memory, and the title of a report on it.
    pub(super) fn table(&self, source: &Source, context: &Context) -> Result<(Table, String)> {
        let table = self.table_after(source, self.saved(source, context)?, context)?;
        let title = self.title(&table);
        Ok((table, title))
    }

    pub(super) fn table_after(
        &self,
        source: &Source,
        saved: Option<Player>,
        context: &Context,
    ) -> Result<Table> {
        let table = self.scenario(source, context)?.main_table()?;
        let player = saved.unwrap_or_else(|| Player::new(Stream::new(0)));
        table.after(&self.with_memory(&table, player)?)
    }

    /// The player in the save, with a note on anything that the rules have no place for.
    pub(super) fn saved(&self, source: &Source, context: &Context) -> Result<Option<Player>> {
        let Some(Save { name, json: Some(json) }) = &self.state else { return Ok(None) };
        let (player, unplaced) = Player::restore(source.document.rules(), json)
            .map_err(|error| context.blame(name, error, None))?;
        unplaced.iter().for_each(|unplaced| context.note(format!("{name}: {unplaced}")));
        Ok(Some(player))
    }

    /// The player, with the chosen counters and variables.
    pub(super) fn with_memory(&self, table: &Table, mut player: Player) -> Result<Player> {
        self.since
            .iter()
            .try_for_each(|(outcome, rolls)| player.set_since(table, outcome, *rolls))?;
        self.at.iter().try_for_each(|(name, value)| player.set_variable(table, name, value))?;
        Ok(player)
    }

    /// Such as `attack (push-off), with evasion`. It is not escaped.
    pub(super) fn title(&self, table: &Table) -> String {
        format!(
            "{} ({}){}",
            table.label().unwrap_or(table.name()),
            table.mode().name(),
            self.described()
        )
    }

    /// Such as `attack, with evasion`.
    pub(super) fn subject(&self, table: &Table) -> String {
        format!("{}{}", table.label().unwrap_or(table.name()), self.described())
    }

    /// The end of a title, such as `, with evasion, crit = 35%`.
    pub(super) fn described(&self) -> String {
        let mut all = self.buffs.clone();
        let signs = ["=", "=", "pinned at", "adjusted to"];
        for (list, sign) in [&self.set, &self.at, &self.pin, &self.adjust].into_iter().zip(signs) {
            all.extend(list.iter().map(|(name, value)| format!("{name} {sign} {value}")));
        }
        all.extend(self.since.iter().map(|(outcome, rolls)| format!("since({outcome}) = {rolls}")));
        all.extend(self.state.iter().map(|save| format!("the save {}", save.name)));
        if all.is_empty() { String::new() } else { format!(", with {}", all.join(", ")) }
    }
}
