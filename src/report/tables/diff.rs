//! Whose odds changed, and whose saved pity would reset.

use std::io::{self, Write};

use rustc_hash::FxHashMap;

use super::odds::axis;
use crate::analysis::{Change, Diff, Measure};
use crate::error::Result;
use crate::number::{Quantity, Wide};
use crate::report::answer::{Answer, Report};
use crate::report::json::{self, list, object, quantity};
use crate::report::labels::Labels;
use crate::report::plot::{Bar, Bars, Captions, Unit};
use crate::report::text::{Columns, cell_if, counted, heading, probability, rounded};
use crate::report::{Choices, Context, Source, csv};

/// How the final odds of two versions of a file differ.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct DiffQuestion {}

impl DiffQuestion {
    /// Compares every table, the duel and the plan, or only one table if a table or a memory is chosen.
    ///
    /// # Errors
    /// If the choices do not fit the files, and as for [`Document::diff`](crate::Document::diff).
    pub fn ask(
        &self,
        old: &Source,
        new: &Source,
        choices: &Choices,
        context: &Context,
    ) -> Result<Report> {
        let blame = |file: &Source, error| context.blame(&file.name, error, None);
        let diff = if choices.is_of_one_table() {
            let table = |file| {
                let saved = choices.saved(file, context)?;
                choices.table_after(file, saved, context).map_err(|error| blame(file, error))
            };
            table(old)?.diff(&table(new)?, &context.budget)?
        } else {
            let scenario =
                |file| choices.scenario(file, context).map_err(|error| blame(file, error));
            old.document.diff(&new.document, [&scenario(old)?, &scenario(new)?], &context.budget)?
        };
        diff.notes().iter().for_each(|note| context.note(note));
        let sides = [new, old].map(|file| &*file.document.rules().0);
        let mut labels = FxHashMap::default();
        for table in diff.changes().iter().map(Change::table) {
            labels.entry(table.to_owned()).or_insert_with(|| {
                sides.map(|rules| Some(Labels::new(rules, rules.table_names.get(table)?)))
            });
        }
        let (title, has_labels) =
            (format!("{} to {}", old.name, new.name), sides.iter().any(|rules| rules.has_labels()));
        Ok(Report::of(Compared { title, diff, labels, has_labels }))
    }
}

struct Compared {
    title: String,
    diff: Diff,
    /// By table that has changed, its labels in the new file and in the old.
    labels: FxHashMap<String, [Option<Labels>; 2]>,
    has_labels: bool,
}

impl Compared {
    fn labels(&self, change: &Change) -> impl Iterator<Item = &Labels> {
        self.labels[change.table()].iter().flatten().filter(|_| change.measure() != Measure::Score)
    }

    fn table_label(&self, change: &Change) -> Option<&str> {
        self.labels(change).find_map(Labels::table)
    }

    fn outcome_label(&self, change: &Change) -> Option<&str> {
        self.labels(change).find_map(|labels| labels.outcome(change.outcome()?))
    }

    /// The outcome as readers see it.
    fn shown(&self, change: &Change) -> Option<String> {
        let outcome = change.outcome()?;
        let labels = self.labels(change).find(|labels| labels.outcome(outcome).is_some());
        Some(labels.map_or(outcome.into(), |labels| labels.shown(outcome).into()))
    }

    fn scenario_of(&self, change: &Change) -> String {
        let with = change.buff().map_or(String::new(), |buff| format!(", with {buff}"));
        self.table_label(change).unwrap_or(change.table()).to_owned() + &with
    }

    fn bar(&self, change: &Change) -> Bar {
        let values =
            [change.before(), change.after()].map(|side| side.map_or(0.0, Quantity::value));
        let whole = if change.measure() == Measure::Score { "best play" } else { "nothing" };
        let outcome = self.shown(change).unwrap_or(whole.into());
        let name = format!("{outcome} ({})", self.scenario_of(change));
        Bar::new(name, values.into_iter().zip(figures(change)))
    }

    /// The end of a line of CSV.
    fn last_cell(&self, text: &str) -> String {
        cell_if(self.has_labels, || format!(",{}", csv::text(text)))
    }
}

impl Answer for Compared {
    fn text(&mut self, out: &mut dyn Write) -> io::Result<()> {
        let is_score = |change: &Change| change.measure() == Measure::Score;
        let same_table = |a: &Change, b: &Change| {
            (a.table(), a.buff(), is_score(a)) == (b.table(), b.buff(), is_score(b))
        };
        for changes in self.diff.changes().chunk_by(same_table) {
            heading(out, &self.scenario_of(&changes[0]))?;
            let first = if is_score(&changes[0]) { "first action" } else { "outcome" };
            let mut columns = Columns::new(&[first, "figure", ">old", ">new", ">change"]);
            for change in changes {
                let measure = change.measure();
                let whole = match measure {
                    Measure::Nothing => "(nothing)",
                    Measure::Score => "(best play)",
                    _ => "(a roll)",
                };
                let (outcome, [old, new]) =
                    (self.shown(change).unwrap_or(whole.into()), figures(change));
                columns.row([&*outcome, label(measure), &old, &new, &relative(change)]);
            }
            columns.write(out)?;
            writeln!(out)?;
        }
        let resets = self.diff.resets();
        if !resets.is_empty() {
            heading(out, "saved pity")?;
            resets.iter().try_for_each(|reset| writeln!(out, "- {reset}"))?;
            let cure = r#"was = ["old name"] carries its memory over"#;
            writeln!(out, "\nIf a row or a table was renamed, {cure}.\n")?;
        }
        let changed = counted(self.diff.changes().len(), "changed figure");
        match resets.len() {
            0 if self.diff.is_empty() => writeln!(out, "no odds change, and saves lose nothing"),
            0 => writeln!(out, "{changed}; saves lose nothing"),
            resets => writeln!(out, "{changed}; {}", counted(resets, "reset")),
        }
    }

