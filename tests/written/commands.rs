//! What the commands make of a game from a file.

use oddsmith::Loader;
use oddsmith::report::{Context, SolveQuestion};
use serde_json::json;

use crate::common::{Folder, assert_contains, run};

const FIBONACCI: &str = include_str!("../../examples/fibonacci.toml");

#[test]
fn a_position_is_written_in_several_ways() {
    let folder = Folder::with("My Games/Fib.toml", FIBONACCI);
    for place in ["@89", "@89,88", "@n=89", "@89, cap=88", "@cap=88,n=8.9e1"] {
        let solved = folder.run(&format!("solve 'My Games/Fib.toml{place}' --format json")).json();
        assert_eq!(solved["position"], "My Games/Fib.toml@89,88");
        assert_eq!((&solved["outcome"], &solved["score"]), (&json!("lose"), &json!(null)));
    }
    let sum = folder
        .run("solve NIM@2 'My Games/Fib.toml@2' 'example:chomp@[ 2, 1 ]' --format json")
        .json();
    assert_eq!(sum["position"], "nim@2 My Games/Fib.toml@2,1 example:chomp@[2,1]");
    assert_eq!(sum["names"], json!(["1: take 2"]));
    let lines = folder.feed("solve - --format csv", "example:ends\nnim@1\n").text();
    assert_eq!(
        lines,
        "position,outcome,grundy,moves,names,score\n\"example:ends@0,3\",win,,\"example:ends@0,2\",right,3\nnim@1,win,1,nim@0,take 1,\n"
    );
}

#[test]
fn a_report_reads_files_only_through_its_loader() {
    let folder = Folder::with("fib.toml", FIBONACCI);
    let (question, path) = (SolveQuestion::default(), folder.path("fib.toml"));
    let error = question.ask(path.to_str().unwrap(), &Context::default()).unwrap_err();
    assert_contains(error.message(), &["no loader"]);
    let context = Context::default().loading(|| Loader::new().files(|_| Ok(FIBONACCI.into())));
    assert!(question.ask("anywhere.toml@5", &context).is_ok());
}

#[test]
fn maps_have_their_variables_as_columns() {
    let csv = run("map example:turtles --over coin=-1..1 --grundy --format csv").text();
    assert_eq!(csv, "coin,outcome,grundy\n-1,lose,0\n0,win,1\n1,win,2\n");
    let cells = run("map example:ends@r=3 --over l=2..3 --format json").json();
    assert_eq!(
        cells["cells"],
        json!([{"l": 2, "outcome": "win", "score": "2"}, {"l": 3, "outcome": "win", "score": "3"}])
    );
    let stats = run("map example:chomp --over rows=1..2 --over columns=1..3 --only lose").text();
    assert_eq!(stats, "1,1 lose\n");
    let tally = run("map example:graph --over at=0..5 --tally --format json").json();
    assert_eq!(tally, json!({"win": 2, "lose": 2, "draw": 2}));
}

#[test]
fn pictures_are_labelled_with_the_ranges() {
    let folder = Folder::new();
    folder.run("map example:paper --over w=102..104 --over h=2..3 --grundy --plot p.svg").text();
    assert_contains(&folder.read("p.svg"), &[">w<", ">h<", ">104<", "w from 102 to 104"]);
    folder.run("map example:fibonacci --over n=2..50 --plot p.png").text();
    assert!(std::fs::read(folder.path("p.png")).unwrap().starts_with(b"\x89PNG"));
}

#[test]
fn a_rule_is_guessed() {
    let file = "game.state = { n = 0 }\ngame.moves.take = { for = ['k in 1..min(n, 4)'], do = ['n -= k'] }";
    let found =
        Folder::with("g.toml", file).run("map g.toml --over n=0..40 --guess --format json").json();
    assert_eq!(found["guesses"][0]["rule"], "mod(n, 5) == 0");
    assert_eq!(found["guesses"][0]["proved"], false);
}

