//! Reads a file, and gathers all that it includes into one draft.

use std::fmt;
use std::io::{self, Read};
use std::path::{Component, Path, PathBuf};

use super::document::Document;
use super::doubts::Doubts;
use super::node::{Node, match_keys};
use super::plain_rows::PlainRows;
use super::sheet_options::{SheetOptions, is_sheet};
use super::world::World;
use super::{foreign, minecraft, syntax, tables};
use crate::budget::{MAX_DEPTH, MAX_INPUT};
use crate::duel::{Duel, DuelDraft, Plan, PlanDraft};
use crate::error::{Error, ErrorKind, Result};
use crate::game::{Game, GameDraft};
use crate::message::Message;
use crate::place::Place;
use crate::table::{Draft, Rules, Written};

const FORMAT: u64 = 1;

type Files<'a> = dyn FnMut(&str) -> io::Result<Vec<u8>> + 'a;

/// Loads rules from TOML or from sheets, on disk or from wherever a game keeps its assets.
///
/// ```
/// let document = oddsmith::Loader::new()
///     .files(|name| match name {
///         "loot/gems.toml" => Ok(br#"tables.gems.rows = [{ outcome = "ruby", weight = 1 }]"#.into()),
///         _ => Err(std::io::ErrorKind::NotFound.into()),
///     })
///     .load_bytes("loot/main.toml", br#"include = ["gems.toml"]"#)?;
/// assert!(document.rules().tables().eq(["gems"]));
/// # Ok::<(), oddsmith::Error>(())
/// ```
#[derive(Default)]
#[must_use]
pub struct Loader<'a> {
    sheet: SheetOptions,
    needed: Option<String>,
    files: Option<Box<Files<'a>>>,
}

impl<'a> Loader<'a> {
    /// A loader with no sheet options.
    pub fn new() -> Self {
        Self::default()
    }

    /// How to read the file, if it is a sheet. An include has its own options.
    pub fn sheet_options(mut self, options: SheetOptions) -> Self {
        self.sheet = options;
        self
    }

    /// Says that only this table will be used. Should a sheet have a fault in a table that this one
    /// does not need, the document then holds just what it needs, and a note names the fault.
    pub fn for_table(mut self, name: &str) -> Self {
        self.needed = Some(name.to_owned());
        self
    }

    /// Gets files from `read` instead of from the disk. An include's name is joined to the folder
    /// of the file that includes it, with `/`.
    pub fn files(mut self, read: impl FnMut(&str) -> io::Result<Vec<u8>> + 'a) -> Self {
        self.files = Some(Box::new(read));
        self
    }

    /// Loads a file.
    ///
    /// # Errors
    /// If it or an include cannot be read, or has faults.
    pub fn load(self, path: impl AsRef<Path>) -> Result<Document> {
        let mut gatherer = Gatherer { files: self.files, uses_disk: true, ..Gatherer::default() };
        gatherer.doubts.needed = self.needed;
        let bytes = gatherer.fetch(path.as_ref())?;
        gatherer.finish(path.as_ref(), &bytes, &self.sheet)
    }

    /// Loads a file's contents. Its name stands in messages, and its extension tells a sheet from
    /// TOML. This never reads the disk: includes come from [`files`](Self::files).
    ///
    /// # Errors
    /// If it has faults, or an include cannot be had.
    pub fn load_bytes(self, name: &str, bytes: &[u8]) -> Result<Document> {
        let mut gatherer = Gatherer { files: self.files, ..Gatherer::default() };
        gatherer.doubts.needed = self.needed;
        gatherer.finish(Path::new(name), bytes, &self.sheet)
    }
}

impl fmt::Debug for Loader<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Loader").field("sheet", &self.sheet).finish_non_exhaustive()
    }
}

impl Rules {
    /// Loads a file and all that it includes. [`Loader`] has more ways.
    ///
    /// # Errors
    /// If a file cannot be read or has faults.
    pub fn load(path: impl AsRef<Path>) -> Result<Self> {
        Ok(Loader::new().load(path)?.rules)
    }

    /// Loads the text of a TOML file that includes no other.
    ///
    /// # Errors
    /// If it has faults.
    pub fn from_toml(text: &str) -> Result<Self> {
        Ok(Loader::new().load_bytes("rules.toml", text.as_bytes())?.rules)
    }
}

