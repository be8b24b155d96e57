//! `roll`: rolls of a table, listed or counted.

use std::io::{self, Write};

use oddsmith::{Budget, Player, Ratio, Rolled, Rules, Stream, Table};

use super::input::{Input, restore};
use crate::escape::printable;
use crate::failure::{Failure, Status};
use crate::flags::{Format, count};
use crate::output::text::{Columns, bar, counted, decimal, grouped, rounded};
use crate::output::{csv, json, note, write_file};
use crate::progress::watch;

/// Roll a table, replayably
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  oddsmith roll example:attack --times 10 --seed 42\n  oddsmith roll example:genshin --times 10 --state player.json\n  oddsmith roll example:chest --times 1e6 --tally"
)]
pub struct Roll {
    /// How many rolls to make
    #[arg(long, value_name = "N", value_parser = count, default_value = "1")]
    times: u64,
    /// The stream's seed [default: the save's, or else a random one, which is reported]
    #[arg(long, value_name = "S", value_parser = count)]
    seed: Option<u64>,
    /// Which of the seed's streams to use [default: the save's, or else 0]
    #[arg(long, value_name = "K")]
    stream: Option<u32>,
    /// Count the outcomes instead of listing the rolls
    #[arg(long)]
    tally: bool,
    /// How to write the result
    #[arg(long, value_enum, default_value_t)]
    format: Format,
    #[command(flatten)]
    input: Input,
}

impl Roll {
    pub fn run(self, out: &mut dyn Write) -> Result<Status, Failure> {
        let document = self.input.sheet.load(&self.input.file)?;
        let flags = &self.input.scenario;
        let table = flags.fresh_table(document.rules())?;
        let mut player = self.player(document.rules())?;
        flags.set_counters(&table, &mut player)?;
        let written = if self.tally {
            self.count(&table, &mut player, out)
        } else {
            self.list(&table, &mut player, out)
        };
        if let Some(save) = &flags.state {
            // The save moves on only once all its rolls have been delivered.
            let delivered = written.and_then(|()| Ok(out.flush()?));
            if let Err(Failure::PipeClosed) = delivered {
                note(format_args!(
                    "the output was closed early, so {} is unchanged",
                    save.display()
                ));
            }
            delivered?;
            write_file(save, |file| file.write_all(player.save().as_bytes()))?;
        } else {
            written?;
        }
        Ok(Status::Done)
    }

    fn player(&self, rules: &Rules) -> Result<Player, Failure> {
        let Some(save) = self.input.scenario.state.as_deref().filter(|save| save.exists()) else {
            let seed = self.seed.map_or_else(random_seed, Ok)?;
            return Ok(Player::new(Stream::new(seed).with_number(self.stream.unwrap_or(0))));
        };
        let player = restore(rules, save)?;
        let stream = player.stream();
        for (flag, given, saved) in [
            ("seed", self.seed, stream.seed()),
            ("stream", self.stream.map(u64::from), stream.number().into()),
        ] {
            if let Some(given) = given.filter(|&given| given != saved) {
                let cause = format!(
                    "--{flag} {given} conflicts with {}, whose {flag} is {saved}",
                    save.display()
                );
                return Err(Failure::new(
                    cause,
                    format!("leave out --{flag} to go on from the save, or name a new save"),
                ));
            }
        }
        Ok(player)
    }

