//! Items that a goal's chain need not tell apart.
//!
//! A *pool* is a set of items of which the fold only counts the draws. What those do to the items
//! is a small chain of its own: on how many items have each count or, for a bag, on the cards
//! drawn. The goal is then asked of any counts that its state stands for.

use std::collections::BTreeMap;
use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::bag::{Cards, Survival};
use crate::analysis::needs::{At, Links};
use crate::budget::Budget;
use crate::error::Result;
use crate::formula::Gate;
use crate::markov::{Passage, States, Wanted, too_long};
use crate::number::{Arithmetic, Enclosure, Ratio};
use crate::table::{Expr, Mode, NoRepeats, Row, Step, Table};

/// A bag whose items can be drawn in no more ways keeps its plain chain, whose fractions are shorter.
const FEW_HANDS: f64 = 2000.0;
/// The state of a bag that has given all that is asked of it.
const DONE: u64 = u64::MAX;

/// Which item a draw gives.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Draw {
    Any,
    /// Any that this roll has not given.
    NewInRoll,
    /// Any of those that were given least often.
    InTurn,
}

enum Kind {
    /// A state lists each count with how many items have it.
    Alike(Draw, States),
    /// A state is the number of cards drawn. The bag is this table.
    Bag(Survival, usize),
}

type Ends = Rc<[(u64, Enclosure)]>;

pub(crate) struct Pool {
    /// Each with the copies that the goal asks of it.
    items: Vec<(usize, u64)>,
    kind: Kind,
    /// By state and number of draws.
    known: FxHashMap<(u64, u64), Ends>,
    /// Moves of single draws so far.
    work: u64,
}

/// Each pool starts in its state 0.
#[derive(Default)]
pub(crate) struct Pools {
    pub(crate) pools: Vec<Pool>,
    /// The items that are in none.
    pub(crate) single: Vec<usize>,
    /// The rows each of whose repeats is a draw, with their pool.
    pub(crate) rows: FxHashMap<At, usize>,
    /// The pool that is the rolled table's own bag.
    pub(crate) own: Option<usize>,
    /// The outcomes that a table without repeats must not take for others of their weight.
    pub(crate) named: Vec<usize>,
    /// No fewer states than these can do, if the tables can be rolled often enough.
    pub(crate) fewest_states: f64,
}

/// What the search for pools knows of a goal and its tables.
struct Search<'a> {
    table: &'a Table,
    /// Whether the goal reads the damage, and the value.
    priced: [bool; 2],
    /// By item, how often the goal reads it, and the rows that give it.
    reads: Vec<u32>,
    rows: Vec<Vec<At>>,
    callers: FxHashMap<usize, Vec<At>>,
    refilled: FxHashSet<usize>,
    /// By table, if its pick reads no memory, its rows' chances when none is taken.
    widths: FxHashMap<usize, Option<Vec<Enclosure>>>,
}

impl Pools {
    /// For a goal whose items are these outcomes. `priced` says whether it reads the damage
    /// and the value. The bags in `followed` are left out.
    pub(crate) fn of(
        table: &Table,
        (gate, outcomes): (&Gate, &[usize]),
        priced: [bool; 2],
        followed: &[usize],
        budget: &Budget,
    ) -> Result<Self> {
        let mut search = Search::new(table, gate, outcomes, priced);
        let (mut all, mut gates, mut weights) = (Self::default(), Vec::new(), FxHashSet::default());
        gate.visit(&mut |part| gates.extend(matches!(part, Gate::Of(..)).then_some(part)));
        for own in gates {
            let Gate::Of(need, parts) = own else { continue };
            let (mut classes, mut bags) =
                (BTreeMap::<_, Vec<_>>::new(), BTreeMap::<_, Vec<_>>::new());
            for part in parts {
                let &Gate::Item(item, copies) = part else { continue };
                if let Some(bag) = search.bag_of(item).filter(|bag| !followed.contains(bag)) {
                    bags.entry(bag).or_default().push((item, copies));
                } else if let Some(likeness) = search.likeness(item) {
                    classes.entry((likeness, copies)).or_default().push((item, copies));
                }
            }
            for (bag, items) in bags {
                let need = match *need {
                    Some(need) if items.len() == parts.len() || need == 1 => need,
                    Some(need) if need == parts.len() => items.len(),
                    _ => continue,
                };
                if let Some(survival) = search.survival(bag, need, &items, budget)? {
                    let draws = search.callers.get(&bag).cloned().unwrap_or_default();
                    all.own = all.own.or((bag == table.number).then_some(all.pools.len()));
                    all.add(items, Kind::Bag(survival, bag), draws);
                }
            }
            // Each class can be short or not, whatever the others are.
            let is_free =
                |likeness: &Likeness| likeness.width.as_ref().is_some_and(|it| !it.is_zero());
            let mut free = Vec::new();
            for ((likeness, copies), items) in classes {
                if is_free(&likeness) && likeness.draw != Draw::InTurn {
                    free.push((items.len(), copies));
                }
                if items.len() < 2 {
                    continue;
                }
                let is_plain = likeness.draw == Draw::Any;
                if !is_plain && !weights.insert((likeness.table, likeness.width.clone())) {
                    all.named.extend(items.iter().map(|item| outcomes[item.0]));
                }
                let mut states = States::new();
                states.number(&[0, items.len() as u64]);
                let draws = items.iter().map(|item| search.rows[item.0][0]).collect();
                all.add(items, Kind::Alike(likeness.draw, states), draws);
            }
            let others = parts.len() - free.iter().map(|class| class.0).sum::<usize>();
            if let Some(need) = need.filter(|_| std::ptr::eq(own, gate)) {
                all.fewest_states = states_short_of(need.saturating_sub(others), &free);
            }
        }
        let pooled: FxHashSet<_> =
            all.pools.iter().flat_map(|pool| &pool.items).map(|it| it.0).collect();
        all.single = (0..outcomes.len()).filter(|item| !pooled.contains(item)).collect();
        Ok(all)
    }

