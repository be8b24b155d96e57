//! Tables are kept apart: none is merged with another in silence, or stopped by another's fault.

use oddsmith::{Budget, Loader, SheetOptions};

use crate::common::Folder;
use crate::writers::{xlsx_parts, zip};
use crate::{Loaded, csv, csv_with};

const BOSSES: &str =
    "Boss,Item,Rate\nogre,shard,1/762\nogre,club,1/127\nlich,shard,1/762\nhydra,shard,1/762\n";

fn findings(loaded: &Loaded, allow: &[&str]) -> Vec<String> {
    let document = loaded.document();
    let scenario = document.rules().scenario().build().unwrap();
    let check = document.check(&scenario, allow, &Budget::default()).unwrap();
    check.findings().iter().map(|finding| finding.name().to_owned()).collect()
}

fn only(table: &str, bytes: impl AsRef<[u8]>) -> Loaded {
    Loaded(Loader::new().for_table(table).load_bytes("a.csv", bytes.as_ref()))
}

#[test]
fn what_drops_things_names_a_table() {
    for header in ["Boss", "Enemy", "NPC", "Creature ID", "首領", "Kreatur", "Ennemi", "Босс"]
    {
        let loaded = csv(BOSSES.replace("Boss", header)).gives("shard 1/762, club 1/127");
        assert!(loaded.document().rules().tables().eq(["ogre", "lich", "hydra"]), "{header}");
    }
    csv("Boss,Item,Weight\nogre,,\n,a,1\n,b,3\nlich,,\n,a,1\n").gives("a 1/4, b 3/4");
}

#[test]
fn such_a_column_is_ignored_where_one_table_is_right() {
    for sheet in [
        "Item,Weight,Boss\na,1,yes\nb,1,no\nc,2,no\n",
        "Item,Weight,NPC\na,1,Ann\nb,1,Bob\nc,2,Cy\n",
        "Item,Chance,Creature\na,25%,orc\nb,25%,orc\nc,50%,elf\n",
        "Item,Weight,PNG\na,1,x.png\nb,1,x.png\nc,2,y.png\n",
        "Item,Weight,Banner\na,1,standard\nb,1,standard\nc,2,limited\n",
        "Item,Weight,Boss\na,1,ogre\nb,1,\nc,2,lich\n",
        "ID,Creature,Weight\na,wolf,1\nb,wolf,1\nc,bear,2\n",
        "Boss,Item,Weight\nogre,a,1\nogre,b,1\nogre,c,2\n",
    ] {
        let loaded = csv(sheet).gives("a 1/4, b 1/4, c 1/2");
        assert!(loaded.document().rules().tables().eq(["drops"]), "{sheet}");
    }
    csv("Monster,Boss,NPC,Item,Weight\nx,p,q,a,1\nx,r,s,b,1\n").gives("a 1/2, b 1/2");
    csv_with(BOSSES, SheetOptions::new().column("table", "")).gives("shard 1/254, club 1/127");
}

#[test]
fn a_column_that_would_split_a_table_is_one_finding() {
    let rows = (0..1200).map(|row| {
        format!(
            "{row},mob{},{},item{},25\n",
            row / 12,
            ["low", "high", "top"][row / 4 % 3],
            row % 4
        )
    });
    let sheet = "no,monster,rank,item,percent\n".to_owned() + &rows.collect::<String>();
    let loaded =
        csv(&sheet).notes(&["`mob0` and 99 more", "column C `rank`", "column(table=monster+rank)"]);
    assert_eq!(findings(&loaded, &[]), ["merged"]);
    assert!(findings(&loaded, &["merged"]).len() > 1000);
    assert_eq!(findings(&loaded, &["repeated", "pushed-off"]), [""; 0]);
    assert_eq!(
        findings(&csv_with(&sheet, SheetOptions::new().column("table", "monster+rank")), &[]),
        [""; 0]
    );

    csv(BOSSES.replace("Boss", "Zone")).notes(&["column(table=Zone)"]);
    csv("zone,item,rate\nx,a,1/9\ny,a,1/9\nz,a,1/5\n").notes(&["column(table=zone)"]);
    let cell = |row: usize| format!("k{row},{},{},i{},1\n", row / 4, row / 2 % 2, row % 2);
    csv("key,u,v,item,weight\n".to_owned() + &(0..8).map(cell).collect::<String>())
        .notes(&["column(table=u+v)"]);
    csv("zone,item,weight\nx,a,60\nx,b,40\ny,c,70\ny,d,30\n").notes(&["column(table=zone)"]);
    csv("monster,rank,source,item,percentage\nw,low,carve,a,70\nw,low,carve,b,30\nw,high,carve,a,40\nw,high,carve,b,60\nw,high,trap,c,100\n")
        .notes(&["column(table=monster+rank+source)"]);
}

#[test]
fn other_ignored_columns_are_not_blamed() {
    for sheet in [
        "item,chance,kind\na,10%,x\nb,20%,x\nc,30%,y\nd,40%,y\n",
        "item,chance,kind\na,30%,x\nb,30%,x\nc,30%,y\nd,40%,y\n",
        "item,weight,no\na,1,1\na,1,2\nb,1,3\nb,1,4\n",
        "item,weight,size\na,1,1\nb,1,1\nc,1,1\nc,1,5\nc,1,50\n",
    ] {
        assert!(!csv(sheet).document().notes().concat().contains("several"), "{sheet}");
    }
}

#[test]
fn a_bad_table_stops_only_those_that_need_it() {
    let sheet = |bad: &str| {
        format!(
            "table,item,then,chance\ngood,a,,25\n,,sub,75\nsub,b,,100\nneedy,,bad,100\nbad,c,,50\n{bad}\n"
        )
    };
    for bad in [
        ",d,,#REF!",
        ",d,,",
        ",d,,49",
        ",d,,luck",
        ",,needy,50",
        ",,lost,50",
        ",d,,12,5",
        ",Total,,60",
        "Bad,d,,50",
    ] {
        let fault = csv(sheet(bad)).refused(&[]);
        let loaded =
            only("good", sheet(bad)).gives("a 1/4, b 3/4").notes(&["only what table `good` needs"]);
        assert!(loaded.document().rules().tables().eq(["good", "sub"]));
        only("needy", sheet(bad)).refused(&[fault.message()]);
        only("nowhere", sheet(bad)).refused(&[fault.message()]);
    }
    assert_eq!(only("good", sheet(",d,,50")).document().rules().tables().count(), 4);
    only("good", sheet("#REF!,d,,50")).refused(&["cell A7"]);

    let wide =
        "id,picks,item1,prob1\ngood,1,a,1\nneedy,1,bad,1\nbad,2,b,\ntwice,1,c,1\ntwice,1,d,1\n";
    only("good", wide).gives("a 1");
    only("needy", wide).refused(&["cell D4"]);
    only("twice", wide).refused(&["two tables"]);
    only("Orc", zip(&xlsx_parts(&[("Imp", "item|chance\na|5"), ("Orc", "item|weight\nb|1")], "")))
        .gives("b 1");

    let folder = Folder::with("a.csv", sheet(",d,,#REF!"));
    assert_eq!(
        folder.run("odds a.csv --table sub --format json").json()["outcomes"][0]["outcome"],
        "b"
    );
    folder.run("check a.csv --table sub").refused(&["cell D7"]);
    folder.run("roll a.csv --table sub --state save.json").refused(&["cell D7"]);
}
