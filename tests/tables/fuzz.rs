//! Mutated files, formulas, numbers and saves give an answer or an error, and never a panic.

use oddsmith::{Budget, Draft, Loader, Player, Ratio, RowDraft, Stream, TableDraft};

use crate::common::{Random, cases};

const PIECES: &str = "0¦1¦-1¦9¦1e30¦1e-30¦0.5¦%¦/¦*¦-¦^¦(¦)¦,¦\"¦'¦.¦=¦\n¦{¦}¦[¦]¦rest¦2d6\
    ¦0d1¦uniform(0, 3)¦since(a)¦x¦ and ¦not ¦剑¦\u{1b}¦mod(¦pow(2, 0.5, ¦prd(¦chance_of(\
    ¦18446744073709551616¦ < ";

fn mutants<'a>(samples: &'a [&str], usual: u64) -> impl Iterator<Item = Vec<u8>> + 'a {
    let mut random = Random(usual);
    (0..cases(usual)).map(move |_| {
        let mut bytes = random.choose(samples).as_bytes().to_vec();
        (0..=random.below(2)).for_each(|_| random.damage(&mut bytes, PIECES));
        bytes
    })
}

/// Counts the inputs that are accepted, and shows the errors of the others.
fn accepted(
    inputs: impl Iterator<Item = Vec<u8>>,
    read: impl Fn(&[u8]) -> oddsmith::Result<()>,
) -> usize {
    let survives = |input: &Vec<u8>| {
        let result = std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| {
            read(input).map_err(|error| error.to_string())
        }));
        let result = result.unwrap_or_else(|_| panic!("{}", String::from_utf8_lossy(input)));
        result.map_err(|message| assert!(!message.contains('\x1b'))).is_ok()
    };
    inputs.filter(survives).count()
}

fn exercise(rules: &oddsmith::Rules) -> oddsmith::Result<()> {
    let (table, budget) =
        (rules.scenario().build()?.main_table()?, Budget::default().max_states(300));
    let mut player = Player::new(Stream::new(1));
    (0..3).try_for_each(|_| table.roll(&mut player).map(drop))?;
    table.odds(&budget)?;
    table.kill(9, Some(2), &budget).map(drop)
}

#[test]
fn files() {
    let samples = [
        "stats = { x = '20%', y = 'x * 2' }\nbuffs.b = { add.x = 1, pin.t.a = 0.5 }\ntables.t.rows = [{ outcome = 'a', chance = 'y', damage = '2d6' }, { chance = 'rest', then = 'u', count = 2 }]\ntables.u = { mode = 'bag', rows = [{ outcome = 'b', weight = 2, damage = 1 }, { weight = 1 }] }",
        "[tables.t]\nout_of = 100\nmode = 'chain'\nrows = [{ outcome = 'a', chance = '20 * (since(a) + 1)', damage = 'uniform(1, 4)', count = '1d2', value = 3 }]",
    ];
    assert!(
        accepted(mutants(&samples, 4000), |bytes| exercise(
            Loader::new().load_bytes("a.toml", bytes)?.rules()
        )) > 50
    );
}

#[test]
fn formulas() {
    let samples = [
        "min(1, x * since(a)) / 3",
        "if(since(a) > 2, 2d4, 1) + x",
        "round(pow(x, 0.5, 2) ^ 2) - mod(7, x)",
        "clamp(chance_of(1d6 < x), 5%, prd(50%))",
    ];
    let read = |bytes: &[u8]| {
        let formula = String::from_utf8_lossy(bytes);
        let row = || RowDraft::new().outcome("a").chance("1/2").damage(1);
        let [chance, count, damage] =
            [row().chance(&formula), row().count(&formula), row().damage(&formula)].map(|row| {
                exercise(&Draft::new().stat("x", 3).table(TableDraft::new("t").row(row)).check()?)
            });
        chance.or(count).or(damage)
    };
    assert!(accepted(mutants(&samples, 3000), read) > 100);
}

#[test]
fn numbers() {
    let read = |bytes: &[u8]| {
        let text = String::from_utf8_lossy(bytes);
        let number: Ratio = text.parse()?;
        assert_eq!(number.to_string().parse::<Ratio>().unwrap(), number);
        if let Ok(float) = text.replace('_', "").parse::<f64>() {
            assert_eq!(number.to_f64(), float);
        }
        Ok(())
    };
    assert!(accepted(mutants(&["12.5%", "-1/128", "1_000e-4", "１２．５"], 20_000), read) > 1000);
}

#[test]
fn saves() {
    let table = crate::table(
        "tables.t = { mode = 'bag', rows = [{ outcome = 'a', weight = 2, count = 'min(since(a), 2)' }, { outcome = 'b', weight = 3 }] }",
    );
    let mut player = Player::new(Stream::new(1));
    table.tally(&mut player, 3, &Budget::default()).unwrap();
    let read = |bytes: &[u8]| {
        let (mut player, _) =
            Player::restore(table.scenario().rules(), &String::from_utf8_lossy(bytes))?;
        table.after(&player)?.odds(&Budget::default())?;
        table.tally(&mut player, 6, &Budget::default()).map(drop)
    };
    assert!(accepted(mutants(&[&player.save().replace([' ', '\n'], "")], 10_000), read) > 100);
}
