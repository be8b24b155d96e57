//! Tables as studios keep them: wide, packed, in a matrix, or named by several columns.

use oddsmith::SheetOptions;

use crate::common::Folder;
use crate::writers::{ods, xlsx, xlsx_parts, zip};
use crate::{Loaded, csv, csv_with, load, load_with};

const WIDE: &str = "Class|Picks|NoDrop|Item1|Prob1|Item2|Prob2\nimp|1|5|coin|3|trinkets|2\ntrinkets|1||ring|3|charm|1\n";
const WIDE_ODDS: &str = "coin 3/10, ring 3/20, charm 1/20";
const PACKED: &str = "掉落组|掉落内容\n101|2001:50;2002:30;102:20\n102|3001:3;3002:1\n";
const PACKED_ODDS: &str = "2001 1/2, 2002 3/10, 3001 3/20, 3002 1/20";
const MATRIX: &str = "box|common|rare|epic\nplain|85|15|\ngilded||80|20\n";
const BY_COLUMN: &str = "item|plain|gilded\ncommon|85|\nrare|15|80\nepic||20\n";
const MATRIX_ODDS: &str = "common 17/20, rare 3/20";
const COMPOSITE: &str = "monster,rank,source,item,percentage\nwolf,low,carve,pelt,70\nwolf,low,carve,fang,30\n\
    wolf,high,carve,pelt,40\nwolf,high,carve,fang,60\nwolf,high,capture,claw,100\n";

fn layout(name: &str) -> SheetOptions {
    SheetOptions::new().layout(name)
}

/// A sheet whose one table has this packed cell.
fn packed(cell: &str, options: SheetOptions) -> Loaded {
    csv_with(format!("ID,Content\n7,\"{cell}\"\n"), options)
}

#[test]
fn each_shape_reads_alike_however_it_is_saved() {
    for (sheet, options, odds) in [
        (WIDE, SheetOptions::new(), WIDE_ODDS),
        (WIDE, layout("wide"), WIDE_ODDS),
        (PACKED, SheetOptions::new(), PACKED_ODDS),
        (PACKED, layout("packed"), PACKED_ODDS),
        (MATRIX, layout("matrix"), MATRIX_ODDS),
        (BY_COLUMN, layout("matrix-by-column"), MATRIX_ODDS),
    ] {
        for above in ["", "Drops\n\n", "# exported today\n"] {
            let sheet = format!("{above}{sheet}");
            let mut files = vec![xlsx(&sheet), ods(&sheet)];
            for separator in [",", ";", "\t", "|"] {
                let quoted = |cell: &str| match cell.contains(separator) {
                    true => format!("\"{cell}\""),
                    false => cell.to_owned(),
                };
                let line =
                    |line: &str| line.split('|').map(quoted).collect::<Vec<_>>().join(separator);
                let text = sheet.lines().map(line).collect::<Vec<_>>().join("\r\n");
                files.push(
                    format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect(),
                );
                files.push(text.into_bytes());
            }
            for file in files {
                load_with("a.csv", file, options.clone()).gives(odds);
            }
        }
    }
}

