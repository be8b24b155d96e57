//! Minecraft's loot tables (Java Edition), as tables that give the same items with the same chances.
//!
//! A loot table becomes an `independent` table with a row for each pool, whose count is the pool's
//! rolls. Functions become the formulas of counts, and the world becomes stats.

mod conditions;
mod entries;
mod facts;
mod functions;
mod json;
mod numbers;
mod offers;
mod pack;
mod term;

use std::path::{Path, PathBuf};

use entries::Pool;
use functions::Changes;
use json::{Json, Value, plain};
pub(super) use pack::Pack;
use pack::{Location, Registry};
use rustc_hash::{FxHashMap, FxHashSet};
use term::Term;

use super::world::{World, listed, row, table};
use crate::error::{Error, Result, brief};
use crate::message::Message;
use crate::number::Ratio;
use crate::place::{Place, Source};
use crate::table::{Mode, RowDraft, TableDraft, Written};

/// Depth of entries, conditions, functions and references together.
const MAX_DEPTH: usize = 120;
/// About the bytes of all that is made. References and conditions let a small file stand for a huge one.
const MAX_SIZE: usize = 100_000_000;

/// Gives a file's contents, or none if there is no such file.
pub(super) type Find<'a> = dyn FnMut(&Path) -> Result<Option<Vec<u8>>> + 'a;

/// The tables of a file, if it is a loot table. `real` is its path without links.
pub(super) fn read(
    source: &Source,
    [path, real]: [&Path; 2],
    find: &mut Find<'_>,
    world: &mut World,
    notes: &mut Vec<Message>,
) -> Result<Option<Vec<TableDraft>>> {
    let (location, mut left_out) = (Location::of(path, real), Vec::new());
    let is_meant = source.contents().contains("\"pools\"");
    if !is_meant && source.contents().len() > 1000 {
        return Ok(None);
    }
    let json = match json::parse(source, &mut left_out) {
        Ok(json) if is_loot_table(&json, location.id.is_some()) => json,
        Err(error) if is_meant => return Err(error),
        _ => return Ok(None),
    };
    let own = location.id.as_ref().and_then(|id| location.paths(Registry::Tables, id));
    let stem = || path.file_stem().unwrap_or_default().to_string_lossy().into_owned();
    let name = location.id.clone().unwrap_or_else(stem);
    let own = own.map_or(real.to_owned(), |(_, [path, _])| path);
    if world.pack.tables.insert(own.clone(), name.clone()).is_some() {
        return Ok(Some(Vec::new()));
    }
    let mut reader = Reader {
        find,
        location,
        pack: &mut world.pack,
        open: vec![(own, name.clone())],
        tables: Vec::new(),
        helpers: FxHashMap::default(),
        stats: Vec::new(),
        remarks: Vec::new(),
        left_out,
        is_in_function: false,
        depth: 0,
        size: 0,
    };
    reader.table(&json, &Changes::new(), &name)?;
    let Reader { tables, stats, remarks, left_out, .. } = reader;
    let mut remarks = Vec::from_iter((!remarks.is_empty()).then(|| listed(remarks, "; ")));
    remarks.extend((!left_out.is_empty()).then(|| format!("left out {}", listed(left_out, ", "))));
    notes.extend(remarks.iter().map(|remark| format!("{}: {remark}", path.display()).into()));
    let rows = tables.iter().flat_map(|table| &table.rows);
    let formulas = rows
        .flat_map(|row| {
            [row.chance.as_ref(), row.weight.as_ref(), row.when.as_deref(), row.count.as_deref()]
        })
        .flatten();
    let words = formulas.flat_map(|formula| formula.text.split(|c: char| !is_in_name(c)));
    let used: FxHashSet<&str> = words.collect();
    for (name, default) in stats.iter().filter(|(name, _)| used.contains(&**name)) {
        world.stat(name, *default, &json.place);
    }
    Ok(Some(tables))
}

/// A table that drops nothing has no pools, and shows what it is by its type or by its folder.
fn is_loot_table(json: &Json, is_in_pack: bool) -> bool {
    let is_pool = |pool: &Json| pool.get("entries").or(pool.get("rolls")).is_some();
    let kind = json.get("type").and_then(|kind| kind.text().ok()).unwrap_or_default();
    let is_placed = is_in_pack || kind.starts_with("minecraft:");
    let is_bare = |(key, _): &(String, Json)| ["type", "random_sequence"].contains(&&**key);
    match json.get("pools").map(Json::items) {
        Some(pools) => is_placed || pools.is_empty() || pools.iter().any(is_pool),
        None => is_placed && json.object("").is_ok() && json.entries().iter().all(is_bare),
    }
}

