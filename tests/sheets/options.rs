//! What a caller says about a sheet.

use oddsmith::SheetOptions;

use crate::writers::{xlsx_parts, zip};
use crate::{CLEAN, csv_with, load_with};

fn options() -> SheetOptions {
    SheetOptions::new()
}

#[test]
fn columns_go_by_header_or_letter() {
    let sheet = "Loot\nitem,Ref No,P (%),value\nx,a,25,high\n";
    for (outcome, chance) in [("Ref No", "P (%)"), ("ref_no", "p"), ("B", "C")] {
        csv_with(
            sheet,
            options().column("outcome", outcome).column("chance", chance).column("value", ""),
        )
        .gives("a 1/4");
    }
    let headless = options().header_row(0).column("outcome", "A").column("weight", "B");
    csv_with("a;1,5\nb;4,5\n", headless).gives("a 1/4, b 3/4").without_notes();
}

#[test]
fn a_wrong_column_is_never_ignored() {
    csv_with(CLEAN, options().column("outcom", "x")).refused(&["did you mean `outcome`"]);
    csv_with(CLEAN, options().column("outcome", "ItemID")).refused(&["no column `ItemID`"]);
    csv_with("Reff,weight\na,1\n", options().column("outcome", "Refs"))
        .refused(&["did you mean `Reff`"]);
    csv_with(CLEAN, options().column("count", "N")).refused(&["no column `N`"]);
    csv_with(CLEAN, options().column("count", "a").column("count", "b")).refused(&["twice"]);
}

#[test]
fn rows_can_be_given() {
    let sheet = "item,weight\nold,1\n\nitem,weight\nsample,9\na,1\n";
    csv_with(sheet, options().header_row(4).first_row(6)).gives("a 1").notes(&["row 5 `sample`"]);
    csv_with(sheet, options().header_row(3)).refused(&["row 3 is empty"]);
    csv_with(sheet, options().header_row(u64::MAX)).refused(&["is empty"]);
    csv_with(sheet, options().header_row(4).first_row(4)).refused(&["below the header"]);
    csv_with(sheet, options().first_row(99)).refused(&["no rows"]);
    csv_with("title\n".repeat(200) + "item;weight\na;1\n", options().header_row(201)).gives("a 1");
}

#[test]
fn a_sheet_can_be_chosen() {
    let book =
        zip(&xlsx_parts(&[("Goblin", "item|weight\na|#REF!"), ("Orc", "item|weight\nb|1")], ""));
    load_with("a.xlsx", &book, options().sheet("orc")).gives("b 1");
    load_with("a.xlsx", &book, options().sheet("Goblim"))
        .refused(&["did you mean `Goblin`", "a.xlsx"]);
    csv_with(CLEAN, options().sheet("Orc")).refused(&["plain text"]);
}

#[test]
fn a_mode_is_for_tables_that_name_none() {
    let sheet = "table,mode,item,then,chance\nx,,a,,50%\n,,,y,50%\ny,push-off,b,,50%\n,,c,,50%\n";
    csv_with(sheet, options().mode("chain")).gives("a 1/2, b 1/8, c 1/8");
    csv_with(CLEAN, options().mode("wieghts")).refused(&["did you mean `weights`"]);
}
