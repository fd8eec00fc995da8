"""`panoplan train` and `panoplan study`, for a few steps on a few rendered rooms."""

import json
import shutil
from pathlib import Path

import pytest
import torch
from painted import Reader, paint_rooms, use_reader
from PIL import Image

import panoplan
from panoplan.inference.model import load_model
from panoplan.networks.averaged import Averaged
from panoplan.networks.storage import load_network
from panoplan.photo.open import open_panorama
from panoplan.training import config, context
from panoplan.training.data.preparing import Preparer


@pytest.fixture(scope="module")
def rooms(tmp_path_factory):
    folder = tmp_path_factory.mktemp("rooms")
    panoplan.render_rooms(folder, rooms=3, seed=3, width=512)
    return folder


@pytest.fixture(scope="module")
def painted(tmp_path_factory):
    return paint_rooms(tmp_path_factory.mktemp("painted"), rooms=5)


def same_weights(model, part):
    ours, shipped = (getattr(load_network(path), part).state_dict() for path in (Path(model), None))
    return all(torch.allclose(ours[name], shipped[name], atol=1e-6) for name in shipped)


def test_photos_alone_give_a_model_that_measures_and_a_report(run, rooms):
    Path("photos").mkdir()
    for photo in sorted((rooms / "img").iterdir())[:3]:
        shutil.copy(photo, "photos")
    Image.new("RGB", (1024, 512)).save("photos/<b>black.jpg")
    status, summary, messages = run("train", "--unlabelled", "photos", "-o", "mine", "--steps", 2, "--batch", 1)
    assert (status, "no labels" in summary, "black.jpg: no room" in messages) == (1, True, True)
    report = json.loads(Path("mine/report.json").read_text())
    assert (report["photos"], report["steps"]) == ({"labelled": 0, "unlabelled": 2, "validation": 1}, 2)
    page = Path("mine/report.html").read_text()
    assert ("data:image/jpeg" in page, "<b>" in page) == (True, False)
    assert sorted(path.name for path in Path("mine").iterdir()) == [
        "model.onnx",
        "report.html",
        "report.json",
        "tensorboard",
    ]
    assert list(Path("mine/tensorboard").rglob("events.*"))
    assert (same_weights("mine", "encoder"), same_weights("mine", "head")) == (True, False)
    upside_down = open_panorama(panoplan.DEMO_PHOTO, 672).pixels[::-1].copy()
    tuned, shipped = (load_model(path).estimate(upside_down) for path in (Path("mine"), None))
    assert (*tuned.up, tuned.room) == pytest.approx((*shipped.up, shipped.room), abs=1e-4)
    unseen = panoplan.DEMO_PHOTO
    assert panoplan.measure(unseen, model="mine").area == pytest.approx(panoplan.measure(unseen).area, rel=0.03)


@pytest.mark.parametrize(("scale", "accepted"), [(0.8, True), (1.0, False)])
def test_a_model_is_handed_over_only_if_it_beats_its_start(run, painted, monkeypatch, scale, accepted):
    use_reader(monkeypatch, scale=scale, gain=30 if accepted else 3000)  # so large a gain only throws it off
    Path("mine").mkdir()
    Path("mine/model.onnx").write_text("an earlier model")
    arguments = "--recipe", "mixing", "--steps", 40 if accepted else 1, "--batch", 1
    status, summary, _ = run("train", "--labelled", painted, "-o", "mine", *arguments)
    assert (status, "starting model is kept" not in summary) == (0, accepted)
    assert float(Path("mine/model.onnx").read_text()) == pytest.approx(1, abs=0.03 * accepted)
    assert Path("mine/earlier-1.onnx").read_text() == "an earlier model"


