//! Published results.

use serde_json::json;

use crate::common::{Folder, run};
use crate::{KAYLES, rows};

/// The numbers of each lost position.
fn lost(folder: &Folder, map: &str) -> Vec<Vec<i64>> {
    let csv = folder.run(&format!("map {map} --only lose --format csv")).text();
    let numbers =
        |row: Vec<&str>| row[..row.len() - 1].iter().map(|n| n.parse().unwrap()).collect();
    rows(&csv).into_iter().map(numbers).collect()
}

#[test]
fn fibonacci_nim_is_lost_at_the_fibonacci_numbers() {
    let lost = lost(&Folder::new(), "example:fibonacci --over n=2..400").concat();
    assert_eq!(lost, [2, 3, 5, 8, 13, 21, 34, 55, 89, 144, 233, 377]);
    let solved = run("solve example:fibonacci --format json").json();
    assert_eq!(solved["names"], json!(["take 3", "take 11"]));
    assert_eq!(solved["moves"], json!(["example:fibonacci@97,6", "example:fibonacci@89,22"]));
}

#[test]
fn project_euler_325() {
    let lost = lost(&Folder::new(), "example:euclid --over x=1..10 --over y=1..10");
    assert_eq!(lost.iter().filter(|at| at[0] < at[1]).flatten().sum::<i64>(), 211);
}

#[test]
fn project_euler_260() {
    let file = r#"
        game.state = { x = 0, y = 0, z = 0 }
        [game.moves.take]
        for = ["a in 0..1", "b in 0..1", "c in (a + b == 0)..1",
               "k in 1..min(if(a, x, 999), if(b, y, 999), if(c, z, 999))"]
        do = ["let p = x - a * k", "let q = y - b * k", "let r = z - c * k",
              "x = min(p, q, r)", "z = max(p, q, r)", "y = p + q + r - x - z"]
    "#;
    let (folder, mut total) = (Folder::with("g.toml", file), 0);
    for at in lost(&folder, "g.toml --over x=0..100 --over y=0..100 --over z=0..100") {
        total += if at.is_sorted() { at.iter().sum() } else { 0 };
    }
    assert_eq!(total, 173_895);
}

#[test]
fn cutting_paper() {
    for (place, outcome) in [("2,2", "lose"), ("3,2", "lose"), ("4,2", "win")] {
        assert_eq!(
            run(&format!("solve example:paper@{place} --format json")).json()["outcome"],
            outcome
        );
    }
    let moves = &run("solve example:paper --format json").json()["moves"];
    assert_eq!(*moves, json!(["example:paper@2,2 example:paper@2,2"]));
}

#[test]
fn chomp_has_two_winning_bites() {
    let solved = run("solve example:chomp --format json").json();
    assert_eq!(solved["names"], json!(["bite 3 8", "bite 4 5"]));
    assert_eq!(solved["moves"][0], "example:chomp@[10,10,10,8,8,8,8,8]");
}

#[test]
fn domineering() {
    for (side, outcome) in [(2, "win"), (3, "win"), (4, "win"), (5, "lose")] {
        let call = format!(
            "solve example:domineering --set rows={side} --set columns={side} --format json"
        );
        let solved = run(&call).json();
        assert_eq!((&solved["outcome"], &solved["grundy"]), (&json!(outcome), &json!(null)));
    }
}

#[test]
fn mock_turtles() {
    let csv = run("map example:turtles --over coin=0..7 --grundy --format csv").text();
    let values: Vec<&str> = rows(&csv).iter().map(|row| row[2]).collect();
    assert_eq!(values, ["1", "2", "4", "7", "8", "11", "13", "14"]);
}

#[test]
fn misere_kayles() {
    let folder = Folder::with("g.toml", KAYLES);
    for map in ["g.toml --over n=0..28", "kayles --size 29"] {
        assert_eq!(lost(&folder, &format!("{map} --misere")).concat(), [1, 4, 9, 12, 20]);
    }
}

#[test]
fn codeforces_1537d() {
    let file = r#"
        game.state = { n = 12 }
        game.moves.take = { for = ["d in 2..floor(n / 2)"], when = "mod(n, d) == 0", do = ["n -= d"] }
    "#;
    let mut lost = lost(&Folder::with("g.toml", file), "g.toml --over n=1..599").concat();
    lost.retain(|n| n % 2 == 0);
    assert_eq!(lost, [2, 8, 32, 128, 512]);
}

#[test]
fn cses_1097() {
    let solved = run("solve example:ends --format json").json();
    assert_eq!((&solved["score"], &solved["outcome"]), (&json!("3"), &json!("win")));
    assert_eq!(solved["names"], json!(["right"]));
}

#[test]
fn tic_tac_toe_is_drawn_and_only_the_centre_answers_a_corner() {
    let solved = run("solve example:tictactoe --format json").json();
    assert_eq!(
        (&solved["outcome"], solved["names"].as_array().unwrap().len()),
        (&json!("draw"), 9)
    );
    let reply =
        run(&format!("solve {} --format json", solved["moves"][0].as_str().unwrap())).json();
    assert_eq!(reply["position"], "example:tictactoe@[1,0,0,0,0,0,0,0,0],side=1");
    assert_eq!(reply["names"], json!(["mark 4"]));
}
