import signal
import socket
import sqlite3
import subprocess
import sys
from contextlib import closing, suppress

import pytest
from distributed import Client

import pondlife
from pondlife import PondlifeError, PondlifeWarning
from pondlife.cli import execute
from pondlife.discovery.runner import search as searching
from pondlife.discovery.runner.search import Search
from pondlife.kernels.gpu import find_gpu
from tests.discovery.runner.contents import contents
from tests.discovery.runner.loopback import Loopback, wait_until
from tests.discovery.searches import ticking

FUNNEL = {"birth": "5", "survival": "4-6", "cube": 40, "generations": 120}
SURVEY = {"rule": "B5/S4,5", "density": 0.2, "soups": 1500, "cube": 40, "generations": 120}
ENDLESS = SURVEY | {"soups": 10**9}
#: Dask's processes otherwise wake a hundred times a second to watch themselves.
UNWATCHED = {"DASK_DISTRIBUTED__WORKER__PROFILE__ENABLED": "False", "DASK_DISTRIBUTED__ADMIN__TICK__INTERVAL": "500ms"}


@pytest.fixture(scope="module")
def expected(tmp_path_factory):
    """What local threads find. Running them first also compiles the kernels for the workers."""
    folder = tmp_path_factory.mktemp("local")
    plans = {"funnel": FUNNEL, "survey": SURVEY}
    return {name: contents(pondlife.search(db=folder / name, **plan).path) for name, plan in plans.items()}


@pytest.fixture(scope="module")
def cluster(tmp_path_factory, expected):
    with closing(Loopback(tmp_path_factory.mktemp("cluster"), environment=UNWATCHED)) as loopback:
        yield loopback


@pytest.fixture(scope="module")
def client(cluster):
    with Client(cluster.address, set_as_default=False) as client:
        cluster.add_worker()
        cluster.add_worker()
        client.wait_for_workers(2, timeout=120)
        yield client


@pytest.fixture
def bare(tmp_path):
    """A scheduler with no workers."""
    with closing(Loopback(tmp_path, environment=UNWATCHED)) as loopback:
        yield loopback


@pytest.fixture
def small_tasks(monkeypatch):
    monkeypatch.setattr("pondlife.discovery.strategies.funnel.plan._Trials._task_size", lambda self: 8)
    monkeypatch.setattr(searching, "_COMMIT_SECONDS", 0.02)


def tasks_held(client):
    return client.run_on_scheduler(lambda dask_scheduler: len(dask_scheduler.tasks))


def command(address, db, plan):
    """`pondlife search`, with tasks small enough to be caught midway."""
    program = (
        "from pondlife.discovery.runner import search as searching; from pondlife.cli import main; "
        "from pondlife.discovery.strategies.funnel import plan; "
        "plan._Trials._task_size = lambda self: 8; searching._COMMIT_SECONDS = 0.02; main()"
    )
    options = [f"--{name}={value}" for name, value in {"scheduler": address, "db": db, **plan}.items()]
    return subprocess.Popen([sys.executable, "-c", program, "search", *options], stderr=subprocess.PIPE, text=True)


def trials_done(db):
    try:
        return sum(row[-1] for row in contents(db)["stages"]) if db.exists() else 0
    except sqlite3.OperationalError:  # the file is there before its tables
        return 0


def test_a_funnel_gives_the_same_catalogue(cluster, client, expected, small_tasks, tmp_path):
    assert expected["funnel"]["objects"]
    assert len(expected["funnel"]["stages"]) == 2
    assert contents(pondlife.search(scheduler=cluster.address, db=tmp_path / "db", **FUNNEL).path) == expected["funnel"]


def test_a_billion_trials_keep_few_tasks_in_flight_and_leave_none(client, small_tasks, tmp_path):
    search, held = Search(scheduler=client, db=tmp_path / "db", **ENDLESS), []

    def watch(progress):
        held.append(tasks_held(client))
        if progress.trials > 1000:
            search.stop()

    search.run(watch)
    assert 0 < max(held) <= 16
    assert client.status == "running"
    wait_until(lambda: tasks_held(client) == 0 and not client.futures)


def test_a_soup_search_counts_the_same_objects(client, tmp_path):
    options = {"automaton": "drift", "soups": 40}
    here = pondlife.search(db=tmp_path / "here", **options)
    there = pondlife.search(scheduler=client, db=tmp_path / "there", **options)
    assert here.gliders()
    assert [entry.to_dict() for entry in there] == [entry.to_dict() for entry in here]


def test_the_deep_plan_runs(client, tmp_path):
    job = Search("deep", rule="B5/S4,5", minutes=1e6, scheduler=client, db=tmp_path / "db", clock=ticking())
    assert job.run(lambda progress: progress.gliders and job.stop()).count()


def test_a_killed_coordinator_resumes(cluster, client, expected, tmp_path):
    db = tmp_path / "db"
    with command(cluster.address, db, SURVEY) as coordinator:
        try:
            wait_until(lambda: trials_done(db))
        finally:
            coordinator.kill()
    assert trials_done(db) < SURVEY["soups"]
    pondlife.search(scheduler=cluster.address, db=db, **SURVEY)
    assert contents(db) == expected["survey"]


@pytest.mark.skipif(sys.platform == "win32", reason="Ctrl-C cannot be sent to one process")
def test_ctrl_c_is_prompt(cluster, client, tmp_path):
    with command(cluster.address, tmp_path / "db", ENDLESS) as coordinator:
        try:
            wait_until(lambda: trials_done(tmp_path / "db"))
            coordinator.send_signal(signal.SIGINT)
            errors = coordinator.communicate(timeout=10)[1]
        finally:
            coordinator.kill()
    assert coordinator.returncode == 130
    assert "The same command resumes" in errors
    assert "Traceback" not in errors


