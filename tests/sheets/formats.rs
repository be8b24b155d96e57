//! A cell means what the spreadsheet shows. `tests/data/formats/make.py` wrote the `many` files.

use std::io::{Cursor, Read};

use oddsmith::{Ratio, SheetOptions};

use crate::common::{Random, cases, ratio};
use crate::writers::{Parts, edited, ods_parts, xlsx_parts, zip};
use crate::{Loaded, csv, load, load_with};

fn fixture(name: &str) -> Vec<u8> {
    std::fs::read(format!("{}/tests/data/formats/{name}", env!("CARGO_MANIFEST_DIR"))).unwrap()
}

fn book(parts: &Parts) -> Loaded {
    load("drops", zip(parts))
}

/// A sheet whose style 3 is `code`.
fn formatted(code: &str, lines: &str) -> Parts {
    let code = code.replace('"', "&quot;").replace('<', "&lt;");
    edited(xlsx_parts(&[("Goblin", lines)], ""), "0.0&quot;%&quot;", &code)
}

/// One bare-looking chance, which is per mille unless its format says otherwise.
fn one_chance(style: &str, value: &str) -> String {
    format!("item|chance (‰)\na|<c s=\"{style}\"><v>{value}</v></c>")
}

fn chance_in(loaded: &Loaded, table: &str) -> Ratio {
    let scenario = loaded.document().rules().scenario().main_table(table).build().unwrap();
    let odds = scenario.main_table().unwrap().odds(&Default::default()).unwrap();
    odds.outcomes()[0].chance().exact().unwrap().clone()
}

#[test]
fn other_programs_files_give_the_chances_that_they_show() {
    const USUAL: &str = "sword 1/200, shield 1/400, potion 1/125";
    for (name, odds) in [
        ("literal-percent.ods", "sword 1/200"),
        ("sections.ods", USUAL),
        ("condition-first.xlsx", USUAL),
        ("alternate-style.xlsx", USUAL),
        ("fixed-denominator.xlsx", USUAL),
        ("full-width-percent.xlsx", USUAL),
        ("one-in.xlsx", "sword 1/10, shield 1/40, potion 1/50"),
        ("empty-style.xlsx", USUAL),
        ("dotted-target.xlsx", USUAL),
        ("escaped-emoji.xlsx", "sword🗡 1/200, shield 1/400, potion 1/125"),
    ] {
        load(name, fixture(name)).gives(odds);
    }
}

/// The parts of a workbook, of which each `text:p` in a number's cell is gone unless `has_shown`.
fn unpacked(name: &str, has_shown: bool) -> Parts {
    let mut archive = ::zip::ZipArchive::new(Cursor::new(fixture(name))).unwrap();
    let count = archive.len();
    let part = |index| {
        let (mut file, mut text) = (archive.by_index(index).unwrap(), String::new());
        file.read_to_string(&mut text).ok()?;
        let cells = text.split_inclusive("</table:table-cell>").map(|cell| {
            match cell.rfind("<text:p>").filter(|_| !has_shown && cell.contains("office:value=")) {
                Some(shown) => cell[..shown].to_owned() + "</table:table-cell>",
                None => cell.to_owned(),
            }
        });
        Some((String::from_utf8_lossy(file.name_raw()).into_owned(), cells.collect()))
    };
    (0..count).filter_map(part).collect()
}

#[test]
fn every_format_means_the_same_from_each_writer() {
    let shown = String::from_utf8(fixture("many.tsv")).unwrap();
    let rows: Vec<Vec<&str>> = shown.lines().skip(1).map(|it| it.split('\t').collect()).collect();
    for (name, has_shown) in
        [("many-openpyxl.xlsx", true), ("many.xlsx", true), ("many.ods", true), ("many.ods", false)]
    {
        let bytes = zip(&unpacked(name, has_shown));
        let sheet = |sheet: &str| load_with(name, &bytes, SheetOptions::new().sheet(sheet));
        let understood = sheet("Understood");
        for row in &rows {
            assert_eq!(chance_in(&understood, row[0]), ratio(row[3]), "{name}: {row:?}");
        }
        for number in 1..=14 {
            let refused = format!("Refused{number}");
            sheet(&refused).refused(&[&format!("sheet {refused}, cell C2"), "format the cell"]);
        }
    }
    // Where LibreOffice's text is a number that we read, it gives the same chance. The last rows
    // are left out, since that text ignores their conditional formats.
    let mut compared = 0;
    for row in &rows[..rows.len() - 8] {
        let typed = csv(format!("item\tchance (‰)\tvalue\nx\t{}\t0.5\n", row[2]));
        if typed.0.is_ok() && row[2].contains(|c: char| c.is_ascii_digit()) && row[2] != "0.5K" {
            assert_eq!(chance_in(&typed, "drops"), ratio(row[3]), "{row:?}");
            compared += 1;
        }
    }
    assert!(compared > 55, "{compared}");
}

