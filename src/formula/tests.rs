//! Every evaluator is held to the plain one, run on every way that random formulas' dice can fall.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::{Binder, Dice, Formula, List, Names, Query, Reach, horizon};
use crate::error::{Error, ErrorKind, Result};
use crate::number::{Arithmetic, Fraction64, Ratio, Scalar, Trace, Traced};
use crate::roll::{Stream, uniform};

/// `x` is input 0. The list `up` is inputs 1 to 3, and the lookup `at` has 0 and 1 at 1 and 3.
struct Known;

impl Names for Known {
    type Meaning = usize;

    fn variable(&mut self, name: &str) -> Result<usize> {
        if name == "x" { Ok(0) } else { Err(Error::invalid("no such name")) }
    }

    fn query(&mut self, _: Query, _: &str) -> Result<usize> {
        Err(Error::invalid("no such outcome"))
    }

    fn list(&mut self, name: &str) -> Option<Arc<List<usize>>> {
        let (keys, items) = match name {
            "up" => (None, [1, 2, 3].into()),
            "at" => (Some([1, 3].into()), [0, 1].into()),
            "gaps" => (Some((0..12).map(|key| key * key).collect()), [1; 12].into()),
            _ => return None,
        };
        Some(Arc::new(List { name: name.into(), keys, items }))
    }
}

fn inputs(x: impl Into<Ratio>) -> impl Fn(usize) -> Ratio {
    let values = [x.into(), 2.into(), Ratio::new(1, 2), 1.into()];
    move |input| values[input].clone()
}

#[track_caller]
fn parse(text: &str) -> Formula<usize> {
    Formula::parse(text, None, &mut Known).unwrap()
}

/// Writes formulas. Each name is a local in sight, which holds a list if it starts with `l`.
struct Writer(Stream, Vec<String>);

impl Writer {
    fn choose<'a>(&mut self, choices: &'a str) -> &'a str {
        let choices: Vec<_> = choices.split('¦').collect();
        choices[uniform(&mut self.0, choices.len() as u64) as usize]
    }

    /// In a pattern `N` is a number, `S` a small whole one, `L` a list and `D` a term of dice. `V`
    /// and `W` name a number and a list for what follows the next `;` or `:`.
    fn write(&mut self, part: char, depth: u32) -> String {
        let is_in_sight = |name: &&String| name.starts_with('l') == (part == 'L');
        let locals: String =
            self.1.iter().filter(is_in_sight).map(|n| format!("¦{n}¦{n}")).collect();
        let patterns = match (part, depth) {
            ('D', _) => "d2¦1d3¦2d2¦dF¦3d2kh2¦3d2dh¦2d3kl¦1d2!¦1d3ro1¦2d3cs>=2¦2dFcs<0¦uniform(0, 2)".into(),
            ('N' | 'S', 0) => format!("0¦1¦2¦x¦x¦D¦D{locals}"),
            ('S', _) => format!("1¦2¦x¦min(x, 2)¦1d2¦abs(floor(N))¦len(L){locals}"),
            ('N', _) => "(N + N)¦(N - N)¦(N * N)¦(N / N)¦(N < N)¦(N == N)¦(N and N)¦(N or N)¦min(N, N)¦\
                mod(N, 3)¦if(N, N, N)¦chance_of(N > 1)¦xor(S, S)¦gcd(S, S)¦isqrt(N)¦is_prime(S)¦S¦D¦\
                (S)d2¦2d(S + 1)¦(S)d(S)kh(S)¦1d2!(S + 1)cs==(S)¦2d2ro(S)dl¦L[S]¦L[S]¦up[mod(S, 3)]¦\
                (let V = N; N)¦(let V = D; N)¦(let W = L; N)¦(let W = L; N)¦sum(V in S..S: N)¦\
                sum(V in L: N)¦count(V in L: N)¦all(V in L: N)¦any(V in 0..S: N)¦any(L)¦\
                least(V in L: N)¦most(V in 1..S: N)¦most(L)¦sum(L)"
                .into(),
            (_, 0) => format!("up¦at¦[N, N]¦[N, N, N]{locals}"),
            _ => format!(
                "up¦[N, N, N]¦fill(S, N)¦fill(3, D)¦sort(L)¦sort(L)¦if(N, L, L)¦(let V = N; L){locals}"
            ),
        };
        let (outer, mut text, mut name) = (self.1.len(), String::new(), String::new());
        for c in self.choose(&patterns).chars() {
            match c {
                'N' | 'S' | 'L' | 'D' => text += &self.write(c, depth.saturating_sub(1)),
                'V' | 'W' => {
                    name = self.choose(if c == 'V' { "a¦b" } else { "l¦ll" }).into();
                    text += &name;
                }
                ';' | ':' => {
                    self.1.push(name.clone());
                    text.push(c);
                }
                _ => text.push(c),
            }
        }
        self.1.truncate(outer);
        text
    }
}

fn formulas(usual: u64) -> impl Iterator<Item = Formula<usize>> {
    let cases = std::env::var("ODDSMITH_CASES").map_or(usual, |cases| cases.parse().unwrap());
    (0..cases).map(|seed| parse(&Writer(Stream::new(seed), vec![]).write('N', 1 + seed as u32 % 3)))
}

