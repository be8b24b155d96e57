//! What bare chances are out of, and whether they are chances at all.

use oddsmith::SheetOptions;

use crate::{CLEAN_ODDS, csv, csv_with};

const NO_UNIT: &str = "item,chance\nsword,5\nshield,20\npotion,40\n";

#[test]
fn a_header_names_the_unit() {
    for (header, chance) in [
        ("Chance (%)", "1/20"),
        ("%", "1/20"),
        ("Wahrscheinlichkeit in Prozent", "1/20"),
        ("Probabilité [‰]", "1/200"),
        ("掉落機率（千分比）", "1/200"),
        ("万分比", "1/2000"),
        ("Drop rate (out of 128)", "5/128"),
        ("Odds (1 in N)", "1/5"),
    ] {
        csv(format!("item,{header}\na,5\nb,10%\nc,1/4\n"))
            .gives(&format!("a {chance}, b 1/10, c 1/4"))
            .without_notes();
    }
    csv("item,chance (%)\na,0.5\n").gives("a 1/200");
    csv("item,chance\n,%\na,0.5\n")
        .gives("a 1/200")
        .notes(&["unit of column B `chance` from row 2"]);
    csv("物品,概率(万分比),\nitem,prob,count\na,5,1\n").gives("a 1/2000").notes(&["from row 1"]);
}

#[test]
fn a_unit_is_inferred_only_from_complete_tables() {
    for cells in [["12.5", "30", "57.5"], ["125", "300", "575"], ["1250", "3000", "5750"]] {
        let [sword, shield, potion] = cells;
        csv(format!("item,chance\nsword,{sword}\nshield,{shield}\npotion,{potion}\n"))
            .gives(CLEAN_ODDS)
            .notes(&["totals 100"]);
    }
    csv("item,chance\na,0.5\nb,0.5\n").gives("a 1/2, b 1/2").without_notes();
    csv("item,chance\na,0.5\nb,1%\n").gives("a 1/2, b 1/100").notes(&["probabilities"]);
    csv("table,item,chance\nx,a,40\n,b,60\ny,c,100\nz,d,5%\n").gives("a 2/5, b 3/5");
    for doubtful in [
        NO_UNIT,
        "table,item,chance\nx,a,40\n,b,60\ny,c,1000\n",
        "table,item,chance\nx,a,40\n,b,60\ny,c,0.5\n",
        "item,chance\na,40\nb,rest\n",
        "item,chance\na,40\nb,60%\n",
    ] {
        csv(doubtful).refused(&["no unit", "out_of(100)"]);
    }
}

#[test]
fn options_settle_the_unit() {
    csv_with(NO_UNIT, SheetOptions::new().out_of("1000"))
        .gives("sword 1/200, shield 1/50, potion 1/25")
        .without_notes();
    for options in
        [SheetOptions::new().mode("weights"), SheetOptions::new().column("weight", "chance")]
    {
        csv_with(NO_UNIT, options).gives("sword 1/13, shield 4/13, potion 8/13");
    }
    let percent = "item,chance (%)\na,5\n";
    csv_with(percent, SheetOptions::new().out_of("100")).gives("a 1/20").without_notes();
    csv_with(percent, SheetOptions::new().out_of("1000")).refused(&["cell B1", "another unit"]);
    csv_with("item,weight\na,5\n", SheetOptions::new().out_of("100")).notes(&["changes nothing"]);
    csv_with(NO_UNIT, SheetOptions::new().out_of("0")).refused(&["out of `0`"]);
}

#[test]
fn mode_and_out_of_repeat_only_within_a_table() {
    let sheet =
        "table,mode,out_of,item,then,chance\nx,Chain,128,a,,64\n,,,,y,64\ny,,,b,,0.5\n,,,c,,0.5\n";
    csv(sheet).gives("a 1/2, b 1/8, c 1/8");
    csv("item,chance,out of\na,1,4\nb,1,\nc,3,8\nd,1%,\n").gives("a 1/4, b 1/4, c 3/8, d 1/100");
    csv("item,chance,mode\na,1%,chain\nb,1%,bag\n").refused(&["cell C3", "two modes"]);
    csv("item,chance,mode\na,1%,chian\n").refused(&["cell C2", "did you mean `chain`"]);
    csv("掉落组,模式,物品,子表,权重(万分比)\n1,独立,a,0,10000\n,,,2,5000\n2,权重,b,0,1\n,,c,0,3\n")
        .gives("a 1, b 1/8, c 3/8");
}

#[test]
fn chances_beside_weights_must_agree_or_be_told_apart() {
    csv("item,weight,chance\na,1,33.3%\nb,2,66.7%\n").gives("a 1/3, b 2/3").notes(&["restates"]);
    csv("table,item,then,weight,chance\nx,,y,,50%\ny,a,,1,\n,b,,3,\n").gives("a 1/8, b 3/8");
    let both = "item,weight,chance\na,1,10%\nb,3,20%\n";
    csv(both).refused(&["cell C1", "both", "mode(weights)"]);
    csv_with(both, SheetOptions::new().mode("weights"))
        .gives("a 1/4, b 3/4")
        .notes(&["ignored column C"]);
    csv_with(both, SheetOptions::new().column("chance", "C")).gives("a 1/10, b 1/5");
    csv(both.replace("weight", "weight (kg)")).gives("a 1/10, b 1/5");
}
