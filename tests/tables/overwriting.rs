//! Nothing is lost to a file that is written: no input, no other output, and no roll.

use std::fs::{self, File, Permissions};
use std::io::Read;
use std::os::unix::fs::{MetadataExt, PermissionsExt, chown, symlink};
use std::os::unix::process::CommandExt;
use std::process::{Command, Stdio};

use crate::common::{Folder, Ran, assert_contains};

const RULES: &str = "stats.x = 1
tables.t.rows = [{ outcome = 'a', weight = 'x', damage = 1 }, { outcome = 'b', weight = 1 }]
duel = { state = { hp = 0 }, win = 'me.hp >= 1', actions.hit.do = ['me.hp += 1'] }";

fn save_at(draw: u64) -> String {
    format!(r#"{{"format": 1, "stream": {{"seed": "1", "number": 0, "draw": "{draw}"}}}}"#)
}

fn names(folder: &Folder) -> Vec<String> {
    let entries = fs::read_dir(folder.path("")).unwrap();
    let mut names: Vec<_> =
        entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
    names.sort();
    names
}

/// Asserts a refusal that came before anything was printed.
#[track_caller]
fn refused_at_once(ran: Ran, parts: &[&str]) {
    assert_eq!(ran.stdout, "");
    ran.refused(parts);
}

#[test]
fn no_output_replaces_an_input() {
    let (save, log) = (save_at(0), "outcome\na\nb\n");
    for (call, contents) in [
        ("odds in.svg --plot", RULES),
        ("wait in.svg --until got(a) --plot", RULES),
        ("kill in.svg --hp 2 --plot", RULES),
        ("sweep in.svg --stat x --from 0 --to 1 --plot", RULES),
        ("diff t.toml in.svg --plot", RULES),
        ("duel in.svg --policy", RULES),
        ("duel in.svg --plot", RULES),
        ("export in.svg --output", RULES),
        ("roll in.svg --state", RULES),
        ("export includes.toml --output", RULES),
        ("odds t.toml --state in.svg --plot", &save),
        ("audit t.toml in.svg --plot", log),
    ] {
        let folder = Folder::with("in.svg", contents);
        folder.write("t.toml", RULES);
        folder.write("includes.toml", "include = ['sub/more.toml']");
        folder.write("sub/more.toml", "include = ['../in.svg']");
        symlink("in.svg", folder.path("link.svg")).unwrap();
        fs::hard_link(folder.path("in.svg"), folder.path("hard.svg")).unwrap();
        for output in ["in.svg", "sub/../in.svg", "link.svg", "hard.svg"] {
            refused_at_once(folder.run(&format!("{call} {output}")), &["would replace", output]);
            assert_eq!(folder.read(output), contents);
        }
    }
}

#[test]
fn two_outputs_never_share_a_file() {
    let folder = Folder::with("t.toml", RULES);
    symlink(".", folder.path("here")).unwrap();
    refused_at_once(folder.run("duel t.toml --policy x.svg --plot here/x.svg"), &["one file"]);
    assert_eq!(names(&folder), ["here", "t.toml"]);
    folder.run("duel t.toml --policy x.csv --plot x.svg").text();
    folder.run("duel t.toml --policy /dev/null --plot x.svg").text();
}

#[test]
fn redirections_count_as_files() {
    let folder = Folder::with("t.toml", RULES);
    folder.write("log.svg", "outcome\na\nb\n");
    folder.write("s.json", save_at(0));
    for (call, name) in [
        ("export t.toml", "t.toml"),
        ("export t.toml --output /dev/stdout", "t.toml"),
        ("roll t.toml --state s.json", "s.json"),
        ("audit t.toml - --plot log.svg", "log.svg"),
    ] {
        let before = folder.read(name);
        let mut command = folder.command(call);
        let file = File::options().read(true).append(true).open(folder.path(name)).unwrap();
        let _ = if name == "log.svg" { command.stdin(file) } else { command.stdout(file) };
        let ran = command.output().unwrap();
        assert_eq!((ran.status.code(), folder.read(name)), (Some(2), before), "{call}");
        assert_contains(&String::from_utf8(ran.stderr).unwrap(), &[name]);
    }
}

#[test]
fn an_output_that_names_a_stream_adds_to_its_log() {
    let folder = Folder::with("t.toml", RULES);
    for call in ["export t.toml --output /dev/stdout", "duel t.toml --policy /dev/fd/1"] {
        folder.write("log", "earlier\n");
        let log = File::options().append(true).open(folder.path("log")).unwrap();
        assert!(folder.command(call).stdout(log).output().unwrap().status.success());
        assert_eq!(folder.read("log"), format!("earlier\n{}", folder.run(call).text()));
    }
}

#[test]
fn rolls_on_one_save_take_turns() {
    let folder = Folder::new();
    let call = |times, save: &str| {
        format!("roll example:genshin --seed 3 --times {times} --format json --state {save}")
    };
    symlink(".", folder.path("here")).unwrap();
    let rolled: Vec<_> = std::thread::scope(|scope| {
        let player = |save| {
            let (folder, call) = (&folder, call(200, save));
            scope.spawn(move || [(); 3].map(|()| folder.run(&call).json()))
        };
        let players = ["s.json", "here/s.json"].repeat(4).into_iter().map(player);
        players.collect::<Vec<_>>().into_iter().flat_map(|player| player.join().unwrap()).collect()
    });
    let mut starts: Vec<_> = rolled.iter().map(|rolls| rolls["first_draw"].to_string()).collect();
    starts.sort();
    starts.dedup();
    assert_eq!(starts.len(), 24);
    folder.run(&call(24 * 200, "alone.json")).text();
    assert_eq!(folder.read("s.json"), folder.read("alone.json"));
    assert_eq!(names(&folder), ["alone.json", "here", "s.json"]);
}

#[test]
fn a_roll_that_is_killed_gives_up_its_turn() {
    let folder = Folder::with("s.json", save_at(7));
    let mut endless = folder.command("roll example:genshin --times 1e15 --state s.json");
    let mut endless = endless.stdout(Stdio::piped()).spawn().unwrap();
    endless.stdout.as_mut().unwrap().read_exact(&mut [0]).unwrap();
    folder.run("roll example:genshin --state other.json").text();
    endless.kill().unwrap();
    endless.wait().unwrap();
    let next = folder.run("roll example:genshin --state s.json --format json").json();
    assert_eq!(next["first_draw"], "7");
    assert_eq!(names(&folder), ["other.json", "s.json"]);
}

#[test]
fn a_save_keeps_its_link_its_owner_and_its_mode() {
    let folder = Folder::with("s.json", save_at(0));
    let path = folder.path("s.json");
    symlink("s.json", folder.path("link.json")).unwrap();
    let is_root = chown(&path, Some(1234), Some(5678)).is_ok();
    fs::set_permissions(&path, Permissions::from_mode(0o660)).unwrap();
    let kept = || fs::metadata(&path).map(|file| (file.uid(), file.gid(), file.mode())).unwrap();
    let before = kept();
    folder.run("roll example:attack --state link.json").text();
    assert_eq!(kept(), before);
    assert!(folder.path("link.json").is_symlink());
    assert_contains(&folder.read("s.json"), &["tables"]);
    if is_root {
        // Another member of the group, who cannot give a file away.
        fs::set_permissions(folder.path(""), Permissions::from_mode(0o777)).unwrap();
        let mut copy = Command::new("cp");
        copy.arg(env!("CARGO_BIN_EXE_oddsmith")).arg(folder.path("oddsmith"));
        assert!(copy.status().unwrap().success());
        let (save, mut command) = (folder.read("s.json"), Command::new(folder.path("oddsmith")));
        command.args(["roll", "example:attack", "--state"]).arg(&path).uid(4321).gid(5678);
        Ran::of(command, b"").text();
        assert_eq!(kept(), before);
        assert_ne!(folder.read("s.json"), save);
        folder.run("odds example:attack --state s.json").text();
    }
}

#[test]
fn a_save_that_cannot_go_on_hands_out_no_roll() {
    let folder = Folder::with("locked.json", save_at(0));
    fs::set_permissions(folder.path("locked.json"), Permissions::from_mode(0o444)).unwrap();
    symlink("gone.json", folder.path("dangling.json")).unwrap();
    symlink("looping.json", folder.path("looping.json")).unwrap();
    folder.write("twice.json", save_at(0).replace("\"draw\"", "\"draw\": \"9\",\n\"dr\\u0061w\""));
    folder.write("last.json", save_at(u64::MAX));
    let before = names(&folder);
    for (save, cause) in [
        ("locked.json", "read-only"),
        ("dangling.json", "a file that does not exist"),
        ("looping.json", "cannot be followed"),
        ("nowhere/s.json", "cannot write"),
        ("twice.json", "line 2 repeats the key `draw`"),
        ("last.json", "wrap"),
    ] {
        for flags in ["", "--tally"] {
            let ran = folder.run(&format!("roll example:attack --state {save} {flags}"));
            refused_at_once(ran, &[save, cause]);
        }
    }
    assert_eq!((names(&folder), folder.read("locked.json")), (before, save_at(0)));
}

#[test]
fn a_stream_is_rolled_to_its_end_and_no_further() {
    // Each roll takes three draws.
    let folder = Folder::with("t.toml", "tables.t.rows = [{ weight = 1, damage = '2d6' }]");
    folder.write("s.json", save_at(u64::MAX - 9));
    refused_at_once(folder.run("roll t.toml --times 4 --state s.json"), &["wrap"]);
    folder.run("roll t.toml --times 3 --state s.json").text();
    assert_contains(&folder.read("s.json"), &[&u64::MAX.to_string()]);
}
