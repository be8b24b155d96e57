//! What a question is about.

use std::sync::{Arc, Mutex, PoisonError};

use oddsmith::report::{Choices, Context, Source};
use oddsmith::{Budget, Loader};

use crate::fault::{Fault, Result};
use crate::host::Host;
use crate::options::Options;

/// The remarks that a context has heard, each once.
#[derive(Clone, Default)]
pub(crate) struct Remarks(Arc<Mutex<Vec<String>>>);

impl Remarks {
    pub fn context(&self, budget: Budget, host: &Host) -> Context {
        let (remarks, language, host) = (self.0.clone(), host.language, host.clone());
        let hear = move |remark: &str| {
            let mut remarks = remarks.lock().unwrap_or_else(PoisonError::into_inner);
            if !remarks.iter().any(|heard| heard == remark) {
                remarks.push(remark.into());
            }
        };
        let context = Context::new(budget).spelling(move |setting| language.spell(setting));
        context.on_note(hear).loading(move || host.loader())
    }

    pub fn heard(&self) -> Vec<String> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner).clone()
    }
}

/// A loaded file. Clones share it.
#[derive(Clone)]
pub struct Rules {
    pub(crate) source: Arc<Source>,
    remarks: Remarks,
}

impl Rules {
    /// Loads `bytes` under a name, or else the file of that name.
    pub fn load(name: &str, bytes: Option<&[u8]>, options: &str, host: &Host) -> Result<Self> {
        let (mut options, remarks) = (Options::new(options, host.language)?, Remarks::default());
        let loader = host.loader().sheet_options(options.sheet()?);
        let loader = options.text("table")?.as_deref().into_iter().fold(loader, Loader::for_table);
        options.finish("load")?;
        let context = remarks.context(Budget::default(), host);
        let source = match bytes {
            Some(bytes) => Source::new(name, loader.load_bytes(name, bytes)?, &context),
            None => Source::load(loader, name, &context)?,
        };
        Ok(Self { source: Arc::new(source), remarks })
    }

    /// How it was read.
    pub fn notes(&self) -> Vec<String> {
        self.remarks.heard()
    }

    /// What it holds.
    pub fn rules(&self) -> &oddsmith::Rules {
        self.source.document().rules()
    }

    /// The names of its `tables`, `stats`, `buffs` or `variables`, or else of its outcomes.
    pub fn names(&self, kind: &str) -> Vec<String> {
        let rules = self.rules();
        match kind {
            "tables" => rules.tables().map(String::from).collect(),
            "stats" => rules.stats().map(String::from).collect(),
            "buffs" => rules.buffs().map(String::from).collect(),
            "variables" => rules.variables().map(String::from).collect(),
            _ => rules.outcomes().map(String::from).collect(),
        }
    }

    /// One of its tables, in a scenario.
    pub fn table(&self, options: &str, host: &Host) -> Result<Table> {
        let mut options = Options::new(options, host.language)?;
        let choices = options.choices(None)?;
        options.finish("table")?;
        let table = choices.scenario(&self.source, &Context::default())?.main_table()?;
        let has_memory =
            !choices.at.is_empty() || !choices.since.is_empty() || choices.state.is_some();
        Ok(Table { rules: self.clone(), choices, table, has_memory })
    }
}

/// A table, with the choices that every question about it starts from.
#[derive(Clone)]
pub struct Table {
    pub(crate) rules: Rules,
    pub(crate) choices: Choices,
    /// The library's.
    pub table: oddsmith::Table,
    has_memory: bool,
}

impl Table {
    /// Its file.
    pub fn rules(&self) -> &Rules {
        &self.rules
    }

    /// The table for a player to roll.
    #[inline]
    pub fn to_roll(&self) -> Result<&oddsmith::Table> {
        if self.has_memory {
            return Err(Fault::call(
                "this table was given a memory to start from, but a player who rolls has their own",
                "take the table without `at`, `since` and `player`, and set those on the player",
            ));
        }
        Ok(&self.table)
    }
}

/// What a question is about, besides its options.
#[derive(Clone)]
pub enum Subject {
    /// A question of dice, games or examples.
    Nothing,
    /// The bytes of a sheet.
    Sheet(Arc<[u8]>),
    /// A whole file.
    Rules(Rules),
    /// An old file and a new one.
    Versions(Rules, Rules),
    /// A table.
    Table(Arc<Table>),
    /// A table, and the bytes of a log of it.
    Log(Arc<Table>, Arc<[u8]>),
}
