//! Which entries a roll of a pool chooses among.
//!
//! Before each roll the game tests every entry's conditions, and shares the roll among the weights
//! of those that pass. So a random condition changes the chances of the other entries too.

use std::collections::BTreeMap;
use std::ops::Range;

use super::Reader;
use super::conditions::Condition;
use super::term::Term;
use crate::error::{Error, Result};
use crate::formula::common_multiple;
use crate::number::Ratio;
use crate::place::Place;
use crate::table::{Mode, RowDraft, Written};

/// The most ways for a pool's random conditions to fall, or the most totals of weight they give.
const MOST_CASES: usize = 4096;

/// What a roll of a pool can take.
pub(super) struct Choice {
    pub(super) weight: Term,
    /// What it gives, without a chance or a weight.
    pub(super) row: RowDraft,
}

/// One way for an entry's random conditions to fall.
#[derive(Clone)]
pub(super) struct Case {
    chance: Term,
    /// The pool's choices that are on offer, each if the stats meet a condition.
    offered: Vec<(usize, Term)>,
    /// Whether the entry passes, as its parent sees it.
    passes: Term,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Composite {
    /// Children are tried until one passes.
    Alternatives,
    /// Children are tried until one fails.
    Sequence,
    Group,
}

impl Case {
    pub(super) fn offering(choices: Range<usize>) -> Self {
        let offered = choices.map(|choice| (choice, Term::TRUE)).collect();
        Self { chance: Term::TRUE, offered, passes: Term::TRUE }
    }

    /// The cases of an entry, once it has a condition.
    pub(super) fn under(mut cases: Vec<Self>, Condition { when, chance }: &Condition) -> Vec<Self> {
        for case in &mut cases {
            (case.chance, case.passes) = (chance.times(&case.chance), when.and(&case.passes));
            case.offered.iter_mut().for_each(|(_, own)| *own = when.and(own));
            case.offered.retain(|(_, when)| *when != Term::FALSE);
        }
        cases.push(Self { chance: Term::TRUE.minus(chance), offered: vec![], passes: Term::FALSE });
        cases.retain(|case| case.chance != Term::FALSE);
        cases
    }

    fn size(&self) -> usize {
        let offered = self.offered.iter().map(|(_, when)| Reader::STEP + when.size());
        self.chance.size() + self.passes.size() + offered.sum::<usize>()
    }
}

fn too_many_cases(place: &Place) -> Error {
    Error::limit(format!("these random conditions pass the limit of {MOST_CASES} ways to fall"))
        .cure("move some of the entries to a pool of their own, or give them weights instead")
        .at(place)
}

/// The cases of an entry with these children.
pub(super) fn combined(
    reader: &mut Reader<'_>,
    composite: Composite,
    children: Vec<Vec<Case>>,
    place: &Place,
) -> Result<Vec<Case>> {
    // The game puts an only child in the place of its group.
    let is_only = composite == Composite::Group && children.len() == 1;
    let composite = if is_only { Composite::Sequence } else { composite };
    // Until the end, `passes` says whether the next child is tried.
    let mut cases = vec![Case::offering(0..0)];
    for child in children {
        for before in std::mem::take(&mut cases) {
            if before.passes == Term::FALSE {
                cases.push(before);
                continue;
            }
            (1..child.len()).try_for_each(|_| reader.spend(before.size(), place))?;
            for (own, mut case) in child.iter().zip(std::iter::repeat_n(before, child.len())) {
                let is_tried = case.passes;
                reader.spend(own.size() + is_tried.size() * (1 + own.offered.len()), place)?;
                case.offered.extend(own.offered.iter().map(|(at, when)| (*at, is_tried.and(when))));
                case.chance = case.chance.times(&own.chance).checked(place)?;
                case.passes = match composite {
                    Composite::Alternatives => is_tried.and(&own.passes.not()),
                    Composite::Sequence => is_tried.and(&own.passes),
                    Composite::Group => is_tried,
                };
                cases.push(case);
            }
            if cases.len() > MOST_CASES {
                return Err(too_many_cases(place));
            }
        }
    }
    if composite == Composite::Alternatives {
        cases.iter_mut().for_each(|case| case.passes = case.passes.not());
    }
    Ok(cases)
}

/// The ways to reach each total of weight.
type Totals = BTreeMap<Ratio, Ratio>;

/// A case in which nothing depends on a stat: its ways, its total weight and its choices. Ways are
/// an entry's chances over one denominator, since sums of fractions would spend their time reducing.
type Constant = (Ratio, Ratio, Vec<usize>);

impl Reader<'_> {
    /// The mode and the rows of one roll of a pool, from the cases of each entry.
    pub(super) fn one_roll(
        &mut self,
        entries: Vec<Vec<Case>>,
        choices: &[Choice],
        owner: &str,
        place: &Place,
    ) -> Result<(Mode, Vec<RowDraft>)> {
        let written = |term: &Term| Some(Written::at(term.to_string(), place.clone()));
        let (sure, mut entries): (Vec<_>, Vec<_>) =
            entries.into_iter().partition(|cases| cases.len() == 1);
        let is_random = !entries.is_empty();
        entries.push(combined(self, Composite::Group, sure, place)?);
        if let Some((entries, all_ways)) = constant(&entries, choices).filter(|_| is_random) {
            let mut shares = vec![Ratio::ZERO; choices.len()];
            self.share(&entries, &[(Ratio::ZERO, Ratio::ONE)].into(), &mut shares, place)?;
            let rows = choices.iter().zip(shares).map(|(Choice { weight, row }, share)| RowDraft {
                chance: written(&weight.times(&(share / &all_ways).into())),
                ..row.clone()
            });
            return Ok((Mode::PushOff, rows.collect()));
        }
        let offer = |(choice, when): &(usize, Term)| RowDraft {
            when: written(when).filter(|_| *when != Term::TRUE).map(Box::new),
            ..choices[*choice].row.clone()
        };
        let weighed = |offered: &(usize, Term)| RowDraft {
            weight: written(&choices[offered.0].weight),
            ..offer(offered)
        };
        let mut rows = Vec::new();
        for mut case in combined(self, Composite::Group, entries, place)? {
            case.offered.sort_by_key(|(choice, _)| *choice);
            let row = match &case.offered[..] {
                all if !is_random => return Ok((Mode::Weights, all.iter().map(weighed).collect())),
                [] => continue,
                [only] if choices[only.0].weight.number().is_some() => offer(only),
                all => self.helper(
                    owner,
                    "case",
                    Mode::Weights,
                    all.iter().map(weighed).collect(),
                    place,
                )?,
            };
            rows.push(RowDraft { chance: written(&case.chance), ..row });
        }
        Ok((Mode::PushOff, rows))
    }

