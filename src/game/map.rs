//! Every position of a board or of a heap game.

use dashu_int::UBig;

use super::heap::{Heap, HeapSolver};
use super::limits::Valuation;
use super::meter::{Meter, Stop};
use super::misere::MisereSums;
use super::outcome::GameOutcome;
use super::piece::Rectangle;
use super::position::{Part, Position};
use super::rules::{Game, Rules};
use super::solver::Solver;
use crate::budget::Budget;
use crate::error::{Error, Result, brief};

/// The positions of a game near the goal, which are worked out as they are visited.
///
/// ```
/// use oddsmith::{Budget, GameOutcome, Solver};
///
/// let mut map = Solver::new().map(&"queen".parse()?, 6, 6, &Budget::default())?;
/// let mut lost = Vec::new();
/// map.for_each(Some(GameOutcome::Lose), |cell| {
///     lost.push((cell.x(), cell.y()));
///     Ok::<(), oddsmith::Error>(())
/// })?;
/// assert_eq!(lost, [(0, 0), (1, 2), (2, 1), (3, 5), (5, 3)]);
/// assert_eq!(map.tally()?.count(GameOutcome::Win), 31);
/// # Ok::<(), oddsmith::Error>(())
/// ```
pub struct GameMap {
    size: [u64; 2],
    valuation: Valuation,
    budget: Budget,
    positions: Positions,
}

enum Positions {
    Piece(Rectangle),
    Heap {
        heap: Heap,
        misere: bool,
        solver: HeapSolver,
    },
    /// In order, with their Grundy values if those were asked for.
    Listed(Vec<GameOutcome>, Vec<u32>),
}

/// One position of a [`GameMap`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct MapCell {
    pub(super) at: [u64; 2],
    pub(super) outcome: GameOutcome,
    pub(super) grundy: Option<u64>,
}

impl MapCell {
    pub(super) fn with_grundy(at: [u64; 2], grundy: u64) -> Self {
        Self { at, outcome: GameOutcome::lose_if(grundy == 0), grundy: Some(grundy) }
    }

    /// A piece's X, or the heap's size.
    pub fn x(&self) -> u64 {
        self.at[0]
    }

    /// A piece's Y. For a heap it is 0.
    pub fn y(&self) -> u64 {
        self.at[1]
    }

    /// The outcome for the player to move.
    pub fn outcome(&self) -> GameOutcome {
        self.outcome
    }

    /// The Grundy value, if [`Solver::grundy`] asked for it.
    pub fn grundy(&self) -> Option<u64> {
        self.grundy
    }
}

/// How many positions of a [`GameMap`] have each outcome.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct MapTally {
    win: u64,
    lose: u64,
    draw: u64,
}

impl MapTally {
    /// The positions with this outcome for the player to move.
    pub fn count(&self, outcome: GameOutcome) -> u64 {
        match outcome {
            GameOutcome::Win => self.win,
            GameOutcome::Lose => self.lose,
            GameOutcome::Draw => self.draw,
        }
    }
}

impl Solver {
    /// Maps the squares with X below `width` and Y below `height`, or the heaps below `width`.
    /// That crops the game and adds no edge. Squares off the solver's board are left out, and a
    /// heap game has no use for `height`.
    ///
    /// # Errors
    ///
    /// The map is empty, the rules give the game no such map, or the search would pass the budget.
    pub fn map(&self, game: &Game, width: u64, height: u64, budget: &Budget) -> Result<GameMap> {
        let convention = self.convention;
        let size = match convention.board {
            _ if !game.is_piece() => [width, 1],
            Some(board) => [width.min(board[0]), height.min(board[1])],
            None => [width, height],
        };
        if size.contains(&0) {
            return Err(Error::invalid("the map is empty").cure("give it a size of at least 1"));
        }
        let valuation = if self.needs_grundy {
            convention.check_normal_play()?;
            game.check_no_draws(convention, "Grundy values need")?;
            Valuation::GrundyValues
        } else {
            Valuation::Outcomes
        };
        let positions = match game.rules() {
            Rules::Piece(piece) => {
                Positions::Piece(Rectangle::new(piece, convention, size, valuation, budget)?)
            }
            Rules::Written(_) => {
                let cause = format!("`{}` is from a file, and has no board or heaps", brief(game));
                return Err(Error::invalid(cause)
                    .cure("solve each position with one solver, or ask a `MapQuestion`"));
            }
            Rules::Heap(heap) if convention.misere && heap.may_split() => {
                let (mut sums, mut meter) = (MisereSums::new(convention), Meter::new(budget));
                let outcome = |size: u64| {
                    let parts = vec![Part { game: game.clone(), at: vec![size.into()] }];
                    Ok(sums.outcome(&Position { parts }, &mut meter).map_err(Stop::error)?.0)
                };
                // The largest heap comes first, since it is the one that may be refused.
                let mut outcomes = (0..width).rev().map(outcome).collect::<Result<Vec<_>>>()?;
                outcomes.reverse();
                return Ok(GameMap::listed(1, outcomes, Vec::new(), budget));
            }
            Rules::Heap(heap) => {
                let misere = convention.misere;
                valuation.check_cells(&width.into(), budget)?;
                let mut solver = HeapSolver::default();
                solver.values(heap, valuation, misere, &(width - 1).into(), budget)?;
                Positions::Heap { heap: heap.clone(), misere, solver }
            }
        };
        Ok(GameMap { size, valuation, budget: budget.clone(), positions })
    }
}

