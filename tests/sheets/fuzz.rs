//! Spoiled files end in an error, or in rules that export faithfully.

use std::io::{Cursor, Read};

use oddsmith::{Loader, SheetOptions};

use crate::common::{Random, cases};
use crate::writers::zip;
use crate::{data, load_with};

const SHEET: &str = "sep=;\nLoot\ntable;mode;out of;item;then;Chance (%);weight;qty;min;max;price;was;when\n\
    int;str;int;str;int;float\nx;chain;128;\"a\nb\";0;12,5;;1-3;;;5 €;p,q;TRUE\n;;256;;y;1/8;;;1;1.000\n\
    y;;;长剑;;25;1\n;;;盾;;75;3\n;;;Total;;100;4\n";

const SHAPES: [&str; 3] = [
    "Class,Picks,NoDrop,Item1,Prob1,Item2,Prob2,Count2\nx,2,5,a,3,y,2,1-3\ny,-3,,b,2,c,2\nz\n",
    "掉落组,Label,掉落内容\n1,x,\"7:2:50;8*2:30;2:1:20\"\n2,,\"[[9:3],[10:1]]\"\n3,,0\n",
    "Boss,zone,item,weight,do,no repeats\nx,p,a,1,refill(x),cycle\n,q,a,2\ny,p,a,1\n,p,b,1\n",
];

const PIECES: &str = "\" , ; \t \n \r | # ## = ' % ‰ / - ~ . 0 1 1,250 99999999999999999999 1e999 ( ) ％ 月 é \0 \u{feff} \
    Total rest item weight chance table min max int sep= < > </c> <c> <row> <v> <f/> &amp; &#0; _x _xD800_ \
    r=\"A1\" t=\"s\" s=\"9\" XFD1048576 4294967295";

fn mutate(bytes: &mut Vec<u8>, random: &mut Random) {
    let pieces = PIECES.replace(' ', "¦");
    for _ in 0..=random.below(3) {
        if random.one_in(4) {
            // A new value between quotes or tags leaves XML well formed.
            let at = random.below(bytes.len() + 1);
            let is_edge = |byte: &u8| b"\"<>;,\n".contains(byte);
            let start = bytes[..at].iter().rposition(is_edge).map_or(0, |edge| edge + 1);
            let end = bytes[at..].iter().position(is_edge).map_or(bytes.len(), |edge| at + edge);
            bytes.splice(start..end, random.piece(&pieces).bytes());
        } else {
            random.damage(bytes, &pieces);
        }
    }
}

/// The parts of a workbook that are read.
fn parts(file: &str) -> Vec<(String, Vec<u8>)> {
    let mut archive =
        ::zip::ZipArchive::new(Cursor::new(std::fs::read(data(file)).unwrap())).unwrap();
    let parts = (0..archive.len()).map(|index| {
        let (mut part, mut bytes) = (archive.by_index(index).unwrap(), Vec::new());
        part.read_to_end(&mut bytes).unwrap();
        (part.name().unwrap().into_owned(), bytes)
    });
    let is_read = |name: &str| {
        ["rels", "sheet", "workbook", "xl/s", "content"].iter().any(|part| name.contains(part))
    };
    parts.filter(|(name, _)| is_read(name)).collect()
}

#[test]
fn spoiled_files_never_panic() {
    let rounds = cases(1500);
    let random = &mut Random(rounds);
    let mut files = vec![SHEET.as_bytes().to_vec(); 5];
    files.extend(SHAPES.map(|sheet| sheet.as_bytes().to_vec()));
    let saved = [
        "gbk.csv",
        "unicode-text.txt",
        "title-and-total.csv",
        "german-excel.csv",
        "drop-groups.xlsx",
    ];
    files.extend(saved.map(|file| std::fs::read(data(file)).unwrap()));
    let books = ["drop-groups.xlsx", "styled-openpyxl.xlsx", "styled.ods"].map(parts);
    let plain = SheetOptions::new;
    let options = [
        plain().mode("weights"),
        plain().layout("matrix"),
        plain().layout("matrix-by-column"),
        plain().layout("lists"),
        plain().column("table", "A+B"),
        plain().out_of("128").first_row(3),
        plain().header_row(0).column("outcome", "A").column("chance", "B"),
    ];
    let mut read = 0;
    for _ in 0..rounds {
        let mut bytes = random.choose(&files);
        if random.one_in(3) {
            let mut parts = random.choose(&books);
            let part = random.below(parts.len());
            mutate(&mut parts[part].1, random);
            bytes = zip(&parts);
        } else {
            mutate(&mut bytes, random);
        }
        let options = if random.one_in(4) { random.choose(&options) } else { plain() };
        match load_with("a.csv", &bytes, options).0 {
            Ok(document) => {
                let toml = document.export();
                assert_eq!(
                    Loader::new().load_bytes("a.toml", toml.as_bytes()).unwrap().export(),
                    toml
                );
                read += 1;
            }
            Err(error) => assert!(error.to_string().contains("a.csv"), "no file in: {error}"),
        }
    }
    assert!(read > rounds / 10 && read < rounds * 9 / 10, "{read} of {rounds} were read");
}
