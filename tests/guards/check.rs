//! Mistakes are found, and ordinary files are left in peace.

use oddsmith::{Budget, Check, Loader, Player, Stream};

use crate::common::{Folder, Random, run};
use crate::{named, table, toml};

fn check(file: &str) -> Check {
    let document = Loader::new().load_bytes("t.toml", file.as_bytes()).unwrap();
    let scenario = document.rules().scenario().build().unwrap();
    document.check(&scenario, &[], &Budget::default()).unwrap()
}

/// Each finding as `name outcome +buff`.
#[track_caller]
fn finds(file: &str, expected: &[&str]) {
    let check = check(file);
    let found = check.findings().iter().map(|finding| {
        assert!(finding.place().is_some() && !finding.hint().is_empty(), "{finding}");
        let buff = finding.buff().map(|buff| format!("+{buff}"));
        let parts = [Some(finding.name()), finding.outcome(), buff.as_deref()];
        parts.into_iter().flatten().collect::<Vec<_>>().join(" ")
    });
    assert_eq!(found.collect::<Vec<_>>(), expected, "{file}\n{:#?}", check.findings());
}

#[test]
fn the_examples_raise_no_alarm() {
    let mut checked = 0;
    for file in std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/examples")).unwrap() {
        let path = file.unwrap().path();
        if path.extension().is_some_and(|extension| extension == "toml") {
            let ran = run(&format!("check '{}'", path.display()));
            assert_eq!((ran.status, ran.stderr.as_str()), (Some(0), ""), "{}", ran.stdout);
            checked += 1;
        }
    }
    assert!(checked >= 10, "{checked}");
}

#[test]
fn rows_that_are_pushed_off() {
    finds(
        &toml("push-off", &["a 70%", "b 40%", "c 5%", "d rest"]),
        &["pushed-off b", "pushed-off c", "pushed-off d"],
    );
    finds(&toml("push-off", &["a 70%", "b 30%", "c rest"]), &["pushed-off c"]);
    finds(&toml("push-off", &["a 70%", "b 30%", "_ rest"]), &[]);
    finds(&toml("chain", &["a 70%", "b 70%", "c rest"]), &[]);
    finds(&toml("chain", &["a 100%", "b 70%"]), &["pushed-off b"]);
    finds(&toml("independent", &["a 100%", "b 70%"]), &[]);
}

#[test]
fn a_buff_is_blamed_only_for_what_it_causes() {
    let head = "stats = { x = '20%' }\nbuffs.big.add.x = '50%'\nbuffs.small.add.x = '1%'\n";
    finds(
        &(head.to_owned() + &toml("push-off", &["a x", "b 35%", "c rest"])),
        &["pushed-off b +big", "pushed-off c +big"],
    );
    finds(&(head.to_owned() + &toml("push-off", &["a x", "b 90%"])), &["pushed-off b"]);
    finds(&(head.to_owned() + &toml("independent", &["a 2 * x", "b 90%"])), &["over-100 a +big"]);
    finds(&(head.to_owned() + &toml("independent", &["a min(1, 2 * x)", "b 90%"])), &[]);
    finds(&(head.to_owned() + &toml("weights", &["a 1 / (70% - x)", "b 1"])), &["fails +big"]);
    finds(&(head.to_owned() + &toml("weights", &["a 50% - x", "b 60% - x"])), &["gap +big"]);
    finds(
        &("buffs.sure.pin.t.a = '100%'\n".to_owned() + &toml("push-off", &["a 5%", "b rest"])),
        &[],
    );
    finds(
        &("buffs.both.pin.t = { a = '60%', b = '60%' }\n".to_owned()
            + &toml("weights", &["a 1", "b 2"])),
        &["fails +both"],
    );
}

#[test]
fn rows_that_can_never_come_up() {
    finds(&toml("weights", &["a 1", "b 0"]), &["never b"]);
    finds(&toml("bag", &["a 1", "b 0"]), &["never b"]);
    finds(
        &toml("independent", &["a 0%", "b 5%; when = '1 > 2'", "c 5%; count = 0.5"]),
        &["never a", "never b", "never c"],
    );
    let gated = toml("weights", &["a 1", "b 1; when = 'luck >= 2'"]);
    let with = |buffs: &str| format!("stats.luck = 0\n{buffs}\n{gated}");
    finds(&with("buffs.charm.add.luck = 2"), &[]);
    finds(&with("buffs.charm.add.luck = 1\nbuffs.ring.add.luck = 1"), &[]);
    finds(&with("buffs.charm.multiply.luck = 5"), &["never b"]);
    finds(&with(""), &[]);
    assert!(check(&with("")).notes()[0].contains("until the game sets other stats"));
}

