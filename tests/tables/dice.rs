//! Terms of dice: published figures, a plain model of every form, and what is refused.

use std::collections::BTreeMap;

use oddsmith::{Budget, Draws, ErrorKind, Player, Ratio, Stream, Table};

use crate::common::{Folder, Random, cases, ratio, table};
use crate::formulas::{assert_faults, value};

fn dealing(damage: &str) -> Table {
    table(&format!("tables.t.rows = [{{ chance = 1, damage = '{damage}' }}]"))
}

#[track_caller]
fn mean(damage: &str) -> Ratio {
    dealing(damage).odds(&Budget::default()).unwrap().damage().exact().unwrap().clone()
}

#[track_caller]
fn chance(condition: &str) -> Ratio {
    value(&format!("chance_of({condition})")).unwrap()
}

#[test]
fn known_means_and_chances_hold() {
    for (dice, expected) in [
        ("4d6kh3", "15869/1296"),
        ("4d6dl", "15869/1296"),
        ("2d20kh1", "553/40"),
        ("2d20kl", "287/40"),
        ("2d6ro2", "25/3"),
        ("d20 + d% + 4dF", "61"),
        ("abs(dF) + abs(1df) + D2", "17/6"),
        ("(1d4)d6 + 2d(2 * 1d2)", "51/4"),
        ("8d10cs>=8", "12/5"),
        ("1d1!", "31"),
        ("2d6kh3 + 2d6dl3 + 0d6kh", "7"),
    ] {
        assert_eq!(mean(dice), ratio(expected), "{dice}");
    }
    for (dice, expected) in [("6d10!kh3", 26.541821955167), ("100d20kh50", 772.108085808581)] {
        assert!((mean(dice).to_f64() - expected).abs() < 1e-11, "{dice}");
    }
    assert_eq!(chance("4d6kh3 == 18"), ratio("7/432"));
    assert_eq!(chance("1d6! >= 9"), ratio("1/9"));
    assert_eq!(chance("1d6!>=9"), ratio("1/9"));
    assert_eq!(chance("2d6!=7"), ratio("5/6"));
    assert_eq!(chance("2D6KH1 == 6"), ratio("11/36"));
    assert_eq!(chance("2d6cs >= (x + 2) == 2"), ratio("1/9"));
    assert_eq!(value("chance_of(30d100kh15 == 15) * 100^30").unwrap(), Ratio::ONE);
}

#[test]
fn the_defender_in_risk_loses_as_is_known() {
    let battle =
        "let a = sort([1d6, 1d6, 1d6]); let d = sort(fill(2, 1d6)); (a[2] > d[1]) + (a[1] > d[0])";
    for (lost, ways) in [(2, 2890), (1, 2611), (0, 2275)] {
        assert_eq!(chance(&format!("({battle}) == {lost}")), Ratio::new(ways, 7776));
    }
}

#[test]
fn means_need_no_list_of_values() {
    assert_eq!(mean("10000d1000000ro500000"), ratio("6250005000"));
    assert_eq!(mean("let a = 1d2; if(a == 1, 10000d999999, 0)"), ratio("2500000000"));
    assert_eq!(mean("sum(i in 1..100: (i)d999999)"), ratio("2525000000"));
    assert_eq!(mean("10000d1000000000000cs>250000000000"), ratio("7500"));
}

/// A term, as the manual defines it.
struct Model {
    count: i64,
    faces: Vec<i64>,
    reroll: Option<i64>,
    explode: Option<i64>,
    least_success: Option<i64>,
    /// Which of the dice count, once they are in ascending order.
    kept: std::ops::Range<usize>,
    text: String,
}

impl Model {
    fn new(random: &mut Random) -> Self {
        let (count, sides) = (random.among(0..=4), random.among(1..=5));
        let (mut text, faces): (_, Vec<i64>) = match random.one_in(5) {
            true => (format!("{count}dF"), vec![-1, 0, 1]),
            false => (format!("{count}d{sides}"), (1..=sides).collect()),
        };
        let top = faces[faces.len() - 1];
        let reroll = random.one_in(3).then(|| random.among(0..=top));
        text.extend(reroll.map(|most| format!("ro{most}")));
        let explode = (count < 3 && random.one_in(2)).then(|| random.among(top - 1..=top + 1));
        text.extend(
            explode.map(|least| if least == top { "!".into() } else { format!("!{least}") }),
        );
        let (all, amount) = (count as usize, random.below(count as usize + 2));
        let some = amount.min(all);
        let (ending, kept) = random.choose(&[
            ("", 0..all),
            ("cs>=", 0..all),
            ("kh", all - some..all),
            ("kl", 0..some),
            ("dh", 0..all - some),
            ("dl", some..all),
        ]);
        text.extend((!ending.is_empty()).then(|| format!("{ending}{amount}")));
        let least_success = (ending == "cs>=").then_some(amount as i64);
        Self { count, faces, reroll, explode, least_success, kept, text }
    }

