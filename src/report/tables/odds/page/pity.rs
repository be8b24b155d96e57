//! One outcome's pity: in figures, in words, as a picture, and try by try.

use super::html::{escaped, note, table};
use super::words::{self, Language};
use crate::analysis::Pity;
use crate::number::Ratio;
use crate::report::text::{grouped, probability, rounded};

/// The most lines in the list of tries, and the most columns in the picture.
const MOST_LINES: usize = 200;

fn percent(chance: &Ratio) -> String {
    escaped(&probability(&chance.clone().into()))
}

/// `tries` says what counts as a try, unless that is each roll.
pub fn article(pity: &Pity, name: &str, tries: Option<String>, lang: Language) -> String {
    let chances = &pity.chances;
    let (base, last) = (&chances[0], &chances[chances.len() - 1]);
    // Tries count from 1.
    let first = chances.iter().take_while(|&chance| chance == base).count() + 1;
    let (from, end, is_sure) = (grouped(first), grouped(chances.len()), *last == Ratio::ONE);
    let rises = chances.is_sorted();
    let highest = chances.iter().max().unwrap_or(last);

    let mut figures = vec![(words::BASE, "", percent(base))];
    let mut said: Vec<_> = tries.into_iter().collect();
    said.push(lang.say(words::STARTS, &[&percent(base)]));
    if first < chances.len() {
        let steps: Vec<_> = chances[first - 2..].windows(2).map(|two| &two[1] - &two[0]).collect();
        // The step that reaches the top may be cut short.
        let (top, climb) = (&steps[steps.len() - 1], &steps[..steps.len() - 1]);
        let is_even = climb.iter().all(|step| *step == steps[0]) && *top <= steps[0];
        let how = match (rises, is_even) {
            (true, true) if steps[0] == Ratio::percent(1) => words::RISES_BY_ONE,
            (true, true) => words::RISES_BY,
            (true, false) => words::RISES,
            (false, _) => words::CHANGES,
        };
        said.push(lang.say(how, &[&from, &rounded(&(&steps[0] * Ratio::from(100)), 4)]));
        figures.extend(rises.then(|| (words::RISES_FROM, "", lang.say(words::TRY, &[&from]))));
    }
    if is_sure && !pity.reads_more {
        said.push(lang.say(words::SURE, &[&end]));
        figures.push((words::GUARANTEED, " class=\"sure\"", lang.say(words::TRY, &[&end])));
    } else {
        let at = chances.iter().take_while(|&chance| chance != highest).count() + 1;
        if highest != base {
            said.push(lang.say(words::REACHES, &[&grouped(at), &percent(highest)]));
            figures.push((words::HIGHEST, "", percent(highest)));
        } else if first == chances.len() {
            said.push(lang.say(words::CHANGES, &[&from]));
        }
    }
    said.push(lang.say(words::RESETS, &[]));

    let mut html = format!("<article>\n<h3>{name}</h3>\n<dl>");
    for (label, class, figure) in figures {
        html += &format!("<div><dt>{}</dt><dd{class}>{figure}</dd></div>", lang.say(label, &[]));
    }
    html += &format!("</dl>\n<p>{}</p>\n", said.join(&lang.say(words::SPACE, &[])));
    if pity.reads_more {
        html += &note(&lang.say(words::READS_MORE, &[]));
    }
    if chances.len() > 2 {
        html += &picture(chances, highest, lang);
    }
    if first < chances.len() || !is_sure {
        html += &list(chances, lang);
    }
    html + "</article>\n"
}

/// A column for each try, or for the last of each few.
fn picture(chances: &[Ratio], highest: &Ratio, lang: Language) -> String {
    let groups = chances.chunks(chances.len().div_ceil(MOST_LINES));
    let (width, mut path) = (groups.len(), String::new());
    for (x, group) in groups.enumerate() {
        let share = (&group[group.len() - 1] / highest).to_f64();
        // A chance above 0 always shows.
        let height = if share > 0.0 { (100.0 * share).max(1.5) } else { 0.0 };
        path += &format!("M{x}.1 100v-{height:.1}h.8V100z");
    }
    let label = lang.say(words::CLIMB, &[&percent(highest)]);
    let [first, last] = [1, chances.len()].map(|it| lang.say(words::TRY, &[&grouped(it)]));
    format!(
        "<figure><svg role=\"img\" aria-label=\"{label}\" viewBox=\"0 0 {width} 100\" \
         preserveAspectRatio=\"none\"><path d=\"{path}\"/></svg>\n\
         <figcaption><span>{first}</span><span>{last}</span></figcaption></figure>\n"
    )
}

fn list(chances: &[Ratio], lang: Language) -> String {
    let mut end = 0;
    let runs = chances.chunk_by(PartialEq::eq).map(|run| {
        let start = grouped(end + 1);
        end += run.len();
        let tries = if run.len() == 1 { start } else { format!("{start}–{}", grouped(end)) };
        (tries, &run[0])
    });
    let runs: Vec<_> = runs.collect();
    let every = runs.len().div_ceil(MOST_LINES);
    let kept = runs.iter().enumerate().filter(|(at, _)| at % every == 0 || at + 1 == runs.len());
    let rows: Vec<_> =
        kept.map(|(_, (tries, chance))| vec![tries.clone(), percent(chance)]).collect();
    let headings = [words::TRIES, words::CHANCE].map(|it| lang.say(it, &[]));
    let more = if every > 1 { note(&lang.say(words::ONLY_SOME, &[])) } else { String::new() };
    let summary = lang.say(words::EACH_TRY, &[]);
    let table = table("tries", &headings, &rows);
    format!("<details><summary>{summary}</summary>\n{table}{more}</details>\n")
}
