//! What an action only adds to is kept out of the referee's cases. Written as `x = x + 1` it is not.

use oddsmith::Budget;

use super::plan;
use crate::common::{Random, cases};

/// A plan that ends within a few actions. `add` writes a step that adds to a variable.
fn written(mut random: Random, add: fn(&str, &str) -> String) -> String {
    let random = &mut random;
    let steps = |random: &mut Random, amounts: &[&str]| {
        let steps = (0..random.below(3)).map(|_| {
            let (variable, amount) = (random.choose(&["x", "y"]), random.choose(amounts));
            let is_set = random.one_in(6);
            let step =
                if is_set { format!("{variable} = {amount}") } else { add(variable, amount) };
            format!("'{step}'")
        });
        steps.collect::<Vec<_>>().join(", ")
    };
    let amounts = ["1", "-3", "1d2", "1d3 - 2", "40", "(y > 1)"];
    let mut text = format!(
        "state = {{ x = {}, y = 0 }}
        tables.t.rows = [
            {{ outcome = 'a', chance = '{}', value = 0.5, do = [{}] }},
            {{ outcome = 'b', chance = 'rest', value = 2, do = [{}] }},
        ]
        [plan]
        until = 'rolls >= 4 or {}'
        maximize = '{}'
        actions.rest = {{}}\n",
        random.among(-2..=5),
        random.choose(&["30%", "if(x > 2, 60%, 10%)", "20% * (1 + since(a))"]),
        steps(random, &amounts),
        steps(random, &amounts),
        random.choose(&["x >= 7", "x + y < -2", "value >= 3", "got(a) >= 2 and y"]),
        random.choose(&["x - y", "x * y - value", "min(x, 3) + got(b)", "mod(y, 2)"]),
    );
    for action in 0..3 {
        let limit = [
            "",
            "when = 'x < y + 3',",
            "uses = 2,",
            "cooldown = 1,",
            "for = ['n in 0..min(x, 1)'],",
        ];
        let roll = if action == 0 || random.one_in(2) { "roll = 't'," } else { "" };
        let (limit, steps) = (random.choose(&limit), steps(random, &amounts));
        text += &format!("actions.{action} = {{ {limit} {roll} do = [{steps}] }}\n");
    }
    text
}

#[test]
fn adding_to_a_variable_is_setting_it_to_the_sum() {
    let forms: [fn(&str, &str) -> String; 2] = [
        |variable, amount| format!("{variable} += {amount}"),
        |variable, amount| format!("{variable} = {variable} + {amount}"),
    ];
    for seed in 0..cases(24) {
        let texts = forms.map(|add| written(Random(seed), add));
        let [added, set] = texts.each_ref().map(|text| {
            let solution = plan(text).solve(&Budget::default()).unwrap();
            let actions = solution.actions().iter().map(|it| it.score().map(crate::exact));
            actions.collect::<Vec<_>>()
        });
        assert_eq!(added, set, "{}", texts[0]);
    }
}