#[test]
fn memory_is_judged_as_far_as_it_can_reach() {
    let five = "five 0.6% + 6% * max(0, since(five) - 72)";
    finds(&toml("push-off", &[five, "four if(since(four) >= 9, 100%, 5.1%)", "three rest"]), &[]);
    finds(&toml("push-off", &["a 100%; when = 'since(a) >= 9'", "a 5%", "b rest"]), &[]);
    finds(
        &toml("push-off", &[five, "late 1%; when = 'since(five) >= 90'", "b rest"]),
        &["never late"],
    );
    finds(&toml("push-off", &[five, "late 1%; when = 'since(five) >= 88'", "b rest"]), &[]);
    finds(&toml("push-off", &[five, "b 99.9%"]), &["pushed-off b"]);
    finds(
        &toml(
            "push-off",
            &["a 100%; when = 'since(a) >= 9'", "a 1% + 5% * max(0, since(a) - 20)", "b rest"],
        ),
        &["idle-pity a"],
    );
    finds(&toml("independent", &["a 1% + 1% / (5 - since(a))"]), &["fails"]);
    let slow = check(&toml("push-off", &["a 1%; when = 'since(a) > 1e9'", "b rest"]));
    assert!(slow.findings().is_empty() && slow.notes()[0].contains("could be searched"));
}

#[test]
fn gaps() {
    finds(&toml("push-off", &["a 33.3%", "b 33.3%", "c 33.3%"]), &["gap"]);
    finds(&toml("push-off", &["a 50%", "b 40%"]), &["gap"]);
    finds(&toml("push-off", &["a 50%", "b 40%", "_ rest"]), &[]);
    finds(&toml("push-off", &["a 1/3", "b 1/3", "c 1/3"]), &[]);
    finds(&toml("push-off", &["a 50%", "b 30%"]), &[]);
    finds(&toml("push-off", &["a 95%"]), &[]);
    finds(&toml("chain", &["a 50%", "b 30%", "c 20%"]), &["gap"]);
}

#[test]
fn weights_that_look_like_percentages() {
    for odd in [
        &["a 60", "b 30", "c 9"][..],
        &["a 33", "b 33", "c 33"],
        &["a 50%", "b 20%"],
        &["a 0.6", "b 0.45"],
        &["a 9000", "b 990"],
    ] {
        finds(&toml("weights", odd), &["percent-weights"]);
    }
    for fine in [
        &["a 60", "b 30", "c 10"][..],
        &["a 10", "b 20", "c 30"],
        &["a 100", "b 1"],
        &["a 30", "b 30", "c 30"],
        &["a 0.1", "b 0.2", "c 0.7"],
        &["a 100", "b 28"],
    ] {
        finds(&toml("weights", fine), &[]);
    }
}

#[test]
fn repeats_and_lookalikes() {
    finds(&toml("weights", &["gold 1", "gem 2", "gold 3"]), &["repeated gold"]);
    finds(&toml("weights", &["gold 1", "gold 3; count = 10"]), &[]);
    finds(
        &toml("weights", &["long_sword 1", "LongSword 2", "S 1", "s 1"]),
        &["lookalike LongSword"],
    );
}

#[test]
fn what_is_unused() {
    let (main, side) = (toml("weights", &["a x", "b 1"]), named("side", "weights", &["c 1"]));
    finds(
        &format!("stats = {{ x = 'y', y = 1, z = 'w', w = 1 }}\n{main}"),
        &["unused-stat", "unused-stat"],
    );
    finds(
        &format!("stats = {{ x = 1, y = 1 }}\nbuffs.b.add.x = 'y'\nbuffs.c.multiply.x = 1\n{main}"),
        &["idle-buff"],
    );
    finds(&format!("stats.x = 1\n{main}{side}"), &["unreached"]);
    finds(&(toml("weights", &["a 1", ">side 1"]) + &side), &[]);
}

#[test]
fn each_level_can_accept_a_finding() {
    let rows = ["a 1", "b 0", "c 0; allow = ['never']"];
    finds(&toml("weights", &rows), &["never b"]);
    finds(&(toml("weights", &rows) + "allow = ['never']"), &[]);
    finds(&("allow = ['never']\n".to_owned() + &toml("weights", &rows)), &[]);
    finds(&("allow = ['gap']\n".to_owned() + &toml("weights", &rows)), &["never b"]);
    assert_eq!(check(&toml("weights", &rows)).accepted(), 1);
    Folder::with("t.toml", toml("weights", &["a 1; allow = ['nevr']"]))
        .run("check t.toml")
        .refused(&["t.toml:4", "did you mean `never`?"]);
    run("check example:chest --allow gaps").refused(&["did you mean `gap`?"]);
}