#[test]
fn codes_that_libreoffice_rewrites_are_read_too() {
    for (code, value, chance) in [
        ("1/0", "40", "1/40"),
        ("1\\/0", "40", "1/40"),
        ("0.00E+00%", "0.005", "1/200"),
        ("G/通用格式\"%\"", "5", "1/20"),
        ("[红色]t0.0%", "0.5", "1/2"),
        ("# ##0\"‱\"", "1250", "1/8"),
        ("0\"_x0025_\"", "5", "1/20"),
        ("", "5", "1/200"),
    ] {
        book(&formatted(code, &one_chance("3", value))).gives(&format!("a {chance}"));
    }
    for code in ["0%%", "0%\"‰\"", "0\"k%\"", "[<x]0%", "0;0;0;0;0", "#\\.##0\"%\"", "0\\/100"] {
        book(&formatted(code, &one_chance("3", "5"))).refused(&["cell B2", "number format"]);
    }
    book(&formatted("1/0", &one_chance("3", "0.025"))).refused(&["1 in 0.025", "no chance"]);
}

#[test]
fn a_remark_leaves_the_unit_and_a_magnitude_does_not() {
    let read = |code: &str, value| book(&formatted(code, &one_chance("3", value)));
    for code in [r#""ca. "0%"#, r#"0%" max.""#, r#"0% "(T1)""#, r#""Lv10: "0%"#] {
        read(code, "0.05").gives("a 1/20");
    }
    read(r#""1 in "0,," million""#, "5000000").gives("a 1/5000000");
    for word in [" million", " Thousand", "백만", " x1000", "E6", "000", "k2"] {
        read(&format!(r#""1 in "0"{word}""#), "5").refused(&["cell B2", "number format"]);
    }
    for code in [r#""."0"%""#, r#""0."0"%""#, r#"0%" of 10""#] {
        read(code, "5").refused(&["cell B2", "number format"]);
    }
}

#[test]
fn a_number_that_is_stored_as_text_has_the_unit_that_is_shown() {
    let text = |text: &str| format!(r#"<c s="3" t="inlineStr"><is><t>{text}</t></is></c>"#);
    let read = |code, cell| book(&formatted(code, &format!("item|chance (‰)\na|{}", text(cell))));
    for (code, cell, chance) in [
        (r#"@"%""#, "0.5", "1/200"),
        (r#"@"%""#, "0,5", "1/200"),
        ("@%", "0.5", "1/200"),
        (r#"0%;;;@"‱""#, "5", "1/2000"),
        (r#""1/"@"#, "40", "1/40"),
        (r#""1 in "@"#, "40", "1/40"),
        (r#"@" bp""#, "50", "1/200"),
        (r#"@"%""#, "rest", "1"),
        ("0%;@", "5", "1/200"),
        (r#"0"%""#, "5", "1/200"),
        ("_(0%_);;;_(@_)", "5", "1/200"),
    ] {
        read(code, cell).gives(&format!("a {chance}"));
    }
    read(r#"@" tries""#, "40").refused(&["cell B2", "number format"]);
    book(&formatted(r#""No. "@"#, &format!("item|weight\n{0}|{0}", text("007")))).gives("007 1");
}

#[test]
fn built_in_formats_are_known_in_every_locale() {
    let built_in = |id: u32| {
        let parts = formatted("0", &one_chance("1", "0.25"));
        book(&edited(parts, "numFmtId=\"10\"", &format!("numFmtId=\"{id}\"")))
    };
    for id in 0..90 {
        match id {
            0..=4 | 11 | 37..=41 | 43 | 48 | 49 | 59..=62 => drop(built_in(id).gives("a 1/4000")),
            9 | 10 | 12 | 13 | 67..=70 => drop(built_in(id).gives("a 1/4")),
            5..=8 | 42 | 44 | 63..=66 => drop(built_in(id).refused(&["cell B2", "$#,##0"])),
            23..=26 | 82.. => drop(built_in(id).refused(&["cell B2", "missing"])),
            _ => drop(built_in(id).refused(&["cell B2", "date"])),
        }
    }
    book(&formatted("0", &one_chance("9", "1"))).refused(&["cell B2", "missing"]);
}

#[test]
fn words_in_a_format_leave_all_but_a_chance_as_stored() {
    let cell = r#"<c s="3"><v>5000</v></c>"#;
    let lines = format!("item|weight|count|value\n{cell}|{cell}|{cell}|{cell}");
    for code in
        ["0\" BP\"", "\"x\"0", "\"$\"#,##0", "0,\"K\"", "0\\.0,\"万\"", "0,\"k gold\"", ";;;"]
    {
        book(&formatted(code, &lines))
            .holds(&["\"5000\", weight = 5000, count = 5000, value = 5000"]);
    }
}

#[test]
fn a_loot_template_goes_by_the_format_too() {
    let lines = "Entry|Item|Reference|Chance|QuestRequired|LootMode|GroupId|MinCount|MaxCount\n\
        10|501|0|<c s=\"3\"><v>50</v></c>|0|1|0|1|1";
    book(&formatted("0", lines)).gives("501 1/2");
    book(&formatted("0\" bp\"", lines)).gives("501 1/200");
    book(&formatted("0\" tries\"", lines)).refused(&["cell D2", "number format"]);
}

#[test]
fn a_merged_chance_keeps_its_format() {
    let parts = formatted("0\" bp\"", &(one_chance("3", "50") + "\nb"));
    let merge = r#"</sheetData><mergeCells><mergeCell ref="B2:B3"/></mergeCells>"#;
    book(&edited(parts, "</sheetData>", merge)).gives("a 1/200, b 1/200");
}

#[test]
fn a_fraction_that_is_shown_exactly_is_exact() {
    let mut random = Random(12);
    for _ in 0..cases(100) {
        let below = random.among(2..=9999);
        let above = random.among(1..=below);
        let value = (above as f64 / below as f64).to_string();
        let loaded = book(&formatted("?/????", &one_chance("3", &value)));
        assert_eq!(chance_in(&loaded, "Goblin"), Ratio::new(above, below));
    }
    book(&formatted("?/?", &one_chance("3", "0.33"))).gives("a 33/100");
}

#[test]
fn conditional_formats_go_by_priority() {
    let with = |rules: &str| {
        let styles = r#"</cellXfs><dxfs><dxf/><dxf><numFmt numFmtId="9"/></dxf>
            <dxf><numFmt numFmtId="200" formatCode="0\%"/></dxf></dxfs>"#;
        let parts = edited(formatted("0", &one_chance("0", "0.5")), "</cellXfs>", styles);
        book(&edited(parts, "</sheetData>", &format!("</sheetData>{rules}")))
    };
    let rule = |cells: &str, style: u32, priority: u32, more: &str| {
        format!(
            r#"<conditionalFormatting sqref="{cells}"><cfRule type="cellIs" operator="lessThan"
            dxfId="{style}" priority="{priority}" {more}><formula>60%</formula></cfRule></conditionalFormatting>"#
        )
    };
    with(&rule("A1:A9 C2", 1, 1, "")).gives("a 1/2000");
    with(&rule("A1 $B:$B", 1, 1, "")).gives("a 1/2");
    with(&(rule("B2", 1, 2, "") + &rule("2:2", 2, 1, ""))).gives("a 1/200");
    with(&(rule("B2", 0, 1, "") + &rule("B2", 1, 2, ""))).gives("a 1/2");
    with(&(rule("B2", 0, 1, "stopIfTrue=\"1\"") + &rule("B2", 1, 2, ""))).gives("a 1/2000");
    with(&rule("B2", 1, 1, "").replace("60%", "Z9")).refused(&["cell B2", "conditional"]);
    with(&rule("B2", 0, 1, "").replace("60%", "Z9")).gives("a 1/2000");
    let extension = r#"<extLst><ext><x14:conditionalFormatting><x14:cfRule type="expression">
        <xm:f>B2&lt;1</xm:f><x14:dxf><numFmt numFmtId="201" formatCode="0‱"/></x14:dxf></x14:cfRule>
        <xm:sqref>B2:B9</xm:sqref></x14:conditionalFormatting></ext></extLst>"#;
    with(extension).gives("a 1/20000");
}

#[test]
fn alternate_content_counts_once_wherever_it_stands() {
    let either = |choice: &str, fallback: &str| {
        format!(
            "<mc:AlternateContent><mc:Choice>{choice}</mc:Choice><mc:Choice>{choice}</mc:Choice>{fallback}</mc:AlternateContent>"
        )
    };
    let fallback = |inside: &str| format!("<mc:Fallback>{inside}</mc:Fallback>");
    let (style, cell) = (r#"<xf numFmtId="10"/>"#, r#"<c s="3"><v>5</v></c>"#);
    for (from, to) in [
        (style, either("<xf/><xf/>", &fallback(style))),
        (style, either(style, "")),
        (style, format!("<mc:AlternateContent/>{style}")),
        (style, either(style, &fallback(&either(style, &fallback(style))))),
        (cell, either("<c><v>9</v></c>", &fallback(cell))),
        ("<t>a</t>", either("<t>b</t>", &fallback("<t>a</t>"))),
    ] {
        book(&edited(formatted("0\\%", &one_chance("3", "5")), from, &to)).gives("a 1/20");
    }
}

#[test]
fn a_link_is_a_path() {
    for target in ["./a/../sheet0.xml", "/xl/./sheet0.xml", "..\\XL\\sheet0.xml", "sh%65et0.xml"] {
        let parts = xlsx_parts(&[("Goblin", "item|weight\na|1")], "");
        book(&edited(parts, "\"sheet0.xml\"", &format!("\"{target}\""))).gives("a 1");
    }
}

#[test]
fn escapes_are_undone_in_pairs() {
    for (stored, name) in [
        ("_xd83d__xDDE1__x0041_", "🗡A"),
        ("a_xD83D_b_xDDE1_", "a_xD83D_b_xDDE1_"),
        ("_xD83D__x0041_", "_xD83D_A"),
        ("_x005F_x0041_", "_x0041_"),
        ("_x+041_é_x00é_", "_x+041_é_x00é_"),
    ] {
        for cell in [stored.to_owned(), format!("<c t=\"str\"><f>A1</f><v>{stored}</v></c>")] {
            let parts = xlsx_parts(&[("Goblin", &format!("item|weight\n{cell}|1"))], "");
            book(&parts).gives(&format!("{name} 1"));
        }
    }
}

/// An ODS sheet of `lines`. Its common styles are `pct`, a literal `%`, its heir `heir`, and
/// `mille`.
fn styled(automatic: &str, lines: &str) -> Parts {
    let literal = |name: &str, sign: char| {
        format!(
            r#"<style:style style:name="{name}" style:family="table-cell" style:data-style-name="N{name}"/>
            <number:number-style style:name="N{name}"><number:number/><number:text>{sign}</number:text></number:number-style>"#
        )
    };
    let heir = r#"<style:style style:name="heir" style:parent-style-name="pct"/>"#;
    let common = format!("{heir}{}{}", literal("pct", '%'), literal("mille", '‰'));
    let table = "<table:table ";
    let mut parts = edited(ods_parts(lines), table, &format!("{automatic}{table}"));
    parts.push(("styles.xml".into(), format!("<office:styles>{common}</office:styles>")));
    parts
}

fn float(more: &str, value: &str, shown: &str) -> String {
    format!(
        r#"<table:table-cell {more} office:value-type="float" office:value="{value}"><text:p>{shown}</text:p></table:table-cell>"#
    )
}

#[test]
fn an_ods_style_is_found_wherever_it_stands() {
    let sheet = |automatic: &str, style: &str| {
        styled(automatic, &format!("item|chance (‱)\na|{}", float(style, "5", "")))
    };
    let (own, table) = (r#"table:style-name="own""#, r#"table:name="Goblin">"#);
    let child = r#"<style:style style:name="own" style:parent-style-name="heir"/>"#;
    book(&sheet(child, own)).gives("a 1/20");
    book(&sheet(&child.replace("own", "Default"), "")).gives("a 1/20");
    book(&sheet(&child.replace("/>", r#" style:family="table-row"/>"#), own)).gives("a 1/2000");
    book(&sheet(&child.replace("heir", "own"), own)).refused(&["cell B2", "missing"]);
    book(&sheet(&child.replace("parent", "data"), own)).refused(&["cell B2", "missing"]);
    let namesake =
        r#"<number:number-style style:name="Npct"><number:number/></number:number-style>"#;
    book(&sheet(&format!("{namesake}{child}"), own)).gives("a 1/20");

    let mapped = |condition: &str| {
        let map = format!(
            r#"><style:map style:condition="{condition}" style:apply-style-name="mille"/></style:style>"#
        );
        book(&sheet(&child.replace("/>", &map), own))
    };
    mapped("cell-content()&gt;=5").gives("a 1/200");
    mapped("cell-content-is-not-between(1,9)").gives("a 1/20");
    mapped("is-true-formula([.A1])").refused(&["cell B2", "conditional"]);

    let columns =
        r#"<table:table-column/><table:table-column table:default-cell-style-name="pct"/>"#;
    let by_column = |style| edited(sheet("", style), table, &format!("{table}{columns}"));
    let by_row = |style| {
        let row = r#"</table:table-row><table:table-row table:default-cell-style-name="mille">"#;
        edited(by_column(style), "</table:table-row><table:table-row>", row)
    };
    book(&by_column("")).gives("a 1/20");
    book(&by_row("")).gives("a 1/200");
    book(&by_row(r#"table:style-name="heir""#)).gives("a 1/20");
    let twice = float(r#"table:number-columns-repeated="2""#, "5", "");
    let repeated = styled("", &format!("item|chance (‱)\n{twice}"));
    book(&edited(repeated, table, &format!("{table}{columns}"))).gives("5 1/20");
}

#[test]
fn a_reading_is_held_against_the_shown_text() {
    let cell = |style: &str, value: &str, shown: &str| {
        let cell = float(&format!("table:style-name=\"{style}\""), value, shown);
        book(&styled("", &format!("item|chance (‰)\na|{cell}")))
    };
    for shown in ["0.5%", "0,50 %", "1%", "5E-01%", "0.5", "###"] {
        cell("pct", "0.5", shown).gives("a 1/200");
    }
    for shown in ["50%", "0.5‰", "0.7%", "1/2", "50"] {
        cell("pct", "0.5", shown).refused(&["cell B2", &format!("saved showing `{shown}`")]);
    }
    // Without a format, the text settles the unit if only one fits it.
    cell("", "0.5", "50%").gives("a 1/2");
    cell("", "0.5", "0.5%").gives("a 1/200");
    cell("", "40", "1 in 40").gives("a 1/40");
    cell("", "0.125", "1/8").gives("a 1/8");
    for shown in ["7%", "0.5 tries", "%50"] {
        cell("", "0.5", shown).refused(&["cell B2", "saved showing"]);
    }
}

#[test]
fn no_code_panics() {
    const PIECES: &str = "0¦#¦?¦.¦,¦/¦%¦‰¦;¦\"¦\\¦[¦]¦[<1]¦[$¦_¦*¦E+¦1¦ in ¦ ¦@¦General¦万¦k¦İ";
    let mut random = Random(5);
    for _ in 0..cases(400) {
        let code: String = (0..random.below(9)).map(|_| random.piece(PIECES)).collect();
        let value = random.piece("0¦0.3333333333333333¦40¦-1¦1e308¦5e-324");
        if let Err(error) = book(&formatted(&code, &one_chance("3", value))).0 {
            assert!(error.to_string().contains("cell B2"), "{code}: {error}");
        }
    }
}
