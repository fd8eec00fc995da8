import os
import threading
import warnings
from itertools import count, islice

import pytest

from panoplan.photo.pillow import pillow_settings
from panoplan.runtime import threads
from panoplan.runtime.threads import core_count, map_on_cores


@pytest.fixture
def three_cores(monkeypatch):
    monkeypatch.setattr(threads, "core_count", lambda: 3)


@pytest.mark.parametrize(
    ("quota", "ranks", "expected"),
    [("max 100000", 1, 8), ("250000 100000", 1, 3), ("max 100000", 4, 2), ("200000 100000", 16, 1)],
)
def test_the_cores_are_those_allowed_and_are_shared_between_ranks(monkeypatch, tmp_path, quota, ranks, expected):
    (tmp_path / "cpu.max").write_text(quota)
    monkeypatch.setattr(threads, "_QUOTA", tmp_path / "cpu.max")
    monkeypatch.setattr(os, "sched_getaffinity", lambda process: set(range(8)), raising=False)
    monkeypatch.setenv("LOCAL_WORLD_SIZE", str(ranks))
    assert core_count() == expected


def test_every_core_works_at_once_and_results_keep_their_order(three_cores):
    done = [threading.Event() for _ in range(3)]

    def last_first(index):
        assert index == 2 or done[index + 1].wait(60)
        done[index].set()
        return index

    assert list(map_on_cores(last_first, range(3))) == [0, 1, 2]


def test_only_a_few_items_are_begun_ahead_and_closing_stops_them(three_cores):
    begun, threads = [], set(threading.enumerate())
    results = map_on_cores(begun.append, count())
    assert len(list(islice(results, 100))) == 100
    results.close()
    assert len(begun) <= 106
    assert set(threading.enumerate()) <= threads


def test_an_error_comes_in_its_turn(three_cores):
    results = map_on_cores(lambda number: 6 // number, [3, 2, 0, 1])
    assert list(islice(results, 2)) == [2, 3]
    with pytest.raises(ZeroDivisionError):
        next(results)


def test_warning_filters_are_put_back_whichever_decoder_finishes_first():
    before, first, second = list(warnings.filters), pillow_settings(), pillow_settings()
    first.__enter__()
    second.__enter__()
    first.__exit__(None, None, None)
    assert warnings.filters != before
    second.__exit__(None, None, None)
    assert warnings.filters == before