    fn add(&mut self, items: Vec<(usize, u64)>, kind: Kind, draws: Vec<At>) {
        self.rows.extend(draws.into_iter().map(|at| (at, self.pools.len())));
        self.pools.push(Pool { items, kind, known: FxHashMap::default(), work: 0 });
    }

    /// The tables whose cards are not followed.
    pub(crate) fn bags(&self) -> impl Iterator<Item = usize> {
        self.pools
            .iter()
            .filter_map(|it| if let Kind::Bag(_, bag) = it.kind { Some(bag) } else { None })
    }

    /// The most states that the pools can be in together.
    pub(crate) fn states(&self) -> f64 {
        let of_pool = |pool: &Pool| match &pool.kind {
            Kind::Bag(survival, _) => survival.most() as f64 + 1.0,
            Kind::Alike(..) => {
                (1..).zip(&pool.items).map(|(n, it)| 1.0 + it.1 as f64 / f64::from(n)).product()
            }
        };
        self.pools.iter().map(of_pool).product()
    }

    /// About the memory that they hold.
    pub(crate) fn bytes(&self) -> usize {
        self.pools
            .iter()
            .map(|pool| 100 * pool.known.len() + 16 * pool.work.min(1 << 24) as usize)
            .sum()
    }

    /// The passage to a goal that is one bag's alone, if every roll draws so many cards from it.
    pub(crate) fn of_bag(
        &self,
        cards: u64,
        wanted: Wanted<'_>,
        budget: &Budget,
    ) -> Result<Option<Passage>> {
        let [Pool { kind: Kind::Bag(survival, _), .. }] = &self.pools[..] else { return Ok(None) };
        let most = survival.most().div_ceil(cards);
        // Half of a box holds its one grand prize with a chance of just 1/2, from which the other
        // kinds take less than bounds can see.
        let marks = wanted.marks().into_iter().filter(|mark| *mark < Ratio::ONE);
        let tails: Vec<Enclosure> = marks.map(|mark| (Ratio::ONE - mark).into()).collect();
        let curve = &mut |rolls: u64| {
            let mut fails = survival.after(rolls * cards);
            if tails.iter().any(|tail| fails.order(tail).is_none()) {
                fails = survival.exactly_after(rolls * cards, budget)?.map_or(fails, Into::into);
            }
            Ok(Enclosure::ONE.minus(&fails))
        };
        Passage::read(curve, survival.mean(cards), Some(most), wanted, budget)
    }
}

/// The states in which fewer than `need` items have their copies. Each class has so many like items,
/// and the copies that are wanted of each.
fn states_short_of(need: usize, classes: &[(usize, u64)]) -> f64 {
    // Taking fewer for the need only lowers the count.
    let mut by_whole = vec![0.0; need.min(4000)];
    by_whole.iter_mut().take(1).for_each(|none| *none = 1.0);
    for &(items, copies) in classes {
        // By the number of items that are short, the ways in which they can be.
        let ways = (0..=items).scan(1.0, |ways: &mut f64, short| {
            let more = *ways * (copies as f64 + short as f64) / (short + 1) as f64;
            Some(std::mem::replace(ways, more.min(1e30)))
        });
        let ways: Vec<_> = ways.collect();
        for whole in (0..by_whole.len()).rev() {
            let parts = by_whole[..=whole].iter().rev().zip(ways.iter().rev());
            by_whole[whole] = parts.map(|(before, own)| before * own).sum::<f64>().min(1e30);
        }
    }
    by_whole.iter().sum()
}

