#!/usr/bin/env python3
"""Builds the fuzzer, seeds it from the examples, the docs and the tests, and runs each target.

It needs cargo-fuzz and a C++ compiler. A target goes on past its faults, and leaves each in
target/fuzz/faults/TARGET. The exit code is 1 if there are any.
"""

import argparse
import hashlib
import json
import os
import re
import shutil
import subprocess
import sys
import zipfile
from collections.abc import Iterator
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
OUT = ROOT / "target/fuzz"
LONGEST = 12_000
TIMEOUT = "-timeout=10"


def files(*patterns: str) -> list[Path]:
    return sorted(path for pattern in patterns for path in ROOT.glob(pattern))


def texts() -> Iterator[str]:
    """The text files of the examples and the tests, the docs' blocks and the tests' strings."""
    for path in files("examples/*", "tests/**/*.toml", "tests/**/*.json", "tests/**/*.[ct]sv"):
        yield path.read_text("utf-8", "surrogateescape")
    for path in files("docs/*.md"):
        page = path.read_text("utf-8")
        yield from re.findall(r"^```\w+ file=\S+\n(.*?)^```", page, re.S | re.M)
        yield from re.findall(r"`([^`\n]+)`", page)
    literal = re.compile(r"""'"'|r#"(.*?)"#|"((?:[^"\\]|\\.)*)\"""", re.S)
    escapes = {"n": "\n", "t": "\t", "r": "\r", '"': '"', "\\": "\\"}
    for path in files("tests/**/*.rs"):
        for raw, plain in literal.findall(path.read_text("utf-8")):
            yield raw or re.sub(r"\\(\n\s*|.)", lambda it: escapes.get(it[1], ""), plain)


def loot_table(text: str) -> str:
    """A whole table around an entry, or some of an item's keys, with the files it names."""
    text = text.replace("'", '"')
    if '"pools"' not in text:
        for kind in ("function", "condition"):
            text = f'"{kind}s": [{text}]' if text.startswith(f'{{"{kind}"') else text
        entry = text if text.startswith("{") else f'{{"type": "item", "name": "a", {text}}}'
        text = f'{{"pools": [{{"rolls": 1, "entries": [{entry}, {{"type": "empty"}}]}}]}}'
    named = [
        '{"values": ["a", "b"]}',
        '{"condition": "random_chance", "chance": 0.25}',
        '{"function": "set_count", "count": 3}',
        '{"pools": [{"rolls": 2, "entries": [{"type": "item", "name": "c"}]}]}',
    ]
    return "\0".join([text, *named])


def workbook(path: Path) -> bytes:
    with zipfile.ZipFile(path) as archive:
        read = re.compile(r"_rels/\.rels|workbook|sheet\d|xl/s|^content")
        names = filter(read.search, archive.namelist())
        parts = b"\0".join(name.encode() + b"\0" + archive.read(name) for name in names)
    # Names of namespaces, fonts and page layouts are most of a workbook, and are never read.
    unread = rb' xmlns:\w+="[^"]*"|<(fonts|fills|borders|cellStyles|colors)\b.*?</\1>'
    return re.sub(unread, b"", parts)


def questions() -> Iterator[tuple[str, str, dict[str, object]]]:
    stat = {"stat": "dodge", "from_": "0", "to": "1"}
    yield "odds", "attack", {"buffs": ["evasion"], "set": [["crit", "35%"]], "pin": ["hit=5%"]}
    yield "odds", "chest", {"why": "gold", "paths": "2", "lang": "zh"}
    yield "wait", "dota", {"until": "got(crit) >= 2", "since": ["crit=1"], "within": "5"}
    yield "kill", "attack", {"hp": "100", "percentiles": ["1", "50"], "adjust": ["crit=50%"]}
    yield "sweep", "attack", {**stat, "steps": "3", "of": ["damage"]}
    yield "tune", "attack", {**stat, "step": "0.25", "for_": "chance(dodge) = 50%"}
    yield "dist", "star_force", {"of": "value", "until": "star >= 14", "at": ["star=13"]}
    yield "roll", "tetris", {"times": "9", "seed": "1", "tally": True}
    yield "duel", "piglet", {"worth": True}
    yield "plan", "star_force", {"at": ["star=21"], "exact": True}
    for question in ("check", "outline", "wheel", "export"):
        yield question, "box", {}
    yield "dice", "", {"formulas": ["2d6 + n", "1d12"], "set": ["n=1"], "at_least": "10"}
    yield "solve", "", {"position": ["queen@5,8", "nim@3"], "moves": "2"}
    yield "turn", "", {"position": "example:fibonacci@9", "made": "take 1", "options": "3"}
    yield "map", "", {"game": "example:paper", "over": ["w=2..4"], "guess": True}
    yield "window", "", {"corner": "knight@5,5", "size": "3x4", "board": "9x9", "stuck": "loss"}
    yield "period", "", {"game": "take:1,3,4", "limit": "50"}


