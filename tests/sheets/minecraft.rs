//! Minecraft's loot tables, and the files that are refused as what they are.

use oddsmith::Ratio;

use crate::common::{Folder, Random, cases};
use crate::{Loaded, assert_contains, load};

const CHEST: &str = include_str!("../data/loot/chest.json");

/// Each outcome that can come, with its exact chance and mean count.
#[track_caller]
pub fn odds(folder: &Folder, arguments: &str) -> String {
    let report = folder.run(&format!("odds {arguments} --format json")).json();
    let outcomes = report["outcomes"].as_array().unwrap().iter();
    let outcomes = outcomes.filter(|each| each["chance"]["exact"] != "0").map(|each| {
        let parts = [&each["outcome"], &each["chance"]["exact"], &each["expected"]["exact"]];
        parts.map(|part| part.as_str().unwrap()).join(" ")
    });
    outcomes.collect::<Vec<_>>().join(", ")
}

/// Asserts that a file's export rolls the same, and that `check` finds nothing in either.
#[track_caller]
pub fn assert_exported(folder: &Folder, source: &str) {
    folder.run(&format!("export {source} --output shipped.toml")).text();
    let [original, shipped] = [source, "shipped.toml"].map(|file| {
        folder.run(&format!("check {file}")).text();
        folder.run(&format!("roll {file} --seed 7 --times 300 --format csv")).text()
    });
    assert_eq!(original, shipped);
}

/// A table of one roll among these entries, with `'` for `"`.
fn pool(entries: &str) -> String {
    format!("{{'pools': [{{'rolls': 1,\n'entries': [{entries}]}}]}}").replace('\'', "\"")
}

fn item_with(keys: &str) -> String {
    pool(&format!("{{'type': 'item', 'name': 'a', {keys}}}"))
}

#[test]
fn a_chest_is_known_by_its_contents() {
    let utf16 = format!("\u{feff}{CHEST}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    for (name, bytes) in [
        ("chest.json", CHEST.into()),
        ("chest", format!("\u{feff}// a comment\n{CHEST}").into_bytes()),
        ("chest.txt", utf16),
    ] {
        let folder = Folder::with(name, bytes);
        assert_eq!(
            odds(&folder, name),
            "minecraft:saddle 489/1000 3/5, minecraft:coal 17/24 5/2, minecraft:diamond 1/40 1/40"
        );
        assert_exported(&folder, name);
    }
}

