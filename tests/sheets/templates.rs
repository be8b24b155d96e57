//! The loot templates of TrinityCore and AzerothCore.

use oddsmith::{Budget, Ratio, SheetOptions};

use crate::common::{Folder, Random, cases};
use crate::minecraft::{assert_exported, odds};
use crate::writers::{ods, xlsx, xlsx_parts, zip};
use crate::{assert_contains, csv, csv_with};

const TEMPLATE: &str = include_str!("../data/loot/loot-template.csv");
const HEADER: &str = "Entry,Item,Reference,Chance,QuestRequired,LootMode,GroupId,MinCount,MaxCount";

/// A template with these rows, which have spaces between them.
fn template(rows: &str) -> String {
    format!("{HEADER}\n{}\n", rows.replace(' ', "\n"))
}

#[test]
fn a_template_reads_alike_in_every_format() {
    let utf16 = format!("\u{feff}{}", TEMPLATE.replace(',', "\t"));
    let quoted = TEMPLATE.lines().map(|line| format!("\"{}\"\r\n", line.replace(',', "\";\"")));
    for (name, bytes) in [
        ("t.csv", TEMPLATE.into()),
        ("t.csv", format!("Creatures\n{}", TEMPLATE.to_lowercase().replace("min", "min_")).into()),
        ("t.csv", quoted.collect::<String>().replace("\"30\"", "\"30,000\"").into()),
        ("t.txt", utf16.encode_utf16().flat_map(u16::to_le_bytes).collect()),
        ("t.xlsx", xlsx(&TEMPLATE.replace(',', "|"))),
        ("t.ods", ods(&TEMPLATE.replace(',', "|"))),
    ] {
        let folder = Folder::with(name, bytes);
        assert_eq!(
            odds(&folder, &format!("{name} --table 10")),
            "501 3/10 3/5, 502 1/20 1/20, 601 3/50 3/50, 602 47/100 47/100, 603 47/100 47/100"
        );
        assert_eq!(odds(&folder, &format!("{name} --table 11")), "503 1/5 3/10");
        assert_exported(&folder, name);
    }
}

#[test]
fn references_have_their_own_ids() {
    let folder = Folder::with("creature_loot_template.csv", template("7,1,7,50,0,1,0,1,2"));
    let alone = folder.run("odds creature_loot_template.csv");
    assert_contains(&alone.stderr, &["no rows for `reference:7`"]);
    assert_eq!(odds(&folder, "creature_loot_template.csv"), "reference:7 1/2 1");

    let references = template("7,70,0,0,0,1,1,1,1 7,71,0,0,0,1,1,1,1");
    folder.write("reference_loot_template.csv", &references);
    assert_eq!(odds(&folder, "creature_loot_template.csv"), "70 3/8 1/2, 71 3/8 1/2");
    assert_exported(&folder, "creature_loot_template.csv");
    let ran = folder.run("export creature_loot_template.csv -o reference_loot_template.csv");
    ran.refused(&["would replace"]);

    folder.write("item_loot_template.csv", template("7,9,0,10,0,1,0,1,1"));
    folder.write("more/References.tsv", template("7,8,0,100,0,1,0,1,1"));
    let files = "'more/References.tsv', 'creature_loot_template.csv', 'item_loot_template.csv'";
    folder.write("all.toml", format!("include = [{files}]"));
    assert_eq!(odds(&folder, "all.toml"), "8 1/2 1");
    assert_eq!(odds(&folder, "all.toml --table item:7"), "9 1/10 1/10");

    folder.write("reference_loot_template.csv", template("7,1,7,50,0,1,0,1,1"));
    folder.run("odds creature_loot_template.csv").refused(&["reference:7 -> reference:7"]);
}

#[test]
fn a_workbook_may_hold_several_templates() {
    let [references, creatures] =
        ["7,8,0,50,0,1,0,1,1", "7,1,7,50,0,1,0,1,1"].map(|rows| template(rows).replace(',', "|"));
    let sheets = [("Reference", &*references), ("Items", "entry|name"), ("Creature", &creatures)];
    let loaded = crate::load("world.xlsx", zip(&xlsx_parts(&sheets, "")));
    loaded.gives("8 1/4").notes(&["sheet Items: skipped"]);
}

#[test]
fn old_and_new_columns_are_read() {
    for text in [
        "entry,item,ChanceOrQuestChance,lootmode,groupid,mincountOrRef,maxcount\n1,5,-40,1,0,1,2\n1,6,25,1,0,-9,2",
        "Entry,ItemType,Item,Chance,QuestRequired,LootMode,GroupId,MinCount,MaxCount\n1,0,5,40,1,1,0,1,2\n1,1,9,25,0,1,0,1,2",
    ] {
        let folder = Folder::with("t.csv", text);
        assert_eq!(odds(&folder, "t.csv"), "5 2/5 3/5, reference:9 1/4 1/2");
        assert_eq!(odds(&folder, "t.csv --set on_quest=0"), "reference:9 1/4 1/2");
    }
}

