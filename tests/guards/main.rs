//! `check`, `diff` and `audit`.

#![cfg(feature = "cli")]

mod audit;
mod check;
#[path = "../common/mod.rs"]
mod common;
mod diff;
mod honesty;
mod logs;
mod tails;

use common::table;
use oddsmith::{Audit, AuditOptions, Budget, Player, Stream, Table};

fn try_audit(
    table: &Table,
    log: impl AsRef<[u8]>,
    options: &AuditOptions,
) -> oddsmith::Result<Audit> {
    table.audit("log.csv", log.as_ref(), options, &Budget::default())
}

#[track_caller]
fn audit(table: &Table, log: impl AsRef<[u8]>) -> Audit {
    try_audit(table, log, &AuditOptions::new()).unwrap()
}

/// Real rolls, as `roll --format csv` writes them less the damage.
fn log(table: &Table, rolls: u64, seed: u64) -> String {
    let (mut player, mut log) =
        (Player::new(Stream::new(seed)), String::from("roll,outcome,count\n"));
    for roll in 1..=rolls {
        let rolled = table.roll(&mut player).unwrap();
        if rolled.is_nothing() {
            log += &format!("{roll},,0\n");
        }
        rolled.hits().for_each(|hit| log += &format!("{roll},{},{}\n", hit.outcome(), hit.count()));
    }
    log
}

/// A table `t` with rows written as `name share`, and `extra` keys after a `;`.
fn toml(mode: &str, rows: &[&str]) -> String {
    named("t", mode, rows)
}

/// A name that starts with `>` is a `then`, and `_` is an empty row.
fn named(name: &str, mode: &str, rows: &[&str]) -> String {
    let key = if matches!(mode, "weights" | "bag") { "weight" } else { "chance" };
    let row = |row: &&str| {
        let (row, extra) = row
            .split_once(';')
            .map_or((*row, String::new()), |(row, extra)| (row, format!(",{extra}")));
        let (label, share) = row.split_once(' ').unwrap();
        let label = match label.strip_prefix('>') {
            Some(then) => format!("then = '{then}', "),
            None if label == "_" => String::new(),
            None => format!("outcome = '{label}', "),
        };
        format!("  {{ {label}{key} = '{share}'{extra} }},\n")
    };
    format!(
        "[tables.{name}]\nmode = '{mode}'\nrows = [\n{}]\n",
        rows.iter().map(row).collect::<String>()
    )
}

const PRD: &str = include_str!("../../examples/dota.toml");
const GENSHIN: &str = include_str!("../../examples/genshin.toml");
const CHEST: &str = include_str!("../../examples/chest.toml");
