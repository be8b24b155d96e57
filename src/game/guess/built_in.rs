//! The built-in games' maps, and what the solver can prove of them.

use super::{Axis, Guesses, Tabulate, Theory, guess};
use crate::budget::Budget;
use crate::error::{Error, Result, brief};
use crate::game::convention::Convention;
use crate::game::heap::{Heap, Octal, Period, Sequence};
use crate::game::limits::Valuation;
use crate::game::outcome::GameOutcome;
use crate::game::piece::{Classic, Piece};
use crate::game::rules::{Game, Rules};
use crate::game::solver::Solver;
use crate::message::{message, setting};

/// The heaps among which a proof of a period is sought, where moves split and where they only take.
const PROOF_LIMITS: [u64; 2] = [1 << 14, 1 << 18];

impl Solver {
    /// Guesses the rules of the map that [`Solver::map`] gives, in the columns of its CSV.
    pub(crate) fn guess(mut self, game: &Game, size: [u64; 2], budget: &Budget) -> Result<Guesses> {
        let grundy = self.needs_grundy;
        let (names, theory): (&[&str], _) = match game.rules() {
            Rules::Piece(piece) => {
                if !piece.raises_a_coordinate() {
                    self.convention.board = None;
                }
                (&["x", "y"], of_piece(piece, self.convention, grundy))
            }
            Rules::Heap(heap) if self.convention.misere && heap.may_split() => {
                (&["heap"], Theory::default())
            }
            Rules::Written(_) => (&[], Theory::default()),
            Rules::Heap(heap) => (&["heap"], of_heap(heap, self.convention.misere, grundy, budget)),
        };
        // A single row is part of a board all the same, so it is widened too.
        let axis = |(name, width): (&&str, u64)| Axis {
            name: (*name).into(),
            first: 0,
            width: width.max(2),
        };
        let asked: Vec<Axis> = names.iter().zip(size).map(axis).collect();
        guess(&theory, &asked, grundy, &mut BuiltIn { solver: self, game, budget }, budget)
    }
}

struct BuiltIn<'a> {
    solver: Solver,
    game: &'a Game,
    budget: &'a Budget,
}

impl Tabulate for BuiltIn<'_> {
    fn tabulate(
        &mut self,
        axes: &[Axis],
        _: bool,
        cell: &mut dyn FnMut(GameOutcome, Option<u64>),
    ) -> Result<()> {
        let (width, height) = (axes[0].width, axes.get(1).map_or(1, |axis| axis.width));
        let mut map = self.solver.map(self.game, width, height, self.budget)?;
        if (map.width(), map.height()) != (width, height) {
            let cause = format!(
                "a rule for `{}` must be checked on {width}x{height} squares, which the board does not have",
                brief(self.game)
            );
            let cure =
                message!["give a smaller ", setting("size"), " or a larger ", setting("board")];
            return Err(Error::invalid(cause).cure(cure));
        }
        map.for_each(None, |found| {
            cell(found.outcome(), found.grundy());
            Ok(())
        })
    }
}

fn restating(statements: &[&str], why: &str) -> Vec<(String, String)> {
    statements.iter().map(|&statement| (statement.into(), why.into())).collect()
}

fn of_heap(heap: &Heap, misere: bool, grundy: bool, budget: &Budget) -> Theory {
    let theory = Theory::default();
    let repeating = |Period { start, length }| Theory {
        width: 8 * (start + length),
        period: Some(format!("the values have period {length} from heap {start}")),
        ..Theory::default()
    };
    let searched = |limit: u64| {
        let mut sequence = Sequence::new(heap, Valuation::GrundyValues, misere);
        sequence.seek_period(Some(limit), budget).ok().and(sequence.period()).map(repeating)
    };
    match heap {
        Heap::Nim => {
            let statement = if grundy {
                "heap"
            } else if misere {
                "heap == 1"
            } else {
                "heap == 0"
            };
            Theory {
                proofs: restating(&[statement], "a move can leave any smaller heap"),
                ..theory
            }
        }
        Heap::Lasker => {
            let statement = if grundy {
                "if(heap == 0, 0, if(mod(heap, 4) == 0, heap - 1, if(mod(heap, 4) == 3, heap + 1, heap)))"
            } else {
                "heap == 0"
            };
            let why = "the values are Nim's, except that 4k + 3 and 4k + 4 trade theirs";
            Theory { proofs: restating(&[statement], why), ..theory }
        }
        Heap::TakeRange(range) => {
            let law = range.formula(grundy, misere);
            let why = range.law() + if misere { ", and in misère play a 1 loses" } else { "" };
            Theory { proofs: restating(&[&law], &why), law: Some(law), ..theory }
        }
        Heap::TakePowers => repeating(Period { start: 0, length: 3 }),
        Heap::TakeSet(ranges) => searched(PROOF_LIMITS[1])
            .unwrap_or(Theory { width: 4 * ranges[ranges.len() - 1].end(), ..theory }),
        // Grundy's game has been searched far past this limit, and no period is known.
        Heap::Octal(octal) if *octal == Octal::grundys_game() => theory,
        Heap::Octal(_) => searched(PROOF_LIMITS[0]).unwrap_or(theory),
        Heap::TakeSquares | Heap::TakePrimes | Heap::TakeFibonacci => theory,
    }
}