fn is_in_name(c: char) -> bool {
    c.is_ascii_alphanumeric() || c == '_'
}

struct Reader<'a> {
    find: &'a mut Find<'a>,
    location: Location,
    pack: &'a mut Pack,
    /// The files that are being read, outermost first, with their ids.
    open: Vec<(PathBuf, String)>,
    tables: Vec<TableDraft>,
    /// How many helpers there are of each table and role.
    helpers: FxHashMap<String, usize>,
    /// With their defaults.
    stats: Vec<(String, i64)>,
    remarks: Vec<String>,
    left_out: Vec<String>,
    is_in_function: bool,
    depth: usize,
    size: usize,
}

impl Reader<'_> {
    /// What one step of reading counts for, towards [`MAX_SIZE`].
    const STEP: usize = 100;

    fn spend(&mut self, size: usize, place: &Place) -> Result<()> {
        self.size = self.size.saturating_add(size);
        if self.size <= MAX_SIZE {
            return Ok(());
        }
        Err(Error::limit(format!(
            "the loot table unfolds past the limit of {} MB",
            MAX_SIZE / 1_000_000
        ))
        .cure("use fewer random conditions in one pool, or fewer functions on references")
        .at(place))
    }

    fn deeper<T>(&mut self, place: &Place, read: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        self.spend(Self::STEP, place)?;
        if self.depth == MAX_DEPTH {
            return Err(Error::limit(format!(
                "the loot table passes the limit of {MAX_DEPTH} on depth"
            ))
            .cure("merge some of its layers")
            .at(place));
        }
        self.depth += 1;
        let made = read(self);
        self.depth -= 1;
        made
    }

    fn remark(&mut self, remark: String) {
        self.remarks.push(remark);
    }

    fn leave_out(&mut self, what: String) {
        self.left_out.push(what);
    }

    /// The game ignores a key that it does not know, which may be a slip.
    fn note_other_keys(&mut self, json: &Json, known: &str) {
        for (key, _) in json.entries() {
            if !known.split_ascii_whitespace().any(|known| known == key) {
                self.leave_out(format!("the key `{}`", brief(key)));
            }
        }
    }

    /// The name of a stat, which keeps the default that it was first given. Things that differ only
    /// in what a name cannot hold are told apart by a number.
    fn stat_named(&mut self, words: &[&str], default: i64) -> String {
        let meaning = words.join("_");
        let name = match self.pack.stats.get(&meaning) {
            Some(name) => name.clone(),
            None => self.new_stat(meaning),
        };
        self.stats.push((name.clone(), default));
        name
    }

    fn new_stat(&mut self, meaning: String) -> String {
        let words = meaning.split(|c: char| !c.is_ascii_alphanumeric());
        let mut name =
            words.filter(|word| !word.is_empty()).collect::<Vec<_>>().join("_").to_lowercase();
        let is_taken = ["", "and", "or", "not", "true", "false", "rest"].contains(&&*name);
        if is_taken || name.trim_start_matches('d').starts_with(|c: char| c.is_ascii_digit()) {
            name.insert_str(0, "is_");
        }
        let plain_length = name.len();
        while let Some(count) = self.pack.namesakes.get_mut(&name) {
            *count += 1;
            name = format!("{name}_{count}");
        }
        if name.len() > plain_length {
            self.remark(format!("`{}` is the stat `{name}`", brief(&meaning)));
        }
        self.pack.namesakes.insert(name.clone(), 1);
        self.pack.stats.insert(meaning, name.clone());
        name
    }

    fn stat(&mut self, words: &[&str], default: i64) -> Term {
        Term::stat(&self.stat_named(words, default), false)
    }

    fn signed_stat(&mut self, words: &[&str]) -> Term {
        Term::stat(&self.stat_named(words, 0), true)
    }

    fn luck(&mut self) -> Term {
        self.signed_stat(&["luck"])
    }

    fn helper_name(&mut self, owner: &str, role: &str) -> String {
        let stem = format!("{owner}#{role}");
        let count = self.helpers.entry(stem.clone()).or_default();
        *count += 1;
        format!("{stem}{count}")
    }

    fn draft(
        &mut self,
        name: &str,
        mode: Mode,
        rows: Vec<RowDraft>,
        place: &Place,
    ) -> Result<TableDraft> {
        for RowDraft { outcome, then, chance, weight, when, count, .. } in &rows {
            let texts = [outcome, then, chance, weight].into_iter().flatten();
            let texts = texts.chain(when.as_deref()).chain(count.as_deref());
            self.spend(Self::STEP + texts.map(|written| written.text.len()).sum::<usize>(), place)?;
        }
        // Nobody takes the game's weights for percentages, and it has no `rest` to fill a gap with.
        let allow: &[&str] = match mode {
            Mode::Weights | Mode::Bag => &["percent-weights", "repeated"],
            Mode::PushOff | Mode::Chain => &["gap", "repeated"],
            Mode::Independent => &["repeated"],
        };
        Ok(table(name, mode, rows, allow, place))
    }

    /// Adds a table that is a part of `owner`, and gives a row that rolls it.
    fn helper(
        &mut self,
        owner: &str,
        role: &str,
        mode: Mode,
        rows: Vec<RowDraft>,
        place: &Place,
    ) -> Result<RowDraft> {
        let name = self.helper_name(owner, role);
        let draft = self.draft(&name, mode, rows, place)?;
        self.tables.push(draft);
        Ok(RowDraft { then: Some(Written::at(name, place.clone())), ..row(place) })
    }

    /// Adds a loot table whose every stack then goes through `outer`.
    fn table(&mut self, json: &Json, outer: &Changes, name: &str) -> Result<()> {
        json.object("a loot table")?;
        self.note_other_keys(json, "type pools functions modifier random_sequence");
        let at = self.tables.len();
        self.tables.push(TableDraft::default());
        let changes = self.changes_of(json, outer)?;
        let pools = json.get("pools").map_or(&[][..], Json::items).iter();
        let rows = pools.map(|pool| self.pool(pool, &changes, name)).collect::<Result<_>>()?;
        self.tables[at] = self.draft(name, Mode::Independent, rows, &json.place)?;
        Ok(())
    }

    /// The name of a table that an entry holds or names. Under outer functions it needs a copy.
    fn nested(&mut self, json: &Json, outer: &Changes, owner: &str) -> Result<String> {
        if !matches!(json.value, Value::Text(_)) || plain(json.text()?) == "empty" {
            let name = self.helper_name(owner, "table");
            let nothing = Json { place: json.place.clone(), value: Value::Object(Vec::new()) };
            self.table(if json.text().is_ok() { &nothing } else { json }, outer, &name)?;
            return Ok(name);
        }
        let name = self.within(Registry::Tables, json, |reader, file| {
            let name = match reader.pack.tables.get(&file.path) {
                _ if !outer.is_empty() => reader.helper_name(owner, "table"),
                Some(name) => return Ok(name.clone()),
                None => {
                    reader.pack.tables.entry(file.path.clone()).or_insert(file.id.clone()).clone()
                }
            };
            let json = reader.contents(file)?;
            reader.table(json, outer, &name).map(|()| name)
        });
        name?.ok_or_else(|| self.missing(Registry::Tables, json))
    }

    /// The row that rolls a pool.
    fn pool(&mut self, json: &Json, outer: &Changes, owner: &str) -> Result<RowDraft> {
        let place = &json.place;
        if let Some(tiers) = json.get("tiers") {
            return Err(Error::invalid(
                "pools with `tiers` are Bedrock Edition's, and only Java Edition's are read",
            )
            .cure("give the entries weights instead")
            .at(&tiers.place));
        }
        self.note_other_keys(
            json,
            "rolls bonus_rolls entries conditions condition functions modifier name",
        );
        let condition = self.conditions_of(json)?;
        let mut rolls = self.int(json.need(&["rolls"])?)?;
        if let Some(bonus) = json.get("bonus_rolls") {
            rolls = rolls.plus(&self.float(bonus)?.floored(&self.luck(), &Ratio::ZERO, 100));
        }
        let (changes, entries) = (self.changes_of(json, outer)?, json.need(&["entries"])?.items());
        let has_one_entry = matches!(entries, [only] if only.get("children").is_none());
        let mut pool = Pool { owner, has_one_entry, choices: Vec::new() };
        let cases = entries.iter().map(|entry| self.entry(entry, &changes, &mut pool));
        let cases = cases.collect::<Result<_>>()?;
        let (mode, rows) = self.one_roll(cases, &pool.choices, owner, place)?;
        let rolls = if rolls.number().is_some() { rolls.most(&Term::FALSE) } else { rolls };
        let written = |term: &Term| Written::at(term.to_string(), place.clone());
        let unless_one = |term: &Term| (*term != Term::TRUE).then(|| Box::new(written(term)));
        Ok(RowDraft {
            chance: Some(written(&condition.chance)),
            when: unless_one(&condition.when),
            count: unless_one(&rolls),
            ..self.helper(owner, "pool", mode, rows, place)?
        })
    }
}
