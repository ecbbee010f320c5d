"""Runs the examples in the README and the docs on a small table."""

import re
import shlex
from pathlib import Path

import polars as pl
import pytest
from typer.testing import CliRunner

from topoi.cli.main import app

ROOT = Path(__file__).parent.parent
EXAMPLES = [
    pytest.param(language, code, id=f"{page.name}-{language}")
    for page in [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
    for language, code in re.findall(r"```(sh|python)\n(.*?)```", page.read_text(encoding="utf-8"), re.DOTALL)
    if language == "python" or code.startswith("topoi")
]


@pytest.mark.parametrize(("language", "code"), EXAMPLES)
def test_example(language, code, posts, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    stance = pl.col("mood").replace({"angry": "anti", "calm": "pro"})
    posts.select(post="text", stance=stance, author=pl.int_range(pl.len()) % 60).write_csv("posts.csv")
    if language == "python":
        exec(code, {})
    else:
        for line in code.splitlines():
            assert CliRunner().invoke(app, shlex.split(line, comments=True)[1:], catch_exceptions=False).exit_code == 0
    assert len(list(tmp_path.iterdir())) > 1
