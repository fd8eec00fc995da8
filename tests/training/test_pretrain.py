import numpy as np
import pytest
import torch
from made_up import layout_of
from safetensors.torch import save_file
from torch.utils.data import default_collate

from panoplan import ModelError, UsageError
from panoplan.formats.model import DEFAULT_MODEL
from panoplan.formats.recogniser import Shell, Thing
from panoplan.geometry.lines import turned_lines
from panoplan.geometry.rotation import about
from panoplan.geometry.sphere import angles_of, column_longitudes, direction_of, row_latitudes
from panoplan.inference.model import load_model
from panoplan.inference.tta import VIEWS
from panoplan.networks.storage import load_network, load_recogniser
from panoplan.training.cached import digest_of
from panoplan.training.distributed import Distributed
from panoplan.training.loop import LoopConfig, train_loop
from panoplan.training.pool import RenderPool, shown
from panoplan.training.pretrain import Pretraining, pretrain
from panoplan.training.rendered import learn_rendered
from panoplan.training.samples import Key, layout_sample, recogniser_sample
from panoplan.training.schedule import Schedule

FIRST = Key(0, 0, "level")


class Stop(Exception):
    pass


def test_samples_differ_by_name_and_repeat_from_it():
    first, again, other = (layout_sample(Key(seed, 0, "level"))["photo"] for seed in (0, 0, 1))
    assert np.array_equal(first, again)
    assert not np.array_equal(first, other)


def test_the_lines_of_a_photo_that_is_askew_lie_on_its_walls():
    layout, photo_to_level = layout_of(), about((1, 2, 0), 0.03)
    level = layout.boundary(384)
    seen = turned_lines(level.latitudes, photo_to_level.T, len(level.corner))
    longitude, latitude = angles_of(direction_of(level.longitudes, seen[1]) @ photo_to_level.T)
    assert latitude == pytest.approx(np.arctan2(-1.6, layout.cast(longitude)[0]), abs=0.003)
    assert np.abs(seen[1] - level.floor_latitude).max() > 0.02


def test_the_pool_renders_once_for_four_showings_and_keeps_few_files(tmp_path, monkeypatch):
    def draw(key):
        drawn.append(key)
        return {name: np.full((2, 8), key.number) for name in columns} | {"up": np.float32([0, 0, 1])}

    monkeypatch.setattr("panoplan.training.pool.LAG", 8)
    drawn, columns = [], ("photo", "latitudes", "to_corner", "surfaces")
    pool = RenderPool(draw, [Key(0, number, "level") for number in range(999)], tmp_path)
    numbers = [int(pool(number)["photo"][0, 0]) for number in range(320)]
    assert (numbers.count(40), drawn.count(Key(0, 40, "level")), len(list(tmp_path.iterdir()))) == (4, 1, 24)
    assert [int(pool(number)["photo"][0, 0]) for number in range(200, 240)] == numbers[200:240]


@pytest.mark.parametrize("symmetry", VIEWS[1:4])
def test_a_render_that_is_shown_another_way_keeps_its_targets(symmetry):
    sample, network = shown(layout_sample(FIRST), symmetry), load_network()
    assert np.abs(network.predict(sample["photo"][None]).latitudes[0].numpy() - sample["latitudes"]).mean() < 0.03
    rise = direction_of(column_longitudes(16), row_latitudes(8)[:, None]) @ (up := np.float32([0.6, 0.48, 0.64]))
    turned = shown(sample | {"photo": rise, "up": up}, symmetry)
    assert turned["photo"] == pytest.approx(
        direction_of(column_longitudes(16), row_latitudes(8)[:, None]) @ turned["up"], abs=1e-6
    )


