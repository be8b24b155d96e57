//! What `solve`, `map`, `period` and `judge` write.

use std::io::{BufRead, BufReader, Read, Write};
use std::process::Stdio;

use serde_json::json;

use crate::common::{Folder, run};

fn utf16(text: &str) -> Vec<u8> {
    format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect()
}

#[test]
fn solve_writes_json() {
    for (arguments, expected) in [
        ("queen@5,8", json!(["win", "2", ["queen@4,7", "queen@5,3"]])),
        ("queen@5,8 --moves 1", json!(["win", "2", ["queen@4,7"]])),
        ("wythoff@3,5", json!(["lose", "0", []])),
        ("knight@4,4", json!(["draw", null, ["knight@2,3", "knight@3,2"]])),
        ("knight@0,4", json!(["draw", null, []])),
        ("knight@0,4 --stuck loss", json!(["lose", "0", []])),
        ("king@0,0 --misere", json!(["win", null, []])),
        ("nim@3,4,5", json!(["win", "2", ["nim@1,4,5"]])),
        ("kayles@5", json!(["win", "4", ["kayles@2,2"]])),
        ("kayles@2", json!(["win", "2", ["kayles@0"]])),
        ("king@1,0 nim@2", json!(["win", "3", ["king@1,0 nim@1"]])),
        ("nim@1e20", json!(["win", "100000000000000000000", ["nim@0"]])),
        ("'ＱＵＥＥＮ＠５， ８'", json!(["win", "2", ["queen@4,7", "queen@5,3"]])),
    ] {
        let report = run(&format!("solve {arguments} --format json")).json();
        assert_eq!(
            json!([report["outcome"], report["grundy"], report["moves"]]),
            expected,
            "{arguments}"
        );
    }
}

#[test]
fn solve_says_why() {
    for (position, reason) in [
        ("nim@3,4,5", "3 xor 4 xor 5 = 2"),
        ("queen@4,7", "4,7 is the Wythoff pair"),
        ("kayles@1e30", "period 12 from heap 71, so this is like heap 76"),
        ("take:1..4@30", "30 mod 5 is 0"),
        ("knight@0,5", "stuck"),
    ] {
        let text = run(&format!("solve {position}")).text();
        assert!(
            text.lines().any(|line| line.starts_with("why") && line.contains(reason)),
            "{text}"
        );
    }
}

#[test]
fn solve_reads_a_position_a_line_however_it_was_saved() {
    let expected = "position,outcome,grundy,moves\n\
        \"queen@5,8\",win,2,\"queen@4,7; queen@5,3\"\nnim@1 nim@1,lose,0,\n";
    for input in [
        b"queen@5,8\nnim@1 nim@1\n".to_vec(),
        "\u{feff}# Two positions\r\n\r\n queen@5,8 # a win\r\nnim@1\tnim@1".into(),
        b"queen@5,8\rnim@1 nim@1\r\x1a".to_vec(),
        utf16("queen@5,8\r\nnim@1 nim@1\r\n"),
    ] {
        assert_eq!(Folder::new().feed("solve - --format csv", input).text(), expected);
    }
}

#[test]
fn solve_answers_each_line_before_it_reads_the_next() {
    let folder = Folder::new();
    let mut solve = folder.command("solve -");
    let mut child = solve.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    let mut answers = BufReader::new(child.stdout.take().unwrap()).lines();
    for (position, answer) in [("rook@2,2", "lose"), ("rook@2,3", "win, by rook@2,2")] {
        writeln!(child.stdin.as_ref().unwrap(), "{position}").unwrap();
        assert_eq!(answers.next().unwrap().unwrap(), format!("{position}: {answer}"));
    }
    assert!(child.wait().unwrap().success());
}

#[test]
fn judge_accepts_any_white_space() {
    for input in [
        b"2 1 5 5 4 5 5".to_vec(),
        b"\r\n2\r\n\r\n1\t5\x0b5\x0c\r\n 4  5 05 \r\n\x1a".to_vec(),
        "\u{feff}2\n1\u{a0}5\u{3000}５\n4 5 5\n".into(),
        utf16("2\r\n1 5 5\r\n4 5 5\r\n"),
    ] {
        assert_eq!(Folder::new().feed("judge", input).text(), "G\nB\n");
    }
    assert_eq!(Folder::new().feed("judge", "0\n").text(), "");
    let long = "7".repeat(5000);
    assert_eq!(
        Folder::new().feed("judge", format!("2 1 {long} {long} 4 {long} {long}")).text(),
        "G\nB\n"
    );
}

#[test]
fn a_closed_pipe_ends_quietly() {
    let folder = Folder::new();
    let mut map = folder.command("map king --size 20000 --format csv");
    let mut child = map.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    child.stdout.take().unwrap().read_exact(&mut [0; 100]).unwrap();
    let ended = child.wait_with_output().unwrap();
    assert_eq!((ended.status.code(), &ended.stderr[..]), (Some(0), &b""[..]));
}

