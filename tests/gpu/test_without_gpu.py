"""All that can be shown with no GPU: the refusals, the simulator's agreement with the CPU, and compiling."""

import re
import subprocess
import sys
from importlib.metadata import files
from importlib.util import find_spec
from pathlib import Path
from types import SimpleNamespace

import pytest

import pondlife
from pondlife import PondlifeError
from pondlife.kernels import gpu
from tests.conftest import require

ROOT = Path(__file__).parents[2]


def run(*command):
    done = subprocess.run(command, cwd=ROOT, capture_output=True, text=True, timeout=600)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout + done.stderr


@pytest.fixture
def extra():
    require(find_spec("numba_cuda"), "the cuda extra is not installed")


def test_the_kernels_agree_with_the_cpu_in_the_simulator(extra):
    output = run(sys.executable, "-m", "pytest", "-q", "-p", "tests.gpu.simulator", "tests/gpu/test_on_device.py")
    assert int(re.search(r"(\d+) passed", output)[1]) > 20


def test_full_size_trials_agree_under_numbas_integer_types():
    assert len(run(sys.executable, "-m", "tests.gpu.serial").split()) >= 5  # verdicts


def test_the_kernels_compile_for_an_h100(extra, tmp_path):
    run(sys.executable, "-m", "tests.gpu.ptx", tmp_path)
    ptxas = next(file.locate() for file in files("nvidia-cuda-nvcc-cu12") if file.stem == "ptxas")
    for kernel in ("take_steps", "count_alive", "run_trials", "fill_with_zeros"):
        ptx = tmp_path / f"{kernel}.ptx"
        assert not re.search(r"\.f(32|64)\s+%", ptx.read_text()), "an integer has become a float"
        report = run(ptxas, "--compile-only", "--verbose", "-arch=sm_90", ptx, "-o", tmp_path / "cubin")
        # Blocks that wait for each other must all be resident, in a multiprocessor's 65,536 registers.
        assert int(re.search(r"Used (\d+) registers", report)[1]) * gpu.LAUNCH_BOUNDS[0] * gpu.LAUNCH_BOUNDS[1] <= 65536


@pytest.fixture
def undiscovered():
    gpu.load_cuda.cache_clear()
    gpu.find_gpu.cache_clear()


def assert_refused(message, tmp_path):
    with pytest.raises(PondlifeError, match=message):
        pondlife.create("life3d", size=8, topology="torus", device="cuda")
    world = pondlife.create("life", size=8, topology="torus", density=0.5).step(2)
    with pytest.raises(PondlifeError, match=message):
        world.update(device="cuda", rule="B2/S")
    assert (world.device, world.generation, world.parameters) == ("cpu", 2, {"rule": "B3/S23"})
    with pytest.raises(PondlifeError, match=message):
        pondlife.search(device="cuda", db=tmp_path / "catalogue")


def test_a_missing_extra_is_named(undiscovered, monkeypatch, tmp_path):
    monkeypatch.setattr(gpu, "find_spec", lambda name: None)
    assert_refused("the cuda extra", tmp_path)


@pytest.mark.parametrize(
    ("error", "message"),
    [
        ("\n\nCUDA driver library cannot be found.\n", "needs an NVIDIA driver.*library cannot be found"),
        ("Call to cuInit results in CUDA_ERROR_NO_DEVICE (100)", "finds no GPU"),
        (None, "NVVM"),
    ],
)
def test_a_missing_driver_device_or_compiler_is_named(undiscovered, monkeypatch, tmp_path, error, message):
    monkeypatch.setattr(gpu, "load_cuda", lambda: SimpleNamespace(is_available=lambda: False, cuda_error=lambda: error))
    assert_refused(message, tmp_path)


@pytest.mark.parametrize(
    ("attempt", "message"),
    [
        (lambda: pondlife.create("amoeba", device="cuda"), "amoeba does not run on the cuda device"),
        (lambda: pondlife.load("pocket").update(device="cuda"), "pocket does not run on the cuda device"),
        (lambda: pondlife.create("life", topology="torus,unbounded", device="cuda"), "unbounded"),
        (lambda: pondlife.search("deep", device="cuda"), "deep plan does not run on the cuda device"),
        (lambda: pondlife.create("life", device="gpu"), "Unknown device 'gpu'.*cpu, cuda"),
        (lambda: pondlife.search(device="metal"), "Unknown device"),
    ],
)
def test_what_the_gpu_cannot_run_is_refused_by_name(attempt, message):
    with pytest.raises(PondlifeError, match=message):
        attempt()


def test_every_automaton_takes_the_cpu_device():
    assert pondlife.create("amoeba", device="cpu").digest() == pondlife.create("amoeba").digest()
