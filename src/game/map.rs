//! Every position of a board or of a heap game.

use dashu_int::UBig;

use super::heap::{Heap, HeapSolver};
use super::limits::Valuation;
use super::outcome::GameOutcome;
use super::piece::Rectangle;
use super::rules::{Game, Rules};
use super::solver::{Solver, misere_is_unsolved};
use crate::budget::Budget;
use crate::error::{Error, Result};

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
    Heap { heap: Heap, misere: bool, solver: HeapSolver },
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
            Rules::Heap(heap) => {
                let misere = convention.misere;
                if misere && matches!(heap, Heap::Octal(_) | Heap::Lasker) {
                    return Err(misere_is_unsolved(game));
                }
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
