//! Bad input exits 2 with its place, its cause and its cure.

use crate::common::{Folder, run};

#[test]
fn a_misspelt_stat_is_pointed_at() {
    let file = "[stats]\ndodge = \"20%\"\n[tables.attack]\nrows = [\n  { outcome = \"dodge\", chance = \"ddoge + 5%\" },\n]\n";
    assert_eq!(
        Folder::with("combat.toml", file).run("odds combat.toml").stderr,
        r#"error: table `attack` has no stat `ddoge`
  --> combat.toml:5:34
   |
 5 |   { outcome = "dodge", chance = "ddoge + 5%" },
   |                                  ^^^^^ did you mean `dodge`?
"#
    );
}

#[test]
fn faults_in_a_file() {
    for (table, cause, cure) in [
        ("rows = [{ weight = -1 }]", "negative", "0 or more"),
        ("rows = [{ weight = 0 }, { weight = 0.0 }]", "all 0", "above 0"),
        ("rows = [{ chance = '120%' }]", "above 100%", "0 to 100%"),
        ("rows = [{ chance = 20 }]", "above 100%", "write 20%"),
        ("rows = [{ chance = -0.1 }]", "below 0", "0 to 100%"),
        ("rows = [{ chance = 20% }]", "not valid TOML", "in quotes"),
        ("rows = [{ chance = 1/8 }]", "not valid TOML", "in quotes"),
        ("rows = [{ chance = “20%” }]", "not valid TOML", "plain quotes"),
        ("rows = [{ chance = nan }]", "finite number", "0.2"),
        ("rows = [{ chance = '12,5%' }]", "comma", "decimal point"),
        ("rows = [{ chanse = 1 }]", "no key `chanse`", "`chance`"),
        ("row = []", "no key `row`", "`rows`"),
        ("rows = []", "no rows", "add"),
        ("rows = [5]", "a number where a table", "write"),
        ("rows = [{ outcome = 'a' }]", "no `chance`", "add"),
        ("rows = [{ outcome = '', chance = 1 }]", "empty", "name"),
        ("rows = [{ chance = 1 }, { weight = 1 }]", "has a `weight`", "`mode`"),
        ("rows = [{ chance = 1, then = 'othr' }]", "no table `othr`", "`other`"),
        ("rows = [{ chance = 1, then = 'back' }]", "t -> back -> t", "remove"),
        ("rows = [{ chance = 'rest' }, { chance = 0.1 }]", "after a `rest`", "last"),
        ("rows = [{ chance = 1, count = -1 }]", "below 0", "0 or more"),
        ("rows = [{ chance = '1d2 / 2' }]", "cannot roll dice", "chance_of"),
        (
            "rows = [{ chance = 'since(x)', outcome = 'gem' }]",
            "no row with the outcome `x`",
            "own rows",
        ),
        ("rows = [{ chance = '9^9^9' }]", "100000 digits", "smaller"),
        ("mode = 'pushoff', rows = [{ chance = 1 }]", "no mode", "`push-off`"),
        ("mode = 'independent', rows = [{ chance = 'rest' }]", "no `rest`", "`chain`"),
        ("mode = 'bag', rows = [{ weight = 1.5 }]", "whole number", "`weights`"),
        ("mode = 'bag', rows = [{ weight = 1, when = true }]", "no `when`", "remove"),
        ("out_of = 100, rows = [{ chance = 101 }]", "above 100%", "`out_of`"),
        ("out_of = 0, rows = [{ chance = 0 }]", "not above 0", "100"),
    ] {
        let file = format!(
            "tables.other.rows = [{{ weight = 1 }}]\ntables.t = {{ {table} }}\ntables.back.rows = [{{ weight = 1, then = 't' }}]\n"
        );
        let place = if cause.contains("->") { "a.toml:3:" } else { "a.toml:2:" };
        Folder::with("a.toml", file).run("odds a.toml").refused(&[place, cause, cure]);
    }
}

#[test]
fn a_loop_through_a_buff_names_the_buff() {
    let folder = Folder::with("a.toml", "stats.x = 1\nbuffs.more.add.x = 'x / 10'");
    folder.run("odds a.toml").refused(&["a.toml:2:", "x -> x", "`more`", "`multiply`"]);
}

#[test]
fn faults_are_reported_together() {
    let folder =
        Folder::with("a.toml", "tables.t.rows = [\n{ weight = -1 },\n{ weight = 'luck' },\n]");
    folder.run("roll a.toml").refused(&["a.toml:2:", "a.toml:3:"]);
}

