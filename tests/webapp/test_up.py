import signal

import pytest

from tests.services import eventually, get


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGKILL])
def test_up_leaves_no_process_behind(installation, up, stop):
    assert get(f"{up.url}/nowhere")[0] == 404
    assert up.password
    up.wait_for("Started the scheduler")
    up.send_signal(stop)
    up.wait()
    eventually(lambda: not installation.processes())
