//! A roll allocates nothing.

#![allow(unsafe_code, reason = "an allocator is unsafe to implement")]

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;

use oddsmith::{DynamicTable, Player, Ratio, RoundTable, Stream, Words};

use crate::loaded::{EXAMPLES, example, table};

thread_local! {
    static ALLOCATIONS: Cell<usize> = const { Cell::new(0) };
}

struct Counting;

// SAFETY: it passes each call on to the system's allocator.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        ALLOCATIONS.set(ALLOCATIONS.get() + 1);
        // SAFETY: the caller's promises are the same.
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        // SAFETY: the block came from the system's allocator.
        unsafe { System.dealloc(block, layout) }
    }
}

#[global_allocator]
static ALLOCATOR: Counting = Counting;

/// The allocations of all calls but the first.
fn allocations(mut roll: impl FnMut(i64)) -> usize {
    roll(0);
    let before = ALLOCATIONS.get();
    (1..5000).for_each(roll);
    ALLOCATIONS.get() - before
}

#[test]
fn the_allocator_counts() {
    assert_eq!(allocations(|number| drop(std::hint::black_box(Box::new(number)))), 4999);
}

#[test]
fn round_tables_allocate_nothing() {
    let (round, mut dynamic) =
        (RoundTable::new([1, 2]).unwrap(), DynamicTable::new([1, 2]).unwrap());
    let mut stream = Stream::new(1);
    let roll = |number| {
        round.roll_into(&mut stream, &mut [0; 100]);
        round.roll(&mut Words(|| 0x5555_5555));
        dynamic.set(dynamic.roll(&mut stream), number as u64 + 1).unwrap();
    };
    assert_eq!(allocations(roll), 0);
}

#[test]
fn after_the_first_roll_no_table_allocates() {
    let endless = table(
        r#"tables.t = { mode = "chain", rows = [
          { outcome = "never", chance = 0, count = "since(never)" },
          { outcome = "hit", chance = "1 / (2 + mod(since(never), 9))", damage = "20d6 + since(never)" },
        ] }"#,
    );
    let adjusted = example("genshin").scenario().to_builder().adjust("character.featured", "75%");
    let others = [endless, adjusted.build().unwrap().main_table().unwrap()];
    for table in EXAMPLES.map(|(_, text)| table(text)).into_iter().chain(others) {
        let (mut player, mut other) = (Player::new(Stream::new(1)), Stream::new(2));
        let roll = |_| {
            table.roll(&mut player).unwrap().damage();
            table.roll_from(&mut player, &mut other).unwrap();
            table.roll_into(&mut player, &mut [0; 3]).unwrap();
        };
        assert_eq!(allocations(roll), 0, "{table:?}");
    }
}

#[test]
fn dice_lists_and_loops_allocate_nothing() {
    let damages = [
        "4d6kh3 + 3d6! + 2d6ro2 + 8d10cs>=8 + 4dF + 20d20kl5",
        "(1 + n)d6 + 2d(2 + n)kh(n)",
        "let a = 1d20; if(a == 20, 2d8, 1d8) + sum(i in 1..n: i * 1d4)",
        "sort([1d6, 1d6, n])[2] + most(fill(n + 1, 1d6)) + [5, 6, 7, 8, 9][n]",
        "xor(n, 1d6) + gcd(n, 12) + isqrt(n) + is_prime(1d100)",
    ];
    for damage in damages {
        let table = table(&format!(
            r#"tables.t = {{ mode = "chain", rows = [
              {{ outcome = "never", chance = 0 }},
              {{ chance = "[0.9, 1][count(i in 0..mod(since(never), 2): i)]", damage = "let n = mod(since(never), 5); {damage}" }},
            ] }}"#,
        ));
        let mut player = Player::new(Stream::new(1));
        let roll = |_| drop(table.roll(&mut player).unwrap().damage());
        assert_eq!(allocations(roll), 0, "{damage}");
    }
}

#[test]
fn stats_that_change_allocate_nothing() {
    let mut swing = example("warcraft").varying(["skill", "crit"]).unwrap();
    let mut player = Player::new(Stream::new(1));
    let roll = |number: i64| {
        drop(
            swing
                .roll(&mut player, [(280 + number % 40).into(), Ratio::new(number, 10_000)])
                .unwrap(),
        )
    };
    assert_eq!(allocations(roll), 0);
}

#[test]
fn state_lists_dice_and_rows_without_repeats_allocate_nothing() {
    let pool: String =
        (1..=80).map(|row| format!("{{ outcome = 'a{row}', weight = {row} }}, ")).collect();
    let mut files = vec![
        include_str!("../../examples/star_force.toml")
            .replace("\"star += 1\"", "'star = 12 + mod(star - 11, 10)'"),
        include_str!("../../examples/affixes.toml").into(),
        include_str!("../../examples/prizes.toml").replace("1/150", "1/2"),
        include_str!("../../examples/box.toml").into(),
        include_str!("../../examples/radiance.toml").into(),
        format!(
            "tables.item.rows = [{{ then = 'pool', weight = 1, count = 6 }}]
            tables.pool = {{ no_repeats = 'roll', rows = [{pool}] }}"
        ),
    ];
    let amounts = [
        "4d6kh3",
        "20d20dl2 + x",
        "3d6!",
        "2d6ro2 + 4dF + d%",
        "8d10!cs>=8",
        "(1 + mod(x, 3))d(4 + n)",
        "let a = 1d20; if(a == 20, 2d8, a + x)",
        "sum(i in 0..mod(x, 3): up[i] * 1d4)",
        "most(i in 1..15: 1d6 + i)",
        "up[mod(x, len(up))] + gcd(x, 6) + isqrt(x) + xor(x, 5) + is_prime(x)",
    ];
    files.extend(amounts.map(|amount| {
        format!(
            "stats = {{ n = 2, up = ['10%', '1/3', 0.5] }}
            state = {{ x = 'n', total = 0 }}
            tables.t.rows = [
              {{ outcome = 'a', chance = 'up[mod(x, 3)]', damage = '{amount}', value = '{amount}' }},
              {{ outcome = 'b', chance = 'rest', do = ['let gain = {amount}', 'total += floor(gain)', 'x += 1'] }},
            ]"
        )
    }));
    for file in &files {
        let (table, mut player) = (table(file), Player::new(Stream::new(1)));
        let names: Vec<_> = table.variables();
        let roll = |_| {
            table.roll(&mut player).unwrap().value();
            for name in &names {
                let value = player.variable(&table, name).unwrap();
                player.set_variable(&table, name, value).unwrap();
            }
        };
        assert_eq!(allocations(roll), 0, "{file}");
    }
    let mut varying = table(&files[files.len() - 3]).varying(["n", "up[1]"]).unwrap();
    let mut player = Player::new(Stream::new(1));
    let roll = |number: i64| {
        drop(varying.roll(&mut player, [(number % 4).into(), Ratio::new(number, 10_000)]).unwrap());
    };
    assert_eq!(allocations(roll), 0);
}