    fn list(&self, table: &Table, player: &mut Player, out: &mut dyn Write) -> Result<(), Failure> {
        let start = player.stream().clone();
        let mut fault = None;
        let mut rolls = (1..=self.times).map_while(|number| {
            let rolled = table.roll(player).map_err(|error| fault = Some(error));
            Some((number, rolled.ok()?))
        });
        match self.format {
            Format::Text => {
                let width = self.times.to_string().len();
                rolls.try_for_each(|(number, rolled)| {
                    writeln!(out, "{number:>width$}  {}", printable(&described(&rolled)))
                })?;
            }
            Format::Csv => {
                csv::line(out, &[&"roll", &"outcome", &"count", &"damage"])?;
                rolls.try_for_each(|(number, rolled)| lines(out, number, &rolled))?;
            }
            Format::Json => json::document(out, |report| {
                origin(report, table, &start)?;
                report.objects("rolls", rolls, |roll, (number, rolled)| {
                    roll.field("roll", number)?;
                    roll.objects("outcomes", rolled.hits(), |outcome, hit| {
                        outcome.field("outcome", hit.outcome())?;
                        outcome.field("count", json::Whole(hit.count()))?;
                        outcome.field("damage", hit.damage())
                    })?;
                    roll.field("damage", rolled.damage())?;
                    roll.field("value", rolled.value())
                })
            })?,
        }
        fault.map_or(Ok(()), |fault| Err(fault.into()))
    }

    fn count(
        &self,
        table: &Table,
        player: &mut Player,
        out: &mut dyn Write,
    ) -> Result<(), Failure> {
        let start = player.stream().clone();
        let counts = watch(Budget::default(), |budget| table.tally(player, self.times, budget))?;
        match self.format {
            Format::Text => {
                writeln!(
                    out,
                    "{}: {}\n",
                    printable(&self.input.scenario.title(table)),
                    counted(self.times, "roll")
                )?;
                let each = |count: u128| count as f64 / self.times.max(1) as f64;
                let scale = counts.iter().map(|&(_, count)| each(count)).fold(1.0, f64::max);
                let mut columns = Columns::new(&["outcome", ">count", ">per roll", ""]);
                for (outcome, count) in counts {
                    columns.row([
                        outcome.to_owned(),
                        grouped(count),
                        rounded(each(count), 4),
                        bar(each(count) / scale),
                    ]);
                }
                columns.write(out)?;
            }
            Format::Csv => {
                csv::line(out, &[&"outcome", &"times"])?;
                counts.iter().try_for_each(|(outcome, count)| {
                    csv::line(out, &[&csv::text(outcome), count])
                })?;
            }
            Format::Json => json::document(out, |report| {
                origin(report, table, &start)?;
                report.field("rolls", json::Whole(self.times))?;
                report.object("counts", |all| {
                    counts
                        .iter()
                        .try_for_each(|&(outcome, count)| all.field(outcome, json::Whole(count)))
                })
            })?,
        }
        Ok(())
    }
}

fn random_seed() -> Result<u64, Failure> {
    let seed = getrandom::u64().map_err(|error| {
        Failure::new(format!("the system gave no random seed: {error}"), "give one with --seed")
    })?;
    note(format_args!("took seed {seed}; --seed {seed} replays these rolls"));
    Ok(seed)
}

fn origin(report: &mut json::Object<'_>, table: &Table, stream: &Stream) -> io::Result<()> {
    report.field("table", table.name())?;
    report.field("seed", stream.seed().to_string())?;
    report.field("stream", stream.number())?;
    report.field("first_draw", stream.position().to_string())
}

fn lines(out: &mut dyn Write, number: u64, rolled: &Rolled<'_>) -> io::Result<()> {
    if rolled.is_nothing() {
        return csv::line(out, &[&number, &"", &0, &0]);
    }
    rolled.hits().try_for_each(|hit| {
        csv::line(out, &[&number, &csv::text(hit.outcome()), &hit.count(), &decimal(hit.damage())])
    })
}

fn described(rolled: &Rolled<'_>) -> String {
    let hits = rolled.hits().map(|hit| match hit.count() {
        1 => hit.outcome().to_owned(),
        count => format!("{} x{count}", hit.outcome()),
    });
    let outcomes =
        if rolled.is_nothing() { "(nothing)".into() } else { hits.collect::<Vec<_>>().join(", ") };
    let total = |(amount, unit): (Ratio, &str)| {
        (!amount.is_zero()).then(|| format!("  ({unit} {})", decimal(&amount)))
    };
    [(rolled.damage(), "damage"), (rolled.value(), "value")]
        .into_iter()
        .filter_map(total)
        .fold(outcomes, |text, total| text + &total)
}
