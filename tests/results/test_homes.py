"""A folder of homes. Fusing is stood in for, since what is tested is all around it."""

import errno
import shutil
from pathlib import Path

import pytest
from made_up import layout_of
from made_up_plans import painted_plan

import panoplan
from panoplan.api import homes
from panoplan.plan.plan import Plan, Unplaced
from panoplan.results import changes


@pytest.fixture(autouse=True)
def fused(run, monkeypatch):
    """The homes that were fused, in order."""
    plans, calls = {}, []
    for name in "abc":
        Path("homes", name).mkdir(parents=True)
        plans[name] = painted_plan(layout_of(), [(0, 0)], Path("homes", name).absolute())
    plans["c"] = Plan(plans["c"].rooms, (Unplaced(Path("homes/c/cut.jpg"), "damaged"),))

    def fuse(home, **_):
        calls.append(home.name)
        if home.name == "b":
            raise panoplan.PhotoError("no photos found")
        return plans[home.name]

    monkeypatch.setattr(homes, "fuse", fuse)
    return calls


def test_it_carries_on_past_a_bad_home_and_ends_with_those_that_need_a_person(run):
    status, table, messages = run("fuse", "homes", "--each", "-o", "homes/out")
    assert (status, sorted(path.parent.name for path in Path("homes/out").glob("*/plan.svg"))) == (1, ["a", "c"])
    assert [" ".join(row.split()) for row in table.splitlines()[-2:]] == ["b no photos found", "c 1 refused photo"]
    assert "1 of 3 homes ready" in messages


def test_a_home_is_fused_again_only_if_its_photos_or_the_settings_have_changed(fused):
    shutil.rmtree("homes/b")
    list(panoplan.fuse_all("homes", "out"))
    shutil.copy("homes/a/view0.png", "homes/c/view1.png")
    assert [outcome.skipped for outcome in panoplan.fuse_all("homes", "out", formats="csv")] == [True, False]
    assert Path("out/a/plan.csv").exists()
    list(panoplan.fuse_all("homes", "out", camera_height=1.4))
    assert "".join(fused) == "accac"


def test_a_home_whose_new_plan_was_never_written_is_not_finished(monkeypatch):
    def full(path, _):
        raise OSError(errno.ENOSPC, "No space left on device", str(path))

    list(panoplan.fuse_all("homes", "out"))
    with monkeypatch.context() as patch:
        patch.setattr(changes, "write_atomic", full)
        with pytest.raises(OSError, match="No space"):
            list(panoplan.fuse_all("homes", "out", title="Alder Road"))
    assert next(iter(panoplan.fuse_all("homes", "out", title="Alder Road"))).plan.title == "Alder Road"


def test_new_poses_in_a_folder_are_noticed_once_even_if_the_plan_stays_the_same():
    (poses := Path("homes/a/sparse")).mkdir()
    skipped = []
    for text in "first", "second", "second":
        (poses / "images.txt").write_text(text)
        skipped.append(next(iter(panoplan.fuse_all("homes", "out", poses="sparse"))).skipped)
    assert skipped == [False, False, True]


def test_it_says_where_an_edited_plan_was_kept(run):
    run("fuse", "homes", "--each", "-o", "out")
    Path("out/a/plan.svg").write_text("edited")
    assert "were kept" in run("fuse", "homes", "--each", "-o", "out", "--camera-height", "1.4")[2]


def test_homes_are_shared_by_rank(run, monkeypatch, fused):
    monkeypatch.setenv("WORLD_SIZE", "2")
    monkeypatch.setenv("RANK", "0")
    run("fuse", "homes", "--each")
    assert fused == ["a", "c"]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [("homes/a", "no subfolders"), ("homes --wall 0=3", "--scales"), ("homes --poses p.csv", "no home has")],
)
def test_wrong_usage_is_refused_before_any_home(run, fused, arguments, cause):
    status, _, messages = run("fuse", "--each", *arguments.split())
    assert (status, cause in messages, fused) == (2, True, [])
