//! The files that a loot table names by id, in a data pack's layout: `data/NAMESPACE/REGISTRY/PATH.json`.

use std::path::{Path, PathBuf};
use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::Reader;
use super::json::{self, Json};
use crate::error::{Error, ErrorKind, Result, brief};
use crate::load::syntax;

/// What the loot tables of one document share.
#[derive(Default)]
pub(in crate::load) struct Pack {
    files: FxHashMap<PathBuf, Option<Rc<File>>>,
    /// The name of each file's table, once it has been made without outer functions.
    pub(super) tables: FxHashMap<PathBuf, String>,
    /// Each item's id as it was first written, by its plain id.
    pub(super) spellings: FxHashMap<String, String>,
    /// Each stat's name, by what it stands for.
    pub(super) stats: FxHashMap<String, String>,
    /// How many things have asked for each name of a stat.
    pub(super) namesakes: FxHashMap<String, usize>,
    /// The properties of blocks and mobs that have been tested.
    pub(super) properties: FxHashSet<String>,
    /// The property of each stat that stands for one of its values.
    pub(in crate::load) values: FxHashMap<String, String>,
}

pub(super) struct File {
    pub(super) path: PathBuf,
    pub(super) id: String,
    json: Json,
    bytes: usize,
}

#[derive(Clone, Copy)]
pub(super) enum Registry {
    Tables,
    Tags,
    Predicates,
    Modifiers,
}

impl Registry {
    /// What it holds, and its folder since 1.21. Before that, the folder's name ended in `s`.
    fn names(self) -> (&'static str, &'static str) {
        match self {
            Self::Tables => ("loot table", "loot_table"),
            Self::Tags => ("tag", "tags/item"),
            Self::Predicates => ("predicate", "predicate"),
            Self::Modifiers => ("item modifier", "item_modifier"),
        }
    }
}

/// Where a loot table stands in its pack.
pub(super) struct Location {
    /// The folder of the namespaces.
    pub(super) data: PathBuf,
    pub(super) id: Option<String>,
    is_plural: bool,
}

impl Location {
    /// `real` is the path without links, and may show more of it. A table outside any pack is taken
    /// to stand beside a pack's `data`.
    pub(super) fn of(path: &Path, real: &Path) -> Self {
        let in_pack = |path: &Path| {
            let is_tables =
                |folder: &&Path| folder.ends_with("loot_table") || folder.ends_with("loot_tables");
            let tables = path.ancestors().find(is_tables)?;
            let namespace = tables.parent()?;
            let rest = path.strip_prefix(tables).ok()?.with_extension("");
            let rest = rest.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/");
            let id = Some(format!("{}:{rest}", namespace.file_name()?.to_string_lossy()));
            Some(Self {
                data: namespace.parent()?.into(),
                id,
                is_plural: tables.ends_with("loot_tables"),
            })
        };
        let beside = || Self { data: path.with_file_name("data"), id: None, is_plural: false };
        in_pack(path).or_else(|| in_pack(real)).unwrap_or_else(beside)
    }

    /// An id in full, and the files that may have it, the likelier first.
    pub(super) fn paths(&self, registry: Registry, id: &str) -> Option<(String, [PathBuf; 2])> {
        let id = id.trim_start_matches('#');
        let (namespace, path) = id.split_once(':').unwrap_or(("minecraft", id));
        let is_name = |step: &str| {
            !matches!(step, "" | "." | "..")
                && step.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"_-.".contains(&byte))
        };
        let endings = if self.is_plural { ["s", ""] } else { ["", "s"] };
        let folder = registry.names().1;
        let paths = endings.map(|s| self.data.join(format!("{namespace}/{folder}{s}/{path}.json")));
        (is_name(namespace) && path.split('/').all(is_name))
            .then(|| (format!("{namespace}:{path}"), paths))
    }
}

impl Reader<'_> {
    /// What `read` makes of the file that `name` names, if there is one.
    pub(super) fn within<T>(
        &mut self,
        registry: Registry,
        name: &Json,
        read: impl FnOnce(&mut Self, &File) -> Result<T>,
    ) -> Result<Option<T>> {
        let (id, paths) = (self.location.paths(registry, name.text()?))
            .ok_or_else(|| name.mismatch("an id such as `minecraft:chests/igloo_chest`"))?;
        let mut found = paths.into_iter().filter_map(|path| self.file(path, &id).transpose());
        let Some(file) = found.next().transpose()? else { return Ok(None) };
        if let Some(first) = self.open.iter().position(|(path, _)| *path == file.path) {
            let ids: Vec<_> =
                self.open[first..].iter().map(|(_, id)| id.as_str()).chain([&*id]).collect();
            return Err(Error::invalid(format!(
                "files refer to each other in a loop: {}",
                ids.join(" -> ")
            ))
            .cure("remove one of the references")
            .at(&name.place));
        }
        self.open.push((file.path.clone(), id));
        let made = self.deeper(&name.place, |reader| read(reader, &file));
        self.open.pop();
        made.map(Some)
    }

    /// A file is read again for each reference to it, so its size counts each time.
    pub(super) fn contents<'f>(&mut self, file: &'f File) -> Result<&'f Json> {
        self.spend(file.bytes, &file.json.place).map(|()| &file.json)
    }

    fn file(&mut self, path: PathBuf, id: &str) -> Result<Option<Rc<File>>> {
        if let Some(known) = self.pack.files.get(&path) {
            return Ok(known.clone());
        }
        let mut file = None;
        if let Some(bytes) = (self.find)(&path)? {
            let source = syntax::decode(&path.to_string_lossy(), &bytes)?;
            let json = json::parse(&source, &mut self.left_out)?;
            file =
                Some(Rc::new(File { path: path.clone(), id: id.into(), json, bytes: bytes.len() }));
        }
        self.pack.files.insert(path, file.clone());
        Ok(file)
    }

    pub(super) fn missing(&self, registry: Registry, name: &Json) -> Error {
        let id = name.text().unwrap_or_default();
        let path = self.location.paths(registry, id).map(|(_, [path, _])| path).unwrap_or_default();
        let message = format!("the {} `{}` was not found", registry.names().0, brief(id));
        Error::of_kind(ErrorKind::Io, message)
            .cure(format!(
                "put it at `{}`; the game's own are in its jar, under `data`",
                path.display()
            ))
            .at(&name.place)
    }
}
