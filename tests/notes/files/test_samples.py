"""Twelve short notes with a key, which a model wrote without sight of the reader."""

import json
from pathlib import Path

import pytest

from mathlib.notes.files.checking import check_document
from mathlib.notes.files.documents import read_document

SAMPLES = Path(__file__).with_name("samples")
KEY = json.loads((SAMPLES / "key.json").read_text("utf-8"))


@pytest.fixture(autouse=True)
def ample_time(monkeypatch):
    monkeypatch.setattr("mathlib.notes.files.judging.MAX_SECONDS", 200.0)


@pytest.mark.slow
@pytest.mark.parametrize("name", KEY)
def test_true_steps_are_proved_and_only_the_slips_are_refuted(name):
    found = list(check_document(read_document(SAMPLES / name)))
    lines = {
        status: {each.line for each in found if each.status == status}
        for status in ("proved", "refuted", "defined")
    }
    assert lines["refuted"] == set(KEY[name]["false"])
    assert lines["proved"] >= set(KEY[name]["true"])
    assert lines["defined"] >= set(KEY[name]["defines"])