#[derive(Default)]
struct Gatherer<'a> {
    files: Option<Box<Files<'a>>>,
    uses_disk: bool,
    draft: Draft,
    duel: Option<DuelDraft>,
    plan: Option<PlanDraft>,
    world: World,
    #[cfg(feature = "sheets")]
    templates: super::trinity::Templates,
    game: Option<GameDraft>,
    notes: Vec<Message>,
    doubts: Doubts,
    bytes: usize,
    fetched: Vec<PathBuf>,
    /// The files that are being read, outermost first: what identifies each, and its name.
    open: Vec<(PathBuf, String)>,
    /// A file that two others include counts once.
    done: rustc_hash::FxHashSet<(PathBuf, String)>,
}

struct Include {
    file: Written,
    options: SheetOptions,
}

impl Gatherer<'_> {
    fn finish(mut self, path: &Path, bytes: &[u8], options: &SheetOptions) -> Result<Document> {
        self.add(path, bytes, options)?;
        self.doubts.drop_idle_steps(&mut self.draft, &mut self.notes);
        #[cfg(feature = "sheets")]
        self.add_templates()?;
        self.world.finish(&mut self.draft, &mut self.notes);
        let spoiled = self.doubts.spoiled.first().map(|(_, fault)| Err(fault.clone()));
        let rules = spoiled.unwrap_or_else(|| self.draft.check()).or_else(|fault| {
            self.notes.push(self.doubts.narrow(&mut self.draft, fault)?);
            (self.duel, self.plan) = (None, None);
            self.draft.check()
        })?;
        let duel = self.duel.map(|duel| Duel::new(duel, &rules)).transpose()?;
        let plan = self.plan.map(|plan| Plan::new(plan, &rules)).transpose()?;
        let game = self.game.map(|game| Game::from_draft(&path.to_string_lossy(), game, &rules));
        Ok(Document {
            game: game.transpose()?,
            rules,
            duel,
            plan,
            draft: self.draft,
            notes: self.notes.into(),
            files: self.fetched,
            merged: self.doubts.merged,
        })
    }

    fn fetch(&mut self, path: &Path) -> Result<Vec<u8>> {
        let name = path.to_string_lossy();
        let bytes = match &mut self.files {
            Some(read) => read(&name.replace(std::path::MAIN_SEPARATOR, "/")),
            None if self.uses_disk => read_disk(path),
            None => {
                return Err(Error::of_kind(
                    ErrorKind::Io,
                    format!("the include `{name}` was not supplied"),
                )
                .cure("supply it to the loader, or fold it in with `oddsmith export`"));
            }
        };
        self.fetched.extend(bytes.is_ok().then(|| path.to_owned()));
        let cure = match self.open.is_empty() {
            true => "check the path",
            false => "check the path, which starts from the folder of the file that includes it",
        };
        bytes.map_err(|error| {
            Error::of_kind(ErrorKind::Io, format!("cannot read `{name}`: {error}")).cure(cure)
        })
    }

    fn identity(&self, path: &Path) -> PathBuf {
        let on_disk = self.uses_disk && self.files.is_none();
        on_disk.then(|| path.canonicalize().ok()).flatten().unwrap_or_else(|| tidied(path))
    }

    fn count(&mut self, path: &Path, bytes: &[u8]) -> Result<()> {
        let name = path.to_string_lossy();
        self.bytes += bytes.len();
        if self.bytes > MAX_INPUT {
            return Err(Error::limit(format!(
                "`{name}` takes the input past the limit of {} MiB",
                MAX_INPUT >> 20
            ))
            .cure("split the rules into files that are loaded apart"));
        }
        Ok(())
    }

    fn add(&mut self, path: &Path, bytes: &[u8], options: &SheetOptions) -> Result<()> {
        let name = path.to_string_lossy();
        self.count(path, bytes)?;
        if foreign::is_object(bytes) && options.is_default() && self.add_loot_table(path, bytes)? {
            return Ok(());
        }
        let is_sheet = is_sheet(&name, bytes);
        let as_what_it_is = |error| foreign::refusal(&name, bytes, is_sheet).unwrap_or(error);
        if is_sheet {
            return self.add_sheet(&name, bytes, options).map_err(as_what_it_is);
        }
        if !options.is_default() {
            return Err(Error::invalid(format!(
                "`{name}` is read as {}, so options for sheets do not apply to it",
                if foreign::is_object(bytes) { "JSON" } else { "TOML" }
            ))
            .cure("leave them out; a sheet's name ends in .csv, .tsv, .xlsx or .ods"));
        }
        let includes = self.add_toml(&name, bytes).map_err(as_what_it_is)?;
        self.open.push((self.identity(path), name.into_owned()));
        for Include { file, options } in includes {
            let path = path.parent().unwrap_or(Path::new("")).join(file.text.replace('\\', "/"));
            let path = if self.files.is_some() { tidied(&path) } else { path };
            self.include(&path, &options).map_err(|error| error.at(&file.place))?;
        }
        self.open.pop();
        Ok(())
    }

    fn include(&mut self, path: &Path, options: &SheetOptions) -> Result<()> {
        let identity = self.identity(path);
        if let Some(first) = self.open.iter().position(|(open, _)| *open == identity) {
            let names: Vec<&str> = self.open[first..]
                .iter()
                .chain([&self.open[first]])
                .map(|(_, name)| name.as_str())
                .collect();
            return Err(Error::invalid(format!(
                "files include each other in a loop: {}",
                names.join(" -> ")
            ))
            .cure("remove one include: every file sees the tables of all the others"));
        }
        if self.open.len() > MAX_DEPTH {
            return Err(Error::limit(format!("includes pass the limit of {MAX_DEPTH} on depth"))
                .cure("include the files from one list"));
        }
        if self.done.insert((identity, format!("{options:?}"))) {
            let bytes = self.fetch(path)?;
            self.add(path, &bytes, options)?;
        }
        Ok(())
    }

    #[cfg(feature = "sheets")]
    fn add_sheet(&mut self, name: &str, bytes: &[u8], options: &SheetOptions) -> Result<()> {
        let Self { draft, templates, doubts, notes, .. } = self;
        super::sheet::read(name, bytes, options, draft, templates, doubts, notes)?;
        let tables = &draft.tables;
        templates.position = templates.position.or((!templates.is_empty()).then_some(tables.len()));
        Ok(())
    }

    /// Adds the tables of all loot templates, with the references beside them if none were given.
    #[cfg(feature = "sheets")]
    fn add_templates(&mut self) -> Result<()> {
        if let Some(file) = self.templates.lacking_references().map(PathBuf::from) {
            let beside = file.with_file_name("reference_loot_template");
            let beside = beside.with_extension(file.extension().unwrap_or_default());
            if let Ok(bytes) = self.fetch(&beside) {
                self.add(&beside, &bytes, &SheetOptions::default())?;
            }
        }
        let templates = std::mem::take(&mut self.templates);
        if let Some(at) = templates.position {
            let tables =
                templates.tables(&mut self.world, &mut self.doubts.spoiled, &mut self.notes);
            self.draft.tables.splice(at..at, tables);
        }
        Ok(())
    }

    #[cfg(not(feature = "sheets"))]
    fn add_sheet(&mut self, name: &str, _bytes: &[u8], _options: &SheetOptions) -> Result<()> {
        Err(Error::invalid(format!(
            "`{name}` is a sheet, and this build of oddsmith reads only TOML"
        ))
        .cure("convert it with `oddsmith export`, or turn on the feature `sheets`"))
    }

    /// Adds a JSON file if it is one of Minecraft's loot tables, and says whether it is.
    fn add_loot_table(&mut self, path: &Path, bytes: &[u8]) -> Result<bool> {
        let source = syntax::decode(&path.to_string_lossy(), bytes)?;
        let (mut world, mut notes) = (std::mem::take(&mut self.world), Vec::new());
        let paths = [&*tidied(path), &self.identity(path)];
        let mut find = |path: &Path| {
            self.fetch(path).ok().map(|bytes| self.count(path, &bytes).map(|()| bytes)).transpose()
        };
        let tables = minecraft::read(&source, paths, &mut find, &mut world, &mut notes)?;
        self.world = world;
        self.notes.append(&mut notes);
        Ok(tables.map(|tables| self.draft.tables.extend(tables)).is_some())
    }

    /// Adds a file's own parts, which come before those that it includes.
    fn add_toml(&mut self, name: &str, bytes: &[u8]) -> Result<Vec<Include>> {
        let source = syntax::decode(name, bytes)?;
        syntax::refuse_oversized(&source)?;
        let (plain, text) = PlainRows::of(&source);
        let root = syntax::parse(&source, &text)?;
        let root = Node::root(&source, &root);
        // A later format may have keys that this one lacks, so it is looked at first.
        if let Some(format) = root.entries()?.iter().find(|entry| entry.key == "format") {
            check_format(format.node.whole()?, &format.node.place())?;
        }
        let mut includes = Vec::new();
        match_keys!(root, "a file", |entry| {
            "format" => {},
            "include" => includes = entry.node.items()?.map(include).collect::<Result<_>>()?,
            "allow" => self.draft.allow.extend(entry.node.names()?),
            "stats" => tables::stats(entry.node, &mut self.draft)?,
            "state" => self.draft.state.extend(entry.node.each(tables::variable)?),
            "buffs" => self.draft.buffs.extend(entry.node.each(tables::buff)?),
            "tables" => self.draft.tables.extend(entry.node.each(|it| tables::table(it, &plain))?),
            "duel" => super::duel::add(&entry, &mut self.duel)?,
            "plan" => super::duel::add_plan(&entry, &mut self.plan)?,
            "game" => super::game::add(&entry, &mut self.game)?,
        });
        Ok(includes)
    }
}

