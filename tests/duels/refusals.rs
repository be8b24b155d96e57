//! Bad input exits 2 with the place, the cause and the cure.

use crate::common::{Folder, Ran, run};

const HEAD: &str = "stats = { power = 3 }
tables.attack.rows = [{ outcome = 'hit', chance = '1 / power', damage = 3 }]
[duel]
state = { hp = 10 }
win = 'foe.hp <= 0'
";

/// Runs a duel whose sixth line is `rest`.
fn ran(rest: &str, flags: &str) -> Ran {
    Folder::with("d.toml", format!("{HEAD}{rest}")).run(&format!("duel d.toml {flags}"))
}

#[test]
fn a_fault_in_a_step_points_at_it() {
    for (step, parts) in [
        (
            "foe.hpp -= 1",
            &["d.toml:6:18", "no variable or stat `foe.hpp`", "did you mean `foe.hp`?"][..],
        ),
        ("foe.hp -= powr", &["d.toml:6:28", "did you mean `power`?"]),
        ("me.hp = me.hq", &["d.toml:6:26"]),
        ("hp -= 1", &["write `me.hp` or `foe.hp`"]),
        ("foe.hp -= damage", &["an action with a `roll`"]),
        ("foe.hp -= got(hit)", &["nothing has been rolled"]),
        ("foe.hp -= since(hit)", &["a table's own formulas"]),
        ("power += 1", &["the stat `power` cannot change"]),
        ("foe.hp *= 2", &["no `*=`"]),
        ("foe.hp == 2", &["must assign"]),
        ("foe.hp - 2", &["must assign"]),
        ("foe.hp -=", &["a value is missing"]),
        ("let me.hp = 2", &["leave out `let`"]),
        ("let x += 2", &["a plain `=`"]),
        ("let x = x", &["no variable or stat `x`"]),
    ] {
        ran(&format!("actions.a.do = ['{step}']"), "").refused(parts);
    }
}

#[test]
fn a_fault_in_the_rules_points_at_it() {
    for (rest, parts) in [
        ("actions.a.cooldwn = 1", &["d.toml:6:11", "did you mean `cooldown`?"][..]),
        ("actions.a.roll = 'atack'", &["d.toml:6:18", "did you mean `attack`?"]),
        ("actions.a = { roll = 'attack', do = 'me.hp = got(hot)' }", &["no outcome `hot`"]),
        ("actions.a = { roll = 'attack', with = { powr = 1 } }", &["no stat `powr`"]),
        ("actions.a.with = { power = 1 }", &["this action has none"]),
        ("actions.a.when = '1d2 == 1'", &["`when` cannot roll dice"]),
        ("actions.a.cooldown = -1", &["d.toml:6:22", "cannot be -1"]),
        ("actions.a.uses = 1.5", &["whole numbers", "3/2"]),
        ("actions.a.uses = 'me.hp'", &["`uses` cannot read the variable `me.hp`"]),
        ("actions.a.weight = -1", &["below 0"]),
        ("actions.a.do = [['me.hp = 1']]", &["a list where"]),
        ("shared = { power = 1 }", &["both a stat and a shared variable"]),
        ("shared = { x = 0.5 }", &["d.toml:6:16", "floor"]),
        ("sides.a = {}", &["two sides, and this one has 1"]),
        ("sides = { a = {}, b = {}, c = {} }", &["d.toml:6:27", "this one has 3"]),
        ("sides = { foe = {}, b = {} }", &["cannot be called `foe`"]),
        ("sides = { a = { scripted = 'yes' }, b = {} }", &["neither true nor false"]),
        (
            "sides = { a.stats = { powr = 1 }, b = {} }",
            &["no stat `powr`", "did you mean `power`?"],
        ),
        ("sides = { a.stats = { x = 'y', y = 'x' }, b = {} }", &["in a loop"]),
        (
            "actions.hit = {}\nsides = { a.actions = ['hot'], b = {} }",
            &["d.toml:7:24", "no action `hot`", "did you mean `hit`?"],
        ),
        ("actions.hit = {}\nsides = { a.actions = ['hit', 'hit'], b = {} }", &["listed twice"]),
        (
            "actions.a.do = 'me.rage += 1'\nsides = { a.state = { rage = 0 }, b = {} }",
            &["`b` has no variable `rage`"],
        ),
    ] {
        ran(rest, "").refused(parts);
    }
    Folder::with("d.toml", "[duel]\nstate = { hp = 1 }")
        .run("duel d.toml")
        .refused(&["does not say who wins", "win ="]);
    run("duel example:attack").refused(&["there is no duel", "oddsmith example duel"]);
    let folder = Folder::with("d.toml", format!("include = ['e.toml']\n{HEAD}"));
    folder.write("e.toml", "[duel]\nwin = 'false'");
    folder.run("duel d.toml").refused(&["two duels", "e.toml:1", "d.toml:4"]);
}