impl Pool {
    /// Writes counts that a state stands for, by item.
    pub(crate) fn write(&self, state: u64, counts: &mut [u64]) {
        let mut items = self.items.iter();
        match &self.kind {
            Kind::Bag(..) => {
                items.for_each(|&(item, copies)| counts[item] = copies * u64::from(state == DONE))
            }
            Kind::Alike(_, states) => {
                for &[count, many] in states.words(state as usize).as_chunks().0 {
                    items.by_ref().take(many as usize).for_each(|item| counts[item.0] = count);
                }
            }
        }
    }

    /// Where so many draws in one roll lead.
    pub(crate) fn drawn(&mut self, state: u64, draws: u64, budget: &Budget) -> Result<Ends> {
        if let Some(known) = self.known.get(&(state, draws)) {
            return Ok(known.clone());
        }
        let ends: Ends = match &mut self.kind {
            Kind::Bag(..) if state == DONE || draws == 0 => [(state, Enclosure::ONE)].into(),
            Kind::Bag(survival, _) => {
                let next = state.saturating_add(draws);
                let stays = survival.after(next).over(&survival.after(state)).within_unit();
                let ends = [(DONE, Enclosure::ONE.minus(&stays).within_unit()), (next, stays)];
                ends.into_iter().filter(|end| !end.1.is_zero()).collect()
            }
            Kind::Alike(draw, states) => {
                let words = states.words(state as usize);
                let start = words.as_chunks().0.iter().map(|&[count, many]| ((count, false), many));
                let mut ends = BTreeMap::from([(start.collect::<Counts>(), Enclosure::ONE)]);
                for done in 0..draws {
                    let before = self.work;
                    self.work += ends.keys().map(|counts| counts.len() as u64).sum::<u64>();
                    if self.work > budget.affords(5000) {
                        return Err(too_long());
                    }
                    if before >> 10 != self.work >> 10 {
                        budget.report("drawing the cards", done, Some(draws))?;
                    }
                    ends = draw.once(ends, self.items[0].1);
                }
                let mut numbered = BTreeMap::<u64, Enclosure>::new();
                for (counts, chance) in ends {
                    let mut plain = BTreeMap::<u64, u64>::new();
                    counts
                        .into_iter()
                        .for_each(|((count, _), many)| *plain.entry(count).or_default() += many);
                    let words: Vec<_> = plain.into_iter().flat_map(<[u64; 2]>::from).collect();
                    let sum = numbered.entry(states.number(&words).into()).or_default();
                    *sum = sum.plus(&chance);
                }
                numbered.into_iter().collect()
            }
        };
        self.known.insert((state, draws), ends.clone());
        Ok(ends)
    }
}

/// By a count, and whether this roll may not give them again: how many items have it.
type Counts = BTreeMap<(u64, bool), u64>;

impl Draw {
    fn once(self, ends: BTreeMap<Counts, Enclosure>, copies: u64) -> BTreeMap<Counts, Enclosure> {
        let mut all = BTreeMap::<Counts, Enclosure>::new();
        for (counts, chance) in ends {
            let open = counts.iter().filter(|((_, is_spent), _)| !is_spent);
            let open = open.take(if self == Self::InTurn { 1 } else { usize::MAX });
            let total: u64 = open.clone().map(|(_, many)| many).sum();
            for (&(count, _), &many) in open {
                let mut next = counts.clone();
                next.insert((count, false), many - 1);
                *next.entry(((count + 1).min(copies), self == Self::NewInRoll)).or_default() += 1;
                next.retain(|_, many| *many > 0);
                let sum = all.entry(next).or_default();
                *sum = sum.plus(&chance.times(&Ratio::new(many, total).into()));
            }
        }
        all
    }
}

/// Rows that agree in all this are equally likely in every state, and do the same.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Likeness {
    table: usize,
    draw: Draw,
    /// If that is known.
    width: Option<Ratio>,
    formulas: Vec<Option<String>>,
}

impl<'a> Search<'a> {
    fn new(table: &'a Table, gate: &Gate, outcomes: &[usize], priced: [bool; 2]) -> Self {
        let (reads, rows) = (vec![0; outcomes.len()], vec![Vec::new(); outcomes.len()]);
        let (callers, refilled, widths) = Default::default();
        let mut search = Self { table, priced, reads, rows, callers, refilled, widths };
        gate.visit(&mut |part| match part {
            Gate::Item(item, _) => search.reads[*item] += 1,
            Gate::Read(item) => search.reads[*item] += 2,
            Gate::Of(..) | Gate::Other(_) => {}
        });
        let items: FxHashMap<usize, usize> = outcomes.iter().copied().zip(0..).collect();
        for (at, row) in Links::new(table).rows() {
            let item = row.outcome.and_then(|outcome| items.get(&outcome));
            item.into_iter().for_each(|&item| search.rows[item].push(at));
            row.then.into_iter().for_each(|then| search.callers.entry(then).or_default().push(at));
            search.refilled.extend(row.refills());
        }
        search
    }