#[test]
fn a_sheet_names_its_cells_and_takes_allow_as_a_flag() {
    let folder =
        Folder::with("drops.csv", "table,item,weight\nrat,bone,1\nrat,=tail,0\nbat,wing,1\n");
    let ran = folder.run("check drops.csv");
    assert_eq!(ran.status, Some(1));
    assert!(
        ran.stdout.contains("drops.csv, line 3") && ran.stdout.contains("--allow never"),
        "{}",
        ran.stdout
    );
    assert!(folder.run("check drops.csv --format csv").stdout.contains("\nnever,rat,'=tail,,"));
    let json: serde_json::Value =
        serde_json::from_str(&folder.run("check drops.csv --format json").stdout).unwrap();
    assert_eq!(
        (json["findings"].as_array().unwrap().len(), &json["findings"][0]["line"]),
        (1, &3.into())
    );
    assert_eq!(
        folder.run("check drops.csv --allow never").text(),
        "drops.csv: no findings (1 allowed)\n"
    );
}

#[test]
fn a_finding_still_fails_when_the_pipe_is_closed() {
    let folder = Folder::with("t.toml", toml("weights", &["a 1", "b 0"]));
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    assert_eq!(folder.command("check t.toml").stdout(writer).status().unwrap().code(), Some(1));
}

#[test]
fn the_rows_that_never_come_up_are_those_that_long_play_never_rolls() {
    let mut random = Random(4);
    let mut dead_rows = 0;
    for _ in 0..150 {
        let names = ["a", "b", "c"];
        let rows = names.map(|name| {
            let since = format!(
                "since({}) {} {}",
                random.choose(&names),
                random.choose(&[">=", "<"]),
                random.among(0..=3)
            );
            let [high, low] = [(); 2].map(|()| random.choose(&["0%", "50%", "50%", "100%"]));
            format!("{name} if({since}, {high}, {low})")
        });
        let file = toml(
            random.choose(&["push-off", "chain", "independent", "weights"]),
            &rows.each_ref().map(String::as_str),
        );
        let (table, mut rolled) = (table(&file), [false; 3]);
        for seed in 0..100 {
            let mut player = Player::new(Stream::new(seed));
            for _ in 0..20 {
                table.roll(&mut player).unwrap().hits().for_each(|hit| rolled[hit.index()] = true);
            }
        }
        let check = check(&file);
        for (name, rolled) in names.into_iter().zip(rolled) {
            let mut own = check.findings().iter().filter(|finding| finding.outcome() == Some(name));
            assert_eq!(
                own.any(|finding| finding.message().contains("never come up")),
                !rolled,
                "{name}\n{file}"
            );
            dead_rows += usize::from(!rolled);
        }
    }
    assert!(dead_rows > 30);
}

#[test]
fn a_duel_uses_stats_and_tables_and_has_findings_of_its_own() {
    let tables = toml("weights", &["a 1"])
        + &named("swing", "weights", &["hit 1 / armour", "miss 1; when = 'armour > 1'"]);
    let file = |duel: &str, actions: &str| {
        format!(
            "stats = {{ armour = 0, power = 1 }}\n{tables}[duel]\nwin = 'foe.hp <= 0'\n{duel}\n[duel.actions]\n{actions}\n\
             strike = {{ roll = 'swing', with = {{ armour = 2 }}, do = ['foe.hp -= power * got(hit)'] }}"
        )
    };
    let sound = file("state = { hp = 3 }", "");
    finds(&sound, &[]);
    assert!(check(&sound).notes().is_empty());
    let idle = "rage = { when = 'me.hp > 3', do = ['foe.hp = 0'] }";
    finds(&file("state = { hp = 3, mana = 1 }", idle), &["unused-state", "idle-action"]);
    finds(
        &file(
            "state = { hp = 3, mana = 1 }\nallow = ['unused-state']",
            &idle.replace("when", "allow = ['idle-action'], when"),
        ),
        &[],
    );
    finds(&sound.replace("power = 1", "power = 0"), &["cannot-win", "cannot-win"]);
    Folder::with("t.toml", file("state = { hp = 3 }\nallow = ['idle']", ""))
        .run("check t.toml")
        .refused(&["no finding `idle`"]);
}
