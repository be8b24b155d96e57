//! Rolling tables from files: on threads, at the limits, and the same on every CPU.

use std::ops::ControlFlow;

use oddsmith::{Budget, ErrorKind, Player, Ratio, Rules, Stream, Table};

macro_rules! examples {
    ($($name:literal),*) => {
        [$(($name, include_str!(concat!("../../examples/", $name, ".toml")))),*]
    };
}

pub const EXAMPLES: [(&str, &str); 8] =
    examples!["attack", "chest", "dota", "fishing", "genshin", "runescape", "tetris", "warcraft"];

pub fn table(toml: &str) -> Table {
    Rules::from_toml(toml).unwrap().scenario().build().unwrap().main_table().unwrap()
}

pub fn example(name: &str) -> Table {
    table(EXAMPLES.iter().find(|example| example.0 == name).unwrap().1)
}

/// FNV-1a of so many rolls, written out.
fn fingerprint(table: &Table, stream: Stream, rolls: usize) -> u32 {
    let (mut player, mut text) = (Player::new(stream), String::new());
    for _ in 0..rolls {
        for hit in table.roll(&mut player).unwrap().hits() {
            text += &format!("{} {} {} {},", hit.outcome(), hit.count(), hit.damage(), hit.value());
        }
        text += "\n";
    }
    text.bytes().fold(0x811c_9dc5, |hash, byte| (hash ^ u32::from(byte)).wrapping_mul(0x0100_0193))
}

#[test]
fn the_examples_give_their_pinned_rolls() {
    let fingerprints = EXAMPLES.map(|(_, text)| fingerprint(&table(text), Stream::new(42), 2000));
    assert_eq!(
        fingerprints,
        [
            4263755134, 2573320151, 4165473937, 1482661798, 3535553560, 2691697178, 3712254459,
            2986343060
        ]
    );
}

#[test]
#[cfg(not(target_family = "wasm"))]
fn threads_that_share_a_new_table_roll_as_each_would_alone() {
    for (_, text) in EXAMPLES {
        let shared = table(text);
        let roll =
            |table: &Table, number| fingerprint(table, Stream::new(1).with_number(number), 1000);
        std::thread::scope(|scope| {
            let shared = &shared;
            let threads =
                [0, 1, 2, 3].map(|number| (number, scope.spawn(move || roll(shared, number))));
            for (number, thread) in threads {
                assert_eq!(thread.join().unwrap(), roll(&table(text), number));
            }
        });
    }
}

#[test]
fn counters_past_all_that_is_kept_still_count() {
    let table = table(
        r#"tables.t.rows = [
          { outcome = "a", chance = "since(a) == 20000" },
          { outcome = "b", chance = "since(b) == 2" },
        ]"#,
    );
    let mut player = Player::new(Stream::new(0));
    let tally = table.tally(&mut player, 20_001, &Budget::default()).unwrap();
    assert_eq!(tally, [("a", 1), ("b", 6666)]);
    // Packed without care, this count would look like a = 1 and b = 2.
    player.set_since(&table, "b", (1 << 31) + 2).unwrap();
    assert!(table.roll(&mut player).unwrap().is_nothing());
}

