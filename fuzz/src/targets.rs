//! How each target takes its input apart. Where an input has several parts, NUL bytes part them.

use std::io::{self, Cursor, Write};
use std::sync::{Arc, LazyLock};

use oddsmith::{
    Dist, DistOptions, Draft, GameOutcome, Loader, Player, Ratio, Result, RowDraft, Rules,
    SheetOptions, Solver, Stream, Table, TableDraft,
};
use oddsmith_ask::{Answer, Host, Language, Subject};

use crate::properties::{
    agree, budget, checked, patience, reloaded, rolls_alike, shown, tables_hold,
};

/// The first parts of an input. Those that it lacks are empty.
fn texts<const N: usize>(input: &[u8]) -> [String; N] {
    let mut parts = input.splitn(N, |&byte| byte == 0);
    [(); N].map(|()| String::from_utf8_lossy(parts.next().unwrap_or_default()).into_owned())
}

/// A formula. Its rolls, its distribution and its mean come from different code, and must agree.
pub fn dice(input: &[u8]) -> Result<()> {
    let [formula] = texts(input);
    let row = RowDraft::new().outcome("a").weight(1).value(&formula);
    let rules = Draft::new().stat("n", 3).table(TableDraft::new("t").row(row)).check()?;
    let table = rules.scenario().build()?.main_table()?;
    let dist =
        Dist::of_dice(&formula, &[("n", Ratio::from(3))], &DistOptions::default(), &budget())?;
    if let Some((mean, odds)) = dist.mean().zip(shown(table.odds(&budget()))) {
        agree(mean, odds.value());
    }
    let mut player = Player::new(Stream::new(1));
    for _ in 0..8 {
        let total = table.roll(&mut player)?.value();
        assert!(dist.min().and_then(|it| it.exact()).is_none_or(|min| *min <= total));
        assert!(dist.max().and_then(|it| it.exact()).is_none_or(|max| *max >= total));
        if dist.is_complete() && dist.range_width().is_none() {
            assert!(
                dist.points().iter().any(|point| *point.total() == total),
                "{total} is unlisted"
            );
        }
    }
    Ok(())
}

/// A TOML file of tables, a plan or a duel; a goal; and a total.
pub fn steps(input: &[u8]) -> Result<()> {
    let [toml, goal, total] = texts(input);
    let document = Loader::new().load_bytes("rules.toml", toml.as_bytes())?;
    shown(tables_hold(&document));
    shown(checked(&document));
    if let Ok(plan) = document.plan() {
        agree(plan.solve(&budget())?.score(), plan.clone().exact().solve(&budget())?.score());
        plan.dist(&total, &DistOptions::default(), &budget())?;
    }
    if let Ok(duel) = document.duel() {
        agree(duel.solve(&budget())?.score(), duel.clone().exact().solve(&budget())?.score());
    }
    let table = document.rules().scenario().build()?.main_table()?;
    let wait = table.wait(&goal, Some(3), &budget())?;
    let dist = table.dist(&total, &DistOptions::default().until(&goal), &budget())?;
    agree(wait.ever(), dist.ever());
    Ok(())
}

/// A TOML file of a game, and a position in it.
pub fn games(input: &[u8]) -> Result<()> {
    let [toml, place] = texts(input);
    let document = Loader::new().load_bytes("game.toml", toml.as_bytes())?;
    reloaded(&document);
    let position = document.game()?.at(&place)?;
    shown(checked(&document));
    for misere in [false, true] {
        let solver = || Solver::new().misere(misere).max_moves(2);
        let solution = solver().solve(&position, &budget())?;
        let outcome = solution.outcome();
        if let Some(grundy) = solution.grundy().filter(|_| !misere) {
            assert_eq!(grundy.is_zero(), outcome == GameOutcome::Lose);
        }
        if outcome == GameOutcome::Win && solution.score().is_none() {
            for next in solution.moves() {
                assert_eq!(solver().solve(next, &budget())?.outcome(), GameOutcome::Lose);
            }
        }
    }
    Ok(())
}

/// A byte that chooses the options, and a sheet as text: any shape, or a loot template.
pub fn sheets(input: &[u8]) -> Result<()> {
    let Some((choice, sheet)) = input.split_first() else { return Ok(()) };
    let plain = SheetOptions::new();
    let options = match choice % 16 {
        1 => plain.layout("wide"),
        2 => plain.layout("packed"),
        3 => plain.layout("matrix"),
        4 => plain.layout("matrix-by-column"),
        5 => plain.layout("lists"),
        6 => plain.layout("item:count:weight"),
        7 => plain.layout("type:item:weight"),
        8 => plain.column("table", "A+B"),
        9 => plain.mode("independent").out_of("100"),
        10 => plain.header_row(0).layout("packed").column("table", "A").column("outcome", "B"),
        11 => plain.header_row(2).first_row(4),
        _ => plain,
    };
    let loader = Loader::new().sheet_options(options);
    let loader = if choice % 16 == 12 { loader.for_table("10") } else { loader };
    let document = loader.load_bytes("drops.csv", sheet)?;
    shown(tables_hold(&document));
    checked(&document)
}

