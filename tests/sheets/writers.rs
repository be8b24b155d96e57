//! Writes small workbooks, cell by cell.

use std::io::{Cursor, Write};

use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, ZipWriter};

pub type Parts = Vec<(String, String)>;

pub fn zip(parts: &[(impl AsRef<str>, impl AsRef<[u8]>)]) -> Vec<u8> {
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    let options = SimpleFileOptions::default()
        .compression_method(CompressionMethod::Deflated)
        .compression_level(Some(1));
    for (name, contents) in parts {
        zip.start_file(name.as_ref(), options).unwrap();
        zip.write_all(contents.as_ref()).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

/// `parts` with one stretch of text replaced.
#[track_caller]
pub fn edited(mut parts: Parts, from: &str, to: &str) -> Parts {
    let part = parts.iter_mut().find(|(_, text)| text.contains(from)).unwrap();
    part.1 = part.1.replacen(from, to, 1);
    parts
}

/// Lines of cells between `|`, each written by `cell` unless it is XML already.
fn rows(lines: &str, tag: &str, cell: impl Fn(&str) -> String) -> String {
    let row = |line: &str| {
        line.split('|')
            .map(|text| if text.starts_with('<') { text.to_owned() } else { cell(text) })
            .collect::<String>()
    };
    lines.lines().map(|line| format!("<{tag}>{}</{tag}>", row(line))).collect()
}

/// An XLSX workbook of named sheets. Its styles are 1 percent, 2 a date, 3 a literal `%` and 4 a
/// fraction, and its shared strings are `shared`.
pub fn xlsx_parts(sheets: &[(&str, &str)], shared: &str) -> Parts {
    let link = |id: &str, kind: &str, to: &str| {
        format!(
            r#"<Relationship Id="{id}" Type="http://schemas.openxmlformats.org/officeDocument/2006/relationships/{kind}" Target="{to}"/>"#
        )
    };
    let cell = |text: &str| match text {
        "" => "<c/>".to_owned(),
        _ if text.parse::<f64>().is_ok() => format!("<c><v>{text}</v></c>"),
        _ => format!(r#"<c t="inlineStr"><is><t>{text}</t></is></c>"#),
    };
    let mut links =
        link("s", "styles", "styles.xml") + &link("t", "sharedStrings", "/xl/sharedStrings.xml");
    let (mut list, mut parts) = (String::new(), Parts::new());
    for (number, (name, lines)) in sheets.iter().enumerate() {
        links += &link(&format!("r{number}"), "worksheet", &format!("sheet{number}.xml"));
        list += &format!(r#"<sheet name="{name}" r:id="r{number}"/>"#);
        let sheet =
            format!("<worksheet><sheetData>{}</sheetData></worksheet>", rows(lines, "row", cell));
        parts.push((format!("xl/sheet{number}.xml"), sheet));
    }
    let styles = r#"<styleSheet><numFmts><numFmt numFmtId="164" formatCode="0.0&quot;%&quot;"/></numFmts>
        <cellStyleXfs><xf numFmtId="14"/></cellStyleXfs><cellXfs><xf numFmtId="0"/><xf numFmtId="10"/>
        <xf numFmtId="58"/><xf numFmtId="164"/><xf numFmtId="13"/></cellXfs></styleSheet>"#;
    parts.extend(
        [
            (
                "_rels/.rels",
                format!(
                    "<Relationships>{}</Relationships>",
                    link("w", "officeDocument", "xl/workbook.xml")
                ),
            ),
            ("xl/_rels/workbook.xml.rels", format!("<Relationships>{links}</Relationships>")),
            ("xl/workbook.xml", format!("<workbook><sheets>{list}</sheets></workbook>")),
            ("xl/styles.xml", styles.to_owned()),
            ("xl/sharedStrings.xml", format!("<sst>{shared}</sst>")),
        ]
        .map(|(name, text)| (name.to_owned(), text)),
    );
    parts
}

/// An XLSX workbook with the one sheet Goblin.
pub fn xlsx(lines: &str) -> Vec<u8> {
    zip(&xlsx_parts(&[("Goblin", lines)], ""))
}

/// An ODS workbook with the one sheet Goblin.
pub fn ods_parts(lines: &str) -> Parts {
    let cell = |text: &str| match text {
        "" => "<table:table-cell/>".to_owned(),
        _ if text.parse::<f64>().is_ok() => {
            format!(r#"<table:table-cell office:value-type="float" office:value="{text}"/>"#)
        }
        _ => format!(
            r#"<table:table-cell office:value-type="string"><text:p>{text}</text:p></table:table-cell>"#
        ),
    };
    let table = format!(
        r#"<table:table table:name="Goblin">{}</table:table>"#,
        rows(lines, "table:table-row", cell)
    );
    vec![(
        "content.xml".to_owned(),
        format!("<office:document-content>{table}</office:document-content>"),
    )]
}

pub fn ods(lines: &str) -> Vec<u8> {
    zip(&ods_parts(lines))
}
