//! Which columns a log has, and whether they are enough for the table.

use crate::analysis::Shape;
use crate::error::{Error, Result, brief};
use crate::load::sheet::{self, Field, Record, Schema};
use crate::message::{Message, message, setting};
use crate::table::Table;

pub(super) const OUTCOME: usize = 0;
pub(super) const ROLL: usize = 1;
pub(super) const PLAYER: usize = 2;
pub(super) const TIMES: usize = 3;
pub(super) const COUNT: usize = 4;

pub(super) const SCHEMA: Schema = Schema {
    fields: &[
        sheet::OUTCOME,
        Field {
            key: "roll",
            names: &[
                "roll",
                "rollid rollno rollnumber pull pullid pullno pullnumber draw drawid drawno swing attempt trial \
                 抽数 抽次 轮次 第几抽 抽卡序号 wurf tirage tirada",
            ],
        },
        Field {
            key: "player",
            names: &[
                "player",
                "playerid playername user userid username uid account accountid \
                 玩家 玩家id 玩家名 用户 用户id 账号 角色id spieler joueur jugador",
            ],
        },
        Field {
            key: "times",
            names: &[
                "times",
                "frequency freq occurrences observed seen tally 次数 出现次数 频次 频数 haufigkeit fois veces",
            ],
        },
        Field {
            key: "count",
            names: &["count", "quantity qty amount 数量 个数 anzahl menge quantite cantidad"],
        },
    ],
    needs: &[&[OUTCOME]],
};

#[derive(Default)]
pub(super) struct Columns {
    /// By field.
    present: [bool; 5],
    /// The field that says how often a line came up.
    pub(super) times: Option<usize>,
    pub(super) shows_counts: bool,
    /// Whether it matters whose a line is.
    pub(super) follows_players: bool,
    /// Whether the log gives each outcome's total, from which no single roll can be told.
    pub(super) has_only_totals: bool,
    /// Whether those totals add up counts.
    totals_counts: bool,
    has_memory: bool,
}

fn present(record: &Record<'_>) -> [bool; 5] {
    std::array::from_fn(|field| record.has(field))
}

impl Columns {
    /// `rolls` is the number of rolls, if the caller gave it.
    pub(super) fn of(
        record: &Record<'_>,
        table: &Table,
        shape: &Shape,
        rolls: Option<u64>,
    ) -> Result<Self> {
        let present = present(record);
        let [_, has_roll, has_player, has_times, has_count] = present;
        // `outcome,count` is a counted log, unless the table gives the word its own meaning.
        let count_is_times = has_count && !has_times && !has_roll && !shape.has_counts;
        let times = if count_is_times { Some(COUNT) } else { has_times.then_some(TIMES) };
        let shows_counts = has_count && !count_is_times;
        let hides_counts = times.is_some() && shape.has_counts && !shows_counts;
        let has_only_totals = !has_roll && (shape.has_many_lines || hides_counts);
        let by_roll = "log each roll, with its number in a `roll` column";
        let refusal: Option<(&str, Message)> = if has_only_totals
            && shape.has_memory
            && times.is_none()
        {
            Some((
                "can give several outcomes in a roll, and the log does not say where one ends",
                by_roll.into(),
            ))
        } else if !has_roll && shape.has_memory && (has_times || has_only_totals) {
            Some((ORDER_IS_LOST, by_roll.into()))
        } else if has_only_totals && rolls.is_none() {
            let reason = match shape.has_many_lines {
                true => {
                    "can give several outcomes in a roll, and the log does not say how many rolls there were"
                }
                false => "has counts, so `times` could be rolls or items",
            };
            Some((
                reason,
                message![
                    format!("{by_roll}, or test each outcome's total by giving the rolls with "),
                    setting("rolls")
                ],
            ))
        } else if has_only_totals && shape.has_counts && times.is_none() && !shows_counts {
            Some((
                "has counts, and the log has neither those nor the rolls' numbers",
                by_roll.into(),
            ))
        } else {
            None
        };
        if let Some((reason, cure)) = refusal {
            return Err(untestable(table, reason).cure(cure).at(&record.place(OUTCOME)));
        }
        Ok(Self {
            present,
            times,
            shows_counts,
            follows_players: has_player && (has_roll || shape.has_memory),
            has_only_totals,
            totals_counts: has_only_totals && hides_counts,
            has_memory: shape.has_memory,
        })
    }

    /// What was decided without the log's saying so.
    pub(super) fn note(&self) -> Option<Message> {
        let note = match self.times {
            Some(COUNT) => "took `count` as how often each outcome came up".into(),
            _ if self.totals_counts => {
                message![
                    "took `times` as each outcome's total count, as `roll ",
                    setting("tally"),
                    "` writes it"
                ]
            }
            _ => return None,
        };
        Some(note)
    }

    /// Refuses a workbook whose sheets are logs of different kinds.
    pub(super) fn confirm(&self, record: &Record<'_>) -> Result<()> {
        if present(record) == self.present {
            return Ok(());
        }
        Err(Error::invalid("this sheet has other columns than the log's first")
            .cure(message!["choose one with ", setting("log_sheet")])
            .at(&record.place(OUTCOME)))
    }

    /// How often a line came up.
    pub(super) fn times(&self, record: &Record<'_>) -> Result<u64> {
        let Some(field) = self.times else { return Ok(1) };
        match record.whole(field)? {
            None => Err(missing(record, field)),
            Some(2..) if self.has_memory => {
                Err(Error::invalid(format!("the log cannot be tested: the table {ORDER_IS_LOST}"))
                    .cure("log each roll on lines of its own")
                    .at(&record.place(field)))
            }
            Some(times) => Ok(times),
        }
    }
}

const ORDER_IS_LOST: &str = "has memory, and a counted log has lost the order of its rolls";

pub(super) fn missing(record: &Record<'_>, field: usize) -> Error {
    Error::invalid(format!("this line has no `{}`", SCHEMA.fields[field].key))
        .cure("fill in the cell, or delete the line")
        .at(&record.place(field))
}

/// `reason` goes on from the table's name.
pub(super) fn untestable(table: &Table, reason: &str) -> Error {
    Error::invalid(format!("the log cannot be tested: table `{}` {reason}", brief(table.name())))
}