fn of_piece(piece: &Piece, convention: Convention, grundy: bool) -> Theory {
    let proofs = piece.classic().map(|classic| {
        let why = match classic {
            Classic::King => "off the edges, each 2 x 2 block of squares repeats the one before it",
            Classic::Rook => "the rook is Nim with two heaps, which Bouton solved",
            Classic::Bishop => "the bishop is a Nim heap of the steps that are left",
            Classic::Knight => "1,2 answers 2,1, so the pattern repeats every 3,3",
            Classic::Queen => "the queen is Wythoff's game, and these are his pairs",
        };
        restating(closed_forms(classic, convention, grundy), why)
    });
    let width = 4 * piece.longest_step();
    Theory { width, proofs: proofs.unwrap_or_default(), ..Theory::default() }
}

/// The theorems that [`Classic`] solves by, for losses and then draws, as a fit spells them. They
/// are never proposed: they only show a fitted rule to be proved.
fn closed_forms(classic: Classic, convention: Convention, grundy: bool) -> &'static [&'static str] {
    match (classic, convention.misere, convention.stuck_loses) {
        (Classic::King, ..) if grundy => {
            &["if(mod(min(x, y), 2) == 0, mod(max(x, y), 2), if(mod(max(x, y), 2) == 0, 3, 2))"]
        }
        (Classic::King, false, _) => &["mod(x, 2) == 0 and mod(y, 2) == 0"],
        (Classic::King, true, _) => &[concat!(
            "if(min(x, y) == 0, mod(max(x, y), 2) == 1, ",
            "mod(min(x, y), 2) == 0 and mod(max(x, y), 2) == 0)"
        )],
        (Classic::Rook, ..) if grundy => &["xor(x, y)"],
        (Classic::Rook, false, _) => &["x == y"],
        (Classic::Rook, true, _) => &["if(max(x, y) <= 1, x != y, x == y)"],
        (Classic::Bishop, ..) if grundy => &["min(x, y)"],
        (Classic::Bishop, false, false) => &["x + y == 0", "x != y"],
        (Classic::Bishop, true, false) => &["x == 1 and y == 1", "x != y"],
        (Classic::Bishop, false, true) => &["min(x, y) == 0"],
        (Classic::Bishop, true, true) => &["min(x, y) == 1"],
        (Classic::Knight, ..) if grundy => &[concat!(
            "if(mod(min(x, y), 3) == 0, 0, if(mod(min(x, y), 3) == 1, ",
            "if(x == y, 0, 1), if(abs(x - y) <= 1, 1, 2)))"
        )],
        (Classic::Knight, false, false) => {
            &["x == y and mod(x, 3) == 0", "abs(x - y) > 1 or mod(x + y, 3) != 0"]
        }
        (Classic::Knight, true, false) => {
            &["mod(x + y, 6) == 3 and abs(x - y) < 2", "abs(x - y) > 2 or mod(x + y, 3) != 0"]
        }
        (Classic::Knight, false, true) => &["mod(min(x, y), 3) == 0 or x == y and mod(x, 3) == 1"],
        (Classic::Knight, true, true) => {
            &["x != y and mod(min(x, y), 3) == 1 or mod(min(x, y), 3) == 2 and abs(x - y) < 2"]
        }
        (Classic::Queen, ..) if grundy => &[],
        (Classic::Queen, false, _) => {
            &["min(x, y) == floor((abs(x - y) + isqrt(5 * (x - y)^2)) / 2)"]
        }
        (Classic::Queen, true, _) => &[concat!(
            "if(max(x, y) <= 2, mod(x + y, 3) == 1, ",
            "min(x, y) == floor((abs(x - y) + isqrt(5 * (x - y)^2)) / 2))"
        )],
    }
}
