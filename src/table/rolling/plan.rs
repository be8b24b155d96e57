//! A table made ready to roll: all that its pick and its rows give without knowing the player.

use std::sync::{Arc, Mutex, PoisonError};

use rustc_hash::FxHashMap;

use super::cut::Cut;
use super::picker::Picker;
use super::rolled::Take;
use super::scratch::Scratch;
use super::stats::Stats;
use super::step::Gives;
use crate::table::handle::Table;
use crate::table::rules::Checked;
use crate::table::scenario::Setting;

/// The bytes that the memos and the listed dice of one scenario may take.
const ROOM: usize = 16 << 20;

pub(super) struct Plan {
    pub number: usize,
    pub picker: Picker,
    /// By row, and then one for nothing.
    pub steps: Box<[Step]>,
    /// Whether it, or a table that it rolls, has memory.
    pub has_memory: bool,
    /// Each step's outcome, if no step has dice or a `then`. Otherwise it is empty.
    pub indices: Box<[u32]>,
}

pub(super) struct Step {
    pub gives: Gives,
    pub then: Option<Arc<Plan>>,
}

impl Plan {
    /// The cut, if each roll is one pick and no more.
    pub fn sole_cut(&self) -> Option<&Cut> {
        match &self.picker {
            Picker::Single(cut) if !self.indices.is_empty() => Some(cut),
            _ => None,
        }
    }
}

/// Makes the plans of one scenario, each once.
pub(super) struct Planner {
    plans: FxHashMap<usize, Arc<Plan>>,
    /// The tables that have a pin which changes from roll to roll.
    pinned: Vec<usize>,
    room: usize,
}

impl Planner {
    pub fn new(pinned: Vec<usize>) -> Self {
        Scratch::stock();
        Self { plans: FxHashMap::default(), pinned, room: ROOM }
    }

    pub fn plan(&mut self, rules: &Checked, stats: &Stats, number: usize) -> Arc<Plan> {
        if let Some(plan) = self.plans.get(&number) {
            return plan.clone();
        }
        let table = &rules.tables[number];
        let picker =
            Picker::new(rules, stats, number, self.pinned.contains(&number), &mut self.room);
        let mut steps = Vec::with_capacity(table.rows.len() + 1);
        for row in &table.rows {
            let gives = Gives::new(row, stats, &mut self.room);
            steps.push(Step { gives, then: row.then.map(|then| self.plan(rules, stats, then)) });
        }
        steps.push(Step { gives: Gives::Fixed(Take::NOTHING), then: None });
        let has_memory = !table.slots.is_empty()
            || steps.iter().flat_map(|step| &step.then).any(|then| then.has_memory);
        let index = |step: &Step| match step {
            Step { gives: Gives::Fixed(take), then: None } => {
                Some(take.outcome.unwrap_or(Table::NOTHING))
            }
            _ => None,
        };
        let indices = steps.iter().map(index).collect::<Option<_>>().unwrap_or_default();
        let plan = Arc::new(Plan { number, picker, steps: steps.into(), has_memory, indices });
        self.plans.insert(number, plan.clone());
        plan
    }
}

/// What a scenario keeps for its rolls, from the first on.
#[derive(Default)]
pub(in crate::table) struct Prepared(Mutex<Option<(Arc<Stats>, Planner)>>);

/// All that the rolls of one table need.
#[derive(Clone)]
pub(in crate::table) struct Ready {
    pub(super) plan: Arc<Plan>,
    pub(super) stats: Arc<Stats>,
}

impl Setting {
    #[cold]
    pub(super) fn ready(&self, table: usize) -> Ready {
        let mut prepared = self.prepared.0.lock().unwrap_or_else(PoisonError::into_inner);
        let (stats, planner) = prepared
            .get_or_insert_with(|| (Arc::new(Stats::new(&self.values)), Planner::new(Vec::new())));
        Ready { plan: planner.plan(&self.rules.0, stats, table), stats: stats.clone() }
    }
}
