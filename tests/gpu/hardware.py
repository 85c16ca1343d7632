"""`python -m tests.gpu.hardware` runs the GPU tests on a real card, then the benchmark with any options given."""

import subprocess
import sys

from pondlife import PondlifeError
from pondlife.kernels.gpu import find_gpu

if __name__ == "__main__":
    try:
        print(f"Testing on {find_gpu().name}", flush=True)
    except PondlifeError as error:
        sys.exit(str(error))
    sys.exit(
        subprocess.call([sys.executable, "-m", "pytest", "tests/gpu"])
        or subprocess.call([sys.executable, "-m", "benchmarks", "gpu", *sys.argv[1:]])
    )