impl GameMap {
    /// A map whose positions have been worked out, with `height` of them for each X.
    pub(super) fn listed(
        height: u64,
        outcomes: Vec<GameOutcome>,
        values: Vec<u32>,
        budget: &Budget,
    ) -> Self {
        Self {
            size: [outcomes.len() as u64 / height, height],
            valuation: if values.is_empty() {
                Valuation::Outcomes
            } else {
                Valuation::GrundyValues
            },
            budget: budget.clone(),
            positions: Positions::Listed(outcomes, values),
        }
    }

    /// The number of X coordinates, or of heaps.
    pub fn width(&self) -> u64 {
        self.size[0]
    }

    /// The number of Y coordinates. For a heap game it is 1.
    pub fn height(&self) -> u64 {
        self.size[1]
    }

    /// Counts the outcomes, in memory that grows only with a board's side.
    pub fn tally(&mut self) -> Result<MapTally> {
        let [width, height] = self.size;
        let (lose, draw) = match &mut self.positions {
            Positions::Piece(rectangle) => rectangle.count_lost_and_drawn(&self.budget)?,
            Positions::Heap { heap, misere, solver } => {
                let last = UBig::from(width - 1);
                let values = solver.values(heap, self.valuation, *misere, &last, &self.budget)?;
                (values.count_zeros(width), 0)
            }
            Positions::Listed(outcomes, _) => {
                let count = |wanted| outcomes.iter().filter(|&&it| it == wanted).count() as u64;
                (count(GameOutcome::Lose), count(GameOutcome::Draw))
            }
        };
        Ok(MapTally { win: width * height - lose - draw, lose, draw })
    }

    /// Visits the cells in order of X and then of Y: all of them, or `only` those with one
    /// outcome. The first error from `visit` ends it.
    pub fn for_each<E: From<Error>>(
        &mut self,
        only: Option<GameOutcome>,
        mut visit: impl FnMut(MapCell) -> Result<(), E>,
    ) -> Result<(), E> {
        let mut visit = |cell: MapCell| {
            if only.is_none_or(|only| only == cell.outcome) { visit(cell) } else { Ok(()) }
        };
        match (&mut self.positions, self.valuation) {
            (Positions::Piece(rectangle), Valuation::Outcomes) => {
                rectangle.outcomes(only, &self.budget, visit)
            }
            (Positions::Piece(rectangle), Valuation::GrundyValues) => {
                rectangle.values(&self.budget, visit)
            }
            (Positions::Listed(outcomes, values), _) => {
                (0..).zip(&*outcomes).try_for_each(|(number, &outcome)| {
                    let grundy = values.get(number as usize).map(|&value| value.into());
                    visit(MapCell {
                        at: [number / self.size[1], number % self.size[1]],
                        outcome,
                        grundy,
                    })
                })
            }
            (Positions::Heap { heap, misere, solver }, valuation) => {
                let width = self.size[0];
                let values =
                    solver.values(heap, valuation, *misere, &(width - 1).into(), &self.budget)?;
                for size in 0..width {
                    if size % (1 << 16) == 0 {
                        self.budget.report("listing heaps", size, Some(width))?;
                    }
                    let cell = MapCell::with_grundy([size, 0], values.of_small(size));
                    let grundy = cell.grundy.filter(|_| valuation == Valuation::GrundyValues);
                    visit(MapCell { grundy, ..cell })?;
                }
                Ok(())
            }
        }
    }
}

impl std::fmt::Debug for GameMap {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("GameMap").field("size", &self.size).finish_non_exhaustive()
    }
}
