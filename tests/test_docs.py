"""The manual's examples run, its links lead somewhere, and its generated tables are current.

A page's examples run in order in one empty folder:

- `python` blocks, as they stand.
- `console` blocks: each `$ pondlife` line as it stands. The lines below it must be among those that it prints, in
  order, with `...` for any text.
- `sh` blocks, which hold what would not end soon. The lab opens its source but serves nothing, a search gets a moment,
  a gallery one object, and a command for a cluster or a GPU is only parsed. Of other programs' lines, the extras and
  modules must exist.
"""

import io
import re
import shlex
import sys
import tomllib
from contextlib import redirect_stdout
from importlib.util import find_spec
from unittest.mock import patch
from urllib.parse import unquote, urlsplit

import pytest
from markdown_it import MarkdownIt
from typer.main import get_command

from docs.update_tables import ROOT, pages, with_tables
from pondlife.automata import all_automata
from pondlife.cli import app, execute

EXTRAS = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]["optional-dependencies"]
#: Languages of blocks that quote a file or a piece of code, and so are no examples to run.
QUOTATIONS = {"text", "toml", "yaml", "html"}
CUT_SHORT = {"search": ("--minutes", "0.001"), "catalog": ("--limit", "1")}

each_page = pytest.mark.parametrize("page", pages(), ids=lambda page: page.name)


def parse(page):
    return MarkdownIt().enable("table").parse(page.read_text(encoding="utf-8"))


def run_examples(page):
    namespace = {"__name__": "__main__"}
    for block in (token for token in parse(page) if token.type == "fence"):
        lines = block.content.replace("\\\n", " ")
        if block.info == "python":
            # Padded, so that a traceback gives the page's own line numbers.
            exec(compile("\n" * (block.map[0] + 1) + block.content, page, "exec"), namespace)
        elif block.info == "console":
            for command, *shown in map(str.splitlines, re.split(r"^\$ ", lines, flags=re.MULTILINE)[1:]):
                check_output(run_pipeline(command), shown)
        elif block.info == "sh":
            for line in lines.splitlines():
                rehearse(line)
        else:
            assert block.info in QUOTATIONS, f"line {block.map[0] + 1}: nothing runs a block of {block.info!r}"


def run_pipeline(line):
    """What the last of its commands prints."""
    printed = b""
    for command in line.split(" | "):
        program, *arguments = shlex.split(command, comments=True)
        assert program == "pondlife", line
        with (
            patch.object(sys, "stdin", io.TextIOWrapper(io.BytesIO(printed))),
            redirect_stdout(io.TextIOWrapper(io.BytesIO(), encoding="utf-8", write_through=True)) as output,
            patch("pondlife.lab.server.serve.serve"),
        ):
            assert execute(arguments) == 0, line
        printed = output.buffer.getvalue()
    return printed.decode()


def check_output(printed, shown):
    remaining = iter(printed.splitlines())
    for line in shown:
        pattern = ".*".join(map(re.escape, line.split("...")))
        assert any(re.fullmatch(pattern, each.rstrip()) for each in remaining), f"`{line}` is not in:\n{printed}"


def rehearse(line):
    program, *arguments = shlex.split(line, comments=True)
    if program != "pondlife":
        for extras in re.findall(r"(?:\.\[|--extra )([\w,]+)", line):
            assert set(extras.split(",")) <= EXTRAS.keys(), line
        for module in re.findall(r"python -m ((?:benchmarks|tests)[\w.]*)", line):
            assert find_spec(module), line
    elif re.search("--scheduler|cuda|wireworld|clock.pond", line):  # test_new_automaton.py runs Wireworld's
        get_command(app).commands[arguments[0]].make_context(arguments[0], arguments[1:])
    else:
        run_pipeline(shlex.join([program, *arguments, *CUT_SHORT.get(arguments[0], ())]) if arguments else line)


def anchors(page):
    """As GitHub makes them from headings."""
    tokens = parse(page)
    headings = (tokens[index + 1].content for index, token in enumerate(tokens) if token.type == "heading_open")
    return {re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-") for heading in headings}


def broken_links(page):
    inline = [child for token in parse(page) for child in token.children or ()]
    links = [token.attrs.get("href") or token.attrs.get("src") for token in inline]
    links += re.findall(r'<[^>]*\b(?:src|href)="([^"]*)"', page.read_text(encoding="utf-8"))
    for link in filter(None, links):
        parts = urlsplit(link)
        target = page.parent / unquote(parts.path) if parts.path else page
        if not parts.scheme and (
            not target.exists()
            or (parts.fragment and target.suffix == ".md" and unquote(parts.fragment) not in anchors(target))
        ):
            yield link


@each_page
def test_examples_run(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    run_examples(page)


@each_page
def test_links_lead_somewhere(page):
    assert list(broken_links(page)) == []


@each_page
def test_generated_tables_are_current(page):
    text = page.read_text(encoding="utf-8")
    assert with_tables(text) == text, "run `python docs/update_tables.py`"


@pytest.mark.parametrize("automaton", all_automata(), ids=lambda automaton: automaton.name)
def test_every_automaton_has_its_tables(automaton):
    manual = "".join(page.read_text(encoding="utf-8") for page in pages())
    assert f"<!-- presets:{automaton.name} -->" in manual
    assert f"<!-- parameters:{automaton.name} -->" in manual or not automaton.parameters


def test_the_readme_leads_to_every_page():
    readme = (ROOT / "README.md").read_text(encoding="utf-8")
    assert [page.name for page in pages()[1:] if page.relative_to(ROOT).as_posix() not in readme] == []


def test_these_checks_can_fail(tmp_path):
    page = tmp_path / "page.md"
    page.write_text("# A `title`\n\n[a](#a-title) [b](#other) [c](page.md) ![d](gone.png) [e](https://example.org/x)")
    assert list(broken_links(page)) == ["#other", "gone.png"]
    page.write_text("```python\nzero = 0\n```\n\n```python\n1 / zero\n```\n")
    with pytest.raises(ZeroDivisionError):
        run_examples(page)
    assert "`battle` (default)" in with_tables("<!-- presets:amoeba -->\n<!-- end -->\n")


@pytest.mark.parametrize(
    ("language", "example", "complaint"),
    [
        ("console", "$ pondlife run \\\n    nothing-at-all", "nothing-at-all"),
        ("console", "$ pondlife --version\npondlife 99...", "is not in"),
        ("console", "$ pondlife run life/glider --out - | pondlife run -\n...population 6...", "is not in"),
        ("sh", "pondlife lab life/nothing-at-all", "nothing-at-all"),
        ("sh", "pondlife search --plan nothing-at-all", "nothing-at-all"),
        ("sh", "pondlife search --device cuda --nothing-at-all", "No such option"),
        ("sh", 'pip install ".[solver,nothing]"', "nothing"),
        ("sh", "uv run python -m benchmarks.nothing", "nothing"),
        ("bash", "pondlife list", "nothing runs"),
    ],
)
def test_a_wrong_command_fails(language, example, complaint, tmp_path):
    page = tmp_path / "page.md"
    page.write_text(f"```{language}\n{example}\n```\n")
    with pytest.raises(Exception, match=complaint):
        run_examples(page)
