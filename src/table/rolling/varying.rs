//! A table whose stats are given anew with each roll.

use std::fmt;
use std::sync::Arc;

use super::compiled::{CompiledTable, Compiler};
use super::rolled::Rolled;
use super::stats::Stats;
use crate::error::{Error, Result};
use crate::formula::{Compiled, whole};
use crate::number::{Number, Ratio};
use crate::roll::Draws;
use crate::table::handle::Table;
use crate::table::player::Player;
use crate::table::rules::{Operand, Term};
use crate::table::values::marked;

/// A [`Table`] some of whose stats change with every roll, as when each attacker swings at each
/// target.
///
/// A roll is the one that a scenario with these stats [`set`](crate::ScenarioBuilder::set) would
/// give, at a small part of the cost of building it. Rolling uses buffers in the table, so each
/// thread needs its own clone.
///
/// ```
/// use oddsmith::{Player, Ratio, Rules, Stream};
///
/// let rules = Rules::from_toml(
///     r#"
///     stats = { dodge = "20%", crit = "30%" }
///     tables.attack.rows = [
///       { outcome = "dodge", chance = "dodge" },
///       { outcome = "crit", chance = "crit" },
///       { outcome = "hit", chance = "rest" },
///     ]"#,
/// )?;
/// let mut attack = rules.scenario().build()?.table("attack")?.varying(["dodge", "crit"])?;
/// let mut player = Player::new(Stream::new(42));
/// let rolled = attack.roll(&mut player, [Ratio::percent(70), Ratio::percent(5)])?;
/// assert_eq!(rolled.outcome(), Some("dodge"));
/// # Ok::<(), oddsmith::Error>(())
/// ```
#[derive(Clone)]
pub struct VaryingTable {
    table: Table,
    compiled: Arc<CompiledTable>,
    stats: Box<Stats>,
    given: Vec<Given>,
    /// Each comes after those that it reads.
    following: Vec<Following>,
    /// The variables whose start reads a stat that changes, each with that start.
    starting: Vec<(usize, Compiled<Operand>)>,
    /// By buff, whether it counts.
    counting: Vec<bool>,
    has_changing_pins: bool,
}

/// A stat whose base comes with each roll.
#[derive(Clone)]
struct Given {
    stat: usize,
    /// Where the base goes in `stats`. That is the stat itself, unless a buff acts on it.
    base: usize,
    /// Why it must not be a percentage, if a table with `out_of` reads it.
    no_percent: Option<Error>,
}

/// A stat that is worked out for each roll.
#[derive(Clone)]
struct Following {
    stat: usize,
    compiled: Compiled<Operand>,
}

impl Table {
    /// This table, with the bases of some stats left to be given with each roll. Buffs still act
    /// on them, and other stats follow them, as do the starts of a new player's variables. A
    /// list's item is a stat, with a name such as `up[12]`.
    ///
    /// # Errors
    /// If there is no such stat, or one is named twice.
    pub fn varying(&self, stats: impl IntoIterator<Item: AsRef<str>>) -> Result<VaryingTable> {
        let (rules, setting) = (self.checked(), &*self.scenario.0);
        let (names, mut stats) = (stats, Box::new(Stats::new(setting)));
        let counting = setting.choices.counting(rules);
        let mut given: Vec<Given> = Vec::new();
        for name in names {
            let (name, mut choices) = (name.as_ref(), setting.choices.clone());
            let stat = rules.stat(name)?;
            if std::mem::replace(&mut stats.changing[stat], true) {
                return Err(Error::invalid(format!("the stat `{name}` is named twice"))
                    .cure("name it once"));
            }
            choices.bases[stat] = Some((Ratio::ZERO, true));
            let is_buffed = rules.stats[stat].effects.iter().any(|effect| counting[effect.0]);
            let base = if is_buffed { stats.add() } else { stat };
            given.push(Given { stat, base, no_percent: choices.check_units(rules).err() });
        }
        let (mut following, or) = (Vec::new(), |a, b| a || b);
        for &stat in &rules.stat_order {
            let (own, chosen) = (&rules.stats[stat], setting.choices.bases[stat].as_ref());
            let changes = |term: &Term| !stats.is_constant(&term.expr);
            let base = match given.iter().find(|given| given.stat == stat) {
                Some(given) if given.base == stat => continue,
                Some(given) => Some(Compiled::input(Operand::Stat(given.base))),
                None if !own.buffed(&counting, chosen.map(|_| false), changes, or, or) => continue,
                None => chosen.map(|base| Compiled::number(&base.0)),
            };
            let term = |term: &Term| stats.compile(&term.expr);
            let compiled = own.buffed(&counting, base, term, Compiled::plus, Compiled::times);
            following.push(Following { stat, compiled });
            stats.changing[stat] = true;
        }
        let starts = rules.variables.iter().map(|variable| &variable.start).enumerate();
        let starting = starts.filter(|(_, start)| !stats.is_constant(start));
        let starting = starting.map(|(variable, start)| (variable, stats.compile(start))).collect();
        let pins = marked(rules, &counting).flat_map(|buff| &buff.pins);
        let pinned: Vec<usize> =
            pins.filter(|pin| !stats.is_constant(&pin.1)).map(|pin| pin.0.table).collect();
        let (table, has_changing_pins) = (self.clone(), !pinned.is_empty());
        let compiled = Compiler::new(pinned).compile(&setting.rules, &stats, self.number);
        Ok(VaryingTable {
            table,
            compiled,
            stats,
            given,
            following,
            starting,
            counting,
            has_changing_pins,
        })
    }
}

