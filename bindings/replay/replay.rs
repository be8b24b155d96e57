//! Does the steps on its command line through the Rust library, and prints what comes of them.
//! `replay.c` and `Replay.cs` do the same through the bindings; `README.md` lists the steps.

use std::error::Error;
use std::hint::black_box;
use std::time::Instant;
use std::{env, fs};

use oddsmith::{Budget, Player, Quantity, Ratio, Rolled, RoundTable, Rules, Stream, Table};

const BATCH: usize = 1000;
const WORKS: &str = "a timed roll works";

fn show(rolled: &Rolled<'_>) {
    let bits = |amount: &Ratio| amount.to_f64().to_bits();
    let (outcome, index) = (rolled.outcome().unwrap_or("-"), index(rolled));
    print!("{outcome} {index} {:x} {:x}", bits(&rolled.damage()), bits(&rolled.value()));
    for hit in rolled.hits() {
        let (damage, value) = (bits(hit.damage()), bits(hit.value()));
        print!(", {} {} {} {damage:x} {value:x}", hit.outcome(), hit.index(), hit.count());
    }
    println!();
}

fn show_quantity(quantity: Option<&Quantity>) {
    let Some(quantity) = quantity else { return println!("none") };
    let [value, low, high] =
        [quantity.value(), quantity.low(), quantity.high().unwrap_or(f64::INFINITY)]
            .map(f64::to_bits);
    let exact = quantity.exact().map_or("-".into(), Ratio::to_string);
    println!("{value:x} {low:x} {high:x} {exact}");
}

fn show_odds(table: &Table) -> oddsmith::Result<()> {
    let odds = table.odds(&Budget::default())?;
    for outcome in odds.outcomes() {
        println!("{}", outcome.outcome());
        [outcome.chance(), outcome.next(), outcome.expected()]
            .map(Some)
            .into_iter()
            .for_each(show_quantity);
        if let Some(wait) = outcome.wait() {
            show_quantity(wait.mean());
            for rolls in [wait.p50(), wait.p90(), wait.p99(), wait.max()] {
                show_quantity(rolls.cloned().map(Quantity::from).as_ref());
            }
        }
    }
    [odds.nothing(), odds.damage(), odds.value()].map(Some).into_iter().for_each(show_quantity);
    Ok(())
}

/// Prints the nanoseconds of a roll in the fastest round, and the sum of all that `batch` gave.
fn time(rounds: usize, mut batch: impl FnMut() -> u64) {
    const BATCHES: usize = 20;
    let (mut least, mut sum) = (f64::INFINITY, 0);
    for _ in 0..rounds {
        let started = Instant::now();
        sum += (0..BATCHES).map(|_| black_box(batch())).sum::<u64>();
        least = least.min(started.elapsed().as_secs_f64());
    }
    println!("{:.2} {sum}", least * 1e9 / (BATCHES * BATCH) as f64);
}

#[inline]
fn index(rolled: &Rolled<'_>) -> u32 {
    rolled.index().map_or(Table::NOTHING, |index| index as u32)
}

/// The sum of a batch of indices. Reading more of a roll would time the reading.
#[inline(never)]
fn sum(roll: impl FnMut(usize) -> u32) -> u64 {
    (0..BATCH).map(roll).map(u64::from).sum()
}

fn main() -> Result<(), Box<dyn Error>> {
    let mut words = env::args().skip(1);
    let rules = Rules::load(words.next().ok_or("usage: replay FILE STEP...")?)?;
    let mut builder = rules.scenario();
    let mut table = builder.clone().build()?.main_table()?;
    let mut varying = table.varying([""; 0])?;
    let mut player = Player::new(Stream::new(0));
    let round = RoundTable::new([20, 5, 30, 45])?.adjust(0, Ratio::percent(70))?;
    let mut indices = [0; BATCH];
    let bases: Vec<_> = (0..BATCH).map(|swing| [Ratio::percent(swing % 100)]).collect();
    while let Some(step) = words.next() {
        let mut word = || words.next().ok_or("a step lacks a word");
        match step.as_str() {
            "set" => builder = builder.set(&word()?, word()?),
            "buff" => builder = builder.buff(&word()?),
            "pin" => builder = builder.pin(&word()?, word()?),
            "adjust" => builder = builder.adjust(&word()?, word()?),
            "table" => table = builder.clone().build()?.table(&word()?)?,
            "vary" => varying = table.varying([word()?])?,
            "seed" => {
                player = Player::new(Stream::new(word()?.parse()?).with_number(word()?.parse()?))
            }
            "save" => fs::write(word()?, player.save())?,
            "restore" => {
                let unplaced;
                (player, unplaced) = Player::restore(&rules, &fs::read_to_string(word()?)?)?;
                unplaced.iter().for_each(|lost| println!("{lost}"));
            }
            "odds" => show_odds(&table.after(&player)?)?,
            "roll" => {
                for _ in 0..word()?.parse::<usize>()? {
                    show(&table.roll(&mut player)?);
                }
            }
            "swing" => {
                for bases in &bases {
                    show(&varying.roll(&mut player, bases)?);
                }
            }
            "batch" => {
                table.roll_into(&mut player, &mut indices)?;
                indices.iter().for_each(|index| println!("{index}"));
            }
            "round" => {
                println!("{}", round.roll(player.stream_mut()));
                round.roll_into(player.stream_mut(), &mut indices);
                indices.iter().for_each(|index| println!("{index}"));
            }
            "time-roll" => {
                time(word()?.parse()?, || sum(|_| index(&table.roll(&mut player).expect(WORKS))))
            }
            "time-swing" => {
                time(word()?.parse()?, || {
                    sum(|swing| index(&varying.roll(&mut player, &bases[swing]).expect(WORKS)))
                });
            }
            "time-batch" => time(word()?.parse()?, || {
                table.roll_into(&mut player, &mut indices).expect(WORKS);
                indices[BATCH - 1].into()
            }),
            "time-round" => {
                time(word()?.parse()?, || sum(|_| round.roll(player.stream_mut()) as u32))
            }
            "time-round-batch" => time(word()?.parse()?, || {
                round.roll_into(player.stream_mut(), &mut indices);
                indices[BATCH - 1].into()
            }),
            _ => return Err(format!("there is no step `{step}`").into()),
        }
    }
    Ok(())
}
