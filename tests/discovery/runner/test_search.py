import csv
import json
import signal
import sqlite3
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest

import pondlife
from pondlife.cli import execute
from pondlife.core.streams import soup
from pondlife.discovery.runner.search import Search
from pondlife.discovery.strategies.funnel.judge import Batch, Judge
from pondlife.discovery.strategies.funnel.tasks import shortcut_is_proven
from pondlife.discovery.strategies.plans import VERDICTS, Plan, Procedure, RuleSpace, Trial, make_plan
from pondlife.rules import parse_rule
from tests.reference.objects import is_confirmed, judge, splits

SMALL = {"birth": "5,6", "survival": "4-7", "cube": 80, "max_population": 8000, "generations": 240}


def contents(catalogue):
    """All that a search's results consist of."""
    stages = [(stage.trials, stage.generations, stage.verdicts) for stage in catalogue.report().stages]
    return stages, [entry.to_dict() for entry in catalogue], catalogue.trials(), catalogue.rule_map()


def command(db, **options):
    flags = [text for name, value in options.items() for text in (f"--{name.replace('_', '-')}", str(value))]
    return [sys.executable, "-m", "pondlife", "search", "--db", str(db), *flags]


@pytest.fixture(scope="module")
def funnel(tmp_path_factory):
    return pondlife.search(db=tmp_path_factory.mktemp("funnel") / "a.db", workers=1, **SMALL)


@pytest.fixture(scope="module")
def hunt(tmp_path_factory):
    job = Search(plan="deep", birth="5,8", survival="4,5,7,8", minutes=10, db=tmp_path_factory.mktemp("deep") / "a.db")
    return job.run(lambda progress: progress.gliders >= 60 and job.stop())


def trials_after_a_moment_more(catalogue, **options):
    """On a busy machine a moment may pass with no result, so it takes ever longer ones."""
    before = catalogue.report().stages[0].trials
    for minutes in (0.001, 0.01, 0.1, 1):
        trials = pondlife.search(db=catalogue.path, minutes=minutes, **options).report().stages[0].trials
        if trials != before:
            break
    return trials


def test_verdicts_are_those_of_the_plain_procedure():
    procedure = Procedure(
        cube=18, soup_size=10, margin=2, interval=4, generations=14, max_population=400, max_changes=300
    )
    rules = ["B5/S4,5", "B6/S5,6,7", "B4/S4,5", "B5/S2,3", "B7/S4,5,6,7,8", "B5,6/S5", "B3/S3H", "B6/S3,4,5"]
    trials = [Trial(parse_rule(rule, 3), density, seed) for rule in rules for seed, density in enumerate((0.1, 0.3))]
    batch = Batch.of(trials)
    assert not list(Judge(procedure).run(batch, (), False))
    outcomes = [(VERDICTS[verdict], *rest) for verdict, *rest in batch.outcomes.tolist()]
    assert outcomes == [judge(soup((10,) * 3, *trial[1:]), str(trial.rule), procedure) for trial in trials]
    assert {outcome[0] for outcome in outcomes} == set(VERDICTS)


def test_the_shortcut_changes_no_result_and_is_used_only_where_proven(tmp_path):
    options = {"rule": ["B5,6/S4,5", "B5/S4,5,6", "B5,7/S4,6"], "seed": 3}
    quick, full = (pondlife.search(db=tmp_path / str(way), shortcut=way, **options) for way in (True, False))
    assert quick.report().stages[0].verdicts["chaos"] > 3
    assert contents(quick) == contents(full)
    assert shortcut_is_proven(make_plan(**options))
    assert not any(shortcut_is_proven(make_plan(**other)) for other in ({"birth": "4-9"}, {"cube": 100}, {"soups": 2}))


def test_the_default_plan_is_the_articles():
    plan = make_plan()
    assert len(set(plan.rules)) == 3968
    assert {"B5/S4,5", "B5,6,7,8,9/S", "B9/S10,"} <= set(map(str, plan.rules))
    assert Plan.from_key(plan.key) == plan == make_plan(birth="5-9", survival=range(4, 11), density="3%,6%,.12,.24")


def test_stage_two_retries_what_passed_stage_one(funnel):
    first, second = funnel.report().stages
    assert first.trials == len(RuleSpace(0b1100000, 0b11110000)) * 4 == sum(first.verdicts.values())
    assert second.trials == 8 * sum(first.verdicts[name] for name in ("periodic", "border", "unsettled")) > 0
    assert len(funnel.trials()) == second.verdicts["border"] + second.verdicts["unsettled"] > 0