    fn score(&self, face: i64) -> i64 {
        self.least_success.map_or(face, |least| (face >= least).into())
    }

    fn total(&self, mut dice: Vec<i64>) -> i64 {
        dice.sort_unstable();
        dice[self.kept.clone()].iter().sum()
    }

    fn roll(&self, stream: &mut Stream) -> i64 {
        let sides = self.faces.len() as u64;
        let mut throw = || self.faces[((u64::from(stream.first_word()) * sides) >> 32) as usize];
        let die = |_| {
            let first = throw();
            let mut throws = vec![if Some(first) <= self.reroll { throw() } else { first }];
            while throws.len() <= 30 && self.explode.is_some_and(|e| throws[throws.len() - 1] >= e)
            {
                throws.push(throw());
            }
            throws.into_iter().map(|face| self.score(face)).sum()
        };
        self.total((0..self.count).map(die).collect())
    }

    fn chances(&self) -> BTreeMap<i64, Ratio> {
        let each = Ratio::new(1, self.faces.len());
        let mut die = BTreeMap::<i64, Ratio>::new();
        let mut open = BTreeMap::from([(0, Ratio::ONE)]);
        for throw in 0..=30 {
            for (before, chance) in std::mem::take(&mut open) {
                for (&first, &second) in
                    self.faces.iter().flat_map(|a| self.faces.iter().map(move |b| (a, b)))
                {
                    let face =
                        if throw == 0 && Some(first) <= self.reroll { second } else { first };
                    let goes_on = throw < 30 && self.explode.is_some_and(|least| face >= least);
                    let sums = if goes_on { &mut open } else { &mut die };
                    *sums.entry(before + self.score(face)).or_default() += &chance * &each * &each;
                }
            }
        }
        let mut hands = vec![(vec![], Ratio::ONE)];
        for _ in 0..self.count {
            let longer = |(hand, chance): &(Vec<i64>, Ratio)| -> Vec<_> {
                die.iter()
                    .map(|(die, share)| ([hand, &[*die][..]].concat(), chance * share))
                    .collect()
            };
            hands = hands.iter().flat_map(longer).collect();
        }
        let mut chances = BTreeMap::<i64, Ratio>::new();
        hands
            .into_iter()
            .for_each(|(hand, chance)| *chances.entry(self.total(hand)).or_default() += chance);
        chances
    }
}

#[test]
fn every_form_has_the_chances_and_the_draws_of_its_definition() {
    for seed in 0..cases(150) {
        let mut random = Random(seed);
        let model = Model::new(&mut random);
        let (text, chances) = (&model.text, model.chances());
        let plain_mean: Ratio =
            chances.iter().map(|(total, chance)| Ratio::from(total) * chance).sum();
        assert_eq!(mean(text), plain_mean, "{text}");
        let totals: Vec<_> = chances.keys().collect();
        for total in
            [totals[0], totals[totals.len() - 1], random.choose(&totals), random.choose(&totals)]
        {
            assert_eq!(chance(&format!("{text} == {total}")), chances[total], "{text} == {total}");
        }
        let (table, mut stream) = (dealing(text), Stream::new(seed));
        let mut player = Player::new(stream.clone());
        for _ in 0..50 {
            stream.first_word();
            let expected = Ratio::from(model.roll(&mut stream));
            assert_eq!(table.roll(&mut player).unwrap().damage(), expected, "{text}");
            assert_eq!(player.stream().position(), stream.position(), "{text}");
        }
    }
}

