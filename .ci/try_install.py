"""Use an installed Pondlife as a new user would: a run (twice, once from the cache), a leap, a search and the lab."""

import json
import re
import subprocess
import sys
from pathlib import Path
from urllib.request import ProxyHandler, build_opener

PONDLIFE = str(Path(sys.executable).with_name("pondlife"))


def call(*arguments: str) -> tuple[dict, str]:
    done = subprocess.run([PONDLIFE, *arguments, "--json"], capture_output=True, text=True, timeout=600)
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout), done.stderr


first, _ = call("run", "life/r-pentomino", "--steps", "1103")
second, notes = call("run", "life/r-pentomino", "--steps", "1103")
assert first == second
assert first["population"] == 116
assert "Compiling" not in notes
leap, _ = call("run", "life/glider-gun", "--set", "topology=unbounded", "--steps", "1e12")
assert leap["population"] == 166_666_666_713
call("run", "life/r-pentomino", "--steps", "30", "--out", "run.html")
assert "class Playback" in Path("run.html").read_text("utf-8")

report, _ = call("search", "--rule", "B6/S5,7", "--density", "0.24", "--soups", "20")
assert any(found["kind"] == "glider" for found in report["objects"])
call("catalog", "--limit", "3", "--html", "gallery")

with subprocess.Popen([PONDLIFE, "lab", "--no-browser"], stdout=subprocess.PIPE, stderr=subprocess.STDOUT) as lab:
    try:
        printed = next(found for line in lab.stdout if (found := re.search(r"(http://[\w.:]+/)(\S+)", line.decode())))
        address, with_token = printed.groups()
        fetch = build_opener(ProxyHandler({})).open
        page = fetch(address, timeout=60).read().decode()
        script = re.search(r'<script[^>]* src="/?([^"]+)"', page)[1]
        assert fetch(address + script, timeout=60).read()
        assert fetch(address + "viewer/static/js/model.js", timeout=60).read()
        assert json.load(fetch(f"{address}api/declarations{with_token}", timeout=60))["automata"]
    finally:
        lab.terminate()
print("The installed wheel runs, searches and serves the lab.")
