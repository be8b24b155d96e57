//! From a command's name and its options to its question.

use oddsmith::GameOutcome;
use oddsmith::report::Language::{Chinese, English};
use oddsmith::report::unstable::{CellsQuestion, OutlineQuestion, WheelQuestion, WindowQuestion};
use oddsmith::report::*;

use crate::fault::{Fault, Result};
use crate::options::Options;
use crate::subject::Subject;

/// Fills in a question, refuses the options that are then left over, and asks it.
macro_rules! asked {
    ($options:ident, $command:expr, $question:ident { $($field:ident: $value:expr),* $(,)? }, $($argument:expr),*) => {{
        #[allow(unused_mut, reason = "some questions have no fields")]
        let mut question = $question::default();
        $(question.$field = $value;)*
        $options.finish($command)?;
        Ok(question.ask($($argument),*)?)
    }};
}

fn unknown(command: &str) -> Fault {
    Fault::call(format!("there is no question `{command}` about this"), "use the package's calls")
}

/// Whether the picture is a curve that has not been solved for.
pub(crate) fn plot_takes_work(command: &str, options: &Options) -> Result<bool> {
    let mut o = options.clone();
    Ok(matches!(command, "duel" | "plan")
        && !(o.flag("plot")? || o.flag("worth")? || o.text("along")?.is_some()))
}

/// `plot` says whether the picture is wanted.
pub(crate) fn ask(
    subject: &Subject,
    command: &str,
    plot: bool,
    o: &mut Options,
    context: &Context,
) -> Result<Report> {
    match subject {
        Subject::Nothing => of_nothing(command, o, context),
        Subject::Rules(rules) => of_file(&rules.source, None, command, plot, o, context),
        Subject::Table(table) => {
            of_file(&table.rules.source, Some(&table.choices), command, plot, o, context)
        }
        Subject::Versions(old, new) => {
            let choices = o.choices(None)?;
            asked!(o, command, DiffQuestion {}, &old.source, &new.source, &choices, context)
        }
        Subject::Sheet(bytes) => {
            let name = o.needed("name")?;
            asked!(o, command, CellsQuestion { sheet: o.sheet()? }, &name, bytes)
        }
        Subject::Log(table, log) => {
            let choices = o.choices(Some(&table.choices))?;
            let name = o.text("name")?.unwrap_or("log.csv".into());
            let alpha = o.number("alpha")?.map(|alpha| alpha.to_f64());
            asked!(
                o,
                command,
                AuditQuestion { alpha: alpha, rolls: o.whole("rolls")?, sheet: o.sheet()? },
                &table.rules.source,
                &choices,
                &name,
                &log[..],
                context
            )
        }
    }
}

fn of_file(
    source: &Source,
    of_table: Option<&Choices>,
    command: &str,
    plot: bool,
    o: &mut Options,
    context: &Context,
) -> Result<Report> {
    let choices = match command {
        "export" => return asked!(o, command, ExportQuestion {}, source),
        "duel" | "plan" | "outline" => o.scenario(Choices::default())?,
        _ => o.choices(of_table)?,
    };
    macro_rules! ask {
        ($question:ident $fields:tt) => {
            asked!(o, command, $question $fields, source, &choices, context)
        };
    }
    match command {
        "odds" => ask!(OddsQuestion {
            lang: o.word("lang", &[("en", English), ("zh", Chinese)])?.unwrap_or_default(),
            why: o.text("why")?,
            paths: o.whole("paths")?,
            next: o.flag("next")?,
        }),
        "wait" => ask!(WaitQuestion {
            until: o.needed("until")?,
            percentiles: o.list("percentiles")?,
            within: o.whole("within")?
        }),
        "kill" => ask!(KillQuestion {
            hp: o.needed("hp")?,
            percentiles: o.list("percentiles")?,
            within: o.whole("within")?,
        }),
        "sweep" => ask!(SweepQuestion {
            stat: o.needed("stat")?,
            from: o.needed("from")?,
            to: o.needed("to")?,
            steps: o.whole("steps")?,
            next: o.flag("next")?,
            of: o.list("of")?,
            until: o.text("until")?,
            hp: o.text("hp")?,
        }),
        "tune" => ask!(TuneQuestion {
            stat: o.needed("stat")?,
            from: o.needed("from")?,
            to: o.needed("to")?,
            step: o.needed("step")?,
            target: o.needed("for")?,
            until: o.text("until")?,
            hp: o.text("hp")?,
            next: o.flag("next")?,
        }),
        "dist" => ask!(DistQuestion {
            of: o.needed("of")?,
            rolls: o.whole("rolls")?,
            until: o.text("until")?,
            plan: o.flag("plan")?,
            at_least: o.text("at_least")?,
            percentiles: o.list("percentiles")?,
        }),
        "roll" => ask!(RollQuestion {
            times: o.whole("times")?,
            seed: o.whole("seed")?,
            random_seed: o.whole("random_seed")?,
            stream: o.whole("stream")?,
            tally: o.flag("tally")?,
        }),
        "check" => ask!(CheckQuestion { allow: o.list("allow")? }),
        "duel" => ask!(DuelQuestion {
            worth: o.flag("worth")?,
            exact: o.flag("exact")?,
            along: o.text("along")?,
            plot: plot | o.flag("plot")?,
        }),
        "plan" => ask!(PlanQuestion {
            worth: o.flag("worth")?,
            exact: o.flag("exact")?,
            along: o.text("along")?,
            plot: plot | o.flag("plot")?,
        }),
        "outline" => ask!(OutlineQuestion {}),
        "wheel" => ask!(WheelQuestion {}),
        _ => Err(unknown(command)),
    }
}

fn of_nothing(command: &str, o: &mut Options, context: &Context) -> Result<Report> {
    macro_rules! ask {
        ($about:literal, $question:ident $fields:tt) => {{
            let about = o.list($about)?.join(" ");
            asked!(o, command, $question $fields, &about, context)
        }};
    }
    match command {
        "example" => asked!(o, command, ExampleQuestion { name: o.text("name")? },),
        "dice" => asked!(
            o,
            command,
            DiceQuestion {
                formulas: o.list("formulas")?,
                at_least: o.text("at_least")?,
                percentiles: o.list("percentiles")?,
                set: o.pairs("set")?,
            },
            context
        ),
        "solve" => ask!(
            "position",
            SolveQuestion {
                moves: o.whole("moves")?,
                grundy: o.flag("grundy")?,
                rules: o.game_rules()?,
            }
        ),
        "map" => {
            use GameOutcome::{Draw, Lose, Win};
            let (size, height) = o.size("size")?.unzip();
            ask!(
                "game",
                MapQuestion {
                    size: size,
                    height: height.flatten(),
                    over: o.ranges("over")?,
                    grundy: o.flag("grundy")?,
                    only: o.word("only", &[("win", Win), ("lose", Lose), ("draw", Draw)])?,
                    tally: o.flag("tally")?,
                    guess: o.flag("guess")?,
                    rules: o.game_rules()?,
                }
            )
        }
        "turn" => ask!(
            "position",
            TurnQuestion {
                made: o.text("made")?,
                options: o.whole("options")?,
                rules: o.game_rules()?,
            }
        ),
        "window" => {
            let (size, height) = o.size("size")?.unzip();
            ask!(
                "corner",
                WindowQuestion {
                    size: size,
                    height: o.whole("height")?.or(height.flatten()),
                    grundy: o.flag("grundy")?,
                    rules: o.game_rules()?,
                }
            )
        }
        "period" => ask!("game", PeriodQuestion { limit: o.whole("limit")? }),
        _ => Err(unknown(command)),
    }
}
