"""A full disk, a folder that takes no files, a kill, and a person's files among the results."""

import errno
import os
from pathlib import Path

import pytest
from multiview.test_pseudolabel import write_mvl

import panoplan
from panoplan.results import batch
from panoplan.runtime.atomic import write_atomic


def failing(code):
    def fail(*_):
        raise OSError(code, os.strerror(code))

    return fail


@pytest.mark.parametrize(
    "command",
    [
        "measure data",
        "render",
        "pseudolabel data --estimates estimates",
        "train --unlabelled data",
        "self-train data",
        "study data",
        "study-multiview",
        "pretrain",
    ],
)
def test_an_output_that_takes_no_files_is_found_before_the_work(run, monkeypatch, command):
    write_mvl(Path("data"))
    monkeypatch.setattr(os, "fsync", failing(errno.EROFS))
    status, _, messages = run(*command.split(), "-o", "out")
    assert (status, messages) == (1, f"error: out: results cannot be written there: {os.strerror(errno.EROFS)}\n")
    assert sorted(path.name for path in Path().iterdir()) == ["data", "estimates"]


def test_a_full_disk_ends_a_batch(tmp_path, monkeypatch):
    monkeypatch.setattr(batch.Batch, "_prepare", lambda *_: failing(errno.ENOSPC))
    with pytest.raises(OSError, match=os.strerror(errno.ENOSPC)):
        list(panoplan.measure_all(panoplan.DEMO_PHOTO, tmp_path))


def test_what_a_kill_left_is_cleared_but_not_what_another_process_is_writing(tmp_path):
    old, theirs, new = (tmp_path / f".{name}.partial" for name in ("a" * 16, "notes", "b" * 16))
    for path in (old, theirs, new):
        path.touch()
        os.utime(path, None if path is new else (0, 0))
    written = write_atomic(tmp_path / "a.json", "{}")
    assert set(tmp_path.iterdir()) == {theirs, new, written}


@pytest.mark.parametrize(
    ("command", "name"),
    [
        ("pseudolabel data --estimates estimates", "pseudolabels.json"),
        ("self-train data", "report.html"),
        ("train --unlabelled data", "report.json"),
        ("study data", "study.png"),
    ],
)
def test_a_persons_file_is_not_replaced_by_a_report(run, command, name):
    write_mvl(Path("data"))
    theirs = write_atomic(Path("out", name), "mine")
    status, _, messages = run(*command.split(), "-o", "out")
    assert (status, "would be lost" in messages, theirs.read_text()) == (2, True, "mine")


def test_a_picture_replaces_only_that_of_its_own_room(tmp_path):
    write_mvl(tmp_path / "data")
    (tmp_path / "data/scene_list__testing_set.json").write_text(
        '{"aux": ["Demo_0_room0_0"], "?aux": ["Demo_0_room0_1"]}'
    )
    theirs = write_atomic(tmp_path / "out/pictures/_aux.png", "mine")
    for _ in range(2):
        result = panoplan.pseudolabel(
            tmp_path / "data", tmp_path / "out", estimates=tmp_path / "estimates", pictures=True
        )
        assert ([path.name for path in result.pictures], theirs.read_text()) == (["_aux-2.png", "_aux-3.png"], "mine")