/// They are long enough to be shared between threads.
#[test]
#[cfg(feature = "threads")]
fn long_tallies_count_the_same_rolls() {
    let rows = [
        (
            r#"{ outcome = "a", chance = 0.3, count = 3 }, { outcome = "b", chance = 0.5 }"#,
            3_000_001,
        ),
        (
            r#"{ outcome = "a", chance = 0.3, count = "9d2" }, { outcome = "b", chance = 0.5, count = "2d3" }"#,
            2_500_001,
        ),
        (r#"{ outcome = "a", chance = 1, count = "6d2" }"#, 1_500_001),
        (
            r#"{ outcome = "a", chance = 1e-6 }, { outcome = "b", chance = 1, count = "6d2" }"#,
            1_500_001,
        ),
    ];
    for (rows, rolls) in rows {
        let table = table(&format!("tables.t.rows = [{rows}]"));
        let mut stream = Stream::new(5);
        stream.seek(u64::MAX - 5_000_000);
        let (mut player, mut twin, mut counts) =
            (Player::new(stream.clone()), Player::new(stream), [0; 2]);
        for _ in 0..rolls {
            table
                .roll(&mut twin)
                .unwrap()
                .hits()
                .for_each(|hit| counts[hit.index()] += u128::from(hit.count()));
        }
        let tally = table.tally(&mut player, rolls, &Budget::default()).unwrap();
        assert!(tally.iter().zip(counts).all(|(tallied, count)| tallied.1 == count), "{rows}");
        assert_eq!(player.stream(), twin.stream());
    }
}

#[test]
#[cfg(feature = "threads")]
fn a_long_tally_fails_just_if_one_of_its_own_rolls_does() {
    let table = table(
        r#"tables.t.rows = [
          { outcome = "a", chance = 4e-7, damage = "1 / (1d1 - 1)" },
          { outcome = "b", chance = 0.5, count = "9d2" },
        ]"#,
    );
    let mut player = Player::new(Stream::new(3));
    let sound = (0..).take_while(|_| table.roll(&mut player).is_ok()).count() as u64;
    assert!(sound > 1_000_000, "{sound}");
    let mut twin = Player::new(Stream::new(3));
    assert!(table.tally(&mut twin, sound + 1, &Budget::default()).is_err());
    assert!(table.tally(&mut twin, sound, &Budget::default()).is_ok());
    assert_eq!(twin.stream(), player.stream());
}

#[test]
fn an_endless_tally_can_be_cancelled() {
    let budget = Budget::default().on_progress(|progress| match progress.done() {
        0 => ControlFlow::Continue(()),
        _ => ControlFlow::Break(()),
    });
    for name in ["fishing", "attack", "genshin"] {
        let mut player = Player::new(Stream::new(0));
        let error = example(name).tally(&mut player, u64::MAX, &budget).unwrap_err();
        assert_eq!((error.kind(), player.stream().position()), (ErrorKind::Cancelled, 0));
    }
}

#[test]
fn a_roll_may_take_just_ten_million_draws() {
    let nested = |outer, inner| {
        table(&format!(
            r#"tables.a.rows = [{{ then = "b", chance = 1, count = {outer} }}]
               tables.b.rows = [{{ then = "c", chance = 1, count = {inner} }}]
               tables.c.rows = [{{ chance = 0.5, count = "1d2" }}, {{ chance = 0.5, count = "1d2" }}]"#
        ))
    };
    let mut player = Player::new(Stream::new(0));
    for (outer, inner) in [(1, 5_000_000), (100_000, 100_000), (10_000_000_000_u64, 1)] {
        assert_eq!(nested(outer, inner).roll(&mut player).unwrap_err().kind(), ErrorKind::Limit);
    }
    nested(1, 4_999_999).roll(&mut player).unwrap();
    assert_eq!(player.stream().position(), 10_000_000);
}

#[test]
fn bad_varying_stats_are_refused_with_the_cause() {
    let table = table(
        r#"stats = { raw = 20, dodge = "raw + 1 / size", size = 1 }
           tables.t = { out_of = 100, rows = [{ outcome = "dodge", chance = "dodge" }] }"#,
    );
    assert!(table.varying(["rwa"]).unwrap_err().to_string().contains("did you mean `raw`?"));
    assert!(table.varying(["raw", "raw"]).unwrap_err().message().contains("twice"));
    let (mut varying, mut player) =
        (table.varying(["raw", "size"]).unwrap(), Player::new(Stream::new(0)));
    for (bases, cause) in [
        (&["1"][..], "too few stats"),
        (&["1", "1", "1"], "give 2, in the order [raw, size]"),
        (&["1", "x"], "is not a number, for the stat `size`"),
        (&["20%", "1"], "`out_of`"),
        (&["1", "0"], "division by zero"),
    ] {
        let error = varying.roll(&mut player, bases.iter().copied()).unwrap_err();
        assert!(error.to_string().contains(cause), "{error}");
    }
    assert_eq!(player.stream().position(), 0);
    assert_eq!(
        varying.roll(&mut player, [Ratio::from(99), Ratio::ONE]).unwrap().outcome(),
        Some("dodge")
    );
}
