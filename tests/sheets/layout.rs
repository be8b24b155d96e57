//! Headers, and the rows that are not data.

use crate::{CLEAN, CLEAN_ODDS, csv};

#[test]
fn headers_match_in_many_languages() {
    for header in [
        "OUTCOME,CHANCE",
        "Item Name,Drop_Rate",
        "ItemID,DropChance",
        "item:string,chance:float",
        "道具ID,爆率",
        "獎勵,機率",
        "物品 Item,概率/Chance",
        "Gegenstand,Wahrscheinlichkeit",
        "Objet,Probabilité",
        "Objeto,Probabilidad",
        "Oggetto,Probabilità",
        "Przedmiot,Prawdopodobieństwo",
        "Предмет,Вероятность",
        "Ｉｔｅｍ,Ｒａｔｅ",
    ] {
        csv(CLEAN.replace("outcome,chance", header)).gives(CLEAN_ODDS).without_notes();
    }
}

#[test]
fn the_closest_header_wins_and_a_tie_is_refused() {
    csv("id,name,item,weight\n1,x,a,1\n").gives("a 1").notes(&["ignored columns A `id`, B `name`"]);
    csv("item,chance,drop rate\na,1%,2%\n").refused(&["cell C1", "could both", "column(chance=B)"]);
    csv("item,weight,min,max\na,1,1,2\n").notes(&["column C `min` as `count_min`"]);
    csv("Title\nthing,weight\na,1\n").refused(&["cell A2", "`thing`", "column(outcome=HEADER)"]);
    csv("物品，权重\n剑，1\n").refused(&["nothing separates", "ASCII commas"]);
    csv("sword,1\n").refused(&["header_row(0)"]);
    csv("item,weight\n").refused(&["no rows"]);
    csv("item,weight\n,1\n,2\n").refused(&["no row has an outcome"]);
}

#[test]
fn rows_around_the_header_are_skipped_and_named() {
    for above in ["Goblin drops\n\n", "# Exported: today\n", "Name,Goblin,Rate,5\n", "```csv\n"] {
        csv(format!("{above}{CLEAN}")).gives(CLEAN_ODDS).notes(&["skipped row 1"]);
    }
    for below in [
        "string,float\n",
        "text,real\n",
        "##,for the server\n",
        "// tuned in spring\n",
        "string,float\nwhat it drops,how often it does\n",
        "道具的名字,越大越容易\nint,int\n",
        "物品,概率\n",
        "item_name,drop_chance_value\n",
        "The item's name,Chance for each kill\n",
        "cs,s\n",
        "---,---\n",
    ] {
        csv(CLEAN.replace("chance\n", &format!("chance\n{below}")))
            .gives(CLEAN_ODDS)
            .notes(&["skipped row"]);
    }
    csv("item,weight,count,\n,,min,max\na,1,1,3\n").holds(&["uniform(1, 3)"]);
}

#[test]
fn a_slip_in_the_first_row_is_not_taken_for_a_comment() {
    for first in [
        "sword,very rare",
        "sword,",
        "sword,待定",
        "sword,luck",
        "string,float\nsword,n/a",
        "common,",
    ] {
        csv(format!("item,chance\n{first}\nshield,30%\n")).refused(&["cell B"]);
    }
    csv("item,weight\n#1 prize,1\ntext,1\nS,2\n")
        .gives("#1 prize 1/4, text 1/4, S 1/2")
        .without_notes();
}

#[test]
fn comments_and_footnotes_may_stand_below() {
    csv("item,weight,notes\na,1\n## b,1\n,,ask Ann\nc,1\n\nNote: may change\n")
        .gives("a 1/2, c 1/2")
        .notes(&["row 3", "row 4", "row 7"]);
    csv("item,weight\na,1\nb\n").refused(&["cell B3", "no weight"]);
    csv("item,weight\na,1\nitem,weight\nb,1\n").refused(&["cell A3", "second table"]);
}

#[test]
fn totals_are_skipped_if_they_sum() {
    for total in [
        "Total,100%",
        "TOTAL:,1",
        "合計,100",
        "Summe,",
        "Goblin total,100%",
        ",100%",
        "Sum,=SUM(B2:B4)",
    ] {
        csv(format!("{CLEAN}{total}\n")).gives(CLEAN_ODDS).notes(&["row 5", "(total)"]);
    }
    csv("item,chance\na,33.3%\nb,33.3%\nc,33.3%\nTotal,100.0%\n").notes(&["(total)"]);
    csv("item,weight\na,250\nb,1000\nTotal,\"1,250\"\n").gives("a 1/5, b 4/5");
    csv("item,chance\na,40\nb,60\nTotal,100\n").gives("a 2/5, b 3/5");
    csv("table,item,weight\nx,a,1\n,b,3\n,Subtotal,4\ny,c,2\ny total,,2\nTotal,,6\n")
        .gives("a 1/4, b 3/4")
        .notes(&["rows 4", "6 `y total`", "7 `Total`"]);
    csv("item,weight\na,1\nb,3\nTotal,5\n").refused(&["cell B4", "come to 4, not 5"]);
    csv("item,weight\na,1\nb,3\nTotal,4\nMean,2\n").notes(&["below the total in row 4"]);
    csv("item,weight\nTotal,1\nb,3\n").gives("Total 1/4, b 3/4");
    csv("item,weight\na,1\nTotal Recall,1\n").gives("a 1/2, Total Recall 1/2");
}

#[test]
fn a_row_without_an_outcome_is_nothing_unless_it_could_be_a_total() {
    csv("item,weight\na,1\nb,1\n,6\n").gives("a 1/8, b 1/8").without_notes();
    csv("item,weight\na,20\nb,30\n,50\n").gives("a 1/5, b 3/10").notes(&["kept row 4"]);
    csv("item,weight\na,25\nb,60\n,85\n").refused(&["cell B4", "could be a total"]);
}

#[test]
fn rows_find_their_tables() {
    csv("table,item,then,weight\nx,,y,1\ny,a,0,1\nx,b,-,3\n").gives("a 1/4, b 3/4");
    csv("table,item,then,weight\n1,,0,1\n0,a,,1\n").gives("a 1");
    csv("table,item,then,weight\n1,,2.0,1\n2,7.0,0.0,1\n").gives("7 1");
    csv("table,item,weight\ncafé,a,1\ncafe\u{301},b,1\n").gives("a 1/2, b 1/2");
    csv("table,item,weight\n,a,1\nx,b,1\n").refused(&["cell A2", "names no table"]);
    csv("table,item,weight\nGoblin,a,1\ngoblin,b,1\n").refused(&["cell A3", "one table or two"]);
    csv("item,then,weight\na,gems,1\n").refused(&["cell B2", "gems"]);
}

#[test]
fn the_other_keys_are_columns_too() {
    let sheet = "table,item,weight,when,value,was,allow\nx,,,,,old_x,\n,a,1,TRUE,$5,\"b, c\",\n,d,1,since(d) < 0,,,\n";
    csv(sheet).holds(&[
        "was = [\"old_x\"]\nrows",
        "when = \"true\", value = 5, was = [\"b\", \"c\"]",
        "since(d) < 0",
    ]);
}