#[test]
fn the_world_is_stats() {
    let silk_touch_then = "'conditions': [{'condition': 'minecraft:match_tool', 'predicate': {'enchantments': [{'enchantment': 'minecraft:silk_touch', 'levels': {'min': 1}}]}}]";
    let silk_touch_now = "'condition': {'type': 'match_tool', 'predicate': {'predicates': {'minecraft:enchantments': [{'enchantments': 'minecraft:silk_touch'}]}}}";
    for (keys, usually, set, then) in [
        (silk_touch_then, "", "silk_touch=1", "a 1 1"),
        (silk_touch_now, "", "silk_touch=1", "a 1 1"),
        (
            "'conditions': [{'condition': 'match_tool', 'predicate': {'items': ['minecraft:shears']}}]",
            "",
            "tool_shears=1",
            "a 1 1",
        ),
        ("'conditions': [{'condition': 'killed_by_player'}]", "a 1 1", "killed_by_player=0", ""),
        (
            "'conditions': [{'condition': 'entity_properties', 'entity': 'this', 'predicate': {'flags': {'is_on_fire': false}}}]",
            "a 1 1",
            "is_on_fire=1",
            "",
        ),
        (
            "'conditions': [{'condition': 'entity_properties', 'entity': 'killer', 'predicate': {'type': '#skeletons'}}]",
            "",
            "killer_type_skeletons=1",
            "a 1 1",
        ),
        (
            "'conditions': [{'condition': 'block_state_property', 'block': 'wheat', 'properties': {'age': '7'}}]",
            "a 1 1",
            "age=6",
            "",
        ),
        (
            "'conditions': [{'condition': 'entity_scores', 'entity': 'this', 'scores': {'kills': {'min': 2}}}]",
            "",
            "score_kills=2",
            "a 1 1",
        ),
        (
            "'conditions': [{'condition': 'entity_scores', 'entity': 'killer', 'scores': {'state': {'max': {'type': 'score', 'target': 'this', 'score': 'state'}}}}]",
            "a 1 1",
            "score_killer_state=1",
            "",
        ),
        (
            "'functions': [{'function': 'set_count', 'count': {'min': {'type': 'score', 'target': {'type': 'fixed', 'name': '#min'}, 'score': 'config'}, 'max': {'type': 'score', 'target': {'type': 'fixed', 'name': '#max'}, 'score': 'config'}}}]",
            "",
            "score_max_config=3",
            "a 3/4 3/2",
        ),
        (
            "'functions': [{'function': 'set_count', 'count': {'min': {'type': 'storage', 'storage': 'my:low', 'path': 'n'}, 'max': {'type': 'storage', 'storage': 'my:high', 'path': 'n'}}}]",
            "",
            "storage_my_high_n=1",
            "a 1/2 1/2",
        ),
        (
            "'conditions': [{'condition': 'time_check', 'value': {'min': 13000, 'max': 23000}, 'period': 24000}]",
            "",
            "time=38000",
            "a 1 1",
        ),
        (
            "'conditions': [{'condition': 'inverted', 'term': {'condition': 'entity_properties', 'predicate': {'team': '红'}}}, {'condition': 'entity_properties', 'predicate': {'team': '蓝'}}]",
            "",
            "team_2=1",
            "a 1 1",
        ),
        (
            "'conditions': [{'condition': 'some_mod:lucky_day'}]",
            "",
            "some_mod_lucky_day=1",
            "a 1 1",
        ),
        (
            "'conditions': [{'condition': 'survives_explosion'}]",
            "a 1 1",
            "explosion_radius=4",
            "a 1/4 1/4",
        ),
        (
            "'conditions': [{'condition': 'random_chance_with_enchanted_bonus', 'enchantment': 'minecraft:looting', 'unenchanted_chance': 0.025, 'enchanted_chance': {'type': 'minecraft:linear', 'base': 0.035, 'per_level_above_first': 0.01}}]",
            "a 1/40 1/40",
            "looting=3",
            "a 11/200 11/200",
        ),
        (
            "'conditions': [{'condition': 'value_check', 'value': {'min': 1, 'max': 8}, 'range': {'max': {'type': 'score', 'score': 'x'}}}]",
            "",
            "score_x=2",
            "a 1/4 1/4",
        ),
        // Looting adds a real number, rounded: 0 to 3 come 1, 2, 2 and 1 times in 6.
        (
            "'modifier': [{'type': 'set_count', 'count': {'min': -1, 'max': 1}}, {'type': 'enchanted_count_increase', 'enchantment': 'looting', 'count': {'min': 0, 'max': 1}}]",
            "a 1/3 1/3",
            "looting=3",
            "a 8/9 11/6",
        ),
        (
            "'functions': [{'function': 'set_count', 'count': 2, 'conditions': [{'condition': 'block_state_property', 'properties': {'type': 'double'}}]}]",
            "a 1 1",
            "type_double=1",
            "a 1 2",
        ),
    ] {
        let folder = Folder::with("t.json", item_with(keys));
        assert_eq!(
            [odds(&folder, "t.json"), odds(&folder, &format!("t.json --set {set}"))],
            [usually, then],
            "{keys}"
        );
        assert_contains(
            &folder.run("odds t.json").stderr,
            &[set.split('=').next().unwrap(), "--set"],
        );
        assert_exported(&folder, "t.json");
    }
}

#[test]
fn a_property_has_one_value_at_a_time() {
    for (condition, stat) in [
        ("'block_state_property', 'properties': {'half': '*'}", "half"),
        ("'entity_properties', 'predicate': {'components': {'sheep/color': '*'}}", "color"),
    ] {
        let entry = format!(
            "{{'type': 'item', 'name': '*', 'conditions': [{{'condition': {condition}}}]}}"
        );
        let entries = ["a", "b", "a", "c"].map(|value| entry.replace('*', value));
        let folder = Folder::with("t.json", pool(&entries.join(",")));
        folder.write("own.toml", format!("include = ['t.json']\nstats.{stat}_b = 1"));
        assert_eq!(odds(&folder, "t.json"), "a 1 1");
        assert_eq!(odds(&folder, &format!("t.json --set {stat}_c=1")), "c 1 1");
        assert_eq!(odds(&folder, "own.toml"), "b 1 1");
        assert_exported(&folder, "t.json");
    }
}