#[test]
fn faults_in_a_call() {
    for (call, cause, cure) in [
        ("odds example:atack", "no example", "attack"),
        ("odds missing.toml", "cannot read `missing.toml`", "path"),
        ("odds example:attack --table atack", "no table", "`attack`"),
        ("odds example:attack --set crt=1", "no stat", "`crit`"),
        ("odds example:attack --set crit=much", "not a number", "20%"),
        ("odds example:attack --buff evasoin", "no buff", "`evasion`"),
        ("odds example:attack --adjust dodge", "NAME=VALUE", "dodge=70%"),
        ("odds example:attack --adjust doge=1%", "no row `doge`", "`dodge`"),
        ("odds example:attack --adjust dodge=70", "above 100%", "70%"),
        ("odds example:attack --pin dodge=70% --pin parry=70%", "140%", "`chain`"),
        ("odds example:attack --pin dodge=70% --pin dodge=60%", "two chances", "one pin"),
        ("odds example:layered --adjust crit=50%", "no row `crit`", "`strike.crit`"),
        ("odds example:tetris --adjust I=50%", "is a bag", "weights"),
        ("odds example:attack --since crit=3", "since(crit)", "counts nothing"),
        ("odds example:attack --sheet Drops", "TOML", "leave them out"),
        ("wait example:attack --until crit", "counts no outcome", "got("),
        ("wait example:attack --until parry", "no stat", "got(parry) >= 1"),
        ("wait example:attack --until got(crti)", "no outcome", "`crit`"),
        ("wait example:attack --until 'got(crit) > got(hit) + 5'", "grows without end", "min("),
        ("wait example:attack --until 'got(crit) >= 1e12'", "got(crit)", "--max-states"),
        (
            "wait example:genshin --until 'got(featured) >= 7' --max-states 1000",
            "limit of 1000",
            "--max-states",
        ),
        ("kill example:attack --hp 0", "hit points", "more than 0"),
        ("kill example:attack --hp 1e15", "damage dealt", "--max-states"),
        ("kill example:dota --hp 1e15", "damage dealt", "--max-states"),
        ("kill example:attack --hp 1000 --max-states 100", "damage dealt", "--max-states"),
    ] {
        run(call).refused(&[cause, cure]);
    }
}

#[test]
fn faults_across_files() {
    let folder = Folder::with("a.toml", "include = ['b.toml']\ntables.t.rows = [{ weight = 1 }]");
    folder.run("odds a.toml").refused(&["a.toml:1:", "cannot read `b.toml`"]);
    for (other, parts) in [
        (&b"include = ['./a.toml']"[..], ["b.toml:1:", "a.toml -> b.toml -> a.toml"]),
        (b"tables.t.rows = [{ weight = 2 }]", ["two tables `t`", "a.toml:2:"]),
        (b"format = 2\nnew = 1", ["b.toml:1:", "format 2"]),
        (b"\n# \xb3\xa4\xbd\xa3", ["b.toml:2:", "UTF-8"]),
    ] {
        folder.write("b.toml", other);
        folder.run("odds a.toml").refused(&parts);
    }
    Folder::with("a.toml", "").run("odds a.toml").refused(&["no tables"]);
}

#[test]
fn depth_is_limited() {
    let layers = |depth: usize| {
        let layers = (0..depth).map(|layer| {
            format!("tables.t{layer}.rows = [{{ then = 't{}', weight = 1 }}]\n", layer + 1)
        });
        Folder::with(
            "a.toml",
            layers.collect::<String>()
                + &format!("tables.t{depth}.rows = [{{ outcome = 'a', weight = 1 }}]"),
        )
    };
    assert_eq!(
        layers(256).run("odds a.toml --format json").json()["outcomes"][0]["chance"]["exact"],
        "1"
    );
    assert_eq!(layers(256).run("roll a.toml --seed 1").text(), "1  a\n");
    layers(20_000).run("odds a.toml").refused(&["limit of 256"]);
    Folder::with("a.toml", format!("stats.x = {}", "[".repeat(100_000)))
        .run("odds a.toml")
        .refused(&["a.toml:1:"]);
    let folder = Folder::new();
    (0..300).for_each(|file| {
        folder.write(&format!("{file}.toml"), format!("include = ['{}.toml']", file + 1))
    });
    folder.run("odds 0.toml").refused(&["limit of 256"]);
}

#[test]
fn ten_billion_draws_are_refused() {
    for count in ["1e10", "1e5"] {
        let file = format!(
            "tables.t.rows = [{{ weight = 1, then = 'u', count = {count} }}]\ntables.u.rows = [{{ weight = 1, count = 1e5, damage = '1d6' }}]"
        );
        Folder::with("a.toml", file)
            .run("roll a.toml --seed 1")
            .refused(&["10000000 draws", "`count`"]);
    }
}

#[test]
fn memory_that_may_not_be_finite_is_refused_and_still_rolls() {
    let folder = Folder::with(
        "a.toml",
        "tables.t.rows = [{ outcome = 'a', weight = '1 + since(a)' }, { weight = 100 }]",
    );
    folder.run("odds a.toml").refused(&["since(a)", "min(since(a), 1000)"]);
    assert_eq!(folder.run("roll a.toml --seed 1 --times 50").text().lines().count(), 50);
}