#[test]
fn rolls_fit_their_distributions() {
    const ROLLS: usize = 4000;
    for (dice, least) in [
        ("40d6kh20", 101),
        ("(1d4)d(2 * 1d3)!", 8),
        ("let a = 1d20; if(a == 20, 2d8, 1d8) + a", 15),
        ("let a = sort(fill(1d3 + 1, 1d6)); a[1] - a[0]", 2),
        ("count(i in 1..6: 1d6 <= i) + any(fill(3, 1d4 == 1))", 5),
    ] {
        let (table, mut player) = (dealing(dice), Player::new(Stream::new(7)));
        let reaches = |_: &usize| table.roll(&mut player).unwrap().damage() >= Ratio::from(least);
        let share = (0..ROLLS).filter(reaches).count() as f64 / ROLLS as f64;
        let p = chance(&format!("({dice}) >= {least}")).to_f64();
        assert!(0.1 < p && p < 0.9, "{dice}: {p}");
        assert!(
            (share - p).abs() < 4.0 * (p * (1.0 - p) / ROLLS as f64).sqrt(),
            "{dice}: {share}, {p}"
        );
    }
}

#[test]
fn duels_take_the_same_formulas() {
    let wins = |step: &str| {
        let duel = format!(
            "[duel]\nstate = {{ hp = 3 }}\nwin = 'foe.hp <= 0'\nactions.hit.do = ['let bonus = 1', 'foe.hp -= {step}']"
        );
        Folder::with("duel.toml", duel).run("duel duel.toml --exact --format json").json()
    };
    let plain = wins("max(1d3, 1d3)");
    for step in ["2d3kh", "let a = sort([d3, d3]); a[bonus]", "most(i in 0..bonus: 1d3)"] {
        assert_eq!(wins(step), plain, "{step}");
    }
    assert_ne!(wins("2d3kl"), plain);
}

#[test]
fn faults_of_dice_have_a_cause_and_a_cure() {
    assert_faults(&[
        ("4d6k3", "`4d6k3` is not a number or a term", "`kh3`"),
        ("4d6kh3ro1", "`4d6kh3ro1` is not", "`ro1`, then `!`"),
        ("3d6!!", "`3d6!!` is not", "then one of"),
        ("2d6ro", "`2d6ro` is not", "2d6ro2"),
        ("8d10cs", "`8d10cs` is not", "8d10cs>=8"),
        ("8d10cs>=x", "`8d10cs>=x` is not", "(target)"),
        ("2d6!==7", "two ways", "space"),
        ("d0", "cannot have 0 sides", "from 1"),
        ("d6_bonus", "no stat `d6_bonus`", "`x`"),
        ("10 - df", "no stat `df`", "`x`"),
        ("10 - DF", "no stat `DF`", "`x`"),
        ("floor(x / 2)d6", "operator is missing", "(n)d6"),
        ("2 d6", "operator is missing", "without spaces"),
        ("4d6 kh3", "operator is missing", "without spaces"),
        ("xd6", "no stat `xd6`", "(n)d6"),
        ("2dx", "`2dx` is not a number", "2d(size)"),
        ("2d(x", "not closed", "`)`"),
        ("([1])d6", "a list stands where", "[index]"),
        ("chance_of((x / 2)d6)", "cannot have 3/2 dice", "floor"),
        ("chance_of((1d2 - 2)d6)", "cannot have -1 dice", "max(0"),
        ("chance_of(2d(x / 2))", "cannot have 3/2 sides", "floor"),
        ("chance_of(4d6kh(x / 2))", "whole number, not 3/2", "floor"),
        ("chance_of(4d6kh(-x))", "fewer than 0", "max(0"),
    ]);
}

#[test]
fn dice_past_the_limits_are_refused() {
    for dice in [
        "(10^4 + x)d6",
        "10000d100kh5000",
        "2000d20kh1000",
        "1d1000000!",
        "10000d6!",
        "(1d10000)d100",
        "let a = fill(100, 1d100); a[0]",
        "sort(fill(20, 1d20))[10]",
        "len(fill(1d2000, prd(0 * 1d2)))",
        "sort([1d50, 1d50])[prd(0 * 1d2)]",
        "let a = 1d5000; let b = 1d5000; prd(0) + 1d5000 == a * b",
    ] {
        let error = value(&format!("chance_of(({dice}) > 9)")).unwrap_err();
        assert!(error.kind() == ErrorKind::Limit && error.hint().is_some(), "{dice}: {error}");
    }
    let means = dealing("sum(i in 1..40000: 1d1!)").odds(&Budget::default());
    assert_eq!(means.unwrap_err().kind(), ErrorKind::Limit);
    let error = dealing("(1d2 + 10000)d6").roll(&mut Player::new(Stream::new(1))).unwrap_err();
    assert!(error.kind() == ErrorKind::Limit && error.place().is_some(), "{error}");
}