/// The name and the contents of each file in an XLSX or ODS archive. They are zipped here, since a
/// change to zipped bytes only fails their checksum.
pub fn workbooks(input: &[u8]) -> Result<()> {
    let zipped = || -> io::Result<Vec<u8>> {
        let mut archive = zip::ZipWriter::new(Cursor::new(Vec::new()));
        let stored = zip::write::SimpleFileOptions::default()
            .compression_method(zip::CompressionMethod::Stored);
        let mut parts = input.split(|&byte| byte == 0);
        while let Some((name, contents)) = parts.next().zip(parts.next()) {
            archive.start_file(String::from_utf8_lossy(name), stored)?;
            archive.write_all(contents)?;
        }
        Ok(archive.finish()?.into_inner())
    };
    let Ok(workbook) = zipped() else { return Ok(()) };
    reloaded(&Loader::new().load_bytes("drops.xlsx", &workbook)?);
    Ok(())
}

/// One of Minecraft's loot tables, and what every tag, predicate, modifier and other table holds.
pub fn loot(input: &[u8]) -> Result<()> {
    let [table, named @ ..] = texts::<5>(input);
    let files = |path: &str| {
        let mut files =
            ["/tags/", "/predicate", "/item_modifier", "/loot_table"].iter().zip(&named);
        let file = files.find(|(folder, json)| path.contains(*folder) && !json.is_empty());
        file.map(|(_, json)| json.clone().into_bytes()).ok_or(io::ErrorKind::NotFound.into())
    };
    let document = Loader::new().files(files).load_bytes("chest.json", table.as_bytes())?;
    shown(tables_hold(&document));
    let rules = document.rules();
    let world = rules.stats().fold(rules.scenario(), |world, stat| world.set(stat, 2));
    let table = world.build()?.main_table()?;
    rolls_alike(&table, &table, Player::new(Stream::new(2)));
    Ok(())
}

/// A question's name, the example that it is about or nothing, and its options as the JavaScript and
/// Python packages hand them over.
pub fn options(input: &[u8]) -> Result<()> {
    let [question, example, options] = texts(input);
    let goes_on = patience();
    let host = Host {
        language: Language::Python,
        goes_on: Arc::new(move |_| goes_on()),
        files: Some(Arc::new(|_| Err(io::ErrorKind::NotFound.into()))),
    };
    let answered = || {
        let subject = match example.as_str() {
            "" => Subject::Nothing,
            name => Subject::Rules(oddsmith_ask::Rules::load(
                &format!("example:{name}"),
                None,
                "{}",
                &host,
            )?),
        };
        let mut answer = Answer::new(subject, &question, &options, host.clone())?;
        // These are worked out as they are written, for as long as the options ask.
        if matches!(question.as_str(), "roll" | "map") {
            return Ok(());
        }
        ["json", "text", "csv", "sketch"]
            .iter()
            .try_for_each(|form| answer.text(form, "{}").map(drop))
    };
    if let Err(fault) = answered() {
        assert!(!oddsmith_ask::Fault::json(&fault, host.language).contains('\x1b'));
    }
    Ok(())
}

/// A byte that chooses a table of the fixtures, and a save.
pub fn saves(input: &[u8]) -> Result<()> {
    static TABLES: LazyLock<Vec<Table>> = LazyLock::new(|| {
        let files = [
            include_str!("../../tests/format1/state.toml"),
            include_str!("../../tests/format1/state-patched.toml"),
            include_str!("../../tests/format1/names.toml"),
            include_str!("../../tests/format1/patched.toml"),
        ];
        let tables = |toml| {
            let rules = Rules::from_toml(toml).expect("a fixture");
            let scenario = rules.scenario().build().expect("a fixture");
            rules.tables().map(|name| scenario.table(name).expect("its table")).collect::<Vec<_>>()
        };
        files.into_iter().flat_map(tables).collect()
    });
    let Some((&choice, save)) = input.split_first() else { return Ok(()) };
    let table = &TABLES[usize::from(choice) % TABLES.len()];
    let (player, _) = Player::restore(table.scenario().rules(), &String::from_utf8_lossy(save))?;
    rolls_alike(table, table, player);
    Ok(())
}