def test_results_depend_on_the_seed_alone(funnel, tmp_path, monkeypatch):
    monkeypatch.setattr("pondlife.discovery.runner.search._COMMIT_SECONDS", 0)
    runs, finished = 0, False
    while not finished:
        job = Search(db=tmp_path / "b.db", workers=3, **SMALL)
        job.run(lambda progress, job=job: progress.fraction > 0.03 and job.stop())
        runs, finished = runs + 1, job.finished
    assert runs > 1
    assert contents(job.catalogue) == contents(funnel)
    assert contents(pondlife.search(db=tmp_path / "b.db", **SMALL)) == contents(funnel)
    assert contents(pondlife.search(db=tmp_path / "c.db", seed=1, **SMALL)) != contents(funnel)


def test_two_searches_on_one_catalogue_count_no_trial_twice(funnel, tmp_path, monkeypatch):
    monkeypatch.setattr("pondlife.discovery.runner.search._COMMIT_SECONDS", 0)
    with ThreadPoolExecutor(2) as pool:
        catalogues = list(pool.map(lambda _: pondlife.search(db=tmp_path / "a.db", workers=1, **SMALL), range(2)))
    assert contents(catalogues[0]) == contents(funnel)


@pytest.mark.skipif(sys.platform == "win32", reason="sends POSIX signals")
@pytest.mark.parametrize("name", ["SIGINT", "SIGKILL"])
def test_a_signal_loses_nothing_committed(name, tmp_path):
    options = {"rule": "B5/S4,5", "density": 0.18, "soups": 10**9, "cube": 60}
    catalogue = pondlife.Catalogue(tmp_path / "a.db")
    with subprocess.Popen(
        command(catalogue.path, **options), stdout=subprocess.PIPE, stderr=subprocess.PIPE
    ) as process:
        while not (seen := catalogue.report().stages[0].trials):
            assert process.poll() is None
            time.sleep(0.05)
        process.send_signal(getattr(signal, name))
        _, errors = process.communicate(timeout=60)
    assert (b"same command resumes" in errors) == (name == "SIGINT")
    stopped = catalogue.report().stages[0].trials
    assert stopped >= seen
    assert trials_after_a_moment_more(catalogue, **options) > stopped


@pytest.mark.skipif(sys.platform == "win32", reason="limits the size of files")
def test_a_full_disk_stops_it_cleanly_and_it_resumes(funnel, tmp_path):
    import resource

    path = pondlife.search(db=tmp_path / "a.db", minutes=1e-6, **SMALL).path
    size = path.stat().st_size
    limited = {"preexec_fn": lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (size, size))}
    failed = subprocess.run(command(path, **SMALL), capture_output=True, text=True, **limited)
    assert failed.returncode == 1
    assert "Cannot write the catalogue" in failed.stderr
    assert "Traceback" not in failed.stderr
    assert contents(pondlife.search(db=path, **SMALL)) == contents(funnel)


def test_every_trial_and_find_replays(funnel, hunt):
    for trial in funnel.trials():
        assert pondlife.load(trial.name, db=funnel.path).step(trial.generation).population == trial.population
    for catalogue in (funnel, hunt):
        assert catalogue.gliders()
        for entry in catalogue.gliders(limit=60):
            assert pondlife.identify(pondlife.load(entry.code, db=catalogue.path)).code == entry.code
            replayed = pondlife.load(entry.soup, db=catalogue.path).step(entry.generation)
            assert entry.code in pondlife.census(replayed).counts
        for square in catalogue.rule_map():
            assert not square.soup or catalogue.recipe(square.soup).automaton.name == "life3d"


def test_the_plain_model_confirms_what_is_catalogued(funnel, hunt):
    for entry in [*funnel.objects(limit=30), *hunt.objects(limit=20)]:
        assert all(is_confirmed(entry, rule) for rule in entry.rules[:2])
        assert entry.kind != "glider" or not splits(entry.cells.tolist(), entry.rule, entry.period, 4)


def test_a_survey_reports_populations_and_occurrences(tmp_path, capsys):
    arguments = ["search", "--rule", "4555", "--density", "18%", "--soups", "12", "--db", str(tmp_path / "a.db")]
    assert execute([*arguments, "--json"]) == 0
    report = json.loads(capsys.readouterr().out)
    (stage,) = report["stages"]
    assert stage["trials"] == 12 == stage["verdicts"]["periodic"] + stage["verdicts"]["border"]
    assert 380 < stage["mean_population"] < 540
    assert report["objects"][0]["sightings"] > 200
    assert execute(arguments) == 0
    assert f"Mean final population {stage['mean_population']:.1f}" in capsys.readouterr().out


def test_more_minutes_add_to_a_hunt(hunt):
    before = hunt.report().stages[0].trials
    assert trials_after_a_moment_more(hunt, plan="deep", birth="5,8", survival="4,5,7,8") > before
    assert len(hunt.plans()) == 1


