//! Each fault gets its cause, its place and its cure.

use oddsmith::{Budget, Loader, Solver};

use crate::common::{Folder, Random, cases, run};

#[track_caller]
fn refused(state: &str, rule: &str, call: &str, parts: &[&str]) {
    let file = format!("[game]\nstate = {{ {state} }}\n\n[game.moves.go]\n{rule}\n");
    Folder::with("g.toml", file).run(call).refused(parts);
}

#[test]
fn searches_that_would_not_end() {
    let call = "solve g.toml --max-states 5000";
    refused(
        "m = 0, n = 1",
        "do = ['n += 1']",
        call,
        &["5000 positions", "`n` has gone from 1", "g.toml:2:18", "`when`", "--max-states"],
    );
    refused("n = 1", "for = ['k in 0..1']\ndo = ['n += k']", call, &["`n` has gone from 1"]);
    refused("n = 1", "do = ['n = 2 * n']", call, &["2^53", "g.toml:5:8", "in `go`, when n = "]);
    refused(
        "n = 1",
        "for = ['k in 1..10^18']",
        call,
        &["1..1000000000000000000", "g.toml:5:14", "narrow"],
    );
    refused(
        "n = 1",
        "for = ['a in 1..1e6', 'b in 1..1e6']\nwhen = 'a < n'",
        "solve g.toml --max-work 1e5",
        &["--max-work"],
    );
    let cube = "for = ['a in 1..n', 'b in 1..1e6', 'c in 1..1e6']\ndo = ['n = 0']";
    refused("n = 1e6", cube, "solve g.toml", &["moves of one position", "g.toml:4", "narrow"]);
    refused("n = 1", "", "map g.toml --over n=0..1e15", &["positions", "shorter"]);
    run("solve kayles@1e30 --misere").refused(&["as a whole", "limit of 100"]);
}

#[test]
fn every_limit_names_a_variable_that_grows() {
    for rule in ["do = ['n += 1']", "for = ['k in 0..1']\ndo = ['n += k']"] {
        for limit in ["--max-states 1000", "--max-work 4e5"] {
            for rest in ["", "nim@1", "nim@1 --misere"] {
                let call = format!("solve g.toml {rest} {limit}");
                refused("n = 1", rule, &call, &["`n` has gone from 1", "g.toml:2:11", "`when`"]);
            }
        }
    }
}

#[test]
fn a_swap_is_told_how_to_be_written() {
    refused("a = 1, b = 2", "do = ['a, b = b, a']", "solve g.toml", &["g.toml:5:8", "let t = a"]);
}

#[test]
fn faults_in_play() {
    let state = "i = 0, row = [1, 2]";
    refused(
        state,
        "do = ['i += 1', 'row[i] = 0']",
        "solve g.toml",
        &["`row` has no index 2", "g.toml:5:18", "i = 1, row = [1,0]"],
    );
    refused(state, "when = 'row[i - 1] > 0'", "solve g.toml", &["no index -1", "g.toml:5:9"]);
    refused(state, "do = ['i = (i + 1) / 2']", "solve g.toml", &["fraction 1/2", "floor"]);
    refused(state, "do = ['row = [1]']", "solve g.toml", &["has 2 items, and would have 1"]);
    refused(state, "gain = '1 / i'", "solve g.toml", &["division by zero"]);
}

#[test]
fn values_that_a_game_lacks() {
    let down = "when = 'n > 0'\ndo = ['n -= 1']";
    for call in ["solve g.toml nim@1", "solve g.toml --grundy", "map g.toml --over n=1..3 --grundy"]
    {
        refused("n = 3", "when = 'n > side'\ndo = ['n -= 1']", call, &["partisan", "g.toml:1"]);
        refused("n = 3", &format!("{down}\ngain = 1"), call, &["score", "g.toml:4"]);
        refused("n = 3", "do = ['n = 3 - n']", call, &["for ever", "g.toml:1", "alone"]);
        for ending in ["win", "draw"] {
            let file = format!(
                "[game]\nstate = {{ n = 3 }}\n{ending} = 'n == 1'\n[game.moves.go]\n{down}"
            );
            Folder::with("g.toml", file)
                .run(call)
                .refused(&[&format!("`{ending}` ends"), "g.toml:3"]);
        }
    }
    refused("n = 3", "gain = 1", "solve g.toml", &["must end", "n = 3"]);
    refused("n = 3", &format!("{down}\ngain = 1"), "solve g.toml --misere", &["no misère play"]);
    refused("n = 3", "into = ['n', '0']", "solve g.toml", &["loops", "g.toml:4"]);
    refused("n = 3", "into = ['side']", "solve g.toml", &["`into` leaves a sum", "partisan"]);
}