def test_with_a_scheduler_it_is_the_workers_that_need_a_gpu(cluster, client, tmp_path):
    with suppress(PondlifeError):
        pytest.skip(f"this machine has a GPU: {find_gpu().name}")
    with pytest.raises(PondlifeError, match=r"worker at tcp://127.0.0.1:\d+ cannot do its part.*(cuda|GPU)"):
        pondlife.search(scheduler=client, device="cuda", db=tmp_path / "db", **SURVEY)


def test_workers_join_an_empty_cluster_and_one_is_killed_midway(bare, expected, small_tasks, tmp_path):
    workers, killed_at = [], []

    def meddle(progress):
        if not workers and warned:
            workers.extend(bare.add_worker() for _ in range(2))
        if not killed_at and progress.trials and sum(map(bool, bare_client.processing().values())) == 2:
            workers[0].kill()
            killed_at.append(progress.trials)

    with Client(bare.address, set_as_default=False) as bare_client, pytest.warns(PondlifeWarning) as warned:
        pondlife.search(scheduler=bare.address, db=tmp_path / "db", progress=meddle, **SURVEY)
    assert f"no workers, so the search is waiting. Start one: dask worker {bare.address}" in str(warned[0].message)
    assert killed_at[0] < SURVEY["soups"]
    assert contents(tmp_path / "db") == expected["survey"]


@pytest.mark.parametrize(
    ("package", "message"),
    [
        ("__version__ = '0.0.1'", f"has Pondlife 0.0.1, but this is {pondlife.__version__}"),
        ("raise ModuleNotFoundError(\"No module named 'pondlife'\")", "cannot import Pondlife"),
    ],
)
def test_a_wrong_worker_that_joins_later_is_refused(cluster, client, small_tasks, tmp_path, package, message):
    (tmp_path / "pondlife.py").write_text(package)
    strangers = []

    def join(progress):
        if progress.trials and not strangers:
            strangers.append(cluster.add_worker(PYTHONPATH=str(tmp_path)))

    try:
        with pytest.raises(PondlifeError, match=message):
            pondlife.search(scheduler=client, db=tmp_path / "db", progress=join, minutes=2, **ENDLESS)
    finally:
        for stranger in strangers:
            stranger.kill()
    assert trials_done(tmp_path / "db") > 0
    wait_until(lambda: len(client.nthreads()) == 2)


@pytest.mark.filterwarnings("ignore::pondlife.PondlifeWarning")
def test_a_scheduler_that_dies_is_reported(bare, tmp_path):
    with pytest.raises(PondlifeError, match="went away"):
        pondlife.search(scheduler=bare.address, db=tmp_path / "db", progress=lambda _: bare.scheduler.kill(), **SURVEY)


def test_an_unreachable_scheduler_is_reported(monkeypatch, tmp_path, capsys):
    monkeypatch.setattr("pondlife.discovery.runner.cluster._CONNECT_SECONDS", 0.2)
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        port = deaf.getsockname()[1]
        for address in (f"127.0.0.1:{port}", f"tls://127.0.0.1:{port}", f"pond://127.0.0.1:{port}", "127.0.0.1:port"):
            assert execute(["search", "--scheduler", address, "--db", str(tmp_path / "db")]) != 0
            assert "Cannot reach a Dask scheduler" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("options", "message"),
    [({"scheduler": " "}, "is an address"), ({"scheduler": 8786}, "is an address"), ({"workers": 2}, "either workers")],
)
def test_wrong_options_are_refused(client, tmp_path, options, message):
    with pytest.raises(PondlifeError, match=message):
        pondlife.search(**{"scheduler": client, "db": tmp_path / "db", **options})


def test_a_missing_extra_is_named(client, monkeypatch, tmp_path):
    monkeypatch.setitem(sys.modules, "distributed", None)
    monkeypatch.delitem(sys.modules, "pondlife.discovery.runner.cluster", raising=False)
    with pytest.raises(PondlifeError, match="the cluster extra"):
        pondlife.search(scheduler=client, db=tmp_path / "db")


def test_separate_searches_merge_without_double_counting(expected, small_tasks, tmp_path):
    part = Search(db=tmp_path / "part", **SURVEY)
    part.run(lambda progress: progress.trials and part.stop())
    assert 0 < trials_done(tmp_path / "part") < SURVEY["soups"]
    pondlife.search(db=tmp_path / "whole", **SURVEY)
    pondlife.search(db=tmp_path / "other", **FUNNEL)
    for source in ("part", "whole", "other", "part", "whole"):
        assert execute(["catalog", "--db", str(tmp_path / "all"), "--merge", str(tmp_path / source)]) == 0
    merged = contents(tmp_path / "all")
    for table in ("stages", "tallies", "trials", "sightings"):
        assert merged[table] == sorted(expected["survey"][table] + expected["funnel"][table])


def test_a_question_is_split_over_the_workers(client, monkeypatch):
    monkeypatch.setattr("pondlife.discovery.strategies.solving.tasks._MOST_CONFLICTS", 100)
    options = {"box": "4x4x4", "period": 2, "move": "0,0,1", "scheduler": client}
    reports = []
    assert pondlife.solve("B5/S4,5", progress=reports.append, **options).answer == "none"
    assert reports[-1].trials > 4
    assert pondlife.solve("B5,9/S4,5,10", lightest=True, **options).population == 7
