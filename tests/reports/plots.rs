//! Plots are well-formed, say what the text says, and keep their text apart and on the page.

use quick_xml::Reader;
use quick_xml::events::Event;
use unicode_width::UnicodeWidthStr;

use crate::common::{Folder, run};

/// The lines of text in the plot that a command draws, once its layout has been checked.
#[track_caller]
fn plotted(folder: &Folder, command: &str) -> Vec<String> {
    assert_eq!(folder.run(&format!("{command} --plot p.svg")).text(), folder.run(command).text());
    let svg = folder.read("p.svg");
    let mut reader = Reader::from_str(&svg);
    while reader.read_event().unwrap() != Event::Eof {}
    assert!(
        !["NaN", "inf", "<script", "\x1b", "=\"-"].iter().any(|fault| svg.contains(fault)),
        "{svg}"
    );
    assert!(svg.len() < 200_000);

    let number = |element: &str, name: &str| {
        Some(
            element
                .split_once(&format!(" {name}=\""))?
                .1
                .split('"')
                .next()?
                .parse::<f64>()
                .unwrap(),
        )
    };
    let (mut texts, mut boxes) = (Vec::new(), Vec::<[f64; 4]>::new());
    for line in svg.lines().filter(|line| line.starts_with("<text")) {
        let text = line.split(['>', '<']).nth(2).unwrap();
        texts.push(text.replace("&lt;", "<").replace("&gt;", ">").replace("&amp;", "&"));
        if line.contains("rotate") {
            continue;
        }
        // Half an em to a column is about what Helvetica takes, and just what Chinese does.
        let size = number(line, "font-size").unwrap_or(12.0);
        let width = texts[texts.len() - 1].width() as f64 * size / 2.0;
        let anchored = [("\"middle\"", 0.5), ("\"end\"", 1.0)]
            .into_iter()
            .find(|anchor| line.contains(anchor.0));
        let (left, base) = (
            number(line, "x").unwrap() - width * anchored.map_or(0.0, |anchor| anchor.1),
            number(line, "y").unwrap(),
        );
        let new = [left, base - size, left + width, base];
        assert!(
            left >= 0.0
                && new[2] <= number(&svg, "width").unwrap()
                && base < number(&svg, "height").unwrap(),
            "{line}"
        );
        let overlaps = |old: &[f64; 4]| {
            old[0] < new[2] && new[0] < old[2] && old[1] < new[3] && new[1] < old[3]
        };
        assert!(!boxes.iter().any(overlaps), "{line} in\n{svg}");
        boxes.push(new);
    }
    texts
}

#[track_caller]
fn shows(folder: &Folder, command: &str, wanted: &[&str]) {
    let texts = plotted(folder, command);
    for wanted in wanted {
        assert!(texts.iter().any(|text| text.contains(wanted)), "no `{wanted}` in {texts:?}");
    }
}

#[test]
fn each_command_draws_its_figures() {
    let folder = &Folder::new();
    shows(folder, "odds example:attack --buff evasion", &["with evasion", "dodge", "70.0%"]);
    shows(folder, "odds example:genshin --since five_star=75", &["next roll", "18.6%", "1.605%"]);
    shows(folder, "odds example:runescape --why shield_half", &["gems row 1", "1 in 26,214"]);
    shows(folder, "wait example:genshin --until got(five_star)>0", &["76", "83", "at most 90"]);
    shows(folder, "kill example:attack --hp 500 --within 10", &["swings", "Within 10 swings"]);
    let sweep =
        "sweep example:warcraft --buff behind --buff dual_wield --stat crit --from 0 --to 1";
    shows(folder, sweep, &["hit reaches 0", "0.313", "stacked"]);
    let sweep = "sweep example:star_force --stat up[12] --from 0 --to 1 --next";
    shows(folder, sweep, &["chance on the next roll, stacked"]);
}

#[test]
fn any_plot_takes_a_title_and_a_unit() {
    let folder = &Folder::new();
    for (command, unit, wanted) in [
        ("odds example:attack", "tries", "at least one per try<"),
        ("odds example:chest --why gold", "boxes", "at least one per box<"),
        ("wait example:genshin --until got(five_star)>0 --within 1", "pulls", "Within 1 pull:"),
        ("kill example:attack --hp 100", "回合", ">回合<"),
        ("diff example:attack example:attack", "kills", "per kill<"),
        ("sweep example:fishing --stat luck --from 0 --to 9", "casts", "chance per cast"),
        ("duel example:piglet", "points", " (points)<"),
        ("plan example:pig_alone --set goal=6", "turns", ">score (turns)<"),
        ("map take:1,3,4", "stones", "heap (stones)"),
    ] {
        folder.run(&format!("{command} --plot p.svg --title '<b> & co' --unit {unit}")).text();
        let svg = folder.read("p.svg");
        assert_eq!(svg.matches(">&lt;b&gt; &amp; co<").count(), 2, "{svg}");
        assert!(svg.contains(wanted), "{svg}");
    }
    run("odds example:attack --title x").refused(&["--plot"]);
    folder.run("map queen --plot p.png --title x").refused(&["PNG", ".svg"]);
}

