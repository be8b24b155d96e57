//! Questions asked of `oddsmith::report`, as a front end other than the command asks them.

use std::io::{self, Read};

use oddsmith::report::{
    CheckQuestion, Choices, Context, Format, MapQuestion, OddsQuestion, Report, RollQuestion, Save,
    Source, SweepQuestion,
};
use oddsmith::{Budget, Error, ErrorKind, Loader};

use crate::common::{Folder, run};

fn written(report: &mut Report, format: Format) -> String {
    let mut bytes = Vec::new();
    report.write(format, &mut bytes).unwrap();
    String::from_utf8(bytes).unwrap()
}

fn example(name: &str) -> Source {
    Source::load(Loader::new(), format!("example:{name}"), &Context::default()).unwrap()
}

#[test]
fn defaults_are_the_commands_and_a_report_can_be_written_again() {
    let (source, choices, context) = (example("attack"), Choices::default(), Context::default());
    let mut roll = RollQuestion::default();
    roll.seed = Some(7);
    let mut sweep = SweepQuestion::default();
    [sweep.stat, sweep.from, sweep.to] = ["crit", "0", "90%"].map(String::from);
    for (line, report) in [
        ("odds example:attack", OddsQuestion::default().ask(&source, &choices, &context)),
        ("roll example:attack --seed 7", roll.ask(&source, &choices, &context)),
        (
            "sweep example:attack --stat crit --from 0 --to 90%",
            sweep.ask(&source, &choices, &context),
        ),
        ("map queen", MapQuestion::default().ask("queen", &context)),
    ] {
        let mut report = report.unwrap();
        for (format, name) in [(Format::Text, "text"), (Format::Json, "json"), (Format::Csv, "csv")]
        {
            assert_eq!(
                written(&mut report, format),
                run(&format!("{line} --format {name}")).text()
            );
        }
    }
}

#[test]
fn each_front_end_spells_the_limit_in_a_finding() {
    let file = include_str!("../snapshots/files/grows.toml");
    let plain = Context::new(Budget::default().max_states(100));
    let shouting = plain.clone().spelling(|setting| setting.name().to_uppercase());
    let document = Loader::new().load_bytes("t.toml", file.as_bytes()).unwrap();
    let (source, folder) = (Source::new("t.toml", document, &plain), Folder::with("t.toml", file));
    for (format, name) in [(Format::Text, "text"), (Format::Json, "json"), (Format::Csv, "csv")] {
        for (context, cure) in [(&plain, "raise max_states"), (&shouting, "raise MAX_STATES")] {
            let report = CheckQuestion::default().ask(&source, &Choices::default(), context);
            assert!(written(&mut report.unwrap(), format).contains(cure), "{name}: {cure}");
        }
        let ran = folder.run(&format!("check t.toml --max-states 100 --format {name}"));
        assert!(ran.stdout.contains("raise --max-states"), "{}", ran.stdout);
    }
}

#[test]
fn an_endless_list_is_written_until_there_is_no_room() {
    let (mut question, context) = (RollQuestion::default(), Context::default());
    (question.seed, question.times) = (Some(1), Some(u64::MAX));
    let mut report = question.ask(&example("attack"), &Choices::default(), &context).unwrap();
    for format in [Format::Text, Format::Json, Format::Csv] {
        let error = report.write(format, &mut &mut [0; 4096][..]).unwrap_err();
        assert_eq!(error.kind(), io::ErrorKind::WriteZero);
        assert!(report.player().is_none());
    }
}

#[test]
fn an_empty_map_is_refused() {
    for (game, size, height, board) in [
        ("nim", Some(0), None, None),
        ("queen", Some(0), None, None),
        ("queen", None, Some(0), None),
        ("queen", Some(5), None, Some([0, 5])),
    ] {
        let mut question = MapQuestion::default();
        (question.size, question.height, question.rules.board) = (size, height, board);
        let error = question.ask(game, &Context::default()).unwrap_err();
        assert_eq!(error.kind(), ErrorKind::Invalid, "{error}");
    }
}

#[test]
fn a_save_past_the_limit_on_input_is_refused_by_name() {
    let error = Save::read("big.json", io::repeat(b' ').take(300 << 20)).unwrap_err();
    let error: Error = error.downcast().unwrap();
    assert_eq!(error.message(), "`big.json` passes the limit of 256 MiB");
}
