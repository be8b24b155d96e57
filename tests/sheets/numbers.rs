//! Numbers in every locale, and cells that hold none.

use crate::common::Random;
use crate::{CLEAN_ODDS, csv};

#[test]
fn chances_are_read_as_people_type_them() {
    for [sword, shield, potion] in [
        ["1/8", "3 / 10", "23/40"],
        ["0,125", "0,3", "0,575"],
        ["12,5 %", "30\u{a0}%", "57,5%"],
        ["１２．５％", "３０％", "Rest"],
        ["125‰", "3E-1", "剩余"],
        ["1 in 8", ".3", "1 - 1/8 - 30%"],
    ] {
        csv(format!("item;chance\nsword;{sword}\nshield;{shield}\npotion;{potion}\n"))
            .gives(CLEAN_ODDS);
    }
}

#[test]
fn any_locales_numbers_keep_their_value() {
    let random = &mut Random(2);
    for _ in 0..300 {
        let (mark, group) = random.choose(&[
            (".", ","),
            (",", "."),
            (",", " "),
            (",", "\u{202f}"),
            (".", "'"),
            (",", ""),
        ]);
        let (mut sheet, mut expected) = ("item;weight\n".to_owned(), Vec::new());
        for row in 0..6 {
            let digits = random.below(9) as u32 + 1;
            let whole = (random.below(10usize.pow(digits)) + 1).to_string();
            // The first row shows which mark is the decimal one.
            let fraction =
                if row == 0 { "5" } else { random.choose(&["", "", "25", "125", "0625"]) };
            let groups: Vec<_> = whole
                .as_bytes()
                .rchunks(3)
                .rev()
                .map(|digits| str::from_utf8(digits).unwrap())
                .collect();
            let (mark, point) = if fraction.is_empty() { ("", "") } else { (mark, ".") };
            sheet += &format!("r{row};{}{mark}{fraction}\n", groups.join(group));
            let quote = if fraction.is_empty() { "" } else { "\"" };
            expected
                .push(format!("\"r{row}\", weight = {quote}{whole}{point}{fraction}{quote} }}"));
        }
        csv(sheet).holds(&expected.iter().map(String::as_str).collect::<Vec<_>>());
    }
}

#[test]
fn a_number_with_two_readings_needs_evidence() {
    csv("item,weight\na,5\nb,\"1,250\"\n").refused(&["cell B3", "two ways", "write 1250 or 1.25"]);
    csv("item;weight\na;5\nb;1.125\n").refused(&["cell B3", "write 1125 or 1.1250"]);
    csv("item\tweight\na\t5\nb\t1.250\n").refused(&["cell B3", "two ways"]);
    csv("item;weight\na;0,5\nb;0.5\nc;1,250\n").refused(&["cell B4", "two ways"]);
    csv("item;chance\na;1/1,250\n").refused(&["write 1/1250 or 1/1.25"]);

    csv("item;weight\na;3,75\nb;1,250\n").gives("a 3/4, b 1/4").notes(&["decimal mark"]);
    csv("item;weight;price\na;3750;0,5 €\nb;1.250;2,5\n")
        .gives("a 3/4, b 1/4")
        .notes(&["thousands separator"]);
    csv("item,weight\na,5\nb,1.250\n").gives("a 4/5, b 1/5").notes(&["decimal mark"]);
    csv("item,chance\na,1.875%\n").gives("a 3/160").without_notes();
}

#[test]
fn spoiled_cells_are_refused_by_cause() {
    for (cell, cause) in [
        ("#REF!", "spreadsheet error `#REF!`"),
        ("#DIV/0!", "spreadsheet error"),
        ("#NV", "spreadsheet error"),
        ("Err:502", "spreadsheet error"),
        ("=1-B2", "no saved value"),
        ("8-Jan", "date"),
        ("08. Jan", "date"),
        ("1月8日", "date"),
        ("2026-01-08", "date"),
        ("1/8/2026", "date"),
        ("n/a", "not a number"),
        ("NaN", "not a number"),
        ("#####", "not a number"),
        ("5-10", "range"),
        ("5%-10%", "range"),
        ("5-10%", "range"),
        ("1-3%", "range"),
        ("0.5-1%", "range"),
        ("1/64-1/128", "range"),
        ("0.5~0.7", "range"),
        ("TRUE", "not a number"),
        ("-", "no weight"),
        ("", "no weight"),
        ("-5", "negative"),
        ("1/0", "zero"),
    ] {
        csv(format!("item;weight\na;{cell}\nb;1\n")).refused(&["cell B2", cause]);
        csv(format!("weight;item\n1;a\n{cell};b\n").replace("#####", "?"))
            .refused(&["cell A3", cause]);
    }
    csv("item,weight\n1.23457E+11,1\n").refused(&["cell A2", "lost digits"]);
    csv("item,chance\na,100% - 1/8\nb,(5-4.9)\n").gives("a 7/8, b 1/10");
    csv("item,weight\n#N/A,1\n").refused(&["cell A2", "#N/A"]);
    csv("item,weight,notes\na,1,#REF!\n").gives("a 1");
}

#[test]
fn counts_come_from_one_column_or_two() {
    csv("item,weight,count_min,count_max\na,1,1,3\nb,1,2,2.0\nc,1,4,\nd,1,,\n").holds(&[
        "\"uniform(1, 3)\"",
        "\"b\", weight = 1, count = 2 }",
        "count = 4 }",
        "\"d\", weight = 1 }",
    ]);
    csv("item,weight,qty,damage\na,1,1-3,2d6\nb,1,2～5,-\n")
        .holds(&["\"uniform(1, 3)\", damage = \"2d6\"", "\"uniform(2, 5)\" }"])
        .notes(&["ranges in column C"]);
    csv("item,weight,min,max\na,1,3,1\n").refused(&["cell C2", "above the greatest"]);
    csv("item,weight,min,max\na,1,,2\n").refused(&["cell D2", "no least"]);
    csv("item,weight,count,min,max\na,1,1,1,2\n").refused(&["cell C2", "both"]);
    csv("item;weight;count\na;1;1,3\n").refused(&["cell C2", "decimal or a range"]);
    csv("item;weight;count\na;1;3-1\n").refused(&["cell C2", "range"]);
}