impl VaryingTable {
    /// Rolls once from the player's stream, with a base for each stat that was named, in the same
    /// order. Integers and [`Ratio`]s are the fastest to read.
    ///
    /// # Errors
    /// For too few or too many bases, a bad number, and as for [`Table::roll`] and
    /// [`ScenarioBuilder::build`](crate::ScenarioBuilder::build). The player is then as before.
    #[inline]
    pub fn roll(
        &mut self,
        player: &mut Player,
        bases: impl IntoIterator<Item: Number>,
    ) -> Result<Rolled<'_>> {
        self.set(bases)?;
        self.compiled.roll_varying(&self.stats, &mut player.stream, &mut player.memory)
    }

    /// Like [`roll`](Self::roll), but from another generator, as in [`Table::roll_from`].
    ///
    /// # Errors
    /// As for [`roll`](Self::roll).
    pub fn roll_from(
        &mut self,
        player: &mut Player,
        bases: impl IntoIterator<Item: Number>,
        draws: &mut impl Draws,
    ) -> Result<Rolled<'_>> {
        self.set(bases)?;
        self.compiled.roll_varying(&self.stats, draws, &mut player.memory)
    }

    #[inline]
    fn set(&mut self, bases: impl IntoIterator<Item: Number>) -> Result<()> {
        let mut bases = bases.into_iter();
        for Given { stat, base, no_percent } in &self.given {
            let name = || format!("for the stat `{}`", self.table.checked().stat_names[*stat]);
            let number = bases.next().ok_or_else(|| self.miscounted("few"))?;
            let (value, is_percent) = read(number).map_err(|error| error.during(name()))?;
            match no_percent {
                Some(error) if is_percent => return Err(error.clone()),
                _ => self.stats.set(*base, value),
            }
        }
        if bases.next().is_some() {
            return Err(self.miscounted("many"));
        }
        let follows =
            !(self.following.is_empty() && self.starting.is_empty()) || self.has_changing_pins;
        if follows { self.follow() } else { Ok(()) }
    }

    fn follow(&mut self) -> Result<()> {
        for Following { stat, compiled } in &self.following {
            let value = compiled.value(&self.stats.inputs(&[]));
            if !self.stats.set_fraction(*stat, value) {
                self.stats.set(*stat, self.exactly(*stat)?);
            }
        }
        for (variable, compiled) in &self.starting {
            let start = compiled.value(&self.stats.inputs(&[])).ratio();
            self.stats.starts[*variable] = match start.and_then(|start| whole("", &start).ok()) {
                Some(start) => start,
                None => self.table.checked().starts(&self.stats.ratios())?[*variable],
            };
        }
        if self.has_changing_pins {
            let (rules, choices) = (self.table.checked(), &self.table.scenario.0.choices);
            self.stats.set_fixes(choices.fixes(rules, &self.counting, &self.stats.ratios())?);
        }
        Ok(())
    }

    /// A stat whose compiled formula has failed, as a scenario works it out.
    #[cold]
    fn exactly(&self, stat: usize) -> Result<Ratio> {
        let chosen =
            || self.table.scenario.0.choices.bases[stat].as_ref().map(|base| base.0.clone());
        let given = self.given.iter().find(|given| given.stat == stat);
        let base = given.map(|given| self.stats.ratio(given.base)).or_else(chosen);
        self.table.checked().stats[stat].value(&self.counting, base, &self.stats.ratios())
    }

    fn names(&self) -> Vec<&str> {
        self.given.iter().map(|given| &*self.table.checked().stat_names[given.stat]).collect()
    }

    #[cold]
    fn miscounted(&self, how: &str) -> Error {
        Error::invalid(format!("a roll of table `{}` was given too {how} stats", self.table.name()))
            .cure(format!("give {}, in the order [{}]", self.given.len(), self.names().join(", ")))
    }
}

#[inline]
fn read(number: impl Number) -> Result<(Ratio, bool)> {
    number.read()
}

impl fmt::Debug for VaryingTable {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut table = f.debug_struct("VaryingTable");
        table
            .field("name", &self.table.name())
            .field("stats", &self.names())
            .finish_non_exhaustive()
    }
}
