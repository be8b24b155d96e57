//! The reported strategies, state by state.

use super::referee::Event;
use super::solution::DuelSolution;
use crate::decision::{Chooser, ENDS};
use crate::number::Quantity;

/// A state in which a side acts, and the action that its reported strategy takes there.
#[derive(Clone, Debug)]
pub struct Decision<'a> {
    solution: &'a DuelSolution,
    number: u32,
    side: usize,
    values: Vec<Option<i64>>,
}

impl DuelSolution {
    /// The names of all that makes up a state, as the side that acts calls it: `me.hp`, `foe.hp`,
    /// a shared `pot`, `me.cooldown.ACTION` (the turns that it must still sit out),
    /// `me.uses.ACTION` (the uses left), `me.since.TABLE.OUTCOME`, `me.drawn.TABLE.ROW` and
    /// `me.taken.TABLE.ROW`. A variable of the file's `[state]` is there unless it is a tally.
    pub fn variables(&self) -> Vec<String> {
        let duel = &self.space.referee().setup.duel;
        let choosers = || (0..2).filter(|&side| !duel.sides[side].is_scripted);
        let mut names: Vec<String> = Vec::new();
        for owner in [Some(0), Some(1), None] {
            for side in choosers() {
                let owned = duel.owned_by(owner.map(|owner| owner ^ side));
                let new: Vec<_> = owned
                    .map(|it| duel.name_for(side, it))
                    .filter(|name| !names.contains(name))
                    .collect();
                names.extend(new);
            }
        }
        names
    }

    /// Every state in which a side that is not scripted acts, nearest to the start first.
    pub fn policy(&self) -> impl Iterator<Item = Decision<'_>> {
        let (duel, names) = (&self.space.referee().setup.duel, self.variables());
        let columns = [0, 1].map(|side| {
            let own: Vec<_> =
                (0..duel.variables.len()).map(|variable| duel.name_for(side, variable)).collect();
            names.iter().map(|name| own.iter().position(|own| own == name)).collect::<Vec<_>>()
        });
        let mut state = Vec::new();
        (ENDS..self.reached).filter_map(move |number| {
            let number = self.space.nth(number);
            let side = self
                .space
                .unpack(number, &mut state)
                .filter(|&side| !duel.sides[side].is_scripted)?;
            let values =
                columns[side].iter().map(|column| column.map(|variable| state[variable])).collect();
            Some(Decision { solution: self, number: self.space.standing_for(number), side, values })
        })
    }
}

impl<'a> Decision<'a> {
    /// The name of the side that acts.
    pub fn side(&self) -> &'a str {
        &self.solution.space.referee().setup.duel.sides[self.side].name.text
    }

    /// The state after `each_turn`, in the order of [`DuelSolution::variables`]. Unlike sides have
    /// no value for some.
    pub fn values(&self) -> &[Option<i64>] {
        &self.values
    }

    /// The best action, unless none is available and the side passes.
    pub fn action(&self) -> Option<&'a str> {
        let action = Event::action(self.solution.solved.policy[self.number as usize])?;
        Some(self.solution.space.referee().setup.duel.action_name(self.side, action))
    }

    /// The score of the side that acts.
    pub fn score(&self) -> Quantity {
        Chooser::BOTH[self.side].score(&self.solution.solved.value(self.number)).chance()
    }
}