@pytest.mark.parametrize(
    ("recipe", "gain", "pools"),
    [
        ("default", 1000, {"mean-teacher": 1}),
        ("mixing", 30, {"supervised": 0, "mean-teacher": 1}),
        ("paper", 60, {"supervised": 0, "consistency": 2, "mean-teacher": 4, "pi": 4}),
    ],
)
def test_every_method_of_a_study_mends_a_network_that_reads_rooms_short(
    painted, tmp_path, monkeypatch, recipe, gain, pools
):
    use_reader(monkeypatch, gain=gain)
    given = {"labels": [2], "methods": list(pools), "seeds": 1, "test": 1, "steps": 40, "batch": 1, "recipe": recipe}
    results = panoplan.study(painted, tmp_path, **given, model="reader")
    start, *rows = results.rows
    assert {row.method: row.pool for row in rows} == pools
    assert start.iou_3d["raw"] == [pytest.approx(0.8**2, abs=0.02)]
    assert min(row.iou_3d["raw"][0] for row in rows) > 0.9
    assert all(row.student != row.teacher and min(row.student + row.teacher) > 0.85 for row in rows)
    assert (tmp_path / "study.png").exists()

    stages = []
    again = panoplan.study(painted, tmp_path, **given, model="reader", progress=lambda doing, *_: stages.append(doing))
    assert (again.rows, stages) == (results.rows, ["Drawing"])


def test_the_study_commands_pass_on_their_lists(run, painted, monkeypatch):
    use_reader(monkeypatch)
    lists = "--labels", "1, 2", "--methods", "Supervised", "--decays", "0.5", "--weights", "0"
    arguments = "--recipe", "paper", "--test", 1, "--seeds", 1, "--steps", 1, "--batch", 1
    assert run("study", painted, "-o", "study", *lists, *arguments)[0] == 0
    methods = "supervised", "mean-teacher, weight 0", "mean-teacher, decay 0.5"
    rows = json.loads(Path("study/study.json").read_text())["rows"]
    assert [(row["labels"], row["method"]) for row in rows] == [(count, name) for count in (1, 2) for name in methods]
    status, _, messages = run("study-multiview", painted, "-o", "other", "--arms", "Default,best")
    assert (status, "no arm 'best'" in messages) == (2, True)


def test_the_papers_method_starts_from_the_teacher_of_a_users_model_and_saves_both(run, painted, monkeypatch):
    saved = []
    monkeypatch.setattr(config, "load_network", lambda _: Averaged(Reader(scale=2.0), Reader(scale=0.8)))
    monkeypatch.setattr(context, "save_network", lambda network, file, _: saved.append(network) or file.touch() or file)
    arguments = "--model", "start.onnx", "--recipe", "paper", "--steps", 10, "--batch", 1
    assert run("train", "--labelled", painted, "-o", "mine", *arguments)[0] == 0
    report = json.loads(Path("mine/report.json").read_text())
    assert report["photos"] == {"labelled": 4, "unlabelled": 5, "validation": 1}
    assert report["validation"]["before"]["iou_3d"] == pytest.approx(0.8**2, abs=0.03)
    assert saved[0].student.error > saved[0].teacher.error > Reader(scale=0.8).error


def test_a_recipe_that_needs_labels_says_so_when_no_labelled_photo_is_usable(run, painted, monkeypatch):
    def without_labelled(self, doing, examples, *more):
        return prepare(self, doing, () if doing == "Levelling labelled photos" else examples, *more)

    prepare = Preparer.prepare
    monkeypatch.setattr(Preparer, "prepare", without_labelled)
    use_reader(monkeypatch)
    status, _, messages = run("train", "--labelled", painted, "-o", "mine", "--labels", 2, "--recipe", "mixing")
    assert (status, "left to learn from" in messages) == (1, True)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [([], "give a folder"), (["--recipe", "panocontext"], "labelled photos"), (["--steps", 0], "steps must be")],
)
def test_wrong_usage_exits_with_2(run, arguments, cause):
    status, _, messages = run("train", "-o", "mine", *arguments)
    assert (status, cause in messages, Path("mine").exists()) == (2, True, False)