#[test]
fn rows_that_a_server_skips_are_named_and_faults_have_their_cell() {
    let rows = "1,1,0,0,0,1,0,1,1 1,2,0,5,0,1,0,0,1 1,3,0,5,0,1,0,3,2 1,4,0,5,0,0,0,1,1 1,5,0,250,0,1,0,1,1";
    let notes = ["row 2", "outside a group", "`MinCount` of 0", "below `MinCount`", "`LootMode` 0"];
    csv(template(rows)).gives("5 1").notes(&notes);
    csv(template("1,1,0,often,0,1,0,1,1")).refused(&["`often`", "cell D2"]);
    csv(template("1,1,0,5,0,1,1.5,1,1")).refused(&["whole number", "cell G2"]);
    csv(template(",1,0,5,0,1,0,1,1")).refused(&["`Entry`", "cell A2"]);
    csv(HEADER).refused(&["no rows"]);
    csv_with(TEMPLATE, SheetOptions::new().out_of("1000")).refused(&["loot template"]);
    csv("Entry,Item,Chance\n1,a,5%\n2,b,6%").gives("a 1/20, b 3/50");
}

#[test]
fn an_ordinary_sheet_may_share_some_columns() {
    let header = "Entry,Item,Chance,GroupId,MinCount,MaxCount";
    csv(format!("{header}\n1,a,0.25,0,1,1\n2,b,0.75,0,1,1")).gives("a 1/4, b 3/4");
    csv(format!("{header}\n1,5,0.25,100,1,1\n2,6,0.75,100,1,1")).gives("5 1/4, 6 3/4");
    csv(format!("Table,{header}\nt,1,5,25%,0,1,1\nt,2,6,75%,0,1,1")).gives("5 1/4, 6 3/4");
    csv("Entry,Item,Chance,Reference,GroupId\nx,a,25%,,t\nx,b,75%,,t").gives("a 1/4, b 3/4");
    csv(format!("{header}\n1,a,0.25,1,1,1\n1,b,0,1,1,1")).gives("a 1/400, b 399/400");
    csv(format!("{header}\n1,5,0.25,0,1,1")).gives("5 1/400");
}

#[test]
fn where_servers_differ_a_note_says_how() {
    csv(template("1,1,7,0,0,1,1,1,1 1,2,0,5,0,0,0,1,1")).notes(&[
        "never at chance 0",
        "`references_in_groups` 1",
        "AzerothCore takes it for 1",
    ]);
}

#[test]
fn a_file_is_of_the_kind_that_its_name_starts_with() {
    let file = template("7,1,7,50,0,1,0,1,1");
    crate::load("creature_loot_with_references.csv", &*file).gives("reference:7 1/2");
    crate::load("loot_references.csv", file).refused(&["reference:7 -> reference:7"]);
}

#[test]
fn a_bad_entry_stops_only_what_needs_it() {
    let rows = "1,5,0,10,0,1,0,1,1 2,5,0,often,0,1,0,1,1 3,1,7,50,0,1,2,1,1 4,1,8,50,0,1,0,1,1";
    let folder = Folder::with("t.csv", template(rows));
    folder.write("reference_loot_template.csv", template("7,5,0,9,0,1,2,x,1 8,1,8,9,0,1,0,1,1"));
    assert_eq!(odds(&folder, "t.csv --table 1"), "5 1/10 1/10");
    for (flags, cause) in
        [("", "cell D3"), ("--table 2", "cell D3"), ("--table 3", "cell H2"), ("--table 4", "loop")]
    {
        folder.run(&format!("odds t.csv {flags}")).refused(&[cause]);
    }
}

#[derive(Clone, Copy)]
struct Row {
    entry: i64,
    item: i64,
    reference: i64,
    chance: i64,
    is_quest: bool,
    modes: i64,
    group: i64,
    counts: [i64; 2],
}

/// A server, as it drops the item 1.
struct Server {
    references: Vec<Row>,
    mode: i64,
    is_on_quest: bool,
    is_later: bool,
}

/// The chance of none, and the mean count.
type Drops = [Ratio; 2];

fn together(all: impl IntoIterator<Item = Drops>) -> Drops {
    all.into_iter().fold([Ratio::ONE, Ratio::ZERO], |[a, b], [c, d]| [a * c, b + d])
}

