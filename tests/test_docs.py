"""The manual's examples run, its links lead somewhere, and its generated tables are current.

A page's `python` blocks, and the `$ pondlife ...` lines of its `console` blocks, run in order in one empty folder.
"""

import re
import shlex
from contextlib import redirect_stdout
from pathlib import Path
from urllib.parse import unquote, urlsplit

import pytest
from markdown_it import MarkdownIt

from docs.update_tables import ROOT, pages, with_tables
from pondlife.automata import all_automata
from pondlife.cli import execute

each_page = pytest.mark.parametrize("page", pages(), ids=lambda page: page.name)


def parse(page):
    return MarkdownIt().enable("table").parse(page.read_text(encoding="utf-8"))


def run_examples(page):
    namespace = {"__name__": "__main__"}
    for block in parse(page):
        if block.info == "python":
            # Padded, so that a traceback gives the page's own line numbers.
            exec(compile("\n" * (block.map[0] + 1) + block.content, page, "exec"), namespace)
        elif block.info == "console":
            for line in re.findall(r"^\$ (.*)", block.content.replace("\\\n", " "), re.MULTILINE):
                run_command(line)


def run_command(line):
    program, *arguments = shlex.split(line, comments=True)
    hint = f"`{line}` cannot run in the tests; put it in an `sh` block"
    assert program == "pondlife", hint
    assert arguments, hint
    assert arguments[0] != "lab" or "--help" in arguments, hint
    assert not {"|", "<", "&&", ";"} & set(arguments), hint
    if arguments[-2:-1] == [">"]:
        with Path(arguments[-1]).open("w", encoding="utf-8") as file, redirect_stdout(file):
            assert execute(arguments[:-2]) == 0, line
    else:
        assert execute(arguments) == 0, line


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
    assert [page.name for page in pages()[1:] if f"docs/{page.name}" not in readme] == []


def test_these_checks_can_fail(tmp_path):
    page = tmp_path / "page.md"
    page.write_text("# A `title`\n\n[a](#a-title) [b](#other) [c](page.md) ![d](gone.png) [e](https://example.org/x)")
    assert list(broken_links(page)) == ["#other", "gone.png"]
    page.write_text("```python\nzero = 0\n```\n\n```python\n1 / zero\n```\n")
    with pytest.raises(ZeroDivisionError):
        run_examples(page)
    page.write_text("```console\n$ pondlife run \\\n    nothing-at-all\n```\n")
    with pytest.raises(AssertionError, match="nothing-at-all"):
        run_examples(page)
    assert "`battle` (default)" in with_tables("<!-- presets:amoeba -->\n<!-- end -->\n")