/// One way for the dice to fall: each pick with its number of values. Later picks are 0.
#[derive(Clone, Default)]
struct Fall {
    picks: Vec<(u64, u64)>,
    made: usize,
}

impl Dice for Fall {
    fn pick(&mut self, values: u64) -> Result<u64> {
        if self.made == self.picks.len() {
            self.picks.push((0, values));
        }
        self.made += 1;
        assert_eq!(self.picks[self.made - 1].1, values);
        Ok(self.picks[self.made - 1].0)
    }
}

/// Every fall with what it gives, unless they are too many.
fn falls(formula: &Formula<usize>, x: &Ratio) -> Option<Vec<(Fall, Result<Ratio>)>> {
    let (mut falls, mut fall, inputs) = (Vec::new(), Fall::default(), inputs(x));
    while falls.len() < 300 && fall.picks.len() < 100 {
        let value = formula.roll(&inputs, &mut fall);
        if value.as_ref().is_err_and(|error| error.kind() == ErrorKind::Limit) {
            break;
        }
        fall.made = 0;
        falls.push((fall.clone(), value));
        while fall.picks.pop_if(|(face, values)| *face + 1 == *values).is_some() {}
        let Some((face, _)) = fall.picks.last_mut() else { return Some(falls) };
        *face += 1;
    }
    None
}

/// The chance of each value, unless some fall fails.
fn chances(falls: &[(Fall, Result<Ratio>)]) -> Option<BTreeMap<Ratio, Ratio>> {
    let mut chances = BTreeMap::<Ratio, Ratio>::new();
    for (fall, value) in falls {
        let chance =
            fall.picks.iter().fold(Ratio::ONE, |all, (_, values)| all / Ratio::from(values));
        *chances.entry(value.clone().ok()?).or_default() += chance;
    }
    Some(chances)
}

#[test]
fn distributions_and_means_equal_those_of_all_falls() {
    let (x, mut sound, mut failing) = (Ratio::from(2), 0, 0);
    for formula in formulas(2000) {
        let Some(falls) = falls(&formula, &x) else { continue };
        let (text, plain) = (formula.text(), chances(&falls));
        let found = formula.distribution(&inputs(&x)).ok();
        let found = found.map(|all| all.chances().map(|(v, chance)| (v.clone(), chance)).collect());
        assert_eq!(found, plain, "{text}");
        let outline = formula.outline(&inputs(&x)).ok();
        let mean = plain.as_ref().map(|all| all.iter().map(|(v, chance)| v * chance).sum());
        assert_eq!(outline.as_ref().map(|outline| outline.mean.clone()), mean, "{text}");
        if outline.is_some_and(|outline| outline.is_natural) {
            let mut values = plain.iter().flat_map(BTreeMap::keys);
            assert!(values.all(|value| value.is_integer() && *value > Ratio::ZERO), "{text}");
        }
        *(if plain.is_some() { &mut sound } else { &mut failing }) += 1;
    }
    assert!(sound > 1000 && failing > 100, "{sound} {failing}");
}

#[test]
fn compiled_formulas_make_the_same_picks_and_values() {
    let inputs = inputs(2);
    for (number, formula) in formulas(2000).enumerate() {
        let text = formula.text();
        let compiled = formula.compile(&|input| (number >> input & 1 == 1).then(|| inputs(input)));
        for (mut fall, plain) in falls(&formula, &2.into()).unwrap_or_default() {
            let picks = fall.picks.len();
            let pick = &mut |values| fall.pick(values).ok();
            let found = compiled.roll(&|input| Fraction64::of(&inputs(input)), pick).ratio();
            assert!(fall.made == picks || fall.made < picks && found.is_none(), "{text}");
            if found.is_some() || !text.contains("chance_of") {
                assert_eq!(found, plain.ok(), "{text}");
            }
        }
    }
}

/// What a formula can reach when `x` is the counter.
fn reach(formula: &Formula<usize>, counter: Reach) -> Reach {
    formula
        .reach(&|input| if input == 0 { counter.clone() } else { Reach::exactly(inputs(0)(input)) })
}

#[test]
fn a_reach_holds_every_value_and_past_a_horizon_all_repeats() {
    let mut horizons = 0;
    for formula in formulas(1000) {
        let text = formula.text();
        let at = |x: u64| chances(&falls(&formula, &x.into())?);
        for (x, counter) in [
            (1, Reach::counter(1)),
            (3, Reach::counter(1)),
            (2, Reach::moving(Some(0.into()), Some(2.into()))),
        ] {
            for value in at(x).unwrap_or_default().into_keys() {
                let differs = parse(&format!("({text}) == {value}"));
                assert!(!reach(&differs, counter.clone()).is_zero(), "{text} at {x} is {value}");
            }
        }
        let period = |least| reach(&formula, Reach::counter(least)).period();
        if let Some(from) = horizon(|least| period(least).is_none()).filter(|&from| from < 100) {
            let period = period(from).unwrap();
            for (x, turns) in [(from, 1), (from, 5), (from + 1, 1)] {
                let (here, later) = (at(x), at(x + turns * period));
                assert!(here.zip(later).is_none_or(|(a, b)| a == b), "{text} from {x} by {period}");
            }
            horizons += u32::from(from > 0);
        }
    }
    assert!(horizons > 50, "{horizons}");
}