#[test]
fn numbered_headers_have_many_spellings() {
    for header in [
        "Treasure Class,item_1,weight_1,item_2,weight_2",
        "ID,Item1ID,Item1Weight,Item2ID,Item2Weight",
        "Monster,Drop #1,Rate #1,Drop #2,Rate #2",
        "掉落组,道具１,權重１,道具２,權重２",
        "编号,物品一,概率一,物品二,概率二",
        "Gegner,Gegenstand 1,Gewicht 1,Gegenstand 2,Gewicht 2",
        "ID,Item1,Probabilidade1,Item2,Probabilidade2",
        "Boss,Item,Weight,Item,Weight",
        "Boss,Item,Weight,Item2,Weight2",
        "Boss,Item 1,Weight,Item 2,Weight",
    ] {
        csv(format!("{header}\nx,a,1,b,3\n")).gives("a 1/4, b 3/4");
    }
    csv("掉落组,道具1,权重1,道具2,权重2\nid,item1,weight1,item2,weight2\nint,int,int,int,int\n1,7,1,0,3\n2,8,1,0,0\n")
        .gives("7 1/4");
    csv("Mob,Item1,%,Qty,Item2,%,Qty\nx,a,10,3,b,20,4\n")
        .gives("a 1/10, b 1/5")
        .holds(&["20, count = 4"]);
    csv("Mob,Qty,Item1,Weight1,Qty,Item2,Weight2\nx,3,a,1,4,b,3\n").notes(&["B `Qty`, E `Qty`"]);
    let named = csv("Mob,Common item,Common rate,Rare item,Rare rate\nx,11,9,12,1\n");
    assert!(!named.refused(&["`Item1`"]).to_string().contains("matrix"));
    let odd = "Mob,Thing1,Per1,Thing2,Per2\nx,a,1,b,3\n";
    csv(odd).refused(&["layout(wide)", "`Thing`, `Per`"]);
    csv_with(odd, layout("wide").column("outcome", "Thing").column("chance", "Per"))
        .gives("a 1/4, b 3/4");
}

#[test]
fn numbers_that_are_no_chances_are_weights() {
    let sheet = |a: &str, b: &str| format!("Class;Item1;Prob1;Item2;Prob2\nx;a;{a};b;{b}\n");
    csv(sheet("30", "20")).gives("a 3/5, b 2/5").notes(&["as weights", "out_of"]);
    csv(sheet("1", "1")).gives("a 1/2, b 1/2");
    csv(sheet("30%", "1/5")).gives("a 3/10, b 1/5");
    csv(sheet("0,3", "0,2")).gives("a 3/10, b 1/5");
    csv(sheet("0,3", "0,2") + "y;a;1;b;0,5\n").gives("a 3/10, b 1/5");
    csv(sheet("30", "20").replace("Prob1", "Prob1 (%)")).gives("a 3/10, b 1/5");
    csv_with(sheet("30", "20"), SheetOptions::new().out_of("1000")).gives("a 3/100, b 1/50");
    csv_with(sheet("90", "80"), SheetOptions::new().mode("independent").out_of("100"))
        .gives("a 9/10, b 4/5");
    csv(sheet("30", "20").replace("Prob2", "Prob2 (‰)")).refused(&["cell E1", "another unit"]);
}

#[test]
fn picks_repeat_a_table_or_list_its_items() {
    let sheet = |picks: &str| {
        format!(
            "Treasure Class\tgroup\tPicks\tNoDrop\tItem1\tProb1\tItem2\tProb2\tItem3\tProb3\tDropChance\n\
            Act 1\nboss\t1\t{picks}\t4\tgem\t2\tjunk\t2\torb\t2\t0.6\njunk\t1\t\t\trag\t1\tbone\t1\n"
        )
    };
    csv(sheet("2")).gives("gem 9/25, rag 19/100, bone 19/100, orb 9/25");
    csv(sheet("-3"))
        .gives("gem 1, rag 1/2, bone 1/2")
        .holds(&["\"gem\", chance = \"100%\", count = 2"]);
    csv(sheet("-9")).gives("gem 1, rag 3/4, bone 3/4, orb 1");
    csv(sheet("-1.5")).refused(&["cell C3", "whole number"]);
    csv("ID,Item1,Count1,Weight1,Item2,Count2,Weight2\nx,a,1-3,1,x,5,1\n")
        .holds(&["count = \"uniform(1, 3)\"", "outcome = \"x\", weight = 1, count = 5"]);
    csv_with(WIDE, SheetOptions::new().column("then", "")).gives("coin 3/10, trinkets 1/5");
}

#[test]
fn a_table_is_not_merged_with_the_picks_of_another() {
    let [picked, named] = ["imp,2,a,1,b,1", "imp (one pick),1,c,1,d,1"];
    let sheet = |rows: [&str; 2]| {
        csv(format!("Class,Picks,Item1,Weight1,Item2,Weight2\n{}", rows.join("\n")))
    };
    sheet([picked, named]).refused(&["two tables `imp (one pick)`", "A2", "A3"]);
    sheet([named, picked]).refused(&["two tables `imp (one pick)`", "A2", "A3"]);
    sheet([picked, picked]).refused(&["two tables `imp`"]);
}

