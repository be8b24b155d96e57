//! A table made ready to roll: all that its pick and its rows give without knowing the player.

use std::sync::{Arc, Mutex, PoisonError};

use rustc_hash::FxHashMap;

use super::cut::Cut;
use super::loose::Loose;
use super::memo::{self, Memo};
use super::rolled::Take;
use super::scratch::Scratch;
use super::step::Gives;
use crate::number::Real;
use crate::roll::{Draws, scaled, uniform};
use crate::table::handle::Table;
use crate::table::rules::{Checked, Input, TableRules};
use crate::table::scenario::Setting;
use crate::table::values::Values;

/// The bytes that the memos and the listed dice of one scenario may take.
const ROOM: usize = 16 << 20;

pub(in crate::table) struct Plan {
    pub(super) number: usize,
    pub(super) picker: Picker,
    /// By row, and then one for nothing.
    pub(super) steps: Box<[Step]>,
    /// Whether it, or a table that it rolls, has memory.
    pub(super) has_memory: bool,
    /// Each step's outcome, if no step has dice or a `then`. Otherwise it is empty.
    pub(super) indices: Box<[u32]>,
}

/// How a draw is found in the table's pick. Each way only speeds up what `Values::pick` defines.
pub(super) enum Picker {
    /// The pick never changes, and has one part with exact ends.
    Single(Cut),
    /// The pick never changes.
    Fixed(Box<[Cut]>),
    /// Only the table's counters change it.
    Counted(Memo),
    /// By the cards that are left.
    Cards,
    /// It is worked out on each roll.
    Fresh,
}

pub(super) struct Step {
    pub gives: Gives,
    pub then: Option<Arc<Plan>>,
}

impl Step {
    /// Whether taking it ends the roll and cannot fail.
    #[inline]
    fn is_last(&self) -> bool {
        self.then.is_none() && !matches!(self.gives, Gives::Open)
    }

    /// What it gives, unless that is open.
    #[inline]
    pub fn take(&self, draws: &mut impl Draws) -> Option<&Take> {
        match &self.gives {
            Gives::Fixed(take) => Some(take),
            Gives::Diced(sizes, takes) => takes
                .get(sizes.iter().fold(0, |index, &size| index * size + uniform(draws, size))
                    as usize),
            Gives::Open => None,
        }
    }
}

impl Plan {
    /// Starts the table's first draw.
    #[inline]
    pub(super) fn first_word(&self, draws: &mut impl Draws) -> u32 {
        match &self.picker {
            Picker::Single(cut) => cut.ladder().first_word(draws),
            _ => draws.first_word(),
        }
    }

    /// The whole of a usual roll: one pick that its first word decides, of a row that ends the
    /// roll. For any other, it changes nothing.
    #[inline(always)]
    pub(super) fn roll_quickly(
        &self,
        rules: &Checked,
        w0: u32,
        draws: &mut impl Draws,
        memory: &mut [u64],
    ) -> Option<&Take> {
        let step = match &self.picker {
            Picker::Single(cut) => {
                self.steps.get(cut.ladder().find(w0)?).filter(|step| step.then.is_none())?
            }
            _ => self.last_step(&rules.tables[self.number], w0, memory)?,
        };
        step.take(draws)
    }

    /// Picks by memory, and records the pick if it ends the roll.
    fn last_step(&self, table: &TableRules, w0: u32, memory: &mut [u64]) -> Option<&Step> {
        let memory = &mut memory[table.slots.clone()];
        let row = match &self.picker {
            Picker::Counted(memo) if table.is_exclusive() => memo::find(memo.get(memory)?, w0)?,
            Picker::Cards => find_card(table, memory, w0)?,
            _ => return None,
        };
        let step = self.steps.get(row).filter(|step| step.is_last())?;
        table.enter(memory);
        if row < table.rows.len() {
            table.take(row, memory);
        }
        Some(step)
    }

    /// The cut, if each roll is one pick and no more.
    pub(super) fn sole_cut(&self) -> Option<&Cut> {
        match &self.picker {
            Picker::Single(cut) if !self.indices.is_empty() => Some(cut),
            _ => None,
        }
    }
}

