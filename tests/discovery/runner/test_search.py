import shutil
import signal
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import nullcontext
from itertools import count

import pytest

import pondlife
from pondlife.cli import execute
from pondlife.discovery.runner.search import Search
from pondlife.kernels.compiling import announce
from tests.discovery.runner.loopback import wait_until
from tests.discovery.searches import HUNT, SMALL, SURVEY, contents, ticking


def command(db, **options):
    flags = [text for name, value in options.items() for text in (f"--{name.replace('_', '-')}", str(value))]
    return [sys.executable, "-m", "pondlife", "search", "--db", str(db), *flags]


def test_results_depend_on_the_seed_alone(funnel, tmp_path):
    runs, finished = 0, False
    while not finished:
        job = Search(db=tmp_path / "b.db", workers=3, clock=ticking(), **SMALL)
        reports = count(-2 * runs)  # ever longer runs
        job.run(lambda progress, job=job, reports=reports: next(reports) > 0 and job.stop())
        runs, finished = runs + 1, job.finished
    assert runs > 1
    assert contents(job.catalogue) == contents(funnel)
    assert contents(pondlife.search(db=tmp_path / "b.db", **SMALL)) == contents(funnel)
    assert contents(pondlife.search(db=tmp_path / "c.db", seed=1, **SMALL)) != contents(funnel)


def test_two_searches_on_one_catalogue_count_no_trial_twice(funnel, tmp_path):
    with ThreadPoolExecutor(2) as pool:
        catalogues = list(
            pool.map(lambda _: pondlife.search(db=tmp_path / "a.db", workers=1, clock=ticking(), **SMALL), range(2))
        )
    assert contents(catalogues[0]) == contents(funnel)


@pytest.mark.skipif(sys.platform == "win32", reason="sends POSIX signals")
@pytest.mark.parametrize("name", ["SIGINT", "SIGKILL"])
def test_a_signal_loses_nothing_committed(name, tmp_path):
    options = {"rule": "B5/S4,5", "density": 0.18, "soups": 10**9, "cube": 60}
    catalogue = pondlife.Catalogue(tmp_path / "a.db")
    with subprocess.Popen(
        command(catalogue.path, **options), stdout=subprocess.PIPE, stderr=subprocess.PIPE
    ) as process:
        wait_until(lambda: process.poll() is not None or catalogue.report().stages[0].trials)
        seen = catalogue.report().stages[0].trials
        process.send_signal(getattr(signal, name))
        _, errors = process.communicate(timeout=60)
    assert (b"same command resumes" in errors) == (name == "SIGINT")
    stopped = catalogue.report().stages[0].trials
    assert stopped >= seen > 0
    job = Search(db=catalogue, clock=ticking(), **options)
    assert job.stored_progress().trials == stopped
    job.run(lambda progress: progress.trials > stopped and job.stop())
    assert catalogue.report().stages[0].trials == job.progress.trials > stopped


@pytest.mark.skipif(sys.platform == "win32", reason="limits the size of files")
def test_a_full_disk_stops_it_cleanly_and_it_resumes(funnel, tmp_path):
    import resource

    path = pondlife.search(db=tmp_path / "a.db", minutes=1e-6, clock=ticking(), **SMALL).path
    size = path.stat().st_size
    limited = {"preexec_fn": lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (size, size))}
    failed = subprocess.run(command(path, **SMALL), capture_output=True, text=True, **limited)
    assert failed.returncode == 1
    assert "Cannot write the catalogue" in failed.stderr
    assert "Traceback" not in failed.stderr
    assert contents(pondlife.search(db=path, **SMALL)) == contents(funnel)