    fn row(&self, (table, row): At) -> &'a Row {
        &self.table.checked().tables[table].rows[row]
    }

    /// The one table that gives an item that is read once, if it gives one at a time and no more.
    fn home(&self, item: usize) -> Option<usize> {
        let (rows, &(table, _)) = (&self.rows[item], self.rows[item].first()?);
        let is_plain = |&at: &At| {
            at.0 == table
                && self.row(at).then.is_none()
                && self.row(at).count.plain() == Some(&Ratio::ONE)
        };
        (self.reads[item] == 1 && rows.iter().all(is_plain)).then_some(table)
    }

    fn bag_of(&self, item: usize) -> Option<usize> {
        self.home(item).filter(|bag| {
            self.table.checked().tables[*bag].mode.has_cards()
                && !self.refilled.contains(bag)
                && !self.table.scenario.0.values.fixes.contains_key(bag)
        })
    }

    fn survival(
        &self,
        bag: usize,
        need: usize,
        items: &[(usize, u64)],
        budget: &Budget,
    ) -> Result<Option<Survival>> {
        let (frame, start) = (&self.table.checked().tables[bag].frame, self.table.start());
        let fresh = vec![0; frame.slots().len()];
        let [(all, whole), (left, now)] = [&fresh, &start[frame.slots()]].map(|values| {
            let (cards, rows) = frame.cards_left(values);
            (cards, rows.collect::<Vec<_>>())
        });
        let cards = |&(item, copies): &(usize, u64)| {
            let [all, left] =
                [&whole, &now].map(|it| self.rows[item].iter().map(|at| it[at.1]).sum());
            Cards { all, left, copies }
        };
        let cards: Vec<_> = items.iter().map(cards).collect();
        let is_own = |(item, rows): (usize, &Vec<At>)| {
            !rows.iter().any(|at| at.0 == bag) || items.iter().any(|own| own.0 == item)
        };
        let hands: f64 = cards.iter().map(|it| it.all as f64 + 1.0).product();
        if items.len() < 2 || hands <= FEW_HANDS || !self.rows.iter().enumerate().all(is_own) {
            return Ok(None);
        }
        Survival::new(need, &cards, [all, left], budget)
    }

    fn likeness(&mut self, item: usize) -> Option<Likeness> {
        let (&[at], table) = (&self.rows[item][..], self.home(item)?) else { return None };
        let (rules, values) = (self.table.checked(), &self.table.scenario.0.values);
        let (own, row) = (&rules.tables[table], self.row(at));
        let widths = self.widths.entry(table).or_insert_with(|| {
            let fresh = vec![0; own.frame.slots().len()];
            let pick = (!own.has_pity()).then(|| values.pick(rules, table, &fresh));
            Some(pick?.ok()?.widths)
        });
        let width = widths.as_ref().and_then(|widths| widths[at.1].exact().cloned());
        let is_weighted = own.mode == Mode::Weights && !values.fixes.contains_key(&table);
        let is_fresh = || self.table.start()[own.frame.refilled()].iter().all(|&taken| taken == 0);
        let draw = match own.no_repeats {
            _ if own.mode.has_cards() || own.mode.draws_for_each_row() => return None,
            _ if own.frame.reset_by(at.1).is_some() || row.family.is_some() => return None,
            None if width.is_some() || is_weighted => Draw::Any,
            _ if !is_weighted || width.is_none() || self.refilled.contains(&table) => return None,
            Some(NoRepeats::Roll) => Draw::NewInRoll,
            Some(NoRepeats::Cycle) if is_fresh() => Draw::InTurn,
            None | Some(NoRepeats::Cycle) => return None,
        };
        let picking = [&row.share, &row.when].into_iter().filter(|_| width.is_none());
        let mut formulas: Vec<_> = picking.map(|it| it.as_ref().map(Expr::to_string)).collect();
        formulas.extend(row.amounts().iter().zip(self.priced).map(|(it, is_read)| {
            it.filter(|_| is_read || !row.steps.is_empty()).map(Expr::to_string)
        }));
        formulas.extend(row.steps.iter().map(|step| match step {
            Step::Assign(step) => Some(step.text().to_owned()),
            Step::Refill(table) => Some(table.to_string()),
        }));
        Some(Likeness { table, draw, width, formulas })
    }
}
