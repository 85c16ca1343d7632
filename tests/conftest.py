import os
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

# Seeded and quick. There is no deadline, since a first call compiles.
settings.register_profile(
    "pondlife", derandomize=True, deadline=None, max_examples=40, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("pondlife")


def require(available, reason):
    """Skip a test that lacks something, except in CI, which must have everything."""
    if not available:
        (pytest.fail if os.environ.get("CI") == "true" else pytest.skip)(reason)


@pytest.fixture(scope="session")
def shared():
    """The folder of conformance data, which is other people's work and so lies beside the checkout."""
    folder = Path(__file__).parents[2] / "shared"
    require(folder.is_dir(), "the conformance data in ../shared is absent")
    return folder


@pytest.fixture(autouse=True)
def private_data_folder(tmp_path, monkeypatch):
    """No test touches the user's own catalogue or saved worlds."""
    monkeypatch.setenv("PONDLIFE_DATA_DIR", str(tmp_path / "data"))
