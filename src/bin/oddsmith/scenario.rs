//! The flags that say which file, scenario and memory a command works on, and within what limits.

use std::path::{Path, PathBuf};

use oddsmith::report::{Choices, Context, Save, Source};
use oddsmith::{Budget, Loader, SheetOptions};

use crate::failure::Failure;
use crate::flags::{assignment, column, count, counter, filled};
use crate::{files, terminal};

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
    /// The sheet's shape: long, wide, packed, matrix or matrix-by-column
    #[arg(long, value_name = "SHAPE")]
    layout: Option<String>,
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
        options = self.layout.as_deref().into_iter().fold(options, SheetOptions::layout);
        self.encoding.as_deref().into_iter().fold(options, SheetOptions::encoding)
    }

    pub fn load(&self, file: &Path, context: &Context) -> Result<Source, Failure> {
        self.load_for(None, file, context)
    }

    fn load_for(
        &self,
        table: Option<&str>,
        file: &Path,
        context: &Context,
    ) -> Result<Source, Failure> {
        let loader = Loader::new().sheet_options(self.options());
        let source =
            Source::load(table.into_iter().fold(loader, Loader::for_table), file, context)?;
        source.document().files().try_for_each(files::protect)?;
        Ok(source)
    }
}

/// The stats, buffs and chances that are changed, in tables and duels alike.
#[derive(clap::Args)]
#[command(next_help_heading = "Scenario")]
pub struct EffectFlags {
    /// Replace a stat's base, as in crit=35%
    #[arg(long, value_name = "STAT=VALUE", value_parser = assignment)]
    set: Vec<(String, String)>,
    /// Turn a buff on
    #[arg(long, value_name = "NAME")]
    buff: Vec<String>,
    /// Set an outcome's final chance and scale the other rows; several apply in order
    #[arg(long, value_name = "OUTCOME=CHANCE", value_parser = assignment)]
    adjust: Vec<(String, String)>,
    /// Like --adjust, but all pins apply at once, and first
    #[arg(long, value_name = "OUTCOME=CHANCE", value_parser = assignment)]
    pin: Vec<(String, String)>,
}

impl EffectFlags {
    pub fn choices(self) -> Choices {
        let Self { set, buff, adjust, pin } = self;
        filled!(Choices { set, buffs: buff, adjust, pin })
    }
}

/// The table, its scenario and the memory to start from.
#[derive(clap::Args)]
#[command(next_help_heading = "Scenario")]
pub struct ScenarioFlags {
    /// The table to use [default: the file's first]
    #[arg(long, value_name = "NAME")]
    table: Option<String>,
    #[command(flatten)]
    effects: EffectFlags,
    /// Start with another value of a variable, as in star=14
    #[arg(long, value_name = "VARIABLE=N", value_parser = assignment)]
    at: Vec<(String, String)>,
    /// Start from so many rolls without an outcome
    #[arg(long, value_name = "OUTCOME=N", value_parser = counter)]
    since: Vec<(String, u64)>,
    /// Start from a player's save; only `roll` writes it
    #[arg(long, value_name = "FILE")]
    pub state: Option<PathBuf>,
}

impl ScenarioFlags {
    /// The choices, with a save that is read if `is_read` holds for it, and else only named.
    pub fn choices(self, is_read: fn(&Path) -> bool) -> Result<Choices, Failure> {
        let save = |path: PathBuf| {
            let name = path.to_string_lossy();
            if !is_read(&path) {
                return Ok(Save::unwritten(&name));
            }
            let save = Save::read(&name, files::open(&path)?);
            save.map_err(|error| Failure::file("read", &path, error))
        };
        let mut choices = self.effects.choices();
        (choices.table, choices.at, choices.since) = (self.table, self.at, self.since);
        choices.state = self.state.map(save).transpose()?;
        Ok(choices)
    }
}

/// The file and all the flags about it.
#[derive(clap::Args)]
pub struct FileFlags {
    /// A TOML, CSV, TSV, XLSX or ODS file, or example:NAME
    pub file: PathBuf,
    #[command(flatten)]
    pub scenario: ScenarioFlags,
    #[command(flatten)]
    pub sheet: SheetFlags,
}

impl FileFlags {
    /// `is_read` is as for [`ScenarioFlags::choices`].
    pub fn open(
        self,
        is_read: fn(&Path) -> bool,
        context: &Context,
    ) -> Result<(Source, Choices), Failure> {
        // A save remembers every table, so it needs them all.
        let table = self.scenario.table.as_deref().filter(|_| self.scenario.state.is_none());
        Ok((self.sheet.load_for(table, &self.file, context)?, self.scenario.choices(is_read)?))
    }

    /// Opens the file with all its tables, whichever is chosen, and with a save only named.
    pub fn open_whole(self, context: &Context) -> Result<(Source, Choices), Failure> {
        Ok((self.sheet.load(&self.file, context)?, self.scenario.choices(|_| false)?))
    }
}

/// The limits on an analysis.
#[derive(clap::Args)]
pub struct Limits {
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

impl Limits {
    pub fn context(&self) -> Context {
        let budget = Budget::default().max_states(self.max_states);
        let budget = self.max_work.into_iter().fold(budget, Budget::max_work);
        terminal::context(self.max_bytes.into_iter().fold(budget, Budget::max_bytes))
    }
}
