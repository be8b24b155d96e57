//! The questions that a front end asks to draw a game: a turn, and a window on a map.

use oddsmith::report::unstable::WindowQuestion;
use oddsmith::report::{Context, Format, GameRules, Report, TurnQuestion};
use oddsmith::{Budget, Play, Solver};
use serde_json::{Value, json};

use crate::common::assert_contains;
use crate::{cells, map, solve, solve_with};

fn parsed(report: oddsmith::Result<Report>) -> Value {
    let mut text = Vec::new();
    report.unwrap().write(Format::Json, &mut text).unwrap();
    serde_json::from_slice(&text).unwrap()
}

fn turn(position: &str, made: Option<&str>) -> Value {
    let mut question = TurnQuestion::default();
    question.made = made.map(Into::into);
    parsed(question.ask(position, &Context::default()))
}

fn window(corner: &str, size: u64, grundy: bool, rules: &GameRules) -> oddsmith::Result<Report> {
    let mut question = WindowQuestion::default();
    (question.size, question.grundy, question.rules) = (Some(size), grundy, rules.clone());
    question.ask(corner, &Context::default())
}

#[test]
fn the_options_are_just_the_legal_moves() {
    let counts = [("queen@5,7", 17), ("nim@3,4", 7), ("kayles@5", 5), ("grundy@7 king@1,1", 6)];
    for (position, count) in counts {
        let turn = turn(position, None);
        let (options, mut winning) = (turn["options"].as_array().unwrap(), Vec::new());
        assert_eq!((options.len(), &turn["more_options"]), (count, &json!(false)), "{position}");
        for option in options {
            let (name, budget) = (option["name"].as_str().unwrap(), Budget::default());
            let mut play = Play::new(Solver::new(), position.parse().unwrap(), &budget).unwrap();
            play.make_move(name).unwrap();
            assert_eq!(option["position"], play.position().to_string());
            assert_eq!(option["outcome"], play.solution(&budget).unwrap().outcome().name());
            winning.extend((option["outcome"] == "lose").then_some(name));
        }
        let mut best = solve(position).names().to_vec();
        winning.sort_unstable();
        best.sort();
        assert_eq!(winning, best);
        assert!(options.contains(&turn["reply"]), "{position}");
    }
}

#[test]
fn a_huge_position_lists_some_moves_and_takes_any() {
    let listed = turn("rook@1e30,5", None);
    assert_eq!(listed["options"].as_array().unwrap().len(), 1000);
    assert_eq!(
        [&listed["more_options"], &listed["reply"]["name"]],
        [&json!(true), &json!("to 5,5")]
    );
    let made = turn("nim@1e30,2", Some("take 1 from heap 2"));
    assert_eq!([&made["more_options"], &made["parts"][0]["at"][1]], [&json!(true), &json!("1")]);
    assert_eq!(turn("nim@1", Some("take 1"))["reply"], Value::Null);
}

#[test]
fn a_game_from_a_file_has_its_variables_its_gains_and_its_splits() {
    let marked = turn("example:tictactoe", Some("mark 4"));
    let variables = json!([
        { "name": "board", "is_list": true, "values": [0, 0, 0, 0, 1, 0, 0, 0, 0] },
        { "name": "side", "is_list": false, "values": [1] },
    ]);
    assert_eq!(marked["parts"][0]["variables"], variables);
    let outcomes = marked["options"].as_array().unwrap().iter().map(|it| &it["outcome"]);
    assert!(outcomes.eq(["draw", "win", "draw", "win", "win", "draw", "win", "draw"].iter()));
    let ends = turn("example:ends", Some("left"));
    assert_eq!(ends["made"], json!({ "name": "left", "gain": "4" }));
    assert_eq!(ends["parts"][0]["stats"][1], json!({ "name": "x[1]", "value": "5" }));
    let cut = &turn("nim@1 example:paper@4,2", None)["options"][1];
    assert_eq!([&cut["part"], &cut["to"]], [&json!(1), &json!([["2", "2"], ["2", "2"]])]);
}

#[test]
fn a_window_is_a_part_of_the_map() {
    let games = ["queen", "knight", "rook+leap:2,-1", "nightrider", "kayles", "take:squares"];
    for (game, misere, grundy) in games
        .into_iter()
        .flat_map(|game| [(game, false, false), (game, true, false), (game, false, true)])
    {
        let mut rules = GameRules::default();
        (rules.misere, rules.stuck_loses) = (misere, grundy);
        let solver = Solver::new().misere(misere).stuck_loses(grundy).grundy(grundy);
        let whole = cells(&mut map(&solver, game, 12, 10), None);
        let (corner, y) = if whole.len() > 12 { ("7,5", 5) } else { ("7", 0) };
        let part = parsed(window(&format!("{game}@{corner}"), 5, grundy, &rules));
        for cell in whole.iter().filter(|cell| cell.x() >= 7 && cell.y() >= y) {
            let (x, y) = (cell.x() as usize - 7, (cell.y() - y) as usize);
            assert_eq!(part["outcomes"][y].as_str().unwrap()[x..=x], cell.outcome().name()[..1]);
            assert_eq!(part["grundy"][y][x], json!(cell.grundy().map(|it| it.to_string())));
        }
    }
}

#[test]
fn a_window_may_be_far_out_or_over_the_edge() {
    let mut rules = GameRules::default();
    let lost = solve_with(&mut Solver::new(), "queen@1e18,2e18").moves()[0].to_string();
    assert_eq!(parsed(window(&lost, 2, false, &rules))["outcomes"], json!(["lw", "ww"]));
    rules.board = Some([2, 2]);
    assert_eq!(parsed(window("king@1,0", 2, false, &rules))["outcomes"], json!(["w-", "w-"]));
    for (corner, size, cause) in [("nim@1,2", 2, "no corner"), ("king@0,0", 2000, "cells")] {
        assert_contains(&window(corner, size, false, &rules).unwrap_err().to_string(), &[cause]);
    }
}
