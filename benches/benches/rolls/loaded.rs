//! Tables from files.

use std::hint::black_box;

use oddsmith::{Budget, Player, Ratio, RoundTable, Rules, Stream, Table};
use oddsmith_bench::{Run, heading, oddsmith, race, row, seconds, time};
use rand::distr::Distribution;
use rand::distr::weighted::WeightedIndex;

use crate::round_tables::{each, in_runs, roll_singly};
use crate::{ROLLS, ROUNDS, generator, times, weights};

pub fn example(name: &str) -> Table {
    let rules = Rules::load(format!("{}/../examples/{name}.toml", env!("CARGO_MANIFEST_DIR")));
    rules.unwrap().scenario().build().unwrap().main_table().unwrap()
}

fn of_weights(rows: usize) -> Table {
    let row = |(row, weight)| format!("{{ outcome = \"item{row}\", weight = {weight} }},\n");
    let rows: String = weights(rows).into_iter().enumerate().map(row).collect();
    from_toml(&format!("tables.loot.rows = [\n{rows}]"))
}

fn from_toml(text: &str) -> Table {
    Rules::from_toml(text).unwrap().scenario().build().unwrap().main_table().unwrap()
}

/// Star Force that starts again from its top, where no more rolls would count.
pub fn endless_ladder() -> Table {
    let ladder = include_str!("../../../examples/star_force.toml");
    from_toml(&ladder.replace("star += 1", "star = if(star == 21, 12, star + 1)"))
}

const TWO_COUNTERS: &str = r#"tables.banner.rows = [
  { outcome = "five", chance = "0.6% + 6% * max(0, since(five) - 72)" },
  { outcome = "four", chance = "5.1% + 51% * max(0, since(four) - 7)" },
  { outcome = "three", chance = "rest" },
]"#;

#[inline(never)]
fn sum_of_rolls(table: &Table, player: &mut Player) -> u64 {
    let mut roll = || table.roll(player).unwrap().index().map_or(0, |index| index as u64);
    black_box((0..ROLLS).map(|_| roll()).sum())
}

pub fn rolling() -> Vec<u64> {
    let columns = [
        "Table",
        "Draws a roll",
        "`RoundTable`",
        "`roll`",
        "times as long",
        "`roll_into`",
        "First roll",
    ];
    heading("Rolling a table from a file", &columns);
    let plain = [8, 1000, 100_000].map(|rows| (format!("{rows} weights"), of_weights(rows), rows));
    let examples = [
        ("warcraft", "formulas of stats"),
        ("genshin", "pity"),
        ("dota", "pity by `prd`"),
        ("tetris", "a bag"),
        ("attack", "damage dice"),
        ("runescape", "layers"),
        ("chest", "independent rows, dice and layers"),
    ];
    let examples = examples.map(|(name, kind)| (format!("`{name}`: {kind}"), example(name), 8));
    let twofold = ("Two pity counters".to_owned(), from_toml(TWO_COUNTERS), 8);
    let ladder = ("`star_force`: variables and lookups".to_owned(), endless_ladder(), 8);
    let affixes = ("`affixes`: three without repeats".to_owned(), example("affixes"), 8);
    plain
        .into_iter()
        .chain(examples)
        .chain([twofold, ladder, affixes])
        .map(|(name, table, rows)| roll(&name, &table, rows))
        .collect()
}

fn roll(name: &str, table: &Table, rows: usize) -> u64 {
    let round_table = RoundTable::new(weights(rows)).unwrap();
    let (mut player, mut indices, mut sum) = (Player::new(Stream::new(42)), [0; 4096], 0);
    let (first, _) = time(|| table.roll(&mut player).is_ok());
    let (mut other, mut stream) = (player.clone(), Stream::new(42));
    let [bare, single, batch] = in_runs([
        &mut || _ = roll_singly(&round_table, &mut stream),
        &mut || sum = sum_of_rolls(table, &mut other),
        &mut || {
            for _ in 0..ROLLS / indices.len() {
                table.roll_into(&mut player, black_box(&mut indices)).unwrap();
            }
        },
    ]);
    let draws = format!("{:.2}", player.stream().position() as f64 / (ROUNDS * ROLLS) as f64);
    row(&[
        &name,
        &draws,
        &each(bare),
        &each(single),
        &times(single / bare),
        &each(batch),
        &seconds(first),
    ]);
    sum
}

pub fn swinging() -> Vec<u64> {
    let columns = [
        "Table",
        "Stats",
        "Building and sampling a `WeightedIndex`",
        "`VaryingTable`",
        "times as long",
        "Building a `Scenario`",
    ];
    heading("Setting stats and rolling once", &columns);
    let percent: fn(u32) -> Ratio = |number| Ratio::percent(number);
    let armed = include_str!("../../../examples/attack.toml")
        .replace("uniform(40, 60)", "(power + uniform(0, 20))");
    let armed = from_toml(&armed.replace("[stats]", "[stats]\npower = 40"));
    vec![
        swing("`attack`", &example("attack"), 4, [("dodge", percent), ("crit", percent)]),
        swing(
            "`attack`, with damage by a stat",
            &armed,
            4,
            [("dodge", percent), ("crit", percent), ("power", Ratio::from)],
        ),
        swing("`fishing`", &example("fishing"), 3, [("luck", |number| (number / 8).into())]),
        swing(
            "`warcraft`",
            &example("warcraft"),
            7,
            [("skill", |number| (280 + number).into()), ("crit", percent)],
        ),
    ]
}

