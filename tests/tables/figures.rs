//! Results from outside this project, which `figures.txt` lists with their sources.

use serde_json::Value;

use crate::common::{Folder, ratio, run};

const ARTICLE: &str = r#"
[tables.proportional]
rows = [{ outcome = "a", weight = 10 }, { outcome = "b", weight = 20 }, { outcome = "c", weight = 30 }]

[tables.crowded]
rows = [
  { outcome = "dodge", chance = "90%" },
  { outcome = "parry", chance = "15%" },
  { outcome = "crit",  chance = "30%" },
  { outcome = "hit",   chance = "rest" },
]
"#;

fn matches(found: &Value, figure: &str) -> bool {
    match figure.split_once('.').filter(|_| !figure.ends_with('%')) {
        Some((_, digits)) => {
            format!("{:.*}", digits.len(), found["value"].as_f64().unwrap()) == figure
        }
        None if found.is_number() => found.as_u64() == Some(figure.parse().unwrap()),
        None => found["exact"] == ratio(figure).to_string(),
    }
}

#[test]
fn the_published_figures_are_reproduced() {
    let (folder, mut report) = (Folder::with("article.toml", ARTICLE), Value::Null);
    for line in include_str!("figures.txt")
        .lines()
        .filter(|line| !line.is_empty() && !line.starts_with('#'))
    {
        let words: Vec<_> = line.split_whitespace().collect();
        match words[..] {
            _ if !line.starts_with(' ') => {
                report = folder.run(&format!("{line} --format json")).json()
            }
            ["*", ref figures @ ..] => {
                let outcomes = report["outcomes"].as_array().unwrap();
                assert_eq!(outcomes.len(), figures.len());
                assert!(
                    outcomes
                        .iter()
                        .zip(figures)
                        .all(|(outcome, figure)| matches(&outcome["chance"], figure)),
                    "{line}: {report}"
                );
            }
            [path, figure] => assert!(
                matches(report.pointer(path).unwrap(), figure),
                "{line}: {:?}",
                report.pointer(path)
            ),
            _ => panic!("cannot read {line}"),
        }
    }
}

#[test]
fn a_file_rolls_the_published_indices() {
    let rolls = run("roll example:weights --seed 42 --times 20 --format csv").text();
    let indices: Vec<_> = rolls
        .lines()
        .skip(1)
        .map(|line| line.split(['x', ',']).nth(2).unwrap().parse::<u8>().unwrap() - 1)
        .collect();
    assert_eq!(indices, [3, 2, 0, 2, 3, 2, 2, 2, 3, 3, 3, 3, 3, 3, 3, 2, 2, 3, 2, 1]);
}
