//! The page for players.

use oddsmith::report::{Context, Format, SolveQuestion};

use crate::common::{Folder, assert_contains, run};

/// What a reader sees: the body without its tags.
fn seen(page: &str) -> String {
    let body = page.split_once("<body>").unwrap().1.replace("<bdi>", "").replace("</bdi>", "");
    let texts = body.split('<').map(|piece| piece.split_once('>').map_or(piece, |it| it.1));
    texts.flat_map(str::split_whitespace).collect::<Vec<_>>().join(" ")
}

fn page_of(toml: &str) -> String {
    Folder::with("a.toml", toml).run("odds a.toml --format html").text()
}

fn example(arguments: &str) -> String {
    seen(&run(&format!("odds example:{arguments} --format html")).text())
}

#[test]
fn soft_pity_has_its_base_its_rise_and_its_guarantee() {
    let expected = [
        "five_star 0.6% 1.605% 1 in 62.3",
        "Base rate 0.6% Rises from try 74 Guaranteed by try 90",
        "rises by 6 percentage points with each try from try 74",
        "1–73 0.6% 74 6.6% 75 12.6%",
        "Base rate 50.0% Guaranteed by try 2 Here a try is each time that you get “five_star”.",
    ];
    assert_contains(&example("genshin"), &expected);
    let expected = ["基础概率 0.6% 开始提升 第 74 次 必定获得 第 90 次", "每次提升 6 个百分点"];
    assert_contains(&example("genshin --lang zh"), &expected);
    assert_contains(&example("dota"), &["Base rate 8.474% Rises from try 2 Guaranteed by try 12"]);
}

#[test]
fn a_pity_is_the_same_from_any_start() {
    let expected = ["five_star missed 63 times in a row", "Next try", "Guaranteed by try 90"];
    assert_contains(&example("genshin --since five_star=63"), &expected);
}

#[test]
fn a_variable_that_counts_misses_is_a_pity() {
    let rules = |step: &str| {
        seen(&page_of(&format!(
            r#"state = {{ dry = 0 }}
            tables.t.rows = [
              {{ outcome = "rare", chance = "if(dry >= 9, 1, 5%)", do = ["dry = 0"] }},
              {{ outcome = "dust", chance = "rest", do = ["{step}"] }}]"#
        )))
    };
    assert_contains(&rules("dry += 1"), &["Base rate 5.0% Guaranteed by try 10"]);
    // Here the guarantee is at 6, which only the waits can say.
    let page = rules("dry += 2");
    assert!(!page.contains("Base rate") && page.contains("rare 5.3 6 6 6 6"), "{page}");
    // Another table moves this count too.
    assert_eq!(example("arknights").matches("Base rate").count(), 1);
}

#[test]
fn no_guarantee_is_promised_that_another_pity_can_break() {
    let page = seen(&page_of(
        r#"tables.t.rows = [
          { outcome = "gold", chance = "if(since(gold) >= 19, 1, 0)" },
          { outcome = "blue", chance = "if(since(blue) >= 4, 1, 10%)" }]"#,
    ));
    assert_contains(&page, &["Base rate 10.0% Highest rate 100.0%", "no other pity"]);
    assert_eq!(page.matches("Guaranteed by").count(), 1);
}

#[test]
fn a_pity_may_stop_short_of_certainty_or_come_from_another_row() {
    let page = seen(&page_of(
        r#"tables.t.rows = [{ outcome = "a", chance = "1% * (1 + min(since(a), 4))" }]"#,
    ));
    assert_contains(&page, &["1 percentage point with", "It reaches 5.0% on try 5.", "Nothing"]);
    let page = seen(&page_of(
        r#"tables.t.rows = [
          { outcome = "a", weight = 1 }, { outcome = "b", weight = 9, when = "since(a) < 7" }]"#,
    ));
    assert_contains(&page, &["Base rate 10.0% Guaranteed by try 8"]);
}

#[test]
fn boxes_and_single_rolls_are_put_in_words() {
    assert_contains(&example("box"), &["“box” is a box of 300."]);
    let page = example("star_force --next --at star=17");
    assert_contains(&page, &["star = 17", "up 30.0%", "the next try only"]);
    assert!(!page.contains("How many tries"));
}

#[test]
fn names_stay_text() {
    let page = page_of(
        r#"[tables.t]
        label = "</title><script>a()</script>"
        rows = [{ outcome = "x", label = "<img onerror=\"a()\"> & {0}\u202e", chance = "50% * (1 + since(x))" }]"#,
    );
    assert!(!page.contains("<script") && !page.contains("<img") && !page.contains('\u{202e}'));
    assert_contains(&page, &["&lt;img onerror=&quot;a()&quot;&gt; &amp; {0}\\u{202e}"]);
}

#[test]
fn other_reports_have_no_page() {
    let (question, context) = (SolveQuestion::default(), Context::default());
    let mut report = question.ask("nim@1", &context).unwrap();
    let each = question.ask_each(&b"nim@1"[..], Format::Html, &mut Vec::new(), &context);
    for error in [report.write(Format::Html, &mut Vec::new()).unwrap_err(), each.unwrap_err()] {
        assert_contains(&error.to_string(), &["this report has no HTML"]);
    }
}