/// The row of a bag that holds a draw, unless its first word leaves the card open.
#[inline]
pub(super) fn find_card(bag: &TableRules, memory: &[u64], w0: u32) -> Option<usize> {
    let cards = bag.cards_left(memory);
    let (card, last) = scaled(w0, cards.clone().sum());
    let count =
        |(passed, end), cards: u64| (passed + usize::from(end + cards <= card), end + cards);
    (card == last).then(|| cards.fold((0, 0), count).0)
}

/// What changes from roll to roll, besides memory.
#[derive(Default)]
pub(super) struct Changing {
    /// By stat; it is empty if none does.
    pub stats: Vec<bool>,
    /// The tables that have a pin which does.
    pub pinned: Vec<usize>,
}

impl Changing {
    pub fn has(&self, input: Input) -> bool {
        matches!(input, Input::Stat(stat) if self.stats.get(stat) == Some(&true))
    }
}

/// Makes the plans of one scenario, each once.
pub(super) struct Planner {
    plans: FxHashMap<usize, Arc<Plan>>,
    changing: Changing,
    room: usize,
}

impl Planner {
    pub fn new(changing: Changing) -> Self {
        Scratch::stock();
        Self { plans: FxHashMap::default(), changing, room: ROOM }
    }

    pub fn plan(&mut self, rules: &Checked, values: &Values<Loose>, number: usize) -> Arc<Plan> {
        if let Some(plan) = self.plans.get(&number) {
            return plan.clone();
        }
        let table = &rules.tables[number];
        let picker = self.picker(rules, values, number);
        let mut steps = Vec::with_capacity(table.rows.len() + 1);
        for row in &table.rows {
            let stats =
                |stat| (!self.changing.has(Input::Stat(stat))).then(|| values.stats[stat].clone());
            let gives = Gives::new(row, &stats, &mut self.room);
            steps.push(Step { gives, then: row.then.map(|then| self.plan(rules, values, then)) });
        }
        let has_memory = !table.slots.is_empty()
            || steps.iter().flat_map(|step| &step.then).any(|then| then.has_memory);
        steps.push(Step { gives: Gives::Fixed(Take::NOTHING), then: None });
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

    fn picker(&mut self, rules: &Checked, values: &Values<Loose>, number: usize) -> Picker {
        let table = &rules.tables[number];
        let deciding = table.rows.iter().flat_map(|row| row.share.iter().chain(&row.when));
        let mut inputs = deciding.flat_map(|expr| expr.inputs());
        if !table.bag().is_empty() {
            return Picker::Cards;
        } else if self.changing.pinned.contains(&number)
            || inputs.any(|input| self.changing.has(input))
        {
            return Picker::Fresh;
        } else if !table.counters.is_empty() {
            let memo = Memo::new(table.counters.len(), table.rows.len(), &mut self.room);
            return memo.map_or(Picker::Fresh, Picker::Counted);
        }
        // A formula that fails here fails again in any roll that comes to the table.
        let Ok(pick) = values.pick::<Real>(rules, number, &[]) else { return Picker::Fresh };
        let mut cuts: Vec<Cut> = pick.parts().map(|part| Cut::new(&part)).collect();
        match &cuts[..] {
            [cut] if cut.is_exact() => Picker::Single(cuts.remove(0)),
            _ => Picker::Fixed(cuts.into()),
        }
    }
}

/// What a scenario keeps for its rolls, from the first on.
#[derive(Default)]
pub(in crate::table) struct Prepared(Mutex<Option<(Arc<Values<Loose>>, Planner)>>);

/// All that the rolls of one table need.
#[derive(Clone)]
pub(in crate::table) struct Ready {
    pub(super) plan: Arc<Plan>,
    pub(super) values: Arc<Values<Loose>>,
}

impl Setting {
    #[cold]
    pub(super) fn ready(&self, table: usize) -> Ready {
        let mut prepared = self.prepared.0.lock().unwrap_or_else(PoisonError::into_inner);
        let (values, planner) = prepared.get_or_insert_with(|| {
            (Arc::new(self.values.cast()), Planner::new(Changing::default()))
        });
        Ready { plan: planner.plan(&self.rules.0, values, table), values: values.clone() }
    }
}