#[test]
fn the_keys_of_a_lookup_have_thousands_as_other_numbers_do() {
    let lookup = |sheet: &str| csv_with(sheet, layout("lists"));
    lookup("exp;cost\n500;2,5\n1.000;3\n2.250;4\n").holds(&["1000 = 3, 2250 = 4"]);
    lookup("exp,cost\n-1,2.5\n\"1,000\",3\n").holds(&["-1 = \"2.5\", 1000 = 3"]);
    lookup("exp;cost\n500;2\n1.000;3\n").refused(&["two ways", "cell A3"]);
}

#[test]
fn no_repeats_is_the_same_in_all_rows_of_a_table() {
    let sheet = |first, second| csv(format!("item,weight,no repeats\na,1,{first}\nb,1,{second}\n"));
    sheet("none", "cycle").refused(&["two kinds", "cell C3"]);
    sheet("cycle", "none").refused(&["two kinds", "cell C3"]);
    sheet("Cycle", "cycle").holds(&["no_repeats = \"cycle\""]);
}

#[test]
fn a_fault_is_at_its_own_cell() {
    csv(WIDE.replace("charm|1", "charm|")).refused(&["cell G3", "`charm` has no chance"]);
    csv(WIDE.replace("charm", "")).refused(&["cell F3", "no item"]);
    csv(WIDE.replace("charm|1", "charm|#REF!")).refused(&["cell G3", "#REF!"]);
    csv(WIDE.replace("charm|1", "charm|-1")).refused(&["cell G3", "negative"]);
    csv(WIDE.replace("charm", "imp")).refused(&["cell F3", "loop"]);
    csv(WIDE.replace("\ntrinkets", "\nimp")).refused(&["cell A3", "two tables `imp`", "A2"]);
    csv(WIDE.replace("Prob2", "Note")).refused(&["cell F1", "no column of chances"]);
    csv(PACKED.replace("3002:1", "3002")).refused(&["cell B3", "`3002` is not an item with"]);
    csv_with(MATRIX.replace("20", "luck"), layout("matrix")).refused(&["cell D3", "luck"]);
    csv_with(MATRIX.replace("rare", ""), layout("matrix")).refused(&["cell C2", "no name above"]);
    csv_with(BY_COLUMN.replace("80", "8-Jan"), layout("matrix-by-column"))
        .refused(&["cell C3", "date"]);
    csv_with(MATRIX, layout("matirx")).refused(&["did you mean `matrix`"]);
    csv_with(WIDE, layout("long")).refused(&["no column"]);
}

#[test]
fn packed_cells_take_the_usual_marks() {
    for cell in [
        "11:1;12:3",
        "11:1,12:3",
        "11,1|12,3",
        "11,1;12,3;",
        "11#1|12#3",
        "11#1&12#3",
        "11_1;12_3",
        "11|1;12|3",
        "11=1, 12=3",
        "11：1；12：3",
        "11:1\n12:3",
        "11:0,5;12:1,5",
        "11:25%;12:75%",
        "[[11,1],[12,3]]",
        "{11,1},{12,3}",
        "{11:1,12:3}",
    ] {
        packed(cell, SheetOptions::new()).gives("11 1/4, 12 3/4");
    }
    packed("iron_ore_1|mod:gem_3", SheetOptions::new()).gives("iron_ore 1/4, mod:gem 3/4");
    csv("ID,Weights\n7,11:1;12:3\n").gives("11 1/4, 12 3/4");
    packed("11:1", SheetOptions::new()).gives("11 1");
    csv("ID,Content\n7,11:1,12:3\n").refused(&["cell C2", "put quotes"]);
    packed("11*1;12*3", SheetOptions::new()).refused(&["layout(packed)"]);
    packed("11*1;12*3", layout("packed")).gives("11 1/4, 12 3/4");
    csv("怪物,掉落\n哥布林,长剑:1;盾牌:3\n狼,毛皮:1\n").gives("长剑 1/4, 盾牌 3/4");
    csv("掉落组,道具,数量,权重\n1,11|12,2|5,1|3\n2,13,1,1\n")
        .gives("11 1/4, 12 3/4")
        .holds(&["weight = 3, count = 5"]);
    csv("ID;Items;Weights\n1;[a,b];[1,3]\n").gives("a 1/4, b 3/4");
    csv("掉落组,道具,权重\n1,11|12,1|3\n2,11|12,1\n")
        .refused(&["cell C3", "1 numbers for 2 items"]);
}

