//! Files that are cut off, locked, of another kind or too large.

use oddsmith::ErrorKind;

use crate::writers::{edited, ods_parts, xlsx, xlsx_parts, zip};
use crate::{csv, data, load};

const SHEET: &str = "item|weight\na|1";

#[test]
fn a_workbook_cut_anywhere_is_refused() {
    for file in ["drop-groups.xlsx", "drop-groups.ods"] {
        let whole = std::fs::read(data(file)).unwrap();
        for length in (1..whole.len() - 2).step_by(41).chain(1..8) {
            load(file, &whole[..length]).refused(&["cut off", file]);
        }
    }
    let cut = edited(xlsx_parts(&[("Goblin", SHEET)], ""), "</sheetData></worksheet>", "");
    load("a.xlsx", zip(&cut)).refused(&["cut off"]);
}

#[test]
fn other_kinds_of_file_are_named() {
    let compound = b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1".to_vec();
    let stream = "EncryptedPackage".encode_utf16().flat_map(u16::to_le_bytes);
    let binary = edited(xlsx_parts(&[], ""), "xl/workbook.xml", "xl/workbook.bin");
    for (bytes, cause) in [
        (compound.iter().copied().chain(stream).collect(), "is encrypted"),
        (compound, "old .xls"),
        (zip(&[("META-INF/manifest.xml", "<manifest:encryption-data/>")]), "is encrypted"),
        (zip(&binary), ".xlsb"),
        (zip(&[("a.txt", "a")]), "holds no XLSX or ODS"),
        (b"<html><table>".to_vec(), "web page"),
        (b"version https://git-lfs.github.com/spec/v1\n".to_vec(), "Git LFS"),
        (vec![], "empty"),
    ] {
        load("a.xlsx", bytes).refused(&[cause, "a.xlsx"]);
    }
}

#[track_caller]
fn assert_past(bytes: Vec<u8>, limit: &str) {
    assert_eq!(load("a.xlsx", bytes).refused(&[limit, "a.xlsx"]).kind(), ErrorKind::Limit);
}

#[test]
fn the_unpacked_size_is_limited() {
    let mut book = xlsx(SHEET);
    // The unpacked size of the first part, in the archive's directory.
    let entry = book.windows(4).position(|bytes| bytes == b"PK\x01\x02").unwrap();
    book[entry + 24..entry + 28].copy_from_slice(&(257u32 << 20).to_le_bytes());
    assert_past(book, "256 MiB");

    let long = format!("<si><t>{}</t></si>", "a".repeat(1 << 20));
    let sheet = format!("item|weight{}", "\n<c t=\"s\"><v>0</v></c>|1".repeat(300));
    assert_past(zip(&xlsx_parts(&[("Goblin", &sheet)], &long)), "256 MiB");
}

#[test]
fn rows_and_columns_are_limited() {
    let repeated = |from: &str, attribute: &str| {
        zip(&edited(ods_parts(SHEET), from, &format!("{from} {attribute} ")))
    };
    assert_past(
        repeated("<table:table-row", "table:number-rows-repeated=\"99999999999\""),
        "2 million rows",
    );
    assert_past(
        repeated("<table:table-cell", "table:number-columns-repeated=\"99999999999\""),
        "16,384 columns",
    );
    assert_past(
        format!("item,weight\n{}", "a,1\n".repeat(2_001_000)).into_bytes(),
        "2 million rows",
    );
    assert_past(format!("item,weight\n{}", "a".repeat(9 << 20)).into_bytes(), "8 MiB");
    csv(format!("item,weight\n\"{}", "a,1\n".repeat(3 << 20))).refused(&["never closed"]);
}

#[test]
fn empty_space_costs_nothing() {
    let far = r#"<row r="1048576"><c r="XFD1048576" t="inlineStr"><is><t>end</t></is></c></row></sheetData>"#;
    let parts = edited(xlsx_parts(&[("Goblin", SHEET)], ""), "</sheetData>", far);
    let parts = edited(parts, "<sheetData>", r#"<dimension ref="A1:XFD1048576"/><sheetData>"#);
    load("a.xlsx", zip(&parts)).gives("a 1").notes(&["row 1048576"]);

    let padding = r#"<table:table-row table:number-rows-repeated="999999999">
        <table:table-cell table:number-columns-repeated="999999999"/></table:table-row></table:table>"#;
    load("a.ods", zip(&edited(ods_parts(SHEET), "</table:table>", padding))).gives("a 1");
}
