"""A real Dask scheduler and its workers, as processes that listen on loopback only."""

import json
import os
import subprocess
import sys
import time

_DASK = (sys.executable, "-m", "dask")
_PRIVATE = ("--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0")


def wait_until(condition, seconds=120):
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, "timed out"
        time.sleep(0.02)
    return value


class Loopback:
    """Close it to kill them all. `environment` is added to that of each."""

    def __init__(self, folder, *options, environment=None):
        self._folder, self._environment, self._processes = folder, environment or {}, []
        file = folder / "scheduler.json"
        self.scheduler = self._start("scheduler", "--port", "0", "--scheduler-file", file, *options)
        try:
            self.address = json.loads(wait_until(lambda: file.exists() and file.read_text()))["address"]
        except BaseException:
            self.close()
            raise

    def _start(self, *arguments, **environment):
        with (self._folder / f"{arguments[0]}-{len(self._processes)}.log").open("w") as log:
            environment = {**os.environ, **self._environment, **environment}
            command = [*_DASK, *arguments, *_PRIVATE]
            self._processes.append(subprocess.Popen(command, env=environment, stdout=log, stderr=log))
        return self._processes[-1]

    def add_worker(self, threads=1, **environment):
        options = "--nthreads", str(threads), "--no-nanny", "--local-directory", self._folder
        return self._start("worker", self.address, *options, **environment)

    def close(self):
        for process in self._processes:
            process.kill()
            process.wait()
