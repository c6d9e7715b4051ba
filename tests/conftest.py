import os
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def real_data():
    """The folder of real evaluation data, which is other people's work and not part of the project."""
    if not (folder := os.environ.get("MENLEI_TEST_DATA")):
        pytest.skip("set MENLEI_TEST_DATA to the unpacked evaluation data")
    return Path(folder)


@pytest.fixture
def menlei(tmp_path):
    """Run the real command in a process of its own, with its own data folder."""

    def run(*arguments, check=True, env=None):
        result = subprocess.run(
            [sys.executable, "-m", "webapp", *map(str, arguments)],
            env={**os.environ, "MENLEI_HOME": str(tmp_path / "home"), **(env or {})},
            capture_output=True,
            encoding="utf-8",
            timeout=300,
        )
        assert not check or result.returncode == 0, result.stderr
        return result

    return run
