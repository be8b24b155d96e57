//! The odds as a page to publish: one file, with no script and no link.

mod html;
mod pity;
mod words;

use std::io::{self, Write};

use super::Found;
use super::text::one_in;
use crate::analysis::{Pity, Wait};
use crate::error::Result;
use crate::number::{Quantity, Ratio};
use crate::report::labels::table_shown;
use crate::report::tables::wait::percentiles;
use crate::report::text::{cell_if, grouped, is_zero, probability, rounded, whole};
use crate::table::NoRepeats;
use html::{escaped, name, note, section, table};
pub use words::Language;
use words::Words;

const DASH: &str = "–";

pub(super) fn write(out: &mut dyn Write, found: &Found) -> io::Result<()> {
    let say = |words| found.say(words);
    let title = found.table.label().unwrap_or(found.table.name());
    let (tag, kind, footer) = (say(words::TAG), say(words::KIND), say(words::FOOTER));
    let (plain_title, title, style) = (escaped(title), name(title), include_str!("style.css"));
    let (conditions, body) =
        (found.conditions(), found.rates() + &found.pities()? + &found.waits());
    write!(
        out,
        r#"<!doctype html>
<html lang="{tag}">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>{plain_title} · {kind}</title>
<style>
{style}</style>
</head>
<body>
<main>
<header><p class="over">{kind}</p><h1>{title}</h1>{conditions}</header>
{body}<footer>{footer}</footer>
</main>
</body>
</html>
"#
    )
}

impl Found {
    fn say(&self, words: Words) -> String {
        self.lang.say(words, &[])
    }

    fn named(&self, outcome: &str) -> String {
        name(&self.labels.shown(outcome))
    }

    /// A reader must know if the rates are not the file's own.
    fn conditions(&self) -> String {
        let choices = &self.choices;
        let mut all: Vec<_> = choices.buffs.iter().map(|buff| name(buff)).collect();
        let values = choices.set.iter().chain(&choices.at);
        all.extend(values.map(|(stat, value)| format!("{} = {}", name(stat), escaped(value))));
        let fixes = choices.pin.iter().chain(&choices.adjust);
        all.extend(fixes.map(|(outcome, to)| format!("{} = {}", self.named(outcome), escaped(to))));
        all.extend(choices.since.iter().map(|(outcome, rolls)| {
            self.lang.say(words::AFTER, &[&self.named(outcome), &grouped(rolls)])
        }));
        all.extend(choices.state.iter().map(|_| self.say(words::SAVED)));
        let sentence = || self.lang.say(words::WITH, &[&all.join(&self.say(words::COMMA))]);
        cell_if(!all.is_empty(), || format!("<p>{}</p>", sentence()))
    }

    /// A chance in percent and, if it is small enough to be thought of so, as one in so many.
    fn chance(&self, chance: &Quantity) -> String {
        let (low, high) = (chance.low(), chance.high().unwrap_or(1.0));
        if high - low > 1e-9 {
            let [low, high] = [(1e4 * low).floor(), (1e4 * high).ceil()].map(|it| it / 100.0);
            return self.lang.say(words::BETWEEN, &[&format!("{low}%"), &format!("{high}%")]);
        }
        let times = || self.lang.say(words::ONE_IN, &[&escaped(&one_in(chance))]);
        let is_small = !is_zero(chance) && chance.value() <= 0.5;
        let times = cell_if(is_small, || format!("<small>{}</small>", times()));
        format!("<strong>{}</strong>{times}", escaped(&probability(chance)))
    }

    fn rates(&self) -> String {
        let (outcomes, is_long_run) = (self.odds.outcomes(), self.is_long_run());
        let differ = |a: &Quantity, b: &Quantity| (a.value() - b.value()).abs() > 1e-9 * a.value();
        let has_counts = outcomes.iter().any(|it| differ(it.expected(), it.chance()));
        let is_new = !self.choices.gives_memory() && self.choices.at.is_empty();
        let mut headings = vec![words::RESULT];
        headings.extend(is_long_run.then_some(if is_new { words::FIRST } else { words::NEXT }));
        headings.push(if is_long_run { words::OVERALL } else { words::CHANCE });
        headings.extend(has_counts.then_some(words::AMOUNT));
        let row = |name: String, next: String, chance: &Quantity, count: String| {
            let width = 100.0 * chance.value();
            let bar = || format!("<span class=\"bar\" style=\"width:{width:.1}%\"></span>");
            let mut cells = vec![name + &cell_if(!is_zero(chance), bar)];
            cells.extend(is_long_run.then_some(next));
            cells.push(self.chance(chance));
            cells.extend(has_counts.then_some(count));
            cells
        };
        let mut rows = Vec::new();
        for it in outcomes {
            let [next, count] = [probability(it.next()), rounded(it.expected(), 4)];
            rows.push(row(self.named(it.outcome()), escaped(&next), it.chance(), escaped(&count)));
        }
        let nothing = self.odds.nothing();
        if !is_zero(nothing) {
            let name = format!("<em>{}</em>", self.say(words::NOTHING));
            rows.push(row(name, DASH.into(), nothing, DASH.into()));
        }
        let headings: Vec<_> = headings.into_iter().map(|it| self.say(it)).collect();
        let body = table("rates", &headings, &rows) + &note(&self.remarks());
        section(&self.say(words::CHANCES), &body)
    }

