//! Rolls of a table, listed or counted.

use std::collections::BTreeMap;
use std::io::{self, Write};

use serde::{Serialize, Serializer};

use crate::budget::MAX_DRAWS;
use crate::error::{Error, Result};
use crate::escape::printable;
use crate::message::{message, setting};
use crate::report::answer::{Answer, Report};
use crate::report::json::{self, Counts, list, object, ratio};
use crate::report::labels::Labels;
use crate::report::text::{Columns, bar, counted, decimal, grouped, heading, rounded, variables};
use crate::report::{Choices, Context, Source, csv};
use crate::roll::Stream;
use crate::table::{Player, Rolled, Table};

/// Replayable rolls of a table. [`Report::player`] has the player after them.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct RollQuestion {
    /// How many rolls to make, if not 1.
    pub times: Option<u64>,
    /// The stream's seed. A save's must be the same.
    pub seed: Option<u64>,
    /// The seed to take, and to name in a note, if there is neither `seed` nor a save.
    pub random_seed: Option<u64>,
    /// Which of the seed's streams to use, if not the save's or 0.
    pub stream: Option<u32>,
    /// Counts the outcomes instead of listing the rolls.
    pub tally: bool,
}

impl RollQuestion {
    /// Counts the rolls, or readies their list, which is the same each time that it is written.
    ///
    /// # Errors
    /// If the choices do not fit the file, if there is no seed or it conflicts with the save, and
    /// if a counted roll fails. A listed roll fails as it is written.
    pub fn ask(&self, source: &Source, choices: &Choices, context: &Context) -> Result<Report> {
        let table = choices.scenario(source, context)?.main_table()?;
        let player = match choices.saved(source, context)?.zip(choices.state.as_ref()) {
            Some((player, save)) => self.agrees(player.stream(), &save.name).map(|()| player)?,
            None => Player::new(self.new_stream(context)?),
        };
        let (mut player, times) = (choices.with_memory(&table, player)?, self.times.unwrap_or(1));
        if let Some(save) = &choices.state {
            refuse_wrapping(&table, &player, times, &save.name, context)?;
        }
        let labels = Labels::of(&table);
        if !self.tally {
            return Ok(Report::of(Listed { table, labels, times, before: player, after: None }));
        }
        let (title, start) = (choices.title(&table), player.stream().clone());
        let counts = table.tally(&mut player, times, &context.budget)?;
        let counts = counts.into_iter().map(|(outcome, count)| (outcome.into(), count)).collect();
        Ok(Report::of(Tallied { table, labels, title, times, start, counts, after: player }))
    }

    fn new_stream(&self, context: &Context) -> Result<Stream> {
        let seed = self.seed.or(self.random_seed).ok_or_else(|| {
            Error::invalid("there is no random seed")
                .cure(message!["give one with ", setting("seed")])
        })?;
        if self.seed.is_none() {
            let replay = setting("seed").to(seed.to_string());
            context.note(message![format!("took seed {seed}; "), replay, " replays these rolls"]);
        }
        Ok(Stream::new(seed).with_number(self.stream.unwrap_or(0)))
    }

    fn agrees(&self, stream: &Stream, save: &str) -> Result<()> {
        let number = ("stream", self.stream.map(u64::from), stream.number().into());
        for (name, given, saved) in [("seed", self.seed, stream.seed()), number] {
            if let Some(given) = given.filter(|&given| given != saved) {
                let cause = format!(" conflicts with {save}, whose {name} is {saved}");
                let cure = " to go on from the save, or name a new save";
                return Err(Error::invalid(message![setting(name).to(given.to_string()), cause])
                    .cure(message!["leave out ", setting(name), cure]));
            }
        }
        Ok(())
    }
}

