//! What a roll without memory gives of some items, as cards that are drawn independently.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use crate::analysis::fold::counts;
use crate::number::{Arithmetic, Enclosure, Ratio};
use crate::table::{Row, Table, inputs};

/// The items that one card can be, each with its chance. It may be none of them.
pub(super) type Deck = BTreeMap<usize, Ratio>;

/// Shared tables are copied, so a file could make a pack of any size.
const MOST_PARTS: usize = 1_000_000;

#[derive(Clone)]
pub(super) enum Pack<C, N> {
    Card(C),
    /// Each part, so many times. Without any it gives nothing.
    All(Vec<(Self, u64)>),
    /// One of these by its chance, or else nothing.
    Mix(Vec<(N, Self)>),
}

type Draft = Pack<Deck, Ratio>;

impl Draft {
    fn all(parts: impl IntoIterator<Item = (Self, u64)>) -> Option<Self> {
        let mut all = Vec::new();
        for (part, times) in parts.into_iter().filter(|part| part.1 > 0) {
            let Self::All(inner) = part else {
                all.push((part, times));
                continue;
            };
            for (part, more) in inner {
                all.push((part, times.checked_mul(more)?));
            }
        }
        Some(if let [(_, 1)] = all[..] { all.remove(0).0 } else { Self::All(all) })
    }

    /// The ways that give one card at most become one deck.
    fn mix(ways: Vec<(Ratio, Self)>) -> Self {
        let (mut deck, mut others) = (Deck::new(), Vec::new());
        for (chance, way) in ways.into_iter().filter(|way| !way.0.is_zero() && !way.1.is_empty()) {
            match way {
                Self::Card(own) => {
                    own.iter()
                        .for_each(|(&item, it)| *deck.entry(item).or_default() += &chance * it);
                }
                _ => others.push((chance, way)),
            }
        }
        match (deck.is_empty(), &others[..]) {
            (true, []) => Self::All(Vec::new()),
            (false, []) => Self::Card(deck),
            (true, [(chance, _)]) if *chance == Ratio::ONE => others.remove(0).1,
            (true, _) => Self::Mix(others),
            (false, _) => {
                let total = Ratio::total(deck.values());
                deck.values_mut().for_each(|share| *share = &*share / &total);
                Self::Mix(others.into_iter().chain([(total, Self::Card(deck))]).collect())
            }
        }
    }

    fn is_empty(&self) -> bool {
        matches!(self, Self::All(parts) if parts.is_empty())
    }

    fn size(&self) -> usize {
        1 + match self {
            Self::Card(deck) => deck.len(),
            Self::All(parts) => parts.iter().map(|part| part.0.size()).sum(),
            Self::Mix(ways) => ways.iter().map(|way| way.1.size()).sum(),
        }
    }
}

impl<C, N> Pack<C, N> {
    pub(super) fn map<D, M>(
        &self,
        card: &mut impl FnMut(&C) -> D,
        chance: &impl Fn(&N) -> M,
    ) -> Pack<D, M> {
        match self {
            Self::Card(own) => Pack::Card(card(own)),
            Self::All(parts) => Pack::All(
                parts.iter().map(|(part, times)| (part.map(card, chance), *times)).collect(),
            ),
            Self::Mix(ways) => Pack::Mix(
                ways.iter().map(|(own, way)| (chance(own), way.map(card, chance))).collect(),
            ),
        }
    }

    pub(super) fn most_cards(&self) -> u64 {
        match self {
            Self::Card(_) => 1,
            Self::All(parts) => {
                let each =
                    parts.iter().map(|(part, times)| part.most_cards().saturating_mul(*times));
                each.fold(0, u64::saturating_add)
            }
            Self::Mix(ways) => ways.iter().map(|way| way.1.most_cards()).max().unwrap_or(0),
        }
    }
}

impl<N: Arithmetic> Pack<usize, N> {
    /// The chance that it has none of some items, given their chance in each deck.
    pub(super) fn avoids(&self, shares: &[N]) -> N {
        match self {
            Self::Card(deck) => N::one().minus(&shares[*deck]),
            Self::All(parts) => parts
                .iter()
                .fold(N::one(), |all, (part, times)| all.times(&part.avoids(shares).power(*times))),
            Self::Mix(ways) => ways.iter().fold(N::one(), |left, (chance, way)| {
                left.minus(&chance.times(&N::one().minus(&way.avoids(shares))))
            }),
        }
    }
}

