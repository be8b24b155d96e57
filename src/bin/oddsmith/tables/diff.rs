//! `diff`: whose odds changed, and whose saved pity would reset.

use std::io::{self, Write};
use std::path::PathBuf;

use oddsmith::{Change, Diff as Report, Measure, Quantity};

use super::input::{Limit, ScenarioFlags, SheetFlags};
use crate::escape::printable;
use crate::failure::{Failure, Status};
use crate::flags::Format;
use crate::output::text::{Columns, counted, percent, rounded};
use crate::output::{csv, json, note};
use crate::plot::{Axis, Bar, Bars, Heading, PlotFlag, Unit};
use crate::progress::watch;

/// Compare two versions of a file by their final odds; exit 1 if any differ
#[derive(clap::Args)]
#[command(
    after_help = "Every table is compared, unless --table, --since or --state asks about one.\n\nExamples:\n  oddsmith diff live/drops.xlsx drops.xlsx\n  oddsmith diff old.toml new.toml --table banner --since five_star=70"
)]
pub struct Diff {
    /// The file as it was
    old: PathBuf,
    /// The file as it is now
    new: PathBuf,
    /// How to write the result
    #[arg(long, value_enum, default_value_t)]
    format: Format,
    #[command(flatten)]
    plot: PlotFlag,
    #[command(flatten)]
    limit: Limit,
    #[command(flatten)]
    scenario: ScenarioFlags,
    #[command(flatten)]
    sheet: SheetFlags,
}

impl Diff {
    pub fn run(self, out: &mut dyn Write) -> Result<Status, Failure> {
        let (old, new) = (self.sheet.load(&self.old)?, self.sheet.load(&self.new)?);
        let (flags, budget) = (&self.scenario, self.limit.budget());
        let [in_old, in_new] =
            [&self.old, &self.new].map(|file| move |failure: Failure| failure.in_file(file));
        if old.duel().is_ok() || new.duel().is_ok() {
            note("only tables are compared; for the duel, run `oddsmith duel` on each file");
        }
        let report = if flags.table.is_some() || flags.gives_memory() {
            let (old, new) = (
                flags.table(old.rules()).map_err(in_old)?,
                flags.table(new.rules()).map_err(in_new)?,
            );
            watch(budget, |budget| old.diff(&new, budget))?
        } else {
            let (old, new) = (
                flags.scenario(old.rules()).map_err(in_old)?,
                flags.scenario(new.rules()).map_err(in_new)?,
            );
            watch(budget, |budget| old.diff(&new, budget))?
        };
        report.notes().iter().for_each(note);
        let title = format!("{} to {}", self.old.display(), self.new.display());
        self.plot.draw(|| chart(title, &report))?;
        let written = match self.format {
            Format::Text => text(out, &report),
            Format::Json => as_json(out, &report),
            Format::Csv => as_csv(out, &report),
        };
        Status::of(!report.is_empty()).after(written)
    }
}

fn is_chance(change: &Change) -> bool {
    matches!(change.measure(), Measure::Chance | Measure::Next | Measure::Nothing)
}

fn label(measure: Measure) -> &'static str {
    match measure {
        Measure::Expected => "mean count",
        Measure::Next => "next roll",
        Measure::WaitMean => "mean wait",
        Measure::WaitP50 => "wait, p50",
        Measure::WaitP90 => "wait, p90",
        Measure::WaitP99 => "wait, p99",
        Measure::WaitMax => "guarantee",
        Measure::Nothing => "chance",
        Measure::Damage => "mean damage",
        Measure::Value => "mean value",
        other => other.name(),
    }
}

/// The old figure and the new, with the digits that it takes to tell them apart.
fn figures(change: &Change) -> [String; 2] {
    let pair = [change.before(), change.after()];
    let show = |digits| {
        pair.map(|figure| match (figure, digits) {
            (None, _) => "none".into(),
            (Some(chance), 5) if is_chance(change) => percent(chance),
            (Some(chance), _) if is_chance(change) => rounded(chance.value() * 100.0, digits) + "%",
            (Some(figure), _) => rounded(figure.value(), digits),
        })
    };
    (5..=16).map(show).find(|[old, new]| old != new).unwrap_or_else(|| show(16))
}

