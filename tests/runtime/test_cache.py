from dataclasses import replace
from datetime import datetime
from pathlib import Path

import numpy as np
import pytest
import shapely
from msgspec import msgpack

from panoplan.geometry.pose import Pose
from panoplan.plan.notice import Notice
from panoplan.runtime import cache
from panoplan.runtime.cache import FOLDER, cached, caching
from panoplan.runtime.packing import digest, pack, unpack
from panoplan.runtime.threads import map_on_cores

POSE = Pose(np.arange(3.0), np.eye(3, dtype=np.float16))


@cached
def raised(pose, by, *, calls):
    calls.append(by)
    return replace(pose, position=pose.position + by)


def test_what_is_packed_comes_back_with_the_same_digest():
    value = [POSE, {(1, 2): np.float32(3)}, Path("caf\udce9"), shapely.box(0, 0, 1, 2), datetime(2020, 1, 2), None, {4}]
    again = unpack(pack(value))
    assert (digest(again, []), again[1:]) == (digest(value, []), value[1:])
    assert unpack(pack(Notice("Look.", "look"))).code == "look"
    assert digest(replace(POSE, position=np.arange(3)), []) != digest(POSE, [])


@pytest.mark.parametrize("tree", [["record", "os", "system", {}], ["array", "|O", [1], bytes(8)]])
def test_only_records_and_numbers_are_unpacked(tree):
    with pytest.raises((TypeError, ValueError)):
        unpack(msgpack.encode(tree))


@pytest.mark.parametrize("on_disk", [True, False])
def test_equal_arguments_are_worked_on_once_in_any_thread_and_only_while_caching(tmp_path, on_disk):
    calls, twin = [], unpack(pack(POSE))
    with caching(tmp_path if on_disk else None):
        raised(POSE, 1, calls=calls)
        again, other = map_on_cores(lambda by: raised(twin, by, calls=calls), [1, 2])
    raised(POSE, 1, calls=calls)
    assert (calls, again.position.tolist(), other.position.tolist()) == ([1, 2, 1], [1, 2, 3], [2, 3, 4])
    assert again.photo_to_world is twin.photo_to_world


def test_a_damaged_entry_or_other_code_or_no_room_to_write_costs_only_time(tmp_path, monkeypatch):
    calls = []
    with caching(tmp_path):
        raised(POSE, 1, calls=calls)
        (entry,) = (tmp_path / FOLDER).iterdir()
        entry.write_bytes(entry.read_bytes()[:-3] + b"abc")
        assert raised(POSE, 1, calls=calls).position.tolist() == [1, 2, 3]
        monkeypatch.setattr(cache, "_version_of", lambda module: b"newer")
        raised(POSE, 1, calls=calls)
    with caching(entry):
        raised(POSE, 1, calls=calls)
    assert len(calls) == 4


def test_a_folder_past_its_limit_keeps_the_last_run_and_other_files(tmp_path, monkeypatch):
    monkeypatch.setattr(cache, "MAX_ON_DISK", 1)
    (tmp_path / FOLDER).mkdir()
    (tmp_path / FOLDER / "notes.txt").write_text("mine")
    calls = []
    for run in ([1, 2, 3], [3, 4], [3, 4]):
        with caching(tmp_path):
            [raised(POSE, by, calls=calls) for by in run]
    assert (calls, len(list((tmp_path / FOLDER).iterdir()))) == ([1, 2, 3, 4], 3)