def seeds() -> Iterator[tuple[str, str | bytes]]:
    """Inputs with their targets, in the forms that src/targets.rs takes apart."""
    for text in set(texts()):
        if re.search(r"\bgame[.\]]", text) and "state" in text:
            yield "games", text
        elif re.search(r"\b(state|no_repeats|until)\b.*(rows|actions)", text, re.S):
            outcome = re.search(r"""outcome = ["'](\w+)""", text)
            goal = f"got({outcome[1] if outcome else 'a'}) >= 2"
            yield "steps", re.sub(r"(?m)^#.*\n", "", text) + f"\0{goal}\0rolls + value"
        elif re.match(r"""[{\s]*["'](pools|type|condition|function|modifier)""", text):
            yield "loot", loot_table(text)
        elif '"stream"' in text:
            yield from (("saves", chr(table) + text) for table in range(24))
        elif re.match(r"[^=\n]+[,;|\t].*\n.*\d", text):
            sheet = text if re.match(r".*[,;\t]", text) else text.replace("|", "\t")
            layouts = [0] if re.search(r"(?i)chance|weight", text) else range(12)
            yield from (("sheets", chr(layout) + sheet) for layout in layouts)
        elif re.search(r"\dd[\d(F%]|uniform\(", text) and not re.search(r"[\n{]|--", text):
            yield "dice", text
    for path in files("tests/data/**/*.xlsx", "tests/data/**/*.ods"):
        yield "workbooks", workbook(path)
    for question, example, options in questions():
        yield "options", "\0".join([question, example, json.dumps(options)])


def seed() -> list[str]:
    """Adds to each target's corpus, and lists the targets."""
    targets = set()
    for target, text in seeds():
        data = text if isinstance(text, bytes) else text.encode("utf-8", "surrogateescape")
        if len(data) <= LONGEST:
            corpus = OUT / "corpus" / target
            corpus.mkdir(parents=True, exist_ok=True)
            (corpus / hashlib.sha1(data).hexdigest()).write_bytes(data)
            targets.add(target)
    return sorted(targets)


def build() -> Path:
    harness = ROOT / "fuzz/.harness"
    shutil.copy(ROOT / "Cargo.lock", harness)
    # No reader has unsafe code, so a sanitizer would only slow it, and would need a nightly Rust.
    flags = ["--dev", "--sanitizer=none", "--no-trace-compares"]
    places = [f"--fuzz-dir={harness}", f"--target-dir={OUT}"]
    subprocess.run(["cargo", "fuzz", "build", *flags, *places], cwd=ROOT, check=True)
    return next(OUT.glob("*/debug/harness"))


def fuzz_flags(target: str, seconds: int) -> list[str]:
    faults = OUT / "faults" / target
    faults.mkdir(parents=True, exist_ok=True)
    going_on = ["-fork=1", "-ignore_crashes=1", "-ignore_timeouts=1", "-ignore_ooms=1"]
    limits = [f"-max_total_time={seconds}", f"-max_len={LONGEST}", TIMEOUT]
    return [*going_on, *limits, f"-artifact_prefix={faults}/", str(OUT / "corpus" / target)]


def main() -> int:
    targets = seed()
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("targets", nargs="*", help=f"any of {', '.join(targets)}; by default all")
    parser.add_argument("--seconds", type=int, default=180, help="for each target")
    parser.add_argument(
        "--replay", action="store_true", help="show the faults, and drop the mended"
    )
    arguments = parser.parse_args()
    if unknown := set(arguments.targets) - set(targets):
        parser.error(f"there is no target {min(unknown)}")
    harness, left = build(), 0
    for target in arguments.targets or targets:
        environment = {**os.environ, "ODDSMITH_FUZZ": target}
        if not arguments.replay:
            subprocess.run([harness, *fuzz_flags(target, arguments.seconds)], env=environment)
        for fault in sorted((OUT / "faults" / target).glob("*")):
            replay = [str(harness), TIMEOUT, str(fault)]
            if arguments.replay and subprocess.run(replay, env=environment).returncode == 0:
                fault.unlink()
            else:
                print(f"fault: {fault.relative_to(ROOT)}")
                left += 1
    return int(left > 0)


if __name__ == "__main__":
    sys.exit(main())