    /// How the chances are to be read, and the rules behind them that a player would notice.
    fn remarks(&self) -> String {
        let mut all = vec![self.say(match (self.table.has_memory(), self.is_next) {
            (false, _) => words::IS_FIXED,
            (true, false) => words::IS_OVERALL,
            (true, true) => words::IS_NEXT,
        })];
        let total: f64 = self.odds.outcomes().iter().map(|it| it.chance().value()).sum();
        if total + self.odds.nothing().low() > 1.0 + 1e-9 {
            all.push(self.say(words::OVERLAPS));
        }
        let rules = self.table.checked();
        for number in rules.reached(self.table.number).into_iter().rev() {
            let (own, name) = (&rules.tables[number], self.table_named(number));
            if own.mode.has_cards() {
                let (cards, _) = own.frame.cards_left(&vec![0; own.frame.slots().len()]);
                all.push(self.lang.say(words::BAG, &[&name, &grouped(cards)]));
            }
            all.extend(own.no_repeats.map(|within| match within {
                NoRepeats::Roll => self.lang.say(words::DISTINCT, &[&name]),
                NoRepeats::Cycle => self.lang.say(words::CYCLE, &[&name]),
            }));
        }
        all.join(&self.say(words::SPACE))
    }

    fn table_named(&self, number: usize) -> String {
        let rules = self.table.checked();
        format!("“{}”", name(table_shown(rules, &rules.table_names[number])))
    }

    fn pities(&self) -> Result<String> {
        let article = |pity: &Pity| {
            let name = self.named(&self.table.checked().outcome_names[pity.outcome]);
            pity::article(pity, &name, self.tries_of(pity.table), self.lang)
        };
        let articles: String =
            self.table.pities(&self.context.budget)?.iter().map(article).collect();
        Ok(cell_if(!articles.is_empty(), || section(&self.say(words::PITY), &articles)))
    }

    /// What a player sees of the rolls of an inner table: an outcome that always and alone leads to it.
    fn tries_of(&self, number: usize) -> Option<String> {
        let rules = self.table.checked();
        let reached = rules.reached(self.table.number);
        let rows = || reached.iter().flat_map(|&table| &rules.tables[table].rows);
        let outcome = rows().find(|row| row.then == Some(number))?.outcome;
        let is_alike = rows().all(|row| (row.then == Some(number)) == (row.outcome == outcome));
        Some(match outcome.filter(|_| is_alike) {
            Some(it) => {
                let name = format!("“{}”", self.named(&rules.outcome_names[it]));
                self.lang.say(words::THROUGH, &[&name])
            }
            None => self.lang.say(words::WITHIN, &[&self.table_named(number)]),
        })
    }

    fn waits(&self) -> String {
        let waits = self.odds.outcomes().iter().filter_map(|it| Some((it.outcome(), it.wait()?)));
        let waits: Vec<(&str, &Wait)> = waits.collect();
        if waits.is_empty() {
            return String::new();
        }
        let sure = waits.iter().filter(|it| it.1.max().is_some()).count();
        let mut headings = vec![words::RESULT, words::MEAN];
        headings.extend(words::SHARES.into_iter().chain((sure > 0).then_some(words::AT_MOST)));
        let row = |&(outcome, wait): &(&str, &Wait)| {
            let count = |rolls: Option<&Ratio>| rolls.map_or(DASH.into(), whole);
            let [half, most, nearly_all, _] = percentiles(wait).map(count);
            let mean = wait.mean().map_or(DASH.into(), |mean| escaped(&rounded(mean, 3)));
            let limit = wait.max().map(|it| format!("<span class=\"sure\">{}</span>", whole(it)));
            let mut cells = vec![self.named(outcome), mean, half, most, nearly_all];
            cells.extend((sure > 0).then(|| limit.unwrap_or(DASH.into())));
            cells
        };
        let mut notes = vec![self.say(words::ARE_WAITS)];
        let unsure = if sure == 0 { words::NEVER_SURE } else { words::NO_GUARANTEE };
        notes.extend((sure < waits.len()).then(|| self.say(unsure)));
        let headings: Vec<_> = headings.into_iter().map(|it| self.say(it)).collect();
        let table = table("waits", &headings, &waits.iter().map(row).collect::<Vec<_>>());
        section(&self.say(words::WAITS), &(table + &note(&notes.join(&self.say(words::SPACE)))))
    }
}