#[test]
fn play_takes_names_and_places() {
    let folder = Folder::new();
    let ran = folder.feed("play example:fibonacci@4", "take 9\nhint\nTake  1\nundo\n3,2\ntake 2\n");
    assert_contains(&ran.stderr, &["not one move", "`take 1`"]);
    assert_contains(
        &ran.text(),
        &["You can win by take 1.", "moves: take 1, take 2, take 3", "@2,2 (take 1)", "You win!"],
    );
    let scored = folder.feed("play example:ends", "left\nleft\n").text();
    assert_contains(
        &scored,
        &["gains: you 4, the solver 5", "You gained 5, and the solver 8.", "The solver wins."],
    );
    let lost =
        folder.feed("play example:tictactoe --second", "mark 1\nmark 2\nmark 5\nmark 7\n").text();
    assert_contains(&lost, &["its `lose` holds", "The solver wins."]);
    let sum = folder.feed("play example:fibonacci@3 nim@2", "take 1\n2: take 1\n");
    assert_contains(&sum.stderr, &["in game 1 and in game 2"]);
}

#[test]
fn check_finds_what_is_idle_or_fails() {
    let file = "stats = { spare = 1, most = 2 }\ngame.state = { n = 3, turns = 0 }
        game.moves.take = { for = ['k in 1..min(n, most)'], do = ['n -= k', 'turns += 1'] }
        game.moves.never = { when = 'n > 3' }";
    let names = |file: &str| {
        let found: serde_json::Value = serde_json::from_str(
            &Folder::with("g.toml", file).run("check g.toml --format json").stdout,
        )
        .unwrap();
        found["findings"]
            .as_array()
            .unwrap()
            .iter()
            .map(|finding| finding["name"].clone())
            .collect::<Vec<_>>()
    };
    assert_eq!(names(file), ["unused-stat", "unused-state", "idle-action"]);
    assert_eq!(names(&file.replace("'n > 3'", "'n > 3', allow = ['idle-action']")).len(), 2);
    assert_eq!(names(&file.replace("n > 3", "1 / n > 3"))[2], "fails");
}

#[test]
fn examples_have_no_findings_and_survive_export() {
    let folder = Folder::new();
    for name in [
        "fibonacci",
        "euclid",
        "chomp",
        "paper",
        "turtles",
        "domineering",
        "tictactoe",
        "ends",
        "graph",
    ] {
        folder.run(&format!("check example:{name}")).text();
        folder.write("g.toml", folder.run(&format!("export example:{name}")).text());
        let solved = |game: &str| folder.run(&format!("solve {game}")).text().replace(game, "");
        assert_eq!(solved("g.toml"), solved(&format!("example:{name}")));
    }
}

#[test]
fn a_move_may_have_the_name_of_a_command() {
    let file = r#"
        game.state = { n = 2 }
        game.moves.u = { when = "n > 0", do = ["n -= 1"] }
        game.moves.h = { when = "n > 5", do = ["n -= 2"] }
    "#;
    let played = Folder::with("g.toml", file).feed("play g.toml", "h\nu\n").text();
    assert_contains(&played, &["Every move loses", "The solver moves to g.toml@0 (u)"]);
}

#[test]
fn a_move_into_one_position_needs_no_grundy_values() {
    let file = r#"
        game.state = { a = 0, b = 1 }
        game.win = "a == 2"
        game.moves.swap = { into = ["b, a"] }
    "#;
    let folder = Folder::with("g.toml", file);
    for flag in ["", "--misere"] {
        let map = folder.run(&format!("map g.toml --over b=1..2 --format csv {flag}")).text();
        assert_eq!(map, "b,outcome\n1,draw\n2,lose\n");
        let solved = folder.run(&format!("solve g.toml --format json {flag}")).json();
        assert_eq!((&solved["outcome"], &solved["names"]), (&json!("draw"), &json!(["swap"])));
    }
}