fn relative(change: &Change) -> String {
    let Some((old, new)) = change.before().zip(change.after()) else { return String::new() };
    match (old.value(), new.value()) {
        (0.0, _) => "new".into(),
        (_, 0.0) => "gone".into(),
        (old, new) if new / old >= 3.0 => format!("x{}", rounded(new / old, 3)),
        (old, new) => {
            let sign = if new >= old { '+' } else { '-' };
            format!("{sign}{}%", rounded(((new - old) / old).abs() * 100.0, 3))
        }
    }
}

fn setting(change: &Change) -> String {
    let with = change.buff().map_or(String::new(), |buff| format!(", with {buff}"));
    change.table().to_owned() + &with
}

fn chart(title: String, report: &Report) -> Bars {
    let bar = |change: &Change| {
        let values =
            [change.before(), change.after()].map(|side| side.map_or(0.0, Quantity::value));
        let name = format!("{} ({})", change.outcome().unwrap_or("nothing"), setting(change));
        Bar::new(name, values.into_iter().zip(figures(change)))
    };
    let is_drawn =
        |change: &&Change| matches!(change.measure(), Measure::Chance | Measure::Nothing);
    let rows: Vec<Bar> = report.changes().iter().filter(is_drawn).map(bar).collect();
    Bars {
        heading: Heading { title, subtitle: counted(rows.len(), "changed chance") + "." },
        axis: Axis::new("chance of at least one in a roll", Unit::Percent),
        series: vec!["old".into(), "new".into()],
        rows,
    }
}

fn text(out: &mut dyn Write, report: &Report) -> io::Result<()> {
    let same_table = |a: &Change, b: &Change| (a.table(), a.buff()) == (b.table(), b.buff());
    for changes in report.changes().chunk_by(same_table) {
        writeln!(out, "{}\n", printable(&setting(&changes[0])))?;
        let mut columns = Columns::new(&["outcome", "figure", ">old", ">new", ">change"]);
        for change in changes {
            let whole = if change.measure() == Measure::Nothing { "(nothing)" } else { "(a roll)" };
            let [old, new] = figures(change);
            columns.row([
                change.outcome().unwrap_or(whole),
                label(change.measure()),
                &old,
                &new,
                &relative(change),
            ]);
        }
        columns.write(out)?;
        writeln!(out)?;
    }
    if !report.resets().is_empty() {
        writeln!(out, "saved pity\n")?;
        report.resets().iter().try_for_each(|reset| writeln!(out, "- {reset}"))?;
        writeln!(
            out,
            "\nIf a row or a table was renamed, was = [\"old name\"] carries its memory over.\n"
        )?;
    }
    match (report.changes().len(), report.resets().len()) {
        (0, 0) => writeln!(out, "no odds change, and saves lose nothing"),
        (changes, 0) => writeln!(out, "{}; saves lose nothing", counted(changes, "changed figure")),
        (changes, resets) => {
            writeln!(out, "{}; {}", counted(changes, "changed figure"), counted(resets, "reset"))
        }
    }
}

fn as_json(out: &mut dyn Write, report: &Report) -> io::Result<()> {
    json::document(out, |all| {
        all.objects("changes", report.changes(), |object, change| {
            object.field("table", change.table())?;
            object.field("buff", change.buff())?;
            object.field("outcome", change.outcome())?;
            object.field("measure", change.measure().name())?;
            object.field("old", change.before())?;
            object.field("new", change.after())
        })?;
        all.objects("resets", report.resets(), |object, reset| {
            object.field("table", reset.table())?;
            object.field("outcome", reset.outcome())?;
            object.field("cards", reset.cards())?;
            object.field("message", reset.to_string())
        })?;
        all.values("notes", report.notes())
    })
}

fn as_csv(out: &mut dyn Write, report: &Report) -> io::Result<()> {
    writeln!(out, "table,buff,outcome,measure,old,new")?;
    for change in report.changes() {
        let names = [Some(change.table()), change.buff(), change.outcome()];
        let [table, buff, outcome] = names.map(|name| csv::text(name.unwrap_or_default()));
        let cell = |figure: Option<&Quantity>| csv::optional(figure.map(csv::value));
        let (old, new) = (cell(change.before()), cell(change.after()));
        csv::line(out, &[&table, &buff, &outcome, &change.measure().name(), &old, &new])?;
    }
    report.resets().iter().try_for_each(|reset| {
        csv::line(
            out,
            &[&csv::text(reset.table()), &"", &csv::text(reset.outcome()), &"reset", &"", &""],
        )
    })
}
