"""The manual's Python examples run, and its commands parse."""

import re
import shlex
from pathlib import Path

import matplotlib.pyplot as plt
import pytest

from netogeny.cli import build_app
from netogeny.models import registry

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", ROOT / "CONTRIBUTING.md", *sorted((ROOT / "docs").glob("*.md"))]


def blocks(page, language):
    return re.findall(rf"^```(?:{language})\n(.*?)^```", page.read_text("utf-8"), re.M | re.S)


@pytest.mark.parametrize("page", [p for p in PAGES if blocks(p, "python")], ids=lambda p: p.name)
def test_examples_run(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(registry, "_families", dict(registry.families()))
    monkeypatch.setattr(plt, "show", lambda: None)
    exec(compile("\n".join(blocks(page, "python")), str(page), "exec"), {"__name__": "__main__"})


@pytest.mark.parametrize("page", [p for p in PAGES if blocks(p, "sh")], ids=lambda p: p.name)
def test_commands_parse(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    app, script = build_app(), "\n".join(blocks(page, "sh")).replace("\\\n", " ")
    for command in re.findall(r"(?:^|\| |run )netogeny ([^|>\n]*)", script, re.M):
        app.parse_args(shlex.split(command, comments=True), exit_on_error=False)