    fn json(&mut self, out: &mut dyn Write) -> io::Result<()> {
        let all = object! {
            changes: list(self.diff.changes(), |change| object! {
                table: change.table(),
                buff: change.buff(),
                outcome: change.outcome(),
                measure: change.measure().name(),
                old: change.before().map(quantity),
                new: change.after().map(quantity),
                #[serde(flatten)] labels: self.has_labels.then(|| object! {
                    label: self.outcome_label(change),
                    table_label: self.table_label(change),
                }),
            }),
            resets: list(self.diff.resets(), |reset| object! {
                table: reset.table(),
                outcome: reset.outcome(),
                cards: reset.cards(),
                message: reset.to_string(),
            }),
            notes: self.diff.notes(),
        };
        json::line(out, all)
    }

    fn csv(&mut self, out: &mut dyn Write) -> io::Result<()> {
        writeln!(out, "table,buff,outcome,measure,old,new{}", self.last_cell("label"))?;
        for change in self.diff.changes() {
            let names = [Some(change.table()), change.buff(), change.outcome()];
            let [table, buff, outcome] = names.map(|name| csv::text(name.unwrap_or_default()));
            let [old, new] = [change.before(), change.after()].map(csv::optional_value);
            let label = self.last_cell(self.outcome_label(change).unwrap_or(""));
            writeln!(
                out,
                "{table},{buff},{outcome},{},{old},{new}{label}",
                change.measure().name()
            )?;
        }
        self.diff.resets().iter().try_for_each(|reset| {
            let [table, outcome] = [reset.table(), reset.outcome()].map(csv::text);
            writeln!(out, "{table},,{outcome},reset,,{}", self.last_cell(""))
        })
    }

    fn svg(&mut self, captions: &Captions) -> Result<String> {
        let changes = || self.diff.changes().iter();
        let is_odds = |it: &&Change| matches!(it.measure(), Measure::Chance | Measure::Nothing);
        let is_score = |it: &&Change| it.measure() == Measure::Score;
        // Scores have an axis of their own, so they are drawn only if no table's chance has changed.
        let score = changes().find(is_score).filter(|_| !changes().any(|it| is_odds(&it)));
        let is_drawn = |it: &&Change| match score {
            Some(first) => is_score(it) && it.is_chance == first.is_chance,
            None => is_odds(it),
        };
        let (noun, axis) = match score {
            Some(_) => ("changed score", "score".into()),
            None => ("changed chance", axis(captions)),
        };
        let subtitle = counted(changes().filter(is_drawn).count(), noun) + ".";
        let bars = changes().filter(is_drawn).map(|change| self.bar(change));
        let mut chart = Bars::new(&self.title, &subtitle, &axis, bars);
        if score.is_some_and(|score| !score.is_chance) {
            chart.axis.unit = Unit::Number;
        }
        Ok(Bars { series: &["old", "new"], ..chart }.svg(captions))
    }

    fn is_flagged(&self) -> bool {
        !self.diff.is_empty()
    }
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
            (Some(chance), 5) if change.is_chance => probability(chance),
            (Some(chance), _) if change.is_chance => {
                rounded(Wide::from(chance).times(100.0), digits) + "%"
            }
            (Some(figure), _) => rounded(figure, digits),
        })
    };
    (5..=16).map(show).find(|[old, new]| old != new).unwrap_or_else(|| show(16))
}

fn relative(change: &Change) -> String {
    let Some((old, new)) = change.before().zip(change.after()) else { return String::new() };
    let (old, new) = (Wide::from(old), Wide::from(new));
    // A plan's score has no natural zero, and a duel's is compared in points.
    if change.measure() == Measure::Score && !old.is_bound() && !new.is_bound() {
        let rise = new.minus(old);
        let (rise, unit) =
            if change.is_chance { (rise.times(100.0), " points") } else { (rise, "") };
        return format!("{}{}{unit}", if rise.digits < 0.0 { "" } else { "+" }, rounded(rise, 3));
    }
    match new.over(old) {
        _ if old.digits == 0.0 => "new".into(),
        _ if new.digits == 0.0 => "gone".into(),
        Some(times) if !times.is_bound() && times.float() >= 3.0 => {
            format!("x{}", rounded(times, 3))
        }
        Some(times) if !times.is_bound() => {
            // Figures that agree in a float's digits differ in their fractions.
            let exact = change
                .before()
                .and_then(Quantity::exact)
                .zip(change.after().and_then(Quantity::exact));
            let rise = exact.map_or(new.minus(old), |(old, new)| (&(new - old)).into());
            let share = rounded(rise.over(old).unwrap_or(rise).times(100.0), 3);
            format!(
                "{}{}%",
                if rise.digits < 0.0 { '-' } else { '+' },
                share.trim_start_matches('-')
            )
        }
        _ => String::new(),
    }
}
