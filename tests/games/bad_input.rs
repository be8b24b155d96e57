//! Each mistake exits 2 with its cause and its cure.

use crate::common::{Folder, run};

#[test]
fn a_bad_position_is_pointed_at() {
    let ran = run("solve nim@3 quen+knight@5,7");
    assert_eq!(
        ran.stderr,
        "error: unknown game `quen`\n   |\n   | nim@3 quen+knight@5,7\n   |       ^^^^ did you mean `queen`?\n"
    );
    for (position, parts) in [
        ("pawn@1,2", ["unknown game `pawn`", "choose from king"]),
        ("0.78@5", ["`8` is not an octal digit", "0 to 7"]),
        ("0.9@5", ["`9` is not an octal digit", "0 to 7"]),
        ("2.7@5", ["for ever", "start the code with `0.`"]),
        ("77@5", ["not an octal code", "0.07"]),
        ("leap:1,-1@3,3", ["for ever", "A + B must be above 0"]),
        ("king+ride:0,0@3,3", ["for ever", "A + B must be above 0"]),
        ("leap:-2,1@3,3", ["for ever", "A + B must be above 0"]),
        ("leap:1@3,3", ["needs two numbers", "leap:A,B"]),
        ("leap:1e13,1@3,3", ["limit", "shorter step"]),
        ("take:0..3@5", ["for ever", "at least 1"]),
        ("take:4..1@5", ["is empty", "smaller number first"]),
        ("take:cubes@5", ["not a list of amounts", "take:squares"]),
        ("take@5", ["how many", "take:1..4"]),
        ("take:1,1e19@5", ["limit", "single range"]),
        ("queen", ["does not say where", "queen@5,7"]),
        ("queen@5", ["two coordinates, not 1", "X,Y"]),
        ("queen@5 7", ["two coordinates", "X,Y"]),
        ("queen@5,-7", ["`-7` is negative", "from 0 up"]),
        ("queen@5,7.5", ["not a whole number", "such as 12"]),
        ("queen@5,", ["a number is missing", "whole number"]),
        ("nim@3 4 5", ["`4` is not a position", "commas"]),
        ("nim@1,000", ["thousands", "1_000"]),
        ("nim@1e100000", ["100000 digits", "smaller"]),
        ("queen+nim@1,2", ["heap game", "for a sum"]),
        ("queen+@1,2", ["name is missing", "queen+knight"]),
        ("nim:3", ["nothing after a colon", "`@`"]),
        ("''", ["no position", "queen@5,7"]),
        ("- nim@1", ["cannot stand beside", "alone"]),
    ] {
        run(&format!("solve {position}")).refused(&parts);
    }
}

#[test]
fn rules_that_give_no_answer_are_refused() {
    for (arguments, parts) in [
        ("solve queen@8,3 --board 8x8", ["8,3 is off the 8x8 board", "count from 0"]),
        ("solve knight@3,3 nim@2", ["a sum needs a game without draws", "--stuck loss"]),
        ("play bishop@3,3 nim@2", ["a sum needs a game without draws", "--stuck loss"]),
        ("map knight --grundy", ["Grundy values need", "--stuck loss"]),
        ("map queen --grundy --misere", ["no Grundy values", "leave out"]),
        ("solve kayles@500 --misere", ["searched as a whole", "smaller numbers"]),
        ("solve take:1..3@5,6e9 --misere", ["searched as a whole", "leave out --misere"]),
        ("solve knight@3,3 nim@1 --misere", ["a sum needs a game without draws", "--stuck loss"]),
        ("map kayles --size 500 --misere", ["searched as a whole", "smaller numbers"]),
        ("period queen", ["only heap games", "kayles"]),
        ("map queen@5,7", ["not a position", "leave out"]),
        ("map nim --size 4x4", ["no height", "--size N"]),
        ("map queen --size 0", ["--size", "from 1"]),
        ("map queen --plot queen.gif", ["queen.gif", ".svg or .png"]),
        ("map queen --plot nowhere/queen.png", ["cannot write", "check the path"]),
        ("map queen --size 200 --grundy", ["at most 100", "--format csv"]),
    ] {
        run(arguments).refused(&parts);
    }
}

#[test]
fn a_search_past_the_limit_is_refused_before_it_starts() {
    for arguments in [
        "solve queen+knight@1e6,1e6",
        "solve queen+knight@1e5000,3",
        "solve queen+knight@1e11,3",
        "solve queen+knight@10,10 --max-cells 120",
        "solve leap:-1,2+king@10,10 --max-cells 121",
        "solve queen@30000,30000 queen@40000,40000",
        "solve grundy@1e12",
        "solve take:squares@1e12",
        "solve officers@5000 --max-cells 1000",
        "map king --size 1000001 --format csv",
        "map king --size 1e19 --tally --max-cells 1e19",
        "map queen --size 40000 --grundy --format csv",
        "map nim --size 1001 --max-cells 1000",
        "period officers --limit 2e9",
    ] {
        let ran = run(arguments);
        assert_eq!(ran.stdout, "");
        ran.refused(&["limit", "--max-cells"]);
    }
    run("solve queen+knight@10,10 --max-cells 121").text();
    run("solve ride:450000,1@999999,999999").refused(&["memory", "shorter moves"]);
    run("solve bishop@1e30,2e30 --moves 1e18").refused(&["limit", "--moves"]);
}

#[test]
fn solve_names_the_bad_line_after_answering_those_before() {
    let ran = Folder::new().feed("solve -", "nim@0\r\n\r\nquen@1,2\r\nnim@1\r\n");
    assert_eq!(ran.stdout, "nim@0: lose\n");
    ran.refused(&["line 3", "`quen`", "`queen`"]);
}

#[test]
fn bad_input_to_the_judge_has_its_place() {
    for (input, parts) in [
        ("", ["empty", "T times", "type N M"]),
        ("2\n1 5 5\n4 5", ["ends before the M of query 2 of 2", "input:3:3", "lower T"]),
        ("2\r\n1 5 5\r\n", ["ends before the type of query 2", "input:2:5", "add the rest"]),
        ("1\n5 5 5\n", ["unknown piece type 5", "input:2:1", "4 (queen)"]),
        ("1\n1 0 5\n", ["N is 0", "input:2:3", "at least 1"]),
        ("1\n1 5 -5\n", ["`-5` is negative", "input:2:5", "whole number"]),
        ("1\n1 5 x\n", ["`x` is not a whole number", "input:2:5", "such as"]),
        ("1\n1 5 1,000\n", ["`1,000`", "input:2:5", "without commas"]),
        ("1\n1 5 5\n2 5 5\n", ["goes on", "input:3:1", "raise T"]),
        ("1e30\n", ["so many", "input:1:1", "T times"]),
    ] {
        Folder::new().feed("judge", input).refused(&parts);
    }
}