/// Adds a case that comes with a chance.
fn or([none, mean]: Drops, chance: &Ratio, [own_none, own_mean]: Drops) -> Drops {
    [none - chance * (Ratio::ONE - own_none), mean + chance * own_mean]
}

impl Server {
    fn taken(&self, row: &Row) -> Drops {
        if row.reference != 0 {
            let only = if self.is_later { 0 } else { row.group };
            let once = self.process(&self.references, row.reference.abs(), only);
            return together(vec![once; row.counts[1] as usize]);
        }
        let is_seen = row.item == 1 && (self.is_on_quest || !row.is_quest);
        if is_seen {
            [Ratio::ZERO, Ratio::new(row.counts[0] + row.counts[1], 2)]
        } else {
            together([])
        }
    }

    fn process(&self, rows: &[Row], entry: i64, only: i64) -> Drops {
        let group_of = |row: &Row| if row.reference > 0 && !self.is_later { 0 } else { row.group };
        let rows = rows.iter().filter(|row| row.entry == entry && row.modes & self.mode != 0);
        let alone = rows.clone().filter(|row| only == 0 && group_of(row) == 0);
        let alone = alone
            .map(|row| or(together([]), &Ratio::percent(row.chance.min(100)), self.taken(row)));
        let groups = (1..=2).filter(|&group| only == 0 || only == group).map(|group| {
            let members = rows.clone().filter(|row| group_of(row) == group);
            let (equal, explicit): (Vec<&Row>, Vec<&Row>) =
                members.partition(|row| row.chance == 0);
            // Chances are multiples of 10, so ten rolls stand for all.
            (0..10).fold(together([]), |drops, tenth| {
                let mut roll = 10 * tenth;
                let winner = explicit.iter().find(|row| {
                    roll -= row.chance;
                    roll < 0
                });
                let taken = winner.map_or(&equal[..], std::slice::from_ref);
                taken.iter().fold(drops, |drops, row| {
                    or(drops, &Ratio::new(1, 10 * taken.len()), self.taken(row))
                })
            })
        });
        together(alone.chain(groups))
    }
}

#[test]
fn random_templates_drop_what_a_server_would() {
    for seed in 0..cases(100) {
        let mut random = Random(seed);
        // An entry refers only to references with higher ids.
        let mut rows = |entry: i64, first: i64| -> Vec<Row> {
            let row = |_| Row {
                entry,
                item: random.among(1..=2),
                reference: if first <= 2 && random.one_in(3) {
                    random.among(first..=2) * random.choose(&[1, 1, -1])
                } else {
                    0
                },
                chance: random.choose(&[0, 0, 10, 30, 60, 120]),
                is_quest: random.one_in(4),
                modes: random.choose(&[1, 1, 1, 2, 3, 5, 65535]),
                group: random.among(0..=2),
                counts: random.choose(&[[1, 1], [1, 2], [2, 3]]),
            };
            (0..5).map(row).collect()
        };
        let (creature, references) = (rows(1, 1), [rows(1, 2), rows(2, 3)].concat());
        let line = |&Row {
                        entry,
                        item,
                        reference,
                        chance,
                        is_quest,
                        modes,
                        group,
                        counts: [least, most],
                    }: &Row| {
            format!("{entry},{item},{reference},{chance},{is_quest},{modes},{group},{least},{most}")
        };
        let [own, other] = [&creature, &references]
            .map(|rows| template(&rows.iter().map(line).collect::<Vec<_>>().join(" ")));
        let loader = oddsmith::Loader::new().files(|_| Ok(other.clone().into()));
        let document = loader.load_bytes("creature.csv", own.as_bytes()).unwrap();
        let server = Server {
            references,
            mode: random.choose(&[1, 1, 2, 6]),
            is_on_quest: random.one_in(2),
            is_later: random.one_in(2),
        };
        let (toml, mut scenario) = (document.export(), document.rules().scenario());
        let stats = [
            ("loot_mode", server.mode),
            ("on_quest", server.is_on_quest.into()),
            ("references_in_groups", server.is_later.into()),
        ];
        for (stat, value) in stats.into_iter().filter(|(stat, _)| toml.contains(stat)) {
            scenario = scenario.set(stat, value);
        }
        if server.mode != 1 && !toml.contains("loot_mode") {
            continue;
        }
        let odds =
            scenario.build().unwrap().main_table().unwrap().odds(&Budget::default()).unwrap();
        let found = odds.outcome("1").map_or(together([]), |odds| {
            [Ratio::ONE - odds.chance().exact().unwrap(), odds.expected().exact().unwrap().clone()]
        });
        assert_eq!(found, server.process(&creature, 1, 0), "seed {seed}:\n{own}{other}{toml}");
    }
}