fn check_format(format: u64, place: &Place) -> Result<()> {
    if format == FORMAT {
        return Ok(());
    }
    Err(Error::invalid(format!(
        "the file has format {format}, and this release reads format {FORMAT}"
    ))
    .cure("use the release of oddsmith that it was written for, or a later one")
    .at(place))
}

fn include(node: Node<'_>) -> Result<Include> {
    const KEYS: [&str; 9] = [
        "file",
        "sheet",
        "column",
        "header_row",
        "first_row",
        "mode",
        "out_of",
        "encoding",
        "layout",
    ];
    if !node.is_table() {
        return Ok(Include { file: node.name()?, options: SheetOptions::default() });
    }
    let (mut file, mut options) = (None, SheetOptions::default());
    for entry in node.entries()? {
        let node = entry.node;
        // The keys are the command's flags, so they may be spelled as those are.
        match entry.key.replace('-', "_").as_str() {
            "file" => file = Some(node.name()?),
            "sheet" => options = options.sheet(&node.name()?.text),
            "header_row" => options = options.header_row(node.whole()?),
            "first_row" => options = options.first_row(node.whole()?),
            "mode" => options = options.mode(&node.name()?.text),
            "out_of" => options = options.out_of(&node.value()?.text),
            "encoding" => options = options.encoding(&node.name()?.text),
            "layout" => options = options.layout(&node.name()?.text),
            "column" | "columns" => {
                options = columns(node)?
                    .iter()
                    .fold(options, |options, (key, header)| options.column(key, header))
            }
            _ => return Err(entry.unknown("an include", &KEYS)),
        }
    }
    let missing = || {
        Error::invalid("an include has no `file`")
            .cure("add one: { file = \"drops.xlsx\" }")
            .at(&node.place())
    };
    Ok(Include { file: file.ok_or_else(missing)?, options })
}

/// `{ outcome = "ItemID" }`, or as the flag has it: `["outcome=ItemID"]`.
fn columns(node: Node<'_>) -> Result<Vec<(String, String)>> {
    if node.is_table() {
        return node.each(|entry| Ok((entry.key.to_owned(), entry.node.name()?.text)));
    }
    let split = |Written { text, place }| match text.split_once('=') {
        Some((key, header)) => Ok((key.to_owned(), header.to_owned())),
        None => Err(Error::invalid("a column needs a key and a header")
            .cure("write column = { outcome = \"ItemID\" }")
            .at(&place)),
    };
    node.names()?.into_iter().map(split).collect()
}

/// Reads no more of a file than it takes to see that it passes the limit.
fn read_disk(path: &Path) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    std::fs::File::open(path)?.take(MAX_INPUT as u64 + 1).read_to_end(&mut bytes)?;
    Ok(bytes)
}

/// A path without its `.` and `folder/..` steps.
fn tidied(path: &Path) -> PathBuf {
    let mut tidied = PathBuf::new();
    for step in path.components() {
        match step {
            Component::CurDir => {}
            Component::ParentDir if tidied.file_name().is_some() => drop(tidied.pop()),
            step => tidied.push(step),
        }
    }
    tidied
}