#[test]
fn a_count_is_told_from_a_weight_or_refused() {
    let counted = ["weight = 30, count = 2"];
    let plain = SheetOptions::new;
    packed("a:2:30;b:1:10", plain()).refused(&["cell B2", "layout(item:count:weight)"]);
    packed("a:2:30;b:10", layout("item:count:weight")).holds(&counted).gives("a 3/4, b 1/4");
    packed("a:30:2;b:10", layout("item:weight:count")).holds(&counted);
    packed("a*2:30;b:10", plain()).holds(&counted);
    packed("a:2:30;b:1:70", plain()).holds(&counted).notes(&["item, count and weight"]);
    packed("a:30:2;b:70", plain()).holds(&counted);
    packed("a:1:3:30;b:1:1:9", layout("item:min:max:weight")).holds(&["uniform(1, 3)"]);
    csv("id,必得,随机\n编号,道具id#数量,格式：道具id#数量#权重\nint,string,string\n1,5#1|6#2,7#2#30|8#1#10\n").holds(&counted);
    let two = "id,first,second\n1,a:1;b:1,c:1;d:3\n";
    csv(two).refused(&["cell C1", "column(outcome=HEADER)"]);
    csv_with(two, plain().column("outcome", "second")).gives("c 1/4, d 3/4");
}

#[test]
fn an_entry_need_not_start_with_its_item() {
    for header in ["Drops (weight:item)", "掉落(权重:道具)", "weight:item;weight:item"] {
        csv(format!("ID,{header}\n7,1:11;3:12\n")).gives("11 1/4, 12 3/4");
    }
    csv("ID,Rate: item:weight\n7,11:1;12:3\n").gives("11 1/4, 12 3/4");
    packed("1:a:2;3:b:5", layout("weight:item:count")).gives("a 1/4, b 3/4").holds(&["count = 5"]);
    csv_with("ID,Drops\n1,2:a:1\n2,2:a:1;5:b\n", layout("count:item:weight"))
        .refused(&["cell B3", "`5:b`"]);
    let kinds = "1:1001:25;2:1001:75";
    packed(kinds, SheetOptions::new()).refused(&["layout(type:item:weight)"]);
    packed(kinds, layout("type:item:weight")).gives("1:1001 1/4, 2:1001 3/4");
    packed("11,1,12,3", SheetOptions::new()).refused(&["layout(item:weight)"]);
    packed("11,1,12,3", layout("item:weight")).gives("11 1/4, 12 3/4");
    packed("a|2|1|b|5|3", layout("item:count:weight")).gives("a 1/4, b 3/4");
    packed("11,1,12", layout("item:weight")).refused(&["cell B2"]);
}

#[test]
fn numbers_that_describe_a_row_are_no_part_of_a_matrix() {
    csv_with("Mob,MobID,Level,Qty,Acid,VOID\nx,1001,3,2,1,3\n", layout("matrix"))
        .gives("Acid 1/4, VOID 3/4")
        .notes(&["`MobID`", "`Level`"]);
    csv_with("No,Item,item_id,Price,Level 1\n1,a,7,9,1\n2,b,8,9,3\n", layout("matrix-by-column"))
        .gives("1 1/4, 2 3/4");
}

