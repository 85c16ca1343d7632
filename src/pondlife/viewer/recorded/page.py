"""One HTML file that holds a recording and its player, and asks the network for nothing."""

import json
from html import escape

from pondlife.viewer.bundle import STATIC, script, styles
from pondlife.viewer.recorded.messages import Recording

_POLICY = "default-src 'none'; script-src 'unsafe-inline'; style-src 'unsafe-inline'; img-src data:; base-uri 'none'"
_ENTRY = STATIC / "js" / "recorded" / "page.js"


def inert(text: str) -> str:
    """JSON that cannot end the element that holds it, whatever its strings say."""
    return text.replace("<", "\\u003c")


def page_of(recording: Recording) -> str:
    state = recording.states[0]
    title = escape(state.title or recording.automaton.title)
    rules = "".join(f"<li>{escape(sentence)}" for sentence in state.composition)
    return f"""<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="{_POLICY}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="color-scheme" content="dark">
<link rel="icon" href="data:,">
<title>{title}</title>
<style>html {{ background: #0a1113; color: #e4efec; font-family: system-ui }}
main {{ position: fixed; inset: 0 }}</style>
<main></main>
<noscript><h1>{title}</h1>
<p>This page plays a run of {escape(recording.automaton.title)}, and needs JavaScript to do so.
<ol>{rules}</ol></noscript>
<script type="application/json" id="recording">{inert(recording.model_dump_json())}</script>
<script type="application/json" id="styles">{inert(json.dumps(styles()))}</script>
<script type="module">
{script(_ENTRY)}</script>
</html>
"""
