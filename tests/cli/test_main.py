import inspect
import json
import subprocess
import sys
from importlib import import_module

import pytest

import topoi
from topoi.cli import main, opinions, qa, rules, themes


def run(*arguments):
    command = [sys.executable, "-X", "importtime", "-m", "topoi", *map(str, arguments)]
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    lines = done.stderr.splitlines()
    done.imported = {line.split("|")[-1].strip() for line in lines if line.startswith("import time:")}
    done.messages = [line for line in lines if not line.startswith("import time:")]
    return done


def test_help_loads_no_numerical_library():
    done = run("--help")
    assert "audit" in done.stdout
    assert not done.imported & {"torch", "numpy", "polars"}


def test_a_cached_audit_prints_one_json_object_without_torch(posts, audited, tmp_path):
    posts.write_csv(tmp_path / "posts.csv")
    done = run("audit", tmp_path / "posts.csv", "--negative", "angry", "--positive", "calm", "--json")
    assert json.loads(done.stdout)["findings"] == audited.to_dict()["findings"]
    assert "torch" not in done.imported


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["audit", "missing.csv", "--json"], "missing.csv cannot be read"),
        (["audit", "missing.csv"], "--out"),
        (["events", "missing.csv", "--out", "events.doc"], "should end in"),
    ],
)
def test_a_mistake_is_one_message_and_status_2(arguments, message):
    done = run(*arguments)
    assert (done.returncode, done.stdout, len(done.messages)) == (2, "", 1)
    assert message in done.messages[0]


@pytest.mark.parametrize(
    ("command", "module"),
    [
        (each.callback, module)
        for app, module in (
            (main.app, topoi),
            (rules.app, topoi),
            (opinions.app, topoi),
            (themes.app, topoi),
            (qa.app, topoi.qa),
        )
        for each in app.registered_commands
    ],
)
def test_a_command_has_its_functions_options_and_defaults(command, module):
    def defaults(function):
        parameters = inspect.signature(function).parameters.values()
        return {each.name: each.default or None for each in parameters if each.name not in ("call", "json")}

    function = (
        import_module("topoi.workbench").serve if command is themes.workbench else getattr(module, command.__name__)
    )
    theirs, ours = defaults(function), defaults(command)
    assert ours == {name: each for name, each in theirs.items() if name in ours}
    assert theirs.keys() - ours.keys() <= {"functions", "networks"}  # Python objects