#[test]
fn a_matrix_is_asked_for_and_may_have_margins() {
    csv(MATRIX).refused(&["layout(matrix)", "layout(matrix-by-column)"]);
    assert!(
        !csv(BY_COLUMN).refused(&["layout(matrix-by-column)"]).to_string().contains("(matrix)")
    );
    csv_with(
        "Box (%),Name,1001,1002,Total,Notes\nx,Big,5,15,20,new\nTotal,,5,15,20,\n",
        layout("matrix"),
    )
    .gives("1001 1/20, 1002 3/20")
    .notes(&["E `Total`", "row 3"]);
    csv_with(",a (%),b (%)\nx,5,-\n", layout("matrix")).gives("a 1/20");
    csv_with("item,x,y\nrolls,2,1\na,50%,1\nTotal,50%,1\n", layout("matrix-by-column"))
        .gives("a 3/4");
    let percent = r#"<c s="1"><v>0.25</v></c>"#;
    load_with("a.xlsx", xlsx(&format!("box|a|b\nx|{percent}|{percent}")), layout("matrix"))
        .gives("a 1/4, b 1/4");
    let folder = Folder::with("m.csv", MATRIX);
    folder.write("m.toml", r#"include = [{ file = "m.csv", layout = "matrix" }]"#);
    for file in ["m.csv --layout matrix", "m.toml"] {
        let odds = folder.run(&format!("odds {file} --table gilded --format json")).json();
        assert_eq!(odds["outcomes"][0]["chance"]["exact"], "4/5");
    }
}

#[test]
fn a_long_sheet_stays_long() {
    csv("Name,Chance,Item1,Prob1\nimp,25%,coin,3\n").gives("imp 1/4").notes(&["layout(wide)"]);
    csv("item;chance\nSword, long;12,5%\n").gives("Sword, long 1/8");
    csv("item,weight\niron_ore,1_000\nb,3_000\n").gives("iron_ore 1/4, b 3/4");
    csv("Mob,Drops,Rate\nx,a:1;b:3,50%\n").gives("a:1;b:3 1/2").notes(&["layout(packed)"]);
    let book = [("Quests", "id|reward\n1|a:1;b:2"), ("Orc", "item|weight\nc|1")];
    load("a.xlsx", zip(&xlsx_parts(&book, "")))
        .gives("c 1")
        .notes(&["Quests: skipped", "layout(packed)"]);
}

#[test]
fn several_columns_name_a_table() {
    let key = || SheetOptions::new().column("table", "monster+rank+source");
    let names = ["wolf/low/carve", "wolf/high/carve", "wolf/high/capture"];
    let pivoted = COMPOSITE.replace("wolf,low,carve,fang", ",,,fang").replace("wolf,high", ",high");
    for sheet in [COMPOSITE, &pivoted] {
        assert!(csv_with(sheet, key()).document().rules().tables().eq(names));
    }
    let flags = "--column table=monster+rank+source --table wolf/high/carve --format json";
    let odds = Folder::with("a.csv", COMPOSITE).run(&format!("odds a.csv {flags}")).json();
    assert_eq!(odds["outcomes"][0]["outcome"], "pelt");
    assert_eq!(odds["outcomes"][0]["chance"]["exact"], "2/5");
    csv_with(COMPOSITE.replace("rank", "ranks"), key())
        .refused(&["`rank`", "did you mean `ranks`"]);
    let key = || SheetOptions::new().column("table", "A+B");
    csv_with("p,q,item,weight\na/b,c,x,1\na,b/c,y,1\n", key()).refused(&["one table or two"]);
    csv_with("p,q,item1,weight1\na,b,x,1\na,c,y,1\n", key()).holds(&["a/c"]);
}

#[test]
fn a_total_settles_the_commas() {
    let sheet = "Item,Weight\nore,250\nherb,\"1,750\"\npelt,\"3,000\"\nTotal,\"5,000\"\n";
    csv(sheet).gives("ore 1/20, herb 7/20, pelt 3/5").notes(&["thousands separator"]);
    csv("Item;Weight\nore;250\nherb;1.750\nTotal;2.000\n").gives("ore 1/8, herb 7/8");
    csv("Item;Weight\nore;2\nherb;1,750\npelt;1,250\nTotal;5\n")
        .gives("ore 2/5, herb 7/20, pelt 1/4");
    csv(sheet.replace("5,000", "6,000")).refused(&["two ways"]);
}
