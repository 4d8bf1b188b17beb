import pytest


@pytest.fixture(autouse=True)
def ample_time(monkeypatch):
    """No verdict in these tests may turn on the speed of the machine."""
    monkeypatch.setattr("mathlib.proof.judging.clock.MAX_SECONDS", 200.0)