/// Refuses rolls that would take a save past its stream's last draw, and so back to its first rolls.
fn refuse_wrapping(
    table: &Table,
    player: &Player,
    times: u64,
    save: &str,
    context: &Context,
) -> Result<()> {
    let draw = player.stream().position();
    let left = u64::MAX - draw;
    // From the first half of a stream, its end is centuries of rolling away.
    if left > draw || times <= left / MAX_DRAWS {
        return Ok(());
    }
    if times <= left {
        let mut trial = player.clone();
        table.tally(&mut trial, times, &context.budget)?;
        if trial.stream().position() >= draw {
            return Ok(());
        }
    }
    Err(Error::limit(format!(
        "{save} is at draw {draw}, so these rolls would pass the stream's end and wrap to its start"
    ))
    .cure("in the save, give the stream a new `number` and set its `draw` to 0"))
}

/// What it takes to replay the rolls, and then `rest`.
fn with_origin(table: &Table, stream: &Stream, rest: impl Serialize) -> impl Serialize {
    object! {
        table: table.name(),
        seed: stream.seed().to_string(),
        stream: stream.number(),
        first_draw: stream.position().to_string(),
        #[serde(flatten)] rest,
    }
}

struct Listed {
    table: Table,
    labels: Labels,
    times: u64,
    before: Player,
    after: Option<Player>,
}

/// Some variables of a player, with their values.
struct State<'a>(Vec<(&'a str, i64)>);

impl<'a> State<'a> {
    fn of(player: &Player, table: &Table, names: &[&'a str]) -> Result<Self> {
        let value = |&name: &&'a str| Ok((name, player.variable(table, name)?));
        names.iter().map(value).collect::<Result<_>>().map(Self)
    }

    fn text(&self) -> Option<String> {
        (!self.0.is_empty()).then(|| variables(self.0.iter().copied()))
    }

    /// The key `state`, if there are any variables.
    fn key(self) -> impl Serialize {
        (!self.0.is_empty()).then_some(object! { state: self })
    }
}

impl Serialize for State<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.0.iter().copied())
    }
}

fn all_variables(table: &Table) -> Vec<&str> {
    table.scenario().rules().variables().collect()
}

/// Rolls with their numbers and the state after them, which are made as they are taken.
type Rolls<'a, 'table> = &'a mut dyn Iterator<Item = (u64, Rolled<'table>, State<'table>)>;

impl Listed {
    /// A roll that fails ends the list, which is still written to its end.
    fn list(
        &mut self,
        shown: fn(&Table) -> Vec<&str>,
        write: impl FnOnce(&Self, Rolls<'_, '_>) -> io::Result<()>,
    ) -> io::Result<()> {
        let (table, mut player, mut fault) = (&self.table, self.before.clone(), None);
        let shown = shown(table);
        let mut roll =
            |number| Ok((number, table.roll(&mut player)?, State::of(&player, table, &shown)?));
        let mut rolls = (1..=self.times)
            .map_while(|number| roll(number).map_err(|error: Error| fault = Some(error)).ok());
        write(self, &mut rolls)?;
        self.after = fault.is_none().then_some(player);
        fault.map_or(Ok(()), |fault| Err(fault.into()))
    }
}

impl Answer for Listed {
    fn text(&mut self, out: &mut dyn Write) -> io::Result<()> {
        let width = self.times.to_string().len();
        self.list(Table::variables, |listed, rolls| {
            for (number, rolled, state) in rolls {
                let mut line = described(&rolled, &listed.labels);
                line.extend(state.text().map(|state| format!("  [{state}]")));
                writeln!(out, "{number:>width$}  {}", printable(&line))?;
            }
            Ok(())
        })
    }