def test_stopping_does_not_wait_for_an_endless_trial(tmp_path):
    endless = {"interval": 10_000, "generations": 1_000_000, "max_population": 10**8, "max_changes": 10**8}
    job = Search(
        rule="B5,6/S4,5",
        density=0.2,
        soups=1,
        cube=2048,
        soup_size=20,
        db=tmp_path / "a.db",
        clock=ticking(),
        **endless,
    )
    before = set(threading.enumerate())
    started = []
    job.run(lambda progress: (started.extend(set(threading.enumerate()) - before), job.stop()))
    assert started
    for thread in started:
        thread.join(120)
        assert not thread.is_alive()


class Stopwatch:
    """A clock that moves only when it is told to."""

    def __init__(self):
        self.now = 0.0

    def __call__(self):
        return self.now

    def work(self, seconds, db, **options):
        """Search, a second to each report of new trials, and stop after `seconds`. Gives the search and its time."""
        job, start = Search(db=db, clock=self, workers=1, **options), self.now
        done = [stored.trials if (stored := job.stored_progress()) else 0]

        def report(progress):
            self.now += progress.trials > done[-1]  # a slow task gives reports with nothing in them
            done.append(progress.trials)
            if self.now - start >= seconds:
                job.stop()

        job.run(report)
        return job, self.now - start


@pytest.mark.parametrize("options", [HUNT, SURVEY | {"soups": 10**9}])
def test_a_stopped_search_has_only_the_time_that_was_left(options, tmp_path, monkeypatch):
    monkeypatch.setattr("pondlife.discovery.runner.search._COMMIT_SECONDS", 0)
    # Compiling holds the clock, and whether anything compiles here depends on the tests before.
    monkeypatch.setattr("pondlife.discovery.runner.search.on_compile", nullcontext)
    watch, db, options = Stopwatch(), tmp_path / "a.db", options | {"minutes": 0.25}
    job, _ = watch.work(9, db, **options)
    left, trials = job.stored_progress().seconds_left, job.progress.trials
    assert (job.finished, left in (6, 7)) == (False, True)
    watch.now += 1000  # a pause costs nothing
    assert Search(db=db, **options | {"minutes": 1}).stored_progress().seconds_left is None

    job, seconds = watch.work(99, db, **options)
    assert left <= seconds <= left + 1  # the last report comes after the end
    assert (job.finished, job.stored_progress().seconds_left) == (job.progress.total is None, None)
    assert 15 <= watch.work(99, db, **options)[1] <= 16
    assert job.catalogue.report().stages[0].trials >= trials
    assert len(job.catalogue.plans()) == 1


def test_more_minutes_add_to_a_hunt(hunt, tmp_path):
    before = hunt.report().stages[0].trials
    job = Search(db=shutil.copy(hunt.path, tmp_path), minutes=1e5, clock=ticking(), **HUNT)
    catalogue = job.run(lambda progress: progress.trials > before and job.stop())
    assert catalogue.report().stages[0].trials == job.progress.trials > before
    assert len(catalogue.plans()) == 1


def test_time_spent_compiling_is_not_counted(hunt, tmp_path, monkeypatch):
    monkeypatch.setattr("pondlife.discovery.runner.search._COMMIT_SECONDS", 0)
    watch = Stopwatch()
    job = Search(db=tmp_path / "a.db", minutes=1, clock=watch, **HUNT)

    def compile_slowly(progress):
        announce()
        watch.now += 1000
        if watch.now > 5000:
            job.stop()

    job.run(compile_slowly)
    assert (job.finished, job.progress.fraction) == (False, 0)


def test_the_command_says_how_long_a_stopped_search_goes_on_for(tmp_path, capsys):
    options = SURVEY | {"minutes": 1000, "db": tmp_path / "a.db"}
    job = Search(clock=ticking(), **options)
    job.run(lambda progress: progress.trials and job.stop())
    left = job.stored_progress().seconds_left
    assert execute(["search", *(f"--{name}={value}" for name, value in options.items())]) == 0
    assert f"stopped with {left:,.0f} seconds left" in capsys.readouterr().err
    assert job.stored_progress().seconds_left is None
