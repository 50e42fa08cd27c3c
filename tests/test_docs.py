"""The manual cannot disagree with the product."""

import re
import runpy
import shlex
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
README = (ROOT / "README.md").read_text(encoding="utf-8")
COMMANDS = re.findall(r"^gistmill ((?!serve).*?)(?: +[#>].*)?$", README, re.MULTILINE)


@pytest.fixture
def clone(tmp_path, monkeypatch):
    (tmp_path / "examples").symlink_to(ROOT / "examples")
    monkeypatch.chdir(tmp_path)


def test_the_readmes_commands_run_in_order(cli, clone):
    assert len(COMMANDS) > 4
    for command in COMMANDS:
        assert cli(*shlex.split(command)).exit_code == 0, command


def test_the_readmes_example_prints_what_it_shows(cli, clone, capsys):
    command, shown = re.search(r"```console\n\$ gistmill (.*?)\n(.*?)```", README, re.S).groups()
    assert cli(*shlex.split(command)).stdout == shown
    exec(re.search(r"```python\n(.*?)```", README, re.S)[1])
    assert "clinic-leaflet.html" in capsys.readouterr().out


def test_the_reference_is_the_commands_help():
    made = runpy.run_path(ROOT / "tools" / "reference.py")["reference"]()
    assert (ROOT / "docs" / "reference.md").read_text("utf-8") == made, "run `make reference`"


@pytest.mark.parametrize(
    "page", [ROOT / "README.md", *ROOT.glob("docs/*.md")], ids=lambda p: p.name
)
def test_links_lead_somewhere(page):
    for path, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        target = page.parent / path if path else page
        assert target.exists(), path
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text("utf-8").lower(), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", h).replace(" ", "-") for h in headings], anchor