/// A stat, and how its value comes from a number below 40.
type Stat = (&'static str, fn(u32) -> Ratio);

fn swing<const STATS: usize>(name: &str, table: &Table, rows: usize, stats: [Stat; STATS]) -> u64 {
    const SWINGS: usize = 1 << 12;
    let numbers: Vec<u32> =
        weights(SWINGS + rows).into_iter().map(|weight| 1 + weight % 39).collect();
    let mut varying = table.varying(stats.map(|stat| stat.0)).unwrap();
    let swings = || numbers.windows(rows).take(SWINGS);
    let bases: Vec<[Ratio; STATS]> =
        swings().map(|numbers| std::array::from_fn(|stat| stats[stat].1(numbers[stat]))).collect();
    let (mut by_varying, mut by_scenario) = (0, 0);
    let [peer, ours] = race(
        ROUNDS,
        [
            &mut || {
                let mut generator = generator();
                swings().for_each(|weights| {
                    _ = black_box(WeightedIndex::new(weights).unwrap().sample(&mut generator))
                });
            },
            &mut || {
                let mut player = Player::new(Stream::new(42));
                let roll = |bases| varying.roll(&mut player, bases).unwrap().index();
                by_varying = bases.iter().filter_map(roll).sum::<usize>();
            },
        ],
    );
    const AT_ONCE: usize = 32;
    let (mut player, mut rebuilt) = (Player::new(Stream::new(42)), f64::INFINITY);
    let mut rebuild = |bases| {
        let set = stats.iter().zip(bases);
        let scenario = set.fold(table.scenario().to_builder(), |scenario, (stat, base)| {
            scenario.set(stat.0, base)
        });
        scenario.build().unwrap().main_table().unwrap().roll(&mut player).unwrap().index()
    };
    for bases in bases.chunks(AT_ONCE) {
        let (seconds, sum) = time(|| bases.iter().filter_map(&mut rebuild).sum::<usize>());
        (rebuilt, by_scenario) =
            (rebuilt.min(seconds * (SWINGS / AT_ONCE) as f64), by_scenario + sum);
    }
    assert_eq!(by_varying, by_scenario);
    let each = |total: f64| seconds(total / SWINGS as f64);
    row(&[&name, &STATS, &each(peer), &each(ours), &times(ours / peer), &each(rebuilt)]);
    by_varying as u64
}

/// Gives each of so many players ten pulls, in turn, and prints the seconds that a pull takes.
pub fn serve(players: u32) {
    let banner = example("genshin");
    let mut players: Vec<Player> =
        (0..players).map(|number| Player::new(Stream::new(42).with_number(number))).collect();
    let mut pull =
        || players.iter_mut().for_each(|player| _ = black_box(banner.roll(player).is_ok()));
    pull();
    let [least] = race(9, [&mut pull]);
    println!("{}", least / players.len() as f64);
}

pub fn serving() -> Vec<u64> {
    const PLAYERS: f64 = 1e6;
    heading(
        "A server",
        &["Players of `genshin`", "Peak memory", "A player", "A pull for each in turn"],
    );
    let many = Run::of(crate::again().args([crate::SERVE, &PLAYERS.to_string()]));
    let bytes = many.megabytes * 1e6 / PLAYERS;
    let pull = seconds(many.json().as_f64().unwrap());
    row(&[&PLAYERS, &format!("{:.0} MB", many.megabytes), &format!("{bytes:.0} bytes"), &pull]);
    Vec::new()
}

pub fn tallying() -> Vec<u64> {
    const TALLIED: u64 = 50_000_000;
    heading(
        "Counting 50 million rolls",
        &["Table", "The library on one core", "`roll --tally` on every core"],
    );
    let tally = |name: &str| {
        let (table, mut counts) = (example(name), vec![]);
        let [alone] = race(
            2,
            [&mut || {
                counts = table
                    .tally(&mut Player::new(Stream::new(42)), TALLIED, &Budget::default())
                    .unwrap()
            }],
        );
        let run = Run::best(2, || {
            let mut command = oddsmith();
            command.args(
                format!("roll example:{name} --times {TALLIED} --seed 42 --tally --format json")
                    .split(' '),
            );
            command
        });
        assert!(
            counts.iter().all(|&(outcome, count)| run.json()["counts"][outcome] == count as u64)
        );
        row(&[&format!("`{name}`"), &seconds(alone), &seconds(run.seconds)]);
        counts[0].1 as u64
    };
    ["warcraft", "attack", "genshin"].map(tally).into()
}
