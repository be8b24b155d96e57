//! The flags that say which rules, scenario and memory a table command works on.

use std::io::{self, Read};
use std::path::{Path, PathBuf};

use oddsmith::{
    Budget, Document, Loader, Player, Rules, Scenario, ScenarioBuilder, SheetOptions, Stream, Table,
};

use super::example;
use crate::failure::Failure;
use crate::flags::count;
use crate::output::note;

/// `NAME=VALUE`. A name may hold `=`, and a number never does.
pub fn assignment(text: &str) -> Result<(String, String), String> {
    let (name, value) = text.rsplit_once('=').ok_or("expected NAME=VALUE, such as dodge=70%")?;
    Ok((name.to_owned(), value.to_owned()))
}

fn counter(text: &str) -> Result<(String, u64), String> {
    let (name, value) = text.rsplit_once('=').ok_or("expected OUTCOME=N, such as five_star=63")?;
    Ok((name.to_owned(), count(value)?))
}

pub fn column(text: &str) -> Result<(String, String), String> {
    let (key, header) =
        text.split_once('=').ok_or("expected KEY=HEADER, such as outcome=ItemID")?;
    Ok((key.to_owned(), header.to_owned()))
}

/// How to read a file that is a sheet.
#[derive(clap::Args, Default)]
#[command(next_help_heading = "Sheets")]
pub struct SheetFlags {
    /// Read only this sheet of a workbook
    #[arg(long, value_name = "NAME")]
    sheet: Option<String>,
    /// Say which column holds a key, as in outcome=ItemID
    #[arg(long, value_name = "KEY=HEADER", value_parser = column)]
    column: Vec<(String, String)>,
    /// The row that holds the headers, counted from 1
    #[arg(long, value_name = "N", value_parser = count)]
    header_row: Option<u64>,
    /// The first row of data, counted from 1
    #[arg(long, value_name = "N", value_parser = count)]
    first_row: Option<u64>,
    /// The tables' mode: push-off, weights, chain, independent or bag
    #[arg(long)]
    mode: Option<String>,
    /// The unit of bare chances, such as 100 or 10000
    #[arg(long, value_name = "N")]
    out_of: Option<String>,
    /// The encoding of a CSV or TSV file, such as gbk or windows-1252
    #[arg(long, value_name = "NAME")]
    encoding: Option<String>,
}

impl SheetFlags {
    pub fn options(&self) -> SheetOptions {
        let mut options = SheetOptions::default();
        options = self.sheet.as_deref().into_iter().fold(options, SheetOptions::sheet);
        options =
            self.column.iter().fold(options, |options, (key, header)| options.column(key, header));
        options = self.header_row.into_iter().fold(options, SheetOptions::header_row);
        options = self.first_row.into_iter().fold(options, SheetOptions::first_row);
        options = self.mode.as_deref().into_iter().fold(options, SheetOptions::mode);
        options = self.out_of.as_deref().into_iter().fold(options, SheetOptions::out_of);
        self.encoding.as_deref().into_iter().fold(options, SheetOptions::encoding)
    }

    /// Loads a file or `example:NAME`, and passes on the notes about how it was read.
    pub fn load(&self, file: &Path) -> Result<Document, Failure> {
        let loader = Loader::new().sheet_options(self.options());
        let document = match file.to_str().filter(|name| name.starts_with("example:")) {
            Some(name) => loader.load_bytes(name, example::find(name)?.as_bytes())?,
            None => loader.load(file)?,
        };
        document.spelled_notes(&crate::flags::flag).iter().for_each(note);
        Ok(document)
    }
}

/// The stats and the buffs.
#[derive(clap::Args)]
pub struct StatFlags {
    /// Replace a stat's base, as in crit=35%
    #[arg(long, value_name = "STAT=VALUE", value_parser = assignment, help_heading = "Scenario")]
    set: Vec<(String, String)>,
    /// Turn a buff on
    #[arg(long, value_name = "NAME", help_heading = "Scenario")]
    buff: Vec<String>,
}

impl StatFlags {
    pub fn scenario(&self, rules: &Rules) -> ScenarioBuilder {
        let scenario = self
            .set
            .iter()
            .fold(rules.scenario(), |scenario, (stat, value)| scenario.set(stat, value));
        self.buff.iter().fold(scenario, |scenario, buff| scenario.buff(buff))
    }

    /// Each choice in words, such as `evasion` and `crit = 35%`.
    pub fn described(&self) -> Vec<String> {
        self.buff
            .iter()
            .cloned()
            .chain(self.set.iter().map(|(stat, value)| format!("{stat} = {value}")))
            .collect()
    }
}

