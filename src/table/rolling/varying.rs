//! A table whose stats are given anew with each roll.

use std::fmt;
use std::sync::Arc;

use super::loose::Loose;
use super::plan::{Changing, Plan, Planner};
use super::rolled::Rolled;
use crate::error::{Error, Result};
use crate::number::{Arithmetic, Number, Ratio};
use crate::roll::Draws;
use crate::table::handle::Table;
use crate::table::player::Player;
use crate::table::rules::Expr;
use crate::table::values::{Values, buffed};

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
    plan: Arc<Plan>,
    values: Values<Loose>,
    given: Vec<Given>,
    /// The stats that are worked out for each roll, in order.
    following: Vec<usize>,
    /// By stat, what replaces its base.
    bases: Vec<Option<Loose>>,
    /// By buff, whether it counts.
    counting: Vec<bool>,
    has_changing_pins: bool,
}

/// A stat whose base comes with each roll.
#[derive(Clone)]
struct Given {
    stat: usize,
    /// Whether no buff acts on it, so that the base is its value.
    is_bare: bool,
    /// Why it must not be a percentage, if a table with `out_of` reads it.
    no_percent: Option<Error>,
}

impl Table {
    /// This table, with the bases of some stats left to be given with each roll. Buffs still act
    /// on them, and other stats follow them.
    ///
    /// # Errors
    /// If there is no such stat, or one is named twice.
    pub fn varying(&self, stats: impl IntoIterator<Item: AsRef<str>>) -> Result<VaryingTable> {
        let (rules, setting) = (self.checked(), &*self.scenario.0);
        let counting = setting.choices.counting(rules);
        let acting =
            |stat: usize| rules.stats[stat].effects.iter().filter(|effect| counting[effect.0]);
        let mut changing = Changing { stats: vec![false; rules.stats.len()], pinned: Vec::new() };
        let mut given = Vec::new();
        for name in stats {
            let (name, mut choices) = (name.as_ref(), setting.choices.clone());
            let stat = rules.stat_names.find("stat", name)?;
            if std::mem::replace(&mut changing.stats[stat], true) {
                return Err(Error::invalid(format!("the stat `{name}` is named twice"))
                    .cure("name it once"));
            }
            choices.bases[stat] = Some((Ratio::ZERO, true));
            given.push(Given {
                stat,
                is_bare: acting(stat).next().is_none(),
                no_percent: choices.check_units(rules).err(),
            });
        }
        let reads = |expr: &Expr, changing: &Changing| {
            expr.inputs().into_iter().any(|input| changing.has(input))
        };
        let mut following = Vec::new();
        for &stat in &rules.stat_order {
            let mut terms = acting(stat).map(|effect| &effect.2).chain([&rules.stats[stat].base]);
            let follows = match changing.stats[stat] {
                true => acting(stat).next().is_some(),
                false => terms.any(|term| reads(&term.expr, &changing)),
            };
            changing.stats[stat] |= follows;
            following.extend(follows.then_some(stat));
        }
        let pins = rules
            .buffs
            .iter()
            .zip(&counting)
            .filter(|(_, counts)| **counts)
            .flat_map(|(buff, _)| &buff.pins);
        changing.pinned =
            pins.filter(|pin| reads(&pin.1, &changing)).map(|pin| pin.0.table).collect();
        let (has_changing_pins, values) = (!changing.pinned.is_empty(), setting.values.cast());
        let bases =
            setting.choices.bases.iter().map(|base| base.as_ref().map(|base| Loose::of(&base.0)));
        Ok(VaryingTable {
            table: self.clone(),
            plan: Planner::new(changing).plan(rules, &values, self.number),
            values,
            given,
            following,
            bases: bases.collect(),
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
    pub fn roll(
        &mut self,
        player: &mut Player,
        bases: impl IntoIterator<Item: Number>,
    ) -> Result<Rolled<'_>> {
        self.set(bases)?;
        player.memory_for(self.table.scenario.rules())?;
        self.plan.roll(self.table.checked(), &self.values, &mut player.stream, &mut player.memory)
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
        let memory = player.memory_for(self.table.scenario.rules())?;
        self.plan.roll(self.table.checked(), &self.values, draws, memory)
    }

    #[inline]
    fn set(&mut self, bases: impl IntoIterator<Item: Number>) -> Result<()> {
        let mut bases = bases.into_iter();
        for Given { stat, is_bare, no_percent } in &self.given {
            let name = || format!("for the stat `{}`", self.table.checked().stat_names[*stat]);
            let base = bases.next().ok_or_else(|| self.miscounted("few"))?;
            let (base, is_percent) = read(base).map_err(|error| error.during(name()))?;
            match no_percent {
                Some(error) if is_percent => return Err(error.clone()),
                _ if *is_bare => self.values.stats[*stat] = Loose::of(&base),
                _ => self.bases[*stat] = Some(Loose::of(&base)),
            }
        }
        if bases.next().is_some() { Err(self.miscounted("many")) } else { self.follow() }
    }

    fn follow(&mut self) -> Result<()> {
        let (setting, stats) = (&*self.table.scenario.0, &mut self.values.stats);
        let rules = &*setting.rules.0;
        for &stat in &self.following {
            stats[stat] =
                buffed(&rules.stats[stat], self.bases[stat].clone(), &self.counting, stats)?;
        }
        if self.has_changing_pins {
            self.values.fixes = setting.choices.fixes(rules, &self.counting, stats)?;
        }
        Ok(())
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