#[test]
fn a_goal_reads_as_words_and_within_is_marked() {
    let file = "state.star = 0\n[tables.t]\nlabel = 'Banner'\nrows = [
        { outcome = 'a', label = 'Hu Tao', chance = 0.5, do = ['star = min(star + 1, 3)'] },
        { outcome = 'b >= or', chance = 'rest', value = 1 }]";
    let folder = &Folder::with("t.toml", file);
    for (goal, words) in [
        ("got(a) >= 7", "7 × Hu Tao"),
        ("got(a)>0 and got(\"b >= or\") > 1", "the first Hu Tao and 2 × b >= or"),
        ("star == 3 or rolls >= 20", "star is 3 or 20 rolls"),
        ("got(a) + value > 2 * 2", "the count of Hu Tao + value is above 2 * 2"),
    ] {
        let title = format!("Banner: rolls until {words}");
        shows(folder, &format!("wait t.toml --until '{goal}'"), &[&title]);
    }
    shows(folder, "wait t.toml --until got(a)>1 --within 5", &["81.25% within"]);
}

#[test]
fn a_small_rate_fills_its_frame() {
    let file = "stats.x = 0\ntables.t.rows = [{ outcome = 'a', chance = 'x' }, { outcome = 'b', chance = 'rest' }]";
    let texts =
        plotted(&Folder::with("t.toml", file), "sweep t.toml --stat x --from 0.015 --to 0.017");
    let has = |tick: &str| texts.iter().any(|text| text == tick);
    assert!(["1.5%", "1.7%", "98.3%", "98.5%"].into_iter().all(has) && !has("0%"), "{texts:?}");
}

#[test]
fn hundreds_of_awkward_names_are_gathered_and_stay_text() {
    let names =
        ["<script>&".into(), "\\u001b[31m".into(), "屠龙宝刀".repeat(30), "very long ".repeat(30)];
    let rows = (0..400).map(|row| {
        let name = names.get(row).cloned().unwrap_or_else(|| format!("item {row}"));
        format!(
            "{{ outcome = \"{name}\", weight = '1e9 / {}^3 * (x < 100 - {row} / 9)' }},\n",
            row + 1
        )
    });
    let file = format!(
        "stats.x = 1\ntables.'</title>{}'.rows = [{}]",
        "掉落".repeat(90),
        rows.collect::<String>()
    );
    let folder = &Folder::with("t.toml", file);
    shows(folder, "odds t.toml", &["<script>&", "\\u{1b}[31m", "屠龙宝刀", "others", "log scale"]);
    shows(
        folder,
        "sweep t.toml --stat x --from 98 --to 101 --steps 1",
        &["<script>&", "There is room to name"],
    );
}

#[test]
fn extreme_and_empty_results_are_drawn() {
    let file = "stats.x = 0\ntables.t = { mode = 'independent', rows = [
        { outcome = 'never', chance = 'x' }, { outcome = 'sure', chance = 1 },
        { outcome = 'rare', chance = '1e-30' }, { outcome = 'rarer', chance = '1e-4000' }] }
        tables.empty.rows = [{ chance = 1 }]";
    let folder = &Folder::with("t.toml", file);
    shows(folder, "odds t.toml", &["1e-28%", "1e-3998%"]);
    shows(folder, "odds t.toml --table empty", &["(nothing)"]);
    shows(folder, "odds t.toml --why never", &["No path"]);
    shows(folder, "wait t.toml --until got(never)>0", &["never happen"]);
    shows(folder, "wait t.toml --until got(sure)>0", &["at most 1"]);
    shows(folder, "wait t.toml --until got(rare)>0", &["99% within"]);
    shows(folder, "sweep t.toml --stat x --from 1/2 --to 1/2", &["never"]);
    shows(folder, "sweep t.toml --stat x --from -1e400 --to 1e400", &["never"]);
    shows(folder, "sweep t.toml --table empty --stat x --from 0 --to 1", &["empty"]);
}

#[test]
fn a_file_that_cannot_be_a_plot_is_refused_before_any_work() {
    run("odds missing.toml --plot odds.png").refused(&["--plot", "end the name in .svg"]);
    run("kill missing.toml --hp 1 --plot nowhere/kill.svg").refused(&["no such folder"]);
}

#[test]
fn the_manuals_pictures_are_made_by_its_commands() {
    let docs = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("docs");
    let (folder, page) =
        (Folder::new(), std::fs::read_to_string(docs.join("analysis.md")).unwrap());
    let commands = page.lines().filter_map(|line| line.strip_prefix("$ oddsmith "));
    let plots: Vec<_> =
        commands.filter_map(|line| Some((line, line.split_once("--plot ")?.1))).collect();
    assert_eq!(plots.len(), page.matches("](images/").count());
    for (command, file) in plots {
        folder.run(&command.replace('"', "'")).text();
        let shown = std::fs::read_to_string(docs.join("images").join(file)).unwrap();
        assert!(shown == folder.read(file), "in docs/images, run: oddsmith {command}");
    }
}