/// The table, its scenario and the memory to start from.
#[derive(clap::Args)]
#[command(next_help_heading = "Scenario")]
pub struct ScenarioFlags {
    /// The table to use [default: the file's first]
    #[arg(long, value_name = "NAME")]
    pub table: Option<String>,
    #[command(flatten)]
    stats: StatFlags,
    /// Set an outcome's final chance and scale the other rows; several apply in order
    #[arg(long, value_name = "OUTCOME=CHANCE", value_parser = assignment)]
    adjust: Vec<(String, String)>,
    /// Like --adjust, but all pins apply at once, and first
    #[arg(long, value_name = "OUTCOME=CHANCE", value_parser = assignment)]
    pin: Vec<(String, String)>,
    /// Start from so many rolls without an outcome
    #[arg(long, value_name = "OUTCOME=N", value_parser = counter)]
    since: Vec<(String, u64)>,
    /// Start from a player's save; only `roll` writes it
    #[arg(long, value_name = "FILE")]
    pub state: Option<PathBuf>,
}

impl ScenarioFlags {
    pub fn scenario(&self, rules: &Rules) -> Result<Scenario, Failure> {
        let scenario = self
            .table
            .iter()
            .fold(self.stats.scenario(rules), |scenario, table| scenario.main_table(table));
        let scenario = self
            .pin
            .iter()
            .fold(scenario, |scenario, (outcome, chance)| scenario.pin(outcome, chance));
        let scenario = self
            .adjust
            .iter()
            .fold(scenario, |scenario, (outcome, chance)| scenario.adjust(outcome, chance));
        Ok(scenario.build()?)
    }

    /// The table in its scenario, with a new player's memory.
    pub fn fresh_table(&self, rules: &Rules) -> Result<Table, Failure> {
        Ok(self.scenario(rules)?.main_table()?)
    }

    /// Whether the flags give a memory to start from.
    pub fn gives_memory(&self) -> bool {
        self.state.is_some() || !self.since.is_empty()
    }

    /// The table in its scenario, starting from the memory that the flags give.
    pub fn table(&self, rules: &Rules) -> Result<Table, Failure> {
        let table = self.fresh_table(rules)?;
        let mut player = self
            .state
            .as_deref()
            .map_or(Ok(Player::new(Stream::new(0))), |save| restore(rules, save))?;
        self.set_counters(&table, &mut player)?;
        Ok(table.after(&player)?)
    }

    pub fn set_counters(&self, table: &Table, player: &mut Player) -> Result<(), Failure> {
        Ok(self
            .since
            .iter()
            .try_for_each(|(outcome, rolls)| player.set_since(table, outcome, *rolls))?)
    }

    /// A report's title, such as `attack (push-off), with evasion`. It is not escaped.
    pub fn title(&self, table: &Table) -> String {
        let mut choices = self.stats.described();
        choices.extend(
            self.pin.iter().map(|(outcome, chance)| format!("{outcome} pinned at {chance}")),
        );
        choices.extend(
            self.adjust.iter().map(|(outcome, chance)| format!("{outcome} adjusted to {chance}")),
        );
        choices.extend(
            self.since.iter().map(|(outcome, rolls)| format!("since({outcome}) = {rolls}")),
        );
        choices.extend(self.state.iter().map(|save| format!("the save {}", save.display())));
        let with = if choices.is_empty() { "" } else { ", with " };
        format!("{} ({}){with}{}", table.name(), table.mode().name(), choices.join(", "))
    }
}

/// The player in a save, with a note on anything that the rules have no place for.
pub fn restore(rules: &Rules, save: &Path) -> Result<Player, Failure> {
    const LONGEST: u64 = 256 << 20;
    let read = || io::read_to_string(std::fs::File::open(save)?.take(LONGEST));
    let text = read().map_err(|error| Failure::file("read", save, &error))?;
    let (player, unplaced) =
        Player::restore(rules, &text).map_err(|error| Failure::from(error).in_file(save))?;
    unplaced.iter().for_each(|unplaced| note(format_args!("{}: {unplaced}", save.display())));
    Ok(player)
}

/// The file and all the flags about it.
#[derive(clap::Args)]
pub struct Input {
    /// A TOML, CSV, TSV, XLSX or ODS file, or example:NAME
    pub file: PathBuf,
    #[command(flatten)]
    pub scenario: ScenarioFlags,
    #[command(flatten)]
    pub sheet: SheetFlags,
}

impl Input {
    /// The table, and the title for a report on it.
    pub fn table(&self) -> Result<(Table, String), Failure> {
        let table = self.scenario.table(self.sheet.load(&self.file)?.rules())?;
        let title = self.scenario.title(&table);
        Ok((table, title))
    }
}

/// The limit on an analysis.
#[derive(clap::Args)]
pub struct Limit {
    /// The most states to explore
    #[arg(long, value_name = "N", value_parser = count, default_value = "20000000")]
    max_states: u64,
    /// The most steps of work in each stage [default: 2e10, about a minute]
    #[arg(long, value_name = "N", value_parser = count)]
    max_work: Option<u64>,
    /// The most memory for states [default: 1e9]
    #[arg(long, value_name = "N", value_parser = count)]
    max_bytes: Option<u64>,
}

impl Limit {
    pub fn budget(&self) -> Budget {
        let budget = Budget::default().max_states(self.max_states);
        let budget = self.max_work.into_iter().fold(budget, Budget::max_work);
        self.max_bytes.into_iter().fold(budget, Budget::max_bytes)
    }
}
