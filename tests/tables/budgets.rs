//! A lower budget may refuse, but never changes an answer.

use oddsmith::{Budget, ErrorKind, Result, Table};

use crate::common::{Folder, ratio};
use crate::table;

/// Two counters that cycle in step, so that the chance of nothing needs more states than either
/// outcome's does.
const COUNTERS: &str = r#"
[tables.t]
mode = "independent"
rows = [
  { outcome = "a", chance = "if(since(a) >= 9, 1, 0)", damage = "1d3" },
  { outcome = "b", chance = "if(since(b) >= 14, 1, 0)", damage = 20 },
]"#;
const SWING: &str = r#"tables.t.rows = [{ outcome = "a", chance = 0.9, damage = "2d3 / 7" }]"#;

type Question = fn(&Table, &Budget) -> Result<String>;
type Limit = fn(Budget, u64) -> Budget;

#[test]
fn each_limit_refuses_by_name_or_gives_the_usual_answer() {
    let odds: Question = |table, budget| Ok(format!("{:?}", table.odds(budget)?));
    let kill: Question = |table, budget| Ok(format!("{:?}", table.kill(30, None, budget)?));
    let limits: [(&str, Limit); 3] = [
        ("max_states", Budget::max_states),
        ("max_work", Budget::max_work),
        ("max_bytes", Budget::max_bytes),
    ];
    for (name, limit) in limits {
        let (mut refused, mut answered) = (0, 0);
        for (file, ask) in [(COUNTERS, odds), (COUNTERS, kill), (SWING, kill)] {
            let (table, budget) = (table(file), Budget::default());
            let usual = ask(&table, &budget).unwrap();
            for most in (0..24).map(|bits| 1 << bits) {
                match ask(&table, &limit(budget.clone(), most)) {
                    Ok(answer) => {
                        assert_eq!(answer, usual, "{name} = {most}");
                        answered += 1;
                    }
                    Err(error) => {
                        assert_eq!(error.kind(), ErrorKind::Limit);
                        assert!(error.hint().unwrap().ends_with(name), "{name}: {error}");
                        refused += 1;
                    }
                }
            }
        }
        assert!(refused > 3 && answered > 3, "{name}: {refused} refused, {answered} answered");
    }
}

#[test]
fn few_states_do_not_widen_the_chance_of_nothing() {
    let table = table(COUNTERS);
    let odds = |states| table.odds(&Budget::default().max_states(states));
    assert_eq!(odds(30).unwrap().nothing().exact(), Some(&ratio("26/30")));
    assert!(odds(29).unwrap_err().message().contains("limit of 29"));
}

#[test]
fn the_command_spells_each_limit_as_its_flag() {
    let folder = Folder::with("t.toml", COUNTERS);
    for flag in ["--max-states", "--max-work", "--max-bytes"] {
        folder.run(&format!("odds t.toml {flag} 5")).refused(&[&format!("or raise {flag}")]);
    }
}
