//! Encodings, separators, line ends and quotes.

use encoding_rs::{BIG5, EUC_KR, GBK, SHIFT_JIS, WINDOWS_1250, WINDOWS_1251, WINDOWS_1252};
use oddsmith::SheetOptions;

use crate::common::Random;
use crate::{CLEAN, CLEAN_ODDS, csv, csv_with};

fn utf16(text: &str, to_bytes: fn(u16) -> [u8; 2]) -> Vec<u8> {
    text.encode_utf16().flat_map(to_bytes).collect()
}

#[test]
fn separators_line_ends_and_unicode_forms_combine() {
    for separator in [",", ";", "\t", "|", ", "] {
        for end in ["\n", "\r\n", "\r"] {
            for lead in ["", "\u{feff}", "\u{feff}\n\n", &format!("sep={separator}\n")] {
                let text = format!("{lead}{}", CLEAN.replace(',', separator)).replace('\n', end);
                for bytes in [
                    text.clone().into_bytes(),
                    utf16(&text, u16::to_le_bytes),
                    utf16(&text, u16::to_be_bytes),
                ] {
                    csv(bytes).gives(CLEAN_ODDS).without_notes();
                }
            }
        }
    }
    csv("\"sep=^\"\nitem^weight\na,b^1").gives("a,b 1");
}

#[test]
fn a_title_with_commas_does_not_choose_the_separator() {
    csv("Drops, rates, and so on\nItem;Weight\na, b, c;1,5\nd, e, f;4,5\n")
        .gives("a, b, c 1/4, d, e, f 3/4");
}

#[test]
fn legacy_encodings_are_recognised_and_named() {
    for (encoding, header, first, second) in [
        (GBK, "道具,权重", "剑", "盾"),
        (GBK, "item,weight", "屠龙宝刀", "生命药水"),
        (BIG5, "道具,權重", "劍", "盾"),
        (BIG5, "item,weight", "屠龍寶刀", "生命藥水"),
        (SHIFT_JIS, "アイテム,重み", "剣", "盾"),
        (EUC_KR, "아이템,가중치", "검", "방패"),
        (WINDOWS_1251, "Предмет,Вес", "Меч", "Щит"),
        (WINDOWS_1250, "Przedmiot,Waga", "Złoty miecz", "Żelazna tarcza"),
        (WINDOWS_1252, "Objet,Poids", "Épée", "Bouclier"),
        (WINDOWS_1252, "Artículo,Peso", "Poción", "Puñal"),
    ] {
        let text = format!("{header}\n{first},1\n{second},3\n");
        let (bytes, odds) = (encoding.encode(&text).0, format!("{first} 1/4, {second} 3/4"));
        csv(&bytes).gives(&odds).notes(&[encoding.name(), "give `encoding`"]);
        csv_with(&bytes, SheetOptions::new().encoding(encoding.name()))
            .gives(&odds)
            .without_notes();
    }
}

#[test]
fn bytes_of_another_encoding_are_refused_at_their_line() {
    csv(["item,weight\n长剑,1\n盾牌,1\n".as_bytes(), b"Gro\xdf,1\n"].concat()).refused(&[
        "line 4",
        "not UTF-8",
        "encoding(gbk)",
    ]);
    csv_with(b"item,weight\nGro\xdf,1\n", SheetOptions::new().encoding("utf-8"))
        .refused(&["line 2", "not UTF-8"]);
    csv_with(CLEAN, SheetOptions::new().encoding("gbkk")).refused(&["did you mean `gbk`"]);
    csv(b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR\0\0\x01\0\0\0\x01\0\x08\x06\x01\x02\x03")
        .refused(&["binary", "drops.csv"]);
    csv(" \n").refused(&["empty", "drops.csv"]);
}

/// Rows, quotes, line ends and characters all come to straddle the reader's chunks.
#[test]
fn a_long_file_reads_back_as_it_was_written() {
    let random = &mut Random(1);
    for encoding in [encoding_rs::UTF_8, GBK] {
        let name = |random: &mut Random, number| {
            let pieces: &[&str] = if number < 30_000 {
                &["a", "\"", ",", "\r\n", "\n"]
            } else {
                &["a", "\"", "长剑", "药水"]
            };
            format!(
                "{number}{}x",
                (0..random.below(9)).map(|_| random.choose(pieces)).collect::<String>()
            )
        };
        let names: Vec<String> = (0..60_000).map(|number| name(random, number)).collect();
        let rows: String =
            names.iter().map(|name| format!("1,\"{}\"\r\n", name.replace('"', "\"\""))).collect();
        let text = format!("weight,item\r\n{rows}");
        assert!(csv(encoding.encode(&text).0).document().rules().outcomes().eq(&names));
        let line = format!("line {},", text.matches('\n').count() + 1);
        csv(encoding.encode(&(text + "#REF!,last")).0).refused(&[&line]);
    }
}

#[test]
fn quotes_hold_anything_and_must_close() {
    csv("item,weight\n \"a, \"\"b\"\"\" ,\"1\"\n\"Big\" 12\" axe,1\n")
        .gives("a, \"b\" 1/2, \"Big\" 12\" axe 1/2");
    csv("item,weight,notes\nsword,1,\"rare\nshield,1,\n").refused(&["cell C2", "never closed"]);
    csv("item,weight,notes\nsword,1,\"rare\nshield,1,\"common\"\n")
        .refused(&["cell C2", "never closed"]);
}

#[test]
fn a_stray_separator_is_refused() {
    csv("item,weight\nsword,12,5\nshield,30\n").refused(&["cell C2", "3 cells", "quotes"]);
    csv("item,weight,notes\nsword,12,5,rare\n").refused(&["cell D2", "4 cells"]);
    csv("item,weight,notes\nsword,12,rare, and sharp\n").gives("sword 1");
    csv("item,weight,\nsword,12,5\n").notes(&["ignored column C"]);
}

#[test]
fn guards_against_formulas_are_undone() {
    csv("item,weight\n'=1+1,1\n''tis,1\n'tis not,1\n=\"007\",1\n")
        .gives("=1+1 1/4, 'tis 1/4, 'tis not 1/4, 007 1/4");
}
