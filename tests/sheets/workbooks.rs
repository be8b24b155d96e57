//! What only XLSX and ODS have: typed cells, formats, formulas, merges and several sheets.

use crate::writers::{edited, ods, ods_parts, xlsx, xlsx_parts, zip};
use crate::{CLEAN, CLEAN_ODDS, Loaded, load};

fn book(bytes: Vec<u8>) -> Loaded {
    load("drops.xlsx", bytes)
}

#[test]
fn a_format_gives_a_number_its_unit() {
    let cells = r#"a|<c s="1"><v>0.125</v></c>
b|<c s="3"><v>12.5</v></c>
c|<c s="4"><v>0.125</v></c>
d|12.500000000000002
e|12,5"#;
    book(xlsx(&format!("item|chance (%)\n{cells}")))
        .gives("a 1/8, b 1/8, c 1/8, d 1/8, e 1/8")
        .without_notes();
}

#[test]
fn a_typed_number_is_never_in_doubt() {
    for write in [xlsx, ods] {
        book(write("item|weight\n2001|1.125\n2.002E3|3.375"))
            .gives("2001 1/4, 2002 3/4")
            .without_notes();
        book(write("item|weight\na|0.5\nb|1,250")).refused(&["sheet Goblin, cell B3", "two ways"]);
        let thirds =
            "item|chance\na|33.333333333333336\nb|33.333333333333336\nc|33.333333333333336";
        book(write(thirds)).notes(&["as percent"]);
    }
}

#[test]
fn spoiled_cells_are_refused_by_cause() {
    let with = |cell: &str| format!("item|weight\na|1\nb|{cell}");
    for (cell, cause) in [
        (r#"<c t="e"><f>X1</f><v>#REF!</v></c>"#, "#REF!"),
        ("<c><f>1-B2</f></c>", "`=1-B2` has no saved value"),
        ("<c><f>1-B2</f><v/></c>", "no saved value"),
        (r#"<c><f t="shared" si="0"/></c>"#, "no saved value"),
        (r#"<c s="2"><v>46030</v></c>"#, "date"),
        (r#"<c t="d"><v>2026-01-08</v></c>"#, "date"),
        (r#"<c t="str"><f>""</f><v></v></c>"#, "no weight"),
        (r#"<c t="b"><v>1</v></c>"#, "TRUE"),
    ] {
        book(xlsx(&with(cell))).refused(&["drops.xlsx, sheet Goblin, cell B3", cause]);
    }
    book(ods(&with(r#"<table:table-cell table:formula="of:=1-[.B2]"/>"#)))
        .refused(&["cell B3", "no saved value"]);

    let zero = xlsx_parts(&[("Goblin", &with("<c><f>1-B2</f><v>0</v></c>"))], "");
    book(zip(&zero)).gives("a 1, b 0");
    let uncalculated = edited(zero, "</sheets>", r#"</sheets><calcPr fullCalcOnLoad="1"/>"#);
    book(zip(&uncalculated)).refused(&["cell B3", "no saved value"]);
}

#[test]
fn strings_are_whole_and_without_their_annotations() {
    let shared =
        "<si><r><t>R&amp;</t></r><r><t>D&#x5251;_x0021_</t></r><rPh><t>けん</t></rPh></si>";
    let sheet = [("Goblin", "item|weight\n<c t=\"s\"><v>0</v></c>|1")];
    book(zip(&xlsx_parts(&sheet, shared))).gives("R&D剑! 1");
    book(zip(&xlsx_parts(&sheet, ""))).refused(&["damaged"]);
    let cell = "<table:table-cell><office:annotation><text:p>no</text:p></office:annotation>\
        <text:p>a<text:s text:c=\"2\"/><text:span>b</text:span></text:p></table:table-cell>";
    book(ods(&format!("item|weight\n{cell}|1"))).gives("a  b 1");
}

#[test]
fn a_merged_cell_fills_its_rows() {
    let sheet = "item|weight|count\nCommon drops\na|1|2\nb||hidden\nc|2";
    let merges = r#"</sheetData><mergeCells><mergeCell ref="A2:C2"/><mergeCell ref="B3:B4"/><mergeCell ref="C3:C1048576"/></mergeCells>"#;
    let merged = edited(xlsx_parts(&[("Goblin", sheet)], ""), "</sheetData>", merges);
    book(zip(&merged))
        .gives("a 1/4, b 1/4, c 1/2")
        .holds(&["\"c\", weight = 2, count = 2"])
        .notes(&["row 2"]);
}

#[test]
fn repeats_stand_for_equal_cells_and_rows() {
    let ones = r#"<table:table-cell table:number-columns-repeated="2" office:value-type="float" office:value="1"/>"#;
    let parts = ods_parts(&format!("item|weight|count\na|{ones}\nb|2"));
    let parts = edited(
        parts,
        "</table:table-row><table:table-row>",
        r#"</table:table-row><table:table-row table:number-rows-repeated="6">"#,
    );
    book(zip(&parts)).gives("a 3/4, b 1/4").holds(&["weight = 1, count = 1"]);
}

#[test]
fn each_sheet_is_a_table() {
    let sheets = [
        ("Notes", "Ask before editing"),
        ("Goblin", "item|then|chance (%)\na||50\n|Gems|10"),
        ("Empty", ""),
        ("Gems", "item|weight\nruby|1\nopal|4\n|<c><f>SUM(B2:B3)</f><v>5</v></c>"),
    ];
    book(zip(&xlsx_parts(&sheets, "")))
        .gives("a 1/2, ruby 1/50, opal 2/25")
        .notes(&["sheet Notes: skipped", "(total)"]);
    book(zip(&xlsx_parts(&[sheets[0], ("Orc", "thing|weight\na|1")], "")))
        .refused(&["sheet Orc", "`outcome`"]);
    book(xlsx("")).refused(&["nothing in any cell"]);
}

#[test]
fn a_file_is_read_by_what_it_holds() {
    load("drops.csv", xlsx("item|weight\na|1")).gives("a 1");
    load("drops", ods("item|weight\na|1")).gives("a 1");
    load("drops.XLS", CLEAN).gives(CLEAN_ODDS);
}