#[test]
fn faults_in_a_file() {
    for (rule, cause) in [
        ("do = ['m = 1']", "no variable or stat `m`"),
        ("do = ['side = 1']", "by itself"),
        ("do = ['n + 1 = 2']", "cannot be assigned"),
        ("do = ['row += 1']", "plain `=`"),
        ("do = ['n = 1d6']", "dice"),
        ("do = ['for i in 0..1 row[i] = 0']", "`:` is missing"),
        ("for = ['k in 1..2']\ndo = ['k = 0']", "cannot be changed"),
        ("for = ['n in 1..2']", "already in use"),
        ("do = ['let row[0] = 0']", "`let` cannot name `row[0]`"),
        ("do = ['let t u = 0']", "`let` cannot name `t u`"),
        ("do = ['let “n” = 0']", "the name `n` is already in use"),
        ("into = ['1']", "has 2 values, and this has 1"),
        ("into = []", "leaves no position"),
        ("gian = 1", "did you mean `gain`"),
    ] {
        refused("n = 3, row = [1, 2]", rule, "solve g.toml", &[cause, "g.toml:"]);
    }
    refused("a = 'b', b = 1", "", "solve g.toml", &["variables before it"]);
    refused("", "", "solve g.toml", &["no `state`"]);
    refused("row = 'fill(5000, 0)'", "", "solve g.toml", &["4096 numbers"]);
}

#[test]
fn faults_in_a_call() {
    for (call, cause) in [
        ("solve example:fibonacci@1,2,3", "more values"),
        ("solve example:fibonacci@m=1", "no variable `m`"),
        ("solve example:fibonacci@n=1,2", "without a name"),
        ("solve example:fibonacci@1,n=2", "twice"),
        ("solve example:fibonacci@1,000", "thousands"),
        ("solve example:fibonacci@1.5", "not a whole number"),
        ("solve example:fibonacci@1e30", "2^53"),
        ("solve example:fibonacci --set n=3", "example:fibonacci@n="),
        ("solve example:chomp@7,7", "brackets"),
        ("solve example:chomp@rows=3", "--set rows="),
        ("solve example:chomp --set row_s=3", "did you mean"),
        ("solve example:tictactoe@side=2", "two sides"),
        ("solve example:attack", "no game"),
        ("solve missing.toml@3", "cannot read `missing.toml`"),
        ("solve nim@3 --set n=3", "only a game from a file"),
        ("map example:fibonacci", "--over n=0..20"),
        ("map example:fibonacci --over n=5..2", "empty"),
        ("map example:chomp --over row=1..2", "is a list"),
        ("map example:tictactoe --over side=0..1 --guess", "one side at a time"),
        ("map nim --over n=1..2", "--size"),
        ("period example:fibonacci", "is a file"),
    ] {
        run(call).refused(&[cause]);
    }
}

#[test]
fn damaged_files_never_panic() {
    let files = [
        include_str!("../../examples/chomp.toml"),
        include_str!("../../examples/turtles.toml"),
        include_str!("../../examples/ends.toml"),
        include_str!("../../examples/tictactoe.toml"),
    ];
    let (mut random, mut solved) = (Random(7), 0);
    let budget = Budget::default().max_states(300).max_work(20_000);
    for _ in 0..cases(1500) {
        let file = random.choose(&files).lines().filter(|line| !line.starts_with('#'));
        let mut bytes = file.collect::<Vec<_>>().join("\n").into_bytes();
        random.damage(
            &mut bytes,
            "0¦1¦-¦ - 9¦ / 2¦ * 2^62¦[¦]¦side¦, ¦..¦for ¦let ¦=¦'¦é¦[]¦len(row)¦ + 1",
        );
        let game = Loader::new().load_bytes("g.toml", &bytes).and_then(|file| file.game());
        let mut solver = Solver::new().misere(random.one_in(4));
        solved += usize::from(game.and_then(|game| solver.solve(&game.at("")?, &budget)).is_ok());
    }
    assert!(solved > 30, "{solved}");
}
