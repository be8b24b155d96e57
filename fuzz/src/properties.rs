//! What must hold of everything that loads, whichever reader it came from.

use std::ops::ControlFlow;
use std::sync::atomic::{AtomicU32, Ordering};

use oddsmith::{Budget, Document, Loader, Player, Quantity, Result, Rolled, Stream, Table};

const ROLLS: usize = 6;

/// A watcher that lets work go on for some milliseconds. It counts, so that a fault can be repeated.
pub fn patience() -> impl Fn() -> bool + Send + Sync {
    let reports = AtomicU32::new(0);
    move || reports.fetch_add(1, Ordering::Relaxed) < 40
}

pub fn budget() -> Budget {
    let goes_on = patience();
    let limits = Budget::default().max_states(300).max_cells(20_000);
    limits.max_work(200_000).max_bytes(20_000_000).on_progress(move |_| {
        if goes_on() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
    })
}

/// An error can be written, and holds nothing that a terminal would act on.
pub fn shown<T>(result: Result<T>) -> Option<T> {
    result.map_err(|error| assert!(!error.to_string().contains('\x1b'), "{error:?}")).ok()
}

/// Two answers to one question are equal, or have bounds that meet.
#[track_caller]
pub fn agree(a: &Quantity, b: &Quantity) {
    let reaches = |a: &Quantity, b: &Quantity| a.high().is_none_or(|high| high >= b.low());
    match a.exact().zip(b.exact()) {
        Some((a, b)) => assert_eq!(a, b),
        None => assert!(reaches(a, b) && reaches(b, a), "{a:?} is not {b:?}"),
    }
}

/// An export loads, and exports as itself.
pub fn reloaded(document: &Document) -> Document {
    let toml = document.export();
    let copy = Loader::new().load_bytes("export.toml", toml.as_bytes());
    let copy = copy.unwrap_or_else(|error| panic!("the export does not load: {error}"));
    assert_eq!(copy.export(), toml);
    copy
}

/// A save restores. That fills in what a new player's lacks, and restoring it again changes nothing.
fn restored(table: &Table, player: &Player) -> Player {
    let restore = |save: &str| match Player::restore(table.scenario().rules(), save) {
        Ok((player, _)) => player,
        Err(error) => panic!("the save does not restore: {error}"),
    };
    let copy = restore(&player.save());
    assert_eq!(restore(&copy.save()).save(), copy.save());
    copy
}

/// A roll that fails leaves the player as they were.
fn rolled<'a>(table: &'a Table, player: &mut Player) -> Option<Rolled<'a>> {
    let before = player.clone();
    let rolled = shown(table.roll(player));
    if rolled.is_none() {
        assert_eq!(restored(table, player).save(), restored(table, &before).save());
    }
    rolled
}

/// A player goes on in `copy` after a save as they do in `table` without one, and as they do in a
/// `VaryingTable`, which has no automaton. They get only what the odds of their next roll allow.
pub fn rolls_alike(table: &Table, copy: &Table, mut player: Player) {
    let given = |rolled: &Rolled| {
        let hits = rolled.hits().map(|it| {
            (it.outcome().to_owned(), it.count(), it.damage().clone(), it.value().clone())
        });
        (hits.collect::<Vec<_>>(), rolled.damage(), rolled.value())
    };
    const NO_STATS: [&str; 0] = [];
    let mut varying = table.varying(NO_STATS).expect("no stat is named");
    for roll in 0..ROLLS {
        let is_analysed = roll == ROLLS / 2;
        let odds = is_analysed.then(|| table.after(&player)?.next_odds(&budget())).and_then(shown);
        let mut twin = restored(copy, &player);
        let mut slow = player.clone();
        let slowly = shown(varying.roll(&mut slow, NO_STATS));
        let [ours, theirs] = [rolled(table, &mut player), rolled(copy, &mut twin)];
        assert_eq!(ours.as_ref().map(given), slowly.as_ref().map(given));
        assert_eq!(player.save(), slow.save());
        assert_eq!(ours.as_ref().map(given), theirs.as_ref().map(given));
        assert_eq!(player.stream(), twin.stream());
        let Some(ours) = ours else { return };
        for (hit, odds) in ours.hits().filter_map(|hit| Some((hit, odds.as_ref()?))) {
            let chance = odds.outcome(hit.outcome()).map(|it| it.next());
            let is_possible = chance.is_some_and(|it| it.exact().is_none_or(|it| !it.is_zero()));
            assert!(is_possible, "`{}` was rolled, and its chance is 0", hit.outcome());
        }
    }
}

/// The first and the last table roll as those of the export do, and their odds are chances.
pub fn tables_hold(document: &Document) -> Result<()> {
    let copy = reloaded(document);
    let (scenario, exported) =
        (document.rules().scenario().build()?, copy.rules().scenario().build());
    let (exported, mut names) = (exported.expect("the same stats"), document.rules().tables());
    for name in [names.next(), names.last()].into_iter().flatten() {
        let table = scenario.table(name)?;
        let copy = exported.table(name).expect("the same tables");
        rolls_alike(&table, &copy, Player::new(Stream::new(1)));
        for outcome in shown(table.odds(&budget())).iter().flat_map(|odds| odds.outcomes()) {
            let chance = outcome.chance();
            assert!(chance.low() <= 1.0 && chance.high() >= Some(0.0), "a chance of {chance}");
        }
    }
    Ok(())
}

/// `check` ends, and its findings can be written.
pub fn checked(document: &Document) -> Result<()> {
    let check = document.check(&document.rules().scenario().build()?, &[], &budget())?;
    assert!(check.findings().iter().all(|finding| !finding.to_string().contains('\x1b')));
    Ok(())
}