#[test]
fn what_is_discarded_stays_gone() {
    let half = "'conditions': [{'condition': 'random_chance', 'chance': 0.5}]";
    let [add, set] = ["true", "false"]
        .map(|add| format!("{{'function': 'set_count', 'count': 2, 'add': {add}}}"));
    let maybe = format!("{{'function': 'discard', {half}}}");
    for (functions, flags, expected) in [
        (format!("{{'function': 'discard'}}, {add}"), "", ""),
        (format!("{maybe}, {add}"), "", "a 1/2 3/2"),
        (format!("{maybe}, {set}, {maybe}"), "", "a 1/4 1/2"),
        // 3 items half of the time, and 5 a quarter of it.
        (
            format!("{{'function': 'sequence', 'functions': [{add}, {maybe}], {half}}}, {add}"),
            "",
            "a 3/4 11/4",
        ),
        (
            format!("{{'function': 'explosion_decay'}}, {maybe}"),
            "--set explosion_radius=2",
            "a 1/4 1/4",
        ),
    ] {
        let folder = Folder::with("t.json", item_with(&format!("'functions': [{functions}]")));
        assert_eq!(odds(&folder, &format!("t.json {flags}")), expected, "{functions}");
    }
}

#[test]
fn a_binomial_bonus_takes_any_level_and_any_decimal() {
    let bonus = "'functions': [{'function': 'apply_bonus', 'enchantment': 'fortune', 'formula': 'binomial_with_bonus_count', 'parameters': {'extra': 3, 'probability': 0.5714286}}]";
    let folder = Folder::with("t.json", item_with(bonus));
    assert_eq!(odds(&folder, "t.json --set fortune=97"), "a 1 2907143/50000");
    folder.run("sweep t.json --stat fortune --from 0 --to 3").text();
}

#[test]
fn chances_of_many_digits_make_a_short_formula() {
    // As a `float` is printed by a program that holds it in 64 bits.
    let chance = "0.10000000149011612";
    let condition = format!(
        "{{'condition': 'random_chance_with_looting', 'chance': {chance}, 'looting_multiplier': 0.25}}"
    );
    let table = |conditions: usize| {
        let all = vec![&*condition; conditions].join(",");
        item_with(&format!(
            "'functions': [{{'function': 'set_count', 'count': 2, 'conditions': [{all}]}}]"
        ))
    };
    let each = chance.parse::<Ratio>().unwrap() + Ratio::new(1, 2);
    let mean = Ratio::ONE + &each * &each * &each * &each;
    assert_eq!(
        odds(&Folder::with("t.json", table(4)), "t.json --set looting=2"),
        format!("a 1 {mean}")
    );
    load("t.json", table(50)).refused(&["cannot be read exactly"]);
}