#[test]
fn a_counter_that_is_an_index_matters_until_it_is_past_the_end() {
    for (text, expected) in [
        ("up[x]", Some(3)),
        ("at[x]", Some(4)),
        ("[5, 5, 5][x]", Some(3)),
        ("up[min(x, 2)]", Some(2)),
        ("let n = min(x, 7); sum(i in 1..n: i)", Some(7)),
        ("count(step in [10, 20, 30]: x >= step)", Some(30)),
        ("(min(x, 4))d6!kh2", Some(4)),
        ("sum(i in 1..x: 1)", None),
        ("sum(i in 1..900: sum(j in 1..900: i * j * min(x, 3)))", Some(3)),
    ] {
        let formula = parse(text);
        assert_eq!(horizon(|x| reach(&formula, Reach::counter(x)).varies()), expected, "{text}");
    }
}

#[test]
fn while_a_trace_holds_no_chance_changes() {
    let (x, mut followed) = (Ratio::new(7, 4), 0);
    for formula in
        formulas(1500).filter(|formula| formula.is_random() && formula.text().contains('x'))
    {
        let chance = parse(&format!("chance_of(({}) > 1)", formula.text()));
        let trace = Trace::within((-3).into(), 3.into());
        let moving = |input| match input {
            0 => Traced::stat(x.clone(), &trace),
            _ => Traced::of(&inputs(0)(input)),
        };
        let Ok(here) = chance.value(&moving).map(|value| value.ratio()) else { continue };
        assert_eq!(chance.value(&inputs(&x)).unwrap(), here, "{}", formula.text());
        let (down, up) = trace.nearest();
        for step in [down, up].into_iter().filter(|_| !trace.is_lost()) {
            let there = chance.value(&inputs(&x + step * Ratio::new(99, 100)));
            assert!(there.ok().is_none_or(|there| there == here), "{}", formula.text());
            followed += 1;
        }
    }
    assert!(followed > 200, "{followed}");
}

#[test]
fn the_compiled_formula_stops_where_loops_pass_their_limit() {
    // Each turn of the outer loop takes about 10,000 steps, though its inner loop is constant.
    let formula = parse("sum(i in 1..x: sum(j in 1..1: prd(0)))");
    let compiled = formula.compile(&|_| None);
    for (x, expected) in [(990, Some(Ratio::ZERO)), (1010, None)] {
        assert_eq!(formula.value(&inputs(x)).ok(), expected);
        assert_eq!(compiled.value(&|_| Fraction64::whole(x)).ratio(), expected);
    }
}

#[test]
fn lists_and_lookups_are_read_by_their_indices() {
    let value = |text: &str| parse(text).value(&inputs(7));
    assert_eq!(
        value("up[1] + at[x - 6] + len(at) + (let a = at; a[3])").unwrap(),
        Ratio::new(23, 2)
    );
    assert_eq!(value("sort(at)[0] + sum(v in at: v)").unwrap(), Ratio::from(11));
    assert_eq!(parse("up[x] + at[3] + len(up)").inputs(), [1, 2, 3, 0, 1]);
    for (text, message) in [
        ("up[3]", "`up` has no index 3: it has 0 to 2"),
        ("let a = at; a[2]", "`at` has no index 2: it has 1, 3"),
        ("gaps[2]", "`gaps` has no index 2: it has 0 to 1, 4, 9, 16, 25, 36, 49, ..., 121"),
    ] {
        assert_eq!(value(text).unwrap_err().message(), message);
    }
}

#[test]
fn lists_and_binders_stand_alone() {
    let items = |formula: &Formula<usize>| format!("{:?}", formula.items(&inputs(3)).unwrap());
    for (text, expected) in [("fill(2, x)", "[3, 3]"), ("sort(up)", "[1/2, 1, 2]"), ("[]", "[]")] {
        assert_eq!(items(&Formula::parse_list(text, None, &mut Known).unwrap()), expected);
    }
    assert!(Formula::parse_list("x", None, &mut Known).is_err());
    assert!(!Formula::parse_either("up[0]", None, &mut Known).unwrap().is_list());

    let binder = Binder::parse("k in x..min(9, x + 2)", None, &mut Known).unwrap();
    assert_eq!((&*binder.name, &*items(&binder.values)), ("k", "[3, 4, 5]"));
    let (binder, rest) = Binder::parse_head("i in at: row[i] = 0", None, &mut Known).unwrap();
    assert_eq!((&*items(&binder.values), rest), ("[3, 2]", 8));
    for bad in ["k", "k in 3", "1..3", "k in 1..3: k", "k in 1.."] {
        assert!(Binder::parse(bad, None, &mut Known).unwrap_err().hint().is_some(), "{bad}");
    }
}
