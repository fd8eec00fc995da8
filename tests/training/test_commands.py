"""`panoplan train` and `panoplan study`, for a few steps on a few rendered rooms."""

import json
import shutil
from dataclasses import replace
from pathlib import Path

import pytest
import torch
from PIL import Image

import panoplan
from panoplan.inference.model import load_model
from panoplan.networks.catalogue import new_network
from panoplan.networks.storage import load_network, save_network
from panoplan.photo.open import open_panorama
from panoplan.training import config
from panoplan.training.data.preparing import Preparer


@pytest.fixture(scope="module")
def rooms(tmp_path_factory):
    folder = tmp_path_factory.mktemp("rooms")
    panoplan.render_rooms(folder, rooms=5, seed=3, width=512)
    return folder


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
    unseen = max((rooms / "img").iterdir())
    assert panoplan.measure(unseen, model="mine").area == pytest.approx(panoplan.measure(unseen).area, rel=0.03)


def test_a_model_that_fails_to_beat_its_start_is_not_handed_over(run, rooms, monkeypatch):
    def ruinous(name, job):
        recipe = usual(name, job)
        return replace(recipe, schedule=replace(recipe.schedule, head_lr=0.05))

    usual = config.recipe_for
    monkeypatch.setattr(config, "recipe_for", ruinous)
    Path("mine").mkdir()
    Path("mine/model.onnx").write_text("an earlier model")
    status, summary, _ = run("train", "--labelled", rooms, "-o", "mine", "--steps", 2, "--batch", 1)
    assert (status, "starting model is kept" in summary) == (0, True)
    assert same_weights("mine", "head")
    assert Path("mine/earlier-1.onnx").read_text() == "an earlier model"


@pytest.mark.parametrize("name", ["horizonnet-resnet18", "lgt-net"])
@pytest.mark.parametrize("recipe", ["default", "mixing", "paper"])
def test_a_study_trains_any_network_under_every_objective(rooms, tmp_path, monkeypatch, name, recipe):
    def start(self):
        torch.manual_seed(0)
        return new_network(name, 256, pretrained=False).eval()

    monkeypatch.setattr(config.TrainConfig, "start", start)
    methods = ["supervised", "consistency", "mean-teacher", "pi"] if name != "lgt-net" else ["mean-teacher"]
    methods, steps = (["mean-teacher"], 2) if recipe == "mixing" else (methods, 1)  # whose first step is on labels
    given = {"labels": [2], "methods": methods, "seeds": 1, "test": 1, "steps": steps, "batch": 2, "recipe": recipe}
    results = panoplan.study(rooms, tmp_path, **given)
    pools = {"supervised": 0, "consistency": 2, "mean-teacher": 1, "pi": 1}
    pools |= {"mean-teacher": 4, "pi": 4} if recipe == "paper" else {}
    assert {row.method: row.pool for row in results.rows if row.steps} == {method: pools[method] for method in methods}
    assert all(0 < row.iou_3d["raw"][0] < 1 for row in results.rows)
    assert (tmp_path / "study.png").exists()

    stages = []
    assert (
        panoplan.study(rooms, tmp_path, **given, progress=lambda doing, *_: stages.append(doing)).rows == results.rows
    )
    assert stages == ["Drawing"]


def test_the_papers_method_starts_from_a_users_model_and_saves_student_and_teacher(run, rooms):
    torch.manual_seed(0)
    save_network(new_network("horizonnet-resnet18", 256, pretrained=False), Path("start.onnx"), "{}")
    arguments = "--model", "start.onnx", "--recipe", "paper", "--steps", 6, "--batch", 2
    assert run("train", "--labelled", rooms, "-o", "mine", *arguments)[0] == 0
    report = json.loads(Path("mine/report.json").read_text())
    assert report["photos"] == {"labelled": 4, "unlabelled": 5, "validation": 1}
    assert hasattr(load_network(Path("mine")), "teacher") == report["accepted"]


def test_a_recipe_that_needs_labels_says_so_when_no_labelled_photo_is_usable(run, rooms, monkeypatch):
    def without_labelled(self, doing, examples, *more):
        return prepare(self, doing, () if doing == "Levelling labelled photos" else examples, *more)

    prepare = Preparer.prepare
    monkeypatch.setattr(Preparer, "prepare", without_labelled)
    arguments = "--labels", 2, "--recipe", "mixing", "--network", "default"
    status, _, messages = run("train", "--labelled", rooms, "-o", "mine", *arguments)
    assert (status, "left to learn from" in messages) == (1, True)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [([], "give a folder"), (["--recipe", "panocontext"], "labelled photos"), (["--steps", 0], "steps must be")],
)
def test_wrong_usage_exits_with_2(run, arguments, cause):
    status, _, messages = run("train", "-o", "mine", *arguments)
    assert (status, cause in messages, Path("mine").exists()) == (2, True, False)