#[test]
fn a_file_counts_each_time_that_it_is_named() {
    let names = vec!["'my:long'"; 200].join(",");
    let long = format!(r#"{{"condition": "killed_by_player", "note": "{}"}}"#, "x".repeat(600_000));
    let loader = oddsmith::Loader::new().files(|_| Ok(long.clone().into_bytes()));
    let table = item_with(&format!("'conditions': [{names}]"));
    Loaded(loader.load_bytes("t.json", table.as_bytes())).refused(&["unfolds past the limit"]);
}

#[test]
fn a_comment_does_not_end_in_its_own_start() {
    load("t.json", item_with("/*/ 'weight': 0, */ 'weight': 1")).gives("a 1");
}

#[test]
fn many_random_entries_share_one_roll() {
    let entry = |n| {
        format!(
            "{{'type': 'item', 'name': 'i{n}', 'conditions': [{{'condition': 'random_chance', 'chance': 0.5}}]}}"
        )
    };
    let folder = Folder::with("t.json", pool(&(0..40).map(entry).collect::<Vec<_>>().join(",")));
    let each = Ratio::new((1_u64 << 40) - 1, 40_u64 << 40);
    assert_contains(&odds(&folder, "t.json"), &[&format!("i0 {each} "), &format!("i39 {each} ")]);
}

#[test]
fn references_are_found_in_the_pack() {
    for s in ["", "s"] {
        let folder = Folder::new();
        let write = |path: &str, json: &str| {
            folder.write(&format!("data/{}.json", path.replace('*', s)), json.replace('\'', "\""));
        };
        write("my/loot_table*/chests/big", &pool("{'type': 'loot_table', 'name': 'gems'},
            {'type': 'loot_table', 'value': 'minecraft:gems', 'functions': [{'function': 'reference', 'name': 'my:double'}]},
            {'type': 'tag', 'name': 'my:wool', 'expand': true},
            {'type': 'tag', 'name': 'my:wool', 'expand': false, 'weight': 4}"));
        write(
            "minecraft/loot_table*/gems",
            &pool(
                "{'type': 'item', 'name': 'ruby', 'conditions': [{'condition': 'reference', 'name': 'my:half'}]}",
            ),
        );
        write("my/predicate*/half", "[{'condition': 'random_chance', 'chance': 0.5}]");
        write("my/item_modifier*/double", "{'function': 'set_count', 'count': 2}");
        write(
            "my/tags/item*/wool",
            "{'values': ['red', '#my:pale', {'id': '#my:none', 'required': false}]}",
        );
        write("my/tags/item*/pale", "{'values': ['white', 'minecraft:red']}");
        let [big, gems] = [("my", "chests/big"), ("minecraft", "gems")]
            .map(|(namespace, path)| format!("data/{namespace}/loot_table{s}/{path}.json"));
        let expected = "ruby 1/8 3/16, red 5/8 5/8, white 5/8 5/8";
        assert_eq!(odds(&folder, &big), expected);
        assert_eq!(odds(&folder, &format!("{big} --table minecraft:gems")), "ruby 1/2 1/2");
        folder.write("all.toml", format!("include = ['{big}', '{gems}']"));
        assert_eq!(odds(&folder, "all.toml"), expected);
        assert_exported(&folder, &big);
        folder.run(&format!("export {big} --output {gems}")).refused(&["would replace"]);

        let mut inside = folder.command("odds big.json");
        inside.current_dir(folder.path(&big).parent().unwrap());
        assert!(inside.output().unwrap().status.success());
        let loader = oddsmith::Loader::new().files(|name| std::fs::read(folder.path(name)));
        assert_eq!(loader.load(&big).unwrap().files().count(), 6);

        write(
            "minecraft/loot_table*/gems",
            &pool("{'type': 'loot_table', 'value': 'my:chests/big'}"),
        );
        folder
            .run(&format!("odds {big}"))
            .refused(&["my:chests/big -> minecraft:gems -> my:chests/big"]);
        std::fs::remove_file(folder.path(&gems)).unwrap();
        folder.run(&format!("odds {big}")).refused(&["`gems` was not found", "big.json:2:", &gems]);
    }
}

#[test]
fn a_file_that_includes_tables_may_define_their_stats() {
    let folder = Folder::with("all.toml", "include = ['a.json', 'b.json']\nstats.luck = 1");
    folder.write("a.json", pool("{'type': 'item', 'name': 'a', 'quality': 2}, {'type': 'empty'}"));
    folder.write("b.json", item_with("'quality': -1"));
    assert_eq!([odds(&folder, "all.toml"), odds(&folder, "all.toml --table b")], ["a 3/4 3/4", ""]);
}

#[test]
fn what_is_left_out_is_named() {
    let entries = "{'type': 'item', 'name': 'a', 'wieght': 5, 'functions': [{'function': 'minecraft:furnace_smelt'}]},
        {'type': 'dynamic', 'name': 'contents'}, {'type': 'tag', 'name': 'discs', 'weight': 9, 'weight': 2}";
    let notes =
        ["`wieght`", "`furnace_smelt`", "`dynamic`", "no tag `#discs`", "an earlier `weight`"];
    load("t.json", pool(entries)).gives("a 1/4, #discs 1/2").notes(&notes);
    let slips = "'conditions': [{'condition': 'random_chanse', 'chance': 0.5}],
        'functions': [{'function': 'set_count', 'count': 2, 'condtions': []}]";
    load("t.json", item_with(slips)).notes(&["`random_chanse` is not known", "`condtions`"]);
    load("t.json", r#"{"type": "minecraft:block"}"#).gives("").without_notes();
}

#[test]
fn an_error_has_its_line() {
    let doubling = "{'function': 'limit_count', 'limit': {'min': {'min': 0, 'max': 2}}, 'conditions': [{'condition': 'killed_by_player'}]}";
    let lucky = "{'type': 'empty', 'quality': 1, 'conditions': [{'condition': 'random_chance', 'chance': 0.5}]}";
    for (json, cause) in [
        (pool("{'type': 'item' 'name': 'a'}"), "expected `,` or `}`"),
        (pool("{'type': 'itme'}"), "did you mean `item`"),
        (pool("{'type': 'item'}"), "no `name`"),
        (item_with("'weight': '3'"), "a number"),
        (item_with("'weight': 1e30"), "32 bits"),
        (
            item_with("'functions': [{'function': 'set_count', 'count': {'type': 'gauss'}}]"),
            "`gauss` cannot be read exactly",
        ),
        (
            pool("{'type': 'tag', 'name': 'wool', 'expand': true}, {'type': 'empty'}"),
            "tag `wool` was not found",
        ),
        (pool("{'type': 'loot_table', 'value': '../../secret'}"), "an id such as"),
        (pool(&"[".repeat(5000)), "limit"),
        (item_with(&format!("'functions': [{}]", [doubling; 60].join(","))), "limit"),
    ] {
        load("t.json", json).refused(&[cause, "t.json:2:"]);
    }
    load("t.json", pool(&[lucky; 13].join(","))).refused(&["limit of 4096", "t.json:1:"]);
}

#[test]
fn a_damaged_table_never_panics() {
    const PIECES: &str =
        "{¦}¦[¦]¦,¦:¦\"¦-1¦0.5¦1e9¦null¦é¦/*¦\"group\"¦\"children\"¦\"min\"¦{\"min\":3,\"max\":1}";
    let mut loaded = 0;
    for seed in 0..cases(1000) {
        let (mut random, mut bytes) = (Random(seed), Vec::from(CHEST));
        random.damage(&mut bytes, PIECES);
        match load("t.json", bytes).0 {
            Ok(_) => loaded += 1,
            Err(error) => assert!(error.hint().is_some(), "{error}"),
        }
    }
    assert!(loaded > 50, "{loaded}");
}

#[test]
fn other_files_are_refused_as_what_they_are() {
    let sql = "-- dump\nINSERT INTO `creature_loot_template` VALUES (1,2,0,5,0,1,0,1,1,'');";
    for (name, text, parts) in [
        ("drops.json", r#"{"goblin": {"sword": 0.1}}"#, ["is JSON", "CSV"]),
        ("drops", "[\n  {\"item\": \"sword\"}\n]", ["is JSON", "Minecraft"]),
        ("drops.txt", r#"{"pools": [{"id": 1}]}"#, ["is JSON", "TOML"]),
        ("drops.json", "[1, 2]", ["is JSON", "CSV"]),
        ("drops.yml", "# drops\n[sword, shield]", ["is YAML", "CSV"]),
        ("drops.toml", "goblin:\n  - item: sword", ["is YAML", "TOML"]),
        ("world.sql", sql, ["is SQL", "_loot_template"]),
        ("world.txt", sql, ["is SQL", "CSV"]),
        ("drops.xml", "<drops/>", ["is XML", "CSV"]),
        ("drops.toml", "tables.t.rows = [\n{ weight: 1 }]", ["not valid TOML", ":2:"]),
    ] {
        load(name, text).refused(&parts);
    }
    load("t.json", "tables.t.rows = [{ outcome = 'a', weight = 1 }]").gives("a 1");
}