impl Pack<usize, Ratio> {
    /// Adds to each deck's mean count of cards.
    fn count(&self, times: f64, cards: &mut [f64]) {
        match self {
            Self::Card(deck) => cards[*deck] += times,
            Self::All(parts) => parts.iter().for_each(|it| it.0.count(times * it.1 as f64, cards)),
            Self::Mix(ways) => ways.iter().for_each(|it| it.1.count(times * it.0.to_f64(), cards)),
        }
    }
}

/// A roll's pack, and its different decks.
pub(super) struct Packs {
    pub(super) pack: Pack<usize, Ratio>,
    pub(super) decks: Vec<Deck>,
    /// By item, the decks that have it.
    pub(super) homes: Vec<Vec<usize>>,
}

impl Packs {
    /// The items are `outcomes`. `None` if memory bears on them, or if a formula fails.
    pub(super) fn of(table: &Table, outcomes: &[usize], copies: &[u64]) -> Option<Self> {
        let (rules, values) = (table.checked(), &table.scenario.0.values);
        let items: FxHashMap<usize, usize> = outcomes.iter().copied().zip(0..).collect();
        let (mut known, mut size) = (FxHashMap::<usize, Draft>::default(), 0);
        for number in rules.reached(table.number) {
            let own = &rules.tables[number];
            let item = |row: &Row| items.get(&row.outcome?).copied();
            let then = |row: &Row| known.get(&row.then?);
            let matters = |row: &Row| item(row).is_some() || then(row).is_some();
            if !own.rows.iter().any(matters) {
                continue;
            }
            // What its rows do to the memory does not matter, as long as none of them reads it.
            let is_spent = own.mode.has_cards() || own.no_repeats.is_some();
            (!is_spent && !own.has_pity()).then_some(())?;
            let fresh = vec![0; own.frame.slots().len()];
            let mut of_row = |row: &Row| {
                (!row.count.reads_memory()).then_some(())?;
                let counts = counts(row, &inputs(&values.stats, &fresh)).ok()?;
                // More of an item than is asked for are worth no more.
                let most =
                    item(row).filter(|_| then(row).is_none()).map_or(u64::MAX, |it| copies[it]);
                let card = item(row).map(|item| Pack::Card([(item, Ratio::ONE)].into()));
                let once = Pack::all(card.into_iter().chain(then(row).cloned()).map(|it| (it, 1)))?;
                let mut ways = BTreeMap::<u64, Ratio>::new();
                for (count, chance) in counts.chances() {
                    *ways.entry(count.to_i64()?.unsigned_abs().min(most)).or_default() += chance;
                }
                size += once.size() * ways.len();
                (size <= MOST_PARTS).then_some(())?;
                let way = |(count, chance)| Some((chance, Pack::all([(once.clone(), count)])?));
                Some(Pack::mix(ways.into_iter().map(way).collect::<Option<_>>()?))
            };
            let (pick, mut parts) =
                (values.pick::<Enclosure>(rules, number, &fresh).ok()?, Vec::new());
            for part in pick.parts() {
                let rows = own.rows[part.rows].iter().zip(part.widths);
                let rows = rows.filter(|(row, width)| matters(row) && !width.is_zero());
                let ways = rows.map(|(row, width)| Some((width.exact()?.clone(), of_row(row)?)));
                parts.push((Pack::mix(ways.collect::<Option<_>>()?), 1));
            }
            let pack = Pack::all(parts)?;
            known.extend((!pack.is_empty()).then_some((number, pack)));
        }
        let (mut decks, mut numbers) = (Vec::new(), FxHashMap::<Deck, usize>::default());
        let mut homes = vec![Vec::new(); outcomes.len()];
        let mut numbered = |deck: &Deck| {
            *numbers.entry(deck.clone()).or_insert_with(|| {
                deck.keys().for_each(|&item| homes[item].push(decks.len()));
                decks.push(deck.clone());
                decks.len() - 1
            })
        };
        let root = known.remove(&table.number).unwrap_or(Pack::All(Vec::new()));
        Some(Self { pack: root.map(&mut numbered, &Ratio::clone), decks, homes })
    }

    /// About each item's mean count in a roll.
    pub(super) fn rates(&self) -> Vec<f64> {
        let (mut cards, mut rates) = (vec![0.0; self.decks.len()], vec![0.0; self.homes.len()]);
        self.pack.count(1.0, &mut cards);
        for (deck, cards) in self.decks.iter().zip(cards) {
            deck.iter().for_each(|(&item, chance)| rates[item] += cards * chance.to_f64());
        }
        rates
    }
}
