//! The answer to a duel: scores, the best opening, each action's worth and the whole policy.

use std::fmt;

use super::referee::Event;
use super::setup::Setup;
use super::space::{ALWAYS_TIES, Explored, Space, explore};
use super::worth::{ActionWorth, worth};
use crate::budget::Budget;
use crate::decision::{Chooser, ENDS, Moves, Solved};
use crate::error::Result;
use crate::markov::Edge;
use crate::number::{Estimate, Quantity, Ratio};

/// What is wanted of a solution, and what is already to be said of the question.
#[derive(Clone, Default)]
pub(super) struct Request {
    pub(super) exact: bool,
    pub(super) worth: bool,
    /// The variable of the curve.
    pub(super) along: Option<usize>,
    pub(super) starts: Option<Vec<i64>>,
    pub(super) notes: Vec<String>,
}

/// What best play makes of a [`Duel`](crate::Duel), for the first mover.
///
/// Only the score is unique. The other figures are those of the reported strategies, each of which
/// secures the score, or its nearer bound, against any reply. Bounds are at most 1e-9 apart.
pub struct DuelSolution {
    opening: Opening,
    results: [Quantity; 3],
    worth: Vec<ActionWorth>,
    curve: Option<(String, Vec<(i64, Opening)>)>,
    notes: Vec<String>,
    pub(super) space: Box<dyn Space>,
    pub(super) solved: Solved,
    pub(super) reached: u32,
}

/// The first mover's score at a start, and what each first action would make of it.
#[derive(Clone, Debug)]
pub struct Opening {
    score: Quantity,
    actions: Vec<ActionScore>,
}

/// The score after one first action, with best play from then on.
#[derive(Clone, Debug)]
pub struct ActionScore {
    action: String,
    score: Quantity,
    is_best: bool,
}

impl DuelSolution {
    pub(super) fn new(request: &Request, setup: Setup, budget: &Budget) -> Result<Self> {
        let mut explored = explore(&setup, request.along, budget)?;
        let solved = explored.solve(request.exact, budget)?;
        let Explored { mut space, start, reached, others, always_ties } = explored;
        let results = solved.results(&mut *space, &start, budget);
        let results = results.map_err(|error| space.blame(error))?.map(|result| result.chance());
        let opening = Opening::new(&mut *space, &solved, &start)?;
        let points = others
            .iter()
            .map(|(value, start)| Ok((*value, Opening::new(&mut *space, &solved, start)?)));
        let points = points.collect::<Result<Vec<_>>>()?;
        let curve = request.along.map(|variable| (setup.duel.name_for(0, variable), points));
        let worth = if request.worth {
            worth(&mut *space, &start, &solved, request.exact, budget)?
        } else {
            Vec::new()
        };
        let mut notes = request.notes.clone();
        notes.extend(always_ties.then(|| ALWAYS_TIES.join("; ")));
        if request.exact && opening.score.exact().is_none() {
            notes.push(
                "the fractions would grow too long, so the score has true bounds instead".into(),
            );
        }
        Ok(Self { opening, results, worth, curve, notes, space, solved, reached })
    }

    /// P(win) + P(draw) / 2.
    pub fn score(&self) -> &Quantity {
        &self.opening.score
    }

    /// The chance of a win.
    pub fn win(&self) -> &Quantity {
        &self.results[0]
    }

    /// The chance that both win at once, or that play never ends.
    pub fn draw(&self) -> &Quantity {
        &self.results[1]
    }

    /// The chance of a loss.
    pub fn lose(&self) -> &Quantity {
        &self.results[2]
    }

    /// How many states some play can reach before the fight ends.
    pub fn states(&self) -> u64 {
        (self.reached - ENDS).into()
    }

    /// The actions that are available at the start, in the side's order.
    pub fn actions(&self) -> &[ActionScore] {
        &self.opening.actions
    }

    /// Each side's each action. It is empty without [`with_worth`](crate::Duel::with_worth).
    pub fn worth(&self) -> &[ActionWorth] {
        &self.worth
    }

    /// With [`with_curve`](crate::Duel::with_curve), the variable's name, and the opening if the
    /// fight began with other values of it: up to about 60 of those that it takes, ascending.
    pub fn curve(&self) -> Option<(&str, &[(i64, Opening)])> {
        self.curve.as_ref().map(|(variable, points)| (variable.as_str(), points.as_slice()))
    }

    /// What a person should know about how the question was taken.
    pub fn notes(&self) -> &[String] {
        &self.notes
    }
}

impl fmt::Debug for DuelSolution {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("DuelSolution")
            .field("opening", &self.opening)
            .field("states", &self.states())
            .finish_non_exhaustive()
    }
}

impl Opening {
    /// If dice in `each_turn` give several first states, an action is taken in all that allow it.
    fn new(space: &mut dyn Space, solved: &Solved, start: &[Edge]) -> Result<Self> {
        let duel = space.referee().setup.duel.clone();
        let (mut state, mut moves, mut actions) = (Vec::new(), Moves::default(), Vec::new());
        for action in 0..duel.sides[0].actions.len() {
            let label = Event::Act(action).label();
            let (mut value, mut is_available, mut is_best) =
                (Estimate::exactly(Ratio::ZERO), false, true);
            for edge in start {
                let mut after = solved.value(edge.target);
                if edge.target >= ENDS {
                    space.unpack(edge.target, &mut state);
                    let (mut is_open, mut is_taken) =
                        (true, solved.policy[edge.target as usize] == label);
                    if duel.sides[0].is_scripted {
                        let script = space.referee().script(0, &state)?;
                        is_open = script.iter().any(|option| option.0 == action);
                        is_taken = script.len() == 1;
                    }
                    moves.edges.clear();
                    if is_open {
                        space.moves(edge.target, Some(label), &mut moves)?;
                    }
                    is_best &= is_taken && !moves.edges.is_empty();
                    is_available |= !moves.edges.is_empty();
                    if !is_taken && !moves.edges.is_empty() {
                        after = solved.mean(space, &moves.edges);
                    }
                }
                value = value.plus(&space.chances()[edge.chance as usize], &after);
            }
            if is_available {
                actions.push(ActionScore {
                    action: duel.action_name(0, action).into(),
                    score: Chooser::Max.score(&value).chance(),
                    is_best,
                });
            }
        }
        Ok(Self { score: Chooser::Max.score(&solved.mean(space, start)).chance(), actions })
    }

    /// P(win) + P(draw) / 2.
    pub fn score(&self) -> &Quantity {
        &self.score
    }

    /// The actions that are available, in the side's order.
    pub fn actions(&self) -> &[ActionScore] {
        &self.actions
    }
}

impl ActionScore {
    /// The action's name.
    pub fn action(&self) -> &str {
        &self.action
    }

    /// The first mover's score if it opens with this action.
    pub fn score(&self) -> &Quantity {
        &self.score
    }

    /// Whether the reported strategy opens with it. Of equal scores, a side that is ahead takes
    /// the action that can end the fight soonest, and any other tie goes to the first.
    pub fn is_best(&self) -> bool {
        self.is_best
    }
}