def test_filters_and_orders(hunt):
    everything = hunt.objects()
    first = everything[0]
    assert hunt.objects(period=first.period) == [entry for entry in everything if entry.period == first.period]
    assert hunt.objects(rule=first.rule) == [entry for entry in everything if first.rule in entry.rules]
    assert hunt.objects(speed=first.speed) == [entry for entry in everything if entry.speed == first.speed]
    assert hunt.count(max_population=20) == sum(entry.population <= 20 for entry in everything)
    assert hunt.objects(limit=3, offset=2) == everything[2:5]
    assert hunt.objects(order="period")[0].period == max(hunt.values("period"))
    assert hunt[first.code[:-3]] == first


def test_exports(funnel, tmp_path, capsys):
    outs = [tmp_path / name for name in ("a.json", "a.csv", "patterns")]
    arguments = ["catalog", "--db", str(funnel.path), "--kind", "gliders", "--html", str(tmp_path / "site"), "--json"]
    assert execute([*arguments, *(f"--out={path}" for path in outs)]) == 0
    listed, gliders = json.loads(capsys.readouterr().out), funnel.gliders()
    assert listed == json.loads(outs[0].read_text())
    assert listed[0]["cells"] == gliders[0].cells.tolist()
    with outs[1].open(newline="") as file:
        assert [row["code"] for row in csv.DictReader(file)] == [entry.code for entry in gliders]
    page = (tmp_path / "site" / "index.html").read_text()
    assert page.count("<rect") == len(funnel.rule_map())
    for entry in gliders:
        assert pondlife.identify(outs[2] / f"{entry.code}.rle3").code == entry.code
        assert f"objects/{entry.code}.webp" in page
        assert (tmp_path / "site" / "objects" / f"{entry.code}.webp").stat().st_size
    assert execute(["catalog", "--db", str(funnel.path), "--trials"]) == 0
    assert funnel.trials()[0].name in capsys.readouterr().out


def test_a_gallery_does_not_overwrite_somebodys_page(funnel, tmp_path):
    (tmp_path / "index.html").write_text("mine")
    with pytest.raises(pondlife.PondlifeError, match="not a Pondlife gallery"):
        funnel.write_html(tmp_path)
    assert (tmp_path / "index.html").read_text() == "mine"


def test_other_files_are_refused_and_left_alone(tmp_path):
    (text := tmp_path / "notes.txt").write_text("Not a database, but long enough to have a header. " * 9)
    with closing(sqlite3.connect(foreign := tmp_path / "other.db")) as database:
        database.execute("CREATE TABLE things (name)")
    newer = pondlife.search(db=tmp_path / "newer.db", rule="B9/S", cube=40).path
    with closing(sqlite3.connect(newer)) as database:
        database.execute("PRAGMA user_version = 99")
    for path, message in ((text, "not a database"), (foreign, "not a Pondlife catalogue"), (newer, "version 99")):
        before = path.read_bytes()
        with pytest.raises(pondlife.PondlifeError, match=message):
            pondlife.search(db=path, **SMALL)
        assert path.read_bytes() == before


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"plan": "depe"}, "Did you mean 'deep'"),
        ({"birth": "0-3"}, "B0"),
        ({"birth": "9-5"}, "such as 5-9"),
        ({"rule": "B5/S4,5", "birth": "5"}, "not both"),
        ({"density": 18}, "from 0 to 1"),
        ({"plan": "deep", "soups": 5}, "takes no soups"),
        ({"minutes": "nan"}, "minutes must"),
        ({"cube": 50, "soup_size": 45}, "does not fit"),
        ({"birth": "1-26", "survival": "0-26"}, "Narrow the ranges"),
        ({"suops": 5}, "Did you mean 'soups'"),
    ],
)
def test_bad_options_are_refused_before_any_file_is_made(options, message, tmp_path):
    with pytest.raises(pondlife.PondlifeError, match=message):
        pondlife.search(db=tmp_path / "a.db", **options)
    assert not list(tmp_path.iterdir())


def test_stopping_does_not_wait_for_an_endless_trial(tmp_path):
    endless = {"interval": 10_000, "generations": 1_000_000, "max_population": 10**8, "max_changes": 10**8}
    job = Search(rule="B5,6/S4,5", density=0.2, soups=1, cube=2048, soup_size=20, db=tmp_path / "a.db", **endless)
    before = set(threading.enumerate())
    started = []
    job.run(lambda progress: (started.extend(set(threading.enumerate()) - before), job.stop()))
    assert started
    for thread in started:
        thread.join(120)
        assert not thread.is_alive()


def test_a_catalogue_serves_as_a_path_and_its_entries_as_patterns(funnel):
    entry = funnel.gliders()[0]
    assert entry.code in funnel
    assert "3xq4_a" not in funnel
    assert pondlife.identify(entry).code == pondlife.identify(pondlife.load(entry.code, db=funnel)).code == entry.code


def test_sqlites_special_name_is_an_ordinary_file(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert pondlife.search(rule="B9/S", soups=1, cube=40, db=":memory:").report().stages[0].trials == 4