    /// Finds each choice's ways for a unit of its weight, where the entries besides these offer
    /// `others`. Each half is solved with the other half added to those, so no case is listed.
    fn share(
        &mut self,
        entries: &[Vec<Constant>],
        others: &Totals,
        shares: &mut [Ratio],
        place: &Place,
    ) -> Result<()> {
        if let [entry] = entries {
            for (ways, own, choices) in entry.iter().filter(|(_, own, _)| !own.is_zero()) {
                let mut share = Ratio::ZERO;
                for (total, reached) in others {
                    share += reached / (total + own);
                    self.spend(1 + share.bits() / 64, place)?;
                }
                choices.iter().for_each(|&choice| shares[choice] = &shares[choice] + &share * ways);
            }
            return Ok(());
        }
        let (left, right) = entries.split_at(entries.len() / 2);
        for (solved, added) in [(left, right), (right, left)] {
            let mut totals = others.clone();
            for entry in added {
                for (total, reached) in std::mem::take(&mut totals) {
                    self.spend(entry.len() * (10 + reached.bits() / 64), place)?;
                    for (ways, own, _) in entry {
                        let sum = totals.entry(&total + own).or_insert(Ratio::ZERO);
                        *sum = &*sum + &reached * ways;
                    }
                    if totals.len() > MOST_CASES {
                        return Err(too_many_cases(place));
                    }
                }
            }
            self.share(solved, &totals, shares, place)?;
        }
        Ok(())
    }
}

/// The cases of each entry, and the number of ways for all to fall, unless a stat is involved.
fn constant(entries: &[Vec<Case>], choices: &[Choice]) -> Option<(Vec<Vec<Constant>>, Ratio)> {
    let (mut constants, mut all_ways) = (Vec::new(), Ratio::ONE);
    for cases in entries {
        let common =
            |all, case: &Case| Some(common_multiple(&all, &case.chance.number()?.denominator()));
        let ways = cases.iter().try_fold(Ratio::ONE, common)?;
        let case = |case: &Case| {
            let weight =
                |(at, when): &(usize, Term)| when.number().and(choices[*at].weight.number());
            let total = case.offered.iter().map(weight).sum::<Option<Ratio>>()?;
            Some((
                case.chance.number()? * &ways,
                total,
                case.offered.iter().map(|(at, _)| *at).collect(),
            ))
        };
        constants.push(cases.iter().map(case).collect::<Option<_>>()?);
        all_ways *= ways;
    }
    Some((constants, all_ways))
}