    fn json(&mut self, out: &mut dyn Write) -> io::Result<()> {
        self.list(all_variables, |Self { table, labels, before, .. }, rolls| {
            let rolls = list(rolls, |(number, rolled, state)| {
                let (damage, value) = (ratio(&rolled.damage()), ratio(&rolled.value()));
                let (outcomes, state) = (Hits(rolled, labels), state.key());
                object! { roll: number, outcomes, damage, value, #[serde(flatten)] state }
            });
            let rest = object! { rolls, #[serde(flatten)] label: labels.table_key() };
            json::line(out, with_origin(table, before.stream(), rest))
        })
    }

    fn csv(&mut self, out: &mut dyn Write) -> io::Result<()> {
        writeln!(out, "roll,outcome,count,damage{}", self.labels.heading())?;
        self.list(
            |_| Vec::new(),
            |Self { labels, .. }, rolls| {
                for (number, rolled, _) in rolls {
                    if rolled.is_nothing() {
                        writeln!(out, "{number},,0,0{}", labels.cell_of(None))?;
                    }
                    for hit in rolled.hits() {
                        let (outcome, damage) = (csv::text(hit.outcome()), decimal(hit.damage()));
                        let label = labels.cell_of(hit.label());
                        writeln!(out, "{number},{outcome},{},{damage}{label}", hit.count())?;
                    }
                }
                Ok(())
            },
        )
    }

    fn player(&self) -> Option<&Player> {
        self.after.as_ref()
    }
}

struct Hits<'a>(Rolled<'a>, &'a Labels);

impl Serialize for Hits<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.0.hits().map(|hit| {
            let (count, damage) = (json::whole(hit.count()), ratio(hit.damage()));
            let label = self.1.keys(object! { label: hit.label() });
            object! { outcome: hit.outcome(), count, damage, #[serde(flatten)] label }
        }))
    }
}

fn described(rolled: &Rolled<'_>, labels: &Labels) -> String {
    let hits =
        rolled.hits().map(|hit| match (labels.shown_as(hit.outcome(), hit.label()), hit.count()) {
            (name, 1) => name.into_owned(),
            (name, count) => format!("{name} x{count}"),
        });
    let mut text =
        if rolled.is_nothing() { "(nothing)".into() } else { hits.collect::<Vec<_>>().join(", ") };
    for (amount, unit) in [(rolled.damage(), "damage"), (rolled.value(), "value")] {
        if !amount.is_zero() {
            text += &format!("  ({unit} {})", decimal(&amount));
        }
    }
    text
}

struct Tallied {
    table: Table,
    labels: Labels,
    title: String,
    times: u64,
    start: Stream,
    counts: Vec<(String, u128)>,
    after: Player,
}

impl Answer for Tallied {
    fn text(&mut self, out: &mut dyn Write) -> io::Result<()> {
        heading(out, &format!("{}: {}", self.title, counted(self.times, "roll")))?;
        let each = |count: u128| count as f64 / self.times.max(1) as f64;
        let scale = self.counts.iter().map(|&(_, count)| each(count)).fold(1.0, f64::max);
        let mut columns = Columns::new(&["outcome", ">count", ">per roll", ""]);
        for (outcome, count) in &self.counts {
            let (name, each) = (self.labels.shown(outcome), each(*count));
            columns.row([&*name, &grouped(count), &rounded(each, 4), &bar(each / scale)]);
        }
        columns.write(out)?;
        let state = State::of(&self.after, &self.table, &self.table.variables())?.text();
        state.iter().try_for_each(|state| writeln!(out, "\nAfter them, {}.", printable(state)))
    }

    fn json(&mut self, out: &mut dyn Write) -> io::Result<()> {
        let labels = self.counts.iter().map(|(name, _)| (name, self.labels.outcome(name)));
        let labels: BTreeMap<_, _> = labels.filter(|(_, label)| label.is_some()).collect();
        let counts = object! {
            rolls: json::whole(self.times),
            counts: Counts(&self.counts),
            #[serde(flatten)] state: State::of(&self.after, &self.table, &all_variables(&self.table))?.key(),
            #[serde(flatten)] labels: self.labels.keys(object! { label: self.labels.table(), labels }),
        };
        json::line(out, with_origin(&self.table, &self.start, counts))
    }

    fn csv(&mut self, out: &mut dyn Write) -> io::Result<()> {
        writeln!(out, "outcome,times{}", self.labels.heading())?;
        self.counts.iter().try_for_each(|(name, count)| {
            writeln!(out, "{},{count}{}", csv::text(name), self.labels.cell(name))
        })
    }

    fn player(&self) -> Option<&Player> {
        Some(&self.after)
    }
}
