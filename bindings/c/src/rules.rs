//! Loading rules, and their names.

use std::ffi::{c_char, c_void};
use std::io;
use std::mem::MaybeUninit;
use std::ptr::null;
use std::sync::Arc;

use oddsmith::{Loader, Rules};

use crate::arguments::{cleared, items, required, text};
use crate::failure::{Failure, OddsmithStatus, Result, guard};
use crate::report::{OddsmithList, Parts, Report, c_string};

/// A file's stats, buffs and tables, checked. It never changes.
pub struct OddsmithRules {
    pub rules: Rules,
    pub names: Arc<Names>,
}

/// The names in some rules, each list in file order.
#[repr(C)]
pub struct OddsmithNames {
    /// The stats.
    stats: *const OddsmithList,
    /// The buffs.
    buffs: *const OddsmithList,
    /// The tables.
    tables: *const OddsmithList,
    /// Every outcome, once. An outcome's index counts in this list, so a patch may change it.
    outcomes: *const OddsmithList,
}

/// The names as C strings, shared by every handle that may lend one.
pub struct Names {
    report: Box<Report<OddsmithNames>>,
    pub outcomes: Vec<*const c_char>,
}

// SAFETY: the pointers lead only into `report`, which holds plain data and never changes.
unsafe impl Send for Names {}
// SAFETY: as above.
unsafe impl Sync for Names {}

impl Names {
    fn of(rules: &Rules) -> Result<Self> {
        let mut all =
            rules.stats().chain(rules.buffs()).chain(rules.tables()).chain(rules.outcomes());
        if let Some(name) = all.find(|name| name.contains('\0')) {
            let message = format!("the name {name:?} holds a 0 byte, which would end it in C");
            return Err(Failure::new(OddsmithStatus::Invalid, &message, "rename it"));
        }
        let mut outcomes = Vec::new();
        let report = Report::new(|parts: &mut Parts| {
            outcomes.extend(rules.outcomes().map(|name| parts.text(name)));
            let lists = [
                parts.list(rules.stats()),
                parts.list(rules.buffs()),
                parts.list(rules.tables()),
                OddsmithList { count: outcomes.len(), items: parts.array(outcomes.clone()) },
            ];
            let [stats, buffs, tables, outcomes] = lists.map(|list| parts.one(list));
            OddsmithNames { stats, buffs, tables, outcomes }
        });
        Ok(Self { report, outcomes })
    }
}

/// Supplies an included file: sets `*bytes` and `*length` and returns true, or returns false if
/// there is no such file. `name` is the include joined with `/` to the folder of the file that
/// includes it. The bytes must last until the next call, or until the load returns. It is called
/// on the thread that loads, and must not throw or jump out.
pub type OddsmithRead = Option<
    unsafe extern "C" fn(
        context: *mut c_void,
        name: *const c_char,
        bytes: *mut *const c_void,
        length: *mut usize,
    ) -> bool,
>;

/// # Safety
/// As for [`text`] and [`items`].
unsafe fn load(
    loader: Loader<'_>,
    name: *const c_char,
    bytes: *const c_void,
    length: usize,
) -> Result<Box<OddsmithRules>> {
    // SAFETY: the caller promises what both functions ask.
    let (name, bytes) = unsafe { (text(name, "name")?, items(bytes.cast(), length, "bytes")?) };
    let rules = loader.load_bytes(name, bytes)?.rules().clone();
    Ok(Box::new(OddsmithRules { names: Arc::new(Names::of(&rules)?), rules }))
}

/// Loads the bytes of a TOML file that includes no other. `name` stands in messages.
/// `oddsmith export` makes such a file from any rules.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn oddsmith_rules_load(
    name: *const c_char,
    bytes: *const c_void,
    length: usize,
    rules: Option<&mut MaybeUninit<Option<Box<OddsmithRules>>>>,
) -> OddsmithStatus {
    guard(|| {
        let rules = cleared(rules, "rules")?;
        // SAFETY: the header's rules for pointers.
        *rules = Some(unsafe { load(Loader::new(), name, bytes, length) }?);
        Ok(())
    })
}

/// Loads the bytes of a TOML file, and asks `read` for its includes. The library itself never
/// opens a file.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn oddsmith_rules_load_with(
    name: *const c_char,
    bytes: *const c_void,
    length: usize,
    read: OddsmithRead,
    context: *mut c_void,
    rules: Option<&mut MaybeUninit<Option<Box<OddsmithRules>>>>,
) -> OddsmithStatus {
    guard(|| {
        let (rules, read) = (cleared(rules, "rules")?, required(read, "read")?);
        let loader = Loader::new().files(|name| {
            let (name, mut bytes, mut length) = (c_string(name), null(), 0);
            // SAFETY: the three pointers outlive the call.
            if !unsafe { read(context, name.as_ptr(), &raw mut bytes, &raw mut length) } {
                return Err(io::Error::other("it was not supplied"));
            }
            // SAFETY: `read` promises that the bytes last until its next call.
            let bytes = unsafe { items::<u8>(bytes.cast(), length, "bytes") };
            let bad = |_| io::Error::other("it was supplied as NULL, or with an impossible length");
            Ok(bytes.map_err(bad)?.to_vec())
        });
        // SAFETY: the header's rules for pointers.
        *rules = Some(unsafe { load(loader, name, bytes, length) }?);
        Ok(())
    })
}

/// The names in the rules, lent until `rules` is freed.
#[unsafe(no_mangle)]
pub extern "C" fn oddsmith_rules_names(
    rules: Option<&OddsmithRules>,
    names: Option<&mut MaybeUninit<*const OddsmithNames>>,
) -> OddsmithStatus {
    guard(|| {
        let names = cleared(names, "names")?;
        *names = required(rules, "rules")?.names.report.view();
        Ok(())
    })
}

/// Frees rules. What was made from them goes on working.
#[unsafe(no_mangle)]
pub extern "C" fn oddsmith_rules_free(rules: Option<Box<OddsmithRules>>) {
    drop(rules);
}
