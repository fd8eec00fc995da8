import numpy as np
import pytest
import torch
from safetensors.torch import save_file
from torch.utils.data import default_collate

from panoplan.inference.model import load_model
from panoplan.networks.storage import load_network
from panoplan.training.loop import Course, train
from panoplan.training.pretrain import Pretraining, pretrain
from panoplan.training.rendered import learn_rendered
from panoplan.training.samples import draw_sample
from panoplan.training.schedule import Schedule
from panoplan.training.team import Team


class Stop(Exception):
    pass


def test_samples_differ_by_name_and_repeat_from_it():
    first, again, other = (draw_sample(name)["photo"] for name in ("a", "a", "b"))
    assert np.array_equal(first, again)
    assert not np.array_equal(first, other)


def test_the_shipped_model_can_be_fine_tuned_throughout(tmp_path):
    network, batch, losses = load_network(), default_collate([draw_sample("a")]), []
    before = network.encoder.blocks[0].attn.qkv.weight.detach().clone()
    schedule = Schedule(steps=2, batch=1, head_rate=2e-5, backbone_rate=2e-6, warm_up=1)
    course = Course(
        learn_rendered, lambda _: [batch] * 2, schedule, tmp_path / "c.pt", watch=lambda _, of: losses.append(of)
    )
    pair, _ = train(network, course, Team(torch.device("cpu")))
    assert sum(losses[1].values()) < sum(losses[0].values())
    assert not torch.equal(pair.teacher.encoder.blocks[0].attn.qkv.weight, before)


def test_pretraining_resumes_and_writes_a_model_that_runs(tmp_path):
    save_file({name: value.contiguous() for name, value in load_network().encoder.state_dict().items()}, tmp_path / "e")
    recipe, stages = Pretraining(Schedule(steps=2, batch=2, head_rate=1e-3), samples=2), []

    def stop_at_training(stage, done, total):
        if stage == "Training":
            raise Stop

    with pytest.raises(Stop):
        pretrain(tmp_path / "mine", recipe, encoder=tmp_path / "e", progress=stop_at_training)
    pretrain(tmp_path / "mine", recipe, encoder=tmp_path / "e", progress=lambda stage, *_: stages.append(stage))
    assert stages == ["Training", "Training"]
    assert (load_model(tmp_path / "mine").estimate(draw_sample("a")["photo"]).boundary.floor_latitude < 0).all()
