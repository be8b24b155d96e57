"""The command, whose answers the package must give too."""

import os
import shlex
import subprocess
from collections.abc import Callable
from pathlib import Path
from typing import TypeAlias

import pytest

ROOT = Path(__file__).parents[3]
Command: TypeAlias = Callable[[str], str]


@pytest.fixture
def command(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> Command:
    """Runs a line of the command in an empty folder, which is the test's too."""
    program = Path(os.environ.get("ODDSMITH", ROOT / "target/debug/oddsmith")).resolve()
    monkeypatch.chdir(tmp_path)

    def run(line: str) -> str:
        ran = subprocess.run([program, *shlex.split(line)], capture_output=True, encoding="utf-8")
        assert ran.returncode in (0, 1), ran.stderr
        return ran.stdout

    return run
