//! Checked rules, scenarios, a player's memory, and rolling.

mod draft;
mod handle;
mod labels;
mod memory;
mod mode;
mod pick;
mod player;
mod player_memory;
mod reads;
mod rolling;
mod rules;
mod save;
mod scenario;
mod steps;
mod target;
mod validate;
mod values;

pub use draft::{BuffDraft, Draft, RowDraft, TableDraft};
pub(crate) use draft::{ListDraft, VariableDraft, Written};
pub use handle::Table;
pub(crate) use memory::{Frame, Slot};
pub use mode::{Mode, NoRepeats};
pub(crate) use pick::{Partition, Pick};
pub use player::Player;
pub use rolling::{Hit, Rolled, VaryingTable};
pub(crate) use rules::Effect;
pub use rules::Rules;
pub(crate) use rules::{
    Checked, Expr, Operand, Row, Step, TableRules, inputs, live_inputs, repeats,
};
pub(crate) use save::{Lost, Unplaced};
pub use scenario::{Scenario, ScenarioBuilder};
pub(crate) use steps::{DAMAGE, VALUE};
pub(crate) use validate::too_many_rows;
pub(crate) use values::Values;