def test_the_shipped_model_can_be_fine_tuned_throughout(tmp_path):
    network, batch, losses = load_network(), default_collate([layout_sample(FIRST)]), []
    before = network.encoder.blocks[0].attn.qkv.weight.detach().clone()
    schedule = Schedule(steps=2, batch=1, head_lr=2e-5, backbone_lr=2e-6, warmup_steps=1)
    config = LoopConfig(
        learn_rendered, lambda _: [batch] * 2, schedule, tmp_path / "c.pt", on_step=lambda _, of: losses.append(of)
    )
    pair, _ = train_loop(network, config, Distributed(torch.device("cpu")))
    assert sum(losses[1].values()) < sum(losses[0].values())
    assert not torch.equal(pair.teacher.encoder.blocks[0].attn.qkv.weight, before)


def test_pretraining_resumes_and_writes_a_model_that_runs(tmp_path):
    save_file({name: value.contiguous() for name, value in load_network().encoder.state_dict().items()}, tmp_path / "e")
    recipe, stages = Pretraining(Schedule(steps=2, batch=2, head_lr=1e-3), renders=2), []

    def stop_at_training(stage, done, total):
        if stage == "Training":
            raise Stop

    with pytest.raises(Stop):
        pretrain(tmp_path / "mine", recipe, encoder=tmp_path / "e", progress=stop_at_training)
    pretrain(tmp_path / "mine", recipe, encoder=tmp_path / "e", progress=lambda stage, *_: stages.append(stage))
    assert stages == ["Training", "Training"]
    assert (load_model(tmp_path / "mine").estimate(layout_sample(FIRST)["photo"]).boundary.floor_latitude < 0).all()


def test_a_recognisers_targets_agree_with_the_picture_when_mirrored_too():
    plain, mirrored = (recogniser_sample(FIRST._replace(variant=variant)) for variant in ("plain", "mirrored"))
    for sample in plain, mirrored:
        ceiling = (sample["things"] == Thing.CEILING) & ~sample["beyond"]
        assert np.isin(sample["shell"][ceiling], (Shell.CEILING, Shell.SLOPE)).mean() > 0.95
    assert np.array_equal(plain["uphill"] * [1, -1], mirrored["uphill"][:, ::-1])
    assert np.corrcoef(plain["photo"].mean((0, 2)), mirrored["photo"].mean((0, 2))[::-1])[0, 1] > 0.9


def test_a_pretrained_recogniser_is_used_with_the_model_beside_it(tmp_path):
    encoder = load_recogniser().encoder.state_dict()
    save_file({name: value.contiguous() for name, value in encoder.items()}, tmp_path / "e")
    recipe = Pretraining(Schedule(steps=2, batch=2, head_lr=1e-3), renders=1, recogniser=True)
    written = pretrain(tmp_path, recipe, encoder=tmp_path / "e")
    with pytest.raises(ModelError, match="finds no walls"):
        load_model(written)
    (tmp_path / "model.onnx").symlink_to(DEFAULT_MODEL)
    mine, shipped = load_model(tmp_path), load_model()
    photo = layout_sample(FIRST)["photo"]
    assert mine.sha256 != shipped.sha256
    assert mine.estimate(photo).recognition.things.max() < 0.9 < shipped.estimate(photo).recognition.things.max()


def test_pretraining_carries_on_from_a_model_and_never_writes_over_it(tmp_path, monkeypatch):
    def stop(network, *_):
        raise Stop(network)

    monkeypatch.setattr("panoplan.training.pretrain.train_loop", stop)
    recipe = Pretraining(Schedule(steps=1, batch=1, head_lr=1e-4, backbone_lr=1e-6), renders=1)
    with pytest.raises(Stop) as stopped:
        pretrain(tmp_path, recipe, model=DEFAULT_MODEL)
    assert digest_of(stopped.value.args[0]) == digest_of(load_network())
    with pytest.raises(UsageError, match="would replace"):
        pretrain(DEFAULT_MODEL.parent, recipe, model=DEFAULT_MODEL)
    with pytest.raises(UsageError, match="not both"):
        pretrain(tmp_path, recipe, model=DEFAULT_MODEL, encoder=DEFAULT_MODEL)