#[test]
fn a_fault_in_play_gives_the_state() {
    let state = "when `first` takes `a` with me.hp = 5, foe.hp = 5";
    ran("actions.a.do = 'foe.hp = foe.hp / 2'", "").refused(&[
        "d.toml:6:17",
        "the fraction 5/2",
        "floor",
        state,
    ]);
    ran("actions.a.do = 'foe.hp -= 25 / (foe.hp - 5)'", "").refused(&[
        "d.toml:6:27",
        "division by zero",
        state,
    ]);
    ran("actions.a = { when = '1 / (me.hp + foe.hp - 10)', do = 'foe.hp -= 5' }", "")
        .refused(&["division by zero", state]);
    let roll = "actions.a = { roll = 'attack', with = { power = 'me.hp + foe.hp - 10' }, do = 'foe.hp -= 5' }";
    ran(roll, "").refused(&["d.toml:2:", "division by zero", state]);
    ran("each_turn = 'me.hp = me.hp / 4'", "")
        .refused(&["5/2", "when `first` begins a turn with me.hp = 10"]);
    ran("sides = { a = {}, b.win = '1 / (me.hp - 10)' }", "")
        .refused(&["division by zero", "`b` is tested for a win"]);
}

#[test]
fn state_that_grows_is_named() {
    let heal = "actions.hit.do = 'foe.hp -= 1d6'\nactions.heal.do = 'me.hp += 5'";
    ran(heal, "--max-states 5000").refused(&[
        "limit of 5000 states",
        "`me.hp`",
        "clamp",
        "--max-states",
        "d.toml:4:11",
    ]);
    let clock =
        "shared = { turns = 0 }\neach_turn = 'turns += 1'\nactions.hit.do = 'foe.hp -= 1d6 - 1'";
    ran(clock, "--max-states 2000")
        .refused(&["still growing: `turns` (0 to ", "`turns = clamp(turns"]);
    ran(clock, "--max-states 2000 --at me.hp=500").refused(&["still growing: `turns` (0 to "]);
    ran("actions.a.do = 'me.hp = 2 * me.hp'", "").refused(&["`me.hp`", "2^53", "clamp"]);
    ran("actions.a.do = 'me.hp = -2^63'", "").refused(&["2^53"]);
    let counter = "tables.t.rows = [{ outcome = 'x', chance = '1 / (2 + since(x))' }]\n[duel]\nwin = 'false'\nactions.a.roll = 't'";
    Folder::with("d.toml", counter)
        .run("duel d.toml --max-states 1000")
        .refused(&["since.t.x`", "min(since("]);
    // The limit itself is allowed.
    assert_eq!(run("duel example:piglet --max-states 12 --format json").json()["states"], 12);
    run("duel example:piglet --max-states 11").refused(&["limit of 11 states"]);
}

#[test]
fn a_bad_flag_names_its_cure() {
    for (flags, parts) in [
        ("--at hp=5", &["did you mean `me.hp`?"][..]),
        ("--at foe.hq=5", &["did you mean `foe.hp`?"]),
        ("--at me.hp=1.5", &["give a whole number"]),
        ("--at me.hp=x", &["not a number", "`me.hp`"]),
        ("--at power=5", &["use --set power="]),
        ("--set hp=5", &["use --at me.hp="]),
        ("--set foe.powr=5", &["did you mean `power`?"]),
        ("--buff haste", &["no buff `haste`"]),
        ("--policy no/such/folder.csv", &["cannot write"]),
    ] {
        ran("", flags).refused(parts);
    }
}