#[test]
fn map_lists_cells() {
    for (arguments, expected) in [
        (
            "knight --size 2x3",
            "x,y,outcome\n0,0,lose\n0,1,draw\n0,2,draw\n1,0,draw\n1,1,draw\n1,2,win\n",
        ),
        (
            "rook --size 2 --grundy",
            "x,y,outcome,grundy\n0,0,lose,0\n0,1,win,1\n1,0,win,1\n1,1,lose,0\n",
        ),
        ("queen --board 4x6 --only lose", "x,y,outcome\n0,0,lose\n1,2,lose\n2,1,lose\n3,5,lose\n"),
        ("take:1..4 --size 11 --only lose", "heap,outcome\n0,lose\n5,lose\n10,lose\n"),
        ("kayles --size 3 --grundy", "heap,outcome,grundy\n0,lose,0\n1,win,1\n2,win,2\n"),
        ("king --size 3 --only draw", "x,y,outcome\n"),
        ("king --size 3 --tally", "win,lose,draw\n5,4,0\n"),
    ] {
        assert_eq!(run(&format!("map {arguments} --format csv")).text(), expected, "{arguments}");
    }
    let cell = |heap, outcome, grundy| json!({"heap": heap, "outcome": outcome, "grundy": grundy});
    let report = run("map nim --size 2 --grundy --format json").json();
    assert_eq!(report["cells"], json!([cell(0, "lose", "0"), cell(1, "win", "1")]));
    let report = run("map king --size 2 --only lose --format json").json();
    assert_eq!(report["cells"], json!([{"x": 0, "y": 0, "outcome": "lose"}]));
}

#[test]
fn map_counts_outcomes() {
    let tally = |arguments: &str| run(&format!("map {arguments} --tally --format json")).json();
    assert_eq!(tally("knight --size 6"), json!({"win": 4, "lose": 2, "draw": 30}));
    assert_eq!(
        tally("take:1,3,4 --size 7e11"),
        json!({"win": 5e11 as u64, "lose": 2e11 as u64, "draw": 0})
    );
    assert_eq!(tally("king --size 2 --grundy")["grundy"], json!({"0": 1, "1": 2, "2": 1}));
}

#[test]
fn map_draws_in_the_terminal() {
    assert_eq!(
        run("map knight --size 5x4").text(),
        "knight: 5 x 4 squares\n\n3  = = = ● =\n2  = · = = =\n1  = = · = =\n0  ● = = = =\n   0 1 2 3 4\n\n\
         the player to move: · win 2   ● lose 2   = draw 16\n"
    );
    let outline = run("map rook --size 160").text();
    assert_eq!(outline.lines().filter(|line| line.ends_with("⡠⠊")).count(), 40);
}

#[test]
fn a_png_has_each_lost_square_where_it_belongs() {
    let folder = Folder::new();
    folder.run("map queen --size 1000x700 --plot queen.png").text();
    let file = BufReader::new(std::fs::File::open(folder.path("queen.png")).unwrap());
    let mut reader = png::Decoder::new(file).read_info().unwrap();
    let mut pixels = vec![0; 3 * 1000 * 700];
    let frame = reader.next_frame(&mut pixels).unwrap();
    assert_eq!((frame.width, frame.height), (1000, 700));
    let goal = &pixels[3 * 1000 * 699..][..3];
    let lost = (0..).zip(pixels.chunks(3)).filter(|(_, pixel)| *pixel == goal);
    let mut lost: Vec<_> = lost.map(|(index, _)| (index % 1000, 699 - index / 1000)).collect();
    lost.sort_unstable();
    let lines: String = lost.iter().map(|(x, y)| format!("{x},{y} lose\n")).collect();
    assert_eq!(lines, run("map queen --size 1000x700 --only lose").text());
}

#[test]
fn an_svg_has_the_squares_and_a_legend() {
    let folder = Folder::new();
    folder.run("map queen --size 3 --plot queen.SVG").text();
    let svg = folder.read("queen.SVG");
    for part in
        ["<title>queen: 3 x 3 squares</title>", "lose (3)", "d=\"M1 0.5h1M2 1.5h1M0 2.5h1\""]
    {
        assert!(svg.contains(part), "no {part} in {svg}");
    }
    for arguments in [
        "king --size 1",
        "king --size 2x5000",
        "nim --size 1 --grundy",
        "0.07 --size 1e6",
        "rook --only draw",
    ] {
        for file in ["a.svg", "a.png"] {
            folder.run(&format!("map {arguments} --plot {file}")).text();
        }
        assert!(folder.read("a.svg").ends_with("</svg>\n"));
    }
}

#[test]
fn period_writes_json_and_csv() {
    let report = run("period kayles --format json").json();
    assert_eq!(
        json!([report["proved"], report["preperiod"], report["period"]]),
        json!([true, 71, 12])
    );
    for game in ["officers", "grundy", "nim", "take:squares", "0.156"] {
        let report = run(&format!("period {game} --limit 5000 --format json")).json();
        assert_eq!(json!([report["proved"], report["searched"]]), json!([false, 5000]), "{game}");
    }
    let csv = run("period take:1..4 --format csv").text();
    assert_eq!(csv, "game,proved,preperiod,period,searched\ntake:1..4,true,0,5,4\n");
}
